//! Gaussian splats in PLY.

use crate::*;
use glisk_paint::model::MarkData;

/// A file of orange splats, each with its x and the logit of its opacity.
pub fn plain(splats: &[(f64, f64)]) -> String {
    let names = ["x", "y", "z", "f_dc_0", "f_dc_1", "f_dc_2", "f_rest_0", "opacity", "scale_0"];
    let properties = names.map(|name| format!("property double {name}\n")).concat();
    let rows = splats.iter().map(|(x, logit)| format!("{x} 0 0 9 0.007 -9 1 {logit} -3\n"));
    let (count, rows) = (splats.len(), String::from_iter(rows));
    format!("ply\nformat ascii 1.0\nelement vertex {count}\n{properties}end_header\n{rows}")
}

fn points(model: &Model) -> &MarkData {
    let Geometry::Points(points) = &model.data().parts[0].geometry else { panic!() };
    points
}

#[test]
fn opacity_is_alpha_and_invisible_splats_affect_neither_bounds_nor_precision() {
    let model = load(plain(&[(1e9, -5.0), (0.001, 0.0), (0.002, 3f64.ln()), (2.0, 99.0)]));
    assert_eq!(points(&model).colors, [128, 191, 255].map(|a| Color::rgba(255, 128, 0, a)));
    assert_near(model.bounds().min, [0.001, 0.0, 0.0]);
    assert_near(model.bounds().max, [2.0, 0.0, 0.0]);
    assert!(model.warnings().len() == 1 && warns(&model, "drawn as points"));
    assert_refused("a.ply", plain(&[(0.0, -9.0)]), &["every splat's opacity"]);
}

#[test]
fn compressed_splats_with_no_colour_ranges_are_read() {
    let model = Model::load(dialects().join("splat.compressed.ply")).unwrap();
    assert_eq!(points(&model).colors, [Color::rgb(255, 128, 0); 256]);
    let bounds = model.bounds();
    assert!(bounds.min.min_element() >= -1.0 && bounds.max.max_element() <= 1.0);
    assert!(bounds.size().min_element() > 1.5);
}

/// PlayCanvas's splat-transform 2.7 compressed the file, from splats at 300 even steps of `t`.
#[test]
fn compressed_splats_keep_their_places_colours_and_opacities() {
    let model = Model::load(dialects().join("arc.compressed.ply")).unwrap();
    let MarkData { positions, colors } = points(&model);
    let mut splats = Vec::from_iter(positions.iter().zip(colors));
    splats.sort_by(|a, b| a.0.x.total_cmp(&b.0.x));
    assert_eq!(splats.len(), 300);
    for (step, (position, color)) in splats.into_iter().enumerate() {
        let t = step as f32 / 300.0;
        assert!(position.abs_diff_eq(Vec3::new(10.0 * t, 5.0 * t * t, 3.0 - t), 0.004), "{step}");
        let expected = [0.2 + 0.6 * t, 0.9 - 0.5 * t, 0.4, 0.1 + 0.8 * t];
        let mut channels = color.to_floats().into_iter().zip(expected);
        assert!(channels.all(|(a, b)| (a - b).abs() < 1.0 / 255.0), "{step}: {color:?}");
    }
}

#[test]
fn damaged_compressed_splats_are_refused() {
    let valid = std::fs::read(dialects().join("arc.compressed.ply")).unwrap();
    let with = |from: &str, to: &str| {
        let at = valid.windows(from.len()).position(|bytes| bytes == from.as_bytes()).unwrap();
        [&valid[..at], to.as_bytes(), &valid[at + from.len()..]].concat()
    };
    assert_refused("a.ply", with("chunk 2", "chunk 1"), &["vertex 256", "need a chunk"]);
    assert_refused("a.ply", with("chunk 2", "chunk 4000000000"), &["truncated", "4000000000"]);
    assert_refused("a.ply", with("min_y", "y"), &["chunks", "lack"]);
    assert_refused("a.ply", with("packed_color", "c"), &["packed_color"]);
    assert_refused("a.ply", &valid[..valid.len() - 1], &["truncated"]);
}
