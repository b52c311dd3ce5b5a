//! Shows frames and collects input. The [`Display`] trait has four implementations here: a desktop
//! window, a Linux screen driven directly through KMS or fbdev, a browser's canvas, and headless. Each provides a GL
//! [`Context`].
//!
//! This crate must know nothing of what is drawn, or of how it is rendered.

#[cfg(not(target_family = "wasm"))]
mod advice;
#[cfg(target_family = "wasm")]
pub mod browser;
#[cfg_attr(target_family = "wasm", path = "browser/context.rs")]
mod context;
#[cfg(all(feature = "desktop", not(target_family = "wasm")))]
mod desktop;
#[cfg(target_os = "linux")]
mod device_nodes;
#[cfg(target_os = "linux")]
mod direct;
mod display;
#[cfg(not(target_family = "wasm"))]
mod doctor;
pub mod dom;
mod headless;
#[cfg_attr(target_family = "wasm", path = "browser/interrupt.rs")]
mod interrupt;
mod usage;

pub use context::Context;
#[cfg(all(feature = "desktop", not(target_family = "wasm")))]
pub use desktop::Desktop;
#[cfg(target_os = "linux")]
pub use direct::Direct;
pub use display::{
    Display, DisplayConfig, PollResult, PresentMode, PresentStats, Waker, resolve_key,
};
#[cfg(not(target_family = "wasm"))]
pub use doctor::{Finding, diagnose, software_warning};
pub use headless::{Headless, parse_gpu_index};
pub use interrupt::Interrupt;
pub use usage::UsageSnapshot;
