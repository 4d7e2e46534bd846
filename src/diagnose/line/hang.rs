//! Says where a solver that passed a limit was at work, from samples of its calls.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use super::code::{Code, Line, commonest};
use super::nest::{FileLoop, Nest, telling_line};
use super::rerun::FailedCase;
use crate::build::Variant;
use crate::judge::Worker;
use crate::language::Instrument;
use crate::model::{CaseResult, Finding, Verdict, VerdictReason};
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
    let idle = was_idle(failure.result);
    let Ok(Some(variant)) = failure.instrumented(worker, Instrument::Sampler { idle }) else {
        return Ok(None);
    };
    let rerun = failure.sampled(worker, &variant);
    let notes: Vec<_> = rerun.notes.lines().collect();
    // The first half may be honest work, such as reading the input.
    let mut samples = samples_in(&notes[notes.len() / 2..], failure, &variant, code, worker)?;
    let loops = loops_near(&samples, code);
    for sample in &mut samples {
        sample.calls[0] = telling_line(sample.calls[0], &loops, code);
    }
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
        if again.verdict != result.verdict {
            return None;
        }
        return profile.at_limit(result.verdict, hottest, code);
    }
    let has_ended = again.has_run() && !again.verdict.is_bad()
        || result.reason == Some(VerdictReason::FinishedLate);
    let is_small = failure.data.input().len() <= SMALL_INPUT;
    let share = count * 100 / samples.len();
    (samples.len() >= FEWEST_SAMPLES)
        .then(|| profile.of_time(hottest, share, has_ended, is_small, code))
}

/// Turns each note into a sample. A note with none of the solver's own calls is dropped.
fn samples_in<'a>(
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
    if !reads_input(code, line) {
        "it sleeps or waits here"
    } else if failure.prepared.suite.settings.interactor.is_some() {
        "it waits here for input that never comes; check that the last output was flushed, and that the interactor should reply now"
    } else {
        "it waits here for input that never comes"
    }
}

/// For each sample that lies in `one`, how many calls are below the loop.
fn depths(one: &FileLoop, samples: &[Sample]) -> Vec<usize> {
    let depth = |sample: &Sample| sample.calls.iter().position(|call| one.holds(call));
    samples.iter().filter_map(depth).collect()
}

/// The loops of each file that a sample names.
fn loops_near(samples: &[Sample], code: &Code) -> Vec<FileLoop> {
    let calls = samples.iter().flat_map(|sample| &sample.calls);
    let files: BTreeSet<_> = calls.map(|line| line.file).collect();
    files
        .into_iter()
        .flat_map(|file| FileLoop::all_in(file, code))
        .collect()
}

/// The call by which most samples have come round to themselves.
fn recursion_in(samples: &[Sample]) -> Option<Line> {
    let mut repeated = Vec::new();
    for sample in samples {
        // An inlined call and its caller can share a line.
        if let Some((line, depth)) = commonest(sample.calls.iter().copied())
            && depth > 3
        {
            repeated.push(line);
        }
    }
    let (line, _) = commonest(repeated.iter().copied())?;
    (repeated.len() * 2 > samples.len()).then_some(line)
}

/// What the samples have in common.
struct Profile<'a> {
    samples: &'a [Sample<'a>],
    /// Those that nine in ten samples lie in, from the innermost.
    loops: Vec<FileLoop>,
    /// Whether even one sample in twenty lies in a loop that nothing plainly ends.
    may_be_endless: bool,
    recursion: Option<Line>,
}

impl<'a> Profile<'a> {
    fn of(samples: &'a [Sample], code: &Code) -> Self {
        let mut loops = loops_near(samples, code);
        // Inlining takes some samples out of the loop that they belong to.
        let may_be_endless = loops
            .iter()
            .any(|one| !one.is_counted && depths(one, samples).len() * 20 >= samples.len());
        loops.retain(|one| depths(one, samples).len() * 10 >= samples.len() * 9);
        loops.sort_by_cached_key(|one| {
            let depth = depths(one, samples).into_iter().min();
            (depth, Reverse(*one.lines.start()))
        });
        Self {
            samples,
            loops,
            may_be_endless,
            recursion: recursion_in(samples),
        }
    }

    /// The innermost loop that nothing plainly ends.
    fn open_loop(&self) -> Option<Line> {
        let open = self.loops.iter().find(|one| !one.is_counted)?;
        Some(open.heading())
    }

    /// The line at which much of the time goes into reading, if the innermost loop is an open one.
    fn reading_line(&self, code: &Code) -> Option<Line> {
        let innermost = self.loops.first()?;
        if innermost.is_counted || self.recursion.is_some() {
            return None;
        }
        let lines = self.samples.iter().map(|sample| sample.calls[0]);
        let reading = lines.filter(|line| innermost.holds(line) && reads_input(code, *line));
        let (line, count) = commonest(reading)?;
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
        if self.samples.len() < 3 {
            return None;
        }
        let heading = self.open_loop()?;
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
        let open = if has_ended { None } else { self.open_loop() };
        if is_small
            && let Some(heading) = open
            && let Some(line) = self.reading_line(code)
        {
            let name = code.name(heading, line);
            return code.finding(line, format!("it looks to be waiting for input that never comes: the loop from {name} reads on after the end"));
        }
        let deepest = self
            .samples
            .iter()
            .filter(|sample| sample.calls[0] == hottest);
        let deepest = deepest.max_by_key(|sample| sample.calls.len());
        let loops = loops_near(self.samples, code);
        let nest = Nest::of(deepest.map_or(&[], |sample| &sample.calls), &loops);
        let with_nest = |line, text| code.finding_with(line, text, nest.lines().chain([hottest]));
        if !has_ended
            && self.repeats_itself()
            && let Some(heading) = open.or_else(|| self.inlined_loop(code))
        {
            let text = "this loop looks endless: it comes back to the same values again and again";
            return with_nest(heading, text.into());
        }
        let around = nest.words(hottest, code);
        let mut text = format!("the time goes here ({share}% of the samples){around}");
        let is_bounded = !self.may_be_endless && self.recursion.is_none() && !self.loops.is_empty();
        if has_ended {
            text += "; it does end, but is too slow";
        } else if is_bounded {
            text += "; it looks slow, not endless, since each loop around it has a fixed count";
        } else if let (Some(heading), None) = (open, self.recursion) {
            let name = code.name(heading, hottest);
            text += &format!(
                "; the loop from {name} has no fixed count, and is endless or far too slow"
            );
        } else {
            text += "; it is endless or far too slow";
        }
        with_nest(hottest, text)
    }
}
