//! Draco, meshopt, KTX2 and WebP in glTF.
#![cfg(feature = "codecs")]

use crate::gltf_writer::Gltf;
use crate::image_codecs::assert_quarters;
use crate::*;
use serde_json::json;

fn base_image(model: &Model) -> Image {
    material(model, 0).texture.as_ref().unwrap().texture.current().image().unwrap().clone()
}

#[test]
fn compressed_squares_have_their_size_and_colour() {
    for name in ["draco.glb", "meshopt.glb"] {
        let model = load(sample(name));
        assert_eq!((model.triangle_count(), model.warnings()), (2, &[][..]), "{name}");
        assert_near(model.bounds().min, [-1.0, -1.0, 0.0]);
        assert_near(model.bounds().max, [1.0, 1.0, 0.0]);
        assert_eq!(material(&model, 0).color, Color::rgb(255, 0, 0));
        assert!(areas(&mesh(&model, 0)).iter().all(|area| area.z > 0.0), "{name}");
    }
}

#[test]
fn a_compressed_model_moves_as_its_original_does() {
    let posed = |model: &Model| {
        let mut pose = model.pose();
        pose.animate("bend", 0.7).unwrap();
        vertices(&pose)
    };
    let original = load(sample("worm.glb"));
    let (expected, expected_mesh) = (posed(&original), mesh(&original, 0));
    for name in ["worm-draco.glb", "worm-meshopt-ext.glb", "worm-meshopt-khr.glb"] {
        let model = load(sample(name));
        let mesh = mesh(&model, 0);
        assert_eq!((model.triangle_count(), model.warnings()), (72, &[][..]), "{name}");
        // Compression reorders the vertices.
        let twin = |vertex: &DVec3| expected.iter().position(|at| at.distance(*vertex) < 0.003);
        let twins: Vec<_> = posed(&model).iter().map(|at| twin(at).expect(name) as u32).collect();
        for (vertex, &twin) in twins.iter().enumerate() {
            let [color, normal] = [
                [mesh.colors[vertex], expected_mesh.colors[twin as usize]]
                    .map(|color| Vec3::from_slice(&color.to_linear())),
                [mesh.normals[vertex], expected_mesh.normals[twin as usize]],
            ];
            assert!(color[0].abs_diff_eq(color[1], 0.02), "{name}: {color:?}");
            assert!(normal[0].abs_diff_eq(normal[1], 0.02), "{name}: {normal:?}");
        }
        for corners in mesh.triangles() {
            let [a, b, c] = corners.map(|corner| twins[corner as usize]);
            let is_same = |other| [[a, b, c], [b, c, a], [c, a, b]].contains(&other);
            assert!(expected_mesh.triangles().any(is_same), "{name}: {corners:?}");
        }
    }
}

#[test]
fn a_draco_mesh_overrules_wrong_counts_and_a_strip_mode() {
    let expected = mesh(&load(sample("draco.glb")), 0);
    for count in [1, 5, 600] {
        let mut gltf = Gltf::from_glb(&sample("draco.glb"));
        (0..4).for_each(|accessor| gltf.json["accessors"][accessor]["count"] = count.into());
        gltf.primitive()["mode"] = 5.into();
        let mesh = mesh(&load(gltf.glb()), 0);
        assert_eq!((&mesh.positions, &mesh.indices), (&expected.positions, &expected.indices));
    }
}

#[test]
fn sparse_values_left_on_a_draco_mesh_are_a_warning() {
    let mut gltf = Gltf::from_glb(&sample("draco.glb"));
    gltf.json["accessors"][1]["sparse"] = json!({
        "count": 1, "indices": {"bufferView": 7, "componentType": 5123}, "values": {"bufferView": 8},
    });
    let model = load(gltf.glb());
    assert!(model.triangle_count() == 2 && warns(&model, "sparse values"));
}

#[test]
fn primitives_that_share_accessors_keep_their_own_draco_meshes() {
    let (mut gltf, worm) =
        (Gltf::from_glb(&sample("draco.glb")), Gltf::from_glb(&sample("worm-draco.glb")));
    let draco =
        &worm.json["meshes"][0]["primitives"][0]["extensions"]["KHR_draco_mesh_compression"];
    let view = &worm.json["bufferViews"][draco["bufferView"].as_u64().unwrap() as usize];
    let [start, length] =
        ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
    gltf.primitive()["attributes"] = json!({"POSITION": 1});
    let mut second = gltf.primitive().clone();
    second["extensions"]["KHR_draco_mesh_compression"] = json!({
        "bufferView": gltf.view(&worm.binary[start..][..length]), "attributes": draco["attributes"],
    });
    gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(second);
    assert_eq!(load(gltf.glb()).triangle_count(), 2 + 72);
}

#[test]
fn damaged_streams_name_the_view_and_the_codec() {
    for (name, words) in [("draco.glb", "Draco"), ("meshopt.glb", "meshopt")] {
        let mut gltf = Gltf::from_glb(&sample(name));
        gltf.binary[0] ^= 0x55;
        assert_refused(name, gltf.glb(), &["buffer view 0", words, "damaged"]);
    }
    let mut gltf = Gltf::from_glb(&sample("draco.glb"));
    gltf.primitive()["extensions"]["KHR_draco_mesh_compression"]["attributes"]["NORMAL"] = 9.into();
    assert_refused("a.glb", gltf.glb(), &["NORMAL", "no attribute 9"]);
}

#[test]
fn ktx2_and_webp_textures_are_shown() {
    for name in ["ktx2.glb", "webp.glb"] {
        let model = load(sample(name));
        assert_eq!((model.triangle_count(), model.warnings()), (2, &[][..]), "{name}");
        assert_quarters(&base_image(&model), 255, name);
    }
}

#[test]
fn the_fallback_image_is_shown_only_if_the_extension_s_fails() {
    let mut gltf = Gltf::from_glb(&sample("webp.glb"));
    let view = gltf.view(&Image::from_fn([1, 1], |_, _| Color::RED).to_png().unwrap());
    gltf.json["images"].as_array_mut().unwrap().push(json!({"bufferView": view}));
    gltf.json["textures"][0]["source"] = 1.into();
    assert_quarters(&base_image(&load(gltf.glb())), 255, "webp.glb");
    gltf.json["images"][0] = json!({"uri": "gone.webp"});
    let model = load(gltf.glb());
    assert!(base_image(&model).pixels() == [Color::RED] && warns(&model, "gone.webp"));
}
