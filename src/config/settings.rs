//! One suite's options, settled: every default filled in and every conflict refused.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::CompareMode;
use super::{
    Admission, BuildOptions, Equality, Glob, GroupOptions, IcpcFlags, Included, InputSource,
    Matching, Patterns, Protocol, Spec, SuiteOptions, WrongSolver,
};
use crate::engines::{self, Engine};
use crate::model::{GroupInfo, Limits, Scoring};
use crate::text::units::MIB;
use crate::text::{RealPath, natural, nfc, show, show_path};

/// Everything that the user and the package decide about one suite.
#[derive(Clone)]
pub struct Settings {
    pub solver: Option<Spec>,
    /// The `solver` of the settings, which a flag does not replace.
    pub reference: Option<Spec>,
    /// How solvers are built.
    pub build_options: BuildOptions,
    pub admission: Admission,
    pub assignment: Assignment,
    pub engine: Option<&'static Engine>,
    pub checker: Option<Spec>,
    pub interactor: Option<Spec>,
    pub protocol: Protocol,
    pub checker_points: f64,
    pub checker_limits: Limits,
    /// `None` if neither the user nor the format says.
    pub input: Option<InputSource>,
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
    /// In the natural order of their names.
    pub groups: Vec<(GroupInfo, Arc<Rules>)>,
}

/// What can differ from group to group.
#[derive(Clone)]
pub struct Rules {
    pub limits: Limits,
    /// The time limit is on the clock too, as a course site's is.
    pub by_the_clock: bool,
    pub matching: Matching,
    pub ignore_case: bool,
    pub checker_args: Vec<String>,
    /// More arguments, which tell a package's checker the case's group. An interactor does not get them.
    pub group_args: Vec<String>,
    /// The checker sees the output and the answer with no blanks at the end of a line or of the whole.
    pub trim_for_checker: bool,
    /// How often an ICPC validator may have the solver run, where that is more than once.
    pub passes: Option<u32>,
    /// The checker's score that earns the whole case, where a package says so.
    pub full_score: Option<f64>,
    /// Why an output that differs from the answer may be right too. Such an output is `NA`.
    pub doubt: Option<String>,
    /// The input is a function's arguments.
    pub is_call: bool,
}

/// How the teacher's files and commands make a program of a student's work.
#[derive(Clone, Default)]
pub struct Assignment {
    pub provide: Vec<PathBuf>,
    pub included: Included,
    pub build: Option<String>,
    pub build_time_limit: Duration,
    pub run: Option<String>,
    pub setup: Option<String>,
    pub unit_tests: Option<String>,
    pub test_list: Option<Vec<String>>,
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
        let layered = LayeredRules::new(flags, below);
        let mut groups = Vec::new();
        for (name, group) in &options.group {
            let info = group_info(name, group, &options)?;
            groups.push((info, layered.of_group(group)?));
        }
        groups.sort_by(|a, b| natural(&a.0.name, &b.0.name));
        let mut package = options.package.clone().unwrap_or_default();
        package
            .build_options
            .dialects
            .splice(0..0, options.dialect.clone());
        package.build_options.function = options.function.clone().map(|name| name.0);
        let input = options.input_file.clone().map(|input| input.0);
        package.build_options.input_by_name =
            matches!(input, None | Some(InputSource::Auto)) && options.interactor.is_none();
        let allowed = allowed(&options)?;
        Ok(Self {
            input,
            rules: rules(&options)?,
            build_options: package.build_options,
            admission: package.admission,
            groups,
            patterns: options.patterns(),
            solver: options.solver,
            reference: below.solver.clone(),
            assignment: Assignment {
                provide: options.provide,
                included: package.included,
                build: options.build,
                build_time_limit: options
                    .build_time_limit
                    .map_or(Duration::from_secs(120), |time| time.0),
                run: options.run,
                setup: options.setup.filter(|command| !command.trim().is_empty()),
                unit_tests: options.unit_tests,
                test_list: options.test_list,
            },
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
                ..Limits::default()
            },

            output_file: options.output_file.map(|name| name.0),
            disk_limit: options.disk_limit.map_or(256 * MIB, |size| size.0),
            time_scale,

            raw: options.raw.unwrap_or(false),
            allowed,
            skip: options.skip,
            wrong: options.wrong,
            submission: options.submission,
        })
    }

    /// The file that takes the place of stdin.
    pub fn input_file(&self) -> Option<&String> {
        self.input.as_ref()?.file()
    }

    /// `spec`, to be built as the suite's solvers are, but in any dialect of its own.
    pub fn as_solver(&self, spec: &Spec) -> Spec {
        let mut options = self.build_options.clone();
        options.dialects.splice(0..0, spec.options.dialects.clone());
        options.testlib.clone_from(&spec.options.testlib);
        options.python = spec.options.python;
        Spec {
            options,
            ..spec.clone()
        }
    }

    /// The innermost group that holds the case at `path` within the suite, and the rules for that case.
    pub fn place(&self, path: &str) -> (Option<usize>, Arc<Rules>) {
        for folder in folders_above(path) {
            let found = self
                .groups
                .binary_search_by(|(group, _)| natural(&group.name, folder));
            if let Ok(index) = found {
                return (Some(index), self.groups[index].1.clone());
            }
        }
        (None, self.rules.clone())
    }
}

/// `a/b` and then `a`, for `a/b/1`.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.rmatch_indices('/').map(|(end, _)| &path[..end])
}

/// Gives the rules of one group or one case, at a cost that does not grow with the suite.
pub struct LayeredRules<'a> {
    flags: &'a SuiteOptions,
    /// Without its groups, which would be copied each time.
    below: SuiteOptions,
    groups: BTreeMap<String, GroupOptions>,
}

impl<'a> LayeredRules<'a> {
    /// `flags` beat a case's keys, then come a group's, and then `below`.
    pub fn new(flags: &'a SuiteOptions, below: &SuiteOptions) -> Self {
        let mut below = below.clone();
        let groups = std::mem::take(&mut below.group)
            .into_iter()
            .map(|(name, group)| (group_name(&name), group))
            .collect();
        Self {
            flags,
            below,
            groups,
        }
    }

    /// For the case at `path` within the suite, which has the keys `own`.
    pub fn of_case(&self, path: &str, own: &SuiteOptions) -> Result<Arc<Rules>> {
        let group = folders_above(path).find_map(|folder| self.groups.get(folder));
        let below = self.below_group(group.unwrap_or(&GroupOptions::default()));
        let options = self.flags.clone().over(own).over(&below);
        check(&options)?;
        rules(&options)
    }

    fn of_group(&self, group: &GroupOptions) -> Result<Arc<Rules>> {
        rules(&self.flags.clone().over(&self.below_group(group)))
    }

    /// The group's keys, over the suite's.
    fn below_group(&self, group: &GroupOptions) -> SuiteOptions {
        let GroupOptions {
            time_limit,
            memory_limit,
            output_limit,
            checker_args,
            points: _,
            scoring: _,
            hidden: _,
            requires: _,
        } = group.clone();
        let own = SuiteOptions {
            time_limit,
            memory_limit,
            output_limit,
            checker_args,
            ..Default::default()
        };
        own.over(&self.below)
    }
}

fn group_name(written: &str) -> String {
    nfc(written.trim_matches('/'))
}

fn group_info(name: &str, group: &GroupOptions, suite: &SuiteOptions) -> Result<GroupInfo> {
    let mut requires = Vec::new();
    for other in group.requires.iter().flatten() {
        if !suite.group.contains_key(other) {
            bail!(
                "the group {} requires {}, which is not a group; correct its name",
                show(name),
                show(other)
            );
        }
        requires.push(group_name(other));
    }
    let scoring = group.scoring.unwrap_or_default();
    if scoring == Scoring::Manual && group.points.is_none() {
        bail!(
            "the group {} is marked by a person, so it needs `points`",
            show(name)
        );
    }
    Ok(GroupInfo {
        name: group_name(name),
        requires,
        points: group.points,
        scoring,
        hidden: group.hidden.unwrap_or(false),
        ..GroupInfo::default()
    })
}

/// A library is a folder that may be read, and that each language's own variable names.
fn allowed(options: &SuiteOptions) -> Result<Allowed> {
    let mut folders = Vec::new();
    for folder in &options.include {
        let real = folder.real_path().ok().filter(|real| real.is_dir());
        folders.push(real.with_context(|| {
            format!(
                "`include` names {}, which is not a folder; correct that path",
                show_path(folder)
            )
        })?);
    }
    let list = std::env::join_paths(&folders)?;
    let variables = [
        "C_INCLUDE_PATH",
        "CPLUS_INCLUDE_PATH",
        "PYTHONPATH",
        "NODE_PATH",
    ];
    let mut env = Vec::new();
    if !folders.is_empty() {
        env.extend(variables.map(|name| format!("{name}={}", list.display())));
    }
    env.extend(options.allow_env.clone());
    Ok(Allowed {
        env,
        read: [&options.allow_read[..], &folders].concat(),
        write: options.allow_write.clone(),
    })
}

fn check(options: &SuiteOptions) -> Result<()> {
    if options.tolerance.is_some()
        && !matches!(
            options.compare,
            None | Some(
                CompareMode::Tokens
                    | CompareMode::Numbers
                    | CompareMode::Json
                    | CompareMode::AnyOrder
            )
        )
    {
        bail!("`tolerance` compares tokens; remove `compare` or set it to tokens or numbers");
    }
    if options.checker.is_some() && options.compares() {
        bail!("a checker decides by itself; remove either `checker`, or `compare` and `tolerance`");
    }
    if options.answer_pattern.is_some() && options.input_pattern.is_none() {
        bail!("`answer-pattern` needs an `input-pattern` too");
    }
    if options.interactor.is_some()
        && matches!(
            options.protocol,
            Some(Protocol::Cms | Protocol::Oj | Protocol::Cph)
        )
    {
        bail!("an interactor needs the protocol testlib or icpc; set `protocol` to one of them");
    }
    if options.interactor.is_some()
        && (options.named_input().is_some() || options.output_file.is_some())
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

fn matching(options: &SuiteOptions, checker_args: &[String]) -> Result<Matching> {
    let tolerance = options.tolerance.as_ref().map(|tolerance| tolerance.0);
    let mut mode = options.compare;
    if mode.is_none() && options.function.is_some() {
        mode = Some(CompareMode::Json);
    }
    let of_site = match options
        .package
        .as_ref()
        .and_then(|package| package.matching)
    {
        Some(Matching::Json(tolerance)) => tolerance,
        _ => 0.0,
    };
    Ok(match (mode, tolerance) {
        (Some(CompareMode::Json), _) => Matching::Json(tolerance.unwrap_or(of_site)),
        (Some(CompareMode::AnyOrder), _) => Matching::AnyOrder(tolerance.unwrap_or(of_site)),
        (Some(CompareMode::Numbers), _) => Matching::Numbers(tolerance.unwrap_or(0.0)),
        (Some(CompareMode::Marks), _) => Matching::Marks,
        (_, Some(tolerance)) => Matching::Whole(Equality::Tolerance(tolerance)),
        (Some(CompareMode::Contains), None) => Matching::Contains,
        (Some(CompareMode::Regex), None) => Matching::Regex,
        (Some(CompareMode::Exact), None) => Matching::Whole(Equality::Exact),
        (Some(CompareMode::Tokens), None) => Matching::Whole(Equality::Tokens),
        (Some(CompareMode::Lines), None) => Matching::Whole(Equality::Lines),
        (None, None) => default_matching(options, checker_args)?,
    })
}

/// For a suite that sets neither `compare` nor `tolerance`.
fn default_matching(options: &SuiteOptions, checker_args: &[String]) -> Result<Matching> {
    if options.checker.is_none() && options.interactor.is_none() {
        if options.protocol == Some(Protocol::Icpc) {
            let flags = IcpcFlags::parse(checker_args)?;
            return Ok(Matching::Whole(Equality::Icpc(flags)));
        }
        if !checker_args.is_empty() {
            bail!(
                "`checker-args` needs a `checker`, or the protocol icpc for ICPC's default comparison"
            );
        }
    }
    let of_package = options
        .package
        .as_ref()
        .and_then(|package| package.matching);
    Ok(of_package.unwrap_or(Matching::Whole(Equality::Lines)))
}

fn rules(options: &SuiteOptions) -> Result<Arc<Rules>> {
    let checker_args = options
        .checker_args
        .clone()
        .map(|words| words.0)
        .unwrap_or_default();
    let matching = matching(options, &checker_args)?;
    let package = options.package.as_ref();
    // The user's `checker-points` beats the package's.
    let full_score = match options.checker_points {
        Some(_) => None,
        None => package.and_then(|package| package.full_score),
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
        stack: options.stack_limit.as_ref().map(|size| size.0),
    };
    Ok(Arc::new(Rules {
        limits,
        by_the_clock: false,
        matching,
        passes: package.and_then(|package| package.passes),
        full_score,
        doubt: package
            .and_then(|it| it.doubt.clone())
            .filter(|_| !options.compares() && options.checker.is_none()),
        is_call: options.function.is_some(),
        ignore_case: options.ignore_case.unwrap_or(false),
        checker_args,
        group_args: package.map_or(Vec::new(), |package| package.group_args.clone()),
        trim_for_checker: package.is_some_and(|package| package.trim_for_checker),
    }))
}
