//! Records copies of a solid or a mesh in bulk. Each of the user's arrays is read once, on all cores.

use super::object::to_f32;
use crate::list::{Array, DrawList, Instance, InstanceArray, Object, Prototype};
use crate::{Color, Point, Result, Transform3, convert, xyz};
use glam::{Affine3A, DAffine3, DVec3, Mat3A, Vec3};
use glisk_core::parallel;

/// What a call's copies share. A copy's own transform comes after `local` and before `to_view`.
pub(super) struct SharedPlacement {
    pub to_view: DAffine3,
    /// `local` is split into these two, because only a translation needs `f64`.
    pub local_axes: Mat3A,
    pub local_origin: DVec3,
}

/// The user's array of what differs among the copies.
pub(super) trait Placements {
    /// The array's name in an error.
    const NAME: &str;
    const HAS_AXES: bool;

    fn count(&self) -> usize;

    fn transform(&self, index: usize) -> DAffine3;

    /// Writes [`InstanceArray::placements`].
    fn write(&self, shared: &SharedPlacement, floats: &mut [f32]);
}

pub(super) struct Transforms<'a, T>(pub &'a [T]);

impl<T: Transform3> Placements for Transforms<'_, T> {
    const NAME: &'static str = "transforms";
    const HAS_AXES: bool = true;

    fn count(&self) -> usize {
        self.0.len()
    }

    fn transform(&self, index: usize) -> DAffine3 {
        self.0[index].to_affine()
    }

    fn write(&self, shared: &SharedPlacement, floats: &mut [f32]) {
        const FLOATS: usize = InstanceArray::PLACEMENT_FLOATS;
        parallel::for_each(convert::parts(self.0, floats), |(transforms, floats)| {
            let SharedPlacement { to_view, local_axes, local_origin } = *shared;
            let view_axes = to_f32(to_view.matrix3);
            for (stored, own) in floats.as_chunks_mut::<FLOATS>().0.iter_mut().zip(transforms) {
                let own = own.to_affine();
                let origin = to_view.transform_point3(own.transform_point3(local_origin));
                let matrix3 = view_axes * to_f32(own.matrix3) * local_axes;
                let placed = Affine3A { matrix3, translation: origin.as_vec3a() };
                let instance: [f32; 16] = bytemuck::cast(Instance::new(placed, [0.0; 4]));
                stored.copy_from_slice(&instance[..FLOATS]);
            }
        });
    }
}

pub(super) struct Positions<'a, P>(pub &'a [P]);

impl<P: Point<3>> Placements for Positions<'_, P> {
    const NAME: &'static str = "positions";
    const HAS_AXES: bool = false;

    fn count(&self) -> usize {
        self.0.len()
    }

    fn transform(&self, index: usize) -> DAffine3 {
        DAffine3::from_translation(xyz(self.0[index]))
    }

    fn write(&self, shared: &SharedPlacement, floats: &mut [f32]) {
        let to_view = shared.to_view * DAffine3::from_translation(shared.local_origin);
        // Relative to the eye, positions are precise enough in `f32`. That fails if the
        // transform all but flattens them, which puts the eye far away.
        let inverse = to_view.inverse();
        let condition =
            (inverse.matrix3.abs() * (to_view.matrix3.abs() * DVec3::ONE)).element_sum();
        let eye =
            Some(inverse.translation).filter(|eye| condition < 1e4 && eye.as_vec3().is_finite());
        let origin = convert::origin::<3, P>(eye.unwrap_or_default());
        let rest = (eye.unwrap_or_default() - origin).as_vec3();
        let from_rest =
            (to_view * DAffine3::from_translation(origin + rest.as_dvec3())).as_affine3a();
        parallel::for_each(convert::parts(self.0, floats), move |(positions, floats)| {
            convert::map_points(positions, origin, floats, |position| {
                from_rest.transform_point3(Vec3::from(position) - rest).into()
            })
        });
    }
}

/// The colours and ids of a call's copies.
#[derive(Clone)]
pub(super) struct InstanceStyle {
    /// The array, and whether it is opaque.
    colors: Option<(Array, bool)>,
    color: [f32; 4],
    ids: Option<Array>,
    id: u32,
}

impl InstanceStyle {
    /// Either slice may be empty. `color` multiplies each of `colors`.
    pub fn new(
        list: &mut DrawList,
        (colors, color): (&[Color], [f32; 4]),
        (ids, id): (&[u32], u32),
    ) -> Result<Self> {
        let fill = |floats: &mut [f32]| convert::colors(colors, floats);
        let colors =
            (!colors.is_empty()).then(|| list.add_array("instances: colors", colors.len(), fill));
        let copy = |floats: &mut [f32]| floats.copy_from_slice(bytemuck::cast_slice(ids));
        let ids = (!ids.is_empty()).then(|| list.add_array("instances: ids", ids.len(), copy));
        Ok(Self { colors: colors.transpose()?, color, ids: ids.transpose()?.map(|it| it.0), id })
    }
}

impl DrawList {
    /// Adds copies of `prototype` to the scene at index `scene`.
    pub(super) fn add_instances<A: Placements>(
        &mut self,
        [scene, material]: [usize; 2],
        prototype: Prototype,
        shared: SharedPlacement,
        own: &A,
        InstanceStyle { colors, color, ids, id }: InstanceStyle,
    ) -> Result<()> {
        let count = own.count();
        let length = count * if A::HAS_AXES { InstanceArray::PLACEMENT_FLOATS } else { 3 };
        let (placements, ()) =
            self.add_array("instances", length, |floats| own.write(&shared, floats))?;
        let axes = to_f32(shared.to_view.matrix3) * shared.local_axes;
        let scene = &mut self.scenes[scene];
        scene.objects.push(Object::Instances { index: scene.instance_arrays.len(), material });
        scene.instance_arrays.push(InstanceArray {
            prototype,
            count,
            placements,
            has_axes: A::HAS_AXES,
            translucent_colors: matches!(colors, Some((_, false))),
            colors: colors.map(|(array, _)| array),
            id,
            ids,
            shared: Instance::new(Affine3A::from_mat3(axes.into()), color),
        });
        Ok(())
    }
}
