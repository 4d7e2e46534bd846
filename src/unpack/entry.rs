//! One entry of an archive, and the limits on writing it to the disk.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use crate::text::{brief, units};

pub const DEEPEST: usize = 32;

/// What may still be written.
pub struct Budget {
    most_bytes: u64,
    most_files: u64,
    bytes: u64,
    files: u64,
}

impl Budget {
    pub fn new(bytes: u64, files: u64) -> Self {
        Self {
            most_bytes: bytes,
            most_files: files,
            bytes,
            files,
        }
    }

    /// Pays for one file of this size.
    pub fn spend(&mut self, bytes: u64) -> Result<()> {
        if self.files == 0 {
            bail!("it holds over {} files", self.most_files);
        }
        if self.bytes < bytes {
            bail!("it expands to over {}", units::size(self.most_bytes));
        }
        self.files -= 1;
        self.bytes -= bytes;
        Ok(())
    }
}

/// The disk failed us, so the archive is not to blame.
#[derive(Debug)]
pub struct DiskError(pub String);

impl std::fmt::Display for DiskError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for DiskError {}

/// A file or a folder, as its archive lists it.
#[derive(Clone)]
pub struct Entry {
    /// With `/` between its parts, and not yet known to be safe.
    pub name: String,
    pub is_folder: bool,
    pub is_link: bool,
    pub size: u64,
    pub index: usize,
}

/// What operating systems, editors and tools leave beside people's files.
pub fn is_clutter(name: &str) -> bool {
    let known = [
        "__MACOSX",
        "Thumbs.db",
        "desktop.ini",
        "node_modules",
        "__pycache__",
    ];
    name.starts_with('.') && name != ".." && name != "."
        || name.ends_with('~')
        || known.contains(&name)
}

pub(super) fn damaged(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow!(
        "the archive is damaged, encrypted, or of a kind that can't be read ({})",
        brief(error.to_string(), 120)
    )
}

/// An entry's name as a path that stays within the folder that it is joined to.
pub fn inside(name: &str) -> Result<PathBuf> {
    let parts: Vec<_> = name
        .split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    if name.starts_with('/') || name.contains('\0') || parts.contains(&"..") {
        bail!("the entry {} points outside the archive", brief(name, 80));
    }
    if parts.len() > DEEPEST {
        bail!("{} is over {DEEPEST} folders deep", brief(name, 80));
    }
    Ok(parts
        .iter()
        .map(|part| crate::text::file_name(part).into_owned())
        .collect())
}

/// Copies `size` bytes to a file that must not exist yet.
pub fn write_new(source: impl Read, size: u64, to: &Path) -> Result<()> {
    let blame = |error: io::Error| match error.kind() {
        io::ErrorKind::AlreadyExists | io::ErrorKind::NotADirectory => {
            anyhow!("two entries have this name")
        }
        io::ErrorKind::InvalidFilename => anyhow!("its name is too long"),
        _ => DiskError(format!(
            "can't write a temporary file: {error}; free some space or set TMPDIR"
        ))
        .into(),
    };
    fs::create_dir_all(to.parent().unwrap_or(to)).map_err(blame)?;
    let mut file = File::create_new(to).map_err(blame)?;
    // The extra byte shows whether the entry is larger than it claims.
    let mut source = source.take(size.saturating_add(1));
    let mut buffer = vec![0; size.clamp(1, 64 << 10) as usize];
    loop {
        // An error from the system is the disk's, and any other is the decompressor's.
        let unreadable = |error: io::Error| match error.raw_os_error() {
            Some(_) => DiskError(format!("can't read it: {error}")).into(),
            None => damaged(error),
        };
        match source.read(&mut buffer).map_err(unreadable)? {
            0 if source.limit() == 0 => bail!("it is larger than it claims"),
            0 => return Ok(()),
            len => file.write_all(&buffer[..len]).map_err(blame)?,
        }
    }
}

#[cfg(test)]
mod tests {
    use std::path::Component;

    #[test]
    fn an_accepted_name_has_only_plain_parts() {
        let accepted = std::cell::Cell::new(0);
        proptest::proptest!(crate::testing::seeded(3000), |(name in r"(/|\.|\.\.|a|\x00){6}")| {
            if let Ok(path) = super::inside(&name) {
                accepted.set(accepted.get() + 1);
                assert!(path.components().all(|part| matches!(part, Component::Normal(_))), "{path:?}");
            }
        });
        assert!(accepted.get() > 100);
    }
}
