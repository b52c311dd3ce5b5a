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
    let stored = data.chunks_exact(size).take(header.len() as usize);
    let stored = stored.map(|bytes| number.read(bytes, big_endian));
    if header.order() == Order::C {
        return Ok(Array { shape, values: stored.collect() });
    }
    let mut values = vec![0.0; header.len() as usize];
    for (mut rest, value) in stored.enumerate() {
        let mut row_major = 0;
        for &length in &shape {
            row_major = row_major * length + rest % length;
            rest /= length;
        }
        values[row_major] = value;
    }
    Ok(Array { shape, values })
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
