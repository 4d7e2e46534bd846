//! The cases that the editor extension cph keeps for one source, in `.cph/.SOURCE_MD5.prob`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::format::{Draft, DraftCase, Format, Request};
use crate::config::{Equality, PackageOptions};
use crate::suite::posted::Posted;
use crate::text::{read_text, show_path};

pub struct Cph;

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

impl Format for Cph {
    fn data_folder(&self, file: &Path) -> Option<PathBuf> {
        source_of(file).map(|_| file.into())
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let file = request.folder;
        let read = || anyhow::Ok(serde_json::from_str::<Posted>(&read_text(file)?)?);
        let problem = read().with_context(|| format!("can't read {}", show_path(file)))?;
        if problem.interactive && request.options.interactor.is_none() {
            return Ok(Draft::refusal(
                file,
                "the problem is interactive; give its --interactor, or talk to the solver with `harness try`",
            ));
        }
        let mut draft = Draft::default();
        (draft.defaults.time_limit, draft.defaults.memory_limit) = problem.limits();
        draft.defaults.package = Some(PackageOptions {
            equality: Some(Equality::LineTokens),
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
