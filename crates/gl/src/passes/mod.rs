//! One file for each kind of drawing. This one holds what they share: the surface, the clip and
//! the blend mode of the op being played.

mod cubes;
mod field;
mod fill;
mod light;
mod marks;
mod mesh;
mod scene;
mod shaded;
mod shapes;
mod sieve;
mod smooth;

pub use sieve::Sieve;
pub use smooth::Scratch;

use crate::Output;
use crate::device::Device;
use crate::resources::Resources;
use crate::shaders::{Family, Feature, Uniform, Variant};
use crate::surface::Surface;
use glam::{DAffine3, DMat4, DVec2, dvec2};
use glisk_paint::list::{Action, Clip, DrawList, Op, ScaleUse, TextureUse};
use glisk_paint::{Blend, Color, Error, Rect, Result};

/// The program in use, where it already holds what the draws of the current view share.
#[derive(Clone, Copy, PartialEq)]
enum Setup {
    /// With the number of a look.
    Mesh(Variant, usize),
    /// A user's, by its revision.
    Shaded(usize, Option<Blend>),
}

pub struct Painter<'a> {
    pub device: &'a mut Device,
    pub resources: &'a mut Resources,
    scratch: &'a mut Scratch,
    sieve: &'a mut Sieve,
    list: &'a DrawList,
    /// Whether 3D is antialiased.
    smooth: bool,
    /// The output's framebuffer, if it is not the renderer's own.
    window: Option<u32>,
    surface: Surface,
    /// Held within the surface.
    clip: Clip,
    blend: Blend,
    /// The unions that the depth buffer holds; `None` if it holds anything else.
    unions_in_depth: Option<usize>,
    setup: Option<Setup>,
    error: Option<Error>,
}

impl<'a> Painter<'a> {
    pub fn new(
        device: &'a mut Device,
        resources: &'a mut Resources,
        scratch: &'a mut Scratch,
        sieve: &'a mut Sieve,
        list: &'a DrawList,
        output: Output,
    ) -> Self {
        let smooth = output.smooth || (device.capabilities.multisampling && !device.info.software);
        let (surface, clip, blend) = (Surface::whole(0, [1, 1]), Clip::default(), Blend::Normal);
        Self {
            device,
            resources,
            scratch,
            sieve,
            list,
            smooth,
            window: output.framebuffer,
            surface,
            clip,
            blend,
            unions_in_depth: None,
            setup: None,
            error: None,
        }
    }

    /// Plays `ops` to `surface`, which is first filled with any `background`.
    pub fn play(&mut self, surface: Surface, background: Option<Color>, ops: &[Op]) {
        self.enter(surface, Clip { rect: surface.area, ..Clip::default() });
        // A tiled GPU clears depth for nothing at the start, where a software renderer pays for it.
        let depth = background.is_some() && !self.device.info.software;
        self.unions_in_depth = depth.then_some(0);
        if let Some(color) = background {
            self.device.clear(Some(color.to_premultiplied()), depth);
        }
        for op in ops {
            self.confine(self.list.clips[op.clip]);
            self.blend = op.blend;
            if !self.clip.rect.is_empty() {
                let result = self.act(&op.action);
                self.keep_error(result);
            }
        }
    }

    /// The first error of any op.
    pub fn finish(self) -> Result<()> {
        self.error.map_or(Ok(()), Err)
    }

    fn keep_error(&mut self, result: Result<()>) {
        self.error = self.error.take().or(result.err());
    }

    fn act(&mut self, action: &Action) -> Result<()> {
        match action {
            Action::Clear(color) => self.clear(*color),
            Action::Fade(amount) => self.fade(*amount),
            Action::Shapes(batch) => self.shapes(*batch),
            Action::Marks(marks, to_pixels) => self.flat_marks(marks, *to_pixels),
            Action::Field(field) => self.field(field),
            Action::Effect(effect, placement) => self.effect(effect, *placement),
            Action::Scene(index) => self.scene(&self.list.scenes[*index]),
        }
    }

    fn enter(&mut self, surface: Surface, clip: Clip) {
        self.surface = surface;
        self.device.bind_target(surface.framebuffer, surface.size);
        self.confine(clip);
    }

    fn confine(&mut self, clip: Clip) {
        self.clip = Clip { rect: clip.rect.intersection(self.surface.area), ..clip };
        self.device.set_scissor(self.surface.pixels_of(clip.rect));
    }

    /// Empties the whole depth buffer, unless it is empty.
    fn clear_depth(&mut self) {
        if self.unions_in_depth != Some(0) {
            self.device.set_scissor(self.surface.pixels_of(self.surface.area));
            self.device.clear(None, true);
            self.confine(self.clip);
        }
        self.unions_in_depth = Some(0);
    }

    /// Uses a built-in program for the current surface, clip and blend mode.
    fn use_variant(&mut self, variant: Variant) -> Result<()> {
        self.setup = None;
        let [step, corner] = self.fragment_to_picture();
        // Each of a batch's shapes carries its own blend mode.
        let additive = self.blend == Blend::Add && variant.family != Family::Shapes;
        let variant = Variant { clip_bands: 2 * self.clip.turned as u8, ..variant }
            .with(Feature::Additive, additive)
            .with(Feature::Shrunk, step.abs() != DVec2::ONE);
        self.device.use_variant(variant)?;
        self.device.set(Uniform::Corner, &corner.as_vec2().to_array());
        self.set_common_uniforms();
        Ok(())
    }

    /// What must be added to `gl_FragCoord` to reach the middle of its pixel.
    fn frag_coord_offset(&self) -> DVec2 {
        match (self.device.capabilities.whole_frag_coord, self.surface.framebuffer) {
            // Mesa flips a window's rows by subtracting from its height, which turns the error round.
            (Some(true), 0) => dvec2(0.5, -0.5),
            (Some(true), _) => DVec2::splat(0.5),
            _ => DVec2::ZERO,
        }
    }

    /// The scale and offset from `gl_FragCoord` to the picture's pixels.
    fn fragment_to_picture(&self) -> [DVec2; 2] {
        let [scale, offset] = self.surface.to_picture();
        [scale, offset + self.frag_coord_offset() * scale]
    }

    fn set_common_uniforms(&mut self) {
        if self.device.capabilities.whole_frag_coord == Some(true) {
            self.device.set(Uniform::FragOffset, &pair([self.frag_coord_offset(), DVec2::ZERO]));
        }
        let Rect { min, max } = self.clip.rect;
        self.device.set(Uniform::Target, &pair(self.surface.to_clip()));
        self.device.set(Uniform::Pixels, &pair(self.fragment_to_picture()));
        self.device.set(Uniform::Bounds, &pair([min, max]));
        if self.clip.turned > 0 {
            self.device.set(Uniform::Clip, self.clip.bands.as_flattened());
        }
    }

    fn set_texture(&mut self, uniform: Uniform, used: &TextureUse, premultiplied: bool) {
        let (texture, sampler) = self.resources.texture(self.device, used, premultiplied);
        self.device.set_texture(uniform, texture, sampler);
    }

    fn set_scale(&mut self, scale: &ScaleUse) {
        let mapping = scale.mapping;
        self.set_texture(Uniform::Ramp, &scale.ramp, false);
        self.device.set(
            Uniform::Mapping,
            &[mapping.start as f32, mapping.gain as f32, mapping.log.into()],
        );
        self.device.set(Uniform::NanColor, &scale.nan_color.to_floats());
    }
}

fn pair([a, b]: [DVec2; 2]) -> [f32; 4] {
    [a.x, a.y, b.x, b.y].map(|number| number as f32)
}

fn matrix(matrix: DMat4) -> [f32; 16] {
    matrix.as_mat4().to_cols_array()
}

fn affine(transform: DAffine3) -> [f32; 16] {
    matrix(transform.into())
}
