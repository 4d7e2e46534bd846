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

/// Decides how much of each result to print, and folds runs of equal results.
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
        let mut total = 0;
        let mut id_width = 0;
        for id in ids {
            total += 1;
            id_width = id_width.max(width(id).min(60));
        }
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

    /// What to print now for this result.
    pub fn add(&mut self, case: &CaseResult) -> Page {
        let is_verbose = self.verbosity == Verbosity::Verbose;
        if !is_verbose
            && let Some((last, repeats)) = &mut self.last
            && case.repeats(last)
        {
            *repeats += 1;
            return Page::default();
        }
        let mut page = self.repeats();
        self.failures += usize::from(case.verdict.is_bad());
        if !self.is_listed(case) {
            return page;
        }
        let without_detail = CaseResult {
            detail: None,
            ..case.clone()
        };
        self.last = Some((without_detail, 0));
        if self.is_shown_in_full(case) {
            let mut full = self.heading(case);
            full.append(INDENT, evidence::as_judged(case, self.columns));
            if is_verbose || self.total <= SHORT_RUN {
                page.append(0, full);
                return page;
            }
            if let Some(detail) = &case.detail
                && **detail != Default::default()
            {
                self.deferred.gap().append(0, full);
            }
        }
        page.append(0, self.heading(case));
        page.put(Tone::Plain, format!("  {}", case.message));
        if let Some(note) = evidence::repeats(case) {
            page.append(INDENT, Page::of(Tone::Faint, note));
        }
        page
    }

    fn is_listed(&self, case: &CaseResult) -> bool {
        match self.verbosity {
            Verbosity::Verbose => true,
            _ if case.verdict.is_bad() => self.failures <= MOST_FAILURES,
            Verbosity::Normal => self.total <= LONG_RUN || case.verdict == Verdict::Skip,
            Verbosity::Quiet => false,
        }
    }

    fn is_shown_in_full(&self, case: &CaseResult) -> bool {
        match self.verbosity {
            Verbosity::Verbose => case.verdict.is_bad(),
            Verbosity::Normal => case.verdict.is_bad() && self.failures <= IN_FULL,
            Verbosity::Quiet => false,
        }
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
