//! Which cases a CMS task has, and in which subtasks: from `gen/GEN`, or else from `task.yaml`.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use anyhow::{Context, Result, bail};

use super::task::CmsTask;
use crate::suite::formats::programs;
use crate::suite::search::MOST_CASES;
use crate::text::{read_text, show, show_path};

#[derive(Clone, Debug, PartialEq)]
pub enum InputOrigin {
    OnDisk,
    Copy(String),
    Arguments(Vec<String>),
}

#[derive(Debug, Default)]
pub struct Subtask {
    pub name: String,
    /// `None` for all the cases of a task that has no subtasks.
    pub points: Option<f64>,
    /// Each after its number in the task.
    pub cases: Vec<(usize, InputOrigin)>,
    /// By name, where `*` is all before it.
    needs: Vec<String>,
}

/// The subtasks and the task's whole value, or else the scoring that is not supported.
pub fn of(task: &CmsTask, folder: &Path) -> Result<Result<(Vec<Subtask>, f64), String>> {
    let path = folder.join("gen/GEN");
    let mut subtasks = if path.is_file() {
        parse(&read_text(&path)?).with_context(|| format!("can't read {}", show_path(&path)))?
    } else {
        let number = |path: &std::path::PathBuf| {
            programs::stem(path)
                .strip_prefix("input")?
                .parse::<usize>()
                .ok()
        };
        let last = programs::entries(&folder.join("input"))
            .iter()
            .filter_map(number)
            .max();
        let count = task
            .n_input
            .or(last.map(|last| last.saturating_add(1)))
            .unwrap_or(0)
            .min(MOST_CASES);
        vec![whole(
            (0..count)
                .map(|number| (number, InputOrigin::OnDisk))
                .collect(),
        )]
    };
    subtasks.retain(|subtask| {
        !subtask.cases.is_empty() || subtask.points.is_some_and(|points| points > 0.0)
    });
    let (Some(kind), Some(parameters), Some(count)) =
        (&task.score_type, &task.score_type_parameters, task.n_input)
    else {
        return Ok(Ok((subtasks, task.total_value.unwrap_or(100.0))));
    };
    let known: Vec<_> = subtasks
        .into_iter()
        .flat_map(|subtask| subtask.cases)
        .collect();
    let mut cases = (0..count.min(MOST_CASES)).map(|number| {
        known
            .get(number)
            .cloned()
            .unwrap_or((number, InputOrigin::OnDisk))
    });
    let sizes = serde_json::from_value::<Vec<(f64, usize)>>(parameters.clone());
    Ok(match (kind.as_str(), parameters.as_f64(), sizes) {
        ("Sum", Some(each), _) => Ok((vec![whole(cases.collect())], each * count as f64)),
        ("GroupMin", _, Ok(sizes)) => {
            let subtask = |(nth, (points, size))| Subtask {
                cases: cases.by_ref().take(size).collect(),
                ..numbered(nth, points)
            };
            Ok((sizes.into_iter().enumerate().map(subtask).collect(), 0.0))
        }
        ("Sum" | "GroupMin", ..) => Err(format!("this form of `score_type_parameters` for {kind}")),
        _ => Err(format!("the score type {}", show(kind))),
    })
}

fn whole(cases: Vec<(usize, InputOrigin)>) -> Subtask {
    Subtask {
        name: "all".into(),
        cases,
        ..Subtask::default()
    }
}

fn numbered(nth: usize, points: f64) -> Subtask {
    Subtask {
        name: format!("subtask{}", nth + 1),
        points: Some(points),
        ..Subtask::default()
    }
}

fn parse(text: &str) -> Result<Vec<Subtask>> {
    let (mut subtasks, mut number) = (vec![whole(Vec::new())], 0);
    for (nth, line) in text.lines().enumerate() {
        let (words, comment) = line.split_once('#').unwrap_or((line, ""));
        let (key, value) = comment
            .split_once(':')
            .map_or(("", ""), |(key, value)| (key.trim(), value.trim()));
        let (place, last) = (format!("line {}", nth + 1), subtasks.len() - 1);
        let source = match key {
            _ if !words.trim().is_empty() => InputOrigin::Arguments(
                shlex::split(words)
                    .with_context(|| format!("{place}: a quotation mark is not closed"))?,
            ),
            "COPY"
                if Path::new(value)
                    .components()
                    .all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) =>
            {
                InputOrigin::Copy(value.into())
            }
            "COPY" => bail!("{place}: {} is outside the task", show(value)),
            "ST" => {
                let points = value
                    .split_whitespace()
                    .next()
                    .and_then(|points| points.parse().ok())
                    .filter(|points| (0.0..1e9).contains(points));
                subtasks.push(numbered(
                    last,
                    points.with_context(|| {
                        format!("{place}: write the subtask's points after #ST:")
                    })?,
                ));
                continue;
            }
            "STNAME" => {
                subtasks[last].name = value.replace('/', "-");
                continue;
            }
            "STDEP" => {
                subtasks[last]
                    .needs
                    .extend(value.split_whitespace().map(String::from));
                continue;
            }
            _ => continue,
        };
        subtasks[last].cases.push((number, source));
        number += 1;
    }
    if subtasks.len() > 1 && !subtasks.remove(0).cases.is_empty() {
        bail!("there are cases before the first #ST: line; move them into a subtask");
    }
    let names: BTreeSet<_> = subtasks.iter().map(|subtask| &subtask.name).collect();
    if names.len() < subtasks.len() {
        bail!("two subtasks have the same #STNAME; rename one");
    }
    if let Some(name) = subtasks
        .iter()
        .flat_map(|subtask| &subtask.needs)
        .find(|name| *name != "*" && !names.contains(name))
    {
        bail!("#STDEP names {}, which no #STNAME line defines", show(name));
    }
    Ok(subtasks)
}

/// The places of the other subtasks whose cases count for the one at `place`.
pub fn needed_by(place: usize, subtasks: &[Subtask]) -> BTreeSet<usize> {
    let (mut needed, mut open) = (BTreeSet::from([place]), vec![place]);
    while let Some(nth) = open.pop() {
        let is_named = |other: usize| {
            subtasks[nth]
                .needs
                .iter()
                .any(|name| *name == subtasks[other].name || name == "*" && other < nth)
        };
        open.extend((0..subtasks.len()).filter(|&other| is_named(other) && needed.insert(other)));
    }
    needed.remove(&place);
    needed
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn comments_copies_and_arguments_are_told_apart() {
        let subtasks =
            parse("# note: x\n# ST: 30\n#COPY: a/b.txt\n5 'x y' # small\n\n#ST:70\n#STDEP: *\n9\n")
                .unwrap();
        let words = InputOrigin::Arguments(vec!["5".into(), "x y".into()]);
        assert_eq!(
            subtasks[0].cases,
            [(0, InputOrigin::Copy("a/b.txt".into())), (1, words)]
        );
        assert_eq!(
            (subtasks[1].points, subtasks[1].cases[0].0),
            (Some(70.0), 2)
        );
        assert_eq!(needed_by(1, &subtasks), BTreeSet::from([0]));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn cases_are_numbered_in_order_whatever_the_lines(text in "((#ST: 5|#STNAME: [ab]|#STDEP: [ab*]|#COPY: x|1 2|'|# c|)\n){0,12}") {
            if let Ok(subtasks) = parse(&text) {
                let numbers: Vec<_> = subtasks.iter().flat_map(|subtask| &subtask.cases).map(|case| case.0).collect();
                let count = text.lines().filter(|line| ["#COPY: x", "1 2"].contains(line)).count();
                prop_assert_eq!(numbers, Vec::from_iter(0..count));
                prop_assert!((0..subtasks.len()).all(|place| !needed_by(place, &subtasks).contains(&place)));
            }
        }
    }
}
