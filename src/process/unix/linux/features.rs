//! Which of the kernel's mechanisms a supervisor has. The rules and the gaps follow from this.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Features {
    pub namespaces: bool,
    /// Its version, or 0.
    pub landlock: i64,
    /// Seccomp can send a call to the listener.
    pub listener: bool,
    /// Programs may use the machine's network.
    pub online: bool,
}

impl Features {
    /// There is a network that a program may use: a private loopback, or the machine's own.
    pub fn has_network(self) -> bool {
        self.namespaces || self.online
    }

    pub fn limits_files(self) -> bool {
        self.landlock > 0
    }

    /// Landlock's first version refuses every move of a file to another folder.
    pub fn refuses_moves(self) -> bool {
        self.landlock == 1
    }

    /// Landlock's first two versions let any file be truncated.
    pub fn misses_truncation(self) -> bool {
        matches!(self.landlock, 1 | 2)
    }

    /// The kernel itself keeps a program's signals from other processes.
    pub fn contains_signals(self) -> bool {
        self.namespaces || self.landlock >= 6
    }

    /// The kernel itself keeps a program from the Unix sockets outside its folders.
    pub fn contains_unix_sockets(self) -> bool {
        self.landlock >= 9
    }

    /// Calls that any program makes, such as `kill` and `open`, go to the listener.
    pub fn watches_routine_calls(self) -> bool {
        self.listener && !self.namespaces
    }

    /// `/tmp` and `/dev/shm` are closed, and there is no way to mount private ones.
    pub fn closes_shared_folders(self) -> bool {
        self.limits_files() && !self.namespaces
    }
}
