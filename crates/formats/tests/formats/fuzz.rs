//! Fuzzes the readers with seeded mutations of valid files. `GLISK_FUZZ_ROUNDS` sets the number of
//! seeds, and `GLISK_FUZZ_SEED` the first one.

use crate::*;
use fastrand::Rng;
use serde_json::{Value, json};

/// Returns the seeds to try: `scale` times the configured number.
fn seeds(scale: u64) -> std::ops::Range<u64> {
    let setting = |name, default| std::env::var(name).map_or(default, |n| n.parse().unwrap());
    let first = setting("GLISK_FUZZ_SEED", 0);
    first..first + scale * setting("GLISK_FUZZ_ROUNDS", 300)
}

/// Asserts that some mutations are refused and some are accepted. Otherwise the fuzzing tests
/// little.
#[track_caller]
fn assert_some_refused(name: &Path, scale: u64, is_refused: impl Fn(u64) -> bool) {
    let refused = seeds(scale).filter(|&seed| is_refused(seed)).count();
    assert!((1..seeds(scale).count()).contains(&refused), "{}", name.display());
}

/// Loads and poses a mutated file, and fails the test on a panic. Returns whether the file was
/// refused.
fn is_refused_without_panic(bytes: &[u8], path: &Path, seed: u64) -> bool {
    let outcome = std::panic::catch_unwind(|| {
        let Ok(model) = Model::from_bytes_at(bytes, path) else { return true };
        assert!(!model.bounds().is_empty());
        let mut pose = model.pose();
        (0..model.clips().len()).for_each(|clip| pose.animate(clip, 0.7).unwrap());
        pose.bounds();
        false
    });
    outcome
        .unwrap_or_else(|_| panic!("{} with seed {seed}: {}", path.display(), bytes.escape_ascii()))
}

fn mutate_bytes(valid: &[u8], random: &mut Rng) -> Vec<u8> {
    const TOKENS: [&str; 14] = [
        "-1",
        "0",
        "4294967295",
        "1e39",
        "nan",
        "\\\n",
        "\r",
        "/",
        "#",
        " 3 1 2",
        "\"",
        "é",
        "99999999999999999999",
        "\n",
    ];
    let mut bytes = valid.to_vec();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let span = start..(start + random.usize(..12)).min(bytes.len());
        match random.u8(..8) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(start..start, bytes[span].to_vec())),
            3 | 4 => drop(bytes.splice(start..start, random.choice(TOKENS).unwrap().bytes())),
            5 => bytes[span].fill(255),
            _ => bytes[span].iter_mut().take(1).for_each(|byte| *byte = random.u8(..)),
        }
    }
    bytes
}

#[test]
fn damaged_files_never_panic() {
    let mut files: Vec<(PathBuf, Vec<u8>)> = vec![
        ("a.ply".into(), ply::binary(true)),
        ("b.ply".into(), ply::square("element face 1\nproperty list uchar int vertex_index\nproperty list uchar float texcoord\n", "5 0 2 1 3 2 2 0 1\n").into()),
        ("a.npy".into(), npy::file("<i2", true, "(2, 3)", &[1; 12])),
        ("b.npy".into(), npy::file(">f8", false, "(1, 3)", &[64; 24])),
        ("c.obj".into(), b"v 0 0 0 1 0 0\nv 4 0 0\nv 1 1 0\nv 0 4 1\nv -1 2 0\nvt 0 1\nvn 0 0 1\ns 1\nf 1/1/1 2/1/1 3/1/1 4/1/1 -1/-1/-1\ns off\nf 1//1 2//1 4//1\nl 1 2 3\np 4\n".into()),
        ("c.ply".into(), ply::square("element tristrips 1\nproperty list int int vertex_indices\nelement edge 1\nproperty int vertex1\nproperty int vertex2\n", "8 0 1 2 3 -1 1 2 3\n0 1\n").into()),
        ("a.glb".into(), gltf_animation::arm().glb()),
        ("splats.ply".into(), splats::plain(&[(1.0, 0.0), (2.0, -9.0)]).into()),
    ];
    let paths = dialects().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_model = |path: &PathBuf| {
        glisk_formats::MODEL_EXTENSIONS.iter().any(|known| path.extension() == Some(known.as_ref()))
    };
    files.extend(paths.filter(is_model).map(|path| (path.clone(), std::fs::read(path).unwrap())));
    for (path, valid) in files {
        assert_some_refused(&path, 1, |seed| {
            is_refused_without_panic(&mutate_bytes(&valid, &mut Rng::with_seed(seed)), &path, seed)
        });
    }
}

#[test]
fn damaged_images_never_panic() {
    use image::ImageFormat::*;
    let pixels = image::RgbImage::from_fn(9, 7, |x, y| [x as u8 * 28, y as u8 / 3 * 99, 9].into());
    for format in [Png, Jpeg, Bmp, Tga, Gif] {
        let mut valid = std::io::Cursor::new(Vec::new());
        pixels.write_to(&mut valid, format).unwrap();
        assert_some_refused(Path::new(format.extensions_str()[0]), 1, |seed| {
            let bytes = mutate_bytes(valid.get_ref(), &mut Rng::with_seed(seed));
            // A mutation can declare a huge size that is within the limit but slow to decode.
            let reader = image::ImageReader::with_format(std::io::Cursor::new(&bytes), format);
            let size = reader.into_dimensions().map(|(x, y)| u64::from(x) * u64::from(y));
            size.is_ok_and(|size| (1 << 16..=glisk_formats::MAX_IMAGE_PIXELS).contains(&size))
                || std::panic::catch_unwind(|| Image::from_bytes(&bytes).is_err())
                    .unwrap_or_else(|_| panic!("{format:?}, seed {seed}: {}", bytes.escape_ascii()))
        });
    }
}

/// Changes a few bytes in place. That keeps offsets valid, and so reaches deep into a decoder.
fn overwrite_bytes(bytes: &mut [u8], random: &mut Rng) {
    for _ in 0..random.usize(1..4) {
        let byte = &mut bytes[random.usize(..bytes.len())];
        *byte = [0, 255, random.u8(..), *byte ^ 1 << random.u8(..8)][random.usize(..4)];
    }
}

/// Whether a load failed. A panic that the reader caught fails the test too, because it is printed,
/// and ends a program that is built to abort.
fn is_refused_cleanly<T>(name: &str, seed: u64, result: glisk_paint::Result<T>) -> bool {
    let message = result.err().map(|error| error.to_string());
    assert!(!message.as_ref().is_some_and(|it| it.contains("gave up")), "{name}, seed {seed}");
    message.is_some()
}

#[test]
fn damaged_codecs_and_profiles_never_panic() {
    let radiance = b"#?RADIANCE\n\n-Y 1 +X 8\n\x02\x02\0\x08\x88\x01\x88\x02\x88\x03\x88\x80";
    let mut files = vec![("a.hdr", radiance.to_vec()), ("adobe-rgb.jpg", sample("adobe-rgb.jpg"))];
    let codecs = "alpha-etc1s.ktx2 alpha-uastc.ktx2 alpha-uastc-zstd.ktx2 alpha-lossy.webp \
                  quarters.webp quarters.tif alpha-planar-tiles.tif alpha-palette.tif \
                  alpha-lowest-bit-first.tif ramp.exr";
    let codecs = codecs.split(' ').filter(|_| cfg!(feature = "codecs"));
    files.extend(codecs.map(|name| (name, sample(name))));
    for (name, valid) in files {
        assert_some_refused(Path::new(name), 1, |seed| {
            let (mut bytes, mut random) = (valid.clone(), Rng::with_seed(seed));
            match seed % 4 {
                0 => bytes = mutate_bytes(&valid, &mut random),
                _ => overwrite_bytes(&mut bytes, &mut random),
            }
            is_refused_cleanly(name, seed, Image::from_bytes(&bytes))
        });
    }
}

#[test]
#[cfg(feature = "codecs")]
fn damaged_compressed_geometry_never_panics() {
    for name in ["draco.glb", "worm-draco.glb", "worm-meshopt-ext.glb", "worm-meshopt-khr.glb"] {
        let valid = gltf_writer::Gltf::from_glb(&sample(name));
        assert_some_refused(Path::new(name), 4, |seed| {
            let (mut gltf, mut random) = (valid.clone(), Rng::with_seed(seed));
            match seed % 2 {
                0 => overwrite_bytes(&mut gltf.binary, &mut random),
                _ => mutate_json(&mut gltf.json, &mut random),
            }
            is_refused_without_panic(&gltf.glb(), Path::new(name), seed)
                && is_refused_cleanly(name, seed, Model::from_bytes(&gltf.glb()))
        });
    }
}

#[test]
fn a_damaged_material_library_never_hides_the_geometry() {
    let folder = tempfile::tempdir().unwrap();
    let valid = b"newmtl m\nKd 1 0 0\nNs 9\nd 1\nmap_Kd -s 1 2 -clamp on \"a b.png\" # c\n\
                  map_d -s 2 1 -o 0,5 -imfchan r c.png\nbump -bm 1 c.png\n";
    for name in ["a b.png", "c.png"] {
        std::fs::copy(dialects().join("ridges.png"), folder.path().join(name)).unwrap();
    }
    let obj = b"mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    for seed in seeds(1) {
        std::fs::write(folder.path().join("a.mtl"), mutate_bytes(valid, &mut Rng::with_seed(seed)))
            .unwrap();
        assert!(!is_refused_without_panic(obj, &folder.path().join("a.obj"), seed));
    }
}

/// Damages the archive, then the XML, then only the XML's values, to reach the code behind each.
#[test]
#[cfg(feature = "3mf")]
fn damaged_3mf_never_panics() {
    use three_mf_writer::*;
    let layers = r#"<m:multiproperties id="9" pids="2 3 8 6" blendmethods="mix multiply">
        <m:multi pindices="0 0 0 0"/><m:multi pindices="1 1 1 1"/></m:multiproperties>"#;
    let triangles = [2, 3, 4, 6, 9]
        .map(|group| TRIANGLE.replace("/>", &format!(r#" pid="{group}" p1="0" p2="1" p3="1"/>"#)));
    let solid = object(r#"id="10" pid="2" pindex="0""#, &triangles.concat());
    let resources = [three_mf_materials::GROUPS, layers, &solid, &assembly(1, &[10, 10])].concat();
    let other = r#"<item p:path="/b.model" objectid="1" transform="0 1 0 1 0 0 0 0 1 2 3 4"/>"#;
    let settings = r#"<config><object id="10"><volume firstid="1" lastid="1">
        <metadata key="modifier" value="1"/></volume></object></config>"#;
    let valid = [
        (ROOT, document(&resources, &[ITEM, other].concat()).into_bytes()),
        ("b.model", document(&object(r#"id="1""#, TRIANGLE), "").into_bytes()),
        ("Metadata/Slic3r_PE_model.config", settings.into()),
        ("_rels/.rels", relationships(ROOT).into_bytes()),
        ("3D/logo.png", three_mf_materials::logo()),
    ];
    let mutate_value = |xml: &[u8], random: &mut Rng| {
        const VALUES: [&str; 12] =
            ["0", "1", "2", "3", "6", "8", "9", "10", "", "9 9", "4294967295", "nan"];
        let mut pieces: Vec<&[u8]> = xml.split(|&byte| byte == b'"').collect();
        let value = random.usize(..pieces.len() / 2) * 2 + 1;
        pieces[value] = random.choice(VALUES).unwrap().as_bytes();
        pieces.join(&b'"')
    };
    for stage in 0..3 {
        assert_some_refused(Path::new("a.3mf"), 2, |seed| {
            let (mut parts, mut random) = (valid.clone(), Rng::with_seed(seed));
            for _ in 0..stage {
                let xml = &mut parts[random.choice([0, 0, 0, 0, 1, 2, 3]).unwrap()].1;
                *xml = if stage == 1 { mutate_bytes } else { mutate_value }(xml, &mut random);
            }
            let bytes = archive(&parts.each_ref().map(|(name, bytes)| (*name, &bytes[..])));
            let bytes = if stage == 0 { mutate_bytes(&bytes, &mut random) } else { bytes };
            is_refused_without_panic(&bytes, Path::new("a.3mf"), seed)
        });
    }
}

/// Changes one value and keeps the JSON well formed, to test the code after the parser.
fn mutate_json(value: &mut Value, random: &mut Rng) {
    match value {
        Value::Object(members) if !members.is_empty() => {
            let key = members.keys().nth(random.usize(..members.len())).unwrap().clone();
            if random.u8(..10) == 0 {
                drop(members.remove(&key))
            } else {
                mutate_json(&mut members[&key], random)
            }
        }
        Value::Array(items) if !items.is_empty() => {
            let index = random.usize(..items.len());
            match random.u8(..12) {
                0 => drop(items.remove(index)),
                1 => items.push(items[index].clone()),
                _ => mutate_json(&mut items[index], random),
            }
        }
        Value::String(_) => {
            *value = json!(random.choice([
                "SCALAR",
                "VEC3",
                "VEC4",
                "MAT4",
                "weights",
                "scale",
                "CUBICSPLINE"
            ]))
        }
        _ => {
            *value = json!(random.choice([
                0,
                0,
                1,
                1,
                2,
                3,
                4,
                6,
                5120,
                5123,
                5125,
                5126,
                1 << 32,
                u64::MAX
            ]))
        }
    }
}

#[test]
fn inconsistent_gltf_never_panics() {
    let mut rich = gltf_animation::arm();
    let (index, values) = (rich.view(&[1]), rich.view(&[0; 12]));
    rich.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": index, "componentType": 5121}, "values": {"bufferView": values}});
    rich.json["bufferViews"][0]["byteStride"] = 12.into();
    rich.primitive()["indices"] = rich.bytes("SCALAR", &[0, 1, 2]).into();
    rich.primitive()["mode"] = 4.into();
    rich.primitive()["targets"] = json!([{"POSITION": 0, "NORMAL": 0}]);
    let mut morphing = rich.clone();
    morphing.animate(0, "weights", "LINEAR", "SCALAR", &[0.0, 1.0]);
    for valid in [rich, morphing, gltf::textured(), gltf_instancing::two_instances()] {
        assert_some_refused(Path::new("a.glb"), 4, |seed| {
            let (mut gltf, mut random) = (valid.clone(), Rng::with_seed(seed));
            (0..random.usize(1..4)).for_each(|_| mutate_json(&mut gltf.json, &mut random));
            is_refused_without_panic(&gltf.glb(), Path::new("a.glb"), seed)
        });
    }
}
