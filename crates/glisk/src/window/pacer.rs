//! Frame pacing: when each frame starts, and whether it waits for vsync. Callers pass the time in,
//! so tests need no real clock.

use crate::Vsync;
use glisk_core::Instant;
use std::time::Duration;

/// Whether a frame that is ready at `now` should wait for vsync. `deadline` is the time of the
/// refresh that it was meant for.
pub(super) fn should_wait(vsync: Vsync, now: Instant, deadline: Instant) -> bool {
    match vsync {
        Vsync::On => true,
        Vsync::Off => false,
        Vsync::Adaptive => now <= deadline,
    }
}

#[derive(Default)]
pub(super) struct Pacer {
    last_due: Option<Instant>,
}

impl Pacer {
    /// Returns when the next frame may start, which is never before `now`. Intervals count from the
    /// previous due time, so oversleeping does not accumulate. Time lost to a slow frame is not
    /// made up with a burst of fast ones.
    pub fn next_start(&mut self, now: Instant, interval: Option<Duration>) -> Instant {
        let due =
            self.last_due.zip(interval).map_or(now, |(last, interval)| now.max(last + interval));
        *self.last_due.insert(due)
    }

    /// Counts the next interval from `now`. Call it after any other wait, such as idling.
    pub fn restart(&mut self, now: Instant) {
        self.last_due = Some(now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    /// Returns each frame's start time in milliseconds, when every sleep lasts 1 ms too long.
    fn starts(interval: Option<u32>, work: &[u32]) -> Vec<u128> {
        let (zero, mut pacer) = (Instant::now(), Pacer::default());
        let mut now = zero;
        let frame = |&work| {
            let due = pacer.next_start(now, interval.map(|ms| MS * ms));
            let start = if due > now { due + MS } else { now };
            now = start + MS * work;
            (start - zero).as_millis()
        };
        work.iter().map(frame).collect()
    }

    #[test]
    fn a_cap_holds_its_rate_despite_oversleeping() {
        assert_eq!(starts(Some(10), &[2, 5, 2, 8, 2]), [0, 11, 21, 31, 41]);
        assert_eq!(starts(None, &[2, 5, 2]), [0, 2, 7]);
    }

    #[test]
    fn a_slow_frame_is_not_followed_by_a_burst() {
        assert_eq!(starts(Some(10), &[2, 50, 2, 2, 2]), [0, 11, 61, 72, 82]);
    }

    #[test]
    fn adaptive_vsync_skips_the_wait_only_for_a_late_frame() {
        let deadline = Instant::now() + MS * 16;
        let (early, late) = (deadline - MS, deadline + MS);
        let both = |vsync| [early, late].map(|now| should_wait(vsync, now, deadline));
        assert_eq!(both(Vsync::On), [true, true]);
        assert_eq!(both(Vsync::Off), [false, false]);
        assert_eq!(both(Vsync::Adaptive), [true, false]);
    }
}
