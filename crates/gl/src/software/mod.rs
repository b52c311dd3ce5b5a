//! Strategies that only a software renderer such as llvmpipe needs. They run on the CPU, make no
//! GL calls and change at most rounding, and antialiasing at the edges of shapes.
//! A field of the device's `Workarounds` turns on each.

pub mod coarse_rays;
pub mod compositor;
pub mod cubes;
pub mod culler;
pub mod mask_runs;
pub mod texture_runs;
pub mod throttle;
