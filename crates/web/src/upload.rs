//! Forms that bring files. Only the GM's routes read them, since they may be far larger than any other request.

use axum::body::Bytes;
use axum::extract::multipart::MultipartError;
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Request};
use axum::http::{HeaderMap, StatusCode, header};
use bivouac_campaign::Error;
use bivouac_exchange::MAX_FILE_BYTES;
use bivouac_rules::{Header, Source};
use maud::{Markup, html};

use crate::form::Fields;
use crate::problem::{Problem, Reply};

/// The files, and room for their names and the form's other fields.
pub const MOST_BYTES: usize = MAX_FILE_BYTES as usize + (1 << 20);

pub struct Upload {
    pub fields: Fields,
    /// The name and the bytes of each.
    pub files: Vec<(String, Bytes)>,
}

pub fn is_upload(headers: &HeaderMap) -> bool {
    headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/form-data"))
}

fn too_large_words() -> String {
    format!(
        "That is over {} MB, the most that can be sent at once: choose fewer or smaller files.",
        MAX_FILE_BYTES >> 20
    )
}

pub fn too_large() -> Problem {
    Problem::new(StatusCode::PAYLOAD_TOO_LARGE, too_large_words())
}

/// A field for files with these endings, or any. The script refuses what is too large before it is sent.
pub fn field(label: &str, endings: Option<&str>, several: bool) -> Markup {
    html! {
        label.field {
            span.label { (label) }
            input type="file" name="file" accept=[endings] multiple[several] data-first
                data-most-bytes=(MAX_FILE_BYTES) data-too-large=(too_large_words());
        }
    }
}

impl<S: Send + Sync> FromRequest<S> for Upload {
    type Rejection = Problem;

    async fn from_request(mut request: Request, state: &S) -> Reply<Self> {
        let broken = |error: MultipartError| match error.status() {
            StatusCode::PAYLOAD_TOO_LARGE => too_large(),
            _ => Problem::bad_input("The files did not arrive whole: choose them again."),
        };
        DefaultBodyLimit::max(MOST_BYTES).apply(&mut request);
        let parts = Multipart::from_request(request, state).await;
        let mut parts = parts.map_err(|_| Problem::bad_input("This takes files: send it as multipart/form-data."))?;
        let (mut fields, mut files) = (Vec::new(), Vec::new());
        while let Some(part) = parts.next_field().await.map_err(broken)? {
            match part.file_name().map(str::to_owned) {
                None => fields.push((part.name().unwrap_or_default().to_owned(), part.text().await.map_err(broken)?)),
                // A browser sends a field in which nothing was chosen as a file with no name.
                Some(name) if name.is_empty() => {}
                Some(name) => files.push((name, part.bytes().await.map_err(broken)?)),
            }
        }
        match files.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>() > MAX_FILE_BYTES {
            true => Err(too_large()),
            false => Ok(Self { fields: Fields(fields), files }),
        }
    }
}

impl Upload {
    /// The files, of which there is at least one.
    pub fn chosen(&self) -> Reply<&[(String, Bytes)]> {
        if self.files.is_empty() { Err(Problem::bad_input("Choose a file first.")) } else { Ok(&self.files) }
    }

    pub fn rule_files(&self) -> Reply<Vec<(Source, Header)>> {
        let read = |(name, bytes): &(String, Bytes)| {
            let source = Source { name: name.clone(), text: bivouac_rulebook::decode(bytes) };
            let header = bivouac_rules::header(&source).map_err(Error::Rules)?;
            Ok((source, header))
        };
        self.chosen()?.iter().map(read).collect()
    }
}
