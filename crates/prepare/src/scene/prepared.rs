//! A prepared scene: draw calls in order, and the data for each.

use super::fit::Shadow;
use super::group::{Geometry, Group, InstanceSource};
use super::order::UnorderedRegion;
use crate::span::Span;
use glam::{DAffine3, Vec3};
use glisk_core::recycle;
use glisk_paint::Bounds;
use glisk_paint::list::{
    CheckedMesh, DrawList, Instance, InstanceArray, Line, MarksDraw, SceneDraw, ShadedDraw, Version,
};

/// The three rows of a joint's affine transform.
pub type JointMatrix = [[f32; 4]; 3];

/// A sphere in view space, to be drawn as an impostor: ray-traced on one quad or point sprite.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Sphere {
    /// Its centre.
    pub center: Vec3,
    /// Its radius.
    pub radius: f32,
    /// sRGB with straight alpha, 0 to 1.
    pub color: [f32; 4],
}

/// What preparing a scene produces.
#[derive(Default)]
pub(super) struct SceneData {
    /// The scene's index in the list.
    pub scene_index: usize,
    pub depth: [f64; 2],
    pub shadow: Option<Shadow>,
    pub sorted_by_depth: bool,
    pub meets_volumes: bool,
    pub unordered: Option<UnorderedRegion>,
    pub groups: Vec<Group>,
    /// Each draw's group, and its range of instances, spheres or lines.
    pub draws: Vec<(usize, Span)>,
    /// The spheres, in the order of the calls.
    pub spheres: Vec<Sphere>,
    /// The instances of the arrays that are not drawn as they are.
    pub expanded_instances: Vec<Instance>,
    /// The bounds of the other arrays, in the view of the light that casts shadows.
    pub array_casters: Bounds,
    /// The data of the draws whose order differs from that of the calls.
    pub sorted_instances: Vec<Instance>,
    pub sorted_spheres: Vec<Sphere>,
    pub sorted_lines: Vec<Line>,
    pub joints: Vec<JointMatrix>,
    /// Copies of the marks that had to be sorted. Their attributes are in `sorted_floats`.
    pub sorted_marks: Vec<MarksDraw>,
    pub sorted_floats: Vec<f32>,
}

impl SceneData {
    pub fn clear(&mut self) {
        recycle(&mut self.groups);
        recycle(&mut self.draws);
        recycle(&mut self.spheres);
        recycle(&mut self.expanded_instances);
        self.array_casters = Bounds::EMPTY;
        recycle(&mut self.sorted_instances);
        recycle(&mut self.sorted_spheres);
        recycle(&mut self.sorted_lines);
        recycle(&mut self.joints);
        recycle(&mut self.sorted_marks);
        recycle(&mut self.sorted_floats);
    }
}

/// A scene that is ready to draw. It dereferences to its description, for the camera and the lights.
#[derive(Clone, Copy)]
pub struct PreparedScene<'a> {
    description: &'a SceneDraw,
    data: &'a SceneData,
    floats: &'a [f32],
    /// The distances to the near and far planes. Near is beyond far if there is nothing to see.
    pub depth: [f64; 2],
    /// The view from the first light, if that casts shadows and there is anything to cast them.
    pub shadow: Option<&'a Shadow>,
}

/// Consecutive items of one group, which are drawn with the same state.
#[derive(Clone, Copy)]
pub struct Draw<'a> {
    /// The state that it needs.
    pub group: &'a Group,
    /// What it draws.
    pub drawable: Drawable<'a>,
}

/// What a [`Draw`] draws, in view space.
#[derive(Clone, Copy)]
pub enum Drawable<'a> {
    /// Copies of a mesh.
    Mesh(MeshInstances<'a>),
    /// Sphere impostors.
    Spheres(&'a [Sphere]),
    /// Lines.
    Lines(&'a [Line]),
    /// Marks from arrays.
    Marks {
        /// The marks.
        marks: &'a MarksDraw,
        /// The array that their attribute streams' ranges refer to.
        floats: &'a [f32],
        /// From their positions to view space.
        to_view: &'a DAffine3,
    },
    /// A mesh with a user's shader, as in [`SceneDraw::shaded`].
    Shaded(&'a ShadedDraw, &'a DAffine3),
}

/// Copies of a mesh.
#[derive(Clone, Copy)]
pub struct MeshInstances<'a> {
    /// The mesh.
    pub mesh: &'a Version<CheckedMesh>,
    /// Where the copies go. With an `array`, this is only its [`shared`](InstanceArray::shared).
    pub instances: &'a [Instance],
    /// The copies, if they are drawn straight from an array. Its small arrays are in the list.
    pub array: Option<&'a InstanceArray>,
    /// Empty unless it is a partition of a skinned mesh. The mesh's first two
    /// [`attributes`](glisk_paint::MeshData::attributes) are then each vertex's indices into these
    /// joints, and their weights.
    pub joints: &'a [JointMatrix],
}

impl<'a> PreparedScene<'a> {
    pub(super) fn new(list: &'a DrawList, data: &'a SceneData) -> Self {
        let (description, floats) = (&list.scenes[data.scene_index], &list.floats[..]);
        Self { description, data, floats, depth: data.depth, shadow: data.shadow.as_ref() }
    }

    /// Whether its translucent items are apart in depth, and so come in order from far to near.
    pub fn is_sorted_by_depth(self) -> bool {
        self.data.sorted_by_depth
    }

    /// Where the order of [`draws`](Self::draws) is not enough to blend translucent things.
    pub fn unordered_region(self) -> Option<UnorderedRegion> {
        self.data.unordered
    }

    /// The draws in order: opaque groups, translucent ones from far to near, and last those with no
    /// depth test. A 2D scene's are in the order of the calls.
    pub fn draws(self) -> impl ExactSizeIterator<Item = Draw<'a>> + DoubleEndedIterator + Clone {
        let Self { description: scene, data, .. } = self;
        data.draws.iter().map(move |(group, span)| {
            let group = &data.groups[*group];
            let drawable = match &group.geometry {
                Geometry::Mesh { mesh, joints, source } => Drawable::Mesh(MeshInstances {
                    mesh,
                    instances: span.of(
                        source.instances(scene, &data.expanded_instances),
                        &data.sorted_instances,
                    ),
                    array: match *source {
                        InstanceSource::Array(index) => {
                            Some(&scene.instance_arrays[index as usize])
                        }
                        _ => None,
                    },
                    joints: &data.joints[joints.clone()],
                }),
                Geometry::Spheres => {
                    Drawable::Spheres(span.of(&data.spheres, &data.sorted_spheres))
                }
                Geometry::Lines => Drawable::Lines(span.of(&scene.lines, &data.sorted_lines)),
                Geometry::Marks { index, sorted, .. } => {
                    let (marks, to_view) = &scene.marks[*index];
                    let (marks, floats) = match sorted {
                        Some(sorted) => (&data.sorted_marks[*sorted], &data.sorted_floats[..]),
                        None => (marks, self.floats),
                    };
                    Drawable::Marks { marks, floats, to_view }
                }
                Geometry::Shaded { index, .. } => {
                    let (draw, to_view) = &scene.shaded[*index];
                    Drawable::Shaded(draw, to_view)
                }
                Geometry::Volumes => unreachable!("it has no items"),
            };
            Draw { group, drawable }
        })
    }

    /// Whether lighting `group` at its vertices looks the same as lighting each pixel, which costs
    /// far more.
    pub fn can_light_vertices(&self, group: &Group) -> bool {
        group.can_light_vertices(self.description, self.shadow.is_some())
    }

    /// Whether anything may be inside a volume or in front of one, or volumes may be in each other.
    pub fn meets_volumes(&self) -> bool {
        self.data.meets_volumes
    }

    /// The least and greatest distance of the volumes that may be in view, if there are any.
    pub fn volume_depth(&self) -> Option<[f64; 2]> {
        let group = self.data.groups.last().filter(|it| matches!(it.geometry, Geometry::Volumes));
        group.filter(|group| group.is_visible()).map(|group| group.depth.map(f64::from))
    }

    /// Whether anything in it, visible or not, is made of triangles.
    pub fn has_triangles(&self) -> bool {
        self.data.groups.iter().any(Group::has_triangles)
    }
}

impl std::ops::Deref for PreparedScene<'_> {
    type Target = SceneDraw;

    fn deref(&self) -> &SceneDraw {
        self.description
    }
}
