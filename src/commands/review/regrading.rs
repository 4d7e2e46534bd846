//! Starts `harness grade` as it was last started, in a process of its own.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::commands::grade::{NOT_REPEATABLE, Remembered, Request};

/// Returns what the grading prints in answer.
pub fn ask(out: &Path, request: &Request) -> Result<Vec<u8>> {
    let replay = Remembered::read(out)?.replay.context(NOT_REPEATABLE)?;
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["grade", "--for-review", "--color=never", "--out"]);
    command.arg(out).args(&replay.options);
    // If the folder is gone, the grading itself finds out whether its settings are still the same.
    if replay.folder.is_dir() {
        command.current_dir(&replay.folder);
    }
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().context("can't start the grading")?;
    if let Some(mut stdin) = child.stdin.take() {
        // A grading that stops before it reads says why on its stderr.
        _ = stdin.write_all(&serde_json::to_vec(request)?);
    }
    let output = child.wait_with_output()?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let stderr = format!("\n{}", String::from_utf8_lossy(&output.stderr));
    match stderr.split_once("\nerror: ") {
        Some((_, error)) => bail!("{}", error.trim()),
        None => bail!("the grading ended early ({})", output.status),
    }
}
