//! Layers: textures that are drawn into. They are stored bottom row first, with premultiplied
//! alpha.

use super::Resources;
use crate::destination::Destination;
use crate::device::{Device, Format, GpuTexture, RenderTarget, TargetDescriptor};
use glisk_paint::list::{TextureData, Version};
use glisk_paint::{Error, Result, Sampler, Wrap};

pub(super) struct Layer {
    pub original: LayerTarget,
    /// For users' shaders: the same pixels, top row first and with straight alpha.
    pub straight_copy: Option<LayerTarget>,
    copy_is_current: bool,
    /// A new revision means that the layer must be cleared.
    revision: usize,
}

impl Layer {
    fn new(device: &mut Device, size: [u32; 2], is_float: bool) -> Result<Self> {
        let original = LayerTarget::new(device, size, is_float)?;
        Ok(Self { original, straight_copy: None, copy_is_current: false, revision: 0 })
    }

    pub fn delete(self, device: &mut Device) {
        let targets = [self.original].into_iter().chain(self.straight_copy);
        targets.for_each(|it| device.delete_target(&it.target));
    }
}

/// A target whose mipmaps are generated when they are first sampled.
pub(super) struct LayerTarget {
    target: RenderTarget,
    is_float: bool,
    has_mipmaps: bool,
}

impl LayerTarget {
    fn new(device: &mut Device, size: [u32; 2], is_float: bool) -> Result<Self> {
        let can = &device.capabilities;
        let colors: &[Format] = match is_float {
            false => &[Format::Rgba8],
            true if can.float_blending && can.float_filtering => &[Format::Rgba32Float],
            true if can.half_float_targets => &[Format::Rgba16Float],
            true => {
                let level = device.info.level.name();
                return Err(Error::argument(
                    "layer",
                    format!("this {level} driver cannot draw into floats"),
                ));
            }
        };
        let target = device
            .create_target(TargetDescriptor { colors, ..TargetDescriptor::with_size(size) })?;
        Ok(Self { target, is_float, has_mipmaps: false })
    }

    /// The texture, and the nearest thing to `sampler` that the device can use on it.
    pub fn for_sampling(
        &mut self,
        device: &mut Device,
        mut sampler: Sampler,
    ) -> (&GpuTexture, Sampler) {
        if !device.capabilities.npot_textures {
            (sampler.wrap, sampler.mipmaps) = ([Wrap::Clamp; 2], false);
        }
        let texture = &mut self.target.colors[0];
        if sampler.mipmaps && !std::mem::replace(&mut self.has_mipmaps, true) {
            device.generate_mipmaps(texture);
        }
        (texture, sampler)
    }
}

impl Resources {
    /// Prepares to draw into a layer. Returns where to draw, and whether it must be cleared first.
    pub fn begin_layer(
        &mut self,
        device: &mut Device,
        source: &Version<TextureData>,
    ) -> Result<(Destination, bool)> {
        let (size, is_float) = (device.limits.fit_texture(source.size()), source.is_float());
        let layer = self
            .layers
            .get_or_try_create(source.id, source, || Layer::new(device, size, is_float))?;
        if layer.original.target.size != size {
            std::mem::replace(layer, Layer::new(device, size, is_float)?).delete(device);
        }
        (layer.original.has_mipmaps, layer.copy_is_current) = (false, false);
        let whole = Destination::whole(layer.original.target.framebuffer, source.size());
        let needs_clear =
            std::mem::replace(&mut layer.revision, source.revision) != source.revision;
        Ok((Destination { size, ..whole }, needs_clear))
    }

    /// If `id` is a layer whose straight-alpha copy is out of date, where the caller must redraw
    /// it.
    pub fn stale_straight_copy(
        &mut self,
        device: &mut Device,
        id: usize,
    ) -> Result<Option<Destination>> {
        let Some(layer) = self.layers.get_mut(id).filter(|layer| !layer.copy_is_current) else {
            return Ok(None);
        };
        let size = layer.original.target.size;
        let copy = match &mut layer.straight_copy {
            Some(copy) => copy,
            none => none.insert(LayerTarget::new(device, size, layer.original.is_float)?),
        };
        (copy.has_mipmaps, layer.copy_is_current) = (false, true);
        Ok(Some(Destination::whole(copy.target.framebuffer, size)))
    }
}
