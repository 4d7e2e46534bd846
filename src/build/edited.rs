//! Builds a solver with other texts in place of one source file.

use std::collections::HashMap;
use std::fmt::Write;
use std::path::Path;

use anyhow::Result;

use super::builder::Builder;
use super::runnable::Build;
use super::sources::{RENUMBER, Sources};
use super::variant::Variant;
use crate::model::SourceInfo;
use crate::process::Runner;
use crate::text::decode;
use crate::text::tokens::{self, Comments};

const EDIT: &str = "harness-edit.txt";
/// It comes before the copies, whose macros may redefine anything.
const CHOOSER: &str = r#"#include <stdio.h>
signed harness_copy(signed);
int main() {
    int nth = 0;
    FILE *file = fopen("harness-edit.txt", "r");
    return file && fscanf(file, "%d", &nth) == 1 ? harness_copy(nth) : 1;
}
"#;

/// One of a solver's own source files.
pub struct Editable {
    pub shown: String,
    pub code: String,
    pub comments: Comments,
    /// Among the files that are compiled.
    place: usize,
    /// What the build puts before the code.
    heading: String,
}

impl Build {
    pub fn editable(&self) -> Vec<Editable> {
        let (Some(sources), Ok(runnable)) = (self.plan.sources(), &self.outcome) else {
            return Vec::new();
        };
        let read = |(path, info): (&Path, &SourceInfo)| {
            let place = sources.files.iter().position(|file| file.path == path)?;
            let mut heading = decode(&sources.files[place].bytes).0;
            let code =
                heading.split_off(heading.rfind(RENUMBER).map_or(0, |at| at + RENUMBER.len()));
            Some(Editable {
                shown: info.path.clone(),
                code,
                comments: crate::language::of(&sources.language).comments(),
                place,
                heading,
            })
        };
        let own = self
            .plan
            .own_files()
            .zip(&self.info.sources)
            .filter_map(read);
        match sources.language.name.as_str() {
            "python" => own.filter(|file| file.place == 0).collect(),
            _ if sources.language.is_interpreted() => Vec::new(),
            // A driver that prints its own marks could be made to print any.
            _ => own
                .filter(|file| file.place > 0 || !runnable.habits.prints_marks)
                .collect(),
        }
    }

    pub fn can_be_edited_together(&self) -> bool {
        self.plan
            .sources()
            .is_some_and(|sources| sources.language.name == "cpp" && sources.files.len() == 1)
    }
}

impl Builder {
    pub fn edited(
        &self,
        build: &Build,
        file: &Editable,
        code: &str,
        runner: &mut Runner,
    ) -> Result<Variant> {
        if build
            .plan
            .sources()
            .is_some_and(|sources| sources.language.name == "python")
        {
            return Ok(self
                .watched_python(build, "edit", runner)?
                .with_file(EDIT, code));
        }
        let text = format!("{}{code}", file.heading);
        let replace = |sources: &mut Sources| {
            let file = &mut sources.files[file.place];
            (file.hash, file.bytes) = (blake3::hash(text.as_bytes()).into(), text.into());
        };
        self.variant(build, replace, &|_| {}, runner)
    }

    /// Compiles many texts of a lone C++ file at once, each in a namespace, so that the headers are
    /// read once. A text that does not compile is left out. Gives nothing for code that can't be built so.
    pub fn edited_together(
        &self,
        build: &Build,
        file: &Editable,
        texts: &[String],
        runner: &mut Runner,
    ) -> Option<HashMap<usize, Variant>> {
        build.can_be_edited_together().then_some(())?;
        let mut kept: Vec<_> = (0..texts.len()).collect();
        while !kept.is_empty() {
            let whole = self
                .edited(build, file, &together(texts, &kept)?, runner)
                .ok()?;
            let Err(error) = &whole.build.outcome else {
                let choose = |nth: usize| (nth, whole.clone().with_file(EDIT, &nth.to_string()));
                return Some(kept.into_iter().map(choose).collect());
            };
            let before = kept.len();
            kept.retain(|nth| {
                !error
                    .log
                    .lines
                    .iter()
                    .any(|line| line.starts_with(&format!("copy-{nth}:")))
            });
            if kept.len() == before {
                return None;
            }
        }
        Some(HashMap::new())
    }
}

fn together(texts: &[String], kept: &[usize]) -> Option<String> {
    let (mut headers, mut copies, mut calls) = (String::new(), String::new(), String::new());
    for &nth in kept {
        let (body, takes_arguments) = with_return(&texts[nth])?;
        _ = writeln!(copies, "namespace harness_{nth} {{\n#line 1 \"copy-{nth}\"");
        headers.clear();
        let mut conditions = 0;
        for line in body.lines() {
            let directive = line
                .trim_start()
                .strip_prefix('#')
                .unwrap_or_default()
                .trim_start();
            conditions +=
                i32::from(directive.starts_with("if")) - i32::from(directive.starts_with("endif"));
            let is_header = conditions == 0 && directive.starts_with("include");
            _ = writeln!(if is_header { &mut headers } else { &mut copies }, "{line}");
        }
        copies += "}\n";
        let arguments = if takes_arguments { "0, 0" } else { "" };
        _ = writeln!(
            calls,
            "if (nth == {nth}) return harness_{nth}::main({arguments});"
        );
    }
    Some(format!(
        "{headers}{CHOOSER}{copies}#line 1 \"calls\"\nsigned harness_copy(signed nth) {{\n{calls}return 1;\n}}\n"
    ))
}

/// In a namespace, `main` no longer returns 0 by itself. Also gives whether it takes arguments.
fn with_return(code: &str) -> Option<(String, bool)> {
    let tokens = tokens::of(code, Comments::Slashes);
    let main = tokens
        .windows(2)
        .rposition(|pair| (pair[0].text, pair[1].text) == ("main", "("))?;
    let body = tokens::partner(&tokens, main + 1)? + 1;
    let (before, after) = code.split_at(tokens[tokens::partner(&tokens, body)?].at);
    Some((format!("{before};return 0;{after}"), body > main + 4))
}
