//! From PATH arguments, or the problems in a learner's folder, to a selection of suites.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::finder::{Finder, Problem};
use super::link_to_problem::Links;
use super::project::Project;
use super::roots::{self, CasesRoot};
use crate::config::{Equality, Matching, RunOptions};
use crate::model::Reason;
use crate::suite::{Selection, Suite};
use crate::text::show_path;

/// The cases that the PATHs, `--filter` and `--exclude` select. There is at least one. Where a suite
/// is incomplete, selecting is left until its cases are known.
pub fn at_paths(project: &Project, paths: &[PathBuf], links: Links) -> Result<Selection> {
    let config = &project.config;
    let reason = match (paths, &config.layout.cases) {
        ([_, ..], _) => Reason::CommandLine,
        ([], Some(_)) => Reason::Settings,
        ([], None) => Reason::Default,
    };
    let mut finder = Finder::new(project, reason, links);
    let roots = roots::gather(paths, config, &mut finder.selection)?;
    let mut by_root = roots
        .iter()
        .map(|root| finder.search(root))
        .collect::<Result<Vec<_>>>()?;
    tell_apart(&roots, &mut by_root);
    let selection = Selection {
        suites: by_root.into_iter().flatten().collect(),
        ..finder.selection
    };
    let places = roots
        .iter()
        .flat_map(|root| &root.wanted)
        .map(|path| show_path(path))
        .collect::<Vec<_>>()
        .join(", ");
    settle(selection, places, &project.options)
}

/// The id and the input of each case at `place`, in a learner's folder.
pub fn cases_at(project: &Project, place: &Path) -> Result<Vec<(String, PathBuf)>> {
    let problem = Problem {
        place: place.into(),
        ..Problem::default()
    };
    let suite = Finder::new(project, Reason::Found, Links::None).problem(&problem)?;
    Ok(suite
        .cases
        .into_iter()
        .map(|case| (case.id, case.path))
        .filter(|(id, _)| !id.is_empty())
        .collect())
}

/// A suite for each problem in a learner's folder.
pub fn of_problems(project: &Project, problems: &[Problem]) -> Result<Selection> {
    let mut finder = Finder::new(project, Reason::Found, Links::All);
    let links: Vec<_> = problems.iter().filter_map(|it| it.link.as_ref()).collect();
    finder.linker.archive.look_up(&links)?;
    let suites = problems
        .iter()
        .map(|problem| finder.problem(problem))
        .collect::<Result<_>>()?;
    finder.selection.warnings.sort();
    finder.selection.warnings.dedup();
    let selection = Selection {
        suites,
        is_found: true,
        ..finder.selection
    };
    settle(selection, "this folder".into(), &project.options)
}

fn settle(mut selection: Selection, places: String, run: &RunOptions) -> Result<Selection> {
    if selection.suites.is_empty() {
        let warnings: String = selection
            .warnings
            .iter()
            .map(|warning| format!("\n{warning}"))
            .collect();
        bail!(
            "there are no cases in {places}; add a pair such as 1.in and 1.out, or set `input-pattern` and `answer-pattern`{warnings}"
        );
    }
    selection.places = places;
    if !selection.suites.iter().any(Suite::is_incomplete) {
        selection.select(run)?;
    }
    if selection.cases().any(|(_, case)| {
        matches!(
            case.rules.matching,
            Matching::Whole(Equality::Tolerance(1.0..))
                | Matching::Numbers(1.0..)
                | Matching::Json(1.0..)
                | Matching::AnyOrder(1.0..)
        )
    }) {
        selection.warnings.push(
            "a tolerance of 1 or more accepts almost any decimal number; for six places, write 1e-6".into(),
        );
    }
    Ok(selection)
}

/// Puts their PATH's name before the ids of roots that would collide.
fn tell_apart(roots: &[CasesRoot], by_root: &mut [Vec<Suite>]) {
    if roots.len() < 2 {
        return;
    }
    let names = |suites: &Vec<Suite>| -> HashSet<(bool, String)> {
        let ids = suites
            .iter()
            .flat_map(|suite| &suite.cases)
            .map(|case| (false, case.id.clone()));
        ids.chain(suites.iter().map(|suite| (true, suite.name.clone())))
            .collect()
    };
    let all: Vec<_> = by_root.iter().map(names).collect();
    for (index, (root, suites)) in roots.iter().zip(by_root).enumerate() {
        let others = || (0..roots.len()).filter(|&other| other != index);
        if others().all(|other| all[other].is_disjoint(&all[index])) {
            continue;
        }
        let parts: Vec<_> = root.folder.iter().collect();
        let mut endings = (0..parts.len())
            .rev()
            .map(|start| parts[start..].iter().collect::<PathBuf>());
        let label =
            endings.find(|ending| others().all(|other| !roots[other].folder.ends_with(ending)));
        let label = label.unwrap_or_default().to_string_lossy().into_owned();
        for suite in suites {
            suite.name = if suite.folder == root.folder {
                label.clone()
            } else {
                format!("{label}/{}", suite.name)
            };
            suite
                .cases
                .iter_mut()
                .for_each(|case| case.id = format!("{label}/{}", case.id));
        }
    }
}
