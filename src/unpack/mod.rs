//! Unpacks archives that nobody has vouched for.

mod archive;
mod entry;
mod stream;
mod zip_file;

pub use archive::{Container, is_named_as_archive};
pub use entry::{Budget, DEEPEST, DiskError, Entry, inside, is_clutter};
pub use zip_file::{Zip, is_zip};
