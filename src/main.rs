//! A local judge. Each module imports only those before it in `docs/architecture.md`.

mod archive;
mod check;
mod class;
mod cli;
mod config;
mod engines;
mod explain;
mod judge;
mod model;
mod process;
mod program;
mod report;
mod suite;
mod text;

fn main() -> std::process::ExitCode {
    process::supervise_if_asked();
    cli::main().into()
}

/// Property tests try the same inputs on every run, so that a failure is never a matter of luck.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
