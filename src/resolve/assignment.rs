//! Plans a suite's programs. For an assignment, that means finding the program among someone's files and the teacher's.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, bail};
use regex::Regex;

use super::ambiguity::{Ambiguity, OpenChoice};
use super::handed_file::is_document;
use super::plan::plan_program;
use super::source::{Source, stem};
use super::{candidates, named_files};
use crate::build::{BuildPlan, Planner, ProgramFiles, Role, StagedCopy, View, files_below};
use crate::config::{Assignment, Settings, Spec};
use crate::model::{Choice, Reason, Topic};
use crate::suite::Suite;
use crate::text::{RealPath, name_below, show};

/// There is no source file for an assignment's program.
#[derive(Debug)]
pub struct NoSource;

impl std::error::Error for NoSource {}

impl std::fmt::Display for NoSource {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("there is no source file in a known language; name the solver with -s")
    }
}

/// The plan of a solver of `suite`.
pub fn plan_solver(planner: &Planner, spec: &Spec, suite: &Suite) -> Result<BuildPlan> {
    let spec = &suite.settings.as_solver(spec);
    if !suite.is_assignment() {
        return plan_program(planner, spec, suite);
    }
    let (files, command) = files_named_by(planner, spec, suite)?;
    if command.is_some() && suite.settings.assignment.build.is_some() {
        bail!(
            "`build` needs the solver's sources, and `{}` is a command; name its folder with -s",
            show(&spec.text)
        );
    }
    let files = fitted(files, &reference_layout(planner, suite));
    let mut plan = plan_project(planner, files, command, suite)?;
    plan.name = show(&spec.text);
    Ok(plan)
}

/// The plan of a checker, an interactor, a generator or a validator of `suite`.
pub fn plan_helper(planner: &Planner, spec: &Spec, suite: &Suite) -> Result<BuildPlan> {
    if !spec.options.by_script {
        return plan_program(planner, spec, suite);
    }
    let assignment = Assignment {
        build: Some("./build".into()),
        run: Some("./run".into()),
        build_time_limit: suite.settings.assignment.build_time_limit,
        ..Assignment::default()
    };
    let settings = Settings {
        assignment,
        ..suite.settings.clone()
    };
    let own = Suite::empty(suite.name.clone(), suite.folder.clone(), settings);
    let (files, _) = files_named_by(planner, spec, &own)?;
    let mut plan = plan_project(planner, files, None, &own)?;
    plan.name = show(&spec.text);
    Ok(plan)
}

/// The paths in an assignment's reference solver.
pub fn reference_layout(planner: &Planner, suite: &Suite) -> Vec<String> {
    let files = reference_files(planner, suite);
    files.into_iter().map(|(name, _)| name).collect()
}

pub(super) fn reference_files(planner: &Planner, suite: &Suite) -> Vec<(String, PathBuf)> {
    if suite.is_assignment()
        && let Some(spec) = &suite.settings.reference
        && let Ok((reference, _)) = files_named_by(planner, spec, suite)
    {
        return reference.files;
    }
    Vec::new()
}

/// Renames a lone file to the reference's lone file of its kind, since a course site may have named it after its student.
pub fn fitted(mut program: ProgramFiles, layout: &[String]) -> ProgramFiles {
    let mut needed = program
        .files
        .iter_mut()
        .filter(|(_, path)| !is_document(path));
    if let (Some((name, _)), None) = (needed.next(), needed.next()) {
        let extension = Path::new(name).extension();
        let mut alike = layout
            .iter()
            .filter(|path| Path::new(path).extension() == extension);
        if let (Some(only), None) = (alike.next(), alike.next()) {
            *name = only.clone();
        }
    }
    program
}

/// The files that `spec` names. If it is a command, there are none, and its own plan comes second.
fn files_named_by(
    planner: &Planner,
    spec: &Spec,
    suite: &Suite,
) -> Result<(ProgramFiles, Option<BuildPlan>)> {
    let mut named = ProgramFiles::default();
    let path = spec.base.join(&spec.text);
    if path.is_dir() {
        let provide = suite.settings.assignment.provide.iter();
        let provided: Vec<_> = provide.flat_map(|folder| folder.real_path()).collect();
        let is_own =
            |inner: &Path| !planner.is_guarded(inner) && !provided.iter().any(|it| it == inner);
        named.path = path.real_path()?;
        named.files = files_below(&named.path, is_own)?;
        return Ok((named, None));
    }
    let plan = planner.plan(spec, &suite.settings.allowed)?;
    named.path = plan.path.clone();
    let Some(sources) = plan.sources().filter(|_| plan.args.is_empty()) else {
        return Ok((named, Some(plan)));
    };
    let entry = &sources.files[0];
    let depth = entry.name.iter().count();
    let root = entry.path.ancestors().nth(depth).unwrap_or(&entry.path);
    let files: BTreeMap<_, _> = plan
        .with_role(&[Role::Source, Role::Module])
        .filter(|path| path.starts_with(root) && path.is_file())
        .map(|path| (name_below(root, path), path.to_path_buf()))
        .collect();
    named.files = files.into_iter().collect();
    named.entry = Some(entry.path.clone());
    Ok((named, None))
}

/// Lays the teacher's files over a copy of `files`. With no `build` and no `command`, finds the program there.
pub fn plan_project(
    planner: &Planner,
    files: ProgramFiles,
    command: Option<BuildPlan>,
    suite: &Suite,
) -> Result<BuildPlan> {
    let command = command.map(Arc::new);
    let mut with_hidden = None;
    if !suite.teacher.hidden.is_empty() {
        let copy = planner.stage(files.clone(), suite, View::Whole)?;
        with_hidden = Some(plan_copy(planner, copy, command.clone(), None, suite)?.into());
    }
    let copy = planner.stage(files, suite, View::Public)?;
    plan_copy(planner, copy, command, with_hidden, suite)
}

fn plan_copy(
    planner: &Planner,
    copy: StagedCopy,
    command: Option<Arc<BuildPlan>>,
    with_hidden: Option<Arc<BuildPlan>>,
    suite: &Suite,
) -> Result<BuildPlan> {
    let settings = &suite.settings;
    let names = called_names(suite, |name| copy.holds(name));
    let is_started = suite.starts_program && settings.assignment.run.is_none();
    let mut program = command;
    if program.is_none() && settings.assignment.build.is_none() && (is_started || !names.is_empty())
    {
        let (files, reason) = program_in(planner, &copy, &names)?;
        let options = &settings.build_options;
        let mut inner = planner.plan_within(&copy.root, &files, options, &settings.allowed)?;
        let entry = show(name_below(&copy.root, &files[0]));
        inner.choices.push(Choice::new(Topic::Entry, entry, reason));
        program = Some(named_files::choose(inner, options).into());
    }
    planner.plan_project(copy, program, names, with_hidden, suite)
}

/// The sources in the copy, with the entry file first, and why that is the entry file.
fn program_in(
    planner: &Planner,
    copy: &StagedCopy,
    called: &[String],
) -> Result<(Vec<PathBuf>, Reason)> {
    let languages = &planner.languages;
    let mut origins = BTreeMap::new();
    for (name, origin) in &copy.own.files {
        if languages.of(name.as_ref()).is_some() {
            origins.insert(copy.root.join(name), origin);
        }
    }
    let own: Vec<_> = origins.keys().cloned().collect();
    let language = |path: &Path| languages.of(path).map(|language| &language.name);
    let used: BTreeSet<_> = own.iter().map(|path| language(path)).collect();
    let mut all = own.clone();
    let provided = copy.provided.iter().map(|name| copy.root.join(name));
    all.extend(provided.filter(|path| used.contains(&language(path))));

    let sources = Source::read_all(&all, languages);
    let programs = candidates::programs(&sources);
    let (mut starts, drivers): (Vec<_>, Vec<_>) = programs
        .iter()
        .cloned()
        .partition(|path| origins.contains_key(path));
    if let [driver] = &drivers[..]
        && let Some(source) = sources.iter().find(|source| source.path == *driver)
    {
        // Any script could be run, so a teacher's script is a driver only if it imports the student's code.
        let imports = source.imports();
        let imports_own = own.iter().any(|path| imports.contains(&stem(path)));
        if !source.is_script() || starts.is_empty() || imports_own {
            // If the student has only programs, the linker must report the second `main`.
            let left_out = if starts.len() < own.len() {
                &programs[..]
            } else {
                &[]
            };
            let files = candidates::with_parts(driver, &all, left_out, languages);
            return Ok((files, Reason::Provided));
        }
    }

    let is_named = |path: &&PathBuf| Some(origins[*path]) == copy.own.entry.as_ref();
    let is_called = |path: &PathBuf| called.contains(&stem(path));
    let mut reason = Reason::OnlyCandidate;
    if let Some(named) = own.iter().find(is_named) {
        starts = vec![named.clone()];
        reason = copy.own.entry_reason.unwrap_or(Reason::CommandLine);
    } else if starts.is_empty() {
        // No file has an entry point, so any of them gives the compiler's message.
        starts = own.iter().take(1).cloned().collect();
    } else if starts.iter().any(is_called) {
        starts.retain(is_called);
        reason = Reason::Settings;
    }
    let [entry] = &starts[..] else {
        let rivals = starts.iter().map(|path| origins[path].clone()).collect();
        Ambiguity::check(OpenChoice::Entry, rivals)?;
        return Err(NoSource.into());
    };
    Ok((
        candidates::with_parts(entry, &all, &programs, languages),
        reason,
    ))
}

/// Each `./name` that the teacher's commands start, and that is not there and not built by them.
fn called_names(suite: &Suite, exists: impl Fn(&str) -> bool) -> Vec<String> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?:^|[\s;|&(`])\./([\w.+-]+)(?:$|[^/\w.+-])").expect("a valid pattern")
    });
    static BUILD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)(?:^|[;&])\s*(?:make|cmake|gcc|g\+\+|cc|clang|rustc|cargo|go)\s")
            .expect("a valid pattern")
    });
    let mut commands: Vec<_> = suite.settings.assignment.run.iter().collect();
    if suite.steps.is_empty() {
        commands.extend(
            suite
                .commands
                .iter()
                .filter(|command| !BUILD.is_match(command)),
        );
    }
    let calls = commands
        .into_iter()
        .flat_map(|command| CALL.captures_iter(command));
    let mut names: BTreeSet<_> = calls.map(|call| call[1].to_string()).collect();
    names.retain(|name| !exists(name));
    // `./input.txt` is a file to read or write.
    names.retain(|name| !name.contains('.') || name.ends_with(".out") || name.ends_with(".exe"));
    names.into_iter().collect()
}
