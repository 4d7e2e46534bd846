//! An ICPC package's tree of groups, as our flat list of them.

use std::collections::BTreeMap;

use super::files::{GROUPS, Groups, ProblemYaml, TestData, ancestors};
use crate::config::GroupOptions;
use crate::model::{Points, Scoring};
use crate::suite::formats::yaml::WordList;

#[derive(Default)]
pub struct Group {
    pub options: GroupOptions,
    /// The validator's score that earns a whole case.
    pub full_score: Option<f64>,
}

pub type Scores = BTreeMap<String, Group>;
/// An error is what is not supported, with "is" or "are" after it.
type Result<T> = std::result::Result<T, String>;

pub fn group_of<'a>(id: &str, scores: &'a Scores) -> Option<&'a Group> {
    ancestors(id).skip(1).find_map(|folder| scores.get(folder))
}

fn parent(path: &str) -> &str {
    ancestors(path).nth(1).unwrap_or_default()
}

fn lies_in(path: &str, folder: &str) -> bool {
    ancestors(path).any(|above| above == folder)
}

pub fn of(problem: &ProblemYaml, groups: &Groups, ids: &[&str]) -> Result<Scores> {
    if !problem.is("scoring") {
        let present = GROUPS
            .into_iter()
            .filter(|group| ids.iter().any(|id| lies_in(parent(id), group)));
        return Ok(present
            .map(|group| (group.into(), Group::default()))
            .collect());
    }
    let is_new = |file: &TestData| {
        file.max_score.is_some() || file.score_aggregation.is_some() || file.scoring.is_some()
    };
    let is_old = |file: &TestData| {
        file.grader_flags.is_some() || file.accept_score.is_some() || file.range.is_some()
    };
    if !groups.files().any(is_new) && (problem.is_legacy() || groups.files().any(is_old)) {
        legacy(problem, groups, ids)
    } else {
        current(groups, ids)
    }
}

fn group(
    name: &str,
    points: f64,
    scoring: Scoring,
    requires: Vec<String>,
    full_score: Option<f64>,
) -> Result<Group> {
    let points = Points::try_from(points)
        .map_err(|_| format!("a group with no highest score, such as {name}, is"))?;
    Ok(Group {
        options: GroupOptions {
            points: Some(points),
            scoring: Some(scoring),
            requires: Some(requires),
            ..GroupOptions::default()
        },
        full_score: full_score.filter(|full| *full > 0.0),
    })
}

/// The 2025-09 format: `secret` alone, or the groups directly in it.
fn current(groups: &Groups, ids: &[&str]) -> Result<Scores> {
    let highest = |name: &str| {
        let given = groups.own(name).find_map(|file| {
            file.max_score
                .as_ref()
                .or_else(|| file.scoring.as_ref()?.score.as_ref())
        });
        given.map(|score| score.as_f64().unwrap_or(f64::INFINITY))
    };
    let aggregation = |name: &str| {
        groups.own(name).find_map(|file| {
            file.score_aggregation
                .as_deref()
                .or_else(|| file.scoring.as_ref()?.aggregation.as_deref())
        })
    };
    let required = |name: &str| {
        let given = groups.own(name).find_map(|file| {
            file.require_pass
                .as_ref()
                .or_else(|| file.scoring.as_ref()?.require_pass.as_ref())
        });
        given.cloned().unwrap_or_default().0
    };
    let whole = aggregation("secret").unwrap_or("sum");
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for id in ids.iter().filter(|id| id.contains('/')) {
        let is_group = |folder: &&str| {
            parent(folder) == "secret"
                && whole != "pass-fail"
                && groups.own(folder).next().is_some()
        };
        let top = id.split('/').next().unwrap_or_default();
        *counts
            .entry(ancestors(parent(id)).find(is_group).unwrap_or(top))
            .or_default() += 1;
    }
    let has_groups = counts.keys().any(|name| name.contains('/'));
    if has_groups && (whole != "sum" || counts.contains_key("secret")) {
        return Err(
            "groups in a `secret` that has cases of its own, or is not their sum, are".into(),
        );
    }
    let mut scores = Scores::new();
    for (&name, &count) in &counts {
        let (points, how) = match name {
            "sample" => (0.0, "pass-fail"),
            "secret" => (highest(name).unwrap_or(100.0), whole),
            _ => (
                highest(name).unwrap_or(f64::INFINITY),
                aggregation(name).unwrap_or("pass-fail"),
            ),
        };
        let (scoring, full_score) = match how {
            "pass-fail" => (Scoring::All, None),
            "min" => (Scoring::All, Some(points)),
            "sum" => (Scoring::Sum, Some(points / count as f64)),
            other => return Err(format!("the aggregation {other} is")),
        };
        let mut requires: Vec<_> = ancestors(name).flat_map(required).collect();
        requires.retain(|other| other != "sample" || counts.contains_key("sample"));
        scores.insert(
            name.into(),
            group(name, points, scoring, requires, full_score)?,
        );
    }
    Ok(scores)
}

/// A legacy folder's keys, with those that it inherits.
struct Legacy<'a>(Vec<&'a TestData>);

impl Legacy<'_> {
    fn words(&self, key: impl Fn(&TestData) -> &Option<WordList>) -> &[String] {
        self.0
            .iter()
            .find_map(|file| key(file).as_ref())
            .map_or(&[], |words| &words.0)
    }

    /// The last of the key's numbers.
    fn number(&self, key: impl Fn(&TestData) -> &Option<WordList>) -> Option<f64> {
        self.words(key)
            .last()
            .map(|word| word.parse().unwrap_or(f64::NAN))
    }

    fn has(&self, flag: &str) -> bool {
        self.words(|file| &file.grader_flags)
            .iter()
            .any(|own| own == flag)
    }

    fn aggregation(&self) -> &str {
        let mut flags = self
            .words(|file| &file.grader_flags)
            .iter()
            .map(String::as_str);
        flags
            .rfind(|flag| ["sum", "avg", "min", "max"].contains(flag))
            .unwrap_or("sum")
    }

    fn breaks(&self) -> bool {
        self.0.iter().find_map(|file| file.on_reject.as_deref()) != Some("continue")
    }
}

/// Each folder that holds cases is a group, and those above it must only add up.
fn legacy(problem: &ProblemYaml, groups: &Groups, ids: &[&str]) -> Result<Scores> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    ids.iter()
        .filter(|id| id.contains('/'))
        .for_each(|id| *counts.entry(parent(id)).or_default() += 1);
    let keys = |folder| Legacy(groups.above(folder).collect());
    let ignores_sample = keys("").has("ignore_sample");
    let mut scores = Scores::new();
    for (&name, &count) in &counts {
        let mut requires = Vec::new();
        for (child, above) in ancestors(name).zip(ancestors(name).skip(1)) {
            let (own, others) = (
                keys(above),
                counts
                    .keys()
                    .filter(|other| lies_in(other, above) && !lies_in(other, child)),
            );
            let is_lone = others.clone().next().is_none() || above.is_empty() && ignores_sample;
            if !is_lone && own.aggregation() != "sum" {
                return Err(format!(
                    "the {} of several groups, as in data/{above}, is",
                    own.aggregation()
                ));
            }
            if counts.contains_key(above) && own.breaks() {
                return Err(format!(
                    "`on_reject: break` with both cases and groups, as in data/{above}, is"
                ));
            }
            for &other in others.filter(|other| own.breaks() && **other < child) {
                let between = || {
                    ancestors(other)
                        .take_while(|folder| *folder != above)
                        .map(keys)
                };
                if between().any(|keys| keys.has("always_accept")) {
                    continue;
                }
                if between().any(|keys| keys.has("accept_if_any_accepted")) {
                    return Err(format!(
                        "`on_reject: break` after a group that any pass gets accepted, such as {other}, is"
                    ));
                }
                requires.push(other.into());
            }
        }
        let own = keys(name);
        if own
            .number(|file| &file.reject_score)
            .is_some_and(|score| score != 0.0)
        {
            return Err("a `reject_score` other than 0 is".into());
        }
        let (scoring, times) = match (own.aggregation(), own.breaks()) {
            ("min", _) => (Scoring::All, 1.0),
            ("sum", true) => (Scoring::UntilFailure, count as f64),
            ("sum", false) => (Scoring::Sum, count as f64),
            ("avg", false) => (Scoring::Sum, 1.0),
            ("max", false) => (Scoring::Best, 1.0),
            (other, _) => {
                return Err(format!(
                    "`{other}` with `on_reject: break`, as in data/{name}, is"
                ));
            }
        };
        let (accept, range) = (
            own.number(|file| &file.accept_score),
            own.number(|file| &file.range),
        );
        let each = match range.filter(|most| most.is_finite() && problem.is("score")) {
            Some(most) if accept.is_none_or(|accept| accept * times < most) => most / times,
            _ => accept.unwrap_or(1.0),
        };
        let points = if ignores_sample && lies_in(name, "sample") {
            0.0
        } else {
            each * times
        };
        let full_score = (points > 0.0).then_some(each);
        scores.insert(
            name.into(),
            group(name, points, scoring, requires, full_score)?,
        );
    }
    Ok(scores)
}
