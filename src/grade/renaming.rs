//! Gives each of a student's files its one name in the build.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::sites::Site;
use super::submission::{FileChoice, StagedFiles};
use super::teacher::{TeacherNames, text_of};
use crate::config::Languages;
use crate::resolve::Pick;
use crate::text::has_extension;
use crate::text::{read_text, show};

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// How surely a text refers to a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mention {
    None,
    /// `count-1` may be a target in a Makefile, or a subtraction.
    Stem,
    /// With an extension, or in quotation marks.
    File,
}

fn mention(text: &str, name: &str) -> Mention {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '-');
    let found = text.match_indices(stem).map(|(at, _)| {
        let after = &text[at + stem.len()..];
        let extension = after.strip_prefix('.').unwrap_or_default();
        if text[..at].ends_with(is_in_name) || after.starts_with(is_in_name) {
            Mention::None
        } else if after.starts_with(['"', '\''])
            || extension.starts_with(|letter: char| letter.is_alphabetic() || letter == '*')
        {
            Mention::File
        } else {
            Mention::Stem
        }
    });
    found.max().unwrap_or(Mention::None)
}

/// Renames the files of one student.
pub struct Renamer<'a> {
    pub files: &'a mut StagedFiles,
    pub choices: &'a [FileChoice],
    /// The origins of the chosen files whose names the choice has decided.
    pub placed: Vec<String>,
}

impl Renamer<'_> {
    /// Undoes a site's renaming. Returns the versions of a file that differ, if the grader must choose one.
    pub fn restore_names(
        &mut self,
        site: &dyn Site,
        teacher: &TeacherNames,
    ) -> Result<Vec<String>> {
        let mut versions: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
        for file in self
            .files
            .copied
            .iter()
            .filter(|it| !it.given.contains('/'))
        {
            let Some(original) = site.original_name(&file.given) else {
                continue;
            };
            let by_others = |name: &str| self.mention_by_others(&file.path, name, teacher);
            let keeps_name = match by_others(&file.given) {
                Mention::None => false,
                Mention::Stem => by_others(&original) == Mention::None,
                Mention::File => true,
            };
            if !keeps_name {
                versions
                    .entry(original)
                    .or_default()
                    .push(file.path.clone());
            }
        }
        for (original, mut paths) in versions {
            let target = self.files.folder.join(&original);
            if target.is_file() {
                paths.insert(0, target.clone());
            }
            let mut chosen = paths.clone();
            chosen.retain(|path| self.choice_of(path).is_some());
            let is_one_text = paths
                .iter()
                .all(|it| fs::read(it).ok() == fs::read(&paths[0]).ok());
            // `part-1.py` and `part-2.py` are two files, unless something calls for `part.py`.
            let are_versions = target.is_file()
                || paths.len() == 1
                || self.mention_by_others(&paths[0], &original, teacher) > Mention::None;
            let kept = match &chosen[..] {
                _ if !are_versions || target.is_dir() => continue,
                [chosen] => chosen,
                [] if is_one_text => &paths[0],
                [] => return Ok(paths.iter().map(|path| show(file_name(path))).collect()),
                _ => continue,
            };
            if paths.len() > 1 {
                self.placed
                    .extend(self.choice_of(kept).map(|it| it.origin.clone()));
            }
            for path in paths.iter().filter(|path| *path != kept) {
                self.remove(path)?;
            }
            self.rename(kept, &target)?;
        }
        Ok(Vec::new())
    }

    /// Gives the chosen files the names that they are judged under, and records the choices.
    pub fn apply_choices(mut self, languages: &Languages) -> Result<()> {
        for choice in self.choices {
            let mut copied = self.files.copied.iter();
            let Some(file) = copied.find(|file| file.origin == choice.origin) else {
                continue;
            };
            let path = file.path.clone();
            let mut name = source_name(&path, languages);
            if has_extension(&path, &["ipynb"]) {
                let read = code_of_notebook(&path);
                let (code, extension) =
                    read.with_context(|| format!("{} is a damaged notebook", show(&file.given)))?;
                fs::write(&path, code)?;
                name = Some(file_name(&path.with_extension(extension)));
            }
            if let Some(name) = choice.new_name.clone().or(name) {
                self.placed.push(choice.origin.clone());
                self.rename(
                    &path,
                    &path.with_file_name(crate::text::file_name(&name).as_ref()),
                )?;
            }
        }
        for choice in self.choices {
            let mut copied = self.files.copied.iter();
            if let Some(place) = copied.position(|file| file.origin == choice.origin) {
                self.files.picks.push(Pick {
                    place,
                    suite: choice.suite.clone(),
                    is_placed: self.placed.contains(&choice.origin),
                });
            }
        }
        Ok(())
    }

    fn choice_of(&self, path: &Path) -> Option<&FileChoice> {
        let file = self.files.copied.iter().find(|file| file.path == path)?;
        self.choices.iter().find(|it| it.origin == file.origin)
    }

    fn mention_by_others(&self, own: &Path, name: &str, teacher: &TeacherNames) -> Mention {
        // A README names files too, but no build reads it.
        let others = self.files.copied.iter();
        let others = others.filter(|file| file.path != own && !file.is_document());
        let mentions = others.map(|file| mention(&text_of(&file.path), name));
        mentions.fold(mention(teacher.text(), name), Mention::max)
    }

    fn remove(&mut self, path: &Path) -> Result<()> {
        self.files.copied.retain(|file| file.path != path);
        Ok(fs::remove_file(path)?)
    }

    /// Replaces a file that has the new name.
    fn rename(&mut self, from: &Path, to: &Path) -> Result<()> {
        if from != to {
            fs::rename(from, to)?;
            self.files.copied.retain(|file| file.path != to);
            for file in self.files.copied.iter_mut().filter(|it| it.path == from) {
                file.path = to.into();
            }
        }
        Ok(())
    }
}

/// `main.py` for `main.py.txt`, which is what Notepad and some sites make of a source file.
pub fn source_name(path: &Path, languages: &Languages) -> Option<String> {
    // A site may have numbered it, as `main.py-1.txt`.
    let inner = path.with_extension("");
    let extension = inner.extension()?.to_str()?.split('-').next()?;
    let inner = inner.with_extension(extension);
    let is_code = languages
        .0
        .iter()
        .any(|language| language.may_include(&inner));
    (has_extension(path, &["txt"]) && is_code).then(|| file_name(&inner))
}

/// A Jupyter notebook's code cells as one program, and its language's extension.
fn code_of_notebook(path: &Path) -> Result<(String, String)> {
    #[derive(Deserialize)]
    struct Notebook {
        cells: Vec<NotebookCell>,
        #[serde(default)]
        metadata: serde_json::Value,
    }
    #[derive(Deserialize)]
    struct NotebookCell {
        cell_type: String,
        source: Lines,
    }
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Lines {
        Whole(String),
        Split(Vec<String>),
    }

    let notebook: Notebook = serde_json::from_str(&read_text(path)?)?;
    let mut code = String::new();
    for cell in notebook
        .cells
        .into_iter()
        .filter(|it| it.cell_type == "code")
    {
        let source = match cell.source {
            Lines::Whole(text) => text,
            Lines::Split(lines) => lines.concat(),
        };
        for line in source.lines() {
            // `%time` and `!pip` are commands to Jupyter.
            let command = line.strip_prefix(['%', '!']).unwrap_or_default();
            if command.starts_with(|letter: char| letter.is_alphabetic() || letter == '%') {
                code.push_str("# ");
            }
            code.extend([line, "\n"]);
        }
    }
    let extension = notebook.metadata["language_info"]["file_extension"].as_str();
    let extension = extension.and_then(|it| it.strip_prefix('.'));
    let extension = extension.filter(|it| it.chars().all(char::is_alphanumeric));
    Ok((code, extension.unwrap_or("py").into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_mentioned_only_as_a_whole() {
        for (text, wanted) in [
            ("#include \"lab-3.h\"", Mention::File),
            ("OBJECTS = lab-3.o", Mention::File),
            ("require('./lab-3')", Mention::File),
            ("all: lab-3", Mention::Stem),
            ("x = lab-3.5", Mention::Stem),
            ("#include \"lab-30.h\"", Mention::None),
            ("#include \"mylab-3.h\"", Mention::None),
            ("#include \"lab.h\"", Mention::None),
        ] {
            assert!(mention(text, "lab-3.h") == wanted, "{text}");
        }
    }
}
