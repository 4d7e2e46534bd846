//! The fingerprints of files and folders, by their bytes.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use walkdir::WalkDir;

use super::Fingerprint;

/// Reads each path once, however many programs may read it.
#[derive(Default)]
pub struct FileHashes(Mutex<HashMap<PathBuf, Arc<OnceLock<Fingerprint>>>>);

impl FileHashes {
    /// A file's BLAKE3 hash.
    pub fn of_file(path: &Path) -> io::Result<Fingerprint> {
        Ok(blake3::Hasher::new()
            .update_reader(File::open(path)?)?
            .finalize()
            .into())
    }

    /// Of a file, or of all in a folder. What we can't read, no program can either. What
    /// programs may write, in `volatile`, is left out.
    pub fn of_tree(&self, root: &Path, volatile: &[PathBuf]) -> Fingerprint {
        let known = self
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(root.into())
            .or_default()
            .clone();
        *known.get_or_init(|| {
            let mut fields = Fingerprint::of("tree");
            let volatile: Vec<_> = volatile
                .iter()
                .flat_map(|path| path.canonicalize())
                .collect();
            let walk = WalkDir::new(root).sort_by_file_name().into_iter();
            for entry in walk
                .filter_entry(|entry| !volatile.iter().any(|path| entry.path().starts_with(path)))
                .flatten()
            {
                if entry.path().is_file() {
                    fields
                        .add_os("name", entry.relative_path())
                        .add("bytes", Self::of_file(entry.path()).ok());
                }
            }
            fields.finish()
        })
    }
}
