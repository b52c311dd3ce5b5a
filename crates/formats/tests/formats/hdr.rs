//! Images read as linear light.

use crate::*;
use glisk_formats::HdrImage;

#[test]
fn radiance_keeps_values_above_one_with_the_top_row_first() {
    let header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 1\n";
    // Each pixel is three mantissas over 256, and an exponent plus 128.
    let bytes = [&header[..], &[128, 64, 0, 133, 0, 0, 128, 127]].concat();
    let expected = HdrImage { size: [1, 2], pixels: vec![[16.0, 8.0, 0.0], [0.0, 0.0, 0.25]] };
    assert_eq!(HdrImage::from_bytes(&bytes).unwrap(), expected);
    // The first line names the program that wrote the file.
    assert_eq!(HdrImage::from_bytes(&[b"#?RGBE", &bytes[10..]].concat()).unwrap(), expected);
}

#[test]
fn an_ordinary_image_is_converted_from_srgb() {
    let png = Image::from_fn([1, 1], |_, _| Color::rgba(255, 188, 0, 9)).to_png().unwrap();
    let light = HdrImage::from_bytes(&png).unwrap().pixels[0];
    assert!(Vec3::from(light).abs_diff_eq(Vec3::new(1.0, 0.503, 0.0), 1e-3), "{light:?}");
}

#[test]
#[cfg(feature = "codecs")]
fn openexr_gives_only_finite_light() {
    use exr::prelude::{Image, SpecificChannels, Vec2, WritableImage};
    let stored = [(900.5, 0.25, -1.0), (f32::INFINITY, f32::NAN, 2.0)];
    let channels =
        SpecificChannels::rgb(|Vec2(_, y): Vec2<usize>| -> (f32, f32, f32) { stored[y] });
    let mut file = std::io::Cursor::new(Vec::new());
    Image::from_channels((1, 2), channels).write().non_parallel().to_buffered(&mut file).unwrap();
    let expected = HdrImage { size: [1, 2], pixels: vec![[900.5, 0.25, 0.0], [65504.0, 0.0, 2.0]] };
    assert_eq!(HdrImage::from_bytes(file.get_ref()).unwrap(), expected);
}
