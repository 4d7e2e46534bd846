//! Unit tests as cases.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use globset::Glob;

use super::case::{About, Case, CaseData, Channel, Command, Exit, Part, Secrecy};
use super::selection::Suite;
use crate::config::{Rules, SuiteOptions};
use crate::frameworks::class_of;
use crate::model::Points;
use crate::text::show;
use crate::text::units::MIB;

/// The id of the one case that stands for tests that could not be listed.
pub const UNLISTED: &str = "unit-tests";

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
pub fn bare_name(id: &str) -> &str {
    let name = id.split_once('/').map_or(id, |(_, name)| name);
    name.split(['[', '(']).next().unwrap_or(name)
}

/// A test, as the reference's run shows it.
#[derive(Clone, Default)]
pub struct ListedTest {
    pub id: String,
    pub points: Option<Points>,
    pub is_hidden: bool,
    /// Why it can't be judged, if it can't.
    pub fault: Option<String>,
}

impl Suite {
    pub fn add_unit_tests(&mut self, tests: Vec<ListedTest>) {
        let Some(job) = self.unit_tests.clone() else {
            return;
        };
        let pattern = |name: &str| Some(Glob::new(name).ok()?.compile_matcher());
        let groups = self.settings.groups.iter().map(|(group, _)| &group.name);
        let groups: Vec<_> = groups
            .map(|name| (name.clone(), name.contains('*').then(|| pattern(name))))
            .collect();
        let group_named = |name: &str| {
            groups.iter().position(|(own, pattern)| {
                own == name || matches!(pattern, Some(Some(pattern)) if pattern.is_match(name))
            })
        };
        for test in tests {
            // The closest name decides: the test's own, then its class's, then its module's.
            let class = class_of(&test.id);
            let name = bare_name(&test.id);
            let names = [&test.id, name].into_iter().chain(name.rsplit(" > "));
            let mut names = names.chain([class]).chain(class.rsplit('.'));
            let about = About {
                points: test.points,
                secrecy: match test.is_hidden {
                    true => Secrecy::Hidden,
                    false => Secrecy::Public,
                },
                ..About::default()
            };
            self.add(Case {
                id: format!("{}{}", job.id, show(&test.id)),
                group: names.find_map(group_named),
                about,
                files: test.fault.map_or(job.files.clone(), Err),
                part: Some(Part::UnitTest(test.id.clone())),
                ..job.clone()
            });
        }
    }

    pub fn refuse_unmatched_group(&self) -> Result<()> {
        let unlisted = Some(Part::UnitTest(UNLISTED.into()));
        match self.empty_group() {
            _ if self.teacher.breakdown.is_some() => Ok(()),
            Some(name) if self.cases.iter().all(|case| case.part != unlisted) => bail!(
                "the group {} names no test, class or module; the tests' ids look like {}",
                show(name),
                show(&self.cases[0].id)
            ),
            _ => Ok(()),
        }
    }
}
