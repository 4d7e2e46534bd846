//! `harness doctor`.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::project::Common;
use super::project::Project;
use crate::config::{Allowed, Language};
use crate::judge::{Judge, Worker};
use crate::model::{Outcome, Protection};
use crate::process::interrupt;
use crate::report::{Page, Tone};
use crate::terminal::Console;
use crate::text::{pad, show_path};

pub fn main(args: &Common) -> Result<Outcome> {
    let mut project = Project::load(args, &[])?;
    project.options.sandbox = None;
    interrupt::catch()?;
    let (console, judge) = (
        Console::new(&project.options, false),
        project.judge(&Default::default())?,
    );
    let row = |page: &mut Page, name: &str, found: Result<&String, &String>| {
        let (tone, mark) = if found.is_ok() {
            (Tone::Good, "yes")
        } else {
            (Tone::Warning, "no ")
        };
        page.line(tone, format!("  {mark} ")).put(
            Tone::Plain,
            format!(
                "{} {}",
                pad(name, 11),
                found.unwrap_or_else(|reason| reason)
            ),
        );
    };
    let isolation = judge.pool.first().solver.isolation()?;
    let mut page = Page::of(Tone::Strong, "sandbox layers");
    isolation
        .layers
        .iter()
        .for_each(|(name, found)| row(&mut page, name, found.as_ref()));
    page.line(Tone::Strong, "protected from a solver");
    for protection in Protection::ALL {
        let held = isolation.protections.contains(&protection);
        let found = if held {
            Ok(String::new())
        } else {
            Err("`--sandbox required` refuses to run here".into())
        };
        row(&mut page, protection.name(), found.as_ref());
    }
    console.show(page.line(Tone::Strong, "languages"));

    let languages = &judge.builder.planner.languages.0;
    let allowed = Allowed {
        read: project.config.top.allow_read.clone(),
        write: Vec::new(),
        env: project.config.top.allow_env.clone(),
    };
    let tried = judge.pool.map(languages, |worker, language| {
        try_language(&judge, worker, language, &allowed).map_err(|error| format!("{error:#}"))
    });
    let mut page = Page::default();
    languages
        .iter()
        .zip(&tried)
        .for_each(|(language, found)| row(&mut page, &language.name, found.as_ref()));
    let file = project.config.file.as_deref();
    let settings = file.map_or(
        "none: there is no harness.toml here or above".into(),
        show_path,
    );
    console.show(
        page.line(Tone::Strong, "settings ")
            .put(Tone::Plain, settings),
    );
    Ok(Outcome::Passed)
}

/// Builds and runs an empty program in the sandbox.
fn try_language(
    judge: &Judge,
    worker: &mut Worker,
    language: &Arc<Language>,
    allowed: &Allowed,
) -> Result<String> {
    let found = format!(
        "{} (.{})",
        judge.builder.version(language)?,
        language.extensions.join(" .")
    );
    let (Some(sample), Some(extension)) = (&language.sample, language.extensions.first()) else {
        return Ok(found);
    };
    let folder = crate::process::os::private_folder()?;
    let path = folder
        .path()
        .canonicalize()?
        .join("sample")
        .with_extension(extension);
    std::fs::write(&path, sample)?;
    let planner = &judge.builder.planner;
    let sources = planner.sources_within(folder.path(), std::slice::from_ref(&path))?;
    let build = judge.builder.build(
        planner.of_sources(sources, path, allowed)?.into(),
        &mut worker.solver,
    )?;
    let runnable = build
        .outcome
        .as_ref()
        .map_err(|error| anyhow::anyhow!("{}", error.message))?;
    let settings =
        crate::config::Settings::resolve("", &Default::default(), &Default::default(), 1.0)?;
    let (execution, _) = worker.assist(runnable, &[], &Default::default(), &settings)?;
    if !execution.succeeded() {
        bail!(
            "{found} fails in the sandbox, {}: {}",
            execution.end,
            execution.stderr.ending().lines.join(" ")
        );
    }
    Ok(found)
}
