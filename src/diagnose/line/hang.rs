//! Says where a solver that passed a limit was at work, from samples of its calls.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::code::{Code, Line, commonest};

use super::rerun::FailedCase;
use crate::build::Variant;
use crate::judge::Worker;
use crate::language::{Instrument, Loop};
use crate::model::{CaseResult, Finding, Verdict};
use crate::text::tokens;

#[rustfmt::skip]
const READERS: &[&str] = &[
    "input", "readline", "readLine", "read_line", "stdin", "cin", "scanf", "getchar", "getline", "fgets", "read",
    "Scan", "Fscan", "Fscanf", "ReadString", "nextInt", "nextLine", "hasNext", "hasNextInt", "readSync",
];
/// Reading an input no larger than this takes no time to speak of.
const SMALL_INPUT: u64 = 256 << 10;
/// Fewer say more of a runtime's start than of the solver.
const FEWEST_SAMPLES: usize = 6;

#[derive(Clone)]
struct Sample<'a> {
    /// Empty where it is not known.
    state: &'a str,
    /// The solver's own, from the innermost. There is at least one.
    calls: Vec<Line>,
}

/// An error says that addresses can't be turned into lines.
pub fn finding(
    failure: FailedCase,
    code: &Code,
    worker: &mut Worker,
) -> anyhow::Result<Option<Finding>> {
    let Ok(Some(variant)) = failure.with(
        worker,
        Instrument::Sampler {
            idle: was_idle(failure.result),
        },
    ) else {
        return Ok(None);
    };
    let rerun = failure.sampled(worker, &variant);
    let notes: Vec<_> = rerun.notes.lines().collect();
    // The first half may be honest work, such as reading the input.
    let samples = read(&notes[notes.len() / 2..], failure, &variant, code, worker)?;
    Ok(conclude(failure, &rerun.judgement.result, &samples, code))
}

fn was_idle(result: &CaseResult) -> bool {
    let times = result.cpu_ms.zip(result.time_limit_ms);
    result.verdict == Verdict::Tle && times.is_some_and(|(cpu, limit)| cpu * 4.0 < limit as f64)
}

fn conclude(
    failure: FailedCase,
    again: &CaseResult,
    samples: &[Sample],
    code: &Code,
) -> Option<Finding> {
    let result = failure.result;
    let (hottest, count) = commonest(samples.iter().map(|sample| sample.calls[0]))?;
    if was_idle(result) {
        return Some(code.finding(hottest, waiting(failure, code, hottest)));
    }

    let profile = Profile::of(samples, code);
    if result.verdict != Verdict::Tle {
        return profile
            .at_limit(result.verdict, hottest, code)
            .filter(|_| again.verdict == result.verdict);
    }
    let has_ended =
        again.has_run() && !again.verdict.is_bad() || result.message.starts_with("took ");
    let is_small = failure.data.input().len() <= SMALL_INPUT;
    let share = count * 100 / samples.len();
    (samples.len() >= FEWEST_SAMPLES)
        .then(|| profile.of_time(hottest, share, has_ended, is_small, code))
}

fn read<'a>(
    notes: &[&'a str],
    failure: FailedCase,
    variant: &Variant,
    code: &Code,
    worker: &mut Worker,
) -> anyhow::Result<Vec<Sample<'a>>> {
    let places: BTreeSet<_> = notes
        .iter()
        .flat_map(|note| note.split('\t').skip(1))
        .collect();
    let (addresses, named): (Vec<_>, Vec<_>) = places
        .into_iter()
        .partition(|place| place.starts_with("0x"));
    let mut lines: HashMap<_, _> = named
        .into_iter()
        .map(|place| (place, Vec::from_iter(code.line_in(place))))
        .collect();
    if !addresses.is_empty() {
        let said =
            failure
                .judge
                .builder
                .lines_at(&variant.build, &addresses, &mut worker.solver)?;
        let answers = said
            .split("\n0x")
            .map(|answer| code.lines_in(answer.lines().skip(1)));
        lines.extend(addresses.into_iter().zip(answers));
    }
    let sample = |note: &&'a str| {
        let mut fields = note.split('\t');
        let state = fields.next()?;
        let calls: Vec<_> = fields
            .filter_map(|place| lines.get(place))
            .flatten()
            .copied()
            .collect();
        (!calls.is_empty()).then_some(Sample { state, calls })
    };
    Ok(notes.iter().filter_map(sample).collect())
}

fn reads_input(code: &Code, line: Line) -> bool {
    let comments = code.files[line.file].support.comments();
    let tokens = tokens::of(code.text(line), comments);
    tokens.iter().any(|token| READERS.contains(&token.text))
}

fn waiting(failure: FailedCase, code: &Code, line: Line) -> &'static str {
    match (
        reads_input(code, line),
        &failure.prepared.suite.settings.interactor,
    ) {
        (true, Some(_)) => {
            "it waits here for input that never comes; was the last output flushed, and is a reply due?"
        }
        (true, None) => "it waits here for input that never comes",
        (false, _) => "it sleeps or waits here",
    }
}

fn heading_of((file, one): &(usize, Loop)) -> Line {
    Line {
        file: *file,
        number: *one.lines.start(),
    }
}

struct Profile<'a> {
    samples: &'a [Sample<'a>],
    /// Those that nine in ten samples lie in, with their files, from the innermost.
    loops: Vec<(usize, Loop)>,
    /// Whether even one sample in twenty lies in a loop that nothing plainly ends.
    may_be_endless: bool,
    /// The call by which most samples have come round to themselves.
    recursion: Option<Line>,
}

impl<'a> Profile<'a> {
    fn of(samples: &'a [Sample], code: &Code) -> Self {
        let files: BTreeSet<_> = samples
            .iter()
            .flat_map(|sample| &sample.calls)
            .map(|line| line.file)
            .collect();
        let mut loops = Vec::new();
        for file in files {
            let source = &code.files[file];
            loops.extend(
                source
                    .support
                    .loops(&source.text)
                    .into_iter()
                    .map(|one| (file, one)),
            );
        }
        let depths = |(file, one): &(usize, Loop)| -> Vec<_> {
            let within = |line: &Line| line.file == *file && one.lines.contains(&line.number);
            samples
                .iter()
                .filter_map(|sample| sample.calls.iter().position(within))
                .collect()
        };

        // Inlining takes some samples out of the loop that they belong to.
        let may_be_endless = loops
            .iter()
            .any(|one| !one.1.is_counted && depths(one).len() * 20 >= samples.len());
        loops.retain(|one| depths(one).len() * 10 >= samples.len() * 9);
        loops.sort_by_cached_key(|one| {
            (
                depths(one).into_iter().min(),
                std::cmp::Reverse(*one.1.lines.start()),
            )
        });
        let repeated = samples.iter().filter_map(|sample| {
            // An inlined call and its caller can share a line.
            commonest(sample.calls.iter().copied())
                .filter(|&(_, depth)| depth > 3)
                .map(|(line, _)| line)
        });
        let recursion =
            commonest(repeated.clone()).filter(|_| repeated.count() * 2 > samples.len());
        Self {
            samples,
            loops,
            may_be_endless,
            recursion: recursion.map(|(line, _)| line),
        }
    }

    /// The innermost loop that nothing plainly ends.
    fn open_loop(&self) -> Option<Line> {
        self.loops
            .iter()
            .find(|(_, one)| !one.is_counted)
            .map(heading_of)
    }

    /// The line at which much of the time goes into reading, if the innermost loop is an open one.
    fn reading_line(&self, code: &Code) -> Option<Line> {
        let (file, open) = self
            .loops
            .first()
            .filter(|(_, one)| !one.is_counted && self.recursion.is_none())?;
        let lines = self.samples.iter().map(|sample| sample.calls[0]);
        let inside = lines.filter(|line| line.file == *file && open.lines.contains(&line.number));
        let (line, count) = commonest(inside.filter(|&line| reads_input(code, line)))?;
        (count * 5 >= self.samples.len()).then_some(line)
    }

    /// An open loop that holds all the samples but those on the line that calls it.
    /// An optimiser may give that line to an instruction of the inlined loop.
    fn inlined_loop(&self, code: &Code) -> Option<Line> {
        let samples = self.samples.iter();
        let callers: HashSet<_> = samples.clone().map(|sample| &sample.calls[1..]).collect();
        let deepest: Vec<_> = samples
            .filter(|sample| !callers.contains(&*sample.calls))
            .cloned()
            .collect();
        if self.recursion.is_some() || deepest.len() * 4 < self.samples.len() {
            return None;
        }
        Profile::of(&deepest, code).open_loop()
    }

    fn repeats_itself(&self) -> bool {
        let states: Vec<_> = self.samples.iter().map(|sample| sample.state).collect();
        states.len() >= 10
            && !states.contains(&"")
            && BTreeSet::from_iter(&states).len() * 2 <= states.len()
    }

    fn at_limit(&self, verdict: Verdict, hottest: Line, code: &Code) -> Option<Finding> {
        let limit = if verdict == Verdict::Mle {
            "memory"
        } else {
            "output"
        };
        if let Some(call) = self.recursion {
            return Some(code.finding(
                call,
                format!("it was calling itself here as it passed the {limit} limit"),
            ));
        }
        let heading = self.open_loop().filter(|_| self.samples.len() >= 3)?;
        let text = format!(
            "it was here, in the loop from {}, as it passed the {limit} limit",
            code.name(heading, hottest)
        );
        Some(code.finding(hottest, text))
    }

    fn of_time(
        &self,
        hottest: Line,
        share: usize,
        has_ended: bool,
        is_small: bool,
        code: &Code,
    ) -> Finding {
        let open = self.open_loop().filter(|_| !has_ended);
        if is_small
            && let Some(heading) = open
            && let Some(line) = self.reading_line(code)
        {
            let name = code.name(heading, line);
            return code.finding(line, format!("it looks to be waiting for input that never comes: the loop from {name} reads on after the end"));
        }
        if !has_ended
            && self.repeats_itself()
            && let Some(heading) = open.or_else(|| self.inlined_loop(code))
        {
            return code.finding(
                heading,
                "this loop looks endless: it comes back to the same values again and again",
            );
        }
        let mut text = format!("the time goes here ({share}% of the samples)");
        match (open.or(self.loops.first().map(heading_of)), self.recursion) {
            (_, Some(call)) => {
                text += &format!(", in the recursion by {}", code.name(call, hottest))
            }
            (Some(heading), _) => {
                text += &format!(", in the loop from {}", code.name(heading, hottest))
            }
            _ => {}
        }
        text += match (
            has_ended,
            !self.may_be_endless && self.recursion.is_none() && !self.loops.is_empty(),
        ) {
            (true, _) => "; it does end, but is too slow",
            (_, true) => {
                "; it looks slow, not endless, since each loop around it has a fixed count"
            }
            _ => "; it is endless or far too slow",
        };
        code.finding(hottest, text)
    }
}
