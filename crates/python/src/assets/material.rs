//! Materials.

use crate::class::assign;
use crate::convert::{Convert, Keywords, Object, args, options, parse, wrapped};
use glisk::glam::{Affine2, DVec2};
use glisk::{AlphaMode, Color, Material, Pbr, Texture, TextureMap};
use pyo3::prelude::*;

/// How a surface answers light: Blinn-Phong, or glTF's shading if metallic or roughness is given.
///
/// Options: ambient, specular and emission, which are colours; shininess, opacity, alpha ("auto",
/// "opaque", "blend" or a cut-off), unlit, two_sided, metallic, roughness, normal_scale and
/// occlusion_strength; and texture, emission_map, normal_map, occlusion_map and
/// metallic_roughness_map, each of which is a Texture or a TextureMap.
#[pyclass(name = "Material", module = "glisk", frozen)]
pub struct PyMaterial(Box<Material>);
wrapped!(PyMaterial: Box<Material>);

/// A Material's texture, and how a mesh's uvs reach it.
///
/// Options: scale ((4, 2) repeats it four times by two), rotation (radians from u towards v) and
/// offset, applied to the uvs in that order; and second_uvs (True reads the mesh's second set).
#[pyclass(name = "TextureMap", module = "glisk", frozen)]
pub struct PyTextureMap(TextureMap);

options! {
    struct Mapping { scale: DVec2, rotation: f32, offset: DVec2, second_uvs: bool }
}

#[pymethods]
impl PyTextureMap {
    #[new]
    #[pyo3(signature = (texture, **options))]
    fn new(texture: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let Mapping { scale, rotation, offset, second_uvs } = parse("TextureMap", options)?;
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
    struct Surface {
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
    }
}

#[pymethods]
impl PyMaterial {
    #[new]
    #[pyo3(signature = (color=None, **options))]
    fn new(color: Option<&Object>, options: Option<&Keywords>) -> PyResult<Self> {
        let surface: Surface = parse("Material", options)?;
        args!(color: Color);
        let mut material = color.map_or_else(Material::default, Material::new);
        assign!(material, surface; ambient, specular, shininess, emission, opacity, alpha, unlit, two_sided);
        assign!(material, surface; texture, emission_map, normal_map, normal_scale);
        assign!(material, surface; occlusion_map, occlusion_strength);
        let (metallic, roughness) = (surface.metallic, surface.roughness);
        let map = surface.metallic_roughness_map;
        if metallic.or(roughness).is_some() || map.is_some() {
            // A map multiplies both, so with one they default to leaving it as it is.
            let [metal, rough] = if map.is_some() { [1.0, 1.0] } else { [0.0, 0.5] };
            let (metallic, roughness) = (metallic.unwrap_or(metal), roughness.unwrap_or(rough));
            material.pbr = Some(Pbr { metallic, roughness, map });
        }
        Ok(Self(material.into()))
    }
}
