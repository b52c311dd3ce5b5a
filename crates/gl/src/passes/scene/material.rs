//! A material's texture maps.

use crate::passes::Painter;
use crate::shaders::constants::map_slot;
use crate::shaders::{Feature, Uniform, Variant};
use glam::{Affine2, vec2};
use glisk_paint::list::{MapSnapshot, MaterialParams};
use glisk_paint::{AlphaMode, Result};

/// The maps that a draw samples, by [`map_slot`].
pub(super) type Maps<'a> = [Option<&'a MapSnapshot>; map_slot::COUNT];

/// By [`map_slot`].
const MAP_FEATURES: [Feature; map_slot::COUNT] = [
    Feature::BaseColorMap,
    Feature::EmissionMap,
    Feature::NormalMap,
    Feature::OcclusionMap,
    Feature::MetallicRoughnessMap,
    Feature::TransmissionMap,
];

/// One map's three vectors in `u_map_transforms`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
struct MapTransform {
    /// The dot product of each with a vertex's two UV pairs gives u or v.
    rows: [[f32; 4]; 2],
    offset: [f32; 2],
    /// 1 or 0.
    premultiplied: f32,
    padding: f32,
}

/// The base colour map if `colored`, and the others if `lit`. Of more than `max_count`, those that
/// show least are left out. Only ES 2.0 has so few texture units.
pub(super) fn sampled_maps(
    material: &MaterialParams,
    colored: bool,
    lit: bool,
    max_count: usize,
) -> Maps<'_> {
    use map_slot::*;
    let mut maps = [None; COUNT];
    [BASE_COLOR, TRANSMISSION, EMISSION, NORMAL, METALLIC_ROUGHNESS, OCCLUSION]
        .into_iter()
        .filter(|&slot| if slot == BASE_COLOR { colored } else { lit })
        .filter(|&slot| material.maps[slot].is_some())
        .take(max_count)
        .for_each(|slot| maps[slot] = material.maps[slot].as_ref());
    maps
}

/// Adds a feature for each of `maps`.
pub(super) fn with_maps(variant: Variant, maps: Maps) -> Variant {
    (MAP_FEATURES.into_iter().zip(maps))
        .fold(variant, |variant, (feature, map)| variant.with(feature, map.is_some()))
}

impl Painter<'_> {
    pub(super) fn set_maps(&mut self, material: &MaterialParams, maps: Maps) -> Result<()> {
        let mut transforms = [MapTransform::default(); map_slot::COUNT];
        for (slot, map) in maps.into_iter().enumerate() {
            let Some(map) = map else { continue };
            // Filtering straight alpha would mix in the colour of transparent texels.
            let premultiply = slot == map_slot::BASE_COLOR
                && material.alpha != AlphaMode::Opaque
                && !map.texture.data.is_opaque();
            self.set_texture(Uniform::TEXTURES[slot], &map.texture, premultiply)?;
            // A layer is stored bottom row first, and is always premultiplied.
            let is_layer = map.texture.data.is_layer();
            let flip = match is_layer {
                true => Affine2::from_cols(vec2(1.0, 0.0), vec2(0.0, -1.0), vec2(0.0, 1.0)),
                false => Affine2::IDENTITY,
            };
            let [u, v, offset] = (flip * map.transform).to_cols_array_2d();
            let rows = [0, 1].map(|i| {
                if map.second_uvs { [0.0, 0.0, u[i], v[i]] } else { [u[i], v[i], 0.0, 0.0] }
            });
            let premultiplied = (is_layer || premultiply).into();
            transforms[slot] = MapTransform { rows, offset, premultiplied, padding: 0.0 };
        }
        let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha { cutoff } else { 0.0 };
        let parameters = [material.normal_scale, material.occlusion_strength, cutoff];
        self.device.set_uniform(Uniform::MapTransforms, bytemuck::cast_slice(&transforms));
        self.device.set_uniform(Uniform::MapParams, &parameters);
        Ok(())
    }
}
