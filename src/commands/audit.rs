//! `harness audit`: checks a problem's inputs and solutions, and which known mistakes its cases miss.

use anyhow::{Context, Result, bail};

use super::project::Project;
use super::shared::options::{
    DIAGNOSIS, OptionSet, PathsAndOptions, REPORT_FILES, RUN_ONLY, STRESS_ONLY, group,
};
use crate::diagnose::audit::{Catch, audit};
use crate::judge::{Judge, PreparedSuite};
use crate::jury::Purpose;
use crate::jury::solutions::{self, SolutionRun};
use crate::model::{Outcome, Run};
use crate::report::{Page, Tone, Verbosity};
use crate::resolve::Goal;
use crate::suite::Suite;
use crate::terminal::Console;
use crate::text::units::millis;
use crate::text::{brief, count, pad, show, width};

pub const OPTIONS: OptionSet = OptionSet::AllExcept(&[
    RUN_ONLY,
    STRESS_ONLY,
    REPORT_FILES,
    DIAGNOSIS,
    group![run.shard, run.side_by_side],
]);

/// How many things were checked, and how many of them are not as they should be.
#[derive(Default)]
struct Checked {
    all: usize,
    bad: usize,
}

#[derive(Default)]
struct Findings {
    /// Those of the suites that have nothing else to check.
    cases: Checked,
    mistakes: Checked,
    inputs: Checked,
    solutions: Checked,
    not_run: usize,
}

impl Checked {
    fn add(&mut self, all: usize, bad: usize) {
        self.all += all;
        self.bad += bad;
    }

    /// Adds a line that starts with `good` or `bad`, unless nothing was checked.
    fn show(&self, page: &mut Page, noun: &str, good: &str, bad: &str) {
        let all = count(self.all, noun);
        match (self.all, self.bad) {
            (0, _) => page,
            (_, 0) => page.line(Tone::Good, format!("{good} all of {all}")),
            (_, some) => page.line(Tone::Bad, format!("{bad} {some} of {all}")),
        };
    }
}

pub fn main(args: &PathsAndOptions) -> Result<Outcome> {
    let project = Project::load(&args.options, &args.paths)?;
    let console = Console::new(&project.options, false);
    let selection = project.select(Goal::Audit, &console)?;
    let (selection, judge, _) = project.complete(selection, &console, Purpose::Judging)?;
    let mut findings = Findings::default();
    for prepared in judge
        .prepare(&selection.suites)
        .iter()
        .filter(|prepared| prepared.suite.settings.skip.is_none())
    {
        let name = show(&prepared.suite.name);
        let page = findings.add(&judge, prepared, &console);
        if judge.interrupted() {
            return Ok(Outcome::Unjudged);
        }
        console.end_progress();
        console.show(page.with_context(|| format!("in the suite {name}"))?.gap());
    }
    let Findings {
        cases,
        mistakes,
        inputs,
        solutions,
        ..
    } = &findings;
    if cases.all + mistakes.all + inputs.all + solutions.all == 0 {
        bail!("nothing was checked: each suite is skipped, or has only programs that were not run");
    }
    console.show(&findings.summary());
    Ok(
        if cases.bad + mistakes.bad + inputs.bad + solutions.bad == 0 {
            Outcome::Passed
        } else {
            Outcome::Failed
        },
    )
}

impl Findings {
    /// Audits one suite.
    fn add(&mut self, judge: &Judge, prepared: &PreparedSuite, console: &Console) -> Result<Page> {
        let suite = prepared.suite;
        let is_quiet = console.verbosity == Verbosity::Quiet;
        let has_jury = !suite.jury.validators.is_empty() || !suite.jury.solutions.is_empty();
        if suite.cases.iter().all(|case| case.files.is_err())
            && let Some(first) = suite.cases.first()
            && let Err(fault) = &first.files
        {
            bail!("{}", show(fault));
        }
        let catches = audit(judge, prepared, console)?;
        let missed = catches.iter().filter(|catch| catch.cases.is_empty());
        self.mistakes.add(catches.len(), missed.count());
        let mut title = show(&suite.name);
        if catches.is_empty() && !has_jury {
            title += ": no mistakes are known for it";
        }
        let mut page = Page::of(Tone::Strong, title);
        page.append(2, mistakes(&catches, is_quiet));
        if catches.is_empty() && !has_jury {
            self.check_cases(judge, suite, &mut page);
        }
        if has_jury {
            self.check_inputs(judge, suite, console, &mut page)?;
            self.check_solutions(judge, prepared, console, &mut page)?;
            for note in &suite.notes {
                page.line(Tone::Plain, format!("  {}", show(note)));
            }
        }
        Ok(page)
    }

    fn check_cases(&mut self, judge: &Judge, suite: &Suite, page: &mut Page) {
        let faults = solutions::unusable_cases(judge, suite);
        self.cases.add(suite.cases.len(), faults.len());
        for fault in faults.iter().take(10) {
            page.line(Tone::Bad, "  unusable  ").put(Tone::Plain, fault);
        }
        page.line(
            Tone::Plain,
            "  to check the inputs, give --validator; to check what the cases catch, list wrong solvers under [wrong.NAME]",
        );
    }

    fn check_inputs(
        &mut self,
        judge: &Judge,
        suite: &Suite,
        console: &Console,
        page: &mut Page,
    ) -> Result<()> {
        let invalid = solutions::invalid_inputs(judge, suite, console)?;
        let checked = if suite.jury.validators.is_empty() {
            invalid.len()
        } else {
            suite.cases.len()
        };
        self.inputs.add(checked, invalid.len());
        for fault in invalid.iter().take(10) {
            page.line(Tone::Bad, "  invalid  ").put(Tone::Plain, fault);
        }
        Ok(())
    }

    fn check_solutions(
        &mut self,
        judge: &Judge,
        prepared: &PreparedSuite,
        console: &Console,
        page: &mut Page,
    ) -> Result<()> {
        let suite = prepared.suite;
        let trials = solutions::try_all(judge, prepared, console)?;
        let mut not_run = Vec::new();
        for trial in &trials {
            if let Err(reason) = &trial.run {
                not_run.push(format!("{}: {reason}", trial.solution.name));
            } else if !trial.solution.claims.is_empty() {
                self.solutions.add(1, usize::from(trial.breach.is_some()));
            }
        }
        not_run.extend(suite.jury.left_out.iter().cloned());
        self.not_run += not_run.len();

        let mut groups = suite.settings.groups.iter();
        let is_scored = groups.any(|(group, _)| group.points.or(group.case_points).is_some());
        let is_quiet = console.verbosity == Verbosity::Quiet;
        page.append(2, table(&trials, is_scored, is_quiet));
        for reason in &not_run {
            let first_clause = reason.split("; ").next().unwrap_or_default();
            page.line(Tone::Warning, "  not run  ");
            page.put(Tone::Plain, brief(first_clause, 200));
        }
        Ok(())
    }

    fn summary(&self) -> Page {
        let mut page = Page::default();
        self.cases.show(
            &mut page,
            "case",
            "can be read, and have an expected output:",
            "unusable:",
        );
        self.inputs.show(&mut page, "input", "valid:", "not valid:");
        self.solutions
            .show(&mut page, "solution", "as stated:", "not as stated:");
        self.mistakes.show(
            &mut page,
            "known mistake",
            "the cases catch",
            "the cases let through",
        );
        if self.mistakes.bad > 0 {
            page.put(
                Tone::Plain,
                "; `harness gen --cover` and `harness stress --save` write cases that catch them",
            );
        }
        if self.not_run > 0 {
            page.line(
                Tone::Warning,
                format!("not run: {}", count(self.not_run, "program")),
            );
        }
        page
    }
}

fn mistakes(catches: &[Catch], is_quiet: bool) -> Page {
    let mut page = Page::default();
    let widths = catches.iter().map(|catch| width(&catch.mistake));
    let widest = widths.max().unwrap_or(0);
    for catch in catches {
        let mistake = format!("{}  ", pad(&catch.mistake, widest));
        match catch.cases.first() {
            None => {
                _ = page
                    .line(Tone::Plain, mistake)
                    .put(Tone::Bad, "gets through")
            }
            Some(_) if is_quiet => {}
            Some(first) => {
                page.line(Tone::Plain, mistake)
                    .put(
                        Tone::Green,
                        format!("caught by {}", count(catch.cases.len(), "case")),
                    )
                    .put(Tone::Faint, format!(", first {}", show(first)));
            }
        }
    }
    page
}

/// A solution's verdicts, its score, and its slowest case against the limit.
fn cells(name: &str, run: &Run, is_scored: bool) -> [String; 4] {
    let verdicts: Vec<_> = run
        .tally()
        .iter()
        .map(|(verdict, cases)| format!("{cases} {verdict}"))
        .collect();
    let times = run.cases.iter().filter_map(|case| {
        case.cpu_ms
            .zip(case.time_limit_ms.map(|limit| limit as f64))
    });
    let slowest = times.max_by(|a, b| (a.0 / a.1).total_cmp(&(b.0 / b.1)));
    [
        show(name),
        verdicts.join(", "),
        run.score
            .filter(|_| is_scored)
            .map(|score| format!("{score} / {}", run.max_score))
            .unwrap_or_default(),
        slowest
            .map(|(time, limit)| format!("{} of {}", millis(time), millis(limit)))
            .unwrap_or_default(),
    ]
}

fn table(trials: &[SolutionRun], is_scored: bool, is_quiet: bool) -> Page {
    let shown = trials
        .iter()
        .filter(|trial| !is_quiet || trial.breach.is_some());
    let rows: Vec<_> = shown
        .filter_map(|trial| {
            Some((
                trial,
                cells(&trial.solution.name, trial.run.as_ref().ok()?, is_scored),
            ))
        })
        .collect();
    let widest = |column: usize| {
        rows.iter()
            .map(|(_, cells)| width(&cells[column]))
            .max()
            .unwrap_or(0)
    };
    let widths = [0, 1, 2, 3].map(widest);
    let mut page = Page::default();
    for (trial, cells) in &rows {
        let used = cells.iter().zip(widths).filter(|(_, widest)| *widest > 0);
        page.line(
            Tone::Plain,
            used.map(|(cell, widest)| pad(cell, widest + 2))
                .collect::<String>(),
        );
        match &trial.breach {
            Some(breach) => page
                .put(Tone::Bad, "not as stated")
                .line(Tone::Plain, format!("  {breach}")),
            None if trial.solution.claims.is_empty() => page.put(Tone::Faint, "nothing is stated"),
            None => page.put(Tone::Green, "as stated"),
        };
    }
    page
}
