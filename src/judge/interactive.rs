//! An interactive case: whoever failed first decides the verdict.

use std::io;

use super::{Trial, Worker};
use crate::compare::JudgeProgram;
use crate::model::{CaseResult, Hint, Verdict};
use crate::process::{Caps, Cause, Dialogue, Execution, Job, Party, Runner, Stop, Turn, converse};
use crate::text::{Blob, Excerpt, brief};

type Played = (CaseResult, Execution, Blob);

/// Runs the conversation once. The output that it returns is the end of the transcript.
pub fn play(
    worker: &mut Worker,
    interactor: &JudgeProgram,
    job: Job,
    trial: Trial,
    fault: impl Fn(&Execution) -> Option<CaseResult>,
) -> io::Result<Played> {
    let seated = interactor.job(trial.question(), &Blob::default())?;
    let talk = converse(
        Party {
            runner: &mut worker.solver,
            job: &job,
        },
        Party {
            runner: &mut worker.helper,
            job: &seated,
        },
        |execution| interactor.is_content(trial.rules, execution),
    )?;
    worker.solver.ledger.count(&talk.solver);
    rule(
        talk,
        &mut worker.helper,
        interactor,
        &seated.caps,
        trial,
        fault,
    )
}

fn rule(
    talk: Dialogue,
    helper: &mut Runner,
    interactor: &JudgeProgram,
    caps: &Caps,
    trial: Trial,
    fault: impl Fn(&Execution) -> Option<CaseResult>,
) -> io::Result<Played> {
    let ruling = interactor.ruling(
        helper,
        trial.rules,
        &talk.interactor,
        caps,
        &Blob::default(),
    )?;
    let rejected = matches!(ruling.verdict, Verdict::Wa | Verdict::Je);
    // An interactor that does not even notice end-of-file was not waiting for the solver.
    let hung = talk.deadlock && talk.interactor.stop == Some(Stop::Asked);
    let mut result = match fault(&talk.solver) {
        _ if rejected && talk.interactor_first && !talk.deadlock || hung => ruling,
        Some(mut fault) if talk.deadlock && talk.left_unread => {
            fault.message += "; it has not read what the interactor sent";
            fault
        }
        Some(mut fault) if talk.deadlock => {
            fault.message = format!(
                "{}; the interactor was waiting too, so a flush may be missing",
                fault.message
            );
            let advice =
                "flush after each line: fflush(stdout), cout << endl, or print(…, flush=True)";
            fault.detail_mut().hint(Hint::for_anyone(advice));
            fault
        }
        Some(fault) => fault,
        None if ruling.verdict == Verdict::Je
            && (talk.cut_off || talk.interactor.end.cause() == Some(Cause::ClosedPipe)) =>
        {
            CaseResult::new(
                Verdict::Wa,
                "the solver ended while the interactor was still talking to it",
            )
        }
        None => match trial.checker() {
            Some(checker) if !rejected => {
                let log = JudgeProgram::log(helper)?;
                checker.check(helper, trial.question(), &log)?
            }
            _ => ruling,
        },
    };
    let line = |turn: &Turn| {
        let speaker = if turn.by_solver {
            "solver    "
        } else {
            "interactor"
        };
        format!(
            "{speaker} > {}",
            brief(turn.bytes.strip_suffix(b"\n").unwrap_or(&turn.bytes), 120)
        )
    };
    let lines: Vec<_> = talk.ending.iter().map(line).collect();
    let said = Blob::from(
        lines
            .iter()
            .map(|line| format!("{line}\n"))
            .collect::<String>()
            .as_str(),
    );
    if result.verdict.is_bad() {
        result.detail_mut().quote(
            "end of the conversation",
            Excerpt {
                lines,
                omitted: String::new(),
            },
        );
    }
    Ok((result, talk.solver, said))
}
