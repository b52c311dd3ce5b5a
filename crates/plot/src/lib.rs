//! Scientific plots: axes, colour bars, contours, fields on meshes, vector fields and charts. Start
//! at the [`Plot`] trait, or for 3D at [`ScenePlot`].
//!
//! This crate draws only through the canvas's public API. It must know nothing of GL, windows or
//! files.
#![forbid(unsafe_code)]

mod axes;
mod axis;
mod cells;
mod chart;
mod color_bar;
mod contours;
mod figure;
mod integrator;
mod isolines;
mod layout;
mod mesh_field;
mod numbers;
mod panel;
mod plot;
mod polylines;
mod scene;
mod scratch;
mod simplify;
mod theme;
mod ticks;
mod vectors;

pub use axes::AxesCall;
pub use axis::TickLabels;
pub use cells::{Cells, CurvilinearGrid, Sampling, StretchedGrid, Topology, TriangleMesh};
pub use chart::{Bins, ChartCall, History};
pub use color_bar::ColorBarCall;
pub use contours::{ContoursCall, PlacedGrid};
pub use figure::Figure;
pub use mesh_field::MeshFieldCall;
pub use panel::{DensityCall, HeatmapCall};
pub use plot::Plot;
pub use scene::{BoxAxesCall, Quiver3Call, ScenePlot, Streamlines3Call};
pub use ticks::{Tick, Ticks};
pub use vectors::{QuiverCall, StreamlinesCall, VectorGrid};
