//! Landlock: the list of files that a program may reach.

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::path::PathBuf;

use landlock::{
    ABI, Access as _, AccessFs, PathBeneath, PathFd, RulesetAttr, RulesetCreatedAttr, Scope,
};

use crate::process::Access;

/// What any program needs to start. A `*` at the end stands for any ending. Most of `/etc` is
/// left out, since root could read its secrets.
#[rustfmt::skip]
pub const SYSTEM_PATHS: &[&str] = &[
    "/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/gnu/store", "/proc",
    "/sys/devices/system/cpu", "/sys/devices/system/node", "/sys/fs/cgroup", "/sys/kernel/mm",
    "/dev/random", "/dev/urandom", "/etc/ld.so.cache", "/etc/ld-musl*", "/etc/localtime", "/etc/timezone",
    "/etc/passwd", "/etc/group", "/etc/nsswitch.conf", "/etc/os-release", "/etc/alternatives",
    "/etc/hosts", "/etc/services", "/etc/protocols", "/etc/mime.types",
    "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies", "/etc/java*",
    "/etc/python*", "/etc/pypy*", "/etc/maven", "/etc/perl", "/etc/php*", "/etc/mono", "/etc/clang", "/etc/R",
];

/// Makes this kernel seem to have an earlier version, so that tests can see what its users get.
const VERSION_VARIABLE: &str = "HARNESS_LANDLOCK_VERSION";

pub fn version() -> io::Result<i64> {
    const ASK_VERSION: u32 = 1;
    // SAFETY: with this flag the call reads no memory.
    let version = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            0usize,
            0usize,
            ASK_VERSION,
        )
    };
    if version < 0 {
        Err(io::Error::last_os_error())
    } else {
        let cap = std::env::var(VERSION_VARIABLE).ok();
        let cap = cap.and_then(|text| text.parse::<i64>().ok());
        Ok(cap.map_or(version, |cap| cap.clamp(1, version)))
    }
}

pub struct Ruleset {
    fd: OwnedFd,
    /// On 9p, as under WSL's `/mnt/c`, a rule lapses once nobody holds its path open.
    _held: Vec<PathFd>,
}

impl Ruleset {
    /// Only the sockets in `own_folders` can be reached.
    pub fn new(
        version: i64,
        grants: &[(PathBuf, Access)],
        own_folders: &[PathBuf],
    ) -> io::Result<Self> {
        let abi = ABI::from(version as i32).min(ABI::V9);
        let all = AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        let mut held = Vec::new();
        let mut build = || {
            let mut ruleset =
                landlock::Ruleset::default().handle_access(AccessFs::from_all(abi))?;
            if !Scope::from_all(abi).is_empty() {
                ruleset = ruleset.scope(Scope::from_all(abi))?;
            }
            let mut ruleset = ruleset.create()?;
            for (path, access) in grants {
                // What we can't open, the program could not either.
                let Ok(fd) = PathFd::new(path) else { continue };
                let rights = match access {
                    Access::List => AccessFs::ReadDir.into(),
                    Access::Read => AccessFs::from_read(abi),
                    Access::Write if own_folders.contains(path) => all,
                    Access::Write => all & !AccessFs::ResolveUnix,
                };
                ruleset = ruleset.add_rule(PathBeneath::new(&fd, rights))?;
                if forgets_inodes(&fd) {
                    held.push(fd);
                }
            }
            Ok::<_, landlock::RulesetError>(ruleset)
        };
        let fd = Option::from(build().map_err(io::Error::other)?);
        let fd = fd.ok_or_else(|| io::Error::other("Landlock made no rule set"))?;
        Ok(Self { fd, _held: held })
    }

    /// Binds the calling thread. It allocates nothing.
    pub fn enforce(&self) -> io::Result<()> {
        // SAFETY: the call takes a descriptor and flags, and reads no memory.
        match unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.fd.as_raw_fd(), 0) } {
            ..0 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}

fn forgets_inodes(fd: &PathFd) -> bool {
    const PLAN_9: u32 = 0x0102_1997;
    rustix::fs::fstatfs(fd).is_ok_and(|system| system.f_type as u32 == PLAN_9)
}
