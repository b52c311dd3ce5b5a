//! Users' shaders: their source, hot reloading, and the calls that draw with them.

mod call;
mod shadertoy;
mod uniform;

pub use call::{Cull, ShadedCall};
pub(crate) use shadertoy::ShadertoyInput;
pub use uniform::UniformValue;

use crate::list::{CompileResult, ShaderFile, ShaderSource};
use crate::{Canvas, Result};
use glisk_core::{FileWatcher, Shared, lock, read_file};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const RELOAD_INTERVAL: Duration = Duration::from_millis(100);

/// A user's GLSL shader: either a vertex and fragment pair, or a 2D effect. It is compiled when
/// first drawn, and errors refer to the user's own file and line.
///
/// Source in the style of GLSL ES 1.00 runs at every GL level. Source with its own `#version` runs
/// only on a context that supports that version.
///
/// ```
/// # use glisk_paint::*;
/// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
/// let waves = Shader::effect("
///     uniform float time;
///     vec4 effect(vec2 uv) { return vec4(uv, 0.5 + 0.5 * sin(time + 9.0 * uv.x), 1.0); }");
/// canvas.effect(&waves, canvas.area()).uniform("time", 1.5);
/// ```
#[derive(Clone, Debug)]
pub struct Shader {
    source: Shared<ShaderSource>,
    /// The latest compiler error.
    error: Arc<Mutex<Option<String>>>,
    /// `None` if the source did not come from files.
    watcher: Option<Arc<Mutex<FileWatcher>>>,
}

impl Shader {
    /// Creates a shader from the source of its vertex and fragment stages.
    pub fn new(vertex: &str, fragment: &str) -> Self {
        let stages = [("vertex shader", vertex), ("fragment shader", fragment)];
        Self::from_files(stages.map(|(name, text)| decode(name, text.as_bytes())).into())
    }

    /// Creates a 2D effect. `source` must define `vec4 effect(vec2 uv)`, which returns an sRGB
    /// colour with straight alpha. `uv` runs from (0, 0) at the top left of the rectangle to (1,
    /// 1).
    pub fn effect(source: &str) -> Self {
        Self::from_files(vec![decode("effect", source.as_bytes())])
    }

    /// Like [`new`](Self::new), but reads files, and reloads them whenever they are saved. An edit
    /// that does not compile is reported, and the last working version stays in use.
    pub fn load(vertex: impl AsRef<Path>, fragment: impl AsRef<Path>) -> Result<Self> {
        Self::load_and_watch(vec![vertex.as_ref().into(), fragment.as_ref().into()])
    }

    /// Like [`effect`](Self::effect), but reads a file, and reloads it whenever it is saved.
    pub fn load_effect(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_and_watch(vec![path.as_ref().into()])
    }

    /// Returns the compiler's message if the latest attempt to compile the shader failed.
    pub fn error(&self) -> Option<String> {
        lock(&self.error).clone()
    }

    fn from_files(files: Vec<ShaderFile>) -> Self {
        Self { source: Shared::new(ShaderSource::new(files)), error: Arc::default(), watcher: None }
    }

    fn load_and_watch(paths: Vec<PathBuf>) -> Result<Self> {
        // Watching starts first, so that a save during the read is noticed.
        let watcher = FileWatcher::new(paths, RELOAD_INTERVAL);
        let shader = Self::from_files(read_all(watcher.paths())?);
        Ok(Self { watcher: Some(Arc::new(Mutex::new(watcher))), ..shader })
    }

    fn reload_if_saved(&self) {
        let Some(mut watcher) = self.watcher.as_deref().map(lock) else { return };
        // Ignore a missing or empty file, which some editors leave briefly while saving.
        if !cfg!(target_family = "wasm")
            && watcher.poll()
            && let Ok(files) = read_all(watcher.paths())
            && files.iter().all(|file| !file.text.is_empty())
            && files != self.source.current().files
        {
            self.source.replace(ShaderSource::new(files));
        }
    }
}

fn decode(name: &str, bytes: &[u8]) -> ShaderFile {
    ShaderFile { name: name.into(), text: encoding_rs::UTF_8.decode(bytes).0.into() }
}

fn read_all(paths: &[PathBuf]) -> Result<Vec<ShaderFile>> {
    let read = |path: &PathBuf| {
        Ok(decode(&path.display().to_string(), &read_file(path, crate::MAX_FILE_BYTES)?))
    };
    paths.iter().map(read).collect()
}

impl Canvas {
    /// Reloads any shader of this frame whose files have been saved. Call it before rendering.
    #[doc(hidden)]
    pub fn reload_shaders(&mut self) {
        for (shader, source) in self.shaders.iter().zip(&mut self.list.shaders) {
            shader.reload_if_saved();
            if shader.source.revision() != source.revision {
                *source = shader.source.current();
            }
        }
    }

    /// Stores a renderer's compile result, for [`Shader::error`] to return. Call it after
    /// rendering.
    #[doc(hidden)]
    pub fn report_compiled(&self, result: CompileResult) {
        let index = self.list.shaders.iter().position(|source| source.id == result.shader_id);
        if let Some(index) = index {
            *lock(&self.shaders[index].error) = result.error;
        }
    }

    /// Returns the index of `shader` in the list, and adds it unless it is among the last few.
    fn list_shader(&mut self, shader: &Shader) -> usize {
        const RECENT: usize = 8;
        let mut recent = self.shaders.iter().enumerate().rev().take(RECENT);
        let found = recent.find(|(_, other)| other.source == shader.source);
        found.map(|(index, _)| index).unwrap_or_else(|| {
            self.shaders.push(shader.clone());
            self.list.shaders.push(shader.source.current());
            self.shaders.len() - 1
        })
    }
}
