//! Poses: the transforms and morph weights of a model's nodes.

use super::{ClipId, Geometry, Model, ModelData, Node, Placement, Property};
use crate::{Bounds, Error, MeshData, Result, Scalar};
use glam::{DAffine3, DVec3, Mat4, Vec3};

/// The transforms and morph weights of a model's nodes. Use a pose to blend clips, to move a node
/// directly, or to find where a node is in order to attach something to it.
///
/// A method that takes the name of a node or a clip returns an error if the model has no such name.
///
/// ```
/// # use glisk_paint::*;
/// # fn run(robot: &Model, time: f64) -> Result<()> {
/// let mut pose = robot.pose();
/// pose.animate("walk", time)?;
/// pose.blend("wave", time, 0.5)?;
/// pose.node_mut("head")?.rotation = glam::DQuat::from_rotation_y(0.4);
/// let hand = pose.transform("hand")?;
/// # Ok(()) }
/// ```
#[derive(Clone, Debug)]
pub struct Pose {
    pub(super) model: Model,
    pub(super) nodes: NodeStates,
}

/// The mutable state of a pose. It is separate from the model so that drawing can reuse its
/// buffers.
#[derive(Clone, Debug, Default)]
pub(super) struct NodeStates {
    placements: Vec<Placement>,
    weights: Vec<f32>,
    /// The index at which each node's entries begin in `weights`, followed by the total length.
    weight_starts: Vec<usize>,
}

impl Pose {
    /// Returns every node to the rest pose.
    pub fn reset(&mut self) {
        self.nodes.reset(self.model.data());
    }

    /// Sets the properties that `clip` animates to their values after `time` seconds. The clip
    /// loops.
    pub fn animate<'a>(&mut self, clip: impl Into<ClipId<'a>>, time: impl Scalar) -> Result<()> {
        self.blend(clip, time, 1.0)
    }

    /// Like [`animate`](Self::animate), but blends the clip with the current pose. `share` is the
    /// clip's weight, from 0 to 1.
    pub fn blend<'a>(
        &mut self,
        clip: impl Into<ClipId<'a>>,
        time: impl Scalar,
        share: impl Scalar,
    ) -> Result<()> {
        self.nodes.blend(&self.model, clip.into(), time.to_f64(), share.to_f64())
    }

    /// Returns the transform of the node called `name`, relative to its parent, for editing.
    pub fn node_mut(&mut self, name: &str) -> Result<&mut Placement> {
        Ok(&mut self.nodes.placements[self.model.find_node(name)?])
    }

    /// Returns the morph weights of the node called `name`, for editing.
    pub fn weights_mut(&mut self, name: &str) -> Result<&mut [f32]> {
        Ok(self.nodes.weights_mut(self.model.find_node(name)?))
    }

    /// Returns the transform from the space of the node called `name` to the model's space.
    pub fn transform(&self, name: &str) -> Result<DAffine3> {
        let nodes = &self.model.data().nodes;
        let ancestors =
            std::iter::successors(Some(self.model.find_node(name)?), |&at| nodes[at].parent);
        Ok(ancestors
            .fold(DAffine3::IDENTITY, |to_node, at| self.nodes.local(&nodes[at], at) * to_node))
    }

    /// Returns the bounding box of the vertices in this pose.
    pub fn bounds(&self) -> Bounds {
        self.nodes.bounds(self.model.data())
    }

    /// Calls `visit` with each part's vertices in this pose, and the transform that takes them to
    /// the model's space.
    pub fn for_each_part(&self, mut visit: impl FnMut(&[Vec3], DAffine3)) {
        self.nodes.for_each_part(self.model.data(), |positions, _, to| visit(positions, to));
    }
}

impl NodeStates {
    pub fn reset(&mut self, data: &ModelData) {
        self.placements.clear();
        self.placements.extend(data.nodes.iter().map(|node| node.placement));
        self.weights.clear();
        self.weight_starts.clear();
        self.weight_starts.push(0);
        for node in &data.nodes {
            self.weights.extend(&node.weights);
            self.weight_starts.push(self.weights.len());
        }
    }

    /// Copies another pose of the same model, without allocating.
    pub fn copy(&mut self, other: &Self) {
        self.placements.clone_from(&other.placements);
        self.weights.clone_from(&other.weights);
    }

    pub fn blend(&mut self, model: &Model, clip: ClipId, time: f64, fraction: f64) -> Result<()> {
        let clip = model.clip(clip)?;
        if !time.is_finite() || !fraction.is_finite() {
            return Err(Error::argument("animate", "the time and the share must be finite"));
        }
        let duration = clip.duration();
        // A time equal to the duration does not wrap, so that `time.min(duration)` plays a clip
        // once.
        let looped = duration > 0.0 && !(0.0..=duration as f32).contains(&(time as f32));
        let time = if looped { time.rem_euclid(duration) } else { time } as f32;
        for channel in &clip.channels {
            let sample = channel.sample(time);
            let Placement { translation, rotation, scale } = &mut self.placements[channel.node];
            let towards =
                |from: DVec3| from.lerp(Vec3::from(sample.components()).as_dvec3(), fraction);
            match channel.property {
                Property::Translation => *translation = towards(*translation),
                Property::Scale => *scale = towards(*scale),
                Property::Rotation => {
                    *rotation = rotation.slerp(sample.rotation().as_dquat(), fraction).normalize();
                }
                Property::Weights => {
                    for (target, weight) in self.weights_mut(channel.node).iter_mut().enumerate() {
                        *weight += (sample.component(target) - *weight) * fraction as f32;
                    }
                }
            }
        }
        Ok(())
    }

    pub fn weights(&self, node: usize) -> &[f32] {
        &self.weights[self.weight_starts[node]..self.weight_starts[node + 1]]
    }

    fn weights_mut(&mut self, node: usize) -> &mut [f32] {
        &mut self.weights[self.weight_starts[node]..self.weight_starts[node + 1]]
    }

    fn local(&self, node: &Node, index: usize) -> DAffine3 {
        let placement = self.placements[index].matrix();
        node.matrix.map_or(placement, |matrix| matrix * placement)
    }

    /// Calls `visit` for each instance of each part of each node.
    pub fn walk(
        &self,
        data: &ModelData,
        workspace: &mut Workspace,
        mut visit: impl FnMut(PosedPart),
    ) {
        let Workspace { transforms, joints } = workspace;
        transforms.clear();
        for (index, node) in data.nodes.iter().enumerate() {
            let local = self.local(node, index);
            transforms.push(node.parent.map_or(local, |parent| transforms[parent] * local));
        }
        for (index, node) in data.nodes.iter().enumerate() {
            joints.clear();
            // A skinned part ignores its own node's transform. The joint matrices are made relative
            // to the first joint, so that `f32` is precise enough however far away the skeleton is.
            let skin = node.skin.map_or(&[][..], |skin| &data.skins[skin].joints);
            let anchor = skin.first().map_or(DVec3::ZERO, |first| transforms[first.0].translation);
            // Move any mirroring into the part's transform, because that decides which faces are
            // culled.
            let handedness = skin.first().map_or(1.0, |&(joint, bind)| {
                (transforms[joint].matrix3.determinant() * bind.matrix3.determinant()).signum()
            });
            let mirror = DAffine3::from_scale(DVec3::new(handedness, 1.0, 1.0));
            let to_anchor = mirror * DAffine3::from_translation(-anchor);
            joints.extend(skin.iter().map(|&(joint, bind)| {
                Mat4::from((to_anchor * transforms[joint] * bind).as_affine3a())
            }));
            for &part in &node.parts {
                let skinned = !joints.is_empty()
                    && matches!(&data.parts[part].geometry,
                        Geometry::Triangles(_, Some(deform)) if !deform.influences.is_empty());
                let (transform, joints) = match skinned {
                    true => (DAffine3::from_translation(anchor) * mirror, joints.as_slice()),
                    false => (transforms[index], &[][..]),
                };
                let weights = self.weights(index);
                if node.instances.is_empty() {
                    visit(PosedPart { part, transform, weights, joints });
                }
                for &instance in &node.instances {
                    // A skinned part's transform belongs to the skinning, which comes first.
                    let transform =
                        if skinned { instance * transform } else { transform * instance };
                    visit(PosedPart { part, transform, weights, joints });
                }
            }
        }
    }

    /// Calls `visit` with each part's positions, their bounding box if it is cached, and their
    /// transform.
    fn for_each_part(
        &self,
        data: &ModelData,
        mut visit: impl FnMut(&[Vec3], Option<Bounds>, DAffine3),
    ) {
        let mut posed = MeshData::default();
        self.walk(data, &mut Workspace::default(), |at| match &data.parts[at.part].geometry {
            Geometry::Triangles(mesh, Some(deform)) if at.is_deformed() => {
                deform.apply(mesh.current().data(), at.weights, at.joints, &mut posed);
                visit(&posed.positions, None, at.transform);
            }
            Geometry::Triangles(mesh, _) => {
                let mesh = mesh.current();
                let transform = at.transform * DAffine3::from_translation(mesh.data().origin);
                visit(&mesh.data().positions, Some(mesh.bounds), transform);
            }
            Geometry::Points(vertices) | Geometry::Lines(vertices) => {
                visit(&vertices.positions, None, at.transform);
            }
        });
    }

    pub fn bounds(&self, data: &ModelData) -> Bounds {
        let mut bounds = Bounds::EMPTY;
        self.for_each_part(data, |positions, cached, transform| {
            let enclosing = cached.map(|cached| cached.transformed(transform));
            let enclosing = enclosing
                .filter(|enclosing| enclosing.min.is_finite() && enclosing.max.is_finite());
            let is_axis_aligned = transform
                .matrix3
                .to_cols_array_2d()
                .iter()
                .all(|column| column.iter().filter(|&&entry| entry != 0.0).count() == 1);
            // The transformed box is exact if it stays axis-aligned, and irrelevant if it lies
            // within the bounds so far. Otherwise every vertex is transformed.
            match enclosing.map(|enclosing| bounds.union(enclosing)) {
                Some(union) if is_axis_aligned || union == bounds => bounds = union,
                _ => {
                    let transformed =
                        positions.iter().map(|at| transform.transform_point3(at.as_dvec3()));
                    for at in transformed.filter(|at| at.is_finite()) {
                        bounds = bounds.union(Bounds { min: at, max: at });
                    }
                }
            }
        });
        bounds
    }
}

/// Scratch buffers for [`NodeStates::walk`], reused between frames.
#[derive(Default)]
pub(super) struct Workspace {
    transforms: Vec<DAffine3>,
    joints: Vec<Mat4>,
}

/// A part, as posed by one node.
pub(super) struct PosedPart<'a> {
    pub part: usize,
    /// The transform from the deformed vertices to the model's space.
    pub transform: DAffine3,
    pub weights: &'a [f32],
    pub joints: &'a [Mat4],
}

impl PosedPart<'_> {
    pub fn is_deformed(&self) -> bool {
        !self.joints.is_empty() || self.is_morphed()
    }

    pub fn is_morphed(&self) -> bool {
        self.weights.iter().any(|&weight| weight != 0.0)
    }
}
