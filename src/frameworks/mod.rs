//! The test runners that we know: how to start some of a project's tests, and how to follow them.
//!
//! Nothing here touches a file or a process. A runner writes to [`EVENTS`] as it goes, by itself or
//! through a plugin of ours, so what it had done is known however it ends.

mod cargo;
mod event;
mod framework;
mod go;
mod gtest;
mod jest;
mod junit5;
mod node;
mod pytest;
mod unittest;

pub use event::{EndedTest, Event, EventReader, TestOutcome};
pub use framework::{
    CANARY, EVENTS, Framework, Launch, ProjectFile, TestOrder, TestPart, TestProject, Wanted,
    class_of, is_class_of, is_in_scope, last_name,
};

/// The first that a command starts is its runner.
const ALL: &[&dyn Framework] = &[
    &pytest::Pytest,
    &unittest::Unittest,
    &junit5::Junit5,
    &gtest::GoogleTest,
    &cargo::Cargo,
    &go::Go,
    &node::Node,
    &jest::Jest,
];

pub fn names() -> Vec<&'static str> {
    ALL.iter().map(|each| each.name()).collect()
}

pub fn named(name: &str) -> Option<&'static dyn Framework> {
    ALL.iter().copied().find(|each| each.name() == name.trim())
}

/// `scripts` is the text of the teacher's files that the command may call.
pub fn started_by(command: &str, scripts: &str) -> Option<&'static dyn Framework> {
    let with = |scripts| ALL.iter().find(|each| each.is_started_by(command, scripts));
    with("").or_else(|| with(scripts)).copied()
}

/// Whether any runner would take a file of this name for tests.
pub fn has_test_name(path: &str) -> bool {
    ALL.iter().any(|each| each.has_test_name(path))
}

/// Whether it has such a name and really holds tests, as `primality_test.py` need not.
pub fn is_test_file(file: &ProjectFile) -> bool {
    ALL.iter().any(|each| each.is_test_file(file))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_is_a_runners_only_if_it_starts_it() {
        let launcher = "exec java org.junit.platform.console.ConsoleLauncher";
        let table = [
            ("python3 -m pytest --junit-xml={junit}", "", "pytest"),
            ("cd tests && pytest -q", "", "pytest"),
            ("sh pytest.sh {junit}", "", ""),
            ("python3 convert.py pytest.log > {junit}", "", ""),
            ("sh run.sh {junit}", "# not pytest\n./check", ""),
            ("sh run.sh {junit}", "pytest --junit-xml=$1", "pytest"),
            ("python3 -m unittest discover -s tests", "", "unittest"),
            ("python3 run_tests.py > {junit}", "import unittest", ""),
            ("sh junit.sh {junit}", launcher, "junit5"),
            ("mvn -q test", "", "junit5"),
            ("./gradlew test", "", "junit5"),
            ("./tests --gtest_output=xml:{junit}", "", "gtest"),
            ("cargo test --release", "", "cargo"),
            ("cargo nextest run; cp junit.xml {junit}", "", ""),
            ("go test ./... | go-junit-report > {junit}", "", "go"),
            ("cd a && go test ./... | go-junit-report > {junit}", "", ""),
            ("node --test", "", "node"),
            ("npx jest --ci", "", "jest"),
            ("npm test", r#"{"scripts": {"test": "jest ./*"}}"#, "jest"),
            (
                "npm test",
                r#"{"scripts": {"test": "node --test"}}"#,
                "node",
            ),
            (
                "npm test",
                r#"{"scripts": {"test": "mocha"}, "jest": 1}"#,
                "",
            ),
        ];
        for (command, scripts, runner) in table {
            let found = started_by(command, scripts).map_or("", |it| it.name());
            assert_eq!(found, runner, "{command}");
        }
    }

    #[test]
    fn a_name_alone_makes_no_test_file() {
        let table = [
            ("tests/test_add.py", "def test_a(): pass", true),
            ("test_add.py", "assert add(1, 2) == 3", true),
            ("primality_test.py", "def is_prime(n): pass", false),
            ("contest.py", "assert n > 0", false),
            ("a/AddTest.java", "import org.junit.Test;", true),
            ("PrimalityTest.java", "class PrimalityTest {}", false),
            ("add_test.cc", "TEST(Add, One) {}", true),
            ("latest.cpp", "int latest();", false),
            ("tests/add.rs", "#[test] fn a() {}", true),
            ("src/lib.rs", "#[test] fn a() {}", false),
            ("add_test.go", "func TestA(t *testing.T) {}", true),
            ("add.spec.js", "\nit('adds', () => {})", true),
            ("test/helper.js", "exports.split = s => s.split(',')", false),
        ];
        for (name, text, is_test) in table {
            let file = ProjectFile::new(name, text);
            assert_eq!(is_test_file(&file), is_test, "{name}");
        }
    }
}
