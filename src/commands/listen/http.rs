//! Reads the one kind of HTTP request that the extension sends.

use std::io::{self, Read};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::suite::Posted;

const LARGEST_BODY: usize = 16 << 20;
const LARGEST_HEAD: usize = 16 << 10;
/// Requests are taken in turn, so none may take longer.
const TIMEOUT: Duration = Duration::from_secs(5);

/// An HTTP status, and why.
pub struct Refusal(pub &'static str, pub String);

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self("400 Bad Request", error.to_string())
    }
}

pub fn receive(stream: &mut TcpStream) -> Result<Posted, Refusal> {
    let deadline = Instant::now() + TIMEOUT;
    let mut bytes = Vec::new();
    let mut read_more = |bytes: &mut Vec<u8>| {
        let mut chunk = [0; 16 << 10];
        let left = deadline
            .checked_duration_since(Instant::now())
            .ok_or(io::ErrorKind::TimedOut)?;
        stream.set_read_timeout(Some(left))?;
        match stream.read(&mut chunk)? {
            0 => return Err(io::Error::from(io::ErrorKind::UnexpectedEof)),
            len => bytes.extend(&chunk[..len]),
        }
        Ok(())
    };
    let body = loop {
        read_more(&mut bytes)?;
        if let Some(body) = parse_head(&bytes)? {
            break body;
        }
    };
    while bytes.len() < body.end {
        read_more(&mut bytes)?;
    }
    serde_json::from_slice(&bytes[body])
        .map_err(|error| Refusal("400 Bad Request", format!("it is not a problem: {error}")))
}

/// Where the body is in the request, once all of the head has come.
fn parse_head(bytes: &[u8]) -> Result<Option<std::ops::Range<usize>>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let start = match request.parse(bytes) {
        Ok(httparse::Status::Complete(start)) => start,
        Ok(httparse::Status::Partial) if bytes.len() < LARGEST_HEAD => return Ok(None),
        _ => return Err(Refusal("400 Bad Request", "it is not HTTP".into())),
    };
    let values = |name: &'static str| {
        let named = request
            .headers
            .iter()
            .filter(move |header| header.name.eq_ignore_ascii_case(name));
        named.map(|header| String::from_utf8_lossy(header.value))
    };
    // Any page can post to a local port, and a browser always says which page did.
    let is_extension = |origin: &str| {
        origin
            .split_once("://")
            .is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
    };
    if let Some(origin) = values("origin").find(|origin| !is_extension(origin)) {
        return Err(Refusal(
            "403 Forbidden",
            format!("it came from a web page, {origin:.100}"),
        ));
    }
    match values("content-length")
        .next()
        .map(|len| len.trim().parse::<usize>())
    {
        _ if request.method != Some("POST") => {
            Err(Refusal("405 Method Not Allowed", "it is not a POST".into()))
        }
        Some(Ok(len @ ..=LARGEST_BODY)) => Ok(Some(start..start + len)),
        Some(_) => Err(Refusal("413 Content Too Large", "it is over 16 MiB".into())),
        None => Err(Refusal(
            "411 Length Required",
            "it does not give its length".into(),
        )),
    }
}
