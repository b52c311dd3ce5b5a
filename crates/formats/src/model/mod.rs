//! Loading models. Each format has a reader that fills a [`Builder`].

mod bake;
mod builder;
mod companion;
mod decimal_comma;
mod gltf;
mod obj;
mod ply;
mod polygon;
mod search;
mod stl;
mod text;
#[cfg(feature = "3mf")]
mod three_mf;
mod vertices;

use crate::{Load, NO_PATH, ParseResult, npy};
use builder::Builder;
use glisk_paint::glam::DVec3;
use glisk_paint::{Error, Model, Result};
use search::SearchPath;
use std::path::{Path, PathBuf};
#[cfg(feature = "3mf")]
use three_mf::read as read_3mf;

/// The maximum number of triangles, lines and points in a model, counting every instance.
pub const MAX_PRIMITIVES: usize = 100_000_000;
/// The maximum number of nodes in a model. The same limit applies to the total number of parts,
/// joints and morph weights that the nodes use.
pub const MAX_NODES: usize = 1_000_000;
/// The extensions of the files that `Model::load` reads, in lower case.
pub const MODEL_EXTENSIONS: [&str; 6 + cfg!(feature = "3mf") as usize] =
    *["obj", "gltf", "glb", "stl", "ply", "npy", "3mf"].first_chunk().unwrap();

const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

type Reader = fn(&[u8], &mut Builder) -> ParseResult<()>;

/// Loads models whose materials, textures or buffers are in other folders. By default a model may
/// read only files in or below its own folder, or in a sibling folder with a conventional name,
/// such as `../textures`.
///
/// ```no_run
/// # use glisk_formats::ModelLoader;
/// let chair = ModelLoader::new().search("assets/shared").load("assets/props/chair/chair.obj")?;
/// # Ok::<(), glisk_paint::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ModelLoader {
    folders: Vec<PathBuf>,
}

impl Load for Model {
    fn from_bytes_at(bytes: &[u8], path: &Path) -> Result<Self> {
        ModelLoader::new().read(bytes, path)
    }
}

impl ModelLoader {
    /// Creates a loader with no extra folders, which behaves like `Model::load`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Allows the model to read files in and below `folder`, and looks there for files that are not
    /// where the model says.
    #[must_use]
    pub fn search(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Reads the model at `path`.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Model> {
        self.read(&glisk_core::read_file(path.as_ref(), u64::MAX)?, path.as_ref())
    }

    fn read(&self, bytes: &[u8], path: &Path) -> Result<Model> {
        let resolve = |folder: &PathBuf| match folder.canonicalize() {
            Ok(canonical) if canonical.is_dir() => Ok(canonical),
            _ => Err(Error::argument("search", format!("{} is not a folder", folder.display()))),
        };
        let search = self.folders.iter().map(resolve).collect::<Result<_>>()?;
        let mut builder = Builder::new((path != Path::new(NO_PATH)).then_some(path), search);
        let model = choose_reader(bytes, path)
            .and_then(|read| with_thread_pool(|| read(bytes, &mut builder)));
        let model = model.and_then(|()| builder.finish());
        model.map_err(|problem| Error::format(path, text::printable(&problem)))
    }
}

/// Runs `read` in Glisk's own thread pool. Rayon's global one would hang in a forked child.
fn with_thread_pool(read: impl FnOnce() -> ParseResult<()> + Send) -> ParseResult<()> {
    if cfg!(target_family = "wasm") {
        // There rayon runs everything on the calling thread.
        return read();
    }
    glisk_core::parallel::pool().ok_or("the system refused to start a thread")?.install(read)
}

/// Detects the format: by the file's signature, then by its extension, then by what its first bytes
/// look like.
fn choose_reader(bytes: &[u8], path: &Path) -> ParseResult<Reader> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let head = text::decode(&bytes[..bytes.len().min(4096)]);
    let head = head.trim_start();
    let first_word = head.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    Ok(match (first_word.as_str(), extension.as_str()) {
        _ if bytes.is_empty() => return Err("the file is empty".into()),
        _ if head.starts_with("version https://git-lfs") => {
            return Err("is a Git LFS pointer, not the model; run `git lfs pull`".into());
        }
        _ if stl::is_exactly_binary(bytes) && extension == "stl" => stl::read,
        _ if bytes.starts_with(gltf::MAGIC) => gltf::read,
        _ if bytes.starts_with(npy::MAGIC) => read_npy,
        _ if bytes.starts_with(ZIP_MAGIC) && extension != "npz" => read_3mf,
        ("ply", _) => ply::read,
        ("solid", _) | (_, "stl") => stl::read,
        (_, "gltf" | "glb") => gltf::read,
        (_, "ply") => ply::read,
        (_, "npy" | "npz") => read_npy,
        (_, "obj") => obj::read,
        (_, "3mf") => read_3mf,
        _ if stl::is_exactly_binary(bytes) => stl::read,
        _ if head.starts_with('{') => gltf::read,
        _ if obj::looks_like_obj(head) => obj::read,
        _ => return Err("expected an OBJ, glTF, GLB, STL, PLY, 3MF or npy file".into()),
    })
}

#[cfg(not(feature = "3mf"))]
fn read_3mf(_: &[u8], _: &mut Builder) -> ParseResult<()> {
    Err("may be a 3MF file, which needs Glisk's cargo feature \"3mf\"".into())
}

/// Reads an N x 3 array as a point cloud.
fn read_npy(bytes: &[u8], builder: &mut Builder) -> ParseResult<()> {
    let npy::Array { shape, values } = npy::parse(bytes)?;
    if !matches!(shape[..], [_, 3]) {
        return Err(format!("a point cloud is an N x 3 array, and this has the shape {shape:?}"));
    }
    let points = values.as_chunks::<3>().0.iter().map(|&point| DVec3::from(point));
    let origin = builder.choose_origin(points.clone().find(|point| point.is_finite()));
    builder.add_point_cloud(points.map(|point| (point - origin).as_vec3()).collect(), Vec::new());
    Ok(())
}

/// Checks a count of triangles, lines and points against [`MAX_PRIMITIVES`].
fn check_primitives(count: usize) -> ParseResult<()> {
    if count <= MAX_PRIMITIVES {
        return Ok(());
    }
    Err(format!("has {count} triangles, lines and points, over the limit of {MAX_PRIMITIVES}"))
}
