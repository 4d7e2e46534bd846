//! The folder that a program may write in, which it may leave in any state.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use rustix::fs::{StatVfs, statvfs};

use crate::process::MAX_FILES;

/// Under a supervisor's root: the program's folder, its `TMPDIR`, and what it sees as `/dev/shm` and as `/tmp`.
pub const WORK: &str = "work";
pub const TMPDIR: &str = "temp";
pub const SHARED_MEMORY: &str = "shm";
pub const TMP: &str = "tmp";
pub const ALL: [&str; 4] = [WORK, TMPDIR, SHARED_MEMORY, TMP];

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub bytes: u64,
    pub files: u64,
    /// The room that is left on its disk.
    pub free: u64,
}

pub fn room(disk: &StatVfs) -> u64 {
    let out_of_inodes = disk.f_files > 0 && disk.f_favail == 0;
    // Some file systems tell no sizes at all.
    match disk.f_blocks {
        0 => u64::MAX,
        _ if out_of_inodes => 0,
        _ => disk.f_bavail.saturating_mul(disk.f_frsize),
    }
}

/// With `unconfined`, a closed folder is opened up. A confined program could swap in a link meanwhile,
/// and so have us change a mode that it may not.
pub fn measure(root: &Path, unconfined: bool) -> Usage {
    let free = statvfs(root).map_or(u64::MAX, |disk| room(&disk));
    let mut usage = Usage {
        free,
        ..Usage::default()
    };
    let mut pending = ALL.map(|name| root.join(name)).to_vec();
    while usage.files <= MAX_FILES
        && let Some(folder) = pending.pop()
    {
        let listing = fs::read_dir(&folder).or_else(|error| match unconfined {
            true => open_up(&folder).and_then(|()| fs::read_dir(&folder)),
            false => Err(error),
        });
        match listing {
            Ok(entries) => {
                for (entry, file) in entries
                    .flatten()
                    .filter_map(|entry| Some((entry.path(), entry.metadata().ok()?)))
                {
                    usage.files += 1;
                    usage.bytes += file.blocks() * 512;
                    if file.is_dir() {
                        pending.push(entry);
                    }
                }
            }
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) => {}
            // A folder that is too deep or closed to look into could hide anything.
            Err(_) => usage.files += MAX_FILES + 1,
        }
    }
    usage
}

/// Removes all that `folder` holds. Subfolders are moved up, not entered, so any depth works.
pub fn empty(folder: &Path) -> io::Result<()> {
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

fn open_up(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, Permissions::from_mode(0o700))
}
