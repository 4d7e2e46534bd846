//! The step that a case runs before its command, in the same folder.

use std::io;

use super::solver_job;
use crate::process::{Base, Execution, Job, Runner};
use crate::suite::CaseData;
use crate::text::Blob;

pub enum SetUp {
    /// The case, with any answers that the step wrote.
    Ready(CaseData),
    Failed(Execution),
}

/// Runs the case's step, if it has one, and makes `job` go on from there.
pub fn run(runner: &mut Runner, job: &mut Job, data: &CaseData) -> io::Result<Option<SetUp>> {
    let Some(setup) = data
        .invocation
        .command
        .as_ref()
        .and_then(|command| command.setup.as_ref())
    else {
        return Ok(None);
    };
    // Before the step, so that the work's own copy is not taken for an answer; after it, so that none is read.
    let blanks: Vec<_> = setup
        .answers
        .iter()
        .map(|(_, name)| (name.into(), Blob::default()))
        .collect();
    let step = Job {
        args: vec![solver_job::script(
            runner,
            &job.base,
            &format!("exec >&2\n{}", setup.script),
        )?],
        base: std::mem::replace(&mut job.base, Base::AsLeft),
        files: [std::mem::replace(&mut job.files, blanks.clone()), blanks].concat(),
        folders: std::mem::take(&mut job.folders),
        ..Job::new(job.program.clone(), job.caps)
    };
    let execution = runner.run(&step, &mut io::sink())?;
    if setup.must_pass && !execution.succeeded() {
        return Ok(Some(SetUp::Failed(execution)));
    }
    let mut data = data.clone();
    for (channel, answer) in &mut data.expectation.outputs {
        if let Some((_, name)) = setup.answers.iter().find(|(written, _)| written == channel) {
            *answer = Some(runner.left_file(name)?);
        }
    }
    Ok(Some(SetUp::Ready(data)))
}
