//! What each exit code says about a program's end. A crash is an `NTSTATUS` there.

use windows_sys::Win32::Foundation as status;

use crate::process::{Cause, End};

const UNLOADED: &str = "a DLL that is missing or of the wrong kind";

pub fn end(code: i32) -> End {
    let (cause, words) = match code {
        status::STATUS_ACCESS_VIOLATION | status::STATUS_GUARD_PAGE_VIOLATION => {
            (Cause::BadAccess, "an access violation")
        }
        status::STATUS_STACK_OVERFLOW => (Cause::BadAccess, "a stack overflow"),
        status::STATUS_IN_PAGE_ERROR | status::STATUS_DATATYPE_MISALIGNMENT => {
            (Cause::WildPointer, "a memory fault")
        }
        status::STATUS_INTEGER_DIVIDE_BY_ZERO | status::STATUS_INTEGER_OVERFLOW => {
            (Cause::Arithmetic, "an arithmetic fault")
        }
        status::STATUS_ILLEGAL_INSTRUCTION
        | status::STATUS_PRIVILEGED_INSTRUCTION
        | status::STATUS_BREAKPOINT => (Cause::Trap, "an illegal instruction"),
        // The first is how `abort` ends a program, whatever its name says.
        status::STATUS_STACK_BUFFER_OVERRUN | status::STATUS_FATAL_APP_EXIT => {
            (Cause::Abort, "an abort")
        }
        status::STATUS_HEAP_CORRUPTION => (Cause::Abort, "a damaged heap"),
        status::STATUS_CONTROL_C_EXIT => (Cause::Killed, "Ctrl-C"),
        status::STATUS_DLL_NOT_FOUND
        | status::STATUS_DLL_INIT_FAILED
        | status::STATUS_ENTRYPOINT_NOT_FOUND
        | status::STATUS_INVALID_IMAGE_FORMAT => (Cause::Other, UNLOADED),
        // `return -1` is 0xFFFFFFFF, and no status.
        _ if code as u32 >> 28 == 0xC => (Cause::Other, "an exception"),
        _ => return End::Exit(code),
    };
    End::Crashed {
        cause,
        name: format!("{words} ({code:#X})"),
    }
}

/// Whether Windows gave up before any of the program's own code ran.
pub fn never_started(end: &End) -> bool {
    matches!(end, End::Crashed { name, .. } if name.starts_with(UNLOADED))
}

pub fn meaning_of(exit_code: i32) -> Option<String> {
    (exit_code == 3).then(|| {
        "the C library's code for an abort, as on a failed assert or an uncaught exception".into()
    })
}

/// A shell's exit code says nothing sure of its child's end here.
pub fn cause_behind(end: &End) -> Option<Cause> {
    end.cause()
}
