//! Files to plain data and back: images, OBJ, glTF, STL, PLY and npy. This crate knows nothing of
//! GL or windows, and never touches the network.
#![forbid(unsafe_code)]

mod file;
mod image;
#[cfg(feature = "models")]
mod model;
#[cfg(feature = "models")]
mod npy;
#[cfg(feature = "models")]
mod number;
mod save;

pub use crate::image::MAX_IMAGE_PIXELS;
#[doc(hidden)]
pub use save::Ending;
pub use save::PendingFile;
#[cfg(feature = "models")]
pub use {
    model::{MAX_NODES, MAX_PRIMITIVES, MODEL_EXTENSIONS, ModelLoader},
    npy::Array,
};

use glisk_paint::Result;
use std::path::Path;

/// What a reader returns: the cause of a failure, to which the caller adds the file's name.
type Parsed<T> = std::result::Result<T, String>;

/// What stands for the file's name when bytes come from memory.
const NO_PATH: &str = "<bytes>";

/// Things that can be read from a file. The contents decide the format wherever they can.
///
/// ```
/// # use glisk_formats::{Load, Save};
/// # use glisk_paint::{Color, Image, Texture};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("red.png");
/// Image::from_fn([4, 2], |_, _| Color::RED).save(&path)?;
/// assert_eq!(Texture::load(&path)?.size(), [4, 2]);
/// # Ok::<(), glisk_paint::Error>(())
/// ```
pub trait Load: Sized {
    /// Reads the file at `path`.
    fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::from_bytes_at(&file::read(path.as_ref())?, path.as_ref())
    }

    /// Reads a file's contents from memory. No other file is opened.
    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_at(bytes, Path::new(NO_PATH))
    }

    /// Reads `bytes` as if they lay at `path`, which errors name and beside which a model's
    /// materials and textures are sought.
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self>;
}

/// Things that can be written to a file.
pub trait Save {
    /// Writes the format that the extension names: `.png`, or `.jpg`, in which transparent parts
    /// are black. If that fails, an earlier file of the same name stays as it was.
    fn save(&self, path: impl AsRef<Path>) -> Result<()>;

    /// The contents of a PNG file, for a notebook or a web server.
    fn to_png(&self) -> Result<Vec<u8>>;
}
