//! A local judge. Each module imports only those before it in `docs/architecture.md`.

mod archive;
mod check;
mod class;
mod cli;
mod config;
mod engines;
mod explain;
mod fingerprint;
mod judge;
mod locate;
mod model;
mod process;
mod program;
mod report;
mod session;
mod suite;
mod terminal;
#[cfg(test)]
mod testing;
mod text;

fn main() -> std::process::ExitCode {
    process::set_up();
    cli::main().into()
}
