//! Parses a model part: its resources, and its build.

use super::mesh::TriangleMesh;
use super::package::{Package, PartId};
use super::properties::Properties;
use super::xml::{Tag, Xml, index, number};
use crate::model::text::printable;
use crate::{MAX_NODES, ParseResult};
use glisk_paint::glam::DAffine3;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The maximum number of objects, property groups and textures in a package. The same limit applies
/// to the meshes that are made from them.
pub const MAX_RESOURCES: usize = 100_000;
/// Every instance of an object has a copy of its name.
const MAX_NAME_CHARACTERS: usize = 100;
/// The extensions that a file may require, as they appear in their namespaces.
const EXTENSIONS: [&str; 4] = ["/core/", "/material/", "/production/", "/trianglesets/"];

#[derive(Default)]
pub struct Document {
    pub meters_per_unit: f64,
    pub objects: FxHashMap<u32, Object>,
    pub properties: Properties,
    pub items: Vec<Reference>,
    pub warnings: BTreeSet<String>,
}

/// Identifies an object. IDs are unique only within a part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ObjectKey {
    pub part: PartId,
    pub id: u32,
}

#[derive(Default)]
pub struct Object {
    pub name: String,
    pub mesh: TriangleMesh,
    pub components: Vec<Reference>,
}

/// A build item or a component: an object, and its place.
pub struct Reference {
    pub object: ObjectKey,
    pub transform: DAffine3,
}

/// How many elements of the costly kinds have been read, in all parts together.
#[derive(Default)]
pub struct Quotas {
    resources: AtomicUsize,
    references: AtomicUsize,
}

fn count(counter: &AtomicUsize, limit: usize, kind: &str) -> ParseResult<()> {
    match counter.fetch_add(1, Ordering::Relaxed) < limit {
        true => Ok(()),
        false => Err(format!("the {kind} are over the limit of {limit}")),
    }
}

impl Document {
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.objects.values().flat_map(|object| &object.components).chain(&self.items)
    }
}

pub fn parse(package: &Package, part: PartId, quotas: &Quotas) -> ParseResult<Document> {
    let mut parser = Parser { package, part, quotas, document: Document::default() };
    package.parse(part, |xml, root| parser.model(xml, root))?;
    Ok(parser.document)
}

struct Parser<'a> {
    package: &'a Package<'a>,
    part: PartId,
    quotas: &'a Quotas,
    document: Document,
}

impl Parser<'_> {
    fn model(&mut self, xml: &mut Xml, model: &Tag) -> ParseResult<()> {
        if model.name() != "model" {
            return Err(model.problem("is the root element, where <model> is expected"));
        }
        check_required_extensions(model)?;
        self.document.meters_per_unit = model.optional("unit", meters_in)?.unwrap_or(1e-3);
        xml.children(model, |xml, child| match child.name() {
            "resources" => xml.children(child, |xml, resource| self.resource(xml, resource)),
            "build" => {
                let items = self.references(xml, child, "item")?;
                self.document.items.extend(items);
                Ok(())
            }
            _ => Ok(()),
        })
    }

    fn resource(&mut self, xml: &mut Xml, tag: &Tag) -> ParseResult<()> {
        count(&self.quotas.resources, MAX_RESOURCES, "resources")?;
        if tag.name() == "object" {
            let id = tag.required("id", index)?;
            if self.document.objects.contains_key(&id) {
                return Err(format!("there are two objects {id}"));
            }
            let object = self.object(xml, tag)?;
            self.document.objects.insert(id, object);
        } else if !self.document.properties.read(xml, tag)? {
            note_unsupported(&mut self.document.warnings, tag);
        }
        Ok(())
    }

    fn object(&mut self, xml: &mut Xml, tag: &Tag) -> ParseResult<Object> {
        let name = printable(&tag.text("name")?.unwrap_or_default());
        let name = name.chars().take(MAX_NAME_CHARACTERS).collect();
        let mut object = Object { name, mesh: TriangleMesh::for_object(tag)?, ..Object::default() };
        xml.children(tag, |xml, child| {
            match child.name() {
                "mesh" => object.mesh.read(xml, child, &mut self.document.warnings)?,
                "components" => object.components = self.references(xml, child, "component")?,
                "metadata" | "metadatagroup" => {}
                _ => note_unsupported(&mut self.document.warnings, child),
            }
            Ok(())
        })?;
        Ok(object)
    }

    /// Reads the children of `parent` that are called `name`.
    fn references(&self, xml: &mut Xml, parent: &Tag, name: &str) -> ParseResult<Vec<Reference>> {
        let mut references = Vec::new();
        xml.children(parent, |_, tag| {
            if tag.name() == name {
                count(&self.quotas.references, MAX_NODES, "items and components")?;
                let part = tag.optional(":path", |path| self.package.find(path))?;
                let id = tag.required("objectid", index)?;
                references.push(Reference {
                    object: ObjectKey { part: part.unwrap_or(self.part), id },
                    transform: tag.optional("transform", transform)?.unwrap_or_default(),
                });
            }
            Ok(())
        })?;
        Ok(references)
    }
}

pub fn note_unsupported(warnings: &mut BTreeSet<String>, tag: &Tag) {
    /// More kinds than all the extensions have.
    const MAX_KINDS: usize = 50;
    if warnings.len() < MAX_KINDS {
        warnings.insert(tag.problem("elements are not drawn"));
    }
}

fn check_required_extensions(model: &Tag) -> ParseResult<()> {
    let required = model.text("requiredextensions")?.unwrap_or_default();
    let required: BTreeSet<_> = required.split_ascii_whitespace().collect();
    model.attributes(|name, namespace| {
        let is_required = name.strip_prefix("xmlns:").is_some_and(|name| required.contains(name));
        if is_required && !EXTENSIONS.iter().any(|known| namespace.contains(known)) {
            return Err(format!("requires the extension {namespace}, which is not supported"));
        }
        Ok(())
    })
}

fn meters_in(unit: &str) -> ParseResult<f64> {
    Ok(match unit.to_ascii_lowercase().as_str() {
        "micron" => 1e-6,
        "millimeter" | "millimetre" | "mm" => 1e-3,
        "centimeter" | "centimetre" | "cm" => 1e-2,
        "inch" => 0.0254,
        "foot" => 0.3048,
        "meter" | "metre" | "m" => 1.0,
        _ => {
            return Err(format!(
                "expected micron, millimeter, centimeter, inch, foot or meter, got \"{unit:.40}\""
            ));
        }
    })
}

/// Parses a matrix. 3MF multiplies row vectors, so its four rows are glam's columns.
fn transform(value: &str) -> ParseResult<DAffine3> {
    let numbers = value.split_ascii_whitespace().take(13).map(number);
    let numbers = <[f64; 12]>::try_from(numbers.collect::<ParseResult<Vec<_>>>()?);
    let matrix = numbers.ok().map(|numbers| DAffine3::from_cols_array(&numbers));
    matrix.filter(DAffine3::is_finite).ok_or_else(|| "expected 12 finite numbers".into())
}
