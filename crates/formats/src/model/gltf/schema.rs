//! The parts of glTF 2.0's JSON that Glisk reads. Names and defaults are the specification's.

use serde::de::{Error, IgnoredAny};
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;

/// Deserialises a non-negative integer. glTF allows `12` to be written as `12.0` or `1.2e1`, which
/// serde's own integer types refuse.
fn integer<'de, D: Deserializer<'de>, T: TryFrom<u64>>(json: D) -> Result<T, D::Error> {
    let number = serde_json::Number::deserialize(json)?;
    let whole = |float: f64| (f64::from(float as u32) == float).then_some(float as u64);
    let integer = number.as_u64().or_else(|| whole(number.as_f64()?));
    integer
        .and_then(|integer| integer.try_into().ok())
        .ok_or_else(|| Error::custom(format!("expected a non-negative integer, got {number}")))
}

/// An [`integer`] inside an option, a list or a map.
#[derive(Clone, Copy, Deserialize, PartialEq, Eq, Hash)]
pub struct Integer<T: TryFrom<u64>>(#[serde(deserialize_with = "integer")] pub T);

fn optional_integer<'de, D: Deserializer<'de>, T: TryFrom<u64>>(
    json: D,
) -> Result<Option<T>, D::Error> {
    Ok(Option::deserialize(json)?.map(|Integer(integer)| integer))
}

fn integers<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<usize>, D::Error> {
    Ok(Vec::deserialize(json)?.into_iter().map(|Integer(integer)| integer).collect())
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct Document {
    pub asset: Option<Asset>,
    pub extensions_used: Vec<String>,
    pub extensions_required: Vec<String>,
    #[serde(deserialize_with = "optional_integer")]
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub images: Vec<Image>,
    pub samplers: Vec<Sampler>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Buffer>,
    pub cameras: Vec<IgnoredAny>,
}

/// The part that every version of glTF shares. It gives the version of a document that fails to
/// parse.
#[derive(Deserialize)]
pub struct AssetOnly {
    pub asset: Asset,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asset {
    pub version: Option<String>,
    pub min_version: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Scene {
    #[serde(deserialize_with = "integers")]
    pub nodes: Vec<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    #[serde(deserialize_with = "integers")]
    pub children: Vec<usize>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    #[serde(deserialize_with = "optional_integer")]
    pub mesh: Option<usize>,
    #[serde(deserialize_with = "optional_integer")]
    pub skin: Option<usize>,
    pub weights: Option<Vec<f32>>,
    pub extensions: NodeExtensions,
}

#[derive(Deserialize, Default)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Box<Instancing>>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Instancing {
    pub attributes: Attributes,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f32>,
}

/// Maps each attribute semantic, such as `POSITION`, to the index of its accessor.
pub type Attributes = BTreeMap<String, Integer<usize>>;

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Primitive {
    pub attributes: Attributes,
    #[serde(deserialize_with = "optional_integer")]
    pub indices: Option<usize>,
    #[serde(deserialize_with = "optional_integer")]
    pub material: Option<usize>,
    #[serde(deserialize_with = "optional_integer")]
    pub mode: Option<u32>,
    pub targets: Vec<Attributes>,
    pub extensions: PrimitiveExtensions,
}

#[derive(Deserialize, Default)]
pub struct PrimitiveExtensions {
    #[serde(rename = "KHR_draco_mesh_compression")]
    pub draco: Option<Box<Draco>>,
}

#[derive(Deserialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "camelCase")]
pub struct Draco {
    #[serde(deserialize_with = "integer")]
    pub buffer_view: usize,
    /// Maps each compressed attribute's semantic to its ID in the Draco mesh.
    pub attributes: Attributes,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    #[serde(deserialize_with = "integers")]
    pub joints: Vec<usize>,
    #[serde(default, deserialize_with = "optional_integer")]
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<AnimationSampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    #[serde(deserialize_with = "integer")]
    pub sampler: usize,
    pub target: ChannelTarget,
}

#[derive(Deserialize)]
pub struct ChannelTarget {
    #[serde(default, deserialize_with = "optional_integer")]
    pub node: Option<usize>,
    pub path: String,
}

#[derive(Deserialize)]
pub struct AnimationSampler {
    #[serde(deserialize_with = "integer")]
    pub input: usize,
    #[serde(deserialize_with = "integer")]
    pub output: usize,
    pub interpolation: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct Material {
    pub name: Option<String>,
    pub pbr_metallic_roughness: MetallicRoughness,
    pub normal_texture: Option<Box<TextureInfo>>,
    pub occlusion_texture: Option<Box<TextureInfo>>,
    pub emissive_texture: Option<Box<TextureInfo>>,
    pub emissive_factor: [f32; 3],
    pub alpha_mode: Option<String>,
    pub alpha_cutoff: Option<f32>,
    pub double_sided: bool,
    pub extensions: MaterialExtensions,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct MetallicRoughness {
    pub base_color_factor: Option<[f32; 4]>,
    pub base_color_texture: Option<Box<TextureInfo>>,
    pub metallic_factor: Option<f32>,
    pub roughness_factor: Option<f32>,
    pub metallic_roughness_texture: Option<Box<TextureInfo>>,
}

#[derive(Deserialize, Default)]
pub struct MaterialExtensions {
    #[serde(rename = "KHR_materials_unlit")]
    pub unlit: Option<IgnoredAny>,
    #[serde(rename = "KHR_materials_emissive_strength")]
    pub emissive_strength: Option<EmissiveStrength>,
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    pub specular_glossiness: Option<Box<SpecularGlossiness>>,
    #[serde(rename = "KHR_materials_transmission", default)]
    pub transmission: Transmission,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct Transmission {
    pub transmission_factor: f32,
    pub transmission_texture: Option<Box<TextureInfo>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EmissiveStrength {
    pub emissive_strength: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SpecularGlossiness {
    pub diffuse_factor: Option<[f32; 4]>,
    pub diffuse_texture: Option<Box<TextureInfo>>,
    pub specular_factor: Option<[f32; 3]>,
    pub glossiness_factor: Option<f32>,
    pub specular_glossiness_texture: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TextureInfo {
    #[serde(deserialize_with = "integer")]
    pub index: usize,
    #[serde(default, deserialize_with = "integer")]
    pub tex_coord: u32,
    /// A normal map's `scale` or an occlusion map's `strength`.
    #[serde(alias = "strength")]
    pub scale: Option<f32>,
    #[serde(default)]
    pub extensions: TextureInfoExtensions,
}

#[derive(Deserialize, Default)]
pub struct TextureInfoExtensions {
    #[serde(rename = "KHR_texture_transform", default)]
    pub transform: TextureTransform,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct TextureTransform {
    pub offset: [f32; 2],
    pub rotation: f32,
    pub scale: Option<[f32; 2]>,
    #[serde(deserialize_with = "optional_integer")]
    pub tex_coord: Option<u32>,
}

#[derive(Deserialize)]
pub struct Texture {
    #[serde(default, deserialize_with = "optional_integer")]
    pub sampler: Option<usize>,
    #[serde(default, deserialize_with = "optional_integer")]
    pub source: Option<usize>,
    #[serde(default)]
    pub extensions: TextureExtensions,
}

#[derive(Deserialize, Default)]
pub struct TextureExtensions {
    #[serde(rename = "EXT_texture_webp")]
    pub webp: Option<TextureSource>,
    #[serde(rename = "KHR_texture_basisu")]
    pub basisu: Option<TextureSource>,
}

#[derive(Deserialize)]
pub struct TextureSource {
    #[serde(default, deserialize_with = "optional_integer")]
    pub source: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub uri: Option<String>,
    #[serde(default, deserialize_with = "optional_integer")]
    pub buffer_view: Option<usize>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
pub struct Sampler {
    #[serde(deserialize_with = "optional_integer")]
    pub mag_filter: Option<u32>,
    #[serde(deserialize_with = "optional_integer")]
    pub min_filter: Option<u32>,
    #[serde(deserialize_with = "optional_integer")]
    pub wrap_s: Option<u32>,
    #[serde(deserialize_with = "optional_integer")]
    pub wrap_t: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    #[serde(default, deserialize_with = "optional_integer")]
    pub buffer_view: Option<usize>,
    #[serde(default, deserialize_with = "integer")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "integer")]
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    #[serde(deserialize_with = "integer")]
    pub count: usize,
    #[serde(rename = "type")]
    pub element_type: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    #[serde(deserialize_with = "integer")]
    pub count: usize,
    pub indices: SparseArray,
    pub values: SparseArray,
}

/// An accessor's `sparse.indices` or `sparse.values`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseArray {
    #[serde(deserialize_with = "integer")]
    pub buffer_view: usize,
    #[serde(default, deserialize_with = "integer")]
    pub byte_offset: usize,
    /// Present for `sparse.indices` only. The values have the accessor's component type.
    #[serde(default, deserialize_with = "integer")]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    #[serde(deserialize_with = "integer")]
    pub buffer: usize,
    #[serde(default, deserialize_with = "integer")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "integer")]
    pub byte_length: usize,
    #[serde(default, deserialize_with = "optional_integer")]
    pub byte_stride: Option<usize>,
    #[cfg(feature = "codecs")]
    #[serde(default)]
    pub extensions: BufferViewExtensions,
}

#[cfg(feature = "codecs")]
#[derive(Deserialize, Default)]
pub struct BufferViewExtensions {
    /// The later extension adds a version of the codec and a filter, under the same schema.
    #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
    pub meshopt: Option<Box<Meshopt>>,
}

#[cfg(feature = "codecs")]
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Meshopt {
    #[serde(deserialize_with = "integer")]
    pub buffer: usize,
    #[serde(default, deserialize_with = "integer")]
    pub byte_offset: usize,
    #[serde(deserialize_with = "integer")]
    pub byte_length: usize,
    #[serde(deserialize_with = "integer")]
    pub byte_stride: usize,
    #[serde(deserialize_with = "integer")]
    pub count: usize,
    pub mode: String,
    pub filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub uri: Option<String>,
    #[serde(deserialize_with = "integer")]
    pub byte_length: usize,
}
