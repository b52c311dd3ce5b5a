//! Materials: how a 3D surface is coloured and lit.

use crate::{Color, Scalar, Texture};
use glam::Affine2;

/// How a material's alpha is used.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum AlphaMode {
    /// Blends if the colour, the opacity, the texture or a vertex colour is translucent. Otherwise
    /// the surface is opaque.
    #[default]
    Auto,
    /// Alpha is ignored.
    Opaque,
    /// Alpha testing: the surface is opaque where alpha is at least this cut-off, and is not drawn
    /// elsewhere.
    Mask(f32),
    /// The same as `Auto`. It is what glTF calls the mode.
    Blend,
}

/// A material's texture, with the choice and transform of its texture coordinates.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureMap {
    /// The texture. Coordinates of (0, 0) are its top left corner.
    pub texture: Texture,
    /// The transform applied to the texture coordinates before sampling.
    pub transform: Affine2,
    /// Whether to use [`MeshData::second_uvs`](crate::MeshData::second_uvs) in place of the first
    /// set.
    pub second_uvs: bool,
}

impl From<Texture> for TextureMap {
    fn from(texture: Texture) -> Self {
        Self { texture, transform: Affine2::IDENTITY, second_uvs: false }
    }
}

/// The parameters of physically based (metallic-roughness) shading, as glTF defines it.
#[derive(Clone, Debug, PartialEq)]
pub struct Pbr {
    /// 0 for plastic, wood or stone, and 1 for metal.
    pub metallic: f32,
    /// 0 is a mirror and 1 is matt.
    pub roughness: f32,
    /// A texture whose green channel multiplies `roughness`, and whose blue multiplies `metallic`.
    pub map: Option<TextureMap>,
}

/// How a 3D surface is coloured and lit. Shading is Blinn-Phong, or metallic-roughness if
/// [`pbr`](Self::pbr) is set.
///
/// ```
/// # use glisk_paint::*;
/// let water = Material { opacity: 0.3, shininess: 120.0, ..Material::new(Color::SKY_BLUE) };
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The diffuse colour. It multiplies the texture and the vertex colours.
    pub color: Color,
    /// Multiplies the ambient light that the surface reflects. The default is white.
    pub ambient: Color,
    /// The colour of specular highlights, or black for none.
    pub specular: Color,
    /// The Blinn-Phong exponent. A larger one gives a smaller highlight. The default is 48.
    pub shininess: f32,
    /// The light that the surface emits. The default is black.
    pub emission: Color,
    /// Multiplies alpha, from 0 to 1. The default is 1.
    pub opacity: f32,
    /// How alpha is used.
    pub alpha: AlphaMode,
    /// Whether to ignore the lights and show the colour unshaded.
    pub unlit: bool,
    /// Whether back faces are drawn and lit. If false, they are culled. The default is true.
    pub two_sided: bool,
    /// Replaces `specular` and `shininess` with metallic-roughness shading.
    pub pbr: Option<Pbr>,
    /// The base colour texture, which multiplies `color`.
    pub texture: Option<TextureMap>,
    /// A texture that multiplies `emission`.
    pub emission_map: Option<TextureMap>,
    /// A tangent-space normal map, whose green channel points towards the top of the image.
    pub normal_map: Option<TextureMap>,
    /// The strength of the normal map. The default is 1.
    pub normal_scale: f32,
    /// An ambient occlusion map, whose red channel multiplies the ambient light.
    pub occlusion_map: Option<TextureMap>,
    /// The strength of the occlusion map, from 0 to 1. The default is 1.
    pub occlusion_strength: f32,
    /// How much of the light passes through, from 0 to 1, as it does through thin glass. Unlike
    /// `opacity`, it keeps the reflections. Without `pbr`, the surface is taken to be polished.
    pub transmission: f32,
    /// A texture whose red channel multiplies `transmission`.
    pub transmission_map: Option<TextureMap>,
}

impl Material {
    /// Creates a slightly glossy material of one colour.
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
            transmission: 0.0,
            transmission_map: None,
        }
    }

    /// Creates a material with no specular highlights.
    pub const fn matte(color: Color) -> Self {
        let mut material = Self::new(color);
        material.specular = Color::BLACK;
        material
    }

    /// Creates a metallic-roughness material. `metallic` and `roughness` run from 0 to 1.
    pub fn pbr(color: Color, metallic: impl Scalar, roughness: impl Scalar) -> Self {
        let (metallic, roughness) = (metallic.to_f64() as f32, roughness.to_f64() as f32);
        Self { pbr: Some(Pbr { metallic, roughness, map: None }), ..Self::new(color) }
    }

    /// Creates polished glass, which is clear if `color` is white.
    pub const fn glass(color: Color) -> Self {
        let mut material = Self::new(color);
        material.transmission = 1.0;
        material
    }

    /// Creates a material that ignores the lights.
    pub fn unlit(color: Color) -> Self {
        Self { unlit: true, ..Self::new(color) }
    }

    /// Creates a slightly glossy material with a base colour texture.
    pub fn textured(texture: &Texture) -> Self {
        Self { texture: Some(texture.clone().into()), ..Self::default() }
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::new(Color::WHITE)
    }
}
