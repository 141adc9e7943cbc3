//! Each player's secret link, as a QR code.

use axum::response::{IntoResponse, Response};
use axum::routing::get;
use maud::{Markup, html};
use qrcode::{Color, QrCode};

use super::Page;
use crate::access::Visit;
use crate::form::Fields;
use crate::links::Holder;
use crate::pieces::{frame, refusal_slot};
use crate::problem::{Problem, Reply};
use crate::sight::{Seen, Viewer};
use crate::{Routes, reply};

pub const PAGE: Page = Page { path: "/players", label: "Players", key: "P", for_players: false, routes };

fn routes() -> Routes {
    Routes::new().route("/players", get(page).post(revoke))
}

async fn page(visit: Visit, fields: Fields) -> Reply {
    let view = visit.table.view()?;
    let (seen, base) = (Seen::new(&view, visit.viewer), visit.base());
    let origins = visit.app.origins();
    let chosen = fields.number("address")?.filter(|at| *at < origins.len()).unwrap_or(0);
    let table = visit.table.make_identity()?;
    let mut links = Vec::new();
    for sheet in seen.characters.iter().filter(|sheet| !sheet.retired) {
        let key = visit.app.links.issue(&Holder::Player { table: table.clone(), who: sheet.who })?;
        let seat = Viewer::Player(sheet.who).base(&visit.table.name);
        links.push((sheet, format!("{}{seat}?key={key}", origins[chosen]), seat));
    }
    let action = format!("{base}/players");
    let content = html! {
        .page-head { h1 { "Players' phones" } button type="button" data-print { "Print the codes" } }
        p.quiet {
            "A code opens one character's sheet, where their player rolls and chooses. "
            "Show each player only their own. A code stays good until you revoke it."
        }
        @if !visit.app.on_lan() {
            p.banner.warn { span {
                "These links work only on this computer. For phones on the same Wi-Fi, start Bivouac with "
                code { "bivouac serve --lan" } "."
            } }
        } @else if origins.len() == 1 {
            p.banner.warn { "This computer is on no network. Join the players' Wi-Fi, and load this page again." }
        } @else if origins.len() > 2 {
            nav.tabs aria-label="This computer's addresses" {
                @for (at, origin) in origins.iter().enumerate().take(origins.len() - 1) {
                    a href={ "?address=" (at) } aria-current=[(at == chosen).then_some("true")] { (origin) }
                }
            }
        }
        div #seats.tiles.seats data-refresh {
            @for (sheet, link, seat) in &links {
                form.panel.seat id={ "seat-" (sheet.who) } method="post" action=(action) {
                    h2 { (sheet.name) }
                    (qr(link, sheet.name))
                    input readonly value=(link) aria-label={ "Link for " (sheet.name) };
                    .buttons {
                        a.button href=(seat) target="_blank" aria-label={ "See their screen: " (sheet.name) } { "See their screen" }
                        button name="who" value=(sheet.who) aria-label={ "Revoke the link of " (sheet.name) } { "Revoke" }
                    }
                    (refusal_slot())
                }
            }
        }
        form.panel.unprinted method="post" action=(action) {
            h2 { "Your own link" }
            p { "It opens every campaign, and is the key for the " a href="/api/openapi.json" { "JSON API" } ". "
                "Revoking it shuts out every browser and bot but this one. Bivouac prints the new link when it next starts." }
            button name="gm" value="yes" { "Revoke the GM's link" }
            (refusal_slot())
        }
    };
    Ok(frame::page(&visit, &seen, PAGE.path, PAGE.label, content))
}

async fn revoke(visit: Visit, fields: Fields) -> Reply<Response> {
    let holder = match (fields.get("gm"), fields.number("who")?) {
        (Some(_), _) => Holder::Gm,
        (None, Some(who)) => Holder::Player { table: visit.table.make_identity()?, who },
        (None, None) => return Err(Problem::bad_input("Say whose link is to be revoked.")),
    };
    visit.app.links.revoke(&holder)?;
    let key = visit.app.links.issue(&holder)?;
    visit.app.shelf.check_links();
    Ok(match holder {
        Holder::Gm => reply::go_to(&format!("{}/players?key={key}", visit.base())),
        Holder::Player { .. } => {
            html! { .toast { b { "The old link is dead. This is the new code." } } }.into_response()
        }
    })
}

fn qr(link: &str, name: &str) -> Markup {
    /// The blank border that scanners need, in modules.
    const QUIET: usize = 4;
    let Ok(code) = QrCode::new(link) else { return html! { p { "This link is too long for a code." } } };
    let (width, colors) = (code.width(), code.to_colors());
    let dark = (0..colors.len()).filter(|at| colors[*at] == Color::Dark);
    let path: String = dark.map(|at| format!("M{} {}h1v1h-1z", at % width + QUIET, at / width + QUIET)).collect();
    let side = width + 2 * QUIET;
    html! { svg.qr viewBox={ "0 0 " (side) " " (side) } role="img" aria-label={ "QR code for " (name) } { path d=(path) {} } }
}
