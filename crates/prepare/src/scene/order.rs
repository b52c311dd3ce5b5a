//! Decides what it takes to blend a scene's translucent items in the order of their depth.

use super::gather::Item;
use super::group::{Geometry, Group};
use super::prepared::SceneData;
use crate::ArrayPolicy;
use glam::{DMat4, DVec4, Vec3, Vec4Swizzles};
use glisk_paint::list::{Array, MarkKind, MarksDraw, SceneDraw};
use glisk_paint::{Blend, Bounds, Rect};

/// More items than this all but surely overlap in depth.
const MAX_SORTED_ITEMS: usize = 64;
/// A GPU orders more points than this sooner than the CPU sorts them.
const MAX_SORTED_POINTS_FOR_GPU: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    /// Every order gives the same picture.
    Any,
    /// No two items overlap in depth, and each can be drawn in order, so sorting them is exact.
    FarToNear,
    /// The renderer has to order the fragments in each pixel.
    PerPixel,
}

/// The part of the view that holds translucent things which no order of draws blends correctly.
#[derive(Clone, Copy, Debug)]
pub struct UnorderedRegion {
    /// In the picture's pixels.
    pub area: Rect,
    /// The distance to its far side.
    pub far: f64,
}

pub(super) fn required_order(
    scene: &SceneDraw,
    data: &SceneData,
    items: &[Item],
    blend: Blend,
    policy: ArrayPolicy,
) -> Order {
    let is_blended = !scene.is_2d && !scene.shows_ids && blend != Blend::Add;
    if !is_blended || !data.groups.iter().any(Group::is_layer) {
        return Order::Any;
    }
    if data.meets_volumes {
        return Order::PerPixel;
    }
    let blended = blended_items(data, items);
    let mut colors = blended.clone().map(|(item, group)| uniform_color(scene, item, group));
    if colors.next().is_none_or(|first| first.is_some() && colors.all(|color| color == first)) {
        return Order::Any;
    }
    let mut depths = [[0.0; 2]; MAX_SORTED_ITEMS];
    let mut count = 0;
    for (item, group) in blended {
        if count == MAX_SORTED_ITEMS || !can_be_drawn_in_order(scene, group, policy) {
            return Order::PerPixel;
        }
        depths[count] = [item.sphere.z - item.half_depth, item.sphere.z + item.half_depth];
        count += 1;
    }
    depths[..count].sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));
    let are_apart = depths[..count].windows(2).all(|pair| pair[0][1] < pair[1][0]);
    if are_apart { Order::FarToNear } else { Order::PerPixel }
}

/// Whether any item may be inside a volume, or in front of one.
pub(super) fn meets_volumes(scene: &SceneDraw, data: &SceneData, items: &[Item]) -> bool {
    /// The lines of box axes lie in a volume's faces, to within this share of its side.
    const TOLERANCE: f64 = 1e-4;
    let eye = if scene.frustum.perspective { DVec4::W } else { DVec4::Z };
    scene.volumes.iter().any(|volume| {
        let rows = DMat4::from(volume.placement.inverse()).transpose();
        let faces = (0..3).flat_map(|axis| {
            let share = rows.col(axis) / volume.voxels.size[axis] as f64;
            [-share, share - DVec4::W]
        });
        let far_faces = faces.filter(|face| face.dot(eye) < 0.0);
        let is_behind = |item: &Item, face: DVec4| {
            let height = |point: Vec3| face.dot(point.as_dvec3().extend(1.0)) + TOLERANCE;
            match &data.groups[item.group as usize] {
                group if group.is_array() => false,
                Group { geometry: Geometry::Lines, .. } => {
                    let line = &scene.lines[item.index as usize];
                    height(line.start).min(height(line.end)) > 0.0
                }
                _ => height(item.sphere.xyz()) > f64::from(item.sphere.w) * face.xyz().length(),
            }
        };
        !items.iter().all(|item| far_faces.clone().any(|face| is_behind(item, face)))
    })
}

/// The items whose blending depends on their depth.
fn blended_items<'a>(
    data: &'a SceneData,
    items: &'a [Item],
) -> impl Iterator<Item = (&'a Item, &'a Group)> + Clone {
    (items.iter().map(|item| (item, &data.groups[item.group as usize]))).filter(|(_, group)| {
        group.translucent && !matches!(group.geometry, Geometry::Shaded { depth_test: false, .. })
    })
}

/// The red, green and blue of an item whose fragments differ only in alpha.
fn uniform_color(scene: &SceneDraw, item: &Item, group: &Group) -> Option<[f32; 3]> {
    let [r, g, b, _] = match group.geometry {
        _ if scene.fog.is_some() => return None,
        Geometry::Lines => scene.lines[item.index as usize].color,
        Geometry::Marks { index, .. } => {
            let (marks, _) = &scene.marks[index];
            let is_uniform =
                !marks.kind.is_solid() && marks.colors.is_none() && marks.values.is_none();
            is_uniform.then(|| marks.color.to_floats())?
        }
        _ => return None,
    };
    Some([r, g, b])
}

/// Whether each item of `group` puts one fragment in a pixel, or can put several in order.
fn can_be_drawn_in_order(scene: &SceneDraw, group: &Group, policy: ArrayPolicy) -> bool {
    match &group.geometry {
        Geometry::Mesh { mesh, joints, .. } => {
            (group.is_planar() || mesh.convex) && joints.is_empty() && !group.is_array()
        }
        // An impostor shows only its near side.
        Geometry::Spheres | Geometry::Lines => true,
        Geometry::Marks { index, .. } => is_worth_sorting(&scene.marks[*index].0, policy),
        Geometry::Shaded { .. } | Geometry::Volumes => false,
    }
}

/// Each point has one depth, so sorting them is exact.
fn is_worth_sorting(marks: &MarksDraw, policy: ArrayPolicy) -> bool {
    marks.kind == MarkKind::Point
        && !matches!(marks.starts, Array::Gpu(_))
        && (policy != ArrayPolicy::Gpu || marks.count <= MAX_SORTED_POINTS_FOR_GPU)
}

pub(super) fn unordered_region(
    scene: &SceneDraw,
    data: &SceneData,
    items: &[Item],
) -> UnorderedRegion {
    /// For antialiased edges and the thinnest lines, in pixels.
    const MARGIN: f64 = 3.0;
    let layers = data.groups.iter().filter(|group| group.is_layer());
    let far = layers.clone().fold(f32::NEG_INFINITY, |far, group| far.max(group.depth[1]));
    let mut bounds = Bounds::EMPTY;
    for (item, _) in blended_items(data, items) {
        let (center, extent) = (item.sphere.xyz(), item.sphere.www().with_z(item.half_depth));
        let [min, max] = [center - extent, center + extent].map(|corner| corner.as_dvec3());
        bounds = bounds.union(Bounds { min, max });
    }
    let corners = bounds.corners().map(|corner| scene.frustum.project(corner, scene.viewport));
    // An array's item has no bounds, and a corner behind the eye has no pixel. Volumes look for
    // layers in all their pixels.
    let is_unbounded = corners.contains(&None) || layers.into_iter().any(Group::is_array);
    let area = match is_unbounded || data.meets_volumes {
        true => scene.viewport,
        false => {
            let pixels = corners.into_iter().flatten();
            let [min, max] = [glam::DVec2::min, glam::DVec2::max]
                .map(|pick| pixels.clone().reduce(pick).unwrap_or_default());
            Rect { min: (min - MARGIN).floor(), max: (max + MARGIN).ceil() }
        }
    };
    UnorderedRegion { area, far: far.into() }
}
