//! Textures, and layers (textures that can be drawn into).

use super::{decode, load};
use crate::class::{assign, getters};
use crate::convert::{
    Convert, Keywords, Object, Pixels, args, image_array, options, parse, wrapped, wrong_type,
};
use crate::offscreen::PyOffscreen;
use glisk::{DataImage, Filter, Image, Layer, Load, Texture, Wrap, glam::DVec2};
use numpy::PyArray3;
use pyo3::{prelude::*, types::PyString};
use std::path::PathBuf;

/// An image to draw, which is uploaded to the GPU once. `pixels` is an Offscreen, or an array of
/// shape (height, width) or (height, width, 3 or 4) holding integers from 0 to 255 or floats from 0
/// to 1.
///
/// Options: interpolation ("linear", "nearest"), wrap ("repeat", "mirror", "clamp", or a pair of
/// those for u and v) and mipmaps.
#[pyclass(name = "Texture", module = "glisk", frozen)]
pub struct PyTexture(Texture);

/// Accepts an Offscreen, an array of pixels or a Pillow image.
impl Convert<'_> for Image {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        match value.cast::<PyOffscreen>() {
            Ok(offscreen) => PyOffscreen::image(offscreen),
            Err(_) => Pixels::convert(value, name)?.to_image(name),
        }
    }
}

/// A Texture, a Layer, an Offscreen, or pixels that convert to a `P`.
pub enum TextureSource<P> {
    Texture(Texture),
    Pixels(P),
}

impl<'py, P: Convert<'py>> Convert<'py> for TextureSource<P> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        if let Ok(texture) = value.cast::<PyTexture>() {
            Ok(Self::Texture(texture.get().0.clone()))
        } else if let Ok(layer) = value.cast::<PyLayer>() {
            Ok(Self::Texture(Texture::clone(&layer.get().0)))
        } else if let Ok(offscreen) = value.cast::<PyOffscreen>() {
            Ok(Self::Texture(PyOffscreen::image(offscreen)?.into()))
        } else if value.extract::<PathBuf>().is_ok() {
            Err(wrong_type(name, "a Texture (see Texture.load) or an array of pixels", value))
        } else {
            P::convert(value, name).map(Self::Pixels)
        }
    }
}

impl Convert<'_> for Texture {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        Ok(match TextureSource::<Image>::convert(value, name)? {
            TextureSource::Texture(texture) => texture,
            TextureSource::Pixels(image) => image.into(),
        })
    }
}

options! {
    struct SamplerOptions { interpolation: Filter, wrap: [Wrap; 2], mipmaps: bool }
}

/// Accepts one wrap mode for both axes, or a pair for u and v.
impl Convert<'_> for [Wrap; 2] {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        match value.is_instance_of::<PyString>() {
            true => Wrap::convert(value, name).map(|wrap| [wrap; 2]),
            false => <(Wrap, Wrap)>::convert(value, name).map(Self::from),
        }
    }
}

impl SamplerOptions {
    fn apply(self, mut texture: Texture) -> PyTexture {
        let sampler = &mut texture.sampler;
        assign!(sampler, self; wrap, mipmaps);
        sampler.filter = self.interpolation.unwrap_or(sampler.filter);
        PyTexture(texture)
    }
}

getters!(PyTexture, |texture| {
    /// Width and height in pixels.
    size: (u32, u32) = texture.size().into(),
});

#[pymethods]
impl PyTexture {
    #[new]
    #[pyo3(signature = (pixels, **options))]
    fn new(pixels: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let options: SamplerOptions = parse("Texture", options)?;
        args!(pixels: Texture);
        Ok(options.apply(pixels))
    }

    /// Reads an image file, such as a PNG, JPEG, WebP or TIFF, and converts it from its ICC profile
    /// to sRGB. For a normal map or other data, pass `icc=False` to keep the stored values.
    #[staticmethod]
    #[pyo3(signature = (path, *, icc=true, **options))]
    fn load(path: &Object, icc: bool, options: Option<&Keywords>) -> PyResult<Self> {
        let read = if icc { Image::load } else { |path| Ok(DataImage::load(path)?.0) };
        Ok(parse::<SamplerOptions>("load", options)?.apply(load(path, read)?.into()))
    }

    /// Reads a texture from the bytes of an image file, as `load` does.
    #[staticmethod]
    #[pyo3(signature = (data, *, icc=true, **options))]
    fn from_bytes(data: &Object, icc: bool, options: Option<&Keywords>) -> PyResult<Self> {
        let read =
            if icc { Image::from_bytes } else { |data: &[u8]| Ok(DataImage::from_bytes(data)?.0) };
        Ok(parse::<SamplerOptions>("from_bytes", options)?.apply(decode(data, read)?.into()))
    }

    /// Replaces the pixels, with an image of any size. Earlier drawing calls keep the old pixels.
    fn set(&self, pixels: &Object) -> PyResult<()> {
        args!(pixels: Image);
        self.0.set(pixels);
        Ok(())
    }

    /// Returns a copy of the pixels, as a uint8 array of shape (height, width, 4).
    fn pixels<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        image_array(py, self.0.current().image().cloned().unwrap_or_default())
    }
}

/// A render target: draw into it with `Canvas.layer`, and then draw it as a texture. It starts
/// transparent and keeps its pixels from frame to frame. With no `size` it is as large as the
/// canvas.
#[pyclass(name = "Layer", module = "glisk", frozen)]
pub struct PyLayer(Layer);
wrapped!(PyLayer: Layer);

#[pymethods]
impl PyLayer {
    #[new]
    #[pyo3(signature = (size=None))]
    fn new(size: Option<&Object>) -> PyResult<Self> {
        args!(size: DVec2);
        Ok(Self(size.map_or_else(Layer::new, Layer::with_size)))
    }

    /// Creates a layer of floats, for a simulation in a shader or for many faint shapes. `size` is in
    /// its own pixels, whatever the scale factor. A shader's results are not clamped, and with
    /// blend="off" its alpha is just a fourth number. ES 2.0 has no such layers.
    #[staticmethod]
    fn float(size: &Object) -> PyResult<Self> {
        args!(size: DVec2);
        Ok(Self(Layer::float(size)))
    }
}
