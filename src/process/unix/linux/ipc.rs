//! System V's shared memory, semaphores and messages, in the supervisor's own IPC namespace.

use std::{fs, io};

/// About what the kernel spends on one message or semaphore.
const OVERHEAD: u64 = 64;

/// All the memory that they hold, attached or not.
pub fn memory() -> u64 {
    let items = total("msg", "qnum") + total("sem", "nsems");
    total("shm", "rss") + total("msg", "cbytes") + items * OVERHEAD
}

/// The sum of a column, in one of the kernel's tables.
fn total(table: &str, column: &str) -> u64 {
    let text = fs::read_to_string(format!("/proc/sysvipc/{table}")).unwrap_or_default();
    let mut rows = text.lines().map(str::split_whitespace);
    let position = rows
        .next()
        .and_then(|mut titles| titles.position(|title| title == column));
    rows.filter_map(|mut row| row.nth(position?)?.parse::<u64>().ok())
        .sum()
}

/// They outlive their makers, so the next program gets a new namespace.
pub fn discard() -> io::Result<()> {
    // SAFETY: the call reads no memory, and this flag leaves descriptors and mappings alone.
    match unsafe { libc::unshare(libc::CLONE_NEWIPC) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
