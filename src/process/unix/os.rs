//! Small questions to the operating system, for layers that must not know which one it is.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

pub use super::files::{is_native, spawn};
pub use super::machine::{lift_soft_limits, low_limits, out_of_memory_kills, shortage};
pub use super::paste::Keyboard;
pub use super::signals::{cause_behind, meaning_of};
pub use super::system::{SYSTEM_PATHS, available_memory};

pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Opens a file that a program left. A link or a FIFO there must not lead us elsewhere or hang us.
pub fn open_left_file(path: &Path) -> Option<File> {
    let file = File::options()
        .read(true)
        .custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK)
        .open(path)
        .ok()?;
    file.metadata().ok()?.is_file().then_some(file)
}

pub fn thread_cpu_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime)
        .try_into()
        .unwrap_or_default()
}

/// Changes with every write to a file, even one that puts its bytes and its date back.
pub fn stamp(path: &Path) -> Option<[i64; 4]> {
    let file = fs::metadata(path).ok()?;
    Some([
        file.ino() as i64,
        file.len() as i64,
        file.ctime(),
        file.ctime_nsec(),
    ])
}

/// A temporary folder that other users can't look into.
pub fn private_folder() -> io::Result<tempfile::TempDir> {
    tempfile::Builder::new()
        .prefix("harness-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir()
}

/// Starts a command that neither our end nor Ctrl-C stops.
pub fn detach(command: &mut std::process::Command) -> io::Result<()> {
    let mut child = spawn(std::os::unix::process::CommandExt::process_group(
        command, 0,
    ))?;
    std::thread::Builder::new()
        .spawn(move || child.wait())
        .map(drop)
}

pub fn measures_cpu() -> bool {
    true
}

/// Marks a folder as used just now.
pub fn touch(folder: &Path) -> io::Result<()> {
    File::open(folder)?.set_modified(std::time::SystemTime::now())
}

/// The executable that `name` stands for, given a search for any name.
pub fn find_tool(name: &str, search: impl Fn(&str) -> Option<PathBuf>) -> Option<PathBuf> {
    search(name)
}
