use crate::*;
use glisk_paint::glam::Vec2;
use glisk_paint::{Wrap, list::TextureData};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n";

fn with_material(mtl: &str, more: &[(&str, &str)]) -> Model {
    let (obj, mtl) = (format!("mtllib a.mtl\nusemtl m\n{TRIANGLE}"), format!("newmtl m\n{mtl}"));
    load_folder(&[&[("a.obj", obj.as_str()), ("a.mtl", mtl.as_str())], more].concat())
}

#[test]
fn random_concave_faces_are_triangulated_without_overlap() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let count = random.usize(4..30);
        let rotation = glisk_paint::glam::Quat::from_scaled_axis(Vec3::from(
            [(); 3].map(|()| random.f32() * 6.0),
        ));
        let star = (0..count).map(|index| {
            Vec2::from_angle(index as f32 / count as f32 * std::f32::consts::TAU)
                * (0.1 + random.f32())
        });
        let star: Vec<_> = star.collect();
        let area: f32 =
            (0..count).map(|index| star[index].perp_dot(star[(index + 1) % count]) / 2.0).sum();
        let line = |point: &Vec2| {
            format!(
                "v {}\n",
                (rotation * point.extend(0.0)).to_array().map(|x| x.to_string()).join(" ")
            )
        };
        let face: String = (1..=count).map(|index| format!(" {index}")).collect();
        let areas =
            areas(&mesh(&load(format!("{}f{face}", star.iter().map(line).collect::<String>())), 0));
        assert_eq!(areas.len(), count - 2);
        assert!(areas.iter().all(|area| area.dot(rotation * Vec3::Z) > -1e-6));
        assert!((areas.iter().map(|area| area.length()).sum::<f32>() - area).abs() < 1e-4);
    }
}

#[test]
fn every_line_ending_and_encoding_gives_the_same_model() {
    let clean = vertices(&load(TRIANGLE).pose());
    let utf16 = "\u{feff}".encode_utf16().chain(TRIANGLE.encode_utf16()).flat_map(u16::to_le_bytes);
    for bytes in [
        TRIANGLE.replace('\n', "\r").into_bytes(),
        TRIANGLE.replace('\n', " \t\r\n\r\n  ").into_bytes(),
        [b"o W\xfcrfel\n", TRIANGLE.as_bytes(), b"\x1a\0\0"].concat(),
        utf16.collect(),
    ] {
        let model = load(bytes);
        assert_eq!((vertices(&model.pose()), model.warnings().len()), (clean.clone(), 0));
    }
}

#[test]
fn a_file_of_many_chunks_keeps_negative_indices_continuations_and_line_numbers() {
    let face =
        |x| format!("v {x} 0 0\r\nv {x} 1 \\\r\n 0\r\nv {x} 0 1\r\nf -3 \\\r\n -2 \\\r\n -1\r\n");
    let text: String = (0..60_000).map(face).collect();
    let mesh = mesh(&load(&text), 0);
    assert_eq!(areas(&mesh), vec![Vec3::X / 2.0; 60_000]);
    assert_eq!(mesh.positions.last().unwrap().x, 59_999.0);
    assert_refused("a.obj", text + "f 1 2 999999", &["line 420001", "999999"]);
}

#[test]
fn bad_statements_name_their_line() {
    assert_refused("a.obj", "v 0 0 0\nv 1 0\n", &["line 2", "coordinate"]);
    assert_refused("a.obj", "v 0,5,0\n", &["line 1", "decimal mark"]);
    for face in [
        "f 1 2",
        "f 0 1 2",
        "f 1 2 4",
        "f -4 1 2",
        "f 1/9 2/1 3/1",
        "f 1 2 3x",
        "l 1 99999999999999999999",
    ] {
        assert_refused("a.obj", format!("{TRIANGLE}{face}"), &["line 8"]);
    }
}

#[test]
fn lines_points_and_bare_vertices_are_kept() {
    let model = load(format!("{TRIANGLE}l 1 2 3\np 1\np -1\n"));
    assert_eq!((model.triangle_count(), model.line_count(), model.point_count()), (1, 2, 2));
    assert_eq!(load("v 0 0 0\nv 1 2 3\n").point_count(), 2);
}

#[test]
fn vertex_colours_range_to_one_or_to_255() {
    for (full, half) in [("1", "0.502"), ("255", "128")] {
        let model = load(format!("v 0 0 0 {full} 0 0\nv 1 0 0 0 {half} 0\nv 0 1 0\nf 1 2 3"));
        assert_eq!(mesh(&model, 0).colors, [Color::RED, Color::GREEN, Color::WHITE]);
    }
}

#[test]
fn survey_coordinates_keep_millimetre_precision() {
    let model = load("v 500000.001 5400000.002 10\nv 500000.004 5400000.007 10\n");
    assert_near(model.bounds().size(), [0.003, 0.005, 0.0]);
    assert_near(model.bounds().min, [500_000.001, 5_400_000.002, 10.0]);
}

#[test]
fn material_settings_are_used() {
    let model =
        with_material("Ka 0 0 0\nKd 1 0 0\nKs 0 1 0\nKe 0 0 1\nNs 200\nd 0.5\nTr 0.9\n", &[]);
    let Material { color, specular, emission, shininess, opacity, ambient, .. } =
        *material(&model, 0);
    assert_eq!(
        [color, specular, emission, ambient],
        [Color::RED, Color::LIME, Color::BLUE, Color::gray(0.75)]
    );
    assert_eq!((shininess, opacity), (200.0, 0.5));
    for (setting, opacity) in [("Tr 0.25", 0.75), ("Tr 1", 1.0), ("d 0", 1.0)] {
        assert_eq!(material(&with_material(setting, &[]), 0).opacity, opacity);
    }
}

#[test]
fn map_options_move_the_texture_with_v_counted_from_the_bottom() {
    let model = with_material("map_Kd -s 2 4 -o 0.5 0.25 -clamp on a b.png", &[("a b.png", "")]);
    let map = material(&model, 0).texture.as_ref().unwrap();
    assert_eq!(map.texture.sampler.wrap, [Wrap::Clamp; 2]);
    // The second vertex's UV of (1, 0) becomes (2.5, 0.25), so v is 0.75 from the top.
    assert_eq!(map.transform.transform_point2(mesh(&model, 0).uvs[1]), Vec2::new(2.5, 0.75));
}

#[test]
fn dialect_files_get_their_materials_and_textures() {
    let load = |name| Model::load(dialects().join(name)).unwrap();
    let texel = |model: &Model, part| match &**material(model, part)
        .texture
        .as_ref()
        .unwrap()
        .texture
        .current()
    {
        TextureData::Pixels { image, .. } => image.pixel(0, 0),
        _ => panic!("expected pixels"),
    };
    assert_eq!(material(&load("utf8-bom.obj"), 0).color, Color::RED);
    assert!(texel(&load("quoted names.obj"), 0).g > 100);
    assert!(
        texel(&load("map-options.obj"), 0).g > 100 && texel(&load("map-options.obj"), 1).b > 100
    );
    assert!(mesh(&load("trailing-comments.obj"), 0).colors.is_empty());
}

#[test]
fn textures_are_found_under_names_from_other_machines() {
    for name in
        ["MAPS\\Wood.PNG", "./maps/wood.png", "C:\\Users\\me\\bark.png", "/home/me/LEAF.png"]
    {
        let files = [("maps/wood.png", ""), ("bark.png", ""), ("Textures/leaf.png", "")];
        assert!(
            material(&with_material(&format!("map_Kd {name}"), &files), 0).texture.is_some(),
            "{name}"
        );
    }
}

#[test]
fn several_libraries_are_read_from_one_line() {
    let obj = format!("mtllib a b.mtl C.MTL\nusemtl one\n{TRIANGLE}usemtl two\nf 1 2 3\n");
    let model = load_folder(&[
        ("a.obj", &obj),
        ("a b.mtl", "newmtl one\nKd 1 0 0"),
        ("c.mtl", "newmtl Two\nKd 0 0 1"),
    ]);
    assert_eq!([0, 1].map(|part| material(&model, part).color), [Color::RED, Color::BLUE]);
}

#[test]
fn missing_files_and_unsupported_statements_are_warnings() {
    assert!(warns(&load_folder(&[("a.obj", &format!("mtllib gone.mtl\n{TRIANGLE}"))]), "gone.mtl"));
    assert!(warns(&load(format!("{TRIANGLE}curv 0 1 1 2")), "curv"));
    for (setting, words) in [
        ("map_Kd gone.png", "gone.png"),
        ("map_Kd maps", "regular file"),
        ("map_Kd maps/bad.png", "expected a PNG"),
        ("map_Kd https://example.invalid/a.png", "never fetched"),
        ("map_Ks a.png", "map_Ks"),
        ("Kd red", "line 2"),
    ] {
        let model = with_material(setting, &[("maps/bad.png", "no picture")]);
        assert!(warns(&model, words) && model.triangle_count() == 1, "{:?}", model.warnings());
    }
}

#[test]
fn control_characters_in_names_are_replaced() {
    let model = load(format!("mtllib a\x1b[2J\u{9b}b.mtl\n{TRIANGLE}"));
    assert!(warns(&model, "[2J") && !model.warnings().concat().contains(char::is_control));
}

/// Returns the normals along the ridge of a roof that has a UV seam there. `first` and `second` are
/// statements to put before each of the two faces.
fn ridge_normals(height: f32, first: &str, second: &str) -> Vec<Vec3> {
    let model = load(format!(
        "v 0 {height} 0\nv 0 {height} 1\nv 1 0 0\nv -1 0 0\nvt 0 0\nvt 1 1\n\
         {first}\nf 1/1 2/1 3/1\n{second}\nf 2/2 1/2 4/2\n"
    ));
    let mesh = mesh(&model, 0);
    let normals =
        if mesh.normals.is_empty() { mesh.compute_normals().normals } else { mesh.normals };
    let on_ridge = mesh.positions.iter().zip(normals).filter(|(position, _)| position.x == 0.0);
    on_ridge.map(|(_, normal)| normal).collect()
}

#[test]
fn smoothing_groups_decide_the_normals_and_texture_seams_do_not() {
    for (height, first, second, smooth) in [
        (2.0, "s 1", "", true),
        (0.1, "s 1", "s 2", false),
        (0.1, "s off", "", false),
        (0.1, "", "", true),
        (2.0, "", "", false),
    ] {
        let normals = ridge_normals(height, first, second);
        assert_eq!(normals.len(), 4);
        let as_expected = |normal: &Vec3| normal.abs_diff_eq(Vec3::Y, 1e-4) == smooth;
        assert!(normals.iter().all(as_expected), "{height} {first} {second}: {normals:?}");
    }
}
