//! The options that can differ from suite to suite, and how their layers combine.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{Args, ValueEnum};
use serde::Deserialize;

use super::group::GroupOptions;
use crate::config::values::{
    EngineName, Factor, FileName, FunctionName, Glob, InputFile, Pattern, Patterns, ProblemName,
    Size, Spec, Time, Tolerance, Words, one_or_many,
};
use crate::config::{CompareMode, InlineCase, PackageOptions};
use crate::text::RealPath;

/// Options that can differ from suite to suite.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct SuiteOptions {
    /// Judge this source file, folder of sources, executable or command. [default: the only program here]
    ///
    /// A command runs without a shell. `{suite}` stands for the suite's folder, `{name}` for that folder's name, and
    /// `*` matches part of a file name.
    ///
    /// In harness.toml: `solver = "main.cpp"`
    #[arg(short, long, value_name = "X", help_heading = "Solver")]
    pub solver: Option<Spec>,
    /// Use a built-in problem: magical-forest or new-game-2. [default: by the suite's name]
    ///
    /// With no solver, the built-in solution is judged. With a solver, the engine explains the solver's wrong answers.
    ///
    /// In harness.toml: `engine = "new-game-2"`
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub engine: Option<EngineName>,
    /// Choose a version of the solver's language, such as cpp17 or pypy3. [default: cpp20, c17, python3]
    ///
    /// The choices are c89 to c23, cpp98 to cpp26, and pypy3.
    ///
    /// In harness.toml: `dialect = "cpp17"`
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub dialect: Option<String>,
    /// Call this function instead of running the solver as a program. [default: none]
    ///
    /// The input has one JSON value on each line, one for each argument. The expected output is the JSON value that the
    /// function must return.
    ///
    /// In harness.toml: `function = "solution"`
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub function: Option<FunctionName>,
    /// Add a library folder for `#include`, `import` and `require`. [default: none]
    ///
    /// You can give this option several times.
    ///
    /// In harness.toml: `include = ["library"]`
    #[arg(long, value_name = "DIR", help_heading = "Solver")]
    #[serde(deserialize_with = "one_or_many")]
    pub include: Vec<PathBuf>,
    /// Give the input as a file with this name. [default: auto; in grade, -]
    ///
    /// `auto` gives the input on stdin, and also under the name that the solver opens. Use `-` for stdin only.
    ///
    /// In harness.toml: `input-file = "input.txt"`
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub input_file: Option<InputFile>,
    /// Read the solver's output from a file with this name. [default: stdout]
    ///
    /// The solver writes the file in the folder that it starts in.
    ///
    /// In harness.toml: `output-file = "output.txt"`
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub output_file: Option<FileName>,

    /// Copy the teacher's files in this folder over each program's files. [default: none]
    ///
    /// Use it for headers, drivers, makefiles and tests. You can give this option several times.
    ///
    /// In harness.toml: `provide = ["starter"]`
    #[arg(long, value_name = "DIR", help_heading = "Assignments")]
    #[serde(deserialize_with = "one_or_many")]
    pub provide: Vec<PathBuf>,
    /// Build each program with this shell command. [default: the language's compiler]
    ///
    /// The command runs in the sandbox, on a copy of the program.
    ///
    /// In harness.toml: `build = "make"`
    #[arg(long, value_name = "CMD", help_heading = "Assignments")]
    pub build: Option<String>,
    /// Stop the build command after this much CPU time. [default: 2m]
    ///
    /// In harness.toml: `build-time-limit = "5m"`
    #[arg(long, value_name = "TIME", help_heading = "Assignments")]
    pub build_time_limit: Option<Time>,
    /// Start the built program with this shell command. [default: the program that was built]
    ///
    /// In harness.toml: `run = "./wc"`
    #[arg(long, value_name = "CMD", help_heading = "Assignments")]
    pub run: Option<String>,
    /// Download dependencies with this shell command. [default: none]
    ///
    /// It runs once, on the teacher's files only, and it may use the network.
    ///
    /// In harness.toml: `setup = "pip install -r requirements.txt"`
    #[arg(skip)]
    pub setup: Option<String>,
    /// Judge with unit tests. [default: none]
    ///
    /// Give a test runner's name, a command that starts a runner, or a command that writes a JUnit report at `{junit}`.
    ///
    /// In harness.toml: `unit-tests = "pytest"`
    #[arg(skip)]
    pub unit_tests: Option<String>,
    /// Count exactly these unit tests. [default: the tests that the solver has]
    ///
    /// In harness.toml: `test-list = ["test_leap/test_century"]`
    #[arg(skip)]
    pub test_list: Option<Vec<String>>,
    /// Write a small test case in the file itself. [default: none]
    ///
    /// A case may have `args` or `run`, `stdin`, `stdout`, `stderr`, `exit`, `compare`, `tolerance`, `ignore-case`,
    /// `time-limit`, `points`, `hidden` and `title`.
    ///
    /// In harness.toml: `case.small = { stdin = "1 2", stdout = "3" }`
    #[arg(skip)]
    // Shared, because options are copied often and there may be thousands of cases.
    pub case: Arc<BTreeMap<String, InlineCase>>,

    /// Limit the CPU time of each case. [default: 2s]
    ///
    /// A number with no unit means seconds.
    ///
    /// In harness.toml: `time-limit = "500ms"`
    #[arg(short, long, value_name = "TIME", help_heading = "Limits")]
    pub time_limit: Option<Time>,
    /// Limit the memory of each case. [default: 512MiB]
    ///
    /// A number with no unit means MiB. `MB` and `M` mean MiB too.
    ///
    /// In harness.toml: `memory-limit = "256MiB"`
    #[arg(short, long, value_name = "SIZE", help_heading = "Limits")]
    pub memory_limit: Option<Size>,
    /// Limit the size of the stack. [default: the memory limit]
    ///
    /// The size is rounded down to a multiple of 64 KiB.
    ///
    /// In harness.toml: `stack-limit = "1MiB"`
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    pub stack_limit: Option<Size>,
    /// Limit how much the solver may print. [default: 64MiB]
    ///
    /// The default rises to twice the size of the expected output, if that is more.
    ///
    /// In harness.toml: `output-limit = "1MiB"`
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    pub output_limit: Option<Size>,
    /// Limit how much the solver may write to files. [default: 256MiB]
    ///
    /// In harness.toml: `disk-limit = "10MiB"`
    #[arg(long, value_name = "SIZE", help_heading = "Limits")]
    pub disk_limit: Option<Size>,

    /// Choose how the output is compared with the expected output. [default: lines]
    ///
    /// The modes are lines, tokens, exact, contains, regex, numbers, json, any-order and marks.
    ///
    /// In harness.toml: `compare = "tokens"`
    #[arg(long, value_name = "MODE", help_heading = "Checking")]
    pub compare: Option<CompareMode>,
    /// Let decimal numbers differ by this much. [default: 0]
    ///
    /// The difference may be absolute or relative. If you give no --compare, the output is compared word by word.
    ///
    /// In harness.toml: `tolerance = 1e-6`
    #[arg(long, value_name = "E", help_heading = "Checking")]
    pub tolerance: Option<Tolerance>,
    /// Treat upper and lower case as the same. [default: off]
    ///
    /// In harness.toml: `ignore-case = true`
    #[arg(
        long,
        num_args = 0,
        default_missing_value = "true",
        help_heading = "Checking"
    )]
    pub ignore_case: Option<bool>,
    /// Let this program decide whether an output is right. [default: none]
    ///
    /// Give it in the same way as --solver. --protocol says how it is called.
    ///
    /// In harness.toml: `checker = "check.cpp"`
    #[arg(long, value_name = "X", help_heading = "Checking")]
    pub checker: Option<Spec>,
    /// Let this program talk with the solver and decide the verdict. [default: none]
    ///
    /// Give it in the same way as --solver.
    ///
    /// In harness.toml: `interactor = "interactor.cpp"`
    #[arg(long, value_name = "X", help_heading = "Checking")]
    pub interactor: Option<Spec>,
    /// Choose how the checker or the interactor is called. [default: testlib]
    ///
    /// The protocols are testlib, icpc, cms, oj and cph. With no checker, icpc selects ICPC's default comparison.
    ///
    /// In harness.toml: `protocol = "icpc"`
    #[arg(long, value_name = "NAME", help_heading = "Checking")]
    pub protocol: Option<Protocol>,
    /// Pass more arguments to the checker. [default: none]
    ///
    /// With --protocol icpc and no checker, these are the flags of ICPC's default comparison.
    ///
    /// In harness.toml: `checker-args = "float_tolerance 1e-6"`
    #[arg(
        long,
        value_name = "WORDS",
        allow_hyphen_values = true,
        help_heading = "Checking"
    )]
    pub checker_args: Option<Words>,
    /// Say how many testlib points earn a whole case. [default: 1]
    ///
    /// In harness.toml: `checker-points = 100`
    #[arg(long, value_name = "N", help_heading = "Checking")]
    pub checker_points: Option<Factor>,
    /// Limit the CPU time of a checker, generator, validator or reference. [default: 10s]
    ///
    /// In harness.toml: `checker-time-limit = "30s"`
    #[arg(long, value_name = "TIME", help_heading = "Checking")]
    pub checker_time_limit: Option<Time>,
    /// Limit the memory of a checker, generator, validator or reference. [default: 2GiB]
    ///
    /// In harness.toml: `checker-memory-limit = "4GiB"`
    #[arg(long, value_name = "SIZE", help_heading = "Checking")]
    pub checker_memory_limit: Option<Size>,

    /// Get the expected output from this reference solution. [default: brute.py, or a package's own]
    ///
    /// Give it in the same way as --solver. `stress` and --shrink use it.
    ///
    /// In harness.toml: `against = "brute.py"`
    #[arg(long, value_name = "X", help_heading = "Making cases")]
    pub against: Option<Spec>,
    /// Make inputs with this program. [default: gen.py, or a package's own]
    ///
    /// It gets a seed as its last argument, and prints one input.
    ///
    /// In harness.toml: `gen = "gen.py"`
    #[arg(long = "gen", value_name = "X", help_heading = "Making cases")]
    #[serde(rename = "gen")]
    pub generator: Option<Spec>,
    /// Check inputs with this program, so that they can be shrunk. [default: a package's own]
    ///
    /// It reads an input on stdin, and exits with 0 or 42 if the input is valid.
    ///
    /// In harness.toml: `validator = "valid.py"`
    #[arg(long, value_name = "X", help_heading = "Making cases")]
    pub validator: Option<Spec>,
    /// Add this problem's cases: an address, a Baekjoon number, or boj/1000. [default: the README's link]
    ///
    /// Your own cases are judged too. An empty name ignores the README's link.
    ///
    /// In harness.toml: `problem = "boj/1000"`
    #[arg(long, value_name = "ID", help_heading = "Cases")]
    pub problem: Option<ProblemName>,
    /// Find the input files by this pattern. [default: the common layouts]
    ///
    /// `{name}` stands for the name of the case. Use it if your files are not found without it.
    ///
    /// In harness.toml: `input-pattern = "q/{name}.txt"`
    #[arg(long, value_name = "PATTERN", help_heading = "Cases")]
    pub input_pattern: Option<Pattern>,
    /// Find the files of expected output by this pattern. [default: the common layouts]
    ///
    /// Give it together with --input-pattern.
    ///
    /// In harness.toml: `answer-pattern = "a/{name}.txt"`
    #[arg(long, value_name = "PATTERN", help_heading = "Cases")]
    pub answer_pattern: Option<Pattern>,
    /// Use the bytes of the case files exactly as they are. [default: off]
    ///
    /// Without this, a byte order mark is removed, UTF-16 becomes UTF-8, and CRLF becomes LF.
    ///
    /// In harness.toml: `raw = true`
    #[arg(
        long,
        num_args = 0,
        default_missing_value = "true",
        help_heading = "Cases"
    )]
    pub raw: Option<bool>,

    /// Let the solver and its compiler read this path. [default: none]
    ///
    /// The cases and the reports always stay closed. You can give this option several times.
    ///
    /// In harness.toml: `allow-read = ["~/library"]`
    #[arg(long, value_name = "PATH", help_heading = "Sandbox")]
    #[serde(deserialize_with = "one_or_many")]
    pub allow_read: Vec<PathBuf>,
    /// Let the solver write to this path. [default: none]
    ///
    /// You can give this option several times.
    ///
    /// In harness.toml: `allow-write = ["debug"]`
    #[arg(long, value_name = "PATH", help_heading = "Sandbox")]
    #[serde(deserialize_with = "one_or_many")]
    pub allow_write: Vec<PathBuf>,
    /// Pass this environment variable to the solver. [default: none]
    ///
    /// Write NAME=VALUE to set it. You can give this option several times.
    ///
    /// In harness.toml: `allow-env = ["MODE=fast"]`
    #[arg(long, value_name = "NAME", help_heading = "Sandbox")]
    #[serde(deserialize_with = "one_or_many")]
    pub allow_env: Vec<String>,

    /// Leave this suite out, and give the reason. [default: none]
    ///
    /// In harness.toml: `skip = "not solved yet"`
    #[arg(skip)]
    pub skip: Option<String>,
    /// Set the points and the limits of one folder of cases. [default: none]
    ///
    /// Its keys are in the table for a group.
    ///
    /// In harness.toml: `group.large = { points = 60 }`
    #[arg(skip)]
    pub group: BTreeMap<String, GroupOptions>,
    /// Name a known wrong solution. [default: none]
    ///
    /// A solver that fails in the same way gets the note.
    ///
    /// In harness.toml: `wrong.overflow = { solver = "int.cpp", note = "Use long long." }`
    #[arg(skip)]
    pub wrong: BTreeMap<String, WrongSolver>,
    /// In `grade`, choose each student's file for this suite by a pattern. [default: a file named after the suite]
    ///
    /// In harness.toml: `submission = "p2.*"`
    #[arg(skip)]
    pub submission: Option<Glob>,
    #[arg(skip)]
    #[serde(skip)]
    pub package: Option<PackageOptions>,
}

#[derive(Clone, Deserialize)]
pub struct WrongSolver {
    pub solver: Spec,
    pub note: String,
}

choice!(Protocol: Testlib, Icpc, Cms, Oj, Cph);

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
    pub(in crate::config) fn anchor(&mut self, folder: &Path) {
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
