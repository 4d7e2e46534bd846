//! `harness init`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use include_dir::{Dir, include_dir};

use crate::config::{EngineName, FILE_NAME};
use crate::engines;
use crate::suite::write_new;
use crate::terminal::Console;
use crate::text::{count, quote, show, show_path};

static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");
const LIMITS: &str = include_str!("../../harness.toml");

#[derive(Args)]
pub struct Arguments {
    /// A built-in engine, whose cases are written, or a folder to start in [default: this folder]
    #[arg(value_name = "ENGINE|DIR")]
    target: Option<String>,
    /// The engine, when a folder is named too
    #[arg(long, value_name = "NAME")]
    engine: Option<EngineName>,
    /// Also write a GitHub Actions workflow
    #[arg(long)]
    ci: bool,
    /// Also write gen.py, a seeded generator for `harness stress`
    #[arg(long, alias = "gen")]
    generator: bool,
}

pub fn main(args: &Arguments) -> Result<()> {
    let target = args.target.as_deref().unwrap_or_default();
    let named = engines::find(target).ok();
    let nearly = engines::ALL
        .into_iter()
        .find(|engine| strsim::levenshtein(engine.name(), target) <= 2);
    if let Some(engine) = nearly
        && named.is_none()
        && !target.contains('/')
    {
        bail!(
            "there is no engine {0}; write {1}, or ./{0} for a folder",
            show(target),
            engine.name()
        );
    }
    let (engine, folder) = (
        named.or(args.engine.as_ref().map(|engine| engine.0)),
        PathBuf::from(if named.is_some() { "" } else { target }),
    );
    let mut settings = include_str!("templates/harness.toml").to_string();
    let mut cases = Vec::new();
    if let Some(engine) = engine {
        let own_table = LIMITS
            .split("\n\n")
            .find(|table| table.contains(&format!("[suite.{}]", engine.name())));
        settings = format!("{settings}\n{}\n", own_table.unwrap_or_default().trim());
        let files = CASES
            .get_dir(engine.name())
            .into_iter()
            .flat_map(Dir::files);
        cases = files
            .map(|file| (PathBuf::from("cases").join(file.path()), file.contents()))
            .collect();
    }
    let mut files = vec![(FILE_NAME, settings.as_str())];
    files.extend(args.ci.then_some((
        ".github/workflows/harness.yml",
        include_str!("templates/workflow.yml"),
    )));
    files.extend(
        args.generator
            .then_some(("gen.py", include_str!("templates/gen.py"))),
    );

    // In a folder that is there already, an empty `cases/` would hide the cases that it has.
    if !target.is_empty() && named.is_none() && !folder.exists() {
        std::fs::create_dir_all(folder.join("cases"))
            .with_context(|| format!("can't make {}", show_path(&folder)))?;
    }
    let console = Console::default();
    for (name, text) in files {
        let (path, exists) = (
            folder.join(name),
            folder.join(name).symlink_metadata().is_ok(),
        );
        if !exists {
            write_new(&path, &text.into())?;
        }
        console.say(format!(
            "{} {}",
            if exists { "kept your" } else { "wrote" },
            show_path(&path)
        ));
    }
    // Our answer must not land beside the user's own input, or the other way round.
    let is_free = |name: &PathBuf| {
        ["in", "out"].iter().all(|end| {
            folder
                .join(name)
                .with_extension(end)
                .symlink_metadata()
                .is_err()
        })
    };
    cases.retain(|(name, _)| is_free(name));
    cases
        .iter()
        .try_for_each(|(name, bytes)| write_new(&folder.join(name), &bytes.to_vec().into()))?;
    if let Some((name, _)) = cases.first() {
        let what = count(cases.len() / 2, "case");
        console.say(format!(
            "wrote {what} in {}",
            show_path(folder.join(name).parent().unwrap_or(&folder))
        ));
    }
    let enter = if folder.as_os_str().is_empty() {
        String::new()
    } else {
        format!("cd {} && ", quote(target))
    };
    console.say(format!(
        "next: `{enter}harness add` saves a pasted case, and `harness` judges your solver"
    ));
    Ok(())
}
