//! Ctrl-C and its kin, turned into something that workers can wait on.

use std::io;
use std::os::unix::net::UnixStream;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicUsize};

use libc::{SIGCONT, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::low_level::{pipe, register};

static SIGNAL: AtomicI32 = AtomicI32::new(0);
static RESUMES: AtomicUsize = AtomicUsize::new(0);
static BELL: OnceLock<UnixStream> = OnceLock::new();

/// From now on a signal asks the run to wind down, instead of ending the process.
pub fn catch() -> io::Result<()> {
    if BELL.get().is_some() {
        return Ok(());
    }
    let (bell, clapper) = UnixStream::pair()?;
    BELL.get_or_init(|| bell);
    // `nohup` ignores SIGHUP, and must keep its effect.
    for signal in [SIGINT, SIGTERM, SIGHUP]
        .into_iter()
        .filter(|&signal| signal != SIGHUP || !ignored(signal))
    {
        // SAFETY: storing to an atomic is async-signal-safe.
        unsafe { register(signal, move || SIGNAL.store(signal, SeqCst)) }?;
        pipe::register(signal, clapper.try_clone()?)?;
    }
    // SAFETY: as above.
    unsafe { register(SIGCONT, || _ = RESUMES.fetch_add(1, SeqCst)) }?;
    // SAFETY: the handler does nothing. It turns `ulimit -f` into a write error that we can report.
    unsafe { register(SIGXFSZ, || {}) }?;
    Ok(())
}

fn ignored(signal: i32) -> bool {
    // SAFETY: a zeroed `sigaction` is valid, and a null new action only reads the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// The exit code that the signal received calls for.
pub fn exit_code() -> Option<u8> {
    Some(SIGNAL.load(SeqCst))
        .filter(|&signal| signal != 0)
        .map(|signal| 128 + signal as u8)
}

pub fn requested() -> bool {
    exit_code().is_some()
}

/// Becomes readable at the first signal, and stays so.
pub(super) fn bell() -> io::Result<&'static UnixStream> {
    BELL.get()
        .ok_or_else(|| io::Error::other("signals are not being caught"))
}

/// As if Ctrl-C had sent its signal.
pub(super) fn request() {
    SIGNAL.store(SIGINT, SeqCst);
}

/// How often the harness has been continued after a stop, such as Ctrl-Z.
pub(in crate::process) fn resumes() -> usize {
    RESUMES.load(SeqCst)
}
