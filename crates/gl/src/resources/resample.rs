//! Shrinks pictures in linear light, for mipmaps and for devices with a size limit. ES 2.0 has no
//! sRGB textures, so the driver's own mipmaps would come out too dark.

use glam::{Vec4, vec4};
use glisk_paint::{Color, Image, linear_to_srgb, srgb_to_linear};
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

/// Each new pixel is the mean of those that it overlaps, weighted by their alpha.
pub fn resized(image: &Image, size: [u32; 2]) -> Image {
    let ([width, height], tables) = (image.size(), &*TABLES);
    let spans = |from: u32, to: u32| -> Vec<Range<usize>> {
        let (from, to) = (u64::from(from), u64::from(to));
        (0..to).map(|i| (i * from / to) as usize..((i + 1) * from).div_ceil(to) as usize).collect()
    };
    let (columns, rows, pixels) = (spans(width, size[0]), spans(height, size[1]), image.pixels());
    Image::from_fn(size, |x, y| {
        let (across, down, mut sum) = (&columns[x as usize], &rows[y as usize], Vec4::ZERO);
        for row in down.clone() {
            for pixel in &pixels[row * width as usize..][across.clone()] {
                let light = |byte: u8| tables.light[usize::from(byte)];
                // A little weight keeps the colour of what is wholly transparent.
                sum += vec4(light(pixel.r), light(pixel.g), light(pixel.b), 1.0)
                    * (f32::from(pixel.a) + 0.01);
            }
        }
        let [r, g, b, _] = (sum * (LIGHT_STEPS as f32 / sum.w) + 0.5)
            .to_array()
            .map(|step| tables.byte[(step as i32 as usize).min(LIGHT_STEPS)]);
        Color::rgba(r, g, b, (sum.w / (across.len() * down.len()) as f32 + 0.49) as u8)
    })
}
