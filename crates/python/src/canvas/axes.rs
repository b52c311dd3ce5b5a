//! Axes, colour bars, their ticks and their layout.

use super::PyCanvas;
use crate::class::getters;
use crate::convert::{
    AxisData, Convert, Keywords, Object, Text, apply, args, options, parse, wrong_value,
};
use crate::error::raise;
use crate::geometry::PyRect;
use crate::scale::PyColorScale;
use glisk::{Camera2D, Color, Figure, Plot, Rect, Tick, TickLabels, Ticks, glam::DVec2};
use pyo3::prelude::*;
use pyo3::types::PyDict;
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
    pub struct AxesOptions<'py> {
        title: Text,
        xlabel: Text,
        ylabel: Text,
        xticks: Object<'py>,
        yticks: Object<'py>,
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

/// The options of a plot's axes, with what its data say of them.
pub struct Axes<'py> {
    pub options: AxesOptions<'py>,
    data: [AxisData; 2],
    /// The user's own ticks.
    given: [Option<Vec<(f64, String)>>; 2],
}

impl<'py> AxesOptions<'py> {
    pub fn resolve(self, [mut across, mut up]: [AxisData; 2]) -> PyResult<Axes<'py>> {
        let x = self.xticks.as_ref().map(|it| own_ticks(it, &mut across, "xticks")).transpose()?;
        let y = self.yticks.as_ref().map(|it| own_ticks(it, &mut up, "yticks")).transpose()?;
        Ok(Axes { options: self, data: [across, up], given: [x, y] })
    }
}

/// Accepts a list of places, or a dict of each place's label.
fn own_ticks(ticks: &Object, data: &mut AxisData, name: &str) -> PyResult<Vec<(f64, String)>> {
    const MAX_TICKS: usize = 10_000;
    if !ticks.len().is_ok_and(|count| count <= MAX_TICKS) {
        return Err(wrong_value(
            name,
            format!("a list or a dict of at most {MAX_TICKS} places"),
            ticks,
        ));
    }
    let labeled = ticks.cast::<PyDict>().ok();
    let listed = labeled.map_or(ticks.clone(), |ticks| ticks.keys().into_any());
    let (places, are_numbers) = data.places(&listed, name)?;
    let labels = labeled.map_or(listed, |ticks| ticks.values().into_any());
    let label = |(place, label): (f64, PyResult<Object>)| match labeled {
        // Rounding to a float's digits hides the errors of arithmetic such as 3 * 0.1.
        None if are_numbers => Ok((place, (place as f32).to_string().replace('-', "\u{2212}"))),
        None => Ok((place, label?.str()?.to_string())),
        Some(_) => Ok((place, String::convert(&label?, name)?)),
    };
    places.into_iter().zip(labels.try_iter()?).map(label).collect()
}

/// What [`TickLabels`] borrows for one axis.
pub struct TickLists<'a> {
    data: &'a AxisData,
    names: Vec<&'a str>,
    given: Option<Vec<(f64, &'a str)>>,
}

impl TickLists<'_> {
    pub fn labels(&self) -> TickLabels<'_> {
        match (&self.given, &*self.data.kind) {
            (Some(given), _) => TickLabels::At(given),
            (_, "dates") => TickLabels::Dates,
            (_, "zoned dates") => TickLabels::ZonedDates(self.data.offset.unwrap_or(0)),
            (_, "durations") => TickLabels::Durations,
            (_, "categories") => TickLabels::Categories(&self.names),
            _ => TickLabels::Numbers,
        }
    }
}

impl Axes<'_> {
    pub fn label(&self, axis: usize) -> &str {
        let given = [&self.options.xlabel, &self.options.ylabel][axis];
        given.as_deref().or(self.data[axis].label.as_deref()).unwrap_or_default()
    }

    pub fn ticks(&self) -> [TickLists<'_>; 2] {
        [0, 1].map(|axis| TickLists {
            data: &self.data[axis],
            names: self.data[axis].categories.iter().map(String::as_str).collect(),
            given: self.given[axis]
                .as_ref()
                .map(|all| all.iter().map(|it| (it.0, &*it.1)).collect()),
        })
    }
}

/// Applies [`Axes`] and their ticks to a call. It is a macro because the calls have methods of the
/// same names but share no trait.
macro_rules! apply_axes {
    ($call:ident, $axes:ident, $ticks:ident) => {
        apply!($call, $axes.options; grid, ink, text_size; &title, font);
        $call.x_label($axes.label(0)).y_label($axes.label(1));
        $call.x_ticks($ticks[0].labels()).y_ticks($ticks[1].labels());
        ($axes.options.logx == Some(true)).then(|| $call.log_x());
        ($axes.options.logy == Some(true)).then(|| $call.log_y());
    };
}
pub(super) use apply_axes;

#[pymethods]
impl PyCanvas {
    /// Draws a frame, ticks and labels around a Camera2D's viewport. Call it outside the
    /// `with canvas.view(camera)` block.
    ///
    /// Options: title, xlabel, ylabel, xticks and yticks (a list of places, or a dict of their
    /// labels), grid, logx and logy (the camera's coordinate is then the
    /// log10 of the value), ink (the colour of text and lines), text_size and font.
    #[pyo3(signature = (camera, **options))]
    fn axes(&self, camera: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let axes: AxesOptions = parse("axes", options)?;
        args!(camera: Camera2D);
        let axes = axes.resolve(Default::default())?;
        let ticks = axes.ticks();
        self.draw(|canvas| {
            let mut call = canvas.axes(&camera);
            apply_axes!(call, axes, ticks);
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
