//! Limits that the machine sets below ours. A failure that one of them may have caused is not the
//! program's.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::child::{OPEN_FILES, stack_for};
use super::system;
use crate::process::{Caps, Cause, End, Execution, Stop};
use crate::text::units::{MIB, size};

/// macOS allows about this much. Few programs need more, and those that do show it in their memory.
const AMPLE_STACK: u64 = 60 * MIB;
/// Runtimes reserve address space far beyond what they touch.
const SPARE_ADDRESSES: u64 = 4096 * MIB;
const AMPLE_PROCESSES: u64 = 4096;
/// For threads that came and went between samples, and for other workers' programs.
const UNSEEN_THREADS: u64 = 32;

const NO_MEMORY: &[&str] = &[
    "annot allocate",
    "bad_alloc",
    "MemoryError",
    "ut of memory",
    "not reserve",
    "failed to reserve",
    "allocation of",
];
const NO_PROCESS: &[&str] = &[
    "temporarily unavailable",
    "annot fork",
    "native thread",
    "start new thread",
    "pthread_create",
    "EAGAIN",
];
const NO_DISK: &[&str] = &["No space left", "quota exceeded"];

fn hard(resource: Resource) -> u64 {
    getrlimit(resource).maximum.unwrap_or(u64::MAX)
}

fn address_space() -> u64 {
    hard(Resource::As).min(hard(Resource::Data))
}

/// A soft limit is only the shell's default, and programs inherit ours.
pub fn lift_soft_limits() {
    // Each worker holds a dozen descriptors. macOS starts with room for 256, and refuses many more.
    let wanted =
        [Resource::As, Resource::Data, Resource::Nproc, Resource::Cpu].map(|one| (one, u64::MAX));
    for (resource, most) in wanted.into_iter().chain([(Resource::Nofile, 10_240)]) {
        let (limit, most) = (getrlimit(resource), hard(resource).min(most));
        if limit.current.is_some_and(|current| current < most) {
            _ = setrlimit(
                resource,
                Rlimit {
                    current: (most < u64::MAX).then_some(most),
                    ..limit
                },
            );
        }
    }
}

/// Each limit that could turn a verdict into `JE`, for a program with these caps.
pub fn low_limits(memory: u64, disk: u64) -> Vec<String> {
    let free =
        rustix::fs::statvfs(std::env::temp_dir()).map_or(0, |disk| super::scratch::room(&disk));
    let (stack, files) = (hard(Resource::Stack), hard(Resource::Nofile));
    let limits = [
        (stack < stack_for(memory), stack_limit()),
        (address_space() < u64::MAX, address_limit()),
        (process_limit().is_some(), process_text()),
        (hard(Resource::Fsize) < disk, file_size_limit()),
        (files < OPEN_FILES, open_files_limit()),
        (hard(Resource::Cpu) < u64::MAX, cpu_limit()),
        (
            free < disk,
            format!(
                "the temporary folder has {} free; free some space or set TMPDIR",
                size(free)
            ),
        ),
    ];
    limits
        .into_iter()
        .filter_map(|(low, text)| low.then_some(text))
        .collect()
}

/// A failure of our own, with the limits that may be behind it.
pub fn explain(problem: &str) -> std::io::Error {
    let limits = low_limits(0, MIB);
    std::io::Error::other(
        [problem.into()]
            .into_iter()
            .chain(limits)
            .collect::<Vec<_>>()
            .join("; "),
    )
}

/// Why a failure of `execution` may be the machine's.
pub fn shortage(execution: &Execution, caps: &Caps) -> Option<String> {
    if let Some(gap) = &execution.gap {
        return Some(gap.text.clone());
    }
    let says = |texts: &[&str]| execution.stderr.mentions_any(texts);
    let crashed = execution.stop.is_none() && execution.end != End::Exit(0);
    let cause = super::signals::cause_behind(&execution.end);
    if execution.starved {
        return Some("the machine was too busy to run it; try again, or lower -j".into());
    }
    if execution.stop != Some(Stop::Disk)
        && (execution.free_disk < MIB || execution.free_disk < caps.disk && says(NO_DISK))
    {
        return Some("the temporary folder is full; free some space or set TMPDIR".into());
    }
    if hard(Resource::Fsize) < caps.disk
        && (cause == Some(Cause::FileTooLarge) || says(&["File too large"]))
    {
        return Some(file_size_limit());
    }
    if execution.stop.is_some() {
        return None;
    }
    let stack = hard(Resource::Stack);
    let may_overflow =
        cause == Some(Cause::BadAccess) || crashed && says(&["overflowed its stack"]);
    if may_overflow && stack_may_be_short(stack, caps.stack, execution.memory) {
        return Some(stack_limit());
    }
    let cramped = address_space() < 4 * caps.memory + SPARE_ADDRESSES;
    if crashed && (cramped || address_space() < u64::MAX && (says(NO_MEMORY) || says(NO_PROCESS))) {
        return Some(address_limit());
    }
    if let Some((most, used)) = process_limit()
        && (most < used + execution.threads as u64 + UNSEEN_THREADS || says(NO_PROCESS))
    {
        return Some(process_text());
    }
    if hard(Resource::Nofile) < OPEN_FILES && says(&["Too many open files"]) {
        return Some(open_files_limit());
    }
    if cause.is_some() && execution.cpu.as_secs() + 1 >= hard(Resource::Cpu) {
        return Some(cpu_limit());
    }
    None
}

/// Whether a crash with `resident` bytes may have come of a stack that is limited to `most`.
fn stack_may_be_short(most: u64, wanted: u64, resident: u64) -> bool {
    // Deep recursion touches nearly every page on its way to the limit.
    most < stack_for(wanted) && (most < AMPLE_STACK || resident >= most - most / 8)
}

/// The most threads that we may have, and how many we have, where that is few.
fn process_limit() -> Option<(u64, u64)> {
    let by_user = Some(hard(Resource::Nproc)).filter(|&most| most < AMPLE_PROCESSES);
    let by_user = if rustix::process::getuid().is_root() {
        None
    } else {
        by_user
    };
    let number = |name| {
        std::fs::read_to_string(format!("/sys/fs/cgroup/pids.{name}"))
            .ok()?
            .trim()
            .parse()
            .ok()
    };
    let by_container = number("max")
        .filter(|&most| most < AMPLE_PROCESSES)
        .zip(number("current"));
    let limits = by_user
        .map(|most| (most, system::own_threads()))
        .into_iter()
        .chain(by_container);
    limits.min_by_key(|&(most, used)| most.saturating_sub(used))
}

/// How many processes the kernel has killed for want of memory, where it says.
pub fn out_of_memory_kills() -> Option<u64> {
    let counts = std::fs::read_to_string("/proc/vmstat").ok()?;
    counts
        .lines()
        .find_map(|line| line.strip_prefix("oom_kill ")?.parse().ok())
}

fn stack_limit() -> String {
    format!(
        "the stack is limited to {} by `ulimit -Hs`; raise that",
        size(hard(Resource::Stack))
    )
}

fn address_limit() -> String {
    format!(
        "address space is limited to {} by `ulimit -v` or `-d`; lift that",
        size(address_space())
    )
}

fn process_text() -> String {
    let (most, _) = process_limit().unwrap_or_default();
    format!(
        "processes and threads are limited to {most} by `ulimit -u` or the container; raise that"
    )
}

fn file_size_limit() -> String {
    format!(
        "a file is limited to {} by `ulimit -f`; lift that",
        size(hard(Resource::Fsize))
    )
}

fn open_files_limit() -> String {
    format!(
        "open files are limited to {} by `ulimit -Hn`; raise that to {OPEN_FILES}",
        hard(Resource::Nofile)
    )
}

fn cpu_limit() -> String {
    format!(
        "CPU time is limited to {} s by `ulimit -t`; lift that",
        hard(Resource::Cpu)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_stack_that_may_have_run_out_is_blamed() {
        let macos = 65_520 << 10;
        let table = [
            (macos, 512, 40, false),
            (macos, 512, 64, true),
            (macos, 32, 64, false),
            (8 * MIB, 512, 2, true),
            (u64::MAX, 512, 500, false),
        ];
        for (most, wanted, resident, is_blamed) in table {
            let found = stack_may_be_short(most, wanted * MIB, resident * MIB);
            assert_eq!(found, is_blamed, "{most} {wanted} {resident}");
        }
    }
}
