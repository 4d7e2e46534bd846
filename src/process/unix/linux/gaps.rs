//! What an honest program may need and a sandbox can't allow. A failure after one of these is `JE`.

use super::features::Features;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Gap {
    Loopback,
    UnixSocket,
    UnusualSocket,
    Sockets32,
    SystemVIpc,
    MessageQueue,
    Tracing,
    NameInTmp,
    Interrupted,
}

impl Gap {
    pub const ALL: [Self; 9] = [
        Self::Loopback,
        Self::UnixSocket,
        Self::UnusualSocket,
        Self::Sockets32,
        Self::SystemVIpc,
        Self::MessageQueue,
        Self::Tracing,
        Self::NameInTmp,
        Self::Interrupted,
    ];

    fn applies(self, features: Features) -> bool {
        match self {
            Self::Loopback | Self::SystemVIpc => !features.namespaces,
            Self::UnixSocket => !features.contains_unix_sockets(),
            Self::UnusualSocket | Self::MessageQueue | Self::Tracing => true,
            Self::Sockets32 => cfg!(target_arch = "x86_64"),
            Self::NameInTmp => features.closes_shared_folders(),
            Self::Interrupted => features.watches_routine_calls(),
        }
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::Loopback => "without user namespaces, a program can't listen on the loopback",
            Self::UnixSocket => {
                "before Landlock version 9, a program can't listen on a Unix socket, \
                 as Python 3.14's multiprocessing does"
            }
            Self::UnusualSocket => "a Unix socket can't be for datagrams, or be in /tmp",
            Self::Sockets32 => "a 32-bit program can't listen on a socket, or make a pair of them",
            Self::SystemVIpc => {
                "without user namespaces, a program can't use System V's shared memory, \
                 semaphores or messages"
            }
            Self::MessageQueue => "a program can't open a POSIX message queue",
            Self::Tracing => "a program can't trace another, as gdb and strace do",
            Self::NameInTmp => "without user namespaces, a name in /tmp can't be used again",
            Self::Interrupted => {
                "without user namespaces, a signal can interrupt a call that the sandbox checks, \
                 such as kill or open"
            }
        }
    }
}

/// The list that `doctor` prints.
pub fn list(features: Features) -> Vec<String> {
    let gaps = Gap::ALL.into_iter().filter(|gap| gap.applies(features));
    let mut list: Vec<String> = gaps.map(|gap| gap.describe().into()).collect();
    if !features.limits_files() {
        list.push("without Landlock, -fsanitize=address can't look for leaks".into());
    }
    if !features.listener {
        let blind = "seccomp has no listener here, so a program can't use chmod, System V IPC or a \
                     shared folder either. These gaps go unseen, and give the program's own verdict";
        list.push(blind.into());
    }
    list
}
