//! `EXT_mesh_gpu_instancing`.

use crate::gltf_writer::Gltf;
use crate::*;
use serde_json::json;
use std::f32::consts::FRAC_1_SQRT_2;

/// A triangle under a node that doubles y. The second instance is scaled, turned and moved.
pub fn two_instances() -> Gltf {
    let mut gltf = Gltf::triangle();
    let translations = gltf.floats("VEC3", &[0.0, 0.0, 0.0, 10.0, 1.0, 0.0]);
    let rotations = gltf.floats("VEC4", &[0., 0., 0., 1., 0., 0., FRAC_1_SQRT_2, FRAC_1_SQRT_2]);
    let scales = gltf.floats("VEC3", &[1.0, 1.0, 1.0, 3.0, 1.0, 1.0]);
    let attributes = json!({"TRANSLATION": translations, "ROTATION": rotations, "SCALE": scales});
    gltf.json["nodes"][0]["scale"] = json!([1, 2, 1]);
    gltf.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    gltf.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    gltf
}

#[test]
fn every_instance_counts_and_is_in_the_bounds() {
    let model = load(sample("instances.glb"));
    assert_eq!((model.triangle_count(), model.warnings()), (10, &[][..]));
    assert_near(model.bounds().max, [13.0, 1.0, 0.0]);
}

#[test]
fn an_instance_is_placed_within_its_node_and_children_are_not_repeated() {
    let mut gltf = two_instances();
    gltf.json["nodes"][0]["children"] = json!([1]);
    gltf.json["nodes"].as_array_mut().unwrap().push(json!({"mesh": 0}));
    gltf.animate(0, "translation", "LINEAR", "VEC3", &[0.0, 0.0, 0.0, 0.0, 0.0, 8.0]);
    let mut pose = load(gltf.glb()).pose();
    pose.animate(0, 1).unwrap();
    let vertices = vertices(&pose);
    assert_eq!(vertices.len(), 9);
    assert_near(vertices[4], [10.0, 8.0, 4.0]);
    assert_near(vertices[5], [9.0, 2.0, 4.0]);
    assert_near(vertices[8], [0.0, 2.0, 4.0]);
}

#[test]
fn attributes_must_agree_and_unknown_ones_are_named() {
    let mut gltf = two_instances();
    gltf.json["nodes"][0]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["_ID"] = 1.into();
    assert!(warns(&load(gltf.glb()), "instance attribute _ID"));
    gltf.json["accessors"][2]["count"] = 1.into();
    assert_refused("a.glb", gltf.glb(), &["node 0: ROTATION", "1 elements for 2 instances"]);
}
