//! The series of a chart.

use super::chart::PyHistory;
use super::contours::Levels;
use crate::convert::{
    AxisData, Convert, Floats, Keywords, Object, Values, aligned, apply, coordinates_of, either,
    label_of, numpy, options, parse, tables,
};
use crate::error::{check_memory, raise};
use glisk::{ChartCall, Color, Error};
use glisk_core::check_length;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

options! {
    struct Style<'py> {
        label: String,
        color: Color,
        width: f64,
        dash: [f64; 2],
        dots: bool,
        bars: bool,
        bins: Levels,
        band: (Object<'py>, Object<'py>),
        xerr: Object<'py>,
        yerr: Object<'py>,
    }
}

/// One series of a chart: `Series(y)`, `Series(x, y)` or `Series(history)`. The data are read when
/// the chart is drawn. They may be numbers, dates, durations or categories, and a pandas Series or a
/// DataArray brings its own x and label. A DataFrame gives a series for each column.
///
/// Options: label (for the legend), color, width and dash; dots or bars (True draws those, not a
/// line); bins (a count or a list of edges, for a histogram of y); band (low and high, to shade
/// between); and xerr and yerr (one error, one for each point, or a pair of those for below and
/// above).
#[pyclass(module = "glisk", frozen)]
pub struct Series {
    x: Option<Py<PyAny>>,
    y: Py<PyAny>,
    options: Option<Py<PyDict>>,
}

#[pymethods]
impl Series {
    #[new]
    #[pyo3(signature = (first, second=None, /, **options))]
    fn new(
        first: Py<PyAny>,
        second: Option<Py<PyAny>>,
        options: Option<&Keywords>,
    ) -> PyResult<Self> {
        let style: Style = parse("Series", options)?;
        let kinds = [
            style.dots == Some(true),
            style.bins.is_some(),
            style.bars == Some(true) && style.bins.is_none(),
        ];
        if kinds.into_iter().filter(|&it| it).count() > 1 {
            return Err(PyTypeError::new_err("dots: cannot be combined with bars or bins"));
        } else if style.bins.is_some() && second.is_some() {
            return Err(PyTypeError::new_err(
                "bins: counts one array of values, and got both x and y",
            ));
        }
        let options = options.map(|options| options.clone().unbind());
        Ok(match second {
            Some(y) => Self { x: Some(first), y, options },
            None => Self { x: None, y: first, options },
        })
    }
}

enum Data<'py> {
    History(PyRef<'py, PyHistory>),
    Histogram(Values<'py>),
    Arrays(Option<Values<'py>>, Values<'py>),
}

/// A series with its data converted for one call.
pub struct ConvertedSeries<'py> {
    data: Data<'py>,
    style: Style<'py>,
    /// The lower and upper ends of the band, and the errors along x and y below and above.
    intervals: [Option<[Vec<f64>; 2]>; 3],
    is_horizontal: bool,
}

/// Converts the arguments of `chart`, and adds their columns to `axes`.
pub fn convert_all<'py>(
    given: Vec<Object<'py>>,
    axes: &mut [AxisData; 2],
) -> PyResult<Vec<ConvertedSeries<'py>>> {
    let is_data = |it: &Object| !it.is_instance_of::<Series>() && !it.is_instance_of::<PyHistory>();
    let is_bare = |it: &Object| is_data(it) && coordinates_of(it).is_ok_and(|it| it.is_empty());
    match &given[..] {
        [x, y] if is_data(x) && is_data(y) && (is_bare(x) || is_bare(y)) => {
            return Ok(vec![ConvertedSeries::new(Some(x.clone()), y, Style::default(), axes)?]);
        }
        all if all.iter().filter(|it| is_bare(it)).count() > 1 => {
            let problem = "cannot tell which arrays are x; wrap each line in glisk.Series(y) or glisk.Series(x, y)";
            return Err(PyTypeError::new_err(format!("series: {problem}")));
        }
        _ => {}
    }
    let mut all = Vec::new();
    for item in &given {
        let py = item.py();
        if let Ok(Series { x, y, options }) = item.cast::<Series>().map(Bound::get) {
            for column in tables("columns", y.bind(py))?.try_iter()? {
                let style = parse("Series", options.as_ref().map(|options| options.bind(py)))?;
                all.push(ConvertedSeries::new(
                    x.as_ref().map(|x| x.bind(py).clone()),
                    &column?,
                    style,
                    axes,
                )?);
            }
            continue;
        }
        for column in tables("columns", item)?.try_iter()? {
            all.push(ConvertedSeries::new(None, &column?, Style::default(), axes)?);
        }
    }
    Ok(all)
}

/// Returns an error below each of the `count` points of `y`, and one above.
fn errors<'py>(
    given: &Object<'py>,
    y: &Object<'py>,
    count: usize,
    name: &str,
) -> PyResult<[Vec<f64>; 2]> {
    let given = Floats::convert(&aligned(given, y)?, name)?;
    let fits = [&[][..], &[count], &[2, count], &[2, 1]].contains(&given.shape());
    given.check_shape(fits, name, &format!("(), ({count},) or (2, {count})"))?;
    let numbers = given.to_vec(name)?;
    let (below, above) = if given.shape().len() == 2 {
        numbers.split_at(numbers.len() / 2)
    } else {
        (&numbers[..], &numbers[..])
    };
    check_memory(name, count, 2 * size_of::<f64>())?;
    Ok([below, above].map(|errors| errors.iter().copied().cycle().take(count).collect()))
}

impl<'py> ConvertedSeries<'py> {
    fn new(
        x: Option<Object<'py>>,
        y: &Object<'py>,
        mut style: Style<'py>,
        [across, up]: &mut [AxisData; 2],
    ) -> PyResult<Self> {
        let plain =
            |data, style| Self { data, style, intervals: Default::default(), is_horizontal: false };
        if x.is_none() && y.is_instance_of::<PyHistory>() {
            return Ok(plain(Data::History(PyRef::convert(y, "y")?), style));
        }
        if style.label.is_none() {
            style.label = Some(label_of(y)?);
        }
        if style.bins.is_some() {
            return Ok(plain(Data::Histogram(across.add(y, "values")?), style));
        }
        let name = match style.label.as_deref().unwrap_or_default() {
            "" => "y".into(),
            label => format!("y of {label:?}"),
        };
        let (values, x) =
            (up.add(y, &name)?, if x.is_some() { x } else { coordinates_of(y)?.pop() });
        let count = values.count();
        let needs_x = [style.dots, style.bars].contains(&Some(true));
        let indices = || numpy(y.py())?.call_method1("arange", (count,));
        let x = if x.is_none() && needs_x { Some(indices()?) } else { x };
        let x = x.map(|x| across.add(&x, "x")).transpose()?;
        check_length("y", count, x.as_ref().map_or(count, Values::count), "values of x")
            .map_err(raise)?;

        let mut edge = |edge: &Object<'py>| match f64::convert(edge, "band") {
            Ok(level) if edge.len().is_err() => {
                check_memory("band", count, size_of::<f64>())?;
                Ok(vec![level; count])
            }
            _ => up.read(&aligned(edge, y)?, "band")?.1.0.to_vec("band"),
        };
        let intervals = [
            style
                .band
                .as_ref()
                .map(|(low, high)| PyResult::Ok([edge(low)?, edge(high)?]))
                .transpose()?,
            style.xerr.as_ref().map(|it| errors(it, y, count, "xerr")).transpose()?,
            style.yerr.as_ref().map(|it| errors(it, y, count, "yerr")).transpose()?,
        ];
        if style.bars == Some(true) && up.kind == "categories" && across.kind == "categories" {
            return Err(raise(Error::argument(
                "bars",
                "need numbers for their lengths, and got only categories",
            )));
        }
        Ok(Self {
            data: Data::Arrays(x, values),
            style,
            intervals,
            is_horizontal: up.kind == "categories",
        })
    }

    pub fn add<'a>(&'a self, chart: &mut ChartCall<'a>) {
        let Self { data, style, intervals: [band, x_errors, y_errors], is_horizontal } = self;
        let name = style.label.as_deref().unwrap_or_default();
        match data {
            Data::History(history) => chart.history(name, &history.0),
            Data::Histogram(values) => {
                let bins = style.bins.as_ref().map_or(10.into(), Levels::bins);
                either!(values.get(), values => chart.histogram(name, values, bins))
            }
            Data::Arrays(None, y) => either!(y.get(), y => chart.values(name, y)),
            Data::Arrays(Some(x), y) => {
                either!(x.get(), x => either!(y.get(), y => match (style.dots, style.bars) {
                    (Some(true), _) => chart.points(name, x, y),
                    (_, Some(true)) if *is_horizontal => chart.horizontal_bars(name, x, y),
                    (_, Some(true)) => chart.bars(name, x, y),
                    _ => chart.line(name, x, y),
                }))
            }
        };
        apply!(chart, style; color, width);
        style.dash.map(|[dash, gap]| chart.dashed(dash, gap));
        band.as_ref().map(|[low, high]| chart.band(low, high));
        x_errors.as_ref().map(|[below, above]| chart.x_errors(below, above));
        y_errors.as_ref().map(|[below, above]| chart.y_errors(below, above));
    }
}
