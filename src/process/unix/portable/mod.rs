//! The back end for any Unix, macOS above all: process groups and `wait4`, and no sandbox.

mod tree;

use std::io::{self, PipeReader};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, setsid};

use super::child::{self, Image, Process};
use super::scratch::{self, Usage};
use crate::process::execution::GapMet;
use crate::process::{Caps, Isolation, Program};

pub use crate::process::copy::sealed;
pub use tree::{descendants, kill_descendants};

/// A sample lists every process on the machine, so it can't be taken often.
pub const TICK: Duration = Duration::from_millis(40);
pub const SYSTEM_PATHS: &[&str] = &[];

pub struct Sandbox {
    root: PathBuf,
}

pub type Prepared = Image;

/// Runs `serve` in a child that leads a new session. That session is how its programs are found.
pub fn fork_confined(
    root: &Path,
    _: crate::process::Confinement,
    serve: impl FnOnce(Sandbox),
) -> io::Result<Pid> {
    // SAFETY: the caller has one thread, so no lock is held by a thread that the child lacks.
    let pid = unsafe { libc::fork() };
    if pid < 0 {
        return Err(io::Error::last_os_error());
    }
    let Some(pid) = Pid::from_raw(pid) else {
        if let Ok(session) = setsid() {
            tree::follow(session);
            serve(Sandbox { root: root.into() });
        }
        std::process::exit(0)
    };
    tree::follow(pid);
    Ok(pid)
}

impl Sandbox {
    pub fn isolation(&self) -> Isolation {
        Isolation::none()
    }

    pub fn prepare(&mut self, program: Program) -> io::Result<Prepared> {
        Image::of(&program)
    }

    pub fn spawn(
        &self,
        program: &Prepared,
        args: &[String],
        stdio: &[OwnedFd; 3],
        &caps: &Caps,
    ) -> io::Result<Pid> {
        // `Command` forks, sets the child up and reports a failure; the `exec` is our own.
        let (mut command, image) = (
            Command::new("solver"),
            program.with_args(args)?.into_owned(),
        );
        command
            .stdin(stdio[0].try_clone()?)
            .stdout(stdio[1].try_clone()?)
            .stderr(stdio[2].try_clone()?);
        // SAFETY: the supervisor has one thread, so its child may do anything, even allocate.
        unsafe {
            command.pre_exec(move || child::settle(&caps).and_then(|()| Err(image.exec()())))
        };
        command.current_dir(self.root.join(scratch::WORK));
        Ok(Pid::from_child(&command.process_group(0).spawn()?))
    }

    /// A warm run leaves its server's session, and so could not be found.
    pub fn begin_warm_run(&mut self, _: &Prepared) -> io::Result<bool> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// With no sandbox, a program waits for nothing of ours.
    pub fn attend(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Nor can it meet a gap.
    pub fn end_run(&self) -> Option<GapMet> {
        None
    }

    /// There is no portable way to see System V's stores.
    pub fn ipc_memory(&self, _tree: &[Process]) -> u64 {
        0
    }

    pub fn scratch_usage(&self, _tree: &[Process]) -> Usage {
        scratch::measure(&self.root, true)
    }
}

/// Orphans go to `init` here, and are found by their session.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(())
}

/// There is no portable way to tell which pages are shared.
pub fn proportional_memory(process: &Process) -> u64 {
    process.memory
}

/// Nor to see memory that no process shows.
#[derive(Default)]
pub struct HiddenMemory;

impl HiddenMemory {
    pub fn measure(&mut self, _tree: &[Process]) -> u64 {
        0
    }
}

/// How long the calling thread has waited for a core is not known.
pub fn time_queued() -> Duration {
    Duration::ZERO
}

/// Nor is how many threads this user has.
pub fn own_threads() -> u64 {
    0
}

pub fn own_binary() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn reach(folder: &Path, _fd: &OwnedFd) -> PathBuf {
    folder.into()
}

pub fn widen(_pipe: &PipeReader) {}

pub fn available_memory() -> Option<u64> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    Some(system.available_memory()).filter(|&bytes| bytes > 0)
}
