//! Skinned meshes in the form that a vertex shader bends, so that a pose uploads only its joints.

use super::{Deform, Pull};
use crate::list::{CheckedMesh, Joint, SceneData, Version};
use crate::mesh::Attribute;
use crate::{Bounds, Mesh, MeshData};
use glam::{Mat3A, Mat4, Vec3A};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The pulls on a vertex that one attribute holds.
const MOST_PULLS: usize = 4;

/// A skinned mesh, cut into pieces of no more than [`SceneData::MAX_JOINTS`] joints.
#[derive(Clone, Debug)]
pub(super) struct Rig {
    /// Of the mesh that it was made from.
    pub revision: usize,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
pub(super) struct Piece {
    mesh: Mesh,
    /// The skin's joints that it uses, each with the corners of the box round its vertices.
    joints: Vec<(u32, [Vec3A; 2])>,
}

/// A piece in one pose.
pub(crate) struct Bent<'a> {
    pub mesh: &'a Mesh,
    /// A part of [`SceneData::joints`].
    pub joints: Range<usize>,
    /// Holds every posed vertex.
    pub bounds: Bounds,
}

impl Rig {
    /// `None` for what only [`Deform::apply`] can do: normals that follow from the pose, more than
    /// four pulls on a vertex, and weights that would take a vertex outside its joints' boxes.
    pub fn new(rest: &Version<CheckedMesh>, deform: &Deform) -> Option<Self> {
        let (data, vertices) = (&rest.data, rest.data.positions.len());
        let each = deform.pulls.len().checked_div(vertices).filter(|&each| each > 0)?;
        let pulls = |vertex: u32| {
            deform.pulls[vertex as usize * each..][..each].iter().filter(|pull| pull.weight != 0.0)
        };
        let suits = |vertex: u32| {
            let total: f32 = pulls(vertex).map(|pull| pull.weight.abs()).sum();
            pulls(vertex).count() <= MOST_PULLS
                && pulls(vertex).all(|pull| pull.weight > 0.0)
                && (total - 1.0).abs() < 1e-3
        };
        if data.normals.is_empty() || !rest.valid || !(0..vertices as u32).all(suits) {
            return None;
        }
        let (mut pieces, mut cut) = (Vec::new(), Cut::default());
        for triangle in data.triangles() {
            let wanted = triangle.iter().flat_map(|&vertex| pulls(vertex));
            let new = wanted.filter(|pull| cut.slot(pull.joint).is_none()).count();
            if cut.joints.len() + new > SceneData::MAX_JOINTS {
                pieces.push(std::mem::take(&mut cut).finish(data)?);
            }
            triangle.into_iter().for_each(|vertex| cut.add(vertex, data, pulls(vertex)));
        }
        pieces.push(cut.finish(data)?);
        Some(Self { revision: rest.revision, pieces })
    }
}

impl Piece {
    /// Appends its own of the skin's `joints` to `posed`.
    pub fn bend(&self, joints: &[Mat4], posed: &mut Vec<Joint>) -> Bent<'_> {
        let (start, mut min, mut max) = (posed.len(), Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        posed.extend(self.joints.iter().map(|&(joint, [low, high])| {
            let matrix = joints[joint as usize];
            let center = matrix.transform_point3a((low + high) / 2.0);
            let reach = Mat3A::from_mat4(matrix).abs() * (high - low) / 2.0;
            (min, max) = (min.min(center - reach), max.max(center + reach));
            [0, 1, 2].map(|row| matrix.row(row).to_array())
        }));
        let bounds = Bounds { min: min.as_dvec3(), max: max.as_dvec3() };
        Bent { mesh: &self.mesh, joints: start..posed.len(), bounds }
    }
}

/// A piece while its triangles are gathered.
#[derive(Default)]
struct Cut {
    joints: Vec<(u32, [Vec3A; 2])>,
    /// From the mesh's vertex numbers to its own.
    numbers: FxHashMap<u32, u32>,
    /// Each vertex's number in the mesh, and its pulls by slot in `joints`.
    vertices: Vec<(usize, [Pull; MOST_PULLS])>,
    indices: Vec<u32>,
    most_pulls: usize,
}

impl Cut {
    fn slot(&self, joint: u32) -> Option<usize> {
        self.joints.iter().position(|own| own.0 == joint)
    }

    fn add<'a>(&mut self, vertex: u32, data: &MeshData, pulls: impl Iterator<Item = &'a Pull>) {
        let next = self.vertices.len() as u32;
        let number = *self.numbers.entry(vertex).or_insert(next);
        self.indices.push(number);
        if number != next {
            return;
        }
        let (position, mut own) =
            (Vec3A::from(data.positions[vertex as usize]), [Pull::default(); MOST_PULLS]);
        for (i, pull) in pulls.enumerate() {
            let slot = self.slot(pull.joint).unwrap_or_else(|| {
                self.joints.push((pull.joint, [Vec3A::INFINITY, Vec3A::NEG_INFINITY]));
                self.joints.len() - 1
            });
            let [low, high] = &mut self.joints[slot].1;
            if position.is_finite() {
                (*low, *high) = (low.min(position), high.max(position));
            }
            own[i] = Pull { joint: slot as u32, ..*pull };
            self.most_pulls = self.most_pulls.max(i + 1);
        }
        self.vertices.push((vertex as usize, own));
    }

    fn finish(self, data: &MeshData) -> Option<Piece> {
        let attribute = |name: &str, number: fn(&Pull) -> f32| Attribute {
            name: name.into(),
            components: self.most_pulls,
            values: (self.vertices.iter())
                .flat_map(|(_, pulls)| pulls[..self.most_pulls].iter().map(number))
                .collect(),
        };
        let attributes = vec![
            attribute("joints", |pull| pull.joint as f32),
            attribute("weights", |pull| pull.weight),
        ];
        let data = MeshData {
            positions: self.gather(&data.positions),
            normals: self.gather(&data.normals),
            tangents: self.gather(&data.tangents),
            colors: self.gather(&data.colors),
            uvs: self.gather(&data.uvs),
            second_uvs: self.gather(&data.second_uvs),
            indices: self.indices,
            attributes,
            ..MeshData::default()
        };
        let finite = self.joints.iter().all(|(_, [low, _])| low.is_finite());
        Some(Piece { mesh: data.build().ok().filter(|_| finite)?, joints: self.joints })
    }

    /// Its vertices' entries of `array`, or none if that is empty.
    fn gather<T: Copy>(&self, array: &[T]) -> Vec<T> {
        self.vertices.iter().filter_map(|&(vertex, _)| array.get(vertex).copied()).collect()
    }
}
