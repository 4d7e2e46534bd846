//! Landlock: the list of files that a program may reach.

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

use landlock::{
    ABI, Access as _, AccessFs, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope,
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
    "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies", "/etc/java*",
    "/etc/python*", "/etc/pypy*", "/etc/maven", "/etc/perl", "/etc/php*", "/etc/mono", "/etc/clang", "/etc/R",
];

/// The first version that can keep signals within the sandbox.
pub const SCOPES_SIGNALS: i64 = 6;

/// The first that can keep a program from the Unix sockets outside its folder.
pub const SCOPES_SOCKETS: i64 = 9;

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
        Ok(version)
    }
}

/// Only the sockets in `scratch` can be reached.
pub fn ruleset<'a>(
    scratch: &Path,
    grants: impl Iterator<Item = (&'a Path, Access)>,
) -> io::Result<OwnedFd> {
    let abi = ABI::V9;
    let devices = AccessFs::MakeChar | AccessFs::MakeBlock;
    let build = || {
        let mut ruleset = Ruleset::default()
            .handle_access(AccessFs::from_all(abi))?
            .scope(Scope::from_all(abi))?
            .create()?;
        for (path, access) in grants {
            // What we can't open, the program could not either.
            let Ok(fd) = PathFd::new(path) else { continue };
            let rights = match access {
                Access::List => AccessFs::ReadDir.into(),
                Access::Read => AccessFs::from_read(abi),
                Access::Write if path == scratch => AccessFs::from_all(abi) & !devices,
                Access::Write => AccessFs::from_all(abi) & !(devices | AccessFs::ResolveUnix),
            };
            ruleset = ruleset.add_rule(PathBeneath::new(fd, rights))?;
        }
        Ok::<_, landlock::RulesetError>(ruleset)
    };
    Option::from(build().map_err(io::Error::other)?)
        .ok_or_else(|| io::Error::other("Landlock made no rule set"))
}
