//! The supervisor's parent. It outlives the harness and the supervisor, and clears up after both.

use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::{fs, io};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use super::wire::{self, Reply};
use super::{scratch, supervisor, system};
use crate::process::Confinement;
use crate::text::RealPath;

pub const FLAG: &str = "--internal-supervisor";

/// The argument that follows [`FLAG`].
pub fn word_for(confinement: Confinement) -> &'static str {
    match confinement {
        Confinement::Off => "plain",
        Confinement::Sandbox => "sandboxed",
        Confinement::Online => "online",
    }
}

/// Becomes a supervisor, if asked to. Call this first in `main`: whatever memory is touched before it counts against every solver.
pub fn set_up() {
    let mut args = std::env::args_os().skip(1);
    if args.next().is_none_or(|first| first != FLAG) {
        return;
    }
    let word = args.next().unwrap_or_default();
    let confinement = [Confinement::Off, Confinement::Online]
        .into_iter()
        .find(|&each| word == word_for(each))
        .unwrap_or(Confinement::Sandbox);
    close_inherited();
    // The socket arrives as stdin, which must be free for the programs.
    let code = io::stdin()
        .as_fd()
        .try_clone_to_owned()
        .map(UnixStream::from)
        .map_or(2, |control| {
            keep(&control, confinement).map_or_else(
                |error| {
                    _ = wire::send(&control, &Reply::Failed(error.to_string()), &[]);
                    2
                },
                |()| 0,
            )
        });
    std::process::exit(code);
}

fn keep(control: &UnixStream, confinement: Confinement) -> io::Result<()> {
    hold_signals();
    system::adopt_orphans()?;
    let folder = super::os::private_folder().map_err(|error| {
        io::Error::other(format!(
            "can't make a scratch folder: {error}; set TMPDIR to a writable folder"
        ))
    })?;
    let root = folder.path().real_path()?;

    let pid = system::fork_confined(&root, confinement, |sandbox| {
        supervisor::serve(control, &root, sandbox).unwrap_or_else(|error| {
            _ = wire::send(control, &Reply::Failed(error.to_string()), &[]);
        });
    })?;
    outlive(pid);
    system::kill_descendants(None, |_| {});
    remove(&root)
}

fn outlive(supervisor: Pid) {
    // With no sandbox, a program can stop its parent.
    while matches!(waitpid(Some(supervisor), WaitOptions::UNTRACED), Ok(Some((_, status))) if status.stopped())
    {
        _ = kill_process(supervisor, Signal::CONT);
    }
}

fn remove(root: &Path) -> io::Result<()> {
    scratch::empty(root)?;
    fs::remove_dir(root)
}

/// A descriptor that the caller left open would be a way out of the sandbox.
fn close_inherited() {
    let names = fs::read_dir("/dev/fd").or_else(|_| fs::read_dir("/proc/self/fd"));
    let open: Vec<i32> = names
        .into_iter()
        .flatten()
        .flatten()
        .filter_map(|fd| fd.file_name().to_str()?.parse().ok())
        .collect();
    for fd in open.into_iter().filter(|&fd| fd > 2) {
        // SAFETY: nothing in this new process owns a descriptor above 2 yet.
        unsafe { libc::close(fd) };
    }
}

/// Programs inherit default actions; we block all but SIGCHLD, and end when the socket closes.
fn hold_signals() {
    // SAFETY: the set is initialised before use, and this process has one thread and no handlers to lose.
    unsafe {
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut held = std::mem::zeroed();
        libc::sigfillset(&mut held);
        libc::sigdelset(&mut held, libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_SETMASK, &held, std::ptr::null_mut());
    }
}
