//! What we know about each language beyond its commands, which are in `config/languages.toml`.
//!
//! Code outside this folder never compares a language's name. It asks [`of`] for the language's
//! [`Support`], and calls a method of that. The code that we add to a solver lies in a folder
//! beside each language's file.

mod c;
mod c_family;
mod call;
mod cpp;
mod cpp_driver;
mod crash;
mod entry;
mod go;
mod java;
mod javascript;
mod javascript_methods;
mod kotlin;
mod loops;
pub mod opened;
mod patch;
mod plain;
mod python;
mod python_2;
mod python_methods;
mod read_code;
mod rust;
mod signature;
mod support;

pub use cpp::BITS_STDCPP;
pub use crash::{Checks, NO_MEMORY, is_too_deep};
pub use entry::{Uncallable, choose_call};
pub use loops::Loop;
pub use patch::{EDIT, Instrument, NOTES, Outline, Patch, TRACE};
pub use python_2::python_2;
pub use support::Support;

use std::ffi::OsStr;

use crate::config::Language;

/// To add a language, write its file, name it here, and give it a table in `languages.toml`.
pub const BUILT_IN: &[&dyn Support] = &[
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

/// The support for a file with this extension. A compiler's rules for file names also hold where a
/// user has given the extension to a language of their own, such as `[language.java8]`.
pub fn of_extension(extension: &OsStr) -> &'static dyn Support {
    let found = BUILT_IN.iter().find(|one| extension == one.extension());
    found.copied().unwrap_or(&plain::Plain)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::Languages;

    #[test]
    fn each_table_has_its_file_and_each_file_its_table() {
        let tables = Languages::new(&Default::default()).unwrap().0;
        assert_eq!(tables.len(), BUILT_IN.len());
        for table in tables {
            assert_eq!(of(&table).name(), table.name);
            assert_eq!(of(&table).extension(), table.extensions[0]);
        }
    }
}
