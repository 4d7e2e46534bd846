//! Makes this machine seem like others, whose kernels give the sandbox less to work with.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

use crate::support::*;

pub const NOBODY: u32 = 65534;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Machine {
    AsItIs,
    OrdinaryUser,
    NoNamespaces,
    NoNamespacesOrLandlock,
    /// Linux 5.15, as WSL2 has too.
    Ubuntu2204,
    /// Linux 6.8, with user namespaces refused.
    Ubuntu2404,
    DockerOn2204,
    /// The same, where seccomp's one listener is taken.
    NoListener,
}

impl Machine {
    pub fn has_namespaces(self) -> bool {
        matches!(self, Self::AsItIs | Self::OrdinaryUser | Self::Ubuntu2204)
    }

    fn landlock_version(self) -> Option<&'static str> {
        match self {
            Self::Ubuntu2204 | Self::DockerOn2204 | Self::NoListener => Some("1"),
            Self::Ubuntu2404 => Some("4"),
            _ => None,
        }
    }

    /// Runs `test` in a thread whose children find the kernel's features missing.
    pub fn host(self, test: impl FnOnce() + Send) {
        let limited = || {
            if !self.has_namespaces() {
                seccompiler::apply_filter(&self.filter()).unwrap();
            }
            println!("on {self:?}");
            test();
        };
        std::thread::scope(|scope| _ = scope.spawn(limited));
    }

    fn filter(self) -> BpfProgram {
        let with_flag = |argument, flag| {
            let (size, test) = (SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(flag));
            let condition = SeccompCondition::new(argument, size, test, flag).unwrap();
            vec![SeccompRule::new(vec![condition]).unwrap()]
        };
        let mut refused = vec![(libc::SYS_clone, with_flag(0, libc::CLONE_NEWUSER as u64))];
        if self == Self::NoNamespacesOrLandlock {
            refused.push((libc::SYS_landlock_create_ruleset, vec![]));
        }
        if self == Self::NoListener {
            let flag = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
            refused.push((libc::SYS_seccomp, with_flag(1, flag)));
        }
        let filter = SeccompFilter::new(
            refused.into_iter().collect(),
            SeccompAction::Allow,
            SeccompAction::Errno(libc::EPERM as u32),
            std::env::consts::ARCH.try_into().unwrap(),
        );
        let mut steps = BpfProgram::try_from(filter.unwrap()).unwrap();
        // It would kill a 32-bit program.
        for step in &mut steps {
            if step.k == libc::SECCOMP_RET_KILL_PROCESS {
                step.k = libc::SECCOMP_RET_ALLOW;
            }
        }
        steps
    }

    /// Anyone but root is an ordinary user already.
    fn user(self) -> Option<u32> {
        (self == Self::OrdinaryUser && rustix::process::geteuid().is_root()).then_some(NOBODY)
    }

    pub fn bystander(self, lab: &Lab) -> Running {
        let mut sleep = lab.program("sleep", "60");
        self.user().inspect(|&user| _ = sleep.uid(user).gid(user));
        Running::start(sleep.process_group(0))
    }

    fn command(self, lab: &Lab, args: &str) -> Command {
        let mut command = lab.command(args);
        if let Some(user) = self.user() {
            lab.executable("../harness", fs::read(HARNESS).unwrap());
            for entry in walkdir::WalkDir::new(lab.root.parent().unwrap()) {
                std::os::unix::fs::lchown(entry.unwrap().path(), Some(user), Some(user)).unwrap();
            }
            command = lab.program(lab.path("../harness"), args);
            command.uid(user).gid(user).env("PATH", "/usr/bin:/bin");
        }
        if let Some(version) = self.landlock_version() {
            command.env("HARNESS_LANDLOCK_VERSION", version);
        }
        command.env("SECRET_TOKEN", "x");
        command
    }

    pub fn run(self, lab: &Lab, args: &str) -> Ran {
        finish(&mut self.command(lab, args))
    }

    pub fn judge(self, lab: &Lab, args: &str) -> Ran {
        lab.judge_with(&mut self.command(lab, args))
    }
}

/// On each kind of machine that has all three protections.
pub fn everywhere(test: impl Fn(Machine, &Lab) + Sync) {
    use Machine::*;
    for machine in [AsItIs, OrdinaryUser, NoNamespaces, Ubuntu2204, DockerOn2204] {
        machine.host(|| test(machine, &Lab::new()));
    }
}
