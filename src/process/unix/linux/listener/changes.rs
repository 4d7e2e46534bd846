//! Changes a file for a program, if the file lies in its scratch folders.
//!
//! Landlock misses some of these calls and refuses others outright. We open the file, check what we
//! have opened and change that, so no swapped link fools us.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;

use rustix::fs::{AtFlags, CWD, RenameFlags, Timespec, Timestamps, UTIME_NOW};

use super::super::calls::Abi;
use super::super::kernel::path_of;
use super::caller::{Caller, Place};
use super::channel::{Answer, Reply, fail};
use crate::process::platform::scratch;

/// The caller's own limit on a file's size does not bind us. No disk limit is usually larger.
const LONGEST_FILE: u64 = 1 << 30;

/// The folder that holds the scratch folders.
pub struct Scratch {
    pub root: PathBuf,
    /// The root, if it is a private mount. Paths within that mean nothing to us.
    pub mount: Option<File>,
}

impl Scratch {
    fn holds(&self, file: &File) -> bool {
        let Some(mount) = &self.mount else {
            let path = fs::read_link(path_of(file));
            return path.is_ok_and(|path| path.starts_with(&self.root) && path != self.root);
        };
        let root = path_of(mount);
        // The mode of the second keeps the program out of it.
        let ours = [root.metadata(), root.join(scratch::TMP).metadata()];
        let (Ok(found), [Ok(root), Ok(tmp)]) = (file.metadata(), ours) else {
            return false;
        };
        found.dev() == root.dev() && ![root.ino(), tmp.ino()].contains(&found.ino())
    }

    fn change(&self, file: &File, change: impl FnOnce(PathBuf) -> io::Result<()>) -> Answer {
        if !self.holds(file) {
            return fail(libc::EPERM);
        }
        if !file.metadata()?.is_symlink() {
            change(path_of(file))?;
        }
        Ok(Reply::Done)
    }

    pub fn set_mode(&self, caller: &Caller, place: Place, mode: i32) -> Answer {
        let (file, mode) = (caller.open(place, 0)?, mode as u32 & 0o7777);
        // Copying a file sets the mode that it was made with, as Cargo's build scripts do in the cache.
        if place.address == 0 && file.metadata()?.mode() & 0o7777 == mode {
            return Ok(Reply::Done);
        }
        let permissions = Permissions::from_mode(mode & 0o777);
        self.change(&file, |path| fs::set_permissions(path, permissions))
    }

    /// Every file there is the user's already, and stays so.
    pub fn set_owner(&self, caller: &Caller, place: Place, flags: i32) -> Answer {
        self.change(&caller.open(place, flags)?, |_| Ok(()))
    }

    /// For `utimensat`.
    pub fn set_times(&self, caller: &Caller) -> Answer {
        let file = caller.open(caller.place_at(0), caller.int(3))?;
        let times = read_times(caller, caller.argument(2))?;
        self.change(&file, |path| {
            Ok(rustix::fs::utimensat(CWD, path, &times, AtFlags::empty())?)
        })
    }

    pub fn truncate(&self, caller: &Caller) -> Answer {
        let high = if caller.is_widened() {
            caller.argument(2) << 32
        } else {
            0
        };
        let length = high | caller.argument(1);
        let file = caller.open(caller.path_at(0), 0)?;
        // Opening a FIFO would wait.
        if !file.metadata()?.is_file() {
            return fail(libc::EINVAL);
        }
        if length > LONGEST_FILE {
            return fail(libc::EFBIG);
        }
        self.change(&file, |path| {
            File::options().write(true).open(path)?.set_len(length)
        })
    }

    pub fn rename(&self, caller: &Caller, from: Place, to: Place, flags: i32) -> Answer {
        let Some([(from, old), (to, new)]) = self.both_within(caller, [from, to]) else {
            return Ok(Reply::Continue);
        };
        let flags = RenameFlags::from_bits_retain(flags as u32) - RenameFlags::WHITEOUT;
        rustix::fs::renameat_with(from, old, to, new, flags)?;
        Ok(Reply::Done)
    }

    pub fn link(&self, caller: &Caller, from: Place, to: Place) -> Answer {
        let Some([(from, old), (to, new)]) = self.both_within(caller, [from, to]) else {
            return Ok(Reply::Continue);
        };
        rustix::fs::linkat(from, old, to, new, AtFlags::empty())?;
        Ok(Reply::Done)
    }

    /// Each file's folder and name. Any other move is left to Landlock.
    fn both_within(&self, caller: &Caller, places: [Place; 2]) -> Option<[(File, PathBuf); 2]> {
        let [from, to] = places.map(|place| caller.open_folder_of(place).ok());
        Some([from?, to?]).filter(|both| both.iter().all(|(folder, _)| self.holds(folder)))
    }
}

fn read_times(caller: &Caller, address: u64) -> io::Result<Timestamps> {
    let number = |nth: u64| -> io::Result<i64> {
        if caller.abi() == Abi::I386 && !caller.is_widened() {
            Ok(i32::from_ne_bytes(caller.read(address + 4 * nth)?).into())
        } else {
            Ok(i64::from_ne_bytes(
                caller.read(address.wrapping_add(8 * nth))?,
            ))
        }
    };
    let time = |nth: u64| -> io::Result<Timespec> {
        let (tv_sec, tv_nsec) = match address {
            0 => (0, UTIME_NOW),
            // A 32-bit program leaves the high half of the nanoseconds unset.
            _ => (number(2 * nth)?, (number(2 * nth + 1)? as i32).into()),
        };
        Ok(Timespec { tv_sec, tv_nsec })
    };
    Ok(Timestamps {
        last_access: time(0)?,
        last_modification: time(1)?,
    })
}
