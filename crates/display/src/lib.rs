//! Shows frames and collects input. The [`Display`] trait has three implementations here: a desktop
//! window, a Linux screen driven directly through KMS or fbdev, and headless. Each provides a GL
//! [`Context`].
//!
//! This crate must know nothing of what is drawn, or of how it is rendered.

mod advice;
mod context;
#[cfg(feature = "desktop")]
mod desktop;
#[cfg(target_os = "linux")]
mod device_nodes;
#[cfg(target_os = "linux")]
mod direct;
mod display;
mod doctor;
mod headless;
mod interrupt;
mod usage;

pub use context::Context;
#[cfg(feature = "desktop")]
pub use desktop::Desktop;
#[cfg(target_os = "linux")]
pub use direct::Direct;
pub use display::{
    Display, DisplayConfig, PollResult, PresentMode, PresentStats, Waker, resolve_key,
};
pub use doctor::{Finding, diagnose, software_warning};
pub use headless::{Headless, parse_gpu_index};
pub use interrupt::Interrupt;
pub use usage::UsageSnapshot;
