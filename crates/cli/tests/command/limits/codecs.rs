//! Decompression bombs: small compressed files that declare, or hold, far too much.

use super::*;

fn sample(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../formats/tests/codecs");
    std::fs::read(folder.join(name)).unwrap()
}

/// Overwrites a sample with little-endian words, each at its offset.
fn patched(name: &str, words: &[(usize, u32)]) -> Vec<u8> {
    let mut bytes = sample(name);
    for &(offset, word) in words {
        bytes[offset..][..4].copy_from_slice(&word.to_le_bytes());
    }
    bytes
}

fn edited_glb(name: &str, change: impl FnOnce(&mut Value, &mut [u8])) -> Vec<u8> {
    let mut glb = sample(name);
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
    let (json, chunk) = glb[20..].split_at_mut(length as usize);
    let mut json: Value = serde_json::from_slice(json).unwrap();
    change(&mut json, &mut chunk[8..]);
    let mut json = json.to_string().into_bytes();
    json.resize(json.len().next_multiple_of(4), b' ');
    let lengths = [20 + json.len() + chunk.len(), json.len()].map(|n| (n as u32).to_le_bytes());
    [b"glTF\x02\0\0\0", lengths.as_flattened(), b"JSON", &json, chunk].concat()
}

#[track_caller]
fn assert_image_refused(name: &str, contents: impl AsRef<[u8]>, words: &str) {
    let sandbox = Sandbox::new();
    sandbox.write(name, contents);
    with_textures(&sandbox, [name.into()].into_iter());
    sandbox.assert_reports("info textured.obj", 0, words);
    let line = format!("render textured.obj --texture {name} -o out.png");
    [name, words].into_iter().for_each(|words| sandbox.assert_reports(&line, 1, words));
}

#[test]
fn compressed_geometry_that_declares_too_much_is_refused() {
    let words = "limit of 256 MB plus 512 times";
    for accessor in [0, 2] {
        let draco = edited_glb("draco.glb", |json, _| {
            json["accessors"][accessor]["count"] = 90_000_000.into();
        });
        assert_refused("a.glb", draco, words);
    }
    for (count, words) in [(4_000_000_000u64, words), (30_000_000, "meshopt data is damaged")] {
        let meshopt = edited_glb("meshopt.glb", |json, _| {
            json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = count.into();
        });
        assert_refused("a.glb", meshopt, words);
    }
}

#[test]
fn a_draco_stream_that_outgrows_its_accessors_is_refused() {
    for method in [0, 1] {
        let draco = edited_glb("draco.glb", |_, stream| {
            // Its counts of vertices and faces, as varints. Edgebreaker has one byte before them.
            stream[8] = method;
            stream[11 + usize::from(method)..][..8]
                .copy_from_slice(&[0x80, 0x80, 0x80, 0x40, 0x80, 0x80, 0x80, 0x40]);
        });
        assert_refused("a.glb", draco, "Draco mesh in buffer view 0");
    }
}

#[test]
fn instances_count_towards_the_limits() {
    for (vertices, instances, words) in [
        (3, 4_000_000_000u64, "over the limit of 1000000"),
        (300_000, 1001, "100100000 triangles, lines and points, over the limit"),
    ] {
        let file = gltf(vertices, |json| {
            let offsets = json!({"componentType": 5126, "type": "VEC3", "count": instances});
            json["accessors"] = json!([json["accessors"][0], offsets]);
            json["nodes"][0]["extensions"] =
                json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}});
        });
        assert_refused("a.gltf", file, words);
    }
}

#[test]
fn ktx2_bombs_are_refused() {
    for name in ["alpha-etc1s.ktx2", "alpha-uastc.ktx2", "alpha-uastc-zstd.ktx2"] {
        for (side, words) in [(u32::MAX, "over the limit"), (4096, "damaged")] {
            assert_image_refused(name, patched(name, &[(20, side), (24, side)]), words);
        }
    }
    // Zstandard blocks that each repeat one byte 128 Ki times: 8 GiB, in a texture of 16 x 16.
    let frame = [&b"\x28\xb5\x2f\xfd\0\x50"[..], &b"\x02\0\x10\0".repeat(1 << 16)].concat();
    let name = "alpha-uastc-zstd.ktx2";
    let level = [(80, sample(name).len() as u32), (88, frame.len() as u32), (100, 2)];
    assert_image_refused(name, [patched(name, &level), frame].concat(), "more than the 256 bytes");
}

#[test]
fn webp_bombs_are_refused() {
    // The canvas's width and height, less one, are 24 bits each from offset 24.
    let canvas = patched("alpha-lossy.webp", &[(24, 0xff00_7fff), (26, 0x007f_ff00)]);
    assert_image_refused("a.webp", canvas, "32768x32768, over the limit");
    let frame = patched("alpha-lossy.webp", &[(74, 0x3fff_3fff)]);
    assert_image_refused("a.webp", frame, "damaged");
    // A valid black image of 16,383 pixels a side.
    let black = b"RIFF\x14\0\0\0WEBPVP8L\x08\0\0\0\x2f\xfe\xbf\xff\x0f\x88\x88\x08";
    assert_image_refused("a.webp", black, "not enough memory");
}

#[test]
fn tiff_bombs_are_refused() {
    // Makes the width, the height and the rows in a strip 32-bit numbers.
    let square = |side| {
        let tags = [256, 268, 340].map(|at| [(at + 2, 0x1_0004), (at + 8, side)]);
        patched("quarters.tif", tags.as_flattened())
    };
    assert_image_refused("a.tif", square(100_000), "100000x100000, over the limit");
    assert_image_refused("a.tif", square(8192), "damaged");
    // Makes the first tag of this number hold one 32-bit value.
    let planes = sample("alpha-planar-tiles.tif");
    let with_tag = |tag: u16, value: u32| {
        let directory = usize::from(u16::from_le_bytes([planes[4], planes[5]]));
        let mut entries = (directory + 2..).step_by(12);
        let at = entries.find(|&at| planes[at..].starts_with(&tag.to_le_bytes())).unwrap();
        [(at + 2, 0x1_0004), (at + 8, value)]
    };
    // Tiles that are a billion pixels high.
    let tall = [with_tag(257, 2_000_000_000), with_tag(323, 1_000_000_000)];
    let tall = patched("alpha-planar-tiles.tif", tall.as_flattened());
    assert_image_refused("a.tif", tall, "over the limit");
}

#[test]
fn high_dynamic_range_bombs_are_refused() {
    // The far corners of the data window and of the display window.
    for corner in [141, 181] {
        let exr = patched("ramp.exr", &[(corner, 99_999), (corner + 4, 99_999)]);
        assert_image_refused("a.exr", exr, "over the limit");
    }
    assert_image_refused("a.hdr", "#?RADIANCE\n\n-Y 20000 +X 20000\n", "over the limit");
}
