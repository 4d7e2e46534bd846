//! Which of the teacher's files belong to the hidden cases, and so are absent when public ones run.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::Result;

use super::assignment::reference_files;
use crate::build::{
    FileMap, Planner, configures_tests, files_named_by, is_in_test_folder, provided_files,
    read_file, read_files,
};
use crate::fingerprint::{FileHashes, Fingerprint};
use crate::frameworks::{self, ProjectFile, class_of, is_class_of, last_name};
use crate::suite::{Case, Content, Hiding, Part, Suite, bare_name};
use crate::text::{Blob, has_word};

/// An input no longer than this may be the name of a file.
const SHORT_INPUT: u64 = 1024;
/// A file with one of these endings builds when it is empty.
const MAY_BE_EMPTY: &[&str] = &[".c", ".cc", ".cpp", ".cxx", ".java", ".py", ".rs"];

/// What the hidden cases, or the public ones, are made of.
#[derive(Default)]
struct Side<'a> {
    cases: Vec<&'a Case>,
    /// The ids of its unit tests.
    tests: Vec<&'a str>,
    /// All the text in which it could name a file.
    text: String,
}

pub fn hidden_files(planner: &Planner, suite: &Suite) -> Result<BTreeMap<String, Hiding>> {
    let (mut hidden, mut public) = sides(suite);
    if hidden.cases.is_empty() && hidden.tests.is_empty() {
        return Ok(BTreeMap::new());
    }
    let mut paths = provided_files(suite, &[])?;
    if let Some(fetched) = &suite.teacher.fetched {
        paths.retain(|name, path| fetched.files.get(name) != Some(path));
    }
    let files = read_files(&paths);
    let assignment = &suite.settings.assignment;
    let commands = [&assignment.build, &assignment.run, &assignment.unit_tests];
    let commands: Vec<_> = commands.into_iter().flatten().cloned().collect();
    let commands = commands.join("\n");
    public.text += &commands;

    let mut names = holders(&hidden.tests, &files, &commands);
    let public_tests = holders(&public.tests, &files, "");
    for (name, path) in reference_files(planner, suite) {
        if !paths.contains_key(&name) {
            public.text += &read_file(&name, &path).text;
        }
    }

    // A snapshot or a backup goes with the test file whose name it starts with.
    let follows = |file: &ProjectFile, tests: &BTreeSet<String>| {
        let starts =
            |test: &String| last_name(&file.name).starts_with(&format!("{}.", last_name(test)));
        tests.iter().any(starts)
    };
    let followers = files.iter().filter(|file| follows(file, &names));
    names.extend(Vec::from_iter(followers.map(|file| file.name.clone())));
    for file in files.iter().filter(|file| names.contains(&file.name)) {
        hidden.text += &file.text;
    }

    // These are hidden unless something public names them.
    let mut suspects = beside_hidden_tests(suite, &names, &public_tests)?;
    suspects.extend(copies(&paths, &hidden, &public));
    let is_code = |file: &ProjectFile| {
        let mut languages = planner.languages.0.iter();
        languages.any(|it| it.may_include(file.name.as_ref()))
    };
    let groups = suite.settings.groups.iter().map(|(group, _)| group);
    let groups: Vec<_> = groups.filter(|group| group.hidden).collect();
    let has_hidden_in_test_folder = names.iter().any(|name| is_in_test_folder(name));
    let named_folders: HashSet<_> = files
        .iter()
        .filter(|file| is_named(file, &hidden.text))
        .flat_map(folders_of)
        .collect();
    for file in &files {
        let is_with_tests = has_hidden_in_test_folder && is_in_test_folder(&file.name);
        let is_read_by_runner = configures_tests(file) || file.name.ends_with(".go");
        // If a folder's files are named one by one, its other files are not meant.
        let is_meant = |word: &str| has_word(&hidden.text, word) && !named_folders.contains(word);
        // Students may use the teacher's code, whoever else does.
        let is_hidden_data =
            !is_code(file) && (is_named(file, &hidden.text) || loose_names(file).any(is_meant));
        let is_in_group = folders_of(file).any(|name| groups.iter().any(|it| it.name == name));
        if is_with_tests && !is_read_by_runner || is_hidden_data || is_in_group {
            suspects.insert(file.name.clone());
        }
    }
    // A runner or a build tool reads these without being told to.
    let manifests = suite.teacher.framework.map_or(&[][..], |it| it.manifests());
    let is_read_anyway = |name: &str| {
        let endings = ["__init__.py", "akefile", "CMakeLists.txt"];
        manifests.contains(&name) || endings.iter().any(|it| name.ends_with(it))
    };
    let mut pending: Vec<_> = files.iter().collect();
    pending.retain(|file| !names.contains(&file.name));
    loop {
        let is_public = |file: &mut &ProjectFile| {
            let is_publics = |word: &str| {
                has_word(&public.text, word) && (is_code(file) || !has_word(&hidden.text, word))
            };
            !suspects.contains(&file.name)
                || public_tests.contains(&file.name)
                || is_read_anyway(&file.name)
                || follows(file, &public_tests)
                || is_named(file, &public.text)
                || !is_named(file, &hidden.text) && loose_names(file).any(is_publics)
        };
        let cleared: Vec<_> = pending.extract_if(.., is_public).collect();
        if cleared.is_empty() {
            break;
        }
        for file in cleared {
            public.text += &format!("\n{}", file.text);
        }
    }
    names.extend(pending.into_iter().map(|file| file.name.clone()));

    let with_hiding = |name: String| {
        let may_be_empty = MAY_BE_EMPTY.iter().any(|ending| name.ends_with(ending));
        let file = ProjectFile::new(&name, "");
        // A Python module's stem is as likely to be some test's name.
        let is_named = match name.ends_with(".py") {
            true => has_word(&public.text, &name),
            false => is_named(&file, &public.text),
        };
        match may_be_empty && is_named {
            true => (name, Hiding::Emptied),
            false => (name, Hiding::Absent),
        }
    };
    Ok(names.into_iter().map(with_hiding).collect())
}

/// The hidden side and the public one.
fn sides(suite: &Suite) -> (Side<'_>, Side<'_>) {
    let (mut hidden, mut public) = (Side::default(), Side::default());
    let is_test = |case: &&Case| matches!(case.part, Some(Part::UnitTest(_)));
    let tests = suite.cases.iter().filter(is_test);
    for case in suite.teacher.every_case.iter().chain(tests) {
        let side = match suite.keeps_from_students(case) {
            true => &mut hidden,
            false => &mut public,
        };
        if let Some(Part::UnitTest(id)) = &case.part {
            side.tests.push(id);
        } else if let Ok(data) = &case.files {
            side.cases.push(case);
            let command = case.command().map_or("", |command| &command.text);
            let input = data.invocation.stdin.as_ref().and_then(short_text);
            let args = data.invocation.args.join(" ");
            side.text += &format!("{args}\n{command}\n{}\n", input.unwrap_or_default());
        }
    }
    (hidden, public)
}

fn short_text(input: &Content) -> Option<String> {
    let blob = match input {
        Content::Text(text) => text.clone(),
        _ => Blob::open(input.path()?).ok()?,
    };
    let bytes = blob.read(0..SHORT_INPUT).ok()?;
    (blob.len() <= SHORT_INPUT).then(|| String::from_utf8_lossy(&bytes).into())
}

/// The files with the bytes of a hidden input or answer, and of no public one.
fn copies(paths: &FileMap, hidden: &Side, public: &Side) -> Vec<String> {
    let hashes = &hashes_of(&hidden.cases) - &hashes_of(&public.cases);
    let is_copy = |path: &Path| FileHashes::of_file(path).is_ok_and(|it| hashes.contains(&it));
    let copies = paths.iter().filter(|(_, path)| is_copy(path));
    copies.map(|(name, _)| name.clone()).collect()
}

fn folders_of(file: &ProjectFile) -> impl Iterator<Item = &str> {
    file.name.rsplit('/').skip(1)
}

/// What a pattern for the file would spell: its folder, or its name without its number.
fn loose_names(file: &ProjectFile) -> impl Iterator<Item = &str> {
    let stem = last_name(&file.name).split('.').next().unwrap_or_default();
    let start = stem.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_telling = |name: &&str| !is_in_test_folder(&format!("{name}/"));
    let folder = folders_of(file).next().filter(is_telling);
    folder.into_iter().chain((start != stem).then_some(start))
}

/// Of the inputs and answers that are not empty.
fn hashes_of(cases: &[&Case]) -> HashSet<Fingerprint> {
    let data = cases.iter().flat_map(|case| &case.files);
    let contents = data.flat_map(|data| data.inputs().chain(data.answers()));
    let paths = contents.filter_map(Content::path);
    let paths = paths.filter(|path| path.metadata().is_ok_and(|file| file.len() > 0));
    paths.flat_map(FileHashes::of_file).collect()
}

/// By its name, or, as a module or an object file is, without its ending.
fn is_named(file: &ProjectFile, text: &str) -> bool {
    let path = Path::new(&file.name);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_module = MAY_BE_EMPTY
        .iter()
        .chain(&[".js"])
        .any(|it| name.ends_with(it));
    has_word(text, &name) || is_module && has_word(text, &stem)
}

/// The files that hold any of `tests`. A test that no file spells may be in any that the `commands` name.
fn holders(tests: &[&str], files: &[ProjectFile], commands: &str) -> BTreeSet<String> {
    let names: BTreeSet<_> = tests
        .iter()
        .map(|id| (class_of(id), bare_name(id)))
        .collect();
    // Thousands of tests must not each search their file.
    let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut words = HashMap::<&str, HashSet<&str>>::new();
    for file in files {
        let own = file.text.split(|letter| !is_letter(letter));
        words.insert(&file.name, own.collect());
    }
    let has = |file: &ProjectFile, part: &str| match part.chars().all(is_letter) {
        true => !part.is_empty() && words[&*file.name].contains(part),
        false => has_word(&file.text, part),
    };
    let mut found = BTreeSet::new();
    for (class, name) in names {
        // A name may be put together from those of groups and modules, and a number.
        let parts = name.split(" > ").flat_map(|part| part.split([':', '/']));
        let parts: Vec<_> = parts
            .filter(|part| part.contains(char::is_alphabetic))
            .collect();
        let spells = |file: &ProjectFile| {
            !parts.is_empty() && parts.iter().all(|part| has(file, part.trim()))
        };
        let last_class = class.rsplit(['.', '$']).next().unwrap_or_default();
        let is_its_class = |file: &ProjectFile| is_class_of(class, &file.name);
        // The first of these rules that finds a file decides.
        let rules: [&dyn Fn(&ProjectFile) -> bool; 5] = [
            &|file| is_its_class(file) && spells(file),
            &|file| spells(file) && has(file, last_class) || is_its_class(file),
            &|file| spells(file) && frameworks::is_test_file(file),
            &spells,
            &|file| {
                !commands.is_empty()
                    && (frameworks::is_test_file(file) || has_word(commands, &file.name))
            },
        ];
        for rule in rules {
            let mut holders = files.iter().filter(|file| rule(file)).peekable();
            if holders.peek().is_some() {
                found.extend(holders.map(|file| file.name.clone()));
                break;
            }
        }
    }
    found
}

/// The files of each `provide` folder that has hidden tests and no public one.
fn beside_hidden_tests(
    suite: &Suite,
    hidden: &BTreeSet<String>,
    public: &BTreeSet<String>,
) -> Result<BTreeSet<String>> {
    let folders = &suite.settings.assignment.provide;
    let mut beside = BTreeSet::new();
    for folder in folders.iter().filter(|_| folders.len() > 1) {
        let names: Vec<_> = files_named_by(folder)?.into_iter().map(|it| it.0).collect();
        let has_any = |tests: &BTreeSet<String>| names.iter().any(|name| tests.contains(name));
        if has_any(hidden) && !has_any(public) {
            beside.extend(names);
        }
    }
    Ok(beside)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_test_is_found_in_its_own_file_and_not_in_a_namesakes() {
        let files = [
            ("tests/test_a.py", "def test_add(): pass"),
            (
                "tests/test_b.py",
                "def test_add(): pass\nclass B(Base): pass",
            ),
            ("base.py", "class Base:\n def test_all(self): pass\n B"),
            ("src/test/java/p/CTest.java", "org.junit void sums()"),
            ("more.cpp", "TEST(Half, Odd) {}"),
            ("less.cpp", "TEST(Twice, Odd) {}"),
            ("d.test.js", "describe('d', () => it('is fine'))"),
            ("run.sh", "for n in 1 2"),
        ];
        let files = files.map(|(name, text)| ProjectFile::new(name, text));
        let table = [
            ("tests.test_b/test_add", "tests/test_b.py"),
            ("test_a/test_add[1-2]", "tests/test_a.py"),
            ("tests.test_b.B/test_all", "base.py tests/test_b.py"),
            ("p.CTest$Inner/sums(int)[1]", "src/test/java/p/CTest.java"),
            ("Half/Odd", "more.cpp"),
            ("Some/Half/Odd/0", "more.cpp"),
            ("d.test/d > is fine", "d.test.js"),
        ];
        for (id, wanted) in table {
            let found = Vec::from_iter(holders(&[id], &files, "sh run.sh"));
            assert_eq!(found.join(" "), wanted, "{id}");
        }
        assert!(holders(&["case 7"], &files, "sh run.sh").contains("run.sh"));
    }
}
