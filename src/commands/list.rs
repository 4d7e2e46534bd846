//! `harness list`: prints the cases' ids.

use anyhow::Result;

use super::project::Project;
use super::shared::options::{
    BASIC, FILE_PATTERNS, FILTERS, OptionSet, PROBLEM, PathsAndOptions, group,
};
use crate::resolve::Goal;
use crate::terminal::Console;
use crate::text::show;

pub const OPTIONS: OptionSet = OptionSet::Only(&[
    BASIC,
    FILTERS,
    FILE_PATTERNS,
    PROBLEM,
    group![suite.engine, run.encoding, run.shard],
]);

pub fn main(args: &PathsAndOptions) -> Result<()> {
    let project = Project::load(&args.options, &args.paths)?;
    let console = Console::new(&project.options, false);
    let mut selection = project.select(Goal::Cases, &console)?;
    if selection
        .suites
        .iter()
        .any(crate::suite::Suite::is_incomplete)
    {
        selection = project
            .complete(selection, &console, crate::jury::Purpose::Listing)?
            .0;
    }
    let mut ids = String::new();
    for (suite, case) in selection
        .cases()
        .filter(|(_, case)| project.options.in_shard(&case.id))
    {
        if let (Err(fault), None) = (&case.files, &selection.suites[suite].settings.skip) {
            console.warn(fault);
        }
        ids.extend([show(&case.id).as_str(), "\n"]);
    }
    console.raw(&ids)
}
