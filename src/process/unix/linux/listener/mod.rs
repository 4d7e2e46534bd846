//! Answers the calls that seccomp watches. It runs in the reaper, which is outside the sandbox.

mod caller;
mod changes;
mod channel;
mod processes;
mod shared_folders;
mod sockets;

use std::collections::VecDeque;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::board::{Board, Tmp};
use super::calls::{Abi, Call, Name};
use super::features::Features;
use super::gaps::Gap;
use crate::process::platform::wire::{self, readable};
use caller::{Caller, Place};
use changes::Scratch;
use channel::{Answer, Channel, Reply};
use processes::{aim_at_any, aim_at_one};
use shared_folders::{Need, SharedFolders};
use sockets::Duds;

/// How often we look whether the supervisor has mounted a `/tmp`.
const MOUNT_POLL: Duration = Duration::from_micros(200);

struct Listener {
    features: Features,
    supervisor: Pid,
    scratch: Scratch,
    shared_folders: SharedFolders,
    duds: Duds,
}

/// Returns when the supervisor ends. If it has a listener, it first sends that and its root folder.
pub fn serve(socket: &UnixStream, supervisor: Pid, root: &Path, board: &Board) -> io::Result<()> {
    let (features, fds): (Features, _) = wire::receive(socket)?;
    let Ok([channel, folder]) = <[OwnedFd; 2]>::try_from(fds) else {
        return Ok(());
    };
    let channel = Channel::new(channel);
    let mut listener = Listener {
        features,
        supervisor,
        scratch: Scratch {
            root: root.into(),
            mount: features.namespaces.then(|| File::from(folder)),
        },
        shared_folders: SharedFolders {
            stand_in: features.closes_shared_folders().then(|| root.into()),
        },
        duds: Duds::default(),
    };
    let mut next_id = None;
    // While the supervisor mounts a `/tmp`, its own calls must be answered, and the program's wait here.
    let mut pending = VecDeque::new();
    loop {
        let patience = (!pending.is_empty()).then_some(MOUNT_POLL);
        let [called, ended] = wire::wait([readable(&channel), readable(socket)], patience)?;
        if ended {
            return Ok(());
        }
        if called && let Some(notice) = channel.receive() {
            // The kernel numbers the calls in order, so a missing number was interrupted.
            let expected = next_id.replace(notice.id.wrapping_add(1));
            if expected.is_some_and(|id| id != notice.id) {
                board.lost_call.set(true);
            }
            if notice.pid as i32 == supervisor.as_raw_pid() {
                channel.answer(notice.id, Ok(Reply::Continue));
            } else {
                pending.push_back(notice);
            }
        }
        while board.tmp() != Tmp::Demanded
            && let Some(notice) = pending.pop_front()
        {
            let answer = listener.answer(&Caller {
                notice,
                channel: &channel,
                board,
                run: board.run(),
            });
            if board.tmp() == Tmp::Demanded {
                pending.push_front(notice);
                // This wakes it, as a child's end would.
                _ = kill_process(supervisor, Signal::CHILD);
            } else if !channel.answer(notice.id, answer) {
                board.lost_call.set(true);
            }
        }
    }
}

impl Listener {
    /// There is an arm for each call that `rules.rs` watches.
    #[rustfmt::skip]
    fn answer(&mut self, caller: &Caller) -> Answer {
        use Name::*;
        let Call::Named(name) = caller.call() else {
            return self.duds.socket_call(caller);
        };
        let Self { features, supervisor, ref scratch, ref shared_folders, .. } = *self;
        let int = |position| caller.int(position);
        let path = |position| caller.path_at(position);
        let place = |position| caller.place_at(position);
        match name {
            kill => aim_at_any(int(0), supervisor),
            fcntl => aim_at_any(int(2), supervisor),
            tkill | tgkill | rt_sigqueueinfo | rt_tgsigqueueinfo | prlimit64 => aim_at_one(int(0), supervisor),
            sched_setaffinity | sched_setscheduler | sched_setparam | sched_setattr => aim_at_one(int(0), supervisor),
            setpriority => aim_at_one(int(1), supervisor),
            rt_sigaction => note_handler(caller),
            setsid | setpgid if caller.board.ending.get() => Ok(Reply::Done),
            setsid | setpgid => Ok(Reply::Continue),
            ptrace if begins_tracing(caller) => caller.fall_into(Gap::Tracing),

            chmod => scratch.set_mode(caller, path(0), int(1)),
            fchmod => scratch.set_mode(caller, caller.descriptor_at(0), int(1)),
            fchmodat => scratch.set_mode(caller, place(0), int(2)),
            chown => scratch.set_owner(caller, path(0), 0),
            lchown => scratch.set_owner(caller, path(0), libc::AT_SYMLINK_NOFOLLOW),
            fchown => scratch.set_owner(caller, caller.descriptor_at(0), 0),
            fchownat => scratch.set_owner(caller, place(0), int(4)),
            utimensat => scratch.set_times(caller),
            truncate => scratch.truncate(caller),
            rename => scratch.rename(caller, path(0), path(1), 0),
            renameat => scratch.rename(caller, place(0), place(2), 0),
            renameat2 => scratch.rename(caller, place(0), place(2), int(4)),
            link => self.link(caller, path(0), path(1)),
            linkat if int(4) == 0 => self.link(caller, place(0), place(2)),
            linkat => Ok(Reply::Continue),

            open => shared_folders.open(caller, path(0), int(1)),
            openat => shared_folders.open(caller, place(0), int(2)),
            creat => shared_folders.open(caller, path(0), libc::O_CREAT | libc::O_WRONLY | libc::O_TRUNC),
            mkdir => shared_folders.make(caller, path(0), Need::of_folder(int(1))),
            mkdirat => shared_folders.make(caller, place(0), Need::of_folder(int(2))),
            mknod => shared_folders.make(caller, path(0), Need::Temporary),
            mknodat => shared_folders.make(caller, place(0), Need::Temporary),
            unlink => shared_folders.unlink(caller, path(0)),
            unlinkat => shared_folders.unlink(caller, place(0)),

            shmget | msgget | semget if features.namespaces => {
                caller.board.used_ipc.set(true);
                Ok(Reply::Continue)
            }
            shmget | msgget | semget => caller.fall_into(Gap::SystemVIpc),
            mq_open => caller.fall_into(Gap::MessageQueue),

            socket => self.duds.socket(int(0), int(1)),
            socketpair => caller.fall_into(Gap::UnusualSocket),
            bind => self.duds.bind(caller, features),
            listen => self.duds.listen(caller, features),
            _ => channel::fail(libc::EPERM),
        }
    }

    fn link(&self, caller: &Caller, from: Place, to: Place) -> Answer {
        match self.shared_folders.link(caller, from, to) {
            Some(answer) => answer,
            None if self.features.refuses_moves() => self.scratch.link(caller, from, to),
            None => Ok(Reply::Continue),
        }
    }
}

/// Go's runtime signals its own threads all the time, but has the kernel restart what that interrupts.
fn note_handler(caller: &Caller) -> Answer {
    // The kernel's `struct sigaction` starts with the handler and the flags, a word each.
    let word = |nth: u64| match caller.abi() {
        Abi::I386 => caller
            .read(caller.argument(1) + 4 * nth)
            .map(|bytes| u32::from_ne_bytes(bytes).into()),
        Abi::Native => caller
            .read(caller.argument(1).wrapping_add(8 * nth))
            .map(u64::from_ne_bytes),
    };
    if let (Ok(handler), Ok(flags)) = (word(0), word(1))
        && handler > libc::SIG_IGN as u64
        && flags & libc::SA_RESTART as u64 == 0
    {
        caller.board.has_interrupting_handler.set(true);
    }
    Ok(Reply::Continue)
}

/// `PTRACE_ATTACH` does not count, since a sanitizer makes that call at every exit.
fn begins_tracing(caller: &Caller) -> bool {
    let beginnings: [u32; 2] = [libc::PTRACE_TRACEME as _, libc::PTRACE_SEIZE as _];
    beginnings.contains(&(caller.int(0) as u32))
}
