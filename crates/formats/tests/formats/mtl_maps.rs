//! Opacity and bump maps in MTL.

use crate::*;
use glisk_paint::glam::Vec2;

/// Loads a triangle for each of `materials`, beside `images`.
fn load_with(materials: &[&str], images: &[(&str, &Image)]) -> Model {
    let folder = tempfile::tempdir().unwrap();
    let (mut obj, mut mtl) =
        ("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n".to_owned(), String::new());
    for (index, material) in materials.iter().enumerate() {
        obj += &format!("usemtl {index}\nf 1 2 3\n");
        mtl += &format!("newmtl {index}\n{material}\n");
    }
    std::fs::write(folder.path().join("a.mtl"), mtl).unwrap();
    images.iter().for_each(|(name, image)| image.save(folder.path().join(name)).unwrap());
    Model::from_bytes_at(obj.as_bytes(), &folder.path().join("a.obj")).unwrap()
}

fn row(pixels: &[Color]) -> Image {
    Image::from_fn([pixels.len() as u32, 1], |x, _| pixels[x as usize])
}

/// The colours that the first part's texture has at `N` even steps of the mesh's u.
fn texels<const N: usize>(model: &Model) -> [Color; N] {
    let map = material(model, 0).texture.as_ref().unwrap();
    let data = map.texture.current();
    std::array::from_fn(|step| {
        let uv = map.transform.transform_point2(Vec2::new((step as f32 + 0.5) / N as f32, 0.5));
        data.image().unwrap().pixel((uv.x.rem_euclid(1.0) * data.size()[0] as f32) as u32, 0)
    })
}

#[test]
fn an_opacity_map_cuts_a_disc_from_the_leaf() {
    let model = Model::load(dialects().join("leaf.obj")).unwrap();
    let baked = material(&model, 0).texture.as_ref().unwrap().texture.current();
    let [color, mask] = ["leaf-colour.png", "leaf-mask.png"]
        .map(|name| Image::load(dialects().join(name)).unwrap());
    let expected =
        Image::from_fn(mask.size(), |x, y| Color { a: mask.pixel(x, y).r, ..color.pixel(0, 0) });
    assert!(baked.image().unwrap().bytes() == expected.bytes() && model.warnings().is_empty());
}

#[test]
fn opacity_is_the_maps_alpha_or_else_its_brightness_or_the_channel_named() {
    let clear = row(&[Color::rgba(0, 0, 0, 200), Color::rgba(255, 255, 255, 0)]);
    let solid = row(&[Color::rgb(90, 90, 90), Color::rgb(0, 255, 0)]);
    for (statement, alphas) in [
        ("map_d clear.png", [200, 0]),
        ("map_d -imfchan l clear.png", [0, 255]),
        ("d 0\nmap_D solid.png", [90, 182]),
        ("map_opacity -imfchan r solid.png", [90, 0]),
    ] {
        let model = load_with(&[statement], &[("clear.png", &clear), ("solid.png", &solid)]);
        assert_eq!(texels(&model), alphas.map(|a| Color { a, ..Color::WHITE }), "{statement}");
        assert_eq!((material(&model, 0).opacity, model.warnings().len()), (1.0, 0));
    }
}

#[test]
fn an_opacity_map_that_is_the_diffuse_map_or_is_missing_changes_nothing() {
    for pixels in [[Color::BLACK, Color::RED], [Color::rgba(9, 9, 9, 128), Color::RED]] {
        for name in ["a.png", "copy-that-is-gone.png"] {
            let statements = format!("map_Kd a.png\nmap_d {name}");
            assert_eq!(texels(&load_with(&[&statements], &[("a.png", &row(&pixels))])), pixels);
        }
    }
}

#[test]
fn the_diffuse_and_opacity_maps_keep_their_own_scales_and_offsets() {
    let (colors, mask) = (row(&[Color::RED, Color::BLUE]), row(&[Color::WHITE, Color::BLACK]));
    let load = |statements| load_with(&[statements], &[("c.png", &colors), ("m.png", &mask)]);
    let pairs = |model| texels::<4>(&model).map(|color| (color.r > color.b, color.a > 127));
    let [yy, yn, ny, nn] = [(true, true), (true, false), (false, true), (false, false)];
    assert_eq!(pairs(load("map_Kd -s 2 c.png\nmap_d m.png")), [yy, ny, yn, nn]);
    assert_eq!(pairs(load("map_Kd c.png\nmap_d -s 2 m.png")), [yy, yn, ny, nn]);
    assert_eq!(pairs(load("map_Kd c.png\nmap_d -o 0.5 m.png")), [yn, yn, ny, ny]);
    assert!(warns(&load("map_Kd -s 1.5 c.png\nmap_d m.png"), "only in the first tile"));
}

#[test]
fn materials_with_the_same_two_maps_share_one_baked_texture() {
    let (image, maps) = (row(&[Color::GRAY]), "map_Kd a.png\nmap_d b.png");
    let model = load_with(&[maps, maps], &[("a.png", &image), ("b.png", &image)]);
    assert_eq!(material(&model, 0).texture, material(&model, 1).texture);
}

/// The normals of a hemisphere, on `background`.
fn dome(background: Color) -> Image {
    Image::from_fn([64, 64], |x, y| {
        let at = (Vec2::new(x as f32, y as f32) - 31.5) / 24.0;
        let [r, g, b] = (at.extend((1.0 - at.length_squared()).sqrt()) * 0.5 + 0.5).to_array();
        if at.length() < 1.0 { Color::from_floats(r, g, b, 1.0) } else { background }
    })
}

#[test]
fn a_normal_map_is_used_under_any_of_its_keywords_with_its_strength() {
    for background in [Color::rgb(128, 128, 255), Color::BLACK] {
        for (statement, strength) in [
            ("norm n.png", 1.0),
            ("map_Kn n.png", 1.0),
            ("map_Bump -bm 0.5 n.png", 0.5),
            ("bump n.png -bm 2", 2.0),
        ] {
            let model = load_with(&[statement], &[("n.png", &dome(background))]);
            let Material { normal_map, normal_scale, .. } = material(&model, 0);
            assert!(normal_map.is_some() && model.warnings().is_empty(), "{statement}");
            assert_eq!(*normal_scale, strength);
        }
    }
}

#[test]
fn a_height_map_or_a_photograph_is_not_taken_for_a_normal_map() {
    let ramp = |to: Color| Image::from_fn([64, 4], |x, _| Color::BLACK.mix(to, x as f32 / 63.0));
    // As a vector, the grey has unit length.
    let flat = [Color::rgb(201, 201, 201), Color::BLACK, Color::SKY_BLUE, Color::rgb(150, 90, 40)];
    let images = flat.iter().map(|&color| row(&[color]));
    for image in images.chain([Color::WHITE, Color::BLUE].map(ramp)) {
        let model = load_with(&["map_Bump h.png"], &[("h.png", &image)]);
        assert!(material(&model, 0).normal_map.is_none(), "{:?}", image.pixel(0, 0));
        assert!(warns(&model, "\"h.png\" is not drawn: it is not a normal map"));
    }
}
