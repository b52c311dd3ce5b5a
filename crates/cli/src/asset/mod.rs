//! Loads a model or an array and sets it up for drawing. `view` and `render` share this code.

mod field;
mod framing;
mod model_view;
mod options;
mod volume;

pub use field::Field;
pub use framing::Framing;
pub use model_view::{ClipSelection, ModelView};
pub use options::{ArrayKind, LoadOptions, ViewOptions};

use glisk::{Array, Error, Load, Model, ModelLoader, Result, Volume};
use std::path::{Path, PathBuf};

/// The contents of a file.
pub enum Asset {
    Model(Model),
    Field(Field),
    Volume(Volume),
}

impl Asset {
    pub fn load(path: &Path, load_options: &LoadOptions) -> Result<Self> {
        let kind = load_options.kind;
        let is_npy =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
        let long_axes =
            || Array::load_shape(path).map(|it| it.iter().filter(|&&side| side != 1).count());
        if is_npy && kind.is_none() && long_axes()? == 3 {
            return Volume::load(path).map(Self::Volume);
        }
        if kind == Some(ArrayKind::Field) || is_npy && kind.is_none() {
            let array = Array::load(path)?;
            if kind.is_some() || !matches!(array.shape[..], [_, 3]) {
                return Field::new(array).map(Self::Field).map_err(|why| Error::format(path, why));
            }
        }
        load_options
            .search
            .iter()
            .fold(ModelLoader::new(), ModelLoader::search)
            .load(path)
            .map(Self::Model)
    }
}

/// An asset with the view options applied, ready to draw.
pub enum AssetView {
    Model(ModelView),
    Field(Field),
}

/// An asset's view, with the files and warnings from loading it.
pub struct LoadedAsset {
    pub view: AssetView,
    /// Every file that was read, including materials and textures.
    pub files: Vec<PathBuf>,
    warnings: Vec<String>,
}

impl LoadedAsset {
    pub fn load(path: &Path, options: &ViewOptions) -> Result<Self> {
        let name_file = |error| match error {
            Error::Argument { problem, .. } => Error::format(path, problem),
            named => named,
        };
        let array = |view| Self { view, files: vec![path.into()], warnings: Vec::new() };
        Ok(match Asset::load(path, &options.load_options)? {
            Asset::Volume(volume) => {
                array(AssetView::Model(ModelView::of_volume(volume, options).map_err(name_file)?))
            }
            _ if !options.isosurface.is_empty() => {
                return Err(Error::format(path, "only a 3D array has an isosurface"));
            }
            Asset::Field(field) => array(AssetView::Field(field)),
            Asset::Model(model) => {
                let files = model
                    .data()
                    .files
                    .iter()
                    .chain(&options.texture)
                    .chain(&options.environment)
                    .cloned()
                    .collect();
                let warnings = model.warnings().to_vec();
                let model_view = ModelView::new(model, options).map_err(name_file)?;
                Self { view: AssetView::Model(model_view), files, warnings }
            }
        })
    }

    /// Fails if writing `frames` frames to `output` would replace one of this asset's files. A
    /// numbered sequence writes one file per frame.
    pub fn check_output(&self, output: &Path, frames: u64) -> Result<()> {
        const MAX_CHECKED: u64 = 1_000_000;
        let mut inputs = InputFiles::default();
        inputs.add(&self.files);
        let path = |frame| glisk::Recorder::frame_path(output, frame);
        let files = if path(0) == output { 1 } else { frames.min(MAX_CHECKED) };
        (0..files).try_for_each(|frame| inputs.check_output(&path(frame)))
    }

    pub fn print_warnings(&self, path: &Path) {
        for warning in &self.warnings {
            crate::report::print_stderr(format_args!("warning: {}: {warning}", path.display()));
        }
    }
}

/// The canonical paths of the files that were read. No output may replace one of them.
#[derive(Default)]
pub struct InputFiles(std::collections::HashSet<PathBuf>);

impl InputFiles {
    pub fn add(&mut self, files: &[PathBuf]) {
        self.0.extend(files.iter().filter_map(|file| file.canonicalize().ok()));
    }

    /// Fails if `output` is one of the input files.
    pub fn check_output(&self, output: &Path) -> Result<()> {
        if output.canonicalize().is_ok_and(|canonical| self.0.contains(&canonical)) {
            return Err(Error::format(
                output,
                "is one of the files being read, so it is not replaced; choose another output",
            ));
        }
        Ok(())
    }
}
