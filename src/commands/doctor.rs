//! `harness doctor`: says what this machine enforces, and which languages it has.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::project::Project;
use super::shared::options::{BASIC, OptionSet, SharedOptions};
use crate::config::{Allowed, Language, Settings, SuiteOptions};
use crate::judge::{Judge, Worker};
use crate::model::{Outcome, Protection};
use crate::process::{Isolation, interrupt, os};
use crate::report::{Page, Tone};
use crate::terminal::Console;
use crate::text::{RealPath, pad, show_path};

pub const OPTIONS: OptionSet = OptionSet::Only(&[BASIC]);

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
    let console = Console::new(&project.options, false);
    let judge = project.judge(&Default::default())?;
    let isolation = judge.pool.first().solver.isolation()?;

    let mut page = sandbox_page(&isolation);
    page.append(0, limits_page(&project.config.top)?);
    page.append(0, gaps_page(&isolation));
    page.append(0, unprotected_page(&isolation));
    page.line(Tone::Strong, "languages");
    console.show(&page);

    // Trying the languages is slow, so the rest is shown first.
    let mut page = languages_page(&judge, &project.config.top);
    let settings = match &project.config.file {
        Some(file) => show_path(file),
        None => "none: there is no harness.toml here or above".into(),
    };
    page.line(Tone::Strong, "settings ")
        .put(Tone::Plain, settings);
    console.show(&page);
    Ok(Outcome::Passed)
}

/// A line that says yes and what was found, or no and why.
fn add_row(page: &mut Page, name: &str, found: &Result<String, String>) {
    let (tone, mark, text) = match found {
        Ok(detail) => (Tone::Good, "  yes ", detail),
        Err(reason) => (Tone::Warning, "  no  ", reason),
    };
    page.line(tone, mark);
    page.put(Tone::Plain, format!("{} {text}", pad(name, 11)));
}

fn sandbox_page(isolation: &Isolation) -> Page {
    let mut page = Page::of(Tone::Strong, "sandbox layers");
    for (name, found) in &isolation.layers {
        add_row(&mut page, name, found);
    }
    page.line(Tone::Strong, "protected from a solver");
    for protection in Protection::ALL {
        let found = if isolation.protections.contains(&protection) {
            Ok(String::new())
        } else {
            Err("`grade` runs here only with `--sandbox auto`".into())
        };
        add_row(&mut page, protection.name(), &found);
    }
    page
}

fn gaps_page(isolation: &Isolation) -> Page {
    if isolation.gaps.is_empty() {
        return Page::default();
    }
    let title =
        "known gaps of this sandbox; a program that needs one of these and then fails gets JE";
    let mut page = Page::of(Tone::Strong, title);
    for gap in &isolation.gaps {
        page.line(Tone::Plain, format!("  {gap}"));
    }
    page
}

fn limits_page(options: &SuiteOptions) -> Result<Page> {
    let wanted = SuiteOptions {
        memory_limit: options.memory_limit.clone(),
        disk_limit: options.disk_limit.clone(),
        ..SuiteOptions::default()
    };
    let settings = Settings::resolve("", &wanted, &Default::default(), 1.0)?;
    let limits = os::low_limits(settings.rules.limits.memory, settings.disk_limit);

    let mut page = Page::of(
        Tone::Strong,
        "limits of this machine, which can turn a verdict into JE",
    );
    if limits.is_empty() {
        page.line(Tone::Good, "  none");
    }
    for limit in limits {
        page.line(Tone::Warning, format!("  {limit}"));
    }
    Ok(page)
}

fn unprotected_page(isolation: &Isolation) -> Page {
    let mut page = Page::of(Tone::Strong, "open to a solver");
    if isolation.protections.is_empty() {
        page.line(Tone::Warning, "  all that is open to you");
        return page;
    }
    let mut open = OPEN.to_vec();
    let mut layers = isolation.layers.iter();
    if !layers.any(|(name, found)| name == "namespaces" && found.is_ok()) {
        open.extend(OPEN_WITHOUT_NAMESPACES);
    }
    for text in open {
        page.line(Tone::Plain, format!("  {text}"));
    }
    page
}

fn languages_page(judge: &Judge, options: &SuiteOptions) -> Page {
    let languages = &judge.builder.planner.languages.0;
    let allowed = Allowed {
        read: options.allow_read.clone(),
        write: Vec::new(),
        env: options.allow_env.clone(),
    };
    let tried = judge.pool.map(languages, |worker, language| {
        try_language(judge, worker, language, &allowed).map_err(|error| format!("{error:#}"))
    });
    let mut page = Page::default();
    for (language, found) in languages.iter().zip(&tried) {
        add_row(&mut page, &language.name, found);
    }
    page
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
