//! Server-sent events: each screen is sent what changed on it.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::http::{StatusCode, header};
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use tokio::time::{Instant, interval_at};

use crate::access::Visit;
use crate::problem::{Problem, Reply};
use crate::sight::Seen;
use crate::view::View;
use crate::{lock, pieces};

/// A write now and then finds out that a phone has gone.
const HEARTBEAT: Duration = Duration::from_secs(15);
/// How soon a browser is to connect again.
const RETRY: Duration = Duration::from_secs(1);

/// One of the live screens that a link may hold open.
struct Screen(Visit);

impl Screen {
    fn open(visit: Visit) -> Reply<Self> {
        let most = visit.app.limits.screens;
        match lock(&visit.table.screens).entry(visit.viewer).or_default() {
            open if *open < most => *open += 1,
            _ => {
                let message = format!("This link already has {most} live screens, which is the limit: close one.");
                return Err(Problem::new(StatusCode::TOO_MANY_REQUESTS, message));
            }
        }
        Ok(Self(visit))
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        lock(&self.0.table.screens).entry(self.0.viewer).and_modify(|open| *open -= 1);
    }
}

/// Streams what `tell` makes of each view, unless that is empty, until the visit has ended.
pub fn follow(visit: Visit, tell: impl FnMut(&Visit, &View) -> String + Send + 'static) -> Reply<Response> {
    let (mut views, revocations) = visit.table.subscribe();
    views.mark_changed();
    let heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
    let start = Some((Screen::open(visit)?, views, revocations, heartbeat, tell));
    let events = stream::unfold(start, async |state| {
        let (screen, mut views, mut revocations, mut heartbeat, mut tell) = state?;
        loop {
            let changed = tokio::select! {
                biased;
                _ = revocations.changed() => false,
                _ = views.changed() => true,
                _ = heartbeat.tick() => false,
            };
            let event = if changed {
                let view = views.borrow_and_update().clone();
                match tell(&screen.0, &view).as_str() {
                    "" => continue,
                    data => Event::default().data(data).retry(RETRY),
                }
            } else if screen.0.ended() {
                return Some((Ok::<_, Infallible>(Event::default().event("revoked").data("revoked")), None));
            } else {
                Event::DEFAULT_KEEP_ALIVE
            };
            return Some((Ok(event), Some((screen, views, revocations, heartbeat, tell))));
        }
    });
    Ok(([(header::CACHE_CONTROL, "no-store")], Sse::new(events)).into_response())
}

/// The stream of a page: the HTML of each live region that differs from what was last sent.
pub async fn screen(visit: Visit) -> Reply<Response> {
    let mut sent = Arc::new(Vec::new());
    follow(visit, move |visit, view| {
        let draw = || {
            let regions = pieces::live_regions(&Seen::new(view, visit.viewer), &visit.base());
            Arc::new(regions.into_iter().map(|region| region.into_string()).collect())
        };
        let regions = lock(&view.drawn).entry(visit.viewer).or_insert_with(draw).clone();
        let changed = regions.iter().enumerate().filter(|(at, region)| sent.get(*at) != Some(*region));
        let html = changed.map(|(_, region)| region.as_str()).collect::<Vec<_>>().concat();
        sent = regions;
        html
    })
}
