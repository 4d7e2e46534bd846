//! A failing input, cut down by its engine until little but the failure is left.

use std::io;

use super::misreadings::diagnose;
use super::probes::{Probe, Probes};
use crate::diagnose::line::{self, FailedCase};
use crate::engines::{Engine, Instance, MistakeSet, Shrink, Step, search};
use crate::judge::{Judgement, Worker};
use crate::jury::shrink::Shrinker;
use crate::jury::subject::{Subject, Tried, instance_of};
use crate::model::{Diagnosis, Outcome, Verdict};
use crate::report::{Page, Tone, evidence, trace};
use crate::suite::CaseData;
use crate::text::{Blob, Excerpt, units};

/// Tiny inputs tried afresh, since greedy cutting can get stuck on a large one.
const FRESH: usize = 200;
const SHOWN_LINES: usize = 30;

pub struct Counterexample {
    pub data: CaseData,
    judgement: Judgement,
    /// Its size, in words.
    pub summary: String,
    first_wrong: Option<WrongStep>,
    pub diagnosis: Vec<Diagnosis>,
}

struct WrongStep {
    step: Step,
    right: i64,
    got: i64,
}

impl Counterexample {
    pub fn plain(Tried { data, judgement }: Tried) -> Self {
        Self {
            summary: units::size(data.input().len()),
            data,
            judgement,
            first_wrong: None,
            diagnosis: Vec::new(),
        }
    }

    /// Gives nothing if the solver does not fail on `input`.
    pub fn of(subject: Subject, engine: &'static Engine, input: Box<dyn Instance>) -> Option<Self> {
        let tried = subject.try_instance(&mut subject.judge.pool.first(), &*input);
        let failed = tried.judgement.result.verdict.outcome() == Outcome::Failed;
        failed.then(|| Self::shrunk(subject, engine, input, tried, false))
    }

    pub(super) fn shrunk(
        subject: Subject,
        engine: &'static Engine,
        input: Box<dyn Instance>,
        failure: Tried,
        with_diagnosis: bool,
    ) -> Self {
        #[expect(clippy::borrowed_box, reason = "the box is the type that is shrunk")]
        let try_on = |subject: Subject, worker: &mut Worker, input: &Box<dyn Instance>| {
            Some(subject.try_instance(worker, &**input))
        };
        let mut shrinker = Shrinker::new(subject, failure, &try_on);
        let mut input = shrinker.shrink(input);
        let least = input.size()[0];
        let mut fresh: Vec<_> = (0..FRESH)
            .map(|round| search::nth(engine, 0, round))
            .filter(|other| other.size()[0] < least)
            .collect();
        fresh.sort_by_cached_key(|other| other.size());
        if let Some(nth) = shrinker.first_failing(&fresh) {
            input = shrinker.shrink(fresh.swap_remove(nth));
        }
        let Tried { data, judgement } =
            shrinker.smallest(|worker, data| Some(subject.try_on(worker, data.clone())));
        let input = instance_of(engine, &data).unwrap_or(input);
        let summary = input.summary();
        let first_wrong = if judgement.result.verdict == Verdict::Wa {
            first_wrong(subject, &*input)
        } else {
            None
        };
        let got = judgement
            .result
            .output
            .as_ref()
            .and_then(|output| output.parse().ok());
        let diagnosis = match with_diagnosis {
            true => {
                let seen = vec![(Probe::new(input), got)];
                let found = diagnose(&Probes::new(engine), seen, &mut |inputs| {
                    subject.warm_answers(inputs)
                });
                subject.confirmed(&mut subject.judge.pool.first(), found)
            }
            false => Vec::new(),
        };
        Self {
            data,
            judgement,
            summary,
            first_wrong,
            diagnosis,
        }
    }

    /// Adds the line at fault. Gives what to install to see more.
    pub fn find_line(
        &mut self,
        Subject {
            judge,
            prepared,
            solver,
            rules,
        }: Subject,
    ) -> Option<&'static str> {
        let failure = FailedCase {
            judge,
            prepared,
            solver,
            rules,
            data: &self.data,
            result: &self.judgement.result,
        };
        let found = line::examine(failure, None, &mut judge.pool.first());
        self.judgement.result.set_findings(found.findings);
        found.lack
    }

    pub fn page(&self) -> io::Result<Page> {
        let mut page = self.input_page()?;
        page.append(0, self.explanation());
        Ok(page)
    }

    /// The input, how the solver did on it, and the line at fault if that is known.
    pub fn input_page(&self) -> io::Result<Page> {
        let quoted = |title, blob: &Blob| {
            io::Result::Ok(evidence::quoted(title, &Excerpt::head(blob, SHOWN_LINES)?))
        };
        let mut result = self.judgement.result.clone();
        let mut page = Page::of(Tone::of(result.verdict), result.verdict.to_string());
        page.put(Tone::Strong, format!(" on an input of {}", self.summary))
            .append(2, quoted("input", &self.data.input())?);
        result
            .detail_mut()
            .excerpts
            .retain(|(title, _)| title != "answer");
        if let (Some(answer), None) = (self.data.answer(), &result.detail_mut().diff) {
            page.append(2, quoted("expected", answer)?);
        }
        page.append(2, evidence::of_case(&result));
        Ok(page)
    }

    pub fn findings(&self) -> Page {
        evidence::findings(&self.judgement.result).indented(2)
    }

    pub fn is_crash(&self) -> bool {
        self.judgement.result.verdict == Verdict::Re
    }

    /// What its engine makes of it.
    pub fn explanation(&self) -> Page {
        let mut page = Page::default();
        if let Some(WrongStep { step, right, got }) = &self.first_wrong {
            let scores = format!("it scores {right}, and the solver gives it {got}");
            page.gap().line(
                Tone::Strong,
                format!("{} is the first to be scored wrongly: {scores}", step.name),
            );
            page.append(2, trace::page(step))
                .line(Tone::Faint, format!("  {}", step.legend));
        }
        for diagnosis in &self.diagnosis {
            page.gap().append(
                0,
                evidence::of_diagnosis(&Diagnosis {
                    example: None,
                    ..diagnosis.clone()
                }),
            );
        }
        page
    }
}

/// Where the answer is a sum, the solver's answers on the prefixes show what it gave each step.
fn first_wrong(subject: Subject, input: &dyn Instance) -> Option<WrongStep> {
    let prefixes: Vec<_> = (1..)
        .map_while(|steps| input.prefix_instance(steps))
        .collect();
    let wrong = |worker: &mut _, nth: usize| {
        let (prefix, right) = (&*prefixes[nth], Some(prefixes[nth].answer()));
        let is_wrong = subject.warm_answer(worker, prefix) != right;
        is_wrong
            .then(|| subject.answer(worker, prefix))
            .filter(|&got| got != right)
    };
    let (nth, got) = subject
        .judge
        .pool
        .find_first(prefixes.len(), wrong, || {})?;
    let before = nth.checked_sub(1).map_or(0, |nth| prefixes[nth].answer());
    let mut step = None;
    input.trace(MistakeSet::NONE, nth + 1..=nth + 1, &mut |drawn| {
        step = Some(drawn)
    });
    Some(WrongStep {
        step: step?,
        right: prefixes[nth].answer() - before,
        got: got?.saturating_sub(before),
    })
}
