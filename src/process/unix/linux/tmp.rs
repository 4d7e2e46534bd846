//! A `/tmp` of a program's own, for tests that write there by name.

use std::fs::File;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::mount::{MountFlags, UnmountFlags, mount_bind, mount_remount, unmount};

use super::kernel::path_of;
use crate::process::Access;
use crate::process::copy::{make_folder, put_file};

pub const TMP: &str = "/tmp";

/// Mounts `own` over `/tmp`, and brings back the granted paths that this hides.
pub fn cover(own: &Path, hidden: &[(PathBuf, Access)]) -> io::Result<()> {
    let open = |path: &Path| {
        File::options()
            .read(true)
            .custom_flags(libc::O_PATH)
            .open(path)
    };
    let sources = hidden
        .iter()
        .map(|(path, _)| open(path))
        .collect::<io::Result<Vec<_>>>()?;
    mount_bind(own, TMP)?;
    for ((path, access), source) in hidden.iter().zip(sources) {
        let name = path.strip_prefix(TMP).unwrap_or(path);
        match source.metadata()?.is_dir() {
            true => _ = make_folder(TMP.as_ref(), name)?,
            false => put_file(TMP.as_ref(), name, &Default::default())?,
        }
        mount_bind(path_of(&source), path)?;
        // The right to write in `/tmp` reaches all that is mounted below it.
        if *access != Access::Write {
            let locked =
                StatVfsMountFlags::NOSUID | StatVfsMountFlags::NODEV | StatVfsMountFlags::NOEXEC;
            let kept = MountFlags::from_bits_retain((statvfs(path)?.f_flag & locked).bits() as u32);
            mount_remount(path, kept | MountFlags::BIND | MountFlags::RDONLY, "")?;
        }
    }
    Ok(())
}

pub fn uncover() -> io::Result<()> {
    Ok(unmount(TMP, UnmountFlags::DETACH)?)
}

/// The outermost of the `grants` that lie in `/tmp`, unless `/tmp` itself is granted.
pub fn hidden_among<'a>(
    grants: impl Iterator<Item = (&'a Path, Access)>,
) -> Option<Vec<(PathBuf, Access)>> {
    let mut hidden: Vec<(PathBuf, Access)> = Vec::new();
    // A folder that may only be listed holds secrets.
    let mut grants: Vec<_> = grants
        .filter(|(path, access)| *access != Access::List && path.exists())
        .collect();
    grants.sort();
    for (path, access) in grants {
        if Path::new(TMP).starts_with(path) {
            return None;
        }
        if path.starts_with(TMP)
            && !hidden
                .last()
                .is_some_and(|(above, _)| path.starts_with(above))
        {
            hidden.push((path.into(), access));
        }
    }
    Some(hidden)
}
