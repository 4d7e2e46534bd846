//! Finds compilers and interpreters, and sees through version managers' shims.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cache::LazyCache;
use crate::config::Languages;
use crate::fingerprint::Fingerprint;
use crate::language::BUILT_IN;
use crate::process::os::{find_tool, is_executable, stamp};
use crate::text::brief;

/// A compiler or an interpreter, with the folders and the variables that it needs.
#[derive(Default)]
pub struct Tool {
    pub path: PathBuf,
    /// The version manager's script that stands for it in `PATH`.
    pub shim: Option<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub env: Vec<String>,
    version: OnceLock<String>,
}

impl Tool {
    /// Taken as it is, since asking it anything would run it outside the sandbox.
    pub fn untrusted(path: PathBuf) -> Self {
        Self {
            path,
            ..Self::default()
        }
    }

    /// The line that names its version. `args` make it print that.
    pub fn version(&self, args: &[String], cache: &LazyCache) -> &str {
        self.version.get_or_init(|| {
            // A JVM is slow to ask. Only a tool that was located is surely no shim, and so changes with its version.
            let was_located = !self.folders.is_empty();
            let found = match cache.get() {
                Ok(cache) if was_located => {
                    let mut key = Fingerprint::of("version");
                    key.add_os("tool", &self.path)
                        .add("stamp", stamp(&self.path))
                        .add("args", args);
                    cache.remembered(key.finish(), || self.ask_version(args))
                }
                _ => self.ask_version(args),
            };
            found.unwrap_or("no version given".into())
        })
    }

    fn ask_version(&self, args: &[String]) -> Option<String> {
        let said = ask(&self.path, args)?;
        let line = said
            .lines()
            .find(|line| line.contains(|c: char| c.is_ascii_digit()))?;
        Some(brief(line.trim(), 120))
    }
}

type Found = Arc<OnceLock<Arc<Tool>>>;

/// Asks each tool about itself once, however many workers want it.
#[derive(Default)]
pub struct Tools(Mutex<HashMap<PathBuf, Found>>);

pub fn search_path() -> impl Iterator<Item = PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    std::env::split_paths(&path).collect::<Vec<_>>().into_iter()
}

/// An executable by name from `PATH`, or by path from `base`.
pub fn which(word: &str, base: &Path) -> Option<PathBuf> {
    let folders = std::env::join_paths(search_path()).ok();
    let base = std::path::absolute(base.join(".")).ok()?;
    find_tool(word, |word| {
        std::path::absolute(which::which_in(word, folders.as_ref(), &base).ok()?).ok()
    })
}

impl Tools {
    /// Only for tools that the user chose: they run outside the sandbox, though on none of the solver's code.
    pub fn trusted(&self, path: PathBuf, languages: &Languages) -> Arc<Tool> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = known.entry(path.clone()).or_default().clone();
        // Other tools may be asked meanwhile.
        drop(known);
        found
            .get_or_init(|| Arc::new(locate(path, languages)))
            .clone()
    }
}

/// Runs the `locate` command of the language that the tool called `name` belongs to. The answer has a
/// line for the real executable, each folder and each variable.
fn ask_location(path: &Path, name: &str, languages: &Languages) -> Option<String> {
    // `Python3.12.exe` is `python`.
    let name = name.to_lowercase();
    let family = name
        .trim_end_matches(".exe")
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let language = languages
        .0
        .iter()
        .find(|language| language.tools.iter().any(|tool| tool == family))?;
    let Some(locator) = BUILT_IN.iter().find_map(|support| support.locator(family)) else {
        return ask(path, &language.locate);
    };
    let said = ask(&path.with_file_name(locator.asked), &language.locate)?;
    (locator.read)(&said)
}

fn locate(path: PathBuf, languages: &Languages) -> Tool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let said = ask_location(&path, &name, languages).unwrap_or_default();
    let mut tool = Tool::untrusted(path);
    for (index, line) in said.lines().enumerate() {
        let found = Path::new(line);
        if !found.is_absolute() {
            if line.contains('=') {
                tool.env.push(line.into());
            }
            continue;
        }
        if index == 0
            && let Some(real) = [found.into(), found.join("bin").join(&name)]
                .into_iter()
                .find(|path: &PathBuf| is_executable(path))
        {
            tool.shim = Some(std::mem::replace(&mut tool.path, real));
        }
        tool.folders.push(found.into());
    }
    tool
}

/// What a tool prints, if it succeeds.
fn ask(path: &Path, args: &[String]) -> Option<String> {
    let mut command = Command::new(path);
    // These would add the user's own folders, or code, to the answer.
    command
        .env_remove("PYTHONPATH")
        .env_remove("NODE_OPTIONS")
        .env_remove("JAVA_TOOL_OPTIONS")
        .env("PYTHONIOENCODING", "utf-8");
    command
        .args(args)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let child = crate::process::os::spawn(&mut command).ok()?;
    let output = child.wait_with_output().ok()?;
    if !output.status.success() {
        return None;
    }
    let said = if output.stdout.is_empty() {
        output.stderr
    } else {
        output.stdout
    };
    Some(String::from_utf8_lossy(&said).into())
}
