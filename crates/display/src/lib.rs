//! Where pictures go and input comes from: a desktop window, a KMS screen, a plain panel, or
//! nowhere, behind the [`Display`] trait. Each provides a GL [`Context`]. This crate knows nothing
//! of what is drawn, or how.

mod advice;
mod context;
#[cfg(feature = "desktop")]
mod desktop;
mod display;
mod headless;
mod interrupt;

pub use context::Context;
#[cfg(feature = "desktop")]
pub use desktop::Desktop;
pub use display::{Activity, Display, Presented, Request, Target, Waker};
pub use headless::Headless;
pub use interrupt::Interrupt;
