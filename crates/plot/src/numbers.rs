//! Ranges of numbers, and checks of numeric arguments.

use glisk_core::parallel;
use glisk_paint::{Error, Result};
use std::ops::{Range, RangeInclusive};

/// The fewest samples or vectors for a task to measure or convert.
pub(crate) const TASK_NUMBERS: usize = 1 << 15;

/// Returns the minimum and maximum of the finite numbers, or NaNs if there are none. If `log` is
/// set, only positive numbers count.
pub(crate) fn min_max(numbers: impl Iterator<Item = f64>, log: bool) -> [f64; 2] {
    let usable = numbers.filter(|number| number.is_finite() && (!log || *number > 0.0));
    let range = usable.fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], number| {
        [if number < low { number } else { low }, if number > high { number } else { high }]
    });
    if range[0] <= range[1] { range } else { [f64::NAN; 2] }
}

/// As [`min_max`], on all cores. `numbers` returns those for a part of `0..length`.
pub(crate) fn parallel_min_max<I: Iterator<Item = f64>>(
    length: usize,
    numbers: impl Fn(Range<usize>) -> I + Sync,
    log: bool,
) -> [f64; 2] {
    let union = |[low, high]: [f64; 2], [min, max]: [f64; 2]| [low.min(min), high.max(max)];
    let parts = parallel::ranges(length, TASK_NUMBERS);
    parallel::fold(parts, |part| min_max(numbers(part), log), [f64::NAN; 2], union)
}

/// Returns the ends of `range`, the lower one first.
pub(crate) fn ordered(range: RangeInclusive<f64>) -> (f64, f64) {
    let (start, end) = range.into_inner();
    if start <= end { (start, end) } else { (end, start) }
}

/// Returns an error for the argument `name` unless `number` is finite and at least `min`.
pub(crate) fn check_at_least(name: &str, number: f64, min: f64) -> Result<()> {
    if number >= min && number.is_finite() {
        return Ok(());
    }
    Err(Error::argument(name, format!("expected a finite number of {min} or more, got {number}")))
}

/// Returns limits that differ from each other, even if the data is missing or constant.
pub(crate) fn nonsingular([start, end]: [f64; 2]) -> [f64; 2] {
    let margin = if start == 0.0 { 1.0 } else { start.abs() * 0.05 };
    match (end - start).abs() {
        span if span.is_nan() => [0.0, 1.0],
        span if span <= start.abs() * 1e-14 => [start - margin, start + margin],
        _ => [start, end],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_with_no_usable_number_do_not_spoil_a_range() {
        let number = |i: usize| if i % 200_000 < 100_000 { f64::NAN } else { i as f64 - 150_000.0 };
        let range = |length, log| parallel_min_max(length, |part| part.map(number), log);
        assert_eq!(range(300_000, false), [-50_000.0, 49_999.0]);
        assert_eq!(range(300_000, true), [1.0, 49_999.0]);
        assert!(range(100_000, false).iter().all(|end| end.is_nan()));
    }
}
