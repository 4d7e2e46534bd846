//! Makes a program of a function. Its driver reads one JSON value a line, calls the function, and
//! prints what that returns as JSON. All that the function prints goes to stderr.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::sources::{SourceFile, Sources};
use crate::config::Language;

pub const DRIVER: &str = "harness-call";

pub fn add_driver(sources: &mut Sources, function: &str) -> Result<()> {
    let mut language = Language::clone(&sources.language);
    let fill = |driver: &str| driver.replace("HARNESS_FUNCTION", function);
    let mut run_by = |option: &str, driver: &str| {
        let source = language.run.iter().position(|word| word == "{source}");
        let at = source.unwrap_or(language.run.len());
        language.run.splice(at..at, [option.into(), fill(driver)]);
    };
    match sources.language.name.as_str() {
        "python" => run_by("-c", include_str!("drivers/call.py")),
        "javascript" => run_by("-e", include_str!("drivers/call.js")),
        "java" => {
            let mut classes: Vec<_> = sources
                .files
                .iter()
                .map(|file| super::java::classes(&String::from_utf8_lossy(&file.bytes)).names)
                .collect::<Vec<_>>()
                .concat();
            classes.sort_by_key(|name| !name.ends_with("Solution"));
            let driver = fill(include_str!("drivers/HarnessCall.java"))
                .replace("HARNESS_CLASSES", &classes.join(" "));
            sources
                .files
                .push(SourceFile::ours("HarnessCall.java", driver, true));
            sources.class = "HarnessCall".into();
        }
        "cpp" => {
            let has_main = sources.has_entry();
            let (name, own) = (format!("{DRIVER}.h"), &mut sources.files[0]);
            // People keep a `main` to try the function with.
            if has_main {
                own.prepend("#define main harness_own_main");
            }
            own.bytes
                .extend(format!("\n\n#include \"{name}\"\n").bytes());
            let name = own.name.with_file_name(name);
            sources.files.push(SourceFile::ours(
                name,
                fill(include_str!("drivers/call.h")),
                false,
            ));
        }
        other => bail!(
            "`function` works with Python, JavaScript, Java and C++, and the solver is in {other}"
        ),
    }
    sources.language = Arc::new(language);
    Ok(())
}
