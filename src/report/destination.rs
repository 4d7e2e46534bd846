//! Where a report goes. A file is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use crate::text::{RealPath, show_path};

#[derive(PartialEq)]
pub enum Destination {
    Stdout,
    /// A device or a pipe, which can't be replaced.
    Stream(PathBuf),
    File(PathBuf),
}

impl Destination {
    /// Makes its folder and tries it, so that a long run is not wasted.
    pub fn prepare(path: &Path) -> Result<Self> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::Stdout);
        }
        let prepare = || match fs::metadata(path) {
            Ok(file) if file.is_dir() => bail!("it is a folder; name a file"),
            Ok(file) if !file.is_file() => Ok(Self::Stream(path.into())),
            _ if path.as_os_str().as_encoded_bytes().ends_with(b"/") => {
                bail!("it names a folder; name a file")
            }
            _ => {
                let path = path.real_path().or_else(|_| std::path::absolute(path))?;
                fs::create_dir_all(folder(&path))?;
                draft(&path)?;
                Ok(Self::File(path))
            }
        };
        prepare().with_context(|| format!("can't write {}", show_path(path)))
    }

    pub fn write(&self, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        self.replace(render, false)
    }

    /// For what can't be made again: it is on the disk before this returns.
    pub fn save(&self, bytes: &[u8]) -> Result<()> {
        self.replace(|out| out.write_all(bytes), true)
    }

    fn replace(
        &self,
        render: impl FnOnce(&mut dyn Write) -> io::Result<()>,
        is_synced: bool,
    ) -> Result<()> {
        let into = |sink: &mut dyn Write| {
            let mut buffered = BufWriter::with_capacity(64 << 10, sink);
            render(&mut buffered).and_then(|()| buffered.flush())
        };
        let (written, name) = match self {
            Self::Stdout => (into(&mut io::stdout().lock()), "to stdout".into()),
            Self::Stream(path) => (
                File::options()
                    .write(true)
                    .open(path)
                    .and_then(|mut file| into(&mut file)),
                show_path(path),
            ),
            Self::File(path) => {
                let replaced = draft(path).and_then(|mut draft| {
                    into(draft.as_file_mut())?;
                    if is_synced {
                        draft.as_file().sync_all()?;
                    }
                    draft.persist(path)?;
                    if is_synced {
                        // Windows and some network disks can't sync a folder.
                        _ = File::open(folder(path)).and_then(|folder| folder.sync_all());
                    }
                    Ok(())
                });
                (replaced, show_path(path))
            }
        };
        match written {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            _ => written.with_context(|| format!("can't write {name}")),
        }
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Made with the usual permissions, or the old file's, since it becomes the file.
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    let draft = tempfile::Builder::new()
        .prefix(".harness-")
        .make_in(folder(path), |path| File::create_new(path))?;
    if let Ok(old) = fs::metadata(path) {
        _ = draft.as_file().set_permissions(old.permissions());
    }
    Ok(draft)
}
