//! What a run adds after its verdicts: diagnoses, and a shrunk input.

use anyhow::Result;

use super::judging::Session;
use crate::explain::{Counterexample, Diagnoser, Subject, instance_of};
use crate::model::{CaseResult, Diagnosis, Outcome, Run};
use crate::report::{Page, Tone};
use crate::suite::Case;
use crate::text::show;

impl<'a> Session<'a> {
    fn subject(&self, suite: usize) -> Subject<'a> {
        let prepared = &self.prepared[suite];
        Subject {
            judge: self.judge,
            prepared,
            solver: &self.solvers[suite],
            rules: &prepared.suite.settings.rules,
        }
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

    /// The first failure that an engine could shrink.
    pub fn shrinkable(&self, run: &Run) -> Option<(usize, &'a Case)> {
        let failed = run.cases.iter().filter(|result| {
            result.verdict.outcome() == Outcome::Failed && result.cpu_ms.is_some()
        });
        let has_engine = |result: &&CaseResult| {
            self.collection
                .suites
                .iter()
                .any(|suite| suite.name == result.suite && suite.settings.engine.is_some())
        };
        failed.filter(has_engine).find_map(|result| {
            self.locate(result)
                .filter(|(suite, _)| self.solvers[*suite].build().is_some())
        })
    }

    pub fn shrink(&self, run: &Run) -> Result<()> {
        if !self.project.options.shrink
            || self.judge.interrupted()
            || !run.cases.iter().any(|case| case.verdict.is_bad())
        {
            return Ok(());
        }
        let Some((suite, case)) = self.shrinkable(run) else {
            self.console.warn("--shrink needs a solver that fails a case of a suite with an engine; `harness stress --gen` shrinks other problems");
            return Ok(());
        };
        let subject = Subject {
            rules: &case.rules,
            ..self.subject(suite)
        };
        let data = case.load(false, &self.judge.conversions)?;
        let engine = subject.prepared.suite.settings.engine;
        let parsed = engine.and_then(|engine| Some((engine, instance_of(engine, &data)?)));
        self.console.begin_progress("shrinking", 1);
        match parsed.and_then(|(engine, input)| Counterexample::of(subject, engine, input)) {
            Some(counterexample) => {
                let mut page = Page::default();
                page.gap()
                    .line(Tone::Strong, format!("  {}, shrunk:", show(&case.id)));
                self.console.show(page.append(2, counterexample.page()?));
            }
            None => self.console.warn(&format!(
                "{} can't be shrunk: the engine does not find the solver wrong on it",
                show(&case.id)
            )),
        }
        Ok(())
    }
}
