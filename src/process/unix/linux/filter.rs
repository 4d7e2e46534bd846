//! Turns rules into a seccomp filter, and installs it.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{BPF_ABS, BPF_ALU, BPF_AND, BPF_JA, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_LD, BPF_RET};
use libc::{c_long, c_ulong, sock_filter};

use super::calls::{Abi, Call};

/// Offsets in `struct seccomp_data`.
const NUMBER: u32 = 0;
const ARCH: u32 = 4;
const ARGUMENTS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    Allow,
    Fail(i32),
    /// Succeeds, and does nothing.
    Pretend,
    /// The listener decides.
    Watch,
}

/// A test of one argument, given by its position.
#[derive(Clone, Copy, Debug)]
pub enum Test {
    /// These three look at the low 32 bits, which is all of an `int`.
    Is(u32, u32),
    IsNot(u32, u32),
    /// The argument, a mask, and what the bits under the mask must be.
    Masked(u32, u32, u32),
    /// This looks at a whole pointer.
    IsNull(u32),
}

/// Of a call's rules, the first whose tests all hold decides. If none does, the call is allowed.
pub struct Rule {
    pub tests: Vec<Test>,
    pub action: Action,
}

#[derive(Clone, Default)]
pub struct Filter(Vec<sock_filter>);

impl Filter {
    pub fn compile(rules_of: impl Fn(Call) -> Vec<Rule>) -> Self {
        let mut steps = vec![load(ARCH)];
        for &abi in Abi::ALL {
            let section = section(abi, &rules_of);
            // A conditional jump can't reach past a whole section.
            steps.push(jump(BPF_JEQ, abi.arch(), 1, 0));
            steps.push(step(BPF_JMP | BPF_JA, section.len() as u32));
            steps.extend(section);
        }
        steps.push(step(BPF_RET, libc::SECCOMP_RET_KILL_PROCESS));
        Self(steps)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Allocates nothing, so a `vfork` child may call it.
    pub fn replace_value(&mut self, old: u32, new: u32) {
        for step in self.0.iter_mut().filter(|step| step.k == old) {
            step.k = new;
        }
    }

    /// Allocates nothing either.
    pub fn install(&self) -> io::Result<()> {
        self.install_with(0).map(drop)
    }

    /// Gives the descriptor on which watched calls arrive.
    pub fn install_with_listener(&self) -> io::Result<OwnedFd> {
        // `TSYNC_ESRCH` does nothing here, but a kernel that knows it can also let a watched call go on.
        let needed = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
        // From Linux 5.19, a signal need not interrupt a call that the listener has begun on.
        let wanted = needed | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
        let fd = self
            .install_with(wanted)
            .or_else(|_| self.install_with(needed))?;
        // SAFETY: the descriptor is new, and nothing else owns it.
        Ok(unsafe { OwnedFd::from_raw_fd(fd as i32) })
    }

    fn install_with(&self, flags: c_ulong) -> io::Result<c_long> {
        let program = libc::sock_fprog {
            len: self.0.len() as u16,
            filter: self.0.as_ptr().cast_mut(),
        };
        let mode = libc::SECCOMP_SET_MODE_FILTER;
        // SAFETY: the kernel only reads `program` and its steps, which outlive the call.
        match unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &program) } {
            ..0 => Err(io::Error::last_os_error()),
            result => Ok(result),
        }
    }
}

/// The steps for one calling convention.
fn section(abi: Abi, rules_of: impl Fn(Call) -> Vec<Rule>) -> Vec<sock_filter> {
    let mut steps = vec![load(NUMBER)];
    let numbers = (0..=abi.last_number()).filter(|&number| abi.name(number).is_some());
    for number in numbers {
        let rules = rules_of(abi.call(number));
        if !rules.is_empty() {
            steps.extend(only_if(BPF_JEQ, number, decide(&rules)));
        }
    }
    let unknown = decide(&rules_of(Call::Unknown));
    steps.extend(only_if(BPF_JGT, abi.last_number(), unknown));
    steps.push(answer(Action::Allow));
    steps
}

/// Steps that end in an answer, whatever the arguments are.
fn decide(rules: &[Rule]) -> Vec<sock_filter> {
    let mut steps = Vec::new();
    for rule in rules {
        let mut body = vec![answer(rule.action)];
        for test in rule.tests.iter().rev() {
            body = guard(*test, body);
        }
        steps.extend(body);
    }
    if rules.last().is_none_or(|last| !last.tests.is_empty()) {
        steps.push(answer(Action::Allow));
    }
    steps
}

/// Skips `body` unless `test` holds.
fn guard(test: Test, body: Vec<sock_filter>) -> Vec<sock_filter> {
    // Every processor that we know the calls of is little-endian.
    let low = |argument: u32| load(ARGUMENTS + 8 * argument);
    let high = |argument: u32| load(ARGUMENTS + 8 * argument + 4);
    match test {
        Test::Is(argument, value) => [vec![low(argument)], only_if(BPF_JEQ, value, body)].concat(),
        Test::IsNot(argument, value) => {
            let skip = jump(BPF_JEQ, value, length(&body), 0);
            [vec![low(argument), skip], body].concat()
        }
        Test::Masked(argument, mask, value) => {
            let masked = vec![low(argument), step(BPF_ALU | BPF_AND, mask)];
            [masked, only_if(BPF_JEQ, value, body)].concat()
        }
        Test::IsNull(argument) => {
            let body = guard(Test::Is(argument, 0), body);
            [vec![high(argument)], only_if(BPF_JEQ, 0, body)].concat()
        }
    }
}

fn only_if(comparison: u32, value: u32, body: Vec<sock_filter>) -> Vec<sock_filter> {
    [vec![jump(comparison, value, 0, length(&body))], body].concat()
}

fn length(body: &[sock_filter]) -> u8 {
    u8::try_from(body.len()).expect("a call's rules fit in one jump")
}

fn answer(action: Action) -> sock_filter {
    let value = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Pretend => libc::SECCOMP_RET_ERRNO,
        Action::Watch => libc::SECCOMP_RET_USER_NOTIF,
    };
    step(BPF_RET, value)
}

fn load(offset: u32) -> sock_filter {
    step(BPF_LD | BPF_ABS, offset)
}

fn jump(comparison: u32, value: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter {
        jt: if_true,
        jf: if_false,
        ..step(BPF_JMP | comparison, value)
    }
}

fn step(code: u32, value: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k: value,
    }
}
