//! The built-in solvers. They are pure: no files and no processes.

mod forest;
mod game;
mod scan;

pub use scan::InputError;

pub trait Engine: Sync {
    fn name(&self) -> &'static str;

    fn solve(&self, input: &[u8]) -> Result<i64, InputError>;
}

pub const ALL: [&dyn Engine; 2] = [&forest::MagicalForest, &game::NewGame2];

/// No valid input comes near this size, so no more than this need be read.
pub const MAX_INPUT: u64 = 1 << 20;

pub fn find(name: &str) -> Result<&'static dyn Engine, String> {
    ALL.into_iter().find(|engine| engine.name() == name).ok_or_else(|| {
        format!("there is no such engine; the engines are {}", ALL.map(Engine::name).join(" and "))
    })
}
