//! Colour scales, which map values to colours for marks, fields, meshes and colour bars.

mod colormap;
mod named;
mod stops;

pub use colormap::{Colormap, Ramp};

use crate::min_max::min_max;
use crate::{Color, Error, Result, Scalar};
use glisk_core::parallel;
use std::ops::{Range, RangeInclusive};

/// A mapping from values to colours: a colour map, and the range of values that it spans.
///
/// ```
/// # use glisk_paint::*;
/// let fixed = ColorScale::new(Colormap::Viridis, 0.0..=2.0);
/// let signed = ColorScale::symmetric(Colormap::Coolwarm).fit(&[-1.0, 3.0]);
/// assert_eq!(signed.range(), -3.0..=3.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ColorScale {
    /// The colour map.
    pub map: Colormap,
    /// The value at the start of the map, or `None` to take it from the data. If it is above `max`,
    /// the map is reversed.
    pub min: Option<f64>,
    /// The value at the end of the map, or `None` to take it from the data.
    pub max: Option<f64>,
    /// Whether limits taken from the data are made symmetric about zero.
    pub symmetric: bool,
    /// Whether the scale is logarithmic. Values of zero or less then count as NaN.
    pub log: bool,
    /// The colour of NaN. The default, magenta, is in none of the built-in maps.
    pub nan_color: Color,
}

impl Default for ColorScale {
    fn default() -> Self {
        Self::auto(Colormap::default())
    }
}

impl ColorScale {
    /// Creates a scale with a fixed range. A value outside it gets the colour of the nearer end.
    pub fn new(map: Colormap, range: RangeInclusive<impl Scalar>) -> Self {
        let [min, max] = [range.start(), range.end()].map(|end| Some(end.to_f64()));
        Self { min, max, ..Self::auto(map) }
    }

    /// Creates a scale that spans the smallest to the largest finite value of the data it colours.
    pub fn auto(map: Colormap) -> Self {
        Self { map, min: None, max: None, symmetric: false, log: false, nan_color: Color::MAGENTA }
    }

    /// Like [`auto`](Self::auto), but with the range centred on zero.
    pub fn symmetric(map: Colormap) -> Self {
        Self { symmetric: true, ..Self::auto(map) }
    }

    /// Makes the scale logarithmic.
    pub fn log(self) -> Self {
        Self { log: true, ..self }
    }

    /// Returns a copy whose unset limits are taken from `values`, so that a colour bar can show the
    /// same range.
    pub fn fit<T: Scalar>(&self, values: &[T]) -> Self {
        if self.min.is_some() && self.max.is_some() {
            return self.clone();
        }
        let [mut low, mut high] =
            finite_range(values, if self.log { 0.0 } else { f64::NEG_INFINITY });
        if low > high {
            [low, high] = if self.log { [1.0, 10.0] } else { [0.0, 1.0] };
        }
        if self.symmetric && !self.log {
            high = self.max.or(self.min).map_or(high.max(-low), f64::abs);
            low = -high;
        }
        let min = self.min.unwrap_or(low.min(self.max.unwrap_or(low)));
        Self { min: Some(min), max: Some(self.max.unwrap_or(high.max(min))), ..self.clone() }
    }

    /// Like [`fit`](Self::fit), but ignores the values where the mask `solid` is true.
    pub fn fit_masked<T: Scalar>(&self, values: &[T], solid: &[bool]) -> Self {
        if self.min.is_some() && self.max.is_some() {
            return self.clone();
        }
        self.fit(&range_of_parts::<T>(values.len().min(solid.len()), |part| {
            let pairs = values[part.clone()].iter().zip(&solid[part]);
            let unmasked = pairs.filter(|(_, solid)| !**solid).map(|(value, _)| value.to_f64());
            let valid = unmasked.filter(|value| value.is_finite() && (*value > 0.0 || !self.log));
            valid.fold([f64::NAN; 2], |[low, high], value| [low.min(value), high.max(value)])
        }))
    }

    /// Returns the values at the two ends of the map. Equal limits are moved apart, so that
    /// constant data gets the middle colour.
    pub fn range(&self) -> RangeInclusive<f64> {
        let fixed = self.fit::<f64>(&[]);
        let [min, max] = [fixed.min, fixed.max].map(Option::unwrap_or_default);
        let margin = (min.abs() * 1e-3).max(0.5);
        match (min == max, self.log) {
            (false, _) => min..=max,
            (true, false) => min - margin..=max + margin,
            (true, true) => min / 2.0..=max * 2.0,
        }
    }

    /// Returns an error if a limit is not finite, or if a logarithmic scale has a limit of zero or
    /// less.
    pub fn validate(&self) -> Result<()> {
        let Some(bad) = [self.min, self.max]
            .into_iter()
            .flatten()
            .find(|end| !end.is_finite() || (self.log && *end <= 0.0))
        else {
            return Ok(());
        };
        let need =
            if self.log { "a log range needs both ends above zero" } else { "needs finite ends" };
        Err(Error::argument("color scale range", format!("{need}, got {bad}")))
    }

    /// Returns the position of `value` along the map: 0 at its start and 1 at its end, without
    /// clamping. It is NaN for NaN, and for a value of zero or less on a logarithmic scale.
    pub fn fraction(&self, value: impl Scalar) -> f64 {
        self.mapping().fraction(value.to_f64())
    }

    /// Returns the colour of `value`.
    pub fn color(&self, value: impl Scalar) -> Color {
        let fraction = self.fraction(value);
        if fraction.is_nan() { self.nan_color } else { self.map.color(fraction) }
    }

    /// Precomputes [`fraction`](Self::fraction), for use on many values.
    #[doc(hidden)]
    pub fn mapping(&self) -> Mapping {
        let (start, end) = self.range().into_inner();
        let [start, end] = [start, end].map(|value| if self.log { value.log2() } else { value });
        Mapping { start, gain: 0.5 / (end / 2.0 - start / 2.0), log: self.log }
    }
}

/// Returns the minimum and maximum of the finite values that are above `floor`.
pub(crate) fn finite_range<T: Scalar>(values: &[T], floor: f64) -> [f64; 2] {
    range_of_parts::<T>(values.len(), |part| finite_range_of_part(&values[part], floor))
}

/// Returns the range that holds the ranges of all the parts of an array, which are found on all cores.
fn range_of_parts<T>(length: usize, measure: impl Fn(Range<usize>) -> [f64; 2] + Sync) -> [f64; 2] {
    let parts = parallel::ranges(length, parallel::TASK_BYTES / size_of::<T>());
    let union = |[low, high]: [f64; 2], [min, max]: [f64; 2]| [low.min(min), high.max(max)];
    parallel::fold(parts, measure, [f64::INFINITY, f64::NEG_INFINITY], union)
}

fn finite_range_of_part<T: Scalar>(values: &[T], floor: f64) -> [f64; 2] {
    // Try without filtering first. Most arrays have nothing to exclude but NaN, which `min_max`
    // ignores.
    let [low, high] = match T::SINGLE {
        true => min_max(values, |value| value.to_f64() as f32).map(|[end]| end.into()),
        false => min_max(values, T::to_f64).map(|[end]| end),
    };
    if low > floor && high < f64::INFINITY {
        return [low, high];
    }
    let valid = |value: T| match value.to_f64() {
        value if (value > floor) & (value < f64::INFINITY) => value,
        _ => f64::NAN,
    };
    min_max(values, valid).map(|[end]| end)
}

/// Maps a value to its fraction of a colour map, as `(value - start) * gain`. If `log` is true, the
/// value's base-2 logarithm is used.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the formula names them")]
pub struct Mapping {
    pub start: f64,
    pub gain: f64,
    pub log: bool,
}

impl Mapping {
    /// The mapping for values that are already fractions.
    pub const IDENTITY: Self = Self { start: 0.0, gain: 1.0, log: false };

    /// Returns the fraction of the colour map for `value`.
    #[inline]
    pub fn fraction(self, value: f64) -> f64 {
        let value = match self.log {
            true if value > 0.0 => value.log2(),
            true => f64::NAN,
            false => value,
        };
        (value - self.start) * self.gain
    }

    /// Returns `start` and `gain` as `f32`, and what to add to a fraction for the rounding of `start`.
    #[inline(always)]
    pub fn in_f32(self) -> [f32; 3] {
        let start = self.start as f32;
        [start, self.gain as f32, ((f64::from(start) - self.start) * self.gain) as f32]
    }

    /// Writes `convert` of each value's fraction. Subtracting `start` here, before the result is
    /// stored in `f32`, keeps the precision of a narrow range.
    #[inline(always)]
    pub fn write<T: Scalar, F>(self, output: &mut [F], values: &[T], convert: impl Fn(f32) -> F) {
        let [start, gain, rounding] = self.in_f32();
        let pairs = output.iter_mut().zip(values.iter().map(|value| value.to_f64()));
        if self.log {
            pairs.for_each(|(to, value)| *to = convert(self.fraction(value) as f32));
        } else if T::SINGLE && gain.is_normal() && start.is_finite() {
            pairs.for_each(|(to, value)| *to = convert((value as f32 - start) * gain + rounding));
        } else {
            pairs.for_each(|(to, value)| *to = convert(((value - self.start) * self.gain) as f32));
        }
    }
}
