//! Why a request came to nothing, told as JSON, as a piece of a form or as a page.

use axum::Json;
use axum::extract::Request;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use bivouac_campaign::Error;
use bivouac_rules::Action;
use maud::{Markup, html};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Limits;
use crate::pieces::{frame, prose};

/// Why nothing happened.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Problem {
    #[serde(skip)]
    status: StatusCode,
    /// The cause, and what to do.
    error: String,
    /// The GM may send it again with `force`.
    forceable: bool,
    /// The id of the rule that refused.
    rule: Option<String>,
    /// The input of a form that is at fault.
    #[serde(skip)]
    input: Option<String>,
}

pub type Reply<T = Markup> = Result<T, Problem>;

impl Problem {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self { status, error: message.into(), forceable: false, rule: None, input: None }
    }

    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(StatusCode::BAD_REQUEST, message)
    }

    pub fn forbidden(message: impl Into<String>) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(StatusCode::CONFLICT, message)
    }

    pub fn no_page() -> Self {
        Self::new(StatusCode::NOT_FOUND, "There is no such page: check the address.")
    }

    pub fn too_large(limits: Limits) -> Self {
        let message = format!("That is more than {} KiB, the most that one request may hold.", limits.body / 1024);
        Self::new(StatusCode::PAYLOAD_TOO_LARGE, message)
    }

    /// The same problem, told with where it happened.
    pub fn at(self, place: &str) -> Self {
        Self { error: format!("{place}: {}", self.error), ..self.last_word() }
    }

    /// The rules begin a complaint about an input with its flag, which a form knows by its label.
    pub fn of_form(self, action: &Action) -> Self {
        let flagged = self.error.strip_prefix("--").and_then(|error| error.split_once(": "));
        match flagged.and_then(|(flag, rest)| Some((action.inputs.iter().find(|input| input.name == flag)?, rest))) {
            Some((input, rest)) => {
                Self { error: format!("{}: {rest}", input.label), input: Some(input.name.clone()), ..self }
            }
            None => self,
        }
    }

    /// For a viewer or a place that has no way to overrule it.
    pub fn last_word(self) -> Self {
        Self { forceable: false, ..self }
    }

    pub fn markup(&self) -> Markup {
        html! {
            .refusal data-input=[&self.input] {
                @if self.error.contains('\n') { pre tabindex="0" { (self.error) } } @else { p { (prose(&self.error)) } }
                @if self.forceable { button data-overrule formnovalidate { "Overrule and do it anyway" } }
            }
        }
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Question { .. } | Error::Refused { .. } => StatusCode::UNPROCESSABLE_ENTITY,
            Error::Stale { .. } => StatusCode::CONFLICT,
            Error::BadInput(_) | Error::Rules(_) | Error::Fault(_) => StatusCode::BAD_REQUEST,
            Error::File(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let problem = Self::new(status, error.to_string());
        match error {
            Error::Refused { forceable, rule, .. } => Self { forceable, rule, ..problem },
            _ => problem,
        }
    }
}

impl From<bivouac_engine::Stop> for Problem {
    fn from(stop: bivouac_engine::Stop) -> Self {
        Error::from(stop).into()
    }
}

impl From<bivouac_rulebook::Error> for Problem {
    fn from(error: bivouac_rulebook::Error) -> Self {
        Error::from(error).into()
    }
}

/// [`Reader::explain`] gives it a body, since only the request tells which kind is wanted.
impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        (self.status, axum::Extension(self)).into_response()
    }
}

/// Who will read a reply.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Program,
    Script,
    Browser,
}

impl Reader {
    pub fn of(request: &Request) -> Self {
        match request.uri().path().starts_with("/api/") {
            true => Self::Program,
            false if request.headers().contains_key("x-bivouac") => Self::Script,
            false => Self::Browser,
        }
    }

    /// Words a failure, whether it is ours or the framework's.
    pub async fn explain(self, response: Response, limits: Limits) -> Response {
        let status = response.status();
        if !status.is_client_error() && !status.is_server_error() {
            return response;
        }
        let (mut head, body) = response.into_parts();
        let problem = match head.extensions.remove::<Problem>() {
            Some(problem) => problem,
            None if status == StatusCode::PAYLOAD_TOO_LARGE => Problem::too_large(limits),
            None => {
                let said = axum::body::to_bytes(body, 4096).await.unwrap_or_default();
                let said = if said.is_empty() { status.to_string() } else { String::from_utf8_lossy(&said).into() };
                let status = if status == StatusCode::UNPROCESSABLE_ENTITY { StatusCode::BAD_REQUEST } else { status };
                Problem::new(status, said)
            }
        };
        let mut response = match self {
            Self::Program => (problem.status, Json(&problem)).into_response(),
            // A refusal is an everyday answer to a form, but a browser would log its status as a fault of the page.
            Self::Script if matches!(status.as_u16(), 400 | 409 | 422) => {
                ([("x-bivouac-refused", status.as_str())], problem.markup()).into_response()
            }
            Self::Script => (problem.status, problem.markup()).into_response(),
            Self::Browser => (problem.status, frame::notice(status, problem.last_word().markup())).into_response(),
        };
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some((header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"))),
            StatusCode::TOO_MANY_REQUESTS => Some((header::RETRY_AFTER, HeaderValue::from(1))),
            _ => head.headers.remove(header::ALLOW).map(|methods| (header::ALLOW, methods)),
        };
        response.headers_mut().extend(advice);
        response
    }
}
