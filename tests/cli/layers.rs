//! The structure that `docs/architecture.md` describes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::*;

#[test]
fn each_layer_imports_only_those_above_it_in_the_table_and_unix_stays_in_process() {
    let page = std::fs::read_to_string(Path::new(REPO).join("docs/architecture.md")).unwrap();
    let layers: Vec<_> = page
        .lines()
        .filter_map(|line| Some(line.strip_prefix("| `")?.split_once("/` |")?.0))
        .collect();
    let (src, import) = (
        Path::new(REPO).join("src"),
        regex::Regex::new(r"crate::(\w*)").unwrap(),
    );
    let place = |layer: &str| {
        layers
            .iter()
            .position(|known| *known == layer)
            .unwrap_or_else(|| panic!("`{layer}` is no layer"))
    };
    for path in files(&src)
        .iter()
        .filter(|path| path.extension().unwrap() == "rs" && path.parent() != Some(&src))
    {
        let own = path
            .strip_prefix(&src)
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap();
        let code = std::fs::read_to_string(path).unwrap();
        for used in import.captures_iter(&code) {
            assert!(
                place(&used[1]) <= place(own),
                "{} imports {}",
                path.display(),
                &used[1]
            );
        }
        for word in ["unsafe_code", "libc::", "rustix::", "os::unix", "os::fd"] {
            assert!(
                own == "process" || !code.contains(word),
                "{} uses {word}",
                path.display()
            );
        }
    }
}

fn sources() -> Vec<(String, String)> {
    let src = Path::new(REPO).join("src");
    let paths = files(&src)
        .into_iter()
        .filter(|path| path.extension().unwrap() == "rs");
    let read = |path: PathBuf| {
        (
            path.strip_prefix(&src).unwrap().display().to_string(),
            std::fs::read_to_string(&path).unwrap(),
        )
    };
    paths.map(read).collect()
}

#[test]
fn an_engines_words_and_the_signals_names_stay_in_their_folders() {
    for (word, home) in [
        (r"(?i)golem", "engines/forest/"),
        (r"\bSIG[A-Z]{3,}\b", "process/unix/"),
    ] {
        let word = Regex::new(word).unwrap();
        let users: Vec<_> = sources()
            .into_iter()
            .filter(|(_, code)| word.is_match(code))
            .collect();
        assert!(!users.is_empty());
        users
            .iter()
            .for_each(|(path, _)| assert!(path.starts_with(home), "{path} has {word}"));
    }
}

/// Whether its folder's `mod.rs` declares the file under `#[cfg(test)]`.
fn is_only_for_tests(path: &str) -> bool {
    let path = Path::new(REPO).join("src").join(path);
    let index = std::fs::read_to_string(path.with_file_name("mod.rs")).unwrap_or_default();
    let name = path.file_stem().unwrap().display();
    index.contains(&format!("#[cfg(test)]\nmod {name};"))
}

#[test]
fn only_the_language_folder_compares_a_languages_name() {
    let tables =
        std::fs::read_to_string(Path::new(REPO).join("src/config/languages.toml")).unwrap();
    let names: Vec<_> = tables
        .lines()
        .filter_map(|line| line.strip_prefix('[')?.strip_suffix(']'))
        .collect();
    let name = format!(r#""({})""#, names.join("|"));
    let forms = [
        format!(r"[=!]=\s*{name}|{name}\s*[=!]="),
        format!(r"{name}(, [^)\n]*\))?\)?\s*(=>|\|[^|])"),
        format!(r"matches!\([^;]*?, (Some\()?{name}"),
        r"language\.name\.as_str\(\)".into(),
    ];
    let comparison = Regex::new(&forms.join("|")).unwrap();
    for code in [
        r#"language.name == "rust""#,
        r#""java" | "kotlin" => trace()"#,
        r#"("go", Instrument::Checks) => None"#,
        r#"matches!(name, Some("java"))"#,
        r#"["c", "cpp"].contains(&file.language.name.as_str())"#,
    ] {
        assert!(comparison.is_match(code), "{code}");
    }
    for code in [
        r#"which("java")"#,
        r#"("r", "c"), ("x", "y")"#,
        "one.name == language.name",
    ] {
        assert!(!comparison.is_match(code), "{code}");
    }

    // Outside formats have names of their own, the migration is frozen, and Windows has aliases for tools.
    let exempt = [
        "language/",
        "suite/formats/",
        "grade/migration.rs",
        "process/windows/os.rs",
    ];
    for (path, code) in sources() {
        if is_only_for_tests(&path) {
            continue;
        }
        let product = code.split("#[cfg(test)]\nmod").next().unwrap();
        if let Some(found) = comparison.find(product) {
            assert!(
                exempt.iter().any(|start| path.starts_with(start)),
                "{path} has `{}`; ask `language::Support` instead",
                found.as_str()
            );
        }
    }
}

/// For each file, the files in its folder that it takes something from. A name that `mod.rs` only
/// passes on counts as its own file's.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let sources: BTreeMap<_, _> = sources().into_iter().collect();
    let (import, name) = (
        Regex::new(r"(super::)?super::(\w+|\{[^}]*\})").unwrap(),
        Regex::new(r"\w+").unwrap(),
    );
    let mut imports = BTreeMap::new();
    for (path, code) in sources.iter().filter(|(path, _)| !path.ends_with("mod.rs")) {
        let Some((folder, _)) = path.rsplit_once('/') else {
            continue;
        };
        let index = &sources[&format!("{folder}/mod.rs")];
        let file_of = |name: &str| {
            let passed_on = Regex::new(&format!(r"use (\w+)::[^;]*\b{name}\b"))
                .unwrap()
                .captures(index);
            let module = if index.replace("r#", "").contains(&format!("mod {name};")) {
                Some(name)
            } else {
                None
            };
            let module = module.or(passed_on.map(|found| found.get(1).unwrap().as_str()));
            format!(
                "{folder}/{}.rs",
                module.unwrap_or_else(|| panic!("{path} takes {name} from mod.rs"))
            )
        };
        let product = code.split("#[cfg(test)]\nmod").next().unwrap();
        let product = &product.replace("r#", "");
        // `super::super` leads out of the folder.
        let lists = import
            .captures_iter(product)
            .filter(|found| found.get(1).is_none())
            .map(|found| found.get(2).unwrap().as_str());
        let names = lists.flat_map(|list| name.find_iter(list));
        imports.insert(
            path.clone(),
            names.map(|name| file_of(name.as_str())).collect(),
        );
    }
    imports
}

#[test]
fn no_files_in_a_folder_import_each_other_in_a_circle() {
    let mut imports = imports();
    assert!(imports["judge/one_input.rs"].contains("judge/trial.rs"));
    // Files that import nothing that is left are taken away, until only circles could remain.
    while let Some(leaf) = imports
        .iter()
        .find(|(_, used)| !used.iter().any(|one| imports.contains_key(one)))
    {
        imports.remove(&leaf.0.clone());
    }
    assert_eq!(imports, BTreeMap::new());
}
