//! Fits the near and far planes, and the shadow map's view, to what a scene holds.

use super::gather::Item;
use super::group::Group;
use super::prepared::SceneData;
use glam::{DAffine3, DVec3};
use glisk_paint::list::{Frustum, SceneDraw};
use glisk_paint::{Bounds, Camera};

/// The view from the light that casts shadows.
#[derive(Clone, Copy, Debug)]
pub struct Shadow {
    /// From the camera's view space to the light's.
    pub from_view: DAffine3,
    /// What the shadow map covers.
    pub frustum: Frustum,
    /// The distances to its near and far planes.
    pub depth: [f64; 2],
}

/// The distances to the near and far planes. Near is beyond far if nothing is visible.
pub(super) fn fit_depth(scene: &SceneDraw, groups: &mut [Group]) -> [f64; 2] {
    let [near, far] = (groups.iter().map(|group| group.depth))
        .fold([f32::INFINITY, f32::NEG_INFINITY], |a, b| [a[0].min(b[0]), a[1].max(b[1])])
        .map(f64::from);
    // The margins leave room for rounding, and for the depth bias that lifts lines off surfaces.
    let margin = 0.01 * (scene.frustum.half_size.y + near.abs().max(far.abs()));
    match scene.fixed_depth {
        _ if near > far || scene.viewport.is_empty() => [1.0, 0.0],
        Some(depth) => {
            // A near plane that cuts a solid open shows its back faces.
            groups.iter_mut().for_each(|it| it.backs_hidden &= f64::from(it.depth[0]) > depth[0]);
            depth
        }
        None if scene.frustum.perspective => [(near * 0.99).max(far * 1e-24), far * 1.01],
        None => [near - margin, far + margin],
    }
}

/// From the camera's view space to one that looks along the first light.
pub(super) fn light_rotation(scene: &SceneDraw) -> DAffine3 {
    let to_light = scene.lights[0].position.truncate().as_dvec3();
    // Axes that are fixed in the world keep the shadow's edges still as the eye moves.
    let in_world = scene.view.matrix3.transpose() * to_light;
    let up = scene.view.matrix3 * in_world.any_orthonormal_vector();
    Camera::perspective(DVec3::ZERO, -to_light).up(up).view()
}

/// An orthographic view along the first light, of everything that casts a shadow. The largest planar
/// item is probably the floor. It is left out of the fit, so that the map's texels go where shadows are.
pub(super) fn fit_shadow(scene: &SceneDraw, data: &SceneData, items: &[Item]) -> Option<Shadow> {
    let (rotation, group) =
        (light_rotation(scene), |item: &Item| &data.groups[item.group as usize]);
    let items = items.iter().filter(|item| !group(item).is_array());
    let planar = items.clone().filter(|item| group(item).is_planar());
    let floor = planar.max_by(|a, b| a.sphere.w.total_cmp(&b.sphere.w)).map(|item| item.order);
    let (mut fitted, mut all) = (data.array_casters, data.array_casters);
    for item in items.filter(|item| group(item).casts_shadow()) {
        let center = rotation.transform_point3(item.sphere.truncate().as_dvec3());
        let radius = f64::from(item.sphere.w);
        let bounds = Bounds { min: center - radius, max: center + radius };
        all = all.union(bounds);
        if floor != Some(item.order) {
            fitted = fitted.union(bounds);
        }
    }
    (fitted.radius() > 0.0).then(|| Shadow {
        from_view: DAffine3::from_translation(-fitted.center().with_z(all.center().z)) * rotation,
        frustum: Frustum { half_size: fitted.size().truncate() * 0.51, ..Frustum::default() },
        depth: [-0.51, 0.51].map(|side| side * all.size().z),
    })
}
