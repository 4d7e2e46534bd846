//! Makes the inputs and answers that a package leaves to its programs, and keeps them in the cache.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::helpers::{HelperPlans, Helpers, build_helpers, plan_helpers};
use crate::build::Cache;
use crate::fingerprint::{self, Fingerprint};
use crate::judge::{Judge, Planned, PreparedSuite, Progress, Worker};
use crate::suite::{Case, Content, Generation, Suite};
use crate::text::Blob;

const INPUT: &str = "input";
const ANSWER: &str = "answer";

fn generation(case: &Case) -> Option<&Generation> {
    case.files
        .as_ref()
        .ok()?
        .inputs()
        .find_map(|content| match content {
            Content::Generated(generation) => Some(&**generation),
            _ => None,
        })
}

fn needs_answer(case: &Case) -> bool {
    case.files
        .as_ref()
        .is_ok_and(|data| matches!(data.answer(), Some(Content::Solved)))
}

/// `case`, with `input` and `answer` for those of its files that were yet to be made.
fn with_files(case: &Case, input: Content, answer: Content) -> Case {
    let fill = |content: &Content| match content {
        Content::Generated(_) => Ok(input.clone()),
        Content::Solved => Ok(answer.clone()),
        other => Ok(other.clone()),
    };
    let files = case
        .files
        .as_ref()
        .map_err(String::clone)
        .and_then(|data| data.try_map(fill, fill));
    Case {
        files,
        ..case.clone()
    }
}

/// A suite's cases that its jury makes, with their keys in the cache.
pub(super) struct Unmade {
    places: Vec<usize>,
    plans: HelperPlans,
    keys: Vec<Fingerprint>,
}

impl Unmade {
    pub(super) fn of(judge: &Judge, suite: &Suite) -> Option<Self> {
        let places = (0..suite.cases.len()).filter(|&nth| suite.cases[nth].is_unmade());
        let places: Vec<_> = places.collect();
        if places.is_empty() || suite.settings.skip.is_some() {
            return None;
        }
        let cases = Vec::from_iter(places.iter().map(|&nth| &suite.cases[nth]));
        let generations = cases.iter().filter_map(|case| generation(case));
        let generators = generations.map(|generation| &generation.program);
        let needs_reference = cases.iter().any(|case| needs_answer(case));
        let plans = plan_helpers(judge, suite, needs_reference, generators);
        let keys = keys(judge, suite, &plans, &cases);
        Some(Self {
            places,
            plans,
            keys,
        })
    }

    /// The key of a case that the cache lacks. It tells the problem, whichever solution the suite is for.
    pub(super) fn first_missing(&self, cache: &Cache) -> Option<u128> {
        let mut keys = self.keys.iter();
        keys.find(|&&key| !cache.has(key)).map(|key| key.short())
    }
}

/// A case that can't be made gets the reason as its fault. Nothing is built if all are in the cache.
pub(super) fn generate(
    judge: &Judge,
    suite: &mut Suite,
    unmade: Unmade,
    progress: &impl Progress,
) -> Result<()> {
    let Unmade {
        places,
        plans,
        keys,
    } = unmade;
    let cache = judge.builder.cache()?;
    let cases = Vec::from_iter(places.iter().map(|&nth| &suite.cases[nth]));
    let mut entries: Vec<_> = judge.pool.install(|| {
        keys.par_iter()
            .map(|&key| cache.find(key).ok_or("interrupted".to_string()))
            .collect()
    });
    let missing: Vec<_> = (0..cases.len())
        .filter(|&nth| entries[nth].is_err())
        .collect();
    if !missing.is_empty() && !judge.interrupted() {
        progress.begin("generating", missing.len());
        let helpers = build_helpers(judge, suite, plans);
        let prepared = suite
            .settings
            .interactor
            .as_ref()
            .map(|_| judge.prepare(std::slice::from_ref(suite)).remove(0));
        let made = judge.pool.map(&missing, |worker, &nth| {
            let entry = make(
                judge,
                worker,
                &helpers,
                prepared.as_ref(),
                suite,
                cases[nth],
                keys[nth],
            );
            progress.advance();
            entry.map_err(|error| format!("{error:#}"))
        });
        missing
            .into_iter()
            .zip(made)
            .for_each(|(nth, entry)| entries[nth] = entry);
    }
    for (nth, entry) in places.into_iter().zip(entries) {
        let case = &mut suite.cases[nth];
        match entry {
            Ok(entry) => {
                case.about.generated = generation(case).map(|_| entry.join(INPUT));
                *case = with_files(
                    case,
                    Content::Raw(entry.join(INPUT)),
                    Content::Raw(entry.join(ANSWER)),
                );
            }
            Err(fault) => case.files = Err(fault),
        }
    }
    Ok(())
}

fn keys(judge: &Judge, suite: &Suite, plans: &HelperPlans, cases: &[&Case]) -> Vec<Fingerprint> {
    let hashes = &judge.builder.hashes;
    let print = |plan: &Planned| plan.as_ref().ok().map(|plan| plan.fingerprint(hashes));
    let others: HashMap<_, _> = plans
        .others
        .iter()
        .map(|(spec, plan)| (spec, print(plan)))
        .collect();
    let [_, interactor] = &judge.plans[&suite.name];
    let shared = Fingerprint::of("jury")
        .add("settings", fingerprint::of_settings(&suite.settings))
        .add(
            "validators",
            Vec::from_iter(suite.jury.validators.iter().map(|spec| others[spec])),
        )
        .add("interactor", interactor.as_ref().map(print))
        .finish();
    let (reference, rules) = (
        plans.reference.as_ref().map(print),
        suite.settings.rules.clone(),
    );
    let key = |case: &&Case| {
        // A case's limits have no bearing on its files.
        let rules = crate::config::Rules {
            limits: Default::default(),
            ..(*rules).clone()
        }
        .into();
        Fingerprint::of("generated case")
            .add("jury", shared)
            .add(
                "files",
                Case {
                    rules,
                    ..(*case).clone()
                }
                .fingerprint(hashes),
            )
            .add(
                "generator",
                generation(case).map(|own| (others[&own.program], &own.args, &own.file)),
            )
            .add("reference", reference.filter(|_| needs_answer(case)))
            .add("validator-args", &case.about.validator_args)
            .finish()
    };
    judge.pool.install(|| cases.par_iter().map(key).collect())
}

fn make(
    judge: &Judge,
    worker: &mut Worker,
    helpers: &Helpers,
    prepared: Option<&PreparedSuite>,
    suite: &Suite,
    case: &Case,
    key: Fingerprint,
) -> Result<PathBuf> {
    let input = generation(case)
        .map(|generation| helpers.input(worker, generation))
        .transpose()?;
    let given = Content::Text(input.clone().unwrap_or_default());
    let data = with_files(case, given, "".into()).load(suite.settings.raw, &judge.conversions)?;
    if let Some(objection) = helpers.objection(worker, &data, &case.about.validator_args)? {
        let whose = generation(case).map(|generation| format!(" of `{}`", generation.command()));
        bail!(
            "the input{} is not valid: {objection}",
            whose.unwrap_or_default()
        );
    }
    let interactor = match prepared.map(|prepared| &prepared.judges) {
        Some(Err(fault)) => bail!("{}", fault.message),
        Some(Ok(judges)) => judges.interactor.as_ref(),
        None => None,
    };
    let answer = needs_answer(case)
        .then(|| helpers.answer(worker, &data, &case.rules, interactor))
        .transpose()?;
    let cache = judge.builder.cache()?;
    let save = |entry: &Path| {
        let save = |name, file: &Option<Blob>| {
            file.iter()
                .try_for_each(|file| file.save(&entry.join(name)))
        };
        save(INPUT, &input).and(save(ANSWER, &answer))
    };
    cache.store(key, save).map_err(|error| cache.explain(error))
}
