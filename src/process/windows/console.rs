//! The user's console.

use std::io::{self, BufRead};
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{
    ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, GetConsoleOutputCP, SetConsoleMode,
    SetConsoleOutputCP,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SEM_NOOPENFILEERRORBOX, SetErrorMode,
};

/// Turns colours on, and turns off the error dialogs of every program that we start.
pub fn set_up() {
    for stream in [io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        let mut mode = 0;
        // SAFETY: the calls refuse a handle of the wrong kind, and write only to `mode`.
        unsafe {
            if GetConsoleMode(stream, &mut mode) != 0 {
                SetConsoleMode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
            }
            SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0);
        }
    }
    // SAFETY: it takes only flags.
    unsafe {
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX)
    };
}

/// Until it is dropped, the console takes what programs write as UTF-8, and not as CP949 or the like.
pub struct Utf8(u32);

impl Utf8 {
    pub fn begin() -> Self {
        // SAFETY: the calls take and give only numbers.
        unsafe {
            let before = GetConsoleOutputCP();
            SetConsoleOutputCP(65001);
            Self(before)
        }
    }
}

impl Drop for Utf8 {
    fn drop(&mut self) {
        // SAFETY: as above.
        unsafe { SetConsoleOutputCP(self.0) };
    }
}

/// The console's own line editing will do for a paste.
pub struct Keyboard;

impl Keyboard {
    pub const END: &str = "Ctrl-Z";

    pub fn open() -> io::Result<Self> {
        Ok(Self)
    }

    pub fn read_line(&self, line: &mut Vec<u8>) -> io::Result<()> {
        io::stdin().lock().read_until(b'\n', line).map(drop)
    }
}
