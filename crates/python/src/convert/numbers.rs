//! Numbers in C order, lent by numpy or gathered here. numpy is several times slower at reading
//! lists, short strided rows and transposes.

use super::Object;
use numpy::ndarray::{ArrayView2, Axis, Ix2};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PyTuple};

pub enum Numbers<'py, T: Element> {
    Lent(PyReadonlyArrayDyn<'py, T>),
    Owned { values: Vec<T>, shape: Vec<usize> },
}

impl<T: Element + Copy + Default> Numbers<'_, T> {
    pub fn shape(&self) -> &[usize] {
        match self {
            Self::Lent(array) => array.shape(),
            Self::Owned { shape, .. } => shape,
        }
    }

    pub fn get(&self) -> &[T] {
        match self {
            Self::Lent(array) => array.as_slice().unwrap_or_default(),
            Self::Owned { values, .. } => values,
        }
    }

    /// A copy of a table of `S` that is not in C order. `None` for anything else.
    pub fn gather<S: Element + Copy>(array: &Object, convert: impl Fn(S) -> T) -> Option<Self> {
        let array = array.cast::<PyArrayDyn<S>>().ok()?;
        // Rust's views count strides in whole elements, and one of 0 could stand for any size.
        let regular = |stride: &isize| *stride != 0 && stride % size_of::<S>() as isize == 0;
        if array.is_c_contiguous() || !array.is_aligned() || !array.strides().iter().all(regular) {
            return None;
        }
        // numpy then makes the copy, and raises `MemoryError`.
        glisk::check_memory("", array.len(), size_of::<T>()).ok()?;
        let array = array.try_readonly().ok().filter(|array| array.ndim() == 2)?;
        let table = array.as_array().into_dimensionality::<Ix2>().ok()?;
        let [down, across] = [0, 1].map(|axis| table.stride_of(Axis(axis)).unsigned_abs());
        let values = match table.ncols() {
            2 => short_rows::<_, _, 2>(table, convert),
            3 => short_rows::<_, _, 3>(table, convert),
            _ if down < across => transposed(table, convert),
            _ => return None,
        };
        Some(Self::Owned { values, shape: array.shape().into() })
    }
}

fn short_rows<S: Copy, T, const N: usize>(
    table: ArrayView2<S>,
    convert: impl Fn(S) -> T,
) -> Vec<T> {
    assert_eq!(table.ncols(), N);
    let row = |row| std::array::from_fn::<T, N, _>(|column| convert(table[[row, column]]));
    (0..table.nrows()).map(row).collect::<Vec<_>>().into_flattened()
}

/// Works in tiles, so that each cache line is read and written once.
fn transposed<S: Copy, T: Copy + Default>(
    table: ArrayView2<S>,
    convert: impl Fn(S) -> T,
) -> Vec<T> {
    const TILE: usize = 16;
    let (rows, columns) = table.dim();
    let mut values = vec![T::default(); rows * columns];
    for top in (0..rows).step_by(TILE) {
        for left in (0..columns).step_by(TILE) {
            let (height, width) = (TILE.min(rows - top), TILE.min(columns - left));
            let mut tile = [[T::default(); TILE]; TILE];
            for x in 0..width {
                (0..height).for_each(|y| tile[y][x] = convert(table[[top + y, left + x]]));
            }
            for (y, row) in tile[..height].iter().enumerate() {
                let target = &mut values[(top + y) * columns + left..];
                match target.first_chunk_mut().filter(|_| width == TILE) {
                    Some(whole) => *whole = *row,
                    None => target[..width].copy_from_slice(&row[..width]),
                }
            }
        }
    }
    values
}

impl Numbers<'_, f64> {
    /// A list or tuple of plain numbers, or of equal rows of them, and whether all are integers.
    /// `None` for anything else.
    pub fn from_list(list: &Object) -> Option<(Self, bool)> {
        let (mut values, mut width, mut whole) = (Vec::new(), None, true);
        let mut push = |values: &mut Vec<f64>, item: &Object| {
            let number = number(item)?;
            whole &= !item.is_exact_instance_of::<PyFloat>();
            (values.len() < values.capacity() || values.try_reserve(1).is_ok())
                .then(|| values.push(number))
        };
        let length = each_item(list, |item| {
            if width.is_none() && push(&mut values, item).is_some() {
                return Some(());
            }
            // Rows cannot follow numbers.
            (width.is_some() || values.is_empty()).then_some(())?;
            let count = each_item(item, |item| push(&mut values, item))?;
            // A short list can repeat one long row beyond any memory.
            if width.is_none() {
                values.try_reserve_exact(count.checked_mul(list.len().ok()? - 1)?).ok()?;
            }
            (*width.get_or_insert(count) == count).then_some(())
        })?;
        Some((Self::Owned { values, shape: [length].into_iter().chain(width).collect() }, whole))
    }
}

/// Only exact types are read, so no Python code runs that could change a list meanwhile.
#[inline]
fn number(item: &Object) -> Option<f64> {
    match item.cast_exact::<PyFloat>() {
        Ok(float) => Some(float.value()),
        Err(_) => Some(item.cast_exact::<PyInt>().ok()?.extract::<i64>().ok()? as f64),
    }
}

/// How many items a list or tuple has, if `visit` takes them all.
#[inline]
fn each_item(items: &Object, mut visit: impl FnMut(&Object) -> Option<()>) -> Option<usize> {
    if let Ok(tuple) = items.cast_exact::<PyTuple>() {
        let mut items = tuple.iter_borrowed();
        let count = items.len();
        return items.try_for_each(|item| visit(&item)).map(|()| count);
    }
    let mut items = items.cast_exact::<PyList>().ok()?.iter();
    let count = items.len();
    items.try_for_each(|item| visit(&item)).map(|()| count)
}
