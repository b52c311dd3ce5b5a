//! 3D scenes: a camera, lights, materials and objects.
//!
//! Positions are in view space, where the eye is the origin and looks along -z. The canvas subtracts
//! the eye's position in `f64`, so a scene far from the world's origin does not jitter in `f32`.

use super::{
    AmbientOcclusion, CheckedMesh, EnvironmentMap, Fog, InstanceArray, LightParams, MarksDraw,
    ScaleSnapshot, ShadedDraw, Solid, TextureSnapshot, Version, VolumeDraw,
};
use crate::model::Deform;
use crate::{AlphaMode, Color, Material, Rect, TextureMap};
use glam::{
    Affine2, Affine3A, DAffine3, DMat4, DVec2, DVec3, DVec4, Mat3A, Mat4, Vec3, Vec3A, Vec4,
};
use glam::{dvec2, vec4};
use glisk_core::recycle;
use std::{ops::Range, sync::Arc};

/// One camera's view of some objects.
#[derive(Clone, Debug, Default)]
pub struct SceneDraw {
    /// The part of the target that it fills.
    pub viewport: Rect,
    /// What the camera sees.
    pub frustum: Frustum,
    /// The width of a pixel in view space: at a distance of 1, if there is perspective.
    pub unit_pixel_size: f64,
    /// From the world to view space.
    pub view: DAffine3,
    /// The near and far planes, if the camera fixes them. Otherwise every object is to be visible.
    pub fixed_depth: Option<[f64; 2]>,
    /// The distance from the eye to the point that the camera looks at.
    pub target_distance: f64,
    /// Whether it holds meshes drawn on the 2D canvas. They are painted in order with no depth test,
    /// and view space is then pixels from the centre of the viewport, with y up.
    pub is_2d: bool,
    /// Whether an opaque background hides all that was in the viewport before.
    pub has_background: bool,
    /// Whether it is drawn for its depth and ids. See [`DrawList::showing_ids`](super::DrawList::showing_ids).
    pub shows_ids: bool,

    /// The world's up direction, for the ambient light.
    pub up: Vec3,
    /// The ambient light from above, in linear RGB.
    pub sky: Vec3,
    /// The ambient light from below, in linear RGB.
    pub ground: Vec3,
    /// The lights. There is always at least one.
    pub lights: Vec<LightParams>,
    /// Whether the first light casts shadows.
    pub has_shadows: bool,
    /// Whether `lights` holds only the default light, because the user has added none.
    pub default_light: bool,
    /// Whether the ambient light is the default too. If both are, objects that are coloured by
    /// value are lit from the eye instead, so that they match their colour bar.
    pub default_ambient: bool,
    /// What physically based materials reflect, in place of the studio.
    pub environment: Option<EnvironmentMap>,
    /// The fog, if there is any.
    pub fog: Option<Fog>,
    /// How crevices are darkened, if they are.
    pub ambient_occlusion: Option<AmbientOcclusion>,

    /// What is drawn, in the order of the calls. The fields below hold the objects' data.
    pub objects: Vec<Object>,
    /// The objects' materials. The first is the default material.
    pub materials: Vec<MaterialParams>,
    /// The placements of solids and meshes.
    pub instances: Vec<Instance>,
    /// The id of each of `instances`. It ends at the last one that is not 0.
    pub ids: Vec<u32>,
    /// See [`Object::Instances`].
    pub instance_arrays: Vec<InstanceArray>,
    /// See [`Object::Lines`].
    pub lines: Vec<Line>,
    /// See [`Object::Deformed`].
    pub deformed: Vec<DeformedMesh>,
    /// The joint matrices of skinned meshes.
    pub joints: Vec<Mat4>,
    /// The morph target weights of morphed meshes.
    pub morph_weights: Vec<f32>,
    /// See [`Object::Marks`]. Each comes with the transform from its stored positions to view
    /// space.
    pub marks: Vec<(MarksDraw, DAffine3)>,
    /// See [`Object::Shaded`]. Each comes with a transform to view space: from the mesh's
    /// coordinates, or in a 2D scene from the shader's clip space.
    pub shaded: Vec<(ShadedDraw, DAffine3)>,
    /// The volumes. They are no objects, because they are drawn together.
    pub volumes: Vec<VolumeDraw>,
}

impl SceneDraw {
    /// The most lights in a scene.
    pub const MAX_LIGHTS: usize = 16;
    /// The index of the default material in `materials`.
    pub const DEFAULT_MATERIAL: usize = 0;

    /// The width of a pixel in view space, at `distance` in front of the eye.
    #[inline(always)]
    pub fn pixel_size(&self, distance: f32) -> f64 {
        self.unit_pixel_size * if self.frustum.perspective { distance.into() } else { 1.0 }
    }

    /// Releases the frame's resources, and keeps the memory.
    pub(super) fn clear(&mut self) {
        self.lights.clear();
        (self.environment, self.fog, self.ambient_occlusion) = (None, None, None);
        recycle(&mut self.objects);
        recycle(&mut self.materials);
        (self.has_background, self.shows_ids) = (false, false);
        recycle(&mut self.instances);
        recycle(&mut self.ids);
        recycle(&mut self.instance_arrays);
        recycle(&mut self.lines);
        recycle(&mut self.deformed);
        recycle(&mut self.joints);
        recycle(&mut self.morph_weights);
        recycle(&mut self.marks);
        recycle(&mut self.shaded);
        self.volumes.clear();
    }
}

/// Something in a scene. Consecutive calls that differ only in placement and colour share one.
/// Each `material` is an index into [`SceneDraw::materials`].
#[derive(Clone, Debug)]
#[allow(missing_docs, reason = "each variant describes its fields")]
pub enum Object {
    /// A built-in solid, at each of a range of [`SceneDraw::instances`].
    Solid { solid: Solid, material: usize, instances: Range<usize> },
    /// A mesh, at each of a range of [`SceneDraw::instances`].
    Mesh { mesh: Arc<Version<CheckedMesh>>, material: usize, instances: Range<usize> },
    /// One of [`SceneDraw::instance_arrays`].
    Instances { index: usize, material: usize },
    /// One of [`SceneDraw::deformed`], at one of [`SceneDraw::instances`].
    Deformed { index: usize, material: usize, instance: usize },
    /// A range of [`SceneDraw::lines`].
    Lines(Range<usize>),
    /// One of [`SceneDraw::marks`].
    Marks { index: usize, material: usize },
    /// One of [`SceneDraw::shaded`].
    Shaded(usize),
}

/// The placement and colour of one copy of a solid or a mesh.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    /// The position of the mesh's origin.
    pub origin: Vec3,
    /// The mesh's x, y and z axes.
    pub axes: [Vec3; 3],
    /// sRGB with straight alpha, 0 to 1.
    pub color: [f32; 4],
}

impl Instance {
    /// The most memory that an instance needs, in the list and in a consumer together.
    pub const MAX_BYTES: usize = 384;

    /// An instance with that transform to view space.
    #[inline(always)]
    pub fn new(to_view: Affine3A, color: [f32; 4]) -> Self {
        // Built as four whole vectors: a CPU stalls when it loads what it just stored in smaller pieces.
        let (Mat3A { x_axis: x, y_axis: y, z_axis: z }, origin) =
            (to_view.matrix3, to_view.translation);
        bytemuck::cast([
            origin.extend(x.x),
            vec4(x.y, x.z, y.x, y.y),
            vec4(y.z, z.x, z.y, z.z),
            color.into(),
        ])
    }

    /// The transform from the mesh's coordinates to view space.
    #[inline(always)]
    pub fn to_view(&self) -> Affine3A {
        // Loading four floats and ignoring the last is one instruction, where three floats are three.
        let floats: &[f32; 16] = bytemuck::cast_ref(self);
        let load = |first: usize| Vec3A::from_vec4(Vec4::from_slice(&floats[first..]));
        Affine3A { matrix3: Mat3A::from_cols(load(3), load(6), load(9)), translation: load(0) }
    }
}

/// A straight line between two points.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Line {
    /// One end.
    pub start: Vec3,
    /// The other end.
    pub end: Vec3,
    /// Its width in device pixels.
    pub width: f32,
    /// sRGB with straight alpha, 0 to 1.
    pub color: [f32; 4],
}

/// A mesh that is morphed, skinned or both. [`Deform::apply`] gives its vertices.
#[derive(Clone, Debug)]
pub struct DeformedMesh {
    /// The mesh in its rest pose.
    pub rest: Arc<Version<CheckedMesh>>,
    /// Its joint influences and morph targets.
    pub deform: Arc<Deform>,
    /// A range of [`SceneDraw::joints`], which is empty if it is not skinned.
    pub joints: Range<usize>,
    /// A range of [`SceneDraw::morph_weights`], which is empty if it is not morphed.
    pub morph_weights: Range<usize>,
}

/// A [`TextureMap`] as it was when drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct MapSnapshot {
    /// The texture.
    pub texture: TextureSnapshot,
    /// Applied to the texture coordinates.
    pub transform: Affine2,
    /// Whether it uses the mesh's second set of texture coordinates.
    pub second_uvs: bool,
}

/// A [`Material`] as it was when drawn. Its colour and opacity are in each [`Instance`] instead.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "as in Material")]
pub struct MaterialParams {
    pub ambient: Color,
    pub specular: Color,
    pub shininess: f32,
    pub emission: Color,
    pub alpha: AlphaMode,
    pub unlit: bool,
    pub two_sided: bool,
    /// Metallic, roughness and transmission.
    pub pbr: Option<[f32; 3]>,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// The base colour, emission, normal, occlusion, metallic-roughness and transmission maps.
    pub maps: [Option<MapSnapshot>; 6],
    /// Colours a mesh by its values.
    pub scale: Option<ScaleSnapshot>,
}

impl MaterialParams {
    /// The index of the base colour texture in `maps`.
    pub const BASE_COLOR_MAP: usize = 0;

    pub(crate) fn new(material: &Material) -> Self {
        /// Metallic and roughness.
        const POLISHED: [f32; 2] = [0.0, 0.05];
        let snapshot = |map: &TextureMap| MapSnapshot {
            texture: (&map.texture).into(),
            transform: map.transform,
            second_uvs: map.second_uvs,
        };
        let maps = [
            material.texture.as_ref(),
            material.emission_map.as_ref(),
            material.normal_map.as_ref(),
            material.occlusion_map.as_ref(),
            material.pbr.as_ref().and_then(|pbr| pbr.map.as_ref()),
            material.transmission_map.as_ref(),
        ];
        let pbr = material.pbr.as_ref().map(|pbr| [pbr.metallic, pbr.roughness]);
        let pbr = pbr.or((material.transmission > 0.0).then_some(POLISHED));
        Self {
            ambient: material.ambient,
            specular: material.specular,
            shininess: material.shininess,
            emission: material.emission,
            alpha: material.alpha,
            unlit: material.unlit,
            two_sided: material.two_sided,
            pbr: pbr.map(|[metallic, roughness]| [metallic, roughness, material.transmission]),
            normal_scale: material.normal_scale,
            occlusion_strength: material.occlusion_strength,
            maps: maps.map(|map| map.map(snapshot)),
            scale: None,
        }
    }

    /// Whether it has any texture map.
    pub fn has_maps(&self) -> bool {
        self.maps.iter().any(Option::is_some)
    }

    /// Whether light passes through it, whatever its alpha.
    pub fn is_glass(&self) -> bool {
        !self.unlit && self.pbr.is_some_and(|[_, _, transmission]| transmission > 0.0)
    }

    /// Whether an object of this material is blended, given whether its own colours are translucent.
    pub fn is_translucent(&self, translucent_colors: bool) -> bool {
        let texture = self.maps[Self::BASE_COLOR_MAP].as_ref().map(|map| &map.texture);
        let colormap = self.scale.as_ref().map(|scale| &scale.colormap);
        match self.alpha {
            _ if self.is_glass() => true,
            AlphaMode::Auto | AlphaMode::Blend => {
                translucent_colors
                    || texture.into_iter().chain(colormap).any(|texture| !texture.data.is_opaque())
            }
            AlphaMode::Opaque | AlphaMode::Mask(_) => false,
        }
    }
}

/// A view frustum, without its near and far planes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frustum {
    /// Half its width and height: at a distance of 1 if it has perspective, else at any distance.
    pub half_size: DVec2,
    /// The middle of that rectangle. It is zero unless the camera has intrinsics.
    pub center: DVec2,
    /// True for a perspective projection, and false for an orthographic one.
    pub perspective: bool,
}

impl Frustum {
    /// The projection matrix, to a clip space that runs from -1 to 1 along every axis.
    pub fn projection(self, [near, far]: [f64; 2]) -> DMat4 {
        use glam::dcamera::rh::proj::opengl::{frustum, orthographic};
        let [min, max] = self.corners().map(|it| it * if self.perspective { near } else { 1.0 });
        let projection = if self.perspective { frustum } else { orthographic };
        projection(min.x, max.x, min.y, max.y, near, far)
    }

    fn corners(self) -> [DVec2; 2] {
        [self.center - self.half_size, self.center + self.half_size]
    }

    /// The `half_size` of the least symmetric frustum that holds this one.
    pub fn extent(self) -> DVec2 {
        self.half_size + self.center.abs()
    }

    /// The planes of its four sides, which are positive outside it.
    pub(crate) fn sides(self) -> [DVec4; 4] {
        let [min, max] = self.corners();
        let edges =
            [(-DVec2::X, -min.x), (DVec2::X, max.x), (-DVec2::Y, -min.y), (DVec2::Y, max.y)];
        edges.map(|(normal, edge)| match self.perspective {
            true => normal.extend(edge).extend(0.0),
            false => normal.extend(0.0).extend(-edge),
        })
    }

    /// The pixel of `viewport` at which a point of view space appears. `None` if it is behind the eye.
    pub fn project(self, point: DVec3, viewport: Rect) -> Option<DVec2> {
        let distance = if self.perspective { -point.z } else { 1.0 };
        let unit = (point.truncate() / distance - self.center) / self.half_size * dvec2(1.0, -1.0);
        (distance > 0.0 && unit.is_finite())
            .then(|| viewport.center() + unit * viewport.size() / 2.0)
    }
}
