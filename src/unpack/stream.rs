//! Tar and 7z archives. They can only be read from start to end, so they are unpacked at once.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sevenz_rust2::{ArchiveEntry, ArchiveReader, Password};

use super::entry::{Budget, Entry, damaged, write_new};
use crate::text::units::MIB;
use crate::text::{NameDecoder, brief};

/// What a decompressor may allocate. `xz -9` needs 65 MiB.
pub const MOST_MEMORY_KIB: u32 = 128 << 10;
/// The most that a tar may put between two files, such as a long name.
const LONGEST_HEADER: u64 = MIB;

/// Writes an archive's files into one folder, under numbers, so that no name in it is trusted.
pub struct Unpacker<'a> {
    folder: &'a Path,
    /// Pays for all that is decompressed, since even a file that is left out takes time.
    budget: &'a mut Budget,
    is_wanted: &'a dyn Fn(&str) -> bool,
    raw_names: Vec<Vec<u8>>,
    entries: Vec<Entry>,
}

impl<'a> Unpacker<'a> {
    pub fn new(
        folder: &'a Path,
        budget: &'a mut Budget,
        is_wanted: &'a dyn Fn(&str) -> bool,
    ) -> Self {
        Self {
            folder,
            budget,
            is_wanted,
            raw_names: Vec::new(),
            entries: Vec::new(),
        }
    }

    pub fn read_tar(&mut self, source: impl Read) -> Result<()> {
        let allowed = Cell::new(LONGEST_HEADER);
        let mut archive = tar::Archive::new(Metered {
            source,
            allowed: &allowed,
        });
        for file in archive.entries().map_err(damaged)? {
            let mut file = file.map_err(damaged)?;
            let header_bytes = LONGEST_HEADER - allowed.get();
            self.budget
                .spend(file.size().saturating_add(header_bytes))?;
            allowed.set(file.size());
            let kind = file.header().entry_type();
            let is_file = kind.is_file() || kind.is_contiguous() || kind.is_gnu_sparse();
            if kind.is_dir() || kind.is_pax_global_extensions() {
                io::copy(&mut file, &mut io::sink()).map_err(damaged)?;
            } else {
                let name = file.path_bytes().into_owned();
                self.add(name, !is_file, file.size(), &mut file)?;
            }
            allowed.set(LONGEST_HEADER);
        }
        // A compressed file's checksum is at its very end.
        let rest = io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(damaged)?;
        if rest == 0 {
            bail!(damaged("it is cut short"));
        }
        Ok(())
    }

    pub fn read_7z(&mut self, file: BufReader<File>) -> Result<()> {
        let memory = MOST_MEMORY_KIB as usize;
        let mut archive = ArchiveReader::new_with_memory_limit(file, Password::empty(), memory)
            .map_err(damaged)?;
        // Each further thread would hold a block in memory.
        archive.set_thread_count(1);
        for entry in &archive.archive().files {
            self.budget.spend(entry.size)?;
        }
        let mut outcome = Ok(());
        let read = archive.for_each_entries(|entry, content| {
            if outcome.is_ok() && !entry.is_directory {
                let name = entry.name.clone().into_bytes();
                outcome = self.add(name, is_7z_link(entry), entry.size, content);
            }
            Ok(outcome.is_ok())
        });
        outcome?;
        read.map_err(damaged)
    }

    fn add(
        &mut self,
        name: Vec<u8>,
        is_link: bool,
        size: u64,
        content: &mut dyn Read,
    ) -> Result<()> {
        let rough_name = String::from_utf8_lossy(&name).into_owned();
        if !(self.is_wanted)(&rough_name) {
            io::copy(content, &mut io::sink()).map_err(damaged)?;
            return Ok(());
        }
        let index = self.entries.len();
        let path = self.folder.join(index.to_string());
        write_new(content, size, &path).with_context(|| brief(&rough_name, 80))?;
        if path.metadata()?.len() < size {
            bail!(damaged("it is cut short"));
        }
        self.raw_names.push(name);
        self.entries.push(Entry {
            name: String::new(),
            is_folder: false,
            is_link,
            size,
            index,
        });
        Ok(())
    }

    /// The entries, and where each one's bytes are.
    pub fn finish(mut self) -> (Vec<Entry>, Vec<PathBuf>) {
        let decoder = NameDecoder::for_names(&self.raw_names);
        let mut paths = Vec::new();
        for (entry, name) in self.entries.iter_mut().zip(&self.raw_names) {
            entry.name = decoder.decode(name).replace('\\', "/");
            paths.push(self.folder.join(entry.index.to_string()));
        }
        (self.entries, paths)
    }
}

/// The upper half of the attributes is a Unix mode, if this flag is set.
fn is_7z_link(entry: &ArchiveEntry) -> bool {
    const HAS_UNIX_MODE: u32 = 0x8000;
    let attributes = entry.windows_attributes;
    attributes & HAS_UNIX_MODE != 0 && (attributes >> 16) & 0o170_000 == 0o120_000
}

/// Fails once more is read than `allowed`. The tar crate would read a name of any length into memory.
struct Metered<'a, R> {
    source: R,
    allowed: &'a Cell<u64>,
}

impl<R: Read> Read for Metered<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.source.read(buffer)?;
        let Some(left) = self.allowed.get().checked_sub(len as u64) else {
            return Err(io::Error::other("a header is too long"));
        };
        self.allowed.set(left);
        Ok(len)
    }
}
