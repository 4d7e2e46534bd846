//! A build may record its own folder, as CMake does for a shared library. Each copy gets its own path there.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use memchr::memmem;
use walkdir::WalkDir;

/// A folder of which jobs get copies.
#[derive(Default, PartialEq)]
pub struct Original {
    pub folder: PathBuf,
    /// The length of the path that it was built at.
    path_length: usize,
    /// Where that path stands in each file that holds it.
    offsets: BTreeMap<PathBuf, Vec<usize>>,
}

impl Original {
    /// For files that no build has written.
    pub fn plain(folder: &Path) -> Self {
        Self {
            folder: folder.into(),
            ..Self::default()
        }
    }

    /// For what a build left in the scratch folder `built_at`.
    pub fn built(folder: &Path, built_at: &[u8]) -> io::Result<Self> {
        let mut original = Self::plain(folder);
        // macOS kills a program whose bytes differ from its signature.
        if !cfg!(target_os = "linux") {
            return Ok(original);
        }
        original.path_length = built_at.len();
        for entry in WalkDir::new(folder) {
            let entry = entry?;
            if !entry.file_type().is_file() {
                continue;
            }
            let bytes = fs::read(entry.path())?;
            let offsets = Vec::from_iter(memmem::find_iter(&bytes, built_at));
            // A zip or a jar has checksums.
            if !offsets.is_empty() && !bytes.starts_with(b"PK\x03\x04") {
                let name = entry.relative_path().to_path_buf();
                original.offsets.insert(name, offsets);
            }
        }
        Ok(original)
    }

    /// Writes `home` over the build's path in a copy of the file `name`. Only a path of the same length fits.
    pub(super) fn relocate(&self, name: &Path, copy: &mut File, home: &Path) -> io::Result<()> {
        let home = home.as_os_str().as_encoded_bytes();
        if home.len() != self.path_length {
            return Ok(());
        }
        for &offset in self.offsets.get(name).into_iter().flatten() {
            copy.seek(SeekFrom::Start(offset as u64))?;
            copy.write_all(home)?;
        }
        Ok(())
    }
}
