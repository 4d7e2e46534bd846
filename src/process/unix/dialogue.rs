//! Two programs that talk to each other. We pass their words on, and so can show them afterwards.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use super::side::{Party, Side, Stdout};
use super::watch::MOST_STRETCH;
use super::wire::{self, readable};
use super::{interrupt, os, system};
use crate::process::{Dialogue, Execution, Stop, Turn};

const TICK: Duration = Duration::from_millis(25);
/// How long an interactor may rest, or go on talking, once it has been told that the solver is gone.
const GRACE: Duration = Duration::from_secs(1);
/// After so long at rest, a program has dealt with all that it was sent.
const SETTLED: Duration = Duration::from_millis(100);
const REMEMBERED: usize = 12;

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
    os::thread_cpu_time() + system::time_queued()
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
        if sides.iter().all(|side| !side.peeking) {
            if !self.worked {
                self.idle += TICK;
            }
            let busy = sides[0].busy + sides[1].busy + own_busy().saturating_sub(self.own_busy);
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

/// `accepts` says whether an interactor that ended so is content, so that the solver may finish.
pub fn converse(
    solver: Party,
    interactor: Party,
    accepts: impl Fn(&Execution) -> bool,
) -> io::Result<Dialogue> {
    let patience = solver.job.caps.wall;
    let backstop = patience + solver.job.caps.cpu + interactor.job.caps.wall;
    let mut interactor = Side::start(interactor, backstop * MOST_STRETCH)?;
    let mut solver = Side::start(solver, backstop * MOST_STRETCH)?;
    let (mut ending, mut interactor_first, mut deadlock) = (VecDeque::new(), false, false);
    let (mut clock, mut afterwords) = (Clock::start(), REMEMBERED / 3);
    // When the solver was seen to be gone, and when the interactor was told so.
    let (mut gone, mut told) = (None, None);
    // An interactor that rejects the end of its input has not failed the solver first.
    let mut solver_is_done_talking = false;
    loop {
        let bell = readable(interrupt::bell()?);
        let ([a, b, c, d], [e, f, g, h]) = (
            solver.waits(&interactor, &bell),
            interactor.waits(&solver, &bell),
        );
        let ready = wire::wait([a, b, c, d, e, f, g, h, bell.clone()], Some(TICK))?;
        if interrupt::requested() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        let solver_worked = solver.attend(&ready[..4], &mut |bytes| {
            if matches!(interactor.stdout, Stdout::Open(_)) {
                remember(&mut ending, true, bytes);
            } else if interactor.execution.is_none() {
                // The interactor has probably gone, and more would push out what mattered.
                for line in bytes
                    .split_inclusive(|&byte| byte == b'\n')
                    .take(afterwords)
                {
                    remember(&mut ending, true, line);
                    afterwords -= 1;
                }
            }
            interactor.unread.extend(bytes);
        })?;
        let interactor_worked = interactor.attend(&ready[4..], &mut |bytes| {
            remember(&mut ending, false, bytes);
            solver.unread.extend(bytes);
        })?;
        clock.advance(
            solver_worked || interactor_worked,
            [&mut solver, &mut interactor],
        )?;

        match (&solver.execution, &interactor.execution) {
            (Some(_), Some(_)) => break,
            (None, Some(execution)) if !accepts(execution) && !solver_is_done_talking => {
                solver.stop(Stop::Asked)?
            }
            (None, _) if clock.idle > patience || clock.wasted > backstop => {
                deadlock |= interactor.execution.is_none() && clock.idle > patience;
                solver.stop(Stop::Wall)?;
            }
            // A failed solver's last words may have been wrong. Let the interactor weigh them first.
            (Some(execution), None)
                if execution.succeeded()
                    || deadlock
                    || told.is_some()
                    || clock.idle >= SETTLED
                    || gone.get_or_insert_with(Instant::now).elapsed() > GRACE =>
            {
                let (since, said_before) = *told.get_or_insert((Instant::now(), interactor.said));
                let more = interactor.said - said_before;
                if more > 64 << 10 || more > 0 && since.elapsed() > GRACE {
                    interactor.stdout = Stdout::CutOff;
                }
                if clock.idle > 2 * GRACE || clock.wasted > 2 * backstop {
                    interactor.stop(Stop::Asked)?;
                }
            }
            _ => {}
        }
        interactor_first = told.is_none() && !solver_is_done_talking;
        // A solver's stdout also closes as it crashes, and that end must be heard of first.
        solver_is_done_talking |= matches!(solver.stdout, Stdout::Closed)
            && solver.execution.is_none()
            && interactor.execution.is_none()
            && clock.idle >= SETTLED;
        solver.feed(!matches!(interactor.stdout, Stdout::Open(_)));
        interactor.feed(told.is_some() || solver_is_done_talking);
    }
    let cut_off = matches!(interactor.stdout, Stdout::CutOff);
    Ok(Dialogue {
        solver: solver.finish()?,
        interactor: interactor.finish()?,
        interactor_first,
        deadlock,
        cut_off,
        ending,
    })
}
