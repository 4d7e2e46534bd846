//! Tells a tool that the machine lacks from a program's own failure.

use std::sync::LazyLock;

use regex::Regex;

use super::tools::which;

#[rustfmt::skip]
const USUAL: &[&str] = &[
    "cc", "c++", "gcc", "g++", "clang", "clang++", "ar", "ld", "make", "cmake", "ninja", "flex", "bison", "valgrind",
    "java", "javac", "mvn", "gradle", "python", "python3", "pytest", "node", "npm", "cargo", "rustc", "go", "dotnet",
];

/// What to say, if `log` shows that a usual tool, or one that the teacher `called_for`, is not installed.
pub fn missing_tool(log: &str, called_for: impl Fn(&str) -> bool) -> Option<String> {
    static ABSENT: LazyLock<Regex> = LazyLock::new(|| {
        let by_shell = r": ([\w+-][\w.+-]*): (?:[Cc]ommand )?not found";
        let by_make =
            r"make(?:\[\d+\])?: ([\w+-][\w.+-]*): No such file or directory\n[^\n]*Error 127";
        Regex::new(&format!("{by_shell}|{by_make}|: No module named (pytest)"))
            .expect("a valid pattern")
    });
    let is_missing = |name: &&str| {
        *name == "pytest"
            || which(name, "".as_ref()).is_none() && (USUAL.contains(name) || called_for(name))
    };
    let mut names = ABSENT
        .captures_iter(log)
        .filter_map(|found| found.iter().skip(1).flatten().next())
        .map(|name| name.as_str());
    Some(format!(
        "`{}` is needed, and is not installed here; install it",
        names.find(is_missing)?
    ))
}
