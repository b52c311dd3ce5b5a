//! The calls that draw with a user's shader, and their options.

use super::{Shader, UniformValue};
use crate::list::{
    Action, CheckedMesh, EffectDraw, Object, ShadedDraw, ShaderParams, Uniform, Version,
};
use crate::scene::{SceneId, affine_to_3d};
use crate::{Blend, Canvas, Error, Mesh, Rect, Result, Scene};
use glam::{DAffine2, DVec2, dvec2};
use std::sync::Arc;

/// Which faces are culled (not drawn). A triangle's front is the side from which its vertices run
/// counter-clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    /// Both sides are drawn.
    #[default]
    None,
    /// Triangles that face away from the camera are culled.
    Back,
    /// Triangles that face the camera are culled.
    Front,
}

/// The geometry that a shader is drawn on.
enum ShadedGeometry<'a> {
    /// An effect's rectangle.
    Rect(Rect),
    /// A mesh, in a scene or else on the 2D canvas.
    Mesh(Arc<Version<CheckedMesh>>, Option<&'a SceneId>),
}

/// The options of a draw with a user's shader. It draws when dropped.
pub struct ShadedCall<'a> {
    pub(super) canvas: &'a mut Canvas,
    /// `None` after a bad argument.
    geometry: Option<ShadedGeometry<'a>>,
    params: ShaderParams,
    cull: Cull,
    depth_test: bool,
    /// For an effect written for Shadertoy, its `iChannelResolution`.
    pub(super) channel_sizes: Option<[[f32; 3]; 4]>,
}

impl<'a> ShadedCall<'a> {
    fn new(canvas: &'a mut Canvas, shader: &Shader, geometry: Result<ShadedGeometry<'a>>) -> Self {
        let (shader, first) = (canvas.list_shader(shader), canvas.list.uniforms.len());
        let is_effect = canvas.list.shaders[shader].files.len() == 1;
        let geometry = canvas.check(geometry.and_then(|geometry| match geometry {
            ShadedGeometry::Mesh(..) if is_effect => {
                Err(Error::argument("shaded: shader", "is an effect; draw it with `effect`"))
            }
            ShadedGeometry::Rect(_) if !is_effect => {
                Err(Error::argument("effect: shader", "has a vertex stage; draw it with `shaded`"))
            }
            _ => Ok(geometry),
        }));
        let blend = is_effect.then_some(canvas.state.blend);
        let params = ShaderParams { shader, uniforms: first..first, blend };
        let depth_test = matches!(geometry, Some(ShadedGeometry::Mesh(_, Some(_))));
        Self { canvas, geometry, params, cull: Cull::None, depth_test, channel_sizes: None }
    }

    fn on_mesh(
        canvas: &'a mut Canvas,
        scene: Option<&'a SceneId>,
        shader: &Shader,
        mesh: &Mesh,
    ) -> Self {
        let geometry = mesh.absolute().drawable().map(|mesh| ShadedGeometry::Mesh(mesh, scene));
        Self::new(canvas, shader, geometry)
    }

    /// Sets a uniform for this draw. Uniforms that are not set are zero. An unknown name or a value
    /// of the wrong type is an error, whose message lists the shader's uniforms.
    pub fn uniform(&mut self, name: &str, value: impl UniformValue) -> &mut Self {
        let value = value.store(&mut self.canvas.list.floats);
        let target = self.canvas.state.layer_id();
        if matches!(&value, Uniform::Texture(texture) if Some(texture.data.id) == target) {
            self.canvas.fail(Error::argument(name, "a layer cannot be drawn into itself"));
            self.geometry = None;
            return self;
        }
        if let Uniform::Texture(texture) = &value {
            self.set_channel_size(name, texture.data.size());
        }
        let list = &mut self.canvas.list;
        let start = list.uniform_names.len();
        list.uniform_names.push_str(name);
        list.uniforms.push((start..list.uniform_names.len(), value));
        self.params.uniforms.end += 1;
        self
    }

    /// Sets which faces are culled. The default is [`Cull::None`].
    pub fn cull(&mut self, cull: Cull) -> &mut Self {
        self.cull = cull;
        self
    }

    /// Sets whether nearer surfaces hide this draw. The default is true in a scene, and false on
    /// the canvas.
    pub fn depth_test(&mut self, on: bool) -> &mut Self {
        self.depth_test = on;
        self
    }

    /// Sets the blend mode, which treats the shader's output as straight alpha. `None` disables
    /// blending. By default an effect uses the canvas's blend mode, and a mesh does not blend.
    pub fn blend(&mut self, blend: impl Into<Option<Blend>>) -> &mut Self {
        self.params.blend = blend.into();
        self
    }
}

impl Drop for ShadedCall<'_> {
    fn drop(&mut self) {
        let (canvas, params) = (&mut *self.canvas, self.params.clone());
        match self.geometry.take() {
            Some(ShadedGeometry::Rect(rect)) => {
                let (size, flip) = (rect.size(), canvas.state.flip);
                let corner = DVec2::select(flip.cmplt(DVec2::ZERO), rect.max, rect.min);
                let placement = canvas.state.transform
                    * DAffine2::from_scale_angle_translation(size * flip, 0.0, corner);
                if placement.inverse().is_finite() {
                    canvas.list.effects.push(EffectDraw { params, placement, size });
                    canvas.add_command(Action::Effect(canvas.list.effects.len() - 1));
                }
            }
            Some(ShadedGeometry::Mesh(..)) if params.blend == Some(Blend::Multiply) => {
                let problem =
                    "a mesh cannot multiply by itself; set the canvas's blend mode instead";
                canvas.fail(Error::argument("shaded: blend", problem));
            }
            Some(ShadedGeometry::Mesh(mesh, scene)) => {
                let SceneId { index, to_view, .. } = scene.copied().unwrap_or_else(|| {
                    let (scene, half) = (canvas.scene_2d(), canvas.size() / 2.0);
                    let from_clip =
                        DAffine2::from_scale_angle_translation(dvec2(half.x, -half.y), 0.0, half);
                    SceneId { to_view: scene.to_view * affine_to_3d(from_clip), ..scene }
                });
                let draw =
                    ShadedDraw { params, mesh, cull: self.cull, depth_test: self.depth_test };
                let scene = &mut canvas.list.scenes[index];
                scene.objects.push(Object::Shaded(scene.shaded.len()));
                scene.shaded.push((draw, to_view));
            }
            None => {}
        }
    }
}

impl Canvas {
    /// Draws `mesh` with a user's vertex and fragment shaders. Clip space covers the whole canvas.
    ///
    /// The vertex shader may read `position`, `normal`, `color`, `uv`, `value` and the mesh's own
    /// attributes.
    pub fn shaded(&mut self, shader: &Shader, mesh: &Mesh) -> ShadedCall<'_> {
        ShadedCall::on_mesh(self.checkpoint(), None, shader, mesh)
    }

    /// Fills `rect` with an effect shader. If the shader declares `uniform vec2 u_size`, that is
    /// set to the rectangle's size.
    pub fn effect(&mut self, shader: &Shader, rect: impl Into<Rect>) -> ShadedCall<'_> {
        let rect = rect.into();
        let mut call = ShadedCall::new(self.checkpoint(), shader, Ok(ShadedGeometry::Rect(rect)));
        if call.canvas.list.shaders[call.params.shader].is_shadertoy {
            call.set_shadertoy_uniforms(rect);
        }
        call
    }
}

impl Scene<'_> {
    /// Like [`Canvas::shaded`], but draws among the scene's other objects.
    ///
    /// These uniforms are set if the shader declares them: `mat4 u_model`, `u_view`, `u_model_view`
    /// and `u_projection`, and `mat3 u_normal_matrix`, which transforms normals to view space.
    pub fn shaded(&mut self, shader: &Shader, mesh: &Mesh) -> ShadedCall<'_> {
        ShadedCall::on_mesh(self.canvas, Some(&self.id), shader, mesh)
    }
}
