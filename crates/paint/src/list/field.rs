//! Scalar fields.

use super::{Array, ScaleSnapshot};
use crate::{Color, Filter};
use glam::{DAffine2, DVec2};

/// The visible part of a scalar field. Its edges are hard if [`snapped`](super::snapped) says so.
#[derive(Clone, Debug)]
pub struct FieldDraw {
    /// One float for each cell, row by row.
    pub cells: Array,
    /// The number of columns and rows.
    pub size: [usize; 2],
    /// From cell coordinates (0 to `size`) to pixels.
    pub placement: DAffine2,
    /// How to read between cell centres.
    pub filter: Filter,
    /// What the floats mean.
    pub colors: FieldColors,
    /// Set if the cells are too fine to be sampled. See
    /// [`ConsumerLimits::fine_field`](super::ConsumerLimits::fine_field).
    pub averaging: Option<Averaging>,
}

/// How a field's colours are averaged into an image, which is drawn in its place.
#[derive(Clone, Copy, Debug)]
pub struct Averaging {
    /// How the columns and the rows are divided. The image has a texel for each pair of bins.
    pub bins: [Bins; 2],
    /// From the image's texels to pixels.
    pub placement: DAffine2,
    /// How to read between its texels.
    pub filter: Filter,
}

/// How one axis of a field is divided into bins. Positions along it are in cells.
#[derive(Clone, Copy, Debug)]
pub struct Bins {
    /// How many there are.
    pub count: usize,
    /// The boundary before bin `i` is at `start + step * i`, kept within `ends`.
    pub start: f64,
    /// The length of a bin.
    pub step: f64,
    /// Where the first bin starts and the last one ends.
    pub ends: [f64; 2],
    /// If true, a bin is the area-weighted mean of its cells' colours. If false, it is smaller than
    /// a cell, and has the field's colour at its centre.
    pub minified: bool,
}

impl Averaging {
    /// The image's width and height.
    pub fn size(&self) -> [usize; 2] {
        self.bins.map(|bins| bins.count)
    }
}

/// How a [`FieldDraw`]'s floats become colours.
#[derive(Clone, Debug)]
pub enum FieldColors {
    /// Each is a position in a colour map, whose ends are at 0 and 1.
    Mapped {
        /// The colour map. Its mapping is the identity.
        scale: ScaleSnapshot,
        /// The colour of masked cells.
        mask_color: Color,
        /// Whether any cell may be [`FieldDraw::NAN`] or [`FieldDraw::MASKED`].
        has_gaps: bool,
    },
    /// The four bytes of each are a premultiplied colour: the average of cells smaller than a pixel.
    Averaged {
        /// Whether every alpha is 255.
        opaque: bool,
    },
}

/// Every mapped cell is a finite number, so that a consumer can use ordinary comparisons.
impl FieldDraw {
    /// Positions in the colour map are clamped to plus or minus this.
    pub const LIMIT: f32 = 8000.0;
    /// The sentinel for a cell that is NaN.
    pub const NAN: f32 = -16_000.0;
    /// The sentinel for a masked cell.
    pub const MASKED: f32 = -30_000.0;
}

/// The width of a column and the height of a row in pixels, for a grid with that `placement`.
pub fn cell_pixels(placement: DAffine2) -> DVec2 {
    let axes = placement.matrix2;
    axes.determinant().abs() / DVec2::new(axes.y_axis.length(), axes.x_axis.length())
}
