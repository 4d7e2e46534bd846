//! Who may ask, and what each request does.

use std::net::SocketAddr;

use serde::Deserialize;
use serde_json::json;

use super::session::Session;
use crate::commands::grade;
use crate::commands::shared::http::{self, Method, Refusal, Request, Response, StatusCode, header};
use crate::text::units::MIB;

const LARGEST_BODY: u64 = MIB;

/// Lets in only the page that was opened at the printed address.
pub struct Gate {
    host: String,
    token: String,
}

/// What the page posts.
#[derive(Deserialize)]
struct Message {
    /// The revision of the folder that the page shows.
    seen: u64,
    /// With none, the page only asks for news.
    request: Option<grade::Request>,
}

impl Gate {
    pub fn new(address: SocketAddr, token: String) -> Self {
        Self {
            host: address.to_string(),
            token,
        }
    }

    pub fn url(&self) -> String {
        format!("http://{}/{}/", self.host, self.token)
    }

    fn admits(&self, request: &Request) -> bool {
        let all = |name| Vec::from_iter(request.headers().get_all(name));
        let origin = format!("http://{}", self.host);
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        // Hashes are compared in constant time.
        blake3::hash(token.as_bytes()) == blake3::hash(self.token.as_bytes())
            && all(header::HOST) == [&self.host]
            && all(header::ORIGIN).iter().all(|given| *given == &origin)
    }
}

pub fn answer(request: &mut Request, gate: &Gate, session: &Session) -> Result<Response, Refusal> {
    if !gate.admits(request) {
        let reason = "open the address that `harness review` printed; it is new at each start";
        return Err(Refusal(StatusCode::FORBIDDEN, reason.into()));
    }
    let body = http::read_body(request, LARGEST_BODY)?;
    let failed = |error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}"));
    if request.method() == Method::GET {
        let page = session.page().map_err(failed)?;
        return Ok(http::response(
            StatusCode::OK,
            "text/html; charset=utf-8",
            page,
        ));
    }
    if request.method() != Method::POST {
        return Err(Refusal(
            StatusCode::METHOD_NOT_ALLOWED,
            "use GET or POST".into(),
        ));
    }
    let message: Message = serde_json::from_slice(&body)
        .map_err(|error| Refusal(StatusCode::BAD_REQUEST, error.to_string()))?;
    let done = message.request.map(|request| session.carry_out(&request));
    let (status, mut reply) = match done.transpose() {
        Ok(result) => (StatusCode::OK, json!({"result": result})),
        Err(error) => (StatusCode::CONFLICT, json!({"error": format!("{error:#}")})),
    };
    reply["news"] = session.news(message.seen);
    Ok(http::response(
        status,
        "application/json",
        reply.to_string().into(),
    ))
}
