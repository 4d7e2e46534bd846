//! The command line: it parses the arguments, and wires each command to the layers below.

mod add;
mod args;
mod audit;
mod bless;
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
mod run;
mod shared;
mod solve;
mod stress;
mod r#try;

use anyhow::Result;

use crate::model::Outcome;
use crate::process::interrupt;
use crate::terminal::{Console, print_error};
use args::{Command, CommandLine};

pub fn main() -> u8 {
    let outcome = dispatch(args::parse()).unwrap_or_else(|error| {
        if !interrupt::requested() {
            print_error(&error);
        }
        Outcome::Unjudged
    });
    interrupt::exit_code().unwrap_or(outcome.exit_code())
}

fn dispatch(
    CommandLine {
        command,
        repeatable,
    }: CommandLine,
) -> Result<Outcome> {
    let done = |()| Outcome::Passed;
    match command {
        Command::Run(args) => run::main(&args, &repeatable),
        Command::List(args) => list::main(&args).map(done),
        Command::Solve(args) => solve::main(&args).map(done),
        Command::Grade(args) => grade::main(&args, &repeatable),
        Command::Kit(args) => kit::main(&args).map(done),
        Command::Stress(args) => stress::main(&args, &repeatable),
        Command::Gen(args) => r#gen::main(&args).map(done),
        Command::Audit(args) => audit::main(&args),
        Command::Bless(args) => bless::main(&args),
        Command::Report(args) => report::main(&args),
        Command::Init(args) => init::main(&args).map(done),
        Command::Add(args) => add::main(&args).map(done),
        Command::Listen(args) => listen::main(&args).map(done),
        Command::Try(args) => r#try::main(&args),
        Command::Doctor(args) => doctor::main(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut args::command(), "harness", &mut script);
            Console::default()
                .raw(&String::from_utf8_lossy(&script))
                .map(done)
        }
        Command::Man => Console::default().raw(&man::page()?).map(done),
    }
}
