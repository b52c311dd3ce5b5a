//! The node tree and its skins.

use super::accessor::Store;
use super::entry;
use super::primitive::Meshes;
use super::schema::{self, Document};
use crate::model::text::printable;
use crate::model::{Builder, check_primitives};
use crate::{MAX_NODES, Parsed};
use glisk_paint::glam::{DAffine3, DMat4, DQuat, DVec4};
use glisk_paint::model::{Node, Placement, Skin};

/// The document's nodes with parents first. Those outside the scene stay, since they may be joints.
pub struct Order {
    /// The document's number for each of the model's nodes.
    sorted: Vec<usize>,
    /// The rest are by the document's numbers.
    places: Vec<usize>,
    parents: Vec<Option<usize>>,
    shown: Vec<bool>,
}

impl Order {
    pub fn of(document: &Document, builder: &mut Builder) -> Parsed<Self> {
        let nodes = &document.nodes;
        if nodes.len() > MAX_NODES {
            return Err(format!("has {} nodes, over the limit of {MAX_NODES}", nodes.len()));
        }
        let mut parents = vec![None; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                entry("node", nodes, child).map_err(|why| format!("node {index}: {why}"))?;
                if let Some(other) = parents[child].replace(index) {
                    return Err(format!(
                        "node {child} is a child of both node {other} and node {index}; \
                         a node has one parent, and none is in a cycle"
                    ));
                }
            }
        }
        let mut sorted: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
        let mut shown = vec![document.scenes.is_empty(); nodes.len()];
        if !document.scenes.is_empty() {
            let scene = document.scene.unwrap_or(0);
            for &root in &entry("scene", &document.scenes, scene)?.nodes {
                entry("node", nodes, root).map_err(|why| format!("scene {scene}: {why}"))?;
                shown[root] = true;
            }
            if document.scenes.len() > 1 {
                builder.warn(format!("only scene {scene} of {} is drawn", document.scenes.len()));
            }
        }
        let (mut places, mut next) = (vec![usize::MAX; nodes.len()], 0);
        while let Some(&node) = sorted.get(next) {
            places[node] = next;
            shown[node] |= parents[node].is_some_and(|parent| shown[parent]);
            sorted.extend(&nodes[node].children);
            next += 1;
        }
        if let Some(node) = places.iter().position(|&place| place == usize::MAX) {
            return Err(format!("node {node} has no root: its parents form a cycle"));
        }
        let order = Self { sorted, places, parents, shown };
        order.check_size(document).map(|()| order)
    }

    /// Refuses a small file that multiplies its meshes, before any is read.
    fn check_size(&self, document: &Document) -> Parsed<()> {
        let sizes: Vec<_> = document.meshes.iter().map(|mesh| mesh.size(document)).collect();
        let (mut primitives, mut uses) = (0usize, 0usize);
        for (node, _) in document.nodes.iter().zip(&self.shown).filter(|(_, shown)| **shown) {
            let (count, parts) =
                node.mesh.and_then(|mesh| sizes.get(mesh).copied()).unwrap_or_default();
            let joints = node.skin.and_then(|skin| document.skins.get(skin));
            primitives = primitives.saturating_add(count);
            uses = uses.saturating_add(parts + joints.map_or(0, |skin| skin.joints.len()));
        }
        if uses > MAX_NODES {
            return Err(format!(
                "its nodes use {uses} parts, joints and morph weights, over the limit of {MAX_NODES}"
            ));
        }
        check_primitives(primitives)
    }

    /// The model's number for one of the document's nodes.
    pub fn place(&self, node: usize) -> Parsed<usize> {
        entry("node", &self.places, node).copied()
    }

    pub fn add_nodes(&self, store: &Store, builder: &mut Builder) -> Parsed<()> {
        let document = store.document;
        let mut meshes = Meshes::new(store);
        // A file of meshes alone shows them all, which a builder with no nodes does.
        for mesh in (0..document.meshes.len()).filter(|_| document.nodes.is_empty()) {
            meshes.parts(mesh, builder)?;
        }
        for &index in &self.sorted {
            let described = &document.nodes[index];
            let mut node = placed(described);
            node.parent = self.parents[index].map(|parent| self.places[parent]);
            if let Some(mesh) = described.mesh.filter(|_| self.shown[index]) {
                let located = |why| format!("node {index}: {why}");
                let described_mesh = entry("mesh", &document.meshes, mesh).map_err(located)?;
                described
                    .skin
                    .map(|skin| entry("skin", &document.skins, skin))
                    .transpose()
                    .map_err(located)?;
                let weights = described.weights.as_ref().unwrap_or(&described_mesh.weights);
                let weights = weights.iter().copied().chain(std::iter::repeat(0.0));
                node.weights = weights.take(described_mesh.targets()).collect();
                (node.parts, node.skin) = (meshes.parts(mesh, builder)?.collect(), described.skin);
            } else if described.mesh.is_some() {
                builder.warn("nodes outside the scene are not drawn");
            }
            builder.data.nodes.push(node);
        }
        for (index, skin) in document.skins.iter().enumerate() {
            builder
                .data
                .skins
                .push(self.skin(skin, store).map_err(|why| format!("skin {index}: {why}"))?);
        }
        Ok(())
    }

    fn skin(&self, skin: &schema::Skin, store: &Store) -> Parsed<Skin> {
        let binds = match skin.inverse_bind_matrices {
            Some(binds) => store
                .accessor(binds, &[16])?
                .read(None, |numbers| matrix(numbers.map(f64::from)))?,
            None => vec![DAffine3::IDENTITY; skin.joints.len()],
        };
        if binds.len() < skin.joints.len() {
            return Err(format!("{} joints have {} bind matrices", skin.joints.len(), binds.len()));
        }
        let joints =
            skin.joints.iter().zip(binds).map(|(&node, bind)| Ok((self.place(node)?, bind)));
        Ok(Skin { joints: joints.collect::<Parsed<_>>()? })
    }
}

fn matrix(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}

fn placed(node: &schema::Node) -> Node {
    let name = printable(node.name.as_deref().unwrap_or_default());
    let matrix = node.matrix.as_deref().copied().map(matrix);
    if let Some(matrix) = matrix.filter(|&matrix| matrix != DAffine3::IDENTITY) {
        return Node { name, matrix: Some(matrix), ..Node::default() };
    }
    let rotation = DVec4::from(node.rotation.unwrap_or_default()).normalize_or(DVec4::W);
    let placement = Placement {
        translation: node.translation.into(),
        rotation: DQuat::from_vec4(rotation),
        scale: node.scale.unwrap_or([1.0; 3]).into(),
    };
    Node { name, placement, ..Node::default() }
}
