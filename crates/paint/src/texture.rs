//! Pictures in memory, and the handles that draw them.

use crate::shared::{Shared, Version};
use crate::{Color, Error, Result};
use std::sync::Arc;

/// Pixels in memory: sRGB with straight alpha, row by row from the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Image {
    size: [u32; 2],
    rgba: Vec<u8>,
}

impl Image {
    /// Wraps `width * height * 4` bytes.
    pub fn new(size: [u32; 2], rgba: Vec<u8>) -> Result<Self> {
        check_byte_count(size, rgba.len())?;
        Ok(Self { size, rgba })
    }

    /// Asks `color_at(x, y)` for every pixel.
    pub fn from_fn(size: [u32; 2], mut color_at: impl FnMut(u32, u32) -> Color) -> Self {
        let mut rgba = Vec::with_capacity(size[0] as usize * size[1] as usize * 4);
        for y in 0..size[1] {
            (0..size[0]).for_each(|x| rgba.extend(color_at(x, y).to_array()));
        }
        Self { size, rgba }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The pixel in column `x` of row `y`; transparent outside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        let inside = x < self.size[0] && y < self.size[1];
        let index = || y as usize * self.size[0] as usize + x as usize;
        if inside { self.pixels()[index()] } else { Color::TRANSPARENT }
    }

    /// All the pixels.
    pub fn pixels(&self) -> &[Color] {
        bytemuck::cast_slice(&self.rgba)
    }

    /// All the pixels, to change.
    pub fn pixels_mut(&mut self) -> &mut [Color] {
        bytemuck::cast_slice_mut(&mut self.rgba)
    }

    /// All the pixels, four bytes each.
    pub fn bytes(&self) -> &[u8] {
        &self.rgba
    }

    /// Gives up the bytes, with no copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.rgba
    }

    /// Whether no pixel lets anything through.
    pub fn is_opaque(&self) -> bool {
        let words = self.rgba.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel));
        words.fold(u32::MAX, |all, pixel| all & pixel) >> 24 == 255
    }

    /// The bytes with each colour multiplied by its alpha, which is how it looks over black. They
    /// are put in `spare` if they differ from its own.
    #[doc(hidden)]
    pub fn premultiplied_bytes<'a>(&'a self, spare: &'a mut Vec<u8>) -> &'a [u8] {
        if self.is_opaque() { &self.rgba } else { premultiply(self.pixels(), spare) }
    }
}

/// Fills `bytes` with `pixels`, each colour multiplied by its alpha.
pub fn premultiply<'a>(pixels: &[Color], bytes: &'a mut Vec<u8>) -> &'a [u8] {
    bytes.clear();
    bytes.extend(pixels.iter().flat_map(|pixel| {
        let times_alpha =
            |channel: u8| ((u16::from(channel) * u16::from(pixel.a) + 127) / 255) as u8;
        [times_alpha(pixel.r), times_alpha(pixel.g), times_alpha(pixel.b), pixel.a]
    }));
    bytes
}

fn check_byte_count([width, height]: [u32; 2], count: usize) -> Result<()> {
    let expected = u128::from(width) * u128::from(height) * 4;
    if expected == count as u128 {
        return Ok(());
    }
    let problem = format!("{width}x{height} RGBA pixels are {expected} bytes, got {count}");
    Err(Error::argument("pixels", problem))
}

/// How a picture or a field is read between its samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// The nearest sample: crisp blocks.
    Nearest,
    /// A blend of the neighbours. Textures drawn small also use trilinear mipmaps.
    #[default]
    Linear,
}

impl Filter {
    /// The default for a grid of `T`. Between two classes there is no third, so integers are not
    /// interpolated.
    #[doc(hidden)]
    pub fn for_grid_of<T: crate::Scalar>() -> Self {
        if T::INTEGER { Self::Nearest } else { Self::Linear }
    }
}

/// What texture coordinates outside 0 to 1 show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The picture again.
    #[default]
    Repeat,
    /// The picture again, flipped each time.
    Mirror,
    /// The edge pixel.
    Clamp,
}

/// How a texture is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    /// Between pixels.
    pub filter: Filter,
    /// Outside the picture, along u and v. Images on the 2D canvas always clamp.
    pub wrap: [Wrap; 2],
    /// Whether a texture drawn small is averaged.
    pub mipmaps: bool,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { filter: Filter::Linear, wrap: [Wrap::Repeat; 2], mipmaps: true }
    }
}

/// What a texture holds.
#[derive(Clone, Debug)]
pub enum TextureData {
    /// Pixels from the CPU.
    Pixels {
        /// The pixels.
        image: Image,
        /// Whether every alpha is 255.
        opaque: bool,
    },
    /// A [`Layer`](crate::Layer) of this many device pixels, which only the renderer holds.
    Layer([u32; 2]),
}

impl TextureData {
    fn of(image: Image) -> Self {
        Self::Pixels { opaque: image.is_opaque(), image }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Pixels { image, .. } => image.size,
            Self::Layer(size) => *size,
        }
    }

    /// The pixels, unless this is a layer.
    pub fn image(&self) -> Option<&Image> {
        match self {
            Self::Pixels { image, .. } => Some(image),
            Self::Layer(_) => None,
        }
    }

    /// Whether no pixel lets anything through.
    pub fn is_opaque(&self) -> bool {
        matches!(self, Self::Pixels { opaque: true, .. })
    }
}

/// A picture to draw. Clones share their pixels, which upload on first use and after each update.
///
/// ```
/// # use glisk_paint::*;
/// let checks = Image::from_fn([8, 8], |x, y| Color::gray(((x + y) % 2) as f32));
/// let texture = Texture::new(checks).with_filter(Filter::Nearest);
/// texture.update(|pixels| pixels[0] = Color::RED);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    pub(crate) data: Shared<TextureData>,
    /// How this handle reads the pixels.
    pub sampler: Sampler,
}

impl Texture {
    /// A texture that shows `image`.
    pub fn new(image: Image) -> Self {
        Self { data: Shared::new(TextureData::of(image)), sampler: Sampler::default() }
    }

    /// The same pixels, read with another filter.
    pub fn with_filter(&self, filter: Filter) -> Self {
        self.with_sampler(Sampler { filter, mipmaps: filter == Filter::Linear, ..self.sampler })
    }

    /// The same pixels, wrapped another way.
    pub fn with_wrap(&self, wrap: Wrap) -> Self {
        self.with_sampler(Sampler { wrap: [wrap; 2], ..self.sampler })
    }

    /// The same pixels, read another way.
    pub fn with_sampler(&self, sampler: Sampler) -> Self {
        Self { data: self.data.clone(), sampler }
    }

    /// Width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.data.current().size()
    }

    /// Shows another image, of any size, from now on.
    pub fn set(&self, image: Image) {
        self.data.replace(TextureData::of(image));
    }

    /// Edits the pixels, row by row from the top. A layer has none to edit.
    pub fn update(&self, edit: impl FnOnce(&mut [Color])) {
        self.data.update(|data| {
            if let TextureData::Pixels { image, opaque } = data {
                edit(image.pixels_mut());
                *opaque = image.is_opaque();
            }
        });
    }

    /// The pixels as they are now.
    #[doc(hidden)]
    pub fn current(&self) -> Arc<Version<TextureData>> {
        self.data.current()
    }
}

impl From<Image> for Texture {
    fn from(image: Image) -> Self {
        Self::new(image)
    }
}
