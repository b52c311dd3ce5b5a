//! Materials, textures and samplers.

use super::accessor::Buffers;
use super::schema::{self, Document, TextureInfo};
use super::{container, lookup};
use crate::ParseResult;
use crate::model::Builder;
use crate::model::companion::EncodedImage;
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
    /// Returns the base colour, metallic-roughness, normal, occlusion, emissive and transmission
    /// textures, in that order.
    fn maps(&self) -> [Option<&TextureInfo>; 6] {
        let pbr = &self.pbr_metallic_roughness;
        let base = self
            .extensions
            .specular_glossiness
            .as_ref()
            .map_or(&pbr.base_color_texture, |extension| &extension.diffuse_texture);
        let metallic_roughness = &pbr.metallic_roughness_texture;
        [
            base,
            metallic_roughness,
            &self.normal_texture,
            &self.occlusion_texture,
            &self.emissive_texture,
            &self.extensions.transmission.transmission_texture,
        ]
        .map(Option::as_deref)
    }
}

/// Adds every material to the model. Only the images that the scene uses are decoded.
pub fn add_all(buffers: &Buffers, builder: &mut Builder) -> ParseResult<()> {
    let document = buffers.document;
    let used: BTreeSet<usize> =
        builder.data.parts.iter().filter_map(|part| part.material).collect();
    let maps = used.iter().flat_map(|&material| document.materials[material].maps()).flatten();
    let textures = maps.filter_map(|map| document.textures.get(map.index)).collect();
    let images = decode_images(textures, buffers, builder);
    for (index, json) in document.materials.iter().enumerate() {
        let mut maps = [const { None }; 6];
        for (slot, info) in maps.iter_mut().zip(json.maps()) {
            let map = info.map_or(Ok(None), |info| texture_map(info, document, &images, builder));
            *slot = map.map_err(|why| format!("material {index}: {why}"))?;
        }
        let material = convert_material(json, maps, builder);
        builder
            .data
            .materials
            .push((printable(json.name.as_deref().unwrap_or_default()), material));
    }
    Ok(())
}

impl schema::Texture {
    /// Returns the images to try, in order. `source` is the fallback for those of the extensions.
    fn sources(&self) -> impl Iterator<Item = usize> {
        let extensions = [&self.extensions.webp, &self.extensions.basisu].into_iter().flatten();
        let extensions = extensions.filter(|_| cfg!(feature = "codecs"));
        extensions.filter_map(|extension| extension.source).chain(self.source)
    }
}

/// Decodes each texture's first image, and then the next one of those whose image failed.
fn decode_images(
    textures: Vec<&schema::Texture>,
    buffers: &Buffers,
    builder: &mut Builder,
) -> BTreeMap<usize, Option<Texture>> {
    let mut images = BTreeMap::new();
    loop {
        let next = textures.iter().filter_map(|texture| {
            texture.sources().find(|image| !matches!(images.get(image), Some(None)))
        });
        let needed: BTreeSet<usize> = next.filter(|image| !images.contains_key(image)).collect();
        if needed.is_empty() {
            return images;
        }
        let encoded = needed.iter().map(|&image| encoded_image(image, buffers, builder)).collect();
        images.extend(needed.into_iter().zip(builder.decode_textures(encoded)));
        // The specification says to ignore an image's colour profile.
        builder.profiles.clear();
    }
}

/// Returns the bytes of image `index`, from a buffer view, a data URI or a file.
fn encoded_image<'a>(
    index: usize,
    buffers: &'a Buffers,
    builder: &mut Builder,
) -> EncodedImage<'a> {
    let bytes = match lookup("image", &buffers.document.images, index) {
        Ok(schema::Image { buffer_view: Some(view), .. }) => buffers.view(*view).map(Cow::Borrowed),
        Ok(schema::Image { uri: Some(uri), .. }) => match container::decode_data_uri(uri) {
            Some(bytes) => bytes.map(Cow::Owned),
            None => return builder.read_image(uri, container::find_file(uri, builder)),
        },
        Ok(_) => Err("it has no URI and no buffer view".into()),
        Err(why) => Err(why),
    };
    EncodedImage { name: format!("image {index}"), bytes }
}

/// Returns `None` if the texture cannot be drawn: its image is missing, or it uses a third UV set.
fn texture_map(
    info: &TextureInfo,
    document: &Document,
    images: &BTreeMap<usize, Option<Texture>>,
    builder: &mut Builder,
) -> ParseResult<Option<TextureMap>> {
    let texture = lookup("texture", &document.textures, info.index)?;
    let Some(image) = texture.sources().find_map(|source| images.get(&source)?.as_ref()) else {
        return Ok(None);
    };
    let json =
        texture.sampler.map(|index| lookup("sampler", &document.samplers, index)).transpose()?;
    let schema::TextureTransform { offset, rotation, scale, tex_coord } = info.extensions.transform;
    let set = tex_coord.unwrap_or(info.tex_coord);
    if set > 1 {
        builder.warn(format!("a texture that uses TEXCOORD_{set} is not drawn"));
        return Ok(None);
    }
    // glTF's rotation is anticlockwise and v points down, so the angle is negated.
    let scale = scale.unwrap_or([1.0; 2]).into();
    let transform = Affine2::from_scale_angle_translation(scale, -rotation, offset.into());
    let texture = image.with_sampler(json.map_or_else(Sampler::default, convert_sampler));
    Ok(Some(TextureMap { texture, transform, second_uvs: set == 1 }))
}

fn convert_sampler(json: &schema::Sampler) -> Sampler {
    Sampler {
        filter: if json.mag_filter == Some(NEAREST) { Filter::Nearest } else { Filter::Linear },
        mipmaps: !matches!(json.min_filter, Some(NEAREST | LINEAR)),
        wrap: [json.wrap_s, json.wrap_t].map(|wrap| match wrap {
            Some(CLAMP_TO_EDGE) => Wrap::Clamp,
            Some(MIRRORED_REPEAT) => Wrap::Mirror,
            _ => Wrap::Repeat,
        }),
    }
}

fn convert_material(
    json: &schema::Material,
    maps: [Option<TextureMap>; 6],
    builder: &mut Builder,
) -> Material {
    let [
        texture,
        metallic_roughness_map,
        normal_map,
        occlusion_map,
        emission_map,
        transmission_map,
    ] = maps;
    let schema::Material { pbr_metallic_roughness: factors, extensions, .. } = json;
    let (color, pbr) = match &extensions.specular_glossiness {
        Some(extension) => from_specular_glossiness(extension, builder),
        None => {
            let [metallic, roughness] = [factors.metallic_factor, factors.roughness_factor]
                .map(|factor| factor.unwrap_or(1.0).clamp(0.0, 1.0));
            (
                factors.base_color_factor.unwrap_or([1.0; 4]),
                Pbr { metallic, roughness, map: metallic_roughness_map },
            )
        }
    };
    let strength =
        extensions.emissive_strength.as_ref().and_then(|extension| extension.emissive_strength);
    // If the emissive texture failed to load, the factor alone would make the whole surface glow.
    let is_map_missing = json.emissive_texture.is_some() && emission_map.is_none();
    let strength = if is_map_missing { 0.0 } else { strength.unwrap_or(1.0) };
    let [r, g, b] = json.emissive_factor.map(|channel| channel * strength);
    let scale =
        |info: &Option<Box<TextureInfo>>| info.as_ref().and_then(|info| info.scale).unwrap_or(1.0);
    Material {
        emission: Color::from_linear([r, g, b, 1.0]),
        opacity: color[3].clamp(0.0, 1.0),
        alpha: match json.alpha_mode.as_deref() {
            Some("MASK") => AlphaMode::Mask(json.alpha_cutoff.unwrap_or(0.5)),
            Some("BLEND") => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        unlit: extensions.unlit.is_some(),
        two_sided: json.double_sided,
        pbr: Some(pbr),
        texture,
        emission_map,
        normal_map,
        normal_scale: scale(&json.normal_texture),
        occlusion_map,
        occlusion_strength: scale(&json.occlusion_texture),
        transmission: extensions.transmission.transmission_factor.clamp(0.0, 1.0),
        transmission_map,
        ..Material::new(Color::from_linear([color[0], color[1], color[2], 1.0]))
    }
}

/// Approximates a specular-glossiness material by a base colour and metallic-roughness parameters.
/// A material with a strong specular colour and a nearly black diffuse colour becomes a metal.
fn from_specular_glossiness(
    extension: &schema::SpecularGlossiness,
    builder: &mut Builder,
) -> ([f32; 4], Pbr) {
    let diffuse = extension.diffuse_factor.unwrap_or([1.0; 4]);
    if extension.specular_glossiness_texture.is_some() {
        builder.warn("specular-glossiness maps are not drawn");
        return (diffuse, Pbr { metallic: 0.0, roughness: 0.6, map: None });
    }
    let [r, g, b] = extension.specular_factor.unwrap_or([1.0; 3]);
    let is_metal = r.max(g).max(b) > 0.3 && diffuse[..3].iter().all(|&channel| channel < 0.1);
    let roughness = 1.0 - extension.glossiness_factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let pbr = Pbr { metallic: f32::from(u8::from(is_metal)), roughness, map: None };
    (if is_metal { [r, g, b, diffuse[3]] } else { diffuse }, pbr)
}
