//! Models from files, and their poses.

use super::{decode, load};
use crate::class::{assign, getters};
use crate::convert::{
    Convert, Keywords, Named, Object, Text, Triple, args, corners, options, parse, wrapped,
};
use crate::error::raise;
use glisk::glam::{DMat4, DQuat, DVec3};
use glisk::{Error, Load, Material, Model, ModelLoader, Pose, model::ClipId};
use glisk_core::check_length;
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::path::PathBuf;

/// An animation clip's name or index.
pub enum Clip {
    Name(Text),
    Number(usize),
}

impl Convert<'_> for Clip {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        match value.is_instance_of::<PyString>() {
            true => Text::convert(value, name).map(Self::Name),
            false => usize::convert(value, name).map(Self::Number),
        }
    }
}

impl Clip {
    pub fn id(&self) -> ClipId<'_> {
        match self {
            Self::Name(name) => ClipId::Name(name),
            Self::Number(number) => ClipId::Number(*number),
        }
    }
}

/// A 3D model to draw with `Scene.model`. Create one with `Model.load`.
#[pyclass(name = "Model", module = "glisk", frozen)]
pub struct PyModel(Model);
wrapped!(PyModel: Model);

getters!(PyModel, |model| {
    /// The minimum and maximum corners of the bounding box in the rest pose.
    bounds: (Triple, Triple) = corners(model.bounds()),
    /// Messages about parts of the file that were missing, or were read but cannot be drawn.
    warnings: Vec<String> = model.warnings().to_vec(),
    /// The names of the animation clips.
    clips: Vec<String> = model.clips().iter().map(|clip| clip.name.clone()).collect(),
    /// The names of the nodes.
    nodes: Vec<String> = model.data().nodes.iter().map(|node| node.name.clone()).collect(),
    /// The names of the materials.
    materials: Vec<String> = model.data().materials.iter().map(|(name, _)| name.clone()).collect(),
    /// Whether the file's format usually has z up, as STL and 3MF do.
    z_up: bool = model.data().z_up,
    /// The length of one unit in metres if the file states it, as a 3MF file does, or else None.
    meters_per_unit: Option<f64> = model.data().meters_per_unit,
    /// The number of triangles drawn.
    triangle_count: u64 = model.triangle_count(),
    /// The number of points drawn.
    point_count: u64 = model.point_count(),
    /// The number of line segments drawn.
    line_count: u64 = model.line_count(),
});

#[pymethods]
impl PyModel {
    /// Reads an OBJ, glTF, GLB, STL, PLY, 3MF or npy file, with its materials and textures.
    ///
    /// Materials and textures must be in the model's folder, below it, or in a conventional folder
    /// beside it, such as ../textures. `search` is another folder to read them from, or a list of
    /// folders.
    #[staticmethod]
    #[pyo3(signature = (path, *, search=None))]
    fn load(path: &Object, search: Option<&Object>) -> PyResult<Self> {
        let folders: Vec<PathBuf> = match search {
            Some(one) if one.extract::<PathBuf>().is_ok() => vec![one.extract()?],
            Some(several) => Vec::convert(several, "search")?,
            None => Vec::new(),
        };
        let loader = folders.into_iter().fold(ModelLoader::new(), ModelLoader::search);
        load(path, |path| loader.load(path)).map(Self)
    }

    /// Reads a model from the bytes of a file. No other file is opened.
    #[staticmethod]
    fn from_bytes(data: &Object) -> PyResult<Self> {
        decode(data, Model::from_bytes).map(Self)
    }

    /// Returns a copy of the model with some materials replaced. `materials` is a dict from
    /// material names to Material objects. The copy shares this model's meshes.
    fn with_materials(&self, materials: &Object) -> PyResult<Self> {
        args!(materials: Named<Box<Material>>);
        let (mut data, known) = (self.0.data().clone(), self.materials());
        for (name, material) in materials.0 {
            if !known.iter().any(|known| *known == *name) {
                let problem = format!("the model has no {:?}; it has {known:?}", &*name);
                return Err(raise(Error::argument("materials", problem)));
            }
            let named = data.materials.iter_mut().filter(|(other, _)| *other == *name);
            named.for_each(|(_, old)| old.clone_from(&material));
        }
        Model::new(data).map(Self).map_err(raise)
    }

    /// Returns the duration of a clip, in seconds.
    fn duration(&self, clip: &Object) -> PyResult<f64> {
        args!(clip: Clip);
        Ok(self.0.clip(clip.id()).map_err(raise)?.duration())
    }

    /// Returns a new Pose, set to the rest pose, to change and then draw.
    fn pose(&self) -> PyPose {
        PyPose(self.0.pose())
    }
}

/// The transforms and morph weights of a model's nodes. Use it to blend clips, to move a node
/// directly, or to find where a node is in order to attach something to it.
#[pyclass(name = "Pose", module = "glisk")]
pub struct PyPose(pub Pose);

getters!(PyPose, |pose| {
    /// The minimum and maximum corners of the bounding box in this pose.
    bounds: (Triple, Triple) = corners(pose.bounds()),
});

options! {
    struct NodeOptions { translation: DVec3, rotation: DQuat, scale: DVec3, weights: Vec<f32> }
}

#[pymethods]
impl PyPose {
    /// Resets every node to the rest pose.
    fn reset(&mut self) {
        self.0.reset();
    }

    /// Sets the nodes that `clip` animates to their state at `time` seconds. The clip loops.
    fn animate(&mut self, clip: &Object, time: &Object) -> PyResult<()> {
        args!(clip: Clip, time: f64);
        self.0.animate(clip.id(), time).map_err(raise)
    }

    /// Blends this pose towards `clip` at `time` seconds. `share` is the weight, from 0 (no change)
    /// to 1 (the same as `animate`).
    fn blend(&mut self, clip: &Object, time: &Object, share: &Object) -> PyResult<()> {
        args!(clip: Clip, time: f64, share: f64);
        self.0.blend(clip.id(), time, share).map_err(raise)
    }

    /// Sets a node's translation, rotation or scale relative to its parent, or its morph weights.
    #[pyo3(signature = (name, **options))]
    fn set_node(&mut self, name: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let node: NodeOptions = parse("set_node", options)?;
        args!(name: Text);
        if let Some(given) = &node.weights {
            let weights = self.0.weights_mut(&name).map_err(raise)?;
            check_length("weights", given.len(), weights.len(), "morph targets").map_err(raise)?;
            weights.copy_from_slice(given);
        }
        let placement = self.0.node_mut(&name).map_err(raise)?;
        assign!(placement, node; translation, rotation, scale);
        Ok(())
    }

    /// Returns every vertex position in this pose, in model space, as an array of shape (n, 3).
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        // A small file can instance one mesh thousands of times, so the allocation may fail.
        let (mut numbers, mut count) = (Vec::new(), 0usize);
        self.0.for_each_part(|positions, _| count = count.saturating_add(positions.len()));
        (numbers.try_reserve_exact(count.saturating_mul(3)))
            .map_err(|_| PyMemoryError::new_err(format!("no room for {count} vertices")))?;
        self.0.for_each_part(|positions, to_model| {
            let placed = positions.iter().map(|at| to_model.transform_point3(at.as_dvec3()));
            numbers.extend(placed.flat_map(|at| at.to_array()));
        });
        PyArray1::from_vec(py, numbers).reshape([count, 3])
    }

    /// Returns the 4x4 matrix from the space of the node called `name` to model space.
    fn transform<'py>(
        &self,
        py: Python<'py>,
        name: &Object,
    ) -> PyResult<Bound<'py, PyArray2<f64>>> {
        args!(name: Text);
        let matrix = DMat4::from(self.0.transform(&name).map_err(raise)?);
        PyArray1::from_slice(py, &matrix.transpose().to_cols_array()).reshape([4, 4])
    }
}
