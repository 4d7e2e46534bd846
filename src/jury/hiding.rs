//! Takes the hidden files out of an assignment's public cases, and finds the cases that can't do without them.

use std::collections::HashMap;

use anyhow::Result;

use super::unit_tests::{Lister, bare};
use crate::judge::{Judge, Solver, Task};
use crate::model::{CaseResult, Verdict};
use crate::resolve;
use crate::suite::{Case, Part, Suite};
use crate::text::{brief, count, show};

/// `listed` has the lister's result on each unit test, with every file present.
pub fn hide_files(
    judge: &Judge,
    suite: &mut Suite,
    lister: Option<&Lister>,
    listed: &HashMap<String, CaseResult>,
) -> Result<()> {
    suite.teacher.hidden = resolve::hidden_files(&judge.builder.planner, suite)?;
    if suite.teacher.hidden.is_empty() {
        return Ok(());
    }
    let names: Vec<_> = suite.teacher.hidden.keys().map(show).collect();
    let names = brief(names.join(", "), 200);
    log::debug!("{}: hidden files: {names}", suite.name);
    let needy = needy_cases(judge, suite, lister, listed);
    if let Some(first) = needy.first() {
        suite.notes.push(format!(
            "students see only the verdicts of {}, such as {first}, which can't be run without the hidden files ({names}); \
             move the hidden tests and data into separate files",
            count(needy.len(), "public case")
        ));
    } else if !matches!(lister, Some(Lister::Reference(_) | Lister::Own(_))) {
        suite.notes.push(format!(
            "public cases are run without {names}; set `solver` to your own solution, to check that they don't need these files"
        ));
    }
    suite.teacher.need_hidden.extend(needy);
    Ok(())
}

/// The ids of the public cases that go otherwise for the lister when the hidden files are absent.
fn needy_cases(
    judge: &Judge,
    suite: &Suite,
    lister: Option<&Lister>,
    listed: &HashMap<String, CaseResult>,
) -> Vec<String> {
    let is_test = |case: &&Case| matches!(case.part, Some(Part::UnitTest(_)));
    let is_public = |case: &&Case| !suite.keeps_from_students(case);
    let tests = suite.cases.iter().filter(is_test).filter(is_public);
    let Some(lister) = lister else {
        return tests.map(|case| case.id.clone()).collect();
    };
    let plain = suite.teacher.every_case.iter().filter(is_public);
    let plain = plain.filter(|it| it.part.is_none() && !matches!(lister, Lister::Template(_)));
    let cases: Vec<_> = plain.chain(tests).collect();
    let prepared = match suite.settings.checker.is_some() || suite.settings.interactor.is_some() {
        true => judge.prepare(std::slice::from_ref(suite)).remove(0),
        false => bare(suite),
    };
    let results = |solver: &Solver, cases: &[&Case]| {
        let task = |&case| Task {
            prepared: &prepared,
            solver,
            case,
            first: false,
        };
        judge.results(&Vec::from_iter(cases.iter().map(task)))
    };
    let solver = Solver::from(judge.build_solver(lister.spec(), suite));
    let mut needy = Vec::new();
    for (case, without) in cases.iter().zip(results(&solver, &cases)) {
        let with = match &case.part {
            _ if without.verdict == Verdict::Ac || case.files.is_err() => continue,
            Some(Part::UnitTest(id)) => listed.get(id).cloned(),
            _ => results(&solver.with_hidden_files(), &[case]).pop(),
        };
        // A template fails both ways, and then only the words can differ. An address in them always would.
        let gist = |it: &CaseResult| (it.verdict, String::from_iter(it.message.chars().take(20)));
        if with.is_none_or(|with| gist(&with) != gist(&without)) {
            needy.push(case.id.clone());
        }
    }
    needy
}
