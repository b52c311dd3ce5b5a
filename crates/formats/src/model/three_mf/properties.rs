//! Parses the resources that colour triangles: property groups and textures.

use super::xml::{Tag, Xml, index, number};
use crate::ParseResult;
use crate::model::text::printable;
use glisk_paint::glam::{Vec2, Vec4};
use glisk_paint::{Color, Filter, Sampler, Wrap};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The maximum number of layers in a multi-property group.
const MAX_LAYERS: usize = 8;

/// A part's property groups and textures, by ID.
#[derive(Default)]
pub struct Properties {
    pub groups: FxHashMap<u32, Group>,
    pub textures: BTreeMap<u32, TextureResource>,
}

pub enum Group {
    /// Base materials, with their names.
    Materials(Vec<(String, Color)>),
    /// Mixtures of base materials.
    Composites(Vec<Color>),
    Colors(Vec<Color>),
    Uvs {
        texture: u32,
        uvs: Vec<Vec2>,
    },
    /// Multi-properties. `indices` has a row for each, with an index into each layer's group.
    Multi {
        layers: Vec<Layer>,
        indices: Vec<u32>,
    },
}

pub struct Layer {
    pub group: u32,
    /// Whether it multiplies the layers below it. Otherwise it covers them, by its alpha.
    pub multiplies: bool,
}

pub struct TextureResource {
    pub path: String,
    pub sampler: Sampler,
    /// For u and v: whether the texture, as a layer, is transparent outside 0 to 1.
    pub is_decal: [bool; 2],
}

impl Properties {
    /// Reads a resource. Returns false if it is of no kind that is known here.
    pub fn read(&mut self, xml: &mut Xml, tag: &Tag) -> ParseResult<bool> {
        let group = match tag.name() {
            "basematerials" => Group::Materials(entries(xml, tag, "base", base_material)?),
            "colorgroup" => {
                Group::Colors(entries(xml, tag, "color", |tag| tag.required("color", color))?)
            }
            "texture2dgroup" => Group::Uvs {
                texture: tag.required("texid", index)?,
                uvs: entries(xml, tag, "tex2coord", uv)?,
            },
            "compositematerials" => self.composites(xml, tag)?,
            "multiproperties" => multi_properties(xml, tag)?,
            "texture2d" => {
                self.textures.insert(tag.required("id", index)?, texture(tag)?);
                return Ok(true);
            }
            _ => return Ok(false),
        };
        self.groups.insert(tag.required("id", index)?, group);
        Ok(true)
    }

    fn composites(&self, xml: &mut Xml, tag: &Tag) -> ParseResult<Group> {
        let Some(Group::Materials(bases)) = self.groups.get(&tag.required("matid", index)?) else {
            return Err(tag.problem("matid: there are no such base materials"));
        };
        let base = |word| match bases.get(index(word)? as usize) {
            Some((_, color)) => Ok(*color),
            None => Err(format!("there is no base material {word}")),
        };
        let indices = tag.text("matindices")?.unwrap_or_default();
        let colors = indices.split_ascii_whitespace().map(base).collect::<ParseResult<Vec<_>>>();
        let colors = colors.map_err(|why| tag.problem(why))?;
        let floats = || colors.iter().map(|color| Vec4::from(color.to_floats()));
        let equal_shares = floats().sum::<Vec4>() / colors.len() as f32;
        let mix = |values: &str| {
            let (mut sum, mut total) = (Vec4::ZERO, 0.0);
            for (value, color) in values.split_ascii_whitespace().zip(floats()) {
                let share = number(value)? as f32;
                (sum, total) = (sum + color * share, total + share);
            }
            let [r, g, b, a] = if total > 0.0 { sum / total } else { equal_shares }.to_array();
            Ok(Color::from_floats(r, g, b, a))
        };
        entries(xml, tag, "composite", |tag| tag.required("values", mix)).map(Group::Composites)
    }
}

/// Converts each child of `parent` that is called `name`.
fn entries<T: Send>(
    xml: &mut Xml,
    parent: &Tag,
    name: &str,
    convert: impl Fn(&Tag) -> ParseResult<T> + Sync,
) -> ParseResult<Vec<T>> {
    let add = |entries: &mut Vec<T>, tag: &Tag| convert(tag).map(|entry| entries.push(entry));
    Ok(xml.list(parent, name, add)?.into_iter().flatten().collect())
}

/// Parses `#rrggbb` or `#rrggbbaa`.
fn color(value: &str) -> ParseResult<Color> {
    value.parse().map_err(|_| format!("expected #rrggbb or #rrggbbaa, got \"{value:.40}\""))
}

fn base_material(tag: &Tag) -> ParseResult<(String, Color)> {
    let color = tag.required("displaycolor", color)?;
    // No material is invisible, so an alpha of zero means that the exporter did not set it.
    let color = if color.a == 0 { Color { a: 255, ..color } } else { color };
    Ok((printable(&tag.text("name")?.unwrap_or_default()), color))
}

fn uv(tag: &Tag) -> ParseResult<Vec2> {
    // In 3MF, v = 0 is the bottom of the image. In a mesh it is the top.
    Ok(Vec2::new(tag.required("u", number)? as f32, 1.0 - tag.required("v", number)? as f32))
}

fn texture(tag: &Tag) -> ParseResult<TextureResource> {
    let styles = [tag.text("tilestyleu")?, tag.text("tilestylev")?].map(Option::unwrap_or_default);
    let wrap = styles.each_ref().map(|style| match style.as_ref() {
        "mirror" => Wrap::Mirror,
        "clamp" | "none" => Wrap::Clamp,
        _ => Wrap::Repeat,
    });
    let is_nearest = tag.text("filter")?.is_some_and(|filter| filter == "nearest");
    let filter = if is_nearest { Filter::Nearest } else { Filter::Linear };
    Ok(TextureResource {
        path: tag.required("path", |path| Ok(path.into()))?,
        sampler: Sampler { filter, wrap, mipmaps: !is_nearest },
        is_decal: styles.map(|style| style == "none"),
    })
}

fn multi_properties(xml: &mut Xml, tag: &Tag) -> ParseResult<Group> {
    let groups = tag.required("pids", |list| match list.split_ascii_whitespace().count() {
        ..=MAX_LAYERS => list.split_ascii_whitespace().map(index).collect::<ParseResult<Vec<_>>>(),
        count => Err(format!("{count} layers are over the limit of {MAX_LAYERS}")),
    })?;
    let methods = tag.text("blendmethods")?.unwrap_or_default();
    let mut methods = ["mix"].into_iter().chain(methods.split_ascii_whitespace());
    let layer = |group| Layer { group, multiplies: methods.next() == Some("multiply") };
    let layers: Vec<_> = groups.into_iter().map(layer).collect();
    let add_row = |indices: &mut Vec<u32>, tag: &Tag| {
        tag.required("pindices", |row| {
            let row = row.split_ascii_whitespace().map(index).chain(std::iter::repeat(Ok(0)));
            row.take(layers.len()).try_for_each(|index| index.map(|index| indices.push(index)))
        })
    };
    let indices = xml.list(tag, "multi", add_row)?.concat();
    Ok(Group::Multi { layers, indices })
}
