//! The options of a whole run.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use serde::Deserialize;

use crate::config::values::{EncodingName, Factor, Glob, Jobs, Part, Spec, one_or_many};
use crate::model::Shard;

/// Options of a whole run.
#[derive(Args, Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct RunOptions {
    /// Judge only the cases that match this pattern. [default: all cases]
    ///
    /// The pattern may match a case's id, its name, or a folder that it is in. You can give this option several times.
    ///
    /// In harness.toml: `filter = ["sample*"]`
    #[arg(long, value_name = "GLOB", help_heading = "Cases")]
    #[serde(deserialize_with = "one_or_many")]
    pub filter: Vec<Glob>,
    /// Leave out the cases that match this pattern. [default: none]
    ///
    /// It matches in the same way as --filter.
    ///
    /// In harness.toml: `exclude = ["large"]`
    #[arg(long, value_name = "GLOB", help_heading = "Cases")]
    #[serde(deserialize_with = "one_or_many")]
    pub exclude: Vec<Glob>,
    /// Take Baekjoon's cases from this copy of testcase.ac's repository. [default: $HARNESS_ARCHIVE]
    ///
    /// Give a folder or a git URL.
    ///
    /// In harness.toml: `archive = "../testcase-ac"`
    #[arg(long, value_name = "DIR|URL", help_heading = "Cases")]
    pub archive: Option<Spec>,
    /// Name the encoding of text that is not UTF-8, such as cp949 or gbk. [default: a guess]
    ///
    /// It applies to sources, rosters and file names, and never to test cases.
    ///
    /// In harness.toml: `encoding = "cp949"`
    #[arg(long, value_name = "NAME", help_heading = "Solver")]
    pub encoding: Option<EncodingName>,
    /// Set how many cases a problem's generators add. [default: 100]
    ///
    /// In harness.toml: `count = 20`
    #[arg(long, value_name = "N", help_heading = "Making cases")]
    pub count: Option<u16>,
    /// Set the first seed that the generators get. [default: 1]
    ///
    /// In harness.toml: `seed = 7`
    #[arg(long, value_name = "N", help_heading = "Making cases")]
    pub seed: Option<u64>,
    /// Stop at the first failure. [default: off]
    ///
    /// In harness.toml: `fail-fast = true`
    #[arg(long, help_heading = "CI")]
    pub fail_fast: bool,
    /// Judge only part K of N. [default: everything]
    ///
    /// K counts from 1. `harness report` merges the JSON reports of all the parts.
    ///
    /// In harness.toml: `shard = "1/4"`
    #[arg(long, value_name = "K/N", help_heading = "CI")]
    pub shard: Option<Part>,
    /// Run again whenever you save a source, a case or harness.toml. [default: off]
    ///
    /// In harness.toml: `watch = true`
    #[arg(long, help_heading = "Cases")]
    pub watch: bool,

    /// Run this many cases at once. [default: the number of cores]
    ///
    /// The default is lower if that many solvers would not fit in memory.
    ///
    /// In harness.toml: `jobs = 4`
    #[arg(short, long, value_name = "N", help_heading = "CI")]
    pub jobs: Option<Jobs>,
    /// Multiply every time limit, for a slow machine. [default: 1]
    ///
    /// In harness.toml: `time-scale = 2`
    #[arg(long, value_name = "X", help_heading = "CI")]
    pub time_scale: Option<Factor>,
    /// Choose how much of the sandbox is needed. [default: auto; in grade, required]
    ///
    /// `auto` uses the protections that this machine has. `required` refuses to run without all of them. `off` uses
    /// none.
    ///
    /// In harness.toml: `sandbox = "required"`
    #[arg(long, value_name = "MODE", help_heading = "Sandbox")]
    pub sandbox: Option<SandboxMode>,

    /// Write a JUnit XML report to this file. [default: none]
    ///
    /// Use `-` for stdout.
    ///
    /// In harness.toml: `junit = "harness.xml"`
    #[arg(long, value_name = "FILE", help_heading = "CI")]
    pub junit: Option<PathBuf>,
    /// Write a JSON report to this file. [default: none]
    ///
    /// Use `-` for stdout.
    ///
    /// In harness.toml: `json = "report.json"`
    #[arg(long, value_name = "FILE", help_heading = "CI")]
    pub json: Option<PathBuf>,
    /// Write a report as one HTML page to this file. [default: none]
    ///
    /// Use `-` for stdout.
    ///
    /// In harness.toml: `html = "report.html"`
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub html: Option<PathBuf>,
    /// Save the whole stdout and stderr of each failing case in this folder. [default: none]
    ///
    /// In harness.toml: `keep = "failures"`
    #[arg(long, value_name = "DIR", help_heading = "Output")]
    pub keep: Option<PathBuf>,
    /// Make a failing input smaller. [default: off]
    ///
    /// This needs a built-in engine, or both --against and --validator.
    ///
    /// In harness.toml: `shrink = true`
    #[arg(long, help_heading = "Output")]
    pub shrink: bool,
    /// Look for one small edit that passes every case. [default: off]
    ///
    /// The search uses up to a minute of CPU time. Your file is never changed.
    ///
    /// In harness.toml: `suggest = true`
    #[arg(long, help_heading = "Output")]
    pub suggest: bool,
    /// Don't run a failing solver again to find the line or the mistake. [default: off]
    ///
    /// In harness.toml: `no-diagnosis = true`
    #[arg(long, help_heading = "Output")]
    pub no_diagnosis: bool,
    /// Show the expected and the actual output in two columns. [default: off]
    ///
    /// In harness.toml: `side-by-side = true`
    #[arg(long, help_heading = "Output")]
    pub side_by_side: bool,
    /// Show the cases of hidden groups like any other cases. [default: off]
    ///
    /// In harness.toml: `show-hidden = true`
    #[arg(long, help_heading = "Assignments")]
    pub show_hidden: bool,
    /// Choose when to use colour. [default: auto]
    ///
    /// `auto` uses colour on a terminal, unless NO_COLOR is set. The other choices are `always` and `never`.
    ///
    /// In harness.toml: `color = "never"`
    #[arg(long, value_name = "WHEN", help_heading = "CI")]
    pub color: Option<Color>,
    /// Print which cases, solver, files and comparison were chosen, and why. [default: off]
    ///
    /// In harness.toml: `debug = true`
    #[arg(long, help_heading = "Output")]
    pub debug: bool,
    /// Show only one line for each failure, and the summary. [default: off]
    ///
    /// In harness.toml: `quiet = true`
    #[arg(short, long, help_heading = "Output")]
    pub quiet: bool,
    /// List every case, and show every failure in full. [default: off]
    ///
    /// Without this, three failures are shown in full, and passes are listed only up to 100 cases.
    ///
    /// In harness.toml: `verbose = true`
    #[arg(short, long, conflicts_with = "quiet", help_heading = "Output")]
    pub verbose: bool,
}

choice!(SandboxMode: Auto, Required, Off);
choice!(Color: Auto, Always, Never);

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

    pub(in crate::config) fn anchor(&mut self, folder: &Path) {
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
