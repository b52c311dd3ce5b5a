//! A mesh's arrays, and their validation.

use super::{Mesh, VertexColor};
use crate::list::{Mapping, ScaleSnapshot};
use crate::scale::finite_range;
use crate::{
    Bounds, Color, ColorScale, Colormap, Coordinates, Error, Point, Result, Scalar, convert, xy,
    xyz,
};
use glam::{DVec3, Vec2, Vec3, Vec4};
use glisk_core::{check_length, parallel, recycle};

/// A custom vertex attribute, for a user's [`Shader`](crate::Shader).
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// Its name in the vertex shader.
    pub name: String,
    /// The number of floats per vertex, from 1 to 4.
    pub components: usize,
    /// All the floats, vertex by vertex.
    pub values: Vec<f32>,
}

/// A mesh's vertex and index arrays. Each optional vertex array is either empty or has one entry
/// for each position.
#[derive(Clone, Debug, PartialEq)]
pub struct MeshData {
    /// The vertex positions, relative to `origin`.
    pub positions: Vec<Vec3>,
    /// An offset added to every position. It is zero unless the positions given were so far from
    /// zero that `f32` would lose precision.
    pub origin: DVec3,
    /// Three vertex indices for each triangle, counter-clockwise as seen from the front. If this is
    /// empty, every three consecutive positions form a triangle.
    pub indices: Vec<u32>,
    /// Vertex normals. If this is empty, they are computed when the mesh is first lit.
    pub normals: Vec<Vec3>,
    /// The threshold for computed normals, in radians. Faces that share a vertex meet in a sharp
    /// edge if their normals differ by more than this. 0 gives flat shading. The default is 50
    /// degrees.
    pub crease_angle: f32,
    /// Vertex colours.
    pub colors: Vec<Color>,
    /// Texture coordinates. (0, 0) is the texture's top left corner.
    pub uvs: Vec<Vec2>,
    /// A second set of texture coordinates.
    pub second_uvs: Vec<Vec2>,
    /// Tangents for normal maps, as glTF defines them. If this is empty, they are computed when
    /// needed.
    pub tangents: Vec<Vec4>,
    /// A scalar for each vertex, relative to `value_offset`, to colour by a
    /// [`ColorScale`].
    pub values: Vec<f32>,
    /// An offset added to every value. It is zero unless `f32` would have lost the values'
    /// precision.
    pub value_offset: f64,
    /// Custom attributes for the user's shaders.
    pub attributes: Vec<Attribute>,
    /// The name of a flat array whose length did not fit, and what was wrong with it.
    #[doc(hidden)]
    pub misfit: Option<(&'static str, String)>,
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
            value_offset: 0.0,
            attributes: Vec::new(),
            misfit: None,
        }
    }
}

/// Numbers that are more than this many times their range from zero are stored with an offset. At
/// this ratio, the rounding error of `f32` is about 1e-5 of the range.
const MAX_OFFSET_RATIO: f64 = 256.0;

/// Whether a mesh that is `size` across, near `point`, would lose precision in `f32`.
pub(crate) fn is_far_from_zero(point: DVec3, size: f64) -> bool {
    point.is_finite() && point.abs().max_element() > MAX_OFFSET_RATIO * size.max(1.0 / 16.0)
}

/// The offset with which to store `values`: the first finite one, if all are so near it that `f32`
/// would lose their differences, and otherwise 0.
pub(super) fn value_offset<T: Scalar>(values: &[T]) -> f64 {
    /// Nearly all arrays show within this many values that they need no offset.
    const FIRST_FEW: usize = 1024;
    let mut finite = values.iter().map(|value| value.to_f64()).filter(|value| value.is_finite());
    let Some(first) = (!T::SINGLE).then(|| finite.next()).flatten() else { return 0.0 };
    let is_near = |value: f64| MAX_OFFSET_RATIO * (value - first).abs() < first.abs();
    if !(is_near(first) && finite.take(FIRST_FEW).all(is_near)) {
        return 0.0;
    }
    let [low, high] = finite_range(values, f64::NEG_INFINITY);
    if low < high && is_near(low) && is_near(high) { first } else { 0.0 }
}

/// Fits `scale` to `values`, and returns a snapshot whose mapping allows for their `offset`.
pub(super) fn fit_scale(scale: &ColorScale, values: &[f32], offset: f64) -> Result<ScaleSnapshot> {
    if offset == 0.0 {
        return Ok(ScaleSnapshot::new(scale, scale.fit(values).mapping()));
    }
    let ends = finite_range(values, f64::NEG_INFINITY).map(|end| end + offset);
    let mapping = scale.fit(&ends).mapping();
    if !mapping.log {
        return Ok(ScaleSnapshot::new(scale, Mapping { start: mapping.start - offset, ..mapping }));
    }
    if offset < 0.0 {
        // Every value is negative, and so has no logarithm.
        let blank = ColorScale::auto(Colormap::from_colors(&[scale.nan_color; 2])?);
        return Ok(ScaleSnapshot::new(&blank, Mapping::IDENTITY));
    }
    // An offset implies a narrow range, over which the logarithm is almost linear.
    let gain = mapping.gain / (offset * std::f64::consts::LN_2);
    let start = -mapping.fraction(offset) / gain;
    Ok(ScaleSnapshot::new(scale, Mapping { start, gain, log: false }))
}

fn to_f32<P: Point<3>>(points: &[P]) -> impl Iterator<Item = Vec3> {
    points.iter().map(|&point| xyz(point).as_vec3())
}

impl MeshData {
    /// Creates mesh data from positions of any [`Point`] type. Set the other arrays with the
    /// builder methods, and then call [`build`](Self::build).
    ///
    /// This and the other arrays of points may be flat, as in `[x0, y0, z0, x1, y1, z1]`.
    pub fn new<P: Coordinates<3>>(positions: &[P]) -> Self {
        let mut data = Self::default();
        let positions = data.group("mesh: positions", positions);
        data.replace_positions(positions);
        data
    }

    /// Groups a flat array into points. [`build`](Self::build) refuses any numbers left over.
    fn group<'a, const N: usize, P: Coordinates<N>>(
        &mut self,
        name: &'static str,
        items: &'a [P],
    ) -> &'a [P::Point] {
        let (points, left_over) = P::points(items);
        if left_over > 0 {
            self.misfit =
                Some((name, format!("has {} numbers, which is no multiple of {N}", items.len())));
        }
        points
    }

    /// Sets `positions` and `origin`.
    #[doc(hidden)]
    pub fn replace_positions<P: Point<3>>(&mut self, positions: &[P]) {
        let size = || Bounds::around(positions).size();
        let needs_offset = |first: &DVec3| {
            !P::SINGLE
                && is_far_from_zero(*first, 0.0)
                && is_far_from_zero(*first, size().max_element())
        };
        let origin = positions
            .iter()
            .map(xyz)
            .find(|point| point.is_finite())
            .filter(needs_offset)
            .unwrap_or_default();
        self.origin = origin;
        convert::resize_to_overwrite(&mut self.positions, positions.len());
        convert::points(positions, origin, false, bytemuck::cast_slice_mut(&mut self.positions));
    }

    /// Adds `origin` to the positions, and sets it to zero.
    pub(crate) fn remove_origin(&mut self) {
        let origin = std::mem::take(&mut self.origin);
        self.positions.iter_mut().for_each(|at| *at = (at.as_dvec3() + origin).as_vec3());
    }

    /// Sets the indices.
    pub fn indices<I: Copy + TryInto<u32>>(mut self, indices: &[I]) -> Self {
        let converted = indices.iter().map(|&index| index.try_into().ok());
        if converted.clone().any(|index| index.is_none()) {
            self.misfit =
                Some(("mesh: indices", "has one that is negative, or over 32 bits".into()));
        }
        Self { indices: converted.map(Option::unwrap_or_default).collect(), ..self }
    }

    /// Sets the normals.
    pub fn normals<P: Coordinates<3>>(mut self, normals: &[P]) -> Self {
        Self { normals: to_f32(self.group("mesh: normals", normals)).collect(), ..self }
    }

    /// Sets the crease angle, in radians.
    pub fn crease_angle(self, angle: impl Scalar) -> Self {
        Self { crease_angle: angle.to_f64() as f32, ..self }
    }

    /// Sets the vertex colours.
    pub fn colors<C: VertexColor>(mut self, colors: &[C]) -> Self {
        let converted = C::to_colors(colors, self.positions.len());
        if converted.is_none() {
            let problem = format!(
                "has {} numbers, and not 3 or 4 for each of {} vertices",
                colors.len(),
                self.positions.len()
            );
            self.misfit = Some(("mesh: colors", problem));
        }
        Self { colors: converted.unwrap_or_default(), ..self }
    }

    /// Sets the texture coordinates.
    pub fn uvs<P: Coordinates<2>>(mut self, uvs: &[P]) -> Self {
        Self {
            uvs: self.group("mesh: uvs", uvs).iter().map(|&uv| xy(uv).as_vec2()).collect(),
            ..self
        }
    }

    /// Sets the scalar values, for colouring by a colour scale.
    pub fn values<T: Scalar>(mut self, values: &[T]) -> Self {
        self.replace_values(values);
        self
    }

    /// Sets `values` and `value_offset`.
    #[doc(hidden)]
    pub fn replace_values<T: Scalar>(&mut self, values: &[T]) {
        let offset = value_offset(values);
        self.value_offset = offset;
        convert::resize_to_overwrite(&mut self.values, values.len());
        let parts = convert::parts(values, &mut self.values);
        parallel::for_each(parts, |(from, to)| convert::relative(from, offset, to));
    }

    /// Adds `value_offset` to the values, and sets it to zero.
    pub(super) fn remove_value_offset(&mut self) {
        let offset = std::mem::take(&mut self.value_offset);
        self.values.iter_mut().for_each(|value| *value = (f64::from(*value) + offset) as f32);
    }

    /// Adds a custom attribute of `N` floats per vertex, for a user's shader.
    pub fn attribute<const N: usize>(mut self, name: &str, values: &[[f32; N]]) -> Self {
        let values = values.as_flattened().to_vec();
        self.attributes.push(Attribute { name: name.into(), components: N, values });
        self
    }

    /// Validates the arrays and creates the mesh. It is the same as [`Mesh::new`].
    pub fn build(self) -> Result<Mesh> {
        Mesh::new(self)
    }

    /// Empties every array, and resets the other fields. Each array keeps its memory, unless that
    /// is far more than its contents needed.
    pub fn clear(&mut self) {
        recycle(&mut self.positions);
        (self.origin, self.value_offset) = (DVec3::ZERO, 0.0);
        recycle(&mut self.indices);
        recycle(&mut self.normals);
        recycle(&mut self.colors);
        recycle(&mut self.uvs);
        recycle(&mut self.second_uvs);
        recycle(&mut self.tangents);
        recycle(&mut self.values);
        self.attributes.clear();
        self.misfit = None;
        self.crease_angle = Self::default().crease_angle;
    }

    /// Returns the number of triangles.
    pub fn triangle_count(&self) -> usize {
        if self.indices.is_empty() { self.positions.len() / 3 } else { self.indices.len() / 3 }
    }

    /// Returns the three vertex indices of each triangle, whether or not the mesh is indexed.
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + Clone + '_ {
        let indexed = self.indices.as_chunks::<3>().0;
        (0..self.triangle_count()).map(move |triangle| match indexed.get(triangle) {
            Some(corners) => *corners,
            None => [0, 1, 2].map(|corner| triangle as u32 * 3 + corner),
        })
    }

    pub(super) fn validate(&self) -> Result<()> {
        if let Some((name, problem)) = &self.misfit {
            return Err(Error::argument(*name, problem));
        }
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
        // A fold with no early exit vectorises. The bad index is looked for only if there is an
        // error.
        let limit = u32::try_from(count).unwrap_or(u32::MAX);
        let check = |part: &[u32]| part.iter().fold(false, |any, &index| any | (index >= limit));
        let any_out_of_range =
            parallel::fold(convert::chunks(&self.indices), check, false, |any, it| any || it);
        match any_out_of_range.then(|| self.indices.iter().max()).flatten() {
            Some(index) => {
                let problem = format!("index {index} is out of range for {count} positions");
                Err(Error::argument(name, problem))
            }
            None => Ok(()),
        }
    }
}
