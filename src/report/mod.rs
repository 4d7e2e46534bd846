//! Renders a [`Report`](crate::model::Report), one file a format.

pub mod autograder;
pub mod class;
mod destination;
mod diff;
pub mod evidence;
pub mod github;
pub mod gradebook;

pub mod html;
pub mod json;
pub mod junit;
mod listing;
mod merge;
mod page;
mod problems;
pub mod settling;
pub mod summary;
pub mod trace;

pub use destination::Destination;
pub use listing::{Listing, Verbosity};
pub use merge::merge;
pub use page::{Page, Tone};
