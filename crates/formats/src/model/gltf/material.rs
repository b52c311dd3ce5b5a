//! Materials, textures and samplers.

use super::accessor::Store;
use super::schema::{self, Document, TextureInfo};
use super::{container, entry};
use crate::Parsed;
use crate::model::Builder;
use crate::model::companion::Picture;
use crate::model::text::printable;
use glisk_paint::glam::Affine2;
use glisk_paint::{AlphaMode, Color, Filter, Material, Pbr, Sampler, Texture, TextureMap, Wrap};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

const NEAREST: u32 = 9728;
const LINEAR: u32 = 9729;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

impl schema::Material {
    /// The base colour, metallic-roughness, normal, occlusion and emissive maps.
    fn maps(&self) -> [Option<&TextureInfo>; 5] {
        let pbr = &self.pbr_metallic_roughness;
        let base = self
            .extensions
            .glossy
            .as_ref()
            .map_or(&pbr.base_color_texture, |glossy| &glossy.diffuse_texture);
        let rough = &pbr.metallic_roughness_texture;
        [base, rough, &self.normal_texture, &self.occlusion_texture, &self.emissive_texture]
            .map(Option::as_deref)
    }
}

/// Adds every material, decoding only the images that the scene shows.
pub fn add_all(store: &Store, builder: &mut Builder) -> Parsed<()> {
    let document = store.document;
    let shown: BTreeSet<usize> =
        builder.data.parts.iter().filter_map(|part| part.material).collect();
    let maps = shown.iter().flat_map(|&material| document.materials[material].maps()).flatten();
    let needed: BTreeSet<usize> =
        maps.filter_map(|map| document.textures.get(map.index)?.source).collect();
    let pictures = needed.iter().map(|&image| picture(image, store, builder)).collect();
    let images = needed.into_iter().zip(builder.textures(pictures)).collect();
    for (index, described) in document.materials.iter().enumerate() {
        let mut maps = [const { None }; 5];
        for (slot, info) in maps.iter_mut().zip(described.maps()) {
            let map = info.map_or(Ok(None), |info| map(info, document, &images, builder));
            *slot = map.map_err(|why| format!("material {index}: {why}"))?;
        }
        let material = material(described, maps, builder);
        builder
            .data
            .materials
            .push((printable(described.name.as_deref().unwrap_or_default()), material));
    }
    Ok(())
}

fn picture<'a>(index: usize, store: &'a Store, builder: &mut Builder) -> Picture<'a> {
    let bytes = match entry("image", &store.document.images, index) {
        Ok(schema::Image { buffer_view: Some(view), .. }) => store.view(*view).map(Cow::Borrowed),
        Ok(schema::Image { uri: Some(uri), .. }) => match container::inline(uri) {
            Some(bytes) => bytes.map(Cow::Owned),
            None => return builder.picture(uri, container::locate(uri, builder)),
        },
        Ok(_) => Err("it has no URI and no buffer view".into()),
        Err(why) => Err(why),
    };
    Picture { name: format!("image {index}"), bytes }
}

fn map(
    info: &TextureInfo,
    document: &Document,
    images: &BTreeMap<usize, Option<Texture>>,
    builder: &mut Builder,
) -> Parsed<Option<TextureMap>> {
    let texture = entry("texture", &document.textures, info.index)?;
    let Some(Some(image)) = texture.source.and_then(|source| images.get(&source)) else {
        return Ok(None);
    };
    let described =
        texture.sampler.map(|at| entry("sampler", &document.samplers, at)).transpose()?;
    let schema::TextureTransform { offset, rotation, scale, tex_coord } = info.extensions.transform;
    let set = tex_coord.unwrap_or(info.tex_coord);
    if set > 1 {
        builder.warn(format!("a texture that uses TEXCOORD_{set} is not drawn"));
        return Ok(None);
    }
    // With v pointing down, glTF's anticlockwise turn is a negative angle.
    let scale = scale.unwrap_or([1.0; 2]).into();
    let transform = Affine2::from_scale_angle_translation(scale, -rotation, offset.into());
    let texture = image.with_sampler(described.map_or_else(Sampler::default, sampler));
    Ok(Some(TextureMap { texture, transform, second_uvs: set == 1 }))
}

fn sampler(described: &schema::Sampler) -> Sampler {
    Sampler {
        filter: if described.mag_filter == Some(NEAREST) {
            Filter::Nearest
        } else {
            Filter::Linear
        },
        mipmaps: !matches!(described.min_filter, Some(NEAREST | LINEAR)),
        wrap: [described.wrap_s, described.wrap_t].map(|wrap| match wrap {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
    }
}

fn material(
    described: &schema::Material,
    maps: [Option<TextureMap>; 5],
    builder: &mut Builder,
) -> Material {
    let [texture, rough_map, normal_map, occlusion_map, emission_map] = maps;
    let schema::Material { pbr_metallic_roughness: given, extensions, .. } = described;
    let (color, pbr) = match &extensions.glossy {
        Some(glossy) => from_glossy(glossy, builder),
        None => {
            let [metallic, roughness] = [given.metallic_factor, given.roughness_factor]
                .map(|factor| factor.unwrap_or(1.0).clamp(0.0, 1.0));
            (
                given.base_color_factor.unwrap_or([1.0; 4]),
                Pbr { metallic, roughness, map: rough_map },
            )
        }
    };
    let strength = extensions.emissive.as_ref().and_then(|emissive| emissive.emissive_strength);
    // Without its map, the factor would light up the whole surface.
    let lost_map = described.emissive_texture.is_some() && emission_map.is_none();
    let strength = if lost_map { 0.0 } else { strength.unwrap_or(1.0) };
    let [r, g, b] = described.emissive_factor.map(|channel| channel * strength);
    let scale =
        |info: &Option<Box<TextureInfo>>| info.as_ref().and_then(|info| info.scale).unwrap_or(1.0);
    Material {
        emission: Color::from_linear([r, g, b, 1.0]),
        opacity: color[3].clamp(0.0, 1.0),
        alpha: match described.alpha_mode.as_deref() {
            Some("MASK") => AlphaMode::Mask(described.alpha_cutoff.unwrap_or(0.5)),
            Some("BLEND") => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        unlit: extensions.unlit.is_some(),
        two_sided: described.double_sided,
        pbr: Some(pbr),
        texture,
        emission_map,
        normal_map,
        normal_scale: scale(&described.normal_texture),
        occlusion_map,
        occlusion_strength: scale(&described.occlusion_texture),
        ..Material::new(Color::from_linear([color[0], color[1], color[2], 1.0]))
    }
}

/// The nearest metallic-roughness material: metal where the reflection outshines the diffuse.
fn from_glossy(glossy: &schema::SpecularGlossiness, builder: &mut Builder) -> ([f32; 4], Pbr) {
    let diffuse = glossy.diffuse_factor.unwrap_or([1.0; 4]);
    if glossy.specular_glossiness_texture.is_some() {
        builder.warn("specular-glossiness maps are not drawn");
        return (diffuse, Pbr { metallic: 0.0, roughness: 0.6, map: None });
    }
    let [r, g, b] = glossy.specular_factor.unwrap_or([1.0; 3]);
    let is_metal = r.max(g).max(b) > 0.3 && diffuse[..3].iter().all(|&channel| channel < 0.1);
    let roughness = 1.0 - glossy.glossiness_factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let pbr = Pbr { metallic: f32::from(u8::from(is_metal)), roughness, map: None };
    (if is_metal { [r, g, b, diffuse[3]] } else { diffuse }, pbr)
}
