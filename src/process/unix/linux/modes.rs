//! Changes a file's mode or date for a program, if the file lies in its scratch folder.
//!
//! Landlock does not cover those calls, so seccomp sends them to the reaper, which is outside the
//! sandbox. It opens the file, checks what it has opened and changes that, so no swapped link fools it.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File, Permissions};
use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Timespec, Timestamps, UTIME_NOW, utimensat};
use seccompiler::BpfProgram;

use super::kernel::path_of;
use crate::process::platform::scratch;
use crate::process::platform::wire::{self, readable};

/// Applies a filter that sends calls out, and gives the descriptor that they arrive on.
pub fn listen(filter: &BpfProgram) -> io::Result<OwnedFd> {
    let program = libc::sock_fprog {
        len: filter.len() as u16,
        filter: filter.as_ptr().cast_mut().cast(),
    };
    let (mode, flags) = (
        libc::SECCOMP_SET_MODE_FILTER,
        libc::SECCOMP_FILTER_FLAG_NEW_LISTENER,
    );
    // SAFETY: the kernel only reads `program`, whose steps have the layout of `sock_filter`, and
    // the descriptor that it gives is new.
    unsafe {
        match libc::syscall(libc::SYS_seccomp, mode, flags, &program) {
            ..0 => Err(io::Error::last_os_error()),
            fd => Ok(OwnedFd::from_raw_fd(fd as i32)),
        }
    }
}

/// Returns when the supervisor ends. That sends its listener and its root folder first, if it has a listener.
pub fn serve(supervisor: &UnixStream, root: &Path, own_mount: bool) -> io::Result<()> {
    let ((), fds) = wire::receive(supervisor)?;
    let Ok([listener, folder]) = <[OwnedFd; 2]>::try_from(fds) else {
        return Ok(());
    };
    let (device, work) = (
        File::from(folder).metadata()?.dev(),
        root.join(scratch::WORK),
    );
    let is_scratch = |file: &File| match own_mount {
        true => file.metadata().is_ok_and(|found| found.dev() == device),
        false => fs::read_link(path_of(file)).is_ok_and(|path| path.starts_with(&work)),
    };
    loop {
        let [called, ended] = wire::wait([readable(&listener), readable(supervisor)], None)?;
        if ended {
            return Ok(());
        }
        // SAFETY: all zeros is a valid notice, and the kernel wants it so. The call fills it in.
        let (received, call) = unsafe {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            (
                called
                    && libc::ioctl(
                        listener.as_raw_fd(),
                        libc::SECCOMP_IOCTL_NOTIF_RECV,
                        &mut call,
                    ) == 0,
                call,
            )
        };
        if received {
            let error = carry_out(&call, is_scratch)
                .err()
                .map(|error| error.raw_os_error().unwrap_or(libc::EPERM));
            let reply = libc::seccomp_notif_resp {
                id: call.id,
                val: 0,
                error: -error.unwrap_or(0),
                flags: 0,
            };
            // SAFETY: the call only reads `reply`. It fails if the program has gone, which is fine.
            unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &reply) };
        }
    }
}

fn carry_out(call: &libc::seccomp_notif, is_scratch: impl Fn(&File) -> bool) -> io::Result<()> {
    let (caller, [first, second, third, fourth, ..]) = (Caller(call.pid), call.data.args);
    let number = libc::c_long::from(call.data.nr);
    let (file, value) = match number {
        libc::SYS_utimensat => (caller.open(first as i32, second, fourth as i32)?, third),
        libc::SYS_fchmodat => (caller.open(first as i32, second, 0)?, third),
        libc::SYS_fchmod => (caller.open(first as i32, 0, 0)?, second),
        _ => (caller.open(libc::AT_FDCWD, first, 0)?, second),
    };
    let touches_open_file = number == libc::SYS_utimensat && (second, third) == (0, 0);
    // Copying a file sets the mode that it was made with, as Cargo's build scripts do in the cache.
    let keeps_mode =
        number == libc::SYS_fchmod && u64::from(file.metadata()?.mode() & 0o7777) == value & 0o7777;
    if keeps_mode {
        return Ok(());
    }
    if !touches_open_file && !is_scratch(&file) {
        return Err(io::Error::from_raw_os_error(libc::EPERM));
    }
    if file.metadata()?.is_symlink() {
        return Ok(());
    }
    match number {
        libc::SYS_utimensat => Ok(utimensat(
            CWD,
            path_of(&file),
            &caller.times(value)?,
            AtFlags::empty(),
        )?),
        _ => fs::set_permissions(path_of(&file), Permissions::from_mode(value as u32 & 0o777)),
    }
}

/// The thread that made a call.
struct Caller(u32);

impl Caller {
    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        Path::new("/proc").join(self.0.to_string()).join(name)
    }

    /// What an `…at` call means by a folder and the address of a name.
    fn open(&self, folder: i32, address: u64, flags: i32) -> io::Result<File> {
        let mut path = self.path(if folder == libc::AT_FDCWD {
            "cwd".into()
        } else {
            format!("fd/{folder}")
        });
        if address != 0 {
            let mut bytes = [0; libc::PATH_MAX as usize];
            File::open(self.path("mem"))?.read_at(&mut bytes, address)?;
            let name = CStr::from_bytes_until_nul(&bytes).map_err(io::Error::other)?;
            let name = Path::new(OsStr::from_bytes(name.to_bytes()));
            path = match (name.strip_prefix("/proc/self"), name.strip_prefix("/")) {
                (Ok(own), _) => self.path(own),
                (_, Ok(absolute)) => self.path("root").join(absolute),
                _ => path.join(name),
            };
        }
        let follow = if flags & libc::AT_SYMLINK_NOFOLLOW == 0 {
            0
        } else {
            libc::O_NOFOLLOW
        };
        File::options()
            .read(true)
            .custom_flags(libc::O_PATH | follow)
            .open(path)
    }

    fn times(&self, address: u64) -> io::Result<Timestamps> {
        let mut numbers = [0, UTIME_NOW, 0, UTIME_NOW].map(i64::to_ne_bytes);
        if address != 0 {
            File::open(self.path("mem"))?.read_exact_at(numbers.as_flattened_mut(), address)?;
        }
        let [access, access_ns, change, change_ns] = numbers.map(i64::from_ne_bytes);
        Ok(Timestamps {
            last_access: Timespec {
                tv_sec: access,
                tv_nsec: access_ns,
            },
            last_modification: Timespec {
                tv_sec: change,
                tv_nsec: change_ns,
            },
        })
    }
}
