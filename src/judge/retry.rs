//! When a solver is run again. One run decides, unless the machine may have caused its failure.

use std::io;
use std::sync::{PoisonError, RwLock};

use super::one_run::Ran;
use crate::model::{RetryReason, RunAttempt, Verdict};
use crate::process::{Cause, SuspensionWatch, os};

/// What the policy knows of a run.
#[derive(Clone, Copy, Debug)]
struct Facts {
    verdict: Verdict,
    /// The harness ended it, for going over a limit.
    stopped: bool,
    /// It still wanted a core when the wall clock ran out.
    disturbed: bool,
    /// It hardly ever had one.
    starved: bool,
    /// By something other than the harness, which may have been the program itself.
    killed: bool,
    suspended: bool,
    /// A signal happened to interrupt a call that the sandbox was checking.
    call_interrupted: bool,
}

impl Facts {
    fn of(ran: &Ran, watch: &SuspensionWatch) -> Self {
        let execution = &ran.execution;
        let verdict = ran.result.verdict;
        let stopped = execution.stop.is_some();
        Self {
            verdict,
            stopped,
            disturbed: execution.disturbed,
            starved: execution.starved,
            killed: !stopped && os::cause_behind(&execution.end) == Some(Cause::Killed),
            suspended: may_be_late(verdict) && watch.was_suspended(),
            call_interrupted: execution.gap.as_ref().is_some_and(|gap| gap.by_chance),
        }
    }
}

/// A checker or an interactor that is late gives `JE`.
fn may_be_late(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::Tle | Verdict::Je)
}

/// The whole policy. A run that had the machine to itself is final, unless it was suspended.
fn reason_to_repeat(run: Facts, was_alone: bool) -> Option<RetryReason> {
    match run.verdict {
        verdict if run.suspended && may_be_late(verdict) => Some(RetryReason::Suspended),
        _ if was_alone => None,
        Verdict::Tle if !run.stopped => Some(RetryReason::NearTimeLimit),
        Verdict::Tle if run.disturbed => Some(RetryReason::Disturbed),
        Verdict::Je if run.starved => Some(RetryReason::Disturbed),
        Verdict::Je if run.call_interrupted => Some(RetryReason::CallInterrupted),
        Verdict::Re if run.killed => Some(RetryReason::Killed),
        _ => None,
    }
}

/// Calls `run` as often as the policy asks, and lists the attempts in the last result.
/// Every run of a solver shares `gate`, and a run that must be alone takes all of it.
pub fn run_with_retries(
    gate: &RwLock<()>,
    mut run: impl FnMut() -> io::Result<Ran>,
) -> io::Result<Ran> {
    let mut attempts = Vec::new();
    let mut reason = None;
    let mut alone = false;
    loop {
        let (mut ran, facts) = if alone {
            let _alone = gate.write().unwrap_or_else(PoisonError::into_inner);
            run_alone(&mut run)?
        } else {
            let _shared = gate.read().unwrap_or_else(PoisonError::into_inner);
            observe(&mut run)?
        };
        attempts.push(RunAttempt {
            verdict: ran.result.verdict,
            cpu_ms: ran.cpu_ms(),
            reason,
        });
        reason = reason_to_repeat(facts, alone);
        match reason {
            Some(reason) => alone |= reason != RetryReason::Suspended,
            None => {
                if attempts.len() > 1 {
                    ran.result.attempts = attempts;
                }
                return Ok(ran);
            }
        }
    }
}

fn observe(run: impl FnOnce() -> io::Result<Ran>) -> io::Result<(Ran, Facts)> {
    let watch = SuspensionWatch::start();
    let ran = run()?;
    let facts = Facts::of(&ran, &watch);
    Ok((ran, facts))
}

/// With no other solver running, a kill that the kernel counts meanwhile was probably this one's.
fn run_alone(run: impl FnOnce() -> io::Result<Ran>) -> io::Result<(Ran, Facts)> {
    let kills = os::out_of_memory_kills();
    let (mut ran, facts) = observe(run)?;
    if facts.verdict == Verdict::Re && facts.killed && os::out_of_memory_kills() != kills {
        ran.blame_machine("the machine ran out of memory");
    }
    Ok((ran, facts))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_doubt_about_the_machine_repeats_a_run() {
        use RetryReason::*;
        use Verdict::*;
        // The verdict, the facts, and the reason after a shared run and after a run alone.
        let table = [
            (Tle, "", Some(NearTimeLimit), None),
            (Tle, "stopped", None, None),
            (Tle, "stopped disturbed", Some(Disturbed), None),
            (Tle, "stopped suspended", Some(Suspended), Some(Suspended)),
            (Je, "stopped starved", Some(Disturbed), None),
            (Je, "suspended", Some(Suspended), Some(Suspended)),
            (Je, "interrupted", Some(CallInterrupted), None),
            (Je, "", None, None),
            (Re, "killed", Some(Killed), None),
            (Re, "suspended", None, None),
            (Re, "", None, None),
            (Wa, "disturbed suspended", None, None),
            (Mle, "stopped", None, None),
            (Ole, "stopped", None, None),
            (Ac, "killed suspended interrupted", None, None),
        ];
        for (verdict, facts, after_shared, after_alone) in table {
            let run = Facts {
                verdict,
                stopped: facts.contains("stopped"),
                disturbed: facts.contains("disturbed"),
                starved: facts.contains("starved"),
                killed: facts.contains("killed"),
                suspended: facts.contains("suspended"),
                call_interrupted: facts.contains("interrupted"),
            };
            assert_eq!(reason_to_repeat(run, false), after_shared, "{run:?}");
            assert_eq!(reason_to_repeat(run, true), after_alone, "{run:?}");
        }
    }
}
