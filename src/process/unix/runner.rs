//! A worker's handle on its supervisor.

use std::io::{self, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use super::capture::{StderrTap, Tap};
use super::wire::{self, Busy, Reply, Request, readable};
use super::{interrupt, machine, os, reaper, scratch, system};
use crate::process::{Caps, Execution, Isolation, Job, Program, Stop};
use crate::text::Blob;

/// Runs one program at a time, each in an empty scratch folder. It starts its supervisor on
/// first use, and again if that was lost.
pub struct Runner {
    sandboxed: bool,
    link: Option<Link>,
}

pub(super) struct Link {
    pub control: UnixStream,
    reaper: Child,
    isolation: Isolation,
    /// The supervisor's root folder as we reach it, and the descriptor that keeps that path alive.
    root: (PathBuf, Option<OwnedFd>),
    last_program: Option<Arc<Program>>,
    /// The scratch folder holds files that the next program must not see.
    stale: bool,

    /// A run was begun and its end never read, so the conversation is out of step.
    running: bool,
    pub buffer: Vec<u8>,
}

impl Runner {
    pub fn new(sandboxed: bool) -> Self {
        Self {
            sandboxed,
            link: None,
        }
    }

    /// The link, with nothing left in the scratch folder from an earlier run.
    pub(super) fn link(&mut self) -> io::Result<&mut Link> {
        let usable = self
            .link
            .take()
            .and_then(|mut link| (!link.running && link.tidy().is_ok()).then_some(link));
        Ok(self
            .link
            .insert(usable.map_or_else(|| Link::start(self.sandboxed), Ok)?))
    }

    pub fn isolation(&mut self) -> io::Result<Isolation> {
        Ok(self.link()?.isolation.clone())
    }

    /// Why the failure of its last run may be the machine's doing.
    pub fn shortage(&self, execution: &Execution, caps: &Caps) -> Option<String> {
        machine::shortage(execution, caps, &self.link.as_ref()?.isolation)
    }

    /// Tells the supervisor to clear up and end. Dropping the runner waits for that.
    pub fn dismiss(&self) {
        _ = self
            .link
            .as_ref()
            .map(|link| link.control.shutdown(Shutdown::Both));
    }

    /// The last run's folder, if it holds anything. The next run empties it.
    pub fn left_folder(&self) -> Option<PathBuf> {
        self.link
            .as_ref()
            .filter(|link| link.stale)
            .map(Link::folder)
    }

    /// A plain file that the last run left in its folder. It is empty if there is none.
    pub fn left_file(&self, name: impl AsRef<Path>) -> io::Result<Blob> {
        let file = self
            .left_folder()
            .and_then(|folder| os::open_left_file(&folder.join(name)));
        Ok(file.map(Blob::of_file).transpose()?.unwrap_or_default())
    }

    /// Fails with [`io::ErrorKind::Interrupted`] when the harness is told to stop.
    pub fn run(&mut self, job: &Job, stdout: &mut dyn Write) -> io::Result<Execution> {
        let (link, caps) = (self.link()?, job.caps);

        let (mut output, output_end) = Tap::open()?;
        let (mut errors, errors_end) = StderrTap::open(caps.stderr)?;
        link.begin(
            job,
            caps,
            [
                system::sealed(&job.stdin)?.as_fd(),
                output_end.as_fd(),
                errors_end.as_fd(),
            ],
        )?;
        let mut keep = |bytes: &[u8], total: u64| {
            let excess = total.saturating_sub(caps.output) as usize;
            stdout.write_all(&bytes[..bytes.len().saturating_sub(excess)])
        };
        let mut stopping = false;
        // We hold the writing ends too, so these pipes are ready only when they have data.
        let mut execution = loop {
            let waits = [
                readable(&link.control),
                output.ready(),
                errors.tap.ready(),
                readable(interrupt::bell()?),
            ];
            let [news, printed, complained, interrupted] = wire::wait(waits, None)?;
            if interrupted {
                return Err(io::ErrorKind::Interrupted.into());
            }
            if printed {
                keep(output.read(&mut link.buffer)?, output.total)?;
            }
            if complained {
                errors.pump(&mut link.buffer)?;
            }
            if news && let News::Finished(execution) = link.news()? {
                break execution;
            }
            if output.total > caps.output && !std::mem::replace(&mut stopping, true) {
                link.ask(&Request::Stop)?;
            }
        };
        while let Some(bytes) = output.leftover(&mut link.buffer)? {
            keep(bytes, output.total)?;
        }
        if output.total > caps.output {
            execution.stop = Some(Stop::Output);
        }

        execution.stderr = errors.finish(&mut link.buffer)?;
        Ok(execution)
    }
}

pub(super) enum News {
    Busy(Busy),
    Finished(Execution),
}

impl Link {
    fn start(sandboxed: bool) -> io::Result<Self> {
        interrupt::bell()?;
        let (control, theirs) = UnixStream::pair()?;
        let kept = ["TMPDIR", "LD_LIBRARY_PATH"]
            .into_iter()
            .filter_map(|name| Some((name, std::env::var_os(name)?)));
        let reaper = Command::new(system::own_binary()?)
            .arg0("harness")
            .args([
                reaper::FLAG,
                if sandboxed {
                    reaper::SANDBOXED
                } else {
                    "plain"
                },
            ])
            .env_clear()
            .envs(kept)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of the terminal's reach: it must live to clear up after Ctrl-C.
            .process_group(0)
            .spawn()
            .map_err(|error| machine::explain(&format!("can't start a process: {error}")))?;
        let mut link = Self {
            control,
            reaper,
            isolation: Isolation::default(),
            root: Default::default(),
            last_program: None,
            stale: false,

            running: false,
            buffer: vec![0; 128 << 10],
        };
        match wire::receive(&link.control).map_err(lost)? {
            (Reply::Ready { isolation, root }, mut fds) if fds.len() == 1 => {
                link.isolation = isolation;
                link.root = (system::reach(Path::new(&root), &fds[0]), fds.pop());
                Ok(link)
            }
            (Reply::Failed(reason), _) => Err(machine::explain(&reason)),
            _ => Err(lost(io::ErrorKind::InvalidData.into())),
        }
    }

    fn folder(&self) -> PathBuf {
        self.root.0.join(scratch::WORK)
    }

    fn tidy(&mut self) -> io::Result<()> {
        if self.stale {
            scratch::empty(&self.folder())?;
            scratch::empty(&self.root.0.join(scratch::SHARED_MEMORY))?;
            self.stale = false;
        }
        Ok(())
    }

    pub fn begin(&mut self, job: &Job, caps: Caps, stdio: [BorrowedFd; 3]) -> io::Result<()> {
        self.put_files(job)?;
        let last = self.last_program.replace(job.program.clone());
        let same = last.is_some_and(|last| Arc::ptr_eq(&last, &job.program));
        let program = (!same).then(|| Program::clone(&job.program));
        self.running = true;
        wire::send(
            &self.control,
            &Request::Run {
                program,
                args: job.args.clone(),
                caps,
            },
            &stdio,
        )
        .map_err(lost)
    }

    fn put_files(&mut self, job: &Job) -> io::Result<()> {
        self.stale = !job.files.is_empty() || !job.folders.is_empty();
        let parents = job.files.iter().filter_map(|(name, _)| name.parent());
        for name in parents.chain(job.folders.iter().map(PathBuf::as_path)) {
            std::fs::create_dir_all(self.folder().join(name))?;
        }
        job.files
            .iter()
            .try_for_each(|(name, bytes)| bytes.save(&self.folder().join(name)))
    }

    pub fn ask(&self, request: &Request) -> io::Result<()> {
        wire::send(&self.control, request, &[]).map_err(lost)
    }

    pub fn news(&mut self) -> io::Result<News> {
        match wire::receive(&self.control).map_err(lost)?.0 {
            Reply::Busy(busy) => Ok(News::Busy(busy)),
            Reply::Finished {
                execution,
                left_files,
            } => {
                self.running = false;
                self.stale |= left_files;
                Ok(News::Finished(execution))
            }
            Reply::Failed(reason) => Err(machine::explain(&reason)),
            Reply::Ready { .. } => Err(lost(io::ErrorKind::InvalidData.into())),
        }
    }
}

fn lost(error: io::Error) -> io::Error {
    machine::explain(&format!("the supervisor process was lost ({error})"))
}

impl Drop for Link {
    /// Closing the socket ends whatever runs; the reaper's exit says that all is cleared away.
    fn drop(&mut self) {
        _ = self.control.shutdown(Shutdown::Both);
        _ = self.reaper.wait();
    }
}
