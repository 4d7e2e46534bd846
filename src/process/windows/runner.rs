//! A worker's scratch folder, and the programs that it runs there.

use std::ffi::OsString;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::console::Utf8;
use super::pipes::Tap;
use super::running::{Running, TICK};
use super::{interrupt, os, stack};
use crate::process::ledger::Ledger;
use crate::process::stderr::StderrLog;
use crate::process::{Base, Caps, Confinement, Execution, Isolation, Job, Pace, Pacer, Stop, copy};
use crate::text::RealPath;

/// Windows, or a compiler on it, does not work without these.
#[rustfmt::skip]
const SYSTEM_VARIABLES: &[&str] = &[
    "SystemRoot", "SystemDrive", "windir", "ComSpec", "PATHEXT", "ProgramData", "ProgramFiles", "ProgramFiles(x86)",
    "USERPROFILE", "APPDATA", "LOCALAPPDATA", "INCLUDE", "LIB",
];

/// Runs one program at a time, each in an empty scratch folder.
#[derive(Default)]
pub struct Runner {
    /// With its real path.
    root: Option<(TempDir, PathBuf)>,
    /// Each job gets a new folder, since a virus scanner may keep the last one's files open.
    jobs: u64,
    /// The executable and the stack size of the last copy that was made, and where that is.
    copied: Option<((OsString, u64), PathBuf)>,
    /// Windows has no `fork`, so no start is warm.
    pub ledger: Ledger,
}

impl Runner {
    pub fn new(_: Confinement) -> Self {
        Self::default()
    }

    fn root(&mut self) -> io::Result<PathBuf> {
        if let Some((_, path)) = &self.root {
            return Ok(path.clone());
        }
        let folder = os::private_folder()?;
        let path = folder.path().real_path()?;
        Ok(self.root.insert((folder, path)).1.clone())
    }

    /// The path by which the next job's program knows its folder.
    pub fn home(&mut self, base: &Base) -> io::Result<PathBuf> {
        Ok(self
            .root()?
            .join((self.jobs + u64::from(*base != Base::AsLeft)).to_string()))
    }

    pub fn left_folder(&self) -> Option<PathBuf> {
        Some(self.root.as_ref()?.1.join(self.jobs.to_string()))
    }

    pub fn isolation(&mut self) -> io::Result<Isolation> {
        Ok(Isolation::none())
    }

    /// Nothing runs between jobs.
    pub fn dismiss(&self) {}

    fn executable(&mut self, job: &Job) -> io::Result<PathBuf> {
        let wanted = (job.program.words[0].clone(), job.caps.stack);
        if !job.program.stands_alone {
            return Ok(wanted.0.into());
        }
        if let Some((_, old)) = self.copied.take_if(|(made, _)| *made != wanted) {
            _ = fs::remove_file(old);
        }
        if let Some((_, path)) = &self.copied {
            return Ok(path.clone());
        }
        let (mut image, path) = (
            fs::read(&wanted.0)?,
            self.root()?.join(format!("solver-{}.exe", self.jobs)),
        );
        stack::set(&mut image, job.caps.stack);
        fs::write(&path, image)?;
        Ok(self.copied.insert((wanted, path)).1.clone())
    }

    pub(super) fn start(
        &mut self,
        job: &Job,
        caps: Caps,
        [stdin, stdout, stderr]: [Stdio; 3],
    ) -> io::Result<Running> {
        let folder = self.home(&job.base)?;
        if job.base != Base::AsLeft {
            _ = self.left_folder().map(fs::remove_dir_all);
            self.jobs += 1;
            fs::create_dir(&folder)?;
        }
        copy::fill_scratch(&folder, &folder, job)?;
        let mut command = Command::new(self.executable(job)?);
        let system = SYSTEM_VARIABLES
            .iter()
            .filter_map(|name| Some((name, std::env::var_os(name)?)));
        command.env_clear().envs(system).env("HOME", &folder);
        // Letter case does not count here, and our `PATH` must win over the caller's `Path`, which sorts later.
        command.envs(job.program.env.iter().rev().cloned());
        command.envs(["TMP", "TEMP", "TMPDIR"].map(|name| (name, &folder)));
        command.args(&job.program.words[1..]).args(&job.args);
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        Running::start(command, caps, folder)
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
        self.follow(
            job,
            copy::sealed(&job.stdin)?.into(),
            stdout,
            StderrLog::new(job.caps.stderr),
            false,
            pacer,
        )
        .inspect(|execution| self.ledger.count(execution))
    }

    /// With `typed`, the program reads our stdin, in place of the job's. It writes to a console by itself, so that it shows its prompts.
    pub fn attach(
        &mut self,
        job: &Job,
        typed: bool,
        stdout: &mut dyn Write,
        stderr: &mut dyn Write,
    ) -> io::Result<Execution> {
        let stdin = if typed {
            Stdio::inherit()
        } else {
            copy::sealed(&job.stdin)?.into()
        };
        let (mut log, _utf8) = (StderrLog::new(job.caps.stderr), Utf8::begin());
        log.echo = Some(stderr);
        self.follow(job, stdin, stdout, log, true, None)
    }

    fn follow(
        &mut self,
        job: &Job,
        stdin: Stdio,
        stdout: &mut dyn Write,
        mut log: StderrLog,
        is_watched: bool,
        mut pacer: Option<&mut dyn Pacer>,
    ) -> io::Result<Execution> {
        let stream = |is_console: bool| {
            let (reader, writer) = io::pipe()?;
            io::Result::Ok((
                Tap::of(reader)?,
                if is_watched && is_console {
                    Stdio::inherit()
                } else {
                    writer.into()
                },
            ))
        };
        let ((output, output_end), (errors, errors_end)) = (
            stream(io::stdout().is_terminal())?,
            stream(io::stderr().is_terminal())?,
        );
        let mut running = self.start(job, job.caps, [stdin, output_end, errors_end])?;
        let mut total = 0;
        // Says whether the output is over its cap.
        let mut keep = |bytes: &[u8]| {
            let room = job
                .caps
                .output
                .saturating_sub(total)
                .min(bytes.len() as u64);
            total += bytes.len() as u64;
            stdout
                .write_all(&bytes[..room as usize])
                .map(|()| total > job.caps.output)
        };
        let mut execution = loop {
            let (printed, complained) = (output.read(), errors.read());
            let is_over = keep(printed.as_deref().unwrap_or_default())?;
            log.keep(complained.as_deref().unwrap_or_default())?;
            let mut stop = is_over.then_some(Stop::Output);
            if let (Some(pacer), Some(folder)) = (&mut pacer, self.left_folder()) {
                match pacer.pace(&folder) {
                    Pace::Same => {}
                    Pace::Renew { cpu, wall } => running.renew(cpu, wall),
                    Pace::Stop => stop = Some(Stop::Asked),
                }
            }
            let ended = running.poll(stop)?;
            if interrupt::requested() {
                return Err(io::ErrorKind::Interrupted.into());
            }
            match (ended, printed.as_deref(), complained.as_deref()) {
                (Some(execution), ..) => break execution,
                (_, Some([]), Some([])) => running.await_end(),
                _ => std::thread::park_timeout(TICK),
            }
        };
        while let Some(bytes) = output.leftover() {
            keep(&bytes)?;
        }
        if keep(&[])? {
            execution.stop = Some(Stop::Output);
        }
        std::iter::from_fn(|| errors.leftover()).try_for_each(|bytes| log.keep(&bytes))?;
        execution.stderr = log.finish()?;
        Ok(execution)
    }
}
