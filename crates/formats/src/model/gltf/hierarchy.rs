//! The node hierarchy, and skins.

use super::accessor::Buffers;
use super::primitive::MeshCache;
use super::schema::{self, Document};
use super::{instancing, lookup};
use crate::model::text::printable;
use crate::model::{Builder, check_primitives};
use crate::{MAX_NODES, ParseResult};
use glisk_paint::glam::{DAffine3, DMat4, DQuat, DVec4};
use glisk_paint::model::{Node, Placement, Skin};

/// The document's nodes, sorted so that parents come before their children, as the model requires.
/// Nodes outside the scene are kept, because they may be joints.
pub struct Hierarchy {
    /// The document index of each of the model's nodes.
    sorted: Vec<usize>,
    /// The model index of each node. This list and those below are in document order.
    model_indices: Vec<usize>,
    parents: Vec<Option<usize>>,
    /// Whether each node is in the scene that is drawn.
    in_scene: Vec<bool>,
}

impl Hierarchy {
    pub fn new(document: &Document, builder: &mut Builder) -> ParseResult<Self> {
        let nodes = &document.nodes;
        if nodes.len() > MAX_NODES {
            return Err(format!("has {} nodes, over the limit of {MAX_NODES}", nodes.len()));
        }
        let mut parents = vec![None; nodes.len()];
        for (index, node) in nodes.iter().enumerate() {
            for &child in &node.children {
                lookup("node", nodes, child).map_err(|why| format!("node {index}: {why}"))?;
                if let Some(other) = parents[child].replace(index) {
                    return Err(format!(
                        "node {child} is a child of both node {other} and node {index}; \
                         a node has one parent, and none is in a cycle"
                    ));
                }
            }
        }
        let mut sorted: Vec<_> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
        let mut in_scene = vec![document.scenes.is_empty(); nodes.len()];
        if !document.scenes.is_empty() {
            let scene = document.scene.unwrap_or(0);
            for &root in &lookup("scene", &document.scenes, scene)?.nodes {
                lookup("node", nodes, root).map_err(|why| format!("scene {scene}: {why}"))?;
                in_scene[root] = true;
            }
            if document.scenes.len() > 1 {
                builder.warn(format!("only scene {scene} of {} is drawn", document.scenes.len()));
            }
        }
        let (mut model_indices, mut next) = (vec![usize::MAX; nodes.len()], 0);
        while let Some(&node) = sorted.get(next) {
            model_indices[node] = next;
            in_scene[node] |= parents[node].is_some_and(|parent| in_scene[parent]);
            sorted.extend(&nodes[node].children);
            next += 1;
        }
        if let Some(node) = model_indices.iter().position(|&model_index| model_index == usize::MAX)
        {
            return Err(format!("node {node} has no root: its parents form a cycle"));
        }
        let hierarchy = Self { sorted, model_indices, parents, in_scene };
        hierarchy.check_limits(document).map(|()| hierarchy)
    }

    /// Checks the limits before any mesh is read. A small file can exceed them by instancing one
    /// mesh many times.
    fn check_limits(&self, document: &Document) -> ParseResult<()> {
        let sizes: Vec<_> = document.meshes.iter().map(|mesh| mesh.counts(document)).collect();
        let (mut primitives, mut uses) = (0usize, 0usize);
        for (node, _) in
            document.nodes.iter().zip(&self.in_scene).filter(|(_, in_scene)| **in_scene)
        {
            let (count, parts) =
                node.mesh.and_then(|mesh| sizes.get(mesh).copied()).unwrap_or_default();
            let joints = node.skin.and_then(|skin| document.skins.get(skin));
            let instances = instancing::count(node, document).unwrap_or(1);
            primitives = primitives.saturating_add(count.saturating_mul(instances));
            uses = uses.saturating_add(parts.saturating_mul(instances));
            uses = uses.saturating_add(joints.map_or(0, |skin| skin.joints.len()));
        }
        if uses > MAX_NODES {
            return Err(format!(
                "its nodes use {uses} parts, joints and morph weights, over the limit of {MAX_NODES}"
            ));
        }
        check_primitives(primitives)
    }

    /// Returns the meshes that are drawn, each once.
    #[cfg(feature = "codecs")]
    pub fn meshes<'a>(&self, document: &'a Document) -> impl Iterator<Item = &'a schema::Mesh> {
        let nodes = document.nodes.iter().zip(&self.in_scene).filter(|(_, in_scene)| **in_scene);
        let used: rustc_hash::FxHashSet<_> = nodes.filter_map(|(node, _)| node.mesh).collect();
        let is_drawn = move |mesh: &usize| document.nodes.is_empty() || used.contains(mesh);
        (0..document.meshes.len()).filter(is_drawn).map(|mesh| &document.meshes[mesh])
    }

    /// Converts a node's index in the document to its index in the model.
    pub fn model_index(&self, node: usize) -> ParseResult<usize> {
        lookup("node", &self.model_indices, node).copied()
    }

    /// Adds the nodes, their meshes and the skins to the model.
    pub fn add_nodes(&self, buffers: &Buffers, builder: &mut Builder) -> ParseResult<()> {
        let document = buffers.document;
        let mut meshes = MeshCache::new(buffers);
        // If the file has no nodes, add every mesh. `Builder::finish` then puts them all in one
        // node.
        for mesh in (0..document.meshes.len()).filter(|_| document.nodes.is_empty()) {
            meshes.parts(mesh, builder)?;
        }
        for &index in &self.sorted {
            let json = &document.nodes[index];
            let mut node = convert_node(json);
            node.parent = self.parents[index].map(|parent| self.model_indices[parent]);
            if let Some(mesh) = json.mesh.filter(|_| self.in_scene[index]) {
                let with_context = |why| format!("node {index}: {why}");
                let json_mesh = lookup("mesh", &document.meshes, mesh).map_err(with_context)?;
                json.skin
                    .map(|skin| lookup("skin", &document.skins, skin))
                    .transpose()
                    .map_err(with_context)?;
                let weights = json.weights.as_ref().unwrap_or(&json_mesh.weights);
                let weights = weights.iter().copied().chain(std::iter::repeat(0.0));
                node.weights = weights.take(json_mesh.morph_target_count()).collect();
                (node.parts, node.skin) = (meshes.parts(mesh, builder)?.collect(), json.skin);
                instancing::read(json, &mut node, buffers, builder).map_err(with_context)?;
            } else if json.mesh.is_some() {
                builder.warn("nodes outside the scene are not drawn");
            }
            builder.data.nodes.push(node);
        }
        for (index, skin) in document.skins.iter().enumerate() {
            builder
                .data
                .skins
                .push(self.skin(skin, buffers).map_err(|why| format!("skin {index}: {why}"))?);
        }
        Ok(())
    }

    fn skin(&self, skin: &schema::Skin, buffers: &Buffers) -> ParseResult<Skin> {
        let inverse_binds = match skin.inverse_bind_matrices {
            Some(inverse_binds) => buffers
                .accessor(inverse_binds, &[16])?
                .read(None, |components| matrix(components.map(f64::from)))?,
            None => vec![DAffine3::IDENTITY; skin.joints.len()],
        };
        if inverse_binds.len() < skin.joints.len() {
            return Err(format!(
                "{} joints have {} bind matrices",
                skin.joints.len(),
                inverse_binds.len()
            ));
        }
        let joints = skin
            .joints
            .iter()
            .zip(inverse_binds)
            .map(|(&node, inverse_bind)| Ok((self.model_index(node)?, inverse_bind)));
        Ok(Skin { joints: joints.collect::<ParseResult<_>>()? })
    }
}

fn matrix(columns: [f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(&columns))
}

/// Converts a node's name and local transform.
fn convert_node(node: &schema::Node) -> Node {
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
