//! A folder for each test, with `input`, `output` and `run.sh`, as in Gradescope's sample for comparing output.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::format::{Draft, DraftCase, Format, Request};
use super::yaml;
use crate::config::CompareMode;
use crate::model::Points;
use crate::suite::case::{CaseData, Channel, Command, Content, Exit, Secrecy};
use crate::text::{name_below, natural, read_text, show_path};
use crate::unpack::is_clutter;

const SCRIPT: &str = "run.sh";

pub struct TestFolders;

#[derive(Default, Deserialize)]
#[serde(default)]
struct TestSettings {
    weight: Option<f64>,
    visibility: Option<String>,
}

fn tests_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let entries = entries.filter(|it| !is_clutter(&it.file_name().to_string_lossy()));
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|kind| !kind.is_file()));
    folders.map(|entry| entry.path()).filter(|it| it.is_dir())
}

fn has_tests(folder: &Path) -> bool {
    let is_whole = |test: PathBuf| test.join("output").is_file() && test.join(SCRIPT).is_file();
    tests_in(folder).take(100).any(is_whole)
}

impl Format for TestFolders {
    fn data_folder(&self, folder: &Path) -> Option<PathBuf> {
        let places = [folder.join("test_data"), folder.into()];
        places.into_iter().find(|place| has_tests(place))
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let mut draft = Draft::default();
        for folder in tests_in(request.data) {
            if ["input", "output", SCRIPT]
                .iter()
                .any(|it| folder.join(it).exists())
            {
                draft.cases.push(case(&folder, request.data)?);
            }
        }
        draft.cases.sort_by(|a, b| natural(&a.id, &b.id));
        // The sample's own grader compares every byte.
        draft.defaults.compare = Some(CompareMode::Exact);
        Ok(draft)
    }
}

fn case(folder: &Path, tests: &Path) -> Result<DraftCase> {
    let file = |name| Some(folder.join(name)).filter(|path| path.is_file());
    let script = file(SCRIPT).unwrap_or(tests.with_file_name(SCRIPT));
    let text = read_text(&script).with_context(|| {
        format!(
            "{} has no {SCRIPT}, and no folder above it has one; add that script",
            show_path(folder)
        )
    })?;
    let mut data = CaseData::default();
    data.invocation.command = Some(Command::new(&text.replace("\r\n", "\n")).into());
    data.invocation.stdin = file("input").map(Content::File);
    data.expectation.exit = Exit::Any;
    data.expectation.outputs = vec![(Channel::Stdout, file("output").map(Content::File))];
    if let Some(path) = file("err") {
        let errors = (Channel::Stderr, Some(Content::File(path)));
        data.expectation.outputs.push(errors);
    }
    let mut case = DraftCase::new(name_below(tests, folder), folder.into(), Ok(data));
    if let Some(path) = file("settings.yml") {
        let settings: TestSettings = yaml::read(&path)?.unwrap_or_default();
        let points = settings.weight.map(Points::try_from).transpose();
        case.about.points =
            points.map_err(|fault| anyhow::anyhow!("{}: {fault}", show_path(&path)))?;
        if settings.visibility.is_some_and(|it| it != "visible") {
            case.about.secrecy = Secrecy::Hidden;
        }
    }
    Ok(case)
}
