//! Matches a solver's results against those of a suite's known wrong solvers.

use std::collections::{HashMap, HashSet};

use crate::fingerprint::Fingerprint;
use crate::judge::{Judge, PreparedSuite, Solver, Task};
use crate::model::{CaseResult, Diagnosis, Outcome, Verdict};
use crate::text::show;

pub struct Known {
    pub name: String,
    note: String,
    pub solver: Solver,
    /// In the suite's order, once [`Known::run`] has been called.
    pub results: Vec<CaseResult>,
}

impl Known {
    pub fn build_all(judge: &Judge, prepared: &PreparedSuite) -> Vec<Self> {
        let suite = prepared.suite;
        let known = suite.settings.wrong.iter().map(|(name, wrong)| {
            let built = judge.build_solver(&wrong.solver, suite);
            Self {
                name: show(name),
                note: show(wrong.note.split_whitespace().collect::<Vec<_>>().join(" ")),
                solver: built.into(),
                results: Vec::new(),
            }
        });
        known.collect()
    }

    pub fn run(&mut self, judge: &Judge, prepared: &PreparedSuite, tick: impl Fn() + Sync) {
        let task = |case| Task {
            prepared,
            solver: &self.solver,
            case,
            first: false,
        };
        let tasks: Vec<_> = prepared.suite.cases.iter().map(task).collect();
        self.results = judge.results_with(&tasks, tick);
        self.results
            .iter_mut()
            .for_each(|result| result.detail = None);
    }

    /// Why its results mean nothing.
    pub fn fault(&self) -> Option<&str> {
        let fault = self
            .results
            .iter()
            .find(|result| matches!(result.verdict, Verdict::Ce | Verdict::Je))?;
        Some(&fault.message)
    }

    pub fn fingerprint(&self, judge: &Judge) -> Fingerprint {
        let Self {
            name,
            note,
            solver,
            results: _,
        } = self;
        let program = solver.build().map(|build| judge.builder.fingerprint(build));
        Fingerprint::of("known mistake")
            .add("name", name)
            .add("note", note)
            .add("program", program)
            .finish()
    }

    /// `Some(true)` if `results` are just like its own, and `Some(false)` if they have its failures and others.
    fn likeness(&self, results: &[&CaseResult]) -> Option<bool> {
        let judged = |result: &CaseResult| {
            matches!(result.verdict.outcome(), Outcome::Passed | Outcome::Failed)
        };
        let by_id: HashMap<_, _> = self.results.iter().map(|own| (&own.id, own)).collect();
        let pairs = results
            .iter()
            .filter_map(|other| Some((*by_id.get(&other.id)?, other)));
        let pairs: Vec<_> = pairs
            .filter(|(own, other)| judged(own) && judged(other))
            .collect();
        let alike = |(own, other): &&(&CaseResult, &&CaseResult)| {
            (own.verdict, &own.output) == (other.verdict, &other.output)
        };
        let failures = || pairs.iter().filter(|(own, _)| own.verdict.is_bad());
        let outputs: HashSet<_> = failures()
            .filter(alike)
            .filter_map(|(own, _)| own.output.as_ref())
            .collect();
        // Two programs that crash on everything have nothing in common.
        let distinctive = !outputs.is_empty() || (1..pairs.len()).contains(&failures().count());
        if self.fault().is_none() && distinctive && pairs.iter().all(|pair| alike(&pair)) {
            return Some(true);
        }
        (outputs.len() >= 3 && failures().all(|(_, other)| other.verdict.is_bad())).then_some(false)
    }
}

/// If two known solvers fit equally well, the cases can't tell which it is, and nothing is said.
pub fn diagnose(known: &[Known], results: &[&CaseResult]) -> Option<Diagnosis> {
    let fitting = |certain| {
        known
            .iter()
            .filter(|known| known.likeness(results) == Some(certain))
            .collect::<Vec<_>>()
    };
    let certain = !fitting(true).is_empty();
    let [known] = fitting(certain)[..] else {
        return None;
    };
    let doubt = " That explains only some of the failures, so something else is wrong too.";
    Some(Diagnosis {
        mistake: known.name.clone(),
        explanation: format!("{}{}", known.note, if certain { "" } else { doubt }),
        suite: String::new(),
        certain,
        example: None,
        phase: false,
    })
}
