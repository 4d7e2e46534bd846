//! The options. Each is declared once, as a flag and as a key of `harness.toml`.
//! `--help` and `docs/options.md` are made from the comments on the fields.

macro_rules! choice {
    ($name:ident: $first:ident $(, $other:ident)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum $name {
            #[default]
            $first,
            $($other),*
        }
    };
}

/// Fills in each named field of `$upper` that is not set.
macro_rules! inherit {
    ($upper:expr, $lower:expr; $($field:ident),*) => {
        $($upper.$field = $upper.$field.take().or_else(|| $lower.$field.clone());)*
    };
}

mod group;
mod project;
mod run;
mod suite;

pub use group::GroupOptions;
pub use project::Layout;
pub use run::{Color, RunOptions, SandboxMode};
pub use suite::{Protocol, SuiteOptions, WrongSolver};
