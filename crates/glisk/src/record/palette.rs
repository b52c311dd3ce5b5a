//! Chooses a frame's colours by splitting, again and again, the group that fits worst. Unlike a
//! sampling quantiser it keeps flat colours exact, so backgrounds do not flicker.

use glisk_paint::Color;
use glisk_paint::glam::DVec3;
use std::ops::Range;

/// One entry of a GIF's 256 is kept for transparency.
const MOST_COLORS: usize = 255;
/// Colours that agree in this many bits of each channel share a bin.
const BITS: u32 = 6;

#[derive(Clone, Copy)]
struct Bin {
    key: usize,
    pixels: f64,
    sum: DVec3,
}

/// Bins that will share one colour.
struct Group {
    bins: Range<usize>,
    mean: DVec3,
    /// The squared error along each channel, summed over the pixels.
    error: DVec3,
}

pub struct Palette {
    colors: Vec<Color>,
    bins: Vec<Bin>,
    /// For each key: its bin's number plus one while counting, and then its colour's.
    slots: Vec<u32>,
}

fn key(color: Color) -> usize {
    let [r, g, b, _] = color.to_array().map(|channel| usize::from(channel >> (8 - BITS)));
    (r << BITS | g) << BITS | b
}

impl Palette {
    pub fn fit(pixels: impl Iterator<Item = Color>) -> Self {
        let slots = vec![0; 1 << (3 * BITS)];
        let mut palette = Self { colors: Vec::new(), bins: Vec::new(), slots };
        palette.count(pixels);
        palette.split();
        palette
    }

    fn count(&mut self, pixels: impl Iterator<Item = Color>) {
        for pixel in pixels {
            let key = key(pixel);
            if self.slots[key] == 0 {
                self.bins.push(Bin { key, pixels: 0.0, sum: DVec3::ZERO });
                self.slots[key] = self.bins.len() as u32;
            }
            let bin = &mut self.bins[self.slots[key] as usize - 1];
            bin.pixels += 1.0;
            bin.sum += DVec3::new(pixel.r.into(), pixel.g.into(), pixel.b.into());
        }
    }

    fn split(&mut self) {
        let mut groups = vec![self.group(0..self.bins.len())];
        while groups.len() < MOST_COLORS {
            let divisible = groups.iter_mut().filter(|group| group.bins.len() > 1);
            let error = |group: &Group| group.error.max_element();
            let Some(worst) = divisible.max_by(|a, b| error(a).total_cmp(&error(b))) else { break };
            let (Range { start, end }, axis) = (worst.bins.clone(), worst.error.max_position());
            let mut middle = start;
            for bin in start..end {
                if self.bins[bin].sum[axis] < worst.mean[axis] * self.bins[bin].pixels {
                    self.bins.swap(bin, middle);
                    middle += 1;
                }
            }
            let middle = middle.clamp(start + 1, end - 1);
            *worst = self.group(start..middle);
            groups.push(self.group(middle..end));
        }

        for Group { bins, mean, .. } in groups {
            self.bins[bins].iter().for_each(|bin| self.slots[bin.key] = self.colors.len() as u32);
            self.colors.push(mean.round().to_array().map(|channel| channel as u8).into());
        }
    }

    fn group(&self, range: Range<usize>) -> Group {
        let bins = &self.bins[range.clone()];
        let pixels: f64 = bins.iter().map(|bin| bin.pixels).sum();
        let mean = bins.iter().map(|bin| bin.sum).sum::<DVec3>() / pixels.max(1.0);
        let error = |bin: &Bin| {
            let offset = bin.sum / bin.pixels - mean;
            offset * offset * bin.pixels
        };
        Group { bins: range, mean, error: bins.iter().map(error).sum() }
    }

    pub fn colors(&self) -> &[Color] {
        &self.colors
    }

    /// The entry for one of the pixels that were fitted.
    pub fn index(&self, pixel: Color) -> u8 {
        self.slots[key(pixel)] as u8
    }
}
