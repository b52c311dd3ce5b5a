//! Helpers for the 2D tests: a reusable canvas, seeded random data, and reference images from
//! tiny-skia.

use fastrand::Rng;
use glisk::prelude::*;
use glisk::{GlLevel, OffscreenOptions, Tuning};
use tiny_skia as skia;

pub const WHITE: Color = Color::WHITE;

/// An `Offscreen` that is reused for many small pictures.
pub struct Fixture {
    pub canvas: Offscreen,
    pub level: GlLevel,
    size: [u32; 2],
}

impl Fixture {
    /// Returns a fixture for each GL level.
    pub fn each(size: [u32; 2]) -> impl Iterator<Item = Self> {
        Self::each_tuned(size, Tuning::Auto)
    }

    /// Returns a fixture for each GL level, with the given tuning.
    pub fn each_tuned(size: [u32; 2], tuning: Tuning) -> impl Iterator<Item = Self> {
        crate::support::LEVELS.into_iter().map(move |level| {
            // Shown when a test fails.
            println!("at {level:?}");
            let options = OffscreenOptions { gl: Some(level), tuning, ..Default::default() };
            Self { canvas: Offscreen::with_options(size, options).unwrap(), level, size }
        })
    }

    /// Returns a fixture for each GL level under each tuning.
    pub fn each_tuning(size: [u32; 2]) -> impl Iterator<Item = Self> {
        [Tuning::Gpu, Tuning::Software].into_iter().flat_map(move |tuning| {
            println!("tuned for {tuning:?}");
            Self::each_tuned(size, tuning)
        })
    }

    /// Returns a fixture for each GL level that has instancing, tuned for a GPU.
    pub fn each_gpu(size: [u32; 2]) -> impl Iterator<Item = Self> {
        Self::each_tuned(size, Tuning::Gpu).filter(|fixture| fixture.level != GlLevel::Es2)
    }

    /// Asserts that each of several frames of `draw` uploads `input` bytes, give or take a tenth.
    /// A frame before them uploads whatever is retained.
    #[track_caller]
    pub fn assert_uploads(&mut self, input: usize, draw: impl Fn(&mut Canvas)) {
        // By the last, large arrays are in mapped memory where the driver has it.
        for frame in 0..5 {
            self.canvas.clear(Color::BLACK);
            draw(&mut self.canvas);
            self.canvas.wait().unwrap();
            let uploaded = self.canvas.take_counts().bytes_uploaded as usize;
            assert!(frame == 0 || uploaded.abs_diff(input) <= input / 10, "{uploaded} for {input}");
        }
    }

    /// Runs `draw` on a black canvas, and returns the picture.
    #[track_caller]
    pub fn draw(&mut self, draw: impl FnOnce(&mut Canvas)) -> Image {
        self.canvas.reset(self.size).unwrap();
        draw(&mut self.canvas);
        self.canvas.pixels().unwrap().clone()
    }
}

/// Returns the seeds of a property test, each with its generator. `GLISK_TEST_SEEDS=N` multiplies
/// their number by N.
pub fn seeds(count: u64) -> impl Iterator<Item = (u64, Rng)> {
    let factor = std::env::var("GLISK_TEST_SEEDS").map_or(1, |text| text.parse().unwrap());
    (0..count * factor).map(|seed| (seed, Rng::with_seed(seed)))
}

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + rng.f64() * (high - low)
}

pub fn point(rng: &mut Rng, low: f64, high: f64) -> DVec2 {
    dvec2(between(rng, low, high), between(rng, low, high))
}

pub fn points(rng: &mut Rng, count: usize, low: f64, high: f64) -> Vec<DVec2> {
    (0..count).map(|_| point(rng, low, high)).collect()
}

/// Builds an image by calling `color_at` with each pixel's centre.
pub fn formula(size: [u32; 2], color_at: impl Fn(DVec2) -> Color) -> Image {
    Image::from_fn(size, |x, y| color_at(dvec2(x.into(), y.into()) + 0.5))
}

/// Returns the bounding box of the pixels whose red channel is above `threshold`.
pub fn covered_bounds(image: &Image, threshold: u8) -> Rect {
    let [width, height] = image.size();
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
    let covered = pixels.filter(|&[x, y]| image.pixel(x, y).r > threshold);
    Rect::around(covered.flat_map(|[x, y]| [[x, y], [x + 1, y + 1]]))
}

pub fn brightest(image: &Image) -> u8 {
    image.pixels().iter().map(|pixel| pixel.r).max().unwrap()
}

/// Builds a tiny-skia path from `contours`.
pub fn skia_path(contours: &[&[DVec2]], closed: bool) -> skia::Path {
    let mut path = skia::PathBuilder::new();
    for contour in contours {
        path.move_to(contour[0].x as f32, contour[0].y as f32);
        contour[1..].iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
        if closed {
            path.close();
        }
    }
    path.finish().unwrap()
}

/// Returns tiny-skia's coverage of each pixel, from 32 x 32 samples, as white on black.
pub fn skia_fill(size: [u32; 2], path: &skia::Path, rule: FillRule) -> Image {
    const SUPERSAMPLING: u32 = 8;
    let mut mask = skia::Mask::new(size[0] * SUPERSAMPLING, size[1] * SUPERSAMPLING).unwrap();
    let rule = match rule {
        FillRule::EvenOdd => skia::FillRule::EvenOdd,
        FillRule::NonZero => skia::FillRule::Winding,
    };
    mask.fill_path(
        path,
        rule,
        true,
        skia::Transform::from_scale(SUPERSAMPLING as f32, SUPERSAMPLING as f32),
    );
    Image::from_fn(size, |x, y| {
        let row =
            |row: u32| ((y * SUPERSAMPLING + row) * mask.width() + x * SUPERSAMPLING) as usize;
        let samples =
            (0..SUPERSAMPLING).flat_map(|i| &mask.data()[row(i)..][..SUPERSAMPLING as usize]);
        let sum: u32 = samples.map(|&sample| u32::from(sample)).sum();
        Color::gray(sum as f32 / (255 * SUPERSAMPLING * SUPERSAMPLING) as f32)
    })
}

/// Returns the coverage of a path's stroke, as [`skia_fill`] does for its fill. A stroke under a
/// pixel wide is drawn one pixel wide and dimmer.
pub fn skia_stroke(size: [u32; 2], path: &skia::Path, stroke: Stroke) -> Image {
    let (Size::Pixels(width) | Size::World(width)) = stroke.width;
    let pen = skia::Stroke {
        width: width.max(1.0) as f32,
        line_cap: match stroke.cap {
            Cap::Butt => skia::LineCap::Butt,
            Cap::Round => skia::LineCap::Round,
            Cap::Square => skia::LineCap::Square,
        },
        line_join: match stroke.join {
            Join::Miter => skia::LineJoin::Miter,
            Join::Round => skia::LineJoin::Round,
            Join::Bevel => skia::LineJoin::Bevel,
        },
        ..Default::default()
    };
    let dashed = stroke.dash.and_then(|lengths| {
        path.dash(&skia::StrokeDash::new(lengths.map(|length| length as f32).into(), 0.0)?, 16.0)
    });
    let edge = dashed.as_ref().unwrap_or(path).stroke(&pen, 16.0).unwrap();
    dimmed(&skia_fill(size, &edge, FillRule::NonZero), width.min(1.0))
}

/// Scales the brightness of a grey image by `strength`.
pub fn dimmed(image: &Image, strength: f64) -> Image {
    Image::from_fn(image.size(), |x, y| Color::BLACK.mix(image.pixel(x, y), strength as f32))
}
