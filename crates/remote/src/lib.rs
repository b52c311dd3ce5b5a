//! Shows a window's frames in a browser or a notebook, and brings their input back.
//!
//! The program's thread only copies each frame to a [`Hub`]. Each [`Viewer`] has a thread of its own,
//! which takes the newest frame when the viewer is ready for one, so no viewer can hold the program
//! up. This crate must know nothing of what is drawn.
#![deny(unsafe_code)]

mod display;
mod encode;
mod hub;
mod message;
mod stream;
#[cfg(test)]
mod tests;
mod viewer;
mod web;

pub use display::Remote;
pub use hub::Hub;
pub use stream::{Stream, Update};
pub use viewer::Viewer;
pub use web::Address;

/// The JavaScript module of a notebook's anywidget. It shows the model's `picture`, and sends the
/// messages that [`Viewer::receive`] takes.
pub fn widget_script() -> String {
    script(include_str!("widget.js"))
}

/// A module of the viewer, and then the code that uses it.
fn script(user: &str) -> String {
    [glisk_display::dom::SCRIPT, include_str!("viewer.js"), user].concat()
}

/// Locks state that a panic cannot leave half changed.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
