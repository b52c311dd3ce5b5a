//! 3MF: a zip archive of XML documents and textures, with the production and materials extensions.
//!
//! The documents are parsed first, and the size of the build is checked. Only then are meshes made,
//! for the objects that the build uses.

mod document;
mod hierarchy;
mod layers;
mod materials;
mod mesh;
mod package;
mod parts;
mod properties;
mod slicer;
mod xml;

use super::Builder;
use crate::ParseResult;
use document::{Document, Quotas};
use package::{Package, PartId};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// The model parts of a package.
type Documents = BTreeMap<PartId, Document>;

pub fn read(bytes: &[u8], builder: &mut Builder) -> ParseResult<()> {
    let package = Package::open(bytes)?;
    let root = package.root_model()?;
    let documents = read_documents(&package, root)?;
    documents.values().flat_map(|document| &document.warnings).for_each(|text| builder.warn(text));
    builder.data.z_up = true;
    builder.data.meters_per_unit = Some(documents[&root].meters_per_unit);
    hierarchy::build(&package, &documents, root, builder)
}

/// Parses the root model, and then in parallel the models that it refers to.
fn read_documents(package: &Package, root: PartId) -> ParseResult<Documents> {
    let (mut documents, quotas) = (Documents::new(), Quotas::default());
    let mut pending = BTreeSet::from([root]);
    while !pending.is_empty() {
        let parse = |part| document::parse(package, part, &quotas).map(|parsed| (part, parsed));
        // Collecting in two steps reports the same error whichever thread is first.
        let parsed: Vec<_> = pending.into_par_iter().map(parse).collect();
        let parsed = parsed.into_iter().collect::<ParseResult<Vec<_>>>()?;
        let references = parsed.iter().flat_map(|(_, document)| document.references());
        pending = references.map(|reference| reference.object.part).collect();
        documents.extend(parsed);
        pending.retain(|part| !documents.contains_key(part));
    }
    Ok(documents)
}
