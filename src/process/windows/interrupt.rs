//! Ctrl-C and its kin, turned into something that workers can ask about.

use std::io;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

static EXIT_CODE: AtomicU8 = AtomicU8::new(0);

extern "system" fn handle(event: u32) -> i32 {
    if matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT) {
        EXIT_CODE.store(130, SeqCst);
    } else {
        // The console is closing, and ends us as soon as this returns.
        EXIT_CODE.store(143, SeqCst);
        std::thread::sleep(Duration::from_secs(4));
    }
    1
}

/// From now on Ctrl-C asks the run to wind down, instead of ending the process.
pub fn catch() -> io::Result<()> {
    // SAFETY: the handler lives for ever, and runs on a thread of its own.
    match unsafe { SetConsoleCtrlHandler(Some(handle), 1) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

pub fn exit_code() -> Option<u8> {
    Some(EXIT_CODE.load(SeqCst)).filter(|&code| code != 0)
}

pub fn requested() -> bool {
    exit_code().is_some()
}

/// Windows has no Ctrl-Z.
pub(in crate::process) fn resumes() -> usize {
    0
}
