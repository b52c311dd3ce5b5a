//! Writing pictures.

mod draft;
mod jpeg;
mod pending;

pub use pending::{Ending, PendingFile};

use crate::Save;
use glisk_paint::{Error, Image, Result};
use image::ImageFormat;
use std::io::{self, Write};
use std::path::Path;

impl PendingFile {
    /// Whether `path` ends as the name of a picture that can be saved does.
    #[doc(hidden)]
    pub fn is_picture(path: &Path) -> bool {
        matches!(ImageFormat::from_path(path), Ok(ImageFormat::Png | ImageFormat::Jpeg))
            && path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("apng"))
    }

    /// A draft that holds `image`, in the format that the extension names.
    #[doc(hidden)]
    pub fn with_picture(path: &Path, image: &Image) -> Result<Self> {
        let write = match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => write_png,
            Ok(ImageFormat::Jpeg) => jpeg::write,
            _ => return Err(Error::format(path, "a picture's name must end in .png or .jpg")),
        };
        if image.pixels().is_empty() {
            return Err(Error::format(path, "the picture has no pixels"));
        }
        let mut file = Self::create(path)?;
        write(image, &mut file).map_err(|error| Error::io(path, error))?;
        Ok(file)
    }
}

impl Save for Image {
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        PendingFile::with_picture(path.as_ref(), self)?.commit()
    }

    fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        write_png(self, &mut bytes).map_err(|error| Error::argument("image", error.to_string()))?;
        Ok(bytes)
    }
}

fn write_png(image: &Image, file: &mut dyn Write) -> io::Result<()> {
    let [width, height] = image.size();
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.bytes())?;
    Ok(writer.finish()?)
}
