//! Finds out whether a package lacks secret cases. On the cases that are left, wrong solutions would pass.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::files::{Groups, ProblemYaml};
use crate::suite::formats::programs::{entries, extension, stem};
use crate::suite::formats::yaml;
use crate::text::{count, show_path};

pub const RECIPES: &str = "generators/generators.yaml";

/// The file or folder that shows some cases to be missing, and what to do. `ids` are the cases on disk.
pub fn secret_cases(
    folder: &Path,
    problem: &ProblemYaml,
    groups: &Groups,
    ids: &[&str],
) -> Option<(PathBuf, String)> {
    let cases_in = |group: &str| {
        let prefix = format!("{group}/");
        ids.iter().filter(|id| id.starts_with(&prefix)).count()
    };
    let made = cases_in("secret");
    let recipes = folder.join(RECIPES);
    if recipes.is_file() {
        let lack = match yaml::read::<Value>(&recipes) {
            Ok(file) => {
                let listed = listed(&file.unwrap_or_default()["data"]["secret"]);
                (made < listed).then(|| format!("it lists {}", count(listed, "secret case")))
            }
            Err(_) => (made == 0).then(|| "it may list secret cases".into()),
        };
        let step = "run BAPCtools' `bt generate`";
        return lack.map(|lack| (recipes, format!("{lack}, and {made} are made; {step}")));
    }
    let generator = generator(folder);
    let secret = folder.join("data/secret");
    let empty = if made == 0 {
        // Samples and settings alone are what a contest hands to its teams.
        let is_jurys = generator.is_some()
            || problem.is("scoring")
            || secret.exists()
            || folder.join("submissions").exists();
        is_jurys.then_some(secret)?
    } else {
        let mut names = groups.folders();
        let name = names.find(|name| name.starts_with("secret/") && cases_in(name) == 0)?;
        folder.join("data").join(name)
    };
    let step = match generator {
        Some(path) if path.is_dir() => {
            format!("make them with the programs in {}", show_path(&path))
        }
        Some(path) => format!("run {} to make them", show_path(&path)),
        None => "copy the jury's cases there".into(),
    };
    Some((empty, format!("it holds no cases; {step}")))
}

/// The least number of cases that a folder's entry in BAPCtools' list stands for.
fn listed(folder: &Value) -> usize {
    let maps = match &folder["data"] {
        Value::Array(maps) => maps.iter().collect(),
        map => vec![map],
    };
    let entries = maps.into_iter().filter_map(Value::as_object);
    let own = entries.flat_map(|map| map.values()).map(|entry| {
        let is_case = ["generate", "copy", "in"].map(|key| !entry[key].is_null());
        match &entry["count"] {
            Value::Number(count) => count.as_u64().unwrap_or(1) as usize,
            Value::Array(seeds) => seeds.len(),
            Value::String(range) => length_of(range).unwrap_or(1),
            _ if entry.is_string() || is_case.contains(&true) => 1,
            _ => listed(entry),
        }
    });
    own.fold(0, usize::saturating_add)
        .max(usize::from(!folder["include"].is_null()))
}

/// Of a range such as `3..=7`.
fn length_of(range: &str) -> Option<usize> {
    let (first, last) = range.split_once("..=")?;
    let [first, last] = [first, last].map(|end| end.trim().parse::<i32>().ok());
    Some(last?.abs_diff(first?) as usize + 1)
}

/// A script that makes the cases, or else the folder of generators.
fn generator(folder: &Path) -> Option<PathBuf> {
    let generators = folder.join("generators");
    let places = [
        folder.join("data"),
        folder.join("data/secret"),
        folder.into(),
    ];
    let is_script = |path: &PathBuf| {
        ["gen", "generate", "generator"].contains(&&*stem(path))
            && ["", "sh", "py", "cpp"].contains(&extension(path))
    };
    let mut files = places.iter().flat_map(|place| entries(place));
    files
        .find(is_script)
        .or_else(|| (!entries(&generators).is_empty()).then_some(generators))
}
