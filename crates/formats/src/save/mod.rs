//! Writing pictures.

mod jpeg;

use crate::{PendingFile, Save};
use glisk_paint::{Error, Image, Result};
use image::ImageFormat;
use std::io::{self, Write};
use std::path::Path;

impl Save for Image {
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let write = match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => write_png,
            Ok(ImageFormat::Jpeg) => jpeg::write,
            _ => return Err(Error::format(path, "a picture's name must end in .png or .jpg")),
        };
        if self.pixels().is_empty() {
            return Err(Error::format(path, "the picture has no pixels"));
        }
        let mut file = PendingFile::create(path)?;
        write(self, &mut file).map_err(|error| Error::io(path, error))?;
        file.commit()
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
