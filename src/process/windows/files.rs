//! Making and removing files. There is no run bit, and making a link takes a privilege.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;

pub fn create(
    path: &Path,
    _executable: bool,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    fill(&mut File::create_new(path)?)
}

/// Whether a file that starts so is an executable or a library, or an object for x86-64.
pub fn is_native(start: &[u8]) -> bool {
    start.starts_with(b"MZ\x90") || start.starts_with(b"MZx\0") || start.starts_with(b"\x64\x86")
}

pub fn has_run_bit(_file: &Metadata) -> bool {
    false
}

pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_file(target, link)
}

pub fn remove_folder(path: &Path) -> io::Result<()> {
    fs::remove_dir_all(path)
}
