//! How a 3D surface answers light.

use crate::{Color, Scalar, Texture};
use glam::Affine2;

/// What a surface's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Blends if the colour, the opacity, the texture or a vertex colour is translucent.
    #[default]
    Auto,
    /// Alpha is ignored.
    Opaque,
    /// Solid where alpha reaches this cut-off, and absent elsewhere.
    Mask(f32),
    /// Blends, in order from far to near.
    Blend,
}

/// A texture, and how a mesh's coordinates reach it.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureMap {
    /// The picture. (0, 0) is its top left corner.
    pub texture: Texture,
    /// Applied to the coordinates first.
    pub transform: Affine2,
    /// Reads [`MeshData::second_uvs`](crate::MeshData::second_uvs) in place of the first set.
    pub second_uvs: bool,
}

impl From<Texture> for TextureMap {
    fn from(texture: Texture) -> Self {
        Self { texture, transform: Affine2::IDENTITY, second_uvs: false }
    }
}

/// Metallic-roughness shading, as glTF defines it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pbr {
    /// 0 for plastic, wood or stone, and 1 for metal.
    pub metallic: f32,
    /// 0 is a mirror and 1 is matt.
    pub roughness: f32,
    /// Multiplies roughness by its green and metallic by its blue.
    pub map: Option<TextureMap>,
}

/// A surface's look: Blinn-Phong, or metallic-roughness if [`pbr`](Self::pbr) is set.
///
/// ```
/// # use glisk_paint::*;
/// let glass = Material { opacity: 0.3, shininess: 120.0, ..Material::new(Color::SKY_BLUE) };
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The diffuse colour. It multiplies the texture and the vertex colours.
    pub color: Color,
    /// Multiplies the ambient light that the diffuse colour reflects.
    pub ambient: Color,
    /// The colour of highlights; black for none.
    pub specular: Color,
    /// The Blinn-Phong exponent: greater is a tighter highlight.
    pub shininess: f32,
    /// Light that the surface gives off.
    pub emission: Color,
    /// Multiplies alpha.
    pub opacity: f32,
    /// What alpha means.
    pub alpha: AlphaMode,
    /// Shows the colour as it is, whatever the lights.
    pub unlit: bool,
    /// Draws and lights the backs of triangles too. Off, they are culled.
    pub two_sided: bool,
    /// Replaces `specular` and `shininess` with metallic-roughness shading.
    pub pbr: Option<Pbr>,
    /// Multiplies `color`.
    pub texture: Option<TextureMap>,
    /// Multiplies `emission`.
    pub emission_map: Option<TextureMap>,
    /// Tangent-space normals, with green towards the top of the picture.
    pub normal_map: Option<TextureMap>,
    /// Scales the normal map's tilt.
    pub normal_scale: f32,
    /// Its red dims the ambient light.
    pub occlusion_map: Option<TextureMap>,
    /// How much of the occlusion map applies, 0 to 1.
    pub occlusion_strength: f32,
}

impl Material {
    /// A slightly glossy surface of one colour.
    pub const fn new(color: Color) -> Self {
        Self {
            color,
            ambient: Color::WHITE,
            specular: Color::gray(0.35),
            shininess: 48.0,
            emission: Color::BLACK,
            opacity: 1.0,
            alpha: AlphaMode::Auto,
            unlit: false,
            two_sided: true,
            pbr: None,
            texture: None,
            emission_map: None,
            normal_map: None,
            normal_scale: 1.0,
            occlusion_map: None,
            occlusion_strength: 1.0,
        }
    }

    /// A surface with no highlights.
    pub const fn matte(color: Color) -> Self {
        let mut material = Self::new(color);
        material.specular = Color::BLACK;
        material
    }

    /// A metallic-roughness surface. Both run from 0 to 1.
    pub fn pbr(color: Color, metallic: impl Scalar, roughness: impl Scalar) -> Self {
        let (metallic, roughness) = (metallic.to_f64() as f32, roughness.to_f64() as f32);
        Self { pbr: Some(Pbr { metallic, roughness, map: None }), ..Self::new(color) }
    }

    /// A surface that ignores the lights.
    pub fn unlit(color: Color) -> Self {
        Self { unlit: true, ..Self::new(color) }
    }

    /// A slightly glossy surface that shows `texture`.
    pub fn textured(texture: &Texture) -> Self {
        Self { texture: Some(texture.clone().into()), ..Self::default() }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}
