//! The commands to try after a failing run.

use std::path::Path;

use super::judging::PreparedRun;
use crate::commands::project::as_word;
use crate::diagnose::fitting_engine;
use crate::model::{CaseResult, Choice, Outcome, Reason, Run, Topic, Verdict, VerdictReason};
use crate::report::{Page, Tone};
use crate::suite::{Case, Suite};
use crate::text::{RealPath, quote};

/// Two ways to select a suite or a case on the command line.
struct Selector<'a> {
    /// Set only if naming this path selects it with the same settings.
    path: Option<&'a Path>,
    filter: String,
}

impl PreparedRun<'_> {
    /// The hints and the rerun command. Each command ends with `rerun_options`.
    pub fn rerun_hint(&self, run: &Run, rerun_options: &str) -> Page {
        let mut page = Page::default();
        let intended = self.intended_suites(run);
        let failure = intended.iter().find_map(|results| self.first_bad(results));
        let Some((suite, case)) = failure.or_else(|| self.first_bad(&run.cases)) else {
            return page;
        };
        let suite = &self.selection.suites[suite];

        // The refusal has named the next step, and its case can't be selected.
        if suite.is_refused {
            return page;
        }

        let mut hints = Vec::new();
        hints.extend(self.narrowing_hint(&intended, rerun_options));
        hints.extend(self.diagnosis_hint(run, suite));
        hints.extend(self.checker_hint(run, suite));
        for hint in hints {
            page.line(Tone::Warning, "hint: ").put(Tone::Plain, hint);
        }
        let selector = Selector {
            path: self.path_of_case(suite, case),
            filter: format!("/{}", globset::escape(&case.id)),
        };
        let command = self.command(&[selector], rerun_options);
        page.line(Tone::Plain, "rerun: ").put(Tone::Strong, command);
        page
    }

    /// Says how to judge only the `intended` suites.
    fn narrowing_hint(&self, intended: &[&[CaseResult]], rerun_options: &str) -> Option<String> {
        let mut selectors = Vec::new();
        for results in intended {
            if let Some((suite, _)) = self.case_of(&results[0]) {
                let suite = &self.selection.suites[suite];
                selectors.push(Selector {
                    path: self.folder_of_suite(suite),
                    filter: globset::escape(&suite.name),
                });
            }
        }
        if selectors.is_empty() {
            return None;
        }
        let command = self.command(&selectors, rerun_options);
        Some(format!(
            "the solver fails every case of some suites; to judge it on the other suites only: {command}"
        ))
    }

    /// Names an option that would say more about a failure in `suite`.
    fn diagnosis_hint(&self, run: &Run, suite: &Suite) -> Option<String> {
        let has_run = run.cases.iter().any(|result| {
            result.suite == suite.name && result.has_run() && result.verdict != Verdict::Na
        });
        if has_run && let Some(engine) = fitting_engine(suite) {
            return Some(format!(
                "these are cases of {0}; with --engine {0} the mistake can be named and the input shrunk",
                engine.name()
            ));
        }
        if run.diagnosis.is_empty()
            && !self.project.options.shrink
            && self.case_to_shrink(run).is_some()
        {
            return Some("add --shrink to get a smaller input that fails".into());
        }
        None
    }

    /// For a learner's own pairs, where nothing says whether the answer on file is the only one.
    fn checker_hint(&self, run: &Run, suite: &Suite) -> Option<String> {
        let is_default =
            |it: &Choice| it.topic == Topic::Comparison && it.reason == Reason::Default;
        let may_be_right = |result: &CaseResult| {
            result.suite == suite.name
                && result.verdict == Verdict::Wa
                && result.reason == Some(VerdictReason::SameShape)
        };
        let is_plain = suite.settings.engine.is_none() && suite.choices.iter().any(is_default);
        (is_plain && run.cases.iter().any(may_be_right)).then(|| {
            "if the problem has several right answers, this one may be among them; judge it with a --checker".into()
        })
    }

    /// The results of the suites that one solver seems meant for, when it fails all of the others.
    fn intended_suites<'r>(&self, run: &'r Run) -> Vec<&'r [CaseResult]> {
        let is_failure = |result: &CaseResult| result.verdict.outcome() == Outcome::Failed;
        let by_suite = run.cases.chunk_by(|a, b| a.suite == b.suite);
        let (all_failed, others): (Vec<_>, Vec<_>) =
            by_suite.partition(|results| results.iter().all(is_failure));
        let has_one_solver = run.programs.len() == all_failed.len() + others.len()
            && run.programs.iter().all(|program| program.name == run.name)
            && self.solvers[0].build().is_some();
        let others_pass = others
            .iter()
            .all(|results| self.first_bad(results).is_none());
        let is_clear = others.len() == 1 || others_pass;
        if has_one_solver && is_clear && !all_failed.is_empty() {
            others
        } else {
            Vec::new()
        }
    }

    /// The suite's folder, if it holds no other suite.
    fn folder_of_suite<'s>(&self, suite: &'s Suite) -> Option<&'s Path> {
        let suites = self.selection.suites.iter();
        let inside = suites.filter(|other| other.folder.starts_with(&suite.folder));
        if inside.count() == 1 && !self.selection.is_found {
            Some(&suite.folder)
        } else {
            None
        }
    }

    /// The case's input, if naming that alone keeps its suite's settings.
    fn path_of_case<'c>(&self, suite: &Suite, case: &'c Case) -> Option<&'c Path> {
        let config = &self.project.config;
        let is_in_project = if config.layout.suites.is_empty() {
            case.path.starts_with(config.cases_folder())
        } else {
            case.id.starts_with(&format!("{}/", suite.name))
        };
        let keeps_settings = if self.selection.is_found {
            is_in_project && self.selection.suites.len() == 1
        } else {
            is_in_project || case.path.parent() == Some(&suite.folder)
        };
        (keeps_settings && case.path.is_file()).then_some(&case.path)
    }

    fn command(&self, selectors: &[Selector], rerun_options: &str) -> String {
        let cases = match self.select_by_path(selectors) {
            Some(paths) => paths,
            None => self.select_by_filter(selectors),
        };
        let solver = self.project.solver_option();
        format!("harness{cases}{solver}{rerun_options}")
    }

    /// `None` if a path is missing, or is in the temporary folder of an unpacked zip.
    fn select_by_path(&self, selectors: &[Selector]) -> Option<String> {
        // A path alone would lose the link to the problem.
        if self.selection.suites.iter().any(|it| it.problem.is_some()) {
            return None;
        }
        let mut temporary = Vec::new();
        for (_, folder) in &self.selection.unpacked {
            temporary.extend(folder.path().real_path());
        }
        let mut words = String::new();
        for selector in selectors {
            let path = selector.path?;
            if temporary.iter().any(|folder| path.starts_with(folder)) {
                return None;
            }
            words += &as_word(path);
        }
        Some(words)
    }

    fn select_by_filter(&self, selectors: &[Selector]) -> String {
        let mut words = String::new();
        for path in &self.project.paths {
            words += &as_word(path);
        }
        for selector in selectors {
            words += &format!(" --filter {}", quote(&selector.filter));
        }
        words
    }
}
