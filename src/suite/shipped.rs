//! The built-in problems' cases and limits, which the binary carries.

use include_dir::{Dir, File, include_dir};

use crate::engines::Engine;

static CASES: Dir = include_dir!("$CARGO_MANIFEST_DIR/cases");
const SETTINGS: &str = include_str!("../../harness.toml");

/// The inputs and the answers, each with its path below `cases/`.
pub fn files(engine: &Engine) -> Vec<&'static File<'static>> {
    let folder = CASES.get_dir(engine.name());
    folder.into_iter().flat_map(Dir::files).collect()
}

/// Each case's name, input and answer.
pub fn cases(engine: &Engine) -> Vec<(&'static str, &'static str, &'static str)> {
    let case = |input: &'static File| {
        let path = input.path();
        let answer = CASES
            .get_file(path.with_extension("out"))
            .filter(|it| it.path() != path)?;
        Some((
            path.file_stem()?.to_str()?,
            input.contents_utf8()?,
            answer.contents_utf8()?,
        ))
    };
    files(engine).into_iter().filter_map(case).collect()
}

/// The text of the engine's table in `harness.toml`, with its heading.
pub fn settings(engine: &Engine) -> &'static str {
    let heading = format!("[suite.{}]", engine.name());
    let table = SETTINGS
        .split("\n\n")
        .find(|table| table.contains(&heading));
    table.unwrap_or_default().trim()
}
