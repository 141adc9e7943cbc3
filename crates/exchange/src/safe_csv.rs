//! CSV that a spreadsheet shows as it was written.

use std::borrow::Cow;

const IN_MEMORY: &str = "rows of any length can be written to memory";

/// Writes rows as CSV in which no cell is a formula.
pub fn write_csv(rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>) -> Vec<u8> {
    let mut csv = SafeCsv::new();
    rows.into_iter().for_each(|row| csv.row(row));
    csv.finish()
}

/// Text is always quoted, so that it stays one cell whichever separator the
/// spreadsheet expects. The byte-order mark makes Excel read it as UTF-8.
pub(crate) struct SafeCsv(csv::Writer<Vec<u8>>);

impl SafeCsv {
    pub fn new() -> Self {
        let mut style = csv::WriterBuilder::new();
        style.flexible(true).quote_style(csv::QuoteStyle::NonNumeric).terminator(csv::Terminator::CRLF);
        Self(style.from_writer(Vec::from("\u{feff}")))
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item: AsRef<str>>) {
        self.0.write_record(cells.into_iter().map(|cell| guard(cell.as_ref()).into_owned())).expect(IN_MEMORY);
    }

    pub fn finish(self) -> Vec<u8> {
        self.0.into_inner().expect(IN_MEMORY)
    }
}

fn guard(cell: &str) -> Cow<'_, str> {
    if needs_guard(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// Takes off the apostrophe that [`write_csv`] puts on.
pub(crate) fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

/// Looks past apostrophes, so that text which already has one comes back with it.
fn needs_guard(cell: &str) -> bool {
    const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    let text = cell.trim_start_matches(|c: char| c == '\'' || c.is_whitespace() || c.is_control());
    let is_number = cell.starts_with('-') && cell.parse::<i64>().is_ok();
    text.starts_with(FORMULA_STARTS) && !is_number
}
