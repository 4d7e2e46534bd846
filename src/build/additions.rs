//! What the settings add to a program's own sources: a dialect, `testlib.h`, a function's driver.

use anyhow::Result;

use super::function::add_driver;
use super::sources::{SourceFile, Sources, TESTLIB, read};
use crate::config::BuildOptions;

impl Sources {
    pub fn with(mut self, options: &BuildOptions) -> Result<Self> {
        self.language = self.language.with(options);
        let names_testlib =
            |file: &SourceFile| memchr::memmem::find(&file.bytes, TESTLIB.as_bytes()).is_some();
        if let Some(path) = options.testlib.as_ref().filter(|path| path.is_file())
            && self.language.is_like_c()
            && self.files.iter().any(names_testlib)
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
        if let Some(name) = &options.function {
            add_driver(&mut self, name)?;
        }
        Ok(self)
    }
}
