//! Adds up the time and memory of a process tree, from samples and from the ends of its members.

use std::collections::HashMap;
use std::time::Duration;

use rustix::process::Pid;

use super::child::{Process, Reaped};
use super::system::{self, HiddenMemory};

/// What the kernel's clock ticks may have rounded away.
const ROUNDING: Duration = Duration::from_millis(20);

/// The latest figure for each process or thread, living or gone, and their sum.
#[derive(Default)]
struct Tally {
    each: HashMap<Pid, Duration>,
    sum: Duration,
}

impl Tally {
    fn set(&mut self, pid: Pid, time: Duration) {
        let before = self.each.insert(pid, time).unwrap_or_default();
        // A smaller figure is that of a new process with an old id.
        self.sum += time.checked_sub(before).unwrap_or(time);
    }
}

#[derive(Default)]
pub struct Meter {
    reaped_cpu: Duration,
    sampled_cpu: Duration,
    /// A child that nobody waits for leaves no other trace.
    seen_cpu: Tally,
    /// Such children have come and gone.
    pub losing_children: bool,
    /// Time spent waiting for a core.
    queued: Tally,
    pub memory: u64,
    last_shared_memory: u64,
    hidden: HiddenMemory,
    samples: u64,
}

impl Meter {
    pub fn cpu(&self) -> Duration {
        self.reaped_cpu.max(self.sampled_cpu)
    }

    pub fn queued(&self) -> Duration {
        self.queued.sum
    }

    pub fn count(&mut self, reaped: &Reaped) {
        self.reaped_cpu += reaped.cpu;
        self.memory = self.memory.max(reaped.memory);
    }

    /// `in_stores` is memory that the kernel keeps for the program, apart from its processes.
    pub fn sample(&mut self, tree: &[Process], in_stores: u64, memory_cap: u64) {
        self.samples += 1;
        let mut collected = self.reaped_cpu;
        for process in tree {
            collected += process.cpu + process.children_cpu;
            self.seen_cpu.set(process.pid, process.cpu);
            process
                .threads
                .iter()
                .for_each(|&(thread, queued)| self.queued.set(thread, queued));
        }
        self.losing_children = self.seen_cpu.sum > collected + ROUNDING;
        self.sampled_cpu = self.sampled_cpu.max(collected).max(self.seen_cpu.sum);
        let now = self.resident(tree, memory_cap) + self.hidden.measure(tree) + in_stores;
        self.memory = self.memory.max(now);
    }

    fn resident(&mut self, tree: &[Process], cap: u64) -> u64 {
        let each = tree.iter().map(|process| process.memory);
        let (largest, summed) = (each.clone().max().unwrap_or(0), each.sum::<u64>());
        // The sum counts shared pages twice. The true figure is slow to get, so ask only when it matters.
        let matters =
            summed > self.memory.max(largest) && (summed > cap || self.samples.is_multiple_of(5));
        if !matters {
            return largest;
        }
        let shared = tree.iter().map(system::proportional_memory).sum();
        let before = std::mem::replace(&mut self.last_shared_memory, shared);
        // During a `vfork` two processes show the same memory in full.
        let in_vfork = tree.iter().any(|process| process.blocked);
        largest.max(if in_vfork { shared.min(before) } else { shared })
    }
}
