//! What a run adds after its verdicts: the line at fault, diagnoses, an edit and a shrunk input.

use std::collections::BTreeSet;

use anyhow::Result;

use super::judging::PreparedRun;
use crate::config::Protocol;
use crate::diagnose::line;
use crate::diagnose::stress::Stress;
use crate::diagnose::{Counterexample, Diagnoser, Suggester};
use crate::judge::Solver;
use crate::jury::subject::Subject;
use crate::jury::subject::instance_of;
use crate::model::{CaseResult, Diagnosis, Outcome, Run, Suggestion, Verdict};
use crate::report::{Page, Tone};
use crate::suite::{Case, Suite};
use crate::text::show;

/// So many failures are looked into, however many suites have some.
const MOST_LOCATED: usize = 10;

impl<'a> PreparedRun<'a> {
    fn subject(&self, suite: usize) -> Subject<'a> {
        let prepared = &self.prepared[suite];
        Subject {
            judge: self.judge,
            prepared,
            solver: &self.solvers[suite],
            rules: &prepared.suite.settings.rules,
        }
    }

    pub fn find_lines(&self, run: &mut Run) {
        if self.project.options.no_diagnosis || !run.cases.iter().any(ran_and_failed) {
            return;
        }
        let suites = self.collection.suites.iter().enumerate();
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
        self.console.begin_progress("looking for the line", 1);
        let (judge, prepared, solvers) = (self.judge, self.prepared, self.solvers);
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

    /// For the first solver that fails, over all the suites that it is judged on.
    pub fn suggest(&self, run: &Run) -> Option<Suggestion> {
        let options = &self.project.options;
        if !options.suggest || options.no_diagnosis {
            return None;
        }
        let build = self.solvers[self.first_bad(&run.cases)?.0].build()?;
        let shares = |solver: &Solver| {
            solver
                .build()
                .is_some_and(|own| own.info.sources == build.info.sources)
        };
        let suites = self
            .prepared
            .iter()
            .zip(self.solvers)
            .filter(|(_, solver)| shares(solver));
        let suites: Vec<_> = suites.map(|(prepared, _)| prepared).collect();
        self.console.begin_progress("trying edits", 1);
        let found = Suggester::new(self.judge, build, &suites, &run.cases)
            .and_then(|suggester| suggester.search());
        found
            .inspect_err(|why| self.console.note(&format!("no suggestion: {why}")))
            .ok()
    }

    pub fn diagnose(&self, run: &Run) -> Vec<Diagnosis> {
        let mut found = Vec::new();
        if self.project.options.no_diagnosis {
            return found;
        }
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
                self.console.begin_progress("looking for the mistake", 1);
                let mut diagnoser = Diagnoser::new(self.judge, subject.prepared);
                diagnoser
                    .study(self.judge)
                    .iter()
                    .for_each(|warning| self.console.warn(warning));
                found.extend(diagnoser.diagnose(&results, &mut |inputs| subject.answers(inputs)));
            }
        }
        if self.judge.interrupted() {
            Vec::new()
        } else {
            found
        }
    }

    /// The failure to shrink: the first with an engine, and otherwise the smallest that is quick to try.
    pub fn shrinkable(&self, run: &Run) -> Option<(usize, &'a Case)> {
        let can_shrink = |Suite { settings, jury, .. }: &Suite| {
            let has_answers = jury.reference.is_some()
                || settings.protocol != Protocol::Icpc && settings.checker.is_some();
            settings.engine.is_some() || has_answers && !jury.validators.is_empty()
        };
        let mut suites = self.collection.suites.iter().enumerate();
        suites.find_map(|(nth, suite)| {
            let own = run
                .cases
                .iter()
                .filter(|result| ran_and_failed(result))
                .filter(|result| result.suite == suite.name);
            let own = own
                .take_while(|_| can_shrink(suite) && self.solvers[nth].build().is_some())
                .take(500);
            let mut cases = own.filter_map(|result| Some((result.verdict, self.locate(result)?.1)));
            if suite.settings.engine.is_some() {
                return Some((nth, cases.next()?.1));
            }
            let pairs = cases.filter(|(_, case)| {
                case.files
                    .as_ref()
                    .is_ok_and(|data| data.is_pair(&suite.settings))
            });
            Some((
                nth,
                pairs
                    .min_by_key(|(verdict, case)| (*verdict == Verdict::Tle, case.size()))?
                    .1,
            ))
        })
    }

    pub fn shrink(&self, run: &Run) -> Result<()> {
        if !self.project.options.shrink
            || self.judge.interrupted()
            || !run.cases.iter().any(ran_and_failed)
        {
            return Ok(());
        }
        let Some((suite, case)) = self.shrinkable(run) else {
            self.console.warn("--shrink needs a solver that fails a case of a suite with an engine, or with `against` and `validator`");
            return Ok(());
        };
        let subject = Subject {
            rules: &case.rules,
            ..self.subject(suite)
        };
        let data = case.load(subject.prepared.suite.settings.raw, &self.judge.conversions)?;
        let suite = subject.prepared.suite;
        self.console.begin_progress("shrinking", 1);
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
                    Err(error) => {
                        self.console
                            .warn(&format!("{} can't be shrunk: {error:#}", show(&case.id)));
                        return Ok(());
                    }
                }
            }
        };
        match shrunk {
            Some(counterexample) => {
                let mut page = Page::default();
                page.gap()
                    .line(Tone::Strong, format!("  {}, shrunk:", show(&case.id)));
                self.console.show(page.append(2, counterexample.page()?));
            }
            None => self.console.warn(&format!(
                "{} can't be shrunk: the {by} does not find the solver wrong on it",
                show(&case.id)
            )),
        }
        Ok(())
    }
}

/// Only such a case has an input to blame: a `CE` or a `JE` explains itself.
fn ran_and_failed(result: &CaseResult) -> bool {
    result.verdict.outcome() == Outcome::Failed && result.has_run()
}
