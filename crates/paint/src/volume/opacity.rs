//! Opacity curves, and the one that a volume gets by default.

use super::{Grid3, VolumeMode};
use crate::list::{Mapping, TransferFunction};
use crate::{ColorScale, Error, Filter, Result, Scalar, xyz};
use glam::DVec3;

/// How opaque each value of a volume is, from 0 to 1. It converts from:
///
/// - one number, which multiplies the default curve;
/// - a list of opacities, spread evenly from one end of the colour scale to the other;
/// - a list of `(value, opacity)` stops, in rising order of value.
#[derive(Clone, Debug, PartialEq)]
pub struct Opacity(Curve);

#[derive(Clone, Debug, PartialEq)]
enum Curve {
    Default { factor: f64 },
    Even(Vec<f64>),
    Stops(Vec<(f64, f64)>),
}

impl From<f64> for Opacity {
    fn from(factor: f64) -> Self {
        Self(Curve::Default { factor })
    }
}

impl From<&[f64]> for Opacity {
    fn from(opacities: &[f64]) -> Self {
        Self(Curve::Even(opacities.into()))
    }
}

impl From<&[(f64, f64)]> for Opacity {
    fn from(stops: &[(f64, f64)]) -> Self {
        Self(Curve::Stops(stops.into()))
    }
}

impl<T, const N: usize> From<[T; N]> for Opacity
where
    for<'a> &'a [T]: Into<Self>,
{
    fn from(list: [T; N]) -> Self {
        list.as_slice().into()
    }
}

impl Opacity {
    /// The positions in the colour map that the curve varies between. They include 0 and 1.
    pub(super) fn span(&self, mapping: Mapping) -> [f64; 2] {
        /// A wider span would leave too few of the table's entries for the colours.
        const MAX_BEYOND: f64 = 15.0;
        let stops = if let Curve::Stops(stops) = &self.0 { &stops[..] } else { &[] };
        let slopes = stops.windows(2).filter(|pair| pair[0].1 != pair[1].1);
        let positions = slopes.flatten().map(|stop| mapping.fraction(stop.0));
        let [low, high] = positions.fold([0.0, 1.0], |[low, high], it| [it.min(low), it.max(high)]);
        [low.max(-MAX_BEYOND), high.min(1.0 + MAX_BEYOND)]
    }

    /// The opacity of each entry of the colour map. `clear` is from [`Background::position`].
    pub(super) fn table(
        &self,
        mapping: Mapping,
        mode: VolumeMode,
        clear: f64,
    ) -> Result<[f64; TransferFunction::ENTRIES]> {
        self.validate()?;
        let mut stops: Vec<(f64, f64)> = match &self.0 {
            Curve::Default { factor } => {
                return Ok(tabulate(|position| factor * default_curve(mode, clear, position)));
            }
            Curve::Even(all) => {
                let last = (all.len() - 1).max(1) as f64;
                all.iter().enumerate().map(|(i, &opacity)| (i as f64 / last, opacity)).collect()
            }
            Curve::Stops(stops) => {
                // On a logarithmic scale, zero lies before everything else.
                let floor = if mapping.log { f64::MIN_POSITIVE } else { f64::MIN };
                stops.iter().map(|stop| (mapping.fraction(stop.0.max(floor)), stop.1)).collect()
            }
        };
        if mapping.gain < 0.0 && matches!(self.0, Curve::Stops(_)) {
            stops.reverse();
        }
        Ok(tabulate(|position| {
            let next = stops.partition_point(|stop| stop.0 <= position);
            let (from, to) = (stops[next.saturating_sub(1)], stops[next.min(stops.len() - 1)]);
            let share = if from.0 < to.0 { (position - from.0) / (to.0 - from.0) } else { 0.0 };
            from.1 + (to.1 - from.1) * share
        }))
    }

    fn validate(&self) -> Result<()> {
        let (opacities, values) = match &self.0 {
            Curve::Default { factor } => (vec![*factor], Vec::new()),
            Curve::Even(opacities) => (opacities.clone(), Vec::new()),
            Curve::Stops(stops) => stops.iter().map(|&(value, opacity)| (opacity, value)).unzip(),
        };
        let problem = match opacities.iter().find(|opacity| !(0.0..=1.0).contains(*opacity)) {
            Some(bad) => format!("expected numbers from 0 to 1, got {bad}"),
            None if opacities.is_empty() => "the curve is empty".into(),
            None if !(values.is_sorted() && values.iter().all(|value| value.is_finite())) => {
                "the stops' values must be finite and in rising order".into()
            }
            None => return Ok(()),
        };
        Err(Error::argument("volume: opacity", problem))
    }
}

fn tabulate(curve: impl Fn(f64) -> f64) -> [f64; TransferFunction::ENTRIES] {
    std::array::from_fn(|entry| curve(entry as f64 / (TransferFunction::ENTRIES - 1) as f64))
}

/// Both arguments are positions in the colour map.
fn default_curve(mode: VolumeMode, clear: f64, position: f64) -> f64 {
    /// This near the background, values are taken to be its noise.
    const MARGIN: f64 = 0.05;
    if mode == VolumeMode::Max {
        return (position / MARGIN).min(1.0);
    }
    let side = if position > clear { 1.0 - clear } else { clear };
    let distance = (position - clear).abs() / side.max(0.25);
    // A slow start lets the faint values be seen through.
    0.95 * ((distance - MARGIN) / (1.0 - MARGIN)).max(0.0).powf(1.5)
}

/// The quartiles of the values on a volume's faces, which are most likely what surrounds its
/// structure. They are NaN if most of the faces are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Background([f64; 3]);

impl Background {
    pub fn of<T: Scalar>(grid: Grid3<T>) -> Self {
        /// The samples along each side of a face.
        const SAMPLES: usize = 8;
        let points = (0..6 * SAMPLES * SAMPLES).map(|i| {
            let (axis, side, across) = (i % 3, i / 3 % 2, [i / 6 % SAMPLES, i / 6 / SAMPLES]);
            let [u, v] = across.map(|index| (index as f64 + 0.5) / SAMPLES as f64);
            let mut share = [side as f64, u, v];
            share.rotate_right(axis);
            DVec3::from(share) * xyz(grid.size)
        });
        let samples = points.map(|cell| grid.sample(cell, Filter::Nearest));
        let mut values = Vec::from_iter(samples.filter(|value| value.is_finite()));
        if values.len() < 3 * SAMPLES * SAMPLES {
            return Self([f64::NAN; 3]);
        }
        values.sort_unstable_by(f64::total_cmp);
        Self([1, 2, 3].map(|quarter| values[values.len() * quarter / 4]))
    }

    /// The position in the colour map that the default curve leaves clear. `scale` is as the user
    /// gave it, and `fitted` has its limits from the data.
    pub fn position(self, scale: &ColorScale, fitted: &ColorScale) -> f64 {
        let mapping = fitted.mapping();
        let ([low, median, high], zero) =
            (self.0.map(|value| mapping.fraction(value)), mapping.fraction(0.0));
        let is_automatic = scale.min.is_none() && scale.max.is_none() && fitted.min != fitted.max;
        let has_both_signs = zero > 0.1 && zero < 0.9;
        let is_masked = self.0[1].is_nan();
        if has_both_signs && (scale.symmetric || (median - zero).abs() < median.abs() / 2.0) {
            // Rounding keeps the curve the same from one frame of a simulation to the next.
            (zero * 64.0).round() / 64.0
        } else if is_masked {
            // The background is gone already, so even the least value that is left should show.
            -0.3
        } else if is_automatic && (high - low).abs() < 0.1 && median > 0.15 {
            (median * 32.0).round() / 32.0
        } else {
            0.0
        }
    }
}
