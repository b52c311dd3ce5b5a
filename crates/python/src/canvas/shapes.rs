//! Shapes, one to a call. These calls are made by the ten thousand, so a colour and a width are
//! plain arguments, and only the rarer options go through a dict.

use super::PyCanvas;
use crate::convert::{
    Convert, Keywords, Object, Options, Rows, args, either, options, parse, wrong_value,
};
use crate::path::PyPath;
use glisk::{Cap, Color, Gradient, Join, Paint, Rect, Size, Stroke, glam::DVec2};
use pyo3::prelude::*;
use std::ops::Range;

/// Colours that change evenly from the point `start` to the point `end`. Pass it as a shape's
/// colour. `stops` lists (position, colour) for more colours at positions between 0 and 1.
#[pyclass(name = "Gradient", module = "glisk", frozen)]
pub struct PyGradient(Gradient);

#[pymethods]
impl PyGradient {
    #[new]
    #[pyo3(signature = (start, end, first, last, stops=None))]
    fn new(
        start: &Object,
        end: &Object,
        first: &Object,
        last: &Object,
        stops: Option<&Object>,
    ) -> PyResult<Self> {
        let most = Gradient::MAX_STOPS - 2;
        if let Some(stops) = stops.filter(|stops| stops.len().is_ok_and(|count| count > most)) {
            return Err(wrong_value("stops", format!("at most {most}"), stops));
        }
        args!(start: DVec2, end: DVec2, first: Color, last: Color, stops: Vec<(f64, Color)>);
        let (ends, stops) = (Gradient::new(start, end, first, last), stops.into_iter().flatten());
        Ok(Self(stops.fold(ends, |gradient, (at, color)| gradient.stop(at, color))))
    }
}

options! {
    struct StrokeOptions { join: Join, cap: Cap, dash: [f64; 2] }
}

/// The plain arguments, so that the error for a misspelt keyword lists them too.
#[derive(Default)]
struct Plain;

impl Options<'_> for Plain {
    fn set(&mut self, _: &str, _: &Object) -> PyResult<bool> {
        Ok(false)
    }

    fn names() -> Vec<&'static str> {
        vec!["color", "width"]
    }
}

/// `lines` says that the shape has no inside, so that a missing width means one pixel.
#[inline]
fn paint<'a>(
    canvas: &PyCanvas,
    lines: bool,
    color: Option<&'a Object>,
    width: Option<&Object>,
    StrokeOptions { join, cap, dash }: StrokeOptions,
) -> PyResult<Paint<'a>> {
    let gradient = color.and_then(|color| color.cast_exact::<PyGradient>().ok());
    let color = match color {
        Some(color) if gradient.is_none() => Color::convert(color, "color")?,
        Some(_) => Color::WHITE,
        None => canvas.0.draw(|canvas| canvas.ink())?,
    };
    let size = match width.map(|width| Size::convert(width, "width").map(|size| (width, size))) {
        Some(given) => match given? {
            (_, Size::Pixels(0.0) | Size::World(0.0)) if !lines => None,
            (_, size @ (Size::Pixels(0.0..) | Size::World(0.0..))) => Some(size),
            (width, _) => return Err(wrong_value("width", "0 or more", width)),
        },
        None => lines.then_some(Size::Pixels(1.0)),
    };
    let (join, cap) = (join.unwrap_or_default(), cap.unwrap_or_default());
    let stroke = size.map(|width| Stroke { width, color, join, cap, dash });
    Ok(match (stroke, gradient.map(|gradient| &gradient.get().0)) {
        (None, None) => color.into(),
        (None, Some(gradient)) => gradient.into(),
        (Some(stroke), None) => stroke.into(),
        (Some(stroke), Some(gradient)) => stroke.gradient(gradient),
    })
}

/// Binds Rust's calls of the same names. `=> expression` replaces the plain call.
macro_rules! shapes {
    (lines: $lines:literal, |$canvas:ident, $paint:ident|
     $($(#[doc = $doc:tt])* $call:ident($($name:ident: $type:ty),*) $(=> $draw:expr)?;)*) => {
        #[pymethods]
        impl PyCanvas {
            $($(#[doc = $doc])*
            #[pyo3(signature = ($($name,)* color=None, width=None, **options))]
            fn $call(
                &self,
                $($name: &Object,)*
                color: Option<&Object>,
                width: Option<&Object>,
                options: Option<&Keywords>,
            ) -> PyResult<()> {
                let (Plain, stroke) = parse(stringify!($call), options)?;
                args!($($name: $type),*);
                let $paint = paint(self, $lines, color, width, stroke)?;
                self.draw(|$canvas| shapes!(@first $($draw,)? $canvas.$call($($name,)* $paint),))
            })*
        }
    };
    (@first $first:expr, $($rest:expr,)?) => { $first };
}

shapes! { lines: false, |canvas, paint|
    /// A circle. Like every closed shape it is filled with `color` (`ink` by default), or outlined if
    /// `width` is above 0. Outlines take join ("miter", "round", "bevel"), cap ("butt", "round",
    /// "square") and dash (the lengths of a dash and a gap). `color` may be a Gradient.
    circle(center: DVec2, radius: f64);
    /// An ellipse with `radii` along x and y. See `circle` for the options.
    ellipse(center: DVec2, radii: DVec2);
    /// A rectangle (x, y, width, height). See `circle` for the options.
    rect(rect: Rect);
    /// A rectangle whose corners are rounded to `radius`. See `circle` for the options.
    rounded_rect(rect: Rect, radius: f64);
    /// A triangle. See `circle` for the options.
    triangle(a: DVec2, b: DVec2, c: DVec2);
    /// A slice of a pie between two `angles`. See `circle` for the options.
    sector(center: DVec2, radius: f64, angles: Range<f64>);
    /// The band between two `radii`. See `circle` for the options.
    ring(center: DVec2, radii: Range<f64>);
    /// Part of a ring, as on a gauge. See `circle` for the options.
    ring_sector(center: DVec2, radii: Range<f64>, angles: Range<f64>);
    /// A closed shape through `points`, of shape (n, 2). It may be concave or cross itself. See
    /// `circle` for the options.
    polygon(points: Rows<2>) => either!(points.get(), points => canvas.polygon(points, paint));
    /// A Path's lines and curves, with any holes. See `circle` for the options.
    path(path: PyRef<PyPath>) => canvas.path(&path.0, paint);
}

shapes! { lines: true, |canvas, paint|
    /// A straight line, 1 pixel wide by default. It takes cap ("butt", "round",
    /// "square"), join ("miter", "round", "bevel") and dash (the lengths of a dash and a gap).
    line(start: DVec2, end: DVec2);
    /// An arrow whose tip is at `end`. Its head grows with `width`.
    arrow(start: DVec2, end: DVec2);
    /// A line along part of a circle. `angles` are two, in radians from x towards y. See `line`
    /// for the options.
    arc(center: DVec2, radius: f64, angles: Range<f64>);
    /// Lines through `points`, of shape (n, 2). NaN leaves a gap. See `line` for the options.
    polyline(points: Rows<2>) => either!(points.get(), points => canvas.polyline(points, paint));
}
