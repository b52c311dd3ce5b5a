//! Converts 3D arrays. They are large, so each common element type is borrowed as it is, in
//! whichever order its axes lie in memory.

use super::array::{Array, contiguous, is_masked, real_array, slice, wrong_shape};
use super::{Convert, Object};
use crate::error::raise;
use glisk::glam::DVec3;
use glisk::{Extent3, Grid3, Scalar, Volume};
use numpy::prelude::*;
use numpy::{Element, PyReadonlyArrayDyn};
use pyo3::prelude::*;

/// An array `a[z, y, x]`, transposed so that its last axis has the least stride.
pub struct Array3<'py> {
    array: Array<'py>,
    /// As in `Grid3`.
    pub size: [usize; 3],
    order: [usize; 3],
    /// Whether the original elements were integers or booleans.
    pub is_integer: bool,
}

impl<'py> Convert<'py> for Array3<'py> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let mut array = real_array(value, name)?;
        let size = match *array.shape() {
            [z, y, x] if x.min(y).min(z) > 0 => [x, y, z],
            ref shape => return Err(wrong_shape(name, "(nz, ny, nx), with no side of 0", shape)),
        };
        Volume::check_cell_count(array.len()).map_err(raise)?;
        let is_integer = array.dtype().kind() != b'f';
        if is_masked(&array)? {
            let floats = if array.dtype().itemsize() <= 4 { "f4" } else { "f8" };
            let floats = array.call_method1("astype", (floats,))?;
            array = floats.call_method1("filled", (f64::NAN,))?.cast_into()?;
        }
        let mut order = [0, 1, 2];
        order.sort_by_key(|&axis| array.strides()[2 - axis].unsigned_abs());
        let axes = (2 - order[2], 2 - order[1], 2 - order[0]);
        Ok(Self {
            array: array.call_method1("transpose", axes)?.cast_into()?,
            size,
            order,
            is_integer,
        })
    }
}

/// An [`Array3`]'s elements, as `T`.
pub struct Typed<'py, T: Element> {
    values: PyReadonlyArrayDyn<'py, T>,
    size: [usize; 3],
    order: [usize; 3],
}

impl<T: Element + Scalar> Typed<'_, T> {
    pub fn grid(&self) -> Grid3<'_, T> {
        Grid3::new(slice(&self.values), self.size).with_order(self.order)
    }
}

impl<'py> Array3<'py> {
    /// Numpy's letter for the kind of element, and its size in bytes.
    pub fn element(&self) -> (u8, usize) {
        (self.array.dtype().kind(), self.array.dtype().itemsize())
    }

    pub fn typed<T: Element>(&self) -> PyResult<Typed<'py, T>> {
        let array = match self.element() {
            (b'b', _) => self.array.call_method1("view", ("u1",))?,
            _ => self.array.clone().into_any(),
        };
        Ok(Typed { values: contiguous(&array)?, size: self.size, order: self.order })
    }

    /// Raises `ValueError` for this array's `name`, unless it has the shape of `other`.
    pub fn check_like(&self, other: &Self, name: &str) -> PyResult<()> {
        let [shape, expected] = [self.size, other.size].map(|[x, y, z]| [z, y, x]);
        let error = || wrong_shape(name, &super::shape_text(&expected), &shape);
        (shape == expected).then_some(()).ok_or_else(error)
    }
}

/// Runs `$body` with `$grid` as a `Grid3` of the type that suits an [`Array3`].
macro_rules! with_grid {
    ($array:expr, $grid:ident => $body:expr) => {
        with_grid!($array, $grid => $body; (b'b' | b'u', 1) u8, (b'i', 1) i8, (b'u', 2) u16,
            (b'i', 2) i16, (b'i', 4) i32, (b'u', 4) u32, (b'i', 8) i64, (b'f', ..=4) f32, _ f64)
    };
    ($array:expr, $grid:ident => $body:expr; $($element:tt $type:ty),*) => {
        match $array.element() {
            $($element => {
                let typed = $array.typed::<$type>()?;
                let $grid = typed.grid();
                $body
            })*
        }
    };
}
pub(crate) use with_grid;

/// Accepts two corners.
impl Convert<'_> for Extent3 {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        let expected = "two corners, ((x0, y0, z0), (x1, y1, z1))";
        let corners = <(DVec3, DVec3)>::convert(value, name);
        let (start, end) = corners.map_err(|it| super::name_argument(it, name, expected, value))?;
        Ok(Self { start, end })
    }
}
