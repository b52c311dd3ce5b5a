//! Meshes.

use crate::class::{assign, getters};
use crate::convert::{
    Array2D, Array3, Colors, Convert, Floats, Indices, Keywords, Named, Object, Rows, Triple,
    Values, args, corners, either, options, parse, with_grid, wrapped,
};
use crate::error::{check_memory, raise};
use glisk::{Attribute, Extent, Extent3, Mesh, MeshData, Scalar};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

options! {
    pub struct MeshArrays<'py> {
        positions: Rows<'py, 3>,
        indices: Indices<'py>,
        normals: Rows<'py, 3>,
        colors: Colors<'py>,
        uvs: Rows<'py, 2>,
        second_uvs: Rows<'py, 2>,
        tangents: Rows<'py, 4>,
        values: Values<'py>,
        crease_angle: f32,
        attributes: Named<AttributeArray<'py>>,
    }
}

/// A custom vertex attribute: one to four numbers for each vertex.
pub struct AttributeArray<'py>(Floats<'py>);

impl<'py> Convert<'py> for AttributeArray<'py> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let numbers = Floats::convert(value, name)?;
        let fits = matches!(numbers.shape(), [_] | [_, 1..=4]);
        numbers.check_shape(fits, name, "(n,) or (n, 1 to 4)").map(|()| Self(numbers))
    }
}

/// Replaces the contents of `target` with `numbers`, in groups of `N`, and reuses its allocation.
fn refill<const N: usize, T>(target: &mut Vec<T>, numbers: &Floats, make: impl Fn([f32; N]) -> T) {
    target.clear();
    either!(numbers.rows::<N>(), rows => {
        target.extend(rows.iter().map(|row| make(row.map(|number| number.to_f64() as f32))))
    });
}

fn refill_vectors<const N: usize, T: From<[f32; N]>>(target: &mut Vec<T>, rows: &Option<Rows<N>>) {
    rows.iter().for_each(|rows| refill(target, &rows.0, T::from));
}

impl MeshArrays<'_> {
    /// Raises `MemoryError` unless there is room for a copy of every array.
    pub fn check_memory(&self) -> PyResult<()> {
        let pairs = [&self.uvs, &self.second_uvs].into_iter().flatten().map(|rows| &rows.0);
        let triples = [&self.positions, &self.normals].into_iter().flatten().map(|rows| &rows.0);
        let custom =
            self.attributes.iter().flat_map(|named| &named.0).map(|(_, attribute)| &attribute.0);
        let floats = (pairs.chain(triples).chain(custom))
            .chain(self.tangents.iter().map(|rows| &rows.0))
            .chain(self.values.iter().map(|values| &values.0));
        let count = floats.map(Floats::count).sum::<usize>()
            + self.indices.as_ref().map_or(0, |indices| indices.get().len())
            + self.colors.as_ref().map_or(0, |colors| colors.get().len());
        check_memory("mesh", count, 4)
    }

    /// Whether nothing is given but positions or values, for that many vertices.
    fn are_only_positions_and_values(&self, vertex_count: usize) -> bool {
        let Self {
            positions,
            values,
            indices: None,
            normals: None,
            colors: None,
            uvs: None,
            second_uvs: None,
            tangents: None,
            crease_angle: None,
            attributes: None,
        } = self
        else {
            return false;
        };
        positions.iter().all(|rows| rows.0.count() == 3 * vertex_count)
            && values.iter().all(|values| values.0.count() == vertex_count)
    }

    /// Copies the arrays that were given into `data`.
    pub fn fill(&self, data: &mut MeshData) {
        if let Some(positions) = &self.positions {
            either!(positions.get(), positions => data.replace_positions(positions));
            data.normals.clear();
            data.tangents.clear();
        }
        refill_vectors(&mut data.normals, &self.normals);
        refill_vectors(&mut data.uvs, &self.uvs);
        refill_vectors(&mut data.second_uvs, &self.second_uvs);
        refill_vectors(&mut data.tangents, &self.tangents);
        if let Some(values) = &self.values {
            either!(values.get(), values => data.replace_values(values));
        }
        self.indices.iter().for_each(|indices| indices.get().clone_into(&mut data.indices));
        self.colors.iter().for_each(|colors| colors.get().clone_into(&mut data.colors));
        assign!(data, self; crease_angle);
        for (name, AttributeArray(numbers)) in self.attributes.iter().flat_map(|named| &named.0) {
            let components = numbers.shape().get(1).copied().unwrap_or(1);
            let mut attribute = Attribute { name: name.to_string(), components, values: vec![] };
            refill(&mut attribute.values, numbers, |[value]| value);
            data.attributes.retain(|other| other.name != attribute.name);
            data.attributes.push(attribute);
        }
    }
}

/// A triangle mesh, which is uploaded to the GPU once. `positions` has shape (n, 3), and `indices`
/// has shape (m, 3). Without indices, every three positions form a triangle.
///
/// Optional arrays, each with one entry per position: normals, colors, uvs, second_uvs, tangents
/// (four numbers each, as in glTF), values (scalars for a colour map), and attributes (a dict of
/// arrays for a Shader). Missing normals and tangents are computed; edges that bend by more than
/// crease_angle then stay sharp.
#[pyclass(name = "Mesh", module = "glisk", frozen)]
pub struct PyMesh(pub Mesh);
wrapped!(PyMesh: Mesh);

getters!(PyMesh, |mesh| {
    /// The minimum and maximum corners of the bounding box.
    bounds: (Triple, Triple) = corners(mesh.bounds()),
    /// The number of triangles.
    triangle_count: usize = mesh.current().data().triangle_count(),
});

macro_rules! solids {
    ($($(#[doc = $doc:tt])* $solid:ident($($name:ident)?);)*) => {
        #[pymethods]
        impl PyMesh {
            $($(#[doc = $doc])*
            #[staticmethod]
            fn $solid($($name: &Object)?) -> PyResult<Self> {
                $(args!($name: f32);)?
                Ok(Self(Mesh::$solid($($name)?)))
            })*
        }
    };
}

solids! {
    /// A cube of side 1, centred on the origin. Each face shows the whole of a texture.
    cube();
    /// A square of side 1, centred on the origin and facing up.
    plane();
    /// A sphere of radius 1, with longitude and latitude as its texture coordinates.
    sphere();
    /// A cylinder of radius 1 from y = 0 to y = 1.
    cylinder();
    /// A cone with a base of radius 1 at y = 0, and its tip at y = 1.
    cone();
    /// A torus of radius 1 around the y axis, whose tube has radius `tube`.
    torus(tube);
    /// A flat ring facing up, from radius `inner` to 1.
    ring(inner);
    /// A regular icosahedron whose corners are 1 from the origin.
    icosahedron();
    /// A regular octahedron whose corners are 1 from the origin.
    octahedron();
}

impl PyMesh {
    fn build(mut data: MeshData, arrays: MeshArrays) -> PyResult<Self> {
        arrays.check_memory()?;
        arrays.fill(&mut data);
        data.build().map(Self).map_err(raise)
    }
}

#[pymethods]
impl PyMesh {
    #[new]
    #[pyo3(signature = (positions, indices=None, **arrays))]
    fn new(
        positions: &Object,
        indices: Option<&Object>,
        arrays: Option<&Keywords>,
    ) -> PyResult<Self> {
        let arrays: MeshArrays = parse("Mesh", arrays)?;
        args!(positions: Rows<3>, indices: Indices);
        Self::build(
            MeshData::default(),
            MeshArrays { positions: Some(positions), indices, ..arrays },
        )
    }

    /// Creates a surface through a grid of `points`, of shape (rows, columns, 3). Other arrays list
    /// their entries row by row.
    #[staticmethod]
    #[pyo3(signature = (points, **arrays))]
    fn grid(points: &Object, arrays: Option<&Keywords>) -> PyResult<Self> {
        let arrays = parse("grid", arrays)?;
        args!(points: Floats);
        points.check_shape(matches!(points.shape(), [_, _, 3]), "points", "(rows, columns, 3)")?;
        let size = [points.shape()[1], points.shape()[0]];
        let data = either!(points.rows::<3>(), points => MeshData::grid(points, size));
        Self::build(data.map_err(raise)?, arrays)
    }

    /// Creates a height field. `heights`, of shape (rows, columns), gives y, and the rectangle
    /// `area` gives the range of x and z. The heights are also the mesh's values, for a colour map.
    #[staticmethod]
    fn surface(heights: &Object, area: &Object) -> PyResult<Self> {
        let mesh = Self(Mesh::default());
        mesh.set_surface(heights, area).map(|()| mesh)
    }

    /// Creates the surface on which the 3D array `field[z, y, x]`, which fills `bounds`, has the value
    /// `level`. It is watertight, except that it ends at the centres of the outer cells and beside
    /// NaN. `values` is a second array of the same shape, for `Scene.mesh` to colour it by.
    #[staticmethod]
    #[pyo3(signature = (field, level, bounds, values=None))]
    fn isosurface(
        field: &Object,
        level: &Object,
        bounds: &Object,
        values: Option<&Object>,
    ) -> PyResult<Self> {
        args!(field: Array3, level: f64, bounds: Extent3, values: Array3);
        values.iter().try_for_each(|values| values.check_like(&field, "values"))?;
        let mesh =
            with_grid!(field, grid => Mesh::isosurface(grid, level, bounds)).map_err(raise)?;
        if let Some(values) = values {
            with_grid!(values, grid => mesh.sample_values(grid, bounds)).map_err(raise)?;
        }
        Ok(Self(mesh))
    }

    /// Replaces this mesh with the height field that `surface` would create. Use it to animate one.
    fn set_surface(&self, heights: &Object, area: &Object) -> PyResult<()> {
        args!(heights: Array2D, area: Extent);
        either!(heights.get(), heights => self.0.set_surface(heights, area)).map_err(raise)
    }

    /// Returns a copy of the vertex positions, of shape (n, 3). They are float32, or float64 if the
    /// mesh is so far from the origin that float32 would lose detail.
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let mesh = self.0.current();
        let MeshData { positions, origin, .. } = mesh.data();
        check_memory("positions", positions.len(), 12)?;
        let stored = PyArray1::<f32>::from_slice(py, bytemuck::cast_slice(positions));
        let stored = stored.reshape([positions.len(), 3])?.into_any();
        match origin.to_array() {
            [0.0, 0.0, 0.0] => Ok(stored),
            origin => stored.add(PyArray1::from_slice(py, &origin)),
        }
    }

    /// Returns each triangle's three vertex indices, as a uint32 array of shape (m, 3).
    fn indices<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u32>>> {
        let mesh = self.0.current();
        let data = mesh.data();
        PyArray1::from_iter(py, data.triangles().flatten()).reshape([data.triangle_count(), 3])
    }

    /// Replaces the arrays given as keywords. New positions cause the normals and tangents to be
    /// computed again, unless those are given too.
    #[pyo3(signature = (**arrays))]
    fn update(&self, arrays: Option<&Keywords>) -> PyResult<()> {
        let arrays: MeshArrays = parse("update", arrays)?;
        arrays.check_memory()?;
        if !arrays.are_only_positions_and_values(self.0.current().vertex_count()) {
            return self.0.update(|data| arrays.fill(data)).map_err(raise);
        }
        // These two calls leave the other arrays on the GPU.
        if let Some(positions) = &arrays.positions {
            either!(positions.get(), positions => self.0.set_positions(positions))
                .map_err(raise)?;
        }
        let set_values = |values: &Values| either!(values.get(), it => self.0.set_values(it));
        arrays.values.as_ref().map_or(Ok(()), set_values).map_err(raise)
    }
}
