//! Which further runs each kind of failure gets.

use super::code::{Code, Line};
use super::rerun::FailedCase;
use super::trace::Crash;
use super::{hang, leftover, prints, sanitizer, warnings};
use crate::judge::Worker;
use crate::language::{Checks, Instrument};
use crate::model::{Finding, Verdict};
use crate::suite::CaseData;
use crate::text::brief;

const NO_SANITIZER: &str = if cfg!(windows) {
    "to see the line, run it under WSL; MinGW's GCC has no sanitizers"
} else {
    "to see the line, install the compiler's address and undefined-behaviour sanitizers (Debian and Ubuntu: apt install libasan8 libubsan1)"
};

const NO_ADDR2LINE: &str =
    "to see the line, install addr2line (Debian and Ubuntu: apt install binutils)";

/// What the further runs of one failing case showed.
#[derive(Default)]
pub struct Found {
    pub findings: Vec<Finding>,
    /// What to install to find more.
    pub lack: Option<&'static str>,
}

/// `passing` is a case that the solver gets right.
pub fn examine(failure: FailedCase, passing: Option<&CaseData>, worker: &mut Worker) -> Found {
    let languages = &failure.judge.builder.planner.languages;
    let build = failure.solver.build();
    let Some(code) = build.and_then(|build| Code::of(build, languages)) else {
        return Found::default();
    };
    if !code.support().is_built_in() {
        return Found::default();
    }
    let mut inquiry = Inquiry {
        failure,
        code: &code,
        worker,
        lack: None,
    };
    let findings = match failure.result.verdict {
        Verdict::Re => inquiry.crash(),
        Verdict::Wa => inquiry.wrong_answer(passing),
        Verdict::Mle => Vec::from_iter(inquiry.out_of_memory()),
        _ => Vec::from_iter(inquiry.hang()),
    };
    if failure.judge.interrupted() {
        return Found::default();
    }
    Found {
        findings,
        lack: inquiry.lack,
    }
}

struct Inquiry<'a> {
    failure: FailedCase<'a>,
    code: &'a Code,
    worker: &'a mut Worker,
    lack: Option<&'static str>,
}

/// What [`Checks::Indices`] noted of one index.
struct Index {
    wrapped: bool,
    line: Line,
    words: String,
}

impl Index {
    fn read(note: &str) -> Option<Self> {
        let fields: Vec<_> = note.split('\t').collect();
        let [what, number, index, kind, length] = fields[..] else {
            return None;
        };
        let number = number.parse().ok().filter(|&number| number > 0)?;
        let kind = if kind == "str" { "string" } else { kind };
        Some(Self {
            wrapped: what == "wrap",
            line: Line { file: 0, number },
            words: brief(format!("index {index} of a {kind} of {length}"), 100),
        })
    }
}

impl Inquiry<'_> {
    fn hang(&mut self) -> Option<Finding> {
        match hang::finding(self.failure, self.code, self.worker) {
            Ok(finding) => finding,
            Err(_) => {
                self.lack = Some(NO_ADDR2LINE);
                None
            }
        }
    }

    fn out_of_memory(&mut self) -> Option<Finding> {
        if self.code.support().traces_lack_of_memory()
            && let Some(crash) = self.traced()
            && let Some(finding) = crash.finding(self.code)
        {
            return Some(finding);
        }
        self.hang()
    }

    fn traced(&mut self) -> Option<Crash> {
        let rerun = self.failure.again(self.worker, self.failure.data);
        // A run that ends otherwise than the judged one says nothing of that.
        if rerun.judgement.result.verdict != self.failure.result.verdict {
            return None;
        }
        Crash::read(&rerun.stderr, self.code)
    }

    fn crash(&mut self) -> Vec<Finding> {
        if self.code.support().checks() == Some(Checks::Sanitizers) {
            return self.sanitized(true);
        }
        Vec::from_iter(self.crash_by_trace())
    }

    fn crash_by_trace(&mut self) -> Option<Finding> {
        let crash = self.traced()?;
        let Some(mut finding) = crash.finding(self.code) else {
            // A panic in the library names none of the solver's lines until it is built with them.
            let checked = self.traced_with_checks()?;
            if checked.error != crash.error {
                return None;
            }
            return checked.finding(self.code);
        };
        if self.code.support().omits_index(&crash.error)
            && let Some(index) = self.indices(self.failure.data).pop()
            && !index.wrapped
            && index.line == crash.calls[0]
        {
            finding.text = index.words;
        }
        Some(finding)
    }

    fn wrong_answer(&mut self, passing: Option<&CaseData>) -> Vec<Finding> {
        let Self { failure, code, .. } = *self;
        let rerun = failure.again(self.worker, failure.data);
        let is_wrong_again = rerun.judgement.result.verdict == Verdict::Wa;
        let output = &rerun.judgement.output;
        if is_wrong_again {
            if code.support().reports_dead_thread(&rerun.stderr)
                && let Some(crash) = Crash::read(&rerun.stderr, code)
                && let Some(finding) = crash.finding(code)
            {
                return vec![finding];
            }
            if let Some(finding) = prints::finding(failure, output, code, self.worker) {
                return vec![finding];
            }
        }
        let mut found = match code.support().checks() {
            Some(Checks::Sanitizers) => self.sanitized(false),
            Some(Checks::Indices) => Vec::from_iter(self.wrapped(passing)),
            Some(Checks::Trace) => Vec::from_iter(
                self.traced_with_checks()
                    .and_then(|crash| crash.finding(code)),
            ),
            None => Vec::new(),
        };
        if is_wrong_again
            && found.iter().all(|finding| finding.aside)
            && let Some(finding) = leftover::finding(failure, output, self.worker)
        {
            found.insert(0, finding);
        }
        found
    }

    fn sanitized(&mut self, crashed: bool) -> Vec<Finding> {
        let variant = self.failure.instrumented(self.worker, Instrument::Checks);
        // On Windows there is nothing to install, so it is not said of every wrong answer.
        if variant.is_err() && (crashed || !cfg!(windows)) {
            self.lack = Some(NO_SANITIZER);
        }
        let Ok(Some(variant)) = variant else {
            return Vec::new();
        };
        let rerun = self
            .failure
            .checked(self.worker, &variant, self.failure.data);
        let mut found = Vec::from_iter(sanitizer::finding(&rerun.stderr, self.code, crashed));
        if found.iter().all(|finding| finding.aside) {
            found.extend(warnings::findings(&variant.build.warnings(), self.code));
        }
        found
    }

    fn traced_with_checks(&mut self) -> Option<Crash> {
        if self.code.support().checks() != Some(Checks::Trace) {
            return None;
        }
        let variant = self
            .failure
            .instrumented(self.worker, Instrument::Checks)
            .ok()??;
        let rerun = self
            .failure
            .checked(self.worker, &variant, self.failure.data);
        Crash::read(&rerun.stderr, self.code)
    }

    fn indices(&mut self, data: &CaseData) -> Vec<Index> {
        let Ok(Some(variant)) = self.failure.instrumented(self.worker, Instrument::Checks) else {
            return Vec::new();
        };
        let rerun = self.failure.checked(self.worker, &variant, data);
        rerun.notes.lines().filter_map(Index::read).collect()
    }

    fn wrapped_indices(&mut self, data: &CaseData) -> Vec<Index> {
        let mut indices = self.indices(data);
        indices.retain(|index| index.wrapped);
        indices
    }

    /// Many a right program lets an index wrap round, and then it does so on passing cases too.
    fn wrapped(&mut self, passing: Option<&CaseData>) -> Option<Finding> {
        let found = self.wrapped_indices(self.failure.data);
        if found.is_empty() {
            return None;
        }
        let harmless = match passing {
            Some(data) => self.wrapped_indices(data),
            None => Vec::new(),
        };
        let is_harmless = |index: &Index| harmless.iter().any(|other| other.line == index.line);
        let index = found.iter().min_by_key(|index| is_harmless(index))?;
        let also = if is_harmless(index) {
            ", here and in a case that passes"
        } else {
            ""
        };
        let text = format!(
            "{} wraps round to its end{also}; if that is not meant, test the index first",
            index.words
        );
        Some(Finding {
            aside: is_harmless(index),
            ..self.code.finding(index.line, text)
        })
    }
}
