//! A `/tmp` and a `/dev/shm` of a program's own, mounted over the real ones.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use rustix::fs::{StatVfsMountFlags, statvfs};
use rustix::mount::{MountFlags, UnmountFlags, mount_bind, mount_move, mount_remount, unmount};

use super::kernel::path_of;
use crate::process::Access;
use crate::process::copy::{make_folder, put_file};
use crate::process::platform::scratch;

pub const TMP: &str = "/tmp";
pub const DEV_SHM: &str = "/dev/shm";

pub struct Mounts {
    root: PathBuf,
    /// The grants that a private `/tmp` would hide. `None` if `/tmp` itself is granted.
    below_tmp: Option<Vec<(PathBuf, Access)>>,
    tmp_is_covered: bool,
    shm_is_covered: bool,
}

impl Mounts {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.into(),
            below_tmp: None,
            tmp_is_covered: false,
            shm_is_covered: false,
        }
    }

    /// Gets ready for a program with these grants. Our folders must hide nothing that was granted.
    pub fn plan(&mut self, grants: &[(PathBuf, Access)]) -> io::Result<()> {
        let wants_shm = !grants.iter().any(|(path, _)| path.starts_with(DEV_SHM));
        if wants_shm && !self.shm_is_covered {
            let own = self.root.join(scratch::SHARED_MEMORY);
            self.shm_is_covered = mount_bind(own, DEV_SHM).is_ok();
        } else if self.shm_is_covered && !wants_shm {
            unmount(DEV_SHM, UnmountFlags::DETACH)?;
            self.shm_is_covered = false;
        }
        self.below_tmp = hidden_among(grants);
        Ok(())
    }

    pub fn can_cover_tmp(&self) -> bool {
        self.below_tmp.is_some()
    }

    /// Mounts our folder over `/tmp`, and brings back the granted paths that this hides.
    pub fn cover_tmp(&mut self) -> io::Result<()> {
        let (Some(hidden), false) = (&self.below_tmp, self.tmp_is_covered) else {
            return Ok(());
        };
        let mut options = File::options();
        options.read(true).custom_flags(libc::O_PATH);
        let sources = hidden
            .iter()
            .map(|(path, _)| options.open(path))
            .collect::<io::Result<Vec<_>>>()?;
        // The program may be running, so the whole is put together out of its reach, and then moved.
        let own = self.root.join(scratch::TMP);
        mount_bind(&own, &own)?;
        for ((path, access), source) in hidden.iter().zip(sources) {
            let name = path.strip_prefix(TMP).unwrap_or(path);
            bring_back(&source, &own, name, *access)?;
        }
        fs::set_permissions(&own, Permissions::from_mode(0o700))?;
        mount_move(&own, TMP)?;
        self.tmp_is_covered = true;
        Ok(())
    }

    /// Keeps a program out of our folder until it is mounted. It could otherwise swap a name there
    /// for a link, or write to a granted path before that is made read-only.
    pub fn lock_tmp(&self) -> io::Result<()> {
        let own = self.root.join(scratch::TMP);
        if own.metadata()?.permissions().mode() & 0o777 != 0 {
            fs::set_permissions(own, Permissions::from_mode(0o000))?;
        }
        Ok(())
    }

    pub fn uncover_tmp(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.tmp_is_covered) {
            unmount(TMP, UnmountFlags::DETACH)?;
        }
        Ok(())
    }
}

/// Mounts `source` as `name` in `folder`.
fn bring_back(source: &File, folder: &Path, name: &Path, access: Access) -> io::Result<()> {
    match source.metadata()?.is_dir() {
        true => _ = make_folder(folder, name)?,
        false => put_file(folder, name, &Default::default())?,
    }
    let path = folder.join(name);
    mount_bind(path_of(source), &path)?;
    // The right to write in `/tmp` reaches all that is mounted below it.
    if access != Access::Write {
        let locked =
            StatVfsMountFlags::NOSUID | StatVfsMountFlags::NODEV | StatVfsMountFlags::NOEXEC;
        let kept = MountFlags::from_bits_retain((statvfs(&path)?.f_flag & locked).bits() as u32);
        mount_remount(&path, kept | MountFlags::BIND | MountFlags::RDONLY, "")?;
    }
    Ok(())
}

/// The outermost of the `grants` that lie in `/tmp`, unless `/tmp` itself is granted.
fn hidden_among(grants: &[(PathBuf, Access)]) -> Option<Vec<(PathBuf, Access)>> {
    let mut hidden: Vec<(PathBuf, Access)> = Vec::new();
    // A folder that may only be listed holds secrets.
    let mut grants: Vec<_> = grants
        .iter()
        .filter(|(_, access)| *access != Access::List)
        .collect();
    grants.sort();
    for (path, access) in grants {
        if Path::new(TMP).starts_with(path) {
            return None;
        }
        let is_within_last = hidden
            .last()
            .is_some_and(|(above, _)| path.starts_with(above));
        if path.starts_with(TMP) && !is_within_last && path.exists() {
            hidden.push((path.clone(), *access));
        }
    }
    Some(hidden)
}
