//! The terminal: results on stdout; progress, warnings and errors on stderr.

mod console;

pub use console::{Console, on_github, print_error, set_color};
