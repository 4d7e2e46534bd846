//! `harness gen`: writes seeded cases for a built-in engine.

use std::fs;
use std::path::{Path, PathBuf};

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
    /// Name the built-in problem: magical-forest or new-game-2.
    engine: EngineName,
    /// Write the cases in this folder. No file is overwritten.
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write this many cases.
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// Make the cases from this seed.
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Write a small set of cases that catches every known mistake.
    #[arg(long, conflicts_with = "count")]
    cover: bool,
}

/// The sizes of the cases, repeated as often as needed.
const SCALES: [Scale; 10] = [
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

pub fn main(args: &Arguments) -> Result<()> {
    let engine = args.engine.0;
    let covering = args.cover.then(|| cover(engine, args.seed));
    let total = covering.as_ref().map_or(args.count as usize, Vec::len);
    // Each case is made twice, to check and to write, so that only one is in memory.
    let files_of = |nth: usize| match &covering {
        Some(inputs) => case_files(&args.out, nth, &*inputs[nth]),
        None => {
            let scale = SCALES[nth % SCALES.len()];
            let input = engine.generate(&mut search::rng(args.seed, nth), scale);
            case_files(&args.out, nth, &*input)
        }
    };
    if args.out.exists() {
        for (path, text) in (0..total).flat_map(files_of) {
            refuse_other_content(&path, &text)?;
        }
    }
    for (path, text) in (0..total).flat_map(files_of) {
        if !path.exists() {
            write_new(&path, &text.as_str().into())?;
        }
    }
    let cases = count(total, "case");
    let out = show_path(&args.out);
    Console::default().say(format!("wrote {cases} of {} in {out}", engine.name()));
    Ok(())
}

/// The path and the text of a case's input and of its answer.
fn case_files(folder: &Path, nth: usize, input: &dyn Instance) -> [(PathBuf, String); 2] {
    let stem = folder.join(format!("{:03}", nth + 1));
    [
        (stem.with_extension("in"), input.to_string()),
        (stem.with_extension("out"), format!("{}\n", input.answer())),
    ]
}

fn refuse_other_content(path: &Path, text: &str) -> Result<()> {
    let exists = path.symlink_metadata().is_ok();
    if exists && !fs::read(path).is_ok_and(|bytes| bytes == text.as_bytes()) {
        let path = show_path(path);
        bail!("{path} exists, with other content; remove it, or give another --out");
    }
    Ok(())
}
