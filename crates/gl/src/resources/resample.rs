//! Shrinks pictures in linear light, for mipmaps and for devices with a size limit. ES 2.0 has no
//! sRGB textures, so the driver's own mipmaps would come out too dark.

use glam::{Vec4, vec4};
use glisk_paint::list::recycle;
use glisk_paint::{Color, linear_to_srgb, srgb_to_linear};
use std::ops::Range;
use std::sync::LazyLock;

const LIGHT_STEPS: usize = 8192;

struct Tables {
    light: [f32; 256],
    byte: Vec<u8>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    light: std::array::from_fn(|byte| srgb_to_linear(byte as f32 / 255.0)),
    byte: (0..=LIGHT_STEPS)
        .map(|step| (linear_to_srgb(step as f32 / LIGHT_STEPS as f32) * 255.0 + 0.5) as u8)
        .collect(),
});

/// Keeps its buffers, since a video drawn small is resampled in every frame.
#[derive(Default)]
pub struct Resampler {
    result: Vec<Color>,
    spare: Vec<Color>,
    columns: Vec<Range<usize>>,
}

impl Resampler {
    /// Takes `pixels`, or else the last result, from one size to another. Each new pixel is the
    /// mean of those that it overlaps, weighted by their alpha.
    pub fn resize(&mut self, pixels: Option<&[Color]>, from: [u32; 2], to: [u32; 2]) -> &[Color] {
        let spans = |axis: usize| {
            let (from, to) = (u64::from(from[axis]), u64::from(to[axis]));
            (0..to).map(move |i| (i * from / to) as usize..((i + 1) * from).div_ceil(to) as usize)
        };
        std::mem::swap(&mut self.result, &mut self.spare);
        let (pixels, width, tables) = (pixels.unwrap_or(&self.spare), from[0] as usize, &*TABLES);
        self.result.clear();
        self.columns.clear();
        self.columns.extend(spans(0));
        for down in spans(1) {
            let rows = || down.clone().map(|row| &pixels[row * width..]);
            self.result.extend(self.columns.iter().map(|across| {
                let mut sum = Vec4::ZERO;
                for row in rows() {
                    row[across.clone()].iter().for_each(|&pixel| sum += tables.weighted(pixel));
                }
                tables.mean(sum, across.len() * down.len())
            }));
        }
        &self.result
    }

    /// Gives back the memory of a large picture.
    pub fn recycle(&mut self) {
        [&mut self.result, &mut self.spare].into_iter().for_each(recycle);
    }
}

impl Tables {
    #[inline]
    fn weighted(&self, pixel: Color) -> Vec4 {
        let light = |byte: u8| self.light[usize::from(byte)];
        // A little weight keeps the colour of what is wholly transparent.
        vec4(light(pixel.r), light(pixel.g), light(pixel.b), 1.0) * (f32::from(pixel.a) + 0.01)
    }

    #[inline]
    fn mean(&self, sum: Vec4, count: usize) -> Color {
        let [r, g, b, _] = (sum * (LIGHT_STEPS as f32 / sum.w) + 0.5)
            .to_array()
            .map(|step| self.byte[(step as i32 as usize).min(LIGHT_STEPS)]);
        Color::rgba(r, g, b, (sum.w / count as f32 + 0.49) as u8)
    }
}
