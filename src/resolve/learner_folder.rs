//! Finds the problems in a folder that has no `cases/`: beside a source, in a tool's files, or one folder down.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::ambiguity::{Ambiguity, OpenChoice};
use super::contest::{self, Contest};
use super::finder::Problem;
use super::linked_folders;
use super::named_files::input_opened_by;
use super::project::Project;
use super::roots::subfolders;
use super::solver::candidates_in;
use super::source::stem;
use super::suites::cases_at;
use crate::config::ProblemId;
use crate::model::Reason;
use crate::suite::{is_package, kept_by_tools};
use crate::text::{RealPath, count, name_below, show_path};

const MOST_FOLDERS: usize = 2000;

/// The problems, if the folder that the command is about is linked to one, or its PATHs hold such folders.
pub fn linked(project: &Project) -> Result<Vec<Problem>> {
    let Project {
        config,
        here,
        paths,
        ..
    } = project;
    let names_cases = config.layout.cases.is_some() && !is_apart_from_cases(project);
    let is_laid_out = names_cases || !config.layout.suites.is_empty() || config.has_own_cases();
    if is_laid_out || is_package(&config.folder) && project.flags.problem.is_none() {
        return Ok(Vec::new());
    }
    let source = project.named_source();
    if !paths.is_empty() {
        return linked_at_paths(project);
    }
    let mut folders = Vec::from_iter(source.as_deref().and_then(Path::parent));
    folders.push(here);
    if config.top.problem.is_some() {
        folders.push(&config.folder);
    }
    for folder in &folders {
        if let Some((id, reason)) = linked_folders::problem_of(folder)?
            && (project.flags.problem.is_none() || project.problem() == Some(&id))
        {
            let mut problems = linked_folders::solutions(project, folder, &id, "");
            // Only a README says that each source is a solution.
            if reason == Reason::Settings && problems.len() > 1 {
                problems = vec![named_problem(&id, folder)];
            }
            return Ok(problems);
        }
    }
    match (project.problem(), &project.flags.problem) {
        (Some(id), Some(_)) => with_own_cases(project, id, &folders).map(|problem| vec![problem]),
        _ if source.is_none() && is_apart_from_cases(project) => {
            linked_folders::at_or_below(project, here, here)
        }
        _ => Ok(Vec::new()),
    }
}

/// Whether the project has a `cases/` that can't be meant: it is as empty as `init` left it, or lies further up.
fn is_apart_from_cases(project: &Project) -> bool {
    let cases = project.config.cases_folder();
    let Ok(mut entries) = cases.read_dir() else {
        return false;
    };
    let is_elsewhere = project.here != project.config.folder && !project.here.starts_with(&cases);
    is_elsewhere || entries.next().is_none()
}

fn linked_at_paths(project: &Project) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for path in &project.paths {
        if !path.is_dir() || is_package(path) || project.flags.problem.is_some() {
            return Ok(Vec::new());
        }
        let folder = path.real_path()?;
        let base = if project.paths.len() == 1 {
            &folder
        } else if folder.starts_with(&project.here) {
            &project.here
        } else {
            folder.parent().unwrap_or(&folder)
        };
        let found = linked_folders::at_or_below(project, &folder, base)?;
        if found.is_empty() {
            return Ok(found);
        }
        problems.extend(found);
    }
    Ok(problems)
}

fn named_problem(id: &ProblemId, folder: &Path) -> Problem {
    Problem {
        name: id.id.rsplit('/').next().unwrap_or_default().into(),
        place: folder.into(),
        link: Some(id.clone()),
        ..Problem::default()
    }
}

/// For `--problem`: that problem, with the cases in the first of `folders` that has some for one program.
fn with_own_cases(project: &Project, id: &ProblemId, folders: &[&Path]) -> Result<Problem> {
    let mut problem = named_problem(id, &project.here);
    problem.only = Some(HashSet::new());
    for folder in folders {
        if let [own] = &problems_at(project, folder, "")?[..]
            && own.input.is_none()
        {
            let ids = cases_at(project, &own.place)?.into_iter().map(|(id, _)| id);
            // The folders in `cases/` are other problems.
            let ids = ids.filter(|id| !id.starts_with("cases/") || id.matches('/').count() == 1);
            problem.only = own.only.clone().or(Some(ids.collect()));
            problem.place.clone_from(&own.place);
            break;
        }
    }
    Ok(problem)
}

/// The problems beside the named source, or from there up to the current folder. There is at least one.
pub fn around_here(project: &Project) -> Result<Vec<Problem>> {
    let here = &project.here;
    let source = project.named_source();
    let mut folders = Vec::new();
    if let Some(beside) = source.as_deref().and_then(Path::parent) {
        folders.push(beside);
        let above = beside.ancestors().skip(1);
        folders.extend(above.take_while(|folder| folder.starts_with(here)));
    }
    if here.ends_with("src") {
        folders.extend(here.parent());
    } else if here.ends_with("src/bin") {
        folders.extend(here.ancestors().nth(2));
    }
    for folder in folders.into_iter().filter(|folder| folder != here) {
        let problems = problems_at(project, folder, "")?;
        if !problems.is_empty() {
            return Ok(problems);
        }
    }
    let problems = at_or_below(project, here)?;
    if problems.is_empty() {
        let whose = source.map(|path| format!(" for {}", show_path(&path)));
        bail!(
            "there are no cases{} here: no cases/, test/ or tests/, and no pair such as 1.in and 1.out. \
             Paste one with `harness add`, name their folder, or give --problem boj/1000",
            whose.unwrap_or_default()
        );
    }
    Ok(problems)
}

/// The problems in `folder`. If it has none, those in each of its folders that has a program.
pub fn at_or_below(project: &Project, folder: &Path) -> Result<Vec<Problem>> {
    let mut problems = problems_at(project, folder, "")?;
    if project.flags.solver.is_some() || project.named_source().is_some() {
        return Ok(problems);
    }
    // A scratch `main.py` with its `input.txt` often lies at the top of a repository.
    if problems.iter().all(|problem| problem.input.is_some()) {
        let linked = linked_folders::at_or_below(project, folder, folder)?;
        if !linked.is_empty() {
            return Ok(linked);
        }
    }
    if !problems.is_empty() {
        return Ok(problems);
    }
    for inner in subfolders(folder)?.iter().take(MOST_FOLDERS) {
        if !candidates_in(project, inner).is_empty() {
            let prefix = format!("{}/", name_below(folder, inner));
            problems.extend(problems_at(project, inner, &prefix)?);
        }
    }
    Ok(problems)
}

/// `prefix` goes before each problem's name and each case's id.
fn problems_at(project: &Project, folder: &Path, prefix: &str) -> Result<Vec<Problem>> {
    let by_tools = kept_by_a_tool(project, folder, prefix)?;
    if !by_tools.is_empty() {
        return Ok(by_tools);
    }
    let named = project.named_source();
    let mut programs = candidates_in(project, folder);
    if let Some(named) = &named
        && !programs.contains(named)
    {
        programs.push(named.clone());
    }
    let name = folder.file_name().unwrap_or_default();
    let mut whole = Problem {
        name: name.to_string_lossy().into(),
        place: folder.into(),
        prefix: prefix.into(),
        ..Problem::default()
    };
    if let [only] = &programs[..] {
        whole.solver = Some((only.clone(), Reason::OnlyCandidate));
    }
    let cases = cases_at(project, folder)?;

    // Where many programs share a folder of inputs, each opens its own.
    let opened_by = |source: &PathBuf| input_opened_by(source, folder, &project.languages);
    let source = named.as_ref().or(whole.solver.as_ref().map(|(it, _)| it));
    if let Some(input) = source.and_then(opened_by) {
        if cases.is_empty() {
            whole.input = Some(input);
            return Ok(vec![whole]);
        }
        if let Some((id, _)) = cases.iter().find(|(_, path)| *path == input)
            && programs.iter().filter_map(opened_by).any(|it| it != input)
        {
            whole.only = Some(HashSet::from([id.clone()]));
            return Ok(vec![whole]);
        }
    }
    if cases.is_empty() {
        return Ok(Vec::new());
    }

    let ids: Vec<_> = cases.into_iter().map(|(id, _)| id).collect();
    let options = project.top_options();
    let is_contest = |contest: &Contest| match &named {
        // A second try at a lone problem may have any name.
        Some(named) => contest.len() > 1 || contest::is_letter(&stem(named)),
        None if options.solver.is_some() || options.engine.is_some() => false,
        None => contest::is_certain(contest, &programs),
    };
    match contest::problems(&ids, &programs).filter(is_contest) {
        Some(contest) => contest_problems(contest, &whole, &programs, named.as_ref()),
        None => Ok(vec![whole]),
    }
}

/// One problem for each source that cph or cargo-compete keeps cases for.
fn kept_by_a_tool(project: &Project, folder: &Path, prefix: &str) -> Result<Vec<Problem>> {
    let named = project.named_source();
    let kept = kept_by_tools(folder);
    let mut problems = Vec::new();
    for (source, file) in &kept {
        let is_wanted = named.as_ref().is_none_or(|named| named == source);
        if !is_wanted || cases_at(project, file)?.is_empty() {
            continue;
        }
        let mut name = stem(source);
        if kept
            .iter()
            .any(|(other, _)| other != source && stem(other) == name)
        {
            name = name_below(folder, source);
        }
        problems.push(Problem {
            name: format!("{prefix}{name}"),
            prefix: format!("{prefix}{name}/"),
            place: file.clone(),
            solver: Some((source.clone(), Reason::Format)),
            ..Problem::default()
        });
    }
    if problems.len() > 1 && project.flags.solver.is_some() {
        bail!(
            "{} has cases for {}; name the one to judge as a source file",
            show_path(folder),
            count(problems.len(), "source")
        );
    }
    Ok(problems)
}

fn contest_problems(
    contest: Contest,
    whole: &Problem,
    programs: &[PathBuf],
    named: Option<&PathBuf>,
) -> Result<Vec<Problem>> {
    let mut problems = Vec::new();
    for (name, ids) in contest {
        let mut sources = named.map_or(programs, std::slice::from_ref).to_vec();
        sources.retain(|path| stem(path) == name);
        if named.is_some() && sources.is_empty() {
            continue;
        }
        let source = Ambiguity::check(OpenChoice::Solver, sources)?;
        problems.push(Problem {
            skip: source
                .is_none()
                .then(|| format!("no source is named {name}")),
            solver: source.map(|source| (source, Reason::ProblemName)),
            name: format!("{}{name}", whole.prefix),
            only: Some(ids),
            ..whole.clone()
        });
    }
    Ok(problems)
}
