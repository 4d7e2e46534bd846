//! `harness doctor`.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::project::{Project, SharedOptions};
use crate::config::{Allowed, Language, Settings, SuiteOptions};
use crate::judge::{Judge, Worker};
use crate::model::{Outcome, Protection};
use crate::process::{interrupt, os};
use crate::report::{Page, Tone};
use crate::terminal::Console;
use crate::text::{RealPath, pad, show_path};

const OPEN: &[&str] = &[
    "children that nobody waits for are sampled, so up to a millisecond of each goes uncounted",
    "memory in the kernel's own tables, or behind a shared mapping that is cut short, is not counted",
    "programs that run at once could signal to each other by file locks or load; -j 1 prevents that",
];
const OPEN_WITHOUT_NAMESPACES: &[&str] = &["other processes' command lines show in /proc"];

pub fn main(args: &SharedOptions) -> Result<Outcome> {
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
    let (memory_limit, disk_limit) = (
        project.config.top.memory_limit.clone(),
        project.config.top.disk_limit.clone(),
    );
    let top = SuiteOptions {
        memory_limit,
        disk_limit,
        ..SuiteOptions::default()
    };
    let settings = Settings::resolve("", &top, &Default::default(), 1.0)?;
    let mut limits = os::low_limits(settings.rules.limits.memory, settings.disk_limit);
    limits.extend(isolation.gaps.into_iter().map(|gap| gap.text));
    page.line(
        Tone::Strong,
        "limits of this machine, which can turn a verdict into JE",
    );
    if limits.is_empty() {
        page.line(Tone::Good, "  none");
    }
    limits
        .into_iter()
        .for_each(|limit| _ = page.line(Tone::Warning, format!("  {limit}")));
    page.line(Tone::Strong, "open to a solver");
    let has_namespaces = isolation
        .layers
        .iter()
        .any(|(name, found)| name == "namespaces" && found.is_ok());
    let open = OPEN.iter().chain(if has_namespaces {
        &[][..]
    } else {
        OPEN_WITHOUT_NAMESPACES
    });
    match isolation.protections.is_empty() {
        true => _ = page.line(Tone::Warning, "  all that is open to you"),
        false => open.for_each(|text| _ = page.line(Tone::Plain, format!("  {text}"))),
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
    let folder = os::private_folder()?;
    let path = folder
        .path()
        .real_path()?
        .join("sample")
        .with_extension(extension);
    std::fs::write(&path, sample)?;
    let planner = &judge.builder.planner;
    let plan = planner.plan_within(folder.path(), &[path], &Default::default(), allowed)?;
    let build = judge.builder.build(plan.into(), &mut worker.solver)?;
    let runnable = build
        .outcome
        .as_ref()
        .map_err(|error| anyhow::anyhow!("{}", error.message))?;
    let settings = Settings::resolve("", &Default::default(), &Default::default(), 1.0)?;
    let (execution, _) = crate::jury::run_tool(
        worker,
        runnable,
        &[],
        Default::default(),
        Vec::new(),
        &settings,
    )?;
    if !execution.succeeded() {
        bail!(
            "{found} fails in the sandbox, {}: {}",
            execution.end,
            execution.stderr.ending().lines.join(" ")
        );
    }
    Ok(found)
}
