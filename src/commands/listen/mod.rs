//! `harness listen`: takes problems from the browser extension Competitive Companion.

mod problem_folder;

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Args;

use crate::commands::project::{Project, SharedOptions};
use crate::suite::Posted;
use crate::terminal::Console;
use crate::text::show;
use problem_folder::{Template, save};

const LARGEST: usize = 16 << 20;
const LARGEST_HEAD: usize = 16 << 10;
/// Requests are taken in turn, so none may take longer.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Args)]
pub struct Arguments {
    /// One of the extension's: 1327, 4244, 6174, 10042, 10043, 10045 or 27121
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
    /// A source to start each problem with [default: `template` in harness.toml]
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    #[command(flatten)]
    options: SharedOptions,
}

/// An HTTP status, and why.
struct Refusal(&'static str, String);

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self("400 Bad Request", error.to_string())
    }
}

pub fn main(args: &Arguments) -> Result<()> {
    let (project, console) = (Project::load(&args.options, &[])?, Console::default());
    let usual = project
        .config
        .layout
        .template
        .as_ref()
        .map(|path| project.config.folder.join(path));
    let template = args
        .template
        .clone()
        .or(usual)
        .as_deref()
        .map(Template::read)
        .transpose()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port)).with_context(|| {
        format!(
            "can't listen on port {}; stop what has it, or give another with --port",
            args.port
        )
    })?;
    console.say(format!(
        "listening on {}; press the extension's + on a problem or a contest. Ctrl-C stops",
        listener.local_addr()?
    ));
    for mut stream in listener.incoming().flatten() {
        let saved = receive(&mut stream).and_then(|problem| {
            save(&problem, template.as_ref())
                .map_err(|error| Refusal("500 Internal Server Error", format!("{error:#}")))
        });
        let status = match saved {
            Ok(news) => {
                console.say(news);
                "200 OK"
            }
            Err(Refusal(status, reason)) => {
                console.warn(&format!("a request was refused: {}", show(reason)));
                status
            }
        };
        _ = write!(
            stream,
            "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
        );
    }
    Ok(())
}

fn receive(stream: &mut TcpStream) -> Result<Posted, Refusal> {
    let (deadline, mut bytes) = (Instant::now() + PATIENCE, Vec::new());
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
        if let Some(body) = head(&bytes)? {
            break body;
        }
    };
    while bytes.len() < body.end {
        read_more(&mut bytes)?;
    }
    serde_json::from_slice(&bytes[body])
        .map_err(|error| Refusal("400 Bad Request", format!("it is not a problem: {error}")))
}

/// Where the body lies, once all of the head has come.
fn head(bytes: &[u8]) -> Result<Option<std::ops::Range<usize>>, Refusal> {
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
        Some(Ok(len @ ..=LARGEST)) => Ok(Some(start..start + len)),
        Some(_) => Err(Refusal("413 Content Too Large", "it is over 16 MiB".into())),
        None => Err(Refusal(
            "411 Length Required",
            "it does not give its length".into(),
        )),
    }
}
