//! `harness audit`.

use anyhow::{Context, Result, bail};

use super::project::{Project, Selection};
use crate::explain::audit::audit;
use crate::model::Outcome;
use crate::report::{Page, Tone, Verbosity};
use crate::terminal::Console;
use crate::text::{count, pad, show, width};

pub fn main(args: &Selection) -> Result<Outcome> {
    let project = Project::load(&args.common, &args.paths)?;
    let console = Console::new(&project.options, false);
    let (collection, judge, _) = project.open(&console, crate::judge::Purpose::Judging)?;
    let (mut known, mut loose) = (0, 0);
    for prepared in judge
        .prepare(&collection.suites)
        .iter()
        .filter(|prepared| prepared.suite.settings.skip.is_none())
    {
        let name = show(&prepared.suite.name);
        let catches = audit(&judge, prepared).with_context(|| format!("in the suite {name}"))?;
        if judge.interrupted() {
            return Ok(Outcome::Unjudged);
        }
        let widest = catches
            .iter()
            .map(|catch| width(&catch.mistake))
            .max()
            .unwrap_or(0);
        let mut page = Page::of(
            Tone::Strong,
            name + if catches.is_empty() {
                ": no mistakes are known for it"
            } else {
                ""
            },
        );
        for catch in &catches {
            let mistake = format!("  {}  ", pad(&catch.mistake, widest));
            match catch.cases.first() {
                None => {
                    _ = page
                        .line(Tone::Plain, mistake)
                        .put(Tone::Bad, "gets through")
                }
                Some(_) if console.verbosity == Verbosity::Quiet => {}
                Some(first) => {
                    _ = page
                        .line(Tone::Plain, mistake)
                        .put(
                            Tone::Green,
                            format!("caught by {}", count(catch.cases.len(), "case")),
                        )
                        .put(Tone::Faint, format!(", first {}", show(first)))
                }
            }
        }
        console.show(page.gap());
        known += catches.len();
        loose += catches
            .iter()
            .filter(|catch| catch.cases.is_empty())
            .count();
    }
    if known == 0 {
        bail!(
            "no mistakes are known for these cases; give --engine, or list wrong solvers under [suite.NAME.wrong.NAME]"
        );
    }
    if loose == 0 {
        console.show(&Page::of(
            Tone::Good,
            format!("the cases catch all of {}", count(known, "known mistake")),
        ));
        return Ok(Outcome::Passed);
    }
    let advice = "; `harness gen --cover` and `harness stress --save` write cases that catch them";
    console.show(
        Page::of(
            Tone::Bad,
            format!(
                "the cases let through {loose} of {}",
                count(known, "known mistake")
            ),
        )
        .put(Tone::Plain, advice),
    );
    Ok(Outcome::Failed)
}
