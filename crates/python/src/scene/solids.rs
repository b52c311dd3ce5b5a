//! Solids, meshes and guide lines.

use super::PyScene;
use crate::assets::MeshArrays;
use crate::canvas::PyCanvas;
use crate::convert::{
    Colors, Convert, Floats, Id, Ids, Keywords, Object, Rows, apply, args, either, options, parse,
};
use crate::scale::ScaleOptions;
use bytemuck::TransparentWrapper;
use glisk::glam::{DAffine3, DQuat, DVec2, DVec3};
use glisk::{
    Color, ColorScale, Material, Mesh, ObjectCall, Scalar, Size, Stroke, Texture, Transform3,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use std::ops::Range;

options! {
    /// The placement and appearance of a solid, a mesh or a model.
    pub struct ObjectOptions {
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
    struct InstanceOptions<'py> { instances: Instances<'py>, instance_colors: Colors<'py>, id: Ids }
}
options! {
    pub struct IdOption { id: Id }
}

/// Applies `ObjectOptions` to an object or model call. It is a macro because the two have methods
/// of the same names but share no trait.
macro_rules! apply_object {
    ($call:ident, $object:ident) => {
        apply!($call, $object; position, rotation, scale, stretch, transform, opacity);
        apply!($call, $object; wireframe; &material, texture);
        ($object.unlit == Some(true)).then(|| $call.unlit());
    };
}
pub(super) use apply_object;

/// A matrix or a position for each copy.
struct Instances<'py>(Floats<'py>);

impl<'py> Convert<'py> for Instances<'py> {
    fn convert(value: &Object<'py>, name: &str) -> PyResult<Self> {
        let numbers = Floats::convert(value, name)?;
        let fits = matches!(numbers.shape(), [_, 4, 4] | [_, 3] | [0]);
        numbers.check_shape(fits, name, "(n, 4, 4) or (n, 3)").map(|()| Self(numbers))
    }
}

impl Instances<'_> {
    #[inline(never)]
    fn draw(&self, call: &mut ObjectCall, colors: &[Color]) {
        match self.0.shape().len() {
            3 => {
                either!(self.0.rows::<16>(), it => call.instances(RowMajor::wrap_slice(it), colors))
            }
            _ => either!(self.0.rows::<3>(), positions => call.instances_at(positions, colors)),
        }
    }
}

/// A 4x4 matrix as numpy stores it.
#[repr(transparent)]
#[derive(Clone, Copy, TransparentWrapper)]
struct RowMajor<T>([T; 16]);

impl<T: Scalar> Transform3 for RowMajor<T> {
    #[inline(always)]
    fn to_affine(self) -> DAffine3 {
        let at = |index: usize| self.0[index].to_f64();
        let column = |first: usize| DVec3::new(at(first), at(4 + first), at(8 + first));
        DAffine3::from_cols(column(0), column(1), column(2), column(3))
    }
}

/// All of an object's options. The rare ones are boxed, so that a call without them copies little.
struct ObjectStyle<'py> {
    color: Option<Color>,
    more: Option<Box<(ObjectOptions, InstanceOptions<'py>, Option<ColorScale>)>>,
}

impl<'py> ObjectStyle<'py> {
    #[inline]
    fn new(call: &str, color: Option<&Object>, options: Option<&Keywords<'py>>) -> PyResult<Self> {
        let mut more = None;
        if options.is_some() {
            let (object, instancing, scale): (_, InstanceOptions, ScaleOptions) =
                parse(call, options)?;
            if instancing.instance_colors.is_some() && instancing.instances.is_none() {
                return Err(PyTypeError::new_err("instance_colors: needs instances"));
            }
            if let Some(Ids::Each(ids)) = &instancing.id {
                let count = instancing.instances.as_ref().map(|it| it.0.shape()[0]);
                let count =
                    count.ok_or_else(|| PyTypeError::new_err("id: a list needs instances"))?;
                glisk_core::check_length("id", ids.len(), count, "instances")
                    .map_err(crate::error::raise)?;
            }
            more = Some(Box::new((object, instancing, scale.optional_scale()?)));
        }
        args!(color: Color);
        Ok(Self { color, more })
    }

    #[inline]
    fn apply<'a>(&'a self, mut call: ObjectCall<'a>) {
        apply!(call, self; color);
        let Some((object, instancing, scale)) = self.more.as_deref() else { return };
        apply_object!(call, object);
        scale.as_ref().map(|scale| call.color_by(scale));
        instancing.id.as_ref().map(|id| match id {
            Ids::All(id) => call.id(*id),
            Ids::Each(ids) => call.ids(ids),
        });
        if let Some(instances) = &instancing.instances {
            instances.draw(&mut call, instancing.instance_colors.as_ref().map_or(&[], Colors::get));
        }
    }
}

/// Defines Python methods that call the Rust methods of the same names. `=> expression` overrides
/// the generated call.
macro_rules! objects {
    ($class:ty, |$on:ident| $($(#[doc = $doc:tt])* $call:ident($($name:ident: $type:ty),*) $(=> $draw:expr)?;)*) => {
        #[pymethods]
        impl $class {
            $($(#[doc = $doc])*
            #[pyo3(signature = ($($name,)* color=None, **options))]
            fn $call(&self, $($name: &Object,)* color: Option<&Object>, options: Option<&Keywords>) -> PyResult<()> {
                let style = ObjectStyle::new(stringify!($call), color, options)?;
                args!($($name: $type),*);
                self.draw(|$on| style.apply(objects!(@first $($draw,)? $on.$call($($name),*),)))
            })*
        }
    };
    (@first $first:expr, $($rest:expr,)?) => { $first };
}

objects! { PyScene, |scene|
    /// Draws a Mesh. It is scaled, rotated about its origin, moved to `position`, and finally
    /// multiplied by `transform`.
    ///
    /// Options, which every solid takes too: position, rotation, scale, stretch (a scale along each
    /// of x, y and z), transform (4x4), opacity, material, texture, unlit, wireframe
    /// (a line width), and instances (n matrices or positions, each of which draws a copy) with
    /// instance_colors, and id (for `Offscreen.ids`: one number, or one for each instance). Giving
    /// any of cmap, vmin, vmax, log and symmetric colours a mesh by its values.
    mesh(mesh: Mesh) => scene.mesh(&mesh);
    /// Draws a cube whose sides are `size` long. See `mesh` for the options.
    cube(center: DVec3, size: f64);
    /// Draws a box with sides along x, y and z. See `mesh` for the options.
    cuboid(center: DVec3, size: DVec3);
    /// Draws a sphere, which looks smooth at any size. See `mesh` for the options, and `spheres` to
    /// draw many.
    sphere(center: DVec3, radius: f64);
    /// Draws a cylinder whose axis runs from `start` to `end`. See `mesh` for the options.
    cylinder(start: DVec3, end: DVec3, radius: f64);
    /// Draws a cone from the centre of its base to its tip. See `mesh` for the options.
    cone(base: DVec3, tip: DVec3, radius: f64);
    /// Draws a solid arrow whose shaft has the given `radius`. See `mesh` for the options.
    arrow(start: DVec3, end: DVec3, radius: f64);
    /// Draws a torus around the y axis, whose tube has radius `tube`. See `mesh` for the options.
    torus(center: DVec3, radius: f64, tube: f64);
    /// Draws a flat ring facing up, between two `radii`. See `mesh` for the options.
    ring(center: DVec3, radii: Range<f64>);
    /// Draws a rectangle facing up, with sides along x and z. See `mesh` for the options.
    plane(center: DVec3, size: DVec2);
    /// Draws an icosahedron whose corners are `radius` from its centre. See `mesh` for the options.
    icosahedron(center: DVec3, radius: f64);
    /// Draws an octahedron whose corners are `radius` from its centre. See `mesh` for the options.
    octahedron(center: DVec3, radius: f64);
    /// Draws one triangle. See `mesh` for the options.
    triangle(a: DVec3, b: DVec3, c: DVec3);
    /// Draws a polygon in the xy plane, extruded from z = 0 to `depth`. See `mesh` for the options.
    polygon(points: Rows<2>, depth: f64) => either!(points.get(), points => scene.polygon(points, depth));
}

objects! { PyCanvas, |canvas|
    /// Draws a Mesh in 2D, unlit and ignoring z. The options are those of `Scene.mesh`.
    mesh(mesh: Mesh) => canvas.mesh(&mesh);
}

#[pymethods]
impl PyScene {
    /// Draws triangles without creating a Mesh. Every three of `positions`, of shape (n, 3), form
    /// one. `arrays` are those of `Mesh`, such as colors, uvs and normals. It also takes id.
    #[pyo3(signature = (positions, color=None, **arrays))]
    fn triangles(
        &self,
        positions: &Object,
        color: Option<&Object>,
        arrays: Option<&Keywords>,
    ) -> PyResult<()> {
        let (arrays, IdOption { id }): (MeshArrays, _) = parse("triangles", arrays)?;
        let style = ObjectStyle::new("triangles", color, None)?;
        args!(positions: Rows<3>);
        let arrays = MeshArrays { positions: Some(positions), ..arrays };
        arrays.check_memory()?;
        self.draw(|scene| {
            let mesh = scene.scratch_mesh(|data| arrays.fill(data));
            let mut call = scene.mesh(&mesh);
            call.id(id.map_or(0, |id| id.0));
            style.apply(call);
        })
    }

    /// Draws a line. By default it is 1 pixel wide, in the canvas's `ink` colour.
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

    /// Draws a square grid in the xz plane, `size` across, with lines `step` apart.
    fn grid(&self, size: &Object, step: &Object) -> PyResult<()> {
        args!(size: f64, step: f64);
        self.draw(|scene| scene.grid(size, step))
    }

    /// Draws arrows along x (red), y (green) and z (blue).
    fn axes(&self, length: &Object) -> PyResult<()> {
        args!(length: f64);
        self.draw(|scene| scene.axes(length))
    }
}
