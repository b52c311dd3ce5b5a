//! Volumes in a scene.

use super::{Mapping, Voxels};
use crate::{Bounds, Color, Filter, VolumeMode, xyz};
use glam::{DAffine3, DVec3, DVec4};

/// A 3D array that light passes through. Positions in its cells run from 0 to its size.
#[derive(Clone, Debug)]
pub struct VolumeDraw {
    /// Its values.
    pub voxels: Voxels,
    /// From its cells to view space.
    pub placement: DAffine3,
    /// From a voxel plus `bias` to a position in `transfer`, 0 to 1.
    pub mapping: Mapping,
    /// See `mapping`.
    pub bias: f64,
    /// What each value looks like.
    pub transfer: Box<TransferFunction>,
    /// A cell's sides, as shares of the thickness that has the transfer function's opacity.
    pub cell_thickness: DVec3,
    /// A position `p` in cells is cut away if `dot(plane, (p, 1)) > 0` for any of these.
    pub clip_planes: Vec<DVec4>,
    /// How the values along a ray are combined.
    pub mode: VolumeMode,
    /// The greatest distance between samples along a ray, in cells.
    pub step: f64,
    /// How to read between cell centres.
    pub filter: Filter,
    /// Whether the first light shades it, by the gradient of its values.
    pub lit: bool,
}

impl VolumeDraw {
    /// The most planes that can clip a volume.
    pub const MAX_CLIP_PLANES: usize = 6;

    /// Its corners in view space, in the order of [`Bounds::corners`].
    pub fn corners(&self) -> [DVec3; 8] {
        let cells = Bounds { min: DVec3::ZERO, max: xyz(self.voxels.size) };
        cells.corners().map(|corner| self.placement.transform_point3(corner))
    }

    /// The least and greatest distance of its corners in front of the eye.
    pub fn depth(&self) -> [f64; 2] {
        let bounds = Bounds::around(self.corners());
        [-bounds.max.z, -bounds.min.z]
    }
}

/// A colour and an opacity for each of equal parts of a colour scale.
#[derive(Clone, Debug, PartialEq)]
pub struct TransferFunction {
    /// The colours. Their alpha is already in `opacities`.
    pub colors: [Color; Self::ENTRIES],
    /// From 0 to 1.
    pub opacities: [f32; Self::ENTRIES],
}

impl TransferFunction {
    /// The number of parts.
    pub const ENTRIES: usize = 256;
}
