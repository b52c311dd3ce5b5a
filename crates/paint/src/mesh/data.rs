//! A mesh's arrays, and the check that they agree.

use super::Mesh;
use crate::error::check_length;
use crate::list::recycle;
use crate::{Bounds, Color, Error, Point, Result, Scalar, xy, xyz};
use glam::{DVec3, Vec2, Vec3, Vec4};

/// An attribute of the user's own, for a [`Shader`](crate::Shader).
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// Its name in the vertex shader.
    pub name: String,
    /// Floats for each vertex, 1 to 4.
    pub components: usize,
    /// All the floats, vertex by vertex.
    pub values: Vec<f32>,
}

/// A mesh's arrays. Each optional one is empty or has an entry for every position.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshData {
    /// The vertices, less `origin`.
    pub positions: Vec<Vec3>,
    /// Zero, unless the positions given lie so far from zero that `f32` would lose their detail.
    pub origin: DVec3,
    /// Three for each triangle, counter-clockwise from the front. If empty, every three positions
    /// are a triangle.
    pub indices: Vec<u32>,
    /// If empty, normals are computed when the mesh is first lit.
    pub normals: Vec<Vec3>,
    /// For computed normals: faces that share a vertex and differ by more than this angle, in
    /// radians, meet in a sharp edge. 0 is flat shading. The default is 50 degrees.
    pub crease_angle: f32,
    /// Vertex colours.
    pub colors: Vec<Color>,
    /// Texture coordinates. (0, 0) is the picture's top left.
    pub uvs: Vec<Vec2>,
    /// A second set of texture coordinates.
    pub second_uvs: Vec<Vec2>,
    /// For normal maps, as glTF defines them. If empty, they are computed when needed.
    pub tangents: Vec<Vec4>,
    /// Numbers to colour by a [`ColorScale`](crate::ColorScale).
    pub values: Vec<f32>,
    /// Attributes for the user's own shaders.
    pub attributes: Vec<Attribute>,
}

impl Default for MeshData {
    fn default() -> Self {
        Self {
            positions: Vec::new(),
            origin: DVec3::ZERO,
            indices: Vec::new(),
            normals: Vec::new(),
            crease_angle: 50f32.to_radians(),
            colors: Vec::new(),
            uvs: Vec::new(),
            second_uvs: Vec::new(),
            tangents: Vec::new(),
            values: Vec::new(),
            attributes: Vec::new(),
        }
    }
}

/// Whether `f32` positions round `point`, of a mesh `size` across, would be out by over 1e-5 of it.
pub(crate) fn is_far(point: DVec3, size: f64) -> bool {
    point.is_finite() && point.abs().max_element() > 256.0 * size.max(1.0 / 16.0)
}

fn singles<P: Point<3>>(points: &[P]) -> impl Iterator<Item = Vec3> {
    points.iter().map(|&point| xyz(point).as_vec3())
}

impl MeshData {
    /// Starts from positions in any form. The other arrays are set in the same way, and
    /// [`build`](Self::build) makes the mesh.
    pub fn new<P: Point<3>>(positions: &[P]) -> Self {
        let mut data = Self::default();
        data.replace_positions(positions);
        data
    }

    /// Sets `positions` and `origin`.
    #[doc(hidden)]
    pub fn replace_positions<P: Point<3>>(&mut self, positions: &[P]) {
        let size = || Bounds::around(positions).size();
        let far = |first: &DVec3| {
            !P::SINGLE && is_far(*first, 0.0) && is_far(*first, size().max_element())
        };
        let origin = positions
            .iter()
            .map(xyz)
            .find(|point| point.is_finite())
            .filter(far)
            .unwrap_or_default();
        self.origin = origin;
        self.positions.clear();
        self.positions.extend(positions.iter().map(|point| (xyz(point) - origin).as_vec3()));
    }

    /// Sets the indices.
    pub fn indices(self, indices: &[u32]) -> Self {
        Self { indices: indices.to_vec(), ..self }
    }

    /// Sets the normals.
    pub fn normals<P: Point<3>>(self, normals: &[P]) -> Self {
        Self { normals: singles(normals).collect(), ..self }
    }

    /// Sets the crease angle, in radians.
    pub fn crease_angle(self, angle: impl Scalar) -> Self {
        Self { crease_angle: angle.to_f64() as f32, ..self }
    }

    /// Sets the vertex colours.
    pub fn colors(self, colors: &[Color]) -> Self {
        Self { colors: colors.to_vec(), ..self }
    }

    /// Sets the texture coordinates.
    pub fn uvs<P: Point<2>>(self, uvs: &[P]) -> Self {
        Self { uvs: uvs.iter().map(|&uv| xy(uv).as_vec2()).collect(), ..self }
    }

    /// Sets the numbers to colour by.
    pub fn values<T: Scalar>(self, values: &[T]) -> Self {
        Self { values: values.iter().map(|value| value.to_f64() as f32).collect(), ..self }
    }

    /// Adds an attribute of `N` floats a vertex, for a user's shader.
    pub fn attribute<const N: usize>(mut self, name: &str, values: &[[f32; N]]) -> Self {
        let values = values.as_flattened().to_vec();
        self.attributes.push(Attribute { name: name.into(), components: N, values });
        self
    }

    /// The same as [`Mesh::new`].
    pub fn build(self) -> Result<Mesh> {
        Mesh::new(self)
    }

    /// Empties every array, and keeps its memory unless that is far more than it held.
    pub fn clear(&mut self) {
        recycle(&mut self.positions);
        self.origin = DVec3::ZERO;
        recycle(&mut self.indices);
        recycle(&mut self.normals);
        recycle(&mut self.colors);
        recycle(&mut self.uvs);
        recycle(&mut self.second_uvs);
        recycle(&mut self.tangents);
        recycle(&mut self.values);
        self.attributes.clear();
        self.crease_angle = Self::default().crease_angle;
    }

    /// How many triangles there are.
    pub fn triangle_count(&self) -> usize {
        if self.indices.is_empty() { self.positions.len() / 3 } else { self.indices.len() / 3 }
    }

    /// Each triangle's three vertex numbers.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + Clone + '_ {
        let indexed = self.indices.as_chunks::<3>().0;
        (0..self.triangle_count()).map(move |triangle| match indexed.get(triangle) {
            Some(corners) => *corners,
            None => [0, 1, 2].map(|corner| triangle as u32 * 3 + corner),
        })
    }

    pub(super) fn validate(&self) -> Result<()> {
        if self.crease_angle.is_nan() {
            return Err(Error::argument("mesh: crease_angle", "expected radians, got NaN"));
        }
        let count = self.positions.len();
        for (name, length) in [
            ("mesh: normals", self.normals.len()),
            ("mesh: colors", self.colors.len()),
            ("mesh: uvs", self.uvs.len()),
            ("mesh: second_uvs", self.second_uvs.len()),
            ("mesh: tangents", self.tangents.len()),
            ("mesh: values", self.values.len()),
        ] {
            if length != 0 {
                check_length(name, length, count, "positions")?;
            }
        }
        for Attribute { name, components, values } in &self.attributes {
            if !(1..=4).contains(components) || values.len() != count * components {
                let got = values.len();
                return Err(Error::argument(
                    format!("mesh: attribute {name:?}"),
                    format!(
                        "expected 1 to 4 floats for each of {count} positions, \
                         got {got} floats in groups of {components}"
                    ),
                ));
            }
        }
        let (name, corners) = match self.indices.len() {
            0 => ("mesh: positions", count),
            length => ("mesh: indices", length),
        };
        if corners % 3 != 0 {
            let problem = format!("has {corners} entries; triangles need a multiple of three");
            return Err(Error::argument(name, problem));
        }
        // A fold with no early exit vectorises, and the search is only for the message.
        let limit = u32::try_from(count).unwrap_or(u32::MAX);
        let any_beyond = self.indices.iter().fold(false, |any, &index| any | (index >= limit));
        match any_beyond.then(|| self.indices.iter().max()).flatten() {
            Some(index) => {
                let problem = format!("index {index} is out of range for {count} positions");
                Err(Error::argument(name, problem))
            }
            None => Ok(()),
        }
    }
}
