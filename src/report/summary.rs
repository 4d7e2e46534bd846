//! The end of a plain run.

use std::collections::{BTreeSet, HashSet};

use super::{Page, Tone, evidence, listing};
use crate::model::{Outcome, Report, Run, Verdict};
use crate::text::units::millis;
use crate::text::{count, pad, show, width};

/// With more suites than this, only those that lost points get a line.
const FEW: usize = 12;

pub fn page(report: &Report, run: &Run) -> Page {
    let mut page = findings(run);
    page.append(0, evidence::of_run(run));
    page.append(0, ending(report, run));
    page
}

/// Each failure that was looked into, with an empty line after it.
pub fn findings(run: &Run) -> Page {
    let mut page = Page::default();
    for case in run.cases.iter().filter(|case| !case.findings().is_empty()) {
        page.line(Tone::of(case.verdict), case.verdict.to_string())
            .put(Tone::Plain, format!(" on {}, looked into:", show(&case.id)));
        page.append(2, evidence::findings(case)).gap();
    }
    page
}

pub fn ending(report: &Report, run: &Run) -> Page {
    let mut page = Page::default();
    if report.has_linked_problems() && report.suites.len() > 1 {
        page.append(0, super::problems::page(run));
    } else {
        page.append(0, scores(run));
    }
    page.append(0, headline(report, run));
    page
}

/// `2 of 24 failed (1 WA, 1 TLE)`.
pub fn tally(run: &Run) -> (Tone, String) {
    let tally = run.tally();
    let with = |outcome| {
        tally
            .iter()
            .filter(move |(verdict, _)| verdict.outcome() == outcome)
    };
    let number = |outcome| with(outcome).map(|(_, cases)| cases).sum::<usize>();
    let kinds = |outcome| {
        with(outcome)
            .map(|(verdict, cases)| format!("{cases} {verdict}"))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let total = run.cases.len();
    let passed = number(Outcome::Passed);
    let failed = number(Outcome::Failed);
    let unjudged = number(Outcome::Unjudged);
    let skipped = number(Outcome::Skipped);
    let tone = if failed > 0 {
        Tone::Bad
    } else if unjudged > 0 || passed == 0 {
        Tone::Warning
    } else {
        Tone::Good
    };
    let mut text = if failed > 0 {
        let kinds = kinds(Outcome::Failed);
        format!("{failed} of {total} failed ({kinds}), {passed} passed")
    } else {
        format!("{passed} of {total} passed")
    };
    if unjudged > 0 {
        let kinds = kinds(Outcome::Unjudged);
        text += &format!(", {unjudged} could not be judged ({kinds})");
    }
    if skipped > 0 {
        text += &format!(", {skipped} skipped");
    }
    (tone, text)
}

fn headline(report: &Report, run: &Run) -> Page {
    let (tone, tally) = tally(run);
    let mut page = Page::of(Tone::Strong, format!("{}: ", run.name));
    page.put(if report.complete { tone } else { Tone::Warning }, tally)
        .put(Tone::Plain, format!(" in {}", millis(report.elapsed_ms)));
    let passes = run.cases.iter().filter(|case| case.verdict == Verdict::Ac);
    let loads = passes.filter_map(|case| Some((case, case.cpu_ms? / case.time_limit_ms? as f64)));
    if let Some((case, _)) = loads.max_by(|a, b| a.1.total_cmp(&b.1)) {
        let limit = millis(case.time_limit_ms.unwrap_or(0) as f64);
        page.put(
            Tone::Faint,
            format!(
                "; slowest pass: {}, {} of {limit}",
                show(&case.id),
                listing::time(case)
            ),
        );
    }
    let notes: BTreeSet<_> = report
        .suites
        .iter()
        .flat_map(|suite| &suite.notes)
        .collect();
    for note in notes.into_iter().take(FEW) {
        page.line(Tone::Plain, show(note));
    }
    if let Some(shard) = report.shard {
        page.line(
            Tone::Plain,
            format!(
                "this is shard {} of {}; `harness report` merges the shards' JSON",
                shard.index, shard.count
            ),
        );
    }
    if !report.complete {
        page.line(Tone::Warning, "interrupted: the result is incomplete");
    }
    page
}

/// A line for each group, or for each of several suites.
pub fn scores(run: &Run) -> Page {
    let mut page = Page::default();
    let grouped = run.groups.iter().any(|group| group.group.is_some());
    let grouped = grouped || run.cases.iter().any(|case| case.points.is_some());
    if !grouped && run.groups.len() < 2 {
        return page;
    }
    let shown: Vec<_> = run
        .groups
        .iter()
        .filter(|group| run.groups.len() <= FEW || group.passed < group.cases)
        .collect();
    let judged = run
        .cases
        .iter()
        .filter(|case| case.verdict != Verdict::Skip);
    let tried: HashSet<_> = judged.map(|case| (&case.suite, &case.group)).collect();
    let titles = shown
        .iter()
        .map(|group| width(&group.title()))
        .fold(5, usize::max);
    for group in &shown {
        page.line(Tone::Plain, pad(&show(group.title()), titles));
        let tone = if group.passed == group.cases {
            Tone::Green
        } else {
            Tone::Red
        };
        if tried.contains(&(&group.suite, &group.group)) {
            page.put(
                tone,
                format!("  {} of {} passed", group.passed, group.cases),
            );
        } else if group.cases == 0 {
            page.put(Tone::Plain, "  marked by a person");
        } else {
            page.put(Tone::Faint, "  skipped");
        }
        if grouped {
            page.put(
                Tone::Plain,
                format!(", {} / {} points", group.score, group.max_score),
            );
        }
    }
    if shown.len() < run.groups.len() {
        let rest = count(
            run.groups.len() - shown.len(),
            if grouped { "group" } else { "suite" },
        );
        page.line(Tone::Green, format!("{rest} passed whole"));
    }
    if let Some(score) = run.score
        && grouped
    {
        page.line(
            Tone::Strong,
            format!("{}  {score} / {}", pad("score", titles), run.max_score),
        );
    }
    page
}
