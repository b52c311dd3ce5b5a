//! Writes draw lists as PDF or SVG. [`Page::new`] turns them into paths, text and images, and each
//! format's writer sees only those.
//!
//! This crate must know nothing of GL. What neither format can describe is drawn by a [`Rasterizer`].
#![forbid(unsafe_code)]

mod compose;
mod font;
mod page;
mod pdf;
mod raster;
mod shapes;
mod svg;
mod text;
mod truetype;

pub use compose::Rasterizer;
pub use page::Page;
