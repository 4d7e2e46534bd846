//! A run's score, and how it was reached.

use askama::Template;

use super::parts::meaning;
use crate::model::{AppliedItem, GroupScore, Points, Run, Scoring, SuiteInfo, Verdict};
use crate::report::class;
use crate::text::{count, show};

#[derive(Template)]
#[template(path = "score.html")]
pub struct Score<'a> {
    pub run: &'a Run,
    pub suites: &'a [SuiteInfo],
}

impl Score<'_> {
    /// In words, for those who do not know the verdicts' letters.
    fn tally(&self) -> String {
        let mut tally = self.run.tally();
        let passed = tally.remove(&Verdict::Ac).unwrap_or(0);
        let mut text = format!(
            "{passed} of {} passed.",
            count(self.run.cases.len(), "case")
        );
        for (verdict, cases) in tally {
            text += &format!(" {}: {cases}.", meaning(&verdict));
        }
        text
    }

    /// The score and the maximum in the suite's points, if the final scale is another.
    fn unscaled(&self) -> Option<(Points, Points)> {
        let student = self.run.student.as_ref()?;
        let basis = student.basis.as_ref().filter(|it| it.total.is_some())?;
        Some((student.suite_score?, basis.maximum))
    }

    fn items(&self, part: &GroupScore) -> Vec<&AppliedItem> {
        let items = self.run.student.iter().flat_map(|student| &student.rubric);
        items
            .filter(|item| item.part == show(part.title()))
            .collect()
    }

    /// One group of one-point cases needs no table.
    fn groups(&self) -> &[GroupScore] {
        match &self.run.groups[..] {
            _ if !self.run.has_group_scores() => &[],
            [only] if only.group.is_none() && only.max_score.as_f64() == only.cases as f64 => &[],
            groups => groups,
        }
    }

    /// Why a group's points need not follow from the number of passes.
    fn rule(&self, score: &GroupScore) -> String {
        let own = self.suites.iter().filter(|suite| suite.name == score.suite);
        let mut groups = own.flat_map(|suite| &suite.groups);
        let Some(group) = groups.find(|group| Some(&group.name) == score.group.as_ref()) else {
            return String::new();
        };
        let scoring = match group.scoring {
            Scoring::Sum => None,
            Scoring::All => Some("all or nothing"),
            Scoring::Best => Some("the best case counts"),
            Scoring::UntilFailure => Some("counts up to the first failure"),
            Scoring::Manual => Some("marked by a person"),
        };
        let requires = group
            .requires
            .iter()
            .map(|other| format!("counts only if {} passes", show(other)));
        Vec::from_iter(scoring.map(String::from).into_iter().chain(requires)).join("; ")
    }
}
