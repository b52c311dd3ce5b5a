//! Turns a scene's objects into items, each in a group.

use super::cull::{Culler, ItemBounds, MAX_COORDINATE, MeshBox};
use super::group::{Geometry, Group, GroupKey, InstanceSource};
use super::prepared::{SceneData, Sphere};
use super::skin::SkinCache;
use super::{lod, marks, survey};
use crate::ArrayPolicy;
use glam::{Affine3A, Mat3A, Vec3A, Vec3Swizzles, Vec4};
use glisk_core::{check_memory, recycle, reserve};
use glisk_paint::list::{
    CheckedMesh, DeformedMesh, Detail, Instance, MeshPool, Object, Prototype, SceneDraw, Solid,
    SolidMeshes, Version,
};
use glisk_paint::{Blend, Bounds, Result};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

/// One thing to draw: the unit of culling and sorting.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    /// The centre and radius of its bounding sphere, in view space. Unused for a whole array of
    /// instances.
    pub sphere: Vec4,
    /// How far it extends from its centre along the line of sight.
    pub half_depth: f32,
    pub group: u32,
    /// The index of its instance, sphere or line. Unused for other geometry.
    pub index: u32,
    /// Its place in the order of the calls.
    pub order: u32,
}

/// The index of a group, and the bounding box of its mesh.
#[derive(Clone, Copy)]
struct GroupRef {
    index: u32,
    mesh_box: MeshBox,
}

/// Consecutive instances.
#[derive(Clone, Copy)]
struct Run<'a> {
    instances: &'a [Instance],
    /// The index of the first: among the scene's, or if `expanded` among those from arrays.
    first: usize,
    expanded: bool,
}

impl<'a> Run<'a> {
    fn of(scene: &'a SceneDraw, range: Range<usize>) -> Self {
        Self { first: range.start, instances: &scene.instances[range], expanded: false }
    }
}

/// The caches and working memory of gathering.
#[derive(Default)]
pub(super) struct Gatherer {
    /// The result: the items that are visible, or all of them if the scene has shadows.
    pub items: Vec<Item>,
    groups_by_key: FxHashMap<GroupKey, GroupRef>,
    solids: SolidMeshes,
    skins: SkinCache,
    posed_meshes: MeshPool,
}

impl Gatherer {
    /// Sets `items`, and adds their groups to `data`. `floats` is the list's. An object that fails
    /// is left out, and the first error is returned.
    pub fn gather(
        &mut self,
        scene: &SceneDraw,
        floats: &[f32],
        policy: ArrayPolicy,
        data: &mut SceneData,
    ) -> Result<()> {
        let Self { items, groups_by_key, solids, skins, posed_meshes } = self;
        items.clear();
        groups_by_key.clear();
        // The list may take twice the size of its instances, and the rest is for their items and a
        // sorted copy. The canvas has checked each call, but not their sum.
        let bytes_each = Instance::MAX_BYTES - 2 * size_of::<Instance>();
        let in_arrays: usize = scene.instance_arrays.iter().map(|array| array.count).sum();
        check_memory("scene: instances", scene.instances.len() + in_arrays, bytes_each)?;
        let mut sink =
            ItemSink { scene, culler: Culler::new(scene), data, items, groups_by_key, last: None };
        let mut result = Ok(());
        for object in &scene.objects {
            match *object {
                Object::Solid { solid, material, ref instances } => {
                    sink.add_solids(solids, solid, material, Run::of(scene, instances.clone()))
                }
                Object::Mesh { ref mesh, material, ref instances } => {
                    let run = Run::of(scene, instances.clone());
                    sink.add_instances(run, material, mesh.revision, &|| mesh.clone())
                }
                Object::Instances { index, material } => {
                    result = result.and(sink.add_array(solids, index, material, floats, policy))
                }
                Object::Deformed { index, material, instance } => {
                    let deformed = &scene.deformed[index];
                    result = result.and(sink.add_deformed(
                        skins,
                        posed_meshes,
                        deformed,
                        material,
                        instance,
                    ))
                }
                Object::Lines(ref lines) => lines.clone().for_each(|index| sink.add_line(index)),
                Object::Marks { index, material } => sink.add_marks(index, material),
                Object::Shaded(index) => sink.add_shaded(index),
            }
        }
        sink.add_volumes();
        result
    }

    pub fn end_frame(&mut self) {
        recycle(&mut self.items);
        self.posed_meshes.reset();
        self.skins.sweep();
    }
}

/// Adds the items of one scene.
struct ItemSink<'a> {
    scene: &'a SceneDraw,
    culler: Culler,
    data: &'a mut SceneData,
    items: &'a mut Vec<Item>,
    groups_by_key: &'a mut FxHashMap<GroupKey, GroupRef>,
    /// The group of the last item, which is usually that of the next.
    last: Option<(GroupKey, GroupRef)>,
}

impl ItemSink<'_> {
    fn add_solids(&mut self, meshes: &mut SolidMeshes, solid: Solid, material: usize, run: Run) {
        if !solid.is_round() {
            let mesh = meshes.get(solid, |_| Detail::FINEST);
            return self.add_instances(run, material, mesh.revision(), &|| mesh.current());
        }
        let (scene, culler) = (self.scene, self.culler);
        let may_be_impostors = solid == Solid::Sphere && !scene.materials[material].has_maps();
        for (first, instance) in (run.first..).zip(run.instances) {
            let to_view = instance.to_view();
            if may_be_impostors && let Some(radius) = uniform_scale(to_view.matrix3) {
                self.add_sphere(instance, radius, material);
                continue;
            }
            let pixels = lod::pixels_per_unit(scene, &culler, solid, to_view);
            let mesh = meshes.get(solid, |radius| lod::detail(pixels * radius));
            let one = Run { instances: std::slice::from_ref(instance), first, ..run };
            self.add_instances(one, material, mesh.revision(), &|| mesh.current());
        }
    }

    /// Adds the scene's array at `index`: as one item if it can be, and otherwise as an item for
    /// each instance.
    #[inline(never)]
    fn add_array(
        &mut self,
        meshes: &mut SolidMeshes,
        index: usize,
        material: usize,
        floats: &[f32],
        policy: ArrayPolicy,
    ) -> Result<()> {
        /// This many instances are still in the cache when their items are made.
        const BLOCK: usize = 512;
        let (scene, array) = (self.scene, &self.scene.instance_arrays[index]);
        let reader = array.read(floats);
        if let Some((group, casters)) =
            survey::as_one_group(scene, meshes, index, material, &reader, policy)
        {
            let (group, order) = (self.add_group(group), self.items.len() as u32);
            self.items.push(Item { sphere: Vec4::ZERO, half_depth: 0.0, group, index: 0, order });
            self.data.array_casters = self.data.array_casters.union(casters);
            return Ok(());
        }
        reserve("scene: instances", &mut self.data.expanded_instances, array.count)?;
        let mut expanded = std::mem::take(&mut self.data.expanded_instances);
        for start in (0..array.count).step_by(BLOCK) {
            let first = expanded.len();
            reader.for_each(start..array.count.min(start + BLOCK), |to_view, color| {
                expanded.push(Instance::new(to_view, color))
            });
            let run = Run { instances: &expanded[first..], first, expanded: true };
            match &array.prototype {
                Prototype::Solid(solid) => self.add_solids(meshes, *solid, material, run),
                Prototype::Mesh(mesh) => {
                    self.add_instances(run, material, mesh.revision, &|| mesh.clone())
                }
            }
        }
        self.data.expanded_instances = expanded;
        Ok(())
    }

    /// Adds some instances, as copies of the mesh that has that `revision`. Calling
    /// `mesh` may take a lock, so it is called only for a new group.
    fn add_instances(
        &mut self,
        Run { instances, first, expanded }: Run,
        material: usize,
        revision: usize,
        mesh: &dyn Fn() -> Arc<Version<CheckedMesh>>,
    ) {
        let source = if expanded { InstanceSource::Expanded } else { InstanceSource::Scene };
        for (index, instance) in (first..).zip(instances) {
            let key = GroupKey { expanded, ..GroupKey::for_instance(instance, revision, material) };
            let group = self.group(key, || Geometry::Mesh { mesh: mesh(), joints: 0..0, source });
            self.add_item(group.index, index, group.mesh_box.bounds(instance.to_view()));
        }
    }

    #[inline(always)]
    fn add_sphere(&mut self, instance: &Instance, radius: f32, material: usize) {
        let (center, color) = (instance.to_view().translation, instance.color);
        let key = GroupKey::new(GroupKey::SPHERES, material, color);
        let (group, index) = (self.group(key, || Geometry::Spheres).index, self.data.spheres.len());
        if radius > 0.0
            && self.add_item(group, index, ItemBounds { center, radius, half_depth: radius })
        {
            self.data.spheres.push(Sphere { center: center.into(), radius, color });
        }
    }

    #[inline(always)]
    fn add_line(&mut self, index: usize) {
        let (line, material) = (&self.scene.lines[index], SceneDraw::DEFAULT_MATERIAL);
        let (start, end) = (Vec3A::from(line.start), Vec3A::from(line.end));
        let (center, half) = ((start + end) / 2.0, (end - start) / 2.0);
        let margin = (f64::from(line.width) * self.scene.pixel_size(-center.z)).abs() as f32;
        let key = GroupKey::new(GroupKey::LINES, material, line.color);
        let group = self.group(key, || Geometry::Lines).index;
        self.add_item(
            group,
            index,
            ItemBounds { center, radius: half.length() + margin, half_depth: half.z.abs() },
        );
    }

    /// Skins the mesh on the GPU if it can be, and otherwise deforms a copy of it here.
    #[inline(never)]
    fn add_deformed(
        &mut self,
        skins: &mut SkinCache,
        posed_meshes: &mut MeshPool,
        deformed: &DeformedMesh,
        material: usize,
        instance: usize,
    ) -> Result<()> {
        let joints = &self.scene.joints[deformed.joints.clone()];
        let weights = &self.scene.morph_weights[deformed.morph_weights.clone()];
        let Some(partitions) = weights.is_empty().then(|| skins.partitions(deformed)).flatten()
        else {
            let (posed, checked) = posed_meshes
                .next(|posed| deformed.deform.apply(deformed.rest.data(), weights, joints, posed));
            return checked.map(|()| {
                let run = Run::of(self.scene, instance..instance + 1);
                self.add_instances(run, material, posed.revision(), &|| posed.current())
            });
        };
        for partition in partitions {
            // Each pose is a group of its own, because no other item has its joints.
            let (joints, bounds) = partition.pose(joints, &mut self.data.joints);
            let placement = &self.scene.instances[instance];
            let key = GroupKey::for_instance(placement, partition.mesh.revision(), material);
            let geometry = Geometry::Mesh {
                mesh: partition.mesh.current(),
                joints,
                source: InstanceSource::Scene,
            };
            let group = self.add_group(Group::for_key(self.scene, key, geometry));
            self.add_item(group, instance, MeshBox::new(bounds).bounds(placement.to_view()));
        }
        Ok(())
    }

    /// All the marks of one call are one item.
    fn add_marks(&mut self, index: usize, material: usize) {
        let (draw, to_view) = &self.scene.marks[index];
        let Some(bounds) = marks::bounds(self.scene, draw, *to_view) else { return };
        let translucent =
            self.scene.materials[material].is_translucent(draw.has_translucent_colors());
        let geometry = Geometry::Marks { index, sorted: None, are_solid: draw.kind.is_solid() };
        let group = self.add_group(Group::new(geometry, material, translucent));
        self.add_item(group, 0, bounds);
    }

    fn add_shaded(&mut self, index: usize) {
        let (draw, to_view) = &self.scene.shaded[index];
        let translucent = self.scene.is_2d || draw.params.blend.is_some() || !draw.depth_test;
        let additive = draw.params.blend == Some(Blend::Add);
        let geometry = Geometry::Shaded { index, depth_test: draw.depth_test, additive };
        let group = self.add_group(Group::new(geometry, SceneDraw::DEFAULT_MATERIAL, translucent));
        // The shader may move vertices anywhere, so the mesh is never culled and gets room in depth.
        let bounds = draw.mesh.bounds.transformed(*to_view);
        let half_depth = (bounds.radius() * 4.0).max(bounds.center().length()) as f32;
        let center = bounds.center().as_vec3a();
        self.add_item(group, 0, ItemBounds { center, radius: MAX_COORDINATE / 2.0, half_depth });
    }

    /// Adds the volumes' group, which must be the last.
    fn add_volumes(&mut self) {
        if self.scene.volumes.is_empty() {
            return;
        }
        let mut group = Group::new(Geometry::Volumes, SceneDraw::DEFAULT_MATERIAL, true);
        for volume in &self.scene.volumes {
            let bounds = MeshBox::new(Bounds::around(volume.corners())).bounds(Affine3A::IDENTITY);
            _ = bounds.is_valid() && self.culler.test(bounds, &mut group);
        }
        self.add_group(group);
    }

    /// The group for `key`. If there is none yet, it is made with that `geometry`.
    #[inline(always)]
    fn group(&mut self, key: GroupKey, geometry: impl FnOnce() -> Geometry) -> GroupRef {
        match self.last {
            Some((last, group)) if last == key => group,
            _ => self.find_group(key, geometry),
        }
    }

    #[inline(never)]
    fn find_group(&mut self, key: GroupKey, geometry: impl FnOnce() -> Geometry) -> GroupRef {
        let group = self.groups_by_key.get(&key).copied().unwrap_or_else(|| {
            let geometry = geometry();
            let bounds = if let Geometry::Mesh { mesh, .. } = &geometry {
                mesh.bounds
            } else {
                Bounds::EMPTY
            };
            let index = self.add_group(Group::for_key(self.scene, key, geometry));
            let group = GroupRef { index, mesh_box: MeshBox::new(bounds) };
            self.groups_by_key.insert(key, group);
            group
        });
        self.last = Some((key, group));
        group
    }

    fn add_group(&mut self, group: Group) -> u32 {
        self.data.groups.push(group);
        self.data.groups.len() as u32 - 1
    }

    /// Returns false if the item is culled. Nothing is culled in a scene with shadows, since an item
    /// that is out of view can cast one.
    #[inline(always)]
    fn add_item(&mut self, group: u32, index: usize, bounds: ItemBounds) -> bool {
        let is_kept = bounds.is_valid()
            && (self.culler.test(bounds, &mut self.data.groups[group as usize])
                || self.scene.has_shadows);
        if is_kept {
            let (sphere, order) = (bounds.center.extend(bounds.radius), self.items.len() as u32);
            let (half_depth, index) = (bounds.half_depth, index as u32);
            self.items.push(Item { sphere, half_depth, group, index, order });
        }
        is_kept
    }
}

/// The factor by which a transform scales, if it keeps spheres round.
#[inline(always)]
fn uniform_scale(axes: Mat3A) -> Option<f32> {
    // With a lane for each axis: its squared length, and its dot product with the next.
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = axes.transpose();
    let (squares, dots) = (x * x + y * y + z * z, x * x.yzx() + y * y.yzx() + z * z.yzx());
    let errors = (squares - squares.xxx()).abs().max(dots.abs());
    errors.cmple(squares.xxx() * 1e-4).all().then(|| squares.x.sqrt())
}
