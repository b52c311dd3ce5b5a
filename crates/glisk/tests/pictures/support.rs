//! Helpers that the picture tests share.
#![allow(dead_code)]

use glisk::prelude::*;
use glisk::{GlLevel, OffscreenOptions, Tuning};
use glisk_prepare::{Draw, Drawable, MeshInstances, OpKind, PreparedList, Preparer};

/// The levels to test at, and those of them above ES 2.0. Few drivers for Windows offer ES.
#[cfg(not(windows))]
pub const LEVELS: [GlLevel; 3] = GlLevel::ALL;
#[cfg(not(windows))]
pub const MODERN_LEVELS: [GlLevel; 2] = [GlLevel::Gl3, GlLevel::Es3];
#[cfg(windows)]
pub const LEVELS: [GlLevel; 1] = [GlLevel::Gl3];
#[cfg(windows)]
pub const MODERN_LEVELS: [GlLevel; 1] = LEVELS;

/// Returns a command that runs the current test again, in a process of its own.
pub fn rerun() -> std::process::Command {
    let mut command = std::process::Command::new(std::env::current_exe().unwrap());
    command.args(["--exact", std::thread::current().name().unwrap()]);
    command
}

pub fn offscreen(level: GlLevel, size: [u32; 2]) -> Offscreen {
    Offscreen::with_options(size, OffscreenOptions { gl: Some(level), ..Default::default() })
        .unwrap()
}

pub fn tuned(level: GlLevel, tuning: Tuning, size: [u32; 2]) -> Offscreen {
    let options = OffscreenOptions { gl: Some(level), tuning, ..Default::default() };
    Offscreen::with_options(size, options).unwrap()
}

/// Runs `draw` on a black canvas, and returns the picture.
pub fn picture(level: GlLevel, size: [u32; 2], draw: impl FnOnce(&mut Canvas)) -> Image {
    let mut canvas = offscreen(level, size);
    draw(&mut canvas);
    canvas.pixels().unwrap().clone()
}

/// Returns the picture that `draw` makes at each GL level.
pub fn pictures(size: [u32; 2], draw: impl Fn(&mut Canvas)) -> [(GlLevel, Image); LEVELS.len()] {
    LEVELS.map(|level| (level, picture(level, size, &draw)))
}

/// Returns the message of the error that `draw` causes.
pub fn error_of(draw: impl FnOnce(&mut Canvas)) -> String {
    let mut canvas = offscreen(GlLevel::Gl3, [32, 32]);
    draw(&mut canvas);
    canvas.flush().expect_err("the drawing should fail").to_string()
}

/// Prepares the canvas's draw list, and returns the result of `inspect` for each chunk.
pub fn prepared<T>(canvas: &mut Canvas, inspect: impl Fn(PreparedList) -> T) -> Vec<T> {
    let mut found = Vec::new();
    let prepared = Preparer::default().prepare(canvas.finish(), |chunk| {
        found.push(inspect(chunk));
        Ok(())
    });
    prepared.map(|()| found).unwrap()
}

/// Prepares the canvas's draw list, and returns the number of records in each batch.
pub fn batch_lengths(canvas: &mut Canvas) -> Vec<usize> {
    let lengths = |chunk: PreparedList| -> Vec<usize> {
        let length = |op: &glisk_prepare::Op| match op.kind {
            OpKind::Batch(index) => Some(chunk.batch(index).records.len()),
            _ => None,
        };
        chunk.ops.iter().filter_map(length).collect()
    };
    prepared(canvas, lengths).concat()
}

/// Returns the result of `inspect` for the canvas's scene, which must have exactly one draw, of a
/// mesh.
pub fn only_mesh<T>(canvas: &mut Canvas, inspect: impl Fn(MeshInstances) -> T) -> T {
    let mut found =
        prepared(canvas, |chunk| match chunk.scene(0).draws().collect::<Vec<_>>()[..] {
            [Draw { drawable: Drawable::Mesh(meshes), .. }] => inspect(meshes),
            _ => panic!("expected one draw of a mesh"),
        });
    found.remove(0)
}

/// Returns the greatest difference in any channel.
pub fn distance(a: Color, b: Color) -> u8 {
    a.to_array().into_iter().zip(b.to_array()).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

/// Counts the pixels that differ by more than `tolerance`.
pub fn differing(a: &Image, b: &Image, tolerance: u8) -> usize {
    assert_eq!(a.size(), b.size());
    a.pixels().iter().zip(b.pixels()).filter(|(a, b)| distance(**a, **b) > tolerance).count()
}

/// Returns the area covered by white or red, in pixels, by summing the red channel.
pub fn covered_area(image: &Image) -> f64 {
    image.pixels().iter().map(|pixel| f64::from(pixel.r) / 255.0).sum()
}

#[track_caller]
pub fn assert_pixel(image: &Image, [x, y]: [u32; 2], expected: Color, tolerance: u8) {
    let actual = image.pixel(x, y);
    assert!(distance(actual, expected) <= tolerance, "({x}, {y}) is {actual:?}, not {expected:?}");
}

/// Asserts that at most `outliers` pixels differ by more than `tolerance`. On failure it saves the
/// actual, expected and difference images, and prints their path.
#[track_caller]
pub fn assert_alike(name: &str, actual: &Image, expected: &Image, tolerance: u8, outliers: usize) {
    let count = differing(actual, expected, tolerance);
    if count <= outliers {
        return;
    }
    let gap = |x, y| distance(actual.pixel(x, y), expected.pixel(x, y));
    let difference = Image::from_fn(actual.size(), |x, y| Color::gray(f32::from(gap(x, y)) / 64.0));
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let stem = name.replace(|c: char| !c.is_alphanumeric(), "-");
    for (image, kind) in [(actual, "actual"), (expected, "expected"), (&difference, "difference")] {
        image.save(folder.join(format!("{stem}-{kind}.png"))).unwrap();
    }
    let worst =
        actual.pixels().iter().zip(expected.pixels()).map(|(a, b)| distance(*a, *b)).max().unwrap();
    panic!(
        "{name}: {count} pixels differ by over {tolerance}, the worst by {worst}; see {}",
        folder.join(format!("{stem}-*.png")).display()
    );
}

/// A named drawing function.
pub type Variant<'a> = (&'a str, &'a dyn Fn(&mut Canvas));

/// Asserts that each of `variants` draws a picture unlike all the others.
#[track_caller]
pub fn assert_all_differ(size: [u32; 2], variants: &[Variant]) {
    for level in LEVELS {
        let mut canvas = offscreen(level, size);
        let mut seen: Vec<(&str, Image)> = Vec::new();
        for (name, draw) in variants {
            canvas.reset(size).unwrap();
            draw(&mut canvas);
            let image = canvas.pixels().unwrap().clone();
            for (other, earlier) in &seen {
                assert!(
                    differing(&image, earlier, 4) >= 4,
                    "{name} looks like {other} at {level:?}"
                );
            }
            seen.push((name, image));
        }
    }
}
