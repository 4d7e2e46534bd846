//! A build may record its own folder, as CMake does for a shared library. Each copy gets its own path there.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use memchr::memmem;
use walkdir::WalkDir;

use super::platform::files::{has_run_bit, is_native};

/// A supervisor's folder ends in so many random letters.
const RANDOM_LETTERS: usize = 6;
/// A compiler copies a short string in pieces of at least this size, apart from its end.
const PIECE: usize = 8;

/// A folder of which jobs get copies.
#[derive(Default, PartialEq)]
pub struct Original {
    pub folder: PathBuf,
    /// A program that holds the build's path in pieces, which can't be rewritten.
    pub unmovable: Option<PathBuf>,
    /// The length of the path of the supervisor's folder that it was built in.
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
        let root = without_last_part(built_at);
        original.path_length = root.len();
        for entry in WalkDir::new(folder) {
            let entry = entry?;
            if !entry.file_type().is_file() {
                continue;
            }
            let bytes = fs::read(entry.path())?;
            let offsets = Vec::from_iter(memmem::find_iter(&bytes, root));
            let name = entry.relative_path().to_path_buf();
            let is_program = is_native(&bytes) && has_run_bit(&entry.path().metadata()?);
            if is_program && has_loose_piece(&bytes, built_at, offsets.len()) {
                original.unmovable = Some(name.clone());
            }
            // A zip or a jar has checksums.
            if !offsets.is_empty() && !bytes.starts_with(b"PK\x03\x04") {
                original.offsets.insert(name, offsets);
            }
        }
        Ok(original)
    }

    /// Writes `home` over the build's path in a copy of the file `name`. Only a path of the same length fits.
    pub(super) fn relocate(&self, name: &Path, copy: &mut File, home: &Path) -> io::Result<()> {
        let root = without_last_part(home.as_os_str().as_encoded_bytes());
        if root.len() != self.path_length {
            return Ok(());
        }
        for &offset in self.offsets.get(name).into_iter().flatten() {
            copy.seek(SeekFrom::Start(offset as u64))?;
            copy.write_all(root)?;
        }
        Ok(())
    }
}

fn without_last_part(path: &[u8]) -> &[u8] {
    &path[..memchr::memrchr(b'/', path).unwrap_or(0)]
}

/// Wherever the path is cut, one piece has half of the random letters. So that piece stands more often than the whole root.
fn has_loose_piece(bytes: &[u8], built_at: &[u8], whole_roots: usize) -> bool {
    let root = without_last_part(built_at);
    let middle = root.len().saturating_sub(RANDOM_LETTERS / 2);
    let first = middle.saturating_sub(PIECE);
    (first..=middle).any(|start| {
        let Some(piece) = built_at.get(start..start + PIECE) else {
            return false;
        };
        // A piece may reach past the root, which `TMPDIR` shares with another ending.
        let within_whole = match built_at.get(..start + PIECE) {
            Some(longer) if longer.len() > root.len() => memmem::find_iter(bytes, longer).count(),
            _ => whole_roots,
        };
        memmem::find_iter(bytes, piece).count() > within_whole
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_loose_only_if_it_is_cut_within_the_root() {
        let home = "/tmp/harness-Ab3dE9/work";
        let is_loose = |text: &str| {
            let roots = text.matches("/tmp/harness-Ab3dE9").count();
            has_loose_piece(text.as_bytes(), home.as_bytes(), roots)
        };
        for whole in [
            "",
            home,
            "/tmp/harness-Ab3dE9/temp/a.o /tmp/harness-Ab3dE9/wo|rk",
            "/tmp/harness-Zz0000/work",
        ] {
            assert!(!is_loose(whole), "{whole}");
        }
        for skip in 0..PIECE {
            let (head, rest) = home.split_at(skip);
            let pieces = rest
                .as_bytes()
                .chunks(PIECE)
                .map(|it| str::from_utf8(it).unwrap());
            let cut = format!("{home} {head}|{}", Vec::from_iter(pieces).join("|"));
            assert!(is_loose(&cut), "{cut}");
        }
    }
}
