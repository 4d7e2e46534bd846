//! Reads the one kind of request that the extension sends.

use crate::commands::shared::http::{Method, Refusal, Request, StatusCode, header, read_body};
use crate::suite::Posted;
use crate::text::brief;
use crate::text::units::MIB;

const LARGEST_BODY: u64 = 16 * MIB;

fn is_extension(origin: &str) -> bool {
    let scheme = origin.split_once("://").map(|(scheme, _)| scheme);
    scheme.is_some_and(|scheme| scheme.ends_with("-extension"))
}

pub fn receive(request: &mut Request) -> Result<Posted, Refusal> {
    // Any page can post to a local port, and a browser always says which page did.
    for origin in request.headers().get_all(header::ORIGIN) {
        if !origin.to_str().is_ok_and(is_extension) {
            let reason = format!("it came from a web page, {}", brief(origin, 100));
            return Err(Refusal(StatusCode::FORBIDDEN, reason));
        }
    }
    if request.method() != Method::POST {
        return Err(Refusal(
            StatusCode::METHOD_NOT_ALLOWED,
            "it is not a POST".into(),
        ));
    }
    serde_json::from_slice(&read_body(request, LARGEST_BODY)?).map_err(|error| {
        Refusal(
            StatusCode::BAD_REQUEST,
            format!("it is not a problem: {error}"),
        )
    })
}
