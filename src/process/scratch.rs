//! The folder that a program may write in, which it may leave in any state.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

/// Under a supervisor's root: the program's folder, and what it sees as `/dev/shm`.
pub const WORK: &str = "work";
pub const SHARED_MEMORY: &str = "shm";
pub const MAX_FILES: u64 = 10_000;

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub bytes: u64,
    pub files: u64,
}

pub fn measure(folder: &Path) -> Usage {
    let mut usage = Usage::default();
    let mut pending = vec![folder.to_path_buf()];
    while let Some(folder) = pending.pop().filter(|_| usage.files <= MAX_FILES) {
        match fs::read_dir(&folder) {
            Ok(entries) => {
                for (entry, file) in
                    entries.flatten().filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
                {
                    usage.files += 1;
                    usage.bytes += file.blocks() * 512;
                    if file.is_dir() {
                        pending.push(entry);
                    }
                }
            }
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {}
            // A folder that is too deep or closed to look into could hide anything.
            Err(_) => usage.files += MAX_FILES + 1,
        }
    }
    usage
}

/// Removes all that `folder` holds. Subfolders are moved up, not entered, so any depth works.
pub fn empty(folder: &Path) -> io::Result<()> {
    let open_up = |path: &Path| fs::set_permissions(path, Permissions::from_mode(0o700));
    open_up(folder)?;
    let mut pending = Vec::new();
    for entry in fs::read_dir(folder)? {
        pending.push(entry?.path());
    }
    while let Some(path) = pending.pop() {
        if !path.symlink_metadata()?.is_dir() {
            fs::remove_file(path)?;
            continue;
        }
        open_up(&path)?;
        for entry in fs::read_dir(&path)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                let raised = folder.join(format!("{:x}", fastrand::u128(..)));
                open_up(&entry.path())?;
                fs::rename(entry.path(), &raised)?;
                pending.push(raised);
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        fs::remove_dir(path)?;
    }
    Ok(())
}
