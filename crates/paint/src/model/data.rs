//! What a model is made of, as readers and programs fill it in.

use super::{Clip, Deform};
use crate::{Color, Material, Mesh};
use glam::{DAffine3, DQuat, DVec3, Vec3};
use std::path::PathBuf;
use std::sync::Arc;

/// Everything in a [`Model`](super::Model). Numbers refer to entries of these lists.
#[derive(Clone, Debug, Default)]
pub struct ModelData {
    /// Geometry, which nodes place.
    pub parts: Vec<Part>,
    /// The materials, with their names.
    pub materials: Vec<(String, Material)>,
    /// The tree, with every parent before its children.
    pub nodes: Vec<Node>,
    /// Skeletons.
    pub skins: Vec<Skin>,
    /// Animations.
    pub clips: Vec<Clip>,
    /// Whether the format's custom is z up, as STL's is. Nothing is turned on that account.
    pub z_up: bool,
    /// What was missing, or was read and is not drawn.
    pub warnings: Vec<String>,
    /// The files that were read: the model's own, then its materials, buffers and textures.
    pub files: Vec<PathBuf>,
}

/// Geometry with one material.
#[derive(Clone, Debug)]
pub struct Part {
    /// The shape.
    pub geometry: Geometry,
    /// Its entry in [`ModelData::materials`]; `None` is a neutral grey, or the vertex colours.
    pub material: Option<usize>,
}

/// The shape of a [`Part`].
#[derive(Clone, Debug)]
pub enum Geometry {
    /// A surface, and how joints and morph targets bend it.
    Triangles(Mesh, Option<Arc<Deform>>),
    /// A dot at each vertex.
    Points(Arc<MarkData>),
    /// A segment between each two vertices.
    Lines(Arc<MarkData>),
}

/// The vertices of points or lines.
#[derive(Clone, Debug, Default)]
pub struct MarkData {
    /// Where they are.
    pub positions: Vec<Vec3>,
    /// One for each position, or none.
    pub colors: Vec<Color>,
}

/// Scaling, then rotation, then translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    /// Where the origin goes.
    pub translation: DVec3,
    /// The turn about it.
    pub rotation: DQuat,
    /// The stretch along each axis.
    pub scale: DVec3,
}

impl Default for Placement {
    fn default() -> Self {
        Self { translation: DVec3::ZERO, rotation: DQuat::IDENTITY, scale: DVec3::ONE }
    }
}

impl Placement {
    /// The same, as a matrix.
    pub fn matrix(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// A place in a model's tree.
#[derive(Clone, Debug, Default)]
pub struct Node {
    /// Its name, which may be empty.
    pub name: String,
    /// An earlier node, or `None` for a root.
    pub parent: Option<usize>,
    /// Where it rests within its parent.
    pub placement: Placement,
    /// A fixed transform applied after `placement`, for what that cannot express, such as shear.
    pub matrix: Option<DAffine3>,
    /// The parts that are drawn here.
    pub parts: Vec<usize>,
    /// The skeleton that moves them.
    pub skin: Option<usize>,
    /// The resting weight of each morph target.
    pub weights: Vec<f32>,
}

/// A skeleton.
#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// Each joint's node, and the transform from the mesh to that node's space when it was bound.
    pub joints: Vec<(usize, DAffine3)>,
}
