//! [`Builder`], which collects a model's parts, materials and warnings while a reader runs.

use super::{SearchPath, check_primitives, text::printable, vertices::gather};
use crate::ParseResult;
use crate::image::Profile;
use glisk_paint::glam::{DVec3, Vec3};
use glisk_paint::model::{Geometry, MarkData, ModelData, Node, Part, Placement};
use glisk_paint::{Color, Error, Mesh, MeshData, Model, Texture};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

const MAX_WARNINGS: usize = 50;
/// The largest mesh that is flat-shaded, in triangles. Flat shading needs about six times as many
/// vertices as smooth shading, and in a larger mesh a face covers about one pixel. So a larger mesh
/// is smooth-shaded, except at edges sharper than `DENSE_CREASE_DEGREES`.
const MAX_FLAT_TRIANGLES: usize = 250_000;
const DENSE_CREASE_DEGREES: f32 = 30.0;

/// The model being read, and what is needed to find its companion files.
pub struct Builder {
    pub data: ModelData,
    /// The model's file, or `None` if the model is read from memory.
    pub path: Option<PathBuf>,
    /// The extra folders that the user allows for companion files.
    pub extra_folders: Vec<PathBuf>,
    /// Built when the first companion file is looked up.
    pub search_path: OnceLock<SearchPath>,
    /// The textures whose ICC profile is not sRGB. `finish` converts those that are colour maps.
    pub profiles: Vec<(Texture, Profile)>,
    /// The total size of the textures that have been baked.
    pub baked_pixels: u64,
    /// The offset that the reader has subtracted from every position.
    origin: DVec3,
}

impl Builder {
    pub fn new(path: Option<&Path>, extra_folders: Vec<PathBuf>) -> Self {
        let data = ModelData { files: Vec::from_iter(path.map(Into::into)), ..Default::default() };
        let (path, search_path) = (path.map(Into::into), OnceLock::new());
        Self {
            data,
            path,
            extra_folders,
            search_path,
            profiles: Vec::new(),
            baked_pixels: 0,
            origin: DVec3::ZERO,
        }
    }

    /// Adds a warning, unless it is a duplicate or there are too many.
    pub fn warn(&mut self, warning: impl AsRef<str>) {
        let warnings = &mut self.data.warnings;
        let warning = match warnings.len() {
            ..MAX_WARNINGS => printable(warning.as_ref()),
            _ => "more warnings are left out".into(),
        };
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Given the first position, returns the offset that the reader must subtract from all
    /// positions.
    ///
    /// A survey in map coordinates lies millions of units from zero, where `f32` is too coarse. The
    /// offset becomes the root node's `f64` translation.
    pub fn choose_origin(&mut self, first: Option<DVec3>) -> DVec3 {
        let far = |first: &DVec3| first.is_finite() && first.abs().max_element() > 1e4;
        self.origin = first.filter(far).map_or(DVec3::ZERO, DVec3::round);
        self.origin
    }

    /// Adds a part for a triangle mesh, unless the mesh is empty.
    pub fn add_mesh(&mut self, data: MeshData, material: Option<usize>) -> ParseResult<()> {
        if !data.indices.is_empty() {
            let geometry = Geometry::Triangles(self.make_mesh(data, true)?, None);
            self.data.parts.push(Part { geometry, material });
        }
        Ok(())
    }

    /// Validates `data` and makes a mesh of it.
    ///
    /// Set `two_sided` if the material draws back faces. The mesh is then tested for being a closed
    /// solid, whose back faces are hidden and can be culled anyway.
    pub fn make_mesh(&mut self, mut data: MeshData, two_sided: bool) -> ParseResult<Mesh> {
        // Some exporters write all-zero normals when they have none.
        if !data.normals.iter().any(|normal| normal.length_squared() > 0.0) {
            data.normals = Vec::new();
        }
        if data.crease_angle == 0.0 && data.triangle_count() > MAX_FLAT_TRIANGLES {
            data.crease_angle = DENSE_CREASE_DEGREES.to_radians();
        }
        if !data.positions.iter().all(|position| position.is_finite()) {
            self.warn("faces with a coordinate that is not a finite number are not drawn");
        }
        let mesh = if two_sided { Mesh::new_solid(data) } else { Mesh::new(data) };
        mesh.map_err(|error| error.to_string())
    }

    pub fn add_point_cloud(&mut self, positions: Vec<Vec3>, colors: Vec<Color>) {
        self.add_points_or_lines(Geometry::Points, MarkData { positions, colors }, None);
    }

    /// Adds the points or lines whose vertices `indices` select. `colors` may be empty.
    pub fn add_indexed(
        &mut self,
        kind: fn(Arc<MarkData>) -> Geometry,
        positions: &[Vec3],
        colors: &[Color],
        indices: &[u32],
        material: Option<usize>,
    ) {
        let (positions, colors) = (gather(positions, indices), gather(colors, indices));
        self.add_points_or_lines(kind, MarkData { positions, colors }, material);
    }

    fn add_points_or_lines(
        &mut self,
        kind: fn(Arc<MarkData>) -> Geometry,
        vertices: MarkData,
        material: Option<usize>,
    ) {
        if !vertices.positions.is_empty() {
            self.data.parts.push(Part { geometry: kind(vertices.into()), material });
        }
    }

    /// Validates the model. If the format has no node hierarchy, adds one node that holds every
    /// part.
    pub fn finish(mut self) -> ParseResult<Model> {
        self.apply_profiles()?;
        if self.data.nodes.is_empty() {
            let placement = Placement { translation: self.origin, ..Placement::default() };
            let parts = (0..self.data.parts.len()).collect();
            self.data.nodes.push(Node { placement, parts, ..Node::default() });
        }
        let model = Model::new(self.data).map_err(|error| match error {
            Error::Argument { problem, .. } => problem,
            other => other.to_string(),
        })?;
        let count = model.triangle_count() + model.line_count() + model.point_count();
        check_primitives(count.try_into().unwrap_or(usize::MAX))?;
        match count {
            0 => Err("has no geometry: no faces, lines or points".into()),
            _ if model.bounds().is_empty() => Err("has no geometry with finite coordinates".into()),
            _ => Ok(model),
        }
    }
}
