//! Decoding images. Each format's `open` reads a header, and gives a [`Decoder`] for the pixels.

mod common;
#[cfg(feature = "codecs")]
mod exr;
mod hdr;
mod icc;
#[cfg(feature = "codecs")]
mod ktx2;
#[cfg(feature = "codecs")]
mod tiff;
#[cfg(feature = "codecs")]
mod webp;

pub use hdr::HdrImage;
pub(crate) use icc::Profile;

use crate::{Load, ParseResult, catch_panic, check_memory};
use glisk_core::parallel;
use glisk_paint::{Color, Error, Image, Result, Texture};
use image::metadata::Orientation;
use image::{ColorType, DynamicImage, RgbaImage};
use std::path::Path;

/// The maximum number of pixels in an image file: 16384 x 16384.
pub const MAX_IMAGE_PIXELS: u64 = 1 << 28;

const TRUNCATED: &str = "the image is truncated or damaged";

/// An image file whose header has been read.
pub(crate) struct Decoder<'a> {
    size: [u32; 2],
    /// The type of the pixels that `read` gives. Floats are linear light.
    color_type: ColorType,
    /// The memory that `read` needs besides its result, in bytes.
    scratch_bytes: u64,
    /// Cameras store a photograph as the sensor saw it, with a tag that says how to rotate it.
    orientation: Option<Orientation>,
    icc_profile: Option<Vec<u8>>,
    read: Box<dyn FnOnce() -> ParseResult<DynamicImage> + 'a>,
}

/// Reads the header, and checks the size that it declares.
pub(crate) fn open(bytes: &[u8]) -> ParseResult<Decoder<'_>> {
    macro_rules! codec {
        ($module:ident, $name:literal) => {{
            #[cfg(not(feature = "codecs"))]
            return Err(crate::needs_codecs($name));
            #[cfg(feature = "codecs")]
            $module::open(bytes)
        }};
    }
    let decoder = catch_panic(|| match bytes {
        [] => Err("the file is empty".into()),
        [0x76, 0x2f, 0x31, 0x01, ..] => codec!(exr, "OpenEXR"),
        [0xab, b'K', b'T', b'X', b' ', b'2', ..] => codec!(ktx2, "KTX2"),
        // The number is 42 in a TIFF, and 43 in a BigTIFF.
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => codec!(tiff, "TIFF"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => codec!(webp, "WebP"),
        _ => common::open(bytes),
    })?;
    let [width, height] = decoder.size;
    // No image decodes to more bytes than the largest one of 8-bit RGBA.
    let limit = MAX_IMAGE_PIXELS * 4 / u64::from(decoder.color_type.bytes_per_pixel().max(4));
    match decoder.pixel_count() {
        0 => Err(format!("the image is {width}x{height}, which is no pixels")),
        pixels if pixels > limit => Err(format!(
            "the image is {width}x{height}, over the limit of {limit} pixels; scale it down"
        )),
        _ => Ok(decoder),
    }
}

impl Decoder<'_> {
    pub fn pixel_count(&self) -> u64 {
        u64::from(self.size[0]) * u64::from(self.size[1])
    }

    /// The memory that decoding needs besides the 8-bit RGBA result, in bytes.
    pub fn working_bytes(&self) -> u64 {
        let before_conversion = match self.color_type {
            ColorType::Rgba8 => 0,
            other => self.pixel_count() * u64::from(other.bytes_per_pixel()),
        };
        self.scratch_bytes.saturating_add(before_conversion)
    }

    /// Returns the colour profile, unless it is sRGB or cannot be used.
    pub fn profile(&self) -> Option<Profile> {
        let is_linear = matches!(self.color_type, ColorType::Rgb32F | ColorType::Rgba32F);
        Profile::parse(self.icc_profile.as_ref().filter(|_| !is_linear)?, self.color_type)
    }

    /// Decodes at the file's own depth, if another `later_bytes` for each pixel can be had too.
    fn decode_deep(self, profile: Option<Profile>, later_bytes: u64) -> ParseResult<DynamicImage> {
        // A profile is applied to RGBA, which at 16 bits takes another buffer.
        let is_16_bit = self.color_type.bytes_per_pixel() == 2 * self.color_type.channel_count();
        let profile_bytes = if is_16_bit && profile.is_some() { 8 } else { 0 };
        let more = self.pixel_count() * (4 + profile_bytes + later_bytes);
        check_memory("pixels", self.working_bytes().saturating_add(more))?;
        let stored = catch_panic(self.read)?;
        let Some(profile) = profile else { return Ok(stored) };
        if is_16_bit {
            let mut rgba = stored.into_rgba16();
            profile.convert_16_bit(&mut rgba).map(|()| rgba.into())
        } else {
            let mut rgba = stored.into_rgba8();
            profile.convert(&mut rgba).map(|()| rgba.into())
        }
    }

    /// Decodes to 8-bit RGBA, and converts it from `profile`. The orientation is not applied.
    pub fn decode(self, profile: Option<Profile>) -> ParseResult<Image> {
        let size = self.size;
        let rgba = match self.decode_deep(profile, 0)? {
            DynamicImage::ImageRgb32F(light) => encode_srgb(&light, 3),
            DynamicImage::ImageRgba32F(light) => encode_srgb(&light, 4),
            other => other.into_rgba8().into_raw(),
        };
        Image::new(size, rgba).map_err(|error| error.to_string())
    }
}

/// Converts linear RGB or RGBA to 8-bit sRGB with alpha. Light above 1 is clipped.
fn encode_srgb(light: &[f32], channels: usize) -> Vec<u8> {
    const TASK_PIXELS: usize = 1 << 15;
    let mut rgba = vec![0; light.len() / channels * 4];
    let colors: &mut [Color] = bytemuck::cast_slice_mut(&mut rgba);
    let tasks = light.chunks(TASK_PIXELS * channels).zip(colors.chunks_mut(TASK_PIXELS));
    parallel::for_each(tasks, |(light, colors)| {
        for (pixel, color) in light.chunks_exact(channels).zip(colors) {
            *color = Color::from_linear(std::array::from_fn(|at| *pixel.get(at).unwrap_or(&1.0)));
        }
    });
    rgba
}

/// Divides a colour by its alpha. One with no alpha keeps its light.
#[cfg(feature = "codecs")]
fn unpremultiply([r, g, b, a]: [f32; 4]) -> [f32; 4] {
    if a > 0.0 { [r / a, g / a, b / a, a] } else { [r, g, b, a] }
}

fn upright(mut image: DynamicImage, orientation: Option<Orientation>) -> DynamicImage {
    image.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    image
}

fn read_upright(bytes: &[u8], path: &Path, applies_profile: bool) -> Result<Image> {
    let to_error = |problem| Error::format(path, problem);
    let decoder = open(bytes).map_err(to_error)?;
    let (orientation, [width, height]) = (decoder.orientation, decoder.size);
    let profile = applies_profile.then(|| decoder.profile()).flatten();
    let stored = decoder.decode(profile).map_err(to_error)?;
    let pixels = RgbaImage::from_raw(width, height, stored.into_bytes()).unwrap_or_default();
    let oriented = upright(pixels.into(), orientation);
    Image::new([oriented.width(), oriented.height()], oriented.into_bytes())
}

impl Load for Image {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        read_upright(bytes, path, true)
    }
}

impl Load for Texture {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        Image::from_bytes_at(bytes, path).map(Self::new)
    }
}

/// An image whose values are not colours, such as a normal map. It is read with [`Load`], as an
/// [`Image`] is, except that its ICC profile is ignored.
///
/// ```no_run
/// # use glisk_formats::{DataImage, Load};
/// # use glisk_paint::Texture;
/// let normals = Texture::new(DataImage::load("bricks-normal.png")?.0);
/// # Ok::<(), glisk_paint::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct DataImage(pub Image);

impl Load for DataImage {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        read_upright(bytes, path, false).map(Self)
    }
}
