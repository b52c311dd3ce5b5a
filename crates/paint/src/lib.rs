//! Drawing as plain data: colours, the canvas and its draw list, text, cameras, meshes, materials
//! and input state. This crate knows nothing of GL, windows or file formats.
#![forbid(unsafe_code)]

mod bounds;
mod color;
mod error;
mod input;
mod level;
mod material;
mod mesh;
pub mod model;
mod shared;
mod texture;

pub use bounds::Bounds;
pub use color::{Color, linear_to_srgb, srgb_to_linear};
pub use error::{Error, Result, warn};
pub use glam;
pub use input::{Button, Drag, Event, Input, Key, Switch, Touch};
pub use level::{GlLevel, Rotation};
pub use material::{AlphaMode, Material, Pbr, TextureMap};
pub use mesh::{Attribute, Mesh, MeshData};
pub use model::{Model, Pose};
pub use texture::{Filter, Image, Sampler, Texture, TextureData, Wrap};
