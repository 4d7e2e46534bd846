//! Paths and command lines, spelt alike on every system.

use std::borrow::Cow;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

pub trait RealPath {
    /// As `canonicalize`, without the `\\?\` that compilers on Windows refuse.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}

/// With `/` between its parts, which Windows takes too.
pub fn slashed(path: impl AsRef<Path>) -> String {
    let text = path.as_ref().to_string_lossy();
    if cfg!(windows) {
        text.replace('\\', "/")
    } else {
        text.into()
    }
}

/// Splits as a Unix shell would. On Windows a backslash is part of a path, except before a quotation mark.
pub fn split_words(line: &str) -> Option<Vec<String>> {
    const STAND_IN: &str = "\u{FDD0}";
    if !cfg!(windows) {
        return shlex::split(line);
    }
    let mut line = line.replace('\\', STAND_IN);
    for mark in ['"', '\''] {
        line = line.replace(&format!("{STAND_IN}{mark}"), &format!("\\{mark}"));
    }
    Some(
        shlex::split(&line)?
            .iter()
            .map(|word| word.replace(STAND_IN, "\\"))
            .collect(),
    )
}

/// One part of a path, changed where this system would refuse it, or take it for a drive or a device.
pub fn file_name(name: &str) -> Cow<'_, str> {
    static UNFIT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"[<>:"|?*\\\x00-\x1F]|[. ]$|^(?<device>(?i:con|prn|aux|nul|(?:com|lpt)[0-9¹²³])) *(?<end>\.|$)"#).expect("a valid pattern")
    });
    if cfg!(windows) {
        UNFIT.replace_all(name, "${device}_${end}")
    } else {
        name.into()
    }
}

/// In any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|one| own.eq_ignore_ascii_case(one))
}
