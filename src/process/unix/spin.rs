//! Waits for a quick reply without going to sleep.
//!
//! Waking a sleeping core costs more than a short reply does. A relay that sleeps is woken twice
//! in each exchange, which doubles the time of a conversation on bare pipes.

use std::io;
use std::time::{Duration, Instant};

use rustix::event::PollFd;

use super::wire;

/// A reply that takes longer than this hides the cost of a sleep.
const QUICK: Duration = Duration::from_micros(50);
const MOST_SLEEPS: u32 = 512;

/// Spins only while that pays. It does not when replies are slow, or when a program needs our core.
#[derive(Clone, Copy, Default)]
pub struct Spinner {
    /// How many waits will sleep at once, before one spins again.
    sleeps_left: u32,
    /// How many the last wasted spin cost.
    penalty: u32,
}

impl Spinner {
    /// Which of `fds` are ready, after waiting for about `most` at the longest.
    pub fn wait<const N: usize>(
        &mut self,
        fds: [PollFd; N],
        most: Duration,
    ) -> io::Result<[bool; N]> {
        if self.sleeps_left > 0 {
            self.sleeps_left -= 1;
            return wire::wait(fds, Some(most));
        }
        let started = Instant::now();
        let mut has_spun = false;
        while started.elapsed() < QUICK {
            let ready = wire::wait(fds.clone(), Some(Duration::ZERO))?;
            if ready.contains(&true) {
                // A reply that was there already says nothing about spinning.
                if has_spun {
                    self.penalty /= 2;
                }
                return Ok(ready);
            }
            has_spun = true;
        }
        self.sleeps_left = self.penalty;
        self.penalty = (2 * self.penalty + 1).min(MOST_SLEEPS);
        wire::wait(fds, Some(most))
    }
}
