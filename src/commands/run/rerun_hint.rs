//! The commands to try after a failing run.

use std::path::Path;

use super::judging::PreparedRun;
use crate::commands::project::as_word;
use crate::diagnose::fitting_engine;
use crate::model::{CaseResult, Outcome, Run, Verdict};
use crate::report::{Page, Tone};
use crate::suite::{Case, Suite};
use crate::text::{RealPath, quote};

impl PreparedRun<'_> {
    /// `repeatable` holds the options that each command must keep.
    pub fn next_steps(&self, run: &Run, repeatable: &str) -> Page {
        let source = self.project.solver_option();
        let command = |selection: String| format!("harness{selection}{source}{repeatable}");
        let (mut page, meant) = (Page::default(), self.meant_for(run));
        let failure = meant.iter().find_map(|results| self.first_bad(results));
        let Some((suite, case)) = failure.or_else(|| self.first_bad(&run.cases)) else {
            return page;
        };
        let suite = &self.collection.suites[suite];

        let mut hint = |text: String| _ = page.line(Tone::Warning, "hint: ").put(Tone::Plain, text);
        let own = meant
            .iter()
            .filter_map(|results| self.locate(&results[0]))
            .map(|(nth, _)| &self.collection.suites[nth]);
        let selection: Vec<_> = own
            .map(|own| (self.own_folder(own), globset::escape(&own.name)))
            .collect();
        if !selection.is_empty() {
            let narrower = command(self.selection(&selection));
            hint(format!(
                "it fails every case of some suites; to judge it on the others alone: {narrower}"
            ));
        }
        let ran = |result: &CaseResult| {
            result.suite == suite.name && result.has_run() && result.verdict != Verdict::Na
        };
        if run.cases.iter().any(ran)
            && let Some(engine) = fitting_engine(suite)
        {
            hint(format!(
                "these are cases of {0}; with --engine {0} the mistake can be named and the input shrunk",
                engine.name()
            ));
        } else if run.diagnosis.is_empty()
            && !self.project.options.shrink
            && self.shrinkable(run).is_some()
        {
            hint("--shrink cuts a failing input down to a small one".into());
        }
        let rerun = self.selection(&[(
            self.own_path(suite, case),
            format!("/{}", globset::escape(&case.id)),
        )]);
        page.line(Tone::Plain, "rerun: ")
            .put(Tone::Strong, command(rerun));
        page
    }

    /// The results of the suites that one solver seems meant for, when it fails all of the others.
    fn meant_for<'r>(&self, run: &'r Run) -> Vec<&'r [CaseResult]> {
        let by_suite = run.cases.chunk_by(|a, b| a.suite == b.suite);
        let (hopeless, others): (Vec<_>, Vec<_>) = by_suite.partition(|results| {
            results
                .iter()
                .all(|result| result.verdict.outcome() == Outcome::Failed)
        });
        let one_solver = run.programs.len() == hopeless.len() + others.len()
            && run.programs.iter().all(|program| program.name == run.name)
            && self.solvers[0].build().is_some();
        let clear = others.len() == 1
            || others
                .iter()
                .all(|results| self.first_bad(results).is_none());
        if one_solver && clear && !hopeless.is_empty() {
            others
        } else {
            Vec::new()
        }
    }

    /// The suite's folder, if it holds no other suite.
    fn own_folder<'s>(&self, suite: &'s Suite) -> Option<&'s Path> {
        let within = self
            .collection
            .suites
            .iter()
            .filter(|other| other.folder.starts_with(&suite.folder));
        (within.count() == 1 && !self.collection.is_found).then_some(&suite.folder)
    }

    /// The case's input, if naming that alone keeps its suite's settings.
    fn own_path<'c>(&self, suite: &Suite, case: &'c Case) -> Option<&'c Path> {
        let config = &self.project.config;
        let at_home = match config.layout.suites.is_empty() {
            true => case.path.starts_with(config.cases_folder()),
            false => case.id.starts_with(&format!("{}/", suite.name)),
        };
        (case.path.is_file()
            && (!self.collection.is_found || at_home && self.collection.suites.len() == 1)
            && (at_home || case.path.parent() == Some(&suite.folder)))
        .then_some(&case.path)
    }

    /// Each part has a path and a filter. The filters serve where a path is missing or lies in a zip.
    fn selection(&self, parts: &[(Option<&Path>, String)]) -> String {
        let unpacked: Vec<_> = self
            .collection
            .unpacked
            .iter()
            .flat_map(|(_, folder)| folder.path().real_path())
            .collect();
        let lasting = |path: &&Path| !unpacked.iter().any(|folder| path.starts_with(folder));
        let paths: Option<String> = parts
            .iter()
            .map(|(path, _)| path.filter(lasting).map(as_word))
            .collect();
        // The problem is among the options that each command keeps.
        let is_problem = self.project.options.problem.is_some();
        paths.filter(|_| !is_problem).unwrap_or_else(|| {
            let filters = parts
                .iter()
                .map(|(_, filter)| format!(" --filter {}", quote(filter)));
            self.project
                .paths
                .iter()
                .filter(|_| !is_problem)
                .map(|path| as_word(path))
                .chain(filters)
                .collect()
        })
    }
}
