//! Replies that are not HTML.

use axum::http::header;
use axum::response::{IntoResponse, Response};

use crate::shelf::encode;

/// Has the script go to another page.
pub fn go_to(address: &str) -> Response {
    [("x-bivouac-next", address.to_owned())].into_response()
}

/// A file that the browser saves as `campaign.extension`.
pub fn download(campaign: &str, extension: &str, media_type: &str, bytes: Vec<u8>) -> Response {
    let name = format!("attachment; filename*=UTF-8''{}.{extension}", encode(campaign));
    ([(header::CONTENT_TYPE, media_type), (header::CONTENT_DISPOSITION, &name)], bytes).into_response()
}
