//! A local judge. Each module imports only those before it in `docs/architecture.md`.

mod build;
mod commands;
mod compare;
mod config;
mod diagnose;
mod engines;
mod fingerprint;
mod frameworks;
mod grade;
mod judge;
mod jury;
mod language;
mod model;
mod process;
mod report;
mod resolve;
mod suite;
mod terminal;
#[cfg(test)]
mod testing;
mod text;
mod unpack;

fn main() -> std::process::ExitCode {
    process::set_up();
    commands::main().into()
}
