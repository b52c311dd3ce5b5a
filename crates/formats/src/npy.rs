//! NumPy's `.npy` arrays.

use crate::scalar::ScalarType;
use crate::{Load, ParseResult, check_memory};
use glisk_paint::{Error, Grid3, Result, Scalar, Volume};
use std::borrow::Cow;
use std::path::Path;

pub(crate) const MAGIC: &[u8] = b"\x93NUMPY";

/// The limit on the product of a shape's non-zero lengths. No file is this large, and the limit
/// keeps the product from overflowing.
const MAX_ELEMENTS: u64 = 1_000_000_000_000_000;

/// The contents of a `.npy` file, converted to `f64`. The file may have any real dtype, byte order
/// and memory order.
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

impl Array {
    /// Reads only the shape of the array in the file at `path`.
    #[doc(hidden)]
    pub fn load_shape(path: impl AsRef<Path>) -> Result<Vec<u64>> {
        /// NumPy itself refuses headers of a hundredth of this.
        const MAX_HEADER_BYTES: u64 = 1 << 20;
        let start = glisk_core::read_file_prefix(path.as_ref(), MAX_HEADER_BYTES)?;
        let shape = split(&start).and_then(|(header, _)| Ok(Header::parse(&header)?.shape));
        shape.map_err(|problem| Error::format(path.as_ref(), problem))
    }
}

/// Reads a `.npy` file that holds `a[z, y, x]`. Any more axes must have a length of 1.
impl Load for Volume {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        let volume = Elements::parse(bytes).and_then(|elements| match elements.scalar_type {
            ScalarType::U8 => elements.volume(true, |value| value as u8),
            ScalarType::I8 => elements.volume(true, |value| value as i8),
            ScalarType::U16 => elements.volume(true, |value| value as u16),
            ScalarType::I16 => elements.volume(true, |value| value as i16),
            ScalarType::I32 => elements.volume(true, |value| value as i32),
            own @ (ScalarType::F16 | ScalarType::F32) => {
                elements.volume(own == ScalarType::F32, |value| value as f32)
            }
            own => elements.volume(own == ScalarType::F64, |value| value),
        });
        volume.map_err(|problem| Error::format(path, problem))
    }
}

/// A file's numbers as they are stored.
struct Elements<'a> {
    data: &'a [u8],
    shape: Vec<usize>,
    scalar_type: ScalarType,
    big_endian: bool,
    fortran_order: bool,
}

impl<'a> Elements<'a> {
    /// `is_own_type` says that the numbers are stored as `T`, and so may need no conversion.
    fn volume<T: Scalar + bytemuck::Pod>(
        &self,
        is_own_type: bool,
        convert: fn(f64) -> T,
    ) -> ParseResult<Volume> {
        let Self { data, ref shape, scalar_type, big_endian, fortran_order } = *self;
        let sides = shape.iter().copied().filter(|&side| side != 1 || shape.len() == 3);
        let [z, y, x] = Vec::from_iter(sides)[..] else {
            return Err(format!("expected a 3D array, got the shape {shape:?}"));
        };
        let is_native = is_own_type && big_endian == cfg!(target_endian = "big");
        let values = match bytemuck::try_cast_slice(data) {
            Ok(values) if is_native => Cow::Borrowed(values),
            _ => {
                let elements = data.chunks_exact(scalar_type.size());
                check_memory("numbers", elements.len() as u64 * size_of::<T>() as u64)?;
                elements.map(|bytes| convert(scalar_type.read(bytes, big_endian))).collect()
            }
        };
        let order = if fortran_order { [2, 1, 0] } else { [0, 1, 2] };
        Volume::new(Grid3::new(&values, [x, y, z]).with_order(order)).map_err(|it| it.to_string())
    }

    fn parse(bytes: &'a [u8]) -> ParseResult<Self> {
        let (header, data) = split(bytes)?;
        let Header { descr, fortran_order, shape } = Header::parse(&header)?;
        let Some((scalar_type, big_endian)) = parse_dtype(descr) else {
            return Err(format!(
                "the dtype '{}' is not a real number of up to 64 bits; convert with .astype(float)",
                descr.escape_debug()
            ));
        };
        let nonzero =
            shape.iter().fold(1, |product, &length| length.max(1).saturating_mul(product));
        if nonzero > MAX_ELEMENTS {
            return Err("the header's shape is larger than the file".into());
        }
        let (count, size) = (shape.iter().product::<u64>(), scalar_type.size());
        if count > (data.len() / size) as u64 {
            return Err(format!(
                "truncated at offset {}: the shape {shape:?} needs {count} numbers, and there are {}",
                bytes.len(),
                data.len() / size
            ));
        }
        let shape: Vec<usize> = shape.iter().map(|&length| length as usize).collect();
        Ok(Self {
            data: &data[..count as usize * size],
            shape,
            scalar_type,
            big_endian,
            fortran_order,
        })
    }
}

pub(crate) fn parse(bytes: &[u8]) -> ParseResult<Array> {
    let Elements { data, shape, scalar_type, big_endian, fortran_order } = Elements::parse(bytes)?;
    // Each common type gets its own copy of the loop, which the compiler can then vectorise.
    macro_rules! read_as {
        ($($common:path),*) => {
            match (scalar_type, big_endian) {
                $(($common, false) => to_c_order(data, &shape, fortran_order, || ($common, false)),)*
                other => to_c_order(data, &shape, fortran_order, || other),
            }
        };
    }
    let values = read_as!(
        ScalarType::F32,
        ScalarType::F64,
        ScalarType::U8,
        ScalarType::I32,
        ScalarType::I64
    );
    Ok(Array { shape, values })
}

/// Converts the elements to `f64` in C (row-major) order.
///
/// `dtype` returns their type, and whether they are big-endian. It is a closure so that each caller
/// gets a copy of this function in which a constant dtype is folded in.
fn to_c_order(
    data: &[u8],
    shape: &[usize],
    fortran_order: bool,
    dtype: impl Fn() -> (ScalarType, bool),
) -> Vec<f64> {
    let (size, read) = (dtype().0.size(), |bytes| dtype().0.read(bytes, dtype().1));
    let (true, [outer @ .., columns], false) = (fortran_order, shape, data.is_empty()) else {
        return data.chunks_exact(size).map(read).collect();
    };
    let mut values = Vec::with_capacity(data.len() / size);
    let column_bytes = data.len() / columns;
    for row in 0..column_bytes / size {
        // The row's position within each column, where the outer axes are stored in reverse order.
        let (first, _) = outer.iter().rfold((0, row), |(first, rest), &length| {
            (first * length + rest % length, rest / length)
        });
        values.extend(data.chunks_exact(column_bytes).map(|column| read(&column[first * size..])));
    }
    values
}

/// Splits a file into the text of its header and its data.
fn split(bytes: &[u8]) -> ParseResult<(Cow<'_, str>, &[u8])> {
    // The magic string is followed by the version's two bytes, then by the header's length.
    let (length, rest) = match bytes.strip_prefix(MAGIC) {
        Some(&[1, 0, a, b, ref rest @ ..]) => (u32::from_le_bytes([a, b, 0, 0]), rest),
        Some(&[2 | 3, 0, a, b, c, d, ref rest @ ..]) => (u32::from_le_bytes([a, b, c, d]), rest),
        Some([major, minor, _, _, _, _, ..]) => {
            return Err(format!("is npy version {major}.{minor}, and only 1.0 to 3.0 are read"));
        }
        _ if bytes.starts_with(b"PK") => {
            return Err("is an .npz archive; write one array with numpy.save".into());
        }
        _ => return Err("expected a .npy file, as numpy.save writes".into()),
    };
    let Some((header, data)) = rest.split_at_checked(length as usize) else {
        return Err(format!("truncated at offset {}, inside the header", bytes.len()));
    };
    Ok((String::from_utf8_lossy(header), data))
}

/// The header: a Python dict such as `{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3)}`.
struct Header<'a> {
    descr: &'a str,
    fortran_order: bool,
    shape: Vec<u64>,
}

impl<'a> Header<'a> {
    fn parse(dict: &'a str) -> ParseResult<Self> {
        const QUOTES: [char; 2] = ['\'', '"'];
        let damaged = |key: &str| format!("damaged header: '{key}' is missing or malformed");
        // The text from the start of `key`'s value to the end of the dict.
        let value = |key: &str| {
            let mut after_key =
                dict.match_indices(key).map(|(start, _)| &dict[start + key.len()..]);
            after_key
                .find_map(|rest| rest.strip_prefix(QUOTES)?.trim_start().strip_prefix(':'))
                .map_or("", str::trim_start)
        };

        let descr = value("descr");
        if descr.starts_with('[') {
            return Err("the header describes records; save a plain array of numbers".into());
        }
        let descr = enclosed(descr, QUOTES, QUOTES).ok_or_else(|| damaged("descr"))?;
        let fortran_order = match value("fortran_order").split([',', '}']).next().map(str::trim) {
            Some("True") => true,
            Some("False") => false,
            _ => return Err(damaged("fortran_order")),
        };
        let shape = enclosed(value("shape"), ['(', '['], [')', ']']).and_then(|tuple| {
            // Python 2 writes a long integer as `3L`.
            let parse = |length: &str| length.trim().trim_end_matches('L').parse().ok();
            tuple.trim().split_terminator(',').map(parse).collect()
        });
        Ok(Self { descr, fortran_order, shape: shape.ok_or_else(|| damaged("shape"))? })
    }
}

/// Returns the text between the `open` delimiter that starts `text` and the next `close` one.
fn enclosed(text: &str, open: [char; 2], close: [char; 2]) -> Option<&str> {
    Some(text.strip_prefix(open)?.split_once(close)?.0)
}

/// Parses a type string such as `<f4` into the element type, and whether it is big-endian.
fn parse_dtype(descr: &str) -> Option<(ScalarType, bool)> {
    let (byte_order, kind) = descr.split_at_checked(1)?;
    let scalar_type = match kind {
        "b1" | "u1" => ScalarType::U8,
        "u2" => ScalarType::U16,
        "u4" => ScalarType::U32,
        "u8" => ScalarType::U64,
        "i1" => ScalarType::I8,
        "i2" => ScalarType::I16,
        "i4" => ScalarType::I32,
        "i8" => ScalarType::I64,
        "f2" => ScalarType::F16,
        "f4" => ScalarType::F32,
        "f8" => ScalarType::F64,
        _ => return None,
    };
    match byte_order {
        ">" => Some((scalar_type, true)),
        // `=` is the writer's native order, which is little-endian on current machines.
        "<" | "=" => Some((scalar_type, false)),
        "|" if scalar_type.size() == 1 => Some((scalar_type, false)),
        _ => None,
    }
}
