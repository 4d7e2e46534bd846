//! One suite's options, settled: every default filled in and every conflict refused.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::options::Mode;
use super::{Glob, GroupOptions, IcpcFlags, Patterns, Protocol, Spec, SuiteOptions, WrongSolver};
use crate::engines::{self, Engine};
use crate::model::{GroupInfo, Limits};
use crate::text::nfc;
use crate::text::units::MIB;

#[derive(Clone)]
pub struct Settings {
    pub solver: Option<Spec>,
    pub engine: Option<&'static Engine>,
    pub checker: Option<Spec>,
    pub interactor: Option<Spec>,
    pub protocol: Protocol,
    pub checker_points: f64,
    pub checker_limits: Limits,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub disk_limit: u64,
    pub time_scale: f64,
    pub patterns: Option<Patterns>,
    pub raw: bool,
    pub allowed: Allowed,
    pub skip: Option<String>,
    pub wrong: BTreeMap<String, WrongSolver>,
    pub submission: Option<Glob>,
    /// For the cases outside every group.
    pub rules: Arc<Rules>,
    pub groups: Vec<(GroupInfo, Arc<Rules>)>,
}

/// What can differ from group to group.
#[derive(Clone)]
pub struct Rules {
    pub limits: Limits,
    pub comparison: Comparison,
    pub checker_args: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Comparison {
    Exact,
    Lines,
    Tokens,
    Tolerance(f64),
    Icpc(IcpcFlags),
}

/// What the user grants beyond the sandbox's own list.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Allowed {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    pub env: Vec<String>,
}

impl Settings {
    /// `flags` beat a group's keys, which beat `below`.
    pub fn resolve(
        name: &str,
        flags: &SuiteOptions,
        below: &SuiteOptions,
        time_scale: f64,
    ) -> Result<Self> {
        let options = flags.clone().over(below);
        check(&options)?;
        let mut groups = Vec::new();
        for (name, group) in &options.group {
            let GroupOptions {
                points,
                scoring,
                hidden,
                time_limit,
                memory_limit,
                output_limit,
                checker_args,
            } = group.clone();
            let own = SuiteOptions {
                time_limit,
                memory_limit,
                output_limit,
                checker_args,
                ..Default::default()
            };
            let (scoring, hidden) = (scoring.unwrap_or_default(), hidden.unwrap_or(false));
            let info = GroupInfo {
                name: nfc(name.trim_matches('/')),
                points,
                scoring,
                hidden,
                cases: 0,
            };
            groups.push((info, rules(&flags.clone().over(&own.over(below)))?));
        }
        groups.sort_by(|a, b| crate::text::natural(&a.0.name, &b.0.name));
        Ok(Self {
            rules: rules(&options)?,
            groups,
            patterns: options.patterns(),
            solver: options.solver,
            engine: options
                .engine
                .map(|engine| engine.0)
                .or(engines::find(name.rsplit('/').next().unwrap_or(name)).ok()),
            checker: options.checker,
            interactor: options.interactor,
            protocol: options.protocol.unwrap_or_default(),
            checker_points: options.checker_points.map_or(1.0, |points| points.0),
            checker_limits: Limits {
                time: options
                    .checker_time_limit
                    .map_or(Duration::from_secs(10), |time| time.0),
                memory: options
                    .checker_memory_limit
                    .map_or(2048 * MIB, |size| size.0),
                output: None,
            },
            input_file: options.input_file.map(|name| name.0),
            output_file: options.output_file.map(|name| name.0),
            disk_limit: options.disk_limit.map_or(256 * MIB, |size| size.0),
            time_scale,

            raw: options.raw.unwrap_or(false),
            allowed: Allowed {
                read: options.allow_read,
                write: options.allow_write,
                env: options.allow_env,
            },
            skip: options.skip,
            wrong: options.wrong,
            submission: options.submission,
        })
    }

    /// The innermost group that holds the case at `path` within the suite, and the rules for that case.
    pub fn place(&self, path: &str) -> (Option<usize>, Arc<Rules>) {
        let holds = |name: &str| {
            path.strip_prefix(name)
                .is_some_and(|rest| rest.starts_with('/'))
        };
        let group = self
            .groups
            .iter()
            .rposition(|(group, _)| holds(&group.name));
        (
            group,
            group
                .map_or(&self.rules, |group| &self.groups[group].1)
                .clone(),
        )
    }
}

fn check(options: &SuiteOptions) -> Result<()> {
    if options.tolerance.is_some() && matches!(options.compare, Some(Mode::Lines | Mode::Exact)) {
        bail!("`tolerance` compares tokens; remove `compare` or set it to tokens");
    }
    if options.checker.is_some() && options.compares() {
        bail!("a checker decides by itself; remove either `checker` or `compare` and `tolerance`");
    }
    if options.answer_pattern.is_some() && options.input_pattern.is_none() {
        bail!("`answer-pattern` needs an `input-pattern` too");
    }
    if options.interactor.is_some()
        && matches!(options.protocol, Some(Protocol::Cms | Protocol::Oj))
    {
        bail!("an interactor needs the protocol testlib or icpc");
    }
    if options.interactor.is_some()
        && (options.input_file.is_some() || options.output_file.is_some())
    {
        bail!("an interactor talks on stdin and stdout; remove `input-file` and `output-file`");
    }
    if options.interactor.is_some()
        && options.checker.is_some()
        && options.protocol == Some(Protocol::Icpc)
    {
        bail!("an ICPC interactor gives the verdict itself; remove `checker`");
    }
    Ok(())
}

fn rules(options: &SuiteOptions) -> Result<Arc<Rules>> {
    let checker_args = options
        .checker_args
        .clone()
        .map(|words| words.0)
        .unwrap_or_default();
    let has_judge_program = options.checker.is_some() || options.interactor.is_some();
    let comparison = match (&options.tolerance, options.compare) {
        (Some(tolerance), _) => Comparison::Tolerance(tolerance.0),
        (None, Some(Mode::Exact)) => Comparison::Exact,
        (None, Some(Mode::Tokens)) => Comparison::Tokens,
        (None, None) if !has_judge_program && options.protocol == Some(Protocol::Icpc) => {
            Comparison::Icpc(IcpcFlags::parse(&checker_args)?)
        }
        (None, None) if !has_judge_program && !checker_args.is_empty() => {
            bail!(
                "`checker-args` needs a `checker`, or the protocol icpc for ICPC's default comparison"
            )
        }
        (None, _) => Comparison::Lines,
    };
    let default = Limits::default();
    let limits = Limits {
        time: options
            .time_limit
            .as_ref()
            .map_or(default.time, |time| time.0),
        memory: options
            .memory_limit
            .as_ref()
            .map_or(default.memory, |size| size.0),
        output: options.output_limit.as_ref().map(|size| size.0),
    };
    Ok(Arc::new(Rules {
        limits,
        comparison,
        checker_args,
    }))
}
