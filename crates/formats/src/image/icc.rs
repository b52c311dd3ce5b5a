//! ICC colour profiles.

use crate::{ParseResult, catch_panic};
use glisk_core::parallel;
use image::ColorType;
use moxcms::{ColorProfile, DataColorSpace, Layout, TransformExecutor, TransformOptions};
use std::sync::Arc;

/// The pixels that a task converts. Their copy stays in the cache.
const TASK_PIXELS: usize = 1 << 14;

type Transform<T> = dyn TransformExecutor<T> + Send + Sync;

/// An RGB or grey profile that is not sRGB.
pub struct Profile {
    profile: Box<ColorProfile>,
    /// The channels that the transforms read. They write RGBA.
    layout: Layout,
    to_srgb: Arc<Transform<u8>>,
}

impl Profile {
    /// Returns `None` for a profile that is damaged, is for other pixels than these, or is sRGB.
    /// Such an image is shown as it is stored.
    pub fn parse(icc: &[u8], color_type: ColorType) -> Option<Self> {
        let parse = || {
            let profile = Box::new(ColorProfile::new_from_slice(icc).ok()?);
            let layout = match profile.color_space {
                DataColorSpace::Rgb => Layout::Rgba,
                DataColorSpace::Gray if !color_type.has_color() => Layout::GrayAlpha,
                _ => return None,
            };
            let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
            let to_srgb = profile.create_transform_8bit(layout, &srgb, Layout::Rgba, options);
            Some(Self { to_srgb: to_srgb.ok()?, profile, layout })
        };
        catch_panic(|| Ok(parse())).ok()?.filter(Self::changes_colors)
    }

    /// Whether any of a grid of colours moves by more than rounding. There are many sRGB profiles,
    /// and converting from one would only cost time and add noise.
    fn changes_colors(&self) -> bool {
        let shifts = if self.layout == Layout::Rgba { [0, 4, 8] } else { [0; 3] };
        let color = |index: u32| shifts.map(|shift| (index >> shift & 15) as u8 * 17);
        let stored: Vec<u8> = (0..4096).map(color).flat_map(|[r, g, b]| [r, g, b, 255]).collect();
        let mut converted = stored.clone();
        self.convert(&mut converted).is_ok()
            && stored
                .iter()
                .zip(converted)
                .any(|(stored, converted)| stored.abs_diff(converted) > 2)
    }

    /// Converts RGBA pixels to sRGB.
    pub fn convert(&self, rgba: &mut [u8]) -> ParseResult<()> {
        self.apply(&*self.to_srgb, rgba)
    }

    /// The same at 16 bits. Rounding to 8 first would band the shadows of a linear profile.
    pub fn convert_16_bit(&self, rgba: &mut [u16]) -> ParseResult<()> {
        let (srgb, options) = (ColorProfile::new_srgb(), TransformOptions::default());
        let to_srgb = catch_panic(|| {
            let made =
                self.profile.create_transform_16bit(self.layout, &srgb, Layout::Rgba, options);
            made.map_err(describe)
        });
        self.apply(&*to_srgb?, rgba)
    }

    fn apply<T: Copy + Default + Send>(
        &self,
        transform: &Transform<T>,
        rgba: &mut [T],
    ) -> ParseResult<()> {
        let convert = |rgba: &mut [T]| {
            let stored = match self.layout {
                Layout::Rgba => rgba.to_vec(),
                _ => rgba.as_chunks().0.iter().flat_map(|&[gray, _, _, a]| [gray, a]).collect(),
            };
            catch_panic(|| transform.transform(&stored, rgba).map_err(describe))
        };
        parallel::fold(rgba.chunks_mut(4 * TASK_PIXELS), convert, Ok(()), Result::and)
    }
}

fn describe(error: moxcms::CmsError) -> String {
    format!("its ICC profile cannot be applied: {error}")
}
