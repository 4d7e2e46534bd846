//! Judges every student on every case, except where the journal has the result already.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use anyhow::Result;

use super::{Journal, Overrides, Submission};
use crate::explain::{Diagnoser, Subject};
use crate::judge::{Judge, PreparedSuite, Solver, Task, Worker};
use crate::model::{CaseResult, Outcome, Protection, Run, Status, SuiteInfo, Verdict};
use crate::suite::Suite;
use crate::text::{show, show_path};

pub trait Progress: Sync {
    /// There are so many more pieces of work.
    fn expect(&self, pieces: usize);
    fn advance(&self);
    fn warn(&self, warning: &str);
}

pub struct Grader<'a> {
    pub judge: &'a Judge,
    pub suites: &'a [Suite],
    pub prepared: &'a [PreparedSuite<'a>],
    pub infos: &'a [SuiteInfo],
    /// By suite and case, what [`Judge::identities`] gave.
    pub identities: &'a [Vec<blake3::Hash>],
    pub overrides: &'a Overrides,
    pub sandbox: &'a [Protection],
    pub progress: &'a dyn Progress,
    /// Ignores what the journal has.
    pub afresh: bool,
    pub with_diagnosis: bool,
}

/// One student on one suite.
struct Attempt<'a> {
    submission: &'a Submission,
    suite: usize,
    solver: Solver,
    /// Why there is no program.
    lack: Option<(Status, String)>,
    /// Says who and which program, for the journal.
    identity: String,
}

impl<'a> Grader<'a> {
    /// One run for each submission, and the number of cases that had to be judged.
    pub fn grade(&self, submissions: &[&'a Submission], journal: &mut Journal) -> Result<(Vec<Run>, usize)> {
        let pairs: Vec<_> = submissions
            .iter()
            .flat_map(|&submission| (0..self.suites.len()).map(move |suite| (submission, suite)))
            .collect();
        self.progress.expect(pairs.len());
        let mut papers =
            self.judge.pool.map(&pairs, |worker, &(submission, suite)| self.paper(worker, submission, suite));
        let unbuilt = pairs[papers.len()..].iter().map(|&(submission, suite)| Attempt {
            submission,
            suite,
            solver: Solver::Absent(CaseResult::interrupted()),
            lack: None,
            identity: String::new(),
        });
        papers.extend(unbuilt);
        let (mut results, judged) = self.results(&papers, journal)?;
        let mut diagnoses = self.diagnoses(&papers, &results, journal)?;
        let mut runs = Vec::new();
        for (nth, paper) in papers.iter().enumerate() {
            if paper.suite == 0 {
                let (name, student) = (paper.submission.name.clone(), Some(paper.submission.student.clone()));
                runs.push(Run { name, student, sandbox: self.sandbox.into(), ..Run::default() });
            }
            let Some(run) = runs.last_mut() else { continue };
            run.cases.append(&mut results[nth]);
            run.diagnosis.append(&mut diagnoses[nth]);
            run.programs.extend(paper.solver.info(&self.suites[paper.suite]));
            if let Some((status, reason)) = &paper.lack {
                let student = run.student.get_or_insert_default();
                student.status = student.status.max(*status);
                student.reason = if student.reason.is_empty() || student.reason == *reason {
                    reason.clone()
                } else {
                    format!("{}; {reason}", student.reason)
                };
            }
        }
        runs.iter_mut().for_each(|run| self.score(run));
        Ok((runs, judged))
    }

    fn paper(&self, worker: &mut Worker, submission: &'a Submission, suite: usize) -> Attempt<'a> {
        let (builder, student) = (&self.judge.builder, &submission.student);
        let chosen = self.overrides.of(&submission.name).into_iter().flat_map(|own| &own.files);
        let chosen: Vec<_> = chosen.map(|(nth, suite)| (*nth, suite.as_deref())).collect();
        let files = match student.status {
            Status::Graded => {
                submission.program(&self.suites[suite], self.suites, &chosen, &builder.languages)
            }
            status => Err((status, student.reason.clone())),
        };
        let built = files.map(|files| {
            let mut build = builder.build_within(
                &submission.folder,
                &files,
                &self.suites[suite].settings.allowed,
                &mut worker.solver,
            )?;
            for source in &mut build.info.sources {
                let staged = submission.files.iter().find(|file| show_path(&file.path) == source.path);
                source.path = staged.map_or(source.path.clone(), |file| show(&file.origin));
            }
            build.info.name =
                build.info.sources.first().map(|source| source.path.clone()).unwrap_or_default();
            anyhow::Ok(Arc::new(build))
        });
        self.progress.advance();
        let (solver, lack) = match built {
            Ok(Err(_)) if self.judge.interrupted() => (Solver::Absent(CaseResult::interrupted()), None),
            Ok(built) => (built.map_err(|error| format!("{error:#}")).into(), None),
            Err(lack) => {
                (Solver::Absent(CaseResult::new(Verdict::Skip, "no program was judged")), Some(lack))
            }
        };
        let program = solver.build().map(|build| build.identity()).unwrap_or_default();
        Attempt {
            submission,
            suite,
            solver,
            lack,
            identity: format!("{:?} {program} {:?}", submission.name, self.sandbox),
        }
    }

    fn results(&self, papers: &[Attempt], journal: &mut Journal) -> Result<(Vec<Vec<CaseResult>>, usize)> {
        let task = |paper: usize, case: usize| {
            let Attempt { suite, solver, .. } = &papers[paper];
            Task { prepared: &self.prepared[*suite], solver, case: &self.suites[*suite].cases[case] }
        };
        let subject = |paper: &Attempt, case: usize| {
            format!("case {} {}", paper.identity, self.identities[paper.suite][case])
        };
        let (mut results, mut pending) = (Vec::new(), Vec::new());
        for (nth, paper) in papers.iter().enumerate() {
            let known = |case: usize| {
                let task = task(nth, case);
                let saved = || Some(task.label(journal.get(&subject(paper, case)).filter(|_| !self.afresh)?));
                task.known_result().or_else(saved).unwrap_or_else(|| {
                    pending.push((nth, case));
                    task.label(CaseResult::interrupted())
                })
            };
            results.push((0..self.suites[paper.suite].cases.len()).map(known).collect::<Vec<_>>());
        }
        self.progress.expect(pending.len());
        let (end, mut saved) = (AtomicUsize::new(pending.len()), Ok(()));
        let work = |worker: &mut Worker, nth: usize| {
            self.judge.case(worker, task(pending[nth].0, pending[nth].1)).result
        };
        self.judge.pool.stream(&end, work, |nth, result| {
            let (paper, case) = pending[nth];
            self.progress.advance();
            // What is not the student's doing may be gone next time.
            if saved.is_ok() && matches!(result.verdict.outcome(), Outcome::Passed | Outcome::Failed) {
                saved = journal
                    .put(&subject(&papers[paper], case), &result)
                    .inspect_err(|_| end.store(0, SeqCst));
            }
            results[paper][case] = result;
        });
        saved.map(|()| (results, pending.len()))
    }

    fn diagnoses(
        &self,
        papers: &[Attempt],
        results: &[Vec<CaseResult>],
        journal: &mut Journal,
    ) -> Result<Vec<Vec<crate::model::Diagnosis>>> {
        let mut diagnoses = vec![Vec::new(); papers.len()];
        let results = |paper: usize| results[paper].iter().collect::<Vec<_>>();
        for (suite, prepared) in
            self.prepared.iter().enumerate().filter(|_| self.with_diagnosis && !self.judge.interrupted())
        {
            let mut failing: Vec<_> = (0..papers.len())
                .filter(|&nth| {
                    papers[nth].suite == suite && Diagnoser::applies(prepared.suite, &results(nth))
                })
                .collect();
            let Some(mut diagnoser) = failing.first().map(|_| Diagnoser::new(self.judge, prepared)) else {
                continue;
            };
            let common = format!("{:?} {}", self.infos[suite].hash, diagnoser.identity());
            let subject = |nth: usize| format!("diagnosis {} {common}", papers[nth].identity);
            failing.retain(|&nth| {
                journal
                    .get(&subject(nth))
                    .filter(|_| !self.afresh)
                    .map(|saved| diagnoses[nth] = saved)
                    .is_none()
            });
            if failing.is_empty() {
                continue;
            }
            self.progress.expect(failing.len());
            diagnoser.study(self.judge).iter().for_each(|warning| self.progress.warn(warning));
            let examine = |worker: &mut Worker, index: usize| {
                let subject = Subject {
                    judge: self.judge,
                    prepared,
                    solver: &papers[failing[index]].solver,
                    rules: &prepared.suite.settings.rules,
                };
                let found = diagnoser.diagnose(&results(failing[index]), &mut |inputs| {
                    inputs.iter().map(|input| subject.answer(worker, *input)).collect()
                });
                Some(found).filter(|_| !self.judge.interrupted())
            };
            let mut saved = Ok(());
            self.judge.pool.stream(&failing.len().into(), examine, |index, found| {
                self.progress.advance();
                if let Some(found) = found.filter(|_| saved.is_ok()) {
                    saved = journal.put(&subject(failing[index]), &found);
                    diagnoses[failing[index]] = found;
                }
            });
            saved?;
        }
        Ok(diagnoses)
    }

    fn score(&self, run: &mut Run) {
        run.rescore(self.infos);
        let student = run.student.get_or_insert_default();
        let unjudged =
            |case: &&CaseResult| case.verdict.outcome() == Outcome::Unjudged || case.was_interrupted();
        if let Some(case) = run.cases.iter().find(unjudged).filter(|_| student.status == Status::Graded) {
            (student.status, student.reason) =
                (Status::Unjudged, format!("{}: {}", show(&case.id), case.message));
        }
        run.score = run.score.filter(|_| student.status.has_score());
        student.automatic_score = run.score;
        self.overrides.of(&run.name).inspect(|own| own.apply(run));
    }
}
