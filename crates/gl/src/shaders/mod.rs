//! The GLSL. Each built-in program has one source, in the style of GLSL ES 1.00, and a prelude
//! adapts it to the GL level. A [`Variant`] compiles in only the features that a draw needs.

pub mod constants;
mod interface;
pub mod layers;
mod prelude;
mod shadertoy;
#[cfg(test)]
mod tests;
pub mod user;
mod variant;

pub use interface::{INTERFACE, INTERNAL_PREFIX, Uniform, location};
pub use variant::{Family, Feature, Variant};
