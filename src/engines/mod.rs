//! The built-in problems. They are pure: no files and no processes.

mod engine;
mod forest;
mod game;
mod misreading;
mod registry;
mod scan;
pub mod search;
mod step;
mod traits;

pub use engine::{Engine, Instance};
pub use misreading::{Misreading, MistakeSet};
pub use registry::{ALL, find};
pub use scan::{InputError, MAX_INPUT};
pub use step::{Ink, Step};
pub use traits::{Answer, Generate, Misread, Scale, Shrink};
