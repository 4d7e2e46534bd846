//! The variables that a program is given.

use std::collections::BTreeMap;
use std::ffi::OsString;

use crate::config::Allowed;

/// All that a sandboxed program sees of the caller's environment.
const PASSED_ON: &[&str] = &[
    "PATH",
    "LD_LIBRARY_PATH",
    "JAVA_HOME",
    "VIRTUAL_ENV",
    "PYENV_VERSION",
    "TZ",
];
/// Set so that no verdict depends on the caller.
const FIXED: &[&str] = &["LANG=C.UTF-8", "PYTHONDONTWRITEBYTECODE=1", "PYTHONUTF8=1"];

pub fn environment(
    sandboxed: bool,
    own: &[String],
    allowed: &Allowed,
) -> Vec<(OsString, OsString)> {
    let strings = |names: &[&str]| {
        names
            .iter()
            .map(|name| name.to_string())
            .collect::<Vec<_>>()
    };
    let mut env: BTreeMap<_, _> = assignments(&strings(FIXED)).into_iter().collect();
    match sandboxed {
        true => env.extend(assignments(&strings(PASSED_ON))),
        false => env.extend(
            std::env::vars_os()
                .filter(|(name, _)| !["TMPDIR", "LANG", "LC_ALL"].iter().any(|own| name == own)),
        ),
    }
    env.extend(
        assignments(own)
            .into_iter()
            .chain(assignments(&allowed.env)),
    );
    env.into_iter().collect()
}

/// `NAME=VALUE` as it stands, and a bare `NAME` with the caller's value.
pub fn assignments(pairs: &[String]) -> Vec<(OsString, OsString)> {
    let assign = |pair: &String| match pair.split_once('=') {
        Some((name, value)) => Some((name.into(), value.into())),
        None => Some((pair.into(), std::env::var_os(pair)?)),
    };
    pairs.iter().filter_map(assign).collect()
}
