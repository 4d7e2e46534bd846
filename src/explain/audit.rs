//! Which mistakes a suite's cases catch, and a small set of cases that catches them all.

use anyhow::{Result, bail};

use super::Casebook;
use super::probes::Probe;
use crate::engines::{Engine, Instance, Reading, Scale, search};
use crate::judge::{Bench, Judge};
use crate::model::Outcome;

pub struct Catch {
    pub mistake: String,
    /// The ids of the cases that catch it, however it is coded.
    pub cases: Vec<String>,
}

pub fn audit(judge: &Judge, bench: &Bench) -> Result<Vec<Catch>> {
    let (suite, mut book) = (bench.suite, Casebook::new(judge, bench));
    if let Some(fault) = book.study(judge).first() {
        bail!("{fault}");
    }
    let mut catches = Vec::new();
    if let Some(engine) = suite.settings.engine {
        let mut probes = Vec::new();
        for (nth, case) in suite.cases.iter().enumerate() {
            let Some(probe) = book.probe(engine, nth) else {
                bail!(
                    "{} does not pass with the engine; `harness --engine {}` says why",
                    crate::text::show(&case.id),
                    engine.name()
                );
            };
            probes.push((&case.id, probe));
        }
        let places: Vec<_> = engine.misreadings().iter().enumerate().collect();
        for ways in places.chunk_by(|a, b| a.1.name == b.1.name) {
            let catching = |&(place, _): &(usize, _)| {
                probes
                    .iter()
                    .filter(|(_, probe)| catches_it(probe, place))
                    .map(|(id, _)| id.to_string())
                    .collect::<Vec<_>>()
            };
            catches.push(Catch {
                mistake: ways[0].1.name.into(),
                cases: ways.iter().map(catching).min_by_key(Vec::len).unwrap_or_default(),
            });
        }
    }
    for known in &book.known {
        let failed = known.results.iter().filter(|result| result.verdict.outcome() == Outcome::Failed);
        catches.push(Catch {
            mistake: known.name.clone(),
            cases: failed.map(|result| result.id.clone()).collect(),
        });
    }
    Ok(catches)
}

fn catches_it(probe: &Probe, place: usize) -> bool {
    probe.answer_as(Reading::of(place)) != probe.right
}

/// Picks, again and again, the input that catches the most misreadings not yet caught.
pub fn cover(engine: &dyn Engine, seed: u64) -> Vec<Box<dyn Instance>> {
    let mut loose: Vec<_> = (0..engine.misreadings().len()).map(Reading::of).collect();
    let mut rng = search::rng(seed, 0);
    let mut pool = Vec::new();
    for &reading in &loose {
        pool.extend(search::telling(engine, &mut rng, Scale::Small, Reading::RIGHT, reading).take(8));
    }
    let caught = |input: &dyn Instance, reading: Reading| search::tells(input, Reading::RIGHT, reading);
    let mut chosen = Vec::new();
    while let Some(best) = (0..pool.len())
        .max_by_key(|&nth| loose.iter().filter(|&&reading| caught(&*pool[nth], reading)).count())
        .filter(|_| !loose.is_empty())
    {
        let input = pool.swap_remove(best);
        loose.retain(|&reading| !caught(&*input, reading));
        chosen.push(input);
    }
    chosen.sort_by_key(|input| input.size());
    chosen
}
