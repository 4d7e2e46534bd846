//! Follows one program's process tree to its end, enforcing its caps.

use std::io;
use std::os::windows::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr::null_mut;
use std::time::{Duration, Instant};

use walkdir::WalkDir;
use windows_sys::Win32::Storage::FileSystem::GetDiskFreeSpaceExW;

use super::tree::Tree;
use super::{crashes, os};
use crate::process::{Caps, Execution, MAX_PROCESSES, Stop};

pub const TICK: Duration = Duration::from_millis(10);
/// The folder is measured once in so many samples.
const DISK_TICKS: u32 = 10;
/// A program that used a core so shortly before its wall clock ran out may have been kept waiting for one.
const LATELY: Duration = Duration::from_millis(500);

pub struct Running {
    tree: Tree,
    caps: Caps,
    folder: PathBuf,
    started: Instant,
    last_sample: Instant,
    samples: u32,
    pub cpu: Duration,
    last_work: Option<Instant>,
    memory: u64,
}

impl Running {
    /// The command is dropped here, and with it our copies of the program's pipes.
    pub fn start(mut command: Command, caps: Caps, folder: PathBuf) -> io::Result<Self> {
        // Windows promises no more than it has, so one program must not be promised it all.
        let tree = Tree::start(command.current_dir(&folder), 4 * caps.memory + (1 << 30)).map_err(
            |error| {
                io::Error::other(format!(
                    "can't start {}: {error}",
                    crate::text::show_path(command.get_program().as_ref())
                ))
            },
        )?;
        let now = Instant::now();
        Ok(Self {
            tree,
            caps,
            folder,
            started: now,
            last_sample: now,
            samples: 0,
            cpu: Duration::ZERO,
            last_work: None,
            memory: 0,
        })
    }

    /// Sets the time caps so far from now.
    pub fn renew(&mut self, cpu: Duration, wall: Duration) {
        self.caps.cpu = self.cpu + cpu;
        self.caps.wall = self.started.elapsed() + wall;
    }

    /// For a program that has closed its pipes, and so is probably ending.
    pub fn await_end(&self) {
        self.tree.wait(TICK);
    }

    /// Gives the execution once the program has ended, has passed a cap, or is to `stop`.
    pub fn poll(&mut self, mut stop: Option<Stop>) -> io::Result<Option<Execution>> {
        let has_ended = self.tree.first.try_wait()?.is_some();
        if !has_ended && stop.is_none() && self.last_sample.elapsed() < TICK {
            return Ok(None);
        }
        let wall = self.started.elapsed();
        let exceeded = self.sample(has_ended);
        stop = match has_ended {
            true => exceeded,
            false => exceeded
                .or(stop)
                .or((wall > self.caps.wall).then_some(Stop::Wall)),
        };
        if !has_ended && stop.is_none() {
            return Ok(None);
        }
        self.tree.kill();
        Ok(Some(Execution {
            end: crashes::end(self.tree.first.wait()?.code().unwrap_or(1)),
            stop,
            cpu: self.cpu,
            wall,
            memory: self.memory,
            disturbed: stop == Some(Stop::Wall)
                && self.last_work.is_some_and(|when| when.elapsed() < LATELY),
            starved: false,
            threads: 1,
            free_disk: free_disk(&self.folder),
            gap: None,
            stderr: Default::default(),
        }))
    }

    fn sample(&mut self, is_last: bool) -> Option<Stop> {
        (self.last_sample, self.samples) = (Instant::now(), self.samples + 1);
        let cpu = if os::measures_cpu() {
            self.tree.cpu()
        } else {
            Duration::ZERO
        };
        if cpu > self.cpu {
            (self.cpu, self.last_work) = (cpu, Some(self.last_sample));
        }
        self.memory = self.memory.max(self.tree.memory());
        if self.tree.processes() > MAX_PROCESSES {
            Some(Stop::Processes)
        } else if self.memory > self.caps.memory {
            Some(Stop::Memory)
        } else if (is_last || self.samples.is_multiple_of(DISK_TICKS)) && self.has_filled_folder() {
            Some(Stop::Disk)
        } else {
            (self.cpu > self.caps.cpu).then_some(Stop::Cpu)
        }
    }

    fn has_filled_folder(&self) -> bool {
        let (mut bytes, mut files) = (0, 0);
        WalkDir::new(&self.folder)
            .min_depth(1)
            .into_iter()
            .flatten()
            .any(|entry| {
                // The folder's own listing has a stale size for a file that is open.
                bytes += entry.path().symlink_metadata().map_or(0, |file| file.len());
                files += 1;
                bytes >= self.caps.disk || files > self.caps.files
            })
    }
}

fn free_disk(folder: &Path) -> u64 {
    let (name, mut free) = (
        Vec::from_iter(folder.as_os_str().encode_wide().chain([0])),
        u64::MAX,
    );
    // SAFETY: the name ends in a zero, and the figures that are not wanted may be null.
    unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &mut free, null_mut(), null_mut()) };
    free
}
