//! Python 2, for the programs of old packages. It is only run: it has no driver and no instruments.

use crate::config::{Language, PythonVersion};

/// The language that runs `source` in place of `language`, if the source is in Python 2.
pub fn python_2(language: &Language, version: PythonVersion, source: &[u8]) -> Option<Language> {
    let is_two = match version {
        PythonVersion::Three => false,
        PythonVersion::Two => true,
        PythonVersion::ByFirstLine => asks_for_it(source),
    };
    if !is_two || language.name != "python" {
        return None;
    }
    let words = |words: &[&str]| words.iter().map(|&word| word.into()).collect();
    let check = "import sys; compile(open(sys.argv[1], 'rU').read(), sys.argv[1], 'exec')";
    Some(Language {
        name: "python2".into(),
        compile: words(&["python2", "-ESsc", check, "{source}"]),
        run: words(&["python2", "{source}"]),
        older: None,
        install: "install Python 2, which this program asks for".into(),
        ..language.clone()
    })
}

fn asks_for_it(source: &[u8]) -> bool {
    let line = source.split(|&byte| byte == b'\n').next();
    let line = String::from_utf8_lossy(line.unwrap_or_default());
    let Some(command) = line.strip_prefix("#!") else {
        return false;
    };
    let mut words = command.split(['/', ' ', '\t']);
    let interpreter = words.find(|word| word.starts_with("python") || word.starts_with("pypy"));
    interpreter.is_some_and(|word| word.starts_with("python2") || word.starts_with("pypy2"))
}

#[test]
fn only_the_interpreter_on_the_first_line_counts() {
    for (source, wanted) in [
        ("#!/usr/bin/env python2\n", true),
        ("#! /usr/bin/python2.7 -u\r\n", true),
        ("#!/usr/bin/python\n", false),
        ("#!/usr/bin/env python3 # was python2\n", false),
        ("# ported from python2\n", false),
        ("\n#!/usr/bin/env python2\n", false),
    ] {
        assert_eq!(asks_for_it(source.as_bytes()), wanted, "{source}");
    }
}
