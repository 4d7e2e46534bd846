//! The one way in: from a project to the suites, with their solvers and comparisons chosen.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail};

use super::archive::Archive;
use super::finder::{Problem, named_solver};
use super::link_to_problem::Links;
use super::project::Project;
use super::suites;
use super::{comparison, jury_files, learner_folder, named_files, roots, solver, stress_helpers};
use crate::config::{InputSource, Settings};
use crate::model::Topic;
use crate::process::interrupt;
use crate::suite::{Jury, Selection, Suite, is_package};
use crate::text::{RealPath, count, show, show_path};

/// What the selection is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// `run`: the cases, and a solver for them.
    Judge,
    /// `list`, `add` and `bless`: the cases. A solver that nobody named can't vouch for an answer.
    Cases,
    /// `audit`: a problem with its own programs.
    Audit,
    /// `grade` and `kit`: the suites that students are judged on.
    Class,
    /// `stress`: one suite and its solver.
    Stress,
    /// `try`: a solver, and no cases.
    Try,
}

/// From here on, a signal winds the command down, so that unpacked files are cleared away.
pub fn select(project: &Project, goal: Goal) -> Result<Selection> {
    interrupt::catch()?;
    let mut selection = match goal {
        Goal::Judge | Goal::Cases => find_cases(project, goal)?,
        Goal::Audit => suites::at_paths(project, &project.paths_with_problem()?, Links::SuiteKeys)?,
        Goal::Class => class_suites(project)?,
        Goal::Stress => stress_suite(project)?,
        Goal::Try => suite_without_cases(project, "")?,
    };
    if matches!(goal, Goal::Judge | Goal::Stress | Goal::Try) {
        solver::choose(project, &mut selection)?;
    }
    if goal == Goal::Stress {
        stress_helpers::choose(project, &mut selection.suites[0])?;
    }
    if matches!(goal, Goal::Judge | Goal::Class | Goal::Audit) {
        jury_files::refuse_unused(project, &mut selection);
    }
    // A run reports a refusal as a case, and judges the other suites.
    if matches!(goal, Goal::Class | Goal::Audit | Goal::Stress)
        && let Some(refusal) = selection.suites.iter().find_map(Suite::refusal)
    {
        bail!("{refusal}");
    }
    if matches!(goal, Goal::Judge | Goal::Cases) {
        settle_answers(project, &mut selection);
    }
    // An edit must pass fresh cases too.
    if let (Goal::Judge, true, [suite]) = (goal, project.options.suggest, &mut selection.suites[..])
    {
        stress_helpers::choose(project, suite)?;
    }
    for suite in &selection.suites {
        for choice in &suite.choices {
            log::debug!("suite {}: {choice}", show(&suite.name));
        }
    }
    Ok(selection)
}

/// The named cases or those in `cases/`, or else those in a learner's folder.
fn find_cases(project: &Project, goal: Goal) -> Result<Selection> {
    let collect = |mut problems: Vec<Problem>| {
        if goal == Goal::Cases {
            for problem in &mut problems {
                problem.solver = None;
                problem.lacks_source = false;
            }
        }
        suites::of_problems(project, &problems)
    };
    let linked = learner_folder::linked(project)?;
    if !linked.is_empty() {
        return collect(linked);
    }
    if project.paths.is_empty() && roots::lacks_cases_folder(&project.config) {
        return collect(learner_folder::around_here(project)?);
    }
    let named = suites::at_paths(project, &project.paths, Links::All);
    let is_settled = |suite: &Suite| {
        let settings = &suite.settings;
        settings.solver.is_some()
            || settings.engine.is_some()
            || settings.skip.is_some()
            || is_package(&suite.folder)
    };
    if named
        .as_ref()
        .is_ok_and(|it| it.suites.iter().any(is_settled))
    {
        return named;
    }
    // One folder outside `cases/` may be a learner's, with its own sources.
    let [folder] = &project.paths[..] else {
        return named;
    };
    if !folder.is_dir()
        || folder
            .real_path()?
            .starts_with(project.config.cases_folder())
    {
        return named;
    }
    let problems = match learner_folder::at_or_below(project, &folder.real_path()?) {
        Ok(problems) => problems,
        Err(error) => return named.and(Err(error)),
    };
    let has_solver = problems.iter().any(|problem| problem.solver.is_some());
    if has_solver || named.is_err() && !problems.is_empty() {
        return collect(problems);
    }
    named
}

/// Settles what each solver's source shows of its answers.
fn settle_answers(project: &Project, selection: &mut Selection) {
    let languages = &project.languages;
    for suite in &mut selection.suites {
        let Some(spec) = &suite.settings.solver else {
            continue;
        };
        let source = project.here.join(&spec.base).join(&spec.text);
        let suite_folder = suite.folder.clone();
        let mut folders = vec![project.here.as_path()];
        folders.extend(source.parent());
        if source.starts_with(&suite_folder) {
            folders.push(&suite_folder);
        }
        let warnings = named_files::drop_own_outputs(suite, &source, &folders, languages);
        selection.warnings.extend(warnings);
        comparison::choose_marks(suite, &source, languages);
    }
}

fn class_suites(project: &Project) -> Result<Selection> {
    let mut selection =
        suites::at_paths(project, &project.paths_with_problem()?, Links::SuiteKeys)?;
    selection
        .suites
        .retain(|suite| suite.settings.skip.is_none());
    if selection.suites.is_empty() {
        bail!(
            "every suite is marked `skip`, so there is nothing to grade on; remove a `skip` from harness.toml"
        );
    }
    refuse_nested_suites(project, &selection.suites)?;
    for suite in &mut selection.suites {
        // Students are judged as a real judge would judge them.
        if suite.settings.input.is_none() {
            suite.settings.input = Some(InputSource::Stdin);
            suite.settings.build_options.input_by_name = false;
        }
    }
    Ok(selection)
}

/// `cases/edges/` beside `cases/1.in` may be a group or another problem, and each student's score depends on which.
fn refuse_nested_suites(project: &Project, suites: &[Suite]) -> Result<()> {
    let folders: BTreeSet<&Path> = suites.iter().map(|suite| &*suite.folder).collect();
    for inner in suites {
        let is_declared = project.config.layout.suite.contains_key(&inner.name)
            || inner.folder.join(crate::config::FILE_NAME).exists();
        if let Some(outer) = inner.folder.parent()
            && folders.contains(outer)
            && !is_declared
        {
            let name = inner.folder.file_name().unwrap_or_default();
            let key = toml::Value::from(name.to_string_lossy().as_ref());
            bail!(
                "{} holds cases, and so does {}. If they test one program, add the line [group.{key}] to \
                 harness.toml. If they test two programs, add [suite.{key}]",
                show_path(outer),
                show_path(&inner.folder),
                key = show(key.to_string())
            );
        }
    }
    Ok(())
}

/// The problem that is named or that the current folder is, or else one with the engine's settings.
fn stress_suite(project: &Project) -> Result<Selection> {
    let config = &project.config;
    let mut paths = project.paths.clone();
    let mut engine = project.top_options().engine.map(|engine| engine.0);
    match stress_helpers::problem_to_stress(project)? {
        Some(problem) if problem.engine().is_some() => engine = engine.or(problem.engine()),
        Some(problem) => paths.push(Archive::new(&project.options).require(&problem)?),
        None => {}
    }
    if let Some(path) = paths
        .iter()
        .find(|it| it.is_file() && !crate::unpack::is_zip(it))
    {
        bail!("{} is not a source file; give it with -s", show_path(path));
    }
    if paths.is_empty() && is_package(&config.folder) {
        paths.push(config.folder.clone());
    }
    if paths.is_empty() {
        return suite_without_cases(project, engine.map_or("stress", |engine| engine.name()));
    }
    let mut selection = suites::at_paths(project, &paths, Links::SuiteKeys)?;
    if let [first, _, ..] = &selection.suites[..] {
        bail!(
            "{} holds {}; name one, as in: harness stress {}",
            selection.places,
            count(selection.suites.len(), "problem"),
            show_path(&first.folder)
        );
    }
    selection.suites[0].unit_tests = None;
    Ok(selection)
}

/// A suite with the settings of `[suite.NAME]`, for inputs that come from elsewhere.
fn suite_without_cases(project: &Project, name: &str) -> Result<Selection> {
    let config = &project.config;
    let own = config.layout.suite.get(name).cloned().unwrap_or_default();
    let below = own.over(&config.top);
    let mut settings =
        Settings::resolve(name, &project.flags, &below, project.options.time_scale())?;
    settings.skip = None;
    let mut suite = Suite::empty(name.into(), config.folder.clone(), settings);
    suite.jury = Jury::default().under(&project.flags.clone().over(&below));
    suite
        .choices
        .extend(named_solver(&project.flags, &suite.settings));
    let mut selection = Selection::default();
    selection.suites.push(suite);
    selection.guarded.extend(config.cases_folder().real_path());
    Ok(selection)
}

/// One line on what will be judged, if the user did not name it.
pub fn summary(selection: &Selection) -> Option<String> {
    if !selection.is_found {
        return None;
    }
    let mut parts = Vec::new();
    for suite in selection
        .suites
        .iter()
        .filter(|it| it.settings.skip.is_none() && !it.is_refused)
    {
        let Some(solver) = suite.choices.iter().find(|it| it.topic == Topic::Solver) else {
            continue;
        };
        let mut places = BTreeSet::new();
        for case in &suite.cases {
            places.insert(match case.path.parent() {
                Some(folder) if case.path != suite.folder => show_path(folder) + "/",
                _ => show_path(&case.path),
            });
        }
        let places: Vec<_> = places.into_iter().take(3).collect();
        let cases = count(suite.cases.len(), "case");
        if let Some(problem) = &suite.problem {
            parts.push(format!("{} on {cases} of {problem}", solver.chosen));
            continue;
        }
        parts.push(format!(
            "{} on {cases} in {}",
            solver.chosen,
            places.join(" and ")
        ));
    }
    match parts.len() {
        0 => None,
        1..=3 => Some(format!("judging {}", parts.join("; "))),
        all => {
            let rest = count(all - 1, "more problem");
            Some(format!("judging {}, and {rest} likewise", parts[0]))
        }
    }
}
