//! What we know about each language beyond its commands, which are in `config/languages.toml`.
//!
//! Code outside this folder never compares a language's name. It asks [`of`] for the language's
//! [`Support`], and calls a method of that.

mod c;
mod cpp;
mod go;
mod java;
mod javascript;
mod kotlin;
mod plain;
mod python;
mod rust;
mod support;

pub use support::Support;

use crate::config::Language;

const BUILT_IN: &[&dyn Support] = &[
    &c::C,
    &cpp::Cpp,
    &go::Go,
    &java::Java,
    &javascript::JavaScript,
    &kotlin::Kotlin,
    &python::Python,
    &rust::Rust,
];

/// The support for `language`. One that a user added in `harness.toml` gets the defaults.
pub fn of(language: &Language) -> &'static dyn Support {
    let found = BUILT_IN.iter().find(|one| one.name() == language.name);
    found.copied().unwrap_or(&plain::Plain)
}
