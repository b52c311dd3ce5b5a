//! Calls that draw many points, lines, arrows, spheres or cylinders from arrays.

use crate::canvas::PyCanvas;
use crate::class::getters;
use crate::convert::{
    Colors, Convert, Floats, Ids, Keywords, Located, Object, Options, Rows, SizesOf, Triple,
    Values, apply, args, corners, either, options, parse, wrapped,
};
use crate::error::{check_memory, raise};
use crate::scale::ScaleOptions;
use crate::scene::PyScene;
use glisk::{Color, ColorScale, Marks, MarksCall, Material};
use glisk_core::check_length;
use pyo3::prelude::*;

type Sizes<'py> = SizesOf<Located<Values<'py>>>;

options! {
    struct RadiusOption<'py> { radius: Sizes<'py> }
}
options! {
    struct WidthOption<'py> { width: Sizes<'py> }
}
options! {
    struct SolidOptions<'py> { radius: Sizes<'py>, material: Box<Material> }
}
options! {
    struct ColoringOptions<'py> { colors: Located<Colors<'py>>, values: Located<Values<'py>> }
}
options! {
    struct SharedOptions { color: Color, id: Ids }
}

/// The options that differ between kinds of mark.
trait MarkKind<'py>: Options<'py> {
    /// Returns the sizes, the name of their keyword, and the material.
    fn parts(self) -> (Option<Sizes<'py>>, &'static str, Option<Box<Material>>);
}

impl<'py> MarkKind<'py> for RadiusOption<'py> {
    fn parts(self) -> (Option<Sizes<'py>>, &'static str, Option<Box<Material>>) {
        (self.radius, "radius", None)
    }
}

impl<'py> MarkKind<'py> for WidthOption<'py> {
    fn parts(self) -> (Option<Sizes<'py>>, &'static str, Option<Box<Material>>) {
        (self.width, "width", None)
    }
}

impl<'py> MarkKind<'py> for SolidOptions<'py> {
    fn parts(self) -> (Option<Sizes<'py>>, &'static str, Option<Box<Material>>) {
        (self.radius, "radius", self.material)
    }
}

/// A retained `Marks` object may be of any kind, so it accepts the options of all.
impl<'py> MarkKind<'py> for (SolidOptions<'py>, WidthOption<'py>) {
    fn parts(self) -> (Option<Sizes<'py>>, &'static str, Option<Box<Material>>) {
        let (sphere, WidthOption { width }) = self;
        if width.is_some() { (width, "width", sphere.material) } else { sphere.parts() }
    }
}

/// The parsed options of one call that draws marks.
struct MarkStyle<'py> {
    sizes: Option<Sizes<'py>>,
    size_name: &'static str,
    material: Option<Box<Material>>,
    color: Option<Color>,
    id: Option<Ids>,
    coloring: ColoringOptions<'py>,
    scale: ColorScale,
}

impl<'py> MarkStyle<'py> {
    fn parse<K: MarkKind<'py>>(call: &str, options: Option<&Keywords<'py>>) -> PyResult<Self> {
        let (kind, SharedOptions { color, id }, coloring, scale): (K, _, _, ScaleOptions) =
            parse(call, options)?;
        let (sizes, size_name, material) = kind.parts();
        Ok(Self { sizes, size_name, material, color, id, coloring, scale: scale.scale()? })
    }

    /// Checks that each array has `count` entries. The Rust API checks this too, but its errors
    /// would not name the Python keywords.
    fn check(&self, count: usize) -> PyResult<()> {
        let each = self.sizes.as_ref().and_then(|sizes| sizes.each.as_ref());
        let lengths = [
            (self.size_name, each.map(|each| each.count(Values::count))),
            ("colors", self.coloring.colors.as_ref().map(|all| all.count(|it| it.get().len()))),
            ("values", self.coloring.values.as_ref().map(|all| all.count(Values::count))),
            ("id", if let Some(Ids::Each(ids)) = &self.id { Some(ids.len()) } else { None }),
        ];
        let check = |(name, length): (_, Option<_>)| {
            check_length(name, length.unwrap_or(count), count, "marks")
        };
        lengths.into_iter().try_for_each(check).map_err(raise)
    }

    fn apply<'a>(&'a self, mut call: MarksCall<'a>) {
        apply!(call, self; color; &material);
        self.id.as_ref().map(|id| match id {
            Ids::All(id) => call.id(*id),
            Ids::Each(ids) => call.ids(ids),
        });
        if let Some(Sizes { all, each }) = &self.sizes {
            call.radius(*all);
            each.as_ref().map(|each| match each {
                Located::Cpu(each) => either!(each.get(), each => call.radii(each)),
                Located::Gpu(each) => call.gpu_radii(&each.array),
            });
        }
        self.coloring.colors.as_ref().map(|colors| match colors {
            Located::Cpu(colors) => call.colors(colors.get()),
            Located::Gpu(colors) => call.gpu_colors(&colors.array),
        });
        self.coloring.values.as_ref().map(|values| match values {
            Located::Cpu(values) => either!(values.get(), all => call.color_by(all, &self.scale)),
            Located::Gpu(values) => call.gpu_color_by(&values.array, &self.scale),
        });
    }
}

/// Defines the methods that `Canvas` and `Scene` share, for positions with `$n` coordinates.
macro_rules! bulk_calls {
    ($class:ty, $n:literal) => {
        #[pymethods]
        impl $class {
            /// Draws a disc at each of `positions`, of shape (n, 2), or (n, 3) in a scene.
            ///
            /// Options: radius (one number or an array; 2 pixels by default), color, colors
            /// (one per point), and values (one number per point, mapped to a colour by cmap, vmin,
            /// vmax, log, symmetric and nan_color). In a scene, id (one number or an array) is what
            /// `Offscreen.ids` shows.
            #[pyo3(signature = (positions, **options))]
            fn points(&self, positions: &Object, options: Option<&Keywords>) -> PyResult<()> {
                let style = MarkStyle::parse::<RadiusOption>("points", options)?;
                args!(positions: Located<Rows<$n>>);
                style.check(positions.count(Rows::count))?;
                self.draw(|target| style.apply(match &positions {
                    Located::Cpu(positions) => either!(positions.get(), rows => target.points(rows)),
                    Located::Gpu(positions) => target.gpu_points(&positions.array),
                }))
            }

            /// Draws a Marks object. It takes the options of `points`, `lines` and `spheres`.
            #[pyo3(signature = (marks, **options))]
            fn marks(&self, marks: &Object, options: Option<&Keywords>) -> PyResult<()> {
                let style = MarkStyle::parse::<(SolidOptions, WidthOption)>("marks", options)?;
                args!(marks: Marks);
                style.check(marks.len())?;
                self.draw(|target| style.apply(target.marks(&marks)))
            }
        }

        bulk_calls!($class, $n, WidthOption:
            /// Draws a line from each of `starts` to the matching one of `ends`. The options are
            /// those of `points`, with width (1 pixel by default) instead of radius.
            lines,
            /// Draws an arrow from each of `starts` to the matching one of `ends`. The options are
            /// those of `lines`.
            arrows
        );
    };
    ($class:ty, $n:literal, $options:ident: $($(#[doc = $doc:tt])* $call:ident),*) => {
        #[pymethods]
        impl $class {
            $($(#[doc = $doc])*
            #[pyo3(signature = (starts, ends, **options))]
            fn $call(&self, starts: &Object, ends: &Object, options: Option<&Keywords>) -> PyResult<()> {
                let style = MarkStyle::parse::<$options>(stringify!($call), options)?;
                args!(starts: Rows<$n>, ends: Rows<$n>);
                style.check(starts.count())?;
                let (mut starts, mut ends) = (starts.0, ends.0);
                let both = starts.unify(&mut ends, "ends")?;
                self.draw(|target| {
                    style.apply(either!(both, (starts, ends) => {
                        target.$call(starts.as_chunks::<$n>().0, ends.as_chunks().0)
                    }))
                })
            })*
        }
    };
}
bulk_calls!(PyCanvas, 2);
bulk_calls!(PyScene, 3);
bulk_calls!(PyScene, 3, SolidOptions:
    /// Draws a lit cylinder with flat ends from each of `starts` to the matching one of `ends`. The
    /// options are those of `spheres`.
    cylinders
);

#[pymethods]
impl PyScene {
    /// Draws a lit sphere at each of `centers`, of shape (n, 3). The options are those of `points`,
    /// and material. The radius is in world units, and 1 by default.
    #[pyo3(signature = (centers, **options))]
    fn spheres(&self, centers: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let style = MarkStyle::parse::<SolidOptions>("spheres", options)?;
        args!(centers: Located<Rows<3>>);
        style.check(centers.count(Rows::count))?;
        self.draw(|scene| {
            style.apply(match &centers {
                Located::Cpu(centers) => either!(centers.get(), centers => scene.spheres(centers)),
                Located::Gpu(centers) => scene.gpu_spheres(&centers.array),
            })
        })
    }

    /// Draws connected lines through `points`, of shape (n, 3). The options are those of `lines`;
    /// an array option has one entry per segment.
    #[pyo3(signature = (points, **options))]
    fn polyline(&self, points: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let style = MarkStyle::parse::<WidthOption>("polyline", options)?;
        args!(points: Rows<3>);
        style.check(points.count().saturating_sub(1))?;
        self.draw(|scene| style.apply(either!(points.get(), points => scene.polyline(points))))
    }
}

/// A fixed set of points, lines, arrows, spheres or cylinders, which is uploaded to the GPU once.
/// Draw it with `Canvas.marks` or `Scene.marks`.
///
/// Each constructor takes the options sizes (a radius or width per mark), colors, and values with
/// cmap, vmin, vmax, log, symmetric and nan_color.
#[pyclass(name = "Marks", module = "glisk", frozen)]
pub struct PyMarks(Marks);
wrapped!(PyMarks: Marks);

options! {
    struct RetainedOptions<'py> { sizes: Values<'py>, colors: Colors<'py>, values: Values<'py> }
}

impl PyMarks {
    fn build(
        call: &str,
        options: Option<&Keywords>,
        make: impl FnOnce() -> PyResult<Marks>,
    ) -> PyResult<Self> {
        let (RetainedOptions { sizes, colors, values }, scale): (_, ScaleOptions) =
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
        let (mut starts, is_2d) = positions(starts, "starts")?;
        let mut ends = Floats::convert(ends, "ends")?;
        let marks = either!(starts.unify(&mut ends, "ends")?, both => {
            if is_2d { make::<_, 2>(both, heads) } else { make::<_, 3>(both, heads) }
        });
        marks.map_err(raise)
    }
}

/// Converts 2D or 3D positions, and also returns whether they are 2D.
fn positions<'py>(value: &Object<'py>, name: &str) -> PyResult<(Floats<'py>, bool)> {
    let numbers = Floats::convert(value, name)?;
    numbers.check_shape(matches!(numbers.shape(), [_, 2 | 3] | [0]), name, "(n, 2) or (n, 3)")?;
    check_memory(name, numbers.count(), 4)?;
    let is_2d = numbers.shape().last() != Some(&3);
    Ok((numbers, is_2d))
}

getters!(PyMarks, |marks| {
    /// The minimum and maximum corners of the positions' bounding box.
    bounds: (Triple, Triple) = corners(marks.bounds()),
});

#[pymethods]
impl PyMarks {
    /// Creates discs at `positions`, of shape (n, 2) or (n, 3).
    #[staticmethod]
    #[pyo3(signature = (positions, **options))]
    fn points(positions: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        Self::build("points", options, || {
            Ok(match self::positions(positions, "positions")? {
                (numbers, true) => either!(numbers.rows::<2>(), rows => Marks::points(rows)),
                (numbers, false) => either!(numbers.rows::<3>(), rows => Marks::points(rows)),
            })
        })
    }

    /// Creates lit spheres at `centers`, of shape (n, 3).
    #[staticmethod]
    #[pyo3(signature = (centers, **options))]
    fn spheres(centers: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        Self::build("spheres", options, || {
            args!(centers: Rows<3>);
            check_memory("centers", centers.count(), 12)?;
            Ok(either!(centers.get(), centers => Marks::spheres(centers)))
        })
    }

    /// Creates a lit cylinder from each of `starts` to the matching one of `ends`, of shape (n, 3).
    #[staticmethod]
    #[pyo3(signature = (starts, ends, **options))]
    fn cylinders(starts: &Object, ends: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        Self::build("cylinders", options, || {
            args!(starts: Rows<3>, ends: Rows<3>);
            check_memory("starts", starts.count(), 24)?;
            let (mut starts, mut ends) = (starts.0, ends.0);
            let marks = either!(starts.unify(&mut ends, "ends")?, (starts, ends) => {
                Marks::cylinders(starts.as_chunks::<3>().0, ends.as_chunks().0)
            });
            marks.map_err(raise)
        })
    }

    /// Creates a line from each of `starts` to the matching one of `ends`.
    #[staticmethod]
    #[pyo3(signature = (starts, ends, **options))]
    fn lines(starts: &Object, ends: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        Self::build("lines", options, || Self::segments(starts, ends, false))
    }

    /// Creates an arrow from each of `starts` to the matching one of `ends`.
    #[staticmethod]
    #[pyo3(signature = (starts, ends, **options))]
    fn arrows(starts: &Object, ends: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        Self::build("arrows", options, || Self::segments(starts, ends, true))
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}
