//! `use glisk::prelude::*;` imports the types that most programs need, and the traits that provide
//! `load`, `save` and the plotting methods.

#[cfg(feature = "controls")]
pub use crate::Controls;
#[cfg(feature = "svg")]
pub use crate::Icon;
pub use crate::glam::{DAffine2, DAffine3, DMat4, DQuat, DVec2, DVec3, Mat4, Quat, Vec2, Vec3};
pub use crate::glam::{dvec2, dvec3, vec2, vec3};
pub use crate::{
    Align, Blend, Cap, FillRule, Font, Gradient, Join, Path, Size, Stroke, VAlign, Weight,
};
pub use crate::{
    AlphaMode, Bounds, Camera, Environment, Light, Material, Mesh, MeshData, Model, Orbit, Scene,
};
pub use crate::{Button, Event, Input, Key};
pub use crate::{Camera2D, Canvas, Color, ColorScale, Colormap, Grid, Marks, Origin, Rect};
pub use crate::{Cells, CurvilinearGrid, StretchedGrid, TriangleMesh, VectorGrid};
pub use crate::{Control, Frame, Rotation, Settings, Vsync, Window};
pub use crate::{Cull, Filter, Image, Layer, Shader, Texture, Wrap};
pub use crate::{Figure, History, Plot, ScenePlot, TickLabels, Ticks};
pub use crate::{Grid3, Volume, VolumeMode};
pub use crate::{Load, Offscreen, Recorder, Save, Unit};
