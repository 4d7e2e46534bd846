//! One run, with its programs built and its cases found.

use std::collections::HashSet;

use crate::commands::project::Project;
use crate::judge::{Judge, PreparedSuite, Solver, Task};
use crate::model::{CaseResult, Outcome};
use crate::report::Listing;
use crate::suite::{Case, Collection};
use crate::terminal::Console;
use crate::text::show_path;

pub struct PreparedRun<'a> {
    pub project: &'a Project,
    pub judge: &'a Judge,
    pub collection: &'a Collection,
    pub prepared: &'a [PreparedSuite<'a>],
    pub solvers: &'a [Solver],
    pub console: &'a Console,
}

impl<'a> PreparedRun<'a> {
    /// Lists the results as they come, those that `failed` before first, and gives them in case order.
    /// `brief` drops what no report will need.
    pub fn judge_all(&self, failed: &HashSet<String>, brief: bool) -> Vec<CaseResult> {
        let Self {
            project,
            judge,
            collection,
            prepared,
            solvers,
            console,
        } = self;

        let options = &project.options;
        let own = collection
            .cases()
            .filter(|(_, case)| options.in_shard(&case.id));
        let mut order: Vec<_> = own.enumerate().collect();
        order.sort_by_key(|(_, (_, case))| !failed.contains(&case.id));
        let (mut places, mut tasks, mut begun) =
            (Vec::new(), Vec::new(), vec![false; prepared.len()]);
        for (place, (suite, case)) in order {
            let first = !std::mem::replace(&mut begun[suite], true);
            tasks.push(Task {
                prepared: &prepared[suite],
                solver: &solvers[suite],
                case,
                first,
            });
            places.push(place);
        }
        let mut listing = Listing::new(
            tasks.iter().map(|task| task.case.id.as_str()),
            console.verbosity,
            console.columns,
        );
        let mut results = vec![CaseResult::default(); tasks.len()];
        console.begin_progress("judging", tasks.len());
        judge.run(
            &tasks,
            || console.advance(),
            |nth, mut result| {
                if judge.conceals(tasks[nth]) {
                    result = result.concealed();
                }
                console.show(&listing.add(&result));
                if brief {
                    result.detail = None;
                }
                results[places[nth]] = result;
            },
        );
        console.show(&listing.finish());
        results
    }

    /// The result's suite, by its place, and its case.
    pub fn locate(&self, result: &CaseResult) -> Option<(usize, &'a Case)> {
        let suite = self
            .collection
            .suites
            .iter()
            .position(|suite| suite.name == result.suite)?;
        Some((
            suite,
            self.collection.suites[suite]
                .cases
                .iter()
                .find(|case| case.id == result.id)?,
        ))
    }

    pub fn first_bad(&self, results: &[CaseResult]) -> Option<(usize, &'a Case)> {
        self.locate(results.iter().find(|result| result.verdict.is_bad())?)
    }

    /// The file in the repository that a failure is pinned to.
    pub fn file_of(&self, result: &CaseResult) -> Option<String> {
        let (suite, case) = self.locate(result)?;
        let source = match (self.solvers[suite].build(), result.verdict.outcome()) {
            (Some(build), Outcome::Failed) => build.plan.own_files().next(),
            _ => None,
        };
        let root = std::env::var_os("GITHUB_WORKSPACE")
            .map_or_else(|| std::env::current_dir().unwrap_or_default(), Into::into);
        if let Some(at) = result.detail.as_ref().and_then(|detail| detail.at.as_ref()) {
            return Some(show_path(
                std::path::absolute(&at.file)
                    .ok()?
                    .strip_prefix(&root)
                    .ok()?,
            ));
        }
        [source, Some(case.path.as_path())]
            .into_iter()
            .flatten()
            .find_map(|path| Some(show_path(path.strip_prefix(&root).ok()?)))
    }
}
