//! Finds files that may be a student's real program, where another file was judged.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::submission::StagedFiles;
use super::teacher::{TeacherNames, text_of};
use crate::config::Languages;
use crate::resolve::HandedFile;
use crate::text::{has_word, show, words};

fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().to_lowercase()
}

/// Files such as `main.rb`, `main.py.bak`, `hw.tar.zst`, or `answer.txt` with code in it.
pub fn unknown_files(
    files: &StagedFiles,
    languages: &Languages,
    teacher: &TeacherNames,
) -> Vec<String> {
    static CODE: LazyLock<Regex> = LazyLock::new(|| {
        let starts =
            r"#!|#include|import \w|from \w+ import|def \w+\(|(public )?class \w|fn main|func main";
        Regex::new(&format!(r"(?m)^\s*({starts})|print\w*\(|console\.log\("))
            .expect("a valid pattern")
    });
    let is_code = |path: &Path| languages.0.iter().any(|it| it.may_include(path));
    // What a student's own makefile names is a part of their build.
    let is_makefile = |file: &&HandedFile| stem(&file.path).ends_with("makefile");
    let makefiles = files.copied.iter().filter(is_makefile);
    let makefiles: String = makefiles.map(|file| text_of(&file.path)).collect();
    let may_be_program = |file: &&HandedFile| {
        let is_text = file
            .path
            .extension()
            .is_none_or(|it| it.eq_ignore_ascii_case("txt"));
        let name = file.path.file_name().unwrap_or_default().to_string_lossy();
        // The teacher's commands may run a language that we do not know.
        if is_code(&file.path)
            || teacher.has_file_like(&file.path)
            || teacher.text().contains(&*name)
            || teacher.is_from_template(file)
            || has_word(&makefiles, &name)
        {
            false
        } else if is_code(&file.path.with_extension("")) {
            true
        } else if is_text {
            !file.is_accessory() && CODE.is_match(&text_of(&file.path))
        } else {
            !file.is_accessory()
        }
    };
    let all = files.copied.iter().chain(&files.others);
    all.filter(may_be_program)
        .map(|it| show(&it.given))
        .collect()
}

/// Sources such as `main (1).py` or `final/main.py`, beside a `main.py` that differs. An assignment's
/// commands find their files by name, and would pass over these in silence.
pub fn other_versions(
    files: &StagedFiles,
    languages: &Languages,
    teacher: &TeacherNames,
) -> Vec<String> {
    const MARKS: &[&str] = &[
        "copy", "final", "new", "v", "fixed", "edited", "updated", "latest", "최종",
    ];
    let mut versions: HashMap<_, Vec<&HandedFile>> = HashMap::new();
    let is_source = |file: &&HandedFile| {
        languages.of(&file.path).is_some()
            || teacher.has_file_like(&file.path) && !file.is_accessory()
    };
    for file in files.copied.iter().filter(is_source) {
        let stem = stem(&file.path);
        let mut name = words(stem.split(" (").next().unwrap_or_default());
        if let Some(mark) = name
            .iter()
            .skip(1)
            .position(|it| MARKS.contains(&it.as_str()))
        {
            name.truncate(mark + 1);
        }
        // Every package or module of some languages has a file of this name.
        if !["init", "mod", "index"].contains(&name.concat().as_str()) {
            versions
                .entry((name, file.path.extension()))
                .or_default()
                .push(file);
        }
    }
    let mut found = Vec::new();
    for all in versions.values().filter(|all| all.len() > 1) {
        let first = text_of(&all[0].path);
        let paths: Vec<_> = all.iter().map(|file| file.path.as_path()).collect();
        if !teacher.has_all(&paths) && paths.iter().any(|path| text_of(path) != first) {
            found.extend(all.iter().map(|file| show(&file.given)));
        }
    }
    found.sort();
    found
}

/// Whether all the sources are tests or generators, so that the program itself is missing.
pub fn has_only_helpers(files: &StagedFiles, languages: &Languages) -> bool {
    let is_helper = |file: &HandedFile| {
        let name = words(&stem(&file.path));
        // A lone `test.py` is often the program.
        let is_test =
            name.len() > 1 && name[0] == "test" && name[1].starts_with(char::is_alphabetic);
        is_test || file.has_helper_name()
    };
    let mut sources = files
        .copied
        .iter()
        .filter(|it| languages.of(&it.path).is_some())
        .peekable();
    sources.peek().is_some() && sources.all(is_helper)
}

/// Whether a source that only an earlier attempt has belongs to the latest one's program: one of the two uses the other.
pub fn are_parts(latest: &StagedFiles, earlier: &StagedFiles, languages: &Languages) -> bool {
    let is_code = |file: &&HandedFile| languages.0.iter().any(|it| it.may_include(&file.path));
    let kept: Vec<_> = latest.copied.iter().filter(is_code).collect();
    let stems: HashSet<_> = kept.iter().map(|file| stem(&file.path)).collect();
    let mut left_out: Vec<_> = earlier.copied.iter().filter(is_code).collect();
    left_out.retain(|file| !stems.contains(&stem(&file.path)));
    uses(&kept, &left_out) || uses(&left_out, &kept)
}

fn uses(users: &[&HandedFile], parts: &[&HandedFile]) -> bool {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        let imported = r#"\b(?:import|from|include|require|mod|new)[ ("'<./]+(\w+)"#;
        Regex::new(&format!(r"{imported}|(\w+)\.[A-Za-z_]")).expect("a valid pattern")
    });
    let stems: HashSet<_> = parts.iter().map(|part| stem(&part.path)).collect();
    users.iter().filter(|_| !stems.is_empty()).any(|user| {
        let text = text_of(&user.path);
        let mut names = NAME
            .captures_iter(&text)
            .map(|found| found.extract::<1>().1[0]);
        names.any(|name| stems.contains(&name.to_lowercase()))
    })
}
