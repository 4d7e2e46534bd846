//! `harness gen`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use crate::config::EngineName;
use crate::diagnose::audit::cover;
use crate::engines::{Instance, Scale, search};
use crate::suite::write_new;
use crate::terminal::Console;
use crate::text::{count, show_path};

#[derive(Args)]
pub struct Arguments {
    /// magical-forest or new-game-2
    engine: EngineName,
    /// The folder to write in. No file is overwritten
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write a small set that catches every known misreading
    #[arg(long, conflicts_with = "count")]
    cover: bool,
}

pub fn main(args: &Arguments) -> Result<()> {
    let engine = args.engine.0;
    let covering = if args.cover {
        cover(engine, args.seed)
    } else {
        Vec::new()
    };
    let total = if args.cover {
        covering.len()
    } else {
        args.count as usize
    };
    let scales = [
        Scale::Tiny,
        Scale::Small,
        Scale::Small,
        Scale::Medium,
        Scale::Small,
        Scale::Tiny,
        Scale::Small,
        Scale::Medium,
        Scale::Small,
        Scale::Largest,
    ];
    let files = |nth: usize| {
        let texts = |input: &dyn Instance| {
            [
                ("in", input.to_string()),
                ("out", format!("{}\n", input.answer())),
            ]
        };
        let texts = covering.get(nth).map_or_else(
            || texts(&*engine.generate(&mut search::rng(args.seed, nth), scales[nth % 10])),
            |input| texts(&**input),
        );
        texts.map(|(extension, text)| (args.out.join(format!("{:03}.{extension}", nth + 1)), text))
    };
    let differs = |(path, text): &(PathBuf, String)| {
        path.symlink_metadata().is_ok() && fs::read(path).ok().as_deref() != Some(text.as_bytes())
    };
    if args.out.exists()
        && let Some((path, _)) = (0..total).flat_map(files).find(differs)
    {
        bail!(
            "{} exists, with other content; remove it, or give another --out",
            show_path(&path)
        );
    }
    for (path, text) in (0..total)
        .flat_map(files)
        .filter(|(path, _)| !path.exists())
    {
        write_new(&path, &text.as_str().into())?;
    }
    Console::default().say(format!(
        "wrote {} of {} in {}",
        count(total, "case"),
        engine.name(),
        show_path(&args.out)
    ));
    Ok(())
}
