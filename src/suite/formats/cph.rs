//! The cases that the editor extension cph keeps for one source, in `.cph/.SOURCE_MD5.prob`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::format::{Draft, DraftCase, Format, Request};
use crate::config::{Matching, PackageOptions, Protocol, Spec};
use crate::suite::posted::Posted;
use crate::text::{read_text, show, show_path};

pub struct Cph;

/// The paths are those of the author's machine.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProblemFile {
    #[serde(flatten)]
    problem: Posted,
    src_path: Option<String>,
    custom_checker_path: Option<String>,
}

/// The source that the file is for. The hash is of a path on its author's machine.
pub fn source_of(file: &Path) -> Option<PathBuf> {
    let folder = file
        .parent()
        .filter(|folder| folder.file_name() == Some(".cph".as_ref()))?;
    let (name, _) = file
        .file_name()?
        .to_str()?
        .strip_suffix(".prob")?
        .rsplit_once('_')?;
    Some(folder.with_file_name(name.trim_start_matches('.')))
}

/// The checker is where it was from the source, if the folder has moved, or else where it was.
fn find_checker(written: &str, old_source: Option<&str>, source: &Path) -> Option<PathBuf> {
    let checker = written.replace('\\', "/");
    let old_source = old_source.unwrap_or(written).replace('\\', "/");
    let old_folder = Path::new(&old_source).parent()?;
    let moved = Path::new(&checker).strip_prefix(old_folder).ok();
    let places = moved.into_iter().chain([Path::new(written)]);
    places
        .map(|place| source.with_file_name("").join(place))
        .find(|path| path.is_file())
}

impl Format for Cph {
    fn data_folder(&self, file: &Path) -> Option<PathBuf> {
        source_of(file).map(|_| file.into())
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let file = request.folder;
        let read = || anyhow::Ok(serde_json::from_str::<ProblemFile>(&read_text(file)?)?);
        let ProblemFile {
            problem,
            src_path,
            custom_checker_path,
        } = read().with_context(|| format!("can't read {}", show_path(file)))?;
        if problem.interactive && request.options.interactor.is_none() {
            return Ok(Draft::refusal(
                file,
                "the problem is interactive; give its --interactor, or talk to the solver with `harness try`",
            ));
        }
        let mut draft = Draft::default();
        let checker = custom_checker_path.as_deref().unwrap_or_default().trim();
        if !checker.is_empty() && !request.options.says_how_to_compare() {
            let source = source_of(file).unwrap_or_default();
            let Some(path) = find_checker(checker, src_path.as_deref(), &source) else {
                let reason = format!(
                    "its checker {} is not there. To name a copy, add --checker FILE --protocol cph. To judge without it, add --compare lines",
                    show(checker)
                );
                return Ok(Draft::refusal(file, &reason));
            };
            draft.options.checker = Some(Spec::of_file(&path));
            draft.options.protocol = Some(Protocol::Cph);
        }
        (draft.defaults.time_limit, draft.defaults.memory_limit) = problem.limits();
        draft.defaults.package = Some(PackageOptions {
            matching: Some(Matching::TrimmedLines),
            ..PackageOptions::default()
        });
        // It starts each problem with an empty case.
        let tests = (1..)
            .zip(problem.tests)
            .filter(|(_, test)| !(test.input.is_empty() && test.output.is_empty()));
        for (nth, test) in tests {
            let answer = Some(&*test.output).filter(|text| !text.trim().is_empty());
            draft.cases.push(DraftCase::pasted(
                nth.to_string(),
                file,
                &test.input,
                answer,
            ));
        }
        Ok(draft)
    }
}
