//! Which runner an assignment's tests have, and which files are the teacher's though no setting names them.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::assignment::reference_files;
use crate::build::{
    FileMap, Planner, configures_tests, files_below, is_in_test_folder, is_script, provided_files,
    read_file, read_files,
};
use crate::config::FILE_NAME;
use crate::frameworks::{self, Framework, ProjectFile, last_name};
use crate::suite::Suite;
use crate::text::{RealPath, has_word, show, words};

/// Beside a reference solution, only these folders of the project are searched for tests.
const TEST_PLACES: &[&str] = &["test", "tests", "__tests__", "spec", "src"];

/// Fills in the suite's runner, its reference's files and those that its template provides.
pub fn choose_teacher_files(planner: &Planner, suite: &mut Suite) -> Result<()> {
    let reference = reference_files(planner, suite);
    let mut candidates = FileMap::new();
    if suite.unit_tests.is_some() && suite.settings.assignment.provide.is_empty() {
        candidates.extend(reference.iter().cloned());
    }
    candidates.extend(template_files(planner, suite)?);
    let texts = read_files(&candidates);

    let provided = provided_files(suite, &[])?;
    let mut known = read_files(&provided);
    known.extend(texts.iter().cloned());
    let runners: Vec<_> = suite
        .commands
        .iter()
        .filter_map(|command| framework_of(command, &known))
        .collect();
    let is_called = |file: &ProjectFile| suite.commands_name(&file.name);
    let is_runners_script = |file: &ProjectFile| {
        let mut commands = suite.settings.assignment.unit_tests.iter();
        commands.any(|it| has_word(it, &file.name)) && is_script(file.name.as_ref(), &file.text)
    };
    let is_teachers = |file: &ProjectFile| {
        let is_manifest = |runner: &&dyn Framework| runner.manifests().contains(&&*file.name);
        let is_babels = file.name.starts_with("babel.config.") || file.name == ".babelrc";
        frameworks::is_test_file(file)
            || is_in_test_folder(&file.name)
            || configures_tests(file)
            || is_babels
            || is_called(file) && (has_checking_name(&file.name) || is_runners_script(file))
            || runners.iter().any(is_manifest)
    };
    let mut from_template = FileMap::new();
    let mut doubtful = Vec::new();
    for ((name, path), text) in candidates.into_iter().zip(&texts) {
        let is_source = planner.languages.of(&path).is_some();
        if is_teachers(text) {
            from_template.insert(name, path);
        } else if is_called(text) && !is_source && !provided.contains_key(&name) {
            doubtful.push(show(name));
        }
    }
    suite.teacher.from_template = from_template;
    if !doubtful.is_empty() {
        suite.notes.push(format!(
            "the tests use each student's own copy of {}; to use yours, name it in `provide`",
            doubtful.join(", ")
        ));
    }
    suite.teacher.reference = reference.into_iter().map(|(name, _)| name).collect();

    if let Some(command) = &suite.settings.assignment.unit_tests {
        suite.teacher.framework = framework_of(command, &known);
        if suite.teacher.framework.is_none() && !command.contains("{junit}") {
            bail!(
                "`unit-tests` is `{}`, which starts no runner that the harness knows; name one ({}), \
                 or have the command write JUnit XML or Gradescope's results.json at {{junit}}",
                show(command),
                frameworks::names().join(", ")
            );
        }
    }
    Ok(())
}

/// As `check.sh`, `grader.py` and `expected_1.txt` have. `check_prime.py` and `grade.py` may be stubs.
fn has_checking_name(path: &str) -> bool {
    const FIRST_WORDS: &[&str] = &[
        "test",
        "tests",
        "check",
        "grade",
        "grader",
        "autograde",
        "expected",
    ];
    let (stem, ending) = last_name(path).rsplit_once('.').unwrap_or((path, ""));
    let is_data_or_script = ["", "sh", "txt", "out", "in"].contains(&ending);
    let words = words(stem);
    let first = words.first().map_or("", String::as_str);
    FIRST_WORDS.contains(&first) && is_data_or_script || ["grader", "autograde"].contains(&stem)
}

/// The runner that a setting or a command names. `files` are the teacher's.
fn framework_of(command: &str, files: &[ProjectFile]) -> Option<&'static dyn Framework> {
    let is_called = |file: &&ProjectFile| match file.name.as_str() {
        "package.json" => has_word(command, "npm") || has_word(command, "yarn"),
        "Makefile" | "makefile" | "GNUmakefile" => has_word(command, "make"),
        name => has_word(command, name) && is_script(name.as_ref(), &file.text),
    };
    let script = files.iter().find(is_called);
    let script = script.map_or("", |file| &file.text);
    frameworks::named(command).or_else(|| frameworks::started_by(command, script))
}

/// All the files of the template, without the solutions, the class and the results that lie in it.
fn template_files(planner: &Planner, suite: &Suite) -> Result<Vec<(String, PathBuf)>> {
    let Some(Ok(root)) = suite.teacher.template.as_ref().map(|it| it.real_path()) else {
        return Ok(Vec::new());
    };
    let settings = &suite.settings;
    let solvers = settings.reference.iter().chain(&settings.solver);
    let solvers = solvers.chain(settings.wrong.values().map(|wrong| &wrong.solver));
    let mut others: Vec<_> = solvers.flat_map(|spec| spec.paths()).collect();
    let has_reference = settings
        .reference
        .iter()
        .any(|it| it.paths() != [root.clone()]);
    others.extend(
        settings
            .assignment
            .provide
            .iter()
            .flat_map(|it| it.real_path()),
    );
    let is_own = |path: &Path| {
        let is_another_project = [".git", ".github", FILE_NAME, "gradebook.csv"]
            .iter()
            .any(|name| path.join(name).exists());
        let is_elsewhere = has_reference
            && path.parent() == Some(&root)
            && path.is_dir()
            && !TEST_PLACES.iter().any(|name| path.ends_with(name));
        let is_others = others.iter().any(|other| other == path);
        !(is_another_project || is_elsewhere || is_others || planner.is_guarded(path))
    };
    files_below(&root, is_own)
}

/// What `setup` is given: the teacher's files but for the tests, and those at the template's top that are no code.
pub fn files_for_setup(planner: &Planner, suite: &Suite, command: &str) -> Result<FileMap> {
    let mut files = FileMap::from_iter(template_files(planner, suite)?);
    files.retain(|name, path| {
        let is_settings = !name.contains('/') && planner.languages.of(path).is_none();
        is_settings && name != FILE_NAME || name.starts_with("gradle/") || has_word(command, name)
    });
    files.extend(provided_files(suite, &[])?);
    files.retain(|name, path| {
        let is_test = frameworks::is_test_file(&read_file(name, path)) || is_in_test_folder(name);
        !is_test || has_word(command, name)
    });
    Ok(files)
}
