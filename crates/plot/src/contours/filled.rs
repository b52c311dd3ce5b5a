//! Filled contours.

use crate::cells::Topology;
use crate::isolines::{Isolines, Marcher};
use crate::scratch::scratch;
use crate::simplify::device_matrix;
use crate::ticks::TickSequence;
use glisk_paint::{Canvas, Color, ColorScale, FillRule, Result, Scalar};

/// The colour of the band between each level and the next. If the scale ties colours to values, it is
/// that of the band's middle. Otherwise the bands share the map evenly, so each can be told apart.
pub(crate) fn band_colors(scale: &ColorScale, levels: &[f64]) -> impl Iterator<Item = Color> {
    let (is_tied, scale) =
        (scale.min.or(scale.max).is_some() || scale.symmetric, scale.fit(levels));
    levels.windows(2).enumerate().map(move |(band, pair)| {
        scale.map.color(match is_tied {
            true => scale.fraction(pair[0]).midpoint(scale.fraction(pair[1])),
            false => (band as f64 + 0.5) / (levels.len() - 1) as f64,
        })
    })
}

/// Fills `levels` with about `count` round numbers that enclose a fitted scale's range.
pub(crate) fn enclosing_levels(
    scale: &ColorScale,
    count: usize,
    levels: &mut Vec<f64>,
) -> Result<()> {
    super::choose_levels(scale, count, levels)?;
    let (low, high) = crate::numbers::ordered(scale.range());
    let step = TickSequence::new(low..=high, count).filter(|_| !scale.log).map(TickSequence::step);
    let round =
        |step: f64| [(low / step + 1e-9).floor() * step, (high / step - 1e-9).ceil() * step];
    let [first, last] = step
        .map(round)
        .filter(|[first, last]| first < last && (last - first).is_finite())
        .unwrap_or([low, high]);
    let margin = 1e-9 * (last - first);
    levels.retain(|&level| scale.log || (level > first + margin && level < last - margin));
    levels.insert(0, first);
    levels.push(last);
    Ok(())
}

/// Paints each band between the marcher's levels. An opaque one runs on under all the higher ones,
/// so no background can show where two meet.
pub(super) fn draw<T: Scalar>(
    canvas: &mut Canvas,
    marcher: &Marcher<T>,
    topology: Topology,
    colors: &[Color],
) -> Result<()> {
    let (mut isolines, to_pixels) = (scratch!(Isolines), device_matrix(canvas));
    isolines.trace(marcher, topology, Some(to_pixels))?;
    let (boundary, are_opaque) = (marcher.boundary(topology), Color::are_opaque(colors));
    for (band, &color) in colors.iter().enumerate() {
        let levels = [band, if are_opaque { colors.len() } else { band + 1 }];
        let region = isolines.region(marcher, &boundary, levels, to_pixels);
        canvas.path(&region.fill_rule(FillRule::NonZero), color);
    }
    Ok(())
}
