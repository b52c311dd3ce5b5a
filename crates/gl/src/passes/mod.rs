//! Turns ops into draw calls. `canvas/` draws the 2D ops, and `scene/` a 3D scene's passes. The
//! files beside them serve both.
//!
//! This file holds the state that they all share: the destination, the clip and the blend mode.

mod arrays;
mod canvas;
mod fullscreen;
mod marks;
mod quad;
mod scene;
mod uniforms;
mod user_shader;

use crate::destination::Destination;
use crate::device::{Blending, Device, Framebuffer};
use crate::resources::Resources;
use crate::shaders::Variant;
use crate::shaders::user::SceneOutput;
use crate::software::culler::TriangleCuller;
use glisk_paint::list::{Clip, DrawList, TextureData, Version};
use glisk_paint::{Blend, Color, Error, Rect, Result};
use glisk_prepare::{Op, OpKind, PreparedList};

/// The program in use, if its uniforms for the current view are already set.
#[derive(Clone, Copy, PartialEq)]
enum BoundProgram {
    Mesh { variant: Variant, material: usize },
    User { revision: usize, blend: Option<Blend>, scene: SceneOutput },
}

/// Draws one prepared list.
pub struct Painter<'a> {
    device: &'a mut Device,
    resources: &'a mut Resources,
    culler: &'a mut TriangleCuller,
    prepared: PreparedList<'a>,
    /// The list that `prepared` was made from.
    list: &'a DrawList,
    /// Whether 3D is antialiased.
    antialias: bool,
    /// The framebuffer that the caller supplied, if any.
    output: Option<Framebuffer>,
    destination: Destination,
    /// Always within the destination's area.
    clip: Clip,
    blend: Blend,
    /// Whether it is drawing into a layer of floats.
    float_target: bool,
    /// Whether it is drawing depth and ids, and not colours.
    pub shows_ids: bool,
    /// How many unions have left their depths in the depth buffer. `None` if it holds anything
    /// else.
    unions_in_depth: Option<usize>,
    bound_program: Option<BoundProgram>,
    first_error: Option<Error>,
}

impl<'a> Painter<'a> {
    /// With `smooth`, 3D is antialiased even where that is slow.
    pub fn new(
        device: &'a mut Device,
        resources: &'a mut Resources,
        culler: &'a mut TriangleCuller,
        prepared: PreparedList<'a>,
        output: Option<Framebuffer>,
        smooth: bool,
    ) -> Self {
        let is_cheap =
            device.capabilities.multisampling && !device.workarounds.multisampling_is_slow;
        Self {
            device,
            resources,
            culler,
            prepared,
            list: prepared.list,
            antialias: smooth || is_cheap,
            output,
            destination: Destination::whole(Framebuffer::WINDOW, [1, 1]),
            clip: Clip::default(),
            blend: Blend::Normal,
            float_target: false,
            shows_ids: false,
            unions_in_depth: None,
            bound_program: None,
            first_error: None,
        }
    }

    /// Draws `ops` in order, after clearing `destination` to `background` if there is one.
    pub fn draw_ops(&mut self, destination: Destination, background: Option<Color>, ops: &[Op]) {
        self.bind_unclipped(destination);
        let clears_depth = background.is_some() && !self.device.workarounds.clear_depth_lazily;
        self.unions_in_depth = clears_depth.then_some(0);
        if let Some(color) = background {
            self.device.clear(Some(color.to_premultiplied()), clears_depth);
        }
        let (prepared, composites) = (self.prepared, self.device.workarounds.composite_masks);
        let has_masks = |op: &Op| composites && canvas::mask_batch(prepared, op).is_some();
        for run in ops.chunk_by(|a, b| a.target == b.target && has_masks(a) && has_masks(b)) {
            let target = &self.list.targets[run[0].target];
            self.set_clip(target.clip);
            self.blend = if target.multiplies { Blend::Multiply } else { run[0].blend };
            if self.clip.rect.is_empty() {
                continue;
            }
            match has_masks(&run[0]).then(|| self.try_composite(run)) {
                Some(Ok(true)) => {}
                Some(Err(error)) => self.record_error(Err(error)),
                _ => run.iter().for_each(|op| {
                    let result = self.draw_op(op.kind);
                    self.record_error(result);
                }),
            }
        }
    }

    /// Draws `ops` into a layer.
    pub fn draw_layer(&mut self, layer: &Version<TextureData>, ops: &[Op]) {
        let begun = self.resources.begin_layer(self.device, layer);
        self.float_target = layer.is_float();
        let result = begun.map(|(destination, needs_clear)| {
            self.draw_ops(destination, needs_clear.then_some(Color::TRANSPARENT), ops)
        });
        self.float_target = false;
        self.record_error(result);
    }

    /// Returns the first error of any op.
    pub fn finish(self) -> Result<()> {
        self.first_error.map_or(Ok(()), Err)
    }

    fn draw_op(&mut self, kind: OpKind) -> Result<()> {
        let (prepared, list) = (self.prepared, self.list);
        self.resources.shared_uploads.begin_op();
        match kind {
            OpKind::Clear(color) => self.clear(color),
            OpKind::Fade(amount) => self.fade(amount),
            OpKind::Batch(index) => self.draw_batch(prepared.batch(index)),
            OpKind::Polyline(index) => {
                let (polyline, floats) = prepared.polyline(index);
                self.draw_polyline(polyline, floats)
            }
            OpKind::Marks(index) => {
                self.draw_canvas_marks(&list.marks[index].0, list.marks[index].1)
            }
            OpKind::Field(index) => self.draw_field(&list.fields[index]),
            OpKind::Effect(index) => self.draw_effect(&list.effects[index]),
            OpKind::Scene(index) => self.draw_scene(prepared.scene(index)),
        }
    }

    /// How the canvas's blend mode is done. For adding, shaders write an alpha of 0.
    fn blending(&self) -> Blending {
        if self.blend == Blend::Multiply { Blending::Multiply } else { Blending::Over }
    }

    fn record_error(&mut self, result: Result<()>) {
        self.first_error = self.first_error.take().or(result.err());
    }

    fn bind(&mut self, destination: Destination, clip: Clip) {
        self.destination = destination;
        self.device.bind_framebuffer(destination.framebuffer, destination.size);
        self.set_clip(clip);
    }

    fn bind_unclipped(&mut self, destination: Destination) {
        self.bind(destination, Clip { rect: destination.area, ..Clip::default() });
    }

    fn set_clip(&mut self, clip: Clip) {
        self.clip = Clip { rect: clip.rect.intersection(self.destination.area), ..clip };
        self.device.set_scissor(self.destination.framebuffer_rect(clip.rect));
    }

    fn intersect_clip(&mut self, rect: Rect) {
        self.set_clip(Clip { rect: self.clip.rect.intersection(rect), ..self.clip });
    }

    /// The scissor cannot apply a rotated clip, so shaders multiply their output by its coverage.
    fn has_rotated_clip(&self) -> bool {
        self.clip.rotated > 0
    }

    /// Clears the whole depth buffer, unless it is already clear.
    fn clear_depth(&mut self) {
        if self.unions_in_depth != Some(0) {
            self.clear_unclipped(None, true);
        }
        self.unions_in_depth = Some(0);
    }

    /// Clears the whole of the bound framebuffer.
    fn clear_unclipped(&mut self, color: Option<[f32; 4]>, depth: bool) {
        self.device.set_scissor(self.destination.framebuffer_rect(self.destination.area));
        self.device.clear(color, depth);
        self.set_clip(self.clip);
    }
}
