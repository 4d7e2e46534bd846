//! A folder that is linked to a problem on a site, by its README or by the `problem` setting.

use std::collections::HashSet;
use std::path::Path;

use anyhow::Result;

use super::format::{Draft, DraftCase, Format, Request};
use super::testcase_ac::{TestcaseAc, baekjoon_options};
use crate::config::{
    BAEKJOON, FunctionName, LEETCODE, Matching, PROGRAMMERS, PackageOptions, ProblemId, SiteCall,
    SuiteOptions,
};
use crate::engines::Engine;
use crate::suite::shipped;
use crate::suite::statement::{
    CallExample, Examples, LEETCODE_TOLERANCE, PROGRAMMERS_TOLERANCE, Statement,
};

pub struct LinkedProblem<'a> {
    pub id: &'a ProblemId,
    /// The README, if it links to this problem.
    pub statement: Option<&'a Statement>,
    /// The problem's folder in the archive, or why there is none.
    pub archived: Result<&'a Path, &'a str>,
}

impl LinkedProblem<'_> {
    /// The problem's cases and settings, with the cases of `own`.
    pub fn read(&self, own: Draft, request: &Request) -> Result<Draft> {
        let (mut draft, lack) = self.problems_own(request)?;
        if let Some(statement) = self.statement {
            draft.descriptions.push(statement.path.clone());
            // An engine's problem has one right answer.
            if let (Some(phrase), None) = (statement.phrase_of_doubt(), self.id.engine()) {
                let package = draft.options.package.get_or_insert_default();
                package
                    .doubt
                    .get_or_insert(format!("the statement says \"{phrase}\""));
            }
        }
        let own_ids: HashSet<_> = own.cases.iter().map(|case| &case.id).collect();
        for case in draft
            .cases
            .iter_mut()
            .filter(|case| own_ids.contains(&case.id))
        {
            case.id = format!("{}/{}", self.id.site, case.id);
        }
        draft.cases.splice(0..0, own.cases);
        draft.warnings.extend(own.warnings);
        draft.linked.extend(own.linked);
        draft.defaults = draft.defaults.over(&own.defaults);
        match lack {
            Some(lack) if draft.cases.is_empty() => draft.skip(request.folder, &lack),
            Some(lack) => draft.notes.push(format!(
                "only your own cases of {} are judged: {lack}",
                self.id
            )),
            None => {}
        }
        Ok(draft)
    }

    /// Also gives why there are no cases, if there are none.
    fn problems_own(&self, request: &Request) -> Result<(Draft, Option<String>)> {
        let mut draft = Draft::default();
        if self.id.site == BAEKJOON {
            draft.options.package.get_or_insert_default().build_options = baekjoon_options();
        }
        let mut lack = "its README has no examples".to_string();
        if let Some(engine) = self.id.engine() {
            add_engine(&mut draft, engine, request.folder)?;
        } else if self.id.is_for_archive() {
            match self.archived {
                Ok(folder) => draft = from_archive(folder, request)?,
                Err(why) => return Ok((draft, Some(why.into()))),
            }
            lack = "the archive has no answers for it".into();
        } else if let Some(statement) = self.statement {
            match statement.examples() {
                Ok(None) => {}
                Ok(Some(examples)) => self.add_examples(&mut draft, &examples, &statement.path),
                Err(problem) => {
                    self.add_calls(&mut draft, &[]);
                    lack = problem;
                }
            }
        } else {
            self.add_calls(&mut draft, &[]);
            lack = "there is no README with its examples".into();
        }
        let lack = draft
            .cases
            .is_empty()
            .then(|| format!("{lack}; paste a case with `harness add`"));
        Ok((draft, lack))
    }

    fn add_examples(&self, draft: &mut Draft, examples: &Examples, readme: &Path) {
        let pairs = match examples {
            Examples::Streams(pairs) => pairs.clone(),
            Examples::Calls(calls) => {
                self.add_calls(draft, calls);
                calls
                    .iter()
                    .map(|call| (call.input(), call.result.clone()))
                    .collect()
            }
        };
        for (nth, (input, answer)) in (1..).zip(pairs) {
            let id = format!("example-{nth}");
            draft
                .cases
                .push(DraftCase::pasted(id, readme, &input, Some(&answer)));
        }
    }

    /// Has the solver's function called as the site calls it.
    fn add_calls(&self, draft: &mut Draft, examples: &[CallExample]) {
        let (function, tolerance) = match &*self.id.site {
            LEETCODE => ("Solution", LEETCODE_TOLERANCE),
            PROGRAMMERS => ("solution", PROGRAMMERS_TOLERANCE),
            _ => return,
        };
        let mut call = SiteCall {
            is_leetcode: self.id.site == LEETCODE,
            slug: self.id.id.clone(),
            ..SiteCall::default()
        };
        let designs: Option<Vec<_>> = examples.iter().map(CallExample::design_calls).collect();
        call.design_calls = designs.unwrap_or_default().concat();
        if let (Some(first), []) = (examples.first(), &call.design_calls[..]) {
            let describe =
                |(name, value): &(String, String)| (name.clone(), value.starts_with('['));
            call.arguments = Some(first.arguments.iter().map(describe).collect());
        }
        let class = call.design_calls.first().map(|(name, _)| name.as_str());
        draft.defaults.function = Some(FunctionName(class.unwrap_or(function).into()));
        // Or a large count that went through a division could be far off.
        let is_whole =
            !examples.is_empty() && !examples.iter().any(CallExample::has_decimal_result);
        let tolerance = if is_whole { 0.0 } else { tolerance };
        let mut package = PackageOptions {
            matching: Some(Matching::Json(tolerance)),
            ..PackageOptions::default()
        };
        package.build_options.site_call = Some(call);
        draft.options.package = Some(package);
    }
}

fn from_archive(folder: &Path, request: &Request) -> Result<Draft> {
    let mut draft = TestcaseAc.read(&Request {
        folder,
        data: folder,
        ..*request
    })?;
    draft
        .linked
        .extend(crate::text::RealPath::real_path(folder));
    Ok(draft)
}

fn add_engine(draft: &mut Draft, engine: &'static Engine, folder: &Path) -> Result<()> {
    let (_, keys) = shipped::settings(engine)
        .split_once("]\n")
        .unwrap_or_default();
    draft.defaults = toml::from_str::<SuiteOptions>(keys)?;
    for (name, input, answer) in shipped::cases(engine) {
        let id = format!("{}/{name}", engine.name());
        draft
            .cases
            .push(DraftCase::pasted(id, folder, input, Some(answer)));
    }
    Ok(())
}
