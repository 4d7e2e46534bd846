//! Finds the cases that would accept any output. They are `JE`, and are not run.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use crate::compare::{may_be_vacuous, why_vacuous};
use crate::config::{Matching, Settings};
use crate::suite::{Case, CaseData, Channel, Conversions, Exit, Suite};

/// Remembers each case by its suite and id, so that a class does not read it once for each student.
#[derive(Default)]
pub struct UselessCases(Mutex<HashMap<(String, String), Option<&'static str>>>);

impl UselessCases {
    /// Why the case checks nothing, if that is so.
    pub fn why(
        &self,
        suite: &Suite,
        case: &Case,
        conversions: &Conversions,
    ) -> Option<&'static str> {
        let settings = &suite.settings;
        let matching = case.rules.matching;
        if !may_be_vacuous(matching) || settings.checker.is_some() || settings.interactor.is_some()
        {
            return None;
        }
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (suite.name.clone(), case.id.clone());
        if let Some(&why) = known().get(&key) {
            return why;
        }
        // A case that can't be read is reported when it is run.
        let data = case.load(settings.raw, conversions).ok()?;
        let why = why_useless(&data, matching, settings);
        known().insert(key, why);
        why
    }
}

fn why_useless(data: &CaseData, matching: Matching, settings: &Settings) -> Option<&'static str> {
    let setup = data
        .invocation
        .command
        .as_ref()
        .and_then(|command| command.setup.as_ref());
    let has_later_answers = setup.is_some_and(|setup| !setup.answers.is_empty());
    if has_later_answers || is_about_exit_code(data, matching) {
        return None;
    }
    // One output that is really checked is enough.
    let mut why = None;
    for (channel, answer) in &data.expectation.outputs {
        if let Channel::File(name) = channel
            && Some(name) != settings.output_file.as_ref()
        {
            // The file must at least be there.
            return None;
        }
        let answer = answer.as_ref()?.read(0..u64::MAX).ok()?;
        why = why.or(Some(why_vacuous(matching, &answer)?));
    }
    why
}

fn is_about_exit_code(data: &CaseData, matching: Matching) -> bool {
    match data.expectation.exit {
        Exit::Code(_) => true,
        Exit::Any => false,
        // Only GitHub Classroom has these modes. There a test with no expected output must just exit with 0.
        Exit::Unstated => {
            matches!(matching, Matching::Substring | Matching::JavaScriptRegex)
                && data.answers().all(|answer| answer.is_empty())
        }
    }
}
