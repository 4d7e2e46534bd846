//! `harness solve`: answers one input with a built-in engine, or draws its run.

use std::fs::File;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Args;

use crate::config::{Color, EngineName};
use crate::engines::{Instance, MAX_INPUT, MistakeSet};
use crate::report::{Page, Tone, trace};
use crate::terminal::{Console, set_color};
use crate::text::{clean, show_path};

#[derive(Args)]
pub struct Arguments {
    /// Name the built-in problem: magical-forest or new-game-2.
    engine: EngineName,
    /// Read the input from this file. [default: stdin]
    file: Option<PathBuf>,
    /// Draw each step before the answer.
    #[arg(long)]
    trace: bool,
    /// Print one line for each step, to compare with your own debug prints.
    #[arg(long)]
    plain: bool,
    /// Show only these steps, such as 3, 3-8 or 3-. [default: all]
    #[arg(long, value_name = "RANGE", value_parser = parse_steps)]
    steps: Option<RangeInclusive<usize>>,
    /// Choose when to use colour. [default: auto]
    #[arg(long, value_name = "WHEN")]
    color: Option<Color>,
}

fn parse_steps(text: &str) -> Result<RangeInclusive<usize>, String> {
    let bounds = text.split_once("..").or(text.split_once('-'));
    let (first, last) = bounds.unwrap_or((text, text));
    let parse_or = |text: &str, default| match text {
        "" => Ok(default),
        _ => text.parse(),
    };
    match (parse_or(first, 1), parse_or(last, usize::MAX)) {
        (Ok(first), Ok(last)) if 0 < first && first <= last => Ok(first..=last),
        _ => Err("write a step or a range, counting from 1: 3, 3-8 or 3-".into()),
    }
}

pub fn main(args: &Arguments) -> Result<()> {
    set_color(args.color);
    let file = args.file.as_deref().filter(|file| file.as_os_str() != "-");
    let name = file.map_or("stdin".into(), show_path);
    let bytes = read_input(file).with_context(|| format!("can't read {name}"))?;
    let engine = args.engine.0;
    let input = engine
        .parse(&bytes)
        .map_err(|error| anyhow!("{name}, {error}"))?;
    let console = Console::default();
    if args.trace || args.plain || args.steps.is_some() {
        draw_steps(&*input, args, &console);
    }
    console.raw(&format!("{}\n", input.answer()))
}

/// Reads the file, or else stdin.
fn read_input(file: Option<&Path>) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> = match file {
        Some(file) => Box::new(File::open(file)?),
        None => Box::new(io::stdin()),
    };
    let mut bytes = Vec::new();
    source.take(4 * MAX_INPUT).read_to_end(&mut bytes)?;
    let (text, _) = clean(bytes.into())?;
    text.read(0..MAX_INPUT)
}

fn draw_steps(input: &dyn Instance, args: &Arguments, console: &Console) {
    let steps = args.steps.clone().unwrap_or(1..=usize::MAX);
    let mut has_drawn = false;
    input.trace(MistakeSet::NONE, steps, &mut |step| {
        if args.plain {
            console.say(step.line);
        } else {
            let mut page = Page::default();
            if !has_drawn {
                page.line(Tone::Faint, step.legend);
            }
            page.append(0, trace::page(&step)).gap();
            console.show(&page);
        }
        has_drawn = true;
    });
    if !has_drawn {
        console.note("the run ends before these steps; give lower numbers to --steps");
    }
}
