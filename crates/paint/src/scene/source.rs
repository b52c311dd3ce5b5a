//! What an object is made of, and the mesh that suits its size on screen.

use crate::Mesh;
use crate::mesh::{self, Detail, Solid};
use crate::model::Bent;
use glam::{DAffine3, DVec3};
use rustc_hash::FxHashMap;

pub(super) enum Source<'a> {
    Solid(Solid),
    Mesh(&'a Mesh),
    Owned(Mesh),
    Bent(&'a Bent<'a>),
    /// A torus of radius 1. It holds the tube's radius.
    Torus(f32),
    /// A flat ring of radius 1. It holds the band's width.
    Ring(f32),
    /// A cylinder and a cone along y from 0 to 1. It holds the head's length and radius.
    Arrow([f64; 2]),
}

/// Tori and rings, whose meshes depend on a ratio.
#[derive(Default)]
pub(crate) struct SolidCache(FxHashMap<(u32, Detail, Option<Detail>), Mesh>);

impl SolidCache {
    /// A torus if there is a detail for the `tube`, and else a ring.
    fn get(&mut self, ratio: f32, around: Detail, tube: Option<Detail>) -> &Mesh {
        const MOST: usize = 1024;
        if self.0.len() == MOST {
            self.0.clear();
        }
        // Ratios within a part in two thousand share a mesh.
        let bits = ratio.to_bits() & !0xfff;
        self.0.entry((bits, around, tube)).or_insert_with(|| match tube {
            Some(tube) => mesh::torus(f32::from_bits(bits), [around, tube]),
            None => mesh::ring(1.0 - f32::from_bits(bits), around),
        })
    }
}

impl Source<'_> {
    /// Its mesh, or an arrow's shaft. `pixels` gives how large a radius of 1 looks, and is asked
    /// only by round things.
    #[inline(always)]
    pub fn mesh<'m>(&'m self, cache: &'m mut SolidCache, pixels: impl Fn() -> f32) -> &'m Mesh {
        let detail = |radius: f32| Detail::for_radius(pixels() * radius);
        match *self {
            Self::Solid(solid) if solid.is_round() => solid.mesh(detail(1.0)),
            Self::Solid(solid) => solid.mesh(Detail::default()),
            Self::Mesh(mesh) => mesh,
            Self::Owned(ref mesh) => mesh,
            Self::Bent(bent) => bent.mesh,
            Self::Torus(tube) => cache.get(tube, detail(1.0 + tube), Some(detail(tube))),
            Self::Ring(width) => cache.get(width, detail((1.0 - width).abs().max(1.0)), None),
            Self::Arrow(_) => Solid::Cylinder.mesh(detail(1.0)),
        }
    }

    /// The point of its own coordinates from which its mesh's positions are measured.
    #[inline(always)]
    pub fn origin(&self) -> Option<DVec3> {
        let mesh = match self {
            Self::Mesh(mesh) => mesh,
            Self::Owned(mesh) => mesh,
            _ => return None,
        };
        Some(mesh.current().data.origin).filter(|origin| *origin != DVec3::ZERO)
    }

    /// Its mesh at full detail.
    pub fn finest<'m>(&'m self, cache: &'m mut SolidCache) -> &'m Mesh {
        self.mesh(cache, || f32::NAN)
    }
}

/// An arrow's shaft and head, each with its place.
pub(super) fn arrow_parts([length, radius]: [f64; 2]) -> [(Source<'static>, DAffine3); 2] {
    let shaft = DAffine3::from_scale(DVec3::new(1.0, 1.0 - length, 1.0));
    let head = DAffine3::from_translation(DVec3::Y * (1.0 - length))
        * DAffine3::from_scale(DVec3::new(radius, length, radius));
    [(Source::Solid(Solid::Cylinder), shaft), (Source::Solid(Solid::Cone), head)]
}
