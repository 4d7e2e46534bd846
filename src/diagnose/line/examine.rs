//! Which further runs each kind of failure gets.

use super::code::{Code, Line};
use super::rerun::Failure;
use super::trace::Crash;
use super::{hang, leftover, prints, sanitizer, warnings};
use crate::build::Instrument;
use crate::judge::Worker;
use crate::model::{Finding, Verdict};
use crate::suite::CaseData;
use crate::text::brief;

const KNOWN: &[&str] = &[
    "c",
    "cpp",
    "go",
    "java",
    "javascript",
    "kotlin",
    "python",
    "rust",
];
const NO_SANITIZER: &str = if cfg!(windows) {
    "to see the line, run it under WSL; MinGW's GCC has no sanitizers"
} else {
    "to see the line, install the compiler's address and undefined-behaviour sanitizers (Debian and Ubuntu: apt install libasan8 libubsan1)"
};

const NO_ADDR2LINE: &str =
    "to see the line, install addr2line (Debian and Ubuntu: apt install binutils)";

#[derive(Default)]
pub struct Found {
    pub findings: Vec<Finding>,
    /// What to install to find more.
    pub lack: Option<&'static str>,
}

/// `passing` is a case that the solver gets right.
pub fn examine(failure: Failure, passing: Option<&CaseData>, worker: &mut Worker) -> Found {
    let languages = &failure.judge.builder.planner.languages;
    let code = failure
        .solver
        .build()
        .map_or(Code(Vec::new()), |build| Code::of(build, languages));
    let Some(language) = code
        .0
        .first()
        .map(|file| file.language.name.as_str())
        .filter(|name| KNOWN.contains(name))
    else {
        return Found::default();
    };
    let mut inquiry = Inquiry {
        failure,
        code: &code,
        language,
        worker,
        lack: None,
    };
    let findings = match failure.result.verdict {
        Verdict::Re => inquiry.crash(),
        Verdict::Wa => inquiry.wrong_answer(passing),
        Verdict::Mle if !inquiry.is_native() => Vec::from_iter(
            inquiry
                .traced()
                .and_then(|crash| crash.finding(&code))
                .or_else(|| inquiry.hang()),
        ),
        _ => Vec::from_iter(inquiry.hang()),
    };
    if failure.judge.interrupted() {
        Found::default()
    } else {
        Found {
            findings,
            lack: inquiry.lack,
        }
    }
}

struct Inquiry<'a> {
    failure: Failure<'a>,
    code: &'a Code,
    language: &'a str,
    worker: &'a mut Worker,
    lack: Option<&'static str>,
}

/// What Python's checks noted of one index.
struct Index {
    wrapped: bool,
    line: Line,
    words: String,
}

impl Inquiry<'_> {
    fn is_native(&self) -> bool {
        ["c", "cpp", "rust"].contains(&self.language)
    }

    fn hang(&mut self) -> Option<Finding> {
        let found = hang::finding(self.failure, self.code, self.worker);
        found.inspect_err(|_| self.lack = Some(NO_ADDR2LINE)).ok()?
    }

    /// A run that ends otherwise than the judged one says nothing of that.
    fn traced(&mut self) -> Option<Crash> {
        let rerun = self.failure.again(self.worker, self.failure.data);
        Crash::read(&rerun.stderr, self.code)
            .filter(|_| rerun.judgement.result.verdict == self.failure.result.verdict)
    }

    fn crash(&mut self) -> Vec<Finding> {
        if ["c", "cpp"].contains(&self.language) {
            return self.sanitized(true);
        }
        let Some(crash) = self.traced() else {
            return Vec::new();
        };
        let mut finding = crash.finding(self.code);
        if let Some(finding) = finding
            .as_mut()
            .filter(|_| crash.error.starts_with("IndexError") && crash.error.ends_with("range"))
        {
            let last = self.indices(self.failure.data).pop();
            if let Some(index) = last.filter(|index| !index.wrapped && index.line == crash.calls[0])
            {
                finding.text = index.words;
            }
        }
        // A panic in the library names none of the solver's lines until it is built with them.
        Vec::from_iter(finding.or_else(|| {
            self.checked_rust()
                .filter(|checked| checked.error == crash.error)?
                .finding(self.code)
        }))
    }

    fn wrong_answer(&mut self, passing: Option<&CaseData>) -> Vec<Finding> {
        let (failure, code) = (self.failure, self.code);
        let rerun = failure.again(self.worker, failure.data);
        let is_wrong = rerun.judgement.result.verdict == Verdict::Wa;
        let output = Some(&rerun.judgement.output).filter(|_| is_wrong);
        // A thread can die and leave the exit code at 0.
        let died = Crash::read(&rerun.stderr, code)
            .filter(|_| is_wrong && rerun.stderr.contains("Exception in thread"));
        if let Some(finding) = died
            .and_then(|crash| crash.finding(code))
            .or_else(|| prints::finding(failure, output?, code))
        {
            return vec![finding];
        }
        let mut found = match self.language {
            "c" | "cpp" => self.sanitized(false),
            "python" => Vec::from_iter(self.wrapped(passing)),
            _ => Vec::from_iter(self.checked_rust().and_then(|crash| crash.finding(code))),
        };
        if found.iter().all(|finding| finding.aside) {
            found.splice(
                0..0,
                output.and_then(|output| leftover::finding(failure, output, self.worker)),
            );
        }
        found
    }

    fn sanitized(&mut self, crashed: bool) -> Vec<Finding> {
        let variant = self.failure.with(self.worker, Instrument::Checks);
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

    fn checked_rust(&mut self) -> Option<Crash> {
        let variant = (self.language == "rust")
            .then(|| self.failure.with(self.worker, Instrument::Checks))?
            .ok()??;
        Crash::read(
            &self
                .failure
                .checked(self.worker, &variant, self.failure.data)
                .stderr,
            self.code,
        )
    }

    fn indices(&mut self, data: &CaseData) -> Vec<Index> {
        let Ok(Some(variant)) = self.failure.with(self.worker, Instrument::Checks) else {
            return Vec::new();
        };
        let read = |note: &str| {
            let [what, number, index, kind, length] = *note.split('\t').collect::<Vec<_>>() else {
                return None;
            };
            let kind = if kind == "str" { "string" } else { kind };
            Some(Index {
                wrapped: what == "wrap",
                line: Line {
                    file: 0,
                    number: number.parse().ok().filter(|&number| number > 0)?,
                },
                words: brief(format!("index {index} of a {kind} of {length}"), 100),
            })
        };
        self.failure
            .checked(self.worker, &variant, data)
            .notes
            .lines()
            .filter_map(read)
            .collect()
    }

    /// Many a right program lets an index wrap round, and then it does so on passing cases too.
    fn wrapped(&mut self, passing: Option<&CaseData>) -> Option<Finding> {
        let failing = self.failure.data;
        let mut wraps =
            |data| Vec::from_iter(self.indices(data).into_iter().filter(|index| index.wrapped));
        let found = wraps(failing);
        let harmless = passing
            .filter(|_| !found.is_empty())
            .map(wraps)
            .unwrap_or_default();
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
