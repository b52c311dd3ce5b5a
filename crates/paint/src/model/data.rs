//! The plain data of a model, which a file loader or a program fills in.

use super::{Clip, Deform};
use crate::{Color, Material, Mesh};
use glam::{DAffine3, DQuat, DVec3, Vec3};
use std::path::PathBuf;
use std::sync::Arc;

/// The contents of a [`Model`](super::Model). Its elements refer to each other by their indices in
/// these lists.
#[derive(Clone, Debug, Default)]
pub struct ModelData {
    /// The geometry that nodes refer to.
    pub parts: Vec<Part>,
    /// The materials, with their names.
    pub materials: Vec<(String, Material)>,
    /// The node hierarchy. Every parent comes before its children.
    pub nodes: Vec<Node>,
    /// The skeletons of skinned meshes.
    pub skins: Vec<Skin>,
    /// The animation clips.
    pub clips: Vec<Clip>,
    /// Whether the file format's convention is z up, as STL's is. The geometry is not rotated.
    pub z_up: bool,
    /// The length of one unit in metres, if the file states its unit, as a 3MF file does. The
    /// geometry is not scaled.
    pub meters_per_unit: Option<f64>,
    /// Messages about data that was missing, or that was read but is not drawn.
    pub warnings: Vec<String>,
    /// The files that were read: the model's own, then its materials, buffers and textures.
    pub files: Vec<PathBuf>,
}

/// Geometry with one material.
#[derive(Clone, Debug)]
pub struct Part {
    /// The triangles, points or lines.
    pub geometry: Geometry,
    /// An index into [`ModelData::materials`]. With `None`, the part shows its vertex colours if it
    /// has any, and is otherwise light grey.
    pub material: Option<usize>,
}

/// The geometry of a [`Part`].
#[derive(Clone, Debug)]
pub enum Geometry {
    /// A triangle mesh, with any skinning data and morph targets.
    Triangles(Mesh, Option<Arc<Deform>>),
    /// A point at each vertex.
    Points(Arc<MarkData>),
    /// A line segment for each consecutive pair of vertices.
    Lines(Arc<MarkData>),
}

/// The vertices of points or lines.
#[derive(Clone, Debug, Default)]
pub struct MarkData {
    /// The vertex positions.
    pub positions: Vec<Vec3>,
    /// The vertex colours: one for each position, or none.
    pub colors: Vec<Color>,
}

/// A transform made of a scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// The translation, which is applied last.
    pub translation: DVec3,
    /// The rotation about the origin.
    pub rotation: DQuat,
    /// The scale along each axis, which is applied first.
    pub scale: DVec3,
}

impl Default for Placement {
    fn default() -> Self {
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE }
    }
}

impl Placement {
    /// Returns the transform as a matrix.
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// A node in a model's hierarchy.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Its name, which may be empty.
    pub name: String,
    /// The index of its parent, which must be an earlier node, or `None` for a root.
    pub parent: Option<usize>,
    /// Its transform relative to its parent, in the rest pose.
    pub placement: Placement,
    /// A fixed transform applied after `placement`. It can express what that cannot, such as shear.
    pub matrix: Option<DAffine3>,
    /// The parts drawn at this node, as indices into [`ModelData::parts`].
    pub parts: Vec<usize>,
    /// The skin that deforms those parts, as an index into [`ModelData::skins`].
    pub skin: Option<usize>,
    /// The weight of each morph target in the rest pose.
    pub weights: Vec<f32>,
    /// If there are any, the parts are drawn once for each of these transforms, which are applied
    /// before the node's own. Children are not repeated.
    pub instances: Vec<DAffine3>,
}

/// The skeleton of a skinned mesh.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// Each joint's node index, and its inverse bind matrix: the transform from the mesh's space to
    /// the joint's in the bind pose.
    pub joints: Vec<(usize, DAffine3)>,
}
