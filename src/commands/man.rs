//! `harness man`: prints the manual page.

use anyhow::Result;
use clap::{Arg, Command};
use clap_mangen::Man;

use super::shared::options::SharedOptions;
use crate::terminal::Console;

/// Prints one page, with a section for each command.
pub fn main(harness: Command) -> Result<()> {
    let mut page = Vec::new();
    let manual = Man::new(harness.clone());
    manual.render_title(&mut page)?;
    manual.render_name_section(&mut page)?;
    manual.render_synopsis_section(&mut page)?;
    manual.render_options_section(&mut page)?;
    let shared = SharedOptions::definitions();
    for command in harness.get_subcommands() {
        page.extend(section(command, &shared)?.bytes());
    }
    manual.render_extra_section(&mut page)?;
    Console::default().raw(&String::from_utf8_lossy(&page))
}

/// A command's section. It leaves out the `shared` options, which the page has listed already.
fn section(command: &Command, shared: &[Arg]) -> Result<String> {
    let name = command.get_name().to_uppercase();
    let about = command.get_about().unwrap_or_default();
    let without_shared = command.clone().disable_help_flag(true).mut_args(|option| {
        if SharedOptions::are_in(command)
            && shared.iter().any(|one| one.get_id() == option.get_id())
        {
            option.hide(true)
        } else {
            option
        }
    });
    let mut rendered = Vec::new();
    Man::new(without_shared).render_options_section(&mut rendered)?;
    let rendered = String::from_utf8_lossy(&rendered);
    let (_, options) = rendered.split_once(".SH OPTIONS\n").unwrap_or_default();
    Ok(format!(".SH \"HARNESS {name}\"\n{about}.\n{options}"))
}
