//! `harness listen`: takes problems from the browser extension Competitive Companion.

mod problem_folder;
mod request;

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use clap::Args;

use crate::commands::project::Project;
use crate::commands::shared::http::{self, Refusal, StatusCode};
use crate::commands::shared::options::{BASIC, OptionSet, SharedOptions};
use crate::terminal::Console;
use crate::text::show;
use problem_folder::{Template, save};
use request::receive;

pub const OPTIONS: OptionSet = OptionSet::Only(&[BASIC]);

#[derive(Args)]
pub struct Arguments {
    /// Listen on this port.
    ///
    /// The extension sends to 1327, 4244, 6174, 10042, 10043, 10045 and 27121.
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
    /// Start each problem with a copy of this source file. [default: `template` in harness.toml]
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
    #[command(flatten)]
    options: SharedOptions,
}

pub fn main(args: &Arguments) -> Result<()> {
    let project = Project::load(&args.options, &[])?;
    let config = &project.config;
    let template = match (&args.template, &config.layout.template) {
        (Some(path), _) => Some(Template::read(path)?),
        (None, Some(path)) => Some(Template::read(&config.folder.join(path))?),
        (None, None) => None,
    };
    let address = http::address(args.port)?;
    // A contest's problems come at once, and two may want one folder's name.
    let template = Mutex::new(template);
    let server = http::serve(address, move |request| {
        let console = Console::default();
        let saved = receive(request).and_then(|problem| {
            let template = template.lock().unwrap_or_else(PoisonError::into_inner);
            save(&problem, template.as_ref())
                .map_err(|error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}")))
        });
        let news = saved.inspect_err(|Refusal(_, reason)| {
            console.warn(&format!("a request was refused: {}", show(reason)));
        })?;
        console.say(news);
        Ok(http::response(StatusCode::OK, "text/plain", Vec::new()))
    })?;
    Console::default().say(format!(
        "listening on {address}; press the extension's + on a problem or a contest. Ctrl-C stops"
    ));
    Ok(server.join()?)
}
