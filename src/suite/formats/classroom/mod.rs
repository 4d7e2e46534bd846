//! The test lists of GitHub Classroom (`classroom.yml` and `autograding.json`) and of Classroom 50 (`tests.json`).

mod installs;
mod step;
mod workflow;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use self::installs::Installs;
use self::step::{BUNDLE, ListedStep};
use super::companions::files_in;
use super::format::{Draft, Format, Request};
use crate::suite::case::Content;
use crate::text::{has_word, read_text, show_path};

const PLACES: [&str; 5] = [
    ".github/classroom/autograding.json",
    "autograding.json",
    "tests.json",
    ".github/workflows/classroom.yml",
    ".github/workflows/classroom.yaml",
];

pub struct Classroom;

fn tests_in(json: &Value) -> Option<&Vec<Value>> {
    let tests = json.get("tests").unwrap_or(json).as_array()?;
    tests
        .iter()
        .any(|test| test.get("run").is_some())
        .then_some(tests)
}

fn parse(path: &Path) -> Result<Value> {
    if path.metadata()?.len() > 16 << 20 {
        bail!("it is over 16 MiB");
    }
    Ok(serde_json::from_str(&read_text(path)?)?)
}

/// The lists that `path` is or holds. One that is damaged is known by its name.
fn lists_at(path: &Path) -> impl Iterator<Item = PathBuf> {
    let is_list = move |file: &PathBuf| match file.extension().and_then(|it| it.to_str()) {
        _ if !file.is_file() => false,
        Some("json") if file.ends_with("autograding.json") => true,
        Some("json") => parse(file).map_or(file == path, |json| tests_in(&json).is_some()),
        Some("yml" | "yaml") => workflow::has_graders(file),
        _ => false,
    };
    let places = PLACES.map(|place| path.join(place));
    [path.into()].into_iter().chain(places).filter(is_list)
}

fn is_workflow(list: &Path) -> bool {
    list.extension().is_some_and(|ending| ending != "json")
}

/// Each step, after the words that say where it is.
fn json_steps(path: &Path) -> Result<Vec<(String, ListedStep)>> {
    let shown = show_path(path);
    let json = parse(path).with_context(|| format!("can't read {shown}"))?;
    let tests =
        tests_in(&json).with_context(|| format!("{shown} lists no test with a `run` command"))?;
    let details = json["defaults"]["failure-details"].as_str();
    let mut steps = Vec::new();
    for (test, number) in tests.iter().zip(1..) {
        let place = format!("{shown}, test {number}");
        let mut step = ListedStep::deserialize(test).with_context(|| place.clone())?;
        step.failure_details = step.failure_details.or(details.map(Into::into));
        steps.push((place, step));
    }
    Ok(steps)
}

/// The repository that a list of GitHub's lies in. Classroom 50 keeps its list apart from the template.
fn template_of(list: &Path) -> Option<PathBuf> {
    let github = list.ancestors().take(3).find(|it| it.ends_with(".github"));
    let inside = github.or(list.ends_with("autograding.json").then_some(list))?;
    Some(inside.parent()?.into())
}

impl Format for Classroom {
    fn data_folder(&self, folder: &Path) -> Option<PathBuf> {
        lists_at(folder).next()
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let path = request.data;
        let mut draft = Draft {
            in_order: true,
            descriptions: vec![path.into()],
            template: template_of(path),
            ..Draft::default()
        };
        if let Some(other) =
            lists_at(request.folder).find(|it| is_workflow(it) != is_workflow(path))
        {
            bail!(
                "{} and {} both list tests; name the one that counts, in place of the folder",
                show_path(path),
                show_path(&other)
            );
        }
        let steps = match is_workflow(path) {
            true => workflow::steps(path, &mut draft.warnings)?,
            false => json_steps(path)?,
        };
        let mut installs = Installs::of(draft.template.clone());
        let mut uses = HashMap::new();
        for (place, step) in &steps {
            let mut case = step.case(path, &mut installs).context(place.clone())?;
            if let (true, Ok(data)) = (step.text().contains(BUNDLE), &mut case.data) {
                data.invocation.shared = bundle(request, step, &steps)?;
            }
            let fixtures = step.input_file.iter().chain(&step.expected_file);
            let fixtures = fixtures.map(|name| path.with_file_name(name));
            draft.descriptions.extend(fixtures);
            let used = uses.entry(case.id.clone()).or_insert(0);
            *used += 1;
            if *used > 1 {
                case.id += &format!(" ({used})");
            }
            draft.cases.push(case);
        }
        // Where any test has points, one with none is worth nothing.
        if draft.cases.iter().any(|case| case.about.points.is_some()) {
            for case in &mut draft.cases {
                case.about.points.get_or_insert_default();
            }
        }
        draft.defaults.memory_limit = "2048".parse().ok();
        draft.defaults.setup = installs.setup();
        draft.warnings.extend(installs.warnings());
        Ok(draft)
    }
}

/// The teacher's files beside the list, for `step`. Where the class may lie among them, it gets only those that it names.
fn bundle(
    request: &Request,
    step: &ListedStep,
    steps: &[(String, ListedStep)],
) -> Result<Vec<(String, Content)>> {
    let folder = request.data.parent().unwrap_or(request.data);
    let private = request.options.private_paths();
    let only_named = request.project.starts_with(folder);
    let text_of = |hidden: bool| {
        let steps = steps.iter().filter(|(_, it)| it.is_hidden() == hidden);
        String::from_iter(steps.map(|(_, it)| it.text() + "\n"))
    };
    let (hidden, public) = (text_of(true), text_of(false));
    let command = step.text();
    let mut files = files_in(Some(&folder.into()))?;
    files.retain(|(name, path)| {
        let first = name.split('/').next().unwrap_or_default();
        let is_named = command.contains(&format!("/{first}"));
        let is_private = private
            .iter()
            .any(|private| path.starts_with(private) && !folder.starts_with(private));
        let is_hiddens = |word: &str| has_word(&hidden, word) && !has_word(&public, word);
        let is_kept_back = !step.is_hidden() && (is_hiddens(name) || is_hiddens(first));
        let is_data = path != request.data && !name.starts_with('.');
        is_data && !is_private && !is_kept_back && (!only_named || is_named)
    });
    let in_bundle = |(name, path)| (format!(".bundle/{name}"), Content::Raw(path));
    Ok(files.into_iter().map(in_bundle).collect())
}
