//! What a checker's or an interactor's exit and messages mean, in each convention.

use crate::config::Protocol;
use crate::model::{CaseResult, Points, Verdict};
use crate::text::brief;

/// What it left, each part cut to a few KiB.
#[derive(Default)]
pub struct Said {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    /// ICPC's `teammessage.txt`.
    pub for_student: String,
    /// ICPC's `score.txt` and `score_multiplier.txt`, where the case has a score.
    pub scores: [Option<String>; 2],
}

fn first_line(text: &str) -> String {
    brief(
        text.lines()
            .map(str::trim)
            .find(|line| !line.is_empty())
            .unwrap_or_default(),
        300,
    )
}

const ADMIN: &str = "ADMIN_MESSAGE:";

/// What a CMS checker says to the grader alone.
pub fn admin_messages(stderr: &str) -> String {
    let lines = stderr
        .lines()
        .filter_map(|line| line.trim_start().strip_prefix(ADMIN));
    lines.map(|line| format!("{}\n", line.trim())).collect()
}

/// testlib prints its verdict last, after whatever the checker printed.
fn testlib_verdict(stderr: &str) -> Option<&str> {
    let starts = [
        "ok ",
        "wrong answer ",
        "wrong output format ",
        "unexpected eof ",
        "FAIL ",
        "points ",
        PARTIAL,
    ];
    stderr
        .lines()
        .rfind(|line| starts.iter().any(|start| line.starts_with(start)))
}

const PARTIAL: &str = "partially correct (";

/// `_pc(n)` exits with n, or with 50 more under `TESTSYS`, so its message tells it from the other codes.
fn partly_correct(line: &str, code: i32) -> Option<(&str, &str)> {
    let (points, message) = line.strip_prefix(PARTIAL)?.split_once(')')?;
    let number: i32 = points.parse().ok()?;
    [number % 256, number.checked_add(50)? % 256]
        .contains(&code)
        .then_some((points, message.trim_start()))
}

/// An error says how the program broke its protocol. `full` is the testlib points of a whole case.
pub fn read(protocol: Protocol, said: &Said, full: f64) -> Result<CaseResult, String> {
    let stderr = match protocol {
        Protocol::Testlib => first_line(testlib_verdict(&said.stderr).unwrap_or(&said.stderr)),
        Protocol::Cms => first_line(said.stderr.split(ADMIN).next().unwrap_or_default()),
        Protocol::Icpc | Protocol::Oj | Protocol::Cph => first_line(&said.stderr),
    };
    if protocol == Protocol::Testlib
        && let Some((points, message)) = partly_correct(&stderr, said.code)
    {
        return scored(points, full, message);
    }
    let wrong = |message: String| Ok(CaseResult::new(Verdict::Wa, message));
    let accepted = Ok(CaseResult::new(Verdict::Ac, ""));
    match (protocol, said.code) {
        (Protocol::Testlib | Protocol::Oj | Protocol::Cph, 0) => accepted,
        (Protocol::Icpc, 42) => match &said.scores {
            [None, None] => accepted,
            [Some(score), None] => accepted_with(score, full, said),
            [None, Some(multiplier)] => accepted_with(multiplier, 1.0, said),
            _ => Err("wrote both score.txt and score_multiplier.txt".into()),
        },
        // These interpreters exit 1 when the checker itself has crashed.
        (Protocol::Testlib, 1) if crashed(&said.stderr) => Err("crashed".into()),
        (Protocol::Oj | Protocol::Cph, _)
            if crashed(&said.stderr) && !said.stderr.contains("AssertionError") =>
        {
            Err("crashed".into())
        }
        (Protocol::Testlib, 1 | 2 | 4 | 8) => wrong(stderr),
        (Protocol::Testlib, 3) => Err(format!("reported its own failure: {stderr}")),
        (Protocol::Testlib, 7) => {
            let rest = stderr
                .strip_prefix("points ")
                .ok_or("exited with 7, but no line on its stderr starts with `points`")?;
            let (points, message) = rest.split_once(' ').unwrap_or((rest, ""));
            // That is how `quitpi` puts it.
            scored(points.trim_start_matches("points_info="), full, message)
        }
        (Protocol::Oj | Protocol::Cph, 126 | 127) => {
            Err(format!("could not run a command: {stderr}"))
        }
        (Protocol::Oj | Protocol::Cph, _) => wrong(if stderr.is_empty() {
            first_line(&said.stdout)
        } else {
            stderr
        }),
        (Protocol::Cms, 0) => {
            let message = match stderr.strip_prefix("translate:").map(str::trim) {
                Some("success") => "output is correct",
                Some("wrong") => "output isn't correct",
                Some("partial") => "output is partially correct",
                _ => &stderr,
            };
            scored(&first_line(&said.stdout), 1.0, message)
        }
        (Protocol::Icpc, 43) => wrong(first_line(&said.for_student)),
        (Protocol::Icpc, code) => Err(format!(
            "exited with {code}, but an ICPC validator must exit with 42 or 43"
        )),
        (Protocol::Cms, code) => Err(format!(
            "exited with {code}, but a CMS checker must exit with 0"
        )),
        (Protocol::Testlib, code @ (42 | 43)) => Err(format!(
            "exited with {code}, as ICPC's validators do; give --protocol icpc"
        )),
        (Protocol::Testlib, code) => Err(format!(
            "exited with {code}, which means nothing in testlib; if it is not a testlib program, give its --protocol"
        )),
    }
}

/// In ICPC's packages even a score of 0 is no rejection.
fn accepted_with(score: &str, full: f64, said: &Said) -> Result<CaseResult, String> {
    let result = scored(&first_line(score), full, &first_line(&said.for_student))?;
    Ok(match result.verdict {
        Verdict::Wa => CaseResult {
            credit: Some(0.0),
            ..CaseResult::new(Verdict::Pc, "accepted, with a score of 0")
        },
        _ => result,
    })
}

fn crashed(stderr: &str) -> bool {
    let signs = [
        "Traceback (most recent call last):",
        "Exception in thread \"",
        "Node.js v",
    ];
    stderr
        .lines()
        .any(|line| signs.iter().any(|sign| line.starts_with(sign)))
}

fn scored(text: &str, full: f64, message: &str) -> Result<CaseResult, String> {
    // A share such as 100/3 is written with a few digits. Any score is all of a case that is worth nothing.
    let snap = |points: f64| {
        if points > full && (points < full * 1.000_01 || full == 0.0) {
            full
        } else {
            points
        }
    };
    let points = text
        .parse()
        .ok()
        .map(snap)
        .filter(|points| (0.0..=full).contains(points));
    let advice = if text.parse().is_ok_and(|points: f64| points > full) {
        "; for testlib, `checker-points` sets the maximum"
    } else {
        ""
    };
    let points: f64 = points.ok_or_else(|| {
        format!("gave the score `{text}`, which is not a number from 0 to {full}{advice}")
    })?;
    if points == full {
        return Ok(CaseResult::new(Verdict::Ac, ""));
    }
    if points == 0.0 {
        return Ok(CaseResult::new(Verdict::Wa, message));
    }
    // Rounding must not turn part of a case into all of it.
    let credit = (points / full).min(0.999_999);
    let message = format!(
        "{} of the case{}{message}",
        Points::try_from(credit)?,
        if message.is_empty() { "" } else { ": " }
    );
    Ok(CaseResult {
        credit: Some(credit),
        ..CaseResult::new(Verdict::Pc, message)
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn ruling(protocol: Protocol, code: i32, stdout: &str, stderr: &str) -> Option<(Verdict, f64)> {
        let said = Said {
            code,
            stdout: stdout.into(),
            stderr: stderr.into(),
            ..Said::default()
        };
        read(protocol, &said, 10.0)
            .ok()
            .map(|result| (result.verdict, result.earned().as_f64()))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(1000))]

        #[test]
        fn only_a_full_score_earns_a_whole_case(score in prop_oneof![-1.0..2.0, 0.999_999..1.0, Just(0.0), Just(1.0)]) {
            let found = ruling(Protocol::Cms, 0, &format!("{score}\n"), "");
            prop_assert_eq!(found.is_some(), (0.0..=1.0).contains(&score));
            prop_assert_eq!(found.is_some_and(|(_, earned)| earned == 1.0), score == 1.0);
        }

        #[test]
        fn testlibs_partial_verdict_gives_its_points_whatever_came_before(
            points in 0..=10, base in prop::sample::select(&[0, 50][..]), noise in "(n = 5\n|ok so far\n){0,3}",
        ) {
            let found = ruling(Protocol::Testlib, base + points, "", &format!("{noise}partially correct ({points}) so so\n"));
            prop_assert_eq!(found.map(|(_, earned)| earned), Some(f64::from(points) / 10.0));
        }

        #[test]
        fn an_icpc_validator_has_two_verdicts(code in 0..256) {
            let wanted = [(42, (Verdict::Ac, 1.0)), (43, (Verdict::Wa, 0.0))].into_iter().find(|row| row.0 == code);
            prop_assert_eq!(ruling(Protocol::Icpc, code, "1", "ok"), wanted.map(|row| row.1));
        }
    }
}
