//! A thread for each pipe, since Windows can't wait on several nameless ones at once.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, TrySendError, sync_channel};
use std::thread;
use std::time::Duration;

/// A program's end closes its pipes at once, unless it has passed them to a process outside its job.
const PATIENCE: Duration = Duration::from_secs(2);

/// One pipe from a program. The thread that made it is unparked whenever there is news.
pub struct Tap(Receiver<Vec<u8>>);

impl Tap {
    pub fn of(mut pipe: PipeReader) -> io::Result<Self> {
        let ((sender, receiver), owner) = (sync_channel(4), thread::current());
        thread::Builder::new().spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(len @ 1..) = pipe.read(&mut buffer)
                && sender.send(buffer[..len].to_vec()).is_ok()
            {
                owner.unpark();
            }
            drop(sender);
            owner.unpark();
        })?;
        Ok(Self(receiver))
    }

    /// What has come, if anything. It is empty at the pipe's end.
    pub fn read(&self) -> Option<Vec<u8>> {
        match self.0.try_recv() {
            Ok(bytes) => {
                // More may be waiting, whose wake-up call has been used.
                thread::current().unpark();
                Some(bytes)
            }
            Err(TryRecvError::Disconnected) => Some(Vec::new()),
            Err(TryRecvError::Empty) => None,
        }
    }

    /// What is left after the program's end.
    pub fn leftover(&self) -> Option<Vec<u8>> {
        self.0.recv_timeout(PATIENCE).ok()
    }
}

/// One pipe to a program. Dropping it gives end-of-file, after all that was offered.
pub struct Feed(SyncSender<Vec<u8>>);

impl Feed {
    pub fn of(mut pipe: PipeWriter) -> io::Result<Self> {
        let ((sender, receiver), owner) = (sync_channel::<Vec<u8>>(1), thread::current());
        thread::Builder::new().spawn(move || {
            receiver.iter().try_for_each(|bytes| {
                owner.unpark();
                pipe.write_all(&bytes)
            })
        })?;
        Ok(Self(sender))
    }

    /// Says whether the bytes are dealt with, which they are too if nobody reads any more.
    pub fn offer(&self, bytes: Vec<u8>) -> bool {
        !matches!(self.0.try_send(bytes), Err(TrySendError::Full(_)))
    }
}
