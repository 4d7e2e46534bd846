//! Finds the folders that are linked to a problem: the one that the user is in, or all below it.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::finder::Problem;
use super::project::Project;
use super::roots::{CASE_FOLDERS, subfolders};
use super::solver::{candidates_in, named_helpers};
use super::source::{has_helper_name, paths_in};
use super::suites::cases_at;
use crate::build::FOREIGN;
use crate::config::{Config, LEETCODE, PROGRAMMERS, ProblemId};
use crate::model::Reason;
use crate::suite::statement::{Statement, readme_in};
use crate::suite::{is_package, kept_by_tools};
use crate::text::{RealPath, name_below, show_path, with_plain_spaces};

const DEEPEST: usize = 8;
const MOST_FOLDERS: usize = 100_000;

/// The problem that the folder's own `harness.toml` names, or else its README.
pub fn problem_of(folder: &Path) -> Result<Option<(ProblemId, Reason)>> {
    if let Some(named) = Config::in_folder(folder)?.and_then(|config| config.top.problem) {
        return Ok(named.0.map(|id| (id, Reason::Settings)));
    }
    Ok(Statement::in_folder(folder).map(|statement| (statement.problem, Reason::Format)))
}

/// One problem for each solution in a linked folder.
pub fn solutions(project: &Project, folder: &Path, id: &ProblemId, prefix: &str) -> Vec<Problem> {
    let folder_name = name_below(folder.parent().unwrap_or(folder), folder);
    let mut whole = Problem {
        name: prefix
            .strip_suffix('/')
            .map_or(with_plain_spaces(&folder_name), Into::into),
        place: folder.into(),
        prefix: prefix.into(),
        link: Some(id.clone()),
        ..Problem::default()
    };
    let named = project.named_source();
    if named.is_none() && project.top_options().solver.is_some() {
        return vec![whole];
    }
    let sources = named.map_or_else(|| sources_in(project, folder, id), |named| vec![named]);
    if sources.is_empty() {
        whole.lacks_source = true;
        return vec![whole];
    }
    let kept = kept_by_tools(folder);
    let of_source = |source: &PathBuf| {
        let mut problem = whole.clone();
        problem.solver = Some((source.clone(), Reason::LinkedFolder));
        if sources.len() > 1 {
            problem.name = format!("{prefix}{}", with_plain_spaces(&name_below(folder, source)));
            problem.prefix = format!("{}/", problem.name);
        }
        problem.tool_file = kept
            .iter()
            .find(|(own, _)| own == source)
            .map(|(_, file)| file.clone());
        problem
    };
    sources.iter().map(of_source).collect()
}

/// A function has no `main`, so on those sites each source counts.
fn sources_in(project: &Project, folder: &Path, id: &ProblemId) -> Vec<PathBuf> {
    if ![LEETCODE, PROGRAMMERS].contains(&&*id.site) {
        return candidates_in(project, folder);
    }
    let helpers = named_helpers(project);
    let mut paths = paths_in(folder, &project.languages);
    paths.retain(|path| {
        !has_helper_name(path) && !path.real_path().is_ok_and(|it| helpers.contains(&it))
    });
    paths
}

/// Every problem in and below `top`, if any there is linked. Their names start from `base`.
pub fn at_or_below(project: &Project, top: &Path, base: &Path) -> Result<Vec<Problem>> {
    let (mut linked, mut unlinked) = (Vec::new(), Vec::new());
    let mut pending = vec![(top.to_path_buf(), 0)];
    for seen in 0.. {
        let Some((folder, depth)) = pending.pop() else {
            break;
        };
        if seen == MOST_FOLDERS {
            bail!(
                "{} has over {MOST_FOLDERS} folders; run from the one with your problems",
                show_path(top)
            );
        }
        let prefix = match name_below(base, &folder) {
            name if folder == base || name.is_empty() => String::new(),
            name => with_plain_spaces(&name) + "/",
        };
        if let Some((id, _)) = problem_of(&folder)? {
            linked.extend(solutions(project, &folder, &id, &prefix));
            continue;
        }
        // A folder that can't be listed holds nothing that we could judge.
        let mut inner = subfolders(&folder).unwrap_or_default();
        inner.retain(|it| depth < DEEPEST && may_hold_problems(it));
        pending.extend(inner.into_iter().rev().map(|inner| (inner, depth + 1)));
        if depth > 0 {
            unlinked.push((folder, prefix));
        }
    }
    // Beside linked problems, these are problems too, and must not be left out in silence.
    for (folder, prefix) in unlinked
        .iter()
        .filter(|_| !linked.is_empty())
        .collect::<Vec<_>>()
    {
        linked.extend(unlinked_problem(project, folder, prefix)?);
    }
    Ok(linked)
}

fn may_hold_problems(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default();
    let is_foreign = FOREIGN
        .iter()
        .chain(CASE_FOLDERS)
        .any(|other| name == *other);
    !is_foreign && !name.as_encoded_bytes().starts_with(b".") && !folder.is_symlink()
}

fn unlinked_problem(project: &Project, folder: &Path, prefix: &str) -> Result<Option<Problem>> {
    let sources = candidates_in(project, folder);
    if sources.is_empty() || is_package(folder) {
        return Ok(None);
    }
    let mut problem = Problem {
        name: prefix.trim_end_matches('/').into(),
        place: folder.into(),
        prefix: prefix.into(),
        ..Problem::default()
    };
    let has_cases = !cases_at(project, folder)?.is_empty();
    match (&sources[..], has_cases) {
        ([only], true) => problem.solver = Some((only.clone(), Reason::OnlyCandidate)),
        (_, true) => {
            problem.skip = Some("it has several programs; judge it from its own folder".into())
        }
        (_, false) if readme_in(folder).is_none() => return Ok(None),
        (_, false) => {
            problem.skip = Some(
                "its README links to no problem that we know; paste a case with `harness add`"
                    .into(),
            );
        }
    }
    Ok(Some(problem))
}
