//! 3D arrays, and the boxes that they fill.

use crate::{Bounds, Error, Filter, Point, Result, Scalar, xyz};
use glam::{DAffine3, DMat3, DVec3};

/// The box that a 3D array fills. It converts from two corners or from [`Bounds`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extent3 {
    /// The outer corner of the array's first cell.
    pub start: DVec3,
    /// The outer corner of its last. Where that is less than `start`, the axis runs backwards.
    pub end: DVec3,
}

impl<P: Point<3>> From<[P; 2]> for Extent3 {
    fn from([start, end]: [P; 2]) -> Self {
        Self { start: xyz(start), end: xyz(end) }
    }
}

impl From<Bounds> for Extent3 {
    fn from(bounds: Bounds) -> Self {
        Self { start: bounds.min, end: bounds.max }
    }
}

impl Extent3 {
    /// Returns the same box, with its corners in order.
    pub fn bounds(self) -> Bounds {
        Bounds::between(self.start, self.end)
    }

    /// Returns an error unless the corners are finite, and differ along every axis. The error is
    /// for the `bounds` of `call`.
    pub fn validate(self, call: &str) -> Result<()> {
        let Self { start, end } = self;
        if (end - start).to_array().iter().all(|side| side.is_normal()) {
            return Ok(());
        }
        let problem =
            format!("expected two finite corners that differ in x, y and z, got {start} and {end}");
        Err(Error::argument(format!("{call}: bounds"), problem))
    }
}

/// A borrowed 3D array of values. Each value belongs to the centre of its cell.
///
/// ```
/// # use glisk_paint::*;
/// let grid = Grid3::new(&[0.0, 10.0], [2, 1, 1]);
/// assert_eq!(grid.value_at([2.0, 0.5, 0.5], [[0, 0, 0], [4, 1, 1]]), Some(5.0));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Grid3<'a, T> {
    /// The values.
    pub values: &'a [T],
    /// The number of cells along x, y and z.
    pub size: [usize; 3],
    /// The axes in the order of `values`, from the one that changes fastest: 0 is x and 2 is z.
    pub order: [usize; 3],
}

impl<'a, T: Scalar> Grid3<'a, T> {
    /// Creates a grid in which x changes fastest and z slowest, as in `a[z][y][x]`.
    pub fn new(values: &'a [T], size: [usize; 3]) -> Self {
        Self { values, size, order: [0, 1, 2] }
    }

    /// Sets [`order`](Self::order). For `a[x][y][z]` it is `[2, 1, 0]`.
    pub fn with_order(self, order: [usize; 3]) -> Self {
        Self { order, ..self }
    }

    /// Returns an error unless there is exactly one value for each cell, and there are some. The
    /// error refers to the grid as `name`.
    pub fn validate(&self, name: &str) -> Result<()> {
        let ([x, y, z], length) = (self.size, self.values.len());
        let cells = (x as u128 * y as u128).saturating_mul(z as u128);
        let problem = if !(0..3).all(|axis| self.order.contains(&axis)) {
            format!("the order must hold each of 0, 1 and 2, got {:?}", self.order)
        } else if cells == 0 {
            format!("a size of {x} x {y} x {z} has no cells")
        } else if cells != length as u128 {
            format!("a size of {x} x {y} x {z} needs {cells} values, got {length}")
        } else {
            return Ok(());
        };
        Err(Error::argument(name, problem))
    }

    /// Returns the interpolated value at `point`, when the grid fills `bounds`. It is `None` outside
    /// them, or if the grid is not valid.
    pub fn value_at(&self, point: impl Point<3>, bounds: impl Into<Extent3>) -> Option<f64> {
        self.validate("").ok()?;
        let Extent3 { start, end } = bounds.into();
        let share = (xyz(point) - start) / (end - start);
        (share.cmpge(DVec3::ZERO) & share.cmple(DVec3::ONE))
            .all()
            .then(|| self.sample(share * xyz(self.size), Filter::Linear))
    }

    /// The size in the order of the values. The grid must be valid.
    pub(crate) fn stored_size(&self) -> [usize; 3] {
        self.order.map(|axis| self.size[axis])
    }

    /// How far apart in `values` neighbours along x, y and z are.
    #[inline(always)]
    fn strides(&self) -> [usize; 3] {
        let ([first, second, third], mut strides) = (self.order, [1; 3]);
        strides[second] = self.size[first];
        strides[third] = self.size[first] * self.size[second];
        strides
    }

    /// The value at a position in cells, from 0 to `size`. The grid must be valid. Beyond the outer
    /// cells' centres it is constant, and a cell that is NaN does not affect its neighbours.
    #[doc(hidden)]
    #[inline]
    pub fn sample(&self, cell: DVec3, filter: Filter) -> f64 {
        let centered = (cell - 0.5).max(DVec3::ZERO).min(xyz(self.size) - 1.0);
        let (strides, low) = (self.strides(), centered.to_array().map(|it| it as usize));
        let weight = centered - xyz(low);
        let first = low[0] * strides[0] + low[1] * strides[1] + low[2] * strides[2];
        let [x, y, z] = [0, 1, 2].map(|axis| if weight[axis] > 0.0 { strides[axis] } else { 0 });
        let nearest = weight.cmpge(DVec3::splat(0.5)).bitmask() as usize;
        let offsets = [0, x, y, x + y, z, x + z, y + z, x + y + z];
        if filter == Filter::Nearest {
            return self.values[first + offsets[nearest]].to_f64();
        }
        let corners = offsets.map(|offset| self.values[first + offset].to_f64());
        match trilinear(corners, weight) {
            value if value.is_finite() => value,
            _ if !corners[nearest].is_finite() => corners[nearest],
            _ => {
                let finite = corners.map(|value| if value.is_finite() { value } else { 0.0 });
                let counted = corners.map(|value| f64::from(u8::from(value.is_finite())));
                trilinear(finite, weight) / trilinear(counted, weight)
            }
        }
    }
}

#[inline(always)]
fn trilinear(corners: [f64; 8], weight: DVec3) -> f64 {
    let lerp = |a: f64, b: f64, weight: f64| a + (b - a) * weight;
    let [a, b, c, d] = std::array::from_fn(|i| lerp(corners[i], corners[i + 4], weight.z));
    lerp(lerp(a, c, weight.y), lerp(b, d, weight.y), weight.x)
}

/// From positions in the cells of an array, in the order of its values, to `extent`. `stored_size`
/// is in that order too.
pub(crate) fn placement(stored_size: [usize; 3], order: [usize; 3], extent: Extent3) -> DAffine3 {
    let sides = extent.end - extent.start;
    let [x, y, z] = [0, 1, 2].map(|i| DVec3::AXES[order[i]] * sides / stored_size[i] as f64);
    DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z), extent.start)
}
