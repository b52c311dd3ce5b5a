//! The canvas with no window.

use crate::canvas::PyCanvas;
use crate::convert::{Keywords, Object, PixelSize, args, numpy, options, parse};
use crate::error::{raise, without_gil};
use crate::gpu_picture::{Device, Picture, PyGpuPicture};
use crate::registry::{CanvasOwner, Handle};
use crate::window::PyGlInfo;
use glisk::{GlLevel, Image, Offscreen, OffscreenOptions, Save, Tuning, Unit, glam::DVec2};
use numpy::{Element, PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};
use std::collections::BTreeMap;
use std::path::PathBuf;

options! {
    struct Choices { gl: GlLevel, tuning: Tuning, scale_factor: f64, smooth: bool, units: Unit, dpi: f64 }
}

/// A canvas whose picture stays in memory. It needs no display, starts black, keeps what is drawn
/// until it is cleared, and shows inline in Jupyter.
///
/// Options: gl ("gl3", "es3", "es2"), tuning ("auto", "gpu", "software"), scale_factor (2 draws
/// twice as finely), and smooth (False makes 3D several times faster on a software renderer, with
/// hard edges). For print, units ("mm" or "in") gives a white canvas of that size on paper, and dpi
/// (then 300 by default) its pixels to an inch. A logical pixel is 1/96 of an inch.
#[pyclass(name = "Offscreen", module = "glisk", extends = PyCanvas, frozen)]
pub struct PyOffscreen;

impl PyOffscreen {
    fn run<T: Send>(
        this: &Bound<Self>,
        work: impl FnOnce(&mut Offscreen) -> glisk::Result<T> + Send,
    ) -> PyResult<T> {
        this.as_super().get().0.without_gil(this.py(), |owner| match owner {
            CanvasOwner::Offscreen(offscreen) => work(offscreen).map_err(raise),
            CanvasOwner::Window(_) => unreachable!("an Offscreen's handle never names a window"),
        })
    }

    /// Returns a copy of an array that has a number for each pixel.
    fn plane<'py, T: Element + Copy>(
        this: &Bound<'py, Self>,
        read: fn(&mut Offscreen) -> glisk::Result<&[T]>,
    ) -> PyResult<Bound<'py, PyArray2<T>>> {
        let ([width, height], numbers) = Self::run(this, |offscreen| {
            let (size, numbers) = (offscreen.pixel_size(), read(offscreen)?);
            glisk_core::check_memory("size", numbers.len(), size_of::<T>())?;
            Ok((size, numbers.to_vec()))
        })?;
        PyArray1::from_vec(this.py(), numbers).reshape([height as usize, width as usize])
    }

    pub fn image(this: &Bound<Self>) -> PyResult<Image> {
        Self::run(this, |offscreen| offscreen.pixels().cloned())
    }
}

#[pymethods]
impl PyOffscreen {
    #[new]
    #[pyo3(signature = (size, **options))]
    fn new(
        py: Python,
        size: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<PyClassInitializer<Self>> {
        let choices: Choices = parse("Offscreen", options)?;
        let mut options = OffscreenOptions { gl: choices.gl, ..Default::default() };
        crate::class::assign!(options, choices; tuning, scale_factor, smooth);
        options.scale_factor = match (choices.dpi, choices.scale_factor) {
            (Some(_), Some(_)) => {
                return Err(raise(glisk::Error::argument(
                    "dpi",
                    "give it or scale_factor, not both",
                )));
            }
            (None, None) if choices.units.is_some() => {
                Offscreen::scale_factor_for(300).map_err(raise)?
            }
            (Some(dpi), None) => Offscreen::scale_factor_for(dpi).map_err(raise)?,
            (None, _) => options.scale_factor,
        };
        let owner = |offscreen: Offscreen| CanvasOwner::Offscreen(offscreen.into());
        let handle = if let Some(unit) = choices.units {
            args!(size: DVec2);
            Handle::open(py, || Offscreen::on_paper(size, unit, options).map(owner))
        } else {
            args!(size: PixelSize);
            Handle::open(py, || Offscreen::with_options(size.0, options).map(owner))
        };
        Ok(PyClassInitializer::from(PyCanvas(handle?)).add_subclass(Self))
    }

    /// Returns the picture as a new uint8 array of shape (height, width, 4): RGBA, top row first.
    /// With a `device` of "cuda", or one like "cuda:1", it is a GpuPicture that stays on the GPU.
    #[pyo3(signature = (*, device=None))]
    fn pixels<'py>(this: &Bound<'py, Self>, device: Option<&Object>) -> PyResult<Object<'py>> {
        args!(device: Device);
        let size @ [width, height] = Self::run(this, |offscreen| Ok(offscreen.pixel_size()))?;
        if let Some(Device::Cuda(number)) = device {
            let bytes = Self::run(this, |offscreen| offscreen.cuda_pixels(number))?;
            return Ok(Bound::new(this.py(), PyGpuPicture(Picture { bytes, size }))?.into_any());
        }
        let array = numpy(this.py())?.call_method1("empty", ((height, width, 4), "u1"))?;
        let array = array.cast_into::<PyArray3<u8>>()?;
        let mut bytes = array.try_readwrite()?;
        let pixels = bytemuck::cast_slice_mut(bytes.as_slice_mut()?);
        Self::run(this, |offscreen| offscreen.read_into(pixels)).map(|()| array.clone().into_any())
    }

    /// Returns a float32 array of shape (height, width): each pixel's distance along the camera's
    /// axis, to the nearest thing in a 3D scene that is at least half opaque. It is inf where there
    /// is nothing, and is never antialiased.
    fn depth<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray2<f32>>> {
        Self::plane(this, Offscreen::depth)
    }

    /// As `depth`, for a uint32 array of the `id` that each pixel's thing was drawn with. It is 0
    /// where there is none.
    fn ids<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyArray2<u32>>> {
        Self::plane(this, Offscreen::ids)
    }

    /// Writes a .png, .jpg, .pdf or .svg file. If that fails, an existing file of that name is left
    /// unchanged. `dpi` sets its size on paper, as how many of its pixels make an inch.
    #[pyo3(signature = (path, *, dpi=None))]
    fn save(this: &Bound<Self>, path: &Object, dpi: Option<&Object>) -> PyResult<()> {
        args!(path: PathBuf, dpi: f64);
        Self::run(this, |offscreen| match dpi {
            Some(dpi) => offscreen.save_with_dpi(path, dpi),
            None => offscreen.save(path),
        })
    }

    /// Starts a new black picture of `size`, with no transform or clip. This is much faster than
    /// creating another Offscreen.
    fn reset(this: &Bound<Self>, size: &Object) -> PyResult<()> {
        args!(size: PixelSize);
        Self::run(this, |offscreen| offscreen.reset(size.0))
    }

    /// Sends what has been drawn to the renderer, which ends any 3D scene.
    fn flush(this: &Bound<Self>) -> PyResult<()> {
        Self::run(this, Offscreen::flush)
    }

    /// Flushes, and waits until the driver has finished drawing. Use it for timing.
    fn wait(this: &Bound<Self>) -> PyResult<()> {
        Self::run(this, Offscreen::wait)
    }

    /// The GL driver in use.
    #[getter]
    fn gl(this: &Bound<Self>) -> PyResult<PyGlInfo> {
        Self::run(this, |offscreen| Ok(PyGlInfo(offscreen.gl().clone())))
    }

    /// Returns a dict of GL counters, such as draw calls and bytes uploaded, for the flushes since
    /// the last call.
    fn take_counts(this: &Bound<Self>) -> PyResult<BTreeMap<&'static str, u64>> {
        let counts = Self::run(this, |offscreen| Ok(offscreen.take_counts()))?;
        Ok(BTreeMap::from([
            ("draw_calls", counts.draw_calls),
            ("bytes_uploaded", counts.bytes_uploaded),
            ("objects_created", counts.objects_created),
            ("uniform_lookups", counts.uniform_lookups),
            ("live_objects", counts.live_objects),
        ]))
    }

    /// Frees the picture and its GL context now. Closing twice does nothing.
    fn close(this: &Bound<Self>) -> PyResult<()> {
        this.as_super().get().0.close(this.py(), None)
    }

    fn __enter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(this: &Bound<Self>, _exception: &Bound<PyTuple>) -> PyResult<()> {
        Self::close(this)
    }

    /// Returns the picture as the bytes of a PNG file.
    fn _repr_png_<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyBytes>> {
        let image = Self::image(this)?;
        Ok(PyBytes::new(this.py(), &without_gil(this.py(), || image.to_png())?))
    }

    /// Returns that PNG for Jupyter, with its logical size, so that a scale factor only sharpens it.
    #[pyo3(signature = (**_filters))]
    fn _repr_mimebundle_<'py>(
        this: &Bound<'py, Self>,
        _filters: Option<&Keywords>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let size = Self::run(this, |offscreen| Ok(offscreen.size().round().as_uvec2()))?;
        let size = BTreeMap::from([("width", size.x), ("height", size.y)]);
        let data = BTreeMap::from([("image/png", Self::_repr_png_(this)?)]);
        (data, BTreeMap::from([("image/png", size)])).into_pyobject(this.py())
    }
}
