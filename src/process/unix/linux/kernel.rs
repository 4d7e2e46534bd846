//! Small things that Linux does in its own way.

use std::fs::{self, File};
use std::io::{self, PipeReader};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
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

pub fn path_of(fd: &impl AsRawFd) -> PathBuf {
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

/// How long the calling thread has waited for a core.
pub fn time_queued() -> Duration {
    let figures = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    Duration::from_nanos(
        figures
            .split_whitespace()
            .nth(1)
            .and_then(|ns| ns.parse().ok())
            .unwrap_or(0),
    )
}

/// All of this user's, which is what `ulimit -u` counts.
pub fn own_threads() -> u64 {
    let user = rustix::process::getuid().as_raw();
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes =
        entries.filter(|entry| entry.file_name().as_encoded_bytes()[0].is_ascii_digit());
    let own = processes.filter(|entry| entry.metadata().is_ok_and(|folder| folder.uid() == user));
    own.flat_map(|entry| fs::read_dir(entry.path().join("task")))
        .flatten()
        .count() as u64
}

/// The bytes in a `/proc` line such as `Pss:  12 kB`.
pub fn kib_field(text: &str, name: &str) -> Option<u64> {
    let value = text.lines().find_map(|line| line.strip_prefix(name))?;
    Some(value.split_whitespace().next()?.parse::<u64>().ok()? << 10)
}
