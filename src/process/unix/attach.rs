//! Runs a program for someone who is watching, and perhaps typing.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Write};
use std::os::fd::{AsFd, OwnedFd};

use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, OptionalActions, OutputModes, tcgetattr, tcsetattr};

use super::capture::{StderrTap, Tap};
use super::runner::{Runner, Streams};
use super::system;
use crate::process::{Execution, Job};

const END_OF_FILE: &[u8] = b"\x04";

impl Runner {
    /// With `typed`, the program reads our stdin as that comes, in place of the job's. At a terminal it gets
    /// one of its own, so that it shows its prompts, and never the user's, which it could type into.
    pub fn attach(
        &mut self,
        job: &Job,
        typed: bool,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> io::Result<Execution> {
        let at_terminal = io::stdout().is_terminal() && (!typed || io::stdin().is_terminal());
        let (output, output_end, keys) = if at_terminal {
            let (ours, theirs) = terminal()?;
            (Tap::of(ours.try_clone()?), theirs, Some(ours))
        } else {
            let (tap, end) = Tap::open()?;
            (tap, end.into(), None)
        };
        let stdin: OwnedFd = match keys {
            _ if !typed => system::sealed(&job.stdin)?.into(),
            Some(keys) => {
                std::thread::Builder::new().spawn(move || relay_lines(keys.into()))?;
                output_end.try_clone()?
            }
            None => {
                let (theirs, mut ours) = io::pipe()?;
                std::thread::Builder::new().spawn(move || io::copy(&mut io::stdin(), &mut ours))?;
                theirs.into()
            }
        };
        let (mut errors, errors_end) = StderrTap::open(job.caps.stderr)?;
        errors.log.echo = Some(stderr);
        let ends = [stdin.as_fd(), output_end.as_fd(), errors_end.as_fd()];
        self.follow(
            job,
            Streams {
                ends,
                output,
                errors,
            },
            stdout,
            None,
        )
    }
}

/// The user's terminal echoes and edits, so this one does neither.
fn terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let ours = openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
    rustix::io::fcntl_setfd(&ours, rustix::io::FdFlags::CLOEXEC)?;
    grantpt(&ours).and_then(|()| unlockpt(&ours))?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let theirs = rustix::fs::open(ptsname(&ours, Vec::new())?, flags, Mode::empty())?;
    let mut modes = tcgetattr(&theirs)?;
    modes.local_modes -= LocalModes::ECHO | LocalModes::ISIG;
    modes.output_modes -= OutputModes::OPOST;
    tcsetattr(&theirs, OptionalActions::Now, &modes)?;
    Ok((ours, theirs))
}

fn relay_lines(mut keys: File) -> io::Result<()> {
    for line in io::stdin().lock().split(b'\n') {
        keys.write_all(&[&line?[..], b"\n"].concat())?;
    }
    // At a terminal, each read after the end needs an end of its own.
    loop {
        keys.write_all(END_OF_FILE)?;
    }
}
