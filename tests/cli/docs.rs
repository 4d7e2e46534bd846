//! The manual says what the product does.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::support::*;

fn pages() -> Vec<(PathBuf, String)> {
    let paths = files(&Path::new(REPO).join("docs"))
        .into_iter()
        .chain(["README.md", "CHANGELOG.md"].map(|name| Path::new(REPO).join(name)));
    let pages = paths.filter(|path| path.extension().unwrap() == "md");
    pages
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn blocks<'a>(page: &'a str, kind: &str) -> Vec<&'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(kind)?.strip_prefix('\n'))
        .collect()
}

#[test]
#[ignore = "needs Python"]
fn each_command_prints_the_lines_shown_under_it() {
    let (figures, mut commands) = (
        Regex::new(r" +[0-9.]+ (ms|s|MiB)\b|; slowest pass.*").unwrap(),
        0,
    );
    for (path, page) in pages() {
        let starts_empty = page.starts_with("# Tutorial") || path.ends_with("README.md");
        let lab = if starts_empty {
            Lab::new()
        } else {
            Lab::shipped()
        };
        let mut folder = lab.root.clone();
        for block in blocks(&page, "console") {
            for example in format!("\n{block}").split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                folder.extend(command.strip_prefix("cd "));
                if command.starts_with("cd ") {
                    continue;
                }
                let ran = finish(lab.shell(command).current_dir(&folder));
                ran.exits(i32::from(
                    shown.contains("rerun:") || shown.contains("diagnosis:"),
                ));
                let printed = figures.replace_all(&ran.stdout, "");
                let mut printed = printed.lines();
                for line in figures.replace_all(shown, "").lines() {
                    assert!(
                        printed.any(|one| one == line),
                        "{command}: wanted {line:?}, got {ran}"
                    );
                }
                commands += 1;
            }
        }
    }
    assert!(commands > 20);
}

#[test]
fn each_example_of_settings_is_accepted() {
    let (lab, pages) = (Lab::new(), pages());
    let examples: Vec<_> = pages
        .iter()
        .flat_map(|(_, page)| blocks(page, "toml"))
        .collect();
    assert!(examples.len() > 5);
    for example in examples {
        lab.write("harness.toml", example)
            .write("one/1.in", "")
            .write("one/questions/1.txt", "")
            .run("list one")
            .exits(0);
    }
}

#[test]
fn each_option_is_documented() {
    let (lab, manual) = (
        Lab::new(),
        pages()
            .into_iter()
            .map(|(_, page)| page)
            .collect::<String>(),
    );
    let flag = Regex::new(r"(?m)^ +(?:-\w, )?--([a-z-]+)").unwrap();
    for command in ["run", "grade", "report"] {
        let help = lab.run(&format!("{command} --help"));
        for found in flag.captures_iter(&help.says("--json").stdout) {
            assert!(
                manual.contains(&format!("`{}`", &found[1]))
                    || manual.contains(found[0].split(' ').next_back().unwrap()),
                "{}",
                &found[1]
            );
        }
    }
}

#[test]
fn help_lists_each_command_under_those_who_use_it() {
    let lab = Lab::new();
    let (help, manual) = (lab.run("--help").stdout, lab.run("man").stdout);
    let sections = Regex::new(r#"\.SH "HARNESS (\w+)"#).unwrap();
    let names = Vec::from_iter(
        sections
            .captures_iter(&manual)
            .map(|found| found[1].to_lowercase()),
    );
    assert!(
        names.len() > 15
            && names
                .iter()
                .all(|name| help.matches(&format!("\n  {name}  ")).count() == 1)
    );
    let order = [
        "for learners",
        "  try",
        "for teachers",
        "  grade",
        "For learners",
        "--watch",
        "For teachers",
        "--provide",
        "For CI",
        "--junit",
    ];
    assert!(
        order.map(|text| help.find(text).unwrap()).is_sorted(),
        "{help}"
    );
    lab.run("help grade").exits(0).says("--roster");
}

#[test]
fn the_architecture_names_only_files_that_exist() {
    let repository = Path::new(REPO);
    let mut sources = files(&repository.join("src"));
    sources.extend(files(&repository.join("tests")));
    let read = |name| fs::read_to_string(repository.join(name)).unwrap();
    let page = read("docs/architecture.md") + &read("docs/contributing.md");
    for found in Regex::new(r"`([\w/]+\.rs)`").unwrap().captures_iter(&page) {
        let exists = sources.iter().any(|path| path.ends_with(&found[1]));
        assert!(exists, "{}", &found[1]);
    }
}

#[test]
fn each_link_leads_somewhere() {
    let link = Regex::new(r"\]\(([^)#]+)(?:#([^)]+))?\)").unwrap();
    for (path, page) in pages() {
        for found in link.captures_iter(&page) {
            let target = fs::read(path.with_file_name(&found[1])).expect(&found[0]);
            let target = String::from_utf8_lossy(&target).to_lowercase();
            let target = target.replace('-', " ");
            let heading = found
                .get(2)
                .map(|anchor| format!("# {}\n", anchor.as_str().replace('-', " ")));
            assert!(
                target.contains(&heading.unwrap_or_default()),
                "{}",
                &found[0]
            );
        }
    }
}
