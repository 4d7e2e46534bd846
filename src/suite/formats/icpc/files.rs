//! The keys of an ICPC package's YAML files. Real packages mix those of every draft.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use walkdir::WalkDir;

use crate::config::{Factor, Size, Time};
use crate::suite::ValidatorArgs;
use crate::suite::formats::yaml::{self, WordList};
use crate::text::{name_below, read_text, show};

pub const GROUPS: [&str; 2] = ["sample", "secret"];
/// Keys that have no bearing on a verdict.
#[rustfmt::skip]
const DESCRIPTIVE: &[&str] = &[
    "name", "uuid", "version", "author", "credits", "source", "source_url", "license", "rights_owner",
    "embargo_until", "keywords", "hint", "description", "input_visualizer_args", "output_visualizer_args",
    "allow_file_writing", "time_safety_margin", "compilation_time", "compilation_memory", "validation_output",
    "show_test_data_groups", "oj-lab-metadata",
];
const TYPES: &[&str] = &[
    "pass-fail",
    "scoring",
    "interactive",
    "multi-pass",
    "default",
    "custom",
    "score",
];

type OtherKeys = BTreeMap<String, IgnoredAny>;

/// `problem.yaml`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ProblemYaml {
    problem_format_version: Option<String>,
    r#type: WordList,
    validation: WordList,
    pub validator_flags: WordList,
    #[serde(deserialize_with = "or_default")]
    pub limits: LimitsYaml,
    pub languages: WordList,
    #[serde(deserialize_with = "or_default")]
    constants: BTreeMap<String, Constant>,
    #[serde(alias = "grading")]
    scoring: Value,
    #[serde(flatten)]
    others: OtherKeys,
}

/// A key with nothing under it is null.
fn or_default<'de, D: serde::Deserializer<'de>, T: Deserialize<'de> + Default>(
    from: D,
) -> Result<T, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Constant {
    Variants(BTreeMap<String, Value>),
    Plain(Value),
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LimitsYaml {
    pub time_limit: Option<Time>,
    pub time_resolution: Option<Time>,
    time_multiplier: Option<Factor>,
    time_multipliers: Option<BTreeMap<String, Factor>>,
    pub memory: Option<Size>,
    pub output: Option<Size>,
    /// In KiB.
    pub code: Option<f64>,
    pub validation_time: Option<Time>,
    pub validation_memory: Option<Size>,
    pub validation_passes: Option<u32>,
    #[serde(flatten)]
    others: OtherKeys,
}

/// A group's file, or one case's.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct TestData {
    pub output_validator_args: Option<WordList>,
    pub output_validator_flags: Option<WordList>,
    #[serde(alias = "input_validator_flags")]
    input_validator_args: Option<Value>,
    pub args: Option<WordList>,
    pub full_feedback: Option<bool>,
    pub max_score: Option<Value>,
    pub score_aggregation: Option<String>,
    pub require_pass: Option<WordList>,
    /// The three above, as the drafts had them.
    pub scoring: Option<DraftScoring>,
    pub on_reject: Option<String>,
    pub grader_flags: Option<WordList>,
    pub accept_score: Option<WordList>,
    pub reject_score: Option<WordList>,
    pub range: Option<WordList>,
    grading: Option<String>,
    #[serde(flatten)]
    others: OtherKeys,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DraftScoring {
    pub score: Option<Value>,
    pub aggregation: Option<String>,
    pub require_pass: Option<WordList>,
}

/// Our name for a language that the format calls `code`.
pub fn language(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        "javaalgs4" => "java",
        _ => code,
    }
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

impl ProblemYaml {
    fn kinds(&self) -> impl Iterator<Item = &str> {
        self.r#type
            .0
            .iter()
            .chain(&self.validation.0)
            .map(String::as_str)
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kinds().any(|one| one == kind)
    }

    pub fn is_legacy(&self) -> bool {
        self.problem_format_version
            .as_ref()
            .is_none_or(|version| version.starts_with("legacy"))
    }

    pub fn time_multiplier(&self) -> f64 {
        let LimitsYaml {
            time_multiplier,
            time_multipliers,
            ..
        } = &self.limits;
        let given = time_multipliers
            .as_ref()
            .and_then(|all| all.get("ac_to_time_limit"))
            .or(time_multiplier.as_ref());
        given.map_or(if self.is_legacy() { 5.0 } else { 2.0 }, |factor| factor.0)
    }

    /// How many times the time limit a solution that must time out has to take.
    pub fn timeout_margin(&self) -> f64 {
        let all = self.limits.time_multipliers.as_ref();
        let given = all.and_then(|all| all.get("time_limit_to_tle"));
        given.map_or(1.5, |factor| factor.0)
    }

    /// Each `{{name}}`, with what it stands for.
    pub fn constants(&self) -> Vec<(String, String)> {
        let mut all = Vec::new();
        for (name, constant) in &self.constants {
            let value = match constant {
                Constant::Plain(value) => Some(value),
                Constant::Variants(variants) => {
                    all.extend(
                        variants
                            .iter()
                            .map(|(variant, value)| (format!("{name}.{variant}"), value)),
                    );
                    variants.get("value")
                }
            };
            all.extend(
                value
                    .into_iter()
                    .flat_map(|value| [(name.clone(), value), (format!("{name}.value"), value)]),
            );
        }
        all.into_iter()
            .map(|(name, value)| (format!("{{{{{name}}}}}"), plain(value)))
            .collect()
    }

    /// What could change a verdict or a score, with "is" or "are" after it.
    pub fn unsupported(&self, folder: &Path, groups: &Groups) -> Option<String> {
        if let Some(kind) = self.kinds().find(|kind| !TYPES.contains(kind)) {
            Some(format!("problems of the type {} are", show(kind)))
        } else if folder.join("static_validator").exists() {
            Some("static_validator/ is".into())
        } else if groups
            .files()
            .any(|file| file.grading.as_deref() == Some("custom"))
        {
            Some("a custom grader, in graders/, is".into())
        } else if self.scoring["objective"] == "min" {
            Some("a score that must be minimised is".into())
        } else {
            None
        }
    }

    pub fn unknown_keys(&self, groups: &Groups) -> Vec<String> {
        let unknown = |keys: &OtherKeys| -> Vec<String> {
            keys.keys()
                .filter(|key| !DESCRIPTIVE.contains(&key.as_str()))
                .cloned()
                .collect()
        };
        let mut all = unknown(&self.others);
        all.extend(
            unknown(&self.limits.others)
                .iter()
                .map(|key| format!("limits.{key}")),
        );
        all.extend(
            groups
                .files()
                .flat_map(|group| unknown(&group.others))
                .collect::<BTreeSet<_>>(),
        );
        all
    }
}

impl TestData {
    pub fn validator_args(&self) -> Option<ValidatorArgs> {
        let words = |value: &Value| match value.as_array() {
            Some(items) => items.iter().map(plain).collect(),
            None if value.is_null() => Vec::new(),
            None => plain(value).split_whitespace().map(String::from).collect(),
        };
        let given = self.input_validator_args.as_ref()?;
        Some(match (given.as_object(), given["name"].as_str()) {
            (Some(_), Some(name)) => [(name.into(), words(&given["flags"]))].into(),
            (Some(by_name), None) => by_name
                .iter()
                .map(|(name, value)| (name.clone(), words(value)))
                .collect(),
            (None, _) => [(String::new(), words(given))].into(),
        })
    }
}

/// The groups' files, by their folders' paths under `data/`.
pub struct Groups(BTreeMap<String, Vec<(PathBuf, TestData)>>);

impl Groups {
    /// `fill` puts in the constants.
    pub fn read(data: &Path, fill: impl Fn(&str) -> String) -> Result<Self> {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let walk = WalkDir::new(data).follow_links(true).into_iter().flatten();
        for path in walk
            .map(|entry| entry.into_path())
            .filter(|path| path.ends_with("test_group.yaml") || path.ends_with("testdata.yaml"))
        {
            let file =
                yaml::read_with(&path, |path| Ok(fill(&read_text(path)?)))?.unwrap_or_default();
            let own = groups
                .entry(name_below(data, path.parent().unwrap_or(data)))
                .or_default();
            own.push((path, file));
            own.sort_by(|a, b| a.0.cmp(&b.0));
        }
        Ok(Self(groups))
    }

    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.0.values().flatten().map(|(path, _)| path.clone())
    }

    pub fn files(&self) -> impl Iterator<Item = &TestData> {
        self.0.values().flatten().map(|(_, file)| file)
    }

    pub fn own(&self, folder: &str) -> impl Iterator<Item = &TestData> {
        self.0
            .get(folder)
            .into_iter()
            .flatten()
            .map(|(_, file)| file)
    }

    /// Those of `path` and of the folders above it, the nearest first.
    pub fn above<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a TestData> {
        ancestors(path).flat_map(|folder| self.own(folder))
    }
}

/// `a/b`, `a` and the empty path.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| {
        (!path.is_empty()).then(|| path.rsplit_once('/').map_or("", |(above, _)| above))
    })
}
