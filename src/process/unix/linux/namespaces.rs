//! A private view of processes, the network and the scratch folder, made once a supervisor.

use std::fs;
use std::io::{self, Read, Write};
use std::os::fd::AsRawFd;
use std::path::Path;

use rustix::mount::{MountFlags, MountPropagationFlags, mount, mount_change};
use rustix::net::{AddressFamily, SocketType, socket};
use rustix::process::{Gid, Pid, Uid, WaitOptions, getegid, geteuid, waitpid};

/// Settings of the private network, under `/proc/sys/net/ipv4`.
const NETWORK_SETTINGS: &[(&str, &str)] = &[
    // A closed connection must not keep the next program from its port.
    ("tcp_max_tw_buckets", "0"),
    // Larger buffers would hold more than is counted for a socket.
    ("tcp_rmem", "4096 131072 131072"),
    ("tcp_wmem", "4096 131072 131072"),
];

const ALL_BUT_NETWORK: i32 =
    libc::CLONE_NEWUSER | libc::CLONE_NEWPID | libc::CLONE_NEWNS | libc::CLONE_NEWIPC;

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

/// As `fork`, into a full set of working namespaces, with a private mount at `root`.
/// If `online`, the network stays the machine's.
pub fn fork_into_new(root: &Path, online: bool) -> io::Result<Option<Pid>> {
    let network = if online { 0 } else { libc::CLONE_NEWNET };
    let (user, group) = (geteuid(), getegid());
    let (mut complaints, mut complain) = io::pipe()?;
    let Some(pid) = fork(ALL_BUT_NETWORK | network)? else {
        if let Err(error) = settle_in(user, group, root, online) {
            _ = write!(complain, "{error}");
            std::process::exit(1);
        }
        return Ok(None);
    };
    drop(complain);
    let mut complaint = String::new();
    _ = complaints.read_to_string(&mut complaint);
    if complaint.is_empty() {
        return Ok(Some(pid));
    }
    waitpid(Some(pid), WaitOptions::empty())?;
    Err(io::Error::other(complaint))
}

/// Ubuntu lets anyone make a user namespace and then refuses these steps, so they are the real probe.
fn settle_in(user: Uid, group: Gid, root: &Path, online: bool) -> io::Result<()> {
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{0} {0} 1", user.as_raw()))?;
    fs::write("/proc/self/gid_map", format!("{0} {0} 1", group.as_raw()))?;
    mount_change(
        "/",
        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
    )?;
    let plain = MountFlags::NOSUID | MountFlags::NODEV;
    mount("proc", "/proc", "proc", plain | MountFlags::NOEXEC, None)?;
    mount("tmpfs", root, "tmpfs", plain, c"mode=0700")?;
    if online { Ok(()) } else { start_loopback() }
}

fn start_loopback() -> io::Result<()> {
    for (name, value) in NETWORK_SETTINGS {
        _ = fs::write(Path::new("/proc/sys/net/ipv4").join(name), value);
    }
    let socket = socket(AddressFamily::INET, SocketType::DGRAM, None)?;
    // SAFETY: all zeros is a valid request, and the call only reads it.
    let result = unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&[b'l' as _, b'o' as _]);
        request.ifr_ifru.ifru_flags = (libc::IFF_UP | libc::IFF_LOOPBACK) as _;
        libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request)
    };
    if result < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}
