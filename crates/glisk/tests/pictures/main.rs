//! Draws, reads the pixels back, and compares them with something independent, at every GL level.

mod bad_scenes;
mod cameras;
mod guest;
mod lighting;
mod meshes;
mod plots;
mod shaders;
mod solids;
mod spheres;
mod support;
mod textures;
mod tracer;
mod window;
