//! Models: a hierarchy of nodes that place geometry, with skins, morph targets and animation clips.

mod check;
mod clip;
mod data;
mod deform;
mod draw;
mod pose;

pub use clip::{Channel, Clip, Interpolation, Property};
pub use data::{Geometry, MarkData, ModelData, Node, Part, Placement, Skin};
pub(crate) use deform::MeshPose;
pub use deform::{Deform, JointInfluence, MorphTarget};
pub use draw::ModelCall;
pub use pose::Pose;

use crate::{Bounds, Error, Marks, Result};
use pose::NodeStates;
use std::sync::{Arc, OnceLock};

/// A 3D model, usually from `Model::load`. Clones share their data.
///
/// ```
/// # use glisk_paint::{*, glam::Vec3, model::*};
/// let positions = vec![Vec3::ZERO, Vec3::X, Vec3::Y];
/// let mesh = Mesh::new(MeshData { positions, ..MeshData::default() })?;
/// let model = Model::new(ModelData {
///     parts: vec![Part { geometry: Geometry::Triangles(mesh, None), material: None }],
///     nodes: vec![Node { parts: vec![0], ..Node::default() }],
///     ..ModelData::default()
/// })?;
/// assert_eq!(model.triangle_count(), 1);
/// assert_eq!(model.bounds().max.y, 1.0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Model(Arc<CheckedModel>);

#[derive(Debug)]
struct CheckedModel {
    data: ModelData,
    bounds: Bounds,
    /// The retained marks of each part that is points or lines. They are built when first drawn.
    marks: Vec<OnceLock<Option<Marks>>>,
}

/// Identifies an animation clip by its name or its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClipId<'a> {
    /// A name. An exact match is preferred, then one that ignores ASCII case. Failing both, a name
    /// such as `"2"` is read as an index.
    Name(&'a str),
    /// An index into [`Model::clips`].
    Number(usize),
}

impl<'a> From<&'a str> for ClipId<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl<'a> From<&'a String> for ClipId<'a> {
    fn from(name: &'a String) -> Self {
        Self::Name(name)
    }
}

impl From<usize> for ClipId<'_> {
    fn from(index: usize) -> Self {
        Self::Number(index)
    }
}

impl Model {
    /// Creates a model. Returns an error if an index in `data` is out of range, or if its arrays
    /// are inconsistent.
    pub fn new(mut data: ModelData) -> Result<Self> {
        for part in &mut data.parts {
            if let Geometry::Triangles(mesh, Some(_)) = &mut part.geometry {
                *mesh = mesh.absolute();
            }
        }
        check::check(&data).map_err(|problem| Error::argument("model", problem))?;
        let mut rest = NodeStates::default();
        rest.reset(&data);
        let marks = vec![OnceLock::new(); data.parts.len()];
        Ok(Self(Arc::new(CheckedModel { bounds: rest.bounds(&data), marks, data })))
    }

    /// Returns the model's parts, materials, nodes, skins and clips. To change them, edit a clone
    /// and pass it to [`new`](Self::new). The clone shares the meshes and textures.
    pub fn data(&self) -> &ModelData {
        &self.0.data
    }

    /// Returns the bounding box of the rest pose, in the file's own axes and units.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// Returns messages about data that was missing, or that was read but is not drawn.
    pub fn warnings(&self) -> &[String] {
        &self.data().warnings
    }

    /// Returns the animation clips.
    pub fn clips(&self) -> &[Clip] {
        &self.data().clips
    }

    /// Finds a clip by name or index. If there is none, the error lists the clips' names.
    pub fn clip<'a>(&self, id: impl Into<ClipId<'a>>) -> Result<&Clip> {
        let (id, clips) = (id.into(), self.clips());
        let found = match id {
            ClipId::Number(index) => clips.get(index),
            ClipId::Name(name) => (clips.iter().find(|clip| clip.name == name))
                .or_else(|| clips.iter().find(|clip| clip.name.eq_ignore_ascii_case(name)))
                .or_else(|| clips.get(name.parse::<usize>().ok()?)),
        };
        found.ok_or_else(|| {
            let asked = match id {
                ClipId::Name(name) => format!("{name:?}"),
                ClipId::Number(index) => index.to_string(),
            };
            let names: Vec<_> = clips.iter().map(|clip| &clip.name).collect();
            Error::argument("clip", format!("there is no clip {asked}; the model has {names:?}"))
        })
    }

    /// Returns the rest pose, which can be edited and then drawn with [`ModelCall::pose`].
    pub fn pose(&self) -> Pose {
        let mut pose = Pose { model: self.clone(), nodes: NodeStates::default() };
        pose.reset();
        pose
    }

    /// Returns the number of triangles drawn. A part counts once for each node or instance that
    /// uses it.
    pub fn triangle_count(&self) -> u64 {
        self.count(|geometry| match geometry {
            Geometry::Triangles(mesh, _) => mesh.current().data().triangle_count(),
            _ => 0,
        })
    }

    /// Returns the number of points drawn.
    pub fn point_count(&self) -> u64 {
        self.count(|geometry| match geometry {
            Geometry::Points(points) => points.positions.len(),
            _ => 0,
        })
    }

    /// Returns the number of line segments drawn.
    pub fn line_count(&self) -> u64 {
        self.count(|geometry| match geometry {
            Geometry::Lines(ends) => ends.positions.len() / 2,
            _ => 0,
        })
    }

    fn count(&self, count: impl Fn(&Geometry) -> usize) -> u64 {
        let ModelData { nodes, parts, .. } = self.data();
        let drawn = |node: &Node| {
            let once: u64 = node.parts.iter().map(|&at| count(&parts[at].geometry) as u64).sum();
            once * node.instances.len().max(1) as u64
        };
        nodes.iter().map(drawn).sum()
    }

    fn find_node(&self, name: &str) -> Result<usize> {
        let found = self.data().nodes.iter().position(|node| node.name == name);
        found.ok_or_else(|| Error::argument("node", format!("the model has none called {name:?}")))
    }
}
