//! `harness add`: saves a pasted input and answer as the next case.

use std::io::{self, BufRead, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::commands::project::Project;
use crate::commands::shared::options::{BASIC, OptionSet, SharedOptions};
use crate::config::{Config, FILE_NAME};
use crate::process::os::Keyboard;
use crate::resolve::Goal;
use crate::suite::statement::pasted::{self, Pasted};
use crate::suite::{Suite, next_pair, write_new};
use crate::terminal::Console;
use crate::text::{Blob, clean, show, show_path};

const SEPARATOR: &[u8] = b"---";
/// A larger paste is never taken for a table of examples.
const LARGEST_TABLE: u64 = 1 << 20;

pub const OPTIONS: OptionSet = OptionSet::Only(&[BASIC]);

#[derive(Args)]
#[command(
    after_help = "Paste the input, a line ---, and the answer. At a terminal, Ctrl-D (on Windows, Ctrl-Z) ends either part too.\nFor a function problem, paste the statement's whole table of examples, or its Input: and Output: lines."
)]
pub struct Arguments {
    /// Save the case in this folder. [default: cases/]
    dir: Option<PathBuf>,
    /// Take the input from this file. [default: what you paste]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Take the expected output from this file. [default: what you paste]
    #[arg(long, value_name = "FILE")]
    answer: Option<PathBuf>,
    #[command(flatten)]
    options: SharedOptions,
}

pub fn main(args: &Arguments) -> Result<()> {
    let console = Console::default();
    let folder = match &args.dir {
        Some(dir) => named_folder(dir)?,
        None => usual_folder(&args.options)?,
    };
    let is_terminal = io::stdin().is_terminal();
    let needs_paste = args.input.is_none() || args.answer.is_none();
    let keyboard = if needs_paste && is_terminal {
        Some(Keyboard::open()?)
    } else {
        None
    };
    let read_part = |file: &Option<PathBuf>, what: &str, ends_at_separator: bool| {
        let blob = match file {
            Some(file) => {
                Blob::open(file).with_context(|| format!("can't read {}", show_path(file)))?
            }
            None => paste(&console, keyboard.as_ref(), what, ends_at_separator)?,
        };
        let (text, _) = clean(blob)?;
        anyhow::Ok(text.terminated()?)
    };
    let input = read_part(&args.input, "input", args.answer.is_none())?;
    let text = String::from_utf8_lossy(&input.read(0..LARGEST_TABLE)?).into_owned();
    let is_table =
        args.answer.is_none() && input.len() < LARGEST_TABLE && pasted::is_examples(&text);
    let answer = if is_table && keyboard.is_some() {
        Blob::default()
    } else {
        read_part(&args.answer, "answer", is_terminal)?
    };
    if is_table && answer.is_empty() {
        let pasted = pasted::read(&text)?;
        refuse_other_order(&args.options, &pasted)?;
        for example in &pasted.examples {
            let answer = Blob::from(format!("{}\n", example.result).as_str());
            save(
                &console,
                &folder,
                &example.input().as_str().into(),
                Some(&answer),
            )?;
        }
        return name_function(&console, &args.options, &pasted.settings());
    }
    if input.is_empty() && answer.is_empty() {
        bail!(
            "nothing was pasted, so no case was saved; give the input, a line ---, and the answer"
        );
    }
    let has_answer = !answer.is_empty() || args.answer.is_some();
    save(&console, &folder, &input, has_answer.then_some(&answer))
}

fn save(console: &Console, folder: &Path, input: &Blob, answer: Option<&Blob>) -> Result<()> {
    let (input_path, answer_path) = next_pair(folder);
    write_new(&input_path, input)?;
    if let Some(answer) = answer {
        write_new(&answer_path, answer)?;
    }
    let input_path = show_path(&input_path);
    let answer_path = show_path(&answer_path);
    console.say(match answer {
        Some(_) => format!("saved {input_path} and {answer_path}"),
        None => format!("saved {input_path} with no answer; write {answer_path}, or have a solver that you trust write it with `harness bless -s`"),
    });
    Ok(())
}

/// A case keeps its values and not their names, so they must come in the README's order.
fn refuse_other_order(options: &SharedOptions, pasted: &Pasted) -> Result<()> {
    let selection = crate::resolve::select(&Project::load(options, &[])?, Goal::Cases);
    let first = selection
        .ok()
        .and_then(|selection| selection.suites.into_iter().next());
    let wanted = first.and_then(|suite| suite.settings.build_options.site_call?.arguments);
    let wanted: Vec<_> = wanted.into_iter().flatten().map(|(name, _)| name).collect();
    let given = pasted
        .examples
        .iter()
        .flat_map(|example| example.arguments.iter().zip(&wanted));
    for ((name, _), usual) in given {
        if name != usual && !name.is_empty() && wanted.contains(name) {
            bail!(
                "no case was saved; give the values in the README's order: {}",
                show(wanted.join(", "))
            );
        }
    }
    Ok(())
}

/// A table's cases are of no use until the settings name the function.
fn name_function(console: &Console, options: &SharedOptions, lines: &[String]) -> Result<()> {
    let setting = lines.join(" and ");
    let project = Project::load(options, &[])?;
    let calls = |suite: &Suite| suite.settings.build_options.function.is_some();
    let selection = crate::resolve::select(&project, Goal::Cases);
    let is_named = selection.is_ok_and(|selection| selection.suites.iter().all(calls));
    match &project.config.file {
        _ if is_named => {}
        Some(file) => console.note(&format!(
            "to have your function called, add {setting} to {}",
            show_path(file)
        )),
        None => {
            write_new(
                FILE_NAME.as_ref(),
                &(lines.join("\n") + "\n").as_str().into(),
            )?;
            console.say(format!("wrote {FILE_NAME}, with {setting}"));
        }
    }
    Ok(())
}

fn paste(
    console: &Console,
    keyboard: Option<&Keyboard>,
    what: &str,
    ends_at_separator: bool,
) -> io::Result<Blob> {
    if keyboard.is_some() {
        console.note(&format!("paste the {what}, then press {}", Keyboard::END));
    }
    let mut bytes = Vec::new();
    loop {
        let mut line = Vec::new();
        match keyboard {
            Some(keyboard) => keyboard.read_line(&mut line)?,
            None => _ = io::stdin().lock().read_until(b'\n', &mut line)?,
        }
        if ends_at_separator && line.trim_ascii_end() == SEPARATOR {
            break;
        }
        bytes.extend(&line);
        if !line.ends_with(b"\n") {
            break;
        }
    }
    // Web pages keep a sample's spacing with these, and `scanf` stops at them.
    let is_unbreakable = |letter| matches!(letter, '\u{A0}' | '\u{2007}' | '\u{202F}');
    if let Ok(text) = str::from_utf8(&bytes)
        && text.contains(is_unbreakable)
    {
        console.note(&format!(
            "the {what} had no-break spaces, which are saved as plain ones"
        ));
        bytes = text.replace(is_unbreakable, " ").into();
    }
    Ok(bytes.into())
}

/// A problem that `init` started keeps its cases in a folder of their own.
fn named_folder(folder: &Path) -> Result<PathBuf> {
    let own = Config::in_folder(folder)?;
    Ok(own
        .as_ref()
        .and_then(Config::own_cases)
        .map_or(folder.into(), |cases| folder.join(cases)))
}

/// The one suite that can be meant.
fn usual_folder(options: &SharedOptions) -> Result<PathBuf> {
    let mut project = Project::load(options, &[])?;
    project.options = Default::default();
    let Ok(selection) = crate::resolve::select(&project, Goal::Cases) else {
        return Ok(project.config.cases_folder());
    };
    let mut suites = selection.suites;
    // Each solution in a linked folder is a suite.
    suites.dedup_by(|next, first| first.problem.is_some() && next.folder == first.folder);
    match &suites[..] {
        [suite]
            if suite.problem.is_some()
                && !suite.folder.ends_with("cases")
                && suite.folder.is_dir() =>
        {
            Ok(suite.folder.join("cases"))
        }
        [suite, ..] if suite.folder.is_file() => bail!(
            "{} keeps the cases here, so add one with that tool; or name a folder, as in: harness add cases",
            show_path(&suite.folder)
        ),
        [suite] => {
            let holder = suite
                .cases
                .last()
                .filter(|case| case.path.is_file())
                .and_then(|case| case.path.parent());
            Ok(holder
                .filter(|folder| {
                    ["cases", "test", "tests"]
                        .iter()
                        .any(|name| folder.ends_with(name))
                })
                .map_or(suite.folder.clone(), Path::to_path_buf))
        }
        suites => {
            bail!(
                "there are several suites; name one, as in: harness add {}",
                show_path(&suites[0].folder)
            )
        }
    }
}
