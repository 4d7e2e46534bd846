//! Tells a tool that the machine lacks from a program's own failure.
//!
//! A solver can print anything. So a tool counts only if the teacher calls it and it is not in `PATH`.

use std::cell::LazyCell;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use super::plan::{BuildPlan, Role};
use super::shell::maven_repository;
use super::tools::which;
use crate::text::read_text;
use crate::text::units::MIB;

/// A script that names one of these anywhere calls it, as in `CC = clang` or `timeout 5 java`.
#[rustfmt::skip]
const USUAL: &[&str] = &[
    "cc", "c++", "gcc", "g++", "clang", "clang++", "ar", "ld", "make", "cmake", "ninja", "flex", "bison", "valgrind",
    "java", "javac", "mvn", "gradle", "python", "python3", "pytest", "node", "npm", "cargo", "rustc", "go", "dotnet",
];

/// `make` and `cmake` call these without being told to.
const COMPILERS: &[&str] = &["cc", "c++", "gcc", "g++", "ar", "ld"];
/// The word after one of these is a command too.
const PREFIXES: &[&str] = &[
    "if", "then", "elif", "else", "while", "until", "do", "!", "exec", "time", "env",
];

/// What to say, if the teacher's `scripts` call a tool that is not installed. Scripts have branches
/// that never run, so `log` must also show that the call was reached.
pub fn missing_tool(log: &str, scripts: impl Fn() -> Vec<String>) -> Option<String> {
    static ABSENT: LazyLock<Regex> = LazyLock::new(|| {
        let by_shell = r": ([\w+-][\w.+-]*): (?:[Cc]ommand )?not found";
        let by_make =
            r"make(?:\[\d+\])?: ([\w+-][\w.+-]*): No such file or directory\n[^\n]*Error 127";
        Regex::new(&format!("{by_shell}|{by_make}")).expect("a valid pattern")
    });
    let scripts = LazyCell::new(scripts);
    for found in ABSENT.captures_iter(log) {
        let (_, [tool]) = found.extract();
        if scripts.iter().any(|script| calls(script, tool)) && which(tool, "".as_ref()).is_none() {
            return Some(not_installed(tool));
        }
    }
    let has_no_plugins = || !maven_repository().join("org/apache/maven/plugins").is_dir();
    let calls_maven = || scripts.iter().any(|script| calls(script, "mvn"));
    maven_lacks_files(log).filter(|_| calls_maven() && has_no_plugins())
}

/// What to say, if Maven stopped for want of something that it would have downloaded.
pub fn maven_lacks_files(log: &str) -> Option<String> {
    static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
        let offline = r"(?:Plugin|Failed to execute goal|Error resolving|No plugin found).*(?:in offline mode|from the repositories|in the current project)";
        let start = r"(?m)^\S*\[\S*ERROR\S*\] ";
        Regex::new(&format!(
            "{start}(?:Could not create local repository|{offline})"
        ))
        .expect("a valid pattern")
    });
    COMPLAINT.is_match(log).then(|| {
        format!(
            "Maven is offline here, and lacks what it needs; give `setup = \"mvn test\"`, \
             or fill {} by building your own solution once",
            maven_repository().display()
        )
    })
}

pub fn not_installed(tool: &str) -> String {
    format!("`{tool}` is needed, and is not installed here; install it")
}

/// The text of each script and makefile that the teacher provides.
pub fn provided_scripts(plan: &BuildPlan) -> Vec<String> {
    let mut scripts = Vec::new();
    for entry in plan
        .with_role(&[Role::Provided])
        .flat_map(WalkDir::new)
        .flatten()
    {
        if entry
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() < MIB)
            && let Ok(text) = read_text(entry.path())
            && is_script(entry.path(), &text)
        {
            scripts.push(text);
        }
    }
    scripts
}

/// Whether a file with this text is a shell script or a makefile.
pub fn is_script(path: &Path, text: &str) -> bool {
    let name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let first_line = text.lines().next().unwrap_or_default();
    [".sh", ".bash", ".mk", "makefile"]
        .iter()
        .any(|end| name.ends_with(end))
        || first_line.starts_with("#!") && first_line.contains("sh")
}

/// Whether a shell script or a makefile has `tool` as a command.
fn calls(script: &str, tool: &str) -> bool {
    let script = script.replace(" -c '", ";").replace(" -c \"", ";");
    let lines = script
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'));
    for command in lines.flat_map(|line| line.split([';', '|', '&', '(', ')', '`', '{'])) {
        let words = command.split_whitespace().map(|word| {
            word.trim_start_matches(['@', '-'])
                .trim_matches(['\'', '"'])
        });
        let first = words
            .clone()
            .find(|word| !PREFIXES.contains(word) && !word.contains('='));
        let is_named = words
            .flat_map(|word| word.split('='))
            .any(|word| word == tool);
        if first == Some(tool)
            || is_named && USUAL.contains(&tool)
            || matches!(first, Some("make" | "cmake")) && COMPILERS.contains(&tool)
        {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_tool_is_called_only_where_a_command_stands() {
        let table = [
            ("lint a.c", "lint", true),
            ("cd src && X=1 lint a.c | sort", "lint", true),
            ("if true; then lint; fi", "lint", true),
            ("A=b exec /bin/sh -c 'lint x'", "lint", true),
            ("all:\n\t@lint a.c", "lint", true),
            ("CC=clang", "clang", true),
            ("timeout 5 java Main", "java", true),
            ("make all", "cc", true),
            ("make all", "dotnet", false),
            ("python3 main.py", "dotnet", false),
            ("python3 main.py", "main.py", false),
            ("./calc add 1 2", "add", false),
            ("# needs valgrind", "valgrind", false),
        ];
        for (script, tool, is_called) in table {
            assert_eq!(super::calls(script, tool), is_called, "{tool} in {script}");
        }
    }
}
