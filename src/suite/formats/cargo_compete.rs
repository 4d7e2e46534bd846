//! The cases that cargo-compete keeps for `src/bin/a.rs`, in `testcases/a.yml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::format::{Draft, DraftCase, Format, Request};
use super::yaml;
use crate::config::{Equality, IcpcFlags, PackageOptions};
use crate::suite::names;
use crate::suite::search::Search;
use crate::text::{RealPath, show_path};

pub struct CargoCompete;

#[derive(Deserialize)]
struct TestSuiteYaml {
    #[serde(rename = "type")]
    kind: String,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Match>,
    #[serde(default)]
    cases: Vec<CaseYaml>,
    #[serde(default)]
    extend: Vec<Extension>,
}

#[derive(Deserialize)]
enum Match {
    Exact,
    Lines,
    SplitWhitespace,
    Float {
        relative_error: Option<f64>,
        absolute_error: Option<f64>,
    },
    Checker(IgnoredAny),
}

#[derive(Deserialize)]
struct CaseYaml {
    name: Option<String>,
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
}

#[derive(Deserialize)]
struct Extension {
    /// A folder of `in/` and `out/`. The judge's own full data has none.
    path: Option<PathBuf>,
}

pub fn source_of(file: &Path) -> Option<PathBuf> {
    let folder = file
        .parent()
        .filter(|folder| folder.ends_with("testcases"))?;
    let name = file.file_name()?.to_str()?.strip_suffix(".yml")?;
    Some(folder.with_file_name(format!("src/bin/{name}.rs")))
        .filter(|_| yaml::has_key(file, &["type"]))
}

impl Format for CargoCompete {
    fn data_folder(&self, file: &Path) -> Option<PathBuf> {
        source_of(file).map(|_| file.into())
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let path = request.folder;
        let file: TestSuiteYaml =
            yaml::read(path)?.with_context(|| format!("{} is empty", show_path(path)))?;
        if file.kind != "Batch" {
            return Ok(Draft::refusal(
                path,
                "only problems of the type Batch are read; talk to the solver with `harness try`",
            ));
        }
        let comparison = match file.matching.unwrap_or(Match::Lines) {
            Match::Exact => Equality::Exact,
            Match::Lines => Equality::Lines,
            Match::SplitWhitespace => Equality::Tokens,
            Match::Float {
                relative_error,
                absolute_error,
            } => Equality::Icpc(IcpcFlags {
                case_sensitive: true,
                space_change_sensitive: false,
                absolute: absolute_error,
                relative: relative_error,
            }),
            Match::Checker(_) if request.options.checker.is_some() => Equality::Lines,
            Match::Checker(_) => {
                return Ok(Draft::refusal(
                    path,
                    "its checker is a shell command; give one as a program, with --checker",
                ));
            }
        };
        let mut draft = Draft::default();
        draft.defaults.package = Some(PackageOptions {
            equality: Some(comparison),
            ..PackageOptions::default()
        });
        if let Some(text) = &file.timelimit {
            // It writes 2.5 s as `2s 500ms`.
            let parts = text.split_whitespace().map(crate::text::units::parse_time);
            let time = parts.sum::<Result<_, _>>().map_err(anyhow::Error::msg);
            let time = time.with_context(|| format!("{}: `timelimit`", show_path(path)))?;
            draft.defaults.time_limit = Some(crate::config::Time(time));
        }
        for (nth, CaseYaml { name, input, out }) in (1..).zip(file.cases) {
            let is_new = |name: &String| draft.cases.iter().all(|case| case.id != *name);
            let id = name.filter(is_new).unwrap_or(nth.to_string());
            draft
                .cases
                .push(DraftCase::pasted(id, path, &input, out.as_deref()));
        }
        for folder in file
            .extend
            .into_iter()
            .filter_map(|extension| extension.path)
        {
            let folder = path.with_file_name(folder);
            let found = Search {
                folder: &folder,
                parse: &names::read,
                enter: &|_| true,
            }
            .run()?;
            draft.linked.extend(folder.real_path());
            for mut case in found.pairs.into_iter().map(DraftCase::from) {
                case.id.insert_str(0, "more/");
                draft.cases.push(case);
            }
        }
        Ok(draft)
    }
}
