//! Unit tests as cases.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use globset::Glob;
use walkdir::WalkDir;

use super::case::{About, Case, CaseData, Channel, Command, Exit, Part};
use super::selection::Suite;
use crate::config::{Rules, SuiteOptions};
use crate::text::units::MIB;
use crate::text::{read_text, show};

/// The one job that runs them all. Unless `options` say otherwise, it has room for a test framework.
pub fn job(
    command: &str,
    prefix: &str,
    folder: &Path,
    rules: &Rules,
    options: &SuiteOptions,
) -> Case {
    let mut rules = rules.clone();
    rules.limits.time = options
        .time_limit
        .as_ref()
        .map_or(Duration::from_secs(30), |time| time.0);
    rules.limits.memory = options
        .memory_limit
        .as_ref()
        .map_or(2048 * MIB, |size| size.0);
    let mut data = CaseData::default();
    data.invocation.command = Some(Command::new(command).reporting().into());
    data.expectation.exit = Exit::Any;
    data.expectation
        .outputs
        .push((Channel::TestReport(1), None));
    let (id, about) = (prefix.into(), About::default());
    Case {
        id,
        path: folder.into(),
        group: None,
        about,
        rules: Arc::new(rules),
        files: Ok(data),
        part: None,
    }
}

/// A test's name with no parameters.
fn bare_name(id: &str) -> &str {
    let name = id.split_once('/').map_or(id, |(_, name)| name);
    name.split(['[', '(']).next().unwrap_or(name)
}

impl Suite {
    /// `fault` says why the test can't be judged, if it can't.
    pub fn add_unit_test(&mut self, test: &str, fault: Option<String>) {
        let Some(job) = &self.unit_tests else { return };
        let class = test.split_once('/').map_or("", |(class, _)| class);
        // The closest name decides: the test's own, then its class's, then its module's.
        let mut names = [test, bare_name(test), class]
            .into_iter()
            .chain(class.rsplit('.'));
        let group = names.find_map(|name| {
            self.settings.groups.iter().position(|(group, _)| {
                let matches = || {
                    Glob::new(&group.name).is_ok_and(|glob| glob.compile_matcher().is_match(name))
                };
                group.name == name || group.name.contains('*') && matches()
            })
        });
        let case = Case {
            id: format!("{}{test}", job.id),
            group,
            files: fault.map_or(job.files.clone(), Err),
            part: Some(Part::UnitTest(test.into())),
            ..job.clone()
        };
        self.add(case);
    }

    /// Call it once all the tests are added.
    pub fn settle_unit_tests(&mut self) {
        let mut hidden = Vec::new();
        for case in self.cases.iter().filter(|case| self.is_hidden(case)) {
            if let Some(Part::UnitTest(test)) = &case.part {
                hidden.push((
                    bare_name(test),
                    test.split('/')
                        .next()
                        .and_then(|class| class.rsplit('.').next()),
                ));
            }
        }
        let provided = self
            .settings
            .assignment
            .provide
            .iter()
            .flat_map(WalkDir::new)
            .flatten();
        let holds_one = |path: &Path| {
            let text = read_text(path).unwrap_or_default();
            let stem = path.file_stem().and_then(|stem| stem.to_str());
            // A test may be known by a display name, or by a number, that its source does not spell.
            hidden
                .iter()
                .any(|&(name, class)| has_word(&text, name) || class == stem)
        };
        let sources = provided
            .map(|entry| entry.into_path())
            .filter(|path| !hidden.is_empty() && path.is_file() && holds_one(path));
        self.hidden_sources = sources.collect();
    }

    pub fn refuse_unmatched_group(&self) -> Result<()> {
        match self.empty_group() {
            Some(name) if self.cases.iter().all(|case| case.files.is_ok()) => bail!(
                "the group {} names no test, class or module; the tests' ids look like {}",
                show(name),
                show(&self.cases[0].id)
            ),
            _ => Ok(()),
        }
    }
}

fn has_word(text: &str, word: &str) -> bool {
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(is_letter) && !text[at + word.len()..].starts_with(is_letter)
    })
}
