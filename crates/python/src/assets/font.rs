//! Fonts.

use super::{decode, load};
use crate::convert::{Object, Pair, Text, args, wrapped};
use crate::error::{raise, without_gil};
use glisk::{Font, Weight};
use pyo3::prelude::*;

/// A TrueType or OpenType font. `Font()` is the built-in one, which covers Latin, Greek, Cyrillic,
/// Arabic, Hebrew and most maths signs. What a font lacks comes from its fallbacks, then from the
/// built-in font, and then from the system's.
#[pyclass(name = "Font", module = "glisk", frozen)]
pub struct PyFont(Font);
wrapped!(PyFont: Font);

#[pymethods]
impl PyFont {
    #[new]
    fn new() -> Self {
        Self(Font::default())
    }

    /// Reads a .ttf or .otf file, or the first face of a collection.
    #[staticmethod]
    fn load(path: &Object) -> PyResult<Self> {
        load(path, Font::load).map(Self)
    }

    /// Reads a font from the bytes of a .ttf or .otf file.
    #[staticmethod]
    fn from_bytes(data: &Object) -> PyResult<Self> {
        decode(data, |bytes| Font::from_bytes(bytes.to_vec())).map(Self)
    }

    /// Finds an installed font by its family's name, or by "serif", "sans-serif" or "monospace".
    #[staticmethod]
    fn family(py: Python, name: &Object) -> PyResult<Self> {
        args!(name: String);
        without_gil(py, || Font::family(&name)).map(Self)
    }

    /// Returns the face at `index`, from 0, of a collection (.ttc or .otc).
    fn face(&self, index: &Object) -> PyResult<Self> {
        args!(index: usize);
        self.0.face(index).map(Self).map_err(raise)
    }

    /// Returns this font in another weight: "bold", "light" and so on, or 1 to 1000.
    fn weight(&self, weight: &Object) -> PyResult<Self> {
        args!(weight: Weight);
        Ok(Self(self.0.weight(weight)))
    }

    /// Returns this font in italic, or with False upright.
    #[pyo3(signature = (italic=None))]
    fn italic(&self, italic: Option<&Object>) -> PyResult<Self> {
        args!(italic: bool);
        Ok(Self(self.0.italic(italic.unwrap_or(true))))
    }

    /// Returns a variable font with one of its axes, such as "wdth", set to `value`.
    fn variation(&self, axis: &Object, value: &Object) -> PyResult<Self> {
        args!(axis: Text, value: f64);
        self.0.variation(&axis, value).map(Self).map_err(raise)
    }

    /// Returns a font that takes from `other` the characters that this one lacks.
    fn fallback(&self, other: &Object) -> PyResult<Self> {
        args!(other: Font);
        Ok(Self(self.0.fallback(&other)))
    }

    /// Returns the width and height of `text` at the given `size`, including all its lines.
    fn measure(&self, text: &Object, size: &Object) -> PyResult<Pair> {
        args!(text: Text, size: f64);
        Ok(self.0.measure(&text, size).into())
    }

    /// Returns `text` with newlines inserted so that it fits in `width` at the given `size`. Lines
    /// break as they do in `Canvas.text`.
    fn wrap(&self, text: &Object, size: &Object, width: &Object) -> PyResult<String> {
        args!(text: Text, size: f64, width: f64);
        Ok(self.0.wrap(&text, size, width))
    }
}
