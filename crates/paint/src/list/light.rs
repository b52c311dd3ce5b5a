//! A scene's light: its lamps, its environment, and what dims them.

use super::TextureSnapshot;
use crate::Color;
use glam::{Quat, Vec3, Vec4};

/// A [`Light`](crate::Light) in view space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LightParams {
    /// A point light's position and 1, or the direction towards a directional light and 0.
    pub position: Vec4,
    /// Its colour times its intensity, in linear RGB.
    pub radiance: Vec3,
    /// The reciprocal of the distance at which its light is halved, or 0 for no falloff.
    pub falloff: f32,
}

impl LightParams {
    /// Whether it is a point light.
    pub fn is_point(&self) -> bool {
        self.position.w != 0.0
    }
}

/// Fog, which thickens evenly between two distances along the line of sight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// Its alpha is how much it hides at its thickest.
    pub color: Color,
    /// Where it starts, and where it is thickest. The first is the smaller.
    pub distances: [f64; 2],
}

/// Screen-space ambient occlusion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AmbientOcclusion {
    /// How far a surface is darkened by its neighbours, in view units. `None` is a share of the
    /// viewport.
    pub radius: Option<f64>,
    /// Multiplies the darkening.
    pub strength: f64,
}

/// An [`Environment`](crate::Environment) in view space.
///
/// Its texture has octahedral maps, whose outermost texels lie on their edges. The environment as it
/// is fills the square on the left. In a column on the right are [`LEVELS`](Self::LEVELS) tiles of
/// it, blurred for even steps of roughness. The last is the irradiance. A texel's light is its
/// colour squared, times a power of two that its alpha picks from [`EXPONENTS`](Self::EXPONENTS).
/// That needs no float textures, and can be filtered.
#[derive(Clone, Debug)]
pub struct EnvironmentMap {
    /// The maps.
    pub texture: TextureSnapshot,
    /// Multiplies their light.
    pub scale: f32,
    /// Turns a direction in view space into one in the maps.
    pub from_view: Quat,
}

impl EnvironmentMap {
    /// The side of a blurred map, in texels.
    pub const TILE: usize = 128;
    /// The number of blurred maps.
    pub const LEVELS: usize = 5;
    /// The exponents for an alpha of 0 and of 1.
    pub const EXPONENTS: [f32; 2] = [-4.0, 12.0];
}
