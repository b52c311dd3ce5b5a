//! Easy, fast 2D and 3D graphics. This crate combines the canvas, the renderer, the displays and
//! the file formats. It is the only one that programs need to import.
#![deny(unsafe_code)]

#[cfg(feature = "controls")]
mod controls;
mod export;
mod gpu;
#[cfg(not(target_family = "wasm"))]
mod guest;
#[cfg(doctest)]
mod manual;
mod offscreen;
pub mod prelude;
mod record;
mod run;
mod settings;
mod stats;
mod window;

#[cfg(feature = "controls")]
pub use controls::{Controls, Panel, SliderValue};
pub use glisk_core::{Instant, warn};
/// Arrays that are in an NVIDIA GPU's memory.
#[cfg(feature = "cuda")]
pub mod cuda {
    pub use glisk_cuda::array;
}
#[cfg(not(target_family = "wasm"))]
pub use glisk_display::{Finding, diagnose};
pub use glisk_display::{Interrupt, Waker};
#[cfg(feature = "models")]
pub use glisk_formats::{Array, MAX_NODES, MAX_PRIMITIVES, MODEL_EXTENSIONS, ModelLoader};
pub use glisk_formats::{DataImage, HdrImage, Load, MAX_IMAGE_PIXELS, PendingFile, Save};
pub use glisk_gl::{Counts, GlInfo, Tuning};
pub use glisk_paint::{
    Align, AlphaMode, Attribute, Blend, Bounds, Button, Camera, Camera2D, Canvas, Cap, Color,
    ColorScale, Colormap, Coordinates, Cull, Drag, Element, Environment, Error, Event, Extent,
    FieldCall, FillRule, Filter, Font, GlLevel, GpuArray, Gradient, Grid, Hit, Image, ImageCall,
    Input, Join, Key, Layer, Light, Marks, MarksCall, Material, Mesh, MeshData, Model, ModelCall,
    ObjectCall, OcclusionCall, Orbit, Origin, Paint, Path, Pbr, Placement, Point, Pose, Projection,
    Quaternion, Ramp, Ray, Rect, Result, Rotation, Sampler, Scalar, Scene, Scope, ShadedCall,
    Shader, Size, Span, SpritesCall, Stroke, Subject, Switch, TextCall, Texture, TextureMap, Touch,
    Transform3, UniformValue, VAlign, VertexColor, Vertices, Weight, Wrap, glam, linear_to_srgb,
    model, srgb_to_linear, xy, xyz,
};
pub use glisk_paint::{
    Extent3, Grid3, Opacity, SliceCall, Volume, VolumeCall, VolumeData, VolumeMode,
};
#[cfg(feature = "svg")]
pub use glisk_paint::{Icon, IconCall};
pub use glisk_plot::{
    AxesCall, Cells, ChartCall, ColorBarCall, ContoursCall, CurvilinearGrid, Figure, History,
    MeshFieldCall, PlacedGrid, Plot, QuiverCall, Sampling, StreamlinesCall, StretchedGrid, Tick,
    Ticks, Topology, TriangleMesh, VectorGrid,
};
pub use glisk_plot::{
    Bins, BoxAxesCall, DensityCall, HeatmapCall, Quiver3Call, ScenePlot, Streamlines3Call,
    TickLabels,
};
#[cfg(not(target_family = "wasm"))]
pub use guest::Guest;
pub use offscreen::{Offscreen, OffscreenOptions, Unit};
pub use record::Recorder;
pub use run::{fetch, run};
pub use settings::{DisplayKind, Setting, Settings, StatsMode, Vsync, parse_size};
pub use stats::{FrameStats, Statistics, Timing};
pub use window::{Control, DisplayInfo, Frame, Window};
