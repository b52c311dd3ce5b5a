//! Finishes a scene: the drawing order, the near and far planes, and the shadow's view.

use super::Light;
use super::record::Item;
use crate::list::{Group, Lens, MarkKind, SceneData, Shadow, Subject};
use crate::{Bounds, Camera};
use glam::{DAffine3, DVec3, Vec4};
use std::ops::Range;

impl Group {
    /// Whether it blocks the light that casts a shadow.
    pub fn casts_shadow(&self) -> bool {
        !self.translucent
            && match &self.subject {
                Subject::Mesh(_) | Subject::Spheres => true,
                Subject::Marks(marks, _) => marks.kind == MarkKind::Sphere,
                Subject::Lines | Subject::Shaded(..) => false,
            }
    }

    fn is_flat(&self) -> bool {
        matches!(&self.subject, Subject::Mesh(mesh) if mesh.bounds.size().min_element() == 0.0)
    }
}

impl SceneData {
    /// Whether colour changes so little across each of a group's triangles that lighting its corners
    /// looks the same, which is far cheaper.
    pub fn has_even_faces(&self, group: &Group) -> bool {
        let (Subject::Mesh(mesh), look) = (&group.subject, &self.looks[group.look]) else {
            return false;
        };
        let plain = look.maps.iter().all(Option::is_none) && look.scale.is_none();
        let parallel =
            self.shadow.is_none() && self.lights.iter().all(|light| light.place[3] == 0.0);
        // A highlight is about 1 / sqrt(shininess) radians wide.
        let small = !self.lens.perspective || group.angle.powi(2) * look.shininess < 0.1;
        plain && (look.unlit || (mesh.faceted && look.pbr.is_none() && parallel && small))
    }

    pub(crate) fn finish(&mut self) {
        if std::mem::replace(&mut self.recording.finished, true) {
            return;
        }
        if self.lights.is_empty() {
            self.lights.push(Light::default().place(DAffine3::IDENTITY));
        }
        if self.recording.shadow {
            self.shadow = self.fit_shadow();
        } else if self.recording.any_unseen {
            self.recording.items.retain(|item| item.in_view);
        }
        self.fit_depth();
        self.sort();
    }

    fn fit_depth(&mut self) {
        let ends = self.groups.iter().map(|group| group.depth);
        let [near, far] = ends
            .fold([f32::INFINITY, f32::NEG_INFINITY], |a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .map(f64::from);
        // The margins leave room for rounding, and for the bias that lifts lines off surfaces.
        let margin = 0.01 * (self.lens.half_size.y + near.abs().max(far.abs()));
        self.depth = match self.recording.fixed_depth {
            _ if near > far || self.viewport.is_empty() => [1.0, 0.0],
            Some(depth) => {
                // A near plane that cuts a solid open shows its inside.
                self.groups
                    .iter_mut()
                    .for_each(|group| group.hidden_backs &= f64::from(group.depth[0]) > depth[0]);
                depth
            }
            None if self.lens.perspective => [(near * 0.99).max(far * 1e-24), far * 1.01],
            None => [near - margin, far + margin],
        };
    }

    /// Opaque things by group, then translucent ones from far to near, then those with no depth test.
    fn sort(&mut self) {
        let (groups, flat, items) = (&self.groups, self.flat, &mut self.recording.items);
        let rank = |item: &Item| {
            let group = &groups[item.group as usize];
            let (class, place) = match &group.subject {
                _ if flat => (0, 0),
                Subject::Shaded(draw, _) if !draw.depth_test => (3, 0),
                _ if !group.translucent => (0, item.group),
                // Translucent lines are mostly grids, which other things stand on.
                Subject::Lines => (1, item.group),
                _ => (2, ordered_bits(item.ball.z)),
            };
            (class, place, item.instance)
        };
        let one_opaque_group = matches!(&groups[..], [group] if !group.translucent);
        let in_order = one_opaque_group || items.is_sorted_by_key(rank);
        if !in_order {
            items.sort_unstable_by_key(rank);
        }
        let mut start = 0;
        for run in items.chunk_by(|a, b| groups.len() == 1 || a.group == b.group) {
            self.draws.push((run[0].group as usize, start..start + run.len()));
            start += run.len();
        }
        let unmoved = in_order && items.len() == self.instances.len();
        if !unmoved || self.draws.iter().any(|draw| self.is_crowd(draw)) {
            self.gather_instances();
        }
    }

    /// Whether a draw is of opaque meshes that are lit pixel by pixel, and likely to hide many of
    /// each other.
    fn is_crowd(&self, (group, range): &(usize, Range<usize>)) -> bool {
        const LEAST: usize = 256;
        let group = &self.groups[*group];
        let solid = !group.translucent && matches!(group.subject, Subject::Mesh(_));
        solid && range.len() >= LEAST && !self.has_even_faces(group) && {
            let ball = self.recording.items[range.start + range.len() / 2].ball;
            let radius = f64::from(ball.w) / self.pixel_size(-ball.z);
            range.len() as f64 * radius * radius > self.viewport.size().element_product() / 4.0
        }
    }

    /// Puts the instances in the items' order, and each crowd roughly from near to far: a hidden
    /// pixel then fails the depth test before it is lit.
    fn gather_instances(&mut self) {
        const LAYERS: usize = 16;
        let mut sorted = std::mem::take(&mut self.recording.spare);
        for draw in &self.draws {
            let items = &self.recording.items[draw.1.clone()];
            if !self.is_crowd(draw) {
                sorted.extend(items.iter().map(|item| self.instances[item.instance as usize]));
                continue;
            }
            let [near, far] = self.groups[draw.0].depth;
            let scale = LAYERS as f32 / (far - near);
            let layer =
                |item: &Item| usize::from(((-item.ball.z - near) * scale) as u8).min(LAYERS - 1);
            let mut places = [0; LAYERS];
            items.iter().for_each(|item| places[layer(item)] += 1);
            places.iter_mut().fold(0, |start, place| start + std::mem::replace(place, start));
            let order = &mut self.recording.order;
            order.resize(items.len(), 0);
            for item in items {
                let place = &mut places[layer(item)];
                order[std::mem::replace(place, *place + 1)] = item.instance;
            }
            sorted.extend(order.iter().map(|&instance| self.instances[instance as usize]));
        }
        self.recording.spare = std::mem::replace(&mut self.instances, sorted);
    }

    /// Looks along the first light at everything that casts a shadow. The largest flat thing is
    /// likely the floor, and is left out of the fit so that the map's pixels go where shadows are.
    fn fit_shadow(&self) -> Option<Shadow> {
        let towards = Vec4::from(self.lights[0].place).truncate().as_dvec3();
        // Axes fixed in the world keep the shadow's edges still as the eye moves.
        let world = self.view.matrix3.transpose() * towards;
        let up = self.view.matrix3 * world.any_orthonormal_vector();
        let turn = Camera::perspective(DVec3::ZERO, -towards).up(up).view();
        let casters = self
            .recording
            .items
            .iter()
            .filter(|item| self.groups[item.group as usize].casts_shadow());
        let floor = self
            .recording
            .items
            .iter()
            .filter(|item| self.groups[item.group as usize].is_flat())
            .max_by(|a, b| a.ball.w.total_cmp(&b.ball.w));
        let (mut fitted, mut all) = (Bounds::EMPTY, Bounds::EMPTY);
        for item in casters {
            let (center, radius) =
                (turn.transform_point3(item.ball.truncate().as_dvec3()), f64::from(item.ball.w));
            let bounds = Bounds { min: center - radius, max: center + radius };
            all = all.union(bounds);
            if floor.is_none_or(|floor| floor.instance != item.instance) {
                fitted = fitted.union(bounds);
            }
        }
        (fitted.radius() > 0.0).then(|| Shadow {
            from_view: DAffine3::from_translation(-fitted.center().with_z(all.center().z)) * turn,
            lens: Lens { half_size: fitted.size().truncate() * 0.51, perspective: false },
            depth: [-0.51, 0.51].map(|side| side * all.size().z),
        })
    }
}

/// Bits that sort as the numbers do.
fn ordered_bits(number: f32) -> u32 {
    if number.is_sign_negative() { !number.to_bits() } else { number.to_bits() | 1 << 31 }
}
