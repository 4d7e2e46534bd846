//! `harness init`: starts a problem.

use std::path::Path;

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::config::{BAEKJOON, EngineName, FILE_NAME, ProblemId};
use crate::engines::{self, Engine};
use crate::suite::{shipped, write_new};
use crate::terminal::Console;
use crate::text::{count, quote, show, show_path};

#[derive(Args)]
pub struct Arguments {
    /// Name a built-in problem, a problem such as boj/1912, or a folder. [default: this folder]
    #[arg(value_name = "ENGINE|PROBLEM|DIR")]
    target: Option<String>,
    /// Start this built-in problem in the folder that you name.
    #[arg(long, value_name = "NAME")]
    engine: Option<EngineName>,
    /// Also write a GitHub Actions workflow.
    #[arg(long)]
    ci: bool,
    /// Also write gen.py, an input generator for `harness stress`.
    #[arg(long, alias = "gen")]
    generator: bool,
}

pub fn main(args: &Arguments) -> Result<()> {
    let console = Console::default();
    let target = args.target.as_deref().unwrap_or_default();
    let problem = problem_named(target).map(|problem| problem.to_string());
    let target = problem.as_deref().unwrap_or(target);
    let (engine, folder) = match engine_named(target)? {
        Some(engine) => (Some(engine), ""),
        None => (args.engine.as_ref().map(|name| name.0), target),
    };
    let path = Path::new(folder);

    // In a folder that is there already, an empty `cases/` would hide the cases that it has.
    if !folder.is_empty() && !path.exists() {
        std::fs::create_dir_all(path.join("cases"))
            .with_context(|| format!("can't make {}", show_path(path)))?;
    }
    let link = problem
        .as_ref()
        .map(|name| format!("problem = \"{name}\"\n\n"));
    let text = link.unwrap_or_default() + &settings(engine);
    write_unless_present(&path.join(FILE_NAME), &text, &console)?;
    if args.ci {
        let workflow = path.join(".github/workflows/harness.yml");
        write_unless_present(&workflow, include_str!("templates/workflow.yml"), &console)?;
    }
    if args.generator {
        write_unless_present(
            &path.join("gen.py"),
            include_str!("templates/gen.py"),
            &console,
        )?;
    }
    if let Some(engine) = engine {
        write_cases(engine, path, &console)?;
    }

    let enter = match folder {
        "" => String::new(),
        _ => format!("cd {} && ", quote(folder)),
    };
    console.say(format!(
        "next: `{enter}harness add` saves a pasted case, and `harness` judges your solver"
    ));
    Ok(())
}

/// `week/1` is a folder, and so is a bare number.
fn problem_named(target: &str) -> Option<ProblemId> {
    let is_numbered = |problem: &ProblemId| {
        problem.site == BAEKJOON
            && problem.id.parse::<u32>().is_ok()
            && target.starts_with(BAEKJOON)
    };
    ProblemId::of_address(target).or_else(|| ProblemId::parse(target).ok()?.filter(is_numbered))
}

/// `None` if `target` is a folder. A misspelt engine is an error, and does not become a folder.
fn engine_named(target: &str) -> Result<Option<&'static Engine>> {
    if let Ok(engine) = engines::find(target) {
        return Ok(Some(engine));
    }
    for engine in engines::ALL {
        let name = engine.name();
        if strsim::levenshtein(name, target) <= 2 && !target.contains('/') {
            let target = show(target);
            bail!("there is no engine {target}; write {name}, or ./{target} for a folder");
        }
    }
    Ok(None)
}

/// The text of `harness.toml`, with the engine's limits.
fn settings(engine: Option<&Engine>) -> String {
    let template = include_str!("templates/harness.toml");
    let Some(engine) = engine else {
        return template.into();
    };
    format!("{template}\n{}\n", shipped::settings(engine))
}

fn write_unless_present(path: &Path, text: &str, console: &Console) -> Result<()> {
    if is_present(path) {
        console.say(format!("kept your {}", show_path(path)));
    } else {
        write_new(path, &text.into())?;
        console.say(format!("wrote {}", show_path(path)));
    }
    Ok(())
}

fn write_cases(engine: &Engine, project: &Path, console: &Console) -> Result<()> {
    let cases = project.join("cases");
    let mut files = Vec::new();
    for file in shipped::files(engine) {
        let path = cases.join(file.path());
        // Our answer must not land beside the user's own input, or the other way round.
        if !is_present(&path.with_extension("in")) && !is_present(&path.with_extension("out")) {
            files.push((path, file.contents()));
        }
    }
    for (path, bytes) in &files {
        write_new(path, &bytes.to_vec().into())?;
    }
    if !files.is_empty() {
        let folder = show_path(&cases.join(engine.name()));
        console.say(format!(
            "wrote {} in {folder}",
            count(files.len() / 2, "case")
        ));
    }
    Ok(())
}

/// A broken link is present too.
fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
