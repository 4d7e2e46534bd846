//! Seccomp: refuses the system calls that Landlock and namespaces don't cover.

use std::collections::BTreeMap;
use std::io;

use libc::c_long;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

use super::files::SCOPES_SOCKETS;

/// `PTRACE_GETREGS`, which not every processor has.
const GET_REGISTERS: libc::c_uint = 12;

/// An argument's position, and a test of its low 32 bits.
type Condition = (u8, SeccompCmpOp, u64);

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // Other processes.
    libc::SYS_process_vm_readv, libc::SYS_process_vm_writev, libc::SYS_kcmp,
    libc::SYS_setpriority, libc::SYS_ioprio_set, libc::SYS_migrate_pages, libc::SYS_move_pages,
    // Changes to files that Landlock does not see.
    libc::SYS_fchmod, libc::SYS_fchmodat, libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_truncate,
    // Stores that outlive a process, or hold memory that no process shows.
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv,
    libc::SYS_msgctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop, libc::SYS_semctl,
    libc::SYS_mq_open, libc::SYS_mq_unlink, libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    // Parts of the kernel that no solver needs.
    libc::SYS_unshare, libc::SYS_setns, libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd,
    libc::SYS_syslog, libc::SYS_fanotify_init,
];

#[cfg(target_arch = "x86_64")]
const REFUSED_OLD: &[c_long] = &[
    libc::SYS_chmod,
    libc::SYS_chown,
    libc::SYS_lchown,
    libc::SYS_utime,
    libc::SYS_utimes,
    libc::SYS_futimesat,
];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_OLD: &[c_long] = &[];

/// Landlock does not see these either. `cp -p` and `install` carry on if they seem unsupported.
#[rustfmt::skip]
const ATTRIBUTES: &[c_long] = &[
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
];

const RELAYED: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
];

/// Calls from Linux 5.1 on have the same numbers everywhere. Those not listed below seem not to
/// exist, which covers io_uring, `clone3`, x32 and whatever is added later.
const FIRST_NEW: u32 = 424;
const ALLOWED_NEW: &[c_long] = &[
    libc::SYS_pidfd_open,
    libc::SYS_close_range,
    libc::SYS_faccessat2,
    libc::SYS_epoll_pwait2,
    libc::SYS_landlock_create_ruleset,
    libc::SYS_landlock_add_rule,
    libc::SYS_landlock_restrict_self,
    libc::SYS_futex_waitv,
];

/// Stands for the program's own id until that is known. No real id is this large.
const OWN_PID: u32 = 0x7654_3210;

/// Installed once in the supervisor, and inherited by every program. `landlock` is its version, or 0.
/// With `relayed`, changes of mode and date are sent to `modes.rs`, and not refused.
pub fn common(landlock: i64, relayed: bool) -> io::Result<BpfProgram> {
    let mut refused: Vec<(c_long, Vec<Condition>)> = REFUSED
        .iter()
        .chain(REFUSED_OLD)
        .map(|&call| (call, vec![]))
        .collect();
    // Landlock keeps tracing within one program, and a leak check stops its threads to read them.
    let tracing = [
        libc::PTRACE_ATTACH,
        libc::PTRACE_DETACH,
        GET_REGISTERS,
        libc::PTRACE_GETREGSET,
    ];
    let other_requests = tracing.map(|request| (0, Ne, request as u64));
    refused.push((
        libc::SYS_ptrace,
        if landlock > 0 {
            other_requests.into()
        } else {
            vec![]
        },
    ));
    let own_sockets = landlock >= SCOPES_SOCKETS;
    if !own_sockets {
        refused.extend(
            [libc::SYS_socket, libc::SYS_connect, libc::SYS_bind].map(|call| (call, vec![])),
        );
    }
    // Larger buffers would hold more than is counted for them.
    let send_buffer = vec![
        (1, Eq, libc::SOL_SOCKET as u64),
        (2, Eq, libc::SO_SNDBUF as u64),
    ];
    refused.push((libc::SYS_setsockopt, send_buffer));
    let mut refuse = |call, condition| refused.push((call, vec![condition]));
    refuse(libc::SYS_fcntl, (1, Eq, libc::F_SETPIPE_SZ as u64));
    // A datagram socket can send to any address without connecting.
    for kind in [libc::SOCK_DGRAM, libc::SOCK_RAW] {
        refuse(libc::SYS_socketpair, (1, MaskedEq(0xF), kind as u64));
        if own_sockets {
            refuse(libc::SYS_socket, (1, MaskedEq(0xF), kind as u64));
        }
    }
    if own_sockets {
        refuse(libc::SYS_socket, (0, Ne, libc::AF_UNIX as u64));
    }
    let aimed = [
        libc::SYS_sched_setaffinity,
        libc::SYS_sched_setscheduler,
        libc::SYS_sched_setparam,
    ];
    for call in aimed
        .into_iter()
        .chain([libc::SYS_sched_setattr, libc::SYS_prlimit64])
    {
        refuse(call, (0, Ne, 0));
    }
    refuse(
        libc::SYS_clone,
        (
            0,
            MaskedEq(libc::CLONE_NEWUSER as u64),
            libc::CLONE_NEWUSER as u64,
        ),
    );
    // Only `touch` on an open file is left.
    refuse(libc::SYS_utimensat, (1, Ne, 0));
    refuse(libc::SYS_utimensat, (2, Ne, 0));
    // Hides a process's open files from the supervisor.
    refuse(libc::SYS_prctl, (0, Eq, libc::PR_SET_DUMPABLE as u64));
    // F_SETOWN, F_SETOWN_EX and F_SETLEASE aim signals at, or block, other processes.
    for command in [8, 15, 1024] {
        refuse(libc::SYS_fcntl, (1, Eq, command));
    }
    // FIOSETOWN, SIOCSPGRP, TIOCSTI, FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR and FS_IOC_RESVSP(64).
    for request in [
        0x8901,
        0x8902,
        0x5412,
        0x4008_6602,
        0x401C_5820,
        0x4030_5828,
        0x4030_582A,
    ] {
        refuse(libc::SYS_ioctl, (1, Eq, request));
    }
    // Before its third version, Landlock lets a file that is opened for reading be truncated.
    for mode in [libc::O_RDONLY, 3] {
        let (mask, flags) = (
            MaskedEq(libc::O_TRUNC as u64 | 3),
            (libc::O_TRUNC | mode) as u64,
        );
        #[cfg(target_arch = "x86_64")]
        refuse(libc::SYS_open, (1, mask.clone(), flags));
        refuse(libc::SYS_openat, (2, mask, flags));
    }

    // The C library has other ways to do these, given the right error.
    let mut answers = vec![
        (libc::SYS_fallocate, fail(libc::EOPNOTSUPP)),
        (libc::SYS_memfd_create, fail(libc::ENOSYS)),
    ];
    answers.extend(
        ALLOWED_NEW
            .iter()
            .map(|&call| (call, libc::SECCOMP_RET_ALLOW)),
    );
    answers.extend(
        ATTRIBUTES
            .iter()
            .map(|&call| (call, fail(libc::EOPNOTSUPP))),
    );
    if relayed {
        answers.extend(
            RELAYED
                .iter()
                .map(|&call| (call, libc::SECCOMP_RET_USER_NOTIF)),
        );
    }
    let mut program = answering(&answers);
    program.extend(answer_if(libc::BPF_JGE, FIRST_NEW, fail(libc::ENOSYS)));
    program.extend(refusing(refused)?);
    Ok(program)
}

/// For a program with no pid namespace. It can't leave its process group, so that one signal ends
/// all of it. Unless Landlock sees to that, it can signal only itself and its group.
pub fn without_namespace(signals_scoped: bool) -> io::Result<BpfProgram> {
    let mut refused = Vec::new();
    if !signals_scoped {
        let other = (0, Ne, u64::from(OWN_PID));
        refused.push((libc::SYS_kill, vec![other.clone(), (0, Ne, 0)]));
        let calls = [
            libc::SYS_tkill,
            libc::SYS_tgkill,
            libc::SYS_rt_sigqueueinfo,
            libc::SYS_rt_tgsigqueueinfo,
        ];
        refused.extend(calls.map(|call| (call, vec![other.clone()])));
    }
    let mut program = answering(&[(libc::SYS_setsid, fail(0)), (libc::SYS_setpgid, fail(0))]);
    program.extend(refusing(refused)?);
    Ok(program)
}

/// Allocates nothing, so a `vfork` child may call it.
pub fn fill_in_pid(program: &mut [sock_filter], pid: u32) {
    program
        .iter_mut()
        .filter(|step| step.k == OWN_PID)
        .for_each(|step| step.k = pid);
}

fn fail(errno: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

/// `seccompiler` has one answer a filter and no ranges, so these few steps go before its own.
fn answering(answers: &[(c_long, u32)]) -> BpfProgram {
    let steps = answers
        .iter()
        .flat_map(|&(call, answer)| answer_if(libc::BPF_JEQ, call as u32, answer));
    [load(0)].into_iter().chain(steps).collect()
}

/// A word of `struct seccomp_data`: the call's number is at 0, and its arguments start at 16.
fn load(offset: u32) -> sock_filter {
    sock_filter {
        code: (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16,
        jt: 0,
        jf: 0,
        k: offset,
    }
}

fn answer_if(test: u32, number: u32, answer: u32) -> [sock_filter; 2] {
    [
        sock_filter {
            code: (libc::BPF_JMP | test | libc::BPF_K) as u16,
            jt: 0,
            jf: 1,
            k: number,
        },
        sock_filter {
            code: (libc::BPF_RET | libc::BPF_K) as u16,
            jt: 0,
            jf: 0,
            k: answer,
        },
    ]
}

/// Refuses each call when all of its conditions hold. A call listed twice is refused for either.
fn refusing(refused: Vec<(c_long, Vec<Condition>)>) -> io::Result<BpfProgram> {
    let compile = || {
        let mut rules: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (call, conditions) in refused {
            let rules = rules.entry(call).or_default();
            let conditions = conditions.into_iter().map(|(argument, test, value)| {
                let whole = call == libc::SYS_utimensat;
                let size = if whole {
                    SeccompCmpArgLen::Qword
                } else {
                    SeccompCmpArgLen::Dword
                };
                SeccompCondition::new(argument, size, test, value)
            });
            let conditions = conditions.collect::<Result<Vec<_>, _>>()?;
            if !conditions.is_empty() {
                rules.push(SeccompRule::new(conditions)?);
            }
        }
        let refusal = SeccompAction::Errno(libc::EPERM as u32);
        SeccompFilter::new(
            rules,
            SeccompAction::Allow,
            refusal,
            std::env::consts::ARCH.try_into()?,
        )?
        .try_into()
    };
    compile().map_err(|error: seccompiler::BackendError| io::Error::other(error))
}
