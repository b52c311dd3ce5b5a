//! What frames cost: one frame's figures, and a summary of many.

mod meter;
mod report;

pub(crate) use meter::Meter;
pub(crate) use report::Report;

use glisk_display::Presented;
use glisk_gl::Counts;
use std::{
    fmt,
    time::{Duration, Instant},
};

/// What one frame took; see [`Control::last_frame`](crate::Control::last_frame).
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStats {
    /// From its start to the next frame's, leaving out [idling](crate::Control::idle).
    pub frame_ms: f64,
    /// The part that was not waiting: the program's own code, and rendering.
    pub cpu_ms: f64,
    /// The part of that spent giving the frame to GL and the display. On a software renderer it
    /// includes all the drawing.
    pub render_ms: f64,
    /// The part spent waiting for the refresh or the frame cap.
    pub wait_ms: f64,
    /// The GPU's own time for a recent frame, if the driver can tell.
    pub gpu_ms: Option<f64>,
    /// GL draw calls.
    pub draw_calls: u64,
    /// Bytes of vertices and textures given to GL.
    pub bytes_uploaded: u64,
    /// Bytes written to a plain panel; `None` on other displays.
    pub bytes_sent: Option<u64>,
    /// GL objects made.
    pub objects_created: u64,
    /// Uniforms looked up by name.
    pub uniform_lookups: u64,
    /// GL objects alive afterwards.
    pub live_objects: u64,
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

impl FrameStats {
    /// For a frame that has just been presented, whose rendering began at `start`.
    pub(crate) fn new(
        start: Instant,
        counts: Counts,
        presented: Presented,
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

    /// Adds the whole frame's time, of which `slept` went to the frame cap.
    pub(crate) fn finish(&mut self, frame: Duration, slept: Duration) {
        self.frame_ms = milliseconds(frame);
        self.wait_ms = self.frame_ms.min(self.wait_ms + milliseconds(slept));
        self.cpu_ms = self.frame_ms - self.wait_ms;
    }
}

/// How a time varied, in milliseconds. Percentiles are of the latest 4,096 frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timing {
    /// The average.
    pub mean: f64,
    /// Half of the frames took no longer.
    pub median: f64,
    /// 95 in 100 took no longer.
    pub p95: f64,
    /// 99 in 100 took no longer.
    pub p99: f64,
    /// The longest.
    pub max: f64,
}

/// A summary of frames; see [`Control::statistics`](crate::Control::statistics). The times are
/// those of [`FrameStats`]. What the driver cannot report is `None`, and prints as "unavailable".
///
/// `{}` prints one line, and `{:#}` several short ones.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many frames.
    pub frames: u64,
    /// The time that they spanned, idling included.
    pub seconds: f64,
    /// Frames over seconds.
    pub fps: f64,
    /// Whole frames.
    pub frame_ms: Timing,
    /// The program's own code, and rendering.
    pub cpu_ms: Timing,
    /// Rendering alone.
    pub render_ms: Timing,
    /// Waiting for the refresh or the frame cap.
    pub wait_ms: Timing,
    /// The GPU's own time.
    pub gpu_ms: Option<Timing>,
    /// Frames that took over one and a half times what vsync or the frame cap allowed.
    pub missed_frames: u64,
    /// Cores kept busy by the whole process: 1 is one core.
    pub cpu_load: Option<f64>,
    /// The share of the time in which the GPU's busiest engine worked for this process.
    pub gpu_load: Option<f64>,
    /// GL draw calls in an average frame.
    pub draw_calls: f64,
    /// Bytes given to GL in an average frame.
    pub bytes_uploaded: f64,
    /// Bytes written to a plain panel in an average frame; `None` on other displays.
    pub bytes_sent: Option<f64>,
}

/// A number and its unit, or the word for having none.
struct Known(Option<f64>, usize, &'static str);

impl fmt::Display for Known {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(Some(value), decimals, unit) => write!(f, "{value:.decimals$}{unit}"),
            _ => f.write_str("unavailable"),
        }
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let next = if f.alternate() { "\n" } else { " | " };
        let Self { fps, missed_frames, draw_calls, bytes_uploaded, .. } = self;
        let Timing { median, p95, p99, max, .. } = self.frame_ms;
        let [cpu, render, wait] = [self.cpu_ms, self.render_ms, self.wait_ms].map(|t| t.median);
        let gpu = Known(self.gpu_ms.map(|time| time.median), 2, " ms median");
        let [cpu_load, gpu_load] =
            [self.cpu_load, self.gpu_load].map(|load| Known(load.map(|load| 100.0 * load), 0, "%"));
        write!(
            f,
            "{fps:.1} fps, {missed_frames} missed{next}\
             frame {median:.2} ms median (p95 {p95:.1}, p99 {p99:.1}, max {max:.1}){next}\
             CPU {cpu:.2} ms median (render {render:.2}), load {cpu_load}{next}\
             GPU {gpu}, load {gpu_load}{next}\
             vsync wait {wait:.2} ms median{next}\
             {draw_calls:.0} draw calls, {bytes_uploaded:.0} bytes uploaded"
        )?;
        self.bytes_sent.map_or(Ok(()), |sent| write!(f, "{next}{sent:.0} bytes sent to the panel"))
    }
}
