//! The key of everything that is stored: builds, results and shards.
//!
//! Whatever feeds a fingerprint takes its type apart in full, so that a new field does not compile
//! until someone has decided whether it can change a verdict.

mod files;
mod hasher;
mod settings;

pub use files::{By, FileHashes};
pub use hasher::{Fields, Fingerprint};
pub use settings::{of_language, of_rules, of_settings};
