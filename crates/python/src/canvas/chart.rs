//! Charts, and histories of samples for them.

use super::PyCanvas;
use super::axes::{AxesOptions, apply_axes};
use super::contours::{PointArray, point_array};
use crate::camera::PyCamera2D;
use crate::convert::{
    AxisData, Convert, Floats, Keywords, Object, Values, apply, args, either, options, parse,
};
use glisk::{Camera2D, History, Plot, Rect};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

/// A ring buffer of the latest `capacity` samples of a signal, for a chart. Even a million samples
/// draw quickly, and no spike is lost.
#[pyclass(name = "History", module = "glisk")]
pub struct PyHistory(pub History);

#[pymethods]
impl PyHistory {
    #[new]
    fn new(capacity: &Object) -> PyResult<Self> {
        args!(capacity: usize);
        Ok(Self(History::new(capacity)))
    }

    /// Adds a sample, and drops the oldest if the buffer is full. NaN leaves a gap.
    fn push(&mut self, time: &Object, value: &Object) -> PyResult<()> {
        args!(time: f64, value: f64);
        self.0.push(time, value);
        Ok(())
    }

    /// Adds many samples, from two arrays of equal length.
    fn extend(&mut self, times: &Object, values: &Object) -> PyResult<()> {
        args!(times: Values, values: Floats);
        let (mut times, mut values) = (times.0, values);
        either!(times.unify(&mut values, "values")?, (times, values) => {
            times.iter().zip(values).for_each(|(&time, &value)| self.0.push(time, value))
        });
        Ok(())
    }

    /// Removes every sample.
    fn clear(&mut self) {
        self.0.clear();
    }

    /// Returns the (time, value) pairs, oldest first, as an array of shape (n, 2).
    fn samples<'py>(&self, py: Python<'py>) -> PyResult<PointArray<'py>> {
        point_array(py, &self.0.iter().collect::<Vec<_>>())
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }
}

options! {
    struct ChartOptions<'py> {
        xlim: Object<'py>,
        ylim: Object<'py>,
        span: f64,
        legend: bool,
        camera: Camera2D,
    }
}

#[pymethods]
impl PyCanvas {
    /// Draws a chart that fills `rect`, with axes and a legend. Each of `series` is a Series, a
    /// History, a pandas Series or DataFrame, or a DataArray. One plain array is y, and two are x and y.
    /// It returns the Camera2D of the data, for drawing over it.
    ///
    /// Options: those of `axes`; xlim and ylim (None leaves an end open); legend; span (shows only the latest x range of this width);
    /// and camera (a Camera2D that sets the plot's rectangle and limits, for panning and zooming).
    #[pyo3(signature = (rect, *series, **options))]
    fn chart(
        &self,
        rect: &Object,
        series: &Bound<PyTuple>,
        options: Option<&Keywords>,
    ) -> PyResult<PyCamera2D> {
        let (axes, chart_options): (AxesOptions, ChartOptions) = parse("chart", options)?;
        args!(rect: Rect);
        let mut data = <[AxisData; 2]>::default();
        let series = super::series::convert_all(series.iter().collect(), &mut data)?;
        let (xlim, ylim) = (
            data[0].range(&chart_options.xlim, "xlim")?,
            data[1].range(&chart_options.ylim, "ylim")?,
        );
        let axes = axes.resolve(data)?;
        let ticks = axes.ticks();
        let draw = |canvas: &mut glisk::Canvas| {
            let mut call = canvas.chart(rect);
            apply_axes!(call, axes, ticks);
            apply!(call, chart_options; span, legend; &camera);
            xlim.map(|range| call.x_range(range));
            ylim.map(|range| call.y_range(range));
            series.iter().for_each(|series| series.add(&mut call));
            call.finish()
        };
        self.0.draw(draw).map(PyCamera2D)
    }

    /// Draws a chart of one History. The options are those of `chart`.
    #[pyo3(signature = (history, rect, **options))]
    fn strip_chart(
        &self,
        history: &Object,
        rect: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<PyCamera2D> {
        parse::<(AxesOptions, ChartOptions)>("strip_chart", options)?;
        PyRef::<PyHistory>::convert(history, "history")?;
        self.chart(rect, &PyTuple::new(history.py(), [history])?, options)
    }
}
