//! Reads images, OBJ, glTF, STL, PLY, 3MF and npy files into plain data, and writes PNG and JPEG.
//! This crate knows nothing of GL or windows, and never touches the network.
#![forbid(unsafe_code)]

mod image;
#[cfg(feature = "models")]
mod model;
#[cfg(feature = "models")]
mod npy;
mod save;
#[cfg(feature = "models")]
mod scalar;

pub use crate::image::{DataImage, HdrImage, MAX_IMAGE_PIXELS};
#[doc(hidden)]
pub use save::Outcome;
pub use save::PendingFile;
#[cfg(feature = "models")]
pub use {
    model::{MAX_NODES, MAX_PRIMITIVES, MODEL_EXTENSIONS, ModelLoader},
    npy::Array,
};

use glisk_paint::Result;
use std::path::Path;

/// A reader's result. The error describes the problem, and the caller adds the file's name.
type ParseResult<T> = std::result::Result<T, String>;

/// Checks that `bytes` of memory can be allocated for `contents`. A small file can decode to
/// gigabytes, and a failed allocation inside a decoder would abort the process.
fn check_memory(contents: &str, bytes: u64) -> ParseResult<()> {
    glisk_core::check_memory(contents, bytes.try_into().unwrap_or(usize::MAX), 1)
        .map_err(|_| format!("there is not enough memory for {} MiB of {contents}", bytes >> 20))
}

/// The error for a format that this build cannot read.
fn needs_codecs(format: &str) -> String {
    format!("reading {format} needs Glisk's cargo feature `codecs`")
}

/// Runs another crate's decoder, and turns a panic into an error. Some panic on damaged data.
fn catch_panic<T>(decode: impl FnOnce() -> ParseResult<T>) -> ParseResult<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err("the data is damaged, and its decoder gave up".into()))
}

/// The file name that errors show for bytes that come from memory.
const NO_PATH: &str = "<bytes>";

/// A type that can be read from a file. The format is detected from the contents where possible,
/// and otherwise from the extension.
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
        Self::from_bytes_at(&glisk_core::read_file(path.as_ref(), u64::MAX)?, path.as_ref())
    }

    /// Reads a file's contents from memory. No other file is opened.
    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes_at(bytes, Path::new(NO_PATH))
    }

    /// Reads `bytes` as if they were the contents of the file at `path`. Errors name `path`, and a
    /// model's materials and textures are looked up relative to it.
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self>;
}

/// A type that can be written to a file.
pub trait Save {
    /// Writes the file at `path`, as PNG or JPEG according to its extension (`.png` or `.jpg`). In
    /// a JPEG, transparent parts are black. If writing fails, an existing file at `path` is
    /// unchanged.
    fn save(&self, path: impl AsRef<Path>) -> Result<()>;

    /// Returns the contents of a PNG file, for a notebook or a web server.
    fn to_png(&self) -> Result<Vec<u8>>;
}
