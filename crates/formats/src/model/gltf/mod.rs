//! glTF 2.0 and GLB.

mod accessor;
mod animation;
mod container;
#[cfg(feature = "codecs")]
mod draco;
mod hierarchy;
mod instancing;
mod material;
#[cfg(feature = "codecs")]
mod meshopt;
mod primitive;
mod schema;

pub use container::MAGIC;

use super::{Builder, text};
use crate::ParseResult;
use accessor::Buffers;
use schema::{Asset, AssetOnly, Document};

/// The maximum number of JSON objects. The two bytes `{}` can deserialise to a struct of two
/// hundred bytes, so objects are counted before parsing.
const MAX_OBJECTS: usize = 3_000_000;

/// The extensions that need the feature `codecs`.
const CODEC_EXTENSIONS: [&str; 5] = [
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "KHR_texture_basisu",
];

const SUPPORTED_EXTENSIONS: [&str; 6] = [
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub fn read(bytes: &[u8], builder: &mut Builder) -> ParseResult<()> {
    let (json, binary) = container::split(bytes)?;
    let document = parse(&text::decode(json))?;
    document.asset.as_ref().map_or(Ok(()), check_version)?;
    let needs_codecs = |name: &&String| CODEC_EXTENSIONS.contains(&name.as_str());
    if !cfg!(feature = "codecs") {
        if let Some(name) = document.extensions_required.iter().find(needs_codecs) {
            return Err(crate::needs_codecs(name));
        }
        for name in document.extensions_used.iter().filter(needs_codecs) {
            builder.warn(format!("{}, so the fallback is drawn", crate::needs_codecs(name)));
        }
    }
    let unsupported = |name: &&String| {
        !SUPPORTED_EXTENSIONS.contains(&name.as_str())
            && !needs_codecs(name)
            && *name != instancing::EXTENSION
    };
    let required: Vec<_> =
        document.extensions_required.iter().filter(unsupported).cloned().collect();
    if !required.is_empty() {
        let names = required.join(" and ");
        return Err(format!(
            "requires the extension {names}, which Glisk lacks; export it without"
        ));
    }
    for name in document.extensions_used.iter().filter(unsupported) {
        builder.warn(format!("the extension {name} is not drawn"));
    }
    if !document.cameras.is_empty() {
        builder.warn("the file's cameras are not used");
    }

    let hierarchy = hierarchy::Hierarchy::new(&document, builder)?;
    let contents = document.buffers.iter().enumerate();
    let contents =
        contents.map(|(index, buffer)| container::read_buffer(index, buffer, binary, builder));
    let buffers = Buffers::new(&document, contents.collect());
    #[cfg(feature = "codecs")]
    let buffers = draco::decompress(meshopt::decompress(buffers)?, hierarchy.meshes(&document))?;
    hierarchy.add_nodes(&buffers, builder)?;
    for (index, animation) in document.animations.iter().enumerate() {
        let clip = animation::read(animation, &buffers, &hierarchy, builder);
        builder.data.clips.push(clip.map_err(|why| format!("animation {index}: {why}"))?);
    }
    material::add_all(&buffers, builder)
}

/// Parses the JSON. Anything after its closing brace is ignored.
fn parse(json: &str) -> ParseResult<Document> {
    fn first_value<T: serde::de::DeserializeOwned>(json: &str) -> serde_json::Result<T> {
        T::deserialize(&mut serde_json::Deserializer::from_str(json))
    }
    let objects = count_objects(json.as_bytes());
    if objects > MAX_OBJECTS {
        return Err(format!("has {objects} JSON objects, over the limit of {MAX_OBJECTS}"));
    }
    // Another version of glTF has another schema, so its version explains the failure best.
    let version = || first_value(json).map(|AssetOnly { asset }| check_version(&asset));
    first_value(json).map_err(|error| match version() {
        Ok(Err(wrong_version)) => wrong_version,
        _ if error.is_eof() => format!("line {}: the JSON is truncated", error.line()),
        _ => format!("in the JSON: {error}"),
    })
}

fn check_version(Asset { version, min_version }: &Asset) -> ParseResult<()> {
    if let Some(version) = version.as_ref().filter(|version| !version.starts_with('2')) {
        return Err(format!("is glTF {version}, and only version 2 is read"));
    }
    match min_version.as_deref() {
        None | Some("2.0") => Ok(()),
        Some(minimum) => Err(format!("needs a reader of glTF {minimum}, and only 2.0 is read")),
    }
}

/// Returns an upper bound on the number of structs that the JSON deserialises to. serde also
/// accepts an array as a struct, so an array counts unless it is the value of a key.
fn count_objects(json: &[u8]) -> usize {
    let is_object = |&at: &usize| json[at] == b'{' || !json[..at].trim_ascii_end().ends_with(b":");
    memchr::memchr2_iter(b'{', b'[', json).filter(is_object).count()
}

/// Returns `list[index]`, or an error that names the `kind` of element.
fn lookup<'a, T>(kind: &str, list: &'a [T], index: usize) -> ParseResult<&'a T> {
    list.get(index).ok_or_else(|| format!("there is no {kind} {index}, only {}", list.len()))
}
