//! Which of a student's files would replace or join the teacher's tests or build, and so are left out.

use crate::frameworks::{self, ProjectFile, last_name};
use crate::text::has_word;

/// `make` reads the first of these that it finds.
const MAKEFILES: &[&str] = &["GNUmakefile", "makefile", "Makefile"];
const TEST_FOLDERS: &[&str] = &["test", "tests", "__tests__"];

/// Where the teacher provides tests with one of the endings, these names are the teacher's to give. A name with
/// a `/` at its end is a folder, and one with a `*` at its end or start is a pattern.
#[rustfmt::skip]
const BY_TESTS: &[(&[&str], &[&str])] = &[
    (&[".py"], &[
        "conftest.py", "pytest.ini", "pytest.toml", "sitecustomize.py", "usercustomize.py", "pytest.py", "pytest/",
        "_pytest/", "pluggy.py", "pluggy/", "unittest.py", "unittest/", "gradescope_utils/", "*.dist-info/",
        "*.egg-info/", "harness_events.py", "harness_pytest.py", "harness_unittest.py",
    ]),
    (&[".js", ".mjs", ".cjs", ".ts"], &["jest.config.*", "__mocks__/"]),
    (&[".java"], &["junit-platform.properties", "junit/", "org.junit.*"]),
    (&[".cc", ".cpp", ".cxx"], &["gtest/", "gmock/"]),
];
/// Likewise at the top of the project, where the teacher provides a file with one of the names.
#[rustfmt::skip]
const BY_BUILD: &[(&[&str], &[&str])] = &[
    (&["Cargo.toml"], &["build.rs", "Cargo.lock", "rust-toolchain*"]),
    (&["go.mod"], &["go.work", "go.sum", "vendor/"]),
    (&["package.json"], &["babel.config.*", ".babelrc"]),
    (&["CMakeLists.txt"], &["CMakeCache.txt", "CMakeUserPresets.json"]),
    (&["pom.xml", "build.gradle", "build.gradle.kts"], &[
        "pom.xml", "build.gradle*", "settings.gradle*", "gradle.properties", "buildSrc/", "gradlew", "mvnw",
    ]),
];
/// These configure pytest only if they mention it.
const SHARED_SETTINGS: &[&str] = &["pyproject.toml", "setup.cfg", "tox.ini"];

fn fits(path: &str, pattern: &str) -> bool {
    let matches = |name: &str, pattern: &str| match pattern.split_once('*') {
        Some((start, end)) => name.starts_with(start) && name.ends_with(end),
        None => name == pattern,
    };
    match pattern.strip_suffix('/') {
        Some(folder) => path.rsplit('/').skip(1).any(|name| matches(name, folder)),
        None => matches(last_name(path), pattern),
    }
}

pub fn is_in_test_folder(path: &str) -> bool {
    let mut folders = path.rsplit('/').skip(1);
    folders.any(|name| TEST_FOLDERS.contains(&name))
}

/// Whether it only says how tests are run.
pub fn configures_tests(file: &ProjectFile) -> bool {
    let mut patterns = BY_TESTS.iter().flat_map(|(_, patterns)| *patterns);
    patterns.any(|pattern| fits(&file.name, pattern)) || has_pytest_settings(file)
}

fn has_pytest_settings(file: &ProjectFile) -> bool {
    let sections = ["[pytest]", "[tool:pytest]", "[tool.pytest"];
    SHARED_SETTINGS.contains(&last_name(&file.name))
        && sections.iter().any(|section| file.text.contains(section))
}

/// `expected` has the paths of what a student is meant to write.
pub fn left_out<'a>(
    own: &'a [ProjectFile],
    provided: &[ProjectFile],
    expected: &[String],
) -> Vec<&'a str> {
    let tests: Vec<_> = provided
        .iter()
        .filter(|file| frameworks::is_test_file(file))
        .collect();
    let has_tests_in = |endings: &[&str]| {
        let mut names = tests.iter().map(|file| &file.name);
        names.any(|name| endings.iter().any(|ending| name.ends_with(ending)))
    };
    let provides = |name: &str| provided.iter().any(|file| file.name == name);
    let by_tests = BY_TESTS.iter().filter(|(it, _)| has_tests_in(it));
    let by_build = BY_BUILD
        .iter()
        .filter(|(names, _)| names.iter().any(|name| provides(name)));
    let anywhere: Vec<_> = by_tests.flat_map(|(_, patterns)| *patterns).collect();
    let at_top: Vec<_> = by_build.flat_map(|(_, patterns)| *patterns).collect();

    let shadows_makefile = |path: &str| {
        let folder = &path[..path.len() - last_name(path).len()];
        let is_provided = |name: &&str| provides(&format!("{folder}{name}"));
        MAKEFILES.contains(&last_name(path)) && MAKEFILES.iter().any(is_provided)
    };
    let configures = |file: &ProjectFile| {
        let top = file.name.split_inclusive('/').next().unwrap_or_default();
        anywhere.iter().any(|pattern| fits(&file.name, pattern))
            || at_top.iter().any(|pattern| fits(top, pattern))
            || has_tests_in(&[".py"]) && has_pytest_settings(file)
    };
    let looks_like_test = |file: &ProjectFile| {
        frameworks::is_test_file(file)
            || is_in_test_folder(&file.name)
            || file.name.ends_with(".py") && frameworks::has_test_name(&file.name)
            || file.name.ends_with(".java") && last_name(&file.name).contains("Test")
    };
    let users: Vec<_> = own.iter().filter(|file| !looks_like_test(file)).collect();
    // Such a file may be a part of the program, as `primality_test.py` is.
    let is_used = |file: &ProjectFile| {
        let stem = last_name(&file.name).split('.').next().unwrap_or_default();
        let mut others = users.iter().copied().chain(provided);
        let is_code =
            |other: &&ProjectFile| !other.name.ends_with(".md") && !other.name.ends_with(".txt");
        !file.name.ends_with("_test.go")
            && !["__init__", "test", "tests"].contains(&stem)
            && others.any(|other| is_code(&other) && has_word(&other.text, stem))
    };
    let is_left_out = |file: &&ProjectFile| {
        let is_own_test = || !tests.is_empty() && looks_like_test(file) && !is_used(file);
        shadows_makefile(&file.name)
            || !expected.contains(&file.name) && (configures(file) || is_own_test())
    };
    let names = own.iter().filter(is_left_out).map(|file| &*file.name);
    names.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each file is `NAME` or `NAME=TEXT`, with `|` between files.
    fn files(list: &str) -> Vec<ProjectFile> {
        let file = |entry: &str| {
            let (name, text) = entry.split_once('=').unwrap_or((entry, ""));
            ProjectFile::new(name, text)
        };
        list.split('|').map(file).collect()
    }

    #[test]
    fn only_what_competes_with_the_teachers_files_is_left_out() {
        let pytest = "test_a.py=def test_a(): import primality_test";
        let go = "a_test.go|go.mod";
        // The teacher's files, the student's, the reference's, and what is left out.
        let table = [
            (
                "Makefile",
                "GNUmakefile|lib/makefile|a.c",
                "",
                "GNUmakefile",
            ),
            (
                "driver.c",
                "makefile|conftest.py|test_a.py=assert 1",
                "",
                "",
            ),
            (
                pytest,
                "a/conftest.py|pytest.ini|m.py",
                "",
                "a/conftest.py pytest.ini",
            ),
            (
                pytest,
                "setup.cfg=[tool:pytest]|pyproject.toml=[project]",
                "",
                "setup.cfg",
            ),
            (
                pytest,
                "test_mine.py=import old|tests/__init__.py",
                "",
                "test_mine.py tests/__init__.py",
            ),
            (pytest, "primality_test.py=assert n > 0", "", ""),
            (
                pytest,
                "m.py=import test_data|test_data.py=assert 1",
                "",
                "",
            ),
            (
                pytest,
                "README.md=see test_mine|test_mine.py=assert 1",
                "",
                "test_mine.py",
            ),
            (pytest, "test_mine.py=assert 1", "test_mine.py", ""),
            ("Cargo.toml", "build.rs|src/builder.rs", "", "build.rs"),
            ("Cargo.toml", "build.rs", "build.rs", ""),
            (
                "ATest.java=org.junit",
                "Tester.java|A.java=TestKit|TestKit.java",
                "",
                "Tester.java",
            ),
            ("Cargo.toml", "src/build.rs", "", ""),
            (
                go,
                "main_test.go|a.go=main_test|go.work",
                "",
                "main_test.go go.work",
            ),
            (go, "shop/vendor/v.go", "", ""),
            (
                "pom.xml",
                "build.gradle|src/main/java/A.java",
                "",
                "build.gradle",
            ),
        ];
        for (provided, own, reference, wanted) in table {
            let own = files(own);
            let names = left_out(&own, &files(provided), &[reference.into()]);
            assert_eq!(names.join(" "), wanted, "{provided}");
        }
    }
}
