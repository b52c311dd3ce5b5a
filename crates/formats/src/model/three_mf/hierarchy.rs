//! Expands the build's items and their components into nodes. The instances of an object share its
//! meshes.

use super::Documents;
use super::document::{Object, ObjectKey, Reference};
use super::materials::Materials;
use super::package::{Package, PartId};
use super::parts;
use super::slicer::Modifiers;
use crate::model::{Builder, check_primitives};
use crate::{MAX_NODES, ParseResult};
use glisk_paint::glam::{DAffine3, DVec3};
use glisk_paint::model::Node;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// How deep objects may nest as components. The walks below recurse this far.
const MAX_DEPTH: usize = 100;

/// What an object expands to. The counts saturate.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    triangles: usize,
    depth: usize,
}

struct Hierarchy<'a> {
    package: &'a Package<'a>,
    documents: &'a Documents,
    root: PartId,
    modifiers: Modifiers,
    /// `None` while the object's own components are being measured.
    sizes: FxHashMap<ObjectKey, Option<Size>>,
    /// The model's parts that each object has become.
    parts: FxHashMap<ObjectKey, Range<usize>>,
    used_parts: usize,
}

pub fn build(
    package: &Package,
    documents: &Documents,
    root: PartId,
    builder: &mut Builder,
) -> ParseResult<()> {
    let (modifiers, items) = (Modifiers::read(package, builder), &documents[&root].items);
    if items.is_empty() {
        return Err("has no geometry: its build has no items".into());
    }
    let (sizes, parts, used_parts) = Default::default();
    let mut hierarchy = Hierarchy { package, documents, root, modifiers, sizes, parts, used_parts };
    let size = hierarchy.measure_all(items, 0)?;
    if size.nodes > MAX_NODES {
        return Err(format!("its components expand to over the limit of {MAX_NODES} nodes"));
    }
    check_primitives(size.triangles)?;
    let mut materials = Materials::new(package, documents, builder);
    builder.data.nodes.reserve(size.nodes);
    items.iter().try_for_each(|item| hierarchy.add_node(item, root, None, &mut materials, builder))
}

impl<'a> Hierarchy<'a> {
    fn object(&self, key: ObjectKey) -> ParseResult<&'a Object> {
        let object = self.documents[&key.part].objects.get(&key.id);
        object.ok_or_else(|| self.problem(key, "is used, but is not defined"))
    }

    fn problem(&self, key: ObjectKey, problem: &str) -> String {
        format!("{}: object {} {problem}", self.package.name(key.part), key.id)
    }

    /// Adds up the sizes of `references`, which have `depth` objects above them.
    fn measure_all(&mut self, references: &[Reference], depth: usize) -> ParseResult<Size> {
        references.iter().try_fold(Size::default(), |total, reference| {
            let size = self.measure(reference.object, depth)?;
            Ok(Size {
                nodes: total.nodes.saturating_add(size.nodes),
                triangles: total.triangles.saturating_add(size.triangles),
                depth: total.depth.max(size.depth),
            })
        })
    }

    /// Measures each object once, so that the time does not depend on the number of instances.
    fn measure(&mut self, key: ObjectKey, depth: usize) -> ParseResult<Size> {
        let known = match self.sizes.get(&key) {
            Some(None) => return Err(self.problem(key, "is a component of itself")),
            Some(size) => *size,
            None => None,
        };
        if depth + known.map_or(1, |size| size.depth) > MAX_DEPTH {
            return Err(format!("components nest over the limit of {MAX_DEPTH} deep"));
        }
        if let Some(size) = known {
            return Ok(size);
        }
        let object = self.object(key)?;
        self.sizes.insert(key, None);
        let below = self.measure_all(&object.components, depth + 1)?;
        let size = Size {
            nodes: below.nodes.saturating_add(1),
            triangles: below.triangles.saturating_add(object.mesh.triangles.len()),
            depth: below.depth + 1,
        };
        self.sizes.insert(key, Some(size));
        Ok(size)
    }

    /// Adds a node for a reference that is in the part `from`, and nodes for its components.
    fn add_node(
        &mut self,
        reference: &Reference,
        from: PartId,
        parent: Option<usize>,
        materials: &mut Materials,
        builder: &mut Builder,
    ) -> ParseResult<()> {
        let (key, object) = (reference.object, self.object(reference.object)?);
        let is_in_root = key.part == self.root;
        if !self.parts.contains_key(&key) {
            let (first, count) = (builder.data.parts.len(), object.mesh.triangles.len() as u32);
            let triangles = match is_in_root {
                true => self.modifiers.printed_triangles(key.id, count),
                false => (0..count).collect(),
            };
            parts::add(key, &object.mesh, &triangles, materials, builder)?;
            self.parts.insert(key, first..builder.data.parts.len());
        }
        let parts = self.parts[&key].clone();
        self.used_parts += parts.len();
        if self.used_parts > MAX_NODES {
            return Err(format!("its components expand to over the limit of {MAX_NODES} parts"));
        }
        let unit = |part| self.documents[&part].meters_per_unit;
        let to_outer_unit = DAffine3::from_scale(DVec3::splat(unit(key.part) / unit(from)));
        let matrix = Some(reference.transform * to_outer_unit);
        let (name, parts, node) = (object.name.clone(), parts.collect(), builder.data.nodes.len());
        builder.data.nodes.push(Node { name, parent, matrix, parts, ..Node::default() });
        for component in &object.components {
            if !(is_in_root && self.modifiers.has_component(key.id, component.object.id)) {
                self.add_node(component, key.part, Some(node), materials, builder)?;
            }
        }
        Ok(())
    }
}
