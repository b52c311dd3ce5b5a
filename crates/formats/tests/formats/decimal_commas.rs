//! Numbers as other locales and Fortran write them, in each text format.

use crate::*;

/// A triangle from the origin in each format. Its last two corners are `second` and `third`.
fn triangles(second: &str, third: &str) -> [(&'static str, String); 3] {
    let rows = |keyword| format!("{keyword} 0 0 0\n{keyword} {second}\n{keyword} {third}\n");
    let ply = ply::square("element face 1\nproperty list uchar int vertex_indices\n", "");
    let ply = ply[..ply.find("0 0 0").unwrap()].replace("vertex 4", "vertex 3");
    let facet = format!("facet normal 0 0 1\nouter loop\n{}endloop\nendfacet\n", rows("vertex"));
    [
        ("a.obj", format!("# 1,234 2.5\ng 1,234\n{}f 1 2 3\n", rows("v"))),
        ("a.stl", format!("solid part 1,234\n{facet}endsolid\n")),
        ("a.ply", format!("{ply}{}3 0 1 2\n", rows(""))),
    ]
}

#[test]
fn decimal_commas_and_fortran_exponents_give_the_same_model() {
    for (second, third) in [
        ("1.5 0 -0.25", "0 2.125 0"),
        ("1,500 0,000 -0,250", "0,000 2,125 0,000"),
        ("1,5 0.0 -,25", "0 +2,125E+00 0"),
        ("0.15D+01 0 -2.5d-1", "0 2.125 0"),
    ] {
        for (name, text) in triangles(second, third) {
            let model = Model::from_bytes_at(text.as_bytes(), Path::new(name)).unwrap();
            let expected = [DVec3::ZERO, DVec3::new(1.5, 0.0, -0.25), DVec3::new(0.0, 2.125, 0.0)];
            assert_eq!(vertices(&model.pose()), expected, "{text}");
            assert!(model.warnings().is_empty(), "{text}");
        }
    }
}

#[test]
fn a_comma_that_may_group_thousands_is_never_read_silently() {
    for (second, words) in [
        ("1,500 0.5 0", "thousands separators"),
        ("1,500.5 0 0", "decimal mark"),
        ("1,500,000 0 0", "decimal mark"),
        ("1, 2, 3", "decimal mark"),
    ] {
        for (name, text) in triangles(second, "0 2 0") {
            assert_refused(name, text, &["line ", words]);
        }
    }
    for (name, text) in triangles("1,500 0 0", "0 2 0") {
        let model = Model::from_bytes_at(text.as_bytes(), Path::new(name)).unwrap();
        assert!(model.bounds().max.x == 1.5 && warns(&model, "\"1,500\" is read with"), "{name}");
    }
}

#[test]
fn materials_take_decimal_commas_and_names_keep_theirs() {
    let obj = "mtlib 1,5.mtl\nusemat 0,5\nv 0 0 0\nv 1 0 0\nv 0 1 0\nfo 1 2 3\n";
    let mtl = "newmtl 0,5\nKd 1,000 0,502 0,000\nd 0,25\nmap_Kd -s 2,5 1,0 1,5.png\n";
    let model = load_folder(&[("a.obj", obj), ("1,5.mtl", mtl), ("1,5.png", "")]);
    let Material { color, opacity, texture, .. } = material(&model, 0);
    assert_eq!((*color, *opacity), (Color::rgb(255, 128, 0), 0.25));
    assert_eq!(texture.as_ref().unwrap().transform.matrix2.x_axis.x, 2.5);
}
