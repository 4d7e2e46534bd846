//! One test of a course site's list, as a case.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::Value;

use super::installs::{Installs, download_in};
use crate::config::Matching;
use crate::model::Points;
use crate::suite::case::{About, CaseData, Channel, Command, Exit, FOLDER, Secrecy, Setup};
use crate::suite::formats::format::{DraftCase, OwnRules};
use crate::text::{brief, pattern, read_text, show, show_path, with_newlines};
use crate::unpack;

pub const BUNDLE: &str = "CLASSROOM50_BUNDLE_DIR";

/// Real files leave fields out, make them null, and add others.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct ListedStep {
    pub name: Option<String>,
    /// Only Classroom 50 has it.
    pub r#type: Option<String>,
    pub setup: Option<String>,
    pub run: Option<String>,
    pub input: Option<String>,
    pub input_file: Option<String>,
    #[serde(alias = "expected")]
    pub output: Option<String>,
    pub expected_file: Option<String>,
    pub comparison: Option<String>,
    pub exit_code: Option<i32>,
    pub timeout: Value,
    pub points: Value,
    pub failure_details: Option<String>,
    /// It is GitHub's Python grader, whose tests share its points exactly.
    #[serde(skip)]
    pub is_python_grader: bool,
}

fn given(text: &Option<String>) -> Option<String> {
    text.clone().filter(|text| !text.is_empty())
}

/// A blank is no number, and no mistake either.
fn number(value: &Value, key: &str) -> Result<Option<f64>> {
    let text = value.as_str().map(str::trim);
    if value.is_null() || text == Some("") {
        return Ok(None);
    }
    match value.as_f64().or_else(|| text?.parse().ok()) {
        Some(number) if number.is_finite() => Ok(Some(number)),
        _ => bail!(
            "its {key} is {}, which is not a number; write one such as 5 or 2.5",
            brief(value.to_string(), 40)
        ),
    }
}

/// Both sites run commands with `/bin/sh`.
fn script(text: &str) -> Result<String> {
    Ok(format!(
        "{BUNDLE}={FOLDER}/.bundle exec /bin/sh -c {}",
        shlex::try_quote(text)?
    ))
}

impl ListedStep {
    pub fn is_hidden(&self) -> bool {
        matches!(
            self.failure_details.as_deref(),
            Some("none" | "actual-only")
        )
    }

    /// All the text in which it could name a file.
    pub fn text(&self) -> String {
        let parts = [
            &self.run,
            &self.setup,
            &self.input_file,
            &self.expected_file,
        ];
        Vec::from_iter(parts.into_iter().filter_map(given)).join(" ")
    }

    /// `list` is the file that it is from.
    pub fn case(&self, list: &Path, installs: &mut Installs) -> Result<DraftCase> {
        let run = given(&self.run).context("it has no `run` command")?;
        let points = number(&self.points, "`points`")?.map(Points::try_from);
        let points = points.transpose().map_err(anyhow::Error::msg)?;
        let matching = self.matching()?;
        if let Some(command) = self.setup.as_deref().and_then(download_in) {
            bail!(
                "its set-up has `{}`, but tests run offline; put that file in the template, and take the command out of your copy of the list",
                brief(command, 120)
            );
        }
        let setup = given(&self.setup).map(|setup| script(&installs.take_from_setup(&setup)));
        let setup = setup.transpose()?.map(|script| Setup {
            script,
            must_pass: true,
            answers: Vec::new(),
        });
        let offline = installs.take_from(&run);
        let mut command = Command {
            text: run.clone(),
            script: script(&offline)?,
            setup,
            ..Command::default()
        };

        let mut data = CaseData::default();
        let input = fixture(list, &self.input_file)?.or(given(&self.input));
        let answer = fixture(list, &self.expected_file)?.or(given(&self.output));
        match self.r#type.as_deref() {
            kind if kind == Some("python") || self.is_python_grader => {
                command.script = script(&format!("{offline} --junit-xml={{junit}}"))?;
                command = command.reporting();
                let whole_points = match self.is_python_grader {
                    true => 0,
                    false => points.unwrap_or_default().as_f64() as u32,
                };
                data.expectation.exit = Exit::Any;
                data.expectation.outputs = vec![(Channel::TestReport(whole_points), None)];
            }
            None if input.is_none() && answer.is_none() => {}
            Some("run") => data.expectation.exit = Exit::Code(self.exit_code.unwrap_or(0)),
            None | Some("io") => {
                let answer = self.answer(&answer.unwrap_or_default(), matching)?;
                if self.r#type.is_some() {
                    data.expectation.exit = Exit::Any;
                }
                data.invocation.stdin = input.map(|input| input.as_str().into());
                data.expectation.outputs = vec![(Channel::Stdout, Some(answer.as_str().into()))];
            }
            Some(other) => bail!("the type `{}` is none of io, run and python", show(other)),
        }
        data.invocation.command = Some(command.into());

        let id = brief(given(&self.name).unwrap_or(run).trim(), 100);
        Ok(DraftCase {
            about: About {
                points,
                secrecy: match self.is_hidden() {
                    true => Secrecy::Secret,
                    false => Secrecy::Public,
                },
                ..About::default()
            },
            rules: OwnRules::Step(matching, self.time_limit()?),
            ..DraftCase::new(id, list.into(), Ok(data))
        })
    }

    fn matching(&self) -> Result<Matching> {
        Ok(match self.comparison.as_deref() {
            Some("exact") => Matching::Trimmed,
            Some("regex") if self.r#type.is_none() => Matching::JavaScriptRegex,
            Some("regex") => Matching::Regex,
            None | Some("included" | "") => Matching::Substring,
            Some(other) => bail!(
                "the comparison `{}` is none of exact, included and regex",
                show(other)
            ),
        })
    }

    fn answer(&self, written: &str, matching: Matching) -> Result<String> {
        let answer = with_newlines(written);
        match matching {
            // GitHub takes a pattern as it stands, with any blank at its end.
            Matching::JavaScriptRegex => {
                pattern::compile_javascript(written).map_err(anyhow::Error::msg)?;
                return Ok(written.into());
            }
            Matching::Regex => _ = pattern::compile(&answer, false).map_err(anyhow::Error::msg)?,
            _ if self.r#type.is_none() => return Ok(answer.trim().into()),
            _ => {}
        }
        Ok(answer)
    }

    fn time_limit(&self) -> Result<Duration> {
        let timeout = number(&self.timeout, "`timeout`")?.filter(|&timeout| timeout > 0.0);
        let seconds = match self.r#type {
            None => timeout.unwrap_or(1.0) * 60.0,
            Some(_) => timeout.unwrap_or(10.0),
        };
        Ok(Duration::from_secs_f64(seconds.min(86_400.0)))
    }
}

/// The text of a file beside the list.
fn fixture(list: &Path, name: &Option<String>) -> Result<Option<String>> {
    let Some(name) = given(name) else {
        return Ok(None);
    };
    let path = list.with_file_name(unpack::inside(&name)?);
    let text = read_text(&path).with_context(|| format!("can't read {}", show_path(&path)))?;
    Ok(Some(text))
}
