//! The thread that made a watched call: its arguments, its memory and its files.

use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use super::super::board::{Board, Run};
use super::super::calls::{Abi, Call};
use super::super::gaps::Gap;
use super::channel::{Channel, fail};

pub struct Caller<'a> {
    pub notice: libc::seccomp_notif,
    pub channel: &'a Channel,
    pub board: &'a Board,
    /// The run that was going on when the call arrived.
    pub run: Run,
}

/// A file as an `…at` call names it: a folder's descriptor, and the address of a path.
#[derive(Clone, Copy)]
pub struct Place {
    pub folder: i32,
    pub address: u64,
}

impl Caller<'_> {
    pub fn abi(&self) -> Abi {
        Abi::of_arch(self.notice.data.arch)
    }

    pub fn call(&self) -> Call {
        self.abi().call(self.notice.data.nr as u32)
    }

    /// Whether it is one of i386's later calls, whose sizes or times have 64 bits.
    pub fn is_widened(&self) -> bool {
        let name = self.abi().name(self.notice.data.nr as u32);
        name.is_some_and(|name| name.ends_with("64"))
    }

    pub fn argument(&self, position: usize) -> u64 {
        let whole = self.notice.data.args[position];
        match self.abi() {
            Abi::Native => whole,
            Abi::I386 => u64::from(whole as u32),
        }
    }

    pub fn int(&self, position: usize) -> i32 {
        self.argument(position) as i32
    }

    /// A path by itself.
    pub fn path_at(&self, position: usize) -> Place {
        Place {
            folder: libc::AT_FDCWD,
            address: self.argument(position),
        }
    }

    /// A folder, and the path after it.
    pub fn place_at(&self, position: usize) -> Place {
        Place {
            folder: self.int(position),
            address: self.argument(position + 1),
        }
    }

    /// A descriptor by itself.
    pub fn descriptor_at(&self, position: usize) -> Place {
        Place {
            folder: self.int(position),
            address: 0,
        }
    }

    pub fn note(&self, gap: Gap) {
        if self.channel.is_waiting(self.notice.id) {
            let number = self.notice.data.nr as u16;
            self.board.note_gap(self.run, gap, self.abi(), number);
        }
    }

    /// Notes the gap, and refuses the call.
    pub fn fall_into<T>(&self, gap: Gap) -> io::Result<T> {
        self.note(gap);
        fail(libc::EPERM)
    }

    pub fn read<const N: usize>(&self, address: u64) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        // A short read is no error, since a path may end just before its mapping does.
        self.open_checked(&self.own("mem"), 0)?
            .read_at(&mut bytes, address)
            .or(fail(libc::EFAULT))?;
        Ok(bytes)
    }

    /// The path as the program wrote it.
    pub fn name(&self, place: Place) -> io::Result<PathBuf> {
        let bytes = self.read::<{ libc::PATH_MAX as usize }>(place.address)?;
        let name = CStr::from_bytes_until_nul(&bytes).or(fail(libc::ENAMETOOLONG))?;
        Ok(OsStr::from_bytes(name.to_bytes()).into())
    }

    /// A handle on the file itself, which no later change of names can swap. `flags` are `AT_…`.
    pub fn open(&self, place: Place, flags: i32) -> io::Result<File> {
        let follows = flags & libc::AT_SYMLINK_NOFOLLOW == 0;
        let follow = if follows { 0 } else { libc::O_NOFOLLOW };
        self.open_checked(&self.resolve(place)?, libc::O_PATH | follow)
    }

    /// A handle on the folder that holds the file, and the file's name there.
    pub fn open_folder_of(&self, place: Place) -> io::Result<(File, PathBuf)> {
        let path = self.resolve(place)?;
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return fail(libc::EINVAL);
        };
        Ok((self.open_checked(folder, libc::O_PATH)?, name.into()))
    }

    /// Our path to what the caller means.
    fn resolve(&self, place: Place) -> io::Result<PathBuf> {
        let folder = match place.folder {
            libc::AT_FDCWD => self.own("cwd"),
            number => self.own(format!("fd/{number}")),
        };
        if place.address == 0 {
            return Ok(folder);
        }
        let name = self.name(place)?;
        Ok(if name.as_os_str().is_empty() {
            folder
        } else if let Ok(own) = name.strip_prefix("/proc/self") {
            self.own(own)
        } else if let Ok(absolute) = name.strip_prefix("/") {
            self.own("root").join(absolute)
        } else {
            folder.join(name)
        })
    }

    fn own(&self, name: impl AsRef<Path>) -> PathBuf {
        Path::new("/proc")
            .join(self.notice.pid.to_string())
            .join(name)
    }

    /// Had the caller gone before the file was open, its id could have named a stranger.
    fn open_checked(&self, path: &Path, flags: i32) -> io::Result<File> {
        let file = File::options().read(true).custom_flags(flags).open(path)?;
        if self.channel.is_waiting(self.notice.id) {
            Ok(file)
        } else {
            fail(libc::ESRCH)
        }
    }
}
