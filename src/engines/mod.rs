//! The built-in problems. They are pure: no files and no processes.

mod engine;
mod exam;
mod forest;
mod game;
mod misreading;
mod registry;
mod scan;
pub mod search;
mod step;
mod traits;

pub use engine::{AskAny, Engine, Instance};
pub use misreading::{Misreading, MistakeSet, Phase, Witness};
pub use registry::{ALL, find};
pub use scan::{InputError, MAX_INPUT};
pub use step::{Ink, Step};
pub use traits::{Answer, Ask, Generate, Misread, Scale, Shrink};
