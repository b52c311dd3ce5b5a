//! Solids, meshes and guide lines.

use super::PyScene;
use crate::assets::MeshArrays;
use crate::canvas::PyCanvas;
use crate::convert::{
    Colors, Convert, Floats, Keywords, Object, Rows, apply, args, either, options, parse,
};
use crate::scale::ScaleOptions;
use glisk::glam::{DAffine3, DMat4, DQuat, DVec2, DVec3};
use glisk::{Color, ColorScale, Material, Mesh, ObjectCall, Size, Stroke, Texture};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use std::ops::Range;

options! {
    /// Where a solid, a mesh or a model goes, and how it looks.
    pub struct Placed {
        position: DVec3,
        rotation: DQuat,
        scale: f64,
        stretch: DVec3,
        transform: DAffine3,
        opacity: f64,
        material: Box<Material>,
        texture: Texture,
        unlit: bool,
        wireframe: Size,
    }
}
options! {
    struct Copies<'py> { instances: Instances, instance_colors: Colors<'py> }
}

/// A transform for each copy, from matrices or from positions.
struct Instances(Vec<DAffine3>);

impl Convert<'_> for Instances {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        let numbers = Floats::convert(value, name)?;
        let shape = numbers.shape();
        numbers.expect(matches!(shape, [_, 4, 4] | [_, 3] | [0]), name, "(n, 4, 4) or (n, 3)")?;
        Ok(Self(match shape.len() {
            3 => either!(numbers.rows::<16>(), matrices => (matrices.iter())
                .map(|rows| DMat4::from_cols_array(&rows.map(f64::from)).transpose())
                .map(DAffine3::from_mat4)
                .collect()),
            _ => either!(numbers.rows::<3>(), positions => (positions.iter())
                .map(|&position| DAffine3::from_translation(glisk::xyz(position)))
                .collect()),
        }))
    }
}

/// All of an object's keywords. They are boxed, so that a plain call moves next to nothing.
struct Style<'py> {
    color: Option<Color>,
    more: Option<Box<(Placed, Copies<'py>, Option<ColorScale>)>>,
}

impl<'py> Style<'py> {
    #[inline]
    fn new(call: &str, color: Option<&Object>, options: Option<&Keywords<'py>>) -> PyResult<Self> {
        let mut more = None;
        if options.is_some() {
            let (placed, copies, scale): (_, Copies, ScaleOptions) = parse(call, options)?;
            if copies.instance_colors.is_some() && copies.instances.is_none() {
                return Err(PyTypeError::new_err("instance_colors: needs instances"));
            }
            more = Some(Box::new((placed, copies, scale.given()?)));
        }
        args!(color: Color);
        Ok(Self { color, more })
    }

    #[inline]
    fn apply<'a>(&'a self, mut call: ObjectCall<'a>) {
        apply!(call, self; color);
        let Some((placed, copies, scale)) = self.more.as_deref() else { return };
        apply!(call, placed; position, rotation, scale, stretch, transform, opacity, wireframe; &material, texture);
        (placed.unlit == Some(true)).then(|| call.unlit());
        scale.as_ref().map(|scale| call.color_by(scale));
        if let Some(Instances(transforms)) = &copies.instances {
            call.instances(transforms, copies.instance_colors.as_ref().map_or(&[], Colors::get));
        }
    }
}

/// Binds Rust's calls of the same names. `=> expression` replaces the plain call.
macro_rules! objects {
    ($class:ty, |$on:ident| $($(#[doc = $doc:tt])* $call:ident($($name:ident: $type:ty),*) $(=> $draw:expr)?;)*) => {
        #[pymethods]
        impl $class {
            $($(#[doc = $doc])*
            #[pyo3(signature = ($($name,)* color=None, **options))]
            fn $call(&self, $($name: &Object,)* color: Option<&Object>, options: Option<&Keywords>) -> PyResult<()> {
                let style = Style::new(stringify!($call), color, options)?;
                args!($($name: $type),*);
                self.draw(|$on| style.apply(objects!(@first $($draw,)? $on.$call($($name),*),)))
            })*
        }
    };
    (@first $first:expr, $($rest:expr,)?) => { $first };
}

objects! { PyScene, |scene|
    /// Draws a Mesh. It is scaled, turned about its origin, moved, and last given `transform`.
    ///
    /// These options serve every solid too: position, rotation, scale, stretch (along x, y and z),
    /// transform (4x4), opacity, material, texture, unlit, wireframe (a line width), and instances
    /// (a copy for each of n matrices or positions) with instance_colors. Any of cmap, vmin, vmax,
    /// log and symmetric colours a mesh by its values.
    mesh(mesh: Mesh) => scene.mesh(&mesh);
    /// A cube whose sides are `size` long. See `mesh` for the options.
    cube(center: DVec3, size: f64);
    /// A box with sides along x, y and z. See `mesh` for the options.
    cuboid(center: DVec3, size: DVec3);
    /// A sphere, round at any size. See `mesh` for the options, and `spheres` for many.
    sphere(center: DVec3, radius: f64);
    /// A cylinder between the centres of its ends. See `mesh` for the options.
    cylinder(start: DVec3, end: DVec3, radius: f64);
    /// A cone from the centre of its base to its tip. See `mesh` for the options.
    cone(base: DVec3, tip: DVec3, radius: f64);
    /// A solid arrow whose shaft has `radius`. See `mesh` for the options.
    arrow(start: DVec3, end: DVec3, radius: f64);
    /// A torus lying flat, with a `tube` of that radius. See `mesh` for the options.
    torus(center: DVec3, radius: f64, tube: f64);
    /// A flat ring facing up, between two `radii`. See `mesh` for the options.
    ring(center: DVec3, radii: Range<f64>);
    /// A rectangle facing up, with sides along x and z. See `mesh` for the options.
    plane(center: DVec3, size: DVec2);
    /// An icosahedron whose corners are `radius` from its centre. See `mesh` for the options.
    icosahedron(center: DVec3, radius: f64);
    /// An octahedron whose corners are `radius` from its centre. See `mesh` for the options.
    octahedron(center: DVec3, radius: f64);
    /// One flat triangle. See `mesh` for the options.
    triangle(a: DVec3, b: DVec3, c: DVec3);
    /// A polygon in the xy plane, extruded from z = 0 to `depth`. See `mesh` for the options.
    polygon(points: Rows<2>, depth: f64) => either!(points.get(), points => scene.polygon(points, depth));
}

objects! { PyCanvas, |canvas|
    /// Draws a Mesh flat and unlit, ignoring z. The options are those of `Scene.mesh`.
    mesh(mesh: Mesh) => canvas.mesh(&mesh);
}

#[pymethods]
impl PyScene {
    /// Triangles for this frame only. Every three of `positions`, of shape (n, 3), make one.
    /// `arrays` are those of `Mesh`, such as colors, uvs and normals.
    #[pyo3(signature = (positions, color=None, **arrays))]
    fn triangles(
        &self,
        positions: &Object,
        color: Option<&Object>,
        arrays: Option<&Keywords>,
    ) -> PyResult<()> {
        let arrays: MeshArrays = parse("triangles", arrays)?;
        let style = Style::new("triangles", color, None)?;
        args!(positions: Rows<3>);
        let arrays = MeshArrays { positions: Some(positions), ..arrays };
        arrays.check_memory()?;
        self.draw(|scene| {
            let mesh = scene.scratch_mesh(|data| arrays.fill(data));
            style.apply(scene.mesh(&mesh));
        })
    }

    /// A line, 1 pixel wide and in the canvas's `ink` by default.
    #[pyo3(signature = (start, end, color=None, width=None))]
    fn line(
        &self,
        start: &Object,
        end: &Object,
        color: Option<&Object>,
        width: Option<&Object>,
    ) -> PyResult<()> {
        args!(start: DVec3, end: DVec3, color: Color, width: Size);
        self.draw(|scene| {
            let color = color.unwrap_or_else(|| scene.canvas().ink());
            scene.line(start, end, Stroke::new(width.unwrap_or(1.into()), color));
        })
    }

    /// A square grid in the xz plane, `size` across, with lines `step` apart.
    fn grid(&self, size: &Object, step: &Object) -> PyResult<()> {
        args!(size: f64, step: f64);
        self.draw(|scene| scene.grid(size, step))
    }

    /// Arrows along x (red), y (green) and z (blue).
    fn axes(&self, length: &Object) -> PyResult<()> {
        args!(length: f64);
        self.draw(|scene| scene.axes(length))
    }
}
