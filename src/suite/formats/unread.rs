//! Packages that we know and do not read. As loose pairs they would lose their limits, checker and points.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::format::{Draft, Format, Request};
use super::pairs::Pairs;
use super::programs::entries;
use super::yaml::has_key;
use crate::config::Patterns;
use crate::suite::loose_pairs::LoosePairs;
use crate::text::show_path;

/// What a package is, its file, and keys that tell that from other files so called.
#[rustfmt::skip]
const FORMATS: &[(&str, &str, &[&str])] = &[
    ("DMOJ's format", "init.yml", &["test_cases", "archive", "pretest_test_cases"]),
    ("Sinol's format", "config.yml", &["sinol_task_id", "sinol_expected_scores", "sinol_contest_type", "time_limit", "time_limits"]),
    ("Luogu's format", "config.yml", &["timeLimit", "subtaskId"]),
    ("Hydro's format", "config.yaml", &["subtasks", "checker_type", "interactor"]),
    ("Hydro's format", "testdata/config.yaml", &["subtasks", "checker_type", "interactor", "time", "memory"]),
    ("task-maker's task.toml", "task.toml", &["time_limit", "memory_limit"]),
    ("UOJ's format", "problem.conf", &["n_tests", "use_builtin_judger"]),
    ("TPS's format", "problem.json", &["time_limit"]),
    ("Library Checker's format", "info.toml", &["timelimit"]),
    ("Terry's format", "task.yaml", &["max_score"]),
    ("a CMS task with no input/ or gen/", "task.yaml", &["time_limit", "memory_limit", "n_input", "score_type"]),
    ("an ICPC package with no data/", "problem.yaml", &["problem_format_version", "validation", "validator_flags", "limits"]),
];

pub struct Unread;

fn find(folder: &Path) -> Option<(&'static str, PathBuf)> {
    let mut files = FORMATS
        .iter()
        .map(|&(format, file, keys)| (format, folder.join(file), keys));
    files
        .find(|(_, file, keys)| has_key(file, keys))
        .map(|(format, file, _)| (format, file))
}

/// What the user can do with the files that the package has now.
fn next_step(folder: &Path) -> String {
    let pairs = LoosePairs::in_folder(folder);
    if !pairs.is_empty() {
        let (these, step) = (pairs.count(), pairs.how_to_judge());
        return format!("To judge its {these} without its limits, checker and points, {step}");
    }
    match entries(folder).iter().find(|it| crate::unpack::is_zip(it)) {
        Some(zip) => format!(
            "To judge the pairs in its zip without its limits, checker and points, name {} in place of the folder",
            show_path(zip)
        ),
        None => "It holds no pair of an input and an answer; make them with its own tools".into(),
    }
}

impl Format for Unread {
    fn data_folder(&self, folder: &Path) -> Option<PathBuf> {
        find(folder).map(|(_, file)| file)
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let data = if request.data.is_file() {
            request.folder
        } else {
            request.data
        };
        match find(request.folder) {
            Some((format, file)) if request.patterns.is_none() && data == request.folder => {
                let reason = format!("{format} is not supported. {}", next_step(data));
                Ok(Draft::refusal(&file, &reason))
            }
            _ => Pairs.read(&Request { data, ..*request }),
        }
    }

    fn answer_path(
        &self,
        folder: &Path,
        input: &Path,
        patterns: Option<&Patterns>,
    ) -> Option<PathBuf> {
        Pairs.answer_path(folder, input, patterns)
    }
}
