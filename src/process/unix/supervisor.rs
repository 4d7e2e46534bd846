//! Launches one program after another for a worker, until the worker's socket closes.

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Instant;

use super::scratch;
use super::system::{self, Prepared, Sandbox};
use super::warm::WarmStart;
use super::watch::Watch;
use super::wire::{self, Reply, Request};
use crate::process::Program;

pub fn serve(control: &UnixStream, root: &Path, mut sandbox: Sandbox) -> io::Result<()> {
    system::adopt_orphans()?;

    scratch::ALL
        .iter()
        .try_for_each(|name| fs::create_dir(root.join(name)))?;
    let (deaths, bell) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, bell)?;
    let ready = Reply::Ready {
        isolation: sandbox.isolation(),
        root: root.into(),
    };
    wire::send(control, &ready, &[File::open(root)?.as_fd()])?;

    let mut prepared: Result<Prepared, String> = Err("no program was given".into());
    let mut warm: Option<WarmStart> = None;
    loop {
        let (
            Request::Run {
                program,
                args,
                caps,
            },
            fds,
        ) = wire::receive(control)?
        else {
            continue;
        };
        let stdio: [OwnedFd; 3] = fds
            .try_into()
            .map_err(|_| io::Error::other("too many open files"))?;
        if let Some(program) = program {
            if warm.is_some() {
                system::kill_descendants(None, |_| {});
            }
            let program = at_home(program, root);
            warm = WarmStart::prepare(&program, &mut sandbox);
            prepared = sandbox.prepare(program).map_err(|error| error.to_string());
        }
        if let Some(start) = &mut warm
            && start.begin_run(&mut sandbox, &args, &stdio, &caps).is_err()
        {
            system::kill_descendants(None, |_| {});
            warm = None;
        }
        let server = warm.as_ref().and_then(WarmStart::server);
        let started = Instant::now();
        let spawned = match (server, &prepared) {
            (Some(server), _) => Ok(server.pid),
            (None, Ok(prepared)) => sandbox
                .spawn(prepared, &args, &stdio, &caps)
                .map_err(|error| error.to_string()),
            (None, Err(error)) => Err(error.clone()),
        };
        // A program that closes its stdout must be seen to. Its stderr stays open until the news is
        // sent, so that the runner never waits on a pipe at its end.
        let [_stdin, stdout, _stderr] = stdio;
        drop(stdout);
        let reply = match spawned {
            Ok(pid) => {
                let mut watch = Watch::new(pid, server, started, caps, &mut sandbox);
                let reply = watch.finish(control, &deaths)?;
                if !watch.spared_server
                    && let Some(start) = &mut warm
                {
                    start.forget_server();
                }
                reply
            }
            Err(error) => Reply::Failed(error),
        };
        wire::send(control, &reply, &[])?;
    }
}

/// Tools keep their temporary files and caches apart from the program's folder, which is the build.
/// Go also ignores a module that lies directly in `TMPDIR`.
fn at_home(mut program: Program, root: &Path) -> Program {
    let folders = [
        ("HOME", scratch::WORK),
        ("TMPDIR", scratch::TMPDIR),
        ("XDG_CACHE_HOME", scratch::TMPDIR),
    ];
    for (name, folder) in folders {
        if !program.env.iter().any(|(set, _)| set == name) {
            program.env.push((name.into(), root.join(folder).into()));
        }
    }
    program
}
