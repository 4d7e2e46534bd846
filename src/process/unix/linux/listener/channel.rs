//! The kernel's side of seccomp notifications: receiving a watched call, and answering it.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

/// What becomes of a watched call. An error is its `errno`.
pub type Answer = io::Result<Reply>;

pub enum Reply {
    /// The kernel carries it out. The program may have changed what it points to meanwhile, so
    /// this is only for calls that are safe with any such change.
    Continue,
    /// It returns 0.
    Done,
    /// It returns this, as a descriptor of the program's.
    Opened { fd: OwnedFd, close_on_exec: bool },
}

pub fn fail<T>(errno: i32) -> io::Result<T> {
    Err(io::Error::from_raw_os_error(errno))
}

pub struct Channel(OwnedFd);

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl Channel {
    pub fn new(fd: OwnedFd) -> Self {
        const SYNC_WAKE_UP: libc::c_ulong = 1;
        let request = libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS;
        // SAFETY: the call reads no memory. From Linux 6.6 it has us woken on the caller's core,
        // which leaves less time for a signal to interrupt the call.
        unsafe { libc::ioctl(fd.as_raw_fd(), request, SYNC_WAKE_UP) };
        Self(fd)
    }

    /// `None` if the caller has been interrupted or killed.
    pub fn receive(&self) -> Option<libc::seccomp_notif> {
        // SAFETY: all zeros is a valid notice, and the kernel wants it so. The call fills it in.
        unsafe {
            let mut notice: libc::seccomp_notif = std::mem::zeroed();
            let request = libc::SECCOMP_IOCTL_NOTIF_RECV;
            (libc::ioctl(self.0.as_raw_fd(), request, &mut notice) == 0).then_some(notice)
        }
    }

    /// Until it is answered, a caller's process id can't pass to another process.
    pub fn is_waiting(&self, id: u64) -> bool {
        // SAFETY: the call only reads `id`.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &id) == 0 }
    }

    /// False if the caller has been interrupted or killed.
    pub fn answer(&self, id: u64, answer: Answer) -> bool {
        let mut response = libc::seccomp_notif_resp {
            id,
            val: 0,
            error: 0,
            flags: 0,
        };
        match answer {
            Ok(Reply::Continue) => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Ok(Reply::Done) => {}
            Ok(Reply::Opened { fd, close_on_exec }) => match self.hand_over(id, &fd, close_on_exec)
            {
                Ok(number) => response.val = number.into(),
                Err(error) => return self.answer(id, Err(error)),
            },
            Err(error) => response.error = -error.raw_os_error().unwrap_or(libc::EPERM),
        }
        // SAFETY: the call only reads `response`.
        unsafe {
            libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &response,
            ) == 0
        }
    }

    /// Gives the number that the descriptor has for the caller.
    fn hand_over(&self, id: u64, fd: &OwnedFd, close_on_exec: bool) -> io::Result<i32> {
        let addition = libc::seccomp_notif_addfd {
            id,
            flags: 0,
            srcfd: fd.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: if close_on_exec {
                libc::O_CLOEXEC as u32
            } else {
                0
            },
        };
        // SAFETY: the call only reads `addition`.
        match unsafe {
            libc::ioctl(
                self.0.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_ADDFD,
                &addition,
            )
        } {
            ..0 => Err(io::Error::last_os_error()),
            number => Ok(number),
        }
    }
}
