//! Times frames on the GPU, without waiting for it.

use super::Device;
use glow::HasContext;
use std::collections::VecDeque;
use std::time::Duration;

/// A GPU further behind than this many frames goes untimed until it catches up.
const MOST_IN_FLIGHT: usize = 4;

#[derive(Default)]
pub(super) struct Timer {
    /// Whether anyone has asked. Another toolkit that shares the context may have its own queries.
    wanted: bool,
    running: bool,
    in_flight: VecDeque<glow::Query>,
    spare: Vec<glow::Query>,
    latest: Option<Duration>,
}

impl Device {
    pub fn start_timing(&mut self) {
        if !self.timer.wanted {
            return;
        }
        // SAFETY: no memory is passed, and glow reads each result into a number of its own.
        unsafe {
            while let Some(&query) = self.timer.in_flight.front()
                && self.gl.get_query_parameter_u32(query, glow::QUERY_RESULT_AVAILABLE) != 0
            {
                self.timer.latest = Some(Duration::from_nanos(
                    self.gl.get_query_parameter_u64(query, glow::QUERY_RESULT),
                ));
                self.timer.spare.extend(self.timer.in_flight.pop_front());
            }
            if let Some(query) = self.timer.spare.pop() {
                self.gl.begin_query(glow::TIME_ELAPSED, query);
                self.timer.in_flight.push_back(query);
                self.timer.running = true;
            }
        }
    }

    pub fn stop_timing(&mut self) {
        if std::mem::take(&mut self.timer.running) {
            // SAFETY: no memory is passed.
            unsafe { self.gl.end_query(glow::TIME_ELAPSED) }
        }
    }

    pub fn gpu_time(&mut self) -> Option<Duration> {
        if self.capabilities.timer_queries && !std::mem::replace(&mut self.timer.wanted, true) {
            for _ in 0..MOST_IN_FLIGHT {
                // SAFETY: no memory is passed.
                let query = unsafe { self.gl.create_query() };
                let query = self.created(query);
                self.timer.spare.extend(query);
            }
        }
        self.timer.latest
    }

    pub(super) fn release_timer(&mut self) {
        let Timer { in_flight, spare, .. } = std::mem::take(&mut self.timer);
        for query in in_flight.into_iter().chain(spare) {
            self.counts.live_objects -= 1;
            // SAFETY: no memory is passed.
            unsafe { self.gl.delete_query(query) }
        }
    }
}
