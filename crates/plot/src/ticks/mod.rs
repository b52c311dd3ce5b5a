//! Chooses tick positions at round numbers, and formats their labels.
//!
//! A tick is an integer mantissa times a power of ten. Its label is formatted from the integer, so
//! floating-point error never shows.

mod time;

use crate::numbers::ordered;
use arrayvec::{ArrayString, ArrayVec};
use std::fmt::Write;
use std::ops::RangeInclusive;

type Label = ArrayString<48>;

/// A labelled position on an axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tick {
    /// The value at which the tick lies.
    pub value: f64,
    label: Label,
}

impl Tick {
    /// Returns the tick's label. It leaves out any factor or offset in [`Ticks::note`].
    pub fn label(&self) -> &str {
        &self.label
    }
}

/// The ticks of an axis: round numbers in increasing order, with labels of at most six digits.
///
/// ```
/// # use glisk_plot::Ticks;
/// let ticks = Ticks::linear(101_324.5..=101_325.5, 3);
/// let labels: Vec<_> = ticks.iter().map(|tick| tick.label()).collect();
/// assert_eq!((labels, ticks.note()), (vec!["−0.5", "0.0", "0.5"], "+101325"));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ticks {
    ticks: ArrayVec<Tick, { Ticks::MOST + 2 }>,
    note: ArrayString<64>,
}

impl Ticks {
    /// The maximum number of steps. Larger requests are clamped to it.
    pub const MOST: usize = 40;

    /// Chooses ticks for a linear axis, with a step of 1, 2 or 5 times a power of ten.
    ///
    /// They divide `range` into at most `steps` intervals, unless that would leave fewer than two
    /// ticks. A range that is not finite gets no ticks.
    pub fn linear(range: RangeInclusive<f64>, steps: usize) -> Self {
        let mut ticks = Self::default();
        let Some(steps) = TickSequence::new(range, steps.min(Self::MOST)) else { return ticks };
        let (first, last) = (steps.first * steps.stride, steps.last * steps.stride);
        // Whether the labels are short enough after subtracting `offset` from each mantissa.
        let fits = |offset: i64, exponent: i32| {
            let integer_digits =
                digit_count((first - offset).abs().max((last - offset).abs())) + exponent;
            if exponent >= 0 { integer_digits <= 6 } else { integer_digits.max(1) - exponent <= 5 }
        };
        let needs_offset = digit_count(first.abs().max(last.abs())) > 4 && !fits(0, steps.exponent);
        let offset = if needs_offset { choose_offset(first, last, steps.stride) } else { 0 };
        let mut power = 0;
        if !fits(offset, steps.exponent) {
            // Use an exponent that is a multiple of three, to match SI prefixes.
            let largest = digit_count((first - offset).abs().max((last - offset).abs()));
            power = (largest - 1 + steps.exponent).div_euclid(3) * 3;
            ticks.note.push('×');
            ticks.note.push_str(&format_power_of_ten(power));
        }
        if offset != 0 {
            let gap = if ticks.note.is_empty() { "" } else { " " };
            let sign = if offset > 0 { "+" } else { "" };
            let _ = write!(ticks.note, "{gap}{sign}{}", format_shortest(offset, steps.exponent));
        }
        for mantissa in (steps.first..=steps.last).map(|index| index * steps.stride) {
            let label = format_decimal(mantissa - offset, steps.exponent - power);
            let _ = ticks
                .ticks
                .try_push(Tick { value: times_power_of_ten(mantissa, steps.exponent), label });
        }
        ticks
    }

    /// As [`linear`](Self::linear), with no step under one while a whole number is in range.
    pub(crate) fn integers(range: RangeInclusive<f64>, steps: usize) -> Self {
        let (low, high) = ordered(range.clone());
        let (first, last) = (low.ceil(), high.floor());
        if first == last && first.abs() < 1e6 {
            let mut ticks = Self::default();
            ticks.ticks.push(Tick { value: first, label: format_decimal(first as i64, 0) });
            return ticks;
        }
        match TickSequence::new(range.clone(), steps) {
            Some(sequence) if sequence.step() < 1.0 && first < last => {
                Self::linear(first..=last, (last - first) as usize)
            }
            _ => Self::linear(range, steps),
        }
    }

    /// Up to `steps` of `levels`, each placed at its index.
    pub(crate) fn ranks(levels: &[f64], steps: usize) -> Self {
        let stride = (levels.len() - 1).div_ceil(steps.clamp(1, Self::MOST));
        let tick = |(index, &level): (usize, &f64)| {
            let exponent = if level == 0.0 { 0 } else { level.abs().log10().floor() as i32 - 3 };
            let label =
                format_shortest((level / times_power_of_ten(1, exponent)).round() as i64, exponent);
            Tick { value: index as f64, label }
        };
        Self {
            ticks: levels.iter().enumerate().step_by(stride).map(tick).collect(),
            ..Self::default()
        }
    }

    /// Chooses ticks for a logarithmic axis: powers of ten, with 2 and 5 times each if there is
    /// room. A range of less than one decade gets linear ticks.
    pub fn log(range: RangeInclusive<f64>, steps: usize) -> Self {
        let mut ticks = Self::default();
        let (low, high) = ordered(range);
        if !(low > 0.0 && high.is_finite()) {
            return ticks;
        }
        let (decades, steps) = (high.log10() - low.log10(), steps.clamp(2, Self::MOST));
        if decades < 1.0 - TOLERANCE {
            // A log axis compresses the upper steps, so ask for fewer to keep those labels apart.
            let compression = (high / low - 1.0) / (high / low).ln();
            return Self::linear(low..=high, (steps as f64 * compression * low / high) as usize);
        }
        let subdivide = decades * 3.3 <= steps as f64 || decades < 2.0 - TOLERANCE;
        let multiples: &[i64] = if subdivide { &[1, 2, 5] } else { &[1] };
        let stride = (decades / steps as f64).ceil() as i32;
        let plain = low > 5e-4 && high < 2e5;
        for (multiple, exponent) in log_multiples(low, high, multiples) {
            if exponent % stride == 0 {
                let label = if plain {
                    format_decimal(multiple, exponent)
                } else {
                    format_scientific(multiple, exponent)
                };
                let _ = ticks
                    .ticks
                    .try_push(Tick { value: times_power_of_ten(multiple, exponent), label });
            }
        }
        ticks
    }

    /// Returns an iterator over the ticks, in increasing order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Tick> + ExactSizeIterator {
        self.ticks.iter()
    }

    /// Returns the factor and offset that convert a label to its value, such as `×10⁻⁶`, `+101325`
    /// or both. It is usually empty.
    pub fn note(&self) -> &str {
        &self.note
    }
}

/// How far a tick may lie outside its range, as a fraction of a step. It absorbs rounding error.
const TOLERANCE: f64 = 1e-9;

/// The numbers `index * stride * 10^exponent` for each index from `first` to `last`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TickSequence {
    first: i64,
    last: i64,
    stride: i64,
    exponent: i32,
}

impl TickSequence {
    /// Chooses a round step that divides `range` into at most `steps` intervals, or a finer one if
    /// that leaves fewer than two values. Returns `None` if the range is not finite.
    pub fn new(range: RangeInclusive<f64>, steps: usize) -> Option<Self> {
        let (low, high) = ordered(range);
        if !(low.is_finite() && high.is_finite()) {
            return None;
        }
        // Ticks closer together than this would not be distinct in `f64`.
        let finest = (low.abs().max(high.abs()) * 2e-15).max(1e-300);
        let wanted = ((high / 2.0 - low / 2.0) / steps.max(1) as f64).min(4e307) * 2.0;
        let exponent = wanted.max(finest).log10().floor() as i32;
        // The candidate steps, from coarse to fine.
        let choices = [(1, 1), (5, 0), (2, 0), (1, 0), (5, -1), (2, -1)].map(|(stride, shift)| {
            let (exponent, step) = (exponent + shift, times_power_of_ten(stride, exponent + shift));
            let tolerance = TOLERANCE + (low / step).abs() * f64::EPSILON;
            let (first, last) =
                ((low / step - tolerance).ceil(), (high / step + tolerance).floor());
            Self { first: first as i64, last: last as i64, stride, exponent }
        });
        let mut best = choices[0];
        for choice in choices.into_iter().filter(|choice| choice.step() >= finest) {
            if choice.step() >= wanted * (1.0 - TOLERANCE) || best.last <= best.first {
                best = choice;
            }
        }
        Some(best)
    }

    pub fn step(self) -> f64 {
        times_power_of_ten(self.stride, self.exponent)
    }

    fn labeled(self) -> impl Iterator<Item = Tick> {
        let label = move |index| format_decimal(index * self.stride, self.exponent);
        self.values().zip((self.first..).map(label)).map(|(value, label)| Tick { value, label })
    }

    pub fn values(self) -> impl Iterator<Item = f64> {
        (self.first..=self.last)
            .map(move |index| times_power_of_ten(index * self.stride, self.exponent))
    }
}

/// Returns `(multiple, exponent)` for each `multiple * 10^exponent` from `low` to `high`.
pub(crate) fn log_multiples(
    low: f64,
    high: f64,
    multiples: &[i64],
) -> impl Iterator<Item = (i64, i32)> {
    let inside = low * (1.0 - TOLERANCE)..=high * (1.0 + TOLERANCE);
    (low.log10().floor().max(-324.0) as i32..=high.log10().ceil().min(308.0) as i32)
        .flat_map(move |exponent| multiples.iter().map(move |&multiple| (multiple, exponent)))
        .filter(move |&(multiple, exponent)| {
            inside.contains(&times_power_of_ten(multiple, exponent))
        })
}

/// Returns `mantissa * 10^exponent`. A negative exponent divides, because that gives 0.3 where
/// multiplying gives 0.30000000000000004.
pub(crate) fn times_power_of_ten(mantissa: i64, exponent: i32) -> f64 {
    let power = 10f64.powi(exponent.abs());
    if exponent < 0 { mantissa as f64 / power } else { mantissa as f64 * power }
}

fn digit_count(number: i64) -> i32 {
    number.checked_ilog10().map_or(1, |log| log as i32 + 1)
}

/// Chooses the offset to subtract from long labels: the number from `first` to `last` with the most
/// trailing zeros. `first` and `last` are multiples of `stride`.
fn choose_offset(first: i64, last: i64, stride: i64) -> i64 {
    let units = (1..18).rev().map(|power| 10i64.pow(power)).chain([stride]);
    units.map(|unit| last.div_euclid(unit) * unit).find(|&round| round >= first).unwrap_or(first)
}

/// Formats `mantissa * 10^exponent` in positional notation, with `-exponent` decimal places.
fn format_decimal(mantissa: i64, exponent: i32) -> Label {
    let (mut label, size) = (Label::new(), mantissa.unsigned_abs());
    let (sign, places) = (if mantissa < 0 { "−" } else { "" }, exponent.unsigned_abs() as usize);
    let _ = if exponent < 0 {
        let unit = 10u64.saturating_pow(places as u32);
        write!(label, "{sign}{}.{:0places$}", size / unit, size % unit)
    } else {
        write!(label, "{sign}{size}{:0<zeros$}", "", zeros = if size == 0 { 0 } else { places })
    };
    label
}

fn format_power_of_ten(exponent: i32) -> Label {
    const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let mut label = Label::new();
    label.push_str("10");
    for character in format_decimal(exponent.into(), 0).chars() {
        label.push(character.to_digit(10).map_or('⁻', |digit| SUPERSCRIPTS[digit as usize]));
    }
    label
}

fn format_scientific(mantissa: i64, exponent: i32) -> Label {
    let places = digit_count(mantissa.abs()) - 1;
    let mut label = Label::new();
    if mantissa != 1 {
        let _ = write!(label, "{}×", format_decimal(mantissa, -places));
    }
    label.push_str(&format_power_of_ten(exponent + places));
    label
}

/// Formats `mantissa * 10^exponent` in positional notation, or in scientific notation if that
/// avoids many zeros.
fn format_shortest(mut mantissa: i64, mut exponent: i32) -> Label {
    if mantissa == 0 {
        return format_decimal(0, 0);
    }
    while mantissa % 10 == 0 {
        (mantissa, exponent) = (mantissa / 10, exponent + 1);
    }
    let plain = exponent <= 5 && digit_count(mantissa.abs()) + exponent > -3;
    if plain { format_decimal(mantissa, exponent) } else { format_scientific(mantissa, exponent) }
}
