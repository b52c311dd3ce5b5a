//! Converts arrays of colours: one colour for each mark, or an image.

use super::array::{Array, contiguous, is_masked, real_array, slice, wrong_shape};
use super::{Convert, Floats, Object, either};
use crate::error::{check_memory, raise};
use glisk::{Canvas, Color, Image, Texture};
use glisk_paint::channels::{self, Levels};
use numpy::prelude::*;
use numpy::{PyArray1, PyArray3, PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

/// Colours from an array of shape `(n, 3)` or `(n, 4)`, or from a list of colours.
pub enum Colors<'py> {
    /// RGBA, with four bytes per colour.
    Borrowed(PyReadonlyArrayDyn<'py, u8>),
    Owned(Vec<Color>),
}

impl<'py> Convert<'py> for Colors<'py> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let names = value.cast::<numpy::PyUntypedArray>().is_ok_and(|a| a.dtype().kind() == b'U');
        if names || value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
            return Vec::convert(value, name).map(Self::Owned);
        }
        let array = real_array(value, name)?;
        let [count, channels @ (3 | 4)] = *array.shape() else {
            return Err(wrong_shape(name, "(n, 3) or (n, 4)", array.shape()));
        };
        match Channels::new(&array, name)? {
            Channels::Bytes(bytes) if channels == 4 => Ok(Self::Borrowed(bytes)),
            numbers => {
                check_memory(name, count, size_of::<Color>())?;
                let mut colors = bytemuck::zeroed_vec(count);
                numbers.write(channels, &mut colors, name).map_err(raise)?;
                Ok(Self::Owned(colors))
            }
        }
    }
}

impl Colors<'_> {
    pub fn get(&self) -> &[Color] {
        match self {
            Self::Borrowed(bytes) => bytemuck::cast_slice(slice(bytes)),
            Self::Owned(colors) => colors,
        }
    }
}

/// Colours' channels: integers from 0 to 255, or floats from 0 to 1. Masked ones are NaN.
enum Channels<'py> {
    Bytes(PyReadonlyArrayDyn<'py, u8>),
    Numbers(Floats<'py>, Levels),
}

impl<'py> Channels<'py> {
    fn new(array: &Array<'py>, name: &str) -> PyResult<Self> {
        if array.cast::<PyArrayDyn<u8>>().is_ok() && !is_masked(array)? {
            return contiguous(array).map(Self::Bytes);
        }
        let is_integer = matches!(array.dtype().kind(), b'i' | b'u');
        let levels = if is_integer { Levels::INTEGERS } else { Levels::FLOATS };
        Ok(Self::Numbers(Floats::convert(array, name)?, levels))
    }

    /// Writes a colour for each group of `count` channels. Returns whether all are opaque.
    fn write(&self, count: usize, colors: &mut [Color], name: &str) -> glisk::Result<bool> {
        match self {
            Self::Bytes(bytes) => Ok(channels::from_bytes(slice(bytes), count, colors)),
            Self::Numbers(numbers, levels) => {
                either!(numbers.flat(), all => channels::from_numbers(all, count, levels, colors, name))
            }
        }
    }
}

/// An array of pixels, a Pillow image or a pygame Surface.
pub struct Pixels<'py> {
    numbers: Channels<'py>,
    size: [u32; 2],
    channels: usize,
}

impl<'py> Convert<'py> for Pixels<'py> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let array = real_array(&as_rgba(value)?, name)?;
        let (height, width, channels) = match *array.shape() {
            [height @ (1..), width @ (1..)] => (height, width, 1),
            [height @ (1..), width @ (1..), channels @ (1 | 3 | 4)] => (height, width, channels),
            ref shape => {
                let expected =
                    "(height, width), (height, width, 3) or (height, width, 4), with no side of 0";
                return Err(wrong_shape(name, expected, shape));
            }
        };
        let size = [width, height].map(|side| side as u32);
        Ok(Self { numbers: Channels::new(&array, name)?, size, channels })
    }
}

impl Pixels<'_> {
    pub fn to_image(&self, name: &str) -> PyResult<Image> {
        check_memory(name, self.size[0] as usize * self.size[1] as usize, size_of::<Color>())?;
        let mut image = Image::default();
        image.resize(self.size);
        self.numbers.write(self.channels, image.pixels_mut(), name).map_err(raise)?;
        Ok(image)
    }

    /// Copies the pixels straight to memory that the GPU can read, to be drawn in this frame only.
    pub fn to_frame_texture(&self, canvas: &mut Canvas, name: &str) -> glisk::Result<Texture> {
        canvas.frame_texture(name, self.size, |colors| {
            self.numbers.write(self.channels, colors, name)
        })
    }
}

/// Converts a Pillow image or a pygame Surface to RGBA. Any other object is returned unchanged.
fn as_rgba<'py>(value: &Object<'py>) -> PyResult<Object<'py>> {
    match value {
        _ if value.is_instance_of::<numpy::PyUntypedArray>() => Ok(value.clone()),
        _ if value.hasattr("getbands")? => pillow_as_rgba(value),
        _ if value.hasattr("get_colorkey")? => surface_as_rgba(value),
        _ => Ok(value.clone()),
    }
}

/// Blitting applies a Surface's palette and colour key, as drawing it in pygame would.
fn surface_as_rgba<'py>(surface: &Object<'py>) -> PyResult<Object<'py>> {
    let (py, size) = (surface.py(), surface.call_method0("get_size")?);
    let (width, height): (usize, usize) = size.extract()?;
    let pixels = super::numpy(py)?.call_method1("zeros", ((height, width, 4), "u1"))?;
    let target = py.import("pygame.image")?.call_method1("frombuffer", (&pixels, size, "RGBA"))?;
    match surface.call_method0("get_alpha")?.extract::<Option<u8>>()? {
        None | Some(255) => target.call_method1("blit", (surface, (0, 0)))?,
        // SDL would multiply the colours by the Surface's own alpha too.
        Some(alpha) => {
            let opaque = surface.call_method0("copy")?;
            opaque.call_method1("set_alpha", (255,))?;
            target.call_method1("blit", (opaque, (0, 0)))?;
            let multiply = py.import("pygame")?.getattr("BLEND_RGBA_MULT")?;
            target.call_method1("fill", ((255, 255, 255, alpha), py.None(), multiply))?
        }
    };
    Ok(pixels)
}

/// An image's own array may hold palette indices or CMYK.
fn pillow_as_rgba<'py>(value: &Object<'py>) -> PyResult<Object<'py>> {
    let mode: String = value.getattr("mode")?.extract()?;
    match mode.as_str() {
        "RGBA" => Ok(value.clone()),
        // Pillow converts premultiplied grey only to this.
        "La" => value.call_method1("convert", ("LA",))?.call_method1("convert", ("RGBA",)),
        _ if mode.starts_with(['F', 'I']) => pillow_gray_as_fractions(value, &mode),
        _ => value.call_method1("convert", ("RGBA",)),
    }
}

/// Converts a Pillow image of wide integers or floats to an array of floats from 0 to 1. Pillow's
/// own conversion would clip them to a byte.
fn pillow_gray_as_fractions<'py>(image: &Object<'py>, mode: &str) -> PyResult<Object<'py>> {
    let numpy = image.py().import("numpy")?;
    let values = numpy.call_method1("asarray", (image, "float32"))?;
    let largest: f64 = numpy
        .getattr("fmax")?
        .call_method1("reduce", (&values, image.py().None()))
        .and_then(|largest| largest.extract())
        .unwrap_or(0.0);
    // Only the modes "I;16..." have a range of their own. "F" holds a converted image's bytes or a
    // file's fractions, and "I" holds bytes or a file's 16 bits.
    let white = match mode {
        "F" if largest <= 2.0 => 1.0,
        "F" | "I" if largest <= 255.0 => 255.0,
        _ => 65535.0,
    };
    values.div(white)?.call_method1("clip", (0.0, 1.0))
}

/// Moves an image into an array of shape `(height, width, 4)`, without copying.
pub fn image_array(py: Python<'_>, image: Image) -> PyResult<Bound<'_, PyArray3<u8>>> {
    let [width, height] = image.size().map(|side| side as usize);
    PyArray1::from_vec(py, image.into_bytes()).reshape([height, width, 4])
}
