//! `harness completions`: prints a shell's completion script.

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use crate::terminal::Console;

#[derive(Args)]
pub struct Arguments {
    /// Name the shell that the script is for.
    shell: Shell,
}

pub fn main(args: &Arguments, mut harness: Command) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut harness, "harness", &mut script);
    Console::default().raw(&String::from_utf8_lossy(&script))
}
