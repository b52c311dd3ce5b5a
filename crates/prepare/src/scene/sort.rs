//! Puts a scene's items in drawing order, and makes a draw of each run of them from one group.

use super::gather::Item;
use super::group::{Geometry, Group};
use super::order::Order;
use super::prepared::SceneData;
use crate::span::Span;
use glisk_core::recycle;
use glisk_paint::list::SceneDraw;

/// Items are drawn in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Opaque,
    Translucent,
    NoDepthTest,
}

#[derive(Default)]
pub(super) struct Sorter {
    /// The instance indices of one draw, sorted from near to far.
    near_to_far: Vec<u32>,
}

impl Sorter {
    /// Sorts `items`, and sets the draws of `data`.
    pub fn sort(
        &mut self,
        scene: &SceneDraw,
        items: &mut [Item],
        order: Order,
        data: &mut SceneData,
    ) {
        let groups = &data.groups;
        let key = |item: &Item| sort_key(item, &groups[item.group as usize], order);
        let is_one_run = groups.len() == 1 && order != Order::FarToNear;
        if !(scene.is_2d || is_one_run || items.is_sorted_by_key(key)) {
            items.sort_unstable_by_key(key);
        }
        for run in runs(items, groups.len()) {
            let (index, group) = (run[0].group as usize, &groups[run[0].group as usize]);
            // Only sorting by depth takes the items of one group out of the order of the calls.
            let ascending = !group.translucent || order != Order::FarToNear;
            let span = match group.geometry {
                Geometry::Mesh { source, .. } => {
                    let original = source.instances(scene, &data.expanded_instances);
                    if has_overdraw(scene, group, data.shadow.is_some(), run) {
                        self.sort_near_to_far(run, group.depth);
                        copy(self.near_to_far.iter().copied(), original, &mut data.sorted_instances)
                    } else {
                        select(run, ascending, original, &mut data.sorted_instances)
                    }
                }
                Geometry::Spheres => {
                    select(run, ascending, &data.spheres, &mut data.sorted_spheres)
                }
                Geometry::Lines => select(run, ascending, &scene.lines, &mut data.sorted_lines),
                Geometry::Marks { .. } | Geometry::Shaded { .. } | Geometry::Volumes => {
                    Span::default()
                }
            };
            data.draws.push((index, span));
        }
    }

    /// Sets `near_to_far` by a counting sort into a few buckets, which is rough but takes linear time.
    fn sort_near_to_far(&mut self, items: &[Item], [near, far]: [f32; 2]) {
        const BUCKETS: usize = 16;
        let scale = BUCKETS as f32 / (far - near);
        let bucket =
            |item: &Item| usize::from(((-item.sphere.z - near) * scale) as u8).min(BUCKETS - 1);
        let mut starts = [0; BUCKETS];
        items.iter().for_each(|item| starts[bucket(item)] += 1);
        starts.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        self.near_to_far.resize(items.len(), 0);
        for item in items {
            let next = &mut starts[bucket(item)];
            self.near_to_far[std::mem::replace(next, *next + 1)] = item.index;
        }
    }

    pub fn end_frame(&mut self) {
        recycle(&mut self.near_to_far);
    }
}

/// Items go by group, to save draw calls, unless their own order matters.
#[inline]
fn sort_key(item: &Item, group: &Group, order: Order) -> (Stage, u32, u32, u32) {
    let (stage, depth, group) = match group.geometry {
        Geometry::Shaded { depth_test: false, .. } => (Stage::NoDepthTest, 0.0, 0),
        _ if !group.translucent => (Stage::Opaque, 0.0, item.group),
        _ if order == Order::FarToNear => (Stage::Translucent, item.sphere.z, 0),
        _ => (Stage::Translucent, -(group.depth[0] + group.depth[1]), item.group),
    };
    (stage, ordered_bits(depth), group, item.order)
}

/// An integer that sorts as `number` does.
fn ordered_bits(number: f32) -> u32 {
    if number.is_sign_negative() { !number.to_bits() } else { number.to_bits() | 1 << 31 }
}

/// The runs of consecutive items from one group.
fn runs(items: &[Item], group_count: usize) -> impl Iterator<Item = &[Item]> {
    items.chunk_by(move |a, b| group_count == 1 || a.group == b.group)
}

/// Whether opaque meshes are lit pixel by pixel, and are likely to hide many of each other. Drawing
/// those from near to far lets hidden pixels fail the depth test before they are lit.
fn has_overdraw(scene: &SceneDraw, group: &Group, has_shadow: bool, items: &[Item]) -> bool {
    const MIN_ITEMS: usize = 256;
    !group.translucent
        && items.len() >= MIN_ITEMS
        && !group.can_light_vertices(scene, has_shadow)
        && {
            let sample = items[items.len() / 2].sphere;
            let radius = f64::from(sample.w) / scene.pixel_size(-sample.z);
            items.len() as f64 * radius * radius > scene.viewport.size().element_product() / 4.0
        }
}

/// The instances, spheres or lines of `items`: where they are in `original` if they are consecutive there, and otherwise
/// copied. `ascending` says that their indices are known to be in order.
fn select<T: Copy>(items: &[Item], ascending: bool, original: &[T], copied: &mut Vec<T>) -> Span {
    let (first, last) = (items[0].index as usize, items[items.len() - 1].index as usize);
    if (ascending || items.len() == 1) && last + 1 == first + items.len() {
        return Span::Original(first..last + 1);
    }
    copy(items.iter().map(|item| item.index), original, copied)
}

fn copy<T: Copy>(indices: impl Iterator<Item = u32>, original: &[T], copied: &mut Vec<T>) -> Span {
    let start = copied.len();
    copied.extend(indices.map(|index| original[index as usize]));
    Span::Copied(start..copied.len())
}
