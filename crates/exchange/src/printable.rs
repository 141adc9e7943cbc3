//! What pages for printing or keeping share. Each is one file, with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::text::typed_pieces;

pub(crate) fn document(title: &str, body: Markup) -> String {
    standalone(title, include_str!("printable.css"), body)
}

/// `style` is ours, and goes in as it is.
pub fn standalone(title: &str, style: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(style)) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// Sets as code whatever stands between backticks.
pub fn prose(text: &str) -> Markup {
    html! { @for (piece, typed) in typed_pieces(text) { @if typed { code { (piece) } } @else { (piece) } } }
}
