//! Marks, which are points, lines, arrows, spheres or cylinders in bulk, and the colour scales
//! that they share with fields and meshes.

use super::{Array, Mapping, TextureSnapshot};
use crate::{Bounds, Color, ColorScale, Size};
use glam::DVec3;

/// The length and width of an arrow's head, in stroke widths. [`ARROW_HEAD_PIXELS`] is added to both.
pub const ARROW_HEAD_WIDTHS: [f64; 2] = [3.0, 2.5];
/// Added to an arrow head's length and width, so that a thin arrow's head is still visible.
pub const ARROW_HEAD_PIXELS: f64 = 3.0;

/// A [`ColorScale`] as it was when drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct ScaleSnapshot {
    /// The colour map, as one row of texels.
    pub colormap: TextureSnapshot,
    /// From the stored values to positions in the colour map, 0 to 1.
    pub mapping: Mapping,
    /// The colour of NaN.
    pub nan_color: Color,
}

impl ScaleSnapshot {
    pub(crate) fn new(scale: &ColorScale, mapping: Mapping) -> Self {
        Self { colormap: scale.map.texture().into(), mapping, nan_color: scale.nan_color }
    }

    /// The colour of a stored value.
    pub fn color(&self, value: f32) -> Color {
        match self.mapping.fraction(value.into()) {
            fraction if fraction.is_nan() || value == NAN_VALUE => self.nan_color,
            fraction => {
                self.colormap.data.with_pixels(|map| map[usize::from((fraction * 256.0) as u8)])
            }
        }
    }
}

/// The sentinel for NaN among the values that colour marks and meshes.
pub const NAN_VALUE: f32 = -3e38;

/// The greatest magnitude of any other value.
pub const MAX_VALUE: f32 = 1e38;

/// Makes `value` finite: NaN becomes [`NAN_VALUE`], and anything else stays far above that.
#[inline(always)]
pub fn sanitize_value(value: f32) -> f32 {
    if value.is_nan() { NAN_VALUE } else { value.clamp(-MAX_VALUE, MAX_VALUE) }
}

/// What a [`MarksDraw`] draws at each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MarkKind {
    /// An unlit disc.
    Point,
    /// A line to the matching end.
    Line,
    /// An arrow to the matching end.
    Arrow,
    /// A lit sphere.
    Sphere,
    /// A lit cylinder to the matching end.
    Cylinder,
}

impl MarkKind {
    /// Whether it is a lit 3D solid, whose size is in world units.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Sphere | Self::Cylinder)
    }
}

/// Many marks of one kind.
#[derive(Clone, Debug)]
pub struct MarksDraw {
    /// What each one is.
    pub kind: MarkKind,
    /// How many there are.
    pub count: usize,
    /// The number of floats in a position: 2 or 3.
    pub dimensions: usize,
    /// Was subtracted from every position, to keep its precision in `f32`. The transform that
    /// comes with the marks in a list adds it back.
    pub origin: DVec3,
    /// The bounding box of the stored positions. Empty for 2D marks that are not retained.
    pub bounds: Bounds,
    /// The positions, or the starts of lines, arrows and cylinders.
    pub starts: Array,
    /// The ends of lines, arrows and cylinders.
    pub ends: Option<Array>,
    /// Each mark's radius or width, as a multiple of `size`.
    pub sizes: Option<Array>,
    /// The greatest of `sizes`, or 1 if there are none.
    pub max_size: f32,
    /// The radius or width, in device pixels, or in a scene possibly in the units of view space.
    /// Never `None` in a list.
    pub size: Option<Size>,
    /// Each mark's colour, with its red, green, blue and alpha bytes stored as one float.
    pub colors: Option<Array>,
    /// Whether any of `colors` is translucent.
    pub translucent_colors: bool,
    /// Each mark's value, which `scale` colours.
    pub values: Option<Array>,
    /// How to colour `values`.
    pub scale: Option<ScaleSnapshot>,
    /// Multiplies every mark's colour.
    pub color: Color,
    /// The id of every mark, unless there are `ids`.
    pub id: u32,
    /// Each mark's id, with its four bytes stored as one float.
    pub ids: Option<Array>,
}

impl MarksDraw {
    /// Whether any mark's colour may be translucent.
    pub fn has_translucent_colors(&self) -> bool {
        let in_colormap = self.scale.as_ref().is_some_and(|scale| !scale.colormap.data.is_opaque());
        self.color.a < 255 || self.translucent_colors || in_colormap
    }

    /// The position at `index` of `floats`, which is the data of `starts` or `ends`.
    #[inline]
    pub fn position(&self, floats: &[f32], index: usize) -> DVec3 {
        let point = &floats[index * self.dimensions..][..self.dimensions];
        DVec3::new(point[0].into(), point[1].into(), point.get(2).map_or(0.0, |&z| z.into()))
    }
}
