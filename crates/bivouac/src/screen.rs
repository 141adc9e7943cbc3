//! Where output goes. Colour and wrapping are for terminals only.

use std::io::{self, Write};

use anstream::AutoStream;
use bivouac_campaign::{Error, Result};
use terminal_size::{Width, terminal_size_of};

use crate::text::{Text, is_unsafe};

/// Long lines are hard to read, however wide the window.
const WIDEST: usize = 120;

/// Holds what is printed until it is flushed.
#[derive(Default)]
pub struct Screen {
    pending: String,
    out: Option<Box<dyn Write>>,
    /// Absent unless it is a terminal.
    width: Option<usize>,
}

impl Screen {
    pub fn stdout() -> Self {
        Self::on(Box::new(AutoStream::auto(io::stdout())), terminal_size_of(io::stdout()).map(|(width, _)| width))
    }

    pub fn stderr() -> Self {
        Self::on(Box::new(AutoStream::auto(io::stderr())), terminal_size_of(io::stderr()).map(|(width, _)| width))
    }

    fn on(out: Box<dyn Write>, width: Option<Width>) -> Self {
        Self { pending: String::new(), out: Some(out), width: width.map(|Width(width)| usize::from(width).min(WIDEST)) }
    }

    pub fn width(&self) -> Option<usize> {
        self.width
    }

    /// Leaves the line open, as a prompt does.
    pub fn print(&mut self, text: impl Into<Text>) {
        self.pending += text.into().ansi();
    }

    /// One line, never wrapped.
    pub fn line(&mut self, text: impl Into<Text>) {
        self.pending += text.into().ansi().trim_end();
        self.pending.push('\n');
    }

    /// Text of many lines, as it is.
    pub fn lines(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(line));
    }

    /// Wraps `text` to the right of `lead`.
    pub fn hanging(&mut self, lead: impl Into<Text>, text: impl Into<Text>) {
        let (lead, text) = (lead.into(), text.into());
        let Some(width) = self.width else { return self.line(lead + text) };
        let indent = " ".repeat(lead.width().min(width * 2 / 3));
        let options = textwrap::Options::new(width).initial_indent(lead.ansi()).subsequent_indent(&indent);
        let whole_words = options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
        self.pending += &textwrap::fill(text.ansi(), whole_words);
        self.pending.push('\n');
    }

    /// Rows in aligned columns. The last column wraps, and a row of one cell spans them all.
    pub fn table(&mut self, indent: &str, rows: Vec<Vec<Text>>) {
        let widths = column_widths(&Vec::from_iter(rows.iter().filter(|row| row.len() > 1).cloned()));
        for mut row in rows {
            let last = row.pop().unwrap_or_default();
            let lead =
                row.into_iter().zip(&widths).fold(Text::from(indent), |lead, (cell, width)| lead + cell.padded(*width));
            self.hanging(lead, last);
        }
    }

    /// Takes JSON as text.
    pub fn json(&mut self, json: &str) {
        // JSON itself lets the upper control characters through.
        for letter in json.chars().chain(['\n']) {
            match letter != '\n' && is_unsafe(letter) {
                true => self.pending += &format!("\\u{:04x}", u32::from(letter)),
                false => self.pending.push(letter),
            }
        }
    }

    /// A file's contents, on standard output. A pipe gets the very bytes, and a terminal only what it will show as text.
    pub fn document(&mut self, bytes: &[u8]) -> Result<()> {
        if self.width.is_some() {
            self.lines(&String::from_utf8_lossy(bytes));
            return Ok(());
        }
        self.flush()?;
        deliver(&mut io::stdout(), bytes)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.out.as_mut().map_or(Ok(()), |out| deliver(out, std::mem::take(&mut self.pending).as_bytes()))
    }

    /// What a screen that goes nowhere was given, without styles.
    pub fn into_plain(self) -> String {
        anstream::adapter::strip_str(&self.pending).to_string()
    }
}

/// A reader that has stopped reading, as `head` does, is no failure.
fn deliver(out: &mut dyn Write, bytes: &[u8]) -> Result<()> {
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::File(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Each with the gap that follows it.
pub fn column_widths(rows: &[Vec<Text>]) -> Vec<usize> {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widest = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(Text::width).max().unwrap_or(0);
    (0..columns).map(|column| widest(column) + 2).collect()
}
