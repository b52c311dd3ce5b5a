//! Axes, colour bars, their ticks and their layout.

use super::PyCanvas;
use crate::class::getters;
use crate::convert::{Keywords, Object, Text, apply, args, options, parse, wrong_value};
use crate::error::raise;
use crate::geometry::PyRect;
use crate::scale::PyColorScale;
use glisk::{Camera2D, Color, Figure, Plot, Rect, Tick, Ticks, glam::DVec2};
use pyo3::prelude::*;
use std::ops::RangeInclusive;

/// Lays out a plot and an optional colour bar in `area`, with margins for their labels.
///
/// Options: color_bar (True leaves room for one) and fit (a width and height whose aspect ratio the
/// plot keeps).
#[pyclass(name = "Figure", module = "glisk", frozen)]
pub struct PyFigure(Figure);

getters!(PyFigure, |figure| {
    /// The plot's rectangle, to use as a Camera2D's viewport.
    plot: PyRect = PyRect(figure.plot),
    /// The colour bar's rectangle.
    bar: PyRect = PyRect(figure.bar),
});

options! {
    struct FigureOptions { color_bar: bool, fit: DVec2 }
}

#[pymethods]
impl PyFigure {
    #[new]
    #[pyo3(signature = (area, **options))]
    fn new(area: &Object, options: Option<&Keywords>) -> PyResult<Self> {
        let FigureOptions { color_bar, fit } = parse("Figure", options)?;
        args!(area: Rect);
        let figure =
            if color_bar == Some(true) { Figure::with_color_bar(area) } else { Figure::new(area) };
        Ok(Self(fit.map_or(figure, |size| figure.fit(size))))
    }
}

/// The tick values and labels that an axis would show over `range`, for drawing your own gauge.
/// They divide the range into at most `steps` intervals. With `log` they are powers of ten, and
/// also 2 and 5 times those if there is room.
#[pyclass(name = "Ticks", module = "glisk", frozen)]
pub struct PyTicks(Box<Ticks>);

getters!(PyTicks, |ticks| {
    /// The tick values, in increasing order.
    values: Vec<f64> = ticks.iter().map(|tick| tick.value).collect(),
    /// Each tick's label, of at most six digits.
    labels: Vec<&str> = ticks.iter().map(Tick::label).collect(),
    /// The offset or factor that the labels omit, such as "+101325" or "×10⁻¹²"; often empty.
    note: &str = ticks.note(),
});

#[pymethods]
impl PyTicks {
    #[new]
    #[pyo3(signature = (range, steps, *, log=false))]
    fn new(range: &Object, steps: &Object, log: bool) -> PyResult<Self> {
        let given = range;
        args!(range: RangeInclusive<f64>, steps: usize);
        if ![range.start(), range.end()].iter().all(|end| end.is_finite() && (!log || **end > 0.0))
        {
            let expected = if log { "finite ends above zero" } else { "finite ends" };
            return Err(wrong_value("range", expected, given));
        }
        Ok(Self(if log { Ticks::log(range, steps) } else { Ticks::linear(range, steps) }.into()))
    }
}

options! {
    pub struct AxesOptions {
        title: Text,
        xlabel: Text,
        ylabel: Text,
        grid: bool,
        logx: bool,
        logy: bool,
        ink: Color,
        text_size: f64,
        font: glisk::Font,
    }
}

options! {
    struct ColorBarOptions { label: Text, ink: Color, text_size: f64, font: glisk::Font }
}

/// Applies `AxesOptions` to an axes or chart call. It is a macro because the two have methods of
/// the same names but share no trait.
macro_rules! apply_axes {
    ($call:ident, $axes:ident) => {
        apply!($call, $axes; grid, ink, text_size; &title, font);
        $axes.xlabel.as_ref().map(|label| $call.x_label(label));
        $axes.ylabel.as_ref().map(|label| $call.y_label(label));
        ($axes.logx == Some(true)).then(|| $call.log_x());
        ($axes.logy == Some(true)).then(|| $call.log_y());
    };
}
pub(super) use apply_axes;

#[pymethods]
impl PyCanvas {
    /// Draws a frame, ticks and labels around a Camera2D's viewport. Call it outside the
    /// `with canvas.view(camera)` block.
    ///
    /// Options: title, xlabel, ylabel, grid, logx and logy (the camera's coordinate is then the
    /// log10 of the value), ink (the colour of text and lines), text_size and font.
    #[pyo3(signature = (camera, **options))]
    fn axes(&self, camera: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let axes: AxesOptions = parse("axes", options)?;
        args!(camera: Camera2D);
        self.draw(|canvas| {
            let mut call = canvas.axes(&camera);
            apply_axes!(call, axes);
        })
    }

    /// Draws a ColorScale's colours in `rect`, with labels beside it. Both ends of the scale must
    /// be set, or fitted with `ColorScale.fit`. Options: label, ink, text_size and font.
    #[pyo3(signature = (scale, rect, **options))]
    fn color_bar(&self, scale: &Object, rect: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let bar: ColorBarOptions = parse("color_bar", options)?;
        args!(scale: PyRef<PyColorScale>, rect: Rect);
        let scale = &scale.0;
        if scale.min.is_none() || scale.max.is_none() {
            let problem = "has no range to show; pass scale.fit(values), or give it vmin and vmax";
            return Err(raise(glisk::Error::argument("color_bar: scale", problem)));
        }
        self.draw(|canvas| {
            let mut call = canvas.color_bar(scale, rect);
            apply!(call, bar; ink, text_size; &label, font);
        })
    }
}
