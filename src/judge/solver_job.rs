//! Runs a solver as a case's invocation says, and collects what its expectation asks for.

use std::io;
use std::path::Path;

use walkdir::WalkDir;

use super::trial::Trial;
use crate::build::Runnable;
use crate::compare::{Capture, Output};
use crate::config::{Equality, Matching};
use crate::model::Limits;
use crate::process::{Base, Caps, Execution, Job, MAX_FILES, Runner, Stderr, Stop, os};
use crate::suite::{CaseData, Channel, FOLDER, TEST_REPORT};
use crate::text::units::MIB;
use crate::text::{Blob, unix_line_ends};

pub fn job(
    runner: &mut Runner,
    runnable: &Runnable,
    trial: Trial,
    limits: &Limits,
) -> io::Result<Job> {
    let CaseData {
        invocation,
        expectation,
    } = trial.data;
    let output = limits.output_for(trial.data.answers().map(Blob::len).max().unwrap_or(0));
    let files = invocation.shared.iter().chain(&invocation.files);
    let given: u64 = files
        .clone()
        .map(|(_, bytes)| bytes.len())
        .chain(runnable.folder.as_ref().map(|folder| folder.bytes))
        .sum();
    let channels = || expectation.outputs.iter().map(|(channel, _)| channel);
    let files_wanted = channels()
        .filter(|channel| matches!(channel, Channel::File(_)))
        .count() as u64;
    let caps = Caps {
        // Running on shows whether it was close, and so worth a second try.
        cpu: limits.time.mul_f64(1.5),
        wall: if trial.rules.by_the_clock {
            limits.time
        } else {
            limits.wall()
        },
        memory: limits.memory,
        stack: limits.stack(),
        output,
        disk: trial.prepared.suite.settings.disk_limit + given + output * files_wanted,
        files: MAX_FILES,
        stderr: match trial.is_kept_whole {
            _ if channels().any(|channel| *channel == Channel::Stderr) => output,
            true => 64 * MIB,
            false => Stderr::KEPT as u64,
        },
    };
    let mut job = Job {
        args: invocation.args.clone(),
        stdin: invocation.stdin.clone().unwrap_or_default(),
        files: files
            .map(|(name, bytes)| (name.into(), bytes.clone()))
            .collect(),
        ..Job::new(runnable.program(trial.rules.limits), caps)
    };
    if let Some(folder) = &runnable.folder {
        job.base = if trial.continues {
            Base::AsLeft
        } else {
            Base::CopyOf(folder.original.clone())
        };
    }
    if let Some(command) = &invocation.command {
        let folder = runnable.folder.as_ref().ok_or_else(|| {
            io::Error::other("it is a command, and the solver has no folder to run it in")
        })?;
        job.program = folder.shell.clone();
        job.args = vec![script(runner, &job.base, &command.script)?];
        job.folders = command.folders.iter().map(Into::into).collect();
    }
    Ok(job)
}

pub fn script(runner: &mut Runner, base: &Base, text: &str) -> io::Result<String> {
    let home = crate::text::slashed(runner.home(base)?);
    // The path may stand inside any quotation marks, so it must need none.
    if text.contains(FOLDER) && crate::text::quote(&home) != home {
        return Err(io::Error::other(
            "the temporary folder's path has a space or a special character in it; set TMPDIR to a plain one",
        ));
    }
    Ok(text.replace(FOLDER, &home))
}

/// The outputs come in the expectation's order.
pub fn run(runner: &mut Runner, job: &Job, trial: Trial) -> io::Result<(Execution, Vec<Output>)> {
    let wanted = &trial.data.expectation.outputs;
    let by_words = matches!(
        trial.rules.matching,
        Matching::Whole(Equality::Lines | Equality::Tokens | Equality::LineTokens)
    );
    let drops_blanks = by_words && trial.checker().is_none() && !trial.is_kept_whole;
    let mut captures: Vec<_> = wanted
        .iter()
        .map(|(_, answer)| {
            Capture::new(answer.clone().unwrap_or_default()).dropping_blanks(drops_blanks)
        })
        .collect();
    // Stdout is compared as it comes, so that a right one need not be stored.
    let (mut execution, unjudged) = match wanted
        .iter()
        .position(|(channel, _)| *channel == Channel::Stdout)
    {
        Some(place) => (runner.run(job, &mut captures[place])?, None),
        None => {
            let mut stdout = Capture::new(Blob::default());
            (runner.run(job, &mut stdout)?, Some(stdout))
        }
    };
    for ((channel, _), capture) in wanted.iter().zip(&mut captures) {
        let (left, len) = match channel {
            Channel::Stdout => continue,
            Channel::Stderr => (execution.stderr.head.clone(), execution.stderr.total),
            Channel::File(name) => (runner.left_file(name)?, 0),
            Channel::TestReport(_) => (test_report(runner)?, 0),
        };
        if left.len().max(len) > job.caps.output {
            execution.stop = Some(Stop::Output);
        }
        left.slice(0..job.caps.output).write_to(capture)?;
    }
    // Where nothing else is judged, it is all that can explain a failure.
    captures.extend(unjudged.filter(|_| wanted.is_empty()));
    let mut outputs: Vec<_> = captures
        .into_iter()
        .map(Capture::finish)
        .collect::<io::Result<_>>()?;
    // Here a program's `\n` comes out as CRLF, which it would not for a jury on Linux.
    if cfg!(windows) && !trial.prepared.suite.settings.raw {
        for output in &mut outputs {
            let rest = output.blob.skip(output.agreed);
            if rest.count(b'\r')? > 0 && rest.count(b'\n')? > 0 {
                output.blob = output
                    .blob
                    .slice(0..output.agreed)
                    .join(unix_line_ends(&rest)?);
            }
        }
    }
    Ok((execution, outputs))
}

/// The report, or all those in a folder of them, one after another.
pub fn test_report(runner: &Runner) -> io::Result<Blob> {
    let root = runner.left_path(Path::new(TEST_REPORT));
    let entries = root
        .iter()
        .flat_map(|root| WalkDir::new(root).max_depth(4).sort_by_file_name())
        .flatten();
    let reports = entries
        .filter(|entry| {
            let path = entry.path();
            path.ends_with("results.json") || path.extension().is_some_and(|it| it == "xml")
        })
        .take(500);
    reports
        .filter_map(|entry| os::open_left_file(entry.path()))
        .try_fold(Blob::default(), |all, file| {
            Ok(all.join(Blob::of_file(file)?))
        })
}

/// The first file that it had to leave, and did not.
pub fn absent_file<'a>(runner: &Runner, trial: Trial<'a>) -> Option<&'a str> {
    let usual = &trial.prepared.suite.settings.output_file;
    trial
        .data
        .expectation
        .outputs
        .iter()
        .find_map(|(channel, _)| match channel {
            Channel::File(name)
                if Some(name) != usual.as_ref() && runner.left_path(name.as_ref()).is_none() =>
            {
                Some(name.as_str())
            }
            _ => None,
        })
}
