//! Where ICC profiles are applied, and where they are not.

use crate::*;
use glisk_formats::{DataImage, HdrImage};
use glisk_paint::TextureMap;

/// The colour in `adobe-rgb.jpg`, and the same colour in sRGB.
const STORED: [u8; 4] = [101, 160, 80, 255];
const CONVERTED: [u8; 4] = [56, 161, 73, 255];

fn first_texel(map: &Option<TextureMap>) -> Color {
    map.as_ref().unwrap().texture.current().image().unwrap().pixel(0, 0)
}

#[test]
fn an_image_is_converted_unless_it_is_data() {
    let jpeg = sample("adobe-rgb.jpg");
    assert_color(Image::from_bytes(&jpeg).unwrap().pixel(0, 0), CONVERTED, 1, "Image");
    let [r, g, b] = HdrImage::from_bytes(&jpeg).unwrap().pixels[0];
    assert_color(Color::from_linear([r, g, b, 1.0]), CONVERTED, 1, "HdrImage");
    assert_color(DataImage::from_bytes(&jpeg).unwrap().0.pixel(0, 0), STORED, 0, "DataImage");
}

#[test]
fn a_damaged_profile_is_ignored() {
    let mut jpeg = sample("adobe-rgb.jpg");
    let signature = jpeg.windows(4).position(|word| word == b"acsp").unwrap();
    jpeg[signature..][..200].fill(0xee);
    assert_color(Image::from_bytes(&jpeg).unwrap().pixel(0, 0), STORED, 0, "damaged");
}

#[test]
fn only_the_colour_maps_of_an_obj_are_converted() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.jpg"), sample("adobe-rgb.jpg")).unwrap();
    std::fs::write(folder.path().join("a.mtl"), "newmtl m\nmap_Kd a.jpg\nnorm a.jpg\n").unwrap();
    let obj = b"mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n";
    let model = Model::from_bytes_at(obj, &folder.path().join("a.obj")).unwrap();
    assert_color(first_texel(&material(&model, 0).texture), CONVERTED, 1, "map_Kd");
    assert_color(first_texel(&material(&model, 0).normal_map), STORED, 0, "norm");
}

#[test]
fn a_gltf_ignores_profiles() {
    let mut gltf = gltf::textured();
    gltf.json["images"][0]["bufferView"] = gltf.view(&sample("adobe-rgb.jpg")).into();
    assert_color(first_texel(&material(&load(gltf.glb()), 0).texture), STORED, 0, "glTF");
}
