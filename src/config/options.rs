//! The options. Each is declared once, as a flag and as a key of `harness.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};
use serde::Deserialize;

use super::CompareMode;
use super::language::LanguageOptions;
use super::values::{
    Due, EncodingName, EngineName, Factor, FileName, FunctionName, Glob, InputFile, Jobs, Part,
    Pattern, Patterns, Penalty, ProblemName, Size, Spec, Time, Tolerance, Words, one_or_many,
};
use super::{InlineCase, PackageOptions};
use crate::model::{Points, Scoring, Shard};
use crate::text::RealPath;

/// The keys that only a file has.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Layout {
    pub total: Option<Factor>,
    pub late_penalty: Option<Penalty>,
    pub due: Option<Due>,
    /// The source that `listen` starts each problem with.
    pub template: Option<PathBuf>,
    pub cases: Option<PathBuf>,
    #[serde(deserialize_with = "one_or_many")]
    pub suites: Vec<String>,
    pub suite: BTreeMap<String, SuiteOptions>,
    pub language: BTreeMap<String, LanguageOptions>,
}

/// Options that can differ from suite to suite.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct SuiteOptions {
    /// What to judge: an executable, a source file, a folder of sources or a command line
    #[arg(short, long, value_name = "X", help_heading = "Solver")]
    pub solver: Option<Spec>,
    /// A built-in engine: magical-forest or new-game-2. With a solver, it only explains
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub engine: Option<EngineName>,
    /// A variant of the solver's language, such as cpp17 or pypy3
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub dialect: Option<String>,
    /// Call this function: the input has one JSON value a line, and the answer is what it returns
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub function: Option<FunctionName>,
    /// A library folder, for `#include`, `import` and `require`
    #[arg(long, value_name = "DIR", help_heading = "Solver")]
    #[serde(deserialize_with = "one_or_many")]
    pub include: Vec<PathBuf>,
    /// Give the input as this file instead of stdin; auto is any that the solver opens, - is none [default: auto, but - in grade]
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub input_file: Option<InputFile>,
    /// Take the output from this file in the solver's folder, instead of stdout
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub output_file: Option<FileName>,

    /// A folder of the teacher's files, laid over each program's own
    #[arg(long, value_name = "DIR", help_heading = "Assignments")]
    #[serde(deserialize_with = "one_or_many")]
    pub provide: Vec<PathBuf>,
    /// A shell command that builds a copy of each program
    #[arg(long, value_name = "CMD", help_heading = "Assignments")]
    pub build: Option<String>,
    /// [default: 2m]
    #[arg(long, value_name = "TIME", help_heading = "Assignments")]
    pub build_time_limit: Option<Time>,
    /// A shell command that starts the built program
    #[arg(long, value_name = "CMD", help_heading = "Assignments")]
    pub run: Option<String>,
    /// The teacher's shell command that fetches dependencies. It is run once, with the network.
    #[arg(skip)]
    pub setup: Option<String>,
    /// A test runner's name, a command that starts one, or a command that writes a report at `{junit}`.
    #[arg(skip)]
    pub unit_tests: Option<String>,
    /// The unit tests that count, in place of those that the `solver` has.
    #[arg(skip)]
    pub test_list: Option<Vec<String>>,
    /// Shared, because options are copied often and there may be thousands of cases.
    #[arg(skip)]
    pub case: Arc<BTreeMap<String, InlineCase>>,

    /// CPU time for a case: 2s, 500ms [default: 2s]
    #[arg(short, long, value_name = "TIME", help_heading = "Limits")]
    pub time_limit: Option<Time>,
    /// Resident memory: 256MiB; a bare number is MiB [default: 512MiB]
    #[arg(short, long, value_name = "SIZE", help_heading = "Limits")]
    pub memory_limit: Option<Size>,
    /// [default: the memory limit]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    pub stack_limit: Option<Size>,
    /// [default: 64MiB, or twice the answer's size if that is more]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    pub output_limit: Option<Size>,
    /// What the solver may write in its scratch folder [default: 256MiB]
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    pub disk_limit: Option<Size>,

    /// How output and answer must agree [default: lines]
    #[arg(long, value_name = "MODE", help_heading = "Checking")]
    pub compare: Option<CompareMode>,
    /// Compare tokens, and let decimal numbers differ by E, absolute or relative
    #[arg(long, value_name = "E", help_heading = "Checking")]
    pub tolerance: Option<Tolerance>,
    /// Take upper and lower case for the same, in any mode
    #[arg(
        long,
        num_args = 0,
        default_missing_value = "true",
        help_heading = "Checking"
    )]
    pub ignore_case: Option<bool>,
    /// A program that judges the output, given as for --solver
    #[arg(long, value_name = "X", help_heading = "Checking")]
    pub checker: Option<Spec>,
    /// A program that talks with the solver, given as for --solver
    #[arg(long, value_name = "X", help_heading = "Checking")]
    pub interactor: Option<Spec>,
    /// The checker's convention. With no checker, icpc is ICPC's default comparison [default: testlib]
    #[arg(long, value_name = "NAME", help_heading = "Checking")]
    pub protocol: Option<Protocol>,
    /// More arguments for the checker, or ICPC's flags such as "float_tolerance 1e-6"
    #[arg(
        long,
        value_name = "WORDS",
        allow_hyphen_values = true,
        help_heading = "Checking"
    )]
    pub checker_args: Option<Words>,
    /// The testlib points that earn a whole case [default: 1]
    #[arg(long, value_name = "N", help_heading = "Checking")]
    pub checker_points: Option<Factor>,
    /// [default: 10s]
    #[arg(long, value_name = "TIME", help_heading = "Checking")]
    pub checker_time_limit: Option<Time>,
    /// [default: 2GiB]
    #[arg(long, value_name = "SIZE", help_heading = "Checking")]
    pub checker_memory_limit: Option<Size>,

    /// A solver that is trusted to be right, given as for --solver
    #[arg(long, value_name = "X", help_heading = "Making cases")]
    pub against: Option<Spec>,
    /// A program that prints an input, given a seed as its last argument
    #[arg(long = "gen", value_name = "X", help_heading = "Making cases")]
    #[serde(rename = "gen")]
    pub generator: Option<Spec>,
    /// A program that exits with 0 or 42 for a valid input on stdin; it lets an input be shrunk
    #[arg(long, value_name = "X", help_heading = "Making cases")]
    pub validator: Option<Spec>,
    /// The problem whose cases are added to your own: its address, its Baekjoon number, or boj/1000
    #[arg(long, value_name = "ID", help_heading = "Cases")]
    pub problem: Option<ProblemName>,
    /// Where the inputs are, in a layout that is not found by itself: "q/{name}.txt"
    #[arg(long, value_name = "PATTERN", help_heading = "Cases")]
    pub input_pattern: Option<Pattern>,
    /// Where their answers are: "a/{name}.txt"
    #[arg(long, value_name = "PATTERN", help_heading = "Cases")]
    pub answer_pattern: Option<Pattern>,
    /// Use the case files' bytes as they are, with any BOM, UTF-16 or CRLF
    #[arg(
        long,
        num_args = 0,
        default_missing_value = "true",
        help_heading = "Cases"
    )]
    pub raw: Option<bool>,

    /// Let the solver and its compiler read this path
    #[arg(long, value_name = "PATH", help_heading = "Sandbox")]
    #[serde(deserialize_with = "one_or_many")]
    pub allow_read: Vec<PathBuf>,
    /// Let the solver write to this path
    #[arg(long, value_name = "PATH", help_heading = "Sandbox")]
    #[serde(deserialize_with = "one_or_many")]
    pub allow_write: Vec<PathBuf>,
    /// Pass this variable on, or set it with NAME=VALUE
    #[arg(long, value_name = "NAME", help_heading = "Sandbox")]
    #[serde(deserialize_with = "one_or_many")]
    pub allow_env: Vec<String>,

    /// Why the suite is not run.
    #[arg(skip)]
    pub skip: Option<String>,
    #[arg(skip)]
    pub group: BTreeMap<String, GroupOptions>,
    /// Known wrong solvers, by the name of their mistake.
    #[arg(skip)]
    pub wrong: BTreeMap<String, WrongSolver>,
    /// In `grade`, the name of the student's file for this suite.
    #[arg(skip)]
    pub submission: Option<Glob>,
    #[arg(skip)]
    #[serde(skip)]
    pub package: Option<PackageOptions>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct GroupOptions {
    pub points: Option<Points>,
    pub scoring: Option<Scoring>,
    pub hidden: Option<bool>,
    pub requires: Option<Vec<String>>,
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub checker_args: Option<Words>,
}

#[derive(Clone, Deserialize)]
pub struct WrongSolver {
    pub solver: Spec,
    pub note: String,
}

/// Options of a whole run.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct RunOptions {
    /// Only the cases whose id, name or folder matches
    #[arg(long, value_name = "GLOB", help_heading = "Cases")]
    #[serde(deserialize_with = "one_or_many")]
    pub filter: Vec<Glob>,
    /// Leave out the cases whose id, name or folder matches
    #[arg(long, value_name = "GLOB", help_heading = "Cases")]
    #[serde(deserialize_with = "one_or_many")]
    pub exclude: Vec<Glob>,
    /// A copy of testcase.ac's repository: a folder or a git URL [default: $HARNESS_ARCHIVE]
    #[arg(long, value_name = "DIR|URL", help_heading = "Cases")]
    pub archive: Option<Spec>,
    /// The encoding of sources, rosters and file names that are not UTF-8: cp949, gbk [default: a guess]
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub encoding: Option<EncodingName>,
    /// How many cases a problem's generators add [default: 100]
    #[arg(long, value_name = "N", help_heading = "Making cases")]
    pub count: Option<u16>,
    /// The first seed [default: 1]
    #[arg(long, value_name = "N", help_heading = "Making cases")]
    pub seed: Option<u64>,
    /// Stop at the first failure
    #[arg(long, help_heading = "CI")]
    pub fail_fast: bool,
    /// Only part K of N, counting from 1; `harness report` merges the parts
    #[arg(long, value_name = "K/N", help_heading = "CI")]
    pub shard: Option<Part>,
    /// Run again whenever a source, a case or harness.toml is saved
    #[arg(long, help_heading = "Cases")]
    pub watch: bool,

    /// Cases at once [default: the cores, or fewer if memory is short]
    #[arg(short, long, value_name = "N", help_heading = "CI")]
    pub jobs: Option<Jobs>,
    /// Multiply every time limit, for a slow machine
    #[arg(long, value_name = "X", help_heading = "CI")]
    pub time_scale: Option<Factor>,
    /// auto uses what this machine has; required refuses to run without all of it [default: auto; in grade, required]
    #[arg(long, value_name = "MODE", help_heading = "Sandbox")]
    pub sandbox: Option<SandboxMode>,

    /// Write a JUnit XML report; - is stdout
    #[arg(long, value_name = "FILE", help_heading = "CI")]
    pub junit: Option<PathBuf>,
    /// Write a JSON report; - is stdout
    #[arg(long, value_name = "FILE", help_heading = "CI")]
    pub json: Option<PathBuf>,
    /// Write a report as one HTML page; - is stdout
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub html: Option<PathBuf>,
    /// Save the whole stdout and stderr of each failing case in this folder
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub keep: Option<PathBuf>,
    /// Cut a failing input down to a small one, with an engine or with a validator and a reference
    #[arg(long, help_heading = "Output")]
    pub shrink: bool,
    /// Look for one small edit after which every case passes, for up to a minute of CPU time
    #[arg(long, help_heading = "Output")]
    pub suggest: bool,
    /// Don't run a failing solver again to find its line or name its mistake
    #[arg(long, help_heading = "Output")]
    pub no_diagnosis: bool,
    /// Show answer and output in two columns, where they fit
    #[arg(long, help_heading = "Output")]
    pub side_by_side: bool,
    /// Show the cases of hidden groups like any others
    #[arg(long, help_heading = "Assignments")]
    pub show_hidden: bool,
    /// [default: auto, which honours NO_COLOR]
    #[arg(long, value_name = "WHEN", help_heading = "CI")]
    pub color: Option<Color>,
    /// Print each choice of cases, solver, files and comparison, with its reason
    #[arg(long, help_heading = "Output")]
    pub debug: bool,
    /// Show one line for each failure, and the summary
    #[arg(short, long, help_heading = "Output")]
    pub quiet: bool,
    /// List every case, and show every failure in full
    #[arg(short, long, conflicts_with = "quiet", help_heading = "Output")]
    pub verbose: bool,
}

macro_rules! choice {
    ($name:ident: $first:ident $(, $other:ident)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Deserialize)]
        #[serde(rename_all = "lowercase")]
        pub enum $name {
            #[default]
            $first,
            $($other),*
        }
    };
}

choice!(Protocol: Testlib, Icpc, Cms, Oj, Cph);
choice!(SandboxMode: Auto, Required, Off);
choice!(Color: Auto, Always, Never);

/// Fills in each named field of `$upper` that is not set.
macro_rules! inherit {
    ($upper:expr, $lower:expr; $($field:ident),*) => {
        $($upper.$field = $upper.$field.take().or_else(|| $lower.$field.clone());)*
    };
}

impl SuiteOptions {
    /// These options, with what they leave open taken from `lower`.
    pub fn over(mut self, lower: &Self) -> Self {
        // A way of checking is chosen as a whole, so that a flag can replace the file's.
        if !self.compares() && self.checker.is_none() {
            inherit!(self, lower; compare, tolerance, checker);
        } else if matches!(
            self.compare,
            Some(
                CompareMode::Tokens
                    | CompareMode::Numbers
                    | CompareMode::Json
                    | CompareMode::AnyOrder
            )
        ) {
            inherit!(self, lower; tolerance);
        } else if self.compare.is_none()
            && self.checker.is_none()
            && matches!(
                lower.compare,
                Some(CompareMode::Numbers | CompareMode::Json | CompareMode::AnyOrder)
            )
        {
            self.compare = lower.compare;
        }
        inherit!(self, lower; dialect, against, generator, validator, package, function, stack_limit, problem);
        inherit!(self, lower; ignore_case, build, build_time_limit, run, setup, unit_tests, test_list);
        if self.provide.is_empty() {
            self.provide.clone_from(&lower.provide);
        }
        if self.case.is_empty() {
            self.case = lower.case.clone();
        } else {
            for (name, case) in lower.case.iter() {
                let own = Arc::make_mut(&mut self.case);
                own.entry(name.clone()).or_insert_with(|| case.clone());
            }
        }
        inherit!(self, lower; solver, engine, input_file, output_file, time_limit, memory_limit, output_limit);
        inherit!(self, lower; disk_limit, interactor, protocol, checker_args, checker_points, checker_time_limit);
        inherit!(self, lower; checker_memory_limit, input_pattern, answer_pattern, raw, skip, submission);
        for (name, wrong) in &lower.wrong {
            self.wrong
                .entry(name.clone())
                .or_insert_with(|| wrong.clone());
        }

        self.include.extend(lower.include.iter().cloned());
        self.allow_read.extend(lower.allow_read.iter().cloned());
        self.allow_write.extend(lower.allow_write.iter().cloned());
        self.allow_env.splice(0..0, lower.allow_env.iter().cloned());
        for (name, lower) in &lower.group {
            let group = self.group.entry(name.clone()).or_default();
            inherit!(group, lower; points, scoring, hidden, requires, time_limit, memory_limit, output_limit, checker_args);
        }
        self
    }

    pub fn patterns(&self) -> Option<Patterns> {
        Some((self.input_pattern.clone()?, self.answer_pattern.clone()))
    }

    /// Whether it gives cases that need no folder.
    pub fn has_own_cases(&self) -> bool {
        !self.case.is_empty() || self.unit_tests.is_some()
    }

    /// The teacher's programs and files, which are neither cases nor their data.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        let mut paths = self.helper_paths();
        paths.extend(self.solver.iter().flat_map(Spec::paths));
        paths
    }

    /// As [`Self::private_paths`], without the solver.
    pub fn helper_paths(&self) -> Vec<PathBuf> {
        let helpers = [
            &self.checker,
            &self.interactor,
            &self.against,
            &self.generator,
            &self.validator,
        ];
        let wrong = self.wrong.values().map(|wrong| &wrong.solver);
        let specs = helpers.into_iter().flatten().chain(wrong);
        let mut paths: Vec<_> = specs.flat_map(Spec::paths).collect();
        paths.extend(self.provide.iter().flat_map(|path| path.real_path()));
        paths
    }

    /// The file that takes the place of stdin.
    pub fn named_input(&self) -> Option<&String> {
        self.input_file.as_ref()?.0.file()
    }

    /// Whether it replaces the default comparison in any way.
    pub fn says_how_to_compare(&self) -> bool {
        self.compares()
            || self.checker.is_some()
            || self.interactor.is_some()
            || self.protocol.is_some()
            || self.function.is_some()
            || self
                .package
                .as_ref()
                .is_some_and(|it| it.matching.is_some())
    }

    pub fn compares(&self) -> bool {
        self.compare.is_some() || self.tolerance.is_some()
    }

    /// Makes relative paths start from the folder of the file that gave them.
    pub(super) fn anchor(&mut self, folder: &Path) {
        let wrong = self.wrong.values_mut().map(|wrong| &mut wrong.solver);
        for spec in [
            &mut self.solver,
            &mut self.checker,
            &mut self.interactor,
            &mut self.against,
            &mut self.generator,
            &mut self.validator,
        ]
        .into_iter()
        .flatten()
        .chain(wrong)
        {
            spec.base = folder.into();
        }
        for path in self
            .allow_read
            .iter_mut()
            .chain(&mut self.allow_write)
            .chain(&mut self.include)
            .chain(&mut self.provide)
        {
            let home = path.strip_prefix("~").ok().zip(std::env::home_dir());
            *path = home.map_or_else(|| folder.join(&path), |(rest, home)| home.join(rest));
        }
    }
}

impl RunOptions {
    pub fn over(mut self, lower: &Self) -> Self {
        inherit!(self, lower; archive, count, seed, encoding);
        inherit!(self, lower; jobs, time_scale, sandbox, shard, junit, json, html, keep, color);
        if self.filter.is_empty() {
            self.filter.clone_from(&lower.filter);
        }
        self.exclude.extend(lower.exclude.iter().cloned());
        if !self.quiet && !self.verbose {
            self.quiet = lower.quiet;
            self.verbose = lower.verbose;
        }
        self.fail_fast |= lower.fail_fast;
        self.show_hidden |= lower.show_hidden;
        self.watch |= lower.watch;
        self.debug |= lower.debug;
        self.shrink |= lower.shrink;
        self.suggest |= lower.suggest;
        self.no_diagnosis |= lower.no_diagnosis;
        self.side_by_side |= lower.side_by_side;
        self
    }

    pub fn encoding(&self) -> Option<&'static encoding_rs::Encoding> {
        self.encoding.as_ref().map(|name| name.0)
    }

    pub fn sandboxed(&self) -> bool {
        self.sandbox != Some(SandboxMode::Off)
    }

    pub fn time_scale(&self) -> f64 {
        self.time_scale.as_ref().map_or(1.0, |scale| scale.0)
    }

    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(1)
    }

    pub fn shard(&self) -> Option<Shard> {
        self.shard.as_ref().map(|part| part.0)
    }

    /// Whether the case or the student called `name` is this run's to judge.
    pub fn in_shard(&self, name: &str) -> bool {
        self.shard().is_none_or(|shard| shard.holds(name))
    }

    /// Where results are written.
    pub fn outputs(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.junit, &self.json, &self.html, &self.keep]
            .into_iter()
            .flatten()
    }

    pub(super) fn anchor(&mut self, folder: &Path) {
        if let Some(archive) = &mut self.archive {
            archive.base = folder.into();
        }
        for path in [
            &mut self.junit,
            &mut self.json,
            &mut self.html,
            &mut self.keep,
        ]
        .into_iter()
        .flatten()
        {
            if path != Path::new("-") {
                *path = folder.join(&path);
            }
        }
    }
}
