//! Resolves a triangle's property to a material, with a colour or texture coordinate for each
//! corner.

use super::Documents;
use super::document::ObjectKey;
use super::layers::{Fill, Image, Stack};
use super::mesh::Property;
use super::package::{Package, PartId};
use super::properties::{Group, Layer};
use crate::model::Builder;
use crate::model::companion::EncodedImage;
use crate::model::text::printable;
use glisk_paint::glam::Vec2;
use glisk_paint::{AlphaMode, Color, Material, TextureMap};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// A larger group of base materials is a palette. It becomes vertex colours, which need no draw
/// call each.
const MAX_NAMED_MATERIALS: usize = 256;
/// How many textures may be baked from multi-properties. Each combination of colours needs one.
const MAX_BAKED_TEXTURES: usize = 64;
const APPROXIMATED: &str = "some layers of the multi-properties are approximated or left out";

/// How to draw a triangle. The default is plain grey.
#[derive(Default)]
pub struct Face {
    pub material: Option<usize>,
    pub colors: Option<[Color; 3]>,
    pub uvs: Option<[Vec2; 3]>,
}

/// What one property group gives the corners of a triangle.
#[derive(Clone, Copy)]
enum Paint {
    Material(Color),
    Colors([Color; 3]),
    /// An index into `Materials::images`.
    Image(usize, [Vec2; 3]),
    /// The texture could not be read, which already has its warning.
    MissingImage,
}

impl Paint {
    fn is_gradient(self) -> bool {
        matches!(self, Self::Colors(colors) if colors != [colors[0]; 3])
    }
}

#[derive(PartialEq, Eq, Hash)]
enum MaterialKey {
    /// A part, a group in it, and an index into that.
    Base(PartId, u32, u32),
    Image(usize),
}

pub struct Materials<'a> {
    documents: &'a Documents,
    images: Vec<Image>,
    image_names: Vec<String>,
    /// The index in `images` of each texture resource that could be read.
    image_indices: FxHashMap<(PartId, u32), usize>,
    materials: FxHashMap<MaterialKey, usize>,
    baked: FxHashMap<Stack, Option<usize>>,
    /// The objects whose undefined properties have a warning.
    reported: FxHashSet<ObjectKey>,
    is_approximated: bool,
}

impl<'a> Materials<'a> {
    /// Decodes the textures that have a group of texture coordinates, each file once.
    pub fn new(package: &Package, documents: &'a Documents, builder: &mut Builder) -> Self {
        let mut used = BTreeMap::new();
        for (&part, document) in documents {
            for group in document.properties.groups.values() {
                let &Group::Uvs { texture: id, .. } = group else { continue };
                match document.properties.textures.get(&id) {
                    Some(texture) => _ = used.insert((part, id), texture),
                    None => builder.warn(format!("texture {id} is not shown: it is not defined")),
                }
            }
        }
        let (mut encoded, mut files) = (Vec::new(), FxHashMap::default());
        let slots = used.values().map(|texture| {
            let found = package.find(&texture.path);
            *files.entry(found.clone()).or_insert_with(|| {
                let bytes = found.and_then(|part| package.read(part)).map(Cow::Owned);
                encoded.push(EncodedImage { name: format!("texture \"{}\"", texture.path), bytes });
                encoded.len() - 1
            })
        });
        let slots: Vec<usize> = slots.collect();
        let decoded = builder.decode_textures(encoded);
        let (mut images, mut image_names) = (Vec::new(), Vec::new());
        let mut image_indices = FxHashMap::default();
        for ((key, resource), slot) in used.into_iter().zip(slots) {
            let Some(texture) = &decoded[slot] else { continue };
            image_indices.insert(key, images.len());
            let texture = texture.with_sampler(resource.sampler);
            images.push(Image { texture, is_decal: resource.is_decal });
            image_names.push(printable(resource.path.rsplit('/').next().unwrap_or_default()));
        }
        let (materials, baked, reported, is_approximated) = Default::default();
        Self {
            documents,
            images,
            image_names,
            image_indices,
            materials,
            baked,
            reported,
            is_approximated,
        }
    }

    /// Resolves a property of one of `object`'s triangles. One that is not defined is a warning.
    pub fn face(
        &mut self,
        object: ObjectKey,
        property: Option<Property>,
        builder: &mut Builder,
    ) -> Face {
        let Some(property) = property else { return Face::default() };
        self.resolve(object.part, property, builder).unwrap_or_else(|| {
            if self.reported.insert(object) {
                let (id, Property { group, indices }) = (object.id, property);
                builder.warn(format!(
                    "object {id} uses undefined properties {indices:?} of group {group}"
                ));
            }
            Face::default()
        })
    }

    fn resolve(&mut self, part: PartId, property: Property, builder: &mut Builder) -> Option<Face> {
        let Property { group, indices } = property;
        let paint = match self.documents[&part].properties.groups.get(&group)? {
            Group::Materials(list) if list.len() <= MAX_NAMED_MATERIALS => {
                let (name, color) = list.get(indices[0] as usize)?;
                let key = MaterialKey::Base(part, group, indices[0]);
                let add = || add_material(name, Material::new(*color), builder);
                let material = Some(*self.materials.entry(key).or_insert_with(add));
                return Some(Face { material, ..Face::default() });
            }
            Group::Multi { layers, indices: rows } => {
                let paint = |(column, layer): (usize, &Layer)| {
                    let row = |index: u32| rows.chunks_exact(layers.len()).nth(index as usize);
                    let indices = try_map(indices, |index| Some(row(index)?[column]))?;
                    let paint = self.paint(part, Property { group: layer.group, indices })?;
                    Some((paint, layer.multiplies))
                };
                let paints = layers.iter().enumerate().map(paint).collect::<Option<_>>()?;
                return Some(self.layered(paints, builder));
            }
            _ => self.paint(part, property)?,
        };
        // The alpha of colours and textures applies only between layers.
        Some(match paint {
            Paint::Material(color) => Face { colors: Some([color; 3]), ..Face::default() },
            Paint::Colors(colors) => Face { colors: Some(colors.map(opaque)), ..Face::default() },
            Paint::Image(image, uvs) => self.textured(image, uvs, builder),
            Paint::MissingImage => Face::default(),
        })
    }

    /// Looks up a property that is not a multi-property.
    fn paint(&self, part: PartId, Property { group, indices }: Property) -> Option<Paint> {
        let first = indices[0] as usize;
        Some(match self.documents[&part].properties.groups.get(&group)? {
            Group::Materials(list) => Paint::Material(list.get(first)?.1),
            Group::Composites(colors) => Paint::Material(*colors.get(first)?),
            Group::Colors(colors) => {
                Paint::Colors(try_map(indices, |index| colors.get(index as usize).copied())?)
            }
            Group::Uvs { texture, uvs } => match self.image_indices.get(&(part, *texture)) {
                Some(&image) => {
                    Paint::Image(image, try_map(indices, |index| uvs.get(index as usize).copied())?)
                }
                None => Paint::MissingImage,
            },
            Group::Multi { .. } => return None,
        })
    }

    fn textured(&mut self, image: usize, uvs: [Vec2; 3], builder: &mut Builder) -> Face {
        let add = || {
            let material = opaque_textured(self.images[image].texture.clone().into());
            add_material(&self.image_names[image], material, builder)
        };
        let material = Some(*self.materials.entry(MaterialKey::Image(image)).or_insert_with(add));
        Face { material, uvs: Some(uvs), colors: None }
    }

    /// Resolves the layers of a multi-property, each with whether it multiplies. A material has one
    /// texture, which vertex colours multiply. Any other combination is baked into a texture.
    fn layered(&mut self, mut paints: Vec<(Paint, bool)>, builder: &mut Builder) -> Face {
        paints.retain(|(paint, _)| !matches!(paint, Paint::MissingImage));
        let covers = |&(paint, multiplies): &(Paint, bool)| !multiplies && self.is_opaque(paint);
        paints.drain(..paints.iter().rposition(covers).unwrap_or(0));
        let first_image = paints.iter().find_map(|(paint, _)| match *paint {
            Paint::Image(image, uvs) => Some((image, uvs)),
            _ => None,
        });
        let Some((image, uvs)) = first_image else {
            let blend = |corner| stack(&paints, corner).blend(|_| Color::WHITE);
            return Face {
                colors: (!paints.is_empty()).then(|| [0, 1, 2].map(blend)),
                ..Face::default()
            };
        };
        let (count, wrap) = (paints.len(), self.images[image].texture.sampler.wrap);
        paints.retain(|(paint, _)| match *paint {
            Paint::Image(other, other_uvs) => {
                other_uvs == uvs && self.images[other].texture.sampler.wrap == wrap
            }
            _ => true,
        });
        let mut is_exact = paints.len() == count;
        let face = match paints[..] {
            [_] => self.textured(image, uvs, builder),
            [(Paint::Colors(colors), _), (_, true)]
            | [(Paint::Image(..), _), (Paint::Colors(colors), true)] => {
                Face { colors: Some(colors.map(opaque)), ..self.textured(image, uvs, builder) }
            }
            _ => {
                let material = self.bake(stack(&paints, 0), image, builder);
                is_exact &= material.is_some() && !paints.iter().any(|(it, _)| it.is_gradient());
                match material {
                    Some(_) => Face { material, uvs: Some(uvs), colors: None },
                    None => self.textured(image, uvs, builder),
                }
            }
        };
        if !is_exact && !std::mem::replace(&mut self.is_approximated, true) {
            builder.warn(APPROXIMATED);
        }
        face
    }

    fn is_opaque(&self, paint: Paint) -> bool {
        match paint {
            Paint::Colors(colors) => Color::are_opaque(&colors),
            Paint::Image(image, _) => {
                let Image { texture, is_decal } = &self.images[image];
                *is_decal == [false; 2] && texture.current().is_opaque()
            }
            Paint::Material(_) | Paint::MissingImage => false,
        }
    }

    /// Returns a material that shows `stack`, and is named after `image`.
    fn bake(&mut self, stack: Stack, image: usize, builder: &mut Builder) -> Option<usize> {
        if self.baked.len() == MAX_BAKED_TEXTURES {
            return *self.baked.get(&stack)?;
        }
        *self.baked.entry(stack).or_insert_with_key(|stack| {
            let material = opaque_textured(stack.bake(&self.images, builder)?);
            Some(add_material(&self.image_names[image], material, builder))
        })
    }
}

/// Returns the layers at one corner of a triangle.
fn stack(paints: &[(Paint, bool)], corner: usize) -> Stack {
    let mut stack = Stack::default();
    for &(paint, multiplies) in paints {
        match paint {
            Paint::Material(color) => stack.base = Some(color),
            Paint::Colors(colors) => stack.layers.push((Fill::Color(colors[corner]), multiplies)),
            Paint::Image(image, _) => stack.layers.push((Fill::Image(image), multiplies)),
            Paint::MissingImage => {}
        }
    }
    stack
}

fn try_map<T>(indices: [u32; 3], get: impl Fn(u32) -> Option<T>) -> Option<[T; 3]> {
    Some([get(indices[0])?, get(indices[1])?, get(indices[2])?])
}

fn opaque(color: Color) -> Color {
    Color { a: 255, ..color }
}

fn opaque_textured(map: TextureMap) -> Material {
    // The highlight of a part with vertex colours, so that the two match on one object.
    let specular = Color::gray(0.15);
    Material { texture: Some(map), alpha: AlphaMode::Opaque, specular, ..Material::default() }
}

fn add_material(name: &str, material: Material, builder: &mut Builder) -> usize {
    builder.data.materials.push((name.into(), material));
    builder.data.materials.len() - 1
}
