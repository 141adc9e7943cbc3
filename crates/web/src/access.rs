//! Who is asking: from the key of a secret link to a seat at a table.

use std::sync::Arc;

use axum::extract::{FromRequestParts, RawPathParams, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;

use crate::App;
use crate::links::Holder;
use crate::problem::{Problem, Reader, Reply};
use crate::sight::Viewer;
use crate::table::Table;

const COOKIE: &str = "bivouac";

/// A request about one campaign, from someone who may make it.
#[derive(Clone)]
pub struct Visit {
    pub app: Arc<App>,
    pub table: Arc<Table>,
    pub viewer: Viewer,
    pub reader: Reader,
    pass: Pass,
}

/// A key that was good when it was shown.
#[derive(Clone)]
struct Pass {
    holder: Holder,
    key: String,
}

impl Visit {
    /// The address under which this viewer's pages lie.
    pub fn base(&self) -> String {
        self.viewer.base(&self.table.name)
    }

    /// Whether the link has been revoked, or its campaign renamed or put away.
    pub fn ended(&self) -> bool {
        self.table.is_closed() || !self.app.links.opens(&self.pass.holder, &self.pass.key)
    }
}

impl<S: Sync> FromRequestParts<S> for Visit {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        parts.extensions.get().cloned().ok_or_else(Problem::no_page)
    }
}

/// Lets the GM in anywhere, and a player only to their own seat and their own campaign's API.
pub async fn admit(
    State(app): State<Arc<App>>,
    path: RawPathParams,
    mut request: Request,
    next: Next,
) -> Reply<Response> {
    let part = |name| path.iter().find(|(part, _)| *part == name).map(|(_, value)| value);
    let in_link = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes())
        .find_map(|(name, value)| (name == "key").then(|| value.into_owned()));
    let keys = in_link.clone().map_or_else(|| carried_keys(&request), |key| vec![key]);
    let pass = |holder: Holder| {
        keys.iter().find(|key| app.links.opens(&holder, key)).map(|key| Pass { holder, key: key.clone() })
    };
    let gm = pass(Holder::Gm);
    let reader = Reader::of(&request);
    let mut scope = "/".to_owned();
    if let Some(name) = part("campaign") {
        // Not even whether a campaign exists is told to a stranger.
        let table = app.shelf.table(name).map_err(|problem| if gm.is_some() { problem } else { stranger() })?;
        let seat = part("player").map(|who| who.parse().unwrap_or(0));
        let everyone = 1..=table.view()?.snapshot.state.characters.len() as u32;
        let (pass, viewer) = match (gm, seat) {
            (Some(_), Some(who)) if !everyone.contains(&who) => return Err(Problem::no_page()),
            (Some(pass), seat) => (pass, seat.map_or(Viewer::Gm, Viewer::Player)),
            (None, seat) => {
                let identity = table.identity()?.ok_or_else(stranger)?;
                let holder = |who| Holder::Player { table: identity.clone(), who };
                let mut passes = everyone.filter_map(|who| Some((who, pass(holder(who))?))).peekable();
                passes.peek().ok_or_else(stranger)?;
                let (who, pass) = passes
                    .find(|(who, _)| seat == Some(*who) || reader == Reader::Program)
                    .ok_or_else(|| Problem::forbidden("Your link opens only your own character's pages."))?;
                scope = Viewer::Player(who).base(name);
                (pass, Viewer::Player(who))
            }
        };
        request.extensions_mut().insert(Visit { app: app.clone(), table, viewer, reader, pass });
    } else if gm.is_none() {
        return Err(stranger());
    }
    request.extensions_mut().insert(reader);
    let mut response = next.run(request).await;
    if let Some(key) = in_link.filter(|_| reader != Reader::Program) {
        // Browsers share a host's cookies among its ports, so each server names its own.
        let port = app.address.port();
        let cookie = format!("{COOKIE}-{port}={key}; Path={scope}; Max-Age=31536000; HttpOnly; SameSite=Lax");
        response.headers_mut().extend(HeaderValue::try_from(cookie).map(|cookie| (header::SET_COOKIE, cookie)).ok());
    }
    Ok(response)
}

fn carried_keys(request: &Request) -> Vec<String> {
    let values = |name| request.headers().get_all(name).iter().filter_map(|value| value.to_str().ok());
    if let Some((scheme, key)) = values(header::AUTHORIZATION).find_map(|value| value.split_once(' '))
        && scheme.eq_ignore_ascii_case("bearer")
    {
        return vec![key.trim().to_owned()];
    }
    let cookies = values(header::COOKIE).flat_map(|line| line.split(';')).filter_map(|one| one.trim().split_once('='));
    let mut keys: Vec<_> =
        cookies.filter(|(name, _)| name.starts_with(COOKIE)).map(|(_, key)| key.to_owned()).collect();
    keys.sort();
    keys.dedup();
    keys
}

fn stranger() -> Problem {
    let message = "This needs a secret link that is still good. The GM's is printed when Bivouac starts; \
                   players get theirs from the GM.";
    Problem::new(StatusCode::UNAUTHORIZED, message)
}
