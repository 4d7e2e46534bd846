//! `harness audit`.

use anyhow::{Context, Result, bail};

use super::project::{PathsAndOptions, Project};
use crate::diagnose::audit::{Catch, audit};
use crate::judge::{Judge, PreparedSuite};
use crate::jury::Purpose;
use crate::jury::solutions::{self, Trial};
use crate::model::{Outcome, Run};
use crate::report::{Page, Tone, Verbosity};
use crate::resolve::Goal;
use crate::terminal::Console;
use crate::text::units::millis;
use crate::text::{brief, count, pad, show, width};

/// How many things were checked, and how many of them are not as they should be.
#[derive(Default)]
struct Tally {
    all: usize,
    bad: usize,
}

#[derive(Default)]
struct Findings {
    mistakes: Tally,
    inputs: Tally,
    solutions: Tally,
    not_run: usize,
}

impl Tally {
    fn add(&mut self, all: usize, bad: usize) {
        (self.all, self.bad) = (self.all + all, self.bad + bad);
    }
}

pub fn main(args: &PathsAndOptions) -> Result<Outcome> {
    let project = Project::load(&args.options, &args.paths)?;
    let console = Console::new(&project.options, false);
    let collection = project.select(Goal::Audit, &console)?;
    let (collection, judge, _) = project.complete(collection, &console, Purpose::Judging)?;
    let mut findings = Findings::default();
    for prepared in judge
        .prepare(&collection.suites)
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
        mistakes,
        inputs,
        solutions,
        ..
    } = &findings;
    if mistakes.all + inputs.all + solutions.all == 0 {
        bail!(
            "no mistakes are known for these cases; give --engine, or list wrong solvers under [suite.NAME.wrong.NAME]"
        );
    }
    console.show(&findings.summary());
    Ok(if mistakes.bad + inputs.bad + solutions.bad == 0 {
        Outcome::Passed
    } else {
        Outcome::Failed
    })
}

impl Findings {
    /// Audits one suite.
    fn add(&mut self, judge: &Judge, prepared: &PreparedSuite, console: &Console) -> Result<Page> {
        let (suite, is_quiet) = (prepared.suite, console.verbosity == Verbosity::Quiet);
        let has_jury = !suite.jury.validators.is_empty() || !suite.jury.solutions.is_empty();
        if let Some(fault) = suite
            .cases
            .iter()
            .map(|case| case.files.as_ref().err())
            .collect::<Option<Vec<_>>>()
        {
            bail!("{}", show(fault[0]));
        }
        let catches = audit(judge, prepared)?;
        self.mistakes.add(
            catches.len(),
            catches
                .iter()
                .filter(|catch| catch.cases.is_empty())
                .count(),
        );
        let lack = if catches.is_empty() && !has_jury {
            ": no mistakes are known for it"
        } else {
            ""
        };
        let mut page = Page::of(Tone::Strong, show(&suite.name) + lack);
        page.append(2, mistakes(&catches, is_quiet));
        if !has_jury {
            return Ok(page);
        }
        let invalid = solutions::invalid_inputs(judge, suite)?;
        self.inputs.add(
            if suite.jury.validators.is_empty() {
                invalid.len()
            } else {
                suite.cases.len()
            },
            invalid.len(),
        );
        for fault in invalid.iter().take(10) {
            page.line(Tone::Bad, "  invalid  ").put(Tone::Plain, fault);
        }
        let trials = solutions::try_all(judge, prepared, console)?;
        let stated = trials
            .iter()
            .filter(|trial| trial.run.is_ok() && !trial.solution.claims.is_empty());
        self.solutions.add(
            stated.clone().count(),
            stated.filter(|trial| trial.breach.is_some()).count(),
        );
        let is_scored = suite
            .settings
            .groups
            .iter()
            .any(|(group, _)| group.points.or(group.case_points).is_some());
        page.append(2, table(&trials, is_scored, is_quiet));
        let unavailable = trials.iter().filter_map(|trial| {
            Some(format!(
                "{}: {}",
                trial.solution.name,
                trial.run.as_ref().err()?
            ))
        });
        for reason in unavailable.chain(suite.jury.left_out.iter().cloned()) {
            page.line(Tone::Warning, "  not run  ").put(
                Tone::Plain,
                brief(reason.split("; ").next().unwrap_or_default(), 200),
            );
            self.not_run += 1;
        }
        suite
            .notes
            .iter()
            .for_each(|note| _ = page.line(Tone::Plain, format!("  {}", show(note))));
        Ok(page)
    }

    fn summary(&self) -> Page {
        let mut page = Page::default();
        let mut say = |tally: &Tally,
                       noun,
                       good: &dyn Fn(String) -> String,
                       bad: &dyn Fn(String) -> String| {
            let all = count(tally.all, noun);
            match tally {
                Tally { all: 0, .. } => {}
                Tally { bad: 0, .. } => _ = page.line(Tone::Good, good(all)),
                _ => _ = page.line(Tone::Bad, bad(format!("{} of {all}", tally.bad))),
            }
        };
        say(
            &self.inputs,
            "input",
            &|all| format!("valid: all of {all}"),
            &|some| format!("not valid: {some}"),
        );
        say(
            &self.solutions,
            "solution",
            &|all| format!("as stated: all of {all}"),
            &|some| format!("not as stated: {some}"),
        );
        say(
            &self.mistakes,
            "known mistake",
            &|all| format!("the cases catch all of {all}"),
            &|some| format!("the cases let through {some}"),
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
    let (mut page, widest) = (
        Page::default(),
        catches
            .iter()
            .map(|catch| width(&catch.mistake))
            .max()
            .unwrap_or(0),
    );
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

fn table(trials: &[Trial], is_scored: bool, is_quiet: bool) -> Page {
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
    let (mut page, widths) = (Page::default(), [0, 1, 2, 3].map(widest));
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
