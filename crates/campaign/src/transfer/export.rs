//! Writing a campaign as JSON.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::{Part, VERSION};
use crate::journal::Head;
use crate::{Campaign, Error, Result};

impl Campaign {
    /// Writes the whole campaign as JSON, but for what [`Self::keep`] holds.
    pub fn export(&self, out: impl Write) -> Result<()> {
        let _reading = self.db.unchecked_transaction()?;
        let Head { seed, revision, terms, state } = self.head()?;
        let mut json = Json { out: BufWriter::new(out), comma: "" };
        json.open(&format!(r#"{{"bivouac-campaign":{VERSION},"seed":"{seed}","revision":{revision},"terms":"#))?;
        json.part(Part::Head, &terms)?;
        json.open(r#""state":"#)?;
        json.part(Part::Head, &state)?;

        json.open(r#""entries":["#)?;
        let mut amendments = Vec::new();
        self.each_entry(|entry| {
            amendments.extend(entry.rewrites().then_some(entry.number));
            json.part(Part::Entry, &entry)
        })?;
        json.close("]")?;

        json.open(r#""replaced":{"#)?;
        for amendment in amendments {
            json.open(&format!(r#""{amendment}":["#))?;
            self.each_shelved(amendment, |entry| json.part(Part::Entry, &entry))?;
            json.close("]")?;
        }
        json.close("}")?;

        json.open(r#""editions":{"#)?;
        for id in self.db.prepare("SELECT id FROM edition ORDER BY id")?.query_map([], |row| row.get(0))? {
            let edition = self.edition(id?)?;
            json.open(&format!(r#""{}":"#, edition.id))?;
            json.part(Part::Edition, &edition.rulebook)?;
        }
        json.close("}}")?;
        json.out.flush().map_err(unwritten)
    }
}

/// The frame round the parts.
struct Json<W> {
    out: W,
    /// What the next thing needs before it.
    comma: &'static str,
}

impl<W: Write> Json<W> {
    fn open(&mut self, text: &str) -> Result<()> {
        write!(self.out, "{}{text}", std::mem::take(&mut self.comma)).map_err(unwritten)
    }

    fn close(&mut self, text: &str) -> Result<()> {
        self.comma = ",";
        self.out.write_all(text.as_bytes()).map_err(unwritten)
    }

    fn part(&mut self, part: Part, value: &impl Serialize) -> Result<()> {
        let json = serde_json::to_string(value)?;
        part.check_size(&json).map_err(|why| {
            Error::BadInput(format!(
                "this campaign is too large for JSON, as {why}: `bivouac backup` makes a copy of it"
            ))
        })?;
        self.open(&json)?;
        self.close("")
    }
}

fn unwritten(cause: io::Error) -> Error {
    Error::File(format!("the export could not be written ({cause}): check the space on its disk"))
}
