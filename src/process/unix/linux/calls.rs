//! System calls by name, so that one set of rules serves every calling convention.

use syscalls::x86;
/// x86-64 has a name for every call that a rule mentions.
pub use syscalls::x86_64::Sysno as Name;

/// The `AUDIT_ARCH_*` values by which seccomp tells conventions apart.
const ARCH_I386: u32 = 0x4000_0003;
#[cfg(target_arch = "x86_64")]
const ARCH_NATIVE: u32 = 0xC000_003E;
#[cfg(target_arch = "aarch64")]
const ARCH_NATIVE: u32 = 0xC000_00B7;
#[cfg(target_arch = "riscv64")]
const ARCH_NATIVE: u32 = 0xC000_00F3;

/// How a program numbers its calls.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Abi {
    Native,
    I386,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Call {
    Named(Name),
    /// i386's one call for all work on sockets. Its arguments are in memory, where a filter can't look.
    SocketMultiplexer,
    /// Obsolete, or newer than our tables.
    Unknown,
}

/// The first argument of a `socketcall`.
pub mod socket_call {
    pub const SOCKET: u32 = 1;
    pub const BIND: u32 = 2;
    pub const CONNECT: u32 = 3;
    pub const LISTEN: u32 = 4;
    pub const SOCKETPAIR: u32 = 8;
    pub const SETSOCKOPT: u32 = 14;
}

impl Abi {
    pub const ALL: &[Self] = if cfg!(target_arch = "x86_64") {
        &[Self::Native, Self::I386]
    } else {
        &[Self::Native]
    };

    pub fn of_arch(arch: u32) -> Self {
        if arch == ARCH_I386 {
            Self::I386
        } else {
            Self::Native
        }
    }

    pub fn arch(self) -> u32 {
        match self {
            Self::Native => ARCH_NATIVE,
            Self::I386 => ARCH_I386,
        }
    }

    pub fn last_number(self) -> u32 {
        match self {
            Self::Native => syscalls::Sysno::last().id() as u32,
            Self::I386 => x86::Sysno::last().id() as u32,
        }
    }

    pub fn name(self, number: u32) -> Option<&'static str> {
        match self {
            Self::Native => Some(syscalls::Sysno::new(number as usize)?.name()),
            Self::I386 => Some(x86::Sysno::new(number as usize)?.name()),
        }
    }

    pub fn call(self, number: u32) -> Call {
        match self.name(number) {
            Some("socketcall") => Call::SocketMultiplexer,
            name => name.and_then(twin).map_or(Call::Unknown, Call::Named),
        }
    }
}

/// The x86-64 call that does the same work.
fn twin(name: &str) -> Option<Name> {
    let twin = match name {
        "_llseek" => Name::lseek,
        "_newselect" => Name::select,
        "fadvise64_64" => Name::fadvise64,
        "fstatat" | "fstatat64" => Name::newfstatat,
        // It stands for all of System V's calls, which share their rule.
        "ipc" => Name::shmget,
        "mmap2" => Name::mmap,
        "sigaction" | "signal" => Name::rt_sigaction,
        "sigpending" => Name::rt_sigpending,
        "sigprocmask" => Name::rt_sigprocmask,
        "sigreturn" => Name::rt_sigreturn,
        "sigsuspend" => Name::rt_sigsuspend,
        "ugetrlimit" => Name::getrlimit,
        "waitpid" => Name::wait4,
        _ => {
            let mut stems = ["", "_time64", "64", "32"]
                .into_iter()
                .filter_map(|ending| name.strip_suffix(ending));
            return stems.find_map(|stem| stem.parse().ok());
        }
    };
    Some(twin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_32_bit_call_has_the_name_of_its_twin() {
        let table = [
            (x86::Sysno::kill, Call::Named(Name::kill)),
            (x86::Sysno::chown32, Call::Named(Name::chown)),
            (x86::Sysno::fcntl64, Call::Named(Name::fcntl)),
            (x86::Sysno::truncate64, Call::Named(Name::truncate)),
            (x86::Sysno::prlimit64, Call::Named(Name::prlimit64)),
            (x86::Sysno::utimensat_time64, Call::Named(Name::utimensat)),
            (x86::Sysno::ipc, Call::Named(Name::shmget)),
            (x86::Sysno::socketcall, Call::SocketMultiplexer),
            (x86::Sysno::vm86, Call::Unknown),
        ];
        for (number, call) in table {
            assert_eq!(Abi::I386.call(number.id() as u32), call, "{number}");
        }
    }
}
