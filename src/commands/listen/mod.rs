//! `harness listen`: takes problems from the browser extension Competitive Companion.

mod http;
mod problem_folder;

use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use crate::commands::project::Project;
use crate::commands::shared::options::{BASIC, OptionSet, SharedOptions};
use crate::terminal::Console;
use crate::text::show;
use http::{Refusal, receive};
use problem_folder::{Template, save};

pub const OPTIONS: OptionSet = OptionSet::Only(&[BASIC]);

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

pub fn main(args: &Arguments) -> Result<()> {
    let project = Project::load(&args.options, &[])?;
    let console = Console::default();
    let config = &project.config;
    let template = match (&args.template, &config.layout.template) {
        (Some(path), _) => Some(Template::read(path)?),
        (None, Some(path)) => Some(Template::read(&config.folder.join(path))?),
        (None, None) => None,
    };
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
