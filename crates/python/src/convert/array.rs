//! Converts array-like arguments. C-ordered float32 and float64 arrays are borrowed without a copy,
//! and everything else is copied into one of those two types.

use super::numbers::Numbers;
use super::{Convert, Object, name_argument, shape_text, wrong_type, wrong_value};
use crate::error::check_memory;
use glisk::{Filter, Grid};
use glisk_core::parallel;
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArray};
use pyo3::exceptions::PyValueError;
use pyo3::{intern, prelude::*, sync::PyOnceLock};

pub type Array<'py> = Bound<'py, PyUntypedArray>;

pub fn numpy(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static NUMPY: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    Ok(NUMPY.get_or_try_init(py, || py.import("numpy").map(Bound::unbind))?.bind(py))
}

/// Converts anything that numpy can read as real numbers to an array. A masked array keeps its
/// mask.
pub fn real_array<'py>(value: &Object<'py>, name: &str) -> PyResult<Array<'py>> {
    let (py, expected) = (value.py(), "an array of real numbers");
    let array = match value.cast::<PyUntypedArray>() {
        Ok(array) => array.clone(),
        Err(_) => (numpy(py)?
            .call_method1(intern!(py, "asanyarray"), (super::gpu::to_cpu(value)?,)))
        .map_err(|error| name_argument(error, name, expected, value))?
        .cast_into()?,
    };
    match array.dtype().kind() {
        b'b' | b'i' | b'u' | b'f' => Ok(array),
        _ if array.ndim() == 0 => Err(wrong_type(name, expected, value)),
        // A list with None in it, or a nullable column, comes as objects.
        b'O' => super::tables("real_numbers", &array)?
            .cast_into()
            .map_err(|_| wrong_type(name, expected, &array)),
        _ => Err(wrong_type(name, expected, &array)),
    }
}

pub fn is_masked(array: &Array) -> PyResult<bool> {
    let plain = array.is_exact_instance_of::<PyUntypedArray>();
    Ok(!plain && array.is_instance(&numpy(array.py())?.getattr("ma")?.getattr("MaskedArray")?)?)
}

/// Returns `array` as a C-ordered, aligned array of `T`, copying it only if necessary.
pub fn contiguous<'py, T: Element>(array: &Object<'py>) -> PyResult<PyReadonlyArrayDyn<'py, T>> {
    let py = array.py();
    if let Ok(typed) = array.cast::<PyArrayDyn<T>>()
        && typed.is_c_contiguous()
        && typed.is_aligned()
    {
        return Ok(typed.try_readonly()?);
    }
    let copy = numpy(py)?.call_method1(intern!(py, "require"), (array, T::get_dtype(py), "CAE"))?;
    Ok(copy.cast_into::<PyArrayDyn<T>>()?.try_readonly()?)
}

pub fn slice<'a, T: Element>(array: &'a PyReadonlyArrayDyn<T>) -> &'a [T] {
    array.as_slice().unwrap_or_default()
}

/// Holds either the `f32` or the `f64` form of some data.
pub enum Either<A, B> {
    F32(A),
    F64(B),
}

/// Runs `$body` on whichever precision an [`Either`] holds.
macro_rules! either {
    ($either:expr, $held:pat => $body:expr) => {
        match $either {
            $crate::convert::Either::F32($held) => $body,
            $crate::convert::Either::F64($held) => $body,
        }
    };
}
pub(crate) use either;

/// A float array of any shape. Masked elements have been replaced by NaN.
pub struct Floats<'py>(
    Either<Numbers<'py, f32>, Numbers<'py, f64>>,
    /// Whether the original elements were integers or booleans.
    bool,
);

impl<'py> Convert<'py> for Floats<'py> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        if let Some((numbers, is_integer)) = Numbers::from_list(value) {
            return Ok(Self(Either::F64(numbers), is_integer));
        }
        let array = real_array(value, name)?;
        let dtype = array.dtype();
        let is_integer = dtype.kind() != b'f';
        let fits_f32 = dtype.itemsize() <= if is_integer { 2 } else { 4 };
        let array = if is_masked(&array)? {
            let floats = array.call_method1("astype", (if fits_f32 { "f4" } else { "f8" },))?;
            floats.call_method1("filled", (f64::NAN,))?
        } else {
            array.into_any()
        };
        if fits_f32 {
            let gathered = Numbers::gather(&array, |number: f32| number);
            let numbers = gathered.map_or_else(|| contiguous(&array).map(Numbers::Borrowed), Ok)?;
            return Ok(Self(Either::F32(numbers), is_integer));
        }
        let gathered = Numbers::gather(&array, |number: f64| number)
            .or_else(|| Numbers::gather(&array, |number: i64| number as f64));
        let numbers = gathered.map_or_else(|| contiguous(&array).map(Numbers::Borrowed), Ok)?;
        Ok(Self(Either::F64(numbers), is_integer))
    }
}

impl<'py> Floats<'py> {
    pub fn shape(&self) -> &[usize] {
        either!(&self.0, array => array.shape())
    }

    pub fn count(&self) -> usize {
        self.shape().iter().product()
    }

    pub fn default_filter(&self) -> Filter {
        default_filter(self.1)
    }

    pub fn get(&self, index: usize) -> f64 {
        either!(self.flat(), numbers => glisk::Scalar::to_f64(numbers[index]))
    }

    pub fn flat(&self) -> Either<&[f32], &[f64]> {
        self.view(|numbers| numbers, |numbers| numbers)
    }

    /// Returns the elements in groups of `N`, ignoring the shape.
    pub fn rows<const N: usize>(&self) -> Either<&[[f32; N]], &[[f64; N]]> {
        self.view(|numbers| numbers.as_chunks().0, |numbers| numbers.as_chunks().0)
    }

    fn view<'a, A, B>(
        &'a self,
        from_f32: impl FnOnce(&'a [f32]) -> A,
        from_f64: impl FnOnce(&'a [f64]) -> B,
    ) -> Either<A, B> {
        match &self.0 {
            Either::F32(array) => Either::F32(from_f32(array.get())),
            Either::F64(array) => Either::F64(from_f64(array.get())),
        }
    }

    /// Raises `ValueError` unless `fits`. `shape` describes the expected shape, for the message.
    pub fn check_shape(&self, fits: bool, name: &str, shape: &str) -> PyResult<()> {
        fits.then_some(()).ok_or_else(|| wrong_shape(name, shape, self.shape()))
    }

    /// Returns both arrays as slices of the same type, widening one to `f64` if they differ. Raises
    /// unless their shapes match. `name` is the argument name of `other`.
    #[expect(clippy::type_complexity)]
    pub fn unify<'a>(
        &'a mut self,
        other: &'a mut Floats,
        name: &str,
    ) -> PyResult<Either<(&'a [f32], &'a [f32]), (&'a [f64], &'a [f64])>> {
        let empty = self.shape().contains(&0) && other.shape().contains(&0);
        if !empty && self.shape() != other.shape() {
            return Err(wrong_shape(name, &shape_text(self.shape()), other.shape()));
        }
        if matches!(self.0, Either::F32(_)) != matches!(other.0, Either::F32(_)) {
            self.widen(name)?;
            other.widen(name)?;
        }
        Ok(match (&self.0, &other.0) {
            (Either::F32(a), Either::F32(b)) => Either::F32((a.get(), b.get())),
            (Either::F64(a), Either::F64(b)) => Either::F64((a.get(), b.get())),
            _ => unreachable!("both were widened"),
        })
    }

    /// Stacks two arrays of the same shape along a new last axis, like `numpy.stack(..., axis=-1)`.
    pub fn stack(mut self, mut other: Floats, name: &str) -> PyResult<Self> {
        fn interleave<'py, T: Element + Copy + Default>(
            (a, b): (&[T], &[T]),
            shape: Vec<usize>,
        ) -> Numbers<'py, T> {
            let mut pairs = vec![[T::default(); 2]; a.len()];
            let length = parallel::part_length(a.len(), parallel::TASK_BYTES / size_of::<[T; 2]>());
            let parts = pairs.chunks_mut(length).zip(a.chunks(length).zip(b.chunks(length)));
            parallel::for_each(parts, |(pairs, (a, b))| {
                pairs.iter_mut().zip(a.iter().zip(b)).for_each(|(pair, (&a, &b))| *pair = [a, b]);
            });
            Numbers::Owned { values: pairs.into_flattened(), shape }
        }
        let shape = [self.shape(), &[2]].concat();
        let both = self.unify(&mut other, name)?;
        either!(both, (a, _) => check_memory(name, 2, size_of_val(a))?);
        let pairs = match both {
            Either::F32(both) => Either::F32(interleave(both, shape)),
            Either::F64(both) => Either::F64(interleave(both, shape)),
        };
        Ok(Self(pairs, false))
    }

    fn widen(&mut self, name: &str) -> PyResult<()> {
        if let Either::F32(_) = self.0 {
            let (values, shape) = (self.to_vec(name)?, self.shape().into());
            self.0 = Either::F64(Numbers::Owned { values, shape });
        }
        Ok(())
    }

    pub fn to_vec(&self, name: &str) -> PyResult<Vec<f64>> {
        check_memory(name, self.count(), 8)?;
        Ok(either!(self.flat(), all => all.iter().copied().map(glisk::Scalar::to_f64).collect()))
    }
}

/// Returns the filter that the Rust API defaults to for a grid of integers or of floats.
pub fn default_filter(is_integer: bool) -> Filter {
    if is_integer { Filter::for_grid_of::<i64>() } else { Filter::for_grid_of::<f64>() }
}

pub fn wrong_shape(name: &str, expected: &str, shape: &[usize]) -> PyErr {
    let shape = shape_text(shape);
    PyValueError::new_err(format!("{name}: expected shape {expected}, got shape {shape}"))
}

/// An array of shape `(n,)`.
pub struct Values<'py>(pub Floats<'py>);

impl<'py> Convert<'py> for Values<'py> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let numbers = Floats::convert(value, name)?;
        numbers.check_shape(numbers.shape().len() == 1, name, "(n,)").map(|()| Self(numbers))
    }
}

impl Values<'_> {
    pub fn get(&self) -> Either<&[f32], &[f64]> {
        self.0.flat()
    }

    pub fn count(&self) -> usize {
        self.0.shape()[0]
    }
}

/// An array of shape `(n, N)`, or an empty list.
pub struct Rows<'py, const N: usize>(pub Floats<'py>);

impl<'py, const N: usize> Convert<'py> for Rows<'py, N> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let numbers = Floats::convert(value, name)?;
        match *numbers.shape() {
            [_, columns] if columns == N => Ok(Self(numbers)),
            [0] => Ok(Self(numbers)),
            ref shape => Err(wrong_shape(name, &format!("(n, {N})"), shape)),
        }
    }
}

impl<const N: usize> Rows<'_, N> {
    pub fn get(&self) -> Either<&[[f32; N]], &[[f64; N]]> {
        self.0.rows()
    }

    pub fn count(&self) -> usize {
        self.0.shape()[0]
    }
}

/// An array of shape `(rows, columns)`.
pub struct Array2D<'py>(pub Floats<'py>);

impl<'py> Convert<'py> for Array2D<'py> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let numbers = Floats::convert(value, name)?;
        numbers
            .check_shape(numbers.shape().len() == 2, name, "(rows, columns)")
            .map(|()| Self(numbers))
    }
}

impl Array2D<'_> {
    /// Columns and rows.
    pub fn size(&self) -> [usize; 2] {
        [self.0.shape()[1], self.0.shape()[0]]
    }

    pub fn get(&self) -> Either<Grid<'_, f32>, Grid<'_, f64>> {
        let size = self.size();
        self.0.view(|values| Grid::new(values, size), |values| Grid::new(values, size))
    }
}

/// A boolean array that is true where the argument is not zero.
pub struct Mask<'py>(PyReadonlyArrayDyn<'py, bool>);

impl<'py> Convert<'py> for Mask<'py> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        // A numpy bool array may be a view of arbitrary bytes, but a Rust `bool` must be 0 or 1.
        let mut array = real_array(value, name)?.into_any();
        if array.cast::<PyArrayDyn<bool>>().is_ok() {
            array = array.call_method1("view", ("u1",))?;
        }
        contiguous(&numpy(value.py())?.call_method1("not_equal", (array, 0))?).map(Self)
    }
}

impl Mask<'_> {
    /// Returns the mask, if there is one. Raises unless it has the same shape as `numbers`.
    pub fn checked<'a>(mask: &'a Option<Self>, numbers: &Floats) -> PyResult<Option<&'a [bool]>> {
        match mask {
            Some(Self(mask)) if mask.shape() != numbers.shape() => {
                Err(wrong_shape("mask", &shape_text(numbers.shape()), mask.shape()))
            }
            _ => Ok(mask.as_ref().map(|mask| slice(&mask.0))),
        }
    }
}

/// Triangles' vertex indices, of shape `(n, 3)` or `(3 * n,)`.
pub enum Indices<'py> {
    Unsigned(Numbers<'py, u32>),
    /// Checked to have no negative element, so it can be read as `u32` without a copy.
    Signed(PyReadonlyArrayDyn<'py, i32>),
}

impl<'py> Convert<'py> for Indices<'py> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let array = real_array(value, name)?;
        if !matches!(*array.shape(), [_, 3]) && (array.ndim() != 1 || array.len() % 3 != 0) {
            return Err(wrong_shape(name, "(n, 3)", array.shape()));
        }
        if array.is_empty() || array.cast::<PyArrayDyn<u32>>().is_ok() {
            return contiguous(&array).map(Numbers::Borrowed).map(Self::Unsigned);
        }
        if array.cast::<PyArrayDyn<i32>>().is_ok() {
            let signed = contiguous::<i32>(&array)?;
            if slice(&signed).iter().fold(0, |bits, index| bits | index) >= 0 {
                return Ok(Self::Signed(signed));
            }
        } else if !matches!(array.dtype().kind(), b'i' | b'u') {
            return Err(wrong_type(name, "integers", &array));
        }
        let (wide, mut bits) = (contiguous::<i64>(&array)?, 0);
        check_memory(name, wide.len(), 4)?;
        let narrow = |&index: &i64| {
            bits |= index;
            index as u32
        };
        let values = slice(&wide).iter().map(narrow).collect();
        if u32::try_from(bits).is_ok() {
            return Ok(Self::Unsigned(Numbers::Owned { values, shape: wide.shape().into() }));
        }
        let end = if bits < 0 && array.dtype().kind() == b'i' { "min" } else { "max" };
        Err(wrong_value(name, "vertex numbers", &array.call_method0(end)?.call_method0("item")?))
    }
}

impl Indices<'_> {
    pub fn get(&self) -> &[u32] {
        match self {
            Self::Unsigned(numbers) => numbers.get(),
            Self::Signed(array) => bytemuck::cast_slice(slice(array)),
        }
    }
}
