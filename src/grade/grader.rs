//! Judges every student on every case, except where the journal has the result already.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use anyhow::{Result, bail};

use super::advice::{Advice, Adviser};
use super::attempt::{Attempt, Intake, Results, State};
use super::journal::Record;
use super::keyed::KeyedSuite;
use super::override_row::Override;
use super::policy::Policy;
use super::recorder::Recorder;
use super::scoring::Scorer;
use super::{Class, Journal, Overrides, Submission, migration};
use crate::fingerprint::{FileHashes, Fingerprint};
use crate::judge::{Judge, Solver, Task, Worker};
use crate::model::{CaseResult, Outcome, Protection, Run, SuiteInfo, Verdict};
use crate::suite::{Secrecy, Suite};
use crate::terminal::Console;

pub struct Grader<'a> {
    pub judge: &'a Judge,
    pub suites: &'a [Suite],
    pub class: &'a Class,
    pub overrides: &'a Overrides,
    pub sandbox: &'a [Protection],
    pub console: &'a Console,
    /// Ignores what the journal has.
    pub afresh: bool,
    pub with_diagnosis: bool,
    pub with_suggestions: bool,
    pub policy: Policy,
    /// What the suites must still be, or nothing is judged.
    pub required_suites: Option<&'a [SuiteInfo]>,
}

pub struct Graded {
    pub suites: Vec<SuiteInfo>,
    /// One for each submission.
    pub runs: Vec<Run>,
    /// The number of cases that the journal did not have.
    pub judged: usize,
}

/// A case that must be judged.
struct Pending<'a> {
    task: Task<'a>,
    key: Fingerprint,
    /// The attempts that get its result: several for a group, whose members must not differ by chance.
    attempts: Vec<usize>,
    case: usize,
}

impl<'a> Grader<'a> {
    /// The same for all the shards of one grading.
    pub fn class_fingerprint(&self) -> Fingerprint {
        let mut fields = Fingerprint::of("class");
        fields.add("policy", self.policy);
        fields.add("due", self.policy.due.map(|due| due.and_utc().timestamp()));
        for one in &self.class.submissions {
            fields.add("student", (&one.name, one.student.status));
            fields.add("override", self.overrides.of(&one.name));
            fields.add("late", one.timing.days_late(self.policy.due).ok());
            for file in &one.files.copied {
                fields.add("file", (&file.given, FileHashes::of_file(&file.path).ok()));
            }
        }
        fields.finish()
    }

    /// Whether every submission's owners are known, or the grader has excused it.
    fn is_class_matched(&self) -> bool {
        self.class.submissions.iter().all(|one| {
            let is_excused = self.overrides.of(&one.name).is_some_and(|own| own.excused);
            one.student.unmatched.is_none() || is_excused && !one.student.on_roster
        })
    }
    pub fn grade(&self, submissions: &[&'a Submission], journal: &mut Journal) -> Result<Graded> {
        let suites: Vec<_> = self
            .judge
            .prepare(self.suites)
            .into_iter()
            .map(|suite| KeyedSuite::new(self.judge, suite))
            .collect();
        let infos: Vec<_> = suites.iter().map(KeyedSuite::info).collect();
        if self.required_suites.is_some_and(|suites| suites != infos) {
            bail!(
                "the cases or their settings have changed since the last grading; run `harness grade` first"
            );
        }
        let intake = self.intake();
        let attempts = self.attempts(&intake, submissions);
        let (mut results, pending) = self.look_up(&suites, &attempts, journal)?;
        self.judge_pending(&pending, &mut results, journal)?;
        self.excuse_shared_failures(&intake, &suites, &attempts, &mut results, journal)?;
        let mut advice = vec![Advice::default(); attempts.len()];
        if self.with_diagnosis && !self.judge.interrupted() {
            let Self {
                judge,
                console,
                afresh,
                with_suggestions,
                ..
            } = *self;
            let adviser = Adviser {
                judge,
                console,
                afresh,
                with_suggestions,
                suites: &suites,
                attempts: &attempts,
            };
            advice = adviser.advise(&mut results, journal)?;
        }
        let mut parts = attempts.iter().zip(results).zip(advice);
        let mut runs = Vec::new();
        let is_class_matched = self.is_class_matched();
        let no_override = Override::default();
        for submission in submissions {
            let (name, student) = (submission.name.clone(), Some(submission.student.clone()));
            let mut run = Run {
                name,
                student,
                sandbox: self.sandbox.into(),
                ..Run::default()
            };
            for ((attempt, results), advice) in parts.by_ref().take(suites.len()) {
                self.add_attempt(&mut run, attempt, results);
                run.diagnosis.extend(advice.diagnoses);
                run.suggestion = run.suggestion.or(advice.suggestion);
            }
            let scorer = Scorer {
                policy: &self.policy,
                suites: &infos,
                class: self.class,
                submission,
                own: self.overrides.of(&submission.name).unwrap_or(&no_override),
                is_class_matched,
            };
            scorer.score(&mut run);
            submission.show_files(&mut run);
            runs.push(run);
        }
        Ok(Graded {
            suites: infos,
            runs,
            judged: pending.len(),
        })
    }

    fn intake(&self) -> Intake<'a> {
        let Self {
            judge,
            suites,
            overrides,
            sandbox,
            ..
        } = *self;
        let layouts = suites
            .iter()
            .map(|suite| crate::resolve::reference_layout(&judge.builder.planner, suite))
            .collect();
        Intake {
            judge,
            suites,
            overrides,
            sandbox,
            layouts,
        }
    }

    /// Where the teacher's own solver fails a case too, the fault lies in the case or the provided files.
    fn excuse_shared_failures(
        &self,
        intake: &Intake,
        suites: &[KeyedSuite],
        attempts: &[Attempt],
        results: &mut [Results],
        journal: &mut Journal,
    ) -> Result<()> {
        let teacher = Submission::default();
        let reference = |(nth, suite)| {
            Some(Attempt {
                submission: &teacher,
                suite: nth,
                state: intake.reference(suite)?,
            })
        };
        let references: Vec<_> = self
            .suites
            .iter()
            .enumerate()
            .filter_map(reference)
            .collect();
        let (mut theirs, pending) = self.look_up(suites, &references, journal)?;
        self.judge_pending(&pending, &mut theirs, journal)?;
        for (reference, theirs) in references.iter().zip(theirs) {
            let class = attempts
                .iter()
                .zip(&mut *results)
                .filter(|(attempt, _)| attempt.suite == reference.suite);
            for (own, theirs) in class.flat_map(|(_, own)| own.iter_mut().zip(&theirs)) {
                if let (Some(own), Some(theirs)) = (own, theirs)
                    && own.verdict.outcome() == Outcome::Failed
                    && theirs.verdict.is_bad()
                    // A test that gives points by degrees may have a maximum that nobody is meant to reach.
                    && (theirs.verdict != Verdict::Pc || suites[reference.suite].prepared.suite.unit_tests.is_none())
                {
                    let message = format!(
                        "the reference solver fails too: {} {}",
                        theirs.verdict, theirs.message
                    );
                    *own = CaseResult {
                        verdict: Verdict::Je,
                        message,
                        credit: None,
                        ..theirs.clone()
                    };
                }
            }
        }
        Ok(())
    }

    /// Student by student, and within each suite by suite.
    fn attempts(&self, intake: &Intake, submissions: &[&'a Submission]) -> Vec<Attempt<'a>> {
        let (judge, suites) = (self.judge, self.suites);
        let pairs: Vec<_> = submissions
            .iter()
            .flat_map(|&submission| (0..suites.len()).map(move |suite| (submission, suite)))
            .collect();
        self.console.expect(pairs.len());
        let states = judge.pool.map(&pairs, |worker, &(submission, suite)| {
            let state = intake.state(worker, submission, suite);
            self.console.advance();
            state
        });
        let states = states
            .into_iter()
            .chain(std::iter::repeat_with(|| State::Interrupted));
        pairs
            .into_iter()
            .zip(states)
            .map(|((submission, suite), state)| Attempt {
                submission,
                suite,
                state,
            })
            .collect()
    }

    fn look_up<'s>(
        &self,
        suites: &'s [KeyedSuite],
        attempts: &'s [Attempt],
        journal: &mut Journal,
    ) -> Result<(Vec<Results>, Vec<Pending<'s>>)> {
        let old_case_keys: Vec<_> = suites
            .iter()
            .map(|suite| vec![OnceCell::new(); suite.cases.len()])
            .collect();
        let mut all = Vec::new();
        let mut pending: Vec<Pending> = Vec::new();
        let mut pending_places = HashMap::new();
        for (nth, attempt) in attempts.iter().enumerate() {
            let KeyedSuite {
                prepared,
                shared,
                cases,
                ..
            } = &suites[attempt.suite];
            let mut results = vec![None; cases.len()];
            if let State::Built { solver, key } = &attempt.state {
                let old_key = self.old_student_key(attempt, solver, journal);
                for (place, case) in prepared.suite.cases.iter().enumerate() {
                    let task = Task {
                        prepared,
                        solver,
                        case,
                        first: place == 0,
                    };
                    let key = Fingerprint::joined([*key, *shared, cases[place]]);
                    let mut result = task.known_result(self.judge);
                    if result.is_none() && !self.afresh {
                        result = journal.result(key).map(|result| task.label(result));
                    }
                    if let (None, Some(student)) = (&result, &old_key) {
                        let old_case_key = || migration::case_key(&prepared.suite.settings, case);
                        if let Some(case) =
                            old_case_keys[attempt.suite][place].get_or_init(old_case_key)
                        {
                            result = journal
                                .adopt(&format!("{student} {case}"), key)?
                                .map(|result| task.label(result));
                        }
                    }
                    if result.is_none() {
                        let known = pending_places.entry((key.short(), attempt.suite, place));
                        let known = *known.or_insert(pending.len());
                        if known == pending.len() {
                            pending.push(Pending {
                                task,
                                key,
                                attempts: Vec::new(),
                                case: place,
                            });
                        }
                        pending[known].attempts.push(nth);
                    }
                    results[place] = result;
                }
            }
            all.push(results);
        }
        Ok((all, pending))
    }

    fn old_student_key(
        &self,
        attempt: &Attempt,
        solver: &Solver,
        journal: &Journal,
    ) -> Option<String> {
        if self.afresh || !journal.has_old_keys {
            return None;
        }
        migration::student_key(&attempt.submission.key, solver.build()?, self.sandbox)
    }

    fn judge_pending(
        &self,
        pending: &[Pending],
        results: &mut [Results],
        journal: &mut Journal,
    ) -> Result<()> {
        self.console.expect(pending.len());
        let tasks: Vec<_> = pending.iter().map(|pending| pending.task).collect();
        let jobs = Task::jobs(&tasks);
        let (end, mut saved) = (AtomicUsize::new(jobs.len()), Ok(()));
        let mut recorder = Recorder::new(journal, &self.judge.builder.hashes);
        let work = |worker: &mut Worker, nth: usize| {
            let judgements = self.judge.job(worker, &tasks[jobs[nth].clone()]);
            Vec::from_iter(judgements.into_iter().map(|judgement| judgement.result))
        };
        self.judge.pool.stream(&end, work, |nth, found| {
            for (pending, result) in pending[jobs[nth].clone()].iter().zip(found) {
                self.console.advance();
                if saved.is_ok() {
                    let record = Record::of_result(pending.key, &result);
                    saved = record
                        .and_then(|record| record.map_or(Ok(()), |record| recorder.add(record)));
                }
                for &attempt in &pending.attempts {
                    results[attempt][pending.case] = Some(result.clone());
                }
            }
            if saved.is_err() {
                end.store(0, SeqCst);
            }
        });
        saved.and_then(|()| recorder.confirm())
    }

    fn add_attempt(&self, run: &mut Run, attempt: &Attempt, results: Results) {
        let suite = &self.suites[attempt.suite];
        let unknown = match &attempt.state {
            State::Built { solver, .. } => {
                run.programs.extend(solver.info(suite, true));
                CaseResult::interrupted()
            }
            State::Interrupted => CaseResult::interrupted(),
            State::Lacking(obstacle) => {
                let student = run.student.get_or_insert_default();
                student.lacks(obstacle.status, &obstacle.reason);
                student.offer_files(&suite.name, obstacle.choices.iter().cloned());
                CaseResult::new(Verdict::Skip, "no program was judged")
            }
        };
        for (result, case) in results.into_iter().zip(&suite.cases) {
            let result = result.unwrap_or_else(|| suite.label(case, unknown.clone()));
            run.cases.push(CaseResult {
                hidden: case.about.secrecy != Secrecy::Public,
                ..result
            });
        }
    }
}
