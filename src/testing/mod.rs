//! What the unit tests share.

use proptest::test_runner::{Config, RngSeed};

/// Property tests try the same inputs on every run, so that a failure is never a matter of luck.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}
