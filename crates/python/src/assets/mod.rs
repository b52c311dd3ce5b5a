//! Resources that are created or loaded once and drawn many times. They need no window, and any
//! thread may create and use them.

mod environment;
mod font;
mod icon;
mod material;
mod mesh;
mod model;
mod texture;

pub use environment::PyEnvironment;
pub use font::PyFont;
pub use icon::PyIcon;
pub use material::{PyMaterial, PyTextureMap};
pub use mesh::{MeshArrays, PyMesh};
pub use model::{Clip, PyModel, PyPose};
pub use texture::{PyLayer, PyTexture, TextureSource};

use crate::convert::{Convert, Object, wrong_type};
use crate::error::without_gil;
use pyo3::{prelude::*, pybacked::PyBackedBytes};
use std::path::PathBuf;

/// Reads a file with the GIL released.
fn load<T: Send>(
    path: &Object,
    read: impl FnOnce(PathBuf) -> glisk::Result<T> + Send,
) -> PyResult<T> {
    let file = PathBuf::convert(path, "path")?;
    without_gil(path.py(), || read(file))
}

/// Decodes a file's bytes with the GIL released.
fn decode<T: Send>(data: &Object, read: fn(&[u8]) -> glisk::Result<T>) -> PyResult<T> {
    let bytes: PyBackedBytes = data.extract().map_err(|_| wrong_type("data", "bytes", data))?;
    without_gil(data.py(), || read(&bytes))
}
