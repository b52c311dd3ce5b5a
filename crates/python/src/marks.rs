//! Bulk calls: many points, lines, arrows or spheres from arrays.

use crate::canvas::PyCanvas;
use crate::class::getters;
use crate::convert::{
    Colors, Convert, Floats, Keywords, Object, Options, Rows, Sizes, Triple, Values, apply, args,
    either, options, parse, wrapped,
};
use crate::error::{check_memory, raise};
use crate::scale::ScaleOptions;
use crate::scene::{PyScene, corners};
use glisk::{Color, ColorScale, Marks, MarksCall, Material, check_length};
use pyo3::prelude::*;

options! {
    struct Radius<'py> { radius: Sizes<'py> }
}
options! {
    struct Width<'py> { width: Sizes<'py> }
}
options! {
    struct Ball<'py> { radius: Sizes<'py>, material: Box<Material> }
}
options! {
    struct Coloring<'py> { colors: Colors<'py>, values: Values<'py> }
}
options! {
    struct Tint { color: Color }
}

/// The options that differ between kinds of mark.
trait Kind<'py>: Options<'py> {
    /// The size, its keyword, and the material.
    fn parts(self) -> (Option<Sizes<'py>>, &'static str, Option<Box<Material>>);
}

impl<'py> Kind<'py> for Radius<'py> {
    fn parts(self) -> (Option<Sizes<'py>>, &'static str, Option<Box<Material>>) {
        (self.radius, "radius", None)
    }
}

impl<'py> Kind<'py> for Width<'py> {
    fn parts(self) -> (Option<Sizes<'py>>, &'static str, Option<Box<Material>>) {
        (self.width, "width", None)
    }
}

impl<'py> Kind<'py> for Ball<'py> {
    fn parts(self) -> (Option<Sizes<'py>>, &'static str, Option<Box<Material>>) {
        (self.radius, "radius", self.material)
    }
}

/// Kept marks may be of any kind.
impl<'py> Kind<'py> for (Ball<'py>, Width<'py>) {
    fn parts(self) -> (Option<Sizes<'py>>, &'static str, Option<Box<Material>>) {
        let (ball, Width { width }) = self;
        if width.is_some() { (width, "width", ball.material) } else { ball.parts() }
    }
}

struct Look<'py> {
    sizes: Option<Sizes<'py>>,
    size_name: &'static str,
    material: Option<Box<Material>>,
    color: Option<Color>,
    coloring: Coloring<'py>,
    scale: ColorScale,
}

impl<'py> Look<'py> {
    fn parse<K: Kind<'py>>(call: &str, options: Option<&Keywords<'py>>) -> PyResult<Self> {
        let (kind, Tint { color }, coloring, scale): (K, _, _, ScaleOptions) =
            parse(call, options)?;
        let (sizes, size_name, material) = kind.parts();
        Ok(Self { sizes, size_name, material, color, coloring, scale: scale.scale()? })
    }

    /// Rust checks these lengths too, but under its own names for the options.
    fn check(&self, count: usize) -> PyResult<()> {
        let each = self.sizes.as_ref().and_then(|sizes| sizes.each.as_ref());
        let lengths = [
            (self.size_name, each.map(Values::count)),
            ("colors", self.coloring.colors.as_ref().map(|colors| colors.get().len())),
            ("values", self.coloring.values.as_ref().map(Values::count)),
        ];
        let check = |(name, length): (_, Option<_>)| {
            check_length(name, length.unwrap_or(count), count, "marks")
        };
        lengths.into_iter().try_for_each(check).map_err(raise)
    }

    fn apply<'a>(&'a self, mut call: MarksCall<'a>) {
        apply!(call, self; color; &material);
        if let Some(Sizes { all, each }) = &self.sizes {
            call.radius(*all);
            each.as_ref().map(|each| either!(each.get(), each => call.radii(each)));
        }
        self.coloring.colors.as_ref().map(|colors| call.colors(colors.get()));
        if let Some(values) = &self.coloring.values {
            either!(values.get(), values => call.color_by(values, &self.scale));
        }
    }
}

/// Binds the bulk calls that the canvas and the scene both have, in `$n` dimensions.
macro_rules! bulk_calls {
    ($class:ty, $n:literal) => {
        #[pymethods]
        impl $class {
            /// A disc at each of `positions`, of shape (n, 2), or (n, 3) in a scene.
            ///
            /// Options: radius (one number or an array; 2 pixels by default), color, colors (one
            /// each), and values, which are coloured by cmap, vmin, vmax, log, symmetric and
            /// nan_color.
            #[pyo3(signature = (positions, **options))]
            fn points(&self, positions: &Object, options: Option<&Keywords>) -> PyResult<()> {
                let look = Look::parse::<Radius>("points", options)?;
                args!(positions: Rows<$n>);
                look.check(positions.count())?;
                self.draw(|on| look.apply(either!(positions.get(), rows => on.points(rows))))
            }

            /// Draws Marks that were kept. It takes the options of `points`, `lines` and `spheres`.
            #[pyo3(signature = (marks, **options))]
            fn marks(&self, marks: &Object, options: Option<&Keywords>) -> PyResult<()> {
                let look = Look::parse::<(Ball, Width)>("marks", options)?;
                args!(marks: Marks);
                look.check(marks.len())?;
                self.draw(|on| look.apply(on.marks(&marks)))
            }
        }

        bulk_calls!($class, $n,
            /// A line from each of `starts` to its end. The options are those of `points`, with
            /// width (1 pixel by default) in place of radius.
            lines,
            /// An arrow from each of `starts` to its end. The options are those of `lines`.
            arrows
        );
    };
    ($class:ty, $n:literal, $($(#[doc = $doc:tt])* $call:ident),*) => {
        #[pymethods]
        impl $class {
            $($(#[doc = $doc])*
            #[pyo3(signature = (starts, ends, **options))]
            fn $call(&self, starts: &Object, ends: &Object, options: Option<&Keywords>) -> PyResult<()> {
                let look = Look::parse::<Width>(stringify!($call), options)?;
                args!(starts: Rows<$n>, ends: Rows<$n>);
                look.check(starts.count())?;
                let (mut starts, mut ends) = (starts.0, ends.0);
                let both = starts.with(&mut ends, "ends")?;
                self.draw(|on| {
                    look.apply(either!(both, (starts, ends) => {
                        on.$call(starts.as_chunks::<$n>().0, ends.as_chunks().0)
                    }))
                })
            })*
        }
    };
}
bulk_calls!(PyCanvas, 2);
bulk_calls!(PyScene, 3);

#[pymethods]
impl PyScene {
    /// A lit ball at each of `centers`, of shape (n, 3). The options are those of `points`, and
    /// material. The radius is in world units, and 1 by default.
    #[pyo3(signature = (centers, **options))]
    fn spheres(&self, centers: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let look = Look::parse::<Ball>("spheres", options)?;
        args!(centers: Rows<3>);
        look.check(centers.count())?;
        self.draw(|scene| look.apply(either!(centers.get(), centers => scene.spheres(centers))))
    }

    /// Lines through `points`, of shape (n, 3). The options are those of `lines`, and arrays among
    /// them have an entry for each segment.
    #[pyo3(signature = (points, **options))]
    fn polyline(&self, points: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let look = Look::parse::<Width>("polyline", options)?;
        args!(points: Rows<3>);
        look.check(points.count().saturating_sub(1))?;
        self.draw(|scene| look.apply(either!(points.get(), points => scene.polyline(points))))
    }
}

/// Points, lines, arrows or spheres that do not change, and so upload once. Draw them with
/// `Canvas.marks` or `Scene.marks`.
///
/// Each maker takes the options sizes (a radius or width for each), colors, and values with cmap,
/// vmin, vmax, log, symmetric and nan_color.
#[pyclass(name = "Marks", module = "glisk", frozen)]
pub struct PyMarks(Marks);
wrapped!(PyMarks: Marks);

options! {
    struct KeptSizes<'py> { sizes: Values<'py> }
}

impl PyMarks {
    fn keep(
        call: &str,
        options: Option<&Keywords>,
        make: impl FnOnce() -> PyResult<Marks>,
    ) -> PyResult<Self> {
        let (KeptSizes { sizes }, Coloring { colors, values }, scale): (_, _, ScaleOptions) =
            parse(call, options)?;
        let (mut marks, scale) = (make()?, scale.scale()?);
        if let Some(sizes) = sizes {
            marks = either!(sizes.get(), sizes => marks.sizes(sizes)).map_err(raise)?;
        }
        if let Some(colors) = colors {
            marks = marks.colors(colors.get()).map_err(raise)?;
        }
        if let Some(values) = values {
            marks =
                either!(values.get(), values => marks.color_by(values, &scale)).map_err(raise)?;
        }
        Ok(Self(marks))
    }

    fn segments(starts: &Object, ends: &Object, heads: bool) -> PyResult<Marks> {
        fn make<T: glisk::Scalar, const N: usize>(
            (starts, ends): (&[T], &[T]),
            heads: bool,
        ) -> glisk::Result<Marks> {
            let (starts, ends) = (starts.as_chunks::<N>().0, ends.as_chunks().0);
            if heads { Marks::arrows(starts, ends) } else { Marks::lines(starts, ends) }
        }
        let (mut starts, flat) = positions(starts, "starts")?;
        let mut ends = Floats::convert(ends, "ends")?;
        let marks = either!(starts.with(&mut ends, "ends")?, both => {
            if flat { make::<_, 2>(both, heads) } else { make::<_, 3>(both, heads) }
        });
        marks.map_err(raise)
    }
}

/// 2D or 3D positions, and whether they are 2D.
fn positions<'py>(value: &Object<'py>, name: &str) -> PyResult<(Floats<'py>, bool)> {
    let numbers = Floats::convert(value, name)?;
    numbers.expect(matches!(numbers.shape(), [_, 2 | 3] | [0]), name, "(n, 2) or (n, 3)")?;
    check_memory(name, numbers.count(), 4)?;
    let flat = numbers.shape().last() != Some(&3);
    Ok((numbers, flat))
}

getters!(PyMarks, |marks| {
    /// The least and greatest corners of the box round the positions.
    bounds: (Triple, Triple) = corners(marks.bounds()),
});

#[pymethods]
impl PyMarks {
    /// Discs at `positions`, of shape (n, 2) or (n, 3).
    #[staticmethod]
    #[pyo3(signature = (positions, **options))]
    fn points(positions: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        Self::keep("points", options, || {
            Ok(match self::positions(positions, "positions")? {
                (numbers, true) => either!(numbers.rows::<2>(), rows => Marks::points(rows)),
                (numbers, false) => either!(numbers.rows::<3>(), rows => Marks::points(rows)),
            })
        })
    }

    /// Lit balls at `centers`, of shape (n, 3).
    #[staticmethod]
    #[pyo3(signature = (centers, **options))]
    fn spheres(centers: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        Self::keep("spheres", options, || {
            args!(centers: Rows<3>);
            check_memory("centers", centers.count(), 12)?;
            Ok(either!(centers.get(), centers => Marks::spheres(centers)))
        })
    }

    /// A line from each start to its end.
    #[staticmethod]
    #[pyo3(signature = (starts, ends, **options))]
    fn lines(starts: &Object, ends: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        Self::keep("lines", options, || Self::segments(starts, ends, false))
    }

    /// An arrow from each start to its end.
    #[staticmethod]
    #[pyo3(signature = (starts, ends, **options))]
    fn arrows(starts: &Object, ends: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        Self::keep("arrows", options, || Self::segments(starts, ends, true))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}
