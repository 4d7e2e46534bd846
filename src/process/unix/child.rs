//! What every Unix does alike for a child: setting its limits, and collecting its end.

use std::borrow::Cow;
use std::ffi::CString;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use rustix::io::Errno;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::signals;
use crate::process::{Caps, End, Program};

pub const OPEN_FILES: u64 = 1024;
/// The stack limit is also each thread's default reservation, which the kernel must grant.
const LARGEST_STACK: u64 = 2 << 30;
/// `ru_maxrss` is in bytes on macOS, and in KiB elsewhere.
const RSS_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

/// One member of a program's tree, as a sample saw it.
pub struct Process {
    pub pid: Pid,
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub memory: u64,
    pub runnable: bool,
    /// In a wait that no signal ends, such as a `vfork`.
    pub blocked: bool,
    /// Each thread's time spent waiting for a core.
    pub threads: Vec<(Pid, Duration)>,
}

pub struct Reaped {
    pub pid: Pid,
    pub end: End,
    pub cpu: Duration,
    pub memory: u64,
}

/// A program's words and variables, as `execve` takes them.
#[derive(Clone)]
pub struct Image {
    words: Vec<CString>,
    env: Vec<CString>,
}

impl Image {
    pub fn of(program: &Program) -> io::Result<Self> {
        let pairs = program
            .env
            .iter()
            .map(|(name, value)| [name.as_bytes(), value.as_bytes()].join(&b'='));
        Ok(Self {
            words: program
                .words
                .iter()
                .map(|word| CString::new(word.as_bytes()))
                .collect::<Result<_, _>>()?,
            env: pairs.map(CString::new).collect::<Result<_, _>>()?,
        })
    }

    pub fn with_args(&self, args: &[String]) -> io::Result<Cow<'_, Self>> {
        let mut image = Cow::Borrowed(self);
        for arg in args {
            image.to_mut().words.push(CString::new(arg.as_str())?);
        }
        Ok(image)
    }

    /// Gives a call that allocates nothing, and returns only if it fails. Unlike `execvp`, it never
    /// hands a damaged executable to a shell.
    pub fn exec(&self) -> impl Fn() -> io::Error {
        let pointers = |all: &[CString]| {
            all.iter()
                .map(|one| one.as_ptr())
                .chain([std::ptr::null()])
                .collect()
        };
        let (argv, envp): (Vec<_>, Vec<_>) = (pointers(&self.words), pointers(&self.env));
        move || {
            // SAFETY: both lists end in null, and point into strings that the call's type borrows.
            unsafe { libc::execve(argv[0], argv.as_ptr(), envp.as_ptr()) };
            io::Error::last_os_error()
        }
    }
}

pub fn stack_for(wanted: u64) -> u64 {
    wanted.clamp(0x10000, LARGEST_STACK) & !0xFFFF
}

/// For the child to call before `exec`. It makes system calls only.
pub fn settle(caps: &Caps) -> io::Result<()> {
    // A core limit of 1, unlike 0, also keeps crash reporters from being started.
    let limits = [
        (Resource::Stack, stack_for(caps.stack)),
        (Resource::Fsize, caps.disk),
        (Resource::Core, 1),
        (Resource::Nofile, OPEN_FILES),
    ];
    for (resource, wanted) in limits {
        let hard = getrlimit(resource).maximum;
        let current = Some(wanted.min(hard.unwrap_or(u64::MAX)));
        // Solvers often raise their own stack limit, and the memory limit still holds if they do.
        let maximum = if resource == Resource::Stack {
            hard
        } else {
            current
        };
        setrlimit(resource, Rlimit { current, maximum })?;
    }
    // SAFETY: the set is initialised before use.
    unsafe {
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
    Ok(())
}

/// Any child's end. With `WNOHANG`, `None` means that all are still running.
pub fn wait(flags: i32) -> Result<Option<Reaped>, Errno> {
    #[cfg(target_os = "linux")]
    let flags = flags | libc::__WALL;
    let mut status = 0;
    // SAFETY: a zeroed `rusage` is valid, and both pointers are to locals that outlive the call.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (libc::wait4(-1, &mut status, flags, &mut usage), usage)
    };
    if pid < 0 {
        return Err(Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::CHILD));
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let end = end_of(status);
    let (cpu, memory) = (
        time(usage.ru_utime) + time(usage.ru_stime),
        usage.ru_maxrss as u64 * RSS_UNIT,
    );
    Ok(Pid::from_raw(pid).map(|pid| Reaped {
        pid,
        end,
        cpu,
        memory,
    }))
}

pub fn end_of(wait_status: i32) -> End {
    match libc::WIFSIGNALED(wait_status) {
        true => signals::crash(libc::WTERMSIG(wait_status)),
        false => End::Exit(libc::WEXITSTATUS(wait_status)),
    }
}

/// A child that has already ended.
pub fn reap() -> Option<Reaped> {
    wait(libc::WNOHANG).ok().flatten()
}
