//! Which mistakes a suite's cases catch, and a small set of cases that catches them all.

use anyhow::{Result, bail};

use super::Diagnoser;
use super::probes::Probe;
use crate::engines::{Engine, Instance, MistakeSet, Scale, search};
use crate::judge::{Judge, PreparedSuite, Progress};
use crate::model::Outcome;

pub struct Catch {
    pub mistake: String,
    /// The ids of the cases that catch it, however it is coded.
    pub cases: Vec<String>,
}

pub fn audit(
    judge: &Judge,
    prepared: &PreparedSuite,
    progress: &impl Progress,
) -> Result<Vec<Catch>> {
    let suite = prepared.suite;
    if !suite.settings.wrong.is_empty() {
        let runs = suite.settings.wrong.len() * suite.cases.len();
        progress.begin("trying the wrong solvers", runs);
    }
    let mut diagnoser = Diagnoser::new(judge, prepared);
    if let Some(fault) = diagnoser.study_with(judge, || progress.advance()).first() {
        bail!("{fault}");
    }
    let mut catches = Vec::new();
    if let Some(engine) = suite.settings.engine {
        let mut probes = Vec::new();
        for (nth, case) in suite.cases.iter().enumerate() {
            let Some(probe) = diagnoser.probe(engine, nth) else {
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
                cases: ways
                    .iter()
                    .map(catching)
                    .min_by_key(Vec::len)
                    .unwrap_or_default(),
            });
        }
    }
    for known in &diagnoser.known {
        let failed = known
            .results
            .iter()
            .filter(|result| result.verdict.outcome() == Outcome::Failed);
        catches.push(Catch {
            mistake: known.name.clone(),
            cases: failed.map(|result| result.id.clone()).collect(),
        });
    }
    Ok(catches)
}

fn catches_it(probe: &Probe, place: usize) -> bool {
    probe.answer_as(MistakeSet::of(place)) != probe.right
}

/// Picks, again and again, the input that catches the most misreadings not yet caught.
pub fn cover(engine: &Engine, seed: u64) -> Vec<Box<dyn Instance>> {
    let mut loose: Vec<_> = (0..engine.misreadings().len())
        .map(MistakeSet::of)
        .collect();
    let mut rng = search::rng(seed, 0);
    let mut pool = Vec::new();
    for &mistakes in &loose {
        pool.extend(
            search::telling(engine, &mut rng, Scale::Small, MistakeSet::NONE, mistakes).take(8),
        );
    }
    let caught = |input: &dyn Instance, mistakes: MistakeSet| {
        search::tells(input, MistakeSet::NONE, mistakes)
    };
    let mut chosen = Vec::new();
    while !loose.is_empty() {
        let catches = |&nth: &usize| {
            loose
                .iter()
                .filter(|&&mistakes| caught(&*pool[nth], mistakes))
                .count()
        };
        let Some(best) = (0..pool.len()).max_by_key(catches) else {
            break;
        };
        let input = pool.swap_remove(best);
        loose.retain(|&mistakes| !caught(&*input, mistakes));
        chosen.push(input);
    }
    chosen.sort_by_key(|input| input.size());
    chosen
}
