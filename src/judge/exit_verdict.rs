//! From the facts of an execution to a verdict, whatever the output. A limit wins over the crash that it causes.

use crate::build::Runnable;
use crate::model::{CaseResult, Limits, Verdict, VerdictReason};
use crate::process::{Caps, Cause, End, Execution, MAX_PROCESSES, MAX_THREADS, Stop, os};
use crate::suite::Exit;
use crate::text::units::{size, time};

/// `exit` is the end that is right.
pub fn fault(
    execution: &Execution,
    exit: Exit,
    limits: &Limits,
    caps: &Caps,
    runnable: &Runnable,
) -> Option<CaseResult> {
    let cpu = time(limits.time);
    let memory = size(limits.memory);
    let stated = if let Exit::Code(code) = exit {
        Some(code)
    } else {
        None
    };
    let lacked_memory = || execution.stderr.mentions_any(&runnable.out_of_memory);
    let (verdict, message) = match (execution.stop, &execution.end) {
        (Some(Stop::Memory), _) => (
            Verdict::Mle,
            format!("used over the memory limit of {memory}"),
        ),
        (Some(Stop::Output), _) => (
            Verdict::Ole,
            format!("printed over the output limit of {}", size(caps.output)),
        ),
        (Some(Stop::Disk), _) => (
            Verdict::Ole,
            format!(
                "wrote over the disk limit of {} or {} files",
                size(caps.disk),
                caps.files
            ),
        ),
        (Some(Stop::Processes), _) => (
            Verdict::Re,
            format!("started over {MAX_PROCESSES} processes or {MAX_THREADS} threads"),
        ),
        (Some(Stop::Cpu), _) => (
            Verdict::Tle,
            format!("still running past the CPU time limit of {cpu}"),
        ),
        _ if execution.cpu > limits.time => {
            let message = format!(
                "took {}, over the CPU time limit of {cpu}",
                time(execution.cpu)
            );
            let mut result = CaseResult::new(Verdict::Tle, message);
            if execution.stop.is_none() {
                result.reason = Some(VerdictReason::FinishedLate);
            }
            return Some(result);
        }
        (Some(Stop::Wall), _) => (
            Verdict::Tle,
            format!(
                "slept or waited past the wall-clock limit of {}, with a time limit of {cpu}",
                time(caps.wall)
            ),
        ),
        (Some(Stop::Asked), _) => return None,
        (None, _) if exit == Exit::Any => return None,
        (None, &End::Exit(code)) if code == stated.unwrap_or(0) => return None,
        _ if lacked_memory() => (
            Verdict::Mle,
            format!("asked for more memory than it could have; the limit is {memory}"),
        ),
        (None, &End::Exit(code))
            if stated.is_some()
                && !(runnable.folder.is_some() && os::cause_behind(&execution.end).is_some()) =>
        {
            (
                Verdict::Wa,
                format!("exit code: expected {}, got {code}", stated.unwrap_or(0)),
            )
        }
        (None, end) => (
            Verdict::Re,
            cause(end).map_or(end.to_string(), |cause| format!("{end}: {cause}")),
        ),
    };
    Some(CaseResult::new(verdict, message))
}

fn cause(end: &End) -> Option<String> {
    let words = match end {
        End::Exit(126 | 127) => "a shell's code for a command that it can't find or run",
        End::Exit(code) => return os::meaning_of(*code),
        End::Crashed { cause, .. } => match cause {
            Cause::BadAccess => {
                "a bad memory access, such as an index out of range, a null pointer or endless recursion"
            }
            Cause::Abort => {
                "it aborted, as on a failed assert, an uncaught exception or a damaged heap"
            }
            Cause::Arithmetic => "an integer division or remainder by zero",
            Cause::WildPointer => "a bad memory access, such as through a bad pointer",
            Cause::Trap => {
                "a trap for undefined behaviour, such as a missing return, a null pointer or a division by zero"
            }
            Cause::Killed => "it killed itself, or another program killed it on each run",
            Cause::ClosedPipe => "it wrote to a pipe that was closed",
            Cause::FileTooLarge | Cause::Other => return None,
        },
    };
    Some(words.into())
}
