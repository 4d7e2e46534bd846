//! What is added to a program's own sources: a dialect, `testlib.h`, a function's driver.

use std::sync::Arc;

use anyhow::{Result, bail};

use super::sources::{SourceFile, Sources, TESTLIB, read};
use crate::config::{BuildOptions, SiteCall};
use crate::language::{self, Outline, Patch};
use crate::text::decode;

impl Sources {
    /// These sources with all that the settings add.
    pub fn with(mut self, options: &BuildOptions) -> Result<Self> {
        self.language = self.language.with(options);
        if let Some(older) =
            language::python_2(&self.language, options.python, &self.files[0].bytes)
        {
            self.language = older.into();
        }
        if let Some(path) = &options.testlib
            && path.is_file()
            && self.language.is_like_c()
            && self.mentions(TESTLIB)
        {
            if self.testlib().is_none() {
                self.files.push(SourceFile {
                    name: TESTLIB.into(),
                    listed: false,
                    ..read(path)?
                });
            }
            self.include_folders.push(".".into());
            self.shares_testlib = true;
        }
        if let Some(function) = &options.function {
            self.add_driver(function, options.site_call.as_ref())?;
        }
        Ok(self)
    }

    /// Whether `text` is anywhere in a file, even in a comment.
    pub(super) fn mentions(&self, text: &str) -> bool {
        self.files
            .iter()
            .any(|file| memchr::memmem::find(&file.bytes, text.as_bytes()).is_some())
    }

    fn add_driver(&mut self, function: &str, site: Option<&SiteCall>) -> Result<()> {
        let support = language::of(&self.language);
        let code = decode(&self.files[0].bytes).0;
        let call = language::choose_call(support, &code, function, site)?;
        let Some(patch) = support.function_driver(&call, &self.outline()) else {
            bail!(
                "`function` works with Python, JavaScript, Java and C++, and the solver is in {}; remove `function`, and read the input from stdin",
                self.language.name
            );
        };
        self.patch_files(&patch);
        patch.apply_to(Arc::make_mut(&mut self.language));
        Ok(())
    }

    pub(super) fn outline(&self) -> Outline<'_> {
        Outline {
            main: &self.files[0].name,
            class: &self.class,
            sources: self.files.iter().map(|file| &file.bytes[..]).collect(),
            has_entry: self.has_entry(),
        }
    }

    /// Makes the part of `patch` that is about files, and not about commands.
    pub(super) fn patch_files(&mut self, patch: &Patch) {
        let main = &mut self.files[0];
        if let Some(code) = &patch.before_main {
            main.prepend(code);
        }
        if let Some(code) = patch.on_first_line {
            main.bytes.splice(0..0, code.bytes());
        }
        main.bytes.extend(patch.after_main.bytes());
        self.appended += patch.after_main.len();
        if let Some(added) = &patch.source {
            self.files.push(SourceFile::ours(
                &added.name,
                added.text.clone(),
                added.listed,
            ));
        }
        if let Some(class) = patch.class {
            self.class = class.into();
        }
    }
}
