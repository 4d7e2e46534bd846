//! The list of cases in a terminal, as their results come.

use super::{Page, Tone, evidence};
use crate::model::{CaseResult, Verdict};
use crate::text::units::{millis, size};
use crate::text::{count, pad, show, width};

/// In a longer run, failures are shown in full after the list, where no pass scrolls them away.
const SHORT_RUN: usize = 20;
/// In a longer run, passes are not listed.
const LONG_RUN: usize = 100;
const IN_FULL: usize = 3;
const MOST_FAILURES: usize = 200;
const INDENT: usize = 7;

#[derive(Clone, Copy, PartialEq)]
pub enum Verbosity {
    Quiet,
    Normal,
    Verbose,
}

pub struct Listing {
    verbosity: Verbosity,
    total: usize,
    id_width: usize,
    columns: Option<usize>,
    failures: usize,
    deferred: Page,
    /// The last result that was listed, and how many since were just like it.
    last: Option<(CaseResult, usize)>,
}

impl Listing {
    /// `columns` is the terminal's width, if diffs are to be side by side.
    pub fn new<'a>(
        ids: impl Iterator<Item = &'a str>,
        verbosity: Verbosity,
        columns: Option<usize>,
    ) -> Self {
        let (total, id_width) = ids.fold((0, 0), |(total, widest), id| {
            (total + 1, widest.max(width(id).min(60)))
        });
        let columns = columns.map(|columns| columns.saturating_sub(INDENT));
        Self {
            verbosity,
            total,
            id_width,
            columns,
            failures: 0,
            deferred: Page::default(),
            last: None,
        }
    }

    pub fn add(&mut self, case: &CaseResult) -> Page {
        let (verbose, bad) = (self.verbosity == Verbosity::Verbose, case.verdict.is_bad());
        let listed = verbose
            || bad
            || self.verbosity == Verbosity::Normal
                && (self.total <= LONG_RUN || case.verdict == Verdict::Skip);
        if let Some((last, repeats)) = &mut self.last
            && !verbose
            && case.repeats(last)
        {
            *repeats += 1;
            return Page::default();
        }
        let mut page = self.repeats();
        self.failures += usize::from(bad);
        if !listed || !verbose && bad && self.failures > MOST_FAILURES {
            return page;
        }
        self.last = Some((
            CaseResult {
                detail: None,
                ..case.clone()
            },
            0,
        ));
        let in_full =
            bad && (verbose || self.verbosity == Verbosity::Normal && self.failures <= IN_FULL);
        if in_full && (verbose || self.total <= SHORT_RUN) {
            page.append(0, self.heading(case))
                .append(INDENT, evidence::as_judged(case, self.columns));
            return page;
        }
        if in_full
            && case
                .detail
                .as_ref()
                .is_some_and(|detail| **detail != Default::default())
        {
            let heading = self.heading(case);
            self.deferred
                .gap()
                .append(0, heading)
                .append(INDENT, evidence::as_judged(case, self.columns));
        }
        page.append(0, self.heading(case))
            .put(Tone::Plain, format!("  {}", case.message));
        page
    }

    pub fn finish(mut self) -> Page {
        let mut page = self.repeats();
        if self.failures > MOST_FAILURES && self.verbosity != Verbosity::Verbose {
            page.line(
                Tone::Faint,
                format!(
                    "  and {}; -v lists them all",
                    count(self.failures - MOST_FAILURES, "more failure")
                ),
            );
        }
        page.append(0, self.deferred);
        page
    }

    fn repeats(&mut self) -> Page {
        match self.last.take() {
            Some((_, repeats @ 1..)) => Page::of(
                Tone::Faint,
                format!("the same for {}", count(repeats, "more case")),
            )
            .indented(INDENT),
            _ => Page::default(),
        }
    }

    fn heading(&self, case: &CaseResult) -> Page {
        let mut page = Page::of(Tone::of(case.verdict), format!("  {:<4} ", case.verdict));
        page.put(Tone::Plain, pad(&show(&case.id), self.id_width));
        if case.cpu_ms.is_some() {
            let memory = case
                .memory_kib
                .map(|kib| format!(" {:>9}", size(kib << 10)))
                .unwrap_or_default();
            page.put(Tone::Faint, format!(" {:>8}{memory}", time(case)));
        }
        if let Some(title) = &case.title {
            page.put(Tone::Plain, format!("  {title}"));
        }
        page
    }
}

pub fn time(case: &CaseResult) -> String {
    match (case.verdict, case.time_limit_ms, case.cpu_ms) {
        (_, _, None) => String::new(),
        (Verdict::Tle, Some(limit), _) => format!(">{}", millis(limit as f64)),
        (_, _, Some(..0.05)) => "<0.1 ms".into(),
        (_, _, Some(cpu)) => millis(cpu),
    }
}
