//! Puts files in folders that a program has been in, where any name may be a link to elsewhere.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{PoisonError, RwLock};

use walkdir::WalkDir;

use super::scratch;
use crate::text::Blob;

/// A child that is forked while an executable is open for writing keeps it from being run.
static WRITING: RwLock<()> = RwLock::new(());

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let _alone = WRITING.write().unwrap_or_else(PoisonError::into_inner);
    command.spawn()
}

fn create(
    path: &Path,
    executable: bool,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let _writing = executable.then(|| WRITING.read().unwrap_or_else(PoisonError::into_inner));
    let mode = if executable { 0o755 } else { 0o644 };
    fill(
        &mut File::options()
            .write(true)
            .create_new(true)
            .mode(mode)
            .open(path)?,
    )
}

/// Makes `name` and all above it real folders, in place of whatever is in the way.
pub fn make_folder(root: &Path, name: &Path) -> io::Result<PathBuf> {
    let mut path = root.to_path_buf();
    for part in name {
        path.push(part);
        match path.symlink_metadata() {
            Ok(found) if found.is_dir() => continue,
            Ok(_) => fs::remove_file(&path)?,
            Err(_) => {}
        }
        fs::create_dir(&path)?;
    }
    Ok(path)
}

/// Writes a file in place of whatever is in the way. A script or a binary can be run.
pub fn put_file(root: &Path, name: &Path, bytes: &Blob) -> io::Result<()> {
    make_folder(root, name.parent().unwrap_or(name))?;
    let (path, start) = (root.join(name), bytes.read(0..4)?);
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => {
            scratch::empty(&path).and_then(|()| fs::remove_dir(&path))?
        }
        Ok(_) => fs::remove_file(&path)?,
        Err(_) => {}
    }
    let executable = start.starts_with(b"#!") || is_native(&start);
    create(&path, executable, |file| bytes.write_to(file))
}

/// Whether a file that starts so is an executable, an object or a library.
pub fn is_native(start: &[u8]) -> bool {
    start.starts_with(b"\x7FELF") || start.starts_with(b"\xCF\xFA\xED\xFE")
}

/// Copies into the empty folder `to`, with the dates that `make` goes by, and with no link that
/// leads out. Over `most` bytes, it fails with [`ErrorKind::FileTooLarge`].
pub fn copy_folder(from: &Path, to: &Path, mut most: u64) -> io::Result<()> {
    let mut links = Vec::new();
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        let (target, file) = (
            to.join(entry.relative_path()),
            entry.path().symlink_metadata()?,
        );
        if file.is_dir() {
            fs::create_dir(target)?;
        } else if file.is_symlink() {
            symlink(fs::read_link(entry.path())?, &target)?;
            links.push(target);
        } else if file.is_file() {
            most = most
                .checked_sub(file.len())
                .ok_or(ErrorKind::FileTooLarge)?;
            create(&target, file.permissions().mode() & 0o100 != 0, |copy| {
                io::copy(&mut File::open(entry.path())?, copy)?;
                copy.set_modified(file.modified()?)
            })?;
        }
    }
    // A folder in another namespace has no path here, and its links were checked on their way out.
    if !links.is_empty() && !to.starts_with("/proc") {
        let real = to.canonicalize()?;
        links.retain(|link| {
            !link
                .canonicalize()
                .is_ok_and(|target| target.starts_with(&real))
        });
        links.iter().try_for_each(fs::remove_file)?;
    }
    Ok(())
}
