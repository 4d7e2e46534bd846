//! What a run adds after its verdicts: the line at fault, diagnoses, an edit and a shrunk input.

use std::collections::BTreeSet;

use anyhow::Result;

use super::judging::PreparedRun;
use crate::config::Protocol;
use crate::diagnose::line;
use crate::diagnose::stress::Stress;
use crate::diagnose::{Counterexample, Diagnoser, Suggester};
use crate::jury::subject::Subject;
use crate::jury::subject::instance_of;
use crate::model::{CaseResult, Diagnosis, Outcome, Run, Suggestion, Verdict};
use crate::report::{Page, Tone, evidence, summary};
use crate::suite::{Case, Suite};
use crate::text::show;

/// So many failures are looked into, however many suites have some.
const MOST_LOCATED: usize = 10;

/// The smallest input is sought among this many of a suite's failures.
const MOST_SHRINK_CANDIDATES: usize = 500;

impl<'a> PreparedRun<'a> {
    /// Adds all that can be found out about the failures, and shows each thing as soon as it is known. It changes no verdict.
    pub fn explain_failures(&self, run: &mut Run) -> Result<()> {
        let options = &self.project.options;
        self.console.show(Page::default().gap());
        if !options.no_diagnosis {
            self.find_lines(run);
            self.console.show(&summary::findings(run).indented(2));
            run.diagnosis = self.diagnose(run);
            self.console.show(&evidence::of_run(run).indented(2));
        }
        if options.suggest {
            run.suggestion = self.suggest(run);
        }
        if let Some(suggestion) = &run.suggestion {
            self.console
                .show(evidence::of_suggestion(suggestion).indented(2).gap());
        }
        if options.shrink {
            self.shrink(run)?;
        }
        self.console.end_progress();
        Ok(())
    }

    fn subject(&self, suite: usize) -> Subject<'a> {
        let prepared = &self.prepared[suite];
        Subject {
            judge: self.judge,
            prepared,
            solver: &self.solvers[suite],
            rules: &prepared.suite.settings.rules,
        }
    }

    fn find_lines(&self, run: &mut Run) {
        if !run.cases.iter().any(ran_and_failed) {
            return;
        }
        let suites = self.selection.suites.iter().enumerate();
        let chosen = suites.flat_map(|(nth, suite)| {
            let own = run
                .cases
                .iter()
                .enumerate()
                .filter(|(_, result)| result.suite == suite.name);
            // A concealed result has no time, and so is never chosen.
            line::choose(suite, own, |_| true)
                .into_iter()
                .map(move |chosen| (nth, chosen))
        });
        let chosen: Vec<_> = chosen.take(MOST_LOCATED).collect();
        self.console.begin_search("looking for the line");
        // The console stays on this thread, so the workers can't borrow all of `self`.
        let Self {
            judge,
            prepared,
            solvers,
            ..
        } = *self;
        let found = judge.pool.map(&chosen, |worker, (nth, chosen)| {
            chosen.examine(judge, worker, &prepared[*nth], &solvers[*nth])
        });
        for lack in BTreeSet::from_iter(found.iter().filter_map(|found| found.lack)) {
            self.console.note(lack);
        }
        for ((_, chosen), found) in chosen.iter().zip(found) {
            run.cases[chosen.place].set_findings(found.findings);
        }
    }

    /// An edit for the first solver that fails, tried on all the suites that it is judged on.
    fn suggest(&self, run: &Run) -> Option<Suggestion> {
        let (failed_suite, _) = self.first_bad(&run.cases)?;
        let build = self.solvers[failed_suite].build()?;
        let mut suites = Vec::new();
        for (prepared, solver) in self.prepared.iter().zip(self.solvers) {
            if let Some(other) = solver.build()
                && other.info.sources == build.info.sources
            {
                suites.push(prepared);
            }
        }
        let on_start = |batches| self.console.begin_progress("trying edits", batches);
        let shows_all = self.judge.options.show_hidden;
        let is_hidden = |suite: &Suite, case: &Case| suite.is_hidden(case) && !shows_all;
        let suggester = Suggester::new(self.judge, build, &suites, &run.cases, is_hidden);
        match suggester.and_then(|suggester| suggester.search(on_start, || self.console.advance()))
        {
            Ok(suggestion) => Some(suggestion),
            Err(why) => {
                self.console.note(&format!("no suggestion: {why}"));
                None
            }
        }
    }

    fn diagnose(&self, run: &Run) -> Vec<Diagnosis> {
        let mut found = Vec::new();
        for results in run.cases.chunk_by(|a, b| a.suite == b.suite) {
            let Some((suite, _)) = self.first_bad(results) else {
                continue;
            };
            let results: Vec<_> = results.iter().collect();
            let subject = self.subject(suite);
            if subject.solver.build().is_some()
                && Diagnoser::applies(subject.prepared.suite, &results)
                && !self.judge.interrupted()
            {
                self.console.begin_search("looking for the mistake");
                let mut diagnoser = Diagnoser::new(self.judge, subject.prepared);
                for warning in diagnoser.study(self.judge) {
                    self.console.warn(&warning);
                }
                let own = diagnoser.diagnose(&results, &mut |inputs| subject.warm_answers(inputs));
                found.extend(subject.confirmed(&mut self.judge.pool.first(), own));
            }
        }
        if self.judge.interrupted() {
            found.clear();
        }
        found
    }

    /// The failure to shrink, from the first suite that has one, and the index of that suite.
    pub fn case_to_shrink(&self, run: &Run) -> Option<(usize, &'a Case)> {
        for (nth, suite) in self.selection.suites.iter().enumerate() {
            if can_shrink(suite)
                && self.solvers[nth].build().is_some()
                && let Some(case) = self.case_to_shrink_in(suite, run)
            {
                return Some((nth, case));
            }
        }
        None
    }

    /// With an engine, the first failure. Otherwise the smallest one that is quick to try.
    fn case_to_shrink_in(&self, suite: &Suite, run: &Run) -> Option<&'a Case> {
        let mut failures = run
            .cases
            .iter()
            .filter(|result| ran_and_failed(result) && result.suite == suite.name)
            .take(MOST_SHRINK_CANDIDATES)
            .filter_map(|result| Some((result.verdict, self.case_of(result)?.1)));
        let is_pair =
            |case: &Case| matches!(&case.files, Ok(data) if data.is_pair(&suite.settings));
        let (_, case) = if suite.settings.engine.is_some() {
            failures.next()?
        } else {
            failures
                .filter(|(_, case)| is_pair(case))
                .min_by_key(|(verdict, case)| (*verdict == Verdict::Tle, case.size()))?
        };
        Some(case)
    }

    fn shrink(&self, run: &Run) -> Result<()> {
        if self.judge.interrupted() || !run.cases.iter().any(ran_and_failed) {
            return Ok(());
        }
        let Some((suite, case)) = self.case_to_shrink(run) else {
            self.console.warn("--shrink needs a solver that fails a case of a suite with an engine, or with `against` and `validator`");
            return Ok(());
        };
        let subject = Subject {
            rules: &case.rules,
            ..self.subject(suite)
        };
        let data = case.load(subject.prepared.suite.settings.raw, &self.judge.conversions)?;
        let suite = subject.prepared.suite;
        self.console.begin_search("shrinking");
        let (shrunk, by) = match suite.settings.engine {
            Some(engine) => (
                instance_of(engine, &data)
                    .and_then(|input| Counterexample::of(subject, engine, input)),
                "engine",
            ),
            None => {
                let helpers = crate::jury::Helpers::build(self.judge, suite, &[]);
                let stress = Stress {
                    subject,
                    helpers: &helpers,
                    validator_args: &case.about.validator_args,
                    seed: 0,
                    runs: 0,
                    with_diagnosis: false,
                };
                match helpers.check().and_then(|()| stress.shrink(data.input())) {
                    Ok(shrunk) => (shrunk, "reference"),
                    Err(_) if self.judge.interrupted() => (None, "reference"),
                    Err(error) => {
                        self.console
                            .warn(&format!("{} can't be shrunk: {error:#}", show(&case.id)));
                        return Ok(());
                    }
                }
            }
        };
        match shrunk {
            _ if self.judge.interrupted() => self
                .console
                .note(&format!("interrupted before {} was shrunk", show(&case.id))),
            Some(counterexample) => {
                let mut page = Page::of(Tone::Strong, format!("  {}, shrunk:", show(&case.id)));
                self.console
                    .show(page.append(2, counterexample.page()?).gap());
            }
            None => self.console.warn(&format!(
                "{} can't be shrunk: the {by} does not find the solver wrong on it",
                show(&case.id)
            )),
        }
        Ok(())
    }
}

/// Shrinking must be able to tell whether a smaller input is valid, and what its answer is.
fn can_shrink(suite: &Suite) -> bool {
    let Suite { settings, jury, .. } = suite;
    let checker_needs_no_answer = settings.protocol != Protocol::Icpc && settings.checker.is_some();
    let has_answers = jury.reference.is_some() || checker_needs_no_answer;
    settings.engine.is_some() || (has_answers && !jury.validators.is_empty())
}

/// Only such a case has an input to blame: a `CE` or a `JE` explains itself.
fn ran_and_failed(result: &CaseResult) -> bool {
    result.verdict.outcome() == Outcome::Failed && result.has_run()
}
