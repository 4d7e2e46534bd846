//! Runs a solver once, for someone to watch. Nothing is compared.

use std::io::{self, Write};
use std::time::Duration;

use super::{Judge, PreparedSuite, Trial, exit_verdict, solver_job};
use crate::build::{Build, Runnable};
use crate::model::{CaseResult, Verdict};
use crate::suite::{CaseData, Exit, Suite};
use crate::text::Blob;
use crate::text::units::{MIB, as_millis};

/// For someone who is typing.
const PATIENCE: Duration = Duration::from_secs(24 * 60 * 60);

/// With no `input`, it reads our stdin.
pub fn run_live(
    judge: &Judge,
    build: &Build,
    runnable: &Runnable,
    suite: &Suite,
    input: Option<Blob>,
    [stdout, stderr]: [&mut dyn Write; 2],
) -> io::Result<CaseResult> {
    let (settings, typed) = (&suite.settings, input.is_none());
    let prepared = PreparedSuite {
        suite,
        builds: Vec::new(),
        judges: Ok(Default::default()),
    };
    let data = CaseData::pair(settings, input.unwrap_or_default(), None);
    let trial = Trial::new(&prepared, &settings.rules, &data);
    let mut by_name = None;
    if !typed {
        by_name = judge
            .by_name
            .give(&build.info.name, &runnable.named_files, trial);
    }
    let trial = Trial {
        data: by_name.as_ref().unwrap_or(&data),
        ..trial
    };
    let mut limits = runnable.limits(settings.rules.limits, settings.time_scale);
    limits.output.get_or_insert(1024 * MIB);
    let runner = &mut judge.pool.first().solver;
    let mut job = solver_job::job(runner, runnable, trial, &limits)?;
    if typed {
        job.caps.wall = PATIENCE;
    }
    let execution = runner.attach(&job, typed, stdout, stderr)?;
    let left = match &settings.output_file {
        Some(name) => Some(runner.left_file(name)?),
        None => super::named_files::output_file(runner, &runnable.named_files, true)?,
    };
    if let Some(file) = left {
        file.write_to(&mut &mut *stdout)?;
    }
    let fault = exit_verdict::fault(&execution, Exit::Unstated, &limits, &job.caps, runnable);
    Ok(CaseResult {
        cpu_ms: crate::process::os::measures_cpu().then(|| as_millis(execution.cpu)),
        memory_kib: Some(execution.memory >> 10),
        ..fault.unwrap_or(CaseResult::new(Verdict::Ac, ""))
    })
}
