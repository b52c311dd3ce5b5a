//! The calls that draw with a user's shader, and their options.

use super::{Shader, Uniform, UniformValue};
use crate::list::{Action, ShadedDraw};
use crate::scene::{SceneId, lift};
use crate::{Blend, Canvas, Error, Mesh, Rect, Scene};
use glam::{DAffine2, DVec2, dvec2};

/// Which triangles a draw leaves out. The front is where the corners run counter-clockwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cull {
    /// None.
    #[default]
    None,
    /// Those that face away.
    Back,
    /// Those that face the eye.
    Front,
}

enum Place<'a> {
    Canvas,
    Effect(Rect),
    Scene(&'a SceneId),
}

/// The options of a draw with a user's shader. It draws when dropped.
pub struct ShadedCall<'a> {
    canvas: &'a mut Canvas,
    place: Place<'a>,
    /// `None` after a bad argument.
    draw: Option<ShadedDraw>,
}

impl<'a> ShadedCall<'a> {
    fn new(canvas: &'a mut Canvas, place: Place<'a>, shader: &Shader, mesh: Option<&Mesh>) -> Self {
        let (shader, first) = (shader.current(), canvas.list.uniforms.len());
        let mesh = match (shader.files.len(), mesh) {
            (2, Some(mesh)) => mesh.absolute().drawable().map(Some),
            (1, None) => Ok(None),
            (_, Some(_)) => {
                Err(Error::argument("shaded: shader", "is an effect; draw it with `effect`"))
            }
            (_, None) => {
                Err(Error::argument("effect: shader", "has a vertex stage; draw it with `shaded`"))
            }
        };
        let blend = matches!(place, Place::Effect(_)).then_some(canvas.state.blend);
        let depth_test = matches!(place, Place::Scene(_));
        let draw = canvas.check(mesh).map(|mesh| ShadedDraw {
            shader,
            mesh,
            uniforms: first..first,
            size: DVec2::ZERO,
            cull: Cull::None,
            depth_test,
            blend,
        });
        Self { canvas, place, draw }
    }

    fn edit(&mut self, edit: impl FnOnce(&mut ShadedDraw)) -> &mut Self {
        self.draw.as_mut().map(edit);
        self
    }

    /// Sets a uniform for this draw. Those not set are zero. A name that the shader lacks, or a
    /// value of the wrong type, is an error that lists what it has.
    pub fn uniform(&mut self, name: &str, value: impl UniformValue) -> &mut Self {
        let list = &mut self.canvas.list;
        let value = value.store(&mut list.floats);
        let target = self.canvas.state.layer.as_ref().map(|layer| layer.id);
        if matches!(&value, Uniform::Texture(texture) if Some(texture.data.id) == target) {
            self.draw = self
                .canvas
                .check(Err(Error::argument(name, "a layer cannot be drawn into itself")));
            return self;
        }
        list.uniforms.push((list.names.len()..list.names.len() + name.len(), value));
        list.names.push_str(name);
        self.edit(|draw| draw.uniforms.end += 1)
    }

    /// Leaves out back or front faces.
    pub fn cull(&mut self, cull: Cull) -> &mut Self {
        self.edit(|draw| draw.cull = cull)
    }

    /// Whether nearer surfaces hide it. The default is on in a scene, and off on the canvas.
    pub fn depth_test(&mut self, on: bool) -> &mut Self {
        self.edit(|draw| draw.depth_test = on)
    }

    /// Blends by the shader's straight alpha, or with `None` ignores it. Only effects blend by default.
    pub fn blend(&mut self, blend: impl Into<Option<Blend>>) -> &mut Self {
        self.edit(|draw| draw.blend = blend.into())
    }
}

impl Drop for ShadedCall<'_> {
    fn drop(&mut self) {
        let Some(draw) = self.draw.take() else { return };
        let state = &self.canvas.state;
        match self.place {
            Place::Canvas => {
                let (scene, half) = (self.canvas.flat_scene(), self.canvas.size() / 2.0);
                let from_clip =
                    DAffine2::from_scale_angle_translation(dvec2(half.x, -half.y), 0.0, half);
                self.canvas.list.scenes[scene.index]
                    .add_shaded(draw, scene.to_view * lift(from_clip));
            }
            Place::Effect(rect) => {
                let size = rect.size();
                let unit = DAffine2::from_scale_angle_translation(
                    size * state.flip,
                    0.0,
                    DVec2::select(state.flip.cmplt(DVec2::ZERO), rect.max, rect.min),
                );
                let placement = state.transform * unit;
                if placement.inverse().is_finite() {
                    self.canvas.add_op(Action::Effect(ShadedDraw { size, ..draw }, placement));
                }
            }
            Place::Scene(scene) => {
                self.canvas.list.scenes[scene.index].add_shaded(draw, scene.to_view)
            }
        }
    }
}

impl Canvas {
    /// Draws `mesh` with a vertex and fragment shader, whose clip space fills the canvas.
    ///
    /// The vertex shader may read `position`, `normal`, `color`, `uv`, `value` and the mesh's own
    /// attributes.
    pub fn shaded(&mut self, shader: &Shader, mesh: &Mesh) -> ShadedCall<'_> {
        ShadedCall::new(self.checkpoint(), Place::Canvas, shader, Some(mesh))
    }

    /// Fills `rect` with an effect. `uniform vec2 u_size`, if declared, is the rectangle's size.
    pub fn effect(&mut self, shader: &Shader, rect: impl Into<Rect>) -> ShadedCall<'_> {
        ShadedCall::new(self.checkpoint(), Place::Effect(rect.into()), shader, None)
    }
}

impl Scene<'_> {
    /// As [`Canvas::shaded`], among the scene's other objects. These `mat4` uniforms are set if
    /// declared: `u_model`, `u_view`, `u_model_view` and `u_projection`; and `mat3 u_normal_matrix`,
    /// which takes normals to view space.
    pub fn shaded(&mut self, shader: &Shader, mesh: &Mesh) -> ShadedCall<'_> {
        ShadedCall::new(self.canvas, Place::Scene(&self.id), shader, Some(mesh))
    }
}
