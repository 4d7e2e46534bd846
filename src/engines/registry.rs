//! The engines, by name.

use super::{Engine, forest, game};

pub const ALL: [&Engine; 2] = [
    &Engine::of::<forest::Input>("magical-forest"),
    &Engine::of::<game::Input>("new-game-2"),
];

pub fn find(name: &str) -> Result<&'static Engine, String> {
    ALL.into_iter()
        .find(|engine| engine.name() == name)
        .ok_or_else(|| {
            format!(
                "there is no such engine; the engines are {}",
                ALL.map(Engine::name).join(" and ")
            )
        })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engines::{MistakeSet, Scale, Shrink, search};

    #[test]
    fn generated_and_shrunk_inputs_are_valid_and_both_simulations_agree_on_them() {
        for engine in ALL {
            for round in 0..300 {
                let input = search::nth(engine, 1, round);
                assert_eq!(
                    engine.solve(input.to_string().as_bytes()),
                    Ok(input.answer_as(MistakeSet::NONE)),
                    "{input}"
                );
                for smaller in input.smaller().iter().take(200) {
                    assert!(
                        smaller.size() < input.size()
                            && engine.solve(smaller.to_string().as_bytes()).is_ok(),
                        "{smaller}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_damaged_input_is_answered_or_refused_with_its_line() {
        for engine in ALL {
            let (refused, damage) = (
                std::cell::Cell::new(0),
                prop::sample::select(&b"0123456789 -x\n\xFF"[..]),
            );
            proptest!(crate::testing::seeded(2000), |(seed: u64, at: prop::sample::Index, byte in damage)| {
                let input = engine.generate(&mut search::rng(seed, 0), Scale::Small);
                let mut bytes = input.to_string().into_bytes();
                *at.get_mut(&mut bytes) = byte;
                if let Err(error) = engine.solve(&bytes) {
                    refused.set(refused.get() + 1);
                    prop_assert!(error.to_string().starts_with("line "), "{error}");
                }
            });
            assert!(refused.get() > 1000);
        }
    }
}
