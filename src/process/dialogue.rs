//! Two programs that talk to each other. We pass their words on, so we can count them against the
//! output limit and show the last ones.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use super::execution::{Dialogue, Execution, Stop, Turn};
use super::job::{Caps, Job, MOST_STRETCH};
use super::platform::{Runner, Side, interrupt, os, time_queued, wait};
use super::talk::Stdout;

const TICK: Duration = Duration::from_millis(25);
/// How long an interactor may rest, or go on talking, once it has been told that the solver is gone.
const GRACE: Duration = Duration::from_secs(1);
/// After so long at rest, a program has dealt with all that it was sent.
const SETTLED: Duration = Duration::from_millis(100);
const REMEMBERED: usize = 12;

pub struct Party<'a> {
    pub runner: &'a mut Runner,
    /// Its stdin is the other's stdout. The solver's `wall` counts only the time when neither is at work.
    pub job: &'a Job,
}

/// Tells the time that the programs wasted from the time that they, or we, worked or waited for a core.
struct Clock {
    started: Instant,
    own_busy: Duration,
    last_tick: Instant,
    worked: bool,
    /// How long neither has done anything.
    idle: Duration,
    wasted: Duration,
}

fn own_busy() -> Duration {
    os::thread_cpu_time() + time_queued()
}

impl Clock {
    fn start() -> Self {
        let (now, none) = (Instant::now(), Duration::ZERO);
        Self {
            started: now,
            own_busy: own_busy(),
            last_tick: now,
            worked: false,
            idle: none,
            wasted: none,
        }
    }

    fn advance(&mut self, worked: bool, sides: [&mut Side; 2]) -> io::Result<()> {
        if worked {
            (self.worked, self.idle) = (true, Duration::ZERO);
        }
        if self.last_tick.elapsed() < TICK {
            return Ok(());
        }
        // A supervisor that has not answered is waiting for a core itself.
        if sides.iter().all(|side| !side.talker.peeking) {
            if !self.worked {
                self.idle += TICK;
            }
            let busy = sides[0].talker.busy
                + sides[1].talker.busy
                + own_busy().saturating_sub(self.own_busy);
            self.wasted = self.started.elapsed().saturating_sub(busy);
        }
        (self.worked, self.last_tick) = (false, Instant::now());
        sides.into_iter().try_for_each(Side::peek)
    }
}

fn remember(ending: &mut VecDeque<Turn>, by_solver: bool, bytes: &[u8]) {
    for line in bytes[bytes.len().saturating_sub(4096)..].split_inclusive(|&byte| byte == b'\n') {
        match ending
            .back_mut()
            .filter(|last| last.by_solver == by_solver && !last.bytes.ends_with(b"\n"))
        {
            Some(last) => {
                last.bytes.truncate(4096);
                last.bytes.extend(line);
            }
            None => ending.push_back(Turn {
                by_solver,
                bytes: line.into(),
            }),
        }
        if ending.len() > REMEMBERED {
            ending.pop_front();
        }
    }
}

fn stop(side: &mut Side, reason: Stop) -> io::Result<()> {
    if side.talker.execution.is_some() || side.talker.stopped_for.is_some() {
        return Ok(());
    }
    side.talker.stopped_for = Some(reason);
    side.kill()
}

/// `accepts` says whether an interactor that ended so is content, so that the solver may finish.
pub fn converse(
    solver: Party,
    interactor: Party,

    accepts: impl Fn(&Execution) -> bool,
) -> io::Result<Dialogue> {
    let patience = solver.job.caps.wall;
    let backstop = patience + solver.job.caps.cpu + interactor.job.caps.wall;
    let most_output = [solver.job.caps.output, interactor.job.caps.output];
    let start = |Party { runner, job }, ends, ours| {
        Side::start(
            runner,
            job,
            Caps {
                wall: backstop * MOST_STRETCH,
                ..job.caps
            },
            ends,
            ours,
        )
    };
    let (solver_in, to_solver) = io::pipe()?;
    let (from_solver, solver_out) = io::pipe()?;
    let (interactor_in, to_interactor) = io::pipe()?;
    let (from_interactor, interactor_out) = io::pipe()?;
    let mut interactor = start(
        interactor,
        (interactor_in, interactor_out),
        (from_interactor, to_interactor),
    )?;
    let mut solver = start(solver, (solver_in, solver_out), (from_solver, to_solver))?;
    let mut ending = VecDeque::new();
    let mut interactor_first = false;
    let mut deadlock = false;
    let mut left_unread = false;
    let mut clock = Clock::start();
    // How many more of the solver's lines are remembered, once the interactor has stopped talking.
    let mut afterwords = REMEMBERED / 3;
    // When the solver was seen to be gone, and when the interactor was told so.
    let mut gone = None;
    let mut told = None;
    // An interactor that rejects the end of its input has not failed the solver first.
    let mut solver_is_done_talking = false;

    loop {
        wait(&mut solver, &mut interactor, TICK)?;
        if interrupt::requested() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let solver_worked = solver.attend(&mut |bytes| {
            if interactor.talker.stdout == Stdout::Open {
                remember(&mut ending, true, bytes);
            } else if interactor.talker.execution.is_none() {
                // The interactor has probably gone, and more would push out what mattered.
                for line in bytes
                    .split_inclusive(|&byte| byte == b'\n')
                    .take(afterwords)
                {
                    remember(&mut ending, true, line);
                    afterwords -= 1;
                }
            }
            interactor.talker.unread.extend(bytes);
        })?;
        let interactor_worked = interactor.attend(&mut |bytes| {
            remember(&mut ending, false, bytes);
            solver.talker.unread.extend(bytes);
        })?;
        for (side, most) in [&mut solver, &mut interactor].into_iter().zip(most_output) {
            if side.talker.said > most {
                stop(side, Stop::Output)?;
                side.talker.stopped_for = Some(Stop::Output);
            }
        }
        clock.advance(
            solver_worked || interactor_worked,
            [&mut solver, &mut interactor],
        )?;

        match (&solver.talker.execution, &interactor.talker.execution) {
            (Some(_), Some(_)) => break,
            (None, Some(execution)) if !accepts(execution) && !solver_is_done_talking => {
                stop(&mut solver, Stop::Asked)?
            }
            (None, _) if clock.idle > patience || clock.wasted > backstop => {
                deadlock |= interactor.talker.execution.is_none() && clock.idle > patience;
                left_unread |= solver.has_unread();
                stop(&mut solver, Stop::Wall)?;
            }
            // A failed solver's last words may have been wrong. Let the interactor weigh them first.
            (Some(execution), None)
                if execution.succeeded()
                    || deadlock
                    || told.is_some()
                    || clock.idle >= SETTLED
                    || gone.get_or_insert_with(Instant::now).elapsed() > GRACE =>
            {
                let (since, said_before) =
                    *told.get_or_insert((Instant::now(), interactor.talker.said));
                let more = interactor.talker.said - said_before;
                if more > 64 << 10 || more > 0 && since.elapsed() > GRACE {
                    interactor.close_stdout(Stdout::CutOff);
                }
                if clock.idle > 2 * GRACE || clock.wasted > 2 * backstop {
                    stop(&mut interactor, Stop::Asked)?;
                }
            }
            _ => {}
        }
        interactor_first = told.is_none() && !solver_is_done_talking;
        // A solver's stdout also closes as it crashes, and that end must be heard of first.
        solver_is_done_talking |= solver.talker.stdout == Stdout::Closed
            && solver.talker.execution.is_none()
            && interactor.talker.execution.is_none()
            && clock.idle >= SETTLED;
        solver.feed(interactor.talker.stdout != Stdout::Open);
        interactor.feed(told.is_some() || solver_is_done_talking);
    }
    Ok(Dialogue {
        cut_off: interactor.talker.stdout == Stdout::CutOff,
        solver: std::mem::take(&mut solver.talker).finish()?,
        interactor: std::mem::take(&mut interactor.talker).finish()?,
        interactor_first,
        deadlock,
        left_unread,
        ending,
    })
}
