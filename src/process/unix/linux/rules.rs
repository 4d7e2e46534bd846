//! What seccomp does with each system call that Landlock and namespaces don't cover.

use libc::{ENOSYS, EOPNOTSUPP, EPERM};

use super::calls::{Call, Name, socket_call};
use super::features::Features;
use super::filter::Action::{self, Allow, Fail, Pretend, Watch};
use super::filter::Rule;
use super::filter::Test::{self, Is, IsNot, IsNull, Masked};

const REFUSE: Action = Fail(EPERM);

/// Stands for the program's own id until that is known. No real id is this large.
pub const OWN_PID: u32 = 0x7654_3210;

/// Calls from Linux 5.1 on have the same numbers everywhere. Those with no rule seem not to
/// exist, which covers io_uring, `clone3` and whatever is added later.
const FIRST_NEW: i32 = 424;

/// The bits of a socket's type that are not flags.
pub const SOCKET_TYPE: u32 = 0xF;

/// Numbers that the `libc` crate lacks on some systems.
const PTRACE_GETREGS: u32 = 12;
const F_SETOWN: u32 = 8;
const F_SETOWN_EX: u32 = 15;

#[rustfmt::skip]
const REFUSED_IOCTLS: &[u32] = &[
    // FIOSETOWN and SIOCSPGRP aim signals, and TIOCSTI types into a terminal.
    0x8901, 0x8902, 0x5412,
    // FS_IOC_SETFLAGS, its 32-bit form, and FS_IOC_FSSETXATTR change a file that is only open for reading.
    0x4008_6602, 0x4004_6602, 0x401C_5820,
    // FS_IOC_RESVSP, RESVSP64 and ZERO_RANGE take disk space at once. Then their 32-bit forms.
    0x4030_5828, 0x4030_582A, 0x4030_5839, 0x402C_5828, 0x402C_582A, 0x402C_5839,
];

fn when<const N: usize>(tests: [Test; N], action: Action) -> Rule {
    let tests = tests.into();
    Rule { tests, action }
}

fn always(action: Action) -> Vec<Rule> {
    vec![when([], action)]
}

fn has_bits(argument: u32, bits: i32) -> Test {
    Masked(argument, bits as u32, bits as u32)
}

/// The listener decides. Without one, `otherwise` does.
fn watch_or(otherwise: Action, features: Features) -> Action {
    if features.listener { Watch } else { otherwise }
}

/// The rules of the filter that the supervisor installs once, and every program inherits.
#[rustfmt::skip]
pub fn common(call: Call, features: Features) -> Vec<Rule> {
    use Name::*;
    let name = match call {
        Call::Named(name) => name,
        Call::SocketMultiplexer => return socket_call_rules(features),
        Call::Unknown => return always(Fail(ENOSYS)),
    };
    let watch_or_refuse = watch_or(REFUSE, features);
    let watch_or_allow = watch_or(Allow, features);
    match name {
        // Other processes.
        process_vm_readv | process_vm_writev | kcmp | ioprio_set | migrate_pages | move_pages => always(REFUSE),
        kill | tkill | tgkill | rt_sigqueueinfo | rt_tgsigqueueinfo if !features.contains_signals() => always(watch_or_allow),
        rt_sigaction if features.watches_routine_calls() => vec![when([IsNull(1)], Allow), when([], Watch)],
        pidfd_send_signal if features.contains_signals() => vec![],
        setsid | setpgid if !features.namespaces => always(watch_or_allow),
        sched_setaffinity | sched_setscheduler | sched_setparam | sched_setattr | prlimit64 => vec![own_process(0, features)],
        setpriority => vec![when([IsNot(0, 0)], REFUSE), own_process(1, features)],
        ptrace => ptrace_rules(features),
        // That would hide a process's open files from the supervisor.
        prctl => vec![when([Is(0, libc::PR_SET_DUMPABLE as u32)], REFUSE)],
        fcntl => fcntl_rules(features),
        ioctl => REFUSED_IOCTLS.iter().map(|&request| when([Is(1, request)], REFUSE)).collect(),

        // Changes to files that Landlock does not see. Without Landlock, any file can be written anyway.
        chmod | fchmod | fchmodat | utimensat if !features.limits_files() && !features.listener => vec![],
        chmod | fchmod | fchmodat | chown | lchown | fchown | fchownat => always(watch_or_refuse),
        utimensat => vec![when([IsNull(1), IsNull(2)], Allow), when([], watch_or_refuse)],
        utime | utimes | futimesat => always(REFUSE),
        truncate if features.misses_truncation() => always(watch_or_refuse),
        // `cp -p` and `install` carry on if these seem unsupported, and the C library can do without the others.
        setxattr | lsetxattr | fsetxattr | removexattr | lremovexattr | fremovexattr | fallocate => always(Fail(EOPNOTSUPP)),
        memfd_create => always(Fail(ENOSYS)),

        // Work on files that Landlock would refuse, and that the listener can make possible.
        open => open_rules(1, features),
        openat => open_rules(2, features),
        rename | renameat | renameat2 | link | linkat if features.refuses_moves() => always(watch_or_allow),
        creat | mkdir | mkdirat | link | linkat | unlink if features.closes_shared_folders() => always(watch_or_allow),
        unlinkat if features.closes_shared_folders() => vec![when([Is(0, libc::AT_FDCWD as u32)], watch_or_allow)],
        // This is the mode of `mkdtemp`.
        mkdir if features.limits_files() => vec![when([Is(1, 0o700)], watch_or_allow)],
        mkdirat if features.limits_files() => vec![when([Is(2, 0o700)], watch_or_allow)],
        mknod | mknodat if features.limits_files() => always(watch_or_allow),

        // Stores that outlive a process, or hold memory that no process shows.
        shmget | msgget | semget | mq_open => always(watch_or_refuse),
        shmat | shmctl | msgsnd | msgrcv | msgctl | semop | semtimedop | semctl if !features.namespaces => always(REFUSE),
        mq_unlink | add_key | request_key | keyctl => always(REFUSE),

        socket => socket_rules(features),
        socketpair => socket_pair_rules(features),
        connect if has_real_sockets(features) => vec![],
        bind | listen if has_real_sockets(features) => always(watch_or_allow),
        bind | listen => always(watch_or_refuse),
        connect => always(REFUSE),
        setsockopt => socket_option_rules(features),

        // Parts of the kernel that no solver needs. A new IPC namespace takes a power that only the supervisor has.
        unshare => vec![when([IsNot(0, libc::CLONE_NEWIPC as u32)], REFUSE)],
        clone => vec![when([has_bits(0, libc::CLONE_NEWUSER)], REFUSE)],
        setns | bpf | perf_event_open | userfaultfd | syslog | fanotify_init => always(REFUSE),

        pidfd_open | close_range | faccessat2 | epoll_pwait2 | futex_waitv => vec![],
        landlock_create_ruleset | landlock_add_rule | landlock_restrict_self => vec![],
        _ if name.id() >= FIRST_NEW => always(Fail(ENOSYS)),
        _ => vec![],
    }
}

/// The rules that each program adds for itself, where there are neither namespaces nor a listener.
/// It can't leave its process group, so that one signal ends all of it.
pub fn of_program(call: Call, features: Features) -> Vec<Rule> {
    use Name::*;
    match call {
        Call::Named(setsid | setpgid) => always(Pretend),
        _ if features.contains_signals() => vec![],
        Call::Named(kill) => vec![when([IsNot(0, OWN_PID), IsNot(0, 0)], REFUSE)],
        Call::Named(tkill | tgkill | rt_sigqueueinfo | rt_tgsigqueueinfo) => {
            vec![when([IsNot(0, OWN_PID)], REFUSE)]
        }
        _ => vec![],
    }
}

/// For a call whose `argument` names a process, or is 0 for the caller.
fn own_process(argument: u32, features: Features) -> Rule {
    if features.namespaces {
        // The supervisor is the only stranger in sight.
        when([Is(argument, 1)], REFUSE)
    } else {
        when([IsNot(argument, 0)], watch_or(REFUSE, features))
    }
}

fn ptrace_rules(features: Features) -> Vec<Rule> {
    let mut rules = Vec::new();
    // Landlock keeps tracing within one program, and a leak check stops its threads to read them.
    if features.limits_files() {
        let reading = [
            libc::PTRACE_ATTACH as _,
            libc::PTRACE_DETACH as _,
            libc::PTRACE_GETREGSET as _,
            PTRACE_GETREGS,
        ];
        rules.extend(reading.map(|request| when([Is(0, request)], Allow)));
    }
    rules.push(when([], watch_or(REFUSE, features)));
    rules
}

fn fcntl_rules(features: Features) -> Vec<Rule> {
    let mut rules = vec![
        // A larger pipe would hold more than is counted for it.
        when([Is(1, libc::F_SETPIPE_SZ as u32)], REFUSE),
        // A lease blocks other processes.
        when([Is(1, libc::F_SETLEASE as u32)], REFUSE),
    ];
    if !features.contains_signals() {
        rules.push(when([Is(1, F_SETOWN)], watch_or(REFUSE, features)));
        rules.push(when([Is(1, F_SETOWN_EX)], REFUSE));
    }
    rules
}

/// `flags` is the position of that argument.
fn open_rules(flags: u32, features: Features) -> Vec<Rule> {
    // An early Landlock lets a file that is opened for reading be truncated.
    let mut rules = Vec::from([libc::O_RDONLY, 3].map(|access| {
        let (mask, value) = (libc::O_TRUNC | 3, libc::O_TRUNC | access);
        when([Masked(flags, mask as u32, value as u32)], REFUSE)
    }));
    if !features.listener || !features.limits_files() {
        return rules;
    }
    // These are how `tmpfile` and `mkstemp` make their files.
    rules.push(when([has_bits(flags, libc::O_TMPFILE)], Watch));
    rules.push(when([has_bits(flags, libc::O_CREAT | libc::O_EXCL)], Watch));
    if features.closes_shared_folders() {
        rules.push(when([has_bits(flags, libc::O_CREAT)], Watch));
        // This is how `shm_open` and `sem_open` open theirs.
        let mask = libc::O_NOFOLLOW | libc::O_DIRECTORY | libc::O_PATH;
        let shared = Masked(flags, mask as u32, libc::O_NOFOLLOW as u32);
        rules.push(when([shared], Watch));
    }
    rules
}

/// Whether a program can have a socket that is not one of a connected pair.
pub fn has_real_sockets(features: Features) -> bool {
    features.has_network() || features.contains_unix_sockets()
}

fn has_type(kind: i32) -> Test {
    Masked(1, SOCKET_TYPE, kind as u32)
}

fn socket_rules(features: Features) -> Vec<Rule> {
    let mut rules = Vec::new();
    if features.has_network() {
        let protocols = [
            (libc::SOCK_STREAM, 0),
            (libc::SOCK_STREAM, libc::IPPROTO_TCP),
            (libc::SOCK_DGRAM, 0),
            (libc::SOCK_DGRAM, libc::IPPROTO_UDP),
        ];
        for family in [libc::AF_INET, libc::AF_INET6] {
            for (kind, protocol) in protocols {
                let tests = [Is(0, family as u32), has_type(kind), Is(2, protocol as u32)];
                rules.push(when(tests, Allow));
            }
        }
    }
    if features.contains_unix_sockets() {
        for kind in [libc::SOCK_STREAM, libc::SOCK_SEQPACKET] {
            rules.push(when([Is(0, libc::AF_UNIX as u32), has_type(kind)], Allow));
        }
    }
    rules.push(when([], watch_or(REFUSE, features)));
    rules
}

/// A datagram socket can send to any address without connecting.
fn socket_pair_rules(features: Features) -> Vec<Rule> {
    vec![
        when([IsNot(0, libc::AF_UNIX as u32)], Fail(EOPNOTSUPP)),
        when([has_type(libc::SOCK_STREAM)], Allow),
        when([has_type(libc::SOCK_SEQPACKET)], Allow),
        when([], watch_or(REFUSE, features)),
    ]
}

fn socket_option_rules(features: Features) -> Vec<Rule> {
    let level = libc::SOL_SOCKET as u32;
    let ignore = |option: i32| when([Is(1, level), Is(2, option as u32)], Pretend);
    // Larger buffers would hold more than is counted for them.
    let mut rules = vec![ignore(libc::SO_SNDBUF), ignore(libc::SO_RCVBUF)];
    if features.has_network() {
        // That loads kernel modules.
        let upper_layer = [Is(1, libc::IPPROTO_TCP as u32), Is(2, libc::TCP_ULP as u32)];
        rules.push(when(upper_layer, REFUSE));
    } else {
        // A server must get as far as `bind` with its dud, for the gap to be seen.
        rules.push(when([IsNot(1, level)], Pretend));
        rules.push(ignore(libc::SO_REUSEPORT));
    }
    rules
}

fn socket_call_rules(features: Features) -> Vec<Rule> {
    use socket_call::*;
    let mut rules = vec![
        when([Is(0, CONNECT)], REFUSE),
        when([Is(0, SETSOCKOPT)], Pretend),
    ];
    for call in [SOCKET, SOCKETPAIR, BIND, LISTEN] {
        rules.push(when([Is(0, call)], watch_or(REFUSE, features)));
    }
    rules
}
