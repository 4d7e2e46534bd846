//! Reads what a program left in its folder.

use std::io;
use std::path::{Path, PathBuf};

use super::platform::{Runner, os};
use crate::text::Blob;

impl Runner {
    /// A file or a folder that the last run left, if no link leads to it.
    pub fn left_path(&self, name: &Path) -> Option<PathBuf> {
        let mut path = self.left_folder()?;
        for part in name {
            path.push(part);
            path.symlink_metadata()
                .ok()
                .filter(|found| !found.is_symlink())?;
        }
        Some(path)
    }

    /// A plain file that the last run left in its folder. It is empty if there is none.
    pub fn left_file(&self, name: impl AsRef<Path>) -> io::Result<Blob> {
        let file = self
            .left_path(name.as_ref())
            .and_then(|path| os::open_left_file(&path));
        Ok(file.map(Blob::of_file).transpose()?.unwrap_or_default())
    }
}
