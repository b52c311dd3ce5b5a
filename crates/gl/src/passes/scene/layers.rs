//! Blends translucent fragments in the order of their depth, in each pixel. This is *hybrid
//! transparency*: the nearest layers are exact, and the *tail* behind them is averaged. Each step
//! draws all the translucent things, and `layers.glsl` has what their fragments write.
//!
//! 1. **Peel** finds the depth and alpha of one more layer, until there is none or there are enough.
//! 2. **Absorb** adds up how much light the tail stops, in a few bins of distance.
//! 3. **Accumulate** adds up the fragments' colours, each weighted by the light that reaches the eye
//!    from it. That gives the pixel's mean colour.
//! 4. **Cover** blends every fragment over the scene in that one colour, so order does not matter.
//!
//! Peeling the colours themselves would take fewer passes. But it lights each fragment in every
//! pass, loses all but one of those at the same depth, and cannot be multisampled.

use super::view::{Pass, View};
use crate::device::{
    Blending, Depth, DepthBuffer, Format, GpuTexture, Multisampling, RenderTarget, TargetDescriptor,
};
use crate::passes::Painter;
use crate::shaders::Uniform;
use crate::shaders::layers::{LayerVariant, Step, Tail};
use arrayvec::ArrayVec;
use glisk_paint::{GlLevel, Result};
use glisk_prepare::UnorderedRegion;
use std::rc::Rc;

/// ES 2.0 has few texture units, and its GPUs are slow.
const ES2_LAYERS: usize = 2;
/// A texel with no layer.
const NO_LAYER: [f32; 4] = [1.0, 1.0, 1.0, 0.0];
/// In the target pool: the first layer's index, and that of the sums that Absorb and Accumulate make.
const FIRST_LAYER_INDEX: usize = 2;
const ABSORBANCE_INDEX: usize = FIRST_LAYER_INDEX + LayerVariant::MAX_LAYERS;
const COLOR_INDEX: usize = ABSORBANCE_INDEX + 1;
pub(super) const FIRST_FOG_INDEX: usize = COLOR_INDEX + 1;

pub(super) type Layers = ArrayVec<Rc<RenderTarget>, { LayerVariant::MAX_LAYERS }>;

/// One step, and the targets that it samples.
#[derive(Clone, Copy)]
pub(super) struct Layering<'a> {
    step: Step,
    layers: &'a [Rc<RenderTarget>],
    sums: Option<&'a RenderTarget>,
    tail: Option<Tail>,
}

impl<'a> Layering<'a> {
    fn new(step: Step, layers: &'a [Rc<RenderTarget>]) -> Self {
        Self { step, layers, sums: None, tail: None }
    }

    pub fn variant(self) -> LayerVariant {
        // The first peel samples a placeholder, which saves compiling another program.
        LayerVariant { step: self.step, layers: self.layers.len().max(1) as u8, tail: self.tail }
    }

    /// How many textures the step samples.
    pub fn samplers(self) -> usize {
        usize::from(self.variant().layers) + usize::from(self.sums.is_some())
    }

    /// Whether the step needs more of a fragment than its alpha.
    pub fn needs_color(self) -> bool {
        matches!(self.step, Step::Accumulate | Step::Attenuate)
    }

    pub fn blending_and_depth(self) -> (Blending, Depth) {
        match (self.step, self.tail) {
            (Step::Peel, _) => (Blending::Replace, Depth::OffsetAndWrite),
            (Step::Absorb, _) | (Step::Accumulate, Some(Tail::Floats)) => {
                (Blending::Add, Depth::Test)
            }
            // Fragments at the same depth do not dim each other, and would overflow a byte.
            (Step::Accumulate, _) => (Blending::Saturate, Depth::Test),
            (Step::Cover | Step::Attenuate, _) => (Blending::Over, Depth::Test),
        }
    }
}

impl Painter<'_> {
    /// Draws the translucent things and the overlays. `target` is bound, and has the opaque things.
    pub(super) fn draw_layers(
        &mut self,
        view: &View,
        region: UnorderedRegion,
        layers: &Layers,
        target: &RenderTarget,
    ) -> Result<()> {
        let (destination, clip) = (self.destination, self.clip);
        self.intersect_clip(region.area);
        let colors = match layers.len() {
            0 | 1 => None,
            _ => Some(self.accumulate_colors(view, layers, target)?),
        };
        self.bind(destination, self.clip);
        if !layers.is_empty() {
            let cover = Layering { sums: colors.as_deref(), ..Layering::new(Step::Cover, &[]) };
            let layering = colors.is_some().then_some(cover);
            self.color_pass(&View { layering, ..*view }, Pass::Translucent)?;
        }
        self.set_clip(clip);
        let layering = (!layers.is_empty()).then(|| Layering::new(Step::Attenuate, layers));
        self.color_pass(&View { layering, ..*view }, Pass::Overlay)
    }

    /// Returns a target for each layer, from the nearest. Opaque things are ignored: what they hide
    /// is behind every layer that shows.
    pub(super) fn peel_layers(&mut self, view: &View, region: UnorderedRegion) -> Result<Layers> {
        let (destination, clip) = (self.destination, self.clip);
        self.intersect_clip(region.area);
        let layers = self.peel_clipped(view);
        self.bind(destination, clip);
        layers
    }

    fn peel_clipped(&mut self, view: &View) -> Result<Layers> {
        let mut layers = Layers::new();
        while layers.len() < self.max_layers() {
            let depth =
                if layers.is_empty() { DepthBuffer::Renderbuffer } else { DepthBuffer::None };
            let descriptor = TargetDescriptor { depth, ..Default::default() };
            let layer = self.bind_temporary(descriptor, FIRST_LAYER_INDEX + layers.len())?;
            layers.first().into_iter().for_each(|first| self.device.share_depth(first));
            self.device.clear(Some(NO_LAYER), true);
            let query = self.device.begin_occlusion_query();
            let last = &layers[layers.len().saturating_sub(1)..];
            let drawn = self.layer_pass(view, Layering::new(Step::Peel, last));
            let has_fragments = self.device.end_occlusion_query(query);
            drawn?;
            if !has_fragments {
                break;
            }
            layers.push(layer);
        }
        Ok(layers)
    }

    fn max_layers(&self) -> usize {
        if self.device.info.level == GlLevel::Es2 { ES2_LAYERS } else { LayerVariant::MAX_LAYERS }
    }

    /// Returns the weighted sum of each pixel's colours. `opaque` hides what is behind it.
    fn accumulate_colors(
        &mut self,
        view: &View,
        layers: &[Rc<RenderTarget>],
        opaque: &RenderTarget,
    ) -> Result<Rc<RenderTarget>> {
        let has_floats = match opaque.multisampling {
            Multisampling::Off => self.device.capabilities.half_float_targets,
            _ => self.device.capabilities.half_float_multisampling,
        };
        let tail = (layers.len() == self.max_layers()).then_some(if has_floats {
            Tail::Floats
        } else {
            Tail::Bytes
        });
        let absorb = Layering { tail, ..Layering::new(Step::Absorb, &layers[layers.len() - 1..]) };
        let absorbance = tail.map(|_| self.add_up(view, absorb, opaque, ABSORBANCE_INDEX));
        let absorbance = absorbance.transpose()?;
        let accumulate =
            Layering { step: Step::Accumulate, layers, sums: absorbance.as_deref(), tail };
        self.add_up(view, accumulate, opaque, COLOR_INDEX)
    }

    /// Runs a step on the fragments that `opaque` does not hide, and returns the target at `index`
    /// with each pixel's sum.
    fn add_up(
        &mut self,
        view: &View,
        layering: Layering,
        opaque: &RenderTarget,
        index: usize,
    ) -> Result<Rc<RenderTarget>> {
        let colors = match layering.tail {
            Some(Tail::Floats) => &[Format::Rgba16Float],
            _ => &[Format::Rgba8],
        };
        let resolved = TargetDescriptor { colors, depth: DepthBuffer::None, ..Default::default() };
        let (multisampling, is_multisampled) =
            (opaque.multisampling, opaque.multisampling != Multisampling::Off);
        let descriptor = TargetDescriptor { multisampling, ..resolved };
        let sums = self.bind_temporary(descriptor, if is_multisampled { 0 } else { index })?;
        self.device.share_depth(opaque);
        self.device.clear(Some([0.0; 4]), false);
        self.layer_pass(view, layering)?;
        if is_multisampled { self.resolve_into(&sums, resolved, index) } else { Ok(sums) }
    }

    /// Draws from near to far, which hides the most, and puts near things first in a saturated sum.
    fn layer_pass(&mut self, view: &View, layering: Layering) -> Result<()> {
        let view = View { layering: Some(layering), ..*view };
        self.issue_draws(&view, view.scene.draws().rev(), Pass::Translucent)
    }

    /// Sets the uniforms of `layers.glsl`.
    pub(super) fn set_layer_uniforms(&mut self, view: &View, layering: Layering) -> Result<()> {
        if layering.layers.is_empty() {
            let nothing = self.resources.placeholder(self.device)?;
            self.device.set_texture(Uniform::Layer0, nothing, GpuTexture::NEAREST);
        }
        let layers = Uniform::LAYERS.into_iter().zip(layering.layers.iter().map(|it| &**it));
        for (uniform, target) in layers.chain(layering.sums.map(|it| (Uniform::LayerSums, it))) {
            self.device.set_texture(uniform, &target.colors[0], GpuTexture::NEAREST);
        }
        let far = view.scene.unordered_region().map_or(view.far, |it| it.far.min(view.far));
        self.device.set_uniform(Uniform::LayerRange, &[view.pixel_in_depth() as f32, far as f32]);
        Ok(())
    }
}
