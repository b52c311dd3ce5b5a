//! Volumes and slices.

use super::{PyScene, solids::IdOption};
use crate::assets::PyMesh;
use crate::class::getters;
use crate::convert::{
    Array3, Convert, Floats, Keywords, Object, apply, args, default_filter, options, parse,
    with_grid,
};
use crate::error::{raise, without_gil};
use crate::scale::{PyColorScale, ScaleOptions};
use glisk::glam::DVec3;
use glisk::{ColorScale, Extent3, Filter, Load, Opacity, Volume, VolumeCall, VolumeMode};
use pyo3::prelude::*;
use std::path::PathBuf;

options! {
    struct VolumeOptions {
        mode: VolumeMode,
        opacity: Opacity,
        thickness: f64,
        clip: Planes,
        step: f64,
        interpolation: Filter,
        lit: bool,
    }
}
options! {
    struct SliceOptions { interpolation: Filter, opacity: f64 }
}

/// Accepts a number, a list of opacities, or a list of (value, opacity).
impl Convert<'_> for Opacity {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        let numbers = Floats::convert(value, name)?;
        numbers.check_shape(
            matches!(numbers.shape(), [] | [_] | [_, 2]),
            name,
            "(n,) or (n, 2)",
        )?;
        let flat = numbers.to_vec(name)?;
        Ok(match numbers.shape().len() {
            0 => flat[0].into(),
            1 => flat[..].into(),
            _ => Vec::from_iter(flat.as_chunks().0.iter().map(|&[a, b]| (a, b)))[..].into(),
        })
    }
}

/// One (point, normal), or a list of them.
struct Planes(Vec<[[f64; 3]; 2]>);

impl Convert<'_> for Planes {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        let numbers = Floats::convert(value, name)?;
        let fits = matches!(numbers.shape(), [2, 3] | [_, 2, 3] | [0]);
        numbers.check_shape(fits, name, "(2, 3) for a point and a normal, or (n, 2, 3)")?;
        Ok(Self(numbers.to_vec(name)?.as_chunks().0.as_chunks().0.into()))
    }
}

impl VolumeOptions {
    fn apply(self, mut call: VolumeCall) {
        apply!(call, self; mode, opacity, thickness, step, lit);
        self.interpolation.map(|filter| call.filter(filter));
        for [point, normal] in self.clip.into_iter().flat_map(|planes| planes.0) {
            call.clip(point, normal);
        }
    }
}

#[pymethods]
impl PyScene {
    /// Draws a 3D array `values[z, y, x]`, or a Volume, as glowing smoke. It fills `bounds`, which is
    /// ((x0, y0, z0), (x1, y1, z1)). NaN is empty.
    ///
    /// Options: vmin, vmax, log and symmetric; mode ("blend" or "max"); opacity (a factor, a list
    /// that spans the colour scale, or a list of (value, opacity)); thickness (of a layer that has
    /// that opacity); clip (a (point, normal) or a list of them); step (in cells); interpolation
    /// ("linear" or "nearest"); and lit.
    #[pyo3(signature = (values, bounds, cmap=None, **options))]
    fn volume(
        &self,
        values: &Object,
        bounds: &Object,
        cmap: Option<&Object>,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let (options, scale): (VolumeOptions, ScaleOptions) = parse("volume", options)?;
        let scale = scale.with_cmap(cmap)?.scale()?;
        args!(bounds: Extent3);
        if let Ok(volume) = values.cast::<PyVolume>() {
            return self.draw(|scene| options.apply(scene.volume(&volume.get().0, bounds, &scale)));
        }
        args!(values: Array3);
        with_grid!(values, grid => self.draw(|it| options.apply(it.volume(grid, bounds, &scale))))
    }

    /// Draws a 3D array `values[z, y, x]` that fills `bounds`, on the plane through `point` with
    /// `normal`. It is unlit, so its colours are the colour bar's.
    ///
    /// Options: vmin, vmax, log, symmetric, nan_color, interpolation ("linear", or "nearest" as is
    /// the default for integers), opacity and id.
    #[pyo3(signature = (values, bounds, point, normal, cmap=None, **options))]
    fn slice(
        &self,
        values: &Object,
        bounds: &Object,
        point: &Object,
        normal: &Object,
        cmap: Option<&Object>,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let (options, IdOption { id }, scale): (SliceOptions, _, ScaleOptions) =
            parse("slice", options)?;
        let scale = scale.with_cmap(cmap)?.scale()?;
        args!(values: Array3, bounds: Extent3, point: DVec3, normal: DVec3);
        with_grid!(values, grid => self.draw(|scene| {
            let mut call = scene.slice(grid, bounds, point, normal, &scale);
            apply!(call, options; opacity);
            call.filter(options.interpolation.unwrap_or(default_filter(values.is_integer)));
            call.id(id.map_or(0, |id| id.0));
        }))
    }
}

/// A copy of a 3D array `values[z, y, x]` that never changes, so `Scene.volume` need not read it in
/// each frame.
#[pyclass(name = "Volume", module = "glisk", frozen)]
pub struct PyVolume(Volume);

getters!(PyVolume, |volume| {
    /// The array's shape.
    shape: (usize, usize, usize) = (volume.size()[2], volume.size()[1], volume.size()[0]),
});

#[pymethods]
impl PyVolume {
    #[new]
    fn new(values: &Object) -> PyResult<Self> {
        args!(values: Array3);
        with_grid!(values, grid => Volume::new(grid)).map(Self).map_err(raise)
    }

    /// Reads a 3D .npy file.
    #[staticmethod]
    fn load(py: Python, path: &Object) -> PyResult<Self> {
        args!(path: PathBuf);
        without_gil(py, || Volume::load(path)).map(Self)
    }

    /// Returns the surface on which it has the value `level`; see `Mesh.isosurface`.
    fn isosurface(&self, level: &Object, bounds: &Object) -> PyResult<PyMesh> {
        args!(level: f64, bounds: Extent3);
        self.0.isosurface(level, bounds).map(PyMesh).map_err(raise)
    }

    /// Returns `cmap` as a ColorScale whose unset limits are taken from the values, for a colour bar.
    fn fit(&self, cmap: &Object) -> PyResult<PyColorScale> {
        args!(cmap: ColorScale);
        Ok(PyColorScale(self.0.fit(&cmap)))
    }
}
