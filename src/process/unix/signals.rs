//! What each signal says about a program's end.

use crate::process::{Cause, End};

pub fn crash(signal: i32) -> End {
    End::Crashed {
        cause: cause(signal),
        name: name(signal),
    }
}

/// A shell exits with 128 more than the signal that ended its child.
fn signal_behind(exit_code: i32) -> Option<i32> {
    Some(exit_code - 128).filter(|&signal| cause(signal) != Cause::Other)
}

pub fn meaning_of(exit_code: i32) -> Option<String> {
    let name = name(signal_behind(exit_code)?);
    Some(format!("a shell's code for a child killed by {name}"))
}

/// Of a program's crash, or of its child's if it is a shell.
pub fn cause_behind(end: &End) -> Option<Cause> {
    match end {
        End::Exit(code) => signal_behind(*code).map(cause),
        End::Crashed { cause, .. } => Some(*cause),
    }
}

fn name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), Into::into)
}

fn cause(signal: i32) -> Cause {
    match signal {
        libc::SIGSEGV => Cause::BadAccess,
        libc::SIGBUS => Cause::WildPointer,
        libc::SIGABRT => Cause::Abort,
        libc::SIGFPE => Cause::Arithmetic,
        libc::SIGILL | libc::SIGTRAP => Cause::Trap,
        libc::SIGPIPE => Cause::ClosedPipe,
        libc::SIGXFSZ => Cause::FileTooLarge,
        libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP => Cause::Killed,
        _ => Cause::Other,
    }
}
