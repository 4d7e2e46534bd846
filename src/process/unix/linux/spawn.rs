//! Starts a program the way `vfork` does, without copying the supervisor.

use std::convert::Infallible;
use std::ffi::{CStr, c_int, c_void};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd};

use super::files::Ruleset;
use super::filter::Filter;
use super::rules::OWN_PID;
use crate::process::Caps;
use crate::process::platform::child;
use rustix::process::{
    Pid, Signal, WaitOptions, chdir, getpid, set_parent_process_death_signal, setsid, waitpid,
};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

pub struct Spawn<'a> {
    pub exec: &'a dyn Fn() -> io::Error,
    pub folder: &'a CStr,
    pub stdio: &'a [OwnedFd; 3],
    pub caps: &'a Caps,
    pub ruleset: Option<&'a Ruleset>,
    pub filter: Filter,
    /// Gives up root's capabilities.
    pub powerless: bool,
}

/// Shared with the child, which runs in our memory while we are suspended.
struct Shared<'a> {
    spawn: Spawn<'a>,

    failure: Option<io::Error>,
}

impl Spawn<'_> {
    pub fn start(self) -> io::Result<Pid> {
        let mut shared = Shared {
            spawn: self,
            failure: None,
        };
        let mut stack = [MaybeUninit::<u128>::uninit(); 2048];
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: CLONE_VFORK suspends this, the only thread, until the child has exec'd or exited,
        // so it has `shared` and the aligned `stack` to itself while both are alive.
        let pid = unsafe {
            libc::clone(
                in_child,
                stack.as_mut_ptr_range().end.cast(),
                flags,
                (&raw mut shared).cast(),
            )
        };
        let pid = Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)?;
        let Some(failure) = shared.failure else {
            return Ok(pid);
        };
        rustix::io::retry_on_intr(|| waitpid(Some(pid), WaitOptions::empty()))?;
        Err(failure)
    }
}

extern "C" fn in_child(shared: *mut c_void) -> c_int {
    // SAFETY: this is the pointer that `start` passed, and its owner is suspended.
    let shared = unsafe { &mut *shared.cast::<Shared>() };
    let Err(failure) = become_program(&mut shared.spawn);
    shared.failure = Some(failure);
    127
}

fn check(result: impl Into<i64>) -> io::Result<()> {
    if result.into() < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(())
    }
}

/// Makes system calls only: it must not allocate.
fn become_program(spawn: &mut Spawn) -> io::Result<Infallible> {
    setsid()?;
    set_parent_process_death_signal(Some(Signal::KILL))?;
    chdir(spawn.folder)?;
    for (target, fd) in (0..).zip(spawn.stdio) {
        // SAFETY: the child has its own descriptor table, and the sources are all above 2.
        check(unsafe { libc::dup2(fd.as_raw_fd(), target) })?;
    }
    child::settle(spawn.caps)?;
    if spawn.powerless {
        let none = CapabilitySet::empty();
        set_capabilities(
            None,
            CapabilitySets {
                effective: none,
                permitted: none,
                inheritable: none,
            },
        )?;
    }
    if let Some(ruleset) = spawn.ruleset {
        ruleset.enforce()?;
    }
    if !spawn.filter.is_empty() {
        let pid = getpid().as_raw_pid() as u32;
        spawn.filter.replace_value(OWN_PID, pid);
        spawn.filter.install()?;
    }
    Err((spawn.exec)())
}
