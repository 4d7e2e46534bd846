//! Finds, measures, kills and reaps this process's descendants.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;
use std::{fs, io};

use rustix::io::Errno;
use rustix::process::{
    Pid, Signal, getpgid, getpid, kill_process, kill_process_group, set_child_subreaper,
};

use crate::process::MAX_THREADS;
use crate::process::platform::child::{Process, Reaped, wait};

pub fn adopt_orphans() -> io::Result<()> {
    // Numbers from another namespace's `/proc` would name strangers.
    if fs::read_link("/proc/self").ok() != Some(getpid().as_raw_pid().to_string().into()) {
        return Err(io::Error::other(
            "/proc does not show this process; mount a /proc for its pid namespace",
        ));
    }
    Ok(set_child_subreaper(Some(getpid()))?)
}

/// Returns once no descendant is left.
pub fn kill_descendants(mut group: Option<Pid>, mut each: impl FnMut(Reaped)) {
    loop {
        match wait(libc::WNOHANG) {
            Ok(Some(reaped)) => each(reaped),
            Err(Errno::CHILD) => return,
            _ => {
                kill_round(group.take());
                if let Ok(Some(reaped)) = wait(0) {
                    each(reaped);
                }
            }
        }
    }
}

fn kill_round(group: Option<Pid>) {
    if getpid().is_init() {
        // SAFETY: a plain system call. We are the first process of a pid namespace of our own
        // making, so it reaches our descendants alone, and all of them at once.
        unsafe { libc::kill(-1, libc::SIGKILL) };
        return;
    }
    if let Some(group) = group {
        _ = kill_process_group(group, Signal::KILL);
    }
    // Only our own children's ids can't be reused under us. Theirs come to us as they die.
    let own_group = getpgid(None);
    for child in children(getpid(), &[getpid()]) {
        // One signal ends a whole group, however fast its members fork.
        if let Ok(group) = getpgid(Some(child))
            && own_group.is_ok_and(|own| own != group)
        {
            _ = kill_process_group(group, Signal::KILL);
        }
        _ = kill_process(child, Signal::KILL);
    }
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

fn numbered(folder: &str) -> Vec<Pid> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|entry| parse_pid(entry.file_name().to_str()?))
        .collect()
}

fn read(pid: Pid, file: &str) -> String {
    let bytes = fs::read(format!("/proc/{}/{file}", pid.as_raw_pid())).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Field `number` of `stat`, as `proc_pid_stat(5)` counts them. The name before them may hold anything.
fn field(stat: &str, number: usize) -> Option<&str> {
    stat.rsplit_once(')')?.1.split_whitespace().nth(number - 3)
}

fn children(parent: Pid, threads: &[Pid]) -> Vec<Pid> {
    static LISTED: LazyLock<bool> =
        LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if !*LISTED {
        let is_child = |&pid: &Pid| parent_of(pid) == Some(Some(parent));
        return numbered("/proc").into_iter().filter(is_child).collect();
    }
    let lists = threads
        .iter()
        .map(|thread| read(parent, &format!("task/{}/children", thread.as_raw_pid())));
    lists
        .flat_map(|list| {
            list.split_whitespace()
                .filter_map(parse_pid)
                .collect::<Vec<_>>()
        })
        .collect()
}

/// The outer `None` means that the process can't be seen, and the inner that it has no parent.
pub fn parent_of(pid: Pid) -> Option<Option<Pid>> {
    field(&read(pid, "stat"), 4).map(parse_pid)
}

fn threads_of(pid: Pid) -> Vec<Pid> {
    numbered(&format!("/proc/{}/task", pid.as_raw_pid()))
}

pub fn descendant_ids(ancestor: Pid) -> Vec<Pid> {
    let mut pending = vec![ancestor];
    let mut found = Vec::new();
    while found.len() <= MAX_THREADS
        && let Some(pid) = pending.pop()
    {
        let below = children(pid, &threads_of(pid));
        pending.extend(&below);
        found.extend(below);
    }
    found
}

/// Parents come first, so a child that is reaped meanwhile is missed, never counted twice.
pub fn descendants(most: usize) -> Vec<Process> {
    let mut pending = children(getpid(), &[getpid()]);
    let mut tree: Vec<Process> = Vec::new();
    while tree.len() < most
        && let Some(pid) = pending.pop()
    {
        let threads = threads_of(pid);
        if tree.iter().all(|seen| seen.pid != pid) {
            tree.extend(measure(pid, &threads));
            pending.extend(children(pid, &threads));
        }
    }
    tree
}

fn measure(pid: Pid, threads: &[Pid]) -> Option<Process> {
    let stat = read(pid, "stat");
    let number = |stat: &str, at| field(stat, at)?.parse::<u64>().ok();
    let ticks = |at| {
        let ticks = number(&stat, at)? + number(&stat, at + 1)?;
        Some(Duration::from_millis(
            ticks * 1000 / rustix::param::clock_ticks_per_second(),
        ))
    };
    let of_thread = |thread: &Pid, file| read(pid, &format!("task/{}/{file}", thread.as_raw_pid()));
    let state = field(&stat, 3)?;
    // A main thread that has ended shows no memory, though the others go on.
    let pages = if state == "Z" {
        number(&of_thread(threads.last()?, "stat"), 24)
    } else {
        number(&stat, 24)
    };
    let queued = |thread| {
        of_thread(thread, "schedstat")
            .split_whitespace()
            .nth(1)?
            .parse()
            .ok()
    };
    Some(Process {
        pid,
        cpu: exact_cpu(pid).or(ticks(14))?,
        children_cpu: ticks(16)?,
        memory: pages.unwrap_or(0) * rustix::param::page_size() as u64,
        runnable: state == "R",
        blocked: state == "D",
        threads: threads
            .iter()
            .map(|thread| (*thread, Duration::from_nanos(queued(thread).unwrap_or(0))))
            .collect(),
    })
}

/// `stat` counts in ticks, which is nothing for a child that lives a few milliseconds.
fn exact_cpu(pid: Pid) -> Option<Duration> {
    let (mut clock, mut time) = (
        0,
        libc::timespec {
            tv_sec: 0,
            tv_nsec: 0,
        },
    );
    // SAFETY: both pointers are to locals that outlive the calls.
    let known = unsafe {
        libc::clock_getcpuclockid(pid.as_raw_pid(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Resident memory, with each shared page divided among those who share it.
pub fn proportional_memory(process: &Process) -> u64 {
    match fs::read_to_string(format!("/proc/{}/smaps_rollup", process.pid.as_raw_pid())) {
        Ok(text) => super::kernel::kib_field(&text, "Pss:").unwrap_or(0),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => process.memory,
        // It has ended since, and its pages may now count for others.
        Err(_) => 0,
    }
}

/// The disk space of files on `device` that are deleted but still held open.
pub fn nameless_bytes(tree: &[Process], device: u64) -> u64 {
    let fds = tree
        .iter()
        .flat_map(|process| fs::read_dir(format!("/proc/{}/fd", process.pid.as_raw_pid())));
    let files = fds
        .flatten()
        .flatten()
        .filter_map(|fd| fs::metadata(fd.path()).ok());
    let nameless = files.filter(|file| file.is_file() && file.nlink() == 0 && file.dev() == device);
    let by_inode: std::collections::HashMap<_, _> = nameless
        .map(|file| (file.ino(), file.blocks() * 512))
        .collect();
    by_inode.values().sum()
}
