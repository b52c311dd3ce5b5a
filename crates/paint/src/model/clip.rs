//! Animations: values keyed in time.

use glam::{Quat, Vec4};

/// A named animation.
#[derive(Clone, Debug, Default)]
pub struct Clip {
    /// Its name, which may be empty.
    pub name: String,
    /// What it moves.
    pub channels: Vec<Channel>,
}

impl Clip {
    /// The time of its last key, in seconds.
    pub fn duration(&self) -> f64 {
        let ends = self.channels.iter().filter_map(|channel| channel.times.last());
        ends.copied().fold(0.0, f32::max).into()
    }
}

/// What a [`Channel`] changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Property {
    /// Three numbers.
    Translation,
    /// A quaternion: x, y, z, w.
    Rotation,
    /// Three numbers.
    Scale,
    /// One number for each morph target.
    Weights,
}

/// How a [`Channel`] goes from key to key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// It jumps.
    Step,
    /// At a steady rate.
    Linear,
    /// Along a Hermite spline. Each key holds an incoming tangent, a value and an outgoing tangent.
    Cubic,
}

/// One property of one node, through time.
#[derive(Clone, Debug)]
pub struct Channel {
    /// The node.
    pub node: usize,
    /// Which of its properties.
    pub property: Property,
    /// What happens between keys.
    pub interpolation: Interpolation,
    /// The keys' times in seconds, in rising order.
    pub times: Vec<f32>,
    /// The keys' numbers, one key after another.
    pub values: Vec<f32>,
}

/// A moment in a channel.
pub(super) struct Sample<'a> {
    interpolation: Interpolation,
    before: &'a [f32],
    after: &'a [f32],
    /// Seconds between the two keys, and how much of that has passed.
    span: f32,
    fraction: f32,
}

impl Channel {
    pub(super) fn sample(&self, time: f32) -> Sample<'_> {
        let passed = self.times.partition_point(|&key| key <= time);
        let (before, after) = (passed.saturating_sub(1), passed.min(self.times.len() - 1));
        let span = self.times[after] - self.times[before];
        let width = self.values.len() / self.times.len();
        Sample {
            interpolation: self.interpolation,
            before: &self.values[before * width..][..width],
            after: &self.values[after * width..][..width],
            span,
            fraction: if span > 0.0 { (time - self.times[before]) / span } else { 0.0 },
        }
    }
}

impl Sample<'_> {
    pub fn number(&self, index: usize) -> f32 {
        let Self { before, after, span, fraction: t, .. } = *self;
        match self.interpolation {
            Interpolation::Step => before[index],
            Interpolation::Linear => before[index] + (after[index] - before[index]) * t,
            Interpolation::Cubic => {
                let width = before.len() / 3;
                let (from, to) = (before[width + index], after[width + index]);
                let (leaving, arriving) = (before[2 * width + index], after[index]);
                let tangents = span * t * (1.0 - t) * ((1.0 - t) * leaving - t * arriving);
                from + (to - from) * t * t * (3.0 - 2.0 * t) + tangents
            }
        }
    }

    pub fn numbers<const N: usize>(&self) -> [f32; N] {
        std::array::from_fn(|index| self.number(index))
    }

    pub fn rotation(&self) -> Quat {
        let unit = |numbers: Vec4| Quat::from_vec4(numbers.normalize_or(Vec4::W));
        if self.interpolation != Interpolation::Linear {
            return unit(self.numbers().into());
        }
        let [from, to] = [self.before, self.after].map(|key| unit(Vec4::from_slice(key)));
        from.slerp(to, self.fraction)
    }
}
