//! Materials as the draw list keeps them.

use crate::list::{Look, MapUse, SceneData};
use crate::{AlphaMode, Color, Material, TextureMap};

impl Look {
    pub(super) fn new(material: &Material) -> Self {
        let metal = material.pbr.as_ref().and_then(|pbr| pbr.map.as_ref());
        let [color, emission, normal, occlusion] = [
            &material.texture,
            &material.emission_map,
            &material.normal_map,
            &material.occlusion_map,
        ]
        .map(Option::as_ref);
        let used = |map: &TextureMap| MapUse {
            texture: (&map.texture).into(),
            transform: map.transform,
            second_uvs: map.second_uvs,
        };
        Self {
            ambient: material.ambient,
            specular: material.specular,
            shininess: material.shininess,
            emission: material.emission,
            alpha: material.alpha,
            unlit: material.unlit,
            two_sided: material.two_sided,
            pbr: material.pbr.as_ref().map(|pbr| [pbr.metallic, pbr.roughness]),
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            maps: [color, emission, normal, occlusion, metal].map(|map| map.map(used)),
            scale: None,
        }
    }

    /// Whether things of this look blend, given whether their colours are translucent.
    pub(super) fn blends(&self, translucent_colors: bool) -> bool {
        let texture = self.maps[0].as_ref().map(|map| &map.texture);
        let ramp = self.scale.as_ref().map(|scale| &scale.ramp);
        match self.alpha {
            AlphaMode::Auto => {
                translucent_colors
                    || texture.into_iter().chain(ramp).any(|texture| !texture.data.is_opaque())
            }
            AlphaMode::Blend => true,
            AlphaMode::Opaque | AlphaMode::Mask(_) => false,
        }
    }
}

impl SceneData {
    /// The number of the default material's look.
    pub(super) const PLAIN: usize = 0;

    /// The number of `look`: that of a recent equal one if there is one, so that they batch.
    pub(super) fn look_number(&mut self, look: Look) -> usize {
        const RECENT: usize = 32;
        let first = self.looks.len().saturating_sub(RECENT);
        self.looks[first..]
            .iter()
            .rposition(|other| *other == look)
            .map(|found| first + found)
            .unwrap_or_else(|| {
                self.looks.push(look);
                self.looks.len() - 1
            })
    }
}

/// `color` as floats, with `opacity` applied.
#[inline(always)]
pub(super) fn tint(color: Color, opacity: f32) -> [f32; 4] {
    (glam::U8Vec4::from(color.to_array()).as_vec4()
        * glam::vec4(1.0, 1.0, 1.0, opacity)
        * (1.0 / 255.0))
        .into()
}
