//! `harness kit`: the public part of a project, with which students check their own work.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use toml::{Table, Value};
use walkdir::WalkDir;

use super::project::Project;
use super::shared::options::{BASIC, OptionSet, SharedOptions, group};
use crate::build::Role;
use crate::config::{FILE_NAME, Spec};
use crate::fingerprint::FileHashes;
use crate::judge::Judge;
use crate::jury::Purpose;
use crate::resolve::Goal;
use crate::suite::{Case, Part, Suite, is_companion};
use crate::terminal::Console;
use crate::text::{Blob, count, name_below, read_text, show, show_path};
use crate::unpack::is_clutter;

const README: &str = "# Checking your work

Put your files in this folder, and run `harness`. It judges them as the grader will, on the public
tests. The grader may have others.
";

pub const OPTIONS: OptionSet = OptionSet::Only(&[BASIC, group![suite.provide, run.sandbox]]);

#[derive(Args)]
pub struct Arguments {
    /// A new or empty folder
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
    suites.retain(|suite| suite.settings.skip.is_none() && public(suite).next().is_some());
    if suites.is_empty() {
        bail!("every case is hidden, so there is nothing to check against");
    }
    let files = kit_files(&project, &suites, &judge)?;
    write_files(&args.out, &files).with_context(|| format!("can't write in {out}"))?;

    if suites
        .iter()
        .any(|suite| !suite.settings.allowed.read.is_empty())
    {
        console
            .warn("the files under `allow-read` are not copied; `provide` gives students a file");
    }
    let cases = suites.iter().flat_map(|suite| public(suite)).count();
    console.say(format!(
        "wrote {} in {out}; students put their work there and run `harness`",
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
        let paths = public_files(suite, judge)
            .with_context(|| format!("in the suite {}", show(&suite.name)))?;
        for path in paths {
            let path = std::path::absolute(path)?;
            files.insert(path_in_kit(&path, root)?, Blob::open(&path)?);
        }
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
    let workflow = include_str!("templates/workflow.yml");
    files.insert(".github/workflows/harness.yml".into(), workflow.into());
    files.entry("README.md".into()).or_insert(README.into());
    Ok(files)
}

fn path_in_kit(path: &Path, root: &Path) -> Result<PathBuf> {
    match path.strip_prefix(root) {
        Ok(name) if !name.iter().any(|part| part == "..") => Ok(name.into()),
        _ => bail!(
            "{} lies outside the project; move it into {}",
            show_path(path),
            show_path(root)
        ),
    }
}

fn write_files(folder: &Path, files: &BTreeMap<PathBuf, Blob>) -> std::io::Result<()> {
    std::fs::create_dir_all(folder)?;
    for (name, bytes) in files {
        crate::process::put_file(folder, name, bytes)?;
    }
    Ok(())
}

fn public(suite: &Suite) -> impl Iterator<Item = &Case> {
    suite
        .cases
        .iter()
        .filter(|case| !suite.keeps_from_students(case))
}

fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let walk = WalkDir::new(folder).into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !is_clutter(&entry.file_name().to_string_lossy())
    });
    walk.flatten()
        .map(|entry| entry.into_path())
        .filter(|path| path.is_file())
}

fn public_files(suite: &Suite, judge: &Judge) -> Result<BTreeSet<PathBuf>> {
    let settings = &suite.settings;
    let provided: Vec<_> = settings
        .assignment
        .provide
        .iter()
        .flat_map(|folder| files_below(folder))
        .collect();
    refuse_hidden(suite, &provided)?;
    let mut files = BTreeSet::from_iter(
        provided.into_iter().chain(
            suite
                .descriptions
                .iter()
                .filter(|path| path.is_file())
                .cloned(),
        ),
    );
    let mut stems = BTreeMap::<_, HashSet<_>>::new();
    for case in public(suite) {
        let data = case
            .files
            .as_ref()
            .map_err(|fault| anyhow::anyhow!("{}: {fault}", show(&case.id)))?;
        let shared = data.invocation.shared.iter().map(|(_, content)| content);
        files.extend(
            data.inputs()
                .chain(data.answers())
                .chain(shared)
                .filter_map(|content| content.path())
                .map(PathBuf::from),
        );
        stems
            .entry(case.path.parent().unwrap_or(&case.path))
            .or_default()
            .insert(case.path.with_extension(""));
    }
    for (folder, stems) in stems {
        let is_companion = |path: &PathBuf| {
            (is_companion(&path.to_string_lossy())
                || path.extension().is_some_and(|ending| ending == "yaml"))
                && stems.contains(&path.with_extension(""))
        };
        files.extend(
            folder
                .read_dir()?
                .flatten()
                .map(|entry| entry.path())
                .filter(|path| path.is_file() && is_companion(path)),
        );
    }
    for plan in judge.plans_of(suite) {
        let plan = plan
            .as_ref()
            .map_err(|reason| anyhow::anyhow!("{reason}"))?;
        let code: String = plan.own_files().flat_map(read_text).collect();
        let is_used = |path: &&Path| {
            path.is_file()
                && path
                    .file_stem()
                    .is_some_and(|stem| code.contains(&*stem.to_string_lossy()))
        };
        files.extend(
            plan.own_files()
                .chain(plan.with_role(&[Role::Module]).filter(is_used))
                .map(PathBuf::from),
        );
    }
    let solvers = settings
        .reference
        .iter()
        .chain(settings.wrong.values().map(|wrong| &wrong.solver));
    for Spec { text, base, .. } in solvers.filter(|spec| spec.text != ".") {
        if let Some(path) = files.iter().find(|path| path.starts_with(base.join(text))) {
            bail!(
                "{} is part of a solver, and students would get it; move one of the two",
                show_path(path)
            );
        }
    }
    Ok(files)
}

fn refuse_hidden(suite: &Suite, provided: &[PathBuf]) -> Result<()> {
    let hidden: Vec<_> = suite
        .cases
        .iter()
        .filter(|case| suite.keeps_from_students(case))
        .collect();
    let inputs = hidden
        .iter()
        .flat_map(|case| &case.files)
        .flat_map(|data| data.inputs())
        .filter_map(|content| content.path());
    let inputs: HashSet<_> = inputs
        .filter(|path| path.metadata().is_ok_and(|file| file.len() > 0))
        .flat_map(FileHashes::of_file)
        .collect();
    let copies = provided
        .iter()
        .filter(|path| FileHashes::of_file(path).is_ok_and(|hash| inputs.contains(&hash)));
    if let Some(path) = suite.hidden_sources.iter().chain(copies).next() {
        bail!(
            "{} holds a hidden test; keep those in a folder of their own under `provide`, and name the others with --provide",
            show_path(path)
        );
    }
    if let Some(case) = hidden
        .iter()
        .find(|case| matches!(case.part, Some(Part::Step(_))))
    {
        bail!(
            "{} holds a test that students may not see; give them a list without it",
            show_path(&case.path)
        );
    }
    let shares_points = |case: &&&Case| {
        case.group.is_some_and(|group| {
            suite.settings.groups[group].0.points.is_some()
                && public(suite).any(|other| other.group == case.group)
        })
    };
    if let Some(case) = hidden.iter().find(shares_points) {
        bail!(
            "the hidden case {} shares its group's points with public ones; give it a group of its own",
            show(&case.id)
        );
    }
    Ok(())
}

fn settings(project: &Project, suites: &[&Suite]) -> Result<Table> {
    let root = &project.config.folder;
    let mut top: Table = project
        .config
        .file
        .as_deref()
        .map(read_text)
        .transpose()?
        .unwrap_or_default()
        .parse()?;
    for key in [
        "total",
        "late-penalty",
        "due",
        "junit",
        "json",
        "html",
        "keep",
        "shard",
        "show-hidden",
    ] {
        top.remove(key);
    }
    publish_options(&mut top, suites, root);
    if let Some(Value::Table(tables)) = top.get_mut("suite") {
        tables.retain(|name, _| suites.iter().any(|suite| suite.name == name));
        for suite in suites {
            if let Some(Value::Table(table)) = tables.get_mut(&suite.name) {
                publish_options(table, &[suite], root);
            }
        }
    }
    let solver = match suites {
        [_] => ".",
        _ if suites.iter().any(|suite| suite.is_assignment()) => "{name}",
        _ => "{name}.*",
    };
    top.insert("solver".into(), solver.into());
    // The check must be as strict as the grading.
    top.entry("input-file").or_insert("-".into());
    Ok(top)
}

/// Takes what is private out of a table that applies to `suites`, and whose paths start at `folder`.
fn publish_options(table: &mut Table, suites: &[&Suite], folder: &Path) {
    for key in ["solver", "wrong", "submission"] {
        table.remove(key);
    }
    if let Some(Value::Table(cases)) = table.get_mut("case") {
        let is_public = |name: &str| {
            suites
                .iter()
                .flat_map(|suite| public(suite))
                .any(|case| case.id == name || case.id.ends_with(&format!("/{name}")))
        };
        cases.retain(|name, case| case.get("hidden") != Some(&true.into()) && is_public(name));
    }
    if let Some(Value::Table(groups)) = table.get_mut("group") {
        let used = suites.iter().flat_map(|suite| {
            public(suite).filter_map(|case| Some(&*suite.settings.groups[case.group?].0.name))
        });
        let used: HashSet<_> = used.collect();
        groups.retain(|name, _| used.contains(name.trim_matches('/')));
    }
    if let Some(provide) = table.get_mut("provide") {
        let folders = suites[0]
            .settings
            .assignment
            .provide
            .iter()
            .flat_map(std::path::absolute);
        *provide = Vec::from_iter(folders.map(|path| name_below(folder, &path))).into();
    }
    if table.contains_key("unit-tests") {
        let parts = suites
            .iter()
            .flat_map(|suite| public(suite))
            .filter_map(|case| case.part.as_ref());
        let tests = parts.filter_map(|part| {
            if let Part::UnitTest(id) = part {
                Some(id.as_str())
            } else {
                None
            }
        });
        table.insert("test-list".into(), Vec::from_iter(tests).into());
    }
}
