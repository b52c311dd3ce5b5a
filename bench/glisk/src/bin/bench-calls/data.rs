//! Seeded inputs. Each is made when a case first asks for it, which is in the warm-up frame.

use glisk::prelude::*;
use std::any::Any;
use std::cell::OnceCell;

pub const SIZE: [u32; 2] = [1280, 720];

pub struct Data {
    pub count: usize,
    /// On the canvas.
    pub points: Vec<Vec2>,
    /// Within 15 pixels of `points`.
    pub ends: Vec<Vec2>,
    /// In the default camera's view.
    pub places: Vec<Vec3>,
    pub colors: Vec<Color>,
    /// From 0 to 1.
    pub values: Vec<f32>,
    own: OnceCell<Box<dyn Any>>,
}

impl Data {
    pub fn new(count: usize, seed: u64) -> Self {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut unit = || vec3(random.f32(), random.f32(), random.f32());
        let points: Vec<_> =
            (0..count).map(|_| unit().truncate() * glisk::xy(SIZE).as_vec2()).collect();
        Self {
            count,
            ends: points.iter().map(|point| point + unit().truncate() * 30.0 - 15.0).collect(),
            points,
            places: (0..count).map(|_| (unit() - 0.5) * vec3(4.0, 2.4, 2.4)).collect(),
            colors: (0..count).map(|_| Color::hsv(unit().x * 360.0, 0.6, 1.0)).collect(),
            values: (0..count).map(|_| unit().x).collect(),
            own: OnceCell::new(),
        }
    }

    pub fn each(&self, mut draw: impl FnMut(usize, Vec2, Color)) {
        self.points
            .iter()
            .zip(&self.colors)
            .enumerate()
            .for_each(|(i, (&point, &color))| draw(i, point, color));
    }

    /// The one thing that a case keeps from frame to frame.
    pub fn kept<T: 'static>(&self, make: impl FnOnce() -> T) -> &T {
        self.own.get_or_init(|| Box::new(make())).downcast_ref().expect("a case keeps one thing")
    }

    /// The sides of a square grid of `count` cells.
    pub fn sides(&self) -> [usize; 2] {
        [self.count.isqrt(); 2]
    }

    /// `value` at each cell of that grid, given its place from 0 to 1.
    pub fn cells<T>(&self, value: impl Fn(Vec2) -> T) -> Vec<T> {
        let side = self.count.isqrt();
        (0..side * side)
            .map(|i| value(vec2((i % side) as f32, (i / side) as f32) / side as f32))
            .collect()
    }
}

/// A smooth flow with several eddies.
pub fn eddies(at: Vec2) -> [f32; 2] {
    [(9.0 * at.y).cos(), (14.0 * at.x).sin()]
}

/// A smooth field from -1 to 1.
pub fn hills(at: Vec2) -> f32 {
    eddies(at).into_iter().product()
}

pub fn checks(color: Color) -> Texture {
    Texture::new(Image::from_fn([16, 16], |x, y| {
        if (x / 4 + y / 4) % 2 == 0 { color } else { Color::WHITE }
    }))
}
