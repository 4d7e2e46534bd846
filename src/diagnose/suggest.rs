//! Looks for one small edit after which a solver passes everything.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::edits::{self, Edit};
use super::stress::Stress;
use crate::build::{Build, Editable, Variant};
use crate::config::Rules;
use crate::judge::{Judge, PreparedSuite, Solver, Trial, Worker};
use crate::jury::Helpers;
use crate::jury::subject::Subject;
use crate::language::NOTES;
use crate::model::{CaseResult, Outcome, Place, Suggestion, Verdict};
use crate::suite::{Case, CaseData, Suite};
use crate::text::tokens::Lines;
use crate::text::{brief, count};

/// Of CPU time, so that a busy machine gets as far as an idle one.
const BUDGET: Duration = Duration::from_secs(60);
/// So many edits of a C++ or Python file are built at once.
const TOGETHER: usize = 16;
const FRESH: usize = 100;
/// An input no larger than this is taken to need no more time than the cases that ended.
const SMALL_INPUT: u64 = 4096;

const QUICK_MS: f64 = 100.0;

/// The order in which an edit meets the cases: those that turn it down cheaply come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    Failure,
    QuickPass,
    LargeTimeout,
    SlowPass,
}

impl Turn {
    fn of(case: &Case, result: &CaseResult) -> Self {
        match result.verdict {
            Verdict::Tle if case.size() > SMALL_INPUT => Self::LargeTimeout,
            verdict if verdict.is_bad() => Self::Failure,
            _ if result.cpu_ms < Some(QUICK_MS) => Self::QuickPass,
            _ => Self::SlowPass,
        }
    }
}

/// The search for an edit of one solver.
pub struct Suggester<'a> {
    judge: &'a Judge,
    build: &'a Arc<Build>,
    files: Vec<Editable>,
    /// By their [`Turn`], and then the small ones first.
    cases: Vec<(&'a PreparedSuite<'a>, &'a Case)>,
    /// So many of them come before the slow ones.
    quick: usize,
    /// The place of the first that the solver fails.
    first_failure: usize,
    /// The hidden ones. They may veto the edit that the others chose, but an edit chosen by them could spell their answers.
    unseen: Vec<(&'a PreparedSuite<'a>, &'a Case)>,
    /// For the first case, on which most edits fail, and many hang.
    hurried: Rules,
    at: Option<&'a Place>,
    /// Where the inputs come from that no edit was chosen for.
    generators: Vec<(&'a PreparedSuite<'a>, Helpers<'a>)>,
    fresh: OnceLock<Result<Vec<(&'a PreparedSuite<'a>, CaseData)>, String>>,
    spent_micros: AtomicU64,
    /// The place in `cases` of the last one that an edit failed, leaving the first aside.
    last_failed: AtomicUsize,
}

impl<'a> Suggester<'a> {
    /// `results` has those of `build` on `suites`, and may have others.
    pub fn new(
        judge: &'a Judge,
        build: &'a Arc<Build>,
        suites: &[&'a PreparedSuite<'a>],
        results: &'a [CaseResult],
        is_hidden: impl Fn(&Suite, &Case) -> bool,
    ) -> Result<Self> {
        ensure!(build.outcome.is_ok(), "it does not compile");
        let mut files = build.editable();
        let mut cases = suites.iter().flat_map(|prepared| &prepared.suite.cases);
        if cases.any(|case| case.rules.matching == crate::config::Matching::Marks) {
            // A driver that prints its own marks could be made to print any.
            files.retain(|file| file.place > 0);
        }
        ensure!(
            !files.is_empty(),
            "only a solver that is given as source files can be edited"
        );
        let by_id: HashMap<_, _> = results.iter().map(|result| (&result.id, result)).collect();
        let mut cases = Vec::new();
        for &prepared in suites {
            for case in &prepared.suite.cases {
                if let Some(&result) = by_id.get(&case.id) {
                    cases.push((prepared, case, result));
                }
            }
        }
        let is_judged = |result: &CaseResult| {
            matches!(result.verdict.outcome(), Outcome::Passed | Outcome::Failed)
        };
        ensure!(
            cases
                .iter()
                .all(|(_, case, result)| case.part.is_none() && is_judged(result)),
            "every case must have an expected output, and be able to run by itself"
        );
        let unseen = cases.extract_if(.., |(prepared, case, _)| is_hidden(prepared.suite, case));
        let unseen = unseen.map(|(prepared, case, _)| (prepared, case)).collect();
        ensure!(
            cases.iter().any(|(.., result)| result.verdict.is_bad()),
            "it fails only hidden cases"
        );
        cases.sort_by_cached_key(|(_, case, result)| {
            (
                Turn::of(case, result),
                result.verdict == Verdict::Tle,
                case.size(),
            )
        });
        let quick =
            cases.partition_point(|(_, case, result)| Turn::of(case, result) <= Turn::QuickPass);
        let first_failure = cases
            .iter()
            .position(|(.., result)| result.verdict.is_bad())
            .unwrap_or(0);
        let &(_, first, failure) = cases.first().context("it has no cases")?;
        let is_alike = |case: &Case| case.size() <= SMALL_INPUT.max(4 * first.size());
        let ended = cases
            .iter()
            .filter(|(_, case, result)| result.verdict != Verdict::Tle && is_alike(case));
        let slowest = ended
            .filter_map(|(.., result)| result.cpu_ms)
            .fold(25.0, f64::max);
        let mut hurried = Rules::clone(&first.rules);
        if failure.verdict == Verdict::Wa && failure.has_run() || first.size() <= SMALL_INPUT {
            hurried.limits.time = hurried
                .limits
                .time
                .min(Duration::from_secs_f64(slowest * 4.0 / 1000.0));
        }
        let generating = suites.iter().filter(|prepared| {
            prepared.suite.settings.engine.is_some() || !prepared.suite.jury.generators.is_empty()
        });
        Ok(Self {
            judge,
            build,
            files,
            quick,
            first_failure,
            unseen,
            hurried,
            at: cases
                .iter()
                .find_map(|(.., result)| result.detail.as_ref()?.at.as_ref()),
            cases: cases
                .into_iter()
                .map(|(prepared, case, _)| (prepared, case))
                .collect(),
            generators: generating
                .map(|&prepared| {
                    (
                        prepared,
                        Helpers::build(judge, prepared.suite, &prepared.suite.jury.generators),
                    )
                })
                .collect(),
            fresh: OnceLock::new(),
            spent_micros: 0.into(),
            last_failed: 0.into(),
        })
    }

    /// `on_start` is told how many batches of edits there are. An error says why there is no suggestion.
    pub fn search(
        &self,
        on_start: impl FnOnce(usize),
        on_batch: impl FnMut(),
    ) -> Result<Suggestion> {
        let edits = self.edits();
        let tried = AtomicUsize::new(0);
        let batch_size = if self.build.can_be_edited_together() {
            TOGETHER
        } else {
            1
        };
        let batches: Vec<_> = edits.chunks(batch_size).collect();
        on_start(batches.len());
        let work =
            |worker: &mut Worker, nth: usize| self.first_passing(worker, batches[nth], &tried);
        if let Some((_, (found, variant))) =
            self.judge.pool.find_first(batches.len(), work, on_batch)
        {
            let worker = &mut self.judge.pool.first();
            let passes = |&(prepared, case): &(&PreparedSuite, &Case)| {
                self.passes(worker, &variant, prepared, case, &case.rules)
            };
            ensure!(
                self.unseen.iter().all(passes),
                "the edit that passes the public cases fails a hidden one"
            );
            return Ok(found);
        }
        if let Some(Err(fault)) = self.fresh.get() {
            bail!("an edit passes the cases, but fresh ones can't be made: {fault}");
        }
        let all = count(edits.len(), "small edit");
        ensure!(!self.judge.interrupted(), "the search was interrupted");
        if self.is_late() {
            bail!(
                "{} of {all} were tried in {} s of CPU time, and none passes everything",
                tried.into_inner(),
                BUDGET.as_secs()
            );
        }
        bail!("none of {all} passes everything")
    }

    fn is_late(&self) -> bool {
        self.spent_micros.load(SeqCst) > BUDGET.as_micros() as u64 || self.judge.interrupted()
    }

    /// Takes the programs that `work` runs out of the budget.
    fn charged<R>(&self, worker: &mut Worker, work: impl FnOnce(&mut Worker) -> R) -> R {
        let before = worker.spent();
        let outcome = work(worker);
        self.spent_micros
            .fetch_add((worker.spent() - before).as_micros() as u64, SeqCst);
        outcome
    }

    /// The lines of `file` that run on the first failing case. Empty where that is not known.
    fn lines_that_run(&self, file: &Editable) -> HashSet<u32> {
        let worker = &mut self.judge.pool.first();
        let Some(variant) = self
            .judge
            .builder
            .traced(self.build, file, &mut worker.solver)
        else {
            return HashSet::new();
        };
        let (prepared, case) = self.cases[self.first_failure];
        self.passes(worker, &variant, prepared, case, &case.rules);
        let notes = worker
            .solver
            .left_file(NOTES)
            .and_then(|notes| notes.read(0..1 << 20));
        String::from_utf8_lossy(&notes.unwrap_or_default())
            .lines()
            .flat_map(str::parse)
            .collect()
    }

    /// The likeliest first.
    fn edits(&self) -> Vec<(&Editable, Edit)> {
        let mut all = Vec::new();
        for file in &self.files {
            let lines = Lines::of(&file.code);
            let running = self.lines_that_run(file);
            for edit in edits::of(&file.code, file.comments) {
                let line = lines.number(edit.bytes.start);
                let is_idle = !running.is_empty() && !running.contains(&line);
                let is_near = self
                    .at
                    .is_some_and(|at| at.file == file.shown && at.line.abs_diff(line) <= 3);
                let rank = edit.rank + if is_near { 0 } else { 3 };
                all.push(((is_idle, rank), file, edit));
            }
        }
        all.sort_by_key(|&(rank, ..)| rank);
        all.into_iter()
            .map(|(_, file, edit)| (file, edit))
            .collect()
    }

    fn first_passing(
        &self,
        worker: &mut Worker,
        batch: &[(&Editable, Edit)],
        tried: &AtomicUsize,
    ) -> Option<(Suggestion, Variant)> {
        if self.is_late() {
            return None;
        }
        let builder = &self.judge.builder;
        let texts: Vec<_> = batch
            .iter()
            .map(|(file, edit)| edit.apply(&file.code))
            .collect();
        let together = self.charged(worker, |worker| {
            builder.edited_together(self.build, batch[0].0, &texts, &mut worker.solver)
        });
        for (nth, ((file, edit), text)) in batch.iter().zip(&texts).enumerate() {
            if self.is_late() {
                break;
            }
            tried.fetch_add(1, SeqCst);
            if let Some(built) = &together {
                let passes = |worker: &mut Worker| {
                    built
                        .get(&nth)
                        .is_some_and(|variant| self.passes_cases(worker, variant))
                };
                if !self.judge.pool.search(worker, passes).outcome {
                    continue;
                }
            }
            // What is shown has been built, started and judged just as the solver is.
            let alone = self
                .charged(worker, |worker| {
                    builder.edited(self.build, file, text, &mut worker.solver)
                })
                .ok()?;
            if self.passes_cases(worker, &alone) && self.passes_fresh(worker, &alone) {
                let line = Lines::of(&file.code).number(edit.bytes.start);
                let suggestion = Suggestion {
                    file: file.shown.clone(),
                    line,
                    before: shown_line(&file.code, line),
                    after: shown_line(text, line),
                };
                return Some((suggestion, alone));
            }
        }
        None
    }

    fn verdict(
        &self,
        worker: &mut Worker,
        variant: &Variant,
        prepared: &PreparedSuite,
        rules: &Rules,
        data: &CaseData,
    ) -> Verdict {
        let solver = Solver::Program(variant.build.clone());
        let data = variant.equip(data);
        let trial = Trial::new(prepared, rules, &data);
        self.charged(worker, |worker| self.judge.attempt(worker, &solver, trial))
            .result
            .verdict
    }

    fn passes_cases(&self, worker: &mut Worker, variant: &Variant) -> bool {
        // An edit that does not touch the first failure mostly fails where the last such one did.
        let last = self.last_failed.load(SeqCst);
        let others = (1..self.cases.len()).filter(|&nth| nth != last);
        let mut order = [0]
            .into_iter()
            .chain((last > 0).then_some(last))
            .chain(others);
        let failed = order.find(|&nth| {
            let (prepared, case) = self.cases[nth];
            let rules = if nth == 0 { &self.hurried } else { &case.rules };
            self.is_late() || !self.passes(worker, variant, prepared, case, rules)
        });
        if let Some(nth) = failed.filter(|nth| (1..self.quick).contains(nth)) {
            self.last_failed.store(nth, SeqCst);
        }
        failed.is_none()
    }

    fn passes(
        &self,
        worker: &mut Worker,
        variant: &Variant,
        prepared: &PreparedSuite,
        case: &Case,
        rules: &Rules,
    ) -> bool {
        let data = case.load(prepared.suite.settings.raw, &self.judge.conversions);
        data.is_ok_and(|data| self.verdict(worker, variant, prepared, rules, &data) == Verdict::Ac)
    }

    fn passes_fresh(&self, worker: &mut Worker, variant: &Variant) -> bool {
        let fresh = self.fresh.get_or_init(|| {
            self.make_fresh(worker)
                .map_err(|error| format!("{error:#}"))
        });
        fresh.as_ref().is_ok_and(|fresh| {
            fresh.iter().all(|(prepared, data)| {
                let rules = &prepared.suite.settings.rules;
                // With no reference, ending well is all that can be asked.
                !self.is_late()
                    && matches!(
                        self.verdict(worker, variant, prepared, rules, data),
                        Verdict::Ac | Verdict::Na
                    )
            })
        })
    }

    fn make_fresh(&self, worker: &mut Worker) -> Result<Vec<(&'a PreparedSuite<'a>, CaseData)>> {
        let mut fresh = Vec::new();
        for (prepared, helpers) in &self.generators {
            helpers.check()?;
            let suite = prepared.suite;
            let stress = Stress {
                subject: Subject {
                    judge: self.judge,
                    prepared,
                    solver: &Solver::Program(self.build.clone()),
                    rules: &suite.settings.rules,
                },
                helpers,
                validator_args: &suite
                    .cases
                    .last()
                    .map(|case| case.about.validator_args.clone())
                    .unwrap_or_default(),
                // Cases are mostly made from low seeds.
                seed: 1_000_000,
                runs: FRESH,
                with_diagnosis: false,
            };
            for round in (0..FRESH).take_while(|_| !self.is_late()) {
                // These are never shown, and can only turn an edit down.
                let make = |worker: &mut Worker| stress.fresh_case(worker, round);
                let warm = self.judge.pool.search(worker, make).outcome;
                fresh.push((*prepared, warm.or_else(|_| make(worker))?));
            }
        }
        Ok(fresh)
    }
}

/// Line `number` of `code`, made fit to print.
fn shown_line(code: &str, number: u32) -> String {
    let line = code.lines().nth(number as usize - 1).unwrap_or_default();
    brief(line.replace('\t', "    "), 400)
}
