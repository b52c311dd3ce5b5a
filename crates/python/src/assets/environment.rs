//! Environments.

use super::{decode, load};
use crate::convert::{Convert, Floats, Object, Pixels, either, wrapped};
use crate::error::{check_memory, without_gil};
use glisk::{Environment, Load, Scalar};
use pyo3::prelude::*;

/// The surroundings that physically based materials reflect; see `Scene.environment`. Making one
/// takes a moment, so make it once.
///
/// `pixels` is an equirectangular panorama of shape (height, width, 3), in linear light. Light of 1
/// from all around makes a matt white surface white. An array of uint8, or a Pillow image, is an
/// ordinary sRGB picture.
#[pyclass(name = "Environment", module = "glisk", frozen)]
pub struct PyEnvironment(Environment);
wrapped!(PyEnvironment: Environment);

fn is_picture(pixels: &Object) -> PyResult<bool> {
    Ok(pixels.cast::<numpy::PyArrayDyn<u8>>().is_ok() || pixels.hasattr("getbands")?)
}

#[pymethods]
impl PyEnvironment {
    #[new]
    fn new(pixels: &Object) -> PyResult<Self> {
        fn narrow<T: Scalar>(rows: &[[T; 3]]) -> Vec<[f32; 3]> {
            rows.iter().map(|row| row.map(|value| value.to_f64() as f32)).collect()
        }
        if is_picture(pixels)? {
            let image = Pixels::convert(pixels, "pixels")?.to_image("pixels")?;
            check_memory("pixels", image.pixels().len(), size_of::<[f32; 3]>())?;
            let linear = image.pixels().iter().map(|color| color.to_linear());
            let light = Vec::from_iter(linear.map(|[r, g, b, _]| [r, g, b]));
            return without_gil(pixels.py(), || Environment::new(image.size(), &light)).map(Self);
        }
        let numbers = Floats::convert(pixels, "pixels")?;
        let shape = numbers.shape();
        numbers.check_shape(matches!(shape, [_, _, 3]), "pixels", "(height, width, 3)")?;
        check_memory("pixels", numbers.count(), 4)?;
        let size = [shape[1], shape[0]].map(|side| side as u32);
        let light = either!(numbers.rows::<3>(), rows => narrow(rows));
        without_gil(pixels.py(), || Environment::new(size, &light)).map(Self)
    }

    /// Reads a panorama from a Radiance (.hdr) or OpenEXR file, or from any other image.
    #[staticmethod]
    fn load(path: &Object) -> PyResult<Self> {
        load(path, Environment::load).map(Self)
    }

    /// Reads a panorama from the bytes of a file.
    #[staticmethod]
    fn from_bytes(data: &Object) -> PyResult<Self> {
        decode(data, Environment::from_bytes).map(Self)
    }
}
