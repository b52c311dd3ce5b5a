//! Frustum culling, and the range of depth that each group's visible items cover.

use super::group::Group;
use glam::{Affine3A, Vec2, Vec3A};
use glisk_paint::Bounds;
use glisk_paint::list::SceneDraw;

/// When the eye is inside an item, the near plane comes no closer than this fraction of the distance
/// to the item's far side.
const MIN_NEAR_FRACTION: f32 = 1e-4;
/// That rule never moves the near plane beyond this distance, or it would cut the ground at the
/// viewer's feet.
const MAX_FORCED_NEAR: f64 = 0.1;
/// Larger coordinates in view space would overflow `f32` when squared.
pub(super) const MAX_COORDINATE: f32 = 1e18;

/// Bounds an item in view space.
#[derive(Clone, Copy)]
pub(super) struct ItemBounds {
    pub center: Vec3A,
    /// The radius of its bounding sphere.
    pub radius: f32,
    /// How far it extends from its centre along the line of sight, which may be less than the radius.
    pub half_depth: f32,
}

impl ItemBounds {
    /// False if it is too far away to draw, or is not finite.
    #[inline(always)]
    pub fn is_valid(self) -> bool {
        (self.center.abs() + self.radius).cmplt(Vec3A::splat(MAX_COORDINATE)).all()
    }
}

/// A mesh's bounding box, in its own coordinates.
#[derive(Clone, Copy)]
pub(super) struct MeshBox {
    center: Vec3A,
    extent: Vec3A,
}

impl MeshBox {
    pub fn new(bounds: Bounds) -> Self {
        Self { center: bounds.center().as_vec3a(), extent: bounds.size().as_vec3a() / 2.0 }
    }

    /// The bounds of one copy of the mesh.
    #[inline(always)]
    pub fn bounds(self, to_view: Affine3A) -> ItemBounds {
        let (center, extent) =
            (to_view.transform_point3a(self.center), to_view.matrix3.abs() * self.extent);
        ItemBounds { center, radius: extent.length(), half_depth: extent.z }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Culler {
    perspective: bool,
    half_size: Vec2,
    /// The secant of half the field of view along x and y. A sphere touches a side of the frustum
    /// when its centre is this many radii outside it, measured across the view.
    pub secants: Vec2,
    max_forced_near: f32,
}

impl Culler {
    pub fn new(scene: &SceneDraw) -> Self {
        let (perspective, half_size) =
            (scene.frustum.perspective, scene.frustum.extent().as_vec2());
        Self {
            perspective,
            half_size,
            secants: if perspective {
                (half_size * half_size + 1.0).map(f32::sqrt)
            } else {
                Vec2::ONE
            },
            max_forced_near: (scene.target_distance * 0.01).min(MAX_FORCED_NEAR) as f32,
        }
    }

    /// Returns whether an item may be visible. If it may, extends its group's depth range to hold it.
    #[inline(always)]
    pub fn test(&self, bounds: ItemBounds, group: &mut Group) -> bool {
        let ItemBounds { center, radius, half_depth } = bounds;
        let (mut near, far) = (-center.z - half_depth, -center.z + half_depth);
        let half_size = self.half_size * if self.perspective { -center.z } else { 1.0 };
        let is_within_sides =
            (center.truncate().abs() - half_size).cmple(self.secants * radius).all();
        if !(is_within_sides && (far > 0.0 || !self.perspective)) {
            return false;
        }
        if self.perspective && near < far * MIN_NEAR_FRACTION {
            near = near.max((far * MIN_NEAR_FRACTION).min(self.max_forced_near));
            // The eye may be inside it.
            group.backs_hidden = false;
        }
        if radius > group.max_angular_radius * near {
            group.max_angular_radius = radius / near.max(f32::MIN_POSITIVE);
        }
        // Unlike `min` and `max`, these compile to one instruction each.
        group.depth[0] = if near < group.depth[0] { near } else { group.depth[0] };
        group.depth[1] = if far > group.depth[1] { far } else { group.depth[1] };
        true
    }
}
