//! Making other people's text fit to show and to use as a name.

use bivouac_rules::literal::capitalised;
use unicode_normalization::UnicodeNormalization;

/// Drops control characters and invisible marks, collapses white space, and
/// composes accents as a keyboard does.
pub fn one_line(text: &str) -> String {
    let invisible = |c: char| matches!(c, '\u{200b}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    let visible: String =
        text.chars().filter(|&c| c.is_whitespace() || !(c.is_control() || invisible(c))).nfc().collect();
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A short excerpt in quotes, for a message.
pub fn quoted(text: &str) -> String {
    let mut rest = text.chars();
    let start: String = rest.by_ref().take(60).collect();
    let more = if rest.next().is_some() { "…" } else { "" };
    format!("\"{}{more}\"", one_line(&start))
}

/// `Monk's Focus` becomes `monks-focus`.
pub fn kebab(text: &str) -> String {
    let lower = text.nfc().collect::<String>().to_lowercase().replace(['\'', '’'], "");
    let words = lower.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

/// As [`kebab`], without a bracketed aside: `Trance (Legacy)` becomes `trance`.
pub fn bare_kebab(text: &str) -> String {
    kebab(text.split(['(', '[']).next().unwrap_or(text))
}

/// `hit-dice` becomes `Hit dice`.
pub fn titled(name: &str) -> String {
    capitalised(&name.replace('-', " "))
}

/// The pieces of a rule's words, each with whether it stood between backticks, as something to type.
pub fn typed_pieces(text: &str) -> Vec<(&str, bool)> {
    match text.matches('`').count().is_multiple_of(2) {
        true => text.split('`').zip([false, true].into_iter().cycle()).collect(),
        false => vec![(text, false)],
    }
}
