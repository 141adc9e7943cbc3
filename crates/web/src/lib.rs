//! The web table: a GM screen, the players' phones and a JSON API.
mod access;
mod act;
mod api;
mod assets;
mod declared;
mod form;
mod guard;
mod links;
mod live;
mod pages;
mod pending;
mod pieces;
mod problem;
mod reply;
mod shelf;
mod sight;
mod simulation;
mod table;
mod upload;
mod view;

use std::io;
use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::middleware::from_fn_with_state;
use axum::routing::get;
use bivouac_campaign::{Error, Result};
pub use guard::Limits;
pub use shelf::campaigns_in;

use crate::links::{Holder, Links};
use crate::problem::{Problem, Reply};
use crate::shelf::Shelf;

/// The same port every evening keeps the players' links good.
pub const DEFAULT_PORT: u16 = 4750;

/// What to serve, and to whom.
#[derive(Clone, Debug)]
pub struct Options {
    /// Where campaigns and secret links are kept.
    pub folder: PathBuf,
    /// A campaign file elsewhere to serve as well. It need not exist yet.
    pub campaign: Option<PathBuf>,
    /// 0 picks a free one. `None` is [`DEFAULT_PORT`], or a free one if that is taken.
    pub port: Option<u16>,
    /// Listens on the local network, not on this machine alone.
    pub lan: bool,
    /// Revokes the GM's link before making a new one.
    pub new_link: bool,
    pub limits: Limits,
}

impl Options {
    /// The campaigns of one folder, for this machine alone.
    pub fn in_folder(folder: PathBuf) -> Self {
        Self { folder, campaign: None, port: None, lan: false, new_link: false, limits: Limits::default() }
    }
}

/// What every request shares.
struct App {
    shelf: Shelf,
    links: Links,
    address: SocketAddr,
    limits: Limits,
    allowances: guard::Allowances,
}

impl App {
    fn on_lan(&self) -> bool {
        !self.address.ip().is_loopback()
    }

    /// Where the server can be reached, the likeliest for a phone first.
    fn origins(&self) -> Vec<String> {
        let interfaces = if self.on_lan() { if_addrs::get_if_addrs().unwrap_or_default() } else { Vec::new() };
        let up = interfaces.iter().filter(|interface| interface.is_oper_up() && !interface.is_loopback());
        let mut addresses: Vec<_> =
            up.filter_map(|interface| if let IpAddr::V4(ip) = interface.ip() { Some(ip) } else { None }).collect();
        // Home routers hand out 192.168.x.x or 10.x.x.x; 172.x.x.x is more often a container's bridge.
        addresses.sort_by_key(|ip| {
            (!ip.is_private(), [192, 10].iter().position(|first| *first == ip.octets()[0]).unwrap_or(2))
        });
        addresses.push(Ipv4Addr::LOCALHOST);
        addresses.iter().map(|ip| format!("http://{ip}:{}", self.address.port())).collect()
    }
}

/// A web table that is listening, and will answer once it runs.
pub struct Server {
    app: Arc<App>,
    listener: TcpListener,
    link: String,
}

impl Server {
    pub fn bind(options: Options) -> Result<Self> {
        let shelf = Shelf::new(options.folder.join("campaigns"), options.campaign)?;
        let links = Links::new(options.folder.join("links"))?;
        let ip = if options.lan { Ipv4Addr::UNSPECIFIED } else { Ipv4Addr::LOCALHOST };
        let port = options.port.unwrap_or(DEFAULT_PORT);
        let listener = match TcpListener::bind((ip, port)) {
            Err(_) if options.port.is_none() => TcpListener::bind((ip, 0)),
            bound => bound,
        };
        let unbound = |cause| Error::File(format!("cannot listen on port {port}: {cause}. Pick another with `--port`"));
        let listener = listener.map_err(unbound)?;
        let address = listener.local_addr().map_err(unbound)?;
        if options.new_link {
            links.revoke(&Holder::Gm)?;
        }
        let start = shelf.obvious().map_or_else(|| "/".to_owned(), |name| shelf::address(&name));
        let link =
            format!("http://{}:{}{start}?key={}", Ipv4Addr::LOCALHOST, address.port(), links.issue(&Holder::Gm)?);
        let app = App { shelf, links, address, limits: options.limits, allowances: guard::Allowances::default() };
        Ok(Self { app: Arc::new(app), listener, link })
    }

    /// The GM's secret link.
    pub fn link(&self) -> &str {
        &self.link
    }

    pub fn address(&self) -> SocketAddr {
        self.app.address
    }

    /// Serves until `stop` is ready. Every write is whole or absent, so the process may also just be ended.
    pub fn run_until(self, stop: impl Future<Output = ()>) -> io::Result<()> {
        // Handlers call SQLite directly: a write takes about as long as handing it to another thread would.
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(4).enable_all().build()?;
        self.listener.set_nonblocking(true)?;
        runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let service = router(self.app).into_make_service_with_connect_info::<guard::Ends>();
            tokio::select! {
                served = axum::serve(listener, service) => served,
                () = stop => Ok(()),
            }
        })
    }
}

/// Only what is added after the `route_layer` can be had without a link.
fn router(app: Arc<App>) -> Router {
    let seats = || act::routes().merge(pages::for_everyone()).route("/events", get(live::screen));
    pages::outside()
        .nest("/c/{campaign}", seats().merge(pages::for_gm()))
        .nest("/c/{campaign}/p/{player}", seats())
        .merge(api::routes())
        .route_layer(from_fn_with_state(app.clone(), access::admit))
        .route("/api/openapi.json", get(api::document))
        .route("/assets/{edition}/{name}", get(assets::asset))
        .fallback(async || Problem::no_page())
        .layer(DefaultBodyLimit::max(app.limits.body))
        .layer(from_fn_with_state(app.clone(), guard::guard))
        .with_state(app)
}

type Routes = Router<Arc<App>>;

/// Gives long work a thread of its own, so that other requests are still answered.
async fn apart<T: Send + 'static>(work: impl FnOnce() -> Reply<T> + Send + 'static) -> Reply<T> {
    tokio::task::spawn_blocking(work).await.map_err(|cause| Error::Fault(cause.to_string()))?
}

/// A request that panicked has rolled its write back, and must not shut the others out.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
