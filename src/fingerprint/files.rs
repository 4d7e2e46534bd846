//! The fingerprints of files and folders, and whether the files still are as they were then.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use walkdir::WalkDir;

use super::Fingerprint;
use crate::process::os;
use crate::text::RealPath;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum By {
    Bytes,
    /// For libraries, which are too large to read for each build. Every write changes a stamp.
    Stamps,
}

type Slot = Arc<OnceLock<Fingerprint>>;

/// Looks at each path once, however many programs may read it.
#[derive(Default)]
pub struct FileHashes {
    trees: Mutex<HashMap<(PathBuf, By), Slot>>,
    stamps: Mutex<HashMap<PathBuf, Option<[i64; 4]>>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl FileHashes {
    /// A file's BLAKE3 hash.
    pub fn of_file(path: &Path) -> io::Result<Fingerprint> {
        Ok(blake3::Hasher::new()
            .update_reader(File::open(path)?)?
            .finalize()
            .into())
    }

    /// Of a file, or of all in a folder but `volatile`. What we can't read, no program can either.
    pub fn of_tree(&self, root: &Path, by: By, volatile: &[PathBuf]) -> Fingerprint {
        let slot = lock(&self.trees)
            .entry((root.into(), by))
            .or_default()
            .clone();
        *slot.get_or_init(|| {
            let volatile: Vec<_> = volatile.iter().flat_map(|path| path.real_path()).collect();
            let counts = |entry: &walkdir::DirEntry| {
                !volatile.iter().any(|path| entry.path().starts_with(path))
            };
            let entries = WalkDir::new(root)
                .sort_by_file_name()
                .into_iter()
                .filter_entry(counts);
            let mut fields = Fingerprint::of("tree");
            for file in entries.flatten().filter(|entry| entry.path().is_file()) {
                self.remember(file.path());
                fields.add_os("name", file.relative_path());
                match by {
                    By::Bytes => fields.add("bytes", Self::of_file(file.path()).ok()),
                    By::Stamps => fields.add("stamp", os::stamp(file.path())),
                };
            }
            fields.finish()
        })
    }

    /// Call it before the file is read for a key.
    pub fn remember(&self, path: &Path) {
        let stamp = os::stamp(path);
        lock(&self.stamps).entry(path.into()).or_insert(stamp);
    }

    /// Stops watching a copy of our own, which is removed once nothing needs it.
    pub fn forget_below(&self, folder: &Path) {
        lock(&self.stamps).retain(|path, _| !path.starts_with(folder));
    }

    /// A file that has been written since it went into a key, even if it was put back.
    pub fn changed(&self) -> Option<PathBuf> {
        let stamps = lock(&self.stamps);
        stamps
            .iter()
            .find(|(path, stamp)| os::stamp(path) != **stamp)
            .map(|(path, _)| path.clone())
    }
}
