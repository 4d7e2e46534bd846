//! `harness review`: serves a grading folder's report, and saves what the grader does in it.

mod folder;
mod regrading;
mod routes;
mod session;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use clap::Args;

use super::shared::http;
use crate::process::interrupt;
use crate::terminal::Console;
use crate::text::show_path;
use routes::Gate;
use session::Session;

/// How often the folder is looked at for changes made by hand.
const TICK: Duration = Duration::from_millis(200);

#[derive(Args)]
pub struct Arguments {
    /// Name the folder that `harness grade --out` wrote.
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Serve the page on this port of 127.0.0.1. [default: any free port]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
}

pub fn main(args: &Arguments) -> Result<()> {
    let console = Console::default();
    let session = Arc::new(Session::open(&args.folder)?);
    interrupt::catch()?;
    let address = http::address(args.port.unwrap_or(0))?;
    let gate = Gate::new(address, random_token()?);
    let url = gate.url();
    let served = Arc::clone(&session);
    http::serve(address, move |request| {
        routes::answer(request, &gate, &served)
    })?;
    console.raw(&format!("{url}\n"))?;
    console.note(&format!(
        "open that address in a browser. Each change is saved in {} at once. Ctrl-C stops",
        show_path(&args.folder)
    ));
    while !interrupt::requested() {
        session.catch_up();
        std::thread::sleep(TICK);
    }
    if let Err(error) = session.publish() {
        console.warn(&format!(
            "{error:#}; the marks are saved, and `harness grade` writes the rest"
        ));
    }
    Ok(())
}

fn random_token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| anyhow!("can't make a random token: {error}"))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
