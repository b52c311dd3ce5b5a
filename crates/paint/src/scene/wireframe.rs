//! Records an object's edges as lines.

use super::SceneId;
use super::source::Source;
use crate::list::{Detail, ScaleSnapshot, Solid};
use crate::{Canvas, MarksCall, Mesh, Size, Stroke};

/// A mesh with at most this many edges is recorded line by line, so that many small wireframes
/// share one array. A larger one is recorded as a reference to its retained edges.
const MAX_SEPARATE_EDGES: usize = 64;

/// Records the edges of `source`. `scene.to_view` must transform the source's own coordinates to
/// view space. With a `scale`, each edge is coloured by the mesh's value at its midpoint.
pub(super) fn record(
    canvas: &mut Canvas,
    scene: SceneId,
    source: &Source,
    stroke: Stroke,
    scale: Option<&ScaleSnapshot>,
    id: u32,
) {
    let mut record_solid = |solid: Solid, scene: SceneId| {
        let mesh = canvas.solids.get(solid, |_| Detail::FINEST).clone();
        record_mesh(canvas, scene, &mesh, stroke, scale, id);
    };
    match source {
        Source::Solid(solid) => record_solid(*solid, scene),
        Source::Arrow(head) => head.parts().into_iter().for_each(|(solid, transform)| {
            record_solid(solid, SceneId { to_view: scene.to_view * transform, ..scene })
        }),
        Source::Mesh(mesh) => record_mesh(canvas, scene, mesh, stroke, scale, id),
        Source::Owned(mesh) => record_mesh(canvas, scene, mesh, stroke, scale, id),
        Source::Deformed(pose) => {
            let posed = canvas.scratch_mesh(|data| pose.apply(data));
            record_mesh(canvas, scene, &posed, stroke, scale, id)
        }
    }
}

fn record_mesh(
    canvas: &mut Canvas,
    scene: SceneId,
    mesh: &Mesh,
    stroke: Stroke,
    scale: Option<&ScaleSnapshot>,
    id: u32,
) {
    let Some(mesh) = canvas.check(mesh.drawable()) else { return };
    let Some(edges) = canvas.check(mesh.edges()) else { return };
    if edges.len() > MAX_SEPARATE_EDGES || scale.is_some() || id != 0 {
        let mut edges = edges.clone();
        (edges.0.scale, edges.0.values) =
            (scale.cloned(), edges.0.values.filter(|_| scale.is_some()));
        // `MarksCall` scales a width in world units by the transform. Cancel that, because a
        // wireframe's width does not scale with its object.
        let width = match stroke.width {
            Size::World(width) => {
                Size::World(width / scene.to_view.matrix3.determinant().abs().cbrt())
            }
            pixels => pixels,
        };
        MarksCall::retained(canvas, Some(&scene), &edges).width(width).color(stroke.color).id(id);
        return;
    }
    let (marks, draw) = (&edges.0, &mut canvas.list.scenes[scene.index]);
    let [starts, ends] =
        [&marks.starts, marks.ends.as_ref().unwrap_or(&marks.starts)].map(|it| it.floats(&[]));
    for edge in 0..edges.len() {
        let to_view = |floats| scene.to_view.transform_point3(marks.position(floats, edge));
        draw.add_line(to_view(&starts), to_view(&ends), stroke, canvas.state.pixel_scale);
    }
}
