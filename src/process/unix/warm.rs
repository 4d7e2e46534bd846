//! Warm starts: a server, which is an interpreter that has just started, forks each run of its program.
//!
//! Its stdin is a socket. It sends one byte when it is ready. A request is a frame of arguments, each
//! ended by a zero byte, with the run's three streams. The reply comes when the run has ended:
//! its wait status, its CPU time in microseconds and its peak memory in KiB, between spaces.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::process::Pid;

use super::child::{self, Reaped};
use super::system::{self, Prepared, Sandbox};
use super::wire;
use crate::process::{Caps, Program};

const LONGEST_START: Duration = Duration::from_secs(5);
const LONGEST_REQUEST: usize = 4096;
/// All of a server's runs hash strings alike, which could hide a bug that depends on a set's order.
/// So each server makes only so many, and the first ones few.
const RUNS: [u32; 4] = [2, 8, 32, 100];
/// A forked run does not count the pages that only the interpreter's start has touched.
const UNSEEN_MEMORY: u64 = 4 << 20;

pub struct WarmStart {
    prepared: Prepared,
    server: Option<Server>,
    servers_started: usize,
}

pub struct Server {
    pub pid: Pid,
    pub socket: UnixStream,
    limits: (u64, u64),
    runs_left: u32,
}

/// Those that a run inherits. The disk's is also enforced by sampling, so it need only be near.
fn inherited_limits(caps: &Caps) -> (u64, u64) {
    (caps.stack, caps.disk >> 20)
}

impl WarmStart {
    /// `None` for a program that has no warm start.
    pub fn prepare(program: &Program, sandbox: &mut Sandbox) -> Option<Self> {
        if program.warm_words.is_empty() {
            return None;
        }
        let mut server = program.clone();
        server.words.splice(1..1, program.warm_words.clone());
        Some(Self {
            prepared: sandbox.prepare(server).ok()?,
            server: None,
            servers_started: 0,
        })
    }

    /// After an error, nothing of the program has run.
    pub fn begin_run(
        &mut self,
        sandbox: &mut Sandbox,
        args: &[String],
        stdio: &[OwnedFd; 3],
        caps: &Caps,
    ) -> io::Result<()> {
        let request = String::from_iter(args.iter().flat_map(|arg| [arg.as_str(), "\0"]));
        if request.len() > LONGEST_REQUEST {
            return Err(io::ErrorKind::ArgumentListTooLong.into());
        }
        let is_clean = sandbox.begin_warm_run(&self.prepared)?;
        let fits = |it: &Server| it.limits == inherited_limits(caps) && it.runs_left > 0;
        let mut server = match self.server.take() {
            Some(server) if is_clean && fits(&server) => server,
            _ => self.start_server(sandbox, caps)?,
        };
        let streams = stdio.each_ref().map(AsFd::as_fd);
        wire::send_frame(&server.socket, request.as_bytes(), &streams)?;
        server.runs_left -= 1;
        self.server = Some(server);
        Ok(())
    }

    pub fn server(&self) -> Option<&Server> {
        self.server.as_ref()
    }

    /// It was killed with its last run.
    pub fn forget_server(&mut self) {
        self.server = None;
    }

    fn start_server(&mut self, sandbox: &mut Sandbox, caps: &Caps) -> io::Result<Server> {
        system::kill_descendants(None, |_| {});
        let (mut socket, theirs) = UnixStream::pair()?;
        let nowhere = File::options().write(true).open("/dev/null")?;
        let stdio = [theirs.into(), nowhere.try_clone()?.into(), nowhere.into()];
        let pid = sandbox.spawn(&self.prepared, &[], &stdio, caps)?;
        drop(stdio);
        socket.set_read_timeout(Some(LONGEST_START))?;
        socket.read_exact(&mut [0])?;
        self.servers_started += 1;
        Ok(Server {
            pid,
            socket,
            limits: inherited_limits(caps),
            runs_left: RUNS[self.servers_started.min(RUNS.len()) - 1],
        })
    }
}

impl Server {
    /// How the run ended, under the server's id. `None` if the server has died.
    pub fn reply(&self) -> Option<Reaped> {
        let mut bytes = [0; 64];
        let len = (&self.socket).read(&mut bytes).ok()?;
        let mut words = str::from_utf8(&bytes[..len]).ok()?.split(' ');
        Some(Reaped {
            pid: self.pid,
            end: child::end_of(words.next()?.parse().ok()?),
            cpu: Duration::from_micros(words.next()?.parse().ok()?),
            memory: (words.next()?.parse::<u64>().ok()? << 10) + UNSEEN_MEMORY,
        })
    }
}
