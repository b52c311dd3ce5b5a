//! What a window says of its display and its frames.

use crate::class::getters;
use glisk::{DisplayInfo, FrameStats, GlInfo, Statistics, Timing};
use pyo3::prelude::*;

/// Declares a class that only shows a Rust struct's fields.
macro_rules! report {
    ($(#[doc = $doc:tt])* $class:ident($inner:ty) as $name:tt, $format:literal, $($getters:tt)*) => {
        $(#[doc = $doc])*
        #[pyclass(name = $name, module = "glisk", frozen)]
        pub struct $class(pub $inner);

        getters!($class, $($getters)*);

        #[pymethods]
        impl $class {
            fn __repr__(&self) -> String {
                format!($format, self.0)
            }
        }
    };
}

report! {
    /// The GL driver.
    PyGlInfo(GlInfo) as "GlInfo", "{:?}", |gl| {
        /// What draws, such as "V3D 4.2".
        renderer: String = gl.renderer.clone(),
        /// The driver's version.
        version: String = gl.version.clone(),
        /// The driver's maker.
        vendor: String = gl.vendor.clone(),
        /// "gl3", "es3" or "es2".
        level: &'static str = gl.level.name(),
        /// Whether it draws on the CPU.
        software: bool = gl.software,
        /// The longest side of a texture. Larger pictures are tiled or shrunk.
        max_texture_size: u32 = gl.max_texture_size,
    }
}

report! {
    /// What a window turned out to be.
    PyDisplayInfo(DisplayInfo) as "DisplayInfo", "{:?}", |info| {
        /// Such as "X11 window", "fbdev /dev/fb0" or "headless".
        display: String = info.display.clone(),
        /// Whether nobody sees the frames.
        headless: bool = info.headless,
        /// The GL driver.
        gl: PyGlInfo = PyGlInfo(info.gl.clone()),
        /// Device pixels, before rotation.
        size: (u32, u32) = info.size.into(),
        /// Degrees clockwise by which the picture is turned: the panel's mounting and the setting.
        rotation: u32 = info.rotation as u32 * 90,
        /// Refreshes a second, if the screen says.
        refresh_rate: Option<f64> = info.refresh_rate,
    }
}

report! {
    /// What one frame took. What the driver cannot report is None.
    PyFrameStats(FrameStats) as "FrameStats", "{:?}", |frame| {
        /// From its start to the next frame's, leaving out idling.
        frame_ms: f64 = frame.frame_ms,
        /// The program's own code, and rendering.
        cpu_ms: f64 = frame.cpu_ms,
        /// Rendering alone.
        render_ms: f64 = frame.render_ms,
        /// Waiting for the refresh or the frame cap.
        wait_ms: f64 = frame.wait_ms,
        /// The GPU's own time.
        gpu_ms: Option<f64> = frame.gpu_ms,
        /// GL draw calls.
        draw_calls: u64 = frame.draw_calls,
        /// Bytes of vertices and textures given to GL.
        bytes_uploaded: u64 = frame.bytes_uploaded,
        /// Bytes written to a plain panel.
        bytes_sent: Option<u64> = frame.bytes_sent,
        /// GL objects made.
        objects_created: u64 = frame.objects_created,
        /// GL objects alive afterwards.
        live_objects: u64 = frame.live_objects,
    }
}

report! {
    /// How a time varied, in milliseconds.
    PyTiming(Timing) as "Timing", "{:.2?}", |timing| {
        /// The average.
        mean: f64 = timing.mean,
        /// Half of the frames took no longer.
        median: f64 = timing.median,
        /// 95 in 100 took no longer.
        p95: f64 = timing.p95,
        /// 99 in 100 took no longer.
        p99: f64 = timing.p99,
        /// The longest.
        max: f64 = timing.max,
    }
}

report! {
    /// A summary of frames, which prints as one line. What the driver cannot report is None.
    PyStatistics(Statistics) as "Statistics", "{}", |all| {
        /// How many frames.
        frames: u64 = all.frames,
        /// The time that they spanned.
        seconds: f64 = all.seconds,
        /// Frames over seconds.
        fps: f64 = all.fps,
        /// Whole frames.
        frame_ms: PyTiming = PyTiming(all.frame_ms),
        /// The program's own code, and rendering.
        cpu_ms: PyTiming = PyTiming(all.cpu_ms),
        /// Rendering alone.
        render_ms: PyTiming = PyTiming(all.render_ms),
        /// Waiting for the refresh or the frame cap.
        wait_ms: PyTiming = PyTiming(all.wait_ms),
        /// The GPU's own time.
        gpu_ms: Option<PyTiming> = all.gpu_ms.map(PyTiming),
        /// Frames that came too late for vsync or the frame cap.
        missed_frames: u64 = all.missed_frames,
        /// Cores kept busy by the whole process.
        cpu_load: Option<f64> = all.cpu_load,
        /// The share of the time in which the GPU worked for this process.
        gpu_load: Option<f64> = all.gpu_load,
        /// GL draw calls in an average frame.
        draw_calls: f64 = all.draw_calls,
        /// Bytes given to GL in an average frame.
        bytes_uploaded: f64 = all.bytes_uploaded,
        /// Bytes written to a plain panel in an average frame.
        bytes_sent: Option<f64> = all.bytes_sent,
    }
}
