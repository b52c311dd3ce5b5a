//! 3D scenes: a camera's view of solids, meshes and marks, drawn in order among the 2D calls.

mod atmosphere;
mod instances;
mod light;
mod object;
mod pick;
mod record;
mod solids;
mod source;
mod wireframe;

pub use atmosphere::OcclusionCall;
pub use light::Light;
pub use object::ObjectCall;
pub use solids::Vertices;

use crate::list::{Action, Command, Frustum, MaterialParams, SceneDraw};
use crate::{
    Camera, Canvas, Color, Gradient, Material, Mesh, MeshData, Point, Quaternion, Rect, Scalar,
    Texture, Transform3, xyz,
};
use glam::{DAffine2, DAffine3, DVec3};

/// A scene and its current transform, for [`Canvas::resume_scene`].
#[derive(Clone, Copy, Debug)]
pub struct SceneId {
    pub(crate) list_number: u64,
    pub(crate) index: usize,
    /// The transform from the user's coordinates to view space.
    pub(crate) to_view: DAffine3,
}

/// A 3D scene to draw in. Nearer objects hide farther ones, in whatever order they are drawn. The
/// whole scene paints over earlier 2D calls.
///
/// ```
/// # use glisk_paint::*;
/// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
/// let mut scene = canvas.scene(Camera::default());
/// scene.grid(10, 1);
/// scene.sphere([0, 1, 0], 1).color(Color::TOMATO);
/// scene.scope().translate([2, 0, 0]).rotate_y(0.5).cube([0.0, 0.5, 0.0], 1);
/// ```
pub struct Scene<'a> {
    pub(crate) canvas: &'a mut Canvas,
    pub(crate) id: SceneId,
}

/// Converts a 2D transform to a 3D one that maps every z to 0.
pub(crate) fn affine_to_3d(transform: DAffine2) -> DAffine3 {
    let DAffine2 { matrix2, translation } = transform;
    DAffine3::from_cols(
        matrix2.x_axis.extend(0.0),
        matrix2.y_axis.extend(0.0),
        DVec3::ZERO,
        translation.extend(0.0),
    )
}

impl Canvas {
    /// Starts a 3D scene, seen through `camera`. The canvas's 2D transform moves and scales the
    /// viewport, but does not rotate it.
    pub fn scene(&mut self, camera: Camera) -> Scene<'_> {
        let viewport = camera.viewport.unwrap_or(self.area()).transformed(self.state.transform);
        let valid = self.check(camera.validate()).is_some();
        let view = if valid { camera.view() } else { DAffine3::NAN };
        let index = self.checkpoint().add_scene(viewport, camera.frustum(viewport.size()), false);
        let scene = &mut self.list.scenes[index];
        (scene.view, scene.up) = (view, (view.matrix3 * camera.up.normalize()).as_vec3());
        (scene.fixed_depth, scene.target_distance) =
            (camera.depth, camera.eye.distance(camera.target));
        Scene { id: SceneId { list_number: self.list_number, index, to_view: view }, canvas: self }
    }

    /// Continues a scene, for a caller that cannot keep the [`Scene`] borrowed. Returns `None` if
    /// the scene has already been rendered.
    #[doc(hidden)]
    pub fn resume_scene(&mut self, id: SceneId) -> Option<Scene<'_>> {
        let canvas = self.with_list(id.list_number)?;
        (id.index < canvas.scene_count).then_some(Scene { canvas, id })
    }

    /// Draws `mesh` in 2D, unlit, in the canvas's coordinates and ignoring z. Use
    /// [`color_by`](ObjectCall::color_by) to show values on an arbitrary triangle mesh or grid.
    pub fn mesh<'a>(&'a mut self, mesh: &'a Mesh) -> ObjectCall<'a> {
        let id = self.checkpoint().scene_2d();
        let mut call = ObjectCall::new(self, id, source::Source::Mesh(mesh), DAffine3::IDENTITY);
        call.unlit();
        call
    }

    /// Returns the scene for meshes on the 2D canvas. Consecutive meshes share one.
    pub(crate) fn scene_2d(&mut self) -> SceneId {
        let viewport = Rect::between([0, 0], self.state.target_size);
        let frustum = Frustum { half_size: viewport.size() / 2.0, ..Frustum::default() };
        let index = match self.last_command_here().map(|command| command.action.clone()) {
            Some(Action::Scene(index)) if self.list.scenes[index].is_2d => index,
            _ => self.add_scene(viewport, frustum, true),
        };
        let centered = DAffine2::from_scale([1.0, -1.0].into())
            * DAffine2::from_translation(-viewport.center());
        let to_view = affine_to_3d(centered * self.state.transform);
        SceneId { list_number: self.list_number, index, to_view }
    }

    /// Starts a scene with the default lights and material, and returns its index.
    fn add_scene(&mut self, viewport: Rect, frustum: Frustum, is_2d: bool) -> usize {
        let index = self.scene_count;
        self.scene_count += 1;
        if index == self.list.scenes.len() {
            self.list.scenes.push(SceneDraw::default());
        }
        let scene = &mut self.list.scenes[index];
        (scene.viewport, scene.frustum, scene.is_2d, scene.fixed_depth) =
            (viewport, frustum, is_2d, None);
        scene.unit_pixel_size = 2.0 * frustum.half_size.y / viewport.height();
        scene.materials.push(MaterialParams::new(&Material::default()));
        scene.set_default_lighting();
        self.add_command(Action::Scene(index));
        index
    }
}

impl Scene<'_> {
    /// Returns an id for this scene and its current transform.
    #[doc(hidden)]
    pub fn id(&self) -> SceneId {
        self.id
    }

    /// Returns the scene's canvas. Anything drawn on it paints over the whole scene.
    pub fn canvas(&mut self) -> &mut Canvas {
        self.canvas.pause_overflow(true);
        self.canvas
    }

    /// Starts a scope in the same scene. Transforms applied to the scope do not affect `self`.
    pub fn scope(&mut self) -> Scene<'_> {
        Scene { canvas: self.canvas, id: self.id }
    }

    /// Moves the origin by `offset`, in the current coordinates.
    pub fn translate(&mut self, offset: impl Point<3>) -> &mut Self {
        self.transform(DAffine3::from_translation(xyz(offset)))
    }

    /// Rotates later drawing about the origin.
    pub fn rotate(&mut self, rotation: impl Quaternion) -> &mut Self {
        self.transform(DAffine3::from_quat(rotation.to_quat().normalize()))
    }

    /// Rotates later drawing about the x axis by `angle` radians.
    pub fn rotate_x(&mut self, angle: impl Scalar) -> &mut Self {
        self.transform(DAffine3::from_rotation_x(angle.to_f64()))
    }

    /// Rotates later drawing about the y axis by `angle` radians.
    pub fn rotate_y(&mut self, angle: impl Scalar) -> &mut Self {
        self.transform(DAffine3::from_rotation_y(angle.to_f64()))
    }

    /// Rotates later drawing about the z axis by `angle` radians.
    pub fn rotate_z(&mut self, angle: impl Scalar) -> &mut Self {
        self.transform(DAffine3::from_rotation_z(angle.to_f64()))
    }

    /// Rotates later drawing about `axis` by `angle` radians.
    pub fn rotate_about(&mut self, axis: impl Point<3>, angle: impl Scalar) -> &mut Self {
        self.transform(DAffine3::from_axis_angle(xyz(axis).normalize(), angle.to_f64()))
    }

    /// Scales later drawing uniformly about the origin.
    pub fn scale(&mut self, factor: impl Scalar) -> &mut Self {
        self.transform(DAffine3::from_scale(DVec3::splat(factor.to_f64())))
    }

    /// Applies an affine transform to later drawing.
    pub fn transform(&mut self, transform: impl Transform3) -> &mut Self {
        self.id.to_view *= transform.to_affine();
        self
    }

    /// Fills the viewport behind the scene with a vertical gradient from `top` to `bottom`.
    pub fn background(&mut self, top: Color, bottom: Color) {
        self.data_mut().has_background |= top.a == 255 && bottom.a == 255;
        let clip = self.canvas.state.clip_rect();
        if self.data().has_background && self.data().viewport.intersection(clip) == clip {
            self.canvas.set_background(top.mix(bottom, 0.5));
        }
        self.draw_behind(|canvas, area| {
            canvas.rect(area, &Gradient::new(area.min, [area.min.x, area.max.y], top, bottom));
        });
    }

    /// Fills the viewport behind the scene with `texture`, cropped to keep its aspect ratio.
    pub fn background_image(&mut self, texture: &Texture) {
        self.data_mut().has_background |= texture.current().is_opaque();
        self.draw_behind(|canvas, area| {
            canvas
                .image(texture, area)
                .source(Rect::between([0, 0], texture.size()).fit(area.size()));
        });
    }

    /// See [`Canvas::scratch_mesh`].
    #[doc(hidden)]
    pub fn scratch_mesh(&mut self, fill: impl FnOnce(&mut MeshData)) -> Mesh {
        self.canvas.scratch_mesh(fill)
    }

    /// Calls `draw` with the viewport, and inserts its commands before the scene's.
    fn draw_behind(&mut self, draw: impl FnOnce(&mut Canvas, Rect)) {
        let area = self.data().viewport.transformed(self.canvas.state.transform.inverse());
        let is_this =
            |it: &Command| matches!(it.action, Action::Scene(index) if index == self.id.index);
        if let Some(command) = self.canvas.list.commands.iter().rposition(is_this) {
            self.canvas.draw_before(command, |canvas| draw(canvas, area));
        }
    }

    fn data(&self) -> &SceneDraw {
        &self.canvas.list.scenes[self.id.index]
    }

    pub(crate) fn data_mut(&mut self) -> &mut SceneDraw {
        &mut self.canvas.list.scenes[self.id.index]
    }
}
