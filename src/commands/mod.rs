//! One file or folder for each command, named for it. `args.rs` parses the command line, `help.rs`
//! arranges `--help`, and `shared/` holds what several commands use.

mod add;
mod args;
mod audit;
mod bless;
mod completions;
mod doctor;
mod r#gen;
mod grade;
mod help;
mod init;
mod kit;
mod list;
mod listen;
mod man;
mod project;
mod report;
mod review;
mod run;
mod shared;
mod solve;
mod stress;
mod r#try;

use anyhow::Result;

use crate::model::Outcome;
use crate::process::interrupt;
use crate::terminal::print_error;
use args::{Command, CommandLine};
use shared::options::TypedOptions;

/// Runs the command that was typed, and returns the exit code.
pub fn main() -> u8 {
    let CommandLine { command, typed } = args::parse();
    let outcome = dispatch(command, &typed).unwrap_or_else(|error| {
        if !interrupt::requested() {
            print_error(&error);
        }
        Outcome::Unjudged
    });
    interrupt::exit_code().unwrap_or(outcome.exit_code())
}

fn dispatch(command: Command, typed: &TypedOptions) -> Result<Outcome> {
    let done = |()| Outcome::Passed;
    match command {
        Command::Run(args) => run::main(&args, &typed.rerun),
        Command::List(args) => list::main(&args).map(done),
        Command::Solve(args) => solve::main(&args).map(done),
        Command::Grade(args) => grade::main(&args, typed),
        Command::Review(args) => review::main(&args).map(done),
        Command::Kit(args) => kit::main(&args).map(done),
        Command::Stress(args) => stress::main(&args, &typed.rerun),
        Command::Gen(args) => r#gen::main(&args).map(done),
        Command::Audit(args) => audit::main(&args),
        Command::Bless(args) => bless::main(&args),
        Command::Report(args) => report::main(&args),
        Command::Init(args) => init::main(&args).map(done),
        Command::Add(args) => add::main(&args).map(done),
        Command::Listen(args) => listen::main(&args).map(done),
        Command::Try(args) => r#try::main(&args),
        Command::Doctor(args) => doctor::main(&args),
        Command::Completions(args) => completions::main(&args, args::documented()).map(done),
        Command::Man => man::main(args::documented()).map(done),
    }
}
