//! The cases that cargo-compete keeps for `src/bin/a.rs`, in `testcases/a.yml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::format::{Draft, DraftCase, Format, OwnRules, Request};
use super::yaml;
use crate::config::{Equality, IcpcFlags, Matching, PackageOptions, SuiteOptions, Time};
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
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Match>,
}

#[derive(Deserialize)]
struct Extension {
    /// A folder of `in/` and `out/`. The judge's own full data has none.
    path: Option<PathBuf>,
    timelimit: Option<String>,
    #[serde(rename = "match")]
    matching: Option<Match>,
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
        if file.has_checker() && request.options.checker.is_none() {
            return Ok(Draft::refusal(
                path,
                "its checker is a shell command; give one as a program, with --checker",
            ));
        }
        let mut draft = Draft {
            defaults: options(&file.timelimit, &file.matching, path)?,
            ..Draft::default()
        };
        let own_rules = |timelimit: &Option<String>, matching: &Option<Match>| {
            if timelimit.is_none() && matching.is_none() {
                return Ok(OwnRules::None);
            }
            let mut own = options(timelimit, matching, path)?;
            // Like the file's limit, a case's gives way to the user's.
            if request.options.time_limit.is_some() {
                own.time_limit = None;
            }
            anyhow::Ok(OwnRules::Format(own.into()))
        };
        for (nth, own) in (1..).zip(file.cases) {
            let is_new = |name: &String| draft.cases.iter().all(|case| case.id != *name);
            let id = own.name.filter(is_new).unwrap_or(nth.to_string());
            let mut case = DraftCase::pasted(id, path, &own.input, own.out.as_deref());
            case.rules = own_rules(&own.timelimit, &own.matching)?;
            draft.cases.push(case);
        }
        for extension in file.extend {
            let Some(folder) = extension.path else {
                continue;
            };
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
                case.rules = own_rules(&extension.timelimit, &extension.matching)?;
                draft.cases.push(case);
            }
        }
        Ok(draft)
    }
}

impl TestSuiteYaml {
    fn has_checker(&self) -> bool {
        let of_cases = self.cases.iter().map(|case| &case.matching);
        let of_folders = self.extend.iter().map(|folder| &folder.matching);
        let mut all = of_cases.chain(of_folders).chain([&self.matching]);
        all.any(|matching| matches!(matching, Some(Match::Checker(_))))
    }
}

impl Match {
    fn equality(&self) -> Equality {
        match *self {
            Self::Exact => Equality::Exact,
            // The user's checker stands in for the shell command.
            Self::Lines | Self::Checker(_) => Equality::Lines,
            Self::SplitWhitespace => Equality::Tokens,
            Self::Float {
                relative_error,
                absolute_error,
            } => Equality::Icpc(IcpcFlags {
                case_sensitive: true,
                space_change_sensitive: false,
                absolute: absolute_error,
                relative: relative_error,
            }),
        }
    }
}

/// Of the two keys that the file, a case and a folder of cases can each have.
fn options(
    timelimit: &Option<String>,
    matching: &Option<Match>,
    file: &Path,
) -> Result<SuiteOptions> {
    let mut options = SuiteOptions::default();
    if let Some(matching) = matching {
        options.package = Some(PackageOptions {
            matching: Some(Matching::Whole(matching.equality())),
            ..PackageOptions::default()
        });
    }
    if let Some(text) = timelimit {
        // It writes 2.5 s as `2s 500ms`.
        let parts = text.split_whitespace().map(crate::text::units::parse_time);
        let time = parts.sum::<Result<_, _>>().map_err(anyhow::Error::msg);
        let time = time.with_context(|| format!("{}: `timelimit`", show_path(file)))?;
        options.time_limit = Some(Time(time));
    }
    Ok(options)
}
