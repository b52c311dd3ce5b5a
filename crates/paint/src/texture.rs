//! Textures: shared handles to images, and how they are sampled.

use crate::list::GpuFloats;
use crate::{Color, Image};
use glisk_core::{PooledArray, Shared, Version};
use std::sync::Arc;

/// How a texture or a field is sampled between its pixels or cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    /// Uses the nearest sample, which gives sharp blocks.
    Nearest,
    /// Interpolates between neighbouring samples. Minified textures also use trilinear mipmapping.
    #[default]
    Linear,
}

impl Filter {
    /// Returns the default filter for a grid of `T`. Integers are treated as categories, so they
    /// are not interpolated.
    #[doc(hidden)]
    pub fn for_grid_of<T: crate::Scalar>() -> Self {
        if T::INTEGER { Self::Nearest } else { Self::Linear }
    }
}

/// How a texture is sampled at coordinates outside 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    /// The texture repeats.
    #[default]
    Repeat,
    /// The texture repeats, and every other copy is mirrored.
    Mirror,
    /// The pixels at the edge are extended.
    Clamp,
}

/// How a texture is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampler {
    /// The filter between pixels. The default is [`Filter::Linear`].
    pub filter: Filter,
    /// The wrap mode along u and v. The default is [`Wrap::Repeat`]. Images on the 2D canvas always
    /// clamp.
    pub wrap: [Wrap; 2],
    /// Whether to use mipmaps when the texture is minified. The default is true.
    pub mipmaps: bool,
}

impl Default for Sampler {
    fn default() -> Self {
        Self { filter: Filter::Linear, wrap: [Wrap::Repeat; 2], mipmaps: true }
    }
}

/// The contents of a texture.
#[derive(Clone, Debug)]
pub enum TextureData {
    /// An image in memory.
    Pixels {
        /// The pixels.
        image: Image,
        /// Whether every alpha is 255.
        opaque: bool,
    },
    /// A large image that is drawn in one frame only.
    Pooled {
        /// The width and height.
        size: [u32; 2],
        /// One float for each pixel, which holds the four bytes of its colour.
        pixels: PooledArray,
        /// Whether every alpha is 255.
        opaque: bool,
    },
    /// An image that is in a GPU's memory, and is drawn in one frame only.
    Gpu {
        /// The width and height.
        size: [u32; 2],
        /// One float for each pixel, as above.
        pixels: Arc<GpuFloats>,
    },
    /// A [`Layer`](crate::Layer). Only the renderer has its pixels.
    Layer {
        /// The width and height in device pixels.
        size: [u32; 2],
        /// Whether it holds floats rather than bytes.
        is_float: bool,
    },
}

impl TextureData {
    fn from_image(image: Image) -> Self {
        Self::Pixels { opaque: image.is_opaque(), image }
    }

    /// Returns the width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        match self {
            Self::Pixels { image, .. } => image.size(),
            Self::Pooled { size, .. } | Self::Gpu { size, .. } | Self::Layer { size, .. } => *size,
        }
    }

    /// Returns the image, if that is how the pixels are stored.
    pub fn image(&self) -> Option<&Image> {
        match self {
            Self::Pixels { image, .. } => Some(image),
            _ => None,
        }
    }

    /// Calls `read` with the pixels, row by row from the top. A layer has none.
    pub fn with_pixels<R>(&self, read: impl FnOnce(&[Color]) -> R) -> R {
        match self {
            Self::Pixels { image, .. } => read(image.pixels()),
            Self::Pooled { pixels, .. } => read(bytemuck::cast_slice(&pixels.read())),
            Self::Gpu { pixels, .. } => read(bytemuck::cast_slice(pixels.on_cpu())),
            Self::Layer { .. } => read(&[]),
        }
    }

    /// Returns true if this is a [`Layer`](crate::Layer).
    pub fn is_layer(&self) -> bool {
        matches!(self, Self::Layer { .. })
    }

    /// Returns true if this is a layer of floats.
    pub fn is_float(&self) -> bool {
        matches!(self, Self::Layer { is_float: true, .. })
    }

    /// Returns true if every alpha is known to be 255, which is never the case for a layer.
    pub fn is_opaque(&self) -> bool {
        match self {
            Self::Pixels { opaque, .. } | Self::Pooled { opaque, .. } => *opaque,
            Self::Gpu { pixels, .. } => pixels.is_opaque(),
            Self::Layer { .. } => false,
        }
    }
}

/// An image that can be drawn, and how it is sampled. Clones share their pixels, which a renderer
/// uploads on first use and after each update.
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
    /// How this handle samples the pixels. Each clone has its own.
    pub sampler: Sampler,
}

impl Texture {
    /// Creates a texture from `image`, with the default sampler.
    pub fn new(image: Image) -> Self {
        Self::from_data(TextureData::from_image(image))
    }

    pub(crate) fn from_data(data: TextureData) -> Self {
        Self { data: Shared::new(data), sampler: Sampler::default() }
    }

    /// Returns a handle to the same pixels with another filter. Mipmaps are turned on for
    /// [`Filter::Linear`], and off for [`Filter::Nearest`].
    pub fn with_filter(&self, filter: Filter) -> Self {
        self.with_sampler(Sampler { filter, mipmaps: filter == Filter::Linear, ..self.sampler })
    }

    /// Returns a handle to the same pixels with another wrap mode along both axes.
    pub fn with_wrap(&self, wrap: Wrap) -> Self {
        self.with_sampler(Sampler { wrap: [wrap; 2], ..self.sampler })
    }

    /// Returns a handle to the same pixels with another sampler.
    pub fn with_sampler(&self, sampler: Sampler) -> Self {
        Self { data: self.data.clone(), sampler }
    }

    /// Returns the width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.data.current().size()
    }

    /// Replaces the image, in every clone, with one of any size. Earlier draws are not affected.
    pub fn set(&self, image: Image) {
        self.data.replace(TextureData::from_image(image));
    }

    /// Calls `edit` with the pixels, row by row from the top. For a layer, `edit` is not called.
    pub fn update(&self, edit: impl FnOnce(&mut [Color])) {
        self.data.update(|data| {
            if let TextureData::Pixels { image, opaque } = data {
                edit(image.pixels_mut());
                *opaque = image.is_opaque();
            }
        });
    }

    /// Returns the revision of [`current`](Self::current), without locking.
    #[doc(hidden)]
    #[inline]
    pub fn revision(&self) -> usize {
        self.data.revision()
    }

    /// Returns the current version of the pixels.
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
