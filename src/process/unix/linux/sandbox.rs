//! Puts together the layers that this kernel has.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

use rustix::mount::{UnmountFlags, mount_bind, unmount};
use rustix::process::{Pid, WaitOptions, getegid, geteuid, waitpid};
use seccompiler::BpfProgram;

use super::spawn::Spawn;
use super::{files, footprint, modes, namespaces, syscalls, tmp, tree};
use crate::model::Protection;
use crate::process::execution::Gap;
use crate::process::platform::child::{Image, Process};
use crate::process::platform::scratch::{self, Usage};
use crate::process::platform::wire;
use crate::process::{Access, Caps, Isolation, Program};

const DEV_SHM: &str = "/dev/shm";

pub struct Sandbox {
    root: PathBuf,
    /// `None` when the sandbox is off.
    layers: Option<Layers>,
    private_shm: bool,
    /// The mount at `root`, which a program with its own `/tmp` could otherwise move out of sight.
    mount: Option<File>,
    tmp_is_covered: bool,
}

struct Layers {
    namespaces: io::Result<()>,
    landlock: io::Result<i64>,
    seccomp: io::Result<()>,
    /// Changes of mode in the scratch folder are carried out, and not refused.
    relays_modes: bool,
    /// The filter that each program adds for itself, if any.
    own_filter: BpfProgram,
}

pub struct Prepared {
    image: Image,
    folder: CString,
    ruleset: Option<OwnedFd>,
    /// If it has its own `/tmp`, what that hides.
    below_tmp: Option<Vec<(PathBuf, Access)>>,
}

/// Runs `serve` in a child process, within as much of the sandbox as can be had.
pub fn fork_confined(root: &Path, sandboxed: bool, serve: impl FnOnce(Sandbox)) -> io::Result<Pid> {
    footprint::narrow();
    let (ours, theirs) = UnixStream::pair()?;
    let (child, namespaces) = match sandboxed.then(|| fork_into_namespaces(root)) {
        Some(Ok(child)) => (child, Some(Ok(()))),
        missing => (
            namespaces::fork(0)?,
            missing.map(|failure| failure.map(drop)),
        ),
    };
    let own_mount = matches!(namespaces, Some(Ok(())));
    if let Some(pid) = child {
        drop(theirs);
        if sandboxed {
            // Without us, those calls only fail.
            _ = modes::serve(&ours, root, own_mount);
        }
        return Ok(pid);
    }
    drop(ours);
    serve(Sandbox {
        root: root.into(),
        layers: namespaces.map(|namespaces| Layers::install(namespaces, root, &theirs)),
        private_shm: false,
        mount: own_mount.then(|| File::open(root).ok()).flatten(),
        tmp_is_covered: false,
    });
    std::process::exit(0)
}

fn fork_into_namespaces(root: &Path) -> io::Result<Option<Pid>> {
    let (user, group) = (geteuid(), getegid());
    let (mut complaints, mut complain) = io::pipe()?;
    let Some(pid) = namespaces::fork(namespaces::ALL)? else {
        if let Err(error) = namespaces::settle_in(user, group, root) {
            _ = write!(complain, "{error}");
            std::process::exit(1);
        }
        return Ok(None);
    };
    drop(complain);
    let mut complaint = String::new();
    _ = complaints.read_to_string(&mut complaint);
    if complaint.is_empty() {
        return Ok(Some(pid));
    }
    waitpid(Some(pid), WaitOptions::empty())?;
    Err(io::Error::other(complaint))
}

impl Layers {
    fn install(namespaces: io::Result<()>, root: &Path, reaper: &UnixStream) -> Self {
        // Seccomp and Landlock both need this, and it keeps root from regaining its powers.
        let landlock = rustix::thread::set_no_new_privs(true)
            .map_err(io::Error::from)
            .and(files::version());
        let version = landlock.as_ref().map_or(0, |&version| version);
        let scoped = version >= files::SCOPES_SIGNALS;
        let mut own_filter = Vec::new();
        let listener = syscalls::common(version, true).and_then(|common| modes::listen(&common));
        let relays_modes = listener.is_ok();
        let applied = match listener {
            Ok(listener) => File::open(root)
                .and_then(|root| wire::send(reaper, &(), &[listener.as_fd(), root.as_fd()])),
            // A process may have only one listener, and some containers have taken it.
            Err(_) => syscalls::common(version, false)
                .and_then(|common| seccompiler::apply_filter(&common).map_err(io::Error::other)),
        };
        let seccomp = applied.and_then(|()| {
            if namespaces.is_err() {
                own_filter = syscalls::without_namespace(scoped)?;
            }
            Ok(())
        });
        Self {
            namespaces,
            landlock,
            seccomp,
            relays_modes,
            own_filter,
        }
    }

    fn gaps(&self) -> Vec<Gap> {
        let version = self.landlock.as_ref().map_or(0, |&version| version);
        let filtered = self.seccomp.is_ok();
        let all: [(bool, &str, &[&str]); 5] = [
            (
                filtered && !self.relays_modes,
                "this kernel or container keeps the sandbox from allowing chmod; use --sandbox off",
                &["chmod", "not permitted"],
            ),
            (
                version == 1,
                "before Linux 5.19 the sandbox refuses to move a file to another folder; use --sandbox off",
                &["Invalid cross-device link"],
            ),
            (
                filtered && version < files::SCOPES_SOCKETS,
                "this kernel's sandbox refuses the socket that Python 3.14's multiprocessing needs; \
                 call set_start_method(\"fork\"), or use --sandbox off",
                &["forkserver", "PermissionError"],
            ),
            (
                version > 0 && self.namespaces.is_err(),
                "without user namespaces /dev/shm is closed, which Python's multiprocessing needs; use --sandbox off",
                &["SemLock", "PermissionError"],
            ),
            (
                filtered && version == 0,
                "without Landlock, -fsanitize=address can't look for leaks",
                &[],
            ),
        ];
        let gap = |(_, text, signs): (bool, &str, &[&str])| Gap {
            text: text.into(),
            signs: signs.iter().map(|&sign| sign.into()).collect(),
        };
        all.into_iter()
            .filter(|(applies, ..)| *applies)
            .map(gap)
            .collect()
    }
}

impl Sandbox {
    pub fn isolation(&self) -> Isolation {
        let Some(Layers {
            namespaces,
            landlock,
            seccomp,
            ..
        }) = &self.layers
        else {
            return Isolation::default();
        };
        let holds = |protection: &Protection| match protection {
            Protection::Files => landlock.is_ok(),
            Protection::Network => true,
            Protection::Processes => landlock.is_ok() || namespaces.is_ok(),
        };
        let layer = |name: &str, found: Result<String, &io::Error>| {
            (name.into(), found.map_err(io::Error::to_string))
        };
        Isolation {
            tmp_is_closed: landlock.is_ok() && namespaces.is_err(),
            gaps: self.layers.iter().flat_map(Layers::gaps).collect(),
            protections: Protection::ALL
                .into_iter()
                .filter(|each| seccomp.is_ok() && holds(each))
                .collect(),
            layers: vec![
                layer(
                    "Landlock",
                    landlock
                        .as_ref()
                        .map(|version| format!("version {version}; limits the files in reach")),
                ),
                layer(
                    "seccomp",
                    seccomp.as_ref().map(|()| {
                        "refuses the network, and changes of mode outside scratch".into()
                    }),
                ),
                layer(
                    "namespaces",
                    namespaces
                        .as_ref()
                        .map(|()| "hide other processes; scratch is in memory".into()),
                ),
            ],
        }
    }

    fn in_namespaces(&self) -> bool {
        self.layers
            .as_ref()
            .is_some_and(|layers| layers.namespaces.is_ok())
    }

    pub fn prepare(&mut self, mut program: Program) -> io::Result<Prepared> {
        self.uncover_tmp()?;
        let own_tmp = self.root.join(scratch::TMP);
        let (work, shm) = (
            self.root.join(scratch::WORK),
            self.root.join(scratch::SHARED_MEMORY),
        );
        let landlocked = self
            .layers
            .as_ref()
            .is_some_and(|layers| layers.landlock.is_ok());
        // A leak check that may not trace would turn every run into a crash.
        if self.layers.is_some()
            && !landlocked
            && program.env.iter().all(|(name, _)| name != "ASAN_OPTIONS")
        {
            program
                .env
                .push(("ASAN_OPTIONS".into(), "detect_leaks=0".into()));
        }
        // Only a private mount shows what a program leaves in `shm`, so that it can be cleared away.
        let own = [&work, Path::new("/dev/null"), Path::new("/dev/zero")].into_iter();
        let own = own
            .chain(self.in_namespaces().then_some(shm.as_path()))
            .map(|path| (path, Access::Write));
        let grants = program
            .grants
            .iter()
            .map(|(path, access)| (Path::new(path), *access))
            .chain(own);
        // Python's `multiprocessing` needs a writable /dev/shm, but ours must hide nothing that was granted.
        let private_shm =
            self.in_namespaces() && !grants.clone().any(|(path, _)| path.starts_with(DEV_SHM));
        if private_shm && !self.private_shm {
            self.private_shm = mount_bind(&shm, DEV_SHM).is_ok();
        } else if self.private_shm && !private_shm {
            unmount(DEV_SHM, UnmountFlags::DETACH)?;
            self.private_shm = false;
        }
        let wants_tmp = program.own_tmp && self.in_namespaces();
        let below_tmp = wants_tmp
            .then(|| tmp::hidden_among(grants.clone()))
            .flatten();
        let grants = grants.chain(wants_tmp.then_some((own_tmp.as_path(), Access::Write)));
        Ok(Prepared {
            below_tmp,
            image: Image::of(&program)?,
            ruleset: landlocked
                .then(|| files::ruleset(&work, grants))
                .transpose()?,
            folder: CString::new(work.as_os_str().as_bytes())?,
        })
    }

    fn uncover_tmp(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.tmp_is_covered) {
            tmp::uncover()
        } else {
            Ok(())
        }
    }

    pub fn spawn(
        &mut self,
        prepared: &Prepared,
        args: &[String],
        stdio: &[OwnedFd; 3],
        caps: &Caps,
    ) -> io::Result<Pid> {
        let Prepared {
            image,
            folder,
            ruleset,
            below_tmp,
        } = prepared;
        self.uncover_tmp()?;
        if let Some(hidden) = below_tmp {
            self.tmp_is_covered = true;
            tmp::cover(&self.root.join(scratch::TMP), hidden)?;
        }
        let image = image.with_args(args)?;
        let filter = self
            .layers
            .as_ref()
            .map(|layers| layers.own_filter.clone())
            .unwrap_or_default();
        let powerless = self.layers.is_some();
        Spawn {
            exec: &image.exec(),
            folder,
            stdio,
            caps,
            ruleset: ruleset.as_ref(),
            filter,
            powerless,
        }
        .start()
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
        let mut usage = scratch::measure(&self.root.join(scratch::WORK), self.layers.is_none());
        if !tree.is_empty() {
            usage.bytes += self
                .root
                .metadata()
                .map_or(0, |root| tree::nameless_bytes(tree, root.dev()));
        }
        usage
    }
}
