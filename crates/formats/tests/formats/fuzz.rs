//! Seeded damage to good files. `GLISK_FUZZ_ROUNDS` makes the search longer.

use crate::*;
use fastrand::Rng;
use serde_json::{Value, json};

fn rounds() -> u64 {
    std::env::var("GLISK_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap())
}

/// A damaged file is refused, or gives a model that can be posed. Returns whether it was refused.
fn survive(bytes: &[u8], path: &Path, seed: u64) -> bool {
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

fn damage(good: &[u8], random: &mut Rng) -> Vec<u8> {
    const WORDS: [&str; 14] = [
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
    let mut bytes = good.to_vec();
    for _ in 0..random.usize(1..4) {
        let start = random.usize(..=bytes.len());
        let span = start..(start + random.usize(..12)).min(bytes.len());
        match random.u8(..8) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(start..start, bytes[span].to_vec())),
            3 | 4 => drop(bytes.splice(start..start, random.choice(WORDS).unwrap().bytes())),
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
        ("a.glb".into(), gltf_motion::arm().glb()),
    ];
    let paths = dialects().read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_model = |path: &PathBuf| {
        glisk_formats::MODEL_EXTENSIONS.iter().any(|known| path.extension() == Some(known.as_ref()))
    };
    files.extend(paths.filter(is_model).map(|path| (path.clone(), std::fs::read(path).unwrap())));
    for (path, good) in files {
        let refused = (0..rounds())
            .filter(|&seed| survive(&damage(&good, &mut Rng::with_seed(seed)), &path, seed));
        assert!((1..rounds() as usize).contains(&refused.count()), "{}", path.display());
    }
}

#[test]
fn a_damaged_material_library_never_hides_the_geometry() {
    let folder = tempfile::tempdir().unwrap();
    let good = b"newmtl m\nKd 1 0 0\nNs 9\nd 1\nmap_Kd -s 1 2 -clamp on \"a b.png\" # c\n";
    let obj = b"mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    for seed in 0..rounds() {
        std::fs::write(folder.path().join("a.mtl"), damage(good, &mut Rng::with_seed(seed)))
            .unwrap();
        assert!(!survive(obj, &folder.path().join("a.obj"), seed));
    }
}

/// Changes one value and leaves the JSON well formed, to reach past the parser.
fn disturb(value: &mut Value, random: &mut Rng) {
    match value {
        Value::Object(members) if !members.is_empty() => {
            let key = members.keys().nth(random.usize(..members.len())).unwrap().clone();
            if random.u8(..10) == 0 {
                drop(members.remove(&key))
            } else {
                disturb(&mut members[&key], random)
            }
        }
        Value::Array(items) if !items.is_empty() => {
            let at = random.usize(..items.len());
            match random.u8(..12) {
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => disturb(&mut items[at], random),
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
    let mut rich = gltf_motion::arm();
    let (index, values) = (rich.view(&[1]), rich.view(&[0; 12]));
    rich.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": {"bufferView": index, "componentType": 5121}, "values": {"bufferView": values}});
    rich.json["bufferViews"][0]["byteStride"] = 12.into();
    rich.primitive()["indices"] = rich.bytes("SCALAR", &[0, 1, 2]).into();
    rich.primitive()["mode"] = 4.into();
    rich.primitive()["targets"] = json!([{"POSITION": 0, "NORMAL": 0}]);
    let mut morphing = rich.clone();
    morphing.animate(0, "weights", "LINEAR", "SCALAR", &[0.0, 1.0]);
    for good in [rich, morphing, gltf::textured()] {
        let refused = (0..rounds() * 4).filter(|&seed| {
            let (mut gltf, mut random) = (good.clone(), Rng::with_seed(seed));
            (0..random.usize(1..4)).for_each(|_| disturb(&mut gltf.json, &mut random));
            survive(&gltf.glb(), Path::new("a.glb"), seed)
        });
        assert!((1..rounds() as usize * 4).contains(&refused.count()));
    }
}
