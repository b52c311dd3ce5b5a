//! Writing images as PNG or JPEG.

mod draft;
mod pending;

pub use pending::{Outcome, PendingFile};

use crate::Save;
use glisk_paint::{Error, Image, Result};
use image::ImageFormat;
use jpeg_encoder::{ColorType, EncodingError, PixelDensity, SamplingFactor};
use std::io::{self, Write};
use std::path::Path;

const JPEG_QUALITY: u8 = 92;

impl PendingFile {
    /// Whether `path` has the extension of a still image format that can be saved: PNG or JPEG.
    #[doc(hidden)]
    pub fn is_picture(path: &Path) -> bool {
        matches!(ImageFormat::from_path(path), Ok(ImageFormat::Png | ImageFormat::Jpeg))
            && path.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("apng"))
    }

    /// Creates an uncommitted file that holds `image`, in the format that the extension names. It is
    /// tagged with `dpi`, if that is given.
    #[doc(hidden)]
    pub fn with_picture(path: &Path, image: &Image, dpi: Option<f64>) -> Result<Self> {
        let write = match ImageFormat::from_path(path) {
            Ok(ImageFormat::Png) => write_png,
            Ok(ImageFormat::Jpeg) => write_jpeg,
            _ => {
                let problem =
                    "a picture's name must end in .png or .jpg; a canvas also saves .pdf and .svg";
                return Err(Error::format(path, problem));
            }
        };
        if image.pixels().is_empty() {
            return Err(Error::format(path, "the picture has no pixels"));
        }
        let mut file = Self::create(path)?;
        write(image, dpi, &mut file).map_err(|error| Error::io(path, error))?;
        Ok(file)
    }
}

impl Save for Image {
    fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        PendingFile::with_picture(path.as_ref(), self, None)?.commit()
    }

    fn to_png(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        write_png(self, None, &mut bytes)
            .map_err(|error| Error::argument("image", error.to_string()))?;
        Ok(bytes)
    }
}

fn write_png(image: &Image, dpi: Option<f64>, file: &mut dyn Write) -> io::Result<()> {
    let [width, height] = image.size();
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let per_meter = dpi.map(|dpi| (dpi / 0.0254).round() as u32);
    encoder.set_pixel_dims(per_meter.map(|it| png::PixelDimensions {
        xppu: it,
        yppu: it,
        unit: png::Unit::Meter,
    }));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.bytes())?;
    Ok(writer.finish()?)
}

fn write_jpeg(image: &Image, dpi: Option<f64>, file: &mut dyn Write) -> io::Result<()> {
    let [Ok(width), Ok(height)] = image.size().map(u16::try_from) else {
        return Err(io::Error::other("a JPEG is at most 65535 pixels a side; save a .png"));
    };
    let mut encoder = jpeg_encoder::Encoder::new(file, JPEG_QUALITY);
    dpi.into_iter().for_each(|dpi| encoder.set_density(PixelDensity::dpi(dpi.round() as u16)));
    // Chroma subsampling would make thin coloured lines bleed.
    encoder.set_sampling_factor(SamplingFactor::F_1_1);
    // JPEG has no alpha channel. Premultiplying composites the image over black.
    let mut scratch = Vec::new();
    let pixels = image.premultiplied_bytes(&mut scratch);
    encoder.encode(pixels, width, height, ColorType::Rgba).map_err(|error| match error {
        EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    })
}
