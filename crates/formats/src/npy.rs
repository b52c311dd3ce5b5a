//! NumPy's `.npy` arrays.

use crate::number::Number;
use crate::{Load, Parsed};
use glisk_paint::{Error, Result};
use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use std::path::Path;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// The numbers of a `.npy` file, of any real type, byte order and memory order.
///
/// ```no_run
/// # use glisk_formats::{Array, Load};
/// let pressure = Array::load("pressure.npy")?;
/// let (rows, columns) = (pressure.shape[0], pressure.shape[1]);
/// # Ok::<(), glisk_paint::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Array {
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// The numbers, in row-major order: the last axis varies fastest.
    pub values: Vec<f64>,
}

impl Load for Array {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        parse(bytes).map_err(|problem| Error::format(path, problem))
    }
}

pub(crate) fn parse(bytes: &[u8]) -> Parsed<Array> {
    let (header, data) = header(bytes)?;
    let dtype = header.dtype();
    let Some((number, big_endian)) = number_type(&dtype) else {
        let dtype = dtype.descr();
        return Err(format!(
            "the dtype {dtype} is not a real number of up to 64 bits; convert with .astype(float)"
        ));
    };
    let shape: Vec<usize> = header.shape().iter().map(|&length| length as usize).collect();
    let size = number.size();
    if header.len() > (data.len() / size) as u64 {
        return Err(format!(
            "truncated at offset {}: the shape {shape:?} needs {} numbers, and there are {}",
            bytes.len(),
            header.len(),
            data.len() / size
        ));
    }
    let (data, order) = (&data[..header.len() as usize * size], header.order());
    // The usual types each get a loop of their own, which converts several numbers at a time.
    macro_rules! read_as {
        ($($usual:path),*) => {
            match (number, big_endian) {
                $(($usual, false) => row_major(data, &shape, order, || ($usual, false)),)*
                other => row_major(data, &shape, order, || other),
            }
        };
    }
    let values = read_as!(Number::F32, Number::F64, Number::U8, Number::I32, Number::I64);
    Ok(Array { shape, values })
}

/// `form` gives the numbers' type, and whether they are big-endian.
fn row_major(
    data: &[u8],
    shape: &[usize],
    order: Order,
    form: impl Fn() -> (Number, bool),
) -> Vec<f64> {
    let (size, read) = (form().0.size(), |bytes| form().0.read(bytes, form().1));
    let (Order::Fortran, [outer @ .., columns], false) = (order, shape, data.is_empty()) else {
        return data.chunks_exact(size).map(read).collect();
    };
    let mut values = Vec::with_capacity(data.len() / size);
    let column_bytes = data.len() / columns;
    for row in 0..column_bytes / size {
        let (first, _) = outer.iter().rfold((0, row), |(first, rest), &length| {
            (first * length + rest % length, rest / length)
        });
        values.extend(data.chunks_exact(column_bytes).map(|column| read(&column[first * size..])));
    }
    values
}

/// Splits a file into its header and its data.
fn header(bytes: &[u8]) -> Parsed<(NpyHeader, &[u8])> {
    let (start, length) = match bytes.strip_prefix(MAGIC) {
        Some([1, _, a, b, ..]) => (10, u32::from_le_bytes([*a, *b, 0, 0])),
        Some([_, _, a, b, c, d, ..]) => (12, u32::from_le_bytes([*a, *b, *c, *d])),
        _ if bytes.starts_with(b"PK") => {
            return Err("is an .npz archive; write one array with numpy.save".into());
        }
        _ => return Err("expected a .npy file, as numpy.save writes".into()),
    };
    let Some(text) = bytes[start..].get(..length as usize) else {
        return Err(format!("truncated at offset {}, inside the header", bytes.len()));
    };
    // npyz takes time exponential in the nesting, and multiplies the lengths unchecked.
    if text.iter().filter(|byte| b"([{".contains(byte)).count() > 2 {
        return Err("the header describes records; save a plain array of numbers".into());
    }
    let product = String::from_utf8_lossy(text)
        .split(|letter: char| !letter.is_ascii_digit())
        .filter_map(|digits| digits.parse::<f64>().ok())
        .fold(1.0, |product, length| product * length.max(1.0));
    if product > 1e15 {
        return Err("the header's shape is larger than the file".into());
    }
    let (head, data) = bytes.split_at(start + text.len());
    let mut head = head.to_vec();
    // NumPy reads both: Python 2's `3L`, and `=` for the byte order of today's machines.
    for at in start + 1..head.len() {
        match (head[at - 1], head[at]) {
            (b'0'..=b'9', b'L') => head[at] = b' ',
            (b'\'' | b'"', b'=') => head[at] = b'<',
            _ => {}
        }
    }
    let header = NpyHeader::from_reader(&head[..]).map_err(|error| {
        format!("damaged header: {}", error.to_string().lines().next().unwrap_or_default())
    })?;
    Ok((header, data))
}

fn number_type(dtype: &DType) -> Option<(Number, bool)> {
    let DType::Plain(plain) = dtype else { return None };
    let number = match (plain.type_char(), plain.size_field()) {
        (TypeChar::Bool | TypeChar::Uint, 1) => Number::U8,
        (TypeChar::Uint, 2) => Number::U16,
        (TypeChar::Uint, 4) => Number::U32,
        (TypeChar::Uint, 8) => Number::U64,
        (TypeChar::Int, 1) => Number::I8,
        (TypeChar::Int, 2) => Number::I16,
        (TypeChar::Int, 4) => Number::I32,
        (TypeChar::Int, 8) => Number::I64,
        (TypeChar::Float, 2) => Number::F16,
        (TypeChar::Float, 4) => Number::F32,
        (TypeChar::Float, 8) => Number::F64,
        _ => return None,
    };
    Some((number, plain.endianness() == Endianness::Big))
}
