//! Judges the cases of one run, once they are found and its programs are built.

use std::collections::HashSet;

use crate::commands::project::Project;
use crate::judge::{Judge, PreparedSuite, Solver, Task};
use crate::model::{CaseResult, Verdict};
use crate::report::Listing;
use crate::suite::{Case, Selection};
use crate::terminal::Console;

/// A run that is ready to judge. `prepared` and `solvers` have one item for each suite.
pub struct PreparedRun<'a> {
    pub project: &'a Project,
    pub judge: &'a Judge,
    pub selection: &'a Selection,
    pub prepared: &'a [PreparedSuite<'a>],
    pub solvers: &'a [Solver],
    pub console: &'a Console,
}

impl<'a> PreparedRun<'a> {
    /// Lists the results as they come, and returns them in case order. The cases in `judge_first`
    /// go before the others. Unless `keep_details` is set, a detail is dropped once it is printed.
    pub fn judge_all(
        &self,
        judge_first: Option<&HashSet<String>>,
        keep_details: bool,
    ) -> Vec<CaseResult> {
        let console = self.console;
        let (places, tasks) = self.tasks(judge_first);
        let ids = tasks.iter().map(|task| task.case.id.as_str());
        let mut listing = Listing::new(ids, console.verbosity, console.columns);
        let mut results = vec![CaseResult::default(); tasks.len()];
        let suites = &self.selection.suites;
        let has_table = suites.len() > 1 && suites.iter().any(|suite| suite.problem.is_some());
        console.begin_progress("judging", tasks.len());
        self.judge.run(
            &tasks,
            || console.advance(),
            |nth, mut result| {
                if self.judge.conceals(tasks[nth]) {
                    result = result.concealed();
                }
                // The table at the end gives the reason.
                if !(has_table && result.verdict == Verdict::Skip) {
                    console.show(&listing.add(&result));
                }
                if !keep_details {
                    result.detail = None;
                }
                results[places[nth]] = result;
            },
        );
        console.show(&listing.finish());
        results
    }

    /// This shard's cases in the order of judging: each one's place in the report, and its task.
    fn tasks(&self, judge_first: Option<&HashSet<String>>) -> (Vec<usize>, Vec<Task<'a>>) {
        let options = &self.project.options;
        let in_shard = self
            .selection
            .cases()
            .filter(|(_, case)| options.in_shard(&case.id));
        let mut order: Vec<_> = in_shard.enumerate().collect();
        if let Some(ids) = judge_first {
            order.sort_by_key(|(_, (_, case))| !ids.contains(&case.id));
        }
        let mut places = Vec::new();
        let mut tasks = Vec::new();
        let mut has_begun = vec![false; self.prepared.len()];
        for (place, (suite, case)) in order {
            places.push(place);
            tasks.push(Task {
                prepared: &self.prepared[suite],
                solver: &self.solvers[suite],
                case,
                first: !has_begun[suite],
            });
            has_begun[suite] = true;
        }
        (places, tasks)
    }

    /// The index of a result's suite, and its case.
    pub fn case_of(&self, result: &CaseResult) -> Option<(usize, &'a Case)> {
        let suites = &self.selection.suites;
        let suite = suites.iter().position(|suite| suite.name == result.suite)?;
        let case = suites[suite]
            .cases
            .iter()
            .find(|case| case.id == result.id)?;
        Some((suite, case))
    }

    /// The suite's index and the case of the first result with a bad verdict.
    pub fn first_bad(&self, results: &[CaseResult]) -> Option<(usize, &'a Case)> {
        let result = results.iter().find(|result| result.verdict.is_bad())?;
        self.case_of(result)
    }
}
