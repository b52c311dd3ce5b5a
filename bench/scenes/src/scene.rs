//! The list of scenes.

use std::{fmt, str::FromStr};

use crate::{Field, Items, Label, Mixed, Model, Segment, flat, solid};

/// A workload that every program draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is described by its variant of `Data`")]
pub enum Scene {
    Circles,
    Rects,
    Lines,
    Text,
    Mixed,
    Particles,
    Field,
    Cubes,
    Spheres,
    Model,
    Empty,
}

/// What to draw, in pixels from the top left or in the world of [`CAMERA`](crate::CAMERA).
pub enum Data {
    /// 50,000 centres; one call each, of [`CIRCLE_RADIUS`](crate::CIRCLE_RADIUS).
    Circles(Items<[f32; 2]>),
    /// 50,000 top left corners; one call each, of [`RECT_SIZE`](crate::RECT_SIZE).
    Rects(Items<[f32; 2]>),
    /// 50,000 segments; one call each, of [`LINE_WIDTH`](crate::LINE_WIDTH).
    Lines(Items<Segment>),
    /// 1,000 strings of 19 letters in the default font, at [`TEXT_SIZE`](crate::TEXT_SIZE).
    Text(Items<Label>),
    /// 20,000 calls: a circle, a rectangle, a line, an image and a word in turn.
    Mixed(Items<Mixed>),
    /// 1,000,000 centres, of [`PARTICLE_RADIUS`](crate::PARTICLE_RADIUS), drawn from slices.
    Particles(Items<[f32; 2]>),
    /// A grid of floats, colour-mapped and stretched over the window with linear filtering.
    Field(Field),
    /// 10,000 centres; one call each, of [`CUBE_SIZE`](crate::CUBE_SIZE).
    Cubes(Items<[f32; 3]>),
    /// 2,000 centres; one call each, of [`SPHERE_RADIUS`](crate::SPHERE_RADIUS).
    Spheres(Items<[f32; 3]>),
    /// One lit, turning mesh of 1.3 million triangles.
    Model(Model),
    /// Only the background: the cost that is part of every other figure.
    Empty,
}

impl Scene {
    /// The ten scenes that have targets, in the order in which they are reported.
    pub const SCORED: [Self; 10] = [
        Self::Circles,
        Self::Rects,
        Self::Lines,
        Self::Text,
        Self::Mixed,
        Self::Particles,
        Self::Field,
        Self::Cubes,
        Self::Spheres,
        Self::Model,
    ];

    /// Generates the scene's data, which is the same in every process.
    pub fn data(self) -> Data {
        match self {
            Self::Circles => Data::Circles(flat::points(50_000)),
            Self::Rects => Data::Rects(flat::points(50_000)),
            Self::Lines => Data::Lines(flat::segments(50_000)),
            Self::Text => Data::Text(flat::labels(1_000)),
            Self::Mixed => Data::Mixed(flat::mixed(20_000)),
            Self::Particles => Data::Particles(flat::points(1_000_000)),
            Self::Field => Data::Field(Field::waves()),
            Self::Cubes => Data::Cubes(solid::cloud(10_000)),
            Self::Spheres => Data::Spheres(solid::cloud(2_000)),
            Self::Model => Data::Model(Model::ribbed_ring()),
            Self::Empty => Data::Empty,
        }
    }
}

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Scene {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let mut all = Self::SCORED.into_iter().chain([Self::Empty]);
        all.find(|scene| scene.to_string() == name).ok_or_else(|| {
            let names = Self::SCORED.map(|scene| scene.to_string()).join(", ");
            format!("there is no scene `{name}`; choose from {names}, empty")
        })
    }
}
