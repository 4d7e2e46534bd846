//! Judges one case of a suite.

use std::collections::{BTreeMap, HashSet};

use super::{Judge, Judgement, Solver, Task, Trial, Worker};
use crate::engines::MAX_INPUT;
use crate::model::{CaseFiles, CaseResult, Hint, Run, Verdict};
use crate::suite::{CaseData, Collection, Invocation};
use crate::text::{Blob, Excerpt, quote, show, show_path};

/// An input is shown with a failure when it is no longer than this.
const SHORT_INPUT: (u64, u64) = (16, 1024);
/// A report holds so many lines of the files of so many failed cases.
const KEPT: (usize, usize) = (40, 500);

impl Judge {
    /// Whether a run may show no more of the task than its verdict.
    pub fn conceals(&self, task: Task) -> bool {
        task.prepared.suite.is_hidden(task.case) && !self.options.show_hidden
    }

    /// Once for the whole report, and not in each student's result.
    pub fn files_of_failures(
        &self,
        collection: &Collection,
        runs: &[Run],
        with_hidden: bool,
    ) -> BTreeMap<String, CaseFiles> {
        let results = runs.iter().flat_map(|run| &run.cases);
        let failed: HashSet<_> = results
            .filter(|case| case.verdict.is_bad() && case.verdict != Verdict::Ce)
            .map(|case| &case.id)
            .collect();
        let cases = collection
            .cases()
            .map(|(suite, case)| (&collection.suites[suite], case));
        let wanted = cases.filter(|(suite, case)| {
            failed.contains(&case.id) && (with_hidden || !suite.is_hidden(case))
        });
        wanted
            .take(KEPT.1)
            .filter_map(|(suite, case)| {
                let data = case.load(suite.settings.raw, &self.conversions).ok()?;
                let head = |blob: &Blob| Excerpt::head(blob, KEPT.0).ok();
                let (input, answer) = (
                    head(&data.input())?,
                    data.answer().and_then(head).unwrap_or_default(),
                );
                Some((case.id.clone(), CaseFiles { input, answer }))
            })
            .collect()
    }

    /// With `continues`, in the folder that the worker's last case left.
    pub(super) fn case(&self, worker: &mut Worker, task: Task, continues: bool) -> Judgement {
        if let Some(result) = task.known_result() {
            return result.into();
        }
        let Task {
            prepared,
            solver,
            case,
            ..
        } = task;
        let mut judgement = match case.load(prepared.suite.settings.raw, &self.conversions) {
            Ok(data) => {
                let mut judgement = self.attempt(
                    worker,
                    solver,
                    Trial {
                        continues,
                        ..Trial::new(prepared, &case.rules, &data)
                    },
                );
                if judgement.result.verdict.is_bad() {
                    // Without this, the verdict still stands.
                    _ = explain(&mut judgement.result, task, &data);
                }
                judgement
            }
            Err(error) => CaseResult::new(Verdict::Je, show(format!("{error:#}"))).into(),
        };
        judgement.result = task.label(judgement.result);
        judgement
    }
}

/// Adds the input, and what the suite's engine knows about the case.
fn explain(result: &mut CaseResult, task: Task, data: &CaseData) -> std::io::Result<()> {
    let given = data.input();
    if given.len() <= SHORT_INPUT.1 && given.lines()? <= SHORT_INPUT.0 {
        let input = Excerpt::head(&given, SHORT_INPUT.0 as usize)?;
        result
            .detail_mut()
            .excerpts
            .splice(0..0, (!input.is_empty()).then(|| ("input".into(), input)));
    } else if let Some(path) = &task.case.about.generated {
        result.detail_mut().hint(Hint::for_grader(format!(
            "the generated input is in {}",
            show_path(path)
        )));
    }
    let Invocation { args, command, .. } = &data.invocation;
    let quoted: Vec<_> = args.iter().map(|word| quote(word)).collect();
    let started = command
        .as_ref()
        .map_or(("arguments", quoted.join(" ")), |command| {
            ("command", command.text.clone())
        });
    if !started.1.is_empty() {
        result.detail_mut().excerpts.insert(
            0,
            (
                started.0.into(),
                Excerpt::head(&started.1.as_str().into(), 6)?,
            ),
        );
    }
    if !data.is_pair(&task.prepared.suite.settings) {
        return Ok(());
    }
    if given.is_binary()? || data.answer().map_or(Ok(false), Blob::is_binary)? {
        let hint = "the case's files hold zero bytes; if they are UTF-16 text, save them as UTF-8";
        result.detail_mut().hint(Hint::for_grader(hint));
    }
    let Some(engine) = task.prepared.suite.settings.engine else {
        return Ok(());
    };
    let (input, name) = (show_path(&task.case.path), engine.name());
    let expected = data.answer().map(crate::compare::digest).transpose()?;
    match (task.solver, engine.solve(&given.read(0..MAX_INPUT)?)) {
        (Solver::Engine(_), Err(error)) => result.message = format!("{input}, {error}"),
        (Solver::Engine(_), Ok(_)) => {}
        (_, Err(error)) => result.detail_mut().hint(Hint::for_grader(format!(
            "{input} breaks the rules of {name}: {error}"
        ))),
        (_, Ok(right)) if expected != Some(right.to_string()) => {
            let doubt = if expected.is_some() {
                ", so the answer file may be wrong"
            } else {
                ""
            };
            result.detail_mut().hint(Hint::for_grader(format!(
                "the {name} engine answers {right}{doubt}"
            )));
        }
        _ => {}
    }
    Ok(())
}
