//! Finds and kills a program's processes where nothing adopts orphans: they are those in the
//! supervisor's session, their descendants, and whichever an earlier sample found so.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

use crate::process::platform::child::{self, Process, Reaped};

/// Each round kills all that it finds, so only a program that forks as fast outlasts these.
const MOST_ROUNDS: usize = 100;

thread_local! {
    static SESSION: Cell<Option<Pid>> = const { Cell::new(None) };
    /// With its start time, so that a reused id is not taken for the same process.
    static KNOWN: RefCell<HashSet<(sysinfo::Pid, u64)>> = RefCell::default();
}

pub fn follow(session: Pid) {
    SESSION.set(Some(session));
}

fn members() -> Vec<Process> {
    let session = SESSION
        .get()
        .map(|pid| sysinfo::Pid::from_u32(pid.as_raw_pid() as u32));
    let mut system = System::new();
    let wanted = ProcessRefreshKind::nothing()
        .without_tasks()
        .with_cpu()
        .with_memory();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
    let name = |process: &sysinfo::Process| (process.pid(), process.start_time());
    KNOWN.with_borrow_mut(|known| {
        let is_ours = |process: &sysinfo::Process| {
            let line =
                std::iter::successors(Some(process), |process| system.process(process.parent()?));
            line.take(64).any(|one| {
                known.contains(&name(one)) || session.is_some() && one.session_id() == session
            })
        };
        let others = system
            .processes()
            .values()
            .filter(|process| Some(process.pid()) != session);
        let ours: Vec<_> = others.filter(|process| is_ours(process)).collect();
        *known = ours.iter().map(|process| name(process)).collect();
        ours.into_iter()
            .filter(|process| process.status() != ProcessStatus::Zombie)
            .filter_map(measure)
            .collect()
    })
}

fn measure(process: &sysinfo::Process) -> Option<Process> {
    Some(Process {
        pid: Pid::from_raw(process.pid().as_u32() as i32)?,
        cpu: Duration::from_millis(process.accumulated_cpu_time()),
        children_cpu: Duration::ZERO,
        memory: process.memory(),
        runnable: process.status() == ProcessStatus::Run,
        blocked: false,
        threads: Vec::new(),
    })
}

pub fn descendants(most: usize) -> Vec<Process> {
    members().into_iter().take(most).collect()
}

/// With no `group`, the caller is the supervisor's parent, and clears the whole session.
pub fn kill_descendants(group: Option<Pid>, mut each: impl FnMut(Reaped)) {
    group.inspect(|&group| _ = kill_process_group(group, Signal::KILL));
    // A program too quick to be sampled is spared the cost of a search.
    let searched = group.is_none() || KNOWN.with_borrow(|known| !known.is_empty());
    for left in std::iter::repeat_with(members).take(if searched { MOST_ROUNDS } else { 0 }) {
        if left.is_empty() {
            break;
        }
        left.iter()
            .for_each(|process| _ = kill_process(process.pid, Signal::KILL));
    }
    KNOWN.take();
    loop {
        match child::wait(0) {
            Ok(reaped) => reaped.into_iter().for_each(&mut each),
            Err(Errno::INTR) => {}
            Err(_) => return,
        }
    }
}
