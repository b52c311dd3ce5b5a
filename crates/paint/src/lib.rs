//! The canvas and the 3D scene, which record drawing calls as a description: the draw [`list`].
//! This crate also defines what they draw: fonts, textures, meshes, materials and models. It knows
//! nothing of any renderer, driver or window.
#![forbid(unsafe_code)]

mod camera;
mod canvas;
#[doc(hidden)]
pub mod channels;
#[doc(hidden)]
pub mod convert;
mod environment;
#[cfg(feature = "svg")]
mod icon;
pub mod list;
mod marks;
mod material;
mod mesh;
mod min_max;
pub mod model;
mod path;
mod scale;
mod scene;
mod shader;
mod snap;
mod style;
mod text;
mod texture;
pub mod triangulate;
mod volume;

pub use camera::{Camera, Camera2D, Hit, Orbit, Projection, Ray, Span, Subject};
pub use canvas::{Canvas, FieldCall, Grid, ImageCall, Layer, Origin, Scope, SpritesCall};
pub use environment::Environment;
pub use glisk_core::{
    Bounds, Button, Color, Coordinates, Drag, Element, Error, Event, Extent, GlLevel, GpuArray,
    Image, Input, Key, Placement, Point, Quaternion, Rect, Result, Rotation, Scalar, Size, Switch,
    Touch, Transform3, glam, linear_to_srgb, srgb_to_linear, xy, xyz,
};
#[cfg(feature = "svg")]
pub use icon::{Icon, IconCall};
pub use marks::{Marks, MarksCall};
pub use material::{AlphaMode, Material, Pbr, TextureMap};
pub use mesh::{Attribute, Mesh, MeshData, VertexColor};
pub use model::{Model, ModelCall, Pose};
pub use path::{FillRule, Path};
pub use scale::{ColorScale, Colormap, Ramp};
pub use scene::{Light, ObjectCall, OcclusionCall, Scene, SceneId, Vertices};
pub use shader::{Cull, ShadedCall, Shader, UniformValue};
pub use style::{Blend, Cap, Gradient, Join, Paint, Stroke};
pub use text::{Align, Font, TextCall, VAlign, Weight};
pub use texture::{Filter, Sampler, Texture, Wrap};
pub use volume::{Extent3, Grid3, Opacity, SliceCall, Volume, VolumeCall, VolumeData, VolumeMode};

/// The largest font or shader file that is read.
const MAX_FILE_BYTES: u64 = 256 << 20;
