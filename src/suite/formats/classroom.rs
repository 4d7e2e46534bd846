//! The test lists of GitHub Classroom (`autograding.json`) and of Classroom 50 (`tests.json`).

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use super::companions::files_in;
use super::format::{Draft, DraftCase, Format, OwnRules, Request};
use crate::config::Matching;
use crate::model::Points;
use crate::suite::case::{
    About, CaseData, Channel, Command, Content, Exit, FOLDER, Secrecy, Setup,
};
use crate::text::{brief, pattern, read_text, show, show_path, with_newlines};
use crate::unpack;

const PLACES: [&str; 3] = [
    ".github/classroom/autograding.json",
    "autograding.json",
    "tests.json",
];
const BUNDLE: &str = "CLASSROOM50_BUNDLE_DIR";

/// Real files leave fields out, make them null, and add others.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Test {
    name: Option<String>,
    /// Only Classroom 50 has it.
    r#type: Option<String>,
    setup: Option<String>,
    run: Option<String>,
    input: Option<String>,
    input_file: Option<String>,
    #[serde(alias = "expected")]
    output: Option<String>,
    expected_file: Option<String>,
    comparison: Option<String>,
    exit_code: Option<i32>,
    timeout: Value,
    points: Value,
    failure_details: Option<String>,
}

pub struct Classroom;

fn tests_in(json: &Value) -> Option<&Vec<Value>> {
    let tests = json.get("tests").unwrap_or(json).as_array()?;
    tests
        .iter()
        .any(|test| test.get("run").is_some())
        .then_some(tests)
}

fn parse(path: &Path) -> Result<Value> {
    if path.metadata()?.len() > 16 << 20 {
        bail!("it is over 16 MiB");
    }
    Ok(serde_json::from_str(&read_text(path)?)?)
}

/// The list that `path` is or holds. One that is damaged is known by its name.
fn list_at(path: &Path) -> Option<PathBuf> {
    let is_json = path.extension().is_some_and(|ending| ending == "json");
    let mut candidates = is_json
        .then(|| path.into())
        .into_iter()
        .chain(PLACES.map(|place| path.join(place)));
    candidates.find(|file: &PathBuf| {
        let is_list = || parse(file).map_or(file == path, |json| tests_in(&json).is_some());
        file.is_file() && (file.ends_with("autograding.json") || is_list())
    })
}

impl Format for Classroom {
    fn data_folder(&self, folder: &Path) -> Option<PathBuf> {
        list_at(folder)
    }

    fn read(&self, request: &Request) -> Result<Draft> {
        let (path, shown) = (request.data, show_path(request.data));
        let json = parse(path).with_context(|| format!("can't read {shown}"))?;
        let tests = tests_in(&json)
            .with_context(|| format!("{shown} lists no test with a `run` command"))?;
        let mut draft = Draft {
            in_order: true,
            descriptions: vec![path.into()],
            ..Draft::default()
        };
        draft.defaults.memory_limit = "2048".parse().ok();
        let mut uses = HashMap::new();
        for (test, number) in tests.iter().zip(1..) {
            let place = || format!("{shown}, test {number}");
            let mut test = Test::deserialize(test).with_context(place)?;
            test.failure_details = test
                .failure_details
                .or(json["defaults"]["failure-details"].as_str().map(Into::into));
            let mut case = test
                .case(request, &mut draft.warnings)
                .with_context(place)?;
            let fixtures = [&test.input_file, &test.expected_file]
                .into_iter()
                .flatten();
            draft
                .descriptions
                .extend(fixtures.map(|name| path.with_file_name(name)));
            let used = uses
                .entry(case.id.clone())
                .and_modify(|used| *used += 1)
                .or_insert(1);
            if *used > 1 {
                case.id += &format!(" ({used})");
            }
            draft.cases.push(case);
        }
        // Where any test has points, one with none is worth nothing.
        if draft.cases.iter().any(|case| case.about.points.is_some()) {
            draft
                .cases
                .iter_mut()
                .for_each(|case| _ = case.about.points.get_or_insert_default());
        }
        draft.warnings.sort();
        draft.warnings.dedup();
        Ok(draft)
    }
}

fn number(value: &Value) -> Option<f64> {
    value
        .as_f64()
        .or_else(|| value.as_str()?.trim().parse().ok())
}

/// Both sites run commands with `/bin/sh`.
fn script(text: &str) -> Result<String> {
    Ok(format!(
        "{BUNDLE}={FOLDER}/.bundle exec /bin/sh -c {}",
        shlex::try_quote(text)?
    ))
}

/// The sandbox has no network, so a step that installs packages could only fail, for everyone.
fn without_installs(command: &str, warnings: &mut Vec<String>) -> String {
    static INSTALL: LazyLock<Regex> = LazyLock::new(|| {
        let tools = r"(?:python[\d.]* -m )?pip[\d.]* install|apt(?:-get)? |npm (?:install|ci|i)\b|yarn install";
        Regex::new(&format!(
            r"(^|[;&\n]\s*)((?:sudo (?:-\w+ )*)?(?:{tools})[^;&\n]*)"
        ))
        .expect("a valid pattern")
    });
    for found in INSTALL.captures_iter(command) {
        warnings.push(format!(
            "`{}` is left out, since tests run offline; install that here first",
            brief(found[2].trim(), 80)
        ));
    }
    INSTALL.replace_all(command, "${1}true ").into()
}

impl Test {
    fn case(&self, request: &Request, warnings: &mut Vec<String>) -> Result<DraftCase> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
        let (run, setup) = (
            given(&self.run).context("it has no `run` command")?,
            given(&self.setup),
        );
        let folder = request.data.parent().unwrap_or(request.data);
        let fixture = |name: &str| {
            let path = folder.join(unpack::inside(name)?);
            read_text(&path).with_context(|| format!("can't read {}", show_path(&path)))
        };
        let input = given(&self.input_file)
            .map(|name| fixture(&name))
            .transpose()?
            .or(given(&self.input));
        let answer = given(&self.expected_file)
            .map(|name| fixture(&name))
            .transpose()?
            .or(given(&self.output));
        let points = number(&self.points)
            .map(Points::try_from)
            .transpose()
            .map_err(anyhow::Error::msg)?;
        let is_github = self.r#type.is_none();
        let matching = match self.comparison.as_deref() {
            Some("exact") => Matching::Trimmed,
            Some("regex") => Matching::Regex {
                by_line: !is_github,
            },
            None | Some("included" | "") => Matching::Substring,
            Some(other) => bail!(
                "the comparison `{}` is none of exact, included and regex",
                show(other)
            ),
        };

        let mut data = CaseData::default();
        let mut command = Command {
            text: run.clone(),
            script: script(&without_installs(&run, warnings))?,
            ..Command::default()
        };
        match self.r#type.as_deref() {
            None if input.is_none() && answer.is_none() => {}
            Some("run") => data.expectation.exit = Exit::Code(self.exit_code.unwrap_or(0)),
            Some("python") => {
                command.script = script(&format!("{run} --junit-xml={{junit}}"))?;
                command = command.reporting();
                data.expectation.exit = Exit::Any;
                data.expectation.outputs.push((
                    Channel::TestReport(points.unwrap_or_default().as_f64() as u32),
                    None,
                ));
            }
            None | Some("io") => {
                let mut answer = with_newlines(&answer.unwrap_or_default());
                match is_github {
                    true => answer = answer.trim().into(),
                    false => data.expectation.exit = Exit::Any,
                }
                if let Matching::Regex { by_line } = matching {
                    pattern::compile(&answer, by_line, false).map_err(anyhow::Error::msg)?;
                }
                data.invocation.stdin = input.map(|input| input.as_str().into());
                data.expectation
                    .outputs
                    .push((Channel::Stdout, Some(answer.as_str().into())));
            }
            Some(other) => bail!("the type `{}` is none of io, run and python", show(other)),
        }
        if let Some(setup) = &setup {
            let script = script(&without_installs(setup, warnings))?;
            command.setup = Some(Setup {
                script,
                must_pass: true,
                answers: Vec::new(),
            });
        }
        let text = format!("{run} {}", setup.unwrap_or_default());
        if text.contains(BUNDLE) {
            data.invocation.shared = bundle(request, folder, &text)?;
        }
        data.invocation.command = Some(command.into());

        let timeout = number(&self.timeout).filter(|&timeout| timeout > 0.0);
        let seconds = if is_github {
            timeout.unwrap_or(1.0) * 60.0
        } else {
            timeout.unwrap_or(10.0)
        };
        let is_hidden = matches!(
            self.failure_details.as_deref(),
            Some("none" | "actual-only")
        );
        let id = brief(given(&self.name).unwrap_or(run).trim(), 100);
        Ok(DraftCase {
            about: About {
                points,
                secrecy: if is_hidden {
                    Secrecy::Secret
                } else {
                    Secrecy::Public
                },
                ..About::default()
            },
            rules: OwnRules::Step(matching, Duration::from_secs_f64(seconds.min(86_400.0))),
            ..DraftCase::new(id, request.data.into(), Ok(data))
        })
    }
}

/// The teacher's files beside the list. Where the class may lie among them, only those that `command` names.
fn bundle(request: &Request, folder: &Path, command: &str) -> Result<Vec<(String, Content)>> {
    let (private, only_named) = (
        request.options.private_paths(),
        request.project.starts_with(folder),
    );
    let mut files = files_in(Some(&folder.into()))?;
    files.retain(|(name, path)| {
        let is_named = || {
            name.split('/')
                .next()
                .is_some_and(|first| command.contains(&format!("/{first}")))
        };
        let is_private = private
            .iter()
            .any(|private| path.starts_with(private) && !folder.starts_with(private));
        path != request.data && !name.starts_with('.') && !is_private && (!only_named || is_named())
    });
    Ok(files
        .into_iter()
        .map(|(name, path)| (format!(".bundle/{name}"), Content::Raw(path)))
        .collect())
}
