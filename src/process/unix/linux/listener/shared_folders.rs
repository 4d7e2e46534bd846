//! `/tmp` and `/dev/shm`, where the C library makes files whatever `TMPDIR` says.
//!
//! With namespaces, a private `/tmp` is mounted when a program first needs it. Without them, we
//! make the file in a scratch folder, and hand it over.

use std::fs;
use std::path::{Path, PathBuf};

use rustix::fs::{FileType, Mode, OFlags};

use super::super::board::Tmp;
use super::super::gaps::Gap;
use super::super::tmp::{DEV_SHM, TMP};
use super::caller::{Caller, Place};
use super::channel::{Answer, Reply, fail};
use crate::process::platform::scratch;

/// Every Java program tries to make this, and does well without it.
const JAVA_STATISTICS: &str = "hsperfdata_";

/// What a program wants to make in `/tmp`.
#[derive(Clone, Copy)]
pub enum Need {
    /// A file with no name, as `tmpfile` makes.
    Nameless,
    /// What `mkstemp`, `mkdtemp` or `mkfifo` makes.
    Temporary,
    Other,
}

impl Need {
    pub fn of_folder(mode: i32) -> Self {
        if mode == 0o700 {
            Self::Temporary
        } else {
            Self::Other
        }
    }
}

pub struct SharedFolders {
    /// The folder that holds the scratch folders, if we must stand in for mounts.
    pub stand_in: Option<PathBuf>,
}

impl SharedFolders {
    pub fn open(&self, caller: &Caller, place: Place, flags: i32) -> Answer {
        let Ok(path) = caller.name(place) else {
            return Ok(Reply::Continue);
        };
        let has = |bits| flags & bits == bits;
        let is_nameless = has(libc::O_TMPFILE) && path == Path::new(TMP);
        let name = name_in(TMP, &path).filter(|_| has(libc::O_CREAT));
        if is_nameless || name.is_some() {
            let need = match name {
                None => Need::Nameless,
                Some(_) if has(libc::O_EXCL) => Need::Temporary,
                Some(_) => Need::Other,
            };
            return match (ask_for_tmp(caller, need), &self.stand_in) {
                (true, Some(root)) => {
                    let own = root.join(scratch::TMP).join(name.unwrap_or("".as_ref()));
                    open_for_program(&own, flags)
                }
                _ => Ok(Reply::Continue),
            };
        }
        match self.in_shm(caller, &path) {
            Some(own) if has(libc::O_NOFOLLOW) && has(libc::O_CREAT) || is_semaphore(&own) => {
                open_for_program(&own, flags)
            }
            Some(own) if own.exists() => open_for_program(&own, flags),
            _ => Ok(Reply::Continue),
        }
    }

    /// For a folder or a FIFO, which we can't stand in for.
    pub fn make(&self, caller: &Caller, place: Place, need: Need) -> Answer {
        let path = caller.name(place).unwrap_or_default();
        let name = name_in(TMP, &path).map(Path::to_string_lossy);
        if name.is_some_and(|name| !name.starts_with(JAVA_STATISTICS)) {
            ask_for_tmp(caller, need);
        }
        Ok(Reply::Continue)
    }

    pub fn unlink(&self, caller: &Caller, place: Place) -> Answer {
        let path = caller.name(place).unwrap_or_default();
        let in_tmp = self.stand_in.as_ref().zip(name_in(TMP, &path));
        let in_tmp = in_tmp.map(|(root, name)| root.join(scratch::TMP).join(name));
        match in_tmp.or_else(|| self.in_shm(caller, &path)) {
            Some(own) if fs::remove_file(&own).is_ok() => Ok(Reply::Done),
            _ => Ok(Reply::Continue),
        }
    }

    /// `sem_open` makes its file under one name, and links it to another. `None` for any other link.
    pub fn link(&self, caller: &Caller, from: Place, to: Place) -> Option<Answer> {
        let [from, to] = [from, to].map(|place| self.in_shm(caller, &caller.name(place).ok()?));
        Some(fs::hard_link(from?, to?).map(|()| Reply::Done))
    }

    /// Where we keep a file of `/dev/shm`.
    fn in_shm(&self, caller: &Caller, path: &Path) -> Option<PathBuf> {
        if caller.board.shm_is_granted.get() {
            return None;
        }
        let folder = self.stand_in.as_ref()?.join(scratch::SHARED_MEMORY);
        Some(folder.join(name_in(DEV_SHM, path)?))
    }
}

/// The name of a file that lies directly in `folder`.
fn name_in<'a>(folder: &str, path: &'a Path) -> Option<&'a Path> {
    let name = path.file_name()?;
    (path.parent()? == Path::new(folder)).then_some(name.as_ref())
}

fn is_semaphore(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b"sem.")
}

/// Has a private `/tmp` mounted, or notes the gap. False if nothing is to be done for the program:
/// it has a `/tmp`, or is a solver that is refused this file like any other outside its folders.
fn ask_for_tmp(caller: &Caller, need: Need) -> bool {
    match (caller.board.tmp(), need) {
        (Tmp::Open, _) | (Tmp::Closed | Tmp::OnDemand, Need::Other) => return false,
        (Tmp::OnDemand | Tmp::Demanded, _) => caller.board.set_tmp(Tmp::Demanded),
        (Tmp::Closed | Tmp::Missed, Need::Nameless) => {}
        (Tmp::Closed | Tmp::Missed, _) => caller.note(Gap::NameInTmp),
    }
    true
}

fn open_for_program(path: &Path, flags: i32) -> Answer {
    let asked = OFlags::from_bits_retain(flags as u32);
    let kept = OFlags::RWMODE
        | OFlags::CREATE
        | OFlags::EXCL
        | OFlags::TRUNC
        | OFlags::APPEND
        | OFlags::TMPFILE;
    // A link or a FIFO must not lead us elsewhere or hang us.
    let careful = OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    let fd = rustix::fs::open(path, asked & kept | careful, Mode::RUSR | Mode::WUSR)?;
    if !FileType::from_raw_mode(rustix::fs::fstat(&fd)?.st_mode).is_file() {
        return fail(libc::EACCES);
    }
    let close_on_exec = asked.contains(OFlags::CLOEXEC);
    Ok(Reply::Opened { fd, close_on_exec })
}
