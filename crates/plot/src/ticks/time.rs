//! Ticks for dates and durations, which are both counted in seconds.

use super::{Label, Tick, TickSequence, Ticks, format_decimal};
use crate::numbers::ordered;
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};
use std::fmt::Write;
use std::ops::RangeInclusive;

const MINUTE: f64 = 60.0;
const HOUR: f64 = 60.0 * MINUTE;
const DAY: f64 = 24.0 * HOUR;
const MONTH: f64 = YEAR / 12.0;
const YEAR: f64 = 365.2425 * DAY;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// The shortest step of a clock or a calendar that is at least `seconds`: a unit, and how many.
fn round_step(seconds: f64) -> Option<(f64, i64)> {
    let steps: [(f64, &[i64]); 5] = [
        (1.0, &[1, 2, 5, 10, 15, 30]),
        (MINUTE, &[1, 2, 5, 10, 15, 30]),
        (HOUR, &[1, 2, 3, 6, 12]),
        (DAY, &[1, 2, 4, 7, 14]),
        (MONTH, &[1, 2, 3, 6]),
    ];
    let mut steps =
        steps.into_iter().flat_map(|(unit, counts)| counts.iter().map(move |&it| (unit, it)));
    steps.find(|&(unit, count)| unit * count as f64 >= seconds)
}

fn to_date(seconds: f64) -> Option<DateTime> {
    EPOCH.checked_add(SignedDuration::try_from_secs_f64(seconds).ok()?).ok()
}

fn to_seconds(date: Date) -> f64 {
    date.at(0, 0, 0, 0).duration_since(EPOCH).as_secs_f64()
}

/// The multiples of `step` from `low` to `high`, as counts of it.
fn multiples(low: f64, high: f64, step: f64) -> impl Iterator<Item = i64> {
    ((low / step).ceil() as i64..=(high / step).floor() as i64).take(Ticks::MOST + 2)
}

impl Ticks {
    fn push(&mut self, value: f64, text: std::fmt::Arguments) {
        let mut label = Label::new();
        _ = label.write_fmt(text);
        _ = self.ticks.try_push(Tick { value, label });
    }

    /// For seconds since 1970. A label names only the largest unit that changes at its tick, and the
    /// note has the rest of the first tick's date.
    pub(crate) fn dates(range: RangeInclusive<f64>, steps: usize) -> Self {
        let ((low, high), steps) = (ordered(range.clone()), steps.clamp(2, Self::MOST));
        let (Some(first), Some(last)) = (to_date(low), to_date(high)) else {
            return Self::linear(range, steps);
        };
        let (mut ticks, wanted) = (Self::default(), (high - low) / steps as f64);
        let note = match round_step(wanted) {
            _ if wanted <= 0.5 => {
                // Seconds are counted from the minute that the axis starts in.
                let minute = (low / MINUTE).floor() * MINUTE;
                for value in TickSequence::new(low - minute..=high - minute, steps)
                    .into_iter()
                    .flat_map(TickSequence::labeled)
                {
                    ticks.push(minute + value.value, format_args!("{} s", value.label));
                }
                "%Y-%m-%d %H:%M"
            }
            Some((unit, count)) if unit < DAY => {
                let step = unit * count as f64;
                for value in multiples(low, high, step).map(|it| it as f64 * step) {
                    let clock = if unit < MINUTE { "%H:%M:%S" } else { "%H:%M" };
                    let format = if value % DAY == 0.0 { "%-d %b" } else { clock };
                    ticks.push(
                        value,
                        format_args!("{}", to_date(value).unwrap_or(first).strftime(format)),
                    );
                }
                "%Y-%m-%d"
            }
            Some((DAY, count)) => {
                let days = first
                    .date()
                    .series(jiff::Span::new().days(1))
                    .take_while(|day| *day <= last.date());
                for day in days.filter(|&day| to_seconds(day) >= low) {
                    // The first of the next month must not be crowded.
                    let (since, until) =
                        (i64::from(day.day() - 1), i64::from(day.days_in_month() - day.day() + 1));
                    if since % count == 0 && 4 * until >= 3 * count {
                        ticks.push(to_seconds(day), format_args!("{}", day.strftime("%-d %b")));
                    }
                }
                "%Y"
            }
            step => {
                let years = || {
                    TickSequence::new(low / YEAR..=high / YEAR, steps)
                        .map_or(1.0, TickSequence::step)
                };
                let months =
                    step.map_or_else(|| 12.0 * years().max(1.0), |(_, count)| count as f64);
                let [start, end] =
                    [first, last].map(|it| f64::from(it.year()) * 12.0 + f64::from(it.month() - 1));
                for month in multiples(start, end, months).map(|it| it * months as i64) {
                    let date =
                        Date::new(month.div_euclid(12) as i16, month.rem_euclid(12) as i8 + 1, 1);
                    if let Some(date) = date.ok().filter(|&date| to_seconds(date) >= low) {
                        let format = if date.month() == 1 { "%Y" } else { "%b" };
                        ticks.push(to_seconds(date), format_args!("{}", date.strftime(format)));
                    }
                }
                if ticks.iter().any(|tick| tick.label.ends_with(char::is_numeric)) {
                    ""
                } else {
                    "%Y"
                }
            }
        };
        let named = ticks.iter().next().and_then(|tick| to_date(tick.value)).unwrap_or(first);
        _ = write!(ticks.note, "{}", named.strftime(note));
        ticks
    }

    /// As [`dates`](Self::dates), by a clock `offset` seconds ahead of UTC. Where times of day are
    /// shown, the note names that clock.
    pub(crate) fn zoned_dates(range: RangeInclusive<f64>, steps: usize, offset: i32) -> Self {
        let shift = f64::from(offset);
        let mut ticks = Self::dates(range.start() + shift..=range.end() + shift, steps);
        ticks.ticks.iter_mut().for_each(|tick| tick.value -= shift);
        if ticks.note.len() > "1970".len() {
            let (sign, minutes) = (if offset < 0 { '−' } else { '+' }, offset.unsigned_abs() / 60);
            _ = match (minutes / 60, minutes % 60) {
                (0, 0) => write!(ticks.note, " UTC"),
                (hours, 0) => write!(ticks.note, " UTC{sign}{hours}"),
                (hours, minutes) => write!(ticks.note, " UTC{sign}{hours}:{minutes:02}"),
            };
        }
        ticks
    }

    /// For a length of time in seconds. Each label has its unit.
    pub(crate) fn durations(range: RangeInclusive<f64>, steps: usize) -> Self {
        let ((low, high), steps) = (ordered(range), steps.clamp(2, Self::MOST));
        let (mut ticks, wanted) = (Self::default(), (high - low) / steps as f64);
        if let Some((unit, count)) =
            round_step(wanted).filter(|&(unit, _)| wanted > 10.0 && unit < DAY)
        {
            let name = ["s", "min", "h"][usize::from(unit >= MINUTE) + usize::from(unit >= HOUR)];
            for number in
                multiples(low, high, unit * count as f64).map(|it| it.saturating_mul(count))
            {
                ticks.push(
                    number as f64 * unit,
                    format_args!("{} {name}", format_decimal(number, 0)),
                );
            }
            return ticks;
        }
        let size = low.abs().max(high.abs());
        let (unit, name) = match size {
            _ if wanted > 10.0 => (DAY, "d"),
            1.0.. => (1.0, "s"),
            1e-3.. => (1e-3, "ms"),
            1e-6.. => (1e-6, "µs"),
            _ => (1e-9, "ns"),
        };
        let numbers = Self::linear(low / unit..=high / unit, steps);
        numbers
            .iter()
            .for_each(|tick| ticks.push(tick.value * unit, format_args!("{} {name}", tick.label)));
        Self { note: numbers.note, ..ticks }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(ticks: Ticks) -> String {
        format!("{} ({})", Vec::from_iter(ticks.iter().map(Tick::label)).join(", "), ticks.note())
    }

    #[test]
    fn dates_fall_on_the_calendar() {
        // This is 28 February 2024, a leap year, at 22:00.
        let start = 1_709_157_600.0;
        for (length, expected) in [
            (1.0, "0.0 s, 0.5 s, 1.0 s (2024-02-28 22:00)"),
            (50.0, "22:00:00, 22:00:15, 22:00:30, 22:00:45 (2024-02-28)"),
            (4.0 * HOUR, "22:00, 23:00, 29 Feb, 01:00, 02:00 (2024-02-28)"),
            (3.0 * DAY, "29 Feb, 1 Mar, 2 Mar (2024)"),
            (40.0 * DAY, "1 Mar, 15 Mar, 1 Apr (2024)"),
            (360.0 * DAY, "Apr, Jul, Oct, 2025 ()"),
            (17.0 * YEAR, "2025, 2030, 2035, 2040 ()"),
        ] {
            assert_eq!(shown(Ticks::dates(start..=start + length, 4)), expected);
        }
        assert_eq!(
            Ticks::dates(start..=start + 3.0 * DAY, 4).iter().next().unwrap().value,
            start + 2.0 * HOUR
        );
    }

    #[test]
    fn durations_take_a_unit_that_suits_them() {
        for (length, expected) in [
            (0.004, "0 ms, 1 ms, 2 ms, 3 ms, 4 ms ()"),
            (100.0, "0 s, 30 s, 60 s, 90 s ()"),
            (HOUR, "0 min, 15 min, 30 min, 45 min, 60 min ()"),
            (15.0 * DAY, "0 d, 5 d, 10 d, 15 d ()"),
        ] {
            assert_eq!(shown(Ticks::durations(0.0..=length, 4)), expected);
        }
    }

    #[test]
    fn any_range_gives_ticks_inside_it() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let [start, length] = [(); 2].map(|()| 10f64.powf(random.f64() * 26.0 - 6.0));
            let (start, steps) = (if random.bool() { start } else { -start }, random.usize(..50));
            for ticks in [
                Ticks::dates(start..=start + length, steps),
                Ticks::durations(start..=start + length, steps),
            ] {
                let slack = 1e-6 * length + 1e-14 * start.abs();
                assert!(
                    ticks
                        .iter()
                        .all(|it| (start - slack..=start + length + slack).contains(&it.value)),
                    "{start} {length}"
                );
            }
        }
    }
}
