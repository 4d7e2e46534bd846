//! Makes the report of a run from its results, and prints the end of the run.

use std::collections::{BTreeSet, HashSet};
use std::time::Instant;

use super::judging::PreparedRun;
use crate::judge::Solver;
use crate::model::{CaseResult, FORMAT, ProgramInfo, Protection, Report, Run};
use crate::report::{Page, summary};
use crate::terminal::on_github;
use crate::text::units::as_millis;
use crate::text::{count, show};

impl PreparedRun<'_> {
    /// A report with one scored run, and no diagnosis yet.
    pub fn report(
        &self,
        cases: Vec<CaseResult>,
        sandbox: Vec<Protection>,
        started: Instant,
    ) -> Report {
        let options = &self.project.options;
        let mut suites = self.selection.infos();
        if options.json.is_some() {
            for (info, prepared) in suites.iter_mut().zip(self.prepared) {
                let cases = self.judge.case_fingerprints(prepared.suite);
                info.hash = Some(prepared.portable_fingerprint(&cases).to_string());
            }
        }
        let mut programs = Vec::new();
        for (solver, suite) in self.solvers.iter().zip(&self.selection.suites) {
            programs.extend(solver.info(suite, self.writes_full_report()));
        }
        let mut run = Run {
            name: self.run_name(&programs),
            sandbox,
            programs,
            cases,
            ..Run::default()
        };
        run.rescore(&suites);
        Report {
            format: FORMAT,
            complete: !self.judge.interrupted(),
            elapsed_ms: as_millis(started.elapsed()),
            shard: options.shard(),
            class: None,
            decisions: None,
            choices: self.selection.choices(),
            suites,
            runs: vec![run],
            files: Default::default(),
        }
    }

    /// Only the JSON and HTML reports show the programs and files in full.
    fn writes_full_report(&self) -> bool {
        let options = &self.project.options;
        options.json.is_some() || options.html.is_some()
    }

    /// Says what was judged, so that an engine's pass is never taken for the user's.
    fn run_name(&self, programs: &[ProgramInfo]) -> String {
        let names: BTreeSet<_> = programs.iter().map(|program| &program.name).collect();
        let mut engines = HashSet::new();
        for solver in self.solvers {
            if let Solver::Engine(engine) = solver {
                engines.insert(engine.name());
            }
        }
        match names.len() {
            0 => match &self.project.flags.solver {
                Some(spec) => show(&spec.text),
                None => "no solver".into(),
            },
            1 => programs[0].name.clone(),
            all if engines.is_empty() => count(all, "solver"),
            all if all == engines.len() => "built-in engines".into(),
            all => {
                let solvers = count(all - engines.len(), "solver");
                format!("{solvers} and {}", count(engines.len(), "built-in engine"))
            }
        }
    }

    pub fn attach_failing_files(&self, report: &mut Report) {
        if self.writes_full_report() {
            let show_hidden = self.project.options.show_hidden;
            report.files = crate::diagnose::files_of_failures(
                self.judge,
                self.selection,
                &report.runs,
                show_hidden,
            );
        }
    }

    /// Prints what the judge noticed about the run as a whole.
    pub fn show_notices(&self) {
        if let Some(warning) = self.judge.by_name.warning() {
            self.console.warn(&warning);
        }
        if let Some(notice) = self.judge.conversions.notice() {
            self.console.note(&notice);
        }
    }

    pub fn show_summary(&self, report: &Report, rerun_options: &str) {
        let run = &report.runs[0];
        if on_github()
            && let Err(error) = self.tell_github(report, run)
        {
            self.console.warn(&format!("{error:#}"));
        }
        let mut page = Page::default();
        page.append(2, summary::ending(report, run));
        page.append(2, self.rerun_hint(run, rerun_options));
        self.console.show(&page);
    }
}
