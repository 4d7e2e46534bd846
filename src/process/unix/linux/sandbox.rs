//! A supervisor's sandbox, through the life of each program that it starts.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::process::Pid;

use super::board::{Board, Tmp};
use super::features::Features;
use super::files::Ruleset;
use super::gaps::Gap;
use super::layers::Layers;
use super::spawn::Spawn;
use super::tmp::{DEV_SHM, Mounts, TMP};
use super::{footprint, hidden, ipc, listener, namespaces, tree};
use crate::process::execution::GapMet;
use crate::process::platform::child::{Image, Process};
use crate::process::platform::scratch::{self, Usage};
use crate::process::{Access, Caps, Confinement, Isolation, Program};

pub struct Sandbox {
    root: PathBuf,
    /// `None` when the sandbox is off.
    layers: Option<Layers>,
    board: &'static Board,
    mounts: Mounts,
    /// The mount at `root`, which a program with its own `/tmp` could otherwise move out of sight.
    mount: Option<File>,
}

pub struct Prepared {
    image: Image,
    folder: CString,
    ruleset: Option<Ruleset>,
    /// What `/tmp` is as the program starts.
    tmp: Tmp,
}

/// Runs `serve` in a child process, within as much of the sandbox as can be had.
pub fn fork_confined(
    root: &Path,
    confinement: Confinement,
    serve: impl FnOnce(Sandbox),
) -> io::Result<Pid> {
    let sandboxed = confinement != Confinement::Off;
    let online = confinement == Confinement::Online;
    footprint::narrow();
    let board = Board::new()?;
    let (ours, theirs) = UnixStream::pair()?;
    let (child, namespaces) = match sandboxed.then(|| namespaces::fork_into_new(root, online)) {
        Some(Ok(child)) => (child, Some(Ok(()))),
        Some(Err(refusal)) => (namespaces::fork(0)?, Some(Err(refusal))),
        None => (namespaces::fork(0)?, None),
    };
    if let Some(pid) = child {
        drop(theirs);
        if sandboxed {
            // Without us, the watched calls only fail.
            _ = listener::serve(&ours, pid, root, board);
        }
        return Ok(pid);
    }
    drop(ours);
    let own_mount = matches!(namespaces, Some(Ok(())));
    serve(Sandbox {
        root: root.into(),
        layers: namespaces.map(|namespaces| Layers::install(namespaces, online, root, &theirs)),
        board,
        mounts: Mounts::new(root),
        mount: own_mount.then(|| File::open(root).ok()).flatten(),
    });
    std::process::exit(0)
}

impl Sandbox {
    pub fn isolation(&self) -> Isolation {
        self.layers
            .as_ref()
            .map(Layers::isolation)
            .unwrap_or_default()
    }

    /// False when the sandbox is off.
    fn has(&self, feature: impl Fn(Features) -> bool) -> bool {
        self.layers
            .as_ref()
            .is_some_and(|layers| feature(layers.features))
    }

    pub fn prepare(&mut self, mut program: Program) -> io::Result<Prepared> {
        self.mounts.uncover_tmp()?;
        // A leak check that may not trace would turn every run into a crash.
        if self.has(|features| !features.limits_files())
            && program.env.iter().all(|(name, _)| name != "ASAN_OPTIONS")
        {
            program
                .env
                .push(("ASAN_OPTIONS".into(), "detect_leaks=0".into()));
        }
        let granted = program.grants.iter();
        let mut grants: Vec<_> = granted
            .map(|(path, access)| (path.into(), *access))
            .collect();
        let own_folders = [scratch::WORK, scratch::TMPDIR].map(|name| self.root.join(name));
        let devices = ["/dev/null", "/dev/zero", "/dev/full"].map(PathBuf::from);
        for path in own_folders.iter().chain(&devices) {
            grants.push((path.clone(), Access::Write));
        }
        let tmp = self.plan_shared_folders(&mut grants, program.own_tmp)?;
        let landlock = self
            .layers
            .as_ref()
            .map_or(0, |layers| layers.features.landlock);
        let ruleset = (landlock > 0).then(|| Ruleset::new(landlock, &grants, &own_folders));
        Ok(Prepared {
            image: Image::of(&program)?,
            folder: CString::new(own_folders[0].as_os_str().as_bytes())?,
            ruleset: ruleset.transpose()?,
            tmp,
        })
    }

    /// Decides what `/tmp` and `/dev/shm` are to a program, and grants the folders that stand for them.
    fn plan_shared_folders(
        &mut self,
        grants: &mut Vec<(PathBuf, Access)>,
        own_tmp: bool,
    ) -> io::Result<Tmp> {
        let may_write = |folder: &str| {
            let mut writable = grants.iter().filter(|(_, access)| *access == Access::Write);
            writable.any(|(path, _)| Path::new(folder).starts_with(path))
        };
        self.board.shm_is_granted.set(may_write(DEV_SHM));
        let without_mount = match (may_write(TMP), own_tmp) {
            (true, _) => Tmp::Open,
            (false, true) => Tmp::Missed,
            (false, false) => Tmp::Closed,
        };
        if !self.has(|features| features.namespaces) {
            return Ok(without_mount);
        }
        self.mounts.plan(grants)?;
        for name in [scratch::SHARED_MEMORY, scratch::TMP] {
            grants.push((self.root.join(name), Access::Write));
        }
        Ok(match (self.mounts.can_cover_tmp(), own_tmp) {
            (false, _) => Tmp::Open,
            (true, true) => Tmp::Demanded,
            (true, false) => Tmp::OnDemand,
        })
    }

    /// Gives whether a server that is running may go on. It would keep the last run's System V stores.
    pub fn begin_warm_run(&mut self, prepared: &Prepared) -> io::Result<bool> {
        let is_clean = !self.board.used_ipc.get();
        self.begin_run(prepared)?;
        Ok(is_clean)
    }

    fn begin_run(&mut self, prepared: &Prepared) -> io::Result<()> {
        self.mounts.uncover_tmp()?;
        if self.board.used_ipc.get() {
            ipc::discard()?;
        }
        if prepared.tmp == Tmp::OnDemand {
            self.mounts.lock_tmp()?;
        }
        self.wait_for_listener();
        self.board.begin_run(prepared.tmp);
        self.attend()
    }

    pub fn spawn(
        &mut self,
        prepared: &Prepared,
        args: &[String],
        stdio: &[OwnedFd; 3],
        caps: &Caps,
    ) -> io::Result<Pid> {
        self.begin_run(prepared)?;
        let image = prepared.image.with_args(args)?;
        let filter = self.layers.as_ref().map(|layers| layers.own_filter.clone());
        Spawn {
            exec: &image.exec(),
            folder: &prepared.folder,
            stdio,
            caps,
            ruleset: prepared.ruleset.as_ref(),
            filter: filter.unwrap_or_default(),
            powerless: self.layers.is_some(),
        }
        .start()
    }

    /// Does what the running program waits for.
    pub fn attend(&mut self) -> io::Result<()> {
        if self.board.tmp() == Tmp::Demanded {
            self.mounts.cover_tmp()?;
            self.board.set_tmp(Tmp::Open);
        }
        Ok(())
    }

    /// To be called before what is left of a program is killed. Gives the gap that it met.
    pub fn end_run(&self) -> Option<GapMet> {
        self.board.ending.set(true);
        self.wait_for_listener();
        if let Some((gap, call)) = self.board.gap() {
            return Some(GapMet {
                text: format!("the sandbox could not allow `{call}`: {}", gap.describe()),
                by_chance: false,
            });
        }
        let interrupted = self.board.lost_call.get() && self.board.has_interrupting_handler.get();
        interrupted.then(|| GapMet {
            text: Gap::Interrupted.describe().into(),
            by_chance: true,
        })
    }

    /// The listener learns of a lost call only from the next one, so this makes one that does nothing.
    fn wait_for_listener(&self) {
        if self.has(Features::watches_routine_calls) {
            // SAFETY: the call reads no memory, and fails since no group has that number.
            while unsafe { libc::setpgid(0, -1) } < 0
                && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
            {}
        }
    }

    /// What the program holds in System V's stores, beyond what its processes show.
    pub fn ipc_memory(&self, tree: &[Process]) -> u64 {
        if !self.board.used_ipc.get() {
            return 0;
        }
        ipc::memory().saturating_sub(hidden::resident_shared(tree))
    }

    pub fn scratch_usage(&self, tree: &[Process]) -> Usage {
        if let Some(Ok(mount)) = self.mount.as_ref().map(rustix::fs::fstatvfs) {
            // The mount's root and our own folders are not the program's.
            let files =
                (mount.f_files - mount.f_ffree).saturating_sub(1 + scratch::ALL.len() as u64);
            return Usage {
                bytes: (mount.f_blocks - mount.f_bfree) * mount.f_frsize,
                files,
                free: scratch::room(&mount),
            };
        }
        let mut usage = scratch::measure(&self.root, self.layers.is_none());
        if !tree.is_empty() {
            usage.bytes += self
                .root
                .metadata()
                .map_or(0, |root| tree::nameless_bytes(tree, root.dev()));
        }
        usage
    }
}
