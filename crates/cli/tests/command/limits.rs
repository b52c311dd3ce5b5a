//! The limits on files and flags in docs/limits.md. Each run is capped at 2 GB of memory and one
//! second of CPU time, which unlike wall-clock time does not depend on the machine's load.

mod codecs;

use crate::*;
use serde_json::{Value, json};

impl Sandbox {
    fn run_capped(&self, line: &str) -> Outcome {
        let mut command = self.program("sh");
        let script = r#"ulimit -d 2000000 && ulimit -t 1 && exec "$@""#;
        command.args(["-c", script, "sh", env!("CARGO_BIN_EXE_glisk")]).args(line.split(' '));
        // Stacks count towards the cap, and a large machine would start hundreds of threads.
        command.env("RAYON_NUM_THREADS", "2").env("LP_NUM_THREADS", "2");
        command.into()
    }

    #[track_caller]
    fn assert_reports(&self, line: &str, status: i32, words: &str) {
        let Outcome { status: actual, stdout, stderr } = self.run_capped(line);
        let output = stdout + &stderr;
        assert!(
            actual == Some(status) && output.contains(words),
            "{line}: {actual:?} {output:.999}"
        );
    }
}

#[track_caller]
pub fn assert_refused(name: &str, contents: impl AsRef<[u8]>, words: &str) {
    let sandbox = Sandbox::new();
    sandbox.write(name, contents);
    sandbox.assert_reports(&format!("info {name}"), 1, words);
}

/// One mesh of `count` vertices, which are all zeros and so take no room in the file.
fn gltf(count: u64, change: impl FnOnce(&mut Value)) -> String {
    let mut json = json!({
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"componentType": 5126, "type": "VEC3", "count": count}],
    });
    change(&mut json);
    json.to_string()
}

/// A valid black PNG with one bit per pixel, which is 30,000 times smaller than its RGBA data.
fn black_png(side: u32) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side, side);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_compression(png::Compression::Fastest);
    let pixels = vec![0; side.div_ceil(8) as usize * side as usize];
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

#[test]
fn headers_that_declare_billions_are_refused() {
    assert_refused("a.stl", [&[0; 80][..], &[255; 4], &[1; 70]].concat(), "4294967295");
    for format in ["ascii", "binary_little_endian"] {
        let ply = |vertices: u64, rest: &str| {
            let axes = "property uchar x\nproperty uchar y\nproperty uchar z\n";
            format!("ply\nformat {format} 1.0\nelement vertex {vertices}\n{axes}{rest}")
        };
        let list = "property list uint int vertex_indices\nend_header\n";
        assert_refused("a.ply", ply(4_000_000_000, "end_header\n1 2 3\n"), "a.ply");
        assert_refused(
            "a.ply",
            ply(0, &format!("element face 4000000000\n{list}3 0 0 0\n")),
            "a.ply",
        );
        assert_refused(
            "a.ply",
            ply(0, &format!("element face 1\n{list}4000000000 0 0\n")),
            "a.ply",
        );
        assert_refused("a.ply", ply(0, "element nothing 999999999999999\nend_header\n"), "a.ply");
    }
    assert_refused("a.obj", "v 0 0 0\nf 1 1 4000000000\n", "line 2");
    assert_refused("a.npy", npy("(4000000000, 3)", &[1; 3]), "truncated");
    assert_refused("a.npy", npy("(4000000000, 4000000000, 0)", &[]), "shape");
    assert_refused("a.gltf", gltf(4_000_000_000, |_| {}), "limit of 100000000");
    let long_buffer = gltf(3, |json| {
        json["buffers"] = json!([{"uri": "box.mtl", "byteLength": 4_000_000_000u64}]);
        json["bufferViews"] = json!([{"buffer": 0, "byteLength": 4_000_000_000u64}]);
        json["accessors"][0]["bufferView"] = 0.into();
    });
    assert_refused("a.gltf", long_buffer, "past the end");
}

#[test]
fn a_gltf_that_multiplies_itself_is_refused() {
    let instances = gltf(300_000, |json| json["nodes"] = vec![json!({"mesh": 0}); 1001].into());
    assert_refused("a.gltf", instances, "100100000 triangles, lines and points, over the limit");
    // Each node lists the next as its child twice, which would give 2^60 copies of the last.
    let doubling = (1..=60).map(|next| json!({"children": [next, next]}));
    let doubling = doubling.chain([json!({"mesh": 0})]).collect();
    assert_refused("a.gltf", gltf(3, |json| json["nodes"] = doubling), "one parent");
    for many in [json!({"mesh": 0, "skin": 0}), json!({"mesh": 1}), json!({"mesh": 2})] {
        let file = gltf(3, |json| {
            let (one, primitive) = (&json["meshes"][0], &json["meshes"][0]["primitives"][0]);
            let morphing = json!({"attributes": {"POSITION": 0}, "targets": vec![json!({}); 1000]});
            json["meshes"] =
                json!([one, {"primitives": vec![primitive; 1000]}, {"primitives": [morphing]}]);
            json["skins"] = json!([{"joints": vec![0; 1000]}]);
            json["nodes"] = vec![many; 1001].into();
        });
        assert_refused(
            "a.gltf",
            file,
            "parts, joints and morph weights, over the limit of 1000000",
        );
    }
}

#[test]
fn a_gltf_that_decodes_to_far_more_than_it_holds_is_refused() {
    assert_refused("a.gltf", gltf(90_000_000, |_| {}), "limit of 256");
    let targets = vec![json!({"POSITION": 0}); 9000];
    let morphs =
        gltf(30_000, |json| json["meshes"][0]["primitives"][0]["targets"] = targets.into());
    assert_refused("a.gltf", morphs, "limit of 256");
    let animated = gltf(3, |json| {
        let keys = |kind| json!({"componentType": 5126, "type": kind, "count": 100_000});
        json["accessors"] = json!([json["accessors"][0], keys("SCALAR"), keys("VEC3")]);
        let channel = json!({"sampler": 0, "target": {"node": 0, "path": "scale"}});
        json["animations"] =
            json!([{"channels": vec![channel; 9000], "samplers": [{"input": 1, "output": 2}]}]);
    });
    assert_refused("a.gltf", animated, "limit of 256");
}

#[test]
fn a_gltf_of_millions_of_empty_things_is_refused() {
    let nodes = |node: &str, more: usize| {
        format!("{{\"nodes\": [{}{node}]}}", format!("{node},").repeat(more))
    };
    assert_refused("a.gltf", nodes("{}", 1_000_000), "1000001 nodes, over the limit");
    assert_refused("a.gltf", nodes("{}", 3_000_000), "JSON objects, over the limit");
    // The parser would read each of these as an empty object.
    assert_refused("a.gltf", nodes(" []", 9_000_000), "JSON objects, over the limit");
}

#[test]
fn a_face_of_too_many_corners_is_refused() {
    let (corners, words) = (" 1".repeat(20_001), "20001 corners, over the limit of 20000");
    assert_refused("a.obj", format!("v 0 0 0\nf{corners}\n"), words);
    let header = "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\n\
        property float z\nelement face 1\nproperty list int int vertex_indices\nend_header";
    assert_refused("a.ply", format!("{header}\n0 0 0\n1 1 1\n20001{corners}\n"), words);
}

/// Writes `textured.obj`, with one textured triangle for each image.
fn with_textures(sandbox: &Sandbox, images: impl Iterator<Item = String>) {
    let (mut obj, mut mtl) =
        ("mtllib t.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n".to_owned(), String::new());
    for name in images {
        obj += &format!("usemtl {name}\nf 1/1 2/1 3/1\n");
        mtl += &format!("newmtl {name}\nmap_Kd {name}\n");
    }
    sandbox.write("textured.obj", obj);
    sandbox.write("t.mtl", mtl);
}

#[test]
fn huge_compressed_images_are_not_decoded() {
    let sandbox = Sandbox::new();
    sandbox.write("over.png", black_png(16_385));
    let gif =
        b"GIF89a\xff\xff\xff\xff\x80\0\0\0\0\0\0\0\0,\0\0\0\0\xff\xff\xff\xff\0\x02\x02D\x01\0;";
    sandbox.write("over.gif", gif);
    sandbox.write("over.tga", [0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 255, 255, 255, 255, 32, 8]);
    for name in ["over.png", "over.gif", "over.tga"] {
        let words = "over the limit of 268435456 pixels";
        sandbox.assert_reports(&format!("render box.obj --texture {name} -o out.png"), 1, words);
        with_textures(&sandbox, [name.into()].into_iter());
        sandbox.assert_reports("info textured.obj", 0, words);
    }

    let largest = black_png(16_384);
    let names = |count| (0..count).map(|number| format!("{number}.png"));
    names(5).for_each(|name| sandbox.write(&name, &largest));
    for (count, words) in [(5, "over the limit of 1073741824"), (4, "not enough memory")] {
        with_textures(&sandbox, names(count));
        sandbox.assert_reports("info textured.obj", 0, words);
    }
}

#[test]
fn warnings_stop_at_fifty() {
    let sandbox = Sandbox::new();
    with_textures(&sandbox, (0..300).map(|number| format!("missing{number}.png")));
    let facts: Value = sandbox.run_capped("info textured.obj --json").stdout.parse().unwrap();
    assert_eq!(facts["warnings"].as_array().unwrap()[50..], ["more warnings are left out"]);
}

#[test]
fn flags_beyond_their_limits_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.assert_reports("render box.obj --size 16385x1", 2, "1 to 16384");
    for rate in ["0.009", "100001"] {
        sandbox.assert_reports(&format!("demo cube -o a.png --fps {rate}"), 2, "0.01 to 100000");
    }
    sandbox.assert_reports("render box.obj -o a.apng --size 9x9 --fps 1001", 1, "1000");
    (0..11_448)
        .for_each(|number| drop(std::fs::File::create(sandbox.path(&format!("{number}.stl")))));
    sandbox.assert_reports("render . --sheet all.png", 1, "11449 models at most, got 11450");
}

#[test]
fn maps_that_would_bake_to_a_huge_texture_are_not_combined() {
    use glisk::Save;
    let sandbox = Sandbox::new();
    for (name, size) in [("wide.png", [20_000, 1]), ("tall.png", [1, 20_000])] {
        Image::from_fn(size, |_, _| Color::RED).save(sandbox.path(name)).unwrap();
    }
    sandbox.write("box.mtl", "newmtl front\nmap_Kd wide.png\nmap_d tall.png\n");
    sandbox.assert_reports("info box.obj", 0, "not combined: they would be over the limit");
}
