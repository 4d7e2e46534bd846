//! What a run adds after its verdicts: diagnoses, a shrunk input, and the commands to try next.

use std::path::Path;

use anyhow::Result;

use super::console::Console;
use super::project::Project;
use crate::class::Progress;
use crate::engines::MAX_INPUT;
use crate::explain::{Casebook, Counterexample, Subject, fitting_engine};
use crate::judge::{Bench, Entrant, Judge, Task};
use crate::model::{CaseResult, Diagnosis, Outcome, Run, Verdict};
use crate::report::{Page, Tone};
use crate::suite::{Case, Collection};
use crate::text::{quote, show, show_path};

pub struct Advisor<'a> {
    pub project: &'a Project,
    pub judge: &'a Judge,
    pub collection: &'a Collection,
    pub benches: &'a [Bench<'a>],
    pub entrants: &'a [Entrant],
    pub console: &'a Console,
    pub repeatable: &'a str,
}

fn word(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(here).unwrap_or(path).to_string_lossy();
    quote(&if path.is_empty() || path.starts_with('-') { format!("./{path}") } else { path.into() })
}

impl<'a> Advisor<'a> {
    fn locate(&self, result: &CaseResult) -> Option<(usize, &'a Case)> {
        let suite = self.collection.suites.iter().position(|suite| suite.name == result.suite)?;
        Some((suite, self.collection.suites[suite].cases.iter().find(|case| case.id == result.id)?))
    }

    fn subject(&self, suite: usize) -> Subject<'a> {
        let bench = &self.benches[suite];
        Subject {
            judge: self.judge,
            bench,
            entrant: &self.entrants[suite],
            rules: &bench.suite.settings.rules,
        }
    }

    pub fn diagnose(&self, run: &Run) -> Vec<Diagnosis> {
        let mut found = Vec::new();
        for results in
            run.cases.chunk_by(|a, b| a.suite == b.suite).filter(|_| !self.project.options.no_diagnosis)
        {
            let results: Vec<_> = results.iter().collect();
            let Some((suite, _)) =
                results.iter().find(|result| result.verdict.is_bad()).and_then(|result| self.locate(result))
            else {
                continue;
            };
            let subject = self.subject(suite);
            if subject.entrant.build().is_some()
                && Casebook::applies(subject.bench.suite, &results)
                && !self.judge.interrupted()
            {
                self.console.begin_progress("looking for the mistake", 1);
                let mut book = Casebook::new(self.judge, subject.bench);
                book.study(self.judge).iter().for_each(|warning| self.console.warn(warning));
                found.extend(book.diagnose(&results, &mut |inputs| subject.answers(inputs)));
            }
        }
        if self.judge.interrupted() { Vec::new() } else { found }
    }

    /// The first failure that an engine could shrink.
    fn shrinkable(&self, run: &Run) -> Option<(usize, &'a Case)> {
        let failed = run
            .cases
            .iter()
            .filter(|result| result.verdict.outcome() == Outcome::Failed && result.cpu_ms.is_some());
        let has_engine = |result: &&CaseResult| {
            self.collection
                .suites
                .iter()
                .any(|suite| suite.name == result.suite && suite.settings.engine.is_some())
        };
        failed.filter(has_engine).find_map(|result| {
            self.locate(result).filter(|(suite, _)| self.entrants[*suite].build().is_some())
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
        let subject = Subject { rules: &case.rules, ..self.subject(suite) };
        let data = case.load(false, &self.judge.conversions)?;
        let parsed = subject
            .bench
            .suite
            .settings
            .engine
            .and_then(|engine| Some((engine, engine.parse(&data.input.read(0..MAX_INPUT).ok()?).ok()?)));
        self.console.begin_progress("shrinking", 1);
        let attempt = self.judge.case(
            &mut self.judge.pool.first(),
            Task { bench: subject.bench, entrant: subject.entrant, case },
        );
        let agreed = |answer: i64| {
            attempt.result.output != Some(answer.to_string())
                && attempt.result.verdict.outcome() == Outcome::Failed
        };
        match parsed.filter(|(_, input)| agreed(input.answer())) {
            Some((engine, input)) => {
                let page = Counterexample::shrunk(subject, engine, input, attempt, false).page()?;
                self.console.show(
                    Page::default()
                        .gap()
                        .line(Tone::Strong, format!("  {}, shrunk:", show(&case.id)))
                        .append(2, page),
                );
            }
            None => self.console.warn(&format!(
                "{} can't be shrunk: the engine does not find the solver wrong on it",
                show(&case.id)
            )),
        }
        Ok(())
    }

    /// The file in the repository that a failure is pinned to.
    pub fn file_of(&self, result: &CaseResult) -> Option<String> {
        let (suite, case) = self.locate(result)?;
        let source = self.entrants[suite]
            .build()
            .and_then(|build| build.files.first())
            .filter(|_| result.verdict.outcome() == Outcome::Failed);
        let root = std::env::var_os("GITHUB_WORKSPACE")
            .map_or_else(|| std::env::current_dir().unwrap_or_default(), Into::into);
        [source, Some(&case.input)]
            .into_iter()
            .flatten()
            .find_map(|path| Some(show_path(path.strip_prefix(&root).ok()?)))
    }

    /// A command for `target`, or for what `filter` matches where a path would lose the suite's settings.
    fn command(&self, target: Option<&Path>, filter: &str) -> String {
        let source =
            self.project.source.iter().map(|source| format!(" -s {}", word(source))).collect::<String>();
        let unpacked = |path: &&Path| {
            self.collection
                .unpacked
                .iter()
                .any(|(_, folder)| folder.path().canonicalize().is_ok_and(|folder| path.starts_with(folder)))
        };
        let selection = match target.filter(|path| !unpacked(path)) {
            Some(path) => format!(" {}", word(path)),
            None => {
                self.project.paths.iter().map(|path| format!(" {}", word(path))).collect::<String>()
                    + &format!(" --filter {}", quote(filter))
            }
        };
        format!("harness{selection}{source}{}", self.repeatable)
    }

    pub fn next_steps(&self, run: &Run) -> Page {
        let mut page = Page::default();
        let Some((suite, case)) =
            run.cases.iter().find(|result| result.verdict.is_bad()).and_then(|result| self.locate(result))
        else {
            return page;
        };
        let (mut suite, mut case) = (&self.collection.suites[suite], case);
        let mut hint = |text: String| _ = page.line(Tone::Warning, "hint: ").put(Tone::Plain, text);
        let by_suite: Vec<_> = run.cases.chunk_by(|a, b| a.suite == b.suite).collect();
        let (hopeless, others): (Vec<&[CaseResult]>, Vec<_>) = by_suite
            .iter()
            .partition(|results| results.iter().all(|result| result.verdict.outcome() == Outcome::Failed));
        let one_solver = run.programs.len() == by_suite.len()
            && run.programs.iter().all(|program| program.name == run.name)
            && self.entrants[0].build().is_some();
        if let ([_, ..], [kept]) = (&hopeless[..], &others[..])
            && one_solver
            && let Some((own, _)) = self.locate(&kept[0])
        {
            let own = &self.collection.suites[own];
            hint(format!(
                "it fails every case of the other suites; if it is meant for {} alone: {}",
                show(&own.name),
                self.command(Some(&own.folder), &globset::escape(&own.name))
            ));
            if let Some(failure) =
                kept.iter().find(|result| result.verdict.is_bad()).and_then(|result| self.locate(result))
            {
                (suite, case) = (own, failure.1);
            }
        } else if one_solver
            && !hopeless.is_empty()
            && !others.is_empty()
            && others.iter().copied().flatten().all(|result| !result.verdict.is_bad())
        {
            let folders = others
                .iter()
                .filter_map(|results| self.locate(&results[0]))
                .map(|(own, _)| word(&self.collection.suites[own].folder));
            let (all, first) =
                (folders.collect::<Vec<_>>().join(" "), self.command(Some(Path::new("FOLDERS")), ""));
            hint(format!(
                "it fails every case of some suites and none of the others; for those alone: {}",
                first.replacen("FOLDERS", &all, 1)
            ));
        }
        let was_judged = run.cases.iter().any(|result| {
            result.suite == suite.name && result.cpu_ms.is_some() && result.verdict != Verdict::Na
        });
        if let Some(engine) = fitting_engine(suite).filter(|_| was_judged) {
            hint(format!(
                "these are cases of {0}; with --engine {0} the mistake can be named and the input shrunk",
                engine.name()
            ));
        } else if run.diagnosis.is_empty() && !self.project.options.shrink && self.shrinkable(run).is_some() {
            hint("--shrink cuts a failing input down to a small one".into());
        }
        let at_home = case.input.starts_with(self.project.config.cases_folder())
            && self.project.config.layout.suites.is_empty()
            || !self.project.config.layout.suites.is_empty()
                && case.id.starts_with(&format!("{}/", suite.name));
        let direct = case.input.is_file() && (at_home || case.input.parent() == Some(&suite.folder));
        let filter = format!("/{}", globset::escape(&case.id));
        page.line(Tone::Plain, "rerun: ")
            .put(Tone::Strong, self.command(direct.then_some(&case.input), &filter));
        page
    }
}
