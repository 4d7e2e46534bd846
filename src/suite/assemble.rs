//! Lays the user's settings over what a format has read, which gives the suite.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::case::{Case, Content, Part, Secrecy};
use super::formats::{Draft, DraftCase, OwnRules, Request};
use super::selection::Suite;
use super::unit_tests;
use crate::config::{LayeredRules, Matching, Rules, Settings, SuiteOptions};
use crate::process::interrupt;
use crate::text::{pattern, read_text, show, show_path};

/// The user's options for one suite, the strongest first.
pub struct Layers<'a> {
    pub name: &'a str,
    pub flags: &'a SuiteOptions,
    pub own: SuiteOptions,
    pub top: SuiteOptions,
    pub time_scale: f64,
}

impl Layers<'_> {
    pub fn all(&self) -> SuiteOptions {
        self.flags.clone().over(&self.own).over(&self.top)
    }

    fn below(&self, from_format: &SuiteOptions, draft: &Draft) -> SuiteOptions {
        self.own
            .clone()
            .over(from_format)
            .over(&self.top)
            .over(&draft.defaults)
    }

    fn resolve(&self, from_format: &SuiteOptions, draft: &Draft) -> Result<Settings> {
        let below = self.below(from_format, draft);
        Settings::resolve(self.name, self.flags, &below, self.time_scale)
    }

    /// `usual` are the rules of the case's place in the suite.
    fn rules(
        &self,
        case: &DraftCase,
        usual: Arc<Rules>,
        layered: &LayeredRules,
        draft: &Draft,
    ) -> Result<Arc<Rules>> {
        match &case.rules {
            OwnRules::None => Ok(usual),
            OwnRules::Format(options) => Ok(self.resolve(options, draft)?.place(&case.id).1),
            OwnRules::User(options) => layered
                .of_case(&case.id, options)
                .with_context(|| format!("in the case {}", show(&case.id))),
            &OwnRules::Step(matching, time) => {
                let mut rules = Rules {
                    matching,
                    by_the_clock: true,
                    ..Rules::clone(&usual)
                };
                rules.limits.time = self.all().time_limit.map_or(time, |own| own.0);
                Ok(Arc::new(rules))
            }
        }
    }

    /// `prefix` goes before each id.
    pub fn suite(&self, draft: &mut Draft, request: &Request, prefix: &str) -> Result<Suite> {
        let settings = self.resolve(&draft.options, draft)?;
        let layered = LayeredRules::new(self.flags, &self.below(&draft.options, draft));
        let mut suite = Suite::empty(self.name.into(), request.folder.into(), settings);
        let said = self.own.clone().over(&self.top).group;
        let cases = std::mem::take(&mut draft.cases);
        if !request.options.case.is_empty() {
            let mut seen = HashSet::new();
            if let Some(twin) = cases.iter().find(|case| !seen.insert(&case.id)) {
                bail!(
                    "[case.{}] has the name of a case on disk; rename one",
                    show(&twin.id)
                );
            }
        }
        for (nth, case) in cases.into_iter().enumerate() {
            if interrupt::requested() {
                bail!("interrupted");
            }
            let (group, usual) = suite.settings.place(&case.id);
            let rules = self.rules(&case, usual, &layered, draft)?;
            let DraftCase {
                id,
                path,
                data,
                mut about,
                ..
            } = case;
            // The user's `hidden = false` beats the package.
            let is_told = |group: usize| {
                said.get(&suite.settings.groups[group].0.name)
                    .is_some_and(|own| own.hidden.is_some())
            };
            if about.secrecy == Secrecy::Secret && group.is_some_and(is_told) {
                about.secrecy = Secrecy::Public;
            }
            let files = data.map(|data| data.redirected(&suite.settings));
            let part = (draft.in_order && path == request.data).then_some(Part::Step(nth));
            let case = Case {
                id: format!("{prefix}{id}"),
                path,
                group,
                about,
                rules,
                files,
                part,
            };
            check_patterns(&case)?;
            suite.add(case);
        }
        suite.share_files(request);
        suite.steps = suite
            .cases
            .iter()
            .filter(|case| case.part.is_some())
            .cloned()
            .collect();
        if let Some(command) = &suite.settings.assignment.unit_tests {
            suite.unit_tests = Some(unit_tests::job(
                command,
                prefix,
                request.folder,
                &suite.settings.rules,
                request.options,
            ));
        }
        let commands = suite
            .cases
            .iter()
            .chain(&suite.unit_tests)
            .filter_map(Case::command);
        suite.commands = commands.map(|command| command.text.clone()).collect();
        suite.starts_program = suite
            .cases
            .iter()
            .any(|case| case.files.is_ok() && case.command().is_none());
        suite.is_refused = draft.refused;
        suite.teacher.template = draft.template.take();
        if suite.unit_tests.is_some() && suite.settings.assignment.provide.is_empty() {
            suite.teacher.template.get_or_insert(request.project.into());
        }
        if suite.is_project() && suite.cases.iter().any(|it| suite.keeps_from_students(it))
            || suite.unit_tests.is_some()
        {
            suite.teacher.every_case.clone_from(&suite.cases);
        }
        suite.descriptions = std::mem::take(&mut draft.descriptions);
        suite.notes = std::mem::take(&mut draft.notes);
        suite.jury = std::mem::take(&mut draft.jury).under(request.options);
        if let Some(timing) = &mut suite.jury.timing {
            timing.cases.clone_from(&suite.cases);
        }
        if let Some(name) = suite.empty_group()
            && !suite.cases.is_empty()
            && suite.unit_tests.is_none()
            && !draft.refused
        {
            let folder = show_path(&request.data.join(name));
            bail!(
                "the group {} has no cases; put them in {folder}, or correct its name",
                show(name)
            );
        }
        Ok(suite)
    }
}

fn check_patterns(case: &Case) -> Result<()> {
    let (Matching::Regex, Ok(data)) = (case.rules.matching, &case.files) else {
        return Ok(());
    };
    for path in data.answers().filter_map(Content::path) {
        if let Ok(text) = read_text(path)
            && let Err(error) = pattern::compile(&text, false)
        {
            bail!("{}: {error}", show_path(path));
        }
    }
    Ok(())
}
