//! Models from files, and their poses.

use super::{decode, load};
use crate::class::{assign, getters};
use crate::convert::{
    Convert, Keywords, Named, Object, Text, Triple, args, options, parse, wrapped,
};
use crate::error::raise;
use crate::scene::corners;
use glisk::glam::{DMat4, DQuat, DVec3};
use glisk::{Error, Load, Material, Model, ModelLoader, Pose, check_length, model::ClipId};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::path::PathBuf;

/// An animation's name or number.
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

/// A model to draw with `Scene.model`. Make one with `load`.
#[pyclass(name = "Model", module = "glisk", frozen)]
pub struct PyModel(Model);
wrapped!(PyModel: Model);

getters!(PyModel, |model| {
    /// The least and greatest corners of the box round it at rest.
    bounds: (Triple, Triple) = corners(model.bounds()),
    /// What was missing, or was read and is not drawn.
    warnings: Vec<String> = model.warnings().to_vec(),
    /// The names of its animations.
    clips: Vec<String> = model.clips().iter().map(|clip| clip.name.clone()).collect(),
    /// The names of its nodes.
    nodes: Vec<String> = model.data().nodes.iter().map(|node| node.name.clone()).collect(),
    /// The names of its materials.
    materials: Vec<String> = model.data().materials.iter().map(|(name, _)| name.clone()).collect(),
    /// Whether its format usually has z up, as STL does.
    z_up: bool = model.data().z_up,
    /// How many triangles are drawn.
    triangle_count: u64 = model.triangle_count(),
    /// How many points are drawn as dots.
    point_count: u64 = model.point_count(),
    /// How many line segments are drawn.
    line_count: u64 = model.line_count(),
});

#[pymethods]
impl PyModel {
    /// Reads an OBJ, glTF, GLB, STL, PLY or npy file, with its materials and textures.
    ///
    /// Those must lie in the model's folder or below, or in a usual one beside it, such as
    /// ../textures. `search` is a further folder to allow and look in, or a list of them.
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

    /// As `load`, from memory. No other file is opened.
    #[staticmethod]
    fn from_bytes(data: &Object) -> PyResult<Self> {
        decode(data, Model::from_bytes).map(Self)
    }

    /// A variant that shares this model's meshes. `materials` is a dict from names among the
    /// model's `materials` to the Material that takes each one's place.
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

    /// The length of a clip, in seconds.
    fn duration(&self, clip: &Object) -> PyResult<f64> {
        args!(clip: Clip);
        Ok(self.0.clip(clip.id()).map_err(raise)?.duration())
    }

    /// The Pose at rest, to change and then draw.
    fn pose(&self) -> PyPose {
        PyPose(self.0.pose())
    }
}

/// Where a model's nodes are. Use one to blend clips, to move a node by hand, or to find a node in
/// order to attach something to it.
#[pyclass(name = "Pose", module = "glisk")]
pub struct PyPose(pub Pose);

getters!(PyPose, |pose| {
    /// The least and greatest corners of the box round every vertex in this pose.
    bounds: (Triple, Triple) = corners(pose.bounds()),
});

options! {
    struct NodeOptions { translation: DVec3, rotation: DQuat, scale: DVec3, weights: Vec<f32> }
}

#[pymethods]
impl PyPose {
    /// Goes back to rest.
    fn reset(&mut self) {
        self.0.reset();
    }

    /// Sets whatever `clip` moves to where it is after `time` seconds. The clip loops.
    fn animate(&mut self, clip: &Object, time: &Object) -> PyResult<()> {
        args!(clip: Clip, time: f64);
        self.0.animate(clip.id(), time).map_err(raise)
    }

    /// As `animate`, going only `share` (0 to 1) of the way from this pose.
    fn blend(&mut self, clip: &Object, time: &Object, share: &Object) -> PyResult<()> {
        args!(clip: Clip, time: f64, share: f64);
        self.0.blend(clip.id(), time, share).map_err(raise)
    }

    /// Sets a node's translation, rotation or scale within its parent, or its morph weights.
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

    /// Every vertex in this pose, in the model's space, as an array of shape (n, 3).
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<f64>>> {
        // A small file can show one mesh thousands of times, so memory may run out.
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

    /// The 4x4 matrix from the node called `name` to the model's space.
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
