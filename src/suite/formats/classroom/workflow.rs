//! GitHub Classroom's workflow, whose steps call its command, input/output and Python graders.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::step::ListedStep;
use crate::suite::formats::yaml;
use crate::text::{quote, read_text, show, show_path};

/// Each grader's action is `OWNER/autograding-KIND-grader@VERSION`.
const GRADER: (&str, &str) = ("/autograding-", "-grader");
const REPORTER: &str = "/autograding-grading-reporter";

#[derive(Deserialize)]
struct Workflow {
    jobs: BTreeMap<String, WorkflowJob>,
}

#[derive(Deserialize)]
struct WorkflowJob {
    #[serde(default)]
    steps: Vec<WorkflowStep>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct WorkflowStep {
    id: Option<String>,
    name: Option<String>,
    uses: String,
    run: Option<String>,
    working_directory: Option<String>,
    with: BTreeMap<String, Option<String>>,
}

fn grader_in(text: &str) -> Option<&str> {
    let (_, rest) = text.split_once(GRADER.0)?;
    Some(rest.split_once(GRADER.1)?.0)
}

/// An older workflow only calls an action that reads `autograding.json`.
pub fn has_graders(path: &Path) -> bool {
    let is_grader = |line: &str| !line.trim_start().starts_with('#') && grader_in(line).is_some();
    let is_small = path.metadata().is_ok_and(|file| file.len() < 1 << 20);
    is_small && read_text(path).is_ok_and(|text| text.lines().any(is_grader))
}

/// Each grader, after the words that say where it is.
pub fn steps(path: &Path, warnings: &mut Vec<String>) -> Result<Vec<(String, ListedStep)>> {
    let workflow: Option<Workflow> = yaml::read(path)?;
    let mut steps = Vec::new();
    for job in workflow.iter().flat_map(|it| it.jobs.values()) {
        let reporter = job.steps.iter().find(|step| step.uses.contains(REPORTER));
        let reported = reporter.and_then(|step| step.input("runners"));
        // The workflow's own commands are the set-up of the grader that follows them.
        let mut before = Vec::new();
        for (step, number) in job.steps.iter().zip(1..) {
            let place = format!("{}, step {number}", show_path(path));
            before.extend(step.command());
            let Some(kind) = grader_in(&step.uses) else {
                continue;
            };
            before.extend(step.input("setup-command"));
            let mut listed = step.listed(kind, &before).context(place.clone())?;
            before.clear();
            let id = step.id.as_deref().unwrap_or_default();
            let is_reported =
                |ids: &String| ids.split(',').any(|it| it.trim().eq_ignore_ascii_case(id));
            if !reported.as_ref().is_none_or(is_reported) {
                warnings.push(format!(
                    "{place} is not among the reporter's `runners`, so it earns no points, as on GitHub"
                ));
                listed.points = 0.into();
            }
            steps.push((place, listed));
        }
    }
    Ok(steps)
}

impl WorkflowStep {
    /// An action gets each input without the blanks at its ends.
    fn input(&self, name: &str) -> Option<String> {
        let text = self.with.get(name)?.as_deref()?.trim();
        (!text.is_empty()).then(|| text.into())
    }

    fn command(&self) -> Option<String> {
        let run = self.run.as_ref()?;
        let folder = quote(self.working_directory.as_deref().unwrap_or("."));
        // A workflow's own commands are for bash, and a grader's for `sh`.
        Some(format!(
            "bash -e <<'END_OF_STEP' || exit\ncd {folder}\n{run}\nEND_OF_STEP"
        ))
    }

    fn listed(&self, kind: &str, setup: &[String]) -> Result<ListedStep> {
        let required = |name| {
            self.input(name)
                .with_context(|| format!("it has no `{name}`"))
        };
        let mut listed = ListedStep {
            name: self
                .input("test-name")
                .or(self.name.clone())
                .or(self.id.clone()),
            setup: Some(setup.join("\n")),
            timeout: self.input("timeout").unwrap_or("10".into()).into(),
            points: self.input("max-score").into(),
            ..ListedStep::default()
        };
        match kind {
            "command" => listed.run = Some(required("command")?),
            "python" => {
                listed.run = Some("python3 -m pytest $(find . -name '*_test.py')".into());
                listed.is_python_grader = true;
            }
            "io" => {
                listed.run = Some(required("command")?);
                listed.input = self.input("input");
                listed.output = Some(required("expected-output")?);
                listed.comparison = Some(match &*required("comparison-method")? {
                    "contains" => "included".into(),
                    same @ ("exact" | "included" | "regex") => same.into(),
                    other => bail!(
                        "its `comparison-method` is `{}`, which is none of exact, contains and regex",
                        show(other)
                    ),
                });
            }
            other => bail!(
                "the grader `{}` is none of command, io and python",
                show(other)
            ),
        }
        let texts = [&listed.run, &listed.setup, &listed.input, &listed.output];
        if texts.into_iter().flatten().any(|text| text.contains("${{")) {
            bail!("it has a `${{{{ … }}}}`, which only GitHub can work out; write its value there");
        }
        Ok(listed)
    }
}
