//! A failing input, cut down by its engine until little but the failure is left.

use std::io;

use super::diagnose::diagnose;
use super::probes::{Probe, Probes};
use super::{Subject, case_of};
use crate::engines::{Engine, Instance, Step, search};
use crate::judge::Judgement;
use crate::model::{Diagnosis, Verdict};
use crate::report::{Page, Tone, evidence, trace};
use crate::suite::CaseData;
use crate::text::{Blob, Excerpt};

/// Tiny inputs tried afresh, since greedy cutting can get stuck on a large one.
const FRESH: usize = 200;
const SHOWN_LINES: usize = 30;

pub struct Counterexample {
    pub data: CaseData,
    pub attempt: Judgement,
    /// Its size, in words.
    pub summary: String,
    first_wrong: Option<WrongStep>,
    pub diagnosis: Vec<Diagnosis>,
}

struct WrongStep {
    number: usize,
    step: Step,
    right: i64,
    got: i64,
}

/// How many candidates may be tried. One that hits a limit is slow to try.
pub fn patience(verdict: Verdict) -> usize {
    if matches!(verdict, Verdict::Tle | Verdict::Mle | Verdict::Ole) { 40 } else { 4000 }
}

impl Counterexample {
    pub fn plain(data: CaseData, attempt: Judgement) -> Self {
        let summary = crate::text::units::size(data.input.len());
        Self { data, attempt, summary, first_wrong: None, diagnosis: Vec::new() }
    }

    /// Every input on the way is valid, and gets the verdict of `attempt`.
    pub fn shrunk(
        subject: Subject,
        engine: &'static dyn Engine,
        input: Box<dyn Instance>,
        mut attempt: Judgement,
        with_diagnosis: bool,
    ) -> Self {
        let (verdict, mut budget) = (attempt.result.verdict, patience(attempt.result.verdict));
        let mut first_kept = |candidates: &[Box<dyn Instance>]| {
            let fails = |worker: &mut _, nth: usize| {
                Some(subject.attempt(worker, &case_of(&*candidates[nth])))
                    .filter(|tried| tried.result.verdict == verdict)
            };
            let found = subject.judge.pool.find_first(candidates.len().min(budget), fails, || {});
            budget = budget.saturating_sub(found.as_ref().map_or(candidates.len(), |(nth, _)| nth + 1));
            found.map(|(nth, tried)| {
                attempt = tried;
                nth
            })
        };
        let mut input = search::shrink(input, |input| input.smaller(), &mut first_kept);
        let least = input.size()[0];
        let mut fresh: Vec<_> = (0..FRESH)
            .map(|round| search::nth(engine, 0, round))
            .filter(|other| other.size()[0] < least)
            .collect();
        fresh.sort_by_cached_key(|other| other.size());
        if let Some(nth) = first_kept(&fresh) {
            input = search::shrink(fresh.swap_remove(nth), |input| input.smaller(), &mut first_kept);
        }
        let first_wrong = (verdict == Verdict::Wa).then(|| first_wrong(subject, &*input)).flatten();
        let (data, summary) = (case_of(&*input), input.summary());
        let got = attempt.result.output.as_ref().and_then(|output| output.parse().ok());
        let diagnosis = match with_diagnosis {
            true => diagnose(&Probes::new(engine), vec![(Probe::new(input), got)], &mut |inputs| {
                subject.answers(inputs)
            }),
            false => Vec::new(),
        };
        Self { data, attempt, summary, first_wrong, diagnosis }
    }

    pub fn page(&self) -> io::Result<Page> {
        let quoted =
            |title, blob: &Blob| io::Result::Ok(evidence::quoted(title, &Excerpt::head(blob, SHOWN_LINES)?));
        let mut result = self.attempt.result.clone();
        let mut page = Page::of(Tone::of(result.verdict), result.verdict.to_string());
        page.put(Tone::Strong, format!(" on an input of {}", self.summary))
            .append(2, quoted("input", &self.data.input)?);
        result.detail_mut().excerpts.retain(|(title, _)| title != "answer");
        if let Some(answer) = self.data.answer.as_ref().filter(|_| result.detail_mut().diff.is_none()) {
            page.append(2, quoted("expected", answer)?);
        }
        page.append(2, evidence::of_case(&result, None));
        if let Some(WrongStep { number, step, right, got }) = &self.first_wrong {
            page.gap().line(Tone::Strong, format!("golem {number} is the first to be scored wrongly: it scores {right}, and the solver gives it {got}"));
            page.append(2, trace::page(step)).line(Tone::Faint, format!("  {}", step.legend));
        }
        for diagnosis in &self.diagnosis {
            page.gap().append(0, evidence::of_diagnosis(&Diagnosis { example: None, ..diagnosis.clone() }));
        }
        Ok(page)
    }
}

/// Where the answer is a sum, the solver's answers on the prefixes show what it gave each step.
fn first_wrong(subject: Subject, input: &dyn Instance) -> Option<WrongStep> {
    let prefixes: Vec<_> = (1..).map_while(|steps| input.prefix(steps)).collect();
    let wrong = |worker: &mut _, nth: usize| {
        Some(subject.answer(worker, &*prefixes[nth])).filter(|&got| got != Some(prefixes[nth].answer()))
    };
    let (nth, got) = subject.judge.pool.find_first(prefixes.len(), wrong, || {})?;
    let before = nth.checked_sub(1).map_or(0, |nth| prefixes[nth].answer());
    let mut step = None;
    input.trace(nth + 1..=nth + 1, &mut |drawn| step = Some(drawn));
    Some(WrongStep {
        number: nth + 1,
        step: step?,
        right: prefixes[nth].answer() - before,
        got: got?.saturating_sub(before),
    })
}
