//! What a teacher's command needs, or a site provides, and this machine does not give.

use std::io;
use std::sync::LazyLock;

use regex::Regex;

use super::{Trial, Worker};
use crate::build::{Build, Runnable, is_script, missing_tool, not_installed, provided_scripts};
use crate::process::{Caps, End, Execution, Job, Program};
use crate::text::{Blob, show, slashed};

/// So much of a case's file is searched.
const HEAD: u64 = 64 << 10;

/// The fact that may have made this run fail. The solver's stderr says where to look, and proves nothing.
pub fn unmet_need(
    worker: &mut Worker,
    build: &Build,
    runnable: &Runnable,
    trial: Trial,
    execution: &Execution,
    caps: Caps,
) -> io::Result<Option<String>> {
    if let Some(module) = missing_site_module(worker, runnable, trial, execution, caps)? {
        return Ok(Some(not_installed(module)));
    }
    let own = trial.data.invocation.command.as_ref();
    let usual = trial.prepared.suite.settings.assignment.run.as_ref();
    let script = own.map(|command| &command.script).or(usual);
    let (Some(folder), Some(script)) = (&runnable.folder, script) else {
        return Ok(None);
    };
    if execution.stderr.mentions("No module named pytest")
        && let Some(python) = python_of_pytest(script)
    {
        // In an empty folder, so that no file of the solver's has a say.
        let mut probe = Job::new(folder.shell.clone(), caps);
        probe.args = vec![format!("{python} -c 'import pytest'")];
        if worker.helper.run(&probe, &mut io::sink())?.end == End::Exit(1) {
            return Ok(Some(not_installed("pytest")));
        }
    }
    let log = String::from_utf8_lossy(&execution.stderr.tail);
    Ok(missing_tool(&log, || {
        teachers_scripts(script, build, trial)
    }))
}

/// A case runs in a copy of the build's folder, which such a program can't find.
pub fn unmovable_build(runnable: &Runnable) -> Option<String> {
    let program = runnable.folder.as_ref()?.original.unmovable.as_ref()?;
    Some(format!(
        "the build compiled its folder's path into {}, and each case runs in another folder (have `build` pass `.` in place of that path)",
        show(slashed(program))
    ))
}

/// A Python module that LeetCode or Programmers has, which the solver asked for in vain.
fn missing_site_module(
    worker: &mut Worker,
    runnable: &Runnable,
    trial: Trial,
    execution: &Execution,
    caps: Caps,
) -> io::Result<Option<&'static str>> {
    let signs = [
        ("No module named 'numpy'", "numpy"),
        ("No module named 'pandas'", "pandas"),
        ("No module named 'sortedcontainers'", "sortedcontainers"),
        ("NameError: name 'Sorted", "sortedcontainers"),
    ];
    let options = &trial.prepared.suite.settings.build_options;
    let sign = signs
        .iter()
        .find(|(sign, _)| execution.stderr.mentions(sign));
    let (Some(_), Some((_, module))) = (&options.site_call, sign) else {
        return Ok(None);
    };
    let mut python = Program::clone(&runnable.program(trial.rules.limits));
    let Some(driver) = python.words.iter().position(|word| word == "-c") else {
        return Ok(None);
    };
    python.words.truncate(driver + 1);
    python.words.push(format!("import {module}").into());
    let probe = Job::new(python.into(), caps);
    let is_missing = worker.helper.run(&probe, &mut io::sink())?.end == End::Exit(1);
    Ok(is_missing.then_some(module))
}

fn head(file: &Blob) -> String {
    String::from_utf8_lossy(&file.read(0..HEAD).unwrap_or_default()).into()
}

/// The case's command and set-up, and the scripts and makefiles that they may call.
fn teachers_scripts(script: &str, build: &Build, trial: Trial) -> Vec<String> {
    let invocation = &trial.data.invocation;
    let mut scripts = provided_scripts(&build.plan);
    scripts.push(script.into());
    if let Some(command) = &invocation.command
        && let Some(setup) = &command.setup
    {
        scripts.push(setup.script.clone());
    }
    for (name, file) in invocation.files.iter().chain(&invocation.shared) {
        let text = head(file);
        if is_script(name.as_ref(), &text) {
            scripts.push(text);
        }
    }
    scripts
}

/// The `python3` of `python3 -m pytest`.
fn python_of_pytest(script: &str) -> Option<&str> {
    static CALL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"([\w./]*python[\d.]*) +-m +pytest").expect("a valid pattern")
    });
    Some(CALL.captures(script)?.get(1)?.as_str())
}
