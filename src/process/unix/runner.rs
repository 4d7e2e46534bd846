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
use super::{files, interrupt, machine, reaper, scratch, system};
use crate::process::copy;
use crate::process::ledger::Ledger;
use crate::process::{
    Base, Caps, Confinement, Execution, Isolation, Job, Pace, Pacer, Program, Stop,
};

/// A search takes turns among a few programs, such as a generator, a validator and a checker.
const MOST_PARKED: usize = 4;

/// Runs one program at a time, each in an empty scratch folder. It starts its supervisor on
/// first use, and again if that was lost.
pub struct Runner {
    confinement: Confinement,
    link: Option<Link>,
    /// Each program that starts warm has a supervisor of its own. These wait their turn, the oldest first.
    parked: Vec<Link>,
    pub ledger: Ledger,
}

pub(super) struct Link {
    pub control: UnixStream,
    reaper: Child,
    isolation: Isolation,
    /// The supervisor's root folder as we reach it, and the descriptor that keeps that path alive.
    root: (PathBuf, Option<OwnedFd>),
    /// The scratch folder as programs know it.
    home: PathBuf,
    last_program: Option<Arc<Program>>,
    /// The program that it starts warm.
    warm: Option<Arc<Program>>,
    /// The scratch folder holds files that the next program must not see.
    stale: bool,

    /// A run was begun and its end never read, so the conversation is out of step.
    running: bool,
    pub buffer: Vec<u8>,
}

impl Runner {
    pub fn new(confinement: Confinement) -> Self {
        Self {
            confinement,
            link: None,
            parked: Vec::new(),
            ledger: Ledger::default(),
        }
    }

    /// The link that starts `warm` warm, or else the ordinary one. Its scratch folder has nothing from an earlier run.
    fn link(&mut self, warm: Option<&Arc<Program>>) -> io::Result<&mut Link> {
        let fits = |link: &Link| link.warm.as_ref() == warm;
        if !self.link.as_ref().is_some_and(fits) {
            self.parked.extend(self.link.take());
            let spare = (self.parked.len() > MOST_PARKED).then_some(0);
            let chosen = self.parked.iter().position(fits).or(spare);
            self.link = chosen.map(|nth| self.parked.remove(nth));
        }
        let usable = self
            .link
            .take()
            .and_then(|mut link| (!link.running && link.tidy().is_ok()).then_some(link));
        let mut link = usable.map_or_else(|| Link::start(self.confinement), Ok)?;
        if !fits(&link) {
            (link.warm, link.last_program) = (warm.cloned(), None);
        }
        Ok(self.link.insert(link))
    }

    pub(super) fn link_for(&mut self, job: &Job) -> io::Result<&mut Link> {
        if job.base != Base::AsLeft {
            let can_be_warm = !job.program.warm_words.is_empty() && job.base == Base::Empty;
            let is_warm = self.ledger.prefers_warm && can_be_warm;
            self.ledger.was_warm |= is_warm;
            return self.link(is_warm.then_some(&job.program));
        }
        let intact = self.link.as_mut().filter(|link| !link.running);
        intact.ok_or_else(|| io::Error::other("the folder that the last step left was lost"))
    }

    /// The path by which the next job's program knows its folder.
    pub fn home(&mut self, base: &Base) -> io::Result<PathBuf> {
        match (&self.link, base) {
            (Some(link), Base::AsLeft) => Ok(link.home.clone()),
            _ => Ok(self.link(None)?.home.clone()),
        }
    }

    pub fn isolation(&mut self) -> io::Result<Isolation> {
        Ok(self.link(None)?.isolation.clone())
    }

    /// Tells the supervisor to clear up and end. Dropping the runner waits for that.
    pub fn dismiss(&self) {
        for link in self.link.iter().chain(&self.parked) {
            _ = link.control.shutdown(Shutdown::Both);
        }
    }

    /// The last run's folder, if it holds anything. The next run empties it.
    pub fn left_folder(&self) -> Option<PathBuf> {
        self.link
            .as_ref()
            .filter(|link| link.stale)
            .map(Link::folder)
    }

    /// Fails with [`io::ErrorKind::Interrupted`] when the harness is told to stop.
    pub fn run(&mut self, job: &Job, stdout: &mut dyn Write) -> io::Result<Execution> {
        self.run_paced(job, stdout, None)
    }

    /// As [`Self::run`], with time caps that `pacer` may renew.
    pub fn run_paced(
        &mut self,
        job: &Job,
        stdout: &mut dyn Write,
        pacer: Option<&mut dyn Pacer>,
    ) -> io::Result<Execution> {
        let (output, output_end) = Tap::open()?;
        let (errors, errors_end) = StderrTap::open(job.caps.stderr)?;
        let stdin = system::sealed(&job.stdin)?;
        let ends = [stdin.as_fd(), output_end.as_fd(), errors_end.as_fd()];
        self.follow(
            job,
            Streams {
                ends,
                output,
                errors,
            },
            stdout,
            pacer,
        )
    }

    pub(super) fn follow(
        &mut self,
        job: &Job,
        streams: Streams,
        stdout: &mut dyn Write,
        mut pacer: Option<&mut dyn Pacer>,
    ) -> io::Result<Execution> {
        let (link, caps) = (self.link_for(job)?, job.caps);
        let Streams {
            ends,
            mut output,
            mut errors,
        } = streams;
        link.begin(job, caps, ends)?;
        let mut keep = |bytes: &[u8], total: u64| {
            let excess = total.saturating_sub(caps.output) as usize;
            stdout.write_all(&bytes[..bytes.len().saturating_sub(excess)])
        };
        let mut stopping = false;
        let timeout = pacer.is_some().then_some(system::TICK);
        // We hold the writing ends too, so these pipes are ready only when they have data.
        let mut execution = loop {
            let waits = [
                readable(&link.control),
                output.ready(),
                errors.tap.ready(),
                readable(interrupt::bell()?),
            ];
            let [news, printed, complained, interrupted] = wire::wait(waits, timeout)?;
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
            let pace = match &mut pacer {
                _ if stopping => Pace::Same,
                _ if output.total > caps.output => Pace::Stop,
                Some(pacer) => pacer.pace(&link.folder()),
                None => Pace::Same,
            };
            match pace {
                Pace::Same => {}
                Pace::Renew { cpu, wall } => link.ask(&Request::Renew { cpu, wall })?,
                Pace::Stop => {
                    stopping = true;
                    link.ask(&Request::Stop)?;
                }
            }
        };
        while let Some(bytes) = output.leftover(&mut link.buffer)? {
            keep(bytes, output.total)?;
        }
        if output.total > caps.output {
            execution.stop = Some(Stop::Output);
        }

        execution.stderr = errors.finish(&mut link.buffer)?;
        self.ledger.count(&execution);
        Ok(execution)
    }
}

pub(super) struct Streams<'a> {
    /// The program's stdin, stdout and stderr.
    pub ends: [BorrowedFd<'a>; 3],
    pub output: Tap,
    pub errors: StderrTap<'a>,
}

pub(super) enum News {
    Busy(Busy),
    Finished(Execution),
}

impl Link {
    fn start(confinement: Confinement) -> io::Result<Self> {
        interrupt::bell()?;
        let (control, theirs) = UnixStream::pair()?;
        let kept = ["TMPDIR", "LD_LIBRARY_PATH", "HARNESS_LANDLOCK_VERSION"]
            .into_iter()
            .filter_map(|name| Some((name, std::env::var_os(name)?)));
        let mut command = Command::new(system::own_binary()?);
        command
            .arg0("harness")
            .args([reaper::FLAG, reaper::word_for(confinement)])
            .env_clear()
            .envs(kept)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            // Out of the terminal's reach: it must live to clear up after Ctrl-C.
            .process_group(0);
        let reaper = files::spawn(&mut command)
            .map_err(|error| machine::explain(&format!("can't start a process: {error}")))?;
        // It holds the other end of the socket, whose closing must reach us.
        drop(command);
        let mut link = Self {
            home: PathBuf::new(),
            control,
            reaper,
            isolation: Isolation::default(),
            root: Default::default(),
            last_program: None,
            warm: None,
            stale: false,

            running: false,
            buffer: vec![0; 128 << 10],
        };
        match wire::receive(&link.control).map_err(lost)? {
            (Reply::Ready { isolation, root }, mut fds) if fds.len() == 1 => {
                link.isolation = isolation;
                link.home = Path::new(&root).join(scratch::WORK);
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
            scratch::ALL
                .iter()
                .try_for_each(|name| scratch::empty(&self.root.0.join(name)))?;
            self.stale = false;
        }
        Ok(())
    }

    pub fn begin(&mut self, job: &Job, caps: Caps, stdio: [BorrowedFd; 3]) -> io::Result<()> {
        self.stale = job.base != Base::Empty || !job.files.is_empty() || !job.folders.is_empty();
        copy::fill_scratch(&self.folder(), &self.home, job)?;
        let last = self.last_program.replace(job.program.clone());
        let same = last.is_some_and(|last| self.warm.is_some() || Arc::ptr_eq(&last, &job.program));
        let mut program = (!same).then(|| Program::clone(&job.program));
        if let (Some(program), None) = (&mut program, &self.warm) {
            program.warm_words.clear();
        }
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
