//! What every request must pass before anything reads it, and the headers on every reply.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use axum::extract::connect_info::Connected;
use axum::extract::{ConnectInfo, Request, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum::serve::IncomingStream;
use tokio::net::TcpListener;

use crate::problem::{Problem, Reader};
use crate::{App, lock, upload};

/// How much one visitor may ask of the server.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Bytes in a request's body, unless it brings files.
    pub body: usize,
    /// Requests that one address may make at once.
    pub burst: u32,
    /// Requests a second that one address may keep up.
    pub per_second: u32,
    /// Live screens that one link may hold open on a campaign.
    pub screens: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { body: 4 << 20, burst: 1000, per_second: 100, screens: 50 }
    }
}

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; \
         connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    // `no-referrer` would make browsers send `Origin: null` with our own forms.
    (header::REFERRER_POLICY, "same-origin"),
    (header::CACHE_CONTROL, "no-store"),
];

/// The two ends of a connection.
#[derive(Clone, Copy)]
pub struct Ends {
    here: Option<IpAddr>,
    there: IpAddr,
}

impl Connected<IncomingStream<'_, TcpListener>> for Ends {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        // An update is one small write, which must not wait for the last one's acknowledgement.
        let _ = stream.io().set_nodelay(true);
        Self { here: stream.io().local_addr().ok().map(|address| address.ip()), there: stream.remote_addr().ip() }
    }
}

/// What is left of each address's burst, and when that was worked out.
#[derive(Default)]
pub struct Allowances(Mutex<HashMap<IpAddr, (f64, Instant)>>);

impl Allowances {
    fn spend(&self, visitor: IpAddr, limits: Limits, now: Instant) -> bool {
        let burst = f64::from(limits.burst);
        let left_now = |(left, then): (f64, Instant)| {
            burst.min(left + now.duration_since(then).as_secs_f64() * f64::from(limits.per_second))
        };
        let mut visitors = lock(&self.0);
        let left = visitors.remove(&visitor).map_or(burst, left_now);
        visitors.retain(|_, allowance| left_now(*allowance) < burst);
        visitors.insert(visitor, (if left >= 1.0 { left - 1.0 } else { left }, now));
        left >= 1.0
    }
}

pub async fn guard(
    State(app): State<Arc<App>>,
    ConnectInfo(ends): ConnectInfo<Ends>,
    request: Request,
    next: Next,
) -> Response {
    let reader = Reader::of(&request);
    let mut response = match admit(&app, ends, request.headers()) {
        Ok(()) => next.run(request).await,
        Err(problem) => problem.into_response(),
    };
    response = reader.explain(response, app.limits).await;
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

fn admit(app: &App, ends: Ends, headers: &HeaderMap) -> Result<(), Problem> {
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    if !is_ours(host, ends.here) {
        return Err(Problem::forbidden("This server answers only at its own address: use the link that it printed."));
    }
    if headers.get_all(header::ORIGIN).iter().any(|origin| *origin != format!("http://{host}")) {
        return Err(Problem::forbidden("Pages of other sites may not use this table: open it from its own link."));
    }
    if !app.allowances.spend(ends.there, app.limits, Instant::now()) {
        let message = format!("That is more than {} requests a second: wait a moment.", app.limits.per_second);
        return Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, message));
    }
    let length = headers.get(header::CONTENT_LENGTH).and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    let over = |most: usize| length.is_some_and(|length| length > most as u64);
    match upload::is_upload(headers) {
        true if over(upload::MOST_BYTES) => Err(upload::too_large()),
        false if over(app.limits.body) => Err(Problem::too_large(app.limits)),
        _ => Ok(()),
    }
}

/// Any other name could be a stranger's, pointed at this machine so that their pages may read ours.
fn is_ours(host: &str, here: Option<IpAddr>) -> bool {
    let Ok(authority) = host.parse::<Authority>() else { return false };
    let named = match authority.host() {
        name if name.eq_ignore_ascii_case("localhost") => Some(Ipv4Addr::LOCALHOST.into()),
        name => name.parse().ok(),
    };
    !host.contains('@') && named.is_some() && named == here
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn an_allowance_runs_out_and_comes_back_for_each_address_alone() {
        let limits = Limits { burst: 3, per_second: 2, ..Limits::default() };
        let (allowances, start) = (Allowances::default(), Instant::now());
        let spend = |last: u8, millis| {
            allowances.spend(Ipv4Addr::new(127, 0, 0, last).into(), limits, start + Duration::from_millis(millis))
        };
        assert_eq!([spend(1, 0), spend(1, 0), spend(1, 0), spend(1, 0)], [true, true, true, false]);
        assert!(spend(2, 0));
        assert_eq!([spend(1, 400), spend(1, 600), spend(1, 600)], [false, true, false]);
    }
}
