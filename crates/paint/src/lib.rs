//! Drawing as plain data: colours, the canvas and its draw list, text, cameras, meshes, materials
//! and input state. This crate knows nothing of GL, windows or file formats.
#![forbid(unsafe_code)]

mod args;
mod bounds;
mod camera;
mod canvas;
mod color;
mod error;
mod extremes;
mod file;
mod ink;
mod input;
mod level;
#[doc(hidden)]
pub mod list;
mod marks;
mod material;
mod mesh;
pub mod model;
mod path;
mod rect;
mod rotation;
mod scale;
mod scene;
mod shader;
mod shared;
mod snap;
mod style;
mod text;
mod texture;

pub use args::{Point, Quaternion, Scalar, Size, Transform3, xy, xyz};
pub use bounds::Bounds;
pub use camera::{Camera, Camera2D, Hit, Orbit, Projection, Ray, Span, Subject};
pub use canvas::{Canvas, FieldCall, Grid, ImageCall, Layer, Origin, Scope, SpritesCall};
pub use color::{Color, linear_to_srgb, srgb_to_linear};
pub use error::{Error, Result};
pub use glam;
pub use input::{Button, Drag, Event, Input, Key, Switch, Touch};
pub use level::GlLevel;
pub use marks::{Marks, MarksCall};
pub use material::{AlphaMode, Material, Pbr, TextureMap};
pub use mesh::{Attribute, Mesh, MeshData};
pub use model::{Model, ModelCall, Pose};
pub use path::{FillRule, Path};
pub use rect::{Extent, Rect};
pub use rotation::Rotation;
pub use scale::{ColorScale, Colormap, Ramp};
pub use scene::{Light, ObjectCall, Scene, Vertices};
pub use shader::{Cull, ShadedCall, Shader, UniformValue};
pub use style::{Blend, Cap, Gradient, Join, Paint, Stroke};
pub use text::{Align, Font, TextCall, VAlign};
pub use texture::{Filter, Image, Sampler, Texture, Wrap};

// For Glisk's other crates.
#[doc(hidden)]
pub use {
    color::ROUNDER,
    error::{check_length, check_memory, reserve, warn},
    level::is_software_renderer,
    mesh::Normals,
    scene::SceneId,
    texture::{TextureData, premultiply},
};
