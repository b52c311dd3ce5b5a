//! Draws, reads the pixels back, and compares them with something independent, at every GL level.

mod plots;
mod support;
mod window;
