//! Magical Forest Exploration. The rules are in `docs/engines.md`.

mod fast;
mod generate;
mod input;
mod misreadings;
#[cfg(test)]
mod oracle;
mod phases;
mod plain;
mod problem;
mod trace;

pub use input::Input;
