mod config;
mod engines;
mod model;
mod process;
mod solver;
mod text;
fn main() {}
