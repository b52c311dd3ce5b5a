use crate::gltf_writer::Gltf;
use crate::*;
use glisk_paint::glam::Vec2;
use glisk_paint::{AlphaMode, Filter, Sampler, Wrap};
use serde_json::{Value, json};

/// Returns a GLB of one triangle, with `change` applied to its JSON.
fn edited_triangle(change: impl FnOnce(&mut Value)) -> Vec<u8> {
    let mut gltf = Gltf::triangle();
    change(&mut gltf.json);
    gltf.glb()
}

#[test]
fn every_primitive_mode_is_read() {
    let square = |mode, order: [u8; 4]| {
        let mut gltf = Gltf::new(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0]);
        gltf.primitive()["indices"] = gltf.bytes("SCALAR", &order).into();
        gltf.primitive()["mode"] = json!(mode);
        load(gltf.glb())
    };
    assert_eq!(square(0, [0, 1, 2, 3]).point_count(), 4);
    assert_eq!([1, 2, 3].map(|mode| square(mode, [0, 1, 2, 3]).line_count()), [2, 4, 3]);
    assert_eq!(mesh(&square(4, [3, 1, 2, 0]), 0).positions.len(), 3);
    assert_eq!(areas(&mesh(&square(5, [0, 1, 3, 2]), 0)), [Vec3::Z / 2.0; 2]);
    assert_eq!(areas(&mesh(&square(6, [0, 1, 2, 3]), 0)), [Vec3::Z / 2.0; 2]);
}

#[test]
fn quantized_attributes_are_scaled_and_colours_are_linear() {
    let mut gltf = Gltf::triangle();
    let (uvs, colors) = (gltf.bytes("VEC2", &[255, 51, 0, 0, 0, 0]), gltf.bytes("VEC3", &[55; 9]));
    gltf.json["accessors"][uvs]["normalized"] = true.into();
    gltf.primitive()["attributes"] = json!({"POSITION": 0, "TEXCOORD_0": uvs, "COLOR_0": colors});
    let mesh = mesh(&load(gltf.glb()), 0);
    assert_eq!((mesh.uvs[0], mesh.colors[0]), (Vec2::new(1.0, 0.2), Color::GRAY));
}

pub fn textured() -> Gltf {
    let mut gltf = Gltf::triangle();
    let view = gltf.view(&std::fs::read(dialects().join("blue.png")).unwrap());
    gltf.primitive()["material"] = 0.into();
    gltf.json["images"] = json!([{"bufferView": view}]);
    gltf.json["textures"] = json!([{"source": 0, "sampler": 0}]);
    gltf.json["samplers"] =
        json!([{"magFilter": 9728, "minFilter": 9729, "wrapS": 33071, "wrapT": 33648}]);
    let transform = json!({"offset": [1, 2], "rotation": std::f32::consts::FRAC_PI_2, "scale": [3, 1], "texCoord": 1});
    gltf.json["materials"] = json!([{
        "pbrMetallicRoughness": {
            "baseColorFactor": [0.216, 0, 1, 0.5], "metallicFactor": 0.25,
            "baseColorTexture": {"index": 0, "extensions": {"KHR_texture_transform": transform}},
        },
        "normalTexture": {"index": 0, "scale": 2}, "occlusionTexture": {"index": 0, "strength": 0.5},
        "emissiveTexture": {"index": 0}, "emissiveFactor": [1, 0, 0],
        "alphaMode": "MASK", "alphaCutoff": 0.3, "extensions": {"KHR_materials_unlit": {}},
    }]);
    gltf
}

#[test]
fn transmission_keeps_its_factor_and_its_map_and_may_be_required() {
    let mut gltf = textured();
    let extension = json!({"transmissionFactor": 0.75, "transmissionTexture": {"index": 0}});
    gltf.json["materials"][0]["extensions"] = json!({"KHR_materials_transmission": extension});
    gltf.json["extensionsRequired"] = json!(["KHR_materials_transmission"]);
    let (glass, plain) = (load(gltf.glb()), load(textured().glb()));
    let parts =
        |model| (material(model, 0).transmission, material(model, 0).transmission_map.is_some());
    assert_eq!([parts(&glass), parts(&plain)], [(0.75, true), (0.0, false)]);
}

#[test]
fn materials_keep_their_factors_maps_and_samplers() {
    let model = load(textured().glb());
    let material = material(&model, 0);
    assert_eq!(
        (material.color, material.opacity, material.emission),
        (Color::rgb(128, 0, 255), 0.5, Color::RED)
    );
    assert_eq!(
        (material.alpha, material.unlit, material.two_sided),
        (AlphaMode::Mask(0.3), true, false)
    );
    assert_eq!((material.normal_scale, material.occlusion_strength), (2.0, 0.5));
    assert_eq!(material.pbr.as_ref().map(|pbr| (pbr.metallic, pbr.roughness)), Some((0.25, 1.0)));
    let map = material.texture.as_ref().unwrap();
    assert_eq!(
        map.texture.sampler,
        Sampler { filter: Filter::Nearest, wrap: [Wrap::Clamp, Wrap::Mirror], mipmaps: false }
    );
    assert!(
        map.second_uvs
            && map.transform.transform_point2(Vec2::X).abs_diff_eq(Vec2::new(1.0, -1.0), 1e-5)
    );
}

#[test]
fn a_missing_image_is_a_warning_and_a_missing_buffer_is_an_error() {
    let mut gltf = textured();
    gltf.json["images"] = json!([{"uri": "gone.png"}]);
    assert!(warns(&load(gltf.glb()), "gone.png"));
    let from = |uri: &str| {
        edited_triangle(|json| json["buffers"] = json!([{"uri": uri, "byteLength": 36}]))
    };
    assert_refused("a.glb", from("gone.bin"), &["buffer 0", "gone.bin"]);
    assert_refused("a.glb", from("https://example.invalid/a.bin"), &["never fetched"]);
}

#[test]
fn unsupported_extensions_are_named() {
    let avif = json!(["EXT_texture_avif"]);
    assert_refused(
        "a.glb",
        edited_triangle(|json| json["extensionsRequired"] = avif.clone()),
        &["EXT_texture_avif"],
    );
    assert!(warns(
        &load(edited_triangle(|json| json["extensionsUsed"] = avif)),
        "EXT_texture_avif"
    ));
}

#[test]
fn inconsistent_documents_name_the_element() {
    let refused = |change: fn(&mut Value), words: &[&str]| {
        assert_refused("a.glb", edited_triangle(change), words)
    };
    refused(
        |json| json["nodes"] = json!([{"mesh": 0, "children": [1]}, {"children": [0]}]),
        &["node 0", "cycle"],
    );
    refused(
        |json| json["nodes"] = json!([{"children": [1, 1]}, {"mesh": 0}]),
        &["node 1", "one parent"],
    );
    refused(|json| json["nodes"][0]["mesh"] = 5.into(), &["node 0", "mesh 5"]);
    refused(|json| json["accessors"][0]["count"] = 6.into(), &["accessor 0", "6 elements"]);
    refused(|json| json["accessors"][0]["type"] = "VEC2".into(), &["accessor 0", "VEC3"]);
    refused(|json| json["bufferViews"][0]["byteOffset"] = u32::MAX.into(), &["buffer view 0"]);
    refused(|json| json["scenes"][0]["nodes"] = json!([]), &["no geometry"]);
    assert_refused("a.gltf", r#"{"asset": {"version": "1.0"}, "nodes": {}}"#, &["glTF 1.0"]);
    assert_refused("a.gltf", "{\n\"nodes\": [", &["line 2", "truncated"]);
    assert_refused("a.glb", &Gltf::triangle().glb()[..50], &["offset 50"]);
}

#[test]
fn every_integer_may_be_written_as_a_float() {
    fn to_floats(value: &mut Value) {
        match value {
            Value::Number(number) => *value = number.as_f64().into(),
            Value::Array(items) => items.iter_mut().for_each(to_floats),
            Value::Object(members) => members.values_mut().for_each(to_floats),
            _ => {}
        }
    }
    for mut gltf in [textured(), gltf_animation::arm()] {
        let expected = vertices(&load(gltf.glb()).pose());
        to_floats(&mut gltf.json);
        assert_eq!(vertices(&load(gltf.glb()).pose()), expected);
    }
    for bad in [json!(0.5), json!(-1), json!(1e30)] {
        let bytes = edited_triangle(|json| json["nodes"][0]["mesh"] = bad);
        assert_refused("a.glb", bytes, &["non-negative integer", "line 1"]);
    }
}

#[test]
fn bytes_after_the_document_are_ignored() {
    let text = std::fs::read(dialects().join("nested-nodes.gltf")).unwrap();
    assert_eq!(load(["\u{feff}".as_bytes(), &text, b"\0\xff}"].concat()).triangle_count(), 2);
    assert_eq!(load([Gltf::triangle().glb(), vec![9; 40]].concat()).triangle_count(), 1);
}

#[test]
fn a_later_minor_version_is_read_unless_min_version_forbids_it() {
    let version = |asset| edited_triangle(|json| json["asset"] = asset);
    assert_eq!(load(version(json!({"version": "2.1", "minVersion": "2.0"}))).triangle_count(), 1);
    assert_refused("a.glb", version(json!({"version": "2.1", "minVersion": "2.1"})), &["glTF 2.1"]);
    assert_refused("a.glb", version(json!({"version": "3.0"})), &["glTF 3.0"]);
}

#[test]
fn tangents_are_ignored_without_normals() {
    let mut gltf = Gltf::triangle();
    let tangents = gltf.floats("VEC4", &[0.0, 1.0, 0.0, 1.0].repeat(3));
    gltf.primitive()["attributes"]["TANGENT"] = tangents.into();
    assert!(mesh(&load(gltf.glb()), 0).tangents.is_empty());
    let normals = gltf.floats("VEC3", &[0.0, 0.0, 1.0].repeat(3));
    gltf.primitive()["attributes"]["NORMAL"] = normals.into();
    assert_eq!(mesh(&load(gltf.glb()), 0).tangents.len(), 3);
}
