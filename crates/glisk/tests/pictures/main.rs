//! Draws, reads the pixels back, and compares them with something independent, at every GL level.

mod bad_fonts;
mod bad_scenes;
mod bulk;
mod cameras;
mod counts;
mod coverage;
mod crowds;
mod dense_meshes;
mod easel;
mod fields;
mod fine_meshes;
mod guest;
mod images;
mod imitation;
mod levels;
mod lighting;
#[cfg(target_os = "linux")]
mod limits;
mod meshes;
mod models;
mod old_driver;
mod overflow;
mod painting;
mod placement;
mod plots;
mod shaders;
mod shrunken;
mod solids;
mod spheres;
mod support;
mod survival;
mod text;
mod textures;
mod tracer;
mod transforms;
mod window;
