//! Zips, whose entries can be read in any order.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, bail};
use zip::ZipArchive;

use super::entry::{Budget, DiskError, Entry, damaged, inside, is_clutter, write_new};
use crate::text::{NameDecoder, brief};

/// An open zip, with its list of entries.
pub struct Zip {
    archive: ZipArchive<BufReader<File>>,
    pub entries: Vec<Entry>,
}

pub fn is_zip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
        && !path.is_dir()
}

impl Zip {
    pub fn open(path: &Path) -> Result<Self> {
        if !fs::metadata(path)?.is_file() {
            bail!("it is not a plain file");
        }
        let file =
            File::open(path).map_err(|error| DiskError(format!("can't read it: {error}")))?;
        let archive = ZipArchive::new(BufReader::new(file)).map_err(damaged)?;
        let mut headers = Vec::new();
        for index in 0..archive.len() {
            headers.push(archive.by_index_data(index).map_err(damaged)?);
        }
        let decoder = NameDecoder::for_names(headers.iter().map(|header| header.name_raw()));
        let mut entries = Vec::new();
        for (index, header) in headers.iter().enumerate() {
            // Only after decoding, since the byte of `\` can be half of a Japanese character.
            let name = decoder.decode(header.name_raw()).replace('\\', "/");
            entries.push(Entry {
                is_folder: name.ends_with('/'),
                is_link: header.is_symlink(),
                size: header.size(),
                name,
                index,
            });
        }
        Ok(Self { archive, entries })
    }

    /// Writes one entry, which the caller has paid for. It gets no run bit, whatever the archive says.
    pub fn extract(&mut self, entry: &Entry, to: &Path) -> Result<()> {
        let source = self.archive.by_index(entry.index).map_err(damaged)?;
        write_new(source, entry.size, to)
    }

    pub fn unpack(&mut self, into: &Path, budget: &mut Budget) -> Result<()> {
        let mut wanted = Vec::new();
        for entry in &self.entries {
            let path = inside(&entry.name)?;
            // A package's time limit is in `.timelimit`.
            if entry.is_folder
                || entry
                    .name
                    .split('/')
                    .any(|part| is_clutter(part) && part != ".timelimit")
            {
                continue;
            }
            if entry.is_link {
                bail!("{} is a symbolic link", brief(&entry.name, 80));
            }
            budget.spend(entry.size)?;
            wanted.push((entry.clone(), into.join(path)));
        }
        for (entry, to) in &wanted {
            self.extract(entry, to)
                .with_context(|| brief(&entry.name, 80))?;
        }
        Ok(())
    }
}
