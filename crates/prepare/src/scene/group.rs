//! Groups: the items of a scene that share their geometry and state, so that one draw call can show them.

use glam::Mat3A;
use glisk_paint::AlphaMode;
use glisk_paint::list::{CheckedMesh, Instance, SceneDraw, Version};
use std::ops::Range;
use std::sync::Arc;

/// What a group's items are copies of.
#[derive(Clone, Debug)]
pub(super) enum Geometry {
    /// `joints` is a range of the prepared scene's, which is empty unless the mesh is skinned.
    Mesh {
        mesh: Arc<Version<CheckedMesh>>,
        joints: Range<usize>,
        source: InstanceSource,
    },
    Spheres,
    Lines,
    /// The scene's marks at `index`. `sorted` is the index of a sorted copy to draw instead.
    Marks {
        index: usize,
        sorted: Option<usize>,
        are_solid: bool,
    },
    /// The scene's draw with a user's shader at `index`.
    Shaded {
        index: usize,
        depth_test: bool,
        additive: bool,
    },
    /// All the scene's volumes. It has no items, and only holds their range of depth.
    Volumes,
}

/// Where the instances of a group are.
#[derive(Clone, Copy, Debug)]
pub(super) enum InstanceSource {
    /// Each item is one of the scene's.
    Scene,
    /// Each item is one of those that arrays were expanded to.
    Expanded,
    /// The only item is the scene's array at this index.
    Array(u32),
}

impl InstanceSource {
    /// What the items' indices refer to. For an array, that is the instance which its copies share.
    pub fn instances<'a>(self, scene: &'a SceneDraw, expanded: &'a [Instance]) -> &'a [Instance] {
        match self {
            Self::Scene => &scene.instances,
            Self::Expanded => expanded,
            Self::Array(index) => {
                std::slice::from_ref(&scene.instance_arrays[index as usize].shared)
            }
        }
    }
}

/// Items that share their geometry and state.
#[derive(Clone, Debug)]
pub struct Group {
    pub(super) geometry: Geometry,
    /// An index into [`SceneDraw::materials`].
    pub material: usize,
    /// Whether its items are blended, after the opaque ones.
    pub translucent: bool,
    /// Whether it is translucent only where its texture or its vertices say so. The rest of it is
    /// drawn with the opaque groups.
    pub has_opaque_parts: bool,
    /// Whether their transforms mirror them, which reverses the winding of their triangles.
    pub mirrored: bool,
    /// Whether their back faces cannot be seen, and so can be culled even if the material is two-sided.
    pub backs_hidden: bool,
    /// The greatest ratio of a visible item's bounding radius to its distance: about the angle that
    /// its radius subtends, in radians.
    pub max_angular_radius: f32,
    /// The least and greatest distance of its visible items in front of the eye. The first is the
    /// greater if none is visible.
    pub depth: [f32; 2],
}

impl Group {
    pub(super) fn new(geometry: Geometry, material: usize, translucent: bool) -> Self {
        let depth = [f32::INFINITY, f32::NEG_INFINITY];
        Self {
            geometry,
            material,
            translucent,
            has_opaque_parts: false,
            mirrored: false,
            backs_hidden: false,
            max_angular_radius: 0.0,
            depth,
        }
    }

    /// A group for `key`, whose `geometry` is a mesh, spheres or lines.
    pub(super) fn for_key(scene: &SceneDraw, key: GroupKey, geometry: Geometry) -> Self {
        let (closed, translucent_vertices) = match &geometry {
            Geometry::Mesh { mesh, .. } => (mesh.closed, mesh.translucent),
            _ => (false, false),
        };
        let material = &scene.materials[key.material];
        let translucent =
            scene.is_2d || material.is_translucent(key.translucent_color || translucent_vertices);
        let backs_hidden = closed && !translucent && !matches!(material.alpha, AlphaMode::Mask(_));
        let is_mesh_in_3d = matches!(geometry, Geometry::Mesh { .. }) && !scene.is_2d;
        let is_all_translucent = key.translucent_color || material.is_glass();
        Self {
            has_opaque_parts: translucent && is_mesh_in_3d && !is_all_translucent,
            mirrored: key.mirrored,
            backs_hidden,
            ..Self::new(geometry, key.material, translucent)
        }
    }

    /// Adds what the culler found of the visible items of `other`.
    pub(super) fn merge(&mut self, other: &Self) {
        self.backs_hidden &= other.backs_hidden;
        self.max_angular_radius = self.max_angular_radius.max(other.max_angular_radius);
        self.depth = [self.depth[0].min(other.depth[0]), self.depth[1].max(other.depth[1])];
    }

    /// Whether any of its items may be in view.
    pub fn is_visible(&self) -> bool {
        self.depth[0] <= self.depth[1]
    }

    /// Whether any part of it hides what is behind.
    pub fn is_occluder(&self) -> bool {
        !self.translucent || self.has_opaque_parts
    }

    /// Whether it is blended over what is behind it, and under what is in front. A user's shader
    /// that adds its colour, or has no depth test, is translucent and is not such a layer.
    pub fn is_layer(&self) -> bool {
        match self.geometry {
            Geometry::Shaded { depth_test: false, .. }
            | Geometry::Shaded { additive: true, .. }
            | Geometry::Volumes => false,
            _ => self.translucent,
        }
    }

    /// Whether it is drawn into the shadow map.
    pub fn casts_shadow(&self) -> bool {
        self.is_occluder()
            && match self.geometry {
                Geometry::Mesh { .. } | Geometry::Spheres => true,
                Geometry::Marks { are_solid, .. } => are_solid,
                Geometry::Lines | Geometry::Shaded { .. } | Geometry::Volumes => false,
            }
    }

    /// Whether it is made of triangles. Other things compute their own antialiasing.
    pub fn has_triangles(&self) -> bool {
        matches!(self.geometry, Geometry::Mesh { .. } | Geometry::Shaded { .. })
    }

    /// Whether its only item is a whole array of instances.
    pub(super) fn is_array(&self) -> bool {
        matches!(self.geometry, Geometry::Mesh { source: InstanceSource::Array(_), .. })
    }

    /// Whether it is a mesh that lies in one plane of its own coordinates.
    pub(super) fn is_planar(&self) -> bool {
        matches!(&self.geometry, Geometry::Mesh { mesh, .. } if mesh.bounds.size().min_element() == 0.0)
    }

    /// True if its colour barely changes across any triangle.
    pub(super) fn can_light_vertices(&self, scene: &SceneDraw, has_shadow: bool) -> bool {
        let Geometry::Mesh { mesh, .. } = &self.geometry else { return false };
        let material = &scene.materials[self.material];
        let is_untextured = !material.has_maps() && material.scale.is_none();
        let is_light_uniform = !has_shadow && !scene.lights.iter().any(|light| light.is_point());
        // A highlight is about 1 / sqrt(shininess) radians wide.
        let is_smaller_than_highlight = !scene.frustum.perspective
            || self.max_angular_radius.powi(2) * material.shininess < 0.1;
        is_untextured
            && (material.unlit
                || (mesh.faceted
                    && material.pbr.is_none()
                    && is_light_uniform
                    && is_smaller_than_highlight))
    }
}

/// Items with the same key belong to the same group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct GroupKey {
    /// A mesh's revision, [`Self::SPHERES`] or [`Self::LINES`].
    pub geometry: usize,
    pub material: usize,
    pub mirrored: bool,
    pub translucent_color: bool,
    /// Whether the items are instances that an array was expanded to.
    pub expanded: bool,
}

impl GroupKey {
    // No revision has either of these values.
    pub const SPHERES: usize = 0;
    pub const LINES: usize = usize::MAX;

    /// The key of an item that is not mirrored and has that `color`.
    #[inline(always)]
    pub fn new(geometry: usize, material: usize, color: [f32; 4]) -> Self {
        Self {
            geometry,
            material,
            mirrored: false,
            translucent_color: color[3] < 1.0,
            expanded: false,
        }
    }

    /// The key of a copy of the mesh that has that `revision`.
    #[inline(always)]
    pub fn for_instance(instance: &Instance, revision: usize, material: usize) -> Self {
        Self {
            mirrored: is_mirrored(instance.to_view().matrix3),
            ..Self::new(revision, material, instance.color)
        }
    }
}

#[inline(always)]
pub(super) fn is_mirrored(axes: Mat3A) -> bool {
    // The determinant of a very small or very large object is outside the range of `f32`.
    match axes.determinant() {
        f32::MIN_POSITIVE..=f32::MAX => false,
        _ => axes.as_dmat3().determinant() < 0.0,
    }
}
