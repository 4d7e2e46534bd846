//! An ICPC problem package, in the legacy or the 2025-09 format.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde::de::IgnoredAny;
use walkdir::WalkDir;

use super::format::{Draft, DraftCase, Format, OwnRules, Request};
use super::yaml::{self, WordList};
use crate::config::{
    GroupOptions, Pattern, Patterns, Protocol, Size, Spec, SuiteOptions, Time, Words,
};
use crate::suite::case::Secrecy;
use crate::suite::names;
use crate::suite::search::Search;
use crate::text::{read_text, show, show_path};

/// Keys that have no bearing on a verdict.
#[rustfmt::skip]
const DESCRIPTIVE: &[&str] = &[
    "problem_format_version", "name", "uuid", "version", "author", "credits", "source", "source_url",
    "license", "rights_owner", "embargo_until", "keywords", "input_validator_flags",
    "input_validator_args", "hint", "description", "input_visualizer_args", "output_visualizer_args",
    "allow_file_writing",
];
const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
const GROUPS: [&str; 2] = ["sample", "secret"];

type OtherKeys = BTreeMap<String, IgnoredAny>;

/// `problem.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Problem {
    r#type: WordList,
    validation: WordList,
    validator_flags: WordList,
    limits: Option<Limits>,
    #[serde(flatten)]
    others: OtherKeys,
}

#[derive(Default, Deserialize)]
struct Limits {
    time_limit: Option<Time>,
    memory: Option<Size>,
    output: Option<Size>,
    validation_time: Option<Time>,
    validation_memory: Option<Size>,
    #[serde(flatten)]
    others: OtherKeys,
}

/// A group's file, or one case's.
#[derive(Default, Deserialize)]
#[serde(default)]
struct TestData {
    output_validator_args: Option<WordList>,
    output_validator_flags: Option<WordList>,
    args: WordList,
    full_feedback: Option<bool>,
    #[serde(flatten)]
    others: OtherKeys,
}

pub struct Icpc;

impl Format for Icpc {
    fn data_folder(&self, folder: &Path) -> Option<PathBuf> {
        let data = folder.join("data");
        (folder.join("problem.yaml").is_file() && data.is_dir()).then_some(data)
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let (folder, path) = (request.folder, request.folder.join("problem.yaml"));
        let shown = show_path(&path);
        let mut draft = find_cases(request.data)?;
        let mut problem: Problem = yaml::read(&path)?.unwrap_or_else(|| {
            draft.warnings.push(format!(
                "{shown} is empty, so every setting is a default; restore it"
            ));
            Problem::default()
        });
        let groups = group_files(request.data)?;
        let unsupported = problem.unsupported(folder, &groups);
        if !unsupported.is_empty() {
            let list = show(unsupported.join(", "));
            draft.warnings.push(format!(
                "{shown}: not supported, and so not applied: {list}"
            ));
        }
        draft.options = problem.options(folder)?;
        draft.descriptions = groups
            .keys()
            .cloned()
            .chain([path.clone(), folder.join(".timelimit")])
            .collect();
        if draft.options.time_limit.is_none() {
            draft.warnings.push(format!(
                "{shown} gives no time limit, and there is no .timelimit; -t sets one"
            ));
        }
        for group in GROUPS {
            if draft
                .cases
                .iter()
                .any(|case| case.id.split('/').next() == Some(group))
            {
                draft
                    .options
                    .group
                    .insert(group.into(), GroupOptions::default());
            }
        }
        let usable = problem.add_validator(folder, &mut draft.options);
        for case in &mut draft.cases {
            let settled = match &usable {
                Ok(()) => settle_case(case, &groups, &draft.options),
                Err(error) => Err(anyhow!("{shown}: {error}")),
            };
            if let Err(error) = settled {
                case.data = Err(format!("{error:#}"));
            }
        }
        Ok(draft)
    }

    fn answer_path(&self, _: &Path, input: &Path, _: Option<&Patterns>) -> Option<PathBuf> {
        Some(input.with_extension("ans"))
    }
}

fn find_cases(data: &Path) -> Result<Draft> {
    let pattern = |ending: &str| Pattern((String::new(), ending.into()));
    let patterns = (pattern(".in"), Some(pattern(".ans")));
    let parse = |path: &str| {
        if path.contains(".files/") {
            None
        } else {
            names::read_by_pattern(path, &patterns)
        }
    };
    let enter = |folder: &Path| GROUPS.iter().any(|group| folder.ends_with(group));
    Ok(Search {
        folder: data,
        parse: &parse,
        enter: &enter,
    }
    .run()?
    .into())
}

/// By their paths.
fn group_files(data: &Path) -> Result<BTreeMap<PathBuf, TestData>> {
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(data).follow_links(true).into_iter().flatten() {
        if GROUP_FILES.iter().any(|name| entry.file_name() == *name) {
            files.insert(
                entry.path().into(),
                yaml::read(entry.path())?.unwrap_or_default(),
            );
        }
    }
    Ok(files)
}

impl Problem {
    fn kinds(&self) -> impl Iterator<Item = &str> {
        self.r#type
            .0
            .iter()
            .chain(&self.validation.0)
            .map(String::as_str)
    }

    fn is(&self, kind: &str) -> bool {
        self.kinds().any(|one| one == kind)
    }

    fn unsupported(&self, folder: &Path, groups: &BTreeMap<PathBuf, TestData>) -> Vec<String> {
        let unknown = |keys: &OtherKeys| -> Vec<String> {
            keys.keys()
                .filter(|key| !DESCRIPTIVE.contains(&key.as_str()))
                .cloned()
                .collect()
        };
        let mut all = unknown(&self.others);
        let limits = self
            .limits
            .iter()
            .flat_map(|limits| unknown(&limits.others));
        all.extend(limits.map(|key| format!("limits.{key}")));
        if self.is("scoring") || self.is("score") {
            all.push("its own scoring (each case passes or fails)".into());
        }
        for name in ["include", "graders", "static_validator"] {
            if folder.join(name).exists() {
                all.push(format!("{name}/"));
            }
        }
        all.extend(
            groups
                .values()
                .flat_map(|group| unknown(&group.others))
                .collect::<BTreeSet<_>>(),
        );
        all
    }

    fn options(&mut self, folder: &Path) -> Result<SuiteOptions> {
        let mut limits = self.limits.take().unwrap_or_default();
        let beside = folder.join(".timelimit");
        if limits.time_limit.is_none() && beside.is_file() {
            let time = read_text(&beside)?
                .parse()
                .map_err(|error| anyhow!("{}: {error}", show_path(&beside)))?;
            limits.time_limit = Some(time);
        }
        Ok(SuiteOptions {
            protocol: Some(Protocol::Icpc),
            checker_args: Some(Words(self.validator_flags.0.clone())),
            time_limit: limits.time_limit,
            // Where the package is silent, these are the format's typical defaults.
            memory_limit: limits.memory.or("2048".parse().ok()),
            output_limit: limits.output,
            checker_time_limit: limits.validation_time.or("60".parse().ok()),
            checker_memory_limit: limits.validation_memory,
            ..SuiteOptions::default()
        })
    }

    fn add_validator(&self, folder: &Path, options: &mut SuiteOptions) -> Result<()> {
        let judged = [
            "pass-fail",
            "scoring",
            "interactive",
            "default",
            "custom",
            "score",
        ];
        if let Some(kind) = self.kinds().find(|kind| !judged.contains(kind)) {
            bail!("problems of the type {} are not supported", show(kind));
        }
        let role = if self.is("interactive") {
            &mut options.interactor
        } else {
            &mut options.checker
        };
        *role = validator(folder, self.is("custom") || self.is("interactive"))?;
        Ok(())
    }
}

/// Applies the case's own file and its groups'. For each key, the nearest file decides.
fn settle_case(
    case: &mut DraftCase,
    groups: &BTreeMap<PathBuf, TestData>,
    suite: &SuiteOptions,
) -> Result<()> {
    let extra = case.path.with_extension("files");
    if extra.exists() {
        bail!(
            "{}: extra files for a case are not supported",
            show_path(&extra)
        );
    }
    let own_path = case.path.with_extension("yaml");
    let own: Option<TestData> = if own_path.is_file() {
        yaml::read(&own_path)?
    } else {
        None
    };
    let group_paths = case
        .path
        .ancestors()
        .skip(1)
        .flat_map(|folder| GROUP_FILES.map(|name| folder.join(name)));
    let mut files = Vec::from_iter(own.as_ref().map(|own| (&own_path, own)));
    files.extend(group_paths.filter_map(|path| groups.get_key_value(&path)));
    // Arguments change what the solver is given, so no verdict could be trusted without them.
    if let Some((path, _)) = files.iter().find(|(_, file)| !file.args.0.is_empty()) {
        bail!("{}: `args` is not supported", show_path(path));
    }
    let full_feedback = files.iter().find_map(|(_, file)| file.full_feedback);
    if !full_feedback.unwrap_or(case.id.starts_with("sample/")) {
        case.about.secrecy = Secrecy::Secret;
    }
    let args = files.iter().find_map(|(_, file)| {
        file.output_validator_args
            .as_ref()
            .or(file.output_validator_flags.as_ref())
    });
    if let Some(WordList(args)) = args {
        let mut options = suite.clone();
        options
            .checker_args
            .get_or_insert(Words(Vec::new()))
            .0
            .extend(args.iter().cloned());
        case.rules = OwnRules::Format(options.into());
    }
    Ok(())
}

/// A legacy package's validator counts only if `problem.yaml` calls for it.
fn validator(folder: &Path, called_for: bool) -> Result<Option<Spec>> {
    let mut path = folder.join("output_validator");
    if visible_entries(&path).is_empty() {
        if !called_for {
            return Ok(None);
        }
        path = folder.join("output_validators");
        let shown = show_path(&path);
        match &visible_entries(&path)[..] {
            [only] => path = only.clone(),
            [] => bail!("it calls for a validator, but {shown} holds none"),
            _ => bail!(
                "{shown} holds several validators, which is not supported; name one with `checker`"
            ),
        }
    }
    if path.join("build").is_file() {
        let shown = show_path(&path.join("build"));
        bail!(
            "build scripts such as {shown} are not supported; build it, and name the result with `checker`"
        );
    }
    let starts = ["run", "__main__.py"].map(|name| path.join(name));
    let path = starts
        .into_iter()
        .find(|start| start.is_file())
        .unwrap_or(path);
    let text = path
        .strip_prefix(folder)
        .unwrap_or(&path)
        .to_string_lossy()
        .into();
    Ok(Some(Spec {
        text,
        base: folder.into(),
    }))
}

fn visible_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    visible.map(|entry| entry.path()).collect()
}
