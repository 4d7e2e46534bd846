//! `harness solve`.

use std::fs::File;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::Args;

use crate::config::{Color, EngineName};
use crate::engines::MAX_INPUT;
use crate::report::{Page, Tone, trace};
use crate::terminal::{Console, set_color};
use crate::text::{clean, show_path};

#[derive(Args)]
pub struct Arguments {
    /// magical-forest or new-game-2
    engine: EngineName,
    /// The input [default: stdin]
    file: Option<PathBuf>,
    /// Draw each step before the answer
    #[arg(long)]
    trace: bool,
    /// Trace with one line a step and no pictures, to diff against debug prints
    #[arg(long)]
    plain: bool,
    /// Trace only these steps, as the trace numbers them: 3, 3-8 or 3-
    #[arg(long, value_name = "RANGE", value_parser = range)]
    steps: Option<RangeInclusive<usize>>,
    #[arg(long, value_name = "WHEN")]
    color: Option<Color>,
}

fn range(text: &str) -> Result<RangeInclusive<usize>, String> {
    let (first, last) = text
        .split_once("..")
        .or(text.split_once('-'))
        .unwrap_or((text, text));
    let bound = |text: &str, open| {
        if text.is_empty() {
            Some(open)
        } else {
            text.parse().ok()
        }
    };
    let range = bound(first, 1)
        .zip(bound(last, usize::MAX))
        .map(|(first, last)| first..=last);
    range
        .filter(|range| *range.start() > 0 && !range.is_empty())
        .ok_or("write a step or a range, counting from 1: 3, 3-8 or 3-".into())
}

pub fn main(args: &Arguments) -> Result<()> {
    set_color(args.color);
    let file = args.file.as_ref().filter(|file| file.as_os_str() != "-");
    let name = file.map_or("stdin".into(), |file| show_path(file));
    let read = || {
        let source: Box<dyn Read> = if let Some(file) = file {
            Box::new(File::open(file)?)
        } else {
            Box::new(io::stdin())
        };
        let mut bytes = Vec::new();
        source.take(4 * MAX_INPUT).read_to_end(&mut bytes)?;
        clean(bytes.into())?.0.read(0..MAX_INPUT)
    };
    let bytes = read().with_context(|| format!("can't read {name}"))?;
    let input = args
        .engine
        .0
        .parse(&bytes)
        .map_err(|error| anyhow!("{name}, {error}"))?;
    let console = Console::default();
    if args.trace || args.plain || args.steps.is_some() {
        let mut drawn = false;
        input.trace(args.steps.clone().unwrap_or(1..=usize::MAX), &mut |step| {
            if args.plain {
                console.say(step.line);
            } else {
                console.show(
                    if drawn {
                        Page::default()
                    } else {
                        Page::of(Tone::Faint, step.legend)
                    }
                    .append(0, trace::page(&step))
                    .gap(),
                );
            }
            drawn = true;
        });
        if !drawn {
            console.note("the run ends before those steps");
        }
    }
    console.raw(&format!("{}\n", input.answer()))
}
