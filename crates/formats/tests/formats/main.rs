//! Tests of the readers and writers, on files whose correct result is known.
#![cfg(feature = "models")]

mod companions;
mod corpus;
mod decimal_commas;
mod fuzz;
mod gltf;
mod gltf_animation;
mod gltf_compression;
mod gltf_instancing;
mod gltf_writer;
mod hdr;
mod icc;
mod image_codecs;
mod images;
mod mtl_maps;
mod npy;
mod obj;
mod ply;
mod splats;
mod stl;
#[cfg(feature = "3mf")]
mod three_mf;
#[cfg(feature = "3mf")]
mod three_mf_materials;
#[cfg(feature = "3mf")]
mod three_mf_writer;
mod without_codecs;

use glisk_formats::{Load, Save};
use glisk_paint::glam::{DVec3, Vec3};
use glisk_paint::model::Geometry;
use glisk_paint::{Color, Image, Material, MeshData, Model, Pose};
use std::path::{Path, PathBuf};

/// The folder of small files that each show one quirk of real exporters.
fn dialects() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/dialects")
}

/// Returns a file from the folder of samples that other programs compressed.
fn sample(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/codecs").join(name)).unwrap()
}

#[track_caller]
fn assert_color(actual: Color, expected: [u8; 4], tolerance: u8, name: &str) {
    let mut pairs = [actual.r, actual.g, actual.b, actual.a].into_iter().zip(expected);
    assert!(pairs.all(|(a, b)| a.abs_diff(b) <= tolerance), "{name}: {actual:?}, not {expected:?}");
}

fn real_corpus() -> PathBuf {
    let folder = PathBuf::from(std::env::var_os("GLISK_CORPUS").expect("set GLISK_CORPUS"));
    if folder.join("real").is_dir() { folder.join("real") } else { folder }
}

fn load(bytes: impl AsRef<[u8]>) -> Model {
    Model::from_bytes(bytes.as_ref()).unwrap()
}

/// Asserts that the file is refused, with a message that contains its name and each of `words`.
#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, words: &[&str]) {
    let Err(error) = Model::from_bytes_at(bytes.as_ref(), Path::new(name)) else {
        panic!("{name} was accepted; expected {words:?}")
    };
    let message = error.to_string();
    assert!(
        message.starts_with(name) && words.iter().all(|word| message.contains(word)),
        "{message}"
    );
}

/// Writes `files` to a temporary folder, and loads the first. A `.png` with empty contents is
/// written as one red pixel.
fn load_folder(files: &[(&str, &str)]) -> Model {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        match name.to_lowercase().ends_with(".png") && contents.is_empty() {
            true => Image::from_fn([1, 1], |_, _| Color::RED).save(path).unwrap(),
            false => std::fs::write(path, contents).unwrap(),
        }
    }
    Model::load(folder.path().join(files[0].0)).unwrap()
}

fn mesh(model: &Model, part: usize) -> MeshData {
    match &model.data().parts[part].geometry {
        Geometry::Triangles(mesh, _) => mesh.current().data().clone(),
        other => panic!("expected triangles, got {other:?}"),
    }
}

fn material(model: &Model, part: usize) -> &Material {
    &model.data().materials[model.data().parts[part].material.unwrap()].1
}

/// Returns each triangle's normal, scaled to the triangle's area.
fn areas(mesh: &MeshData) -> Vec<Vec3> {
    let corners =
        mesh.triangles().map(|corners| corners.map(|index| mesh.positions[index as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a) / 2.0).collect()
}

/// Returns every vertex of the pose, in model space.
fn vertices(pose: &Pose) -> Vec<DVec3> {
    let mut all = Vec::new();
    pose.for_each_part(|part, transform| {
        all.extend(part.iter().map(|position| transform.transform_point3(position.as_dvec3())))
    });
    all
}

#[track_caller]
fn assert_near(actual: DVec3, expected: [f64; 3]) {
    assert!(actual.abs_diff_eq(expected.into(), 1e-5), "got {actual}, expected {expected:?}");
}

fn warns(model: &Model, words: &str) -> bool {
    model.warnings().iter().any(|warning| warning.contains(words))
}
