//! What the calls that draw a [`GpuArray`] share, and the one that draws it as an image.

use super::{Canvas, ImageCall};
use crate::list::{Conversion, GpuFloats, Measurement, TextureData};
use crate::{Error, GpuArray, Image, Result, Texture, channels};
use std::sync::Arc;

impl Canvas {
    /// Adds `array` to the list, unless the renderer cannot read it where it is.
    pub(crate) fn keep_on_gpu(
        &mut self,
        array: &GpuArray,
        conversion: Conversion,
    ) -> Option<Arc<GpuFloats>> {
        (1..=self.list.limits.gpu_array_bytes).contains(&array.memory().bytes()).then(|| {
            let floats = Arc::new(GpuFloats::new(array.clone(), conversion));
            self.list.gpu_arrays.push(floats.clone());
            floats
        })
    }

    /// Completes the list with what only a pass over its GPU arrays can tell, such as bounds and
    /// colour ranges. `measure` is given an array and how many numbers are in each of its groups, and
    /// returns a measurement for each of those.
    #[doc(hidden)]
    pub fn measure_gpu_arrays(
        &mut self,
        mut measure: impl FnMut(&GpuArray, usize) -> Result<Vec<Measurement>>,
    ) -> Result<()> {
        let (list, mut result) = (&mut self.list, Ok(()));
        if list.gpu_arrays.is_empty() {
            return result;
        }
        for floats in list.gpu_arrays.iter().filter(|floats| floats.ranges.get().is_none()) {
            let Some(group) = floats.measured_group() else { continue };
            result = result.and(measure(&floats.array, group).and_then(|ranges| {
                floats.ranges.get_or_init(|| ranges);
                floats.check_levels()
            }));
        }
        let in_scenes = list.scenes.iter_mut().flat_map(|scene| &mut scene.marks);
        list.marks.iter_mut().chain(in_scenes).for_each(|(marks, _)| marks.apply_measurements());
        result
    }

    /// As [`image`](Self::image), for pixels that are on a GPU. They are row by row from the top, with
    /// 1 (grey), 3 (RGB) or 4 (RGBA) numbers each: bytes, or floats from 0 to 1.
    pub fn gpu_image<'a>(
        &'a mut self,
        pixels: &GpuArray,
        size: [u32; 2],
        rect: impl Into<crate::Placement>,
    ) -> ImageCall<'a> {
        let texture = self.checkpoint().gpu_texture(pixels, size);
        let texture = self.check(texture).unwrap_or_else(|| Image::default().into());
        self.image_at_checkpoint(&texture, rect)
    }

    fn gpu_texture(&mut self, pixels: &GpuArray, size: [u32; 2]) -> Result<Texture> {
        const NAME: &str = "image: pixels";
        let channels = group_length(NAME, pixels, size[0] as usize * size[1] as usize, &[1, 3, 4])?;
        match self.keep_on_gpu(pixels, Conversion::Colors { channels }) {
            Some(pixels) => Ok(Texture::from_data(TextureData::Gpu { size, pixels })),
            None => {
                self.frame_texture(NAME, size, |it| channels::from_gpu(pixels, channels, it, NAME))
            }
        }
    }
}

/// Returns how many numbers `array` has for each of `count` things, which must be one of `allowed`.
pub(crate) fn group_length(
    name: &str,
    array: &GpuArray,
    count: usize,
    allowed: &[usize],
) -> Result<usize> {
    let found = allowed.iter().find(|&&group| count.checked_mul(group) == Some(array.len()));
    found.copied().ok_or_else(|| {
        let allowed = Vec::from_iter(allowed.iter().map(usize::to_string)).join(" or ");
        Error::argument(name, format!("expected {count} x {allowed} numbers, got {}", array.len()))
    })
}
