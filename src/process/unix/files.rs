//! Making and removing files, in the ways that are Unix's own.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::Path;
use std::process::{Child, Command};
use std::sync::{PoisonError, RwLock};

use super::scratch;

/// A child that is forked while an executable is open for writing keeps it from being run.
static WRITING: RwLock<()> = RwLock::new(());

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    let _alone = WRITING.write().unwrap_or_else(PoisonError::into_inner);
    command.spawn()
}

pub fn create(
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

/// Whether a file that starts so is an executable, an object or a library.
pub fn is_native(start: &[u8]) -> bool {
    start.starts_with(b"\x7FELF") || start.starts_with(b"\xCF\xFA\xED\xFE")
}

pub fn has_run_bit(file: &Metadata) -> bool {
    file.permissions().mode() & 0o100 != 0
}

pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    symlink(target, link)
}

pub fn remove_folder(path: &Path) -> io::Result<()> {
    scratch::empty(path).and_then(|()| fs::remove_dir(path))
}
