//! An executable or a command line: checked before it runs, and made to work from another folder.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::tools::which;
use super::unknown::UnknownLanguage;
use crate::config::{Languages, Spec};
use crate::process::os::is_executable;
use crate::text::{quote, show, show_path};

/// A script's `#!` line.
pub struct Shebang {
    pub interpreter: PathBuf,
    /// The interpreter was looked up in the user's `PATH`, by `env` with no other words.
    pub from_path: bool,
}

/// Refuses a file that could only fail on every case.
pub fn inspect(path: &Path) -> Result<Option<Shebang>> {
    let shown = show_path(path);
    if !path.is_file() {
        bail!("{shown} is not a plain file; name an executable or a source file");
    }
    let mut head = Vec::new();
    File::open(path)
        .and_then(|file| file.take(256).read_to_end(&mut head))
        .with_context(|| format!("can't read {shown}"))?;
    let for_unix = head.starts_with(b"\x7FELF")
        || head.starts_with(b"\xCF\xFA\xED\xFE")
        || head.starts_with(b"\xCA\xFE\xBA\xBE\0\0\0\x02");
    let (native, foreign, system) = match cfg!(windows) {
        true => (is_executable(path), for_unix, "Linux or macOS"),
        false => (for_unix, head.starts_with(b"MZ"), "Windows"),
    };
    if foreign {
        bail!(
            "{shown} is a {system} program; give its source file instead, or build it on this system"
        );
    }
    if !native && !head.starts_with(b"#!") {
        bail!(UnknownLanguage(format!(
            "{shown} is not an executable, and no known language has its extension; start it with a #! line \
             (with no BOM), give a command line such as \"sh {shown}\", or add a [language.NAME] to harness.toml"
        )));
    }
    let line = head.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if cfg!(unix) && !native && line.ends_with(b"\r") {
        bail!(
            "{shown}: line 1 ends in CRLF, which breaks its #! line; save it with Unix (LF) line ends"
        );
    }
    if cfg!(unix) && !is_executable(path) {
        bail!("{shown} is not executable; run: chmod +x {}", quote(&shown));
    }
    if native {
        return Ok(None);
    }
    let line = String::from_utf8_lossy(&line[2..]);
    let (name, from_path) = match line.split_whitespace().collect::<Vec<_>>()[..] {
        [env, name]
            if env.ends_with("/env") && !name.contains(['/', '=']) && !name.starts_with('-') =>
        {
            (name, true)
        }
        // Windows has no such folders, and does not read the line.
        [interpreter, ..] if cfg!(windows) => {
            (interpreter.rsplit('/').next().unwrap_or(interpreter), true)
        }
        [interpreter, ..] => (interpreter, false),
        [] => ("", false),
    };
    let interpreter = which(name, Path::new("")).with_context(|| {
        format!(
            "{shown}: line 1 asks for `{}`, which is not installed; install it or change that line",
            show(name)
        )
    })?;
    Ok(Some(Shebang {
        interpreter,
        from_path,
    }))
}

/// A program as the user named it, split into words.
pub struct ProgramSource<'a> {
    pub first: String,
    pub args: Vec<String>,
    base: &'a Path,
}

impl<'a> ProgramSource<'a> {
    /// An existing path is taken whole, spaces and all.
    pub fn parse(spec: &'a Spec) -> Result<Self> {
        let mut words = match spec.base.join(&spec.text).exists() {
            true => vec![spec.text.clone()],
            false => crate::text::split_words(&spec.text).with_context(|| {
                format!(
                    "a quotation mark is not closed in `{}`; add the closing one",
                    show(&spec.text)
                )
            })?,
        };
        if words.first().is_none_or(String::is_empty) {
            bail!("the command is empty; name a source file or a program");
        }
        Ok(Self {
            first: words.remove(0),
            args: words,
            base: &spec.base,
        })
    }

    /// Refuses `python3 typo.py`, which would otherwise be a crash on every case.
    pub fn check_script(&self, languages: &Languages) -> Result<()> {
        let Some(script) = self.args.iter().find(|word| !word.starts_with('-')) else {
            return Ok(());
        };
        let tool = self
            .first
            .rsplit(std::path::is_separator)
            .next()
            .unwrap_or_default();
        let runs_it = match languages.of(script.as_ref()) {
            Some(language) => {
                language.run[0] == tool
                    || language.tools.iter().any(|known| tool.starts_with(known))
            }
            None => script.ends_with(".sh") && tool.ends_with("sh"),
        };
        let is_code = self
            .args
            .iter()
            .any(|word| ["-c", "-e", "-m", "-p"].contains(&word.as_str()));
        let path = self.base.join(script);
        if runs_it && !is_code && !path.exists() {
            bail!(
                "can't find {}, which `{}` is to run; correct its path",
                show_path(&path),
                show(tool)
            );
        }
        Ok(())
    }

    /// The arguments with their paths made absolute, and the files and folders that they name.
    pub fn anchor(&self) -> (Vec<OsString>, Vec<PathBuf>) {
        let (mut anchored, mut named, mut previous) = (Vec::new(), Vec::new(), "");
        for word in &self.args {
            anchored.push(self.anchor_word(word, previous, &mut named));
            previous = word;
        }
        named.retain(|path| {
            path.is_dir()
                || path.is_file() && !path.starts_with("/dev") && !path.starts_with("/proc")
        });
        (anchored, named)
    }

    fn anchor_word(&self, word: &str, previous: &str, named: &mut Vec<PathBuf>) -> OsString {
        let mut resolve = |word: &str, after_option: bool| {
            let path = std::path::absolute(self.base.join(word)).ok()?;
            // `tr . x` and `echo src` name no folder.
            let is_plain_word =
                !after_option && (word.len() < 2 || !word.contains(std::path::is_separator));
            if word.is_empty() || !path.exists() || path.is_dir() && is_plain_word {
                return None;
            }
            named.push(path.clone());
            Some(path)
        };
        if let Some(path) = resolve(word, previous.starts_with('-') && previous != "-m") {
            return path.into();
        }
        if let Some((option, value)) = word.split_once('=')
            && option.starts_with('-')
            && let Some(path) = resolve(value, true)
        {
            return [option.into(), path.into_os_string()].join("=".as_ref());
        }
        if previous != "-c" {
            return word.into();
        }
        // The paths inside `sh -c '…'` need the same help.
        let parts = word.split(' ').map(|part| {
            let path = if part.contains(['/', '.']) {
                resolve(part, false)
            } else {
                None
            };
            path.map_or(part.into(), |path| quote(&crate::text::slashed(path)))
        });
        parts.collect::<Vec<_>>().join(" ").into()
    }
}
