//! What a test runner is asked, and what it answers.

use super::event::{EventReader, JsonLines};
use crate::text::quote;

/// The file, in the project's folder, that a runner's events go to. `HARNESS_EVENTS` holds its path.
pub const EVENTS: &str = ".harness-events";
/// The name of our own test, which must fail. With no `HARNESS_EVENTS` it passes, so that a build that runs
/// the tests is not stopped by it.
pub const CANARY: &str = "harness_must_fail";

pub trait Framework: Sync {
    /// What `unit-tests` calls it.
    fn name(&self) -> &'static str;

    /// Whether `command` starts it, by itself or through `scripts`, in a way that we can steer.
    fn is_started_by(&self, command: &str, scripts: &str) -> bool;

    /// The programs that it may call.
    fn tools(&self) -> &'static [&'static str];

    fn has_test_name(&self, path: &str) -> bool;

    /// A file of tests has one of these in it.
    fn test_signs(&self) -> &'static [&'static str];

    fn is_test_file(&self, file: &ProjectFile) -> bool {
        let signs = self.test_signs();
        self.has_test_name(&file.name) && signs.iter().any(|sign| file.text.contains(sign))
    }

    /// The files that say how it builds and what it depends on.
    fn manifests(&self) -> &'static [&'static str] {
        &[]
    }

    /// The files to add or replace so that the tests include [`CANARY`]. A plugin may add it instead.
    fn with_canary(&self, _tests: &[ProjectFile]) -> Vec<ProjectFile> {
        Vec::new()
    }

    /// Each part is started by itself.
    fn parts(&self, _project: &TestProject) -> Vec<TestPart> {
        vec![TestPart::default()]
    }

    fn launch(&self, order: &TestOrder) -> Launch;

    fn reader(&self, _order: &TestOrder) -> Box<dyn EventReader> {
        Box::new(JsonLines)
    }
}

#[derive(Clone)]
pub struct ProjectFile {
    /// Its path in the project, with `/`.
    pub name: String,
    pub text: String,
}

/// A copy of someone's work, with the teacher's files in it.
#[derive(Default)]
pub struct TestProject {
    /// The teacher's files of tests.
    pub tests: Vec<ProjectFile>,
    /// Those of [`Framework::manifests`] that it has.
    pub manifests: Vec<ProjectFile>,
    /// The teacher's command, unless the runner was given by name.
    pub command: Option<String>,
    /// The teacher's `build` has been run in it.
    pub is_built: bool,
}

#[derive(Default)]
pub struct TestPart {
    /// A file, a package or a target.
    pub name: String,
    /// The classes of its tests. With none, it has every test.
    pub classes: Vec<String>,
}

/// One run of a runner.
pub struct TestOrder<'a> {
    pub project: &'a TestProject,
    pub part: &'a TestPart,
    pub wanted: &'a Wanted,
}

/// By their ids. The canary runs in either case.
pub enum Wanted {
    Only(Vec<String>),
    AllBut(Vec<String>),
}

#[derive(Default)]
pub struct Launch {
    /// Our own files, by their paths in the project.
    pub files: Vec<(String, String)>,
    /// A script that compiles the part, and is run once.
    pub compile: Option<String>,
    /// The script that runs the tests. `HARNESS_FILES` holds the path of the folder `.harness`.
    pub script: String,
    /// The seconds that it may take, beyond a test's limit, to get to its first test.
    pub start_up: u64,
}

impl ProjectFile {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            text: text.into(),
        }
    }

    /// With `more` after its last line, so that its own lines keep their numbers.
    pub(super) fn extended(&self, more: &str) -> Self {
        Self::new(&self.name, format!("{}\n{more}\n", self.text))
    }

    /// With a `/` at its end, unless it is the top.
    pub(super) fn folder(&self) -> &str {
        &self.name[..self.name.len() - last_name(&self.name).len()]
    }
}

impl TestProject {
    pub(super) fn manifest(&self, name: &str) -> Option<&str> {
        let found = self.manifests.iter().find(|file| file.name == name);
        found.map(|file| file.text.as_str())
    }

    /// The teacher's command's own options, for a runner that we start in its place.
    pub(super) fn options(&self, is_kept: impl Fn(&str) -> bool) -> String {
        let command = self.command.as_deref().unwrap_or_default();
        let first = command.split(['|', ';', '&', '>', '\n']).next();
        let words = first.unwrap_or_default().split_whitespace();
        let kept: Vec<_> = words.filter(|word| is_kept(word)).collect();
        kept.join(" ")
    }
}

impl TestPart {
    pub fn has(&self, id: &str) -> bool {
        self.classes.is_empty() || self.classes.iter().any(|class| class == class_of(id))
    }
}

impl Wanted {
    /// For our plugins: a line that says which kind it is, then the ids.
    pub(super) fn as_file(&self) -> (String, String) {
        let (kind, ids) = match self {
            Self::Only(ids) => ("only", ids),
            Self::AllBut(ids) => ("all but", ids),
        };
        let text = format!("{kind}\n{}", ids.join("\n"));
        (".harness/wanted".into(), text)
    }
}

pub fn class_of(id: &str) -> &str {
    id.split_once('/').map_or("", |(class, _)| class)
}

pub(super) fn name_of(id: &str) -> &str {
    id.split_once('/').map_or(id, |(_, name)| name)
}

pub fn last_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `tests/test_add.py` gives `tests.test_add`.
pub(super) fn dotted(path: &str) -> String {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    stem.replace('/', ".")
}

/// Whether a test's class is the file's module, or lies in it. The runner may have started in a folder of the path.
pub fn is_class_of(class: &str, path: &str) -> bool {
    let module = format!(".{}.", dotted(path));
    let class = format!(".{}.", class.replace('$', "."));
    let mut ends = module.match_indices('.').map(|(at, _)| &module[at..]);
    ends.any(|end| end.len() > 1 && class.starts_with(end))
}

/// Whether a test lies in a module, a class or a method. The empty scope has every test.
pub fn is_in_scope(id: &str, scope: &str) -> bool {
    let rest = id.strip_prefix(scope);
    scope.is_empty() || rest.is_some_and(|rest| rest.starts_with(['/', '.', '$', '(', '[']))
}

/// Whether a line of `script` that is no comment has one of `names` as a word, with or without a folder.
pub(super) fn calls(script: &str, names: &[&str]) -> bool {
    let mut lines = script.lines().map(str::trim_start);
    lines.any(|line| {
        let mut words = line.split([' ', '\t', ';', '&', '|', '(', '"', '\'', '@']);
        !line.starts_with('#') && words.any(|word| names.contains(&last_name(word)))
    })
}

pub(super) fn quoted<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    let words: Vec<_> = words.into_iter().map(quote).collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_scope_holds_no_test_whose_name_merely_starts_alike() {
        let table = [
            ("test_a/x", "test_a", true),
            ("test_a.Case/x", "test_a", true),
            ("ATest$Inner/x", "ATest", true),
            ("ATest/all()[2]", "ATest/all", true),
            ("test_ab/x", "test_a", false),
            ("ATest/allOf", "ATest/all", false),
        ];
        for (id, scope, is_in) in table {
            assert_eq!(super::is_in_scope(id, scope), is_in, "{id} in {scope}");
        }
    }
}
