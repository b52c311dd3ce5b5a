//! Icons.

use super::{decode, load};
use crate::canvas::{PyCanvas, placement};
use crate::class::getters;
use crate::convert::{Object, Pair, args, wrapped};
use glisk::{Color, Icon};
use pyo3::prelude::*;

/// An SVG picture, for `Canvas.icon`. It reads no other file and fetches nothing.
#[pyclass(name = "Icon", module = "glisk", frozen)]
pub struct PyIcon(Icon);
wrapped!(PyIcon: Icon);

getters!(PyIcon, |icon| {
    /// The width and height that the file gives it, in logical pixels.
    size: Pair = icon.size().into(),
});

#[pymethods]
impl PyIcon {
    /// Reads an .svg file.
    #[staticmethod]
    fn load(path: &Object) -> PyResult<Self> {
        load(path, Icon::load).map(Self)
    }

    /// Reads the bytes of an .svg file.
    #[staticmethod]
    fn from_bytes(data: &Object) -> PyResult<Self> {
        decode(data, Icon::from_bytes).map(Self)
    }
}

#[pymethods]
impl PyCanvas {
    /// Draws an Icon as large as fits in `rect`, or at its own size from a corner (x, y). It is sharp
    /// at any size. With a `color`, all of it is painted in that.
    #[pyo3(signature = (icon, rect, color=None))]
    fn icon(&self, icon: &Object, rect: &Object, color: Option<&Object>) -> PyResult<()> {
        let rect = placement(rect)?;
        args!(icon: Icon, color: Color);
        self.draw(|canvas| {
            let mut call = canvas.icon(&icon, rect);
            color.map(|color| call.color(color));
        })
    }
}
