//! `harness kit`: the public part of a project, with which students check their own work.

mod files;
mod settings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;

use self::files::{public, public_files};
use self::settings::{publish_options, settings};
use super::project::Project;
use super::shared::options::{BASIC, OptionSet, SharedOptions, group};
use crate::config::FILE_NAME;
use crate::judge::Judge;
use crate::jury::Purpose;
use crate::resolve::Goal;
use crate::suite::Suite;
use crate::terminal::Console;
use crate::text::{Blob, brief, count, read_text, show, show_path};

const README: &str = "# Checking your work

Put your files in this folder, and run `harness`. It judges them as the grader will, on the public
tests. The grader may have others.
";

pub const OPTIONS: OptionSet = OptionSet::Only(&[BASIC, group![suite.provide, run.sandbox]]);

#[derive(Args)]
pub struct Arguments {
    /// Write the students' files in this folder, which must be new or empty.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    options: SharedOptions,
}

pub fn main(args: &Arguments) -> Result<()> {
    let project = Project::load(&args.options, &[])?;
    let out = show_path(&args.out);
    if has_files(&args.out) {
        bail!(
            "{out} is not empty, and what is in it would reach the students; remove it, or give another --out"
        );
    }
    let console = Console::new(&project.options, false);
    let selection = project.select(Goal::Class, &console)?;
    let (selection, judge, _) = project.complete(selection, &console, Purpose::Publishing)?;
    let mut suites: Vec<_> = selection.suites.iter().collect();
    for suite in &suites {
        if let Some(failure) = &suite.teacher.breakdown {
            bail!("{}\n{}", failure.message, failure.log.lines.join("\n"));
        }
        let mut needy = suite.cases.iter();
        if let Some(case) = needy.find(|case| suite.teacher.need_hidden.contains(&case.id)) {
            let hidden = Vec::from_iter(suite.teacher.hidden.keys().map(show));
            bail!(
                "the public case {} needs what is hidden ({}); move the hidden tests and data into separate files",
                show(&case.id),
                brief(hidden.join(", "), 200)
            );
        }
    }
    suites.retain(|suite| suite.settings.skip.is_none() && public(suite).next().is_some());
    if suites.is_empty() {
        bail!("every case is hidden, so students would have nothing to run; make one case public");
    }
    let files = kit_files(&project, &suites, &judge)?;
    write_files(&args.out, &files).with_context(|| format!("can't write in {out}"))?;

    if suites
        .iter()
        .any(|suite| !suite.settings.allowed.read.is_empty())
    {
        console
            .warn("the files under `allow-read` are not copied; to give students a file, put it in a folder under `provide`");
    }
    let cases = suites.iter().flat_map(|suite| public(suite)).count();
    console.say(format!(
        "wrote {} in {out}; students put their files there and run `harness`",
        count(cases, "public case")
    ));
    Ok(())
}

/// A folder with only `.git` in it counts as empty.
fn has_files(folder: &Path) -> bool {
    let Ok(entries) = folder.read_dir() else {
        return false;
    };
    entries.flatten().any(|entry| entry.file_name() != ".git")
}

/// The content of each file, by its path in the kit.
fn kit_files(
    project: &Project,
    suites: &[&Suite],
    judge: &Judge,
) -> Result<BTreeMap<PathBuf, Blob>> {
    let root = &project.config.folder;
    let mut files = BTreeMap::new();
    for suite in suites {
        let own = public_files(suite, judge, root);
        files.extend(own.with_context(|| format!("in the suite {}", show(&suite.name)))?);
        let own_settings = suite.folder.join(FILE_NAME);
        if own_settings.is_file() && suite.folder != *root {
            let mut table = read_text(&own_settings)?.parse()?;
            publish_options(&mut table, &[suite], &suite.folder);
            let name = own_settings.strip_prefix(root)?;
            files.insert(name.into(), table.to_string().as_str().into());
        }
    }
    let top_settings = settings(project, suites)?.to_string();
    files.insert(FILE_NAME.into(), top_settings.as_str().into());
    let workflow = include_str!("../templates/workflow.yml");
    files.insert(".github/workflows/harness.yml".into(), workflow.into());
    files.entry("README.md".into()).or_insert(README.into());
    Ok(files)
}

fn write_files(folder: &Path, files: &BTreeMap<PathBuf, Blob>) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    for (name, bytes) in files {
        crate::process::put_file(folder, name, bytes)?;
    }
    Ok(())
}
