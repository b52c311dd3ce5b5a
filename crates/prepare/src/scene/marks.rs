//! The bounds and the order of marks in a scene.

use super::cull::ItemBounds;
use super::group::Geometry;
use super::prepared::SceneData;
use glam::DAffine3;
use glisk_core::reserve;
use glisk_paint::list::{Array, MarksDraw, SceneDraw};
use glisk_paint::{Result, Size};

/// Bounds all the marks, with their sizes. `None` if no position is finite.
pub(super) fn bounds(scene: &SceneDraw, draw: &MarksDraw, to_view: DAffine3) -> Option<ItemBounds> {
    let (bounds, max_size) = (draw.bounds.transformed(to_view), f64::from(draw.max_size));
    let (margin, depth_margin) = match draw.size {
        Some(Size::World(size)) => (size * max_size, size * max_size),
        // The factor allows for an arrow's head, which is wider than its shaft.
        Some(Size::Pixels(size)) => {
            ((size * max_size + 1.0) * 3.0 * scene.pixel_size(-bounds.min.z as f32).abs(), 0.0)
        }
        None => (0.0, 0.0),
    };
    (!bounds.is_empty()).then(|| ItemBounds {
        center: bounds.center().as_vec3a(),
        radius: (bounds.radius() + margin) as f32,
        half_depth: (bounds.size().z / 2.0 + depth_margin) as f32,
    })
}

/// Has each translucent group of marks, which must be points, draw a sorted copy of them.
pub(super) fn sort_translucent_points(
    scene: &SceneDraw,
    floats: &[f32],
    data: &mut SceneData,
) -> Result<()> {
    for group in data.groups.iter_mut().filter(|it| it.translucent && it.is_visible()) {
        if let Geometry::Marks { index, sorted, .. } = &mut group.geometry {
            let (draw, to_view) = &scene.marks[*index];
            let copy = sorted_far_to_near(draw, *to_view, floats, &mut data.sorted_floats)?;
            *sorted = Some(data.sorted_marks.len());
            data.sorted_marks.push(copy);
        }
    }
    Ok(())
}

/// A copy of points with the farthest first. Their attributes are read from `floats`, and the
/// copy's are appended to `sorted`.
fn sorted_far_to_near(
    draw: &MarksDraw,
    to_view: DAffine3,
    floats: &[f32],
    sorted: &mut Vec<f32>,
) -> Result<MarksDraw> {
    // Two floats for each mark's sort key, three for its position, and one for each other attribute.
    reserve("positions", sorted, 8 * draw.count)?;
    // Each key is a depth and the bits of an index. Keeping them in `sorted` saves an allocation.
    let (keys, positions) = (sorted.len(), draw.starts.floats(floats));
    sorted.extend((0..draw.count).flat_map(|index| {
        [
            to_view.transform_point3(draw.position(&positions, index)).z as f32,
            f32::from_bits(index as u32),
        ]
    }));
    sorted[keys..].as_chunks_mut::<2>().0.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));

    let mut copy = draw.clone();
    let scalars = [&mut copy.sizes, &mut copy.colors, &mut copy.values].into_iter().flatten();
    for (stream, width) in
        scalars.map(|stream| (stream, 1)).chain([(&mut copy.starts, draw.dimensions)])
    {
        let (start, unsorted) = (sorted.len(), stream.floats(floats));
        for place in 0..draw.count {
            let index = sorted[keys + place * 2 + 1].to_bits() as usize;
            sorted.extend(unsorted[index * width..][..width].iter().copied());
        }
        drop(unsorted);
        *stream = Array::Inline(start..sorted.len());
    }
    Ok(copy)
}
