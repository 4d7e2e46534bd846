//! Small things that Linux does in its own way.

use std::fs::{self, File};
use std::io::{self, PipeReader};
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

use crate::text::Blob;

/// How often a running program is sampled.
pub const TICK: Duration = Duration::from_millis(10);

/// Still right when the binary is replaced during a run.
pub fn own_binary() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

/// A path to a folder that may exist only in another mount namespace.
pub fn reach(_folder: &Path, fd: &OwnedFd) -> PathBuf {
    path_of(fd)
}

fn path_of(fd: &impl AsRawFd) -> PathBuf {
    format!("/proc/self/fd/{}", fd.as_raw_fd()).into()
}

/// A file that can be read, mapped and reopened, but never changed.
pub fn sealed(bytes: &Blob) -> io::Result<File> {
    let mut file = File::from(memfd_create(
        "input",
        MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING,
    )?);
    bytes.write_to(&mut file)?;
    fcntl_add_seals(
        &file,
        SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
    )?;
    // Before Linux 6.7, a sealed file can be mapped as shared only through a read-only descriptor.
    File::open(path_of(&file))
}

/// Fewer, larger reads for a program that prints a lot.
pub fn widen(pipe: &PipeReader) {
    _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

pub fn available_memory() -> Option<u64> {
    let machine = kib_field(&fs::read_to_string("/proc/meminfo").ok()?, "MemAvailable:")?;
    let container = [
        "/sys/fs/cgroup/memory.max",
        "/sys/fs/cgroup/memory/memory.limit_in_bytes",
    ];
    let limits = container
        .into_iter()
        .filter_map(|path| fs::read_to_string(path).ok()?.trim().parse().ok());
    Some(limits.fold(machine, u64::min))
}

/// The bytes in a `/proc` line such as `Pss:  12 kB`.
pub fn kib_field(text: &str, name: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(name))?;
    Some(value.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}
