//! The cases that stand in `harness.toml`.

use anyhow::{Result, bail};

use super::format::{DraftCase, OwnRules, Request};
use crate::config::{Arguments, CompareMode, InlineCase, SuiteOptions};
use crate::process::interrupt;
use crate::suite::case::{About, CaseData, Channel, Command, Exit, Secrecy};
use crate::text::{brief, natural, nfc, pattern, show};

pub fn read(request: &Request) -> Result<Vec<DraftCase>> {
    let mut cases = Vec::new();
    for (name, case) in request.options.case.iter() {
        if interrupt::requested() {
            bail!("interrupted");
        }
        cases.push(draft(name, case, request)?);
    }
    cases.sort_by(|a, b| natural(&a.id, &b.id));
    Ok(cases)
}

fn draft(name: &str, case: &InlineCase, request: &Request) -> Result<DraftCase> {
    let InlineCase {
        args,
        run,
        stdin,
        stdout,
        stderr,
        exit,
        compare,
        tolerance,
        ignore_case,
        points,
        hidden,
        title,
        time_limit,
        places,
    } = case.clone();
    if args.is_some() && run.is_some() {
        bail!(
            "[case.{}] has both `args` and `run`; put the arguments in `run`",
            show(name)
        );
    }
    let mut data = CaseData::default();
    data.invocation.args = match args {
        Some(Arguments::List(args)) => args,
        Some(Arguments::Line(words)) => words.0,
        None => Vec::new(),
    };
    data.invocation.command = run.map(|text| Command::new(&text).into());
    // As in a file, the last line is ended.
    let ended = |text: String| {
        if text.is_empty() || text.ends_with('\n') {
            text
        } else {
            text + "\n"
        }
    };
    data.invocation.stdin = stdin.map(|text| ended(text).as_str().into());
    data.expectation.exit = exit.map_or(Exit::Unstated, |code| Exit::Code(code.into()));

    let outputs = &mut data.expectation.outputs;
    if stdout.is_none() && (request.options.checker.is_some() || stderr.is_none() && exit.is_none())
    {
        outputs.push((Channel::Stdout, None));
    }
    for ((channel, answer), place) in [(Channel::Stdout, stdout), (Channel::Stderr, stderr)]
        .into_iter()
        .zip(places)
    {
        let Some(answer) = answer else { continue };
        if compare.or(request.options.compare) == Some(CompareMode::Regex)
            && let Err(error) = pattern::compile(answer.get_ref(), false)
        {
            bail!("{place}: {error}");
        }
        outputs.push((channel, Some(answer.get_ref().as_str().into())));
    }
    let secrecy = if hidden {
        Secrecy::Hidden
    } else {
        Secrecy::Public
    };
    Ok(DraftCase {
        about: About {
            title: title.map(|title| brief(title, 100)),
            points,
            secrecy,
            ..About::default()
        },
        rules: OwnRules::User(
            SuiteOptions {
                compare,
                tolerance,
                ignore_case,
                time_limit,
                ..SuiteOptions::default()
            }
            .into(),
        ),
        ..DraftCase::new(nfc(name), request.data.into(), Ok(data))
    })
}
