//! Messages between a runner and its supervisor: a length, JSON, and up to three descriptors.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::event::{PollFd, Timespec};
use rustix::io::{Errno, FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::process::{Caps, Execution, Isolation, Program};

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with stdin, stdout and stderr. With no program, the last one runs again.
    Run {
        program: Option<Program>,
        args: Vec<String>,
        caps: Caps,
    },
    Stop,
    /// Sets the running program's time caps so far from now.
    Renew {
        cpu: Duration,
        wall: Duration,
    },
    /// Asks for [`Reply::Busy`].
    Peek,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// Comes with the folder that holds the scratch folder, which may be a private mount.
    Ready {
        isolation: Isolation,
        root: OsString,
    },
    Busy(Busy),
    Finished {
        execution: Execution,
        left_files: bool,
    },
    /// Kept apart from an exit code, so that it can't be charged to the program.
    Failed(String),
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Busy {
    /// How long the running program has used or wanted a core.
    pub time: Duration,
    /// It wants one now.
    pub runnable: bool,
}

const SPACE: usize = rustix::cmsg_space!(ScmRights(3));

pub fn send(socket: &UnixStream, message: &impl Serialize, fds: &[BorrowedFd]) -> io::Result<()> {
    send_frame(socket, &serde_json::to_vec(message)?, fds)
}

pub fn send_frame(mut socket: &UnixStream, bytes: &[u8], fds: &[BorrowedFd]) -> io::Result<()> {
    let frame = [&(bytes.len() as u32).to_ne_bytes(), bytes].concat();
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(fds));
    }
    let sent = retry_on_intr(|| {
        sendmsg(
            socket,
            &[IoSlice::new(&frame)],
            &mut control,
            SendFlags::empty(),
        )
    })?;
    socket.write_all(&frame[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut len = [0; 4];
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let got = retry_on_intr(|| {
        recvmsg(
            socket,
            &mut [IoSliceMut::new(&mut len)],
            &mut control,
            RecvFlags::empty(),
        )
    })?;
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            fds.extend(rights);
        }
    }
    fds.iter()
        .try_for_each(|fd| fcntl_setfd(fd, FdFlags::CLOEXEC))?;
    socket.read_exact(&mut len[got.bytes..])?;
    let mut frame = vec![0; u32::from_ne_bytes(len) as usize];
    socket.read_exact(&mut frame)?;
    Ok((serde_json::from_slice(&frame)?, fds))
}

/// Waits for any of `fds`, and says which are ready. A signal ends the wait with none ready.
pub fn wait<const N: usize>(
    mut fds: [PollFd; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    match rustix::event::poll(&mut fds, timeout.as_ref()) {
        Ok(_) => Ok(fds.map(|fd| !fd.revents().is_empty())),
        Err(Errno::INTR) => Ok([false; N]),
        Err(error) => Err(error.into()),
    }
}

pub fn readable(fd: &impl std::os::fd::AsFd) -> PollFd<'_> {
    PollFd::new(fd, rustix::event::PollFlags::IN)
}
