//! Loads whole folders of models, and compares each model with its entry in `expected.json`.

use crate::*;
use serde_json::Value;

fn expected(folder: &Path) -> serde_json::Map<String, Value> {
    serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap()
}

fn check_folder(folder: &Path, least_files: usize) {
    let files = expected(folder);
    assert!(files.len() >= least_files);
    for (name, expected) in files {
        let model = Model::load(folder.join(&name)).unwrap();
        assert_eq!(model.triangle_count(), expected["triangles"].as_u64().unwrap_or(0), "{name}");
        assert_eq!(model.point_count(), expected["points"].as_u64().unwrap_or(0), "{name}");
        let corner = |key| serde_json::from_value::<[f64; 3]>(expected[key].clone()).ok();
        if let (Some(min), Some(max)) = (corner("min"), corner("max")) {
            let tolerance =
                1e-5 * min.iter().chain(&max).fold(0.0, |max_abs, x| x.abs().max(max_abs));
            let bounds = model.bounds();
            assert!(bounds.min.abs_diff_eq(min.into(), tolerance), "{name}: {bounds:?}");
            assert!(bounds.max.abs_diff_eq(max.into(), tolerance), "{name}: {bounds:?}");
        }
        assert!(!warns(&model, "is not shown"), "{name}: {:?}", model.warnings());
    }
}

#[test]
fn dialects_give_their_counts_and_bounds() {
    check_folder(&dialects(), 12);
}

#[test]
#[ignore = "needs GLISK_CORPUS"]
fn real_models_give_their_counts_and_bounds() {
    check_folder(&real_corpus(), 12);
}

#[test]
#[cfg(feature = "3mf")]
#[ignore = "needs GLISK_CORPUS"]
fn real_3mf_files_give_their_counts_and_bounds() {
    check_folder(&real_corpus().with_file_name("3mf"), 7);
}

#[test]
#[cfg(not(feature = "3mf"))]
fn without_its_feature_3mf_is_refused_by_that_name() {
    assert_refused("a.3mf", b"PK\x03\x04", &["feature \"3mf\""]);
    assert!(!glisk_formats::MODEL_EXTENSIONS.contains(&"3mf"));
}

#[test]
fn the_format_is_detected_without_a_file_name() {
    for name in expected(&dialects()).keys().filter(|name| *name != "encoded-uri.gltf") {
        let path = dialects().join(name);
        let from_bytes = load(std::fs::read(&path).unwrap());
        assert_eq!(from_bytes.bounds(), Model::load(path).unwrap().bounds(), "{name}");
        assert!(from_bytes.data().files.is_empty());
    }
}

#[test]
fn files_that_are_not_models_are_refused_with_the_cause() {
    assert_refused("a.obj", "", &["empty"]);
    assert_refused("a.obj", "# nothing\n", &["no geometry"]);
    assert_refused("a.obj", "v nan 0 0\n", &["finite"]);
    assert_refused("a.fbx", "Kaydara FBX Binary", &["expected an OBJ"]);
    assert_refused("a.glb", "version https://git-lfs.github.com/spec/v1\n", &["Git LFS"]);
    assert!(Model::load(dialects()).unwrap_err().to_string().contains("a folder"));
}
