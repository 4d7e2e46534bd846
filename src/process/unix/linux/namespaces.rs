//! A private view of processes, the network and the scratch folder, made once a supervisor.

use std::path::Path;
use std::{fs, io};

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_change};
use rustix::process::{Gid, Pid, Uid};

pub const ALL: i32 = libc::CLONE_NEWUSER
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC;

/// As `fork`, into new `namespaces`. The child gets `None`.
pub fn fork(namespaces: i32) -> io::Result<Option<Pid>> {
    // SAFETY: with no stack given, `clone` copies the process as `fork` does. The caller has one
    // thread, so no lock is held by a thread that the child lacks.
    let pid = unsafe {
        libc::syscall(
            libc::SYS_clone,
            (namespaces | libc::SIGCHLD) as libc::c_ulong,
            0,
            0,
            0,
            0,
        )
    };
    if pid < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(Pid::from_raw(pid as i32))
    }
}

/// Ubuntu lets anyone make a user namespace and then refuses these steps, so they are the real probe.
pub fn settle_in(user: Uid, group: Gid, root: &Path) -> io::Result<()> {
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{0} {0} 1", user.as_raw()))?;
    fs::write("/proc/self/gid_map", format!("{0} {0} 1", group.as_raw()))?;
    mount_change(
        "/",
        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
    )?;
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount("proc", "/proc", "proc", plain | MountFlags::NOEXEC, None)?;
    Ok(mount("tmpfs", root, "tmpfs", plain, c"mode=0700")?)
}
