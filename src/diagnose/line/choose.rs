//! Picks the cases to look into.

use std::collections::HashMap;

use super::examine::{Found, examine};
use super::rerun::FailedCase;
use crate::judge::{Judge, PreparedSuite, Solver, Worker};
use crate::model::{CaseResult, Verdict};
use crate::suite::{Case, Suite};

const KINDS: [Verdict; 5] = [
    Verdict::Re,
    Verdict::Wa,
    Verdict::Tle,
    Verdict::Mle,
    Verdict::Ole,
];
/// A passing case is run under checks too, so it must be quick.
const QUICK_MS: f64 = 100.0;

/// A failing case to look into, and a passing one to compare it with.
pub struct Chosen<'a> {
    /// Among the results that it was chosen from.
    pub place: usize,
    pub case: &'a Case,
    result: CaseResult,
    passing: Option<&'a Case>,
}

/// For each kind of failure, the smallest case of `suite` that has it and that `may_show`.
pub fn choose<'a, 'r>(
    suite: &'a Suite,
    results: impl Iterator<Item = (usize, &'r CaseResult)>,
    may_show: impl Fn(&Case) -> bool,
) -> Vec<Chosen<'a>> {
    let results: Vec<_> = results.filter(|(_, result)| result.has_run()).collect();
    if !results
        .iter()
        .any(|(_, result)| KINDS.contains(&result.verdict))
    {
        return Vec::new();
    }
    // A step or a unit test can't be run by itself.
    let cases = suite
        .cases
        .iter()
        .filter(|case| case.part.is_none() && may_show(case));
    let by_id: HashMap<_, _> = cases.map(|case| (&case.id, case)).collect();
    let with = |verdict| {
        let own = results
            .iter()
            .filter(move |(_, result)| result.verdict == verdict);
        own.filter_map(|&(place, result)| Some((place, result, *by_id.get(&result.id)?)))
    };
    let quick = with(Verdict::Ac).filter(|(_, result, _)| result.cpu_ms < Some(QUICK_MS));
    let passing = quick
        .map(|(.., case)| case)
        .take(100)
        .max_by_key(|case| case.size());
    let smallest = KINDS
        .into_iter()
        .filter_map(|kind| with(kind).min_by_key(|(.., case)| case.size()));
    smallest
        .map(|(place, result, case)| Chosen {
            place,
            case,
            result: result.clone(),
            passing,
        })
        .collect()
}

impl Chosen<'_> {
    pub fn examine(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        prepared: &PreparedSuite,
        solver: &Solver,
    ) -> Found {
        let load = |case: &Case| {
            case.load(prepared.suite.settings.raw, &judge.conversions)
                .ok()
        };
        let Some(data) = load(self.case) else {
            return Found::default();
        };
        let failure = FailedCase {
            judge,
            prepared,
            solver,
            rules: &self.case.rules,
            data: &data,
            result: &self.result,
        };
        examine(failure, self.passing.and_then(load).as_ref(), worker)
    }
}
