//! KTX2, OpenEXR, TIFF and WebP. The Python tests compare more kinds of the last two with Pillow.
#![cfg(feature = "codecs")]

use crate::*;
use glisk_formats::HdrImage;
use ktx2::{Format, Header, LevelIndex, SupercompressionScheme};

/// Asserts red and green above, and blue and yellow below. `alpha` is the yellow one's.
#[track_caller]
pub fn assert_quarters(image: &Image, alpha: u8, name: &str) {
    let [width, height] = image.size();
    let expected = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, alpha]];
    for ((x, y), expected) in [(1, 1), (3, 1), (1, 3), (3, 3)].into_iter().zip(expected) {
        assert_color(image.pixel(x * width / 4, y * height / 4), expected, 6, name);
    }
}

/// Returns a KTX2 file of one level, with an empty format descriptor.
fn plain_ktx2(format: Format, level: &[u8], pairs: &[u8], edit: impl Fn(&mut Header)) -> Vec<u8> {
    let mut header = ktx2::Reader::new(sample("alpha-uastc.ktx2")).unwrap().header();
    (header.format, header.pixel_width, header.pixel_height) = (Some(format), 1, 2);
    (header.index.dfd_byte_offset, header.index.dfd_byte_length) = (104, 4);
    (header.index.kvd_byte_offset, header.index.kvd_byte_length) = (108, pairs.len() as u32);
    edit(&mut header);
    let [byte_offset, byte_length] = [108 + pairs.len() as u64, level.len() as u64];
    let index = LevelIndex { byte_offset, byte_length, uncompressed_byte_length: byte_length };
    [&header.as_bytes(), &index.as_bytes()[..], &[4, 0, 0, 0], pairs, level].concat()
}

#[test]
fn every_codec_gives_the_quarters() {
    for name in ["quarters.tif", "quarters.webp"] {
        assert_quarters(&Image::from_bytes(&sample(name)).unwrap(), 255, name);
    }
    for name in
        ["alpha-etc1s.ktx2", "alpha-uastc.ktx2", "alpha-uastc-zstd.ktx2", "alpha-lossy.webp"]
    {
        assert_quarters(&Image::from_bytes(&sample(name)).unwrap(), 128, name);
    }
}

#[test]
fn rarer_kinds_of_tiff_give_the_quarters() {
    for name in ["alpha-planar-tiles.tif", "alpha-palette.tif", "alpha-lowest-bit-first.tif"] {
        let image = Image::from_bytes(&sample(name)).unwrap();
        assert_eq!(image.size(), [20, 20], "{name}");
        assert_quarters(&image, 128, name);
    }
}

#[test]
fn plain_ktx2_is_read_upright_with_or_without_zstandard() {
    let read = |file: Vec<u8>| Image::from_bytes(&file).unwrap().into_bytes();
    let rgb = [1, 2, 3, 4, 5, 6];
    assert_eq!(
        read(plain_ktx2(Format::R8G8B8_SRGB, &rgb, &[], |_| {})),
        [1, 2, 3, 255, 4, 5, 6, 255]
    );
    let rows_go_up = b"\x12\0\0\0KTXorientation\0ru\0\0\0";
    assert_eq!(
        read(plain_ktx2(Format::R8_UNORM, &[1, 2], rows_go_up, |_| {})),
        [2, 2, 2, 255, 1, 1, 1, 255]
    );
    // One block that repeats a 7 eight times.
    let frame = b"\x28\xb5\x2f\xfd\x20\x08\x43\0\0\x07";
    let zstd = |header: &mut Header| {
        header.supercompression_scheme = Some(SupercompressionScheme::Zstandard)
    };
    assert_eq!(read(plain_ktx2(Format::R8G8B8A8_UNORM, frame, &[], zstd)), [7; 8]);
}

#[test]
fn ktx2_that_is_not_read_says_why() {
    for (file, words) in [
        (plain_ktx2(Format::BC7_SRGB_BLOCK, &[0; 16], &[], |_| {}), "BC7_SRGB_BLOCK"),
        (plain_ktx2(Format::R8_UNORM, &[0; 12], &[], |header| header.face_count = 6), "cube map"),
        (plain_ktx2(Format::R8_UNORM, &[0], &[], |_| {}), "holds 1 bytes, and its size needs 2"),
    ] {
        let message = Image::from_bytes(&file).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn openexr_blocks_land_in_their_rows() {
    let pixels = (0..200).map(|index| [(index % 5 * 8) as f32, (index / 5) as f32 / 4.0, 0.5]);
    let expected = HdrImage { size: [5, 40], pixels: pixels.collect() };
    assert_eq!(HdrImage::from_bytes(&sample("ramp.exr")).unwrap(), expected);
    // As colours, light is encoded as sRGB, and clipped.
    let image = Image::from_bytes(&sample("ramp.exr")).unwrap();
    assert_color(image.pixel(1, 1), [255, 137, 188, 255], 0, "ramp.exr");
}

#[test]
fn openexr_tiles_of_luminance_are_placed_in_the_display_window() {
    use exr::prelude::*;
    let luminance = SpecificChannels::build()
        .with_channel("Y")
        .with_pixel_fn(|Vec2(x, y)| ((10 * y + x) as f32,));
    let encoding = Encoding { blocks: Blocks::Tiles(Vec2(2, 2)), ..Encoding::SMALL_LOSSLESS };
    let mut image = Image::from_encoded_channels((3, 3), encoding, luminance);
    image.layer_data.attributes.layer_position = Vec2(-1, 1);
    let mut file = std::io::Cursor::new(Vec::new());
    image.write().non_parallel().to_buffered(&mut file).unwrap();
    let expected = [0., 0., 0., 1., 2., 0., 11., 12., 0.].map(|gray| [gray; 3]);
    assert_eq!(HdrImage::from_bytes(file.get_ref()).unwrap().pixels, expected);
}

#[test]
fn a_truncated_or_empty_image_is_called_so() {
    let [webp, tiff] = ["alpha-lossy.webp", "quarters.tif"].map(sample);
    let radiance = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 2\n\x80\x80\x80\x7f";
    for (bytes, cause) in [
        (&webp[..webp.len() - 4], "truncated"),
        (&tiff[..20], "truncated"),
        (radiance, "truncated"),
        (b"", "empty"),
    ] {
        let message = Image::from_bytes(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
