use crate::*;
use glisk_paint::glam::Vec2;

const XYZ: &str = "property float x\nproperty float y\nproperty float z\n";
const FACES: &str = "element face 1\nproperty list uchar int vertex_indices\n";
const SQUARE: &str = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n";

pub fn square(more_header: &str, more_data: &str) -> String {
    format!(
        "ply\nformat ascii 1.0\nelement vertex 4\n{XYZ}{more_header}end_header\n{SQUARE}{more_data}"
    )
}

pub fn binary(big_endian: bool) -> Vec<u8> {
    let order = if big_endian { "big" } else { "little" };
    let mut bytes = format!(
        "ply\nformat binary_{order}_endian 1.0\n{FACES}element vertex 4\n{XYZ}end_header\n\x03"
    )
    .into_bytes();
    let points = [9.0, 9.0, 9.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0, 0.0].map(f32::to_bits);
    let words = [1, 2, 3].into_iter().chain(points);
    bytes.extend(words.flat_map(if big_endian { u32::to_be_bytes } else { u32::to_le_bytes }));
    bytes
}

#[test]
fn both_byte_orders_are_read_and_bounds_exclude_unused_vertices() {
    for big_endian in [false, true] {
        let model = load([binary(big_endian), b"more".into()].concat());
        assert_eq!(areas(&mesh(&model, 0)), [Vec3::Z * 3.0]);
        assert_near(model.bounds().max, [2.0, 3.0, 0.0]);
    }
}

#[test]
fn colours_of_every_range_are_read() {
    for (kind, full, half) in [
        ("uchar", "255", "128"),
        ("float", "1", "0.502"),
        ("float", "255", "128"),
        ("ushort", "65535", "32896"),
    ] {
        let colors = ["red", "green", "blue", "alpha"]
            .map(|name| format!("property {kind} {name}\n"))
            .concat();
        let model = load(format!(
            "ply\nformat ascii 1.0\nelement vertex 1\n{XYZ}{colors}end_header\n1 2 3 {full} {half} 0 0"
        ));
        let Geometry::Points(points) = &model.data().parts[0].geometry else { panic!() };
        assert_eq!(points.colors, [Color::rgb(255, 128, 0)], "{kind}");
    }
}

#[test]
fn faces_carry_colours_and_texture_coordinates() {
    let colors = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    assert_eq!(
        mesh(&load(square(&format!("{FACES}{colors}"), "4 0 1 2 3 0 0 255")), 0).colors,
        [Color::BLUE; 4]
    );

    let header = format!(
        "comment TextureFile a.png\ncomment TextureFile b c.png\n{FACES}property list uchar float texcoord\nproperty int texnumber\n"
    );
    let ply = square(&header, "3 0 1 2 6 0 0 1 0 1 0.75 1");
    let model = load_folder(&[("a.ply", &ply), ("a.png", ""), ("b c.png", "")]);
    assert_eq!(mesh(&model, 0).uvs, [Vec2::Y, Vec2::ONE, Vec2::new(1.0, 0.25)]);
    assert_eq!(model.data().materials[model.data().parts[0].material.unwrap()].0, "b c.png");
}

#[test]
fn strips_and_edges_are_drawn_and_other_elements_are_listed() {
    let header = "element camera 1\nproperty float zoom\nelement tristrips 1\nproperty list int int vertex_indices\n\
                  element edge 1\nproperty int vertex1\nproperty int vertex2\n";
    let model = load(square(header, "2\n5 0 1 3 2 -1\n0 2\n"));
    assert_eq!(areas(&mesh(&model, 1)), [Vec3::Z / 2.0; 2]);
    assert!(model.line_count() == 1 && warns(&model, "camera"));
}

#[test]
fn any_line_ending_and_a_byte_order_mark_are_accepted() {
    let clean = square(FACES, "4 0 1 2 3\n");
    for text in
        [clean.replace('\n', "\r"), clean.replace('\n', " \r\n\r\n"), format!("\u{feff}{clean}")]
    {
        assert_eq!(load(text).triangle_count(), 2);
    }
}

#[test]
fn errors_give_the_line_or_offset() {
    assert_refused("a.ply", square(FACES, "3 0 1 4"), &["line 14", "face 0", "vertex 4"]);
    assert_refused("a.ply", square(FACES, "3 0 1"), &["line 14", "truncated"]);
    assert_refused(
        "a.ply",
        square("", "").replace("vertex 4", "vertex 4000000000"),
        &["4000000000"],
    );
    assert_refused("a.ply", square("property quad w\n", ""), &["line 7", "quad"]);
    assert_refused("a.ply", "ply\nformat ascii 1.0\n", &["end_header"]);
    assert_refused("a.ply", &binary(false)[..binary(false).len() - 1], &["offset", "truncated"]);
}

#[test]
fn misspelled_headers_are_read() {
    let clean = square(FACES, "4 0 1 2 3\n");
    for (from, to) in [
        ("end_header", "end header"),
        ("end_header", "end of comments\nENDHEADER"),
        ("element vertex", "element vertices"),
        ("element face", "element Faces"),
        ("vertex_indices", "vertex_indexes"),
    ] {
        let model = load(clean.replace(from, to));
        assert_eq!((model.triangle_count(), model.warnings().len()), (2, 0), "{to}");
    }
    let two_lists = clean.replace("vertex_indices", "a\nproperty list uchar int b");
    assert_refused("a.ply", two_lists, &["vertex_indices"]);
}
