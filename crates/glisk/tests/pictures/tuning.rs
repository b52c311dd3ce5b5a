//! A tuning changes how a picture is drawn, but not its pixels.

use crate::support::*;
use glisk::Tuning;
use glisk::prelude::*;

const SIZE: [u32; 2] = [96, 64];

/// These points take one draw call with GPU tuning, and are split into chunks with software tuning.
fn draw(canvas: &mut Canvas) {
    let mut rng = fastrand::Rng::with_seed(4);
    let points = Vec::from_iter((0..10_000).map(|_| [rng.f32() * 96.0, rng.f32() * 64.0]));
    canvas.points(&points).radius(0.5).color(Color::GOLD.alpha(0.5));
}

#[test]
fn a_tuning_changes_the_draw_calls_and_not_the_picture() {
    for level in crate::support::LEVELS {
        let [(gpu, gpu_calls), (software, software_calls)] =
            [Tuning::Gpu, Tuning::Software].map(|tuning| {
                let mut canvas = tuned(level, tuning, SIZE);
                draw(&mut canvas);
                (canvas.pixels().unwrap().clone(), canvas.take_counts().draw_calls)
            });
        assert_eq!([gpu_calls, software_calls], [1, 4], "{level:?}");
        assert!(covered_area(&gpu) > 1000.0);
        assert_alike("tunings", &gpu, &software, 0, 0);
    }
}
