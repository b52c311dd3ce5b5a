use crate::*;
use serde_json::{Value, json};

#[test]
fn info_gives_counts_bounds_names_and_warnings() {
    let sandbox = Sandbox::new();
    let info = |file| {
        serde_json::from_str::<Value>(&sandbox.succeed(&format!("info --json {file}"))).unwrap()
    };
    let facts = info("box.obj");
    let values = ["triangles", "points", "min", "max", "materials", "animations", "warnings"]
        .map(|key| &facts[key]);
    assert_eq!(json!(values), json!([12, 0, [0.0, 0.0, 0.0], [2.0, 1.0, 4.0], ["front"], [], []]));
    assert_eq!(info("astronaut.glb")["animations"], json!(["walk", "wave", "dance"]));

    sandbox.write("a.npy", npy("(2, 3)", &[1, 2, 3, 4, 5, 6]));
    assert_eq!(
        (&info("a.npy")["points"], &info("a.npy --as field")["max"]),
        (&json!(2), &json!(6.0))
    );

    std::fs::remove_file(sandbox.path("box.mtl")).unwrap();
    let text = sandbox.succeed("info box.obj");
    assert!(text.contains("max         2, 1, 4\n") && text.contains("box.mtl"), "{text}");
}

#[test]
fn whole_triangles_after_an_stl_count_of_zero_are_read() {
    let sandbox = Sandbox::new();
    let mut bytes =
        include_bytes!("../../../formats/tests/dialects/binary-solid-header.stl").to_vec();
    bytes[80..84].fill(0);
    sandbox.write("a.stl", &bytes);
    let report: serde_json::Value = sandbox.succeed("info a.stl --json").parse().unwrap();
    assert_eq!(report["triangles"], 4);
    sandbox.write("a.stl", &bytes[..200]);
    sandbox.fail("info a.stl", 1, &["no geometry"]);
}

#[test]
fn a_gltf_integer_may_have_a_fraction_of_zero() {
    let sandbox = Sandbox::new();
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0.0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0e0}, "material": 0}]}],
        "materials": [{"name": "a \" 2.0 \\"}],
        "accessors": [{"bufferView": 0, "componentType": 5.126e3, "type": "VEC3", "count": 3.0}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "a.bin", "byteLength": 36}]}"#;
    sandbox.write("a.bin", [0f32, 0., 0., 1., 0., 0., 0., 1., 0.].map(f32::to_le_bytes).concat());
    sandbox.write("a.gltf", gltf);
    let report: serde_json::Value = sandbox.succeed("info a.gltf --json").parse().unwrap();
    assert_eq!(report["triangles"], 1);
    assert_eq!(report["materials"][0], "a \" 2.0 \\");
    sandbox.write("a.gltf", gltf.replace("3.0", "3.5"));
    sandbox.fail("info a.gltf", 1, &["3.5", "line 4"]);
}
