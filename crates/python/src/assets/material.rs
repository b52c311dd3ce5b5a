//! Materials.

use crate::class::assign;
use crate::convert::{Convert, Keywords, Object, args, options, parse, wrapped};
use glisk::glam::{Affine2, DVec2};
use glisk::{AlphaMode, Color, Material, Pbr, Texture, TextureMap};
use pyo3::prelude::*;

/// Describes how a surface is shaded. It uses Blinn-Phong, or glTF's metallic-roughness model if
/// metallic, roughness, metallic_roughness_map or transmission is given.
///
/// Colour options: ambient, specular and emission.
///
/// Map options, each a Texture or a TextureMap: texture, emission_map, normal_map, occlusion_map,
/// metallic_roughness_map and transmission_map.
///
/// Other options: shininess, opacity, alpha ("auto", "opaque", "blend" or an alpha-test cut-off),
/// unlit, two_sided, metallic, roughness, transmission (1 is glass), normal_scale and
/// occlusion_strength.
#[pyclass(name = "Material", module = "glisk", frozen)]
pub struct PyMaterial(Box<Material>);
wrapped!(PyMaterial: Box<Material>);

/// A texture for a Material, with a transform for the mesh's texture coordinates (uvs).
///
/// Options: scale ((4, 2) repeats the texture four times by two), rotation
/// (radians from u towards v) and offset, which are applied to the uvs in that order; and
/// second_uvs (True uses the mesh's second set of uvs).
#[pyclass(name = "TextureMap", module = "glisk", frozen)]
pub struct PyTextureMap(TextureMap);

options! {
    struct UvOptions { scale: DVec2, rotation: f32, offset: DVec2, second_uvs: bool }
}

#[pymethods]
impl PyTextureMap {
    #[new]
    #[pyo3(signature = (texture, **options))]
    fn new(texture: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let UvOptions { scale, rotation, offset, second_uvs } = parse("TextureMap", options)?;
        args!(texture: Texture);
        let transform = Affine2::from_scale_angle_translation(
            scale.unwrap_or(DVec2::ONE).as_vec2(),
            rotation.unwrap_or_default(),
            offset.unwrap_or_default().as_vec2(),
        );
        Ok(Self(TextureMap { texture, transform, second_uvs: second_uvs.unwrap_or_default() }))
    }
}

impl Convert<'_> for TextureMap {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        match value.cast::<PyTextureMap>() {
            Ok(map) => Ok(map.get().0.clone()),
            Err(_) => Texture::convert(value, name).map(Self::from),
        }
    }
}

options! {
    struct MaterialOptions {
        ambient: Color,
        specular: Color,
        shininess: f32,
        emission: Color,
        opacity: f32,
        alpha: AlphaMode,
        unlit: bool,
        two_sided: bool,
        metallic: f32,
        roughness: f32,
        texture: TextureMap,
        emission_map: TextureMap,
        normal_map: TextureMap,
        normal_scale: f32,
        occlusion_map: TextureMap,
        occlusion_strength: f32,
        metallic_roughness_map: TextureMap,
        transmission: f32,
        transmission_map: TextureMap,
    }
}

#[pymethods]
impl PyMaterial {
    #[new]
    #[pyo3(signature = (color=None, **options))]
    fn new(color: Option<&Object>, options: Option<&Keywords>) -> PyResult<Self> {
        let options: MaterialOptions = parse("Material", options)?;
        args!(color: Color);
        let mut material = color.map_or_else(Material::default, Material::new);
        assign!(material, options; ambient, specular, shininess, emission, opacity, alpha, unlit, two_sided);
        assign!(material, options; texture, emission_map, normal_map, normal_scale);
        assign!(material, options; occlusion_map, occlusion_strength, transmission_map);
        // The factor multiplies the map, so with a map it defaults to 1.
        material.transmission =
            options.transmission.unwrap_or(material.transmission_map.is_some().into());
        let (metallic, roughness) = (options.metallic, options.roughness);
        let map = options.metallic_roughness_map;
        if metallic.or(roughness).is_some() || map.is_some() {
            // Both factors multiply the map, so with a map they default to 1.
            let [default_metallic, default_roughness] =
                if map.is_some() { [1.0, 1.0] } else { [0.0, 0.5] };
            let (metallic, roughness) =
                (metallic.unwrap_or(default_metallic), roughness.unwrap_or(default_roughness));
            material.pbr = Some(Pbr { metallic, roughness, map });
        }
        Ok(Self(material.into()))
    }
}
