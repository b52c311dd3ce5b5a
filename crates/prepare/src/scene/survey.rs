//! Decides whether an array of instances can be drawn as it is, by one draw call. Every instance is
//! measured, on all cores, so that the depth range, the lighting and the shadow map are the same as
//! if it had been expanded.

use super::cull::{Culler, MeshBox};
use super::group::{Geometry, Group, GroupKey, InstanceSource, is_mirrored};
use super::{fit, lod};
use crate::ArrayPolicy;
use glam::{Mat3A, Vec3A};
use glisk_core::parallel;
use glisk_paint::Bounds;
use glisk_paint::list::{Detail, InstanceReader, Prototype, SceneDraw, Solid, SolidMeshes};
use std::ops::Range;

/// A shorter array is expanded, so that it can share a draw call with others.
const MIN_INSTANCES: usize = 1024;
const INSTANCES_PER_TASK: usize = 1 << 14;
/// A GPU draws about this many triangles in the time that it takes to expand one instance.
const TRIANGLES_PER_EXPANSION: usize = 64;

/// The group that draws the whole of the scene's array at `index`, and the bounds in the light's view
/// of what casts shadows. `None` if it should be expanded instead.
pub(super) fn as_one_group(
    scene: &SceneDraw,
    solids: &mut SolidMeshes,
    index: usize,
    material: usize,
    reader: &InstanceReader,
    policy: ArrayPolicy,
) -> Option<(Group, Bounds)> {
    let array = &scene.instance_arrays[index];
    if policy == ArrayPolicy::Expand || array.count < MIN_INSTANCES {
        return None;
    }
    let (finest, round) = match array.prototype {
        Prototype::Mesh(ref mesh) => (mesh.clone(), None),
        // These are mostly drawn as impostors.
        Prototype::Solid(Solid::Sphere) if !scene.materials[material].has_maps() => return None,
        Prototype::Solid(solid) => {
            (solids.get(solid, |_| Detail::FINEST).current(), solid.is_round().then_some(solid))
        }
    };
    let (mesh_box, is_cube) = (MeshBox::new(finest.bounds), finest.cube);
    let geometry =
        |mesh| Geometry::Mesh { mesh, joints: 0..0, source: InstanceSource::Array(index as u32) };
    let key = GroupKey {
        translucent_color: array.has_translucent_colors(),
        ..GroupKey::new(finest.revision, material, array.shared.color)
    };
    let group = Group::for_key(scene, key, geometry(finest));
    // A software renderer traces cubes, and needs what it lights per pixel sorted from near to far.
    let suits = |group: &Group| {
        policy == ArrayPolicy::Gpu
            || (!is_cube && round.is_none() && group.can_light_vertices(scene, scene.has_shadows))
    };
    if !suits(&group) {
        return None;
    }

    let surveyor = Surveyor { scene, reader, mesh_box, round, group };
    let tasks = parallel::ranges(array.count, INSTANCES_PER_TASK);
    let parts = parallel::map(tasks, |range| surveyor.measure(range));
    let Survey { mut group, drawn, mirrored, max_pixels, total_pixels, casters } =
        parts.into_iter().reduce(Survey::merge)?;
    // One draw call has one winding.
    if (mirrored > 0 && mirrored < drawn) || !suits(&group) {
        return None;
    }
    group.mirrored = mirrored > 0;

    let mut mesh_for = |pixels: f32| match array.prototype {
        Prototype::Mesh(ref mesh) => mesh.clone(),
        Prototype::Solid(solid) => solids.get(solid, |it| lod::detail(pixels * it)).current(),
    };
    let (mesh, typical) = (mesh_for(max_pixels), mesh_for(total_pixels / drawn as f32));
    let (as_array, expanded) =
        (array.count * mesh.max_triangle_count(), drawn * typical.max_triangle_count());
    let affordable = match policy {
        ArrayPolicy::Gpu => 2 * expanded + TRIANGLES_PER_EXPANSION * array.count,
        _ => expanded + expanded / 16,
    };
    group.geometry = geometry(mesh);
    (as_array <= affordable).then_some((group, casters))
}

/// What is known of some instances.
struct Survey {
    /// Its depth range holds the visible ones.
    group: Group,
    /// How many would not be culled. The fields below describe those.
    drawn: usize,
    /// How many are mirrored.
    mirrored: usize,
    /// The greatest [`lod::pixels_per_unit`] of a round solid, and the sum.
    max_pixels: f32,
    total_pixels: f32,
    /// Their bounds in the light's view. Empty if the scene has no shadows.
    casters: Bounds,
}

impl Survey {
    fn merge(mut self, other: Self) -> Self {
        self.group.merge(&other.group);
        self.drawn += other.drawn;
        self.mirrored += other.mirrored;
        self.max_pixels = self.max_pixels.max(other.max_pixels);
        self.total_pixels += other.total_pixels;
        Self { casters: self.casters.union(other.casters), ..self }
    }
}

struct Surveyor<'a> {
    scene: &'a SceneDraw,
    reader: &'a InstanceReader<'a>,
    mesh_box: MeshBox,
    /// The solid, if it has levels of detail.
    round: Option<Solid>,
    /// The group, with no items yet.
    group: Group,
}

impl Surveyor<'_> {
    fn measure(&self, range: Range<usize>) -> Survey {
        let Self { scene, mesh_box, round, .. } = *self;
        let (culler, mut group) = (Culler::new(scene), self.group.clone());
        let to_light =
            (scene.has_shadows).then(|| Mat3A::from(fit::light_rotation(scene).matrix3.as_mat3()));
        let (mut drawn, mut mirrored, mut max_pixels, mut total_pixels) = (0, 0, 0f32, 0.0);
        let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        self.reader.for_each(
            range,
            #[inline(always)]
            |to_view, _| {
                let bounds = mesh_box.bounds(to_view);
                if !(bounds.is_valid() && (culler.test(bounds, &mut group) || to_light.is_some())) {
                    return;
                }
                drawn += 1;
                mirrored += usize::from(is_mirrored(to_view.matrix3));
                if let Some(solid) = round {
                    let pixels = lod::pixels_per_unit(scene, &culler, solid, to_view);
                    (max_pixels, total_pixels) = (max_pixels.max(pixels), total_pixels + pixels);
                }
                if let Some(to_light) = to_light {
                    let center = to_light * bounds.center;
                    (min, max) = (min.min(center - bounds.radius), max.max(center + bounds.radius));
                }
            },
        );
        let casters = Bounds { min: min.as_dvec3(), max: max.as_dvec3() };
        Survey { group, drawn, mirrored, max_pixels, total_pixels, casters }
    }
}
