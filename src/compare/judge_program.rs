//! Runs a checker or an interactor, in a sandbox and under limits of its own.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::WalkDir;

use super::protocol::{self, Said};
use crate::build::Runnable;
use crate::config::{Protocol, Rules, Settings};
use crate::model::{CaseResult, Limits, Verdict};
use crate::process::{
    Base, Caps, End, Execution, Job, MAX_FILES, Program, Runner, Stderr, Stop, os,
};
use crate::suite::CaseData;
use crate::text::units::{self, MIB};
use crate::text::{Blob, Excerpt, Spool};

const INPUT: &str = "input";
const OUTPUT: &str = "output";
const ANSWER: &str = "answer";
const FEEDBACK: &str = "feedback/";

const NEXT_PASS: &str = "nextpass.in";
const LONGEST_MESSAGE: u64 = 64 << 10;

/// What a checker or an interactor is told of a case.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub case: &'a CaseData,
    pub rules: &'a Rules,
    /// What it left in its feedback folder in the pass before.
    pub feedback: &'a [(PathBuf, Blob)],
}

/// An ICPC validator's wish to have the solver run again.
pub struct NextPass {
    pub input: Blob,
    pub feedback: Vec<(PathBuf, Blob)>,
}

#[derive(Clone)]
pub struct JudgeProgram {
    /// `checker` or `interactor`.
    role: &'static str,
    program: Arc<Program>,
    base: (Base, u64),
    protocol: Protocol,
    points: f64,
    limits: Limits,
}

impl JudgeProgram {
    pub fn new(role: &'static str, runnable: &Runnable, settings: &Settings) -> Self {
        Self {
            role,
            program: runnable.program(settings.checker_limits),
            base: runnable.base(),
            protocol: settings.protocol,
            points: settings.checker_points,
            limits: runnable.limits(settings.checker_limits, settings.time_scale),
        }
    }

    /// The program with its arguments, and the case's files in its folder.
    pub fn job(&self, question: Question, output: &Blob) -> io::Result<Job> {
        let Question {
            case,
            rules,
            feedback,
        } = question;
        let (input, answer) = (case.input(), case.answer().cloned().unwrap_or_default());
        let (output, answer) = if rules.trim_for_checker {
            (output.trimmed()?, answer.trimmed()?)
        } else {
            (output.clone(), answer)
        };
        let names: &[&str] = match self.protocol {
            Protocol::Testlib | Protocol::Oj => &[INPUT, OUTPUT, ANSWER],
            Protocol::Cms => &[INPUT, ANSWER, OUTPUT],
            Protocol::Icpc => &[INPUT, ANSWER, FEEDBACK],
            Protocol::Cph => &[INPUT, OUTPUT],
        };
        let caps = Caps {
            cpu: self.limits.time,
            wall: self.limits.wall(),
            memory: self.limits.memory,
            stack: self.limits.stack(),
            output: 64 * MIB + 2 * input.len(),
            disk: input.len() + answer.len() + output.len() + self.base.1 + 256 * MIB,
            files: MAX_FILES,
            stderr: 8 << 10,
        };
        let mut job = Job::new(self.program.clone(), caps);
        job.args = names
            .iter()
            .map(|&name| name.into())
            .chain(rules.checker_args.iter().cloned())
            .collect();
        job.base = self.base.0.clone();
        job.files = vec![(INPUT.into(), input), (ANSWER.into(), answer)];
        if self.protocol == Protocol::Icpc {
            job.folders.push(FEEDBACK.into());
            job.files.extend(feedback.iter().cloned());
            job.stdin = output;
        } else {
            job.files.push((OUTPUT.into(), output));
        }
        Ok(job)
    }

    pub fn check(
        &self,
        runner: &mut Runner,
        question: Question,
        output: &Blob,
    ) -> io::Result<CaseResult> {
        let mut job = self.job(question, output)?;
        job.args.extend_from_slice(&question.rules.group_args);
        let mut stdout = Spool::default();
        let execution = runner.run(&job, &mut stdout)?;
        self.ruling(
            runner,
            question.rules,
            &execution,
            &job.caps,
            &stdout.finish()?,
        )
    }

    /// Whether an interactor that ended so has nothing against the solver yet.
    pub fn is_content(&self, rules: &Rules, execution: &Execution) -> bool {
        let (None, &End::Exit(code)) = (execution.stop, &execution.end) else {
            return false;
        };
        let said = Said {
            code,
            stderr: stderr_of(execution).unwrap_or_default(),
            ..Said::default()
        };
        let ruling = protocol::read(
            self.protocol,
            &said,
            rules.full_score.unwrap_or(self.points),
        );
        ruling.is_ok_and(|result| matches!(result.verdict, Verdict::Ac | Verdict::Pc))
    }

    /// What a testlib interactor wrote for the checker.
    pub fn log(runner: &Runner) -> io::Result<Blob> {
        runner.left_file(OUTPUT)
    }

    /// What the validator that `runner` ran last asks for.
    pub fn next_pass(runner: &Runner) -> io::Result<Option<NextPass>> {
        let wish = Path::new(FEEDBACK).join(NEXT_PASS);
        let Some(folder) = runner.left_path(&wish).and(runner.left_folder()) else {
            return Ok(None);
        };
        // The folder is cleared before the next pass.
        let keep = |name: &Path| runner.left_file(name)?.read(0..u64::MAX).map(Blob::from);
        let mut feedback = Vec::new();
        for entry in WalkDir::new(folder.join(FEEDBACK)).into_iter().flatten() {
            let name = Path::new(FEEDBACK).join(entry.relative_path());
            if entry.file_type().is_file() && name != wish {
                feedback.push((name.clone(), keep(&name)?));
            }
        }
        Ok(Some(NextPass {
            input: keep(&wish)?,
            feedback,
        }))
    }

    /// The verdict of the program that `runner` ran last.
    pub fn ruling(
        &self,
        runner: &Runner,
        rules: &Rules,
        execution: &Execution,
        caps: &Caps,
        stdout: &Blob,
    ) -> io::Result<CaseResult> {
        let feedback = |name: &str| runner.left_file(Path::new(FEEDBACK).join(name));
        let (for_student, for_grader) =
            (feedback("teammessage.txt")?, feedback("judgemessage.txt")?);
        let score = |name: &str| {
            let written = rules
                .full_score
                .and_then(|_| runner.left_path(&Path::new(FEEDBACK).join(name)));
            written.map(|_| text(&feedback(name)?)).transpose()
        };
        let ruling = match (execution.stop, &execution.end) {
            (Some(Stop::Cpu | Stop::Wall), _) => Err(format!(
                "took over {}; if it needs more, raise `checker-time-limit`",
                units::time(self.limits.time)
            )),
            (Some(Stop::Memory), _) => Err(format!(
                "used over {}; if it needs more, raise `checker-memory-limit`",
                units::size(self.limits.memory)
            )),
            (Some(Stop::Asked), _) => Err("hangs: it did not end when its input did".into()),
            (Some(_), _) => Err("wrote too much or started too many processes".into()),
            (None, End::Crashed { .. }) => Err(format!("crashed: {}", execution.end)),
            (None, &End::Exit(code)) => {
                let said = Said {
                    code,
                    stdout: text(stdout)?,
                    stderr: stderr_of(execution)?,
                    for_student: text(&for_student)?,
                    scores: [score("score.txt")?, score("score_multiplier.txt")?],
                };
                protocol::read(
                    self.protocol,
                    &said,
                    rules.full_score.unwrap_or(self.points),
                )
            }
        };
        let mut result = ruling.unwrap_or_else(|fault| {
            CaseResult::new(Verdict::Je, format!("the {} {fault}", self.role))
        });
        if !for_grader.is_empty() {
            let bytes = for_grader.read(0..LONGEST_MESSAGE)?;
            result.judge_message = Some(String::from_utf8_lossy(&bytes).into());
        }
        if !result.verdict.is_bad() {
            return Ok(result);
        }
        // A checker that is short of room may well exit as if the output were wrong.
        if let Some(shortage) = os::shortage(execution, caps) {
            result = CaseResult::new(
                Verdict::Je,
                format!("{shortage}; the {} may have failed for that", self.role),
            );
        }
        if result.message.is_empty() {
            result.message = format!("the {} rejected the output", self.role);
        }
        let for_grader = match self.protocol {
            Protocol::Cms => protocol::admin_messages(&stderr_of(execution)?)
                .as_str()
                .into(),
            _ => for_grader,
        };
        let mut private = Excerpt::head(&for_grader, 6)?;
        if private.is_empty() && (result.verdict == Verdict::Je || self.protocol == Protocol::Icpc)
        {
            private = execution.stderr.ending();
        }
        result.detail_mut().for_grader = Some(private).filter(|excerpt| !excerpt.is_empty());
        Ok(result)
    }
}

fn text(blob: &Blob) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&blob.read(0..Stderr::KEPT as u64)?).into_owned())
}

/// CMS has its message at the start, and testlib at the end.
fn stderr_of(execution: &Execution) -> io::Result<String> {
    let Stderr { head, tail, total } = &execution.stderr;
    let tail = String::from_utf8_lossy(tail);
    Ok(if *total > execution.stderr.tail.len() as u64 {
        format!("{}\n{tail}", text(head)?)
    } else {
        tail.into()
    })
}
