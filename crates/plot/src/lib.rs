//! Scientific views: axes, colour bars, contours, fields on meshes, vector fields and charts. They
//! draw with the canvas's public calls, and know nothing of GL, windows or files.
#![forbid(unsafe_code)]

mod axes;
mod bar;
mod figure;
mod ink;
mod plot;
mod ticks;

pub use axes::AxesCall;
pub use bar::ColorBarCall;
pub use figure::Figure;
pub use plot::Plot;
pub use ticks::{Tick, Ticks};
