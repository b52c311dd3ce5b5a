//! Copies of a solid or a mesh in bulk, stored as arrays of only what differs among them.

use super::{Array, CheckedMesh, Floats, Instance, Solid, Version};
use crate::Color;
use glam::{Affine3A, Mat3A, U8Vec4, Vec3A, Vec4};
use std::{ops::Range, sync::Arc};

/// What an [`InstanceArray`] has copies of.
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Prototype {
    Solid(Solid),
    Mesh(Arc<Version<CheckedMesh>>),
}

/// The instances of one call.
#[derive(Clone, Debug)]
pub struct InstanceArray {
    /// What they are copies of.
    pub prototype: Prototype,
    /// How many there are.
    pub count: usize,
    /// Each one's first floats as an [`Instance`]: its origin, and with `has_axes` its axes.
    pub placements: Array,
    /// Whether each has its own axes, in place of those of `shared`.
    pub has_axes: bool,
    /// Each one's colour, with its four bytes stored as one float. It multiplies that of `shared`.
    pub colors: Option<Array>,
    /// Whether any of `colors` is translucent.
    pub translucent_colors: bool,
    /// The id of all of them, unless there are `ids`.
    pub id: u32,
    /// Each one's id, with its four bytes stored as one float.
    pub ids: Option<Array>,
    /// What they have in common.
    pub shared: Instance,
}

impl InstanceArray {
    /// The floats in a placement that has axes.
    pub const PLACEMENT_FLOATS: usize = 12;

    /// Whether any instance's colour is translucent.
    pub fn has_translucent_colors(&self) -> bool {
        self.translucent_colors || self.shared.color[3] < 1.0
    }

    /// Opens the arrays for reading. `inline` is what small ones refer to.
    pub fn read<'a>(&'a self, inline: &'a [f32]) -> InstanceReader<'a> {
        let colors = self.colors.as_ref().map(|colors| colors.floats(inline));
        InstanceReader { array: self, placements: self.placements.floats(inline), colors }
    }
}

/// Reads the instances of an [`InstanceArray`].
pub struct InstanceReader<'a> {
    array: &'a InstanceArray,
    placements: Floats<'a>,
    colors: Option<Floats<'a>>,
}

impl InstanceReader<'_> {
    /// Calls `visit` with the transform to view space and the colour of each instance in `range`.
    #[inline(always)]
    pub fn for_each(&self, range: Range<usize>, mut visit: impl FnMut(Affine3A, [f32; 4])) {
        let shared = self.array.shared;
        let colors: &[Color] = bytemuck::cast_slice(self.colors.as_deref().unwrap_or_default());
        let color = |index: usize| match colors.get(index) {
            Some(own) => U8Vec4::from(own.to_array()).as_vec4() * Vec4::from(shared.color) / 255.0,
            None => shared.color.into(),
        };
        if self.array.has_axes {
            let placements = self.placements.as_chunks::<{ InstanceArray::PLACEMENT_FLOATS }>().0;
            for (index, placement) in range.clone().zip(&placements[range]) {
                let load = |first: usize| Vec3A::from_vec4(Vec4::from_slice(&placement[first..]));
                let matrix3 =
                    Mat3A::from_cols(load(3), load(6), Vec3A::from_slice(&placement[9..]));
                visit(Affine3A { matrix3, translation: load(0) }, color(index).into());
            }
        } else {
            let matrix3 = shared.to_view().matrix3;
            for (index, &origin) in range.clone().zip(&self.placements.as_chunks().0[range]) {
                let to_view = Affine3A { matrix3, translation: Vec3A::from_array(origin) };
                visit(to_view, color(index).into());
            }
        }
    }
}
