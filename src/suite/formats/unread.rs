//! Packages that we know and do not read. As loose pairs they would lose their limits, checker and points.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::format::{Draft, Format, Request};
use super::pairs::Pairs;
use super::yaml::has_key;
use crate::config::Patterns;

/// A format's name, its file, and keys that tell that from other files so called.
#[rustfmt::skip]
const FORMATS: &[(&str, &str, &[&str])] = &[
    ("DMOJ", "init.yml", &["test_cases", "archive", "pretest_test_cases"]),
    ("Sinol", "config.yml", &["sinol_task_id", "sinol_expected_scores", "sinol_contest_type", "time_limit", "time_limits"]),
    ("Luogu", "config.yml", &["timeLimit", "subtaskId"]),
    ("Hydro", "config.yaml", &["subtasks", "checker_type", "interactor"]),
    ("task-maker", "task.toml", &["time_limit", "memory_limit"]),
    ("UOJ", "problem.conf", &["n_tests", "use_builtin_judger"]),
    ("TPS", "problem.json", &["time_limit"]),
    ("Library Checker", "info.toml", &["timelimit"]),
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
                Ok(Draft::refusal(
                    &file,
                    &format!(
                        "this format of {format}'s is not supported; to judge its files as plain pairs, without its limits, checker and points, give --input-pattern and --answer-pattern"
                    ),
                ))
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
