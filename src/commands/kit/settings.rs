//! The kit's `harness.toml`: the teacher's, without what is private.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::{Table, Value};

use super::files::public;
use crate::build::files_named_by;
use crate::resolve::Project;
use crate::suite::{Hiding, Part, Suite};
use crate::text::{name_below, read_text};

pub fn settings(project: &Project, suites: &[&Suite]) -> Result<Table> {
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
pub fn publish_options(table: &mut Table, suites: &[&Suite], folder: &Path) {
    for key in ["solver", "against", "wrong", "submission"] {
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
        // A folder that is all hidden is not in the kit.
        let is_public =
            |(name, _): &(String, _)| suites[0].teacher.hidden.get(name) != Some(&Hiding::Absent);
        let has_public =
            |path: &&PathBuf| files_named_by(path).is_ok_and(|it| it.iter().any(is_public));
        let folders = suites[0].settings.assignment.provide.iter();
        let folders = folders.filter(has_public).flat_map(std::path::absolute);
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
        add_test_points(table, suites);
    }
}

/// A kit has no solution whose run could show what the runner's tests are worth, so each gets a group that says it.
fn add_test_points(table: &mut Table, suites: &[&Suite]) {
    for case in suites.iter().flat_map(|suite| public(suite)) {
        if let (Some(Part::UnitTest(id)), Some(points), None) =
            (&case.part, case.about.points, case.group)
            && let Value::Table(groups) = table.entry("group").or_insert(Table::new().into())
        {
            let group = Table::from_iter([("points".into(), points.as_f64().into())]);
            groups.insert(id.clone(), group.into());
        }
    }
}
