//! What the supervisor and the listener tell each other about a run, in a page that they share.
//! A program can't see it, since `exec` drops the mapping.

use std::io;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64};

use super::calls::Abi;
use super::gaps::Gap;

/// All zeros is a valid value.
pub struct Board {
    /// The run's number in the high half. In the low half is its first gap, or 0.
    run_and_gap: AtomicU64,
    tmp: AtomicU8,
    /// A signal interrupted a watched call before the listener had it.
    pub lost_call: Flag,
    /// The program has a signal handler without `SA_RESTART`. Only then can a lost call fail.
    pub has_interrupting_handler: Flag,
    /// The program is being killed, so it may not leave its process groups.
    pub ending: Flag,
    pub used_ipc: Flag,
    /// The user let the program write in the real `/dev/shm`.
    pub shm_is_granted: Flag,
}

pub struct Flag(AtomicBool);

impl Flag {
    pub fn get(&self) -> bool {
        self.0.load(SeqCst)
    }

    pub fn set(&self, value: bool) {
        self.0.store(value, SeqCst);
    }
}

/// What `/tmp` is to the running program.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tmp {
    /// The real one is granted, or a private one is mounted.
    Open,
    /// A private one is mounted when the program first makes a temporary file.
    OnDemand,
    /// The listener waits for that.
    Demanded,
    /// There can be no private one.
    Closed,
    /// The same, for a teacher's command, which is promised one.
    Missed,
}

/// Names a run, so that news of it can't be taken for news of the next.
#[derive(Clone, Copy)]
pub struct Run(u64);

const GAP_BITS: u64 = 0xFFFF_FFFF;

impl Board {
    /// It is shared with the children that are forked afterwards.
    pub fn new() -> io::Result<&'static Self> {
        let access = libc::PROT_READ | libc::PROT_WRITE;
        let kind = libc::MAP_SHARED | libc::MAP_ANONYMOUS;
        let anywhere = std::ptr::null_mut();
        // SAFETY: the mapping is new, zeroed and aligned, is never removed, and holds only atomics.
        unsafe {
            match libc::mmap(anywhere, size_of::<Self>(), access, kind, -1, 0) {
                libc::MAP_FAILED => Err(io::Error::last_os_error()),
                page => Ok(&*page.cast()),
            }
        }
    }

    pub fn begin_run(&self, tmp: Tmp) {
        let next = (self.run().0 | GAP_BITS).wrapping_add(1);
        self.run_and_gap.store(next, SeqCst);
        self.set_tmp(tmp);
        self.lost_call.set(false);
        self.has_interrupting_handler.set(false);
        self.ending.set(false);
        self.used_ipc.set(false);
    }

    pub fn run(&self) -> Run {
        Run(self.run_and_gap.load(SeqCst) & !GAP_BITS)
    }

    /// Does nothing if `run` is over, or has met a gap before.
    pub fn note_gap(&self, run: Run, gap: Gap, abi: Abi, call: u16) {
        let [low, high] = call.to_le_bytes();
        let note = u32::from_le_bytes([gap as u8 + 1, abi as u8, low, high]);
        let noted = run.0 | u64::from(note);
        _ = self
            .run_and_gap
            .compare_exchange(run.0, noted, SeqCst, SeqCst);
    }

    /// The run's first gap, and the name of the call that met it.
    pub fn gap(&self) -> Option<(Gap, &'static str)> {
        let [gap, abi, low, high, ..] = self.run_and_gap.load(SeqCst).to_le_bytes();
        let gap = Gap::ALL.into_iter().find(|&each| each as u8 + 1 == gap)?;
        let abi = Abi::ALL.iter().find(|&&each| each as u8 == abi)?;
        Some((gap, abi.name(u16::from_le_bytes([low, high]).into())?))
    }

    pub fn tmp(&self) -> Tmp {
        let stored = self.tmp.load(SeqCst);
        let all = [Tmp::OnDemand, Tmp::Demanded, Tmp::Closed, Tmp::Missed];
        let found = all.into_iter().find(|&each| each as u8 == stored);
        found.unwrap_or(Tmp::Open)
    }

    pub fn set_tmp(&self, tmp: Tmp) {
        self.tmp.store(tmp as u8, SeqCst);
    }
}
