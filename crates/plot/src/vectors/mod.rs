//! Vector fields, drawn as arrows (a quiver plot) or as streamlines.

mod grid;
mod line_set;
mod placer;
mod quiver;
mod sample_grid;
mod streamlines;
mod view;

pub use grid::VectorGrid;
pub use quiver::QuiverCall;
pub use streamlines::StreamlinesCall;
