//! Opens an archive by its first bytes, since people give archives the wrong extension.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::entry::{Budget, DiskError, Entry, damaged, write_new};
use super::stream::{MOST_MEMORY_KIB, Unpacker};
use super::zip_file::Zip;
use crate::text::has_extension;

/// Extensions that promise an archive which we can read.
const ARCHIVES: [&str; 7] = ["zip", "7z", "tar", "tgz", "tbz", "tbz2", "txz"];
/// Extensions that may be one. `data.gz` may as well be a single file.
const MAYBE_ARCHIVES: [&str; 4] = ["gz", "bz2", "xz", "rar"];

/// Holds the bytes of a list of entries.
pub enum Container {
    /// For each entry's index, its file.
    Files(Vec<PathBuf>),
    Zip(Zip),
}

pub fn is_named_as_archive(path: &Path) -> bool {
    has_extension(path, &ARCHIVES) || has_extension(path, &MAYBE_ARCHIVES)
}

impl Container {
    /// `None` if the file is a RAR, or one compressed file. A tar or a 7z is unpacked into `scratch`,
    /// without the entries whose names are not wanted, and `budget` pays for all of it.
    pub fn open(
        path: &Path,
        scratch: &Path,
        budget: &mut Budget,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Option<(Vec<Entry>, Self)>> {
        let unreadable = |error| DiskError(format!("can't read it: {error}"));
        let mut file = BufReader::new(File::open(path).map_err(unreadable)?);
        let start = file.fill_buf().map_err(unreadable)?;
        if start.starts_with(b"Rar!") {
            return Ok(None);
        }
        let is_zip = start.starts_with(b"PK\x03\x04");
        let mut unpacker = Unpacker::new(scratch, budget, is_wanted);
        if start.starts_with(b"7z\xBC\xAF\x27\x1C") {
            unpacker.read_7z(file)?;
        } else if !is_zip && let Some(tar) = as_tar(file)? {
            unpacker.read_tar(tar)?;
        } else if is_zip || has_extension(path, &["zip"]) {
            let zip = Zip::open(path)?;
            return Ok(Some((zip.entries.clone(), Self::Zip(zip))));
        } else if has_extension(path, &ARCHIVES) {
            bail!(damaged("it does not start as such an archive does"));
        } else {
            return Ok(None);
        }
        let (entries, paths) = unpacker.finish();
        Ok(Some((entries, Self::Files(paths))))
    }

    /// Writes one entry, which the caller has paid for, to a new file.
    pub fn extract(&mut self, entry: &Entry, to: &Path) -> Result<()> {
        match self {
            Self::Zip(zip) => zip.extract(entry, to),
            Self::Files(paths) => {
                let unreadable = |error| DiskError(format!("can't read it: {error}"));
                let file = File::open(&paths[entry.index]).map_err(unreadable)?;
                write_new(file, entry.size, to)
            }
        }
    }
}

/// The file's decompressed bytes, if they are a tar.
fn as_tar(mut file: BufReader<File>) -> Result<Option<impl Read>> {
    let mut bytes: Box<dyn Read> = match file.fill_buf()? {
        [0x1F, 0x8B, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        [b'B', b'Z', b'h', b'1'..=b'9', ..] => Box::new(bzip2::bufread::MultiBzDecoder::new(file)),
        [0xFD, b'7', b'z', b'X', b'Z', ..] => {
            let reader = lzma_rust2::XzReader::new_mem_limit(file, true, MOST_MEMORY_KIB);
            Box::new(reader)
        }
        _ => Box::new(file),
    };
    let mut header = Vec::new();
    let mut first_block = bytes.by_ref().take(512);
    first_block.read_to_end(&mut header).map_err(damaged)?;
    let is_tar = header.get(257..262) == Some(b"ustar");
    Ok(is_tar.then(|| std::io::Cursor::new(header).chain(bytes)))
}
