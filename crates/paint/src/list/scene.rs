//! A 3D scene as plain data. Positions are in view space: the eye is the origin and looks along
//! -z. Taking the eye's position off in `f64` is what keeps far-flung scenes from jittering.

use super::{CheckedMesh, MarksDraw, ScaleUse, ShadedDraw, TextureUse, Version};
use crate::{AlphaMode, Color, Rect};
use glam::{Affine2, Affine3A, DAffine3, DMat4, DVec2, DVec3, Mat3A, Vec3, dvec2, vec4};
use std::{ops::Range, sync::Arc};

/// One placed copy of a mesh. A sphere uses `origin`, and the first of `axes` as its radius.
#[repr(C)]
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Instance {
    /// Where the mesh's origin goes.
    pub origin: Vec3,
    /// Where its x, y and z go.
    pub axes: [Vec3; 3],
    /// Straight sRGB, 0 to 1.
    pub color: [f32; 4],
}

impl Instance {
    #[inline(always)]
    pub(crate) fn new(placed: Affine3A, color: [f32; 4]) -> Self {
        // Built as four whole vectors: a CPU stalls when it copies what it stored in smaller pieces.
        let (Mat3A { x_axis: x, y_axis: y, z_axis: z }, origin) =
            (placed.matrix3, placed.translation);
        bytemuck::cast([
            origin.extend(x.x),
            vec4(x.y, x.z, y.x, y.y),
            vec4(y.z, z.x, z.y, z.z),
            color.into(),
        ])
    }
}

/// The three rows of a joint's matrix.
pub type Joint = [[f32; 4]; 3];

/// A texture of a [`Look`].
#[derive(Clone, Debug, PartialEq)]
pub struct MapUse {
    /// The picture.
    pub texture: TextureUse,
    /// Applied to the coordinates first.
    pub transform: Affine2,
    /// Whether it reads the second set of coordinates.
    pub second_uvs: bool,
}

/// A [`Material`](crate::Material) as it was when drawn, less the colour that instances carry.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "as in Material")]
pub struct Look {
    pub ambient: Color,
    pub specular: Color,
    pub shininess: f32,
    pub emission: Color,
    pub alpha: AlphaMode,
    pub unlit: bool,
    pub two_sided: bool,
    /// Metallic and roughness.
    pub pbr: Option<[f32; 2]>,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// Colour, emission, normal, occlusion and metallic-roughness.
    pub maps: [Option<MapUse>; 5],
    /// Colours a mesh's values.
    pub scale: Option<ScaleUse>,
}

/// What the instances of a [`Group`] are.
#[derive(Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would be an allocation in every frame")]
pub enum Subject {
    /// Copies of a mesh.
    Mesh(Arc<Version<CheckedMesh>>),
    /// Spheres, traced exactly on one quad each.
    Spheres,
    /// Lines from `origin` to the first of `axes`. The second starts with the width in pixels.
    Lines,
    /// A bulk call, whose coordinates the transform takes to view space.
    Marks(MarksDraw, DAffine3),
    /// A draw with a user's shader, and the transform to view space: from the mesh's coordinates,
    /// or in a flat scene from clip space.
    Shaded(ShadedDraw, DAffine3),
}

/// Things that one draw call can show.
#[derive(Debug)]
pub struct Group {
    /// What they are.
    pub subject: Subject,
    /// An index into [`SceneData::looks`].
    pub look: usize,
    /// Whether they blend, after the opaque ones and from far to near.
    pub translucent: bool,
    /// Whether their transforms turn them inside out.
    pub mirrored: bool,
    /// Whether their back faces are sure to be hidden.
    pub hidden_backs: bool,
    /// The part of [`SceneData::joints`] that bends its mesh, if any. The mesh's two attributes are
    /// then each vertex's joints, counted within that part, and their weights.
    pub joints: Range<usize>,
    /// The greatest of their radii over their distances: how large any looks, in radians.
    pub angle: f32,
    /// The least and greatest distance in front of the eye.
    pub depth: [f32; 2],
}

/// A light in view space.
#[derive(Clone, Copy, Debug)]
pub struct LightUse {
    /// Its position and 1, or the direction towards it and 0.
    pub place: [f32; 4],
    /// Linear light, and the inverse of the distance at which that halves.
    pub power: [f32; 4],
}

/// The view from the light that casts a shadow, which is the scene's first.
#[derive(Clone, Copy, Debug)]
pub struct Shadow {
    /// From view space to the light's own.
    pub from_view: DAffine3,
    /// What the shadow map covers.
    pub lens: Lens,
    /// Its near and far planes.
    pub depth: [f64; 2],
}

/// How view space reaches a viewport.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lens {
    /// Half the width and height seen: at distance 1 if `perspective`, else at any distance.
    pub half_size: DVec2,
    /// Whether far things look smaller.
    pub perspective: bool,
}

impl Lens {
    /// The matrix from view space to GL's clip space.
    pub fn projection(self, [near, far]: [f64; 2]) -> DMat4 {
        use glam::dcamera::rh::proj::opengl::{frustum, orthographic};
        let DVec2 { x, y } = self.half_size * if self.perspective { near } else { 1.0 };
        (if self.perspective { frustum } else { orthographic })(-x, x, -y, y, near, far)
    }

    /// Where a point shows in `viewport`, unless it is behind the eye.
    pub fn project(self, point: DVec3, viewport: Rect) -> Option<DVec2> {
        let distance = if self.perspective { -point.z } else { 1.0 };
        let unit = dvec2(point.x, -point.y) / (self.half_size * distance);
        (distance > 0.0 && unit.is_finite())
            .then(|| viewport.center() + unit * viewport.size() / 2.0)
    }
}

/// One camera's view of some objects.
#[derive(Debug, Default)]
pub struct SceneData {
    /// Where it shows.
    pub viewport: Rect,
    /// The projection.
    pub lens: Lens,
    /// From the world to view space, for user shaders.
    pub view: DAffine3,
    /// Near and far planes that hold everything. Empty scenes have near beyond far.
    pub depth: [f64; 2],
    /// Meshes on the 2D canvas: painted in order, in pixels from the viewport's middle.
    pub flat: bool,
    /// The world's up, for the ambient light.
    pub up: Vec3,
    /// Ambient light from above, linear.
    pub sky: Vec3,
    /// Ambient light from below, linear.
    pub ground: Vec3,
    /// The lights.
    pub lights: Vec<LightUse>,
    /// Whether the user has set no light, ambient or other.
    pub default_lighting: bool,
    /// The first light's shadow.
    pub shadow: Option<Shadow>,
    /// The materials.
    pub looks: Vec<Look>,
    /// What is drawn.
    pub groups: Vec<Group>,
    /// Every object, in drawing order.
    pub instances: Vec<Instance>,
    /// The poses of skinned meshes.
    pub joints: Vec<Joint>,
    /// The draw calls: a group and some of `instances`.
    pub draws: Vec<(usize, Range<usize>)>,
    pub(crate) recording: crate::scene::Recording,
}

impl SceneData {
    /// The most lights in a scene.
    pub const MAX_LIGHTS: usize = 16;
    /// The most joints in a group. ES 2.0 promises a vertex shader only 128 vectors of uniforms.
    pub const MAX_JOINTS: usize = 36;
}
