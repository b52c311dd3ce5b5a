//! Frame statistics: the measurements of one frame, and a summary of many.

mod meter;
mod report;

pub(crate) use meter::Meter;
pub(crate) use report::Report;

use glisk_core::Instant;
use glisk_display::PresentStats;
use glisk_gl::Counts;
use std::{fmt, time::Duration};

/// The timings and counts of one frame; see [`Control::last_frame`](crate::Control::last_frame).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStats {
    /// The time from this frame's start to the next one's, excluding
    /// [idling](crate::Control::idle).
    pub frame_ms: f64,
    /// `frame_ms` minus `wait_ms`: the time spent in the program's own code and in rendering.
    pub cpu_ms: f64,
    /// The part of `cpu_ms` spent submitting the frame to GL and the display. On a software
    /// renderer it includes all the drawing.
    pub render_ms: f64,
    /// The part of `frame_ms` spent waiting for vsync or the frame cap.
    pub wait_ms: f64,
    /// The GPU time of a recent frame, or `None` if the driver cannot measure it.
    pub gpu_ms: Option<f64>,
    /// The number of GL draw calls.
    pub draw_calls: u64,
    /// The bytes of vertex and texture data uploaded to GL.
    pub bytes_uploaded: u64,
    /// The bytes written to a panel that is updated by copying pixels, such as an fbdev display;
    /// `None` on other displays.
    pub bytes_sent: Option<u64>,
    /// The number of GL objects created.
    pub objects_created: u64,
    /// The number of uniforms looked up by name.
    pub uniform_lookups: u64,
    /// The number of GL objects that exist after the frame.
    pub live_objects: u64,
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

impl FrameStats {
    /// Collects the statistics of a frame that has just been presented. Rendering began at `start`.
    pub(crate) fn new(
        start: Instant,
        counts: Counts,
        presented: PresentStats,
        gpu: Option<Duration>,
    ) -> Self {
        Self {
            render_ms: milliseconds(start.elapsed().saturating_sub(presented.waited)),
            wait_ms: milliseconds(presented.waited),
            gpu_ms: gpu.map(milliseconds),
            draw_calls: counts.draw_calls,
            bytes_uploaded: counts.bytes_uploaded,
            bytes_sent: presented.bytes_sent,
            objects_created: counts.objects_created,
            uniform_lookups: counts.uniform_lookups,
            live_objects: counts.live_objects,
            ..Self::default()
        }
    }

    /// Fills in the times that depend on the whole frame's duration. `slept` is the part of `frame`
    /// spent waiting for the frame cap.
    pub(crate) fn finish(&mut self, frame: Duration, slept: Duration) {
        self.frame_ms = milliseconds(frame);
        self.wait_ms = self.frame_ms.min(self.wait_ms + milliseconds(slept));
        self.cpu_ms = self.frame_ms - self.wait_ms;
    }
}

/// The distribution of a duration over many frames, in milliseconds. The median and percentiles
/// cover the latest 4,096 frames; the mean and maximum cover all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    /// The arithmetic mean.
    pub mean: f64,
    /// The 50th percentile.
    pub median: f64,
    /// The 95th percentile.
    pub p95: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The maximum.
    pub max: f64,
}

/// A summary of many frames; see [`Control::statistics`](crate::Control::statistics). The times are
/// defined as in [`FrameStats`]. A figure that the driver cannot report is `None`, and prints as
/// "unavailable".
///
/// `{}` formats it as one line, and `{:#}` as several short lines.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// The number of frames.
    pub frames: u64,
    /// The time that the frames spanned, including idling.
    pub seconds: f64,
    /// The mean frame rate: `frames / seconds`.
    pub fps: f64,
    /// The duration of a whole frame.
    pub frame_ms: Timing,
    /// The time spent in the program's own code and in rendering.
    pub cpu_ms: Timing,
    /// The time spent in rendering alone.
    pub render_ms: Timing,
    /// The time spent waiting for vsync or the frame cap.
    pub wait_ms: Timing,
    /// The GPU time.
    pub gpu_ms: Option<Timing>,
    /// The number of frames that took over 1.5 times the interval set by vsync or the frame cap.
    pub missed_frames: u64,
    /// The CPU load of the whole process, where 1 is one fully used core.
    pub cpu_load: Option<f64>,
    /// The fraction of the time in which the GPU's busiest engine worked for this process.
    pub gpu_load: Option<f64>,
    /// The mean number of GL draw calls per frame.
    pub draw_calls: f64,
    /// The mean bytes uploaded to GL per frame.
    pub bytes_uploaded: f64,
    /// The mean of [`FrameStats::bytes_sent`] per frame; `None` on displays that do not report it.
    pub bytes_sent: Option<f64>,
}

/// Formats a value with the given decimals and unit, or `None` as "unavailable".
struct OrUnavailable(Option<f64>, usize, &'static str);

impl fmt::Display for OrUnavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(Some(value), decimals, unit) => write!(f, "{value:.decimals$}{unit}"),
            _ => f.write_str("unavailable"),
        }
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let separator = if f.alternate() { "\n" } else { " | " };
        let Self { fps, missed_frames, draw_calls, bytes_uploaded, .. } = self;
        let Timing { median, p95, p99, max, .. } = self.frame_ms;
        let [cpu, render, wait] = [self.cpu_ms, self.render_ms, self.wait_ms].map(|t| t.median);
        let gpu = OrUnavailable(self.gpu_ms.map(|time| time.median), 2, " ms median");
        let [cpu_load, gpu_load] = [self.cpu_load, self.gpu_load]
            .map(|load| OrUnavailable(load.map(|load| 100.0 * load), 0, "%"));
        write!(
            f,
            "{fps:.1} fps, {missed_frames} missed{separator}\
             frame {median:.2} ms median (p95 {p95:.1}, p99 {p99:.1}, max {max:.1}){separator}\
             CPU {cpu:.2} ms median (render {render:.2}), load {cpu_load}{separator}\
             GPU {gpu}, load {gpu_load}{separator}\
             vsync wait {wait:.2} ms median{separator}\
             {draw_calls:.0} draw calls, {bytes_uploaded:.0} bytes uploaded"
        )?;
        self.bytes_sent
            .map_or(Ok(()), |sent| write!(f, "{separator}{sent:.0} bytes sent to the panel"))
    }
}
