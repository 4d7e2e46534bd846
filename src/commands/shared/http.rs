//! The HTTP server of `listen` and `review`. It listens on 127.0.0.1 alone.

use std::io::Read;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};

use anyhow::{Context, Result};
use oxhttp::model::header::{CONNECTION, CONTENT_TYPE};
use oxhttp::model::{Body, HeaderValue};
pub use oxhttp::model::{Method, StatusCode, header};
use oxhttp::{ListeningServer, Server};

use crate::text::units::size;

pub type Request = oxhttp::model::Request<Body>;
pub type Response = oxhttp::model::Response<Body>;

/// A status, and why.
pub struct Refusal(pub StatusCode, pub String);

fn cannot_listen(port: u16) -> String {
    format!(
        "can't listen on port {port}; stop the program that is using it, or give another with --port"
    )
}

/// For port 0 it finds a free one, which the server has no way to tell us.
pub fn address(port: u16) -> Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    Ok(listener
        .with_context(|| cannot_listen(port))?
        .local_addr()?)
}

/// Each connection gets a thread, so a slow one holds up no other.
pub fn serve(
    address: SocketAddr,
    answer: impl Fn(&mut Request) -> Result<Response, Refusal> + Send + Sync + 'static,
) -> Result<ListeningServer> {
    let server = Server::new(move |request| {
        answer(request).unwrap_or_else(|Refusal(status, reason)| {
            // Otherwise the server would read the rest of the body, however long it is.
            *request.body_mut() = Body::empty();
            let close = HeaderValue::from_static("close");
            request.headers_mut().insert(CONNECTION, close);
            response(status, "text/plain; charset=utf-8", reason.into())
        })
    });
    server
        .bind(address)
        .spawn()
        .with_context(|| cannot_listen(address.port()))
}

pub fn response(status: StatusCode, content_type: &'static str, bytes: Vec<u8>) -> Response {
    let mut response = Response::new(bytes.into());
    *response.status_mut() = status;
    for (name, value) in [
        (CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "same-origin"),
    ] {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

pub fn read_body(request: &mut Request, most_bytes: u64) -> Result<Vec<u8>, Refusal> {
    let too_large = || {
        let reason = format!("the request is over {}", size(most_bytes));
        Refusal(StatusCode::PAYLOAD_TOO_LARGE, reason)
    };
    if request.body().len().is_some_and(|len| len > most_bytes) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let read = request
        .body_mut()
        .take(most_bytes + 1)
        .read_to_end(&mut bytes);
    match read.map_err(|error| Refusal(StatusCode::BAD_REQUEST, error.to_string()))? {
        len if len as u64 > most_bytes => Err(too_large()),
        _ => Ok(bytes),
    }
}
