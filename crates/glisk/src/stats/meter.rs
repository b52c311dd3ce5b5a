//! Accumulates frame statistics in constant memory.

use super::{FrameStats, Statistics, Timing};
use glisk_core::Instant;
use glisk_display::UsageSnapshot;
use std::time::Duration;

/// The number of recent frames that percentiles are computed from.
const MAX_SAMPLES: usize = 4096;

/// Accumulates [`FrameStats`] and summarises them as [`Statistics`].
pub(crate) struct Meter {
    start: Instant,
    last_frame: Instant,
    usage: UsageSnapshot,
    /// Frame, CPU, render, wait and GPU times.
    times: [Series; 5],
    totals: Totals,
}

#[derive(Default)]
struct Totals {
    missed: u64,
    draw_calls: u64,
    bytes_uploaded: u64,
    bytes_sent: Option<u64>,
}

impl Meter {
    pub fn new() -> Self {
        let series =
            |_| Series { latest: Vec::with_capacity(MAX_SAMPLES), count: 0, sum: 0.0, max: 0.0 };
        let (start, times) = (Instant::now(), std::array::from_fn(series));
        Self {
            start,
            last_frame: start,
            usage: UsageSnapshot::now(),
            times,
            totals: Totals::default(),
        }
    }

    pub fn restart(&mut self) {
        (self.start, self.usage, self.totals) =
            (Instant::now(), UsageSnapshot::now(), Totals::default());
        self.last_frame = self.start;
        self.times.iter_mut().for_each(Series::clear);
    }

    /// The time from the start, or the last restart, to the latest frame.
    pub fn age(&self) -> Duration {
        self.last_frame - self.start
    }

    pub fn frames(&self) -> u64 {
        self.times[0].count
    }

    pub fn add(&mut self, frame: &FrameStats, missed: bool) {
        self.last_frame = Instant::now();
        let times = [frame.frame_ms, frame.cpu_ms, frame.render_ms, frame.wait_ms].map(Some);
        for (series, time) in self.times.iter_mut().zip(times.into_iter().chain([frame.gpu_ms])) {
            time.into_iter().for_each(|time| series.add(time));
        }
        self.totals.missed += u64::from(missed);
        self.totals.draw_calls += frame.draw_calls;
        self.totals.bytes_uploaded += frame.bytes_uploaded;
        if let Some(sent) = frame.bytes_sent {
            *self.totals.bytes_sent.get_or_insert(0) += sent;
        }
    }

    pub fn summary(&self) -> Statistics {
        let (frames, seconds, usage) =
            (self.frames(), self.age().as_secs_f64(), UsageSnapshot::now());
        let [frame_ms, cpu_ms, render_ms, wait_ms, gpu_ms] =
            self.times.each_ref().map(Series::timing);
        let per_frame = |total: u64| total as f64 / frames.max(1) as f64;
        Statistics {
            frames,
            seconds,
            fps: if seconds > 0.0 { frames as f64 / seconds } else { 0.0 },
            frame_ms: frame_ms.unwrap_or_default(),
            cpu_ms: cpu_ms.unwrap_or_default(),
            render_ms: render_ms.unwrap_or_default(),
            wait_ms: wait_ms.unwrap_or_default(),
            gpu_ms,
            missed_frames: self.totals.missed,
            cpu_load: usage.cpu_load_since(&self.usage),
            gpu_load: usage.gpu_load_since(&self.usage),
            draw_calls: per_frame(self.totals.draw_calls),
            bytes_uploaded: per_frame(self.totals.bytes_uploaded),
            bytes_sent: self.totals.bytes_sent.map(per_frame),
        }
    }

    /// Returns the summary, and restarts.
    pub fn take(&mut self) -> Statistics {
        let summary = self.summary();
        self.restart();
        summary
    }
}

/// The samples of one duration, in milliseconds.
struct Series {
    /// A ring buffer of the latest `MAX_SAMPLES` values.
    latest: Vec<f32>,
    count: u64,
    sum: f64,
    max: f64,
}

impl Series {
    fn clear(&mut self) {
        self.latest.clear();
        (self.count, self.sum, self.max) = (0, 0.0, 0.0);
    }

    fn add(&mut self, value: f64) {
        match self.latest.get_mut((self.count % MAX_SAMPLES as u64) as usize) {
            Some(oldest) => *oldest = value as f32,
            None => self.latest.push(value as f32),
        }
        (self.count, self.sum, self.max) = (self.count + 1, self.sum + value, self.max.max(value));
    }

    fn timing(&self) -> Option<Timing> {
        let mut buffer = [0.0; MAX_SAMPLES];
        let sorted = &mut buffer[..self.latest.len()];
        sorted.copy_from_slice(&self.latest);
        sorted.sort_unstable_by(f32::total_cmp);
        // Nearest-rank percentile. Rounding to `f32` can lift a sample above `max`, so clamp it.
        let rank = |percent: usize| {
            let index = (sorted.len() * percent).div_ceil(100).checked_sub(1)?;
            Some(self.max.min(sorted[index].into()))
        };
        let mean = self.sum / self.count as f64;
        Some(Timing { mean, median: rank(50)?, p95: rank(95)?, p99: rank(99)?, max: self.max })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_rank_and_what_the_driver_lacks_is_unavailable() {
        let mut meter = Meter::new();
        for step in 0..100 {
            let frame_ms = f64::from(step * 37 % 100 + 1);
            meter.add(
                &FrameStats { frame_ms, draw_calls: 3, ..Default::default() },
                frame_ms > 98.0,
            );
        }
        let summary = meter.take();
        let expected = Timing { mean: 50.5, median: 50.0, p95: 95.0, p99: 99.0, max: 100.0 };
        assert_eq!(
            (summary.frame_ms, summary.missed_frames, summary.draw_calls),
            (expected, 2, 3.0)
        );
        assert!(summary.to_string().contains("GPU unavailable"), "{summary}");
        assert_eq!(meter.summary().frames, 0);
    }

    #[test]
    fn percentiles_follow_the_latest_frames_and_the_maximum_remembers_all() {
        let mut meter = Meter::new();
        for frame_ms in [9.0, 2.0].into_iter().flat_map(|ms| std::iter::repeat_n(ms, MAX_SAMPLES)) {
            meter.add(&FrameStats { frame_ms, gpu_ms: Some(1.0), ..Default::default() }, false);
        }
        let Statistics { frame_ms, gpu_ms, .. } = meter.summary();
        assert_eq!((frame_ms.p99, frame_ms.mean, frame_ms.max), (2.0, 5.5, 9.0));
        assert_eq!(gpu_ms.unwrap().median, 1.0);
    }
}
