//! Lets a program aim a call at its own processes, where the kernel can't tell them from others.

use rustix::process::{Pid, getpgid};

use super::super::tree::{descendant_ids, parent_of};
use super::channel::{Answer, Reply, fail};

/// `target` is as `kill` takes it: a process, 0 for the caller's group, or minus a group.
pub fn aim_at_any(target: i32, supervisor: Pid) -> Answer {
    match target {
        -1 => fail(libc::EPERM),
        ..-1 => aim_at_group(target.saturating_neg(), supervisor),
        _ => aim_at_one(target, supervisor),
    }
}

/// `target` is a process or a thread, or 0 for the caller.
pub fn aim_at_one(target: i32, supervisor: Pid) -> Answer {
    // The kernel deals with these by itself.
    let Some(pid) = Pid::from_raw(target.max(0)) else {
        return Ok(Reply::Continue);
    };
    match descends_from(pid, supervisor) {
        Some(true) => Ok(Reply::Continue),
        Some(false) => fail(libc::EPERM),
        None => fail(libc::ESRCH),
    }
}

/// A group lies within one session, and a program starts in a session of its own. So a group with
/// one of its processes has no stranger.
fn aim_at_group(group: i32, supervisor: Pid) -> Answer {
    let group = Pid::from_raw(group);
    let is_member = |pid: Pid| getpgid(Some(pid)).ok() == group;
    let has_own_leader =
        group.is_some_and(|leader| descends_from(leader, supervisor) == Some(true));
    if has_own_leader || descendant_ids(supervisor).into_iter().any(is_member) {
        Ok(Reply::Continue)
    } else {
        fail(libc::ESRCH)
    }
}

/// `None` if there is no such process.
fn descends_from(pid: Pid, supervisor: Pid) -> Option<bool> {
    let mut ancestor = parent_of(pid)?;
    while let Some(above) = ancestor {
        if above == supervisor {
            return Some(true);
        }
        ancestor = match parent_of(above) {
            Some(next) => next,
            // It has just ended, and then the process has a new line of ancestors.
            None if rustix::process::test_kill_process(above) == Err(rustix::io::Errno::SRCH) => {
                parent_of(pid)?
            }
            None => None,
        };
    }
    Some(false)
}
