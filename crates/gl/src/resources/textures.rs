//! Textures, layers, atlas pages and field tiles on the GPU.

use super::Resources;
use crate::device::{Device, Format, GlTexture, Target, TargetKind};
use crate::surface::Surface;
use glisk_paint::list::{Page, TextureData, TextureUse, Version};
use glisk_paint::{Sampler, Wrap};

pub(super) struct Picture {
    pub texture: GlTexture,
    revision: usize,
    has_mipmaps: bool,
}

pub(super) struct Layer {
    drawn: Mipmapped,
    /// The one that it was cleared for.
    revision: usize,
    /// The same pixels as a texture has them, once a user's shader has read them.
    copy: Option<Mipmapped>,
    copy_is_current: bool,
}

impl Layer {
    pub fn delete(self, device: &mut Device) {
        [self.drawn].iter().chain(&self.copy).for_each(|it| device.delete_target(&it.target));
    }
}

/// A target whose mipmaps are made when they are first read.
struct Mipmapped {
    target: Target,
    has_mipmaps: bool,
}

impl Mipmapped {
    fn new(device: &mut Device, size: [u32; 2]) -> Self {
        Self { target: device.create_target(size, TargetKind::Color), has_mipmaps: false }
    }

    fn read(&mut self, device: &mut Device, mut sampler: Sampler) -> (&GlTexture, Sampler) {
        if !device.capabilities.any_texture_size {
            (sampler.wrap, sampler.mipmaps) = ([Wrap::Clamp; 2], false);
        }
        if sampler.mipmaps && !std::mem::replace(&mut self.has_mipmaps, true) {
            device.generate_mipmaps(&mut self.target.texture);
        }
        (&self.target.texture, sampler)
    }
}

/// `size` shrunk in proportion to fit the device.
fn fitted(size: [u32; 2], device: &Device) -> [u32; 2] {
    let (longest, limit) =
        (u64::from(size[0].max(size[1])), u64::from(device.info.max_texture_size));
    size.map(|side| (u64::from(side) * limit / longest.max(limit)).max(1) as u32)
}

impl Resources {
    /// The texture for `used`, and how to read it. A layer's rows run upwards, and it is always
    /// premultiplied.
    pub fn texture(
        &mut self,
        device: &mut Device,
        used: &TextureUse,
        premultiplied: bool,
    ) -> (&GlTexture, Sampler) {
        let (data, sampler) = (&*used.data, used.sampler);
        let Some(image) = data.image() else {
            return self.layer_texture(device, used, |layer| Some(&mut layer.drawn));
        };
        if image.bytes().is_empty() {
            return (self.blank(device), sampler);
        }
        let premultiply = premultiplied && !data.is_opaque();
        let make = || Picture {
            texture: device.create_texture([0; 2], Format::Rgba),
            revision: 0,
            has_mipmaps: false,
        };
        let picture = self.textures.entry((data.id, premultiply), data, make);
        let mut size = fitted(image.size(), device);
        if !device.capabilities.any_texture_size {
            size = size.map(u32::next_power_of_two);
        }
        if picture.revision != data.revision || (sampler.mipmaps && !picture.has_mipmaps) {
            let mut level = (image.pixels(), image.size());
            if size != image.size() {
                level = (self.resampler.resize(Some(level.0), level.1, size), size);
            }
            device.reshape_texture(&mut picture.texture, size);
            let levels = if sampler.mipmaps { size[0].max(size[1]).ilog2() + 1 } else { 1 };
            for number in 0..levels {
                if number > 0 {
                    let (from, to) = (level.1, picture.texture.level_size(number));
                    let original = (number == 1 && size == image.size()).then(|| image.pixels());
                    level = (self.resampler.resize(original, from, to), to);
                }
                if number > 0 || picture.revision != data.revision {
                    let bytes = if premultiply {
                        glisk_paint::premultiply(level.0, &mut self.staging)
                    } else {
                        bytemuck::cast_slice(level.0)
                    };
                    device.write_texture(&mut picture.texture, number, Some(bytes));
                }
            }
            (picture.revision, picture.has_mipmaps) = (data.revision, sampler.mipmaps);
        }
        (&picture.texture, sampler)
    }

    /// The texture for `used` with straight alpha and its top row first. For a layer that is the
    /// copy which [`stale_copy`](Self::stale_copy) had filled.
    pub fn straight_texture(
        &mut self,
        device: &mut Device,
        used: &TextureUse,
    ) -> (&GlTexture, Sampler) {
        match used.data.image() {
            Some(_) => self.texture(device, used, false),
            None => self.layer_texture(device, used, |layer| layer.copy.as_mut()),
        }
    }

    fn layer_texture(
        &mut self,
        device: &mut Device,
        used: &TextureUse,
        pick: fn(&mut Layer) -> Option<&mut Mipmapped>,
    ) -> (&GlTexture, Sampler) {
        match self.layers.0.get_mut(&used.data.id).and_then(|(_, layer)| pick(layer)) {
            Some(target) => target.read(device, used.sampler),
            None => (self.blank.get_or_insert_with(|| blank(device)), used.sampler),
        }
    }

    /// The surface of a layer's straight copy, if the caller must now fill it.
    pub fn stale_copy(&mut self, device: &mut Device, id: usize) -> Option<Surface> {
        let (_, layer) = self.layers.0.get_mut(&id)?;
        if std::mem::replace(&mut layer.copy_is_current, true) {
            return None;
        }
        let size = layer.drawn.target.size;
        let copy = layer.copy.get_or_insert_with(|| Mipmapped::new(device, size));
        copy.has_mipmaps = false;
        Some(Surface::whole(copy.target.framebuffer, size))
    }

    pub fn blank(&mut self, device: &mut Device) -> &GlTexture {
        self.blank.get_or_insert_with(|| blank(device))
    }

    /// A layer's target, and whether it is new and must be cleared.
    pub fn layer(&mut self, device: &mut Device, layer: &Version<TextureData>) -> (&Target, bool) {
        let size = fitted(layer.size(), device);
        let new = |device: &mut Device| Layer {
            drawn: Mipmapped::new(device, size),
            revision: 0,
            copy: None,
            copy_is_current: false,
        };
        let held = self.layers.entry(layer.id, layer, || new(device));
        if held.drawn.target.size != size {
            std::mem::replace(held, new(device)).delete(device);
        }
        (held.drawn.has_mipmaps, held.copy_is_current) = (false, false);
        (
            &held.drawn.target,
            std::mem::replace(&mut held.revision, layer.revision) != layer.revision,
        )
    }

    /// An atlas page, with every glyph so far.
    pub fn page(&mut self, device: &mut Device, pages: &[Page], number: usize) -> &GlTexture {
        while self.pages.len() <= number {
            self.pages.push((
                0,
                0,
                device.create_texture([Page::SIZE as u32; 2], Format::Coverage),
            ));
        }
        let (page, (id, seen, texture)) = (&pages[number], &mut self.pages[number]);
        if std::mem::replace(id, page.id) != page.id {
            device.write_texture(texture, 0, Some(&page.pixels));
        } else if let Some(rows) = page.additions[*seen..]
            .iter()
            .cloned()
            .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))
        {
            device.write_rows(
                texture,
                0,
                rows.start,
                &page.pixels[rows.start * Page::SIZE..rows.end * Page::SIZE],
            );
        }
        *seen = page.additions.len();
        texture
    }

    /// A texture for this frame's next field tile: the one that the last frame used for it.
    pub fn field_tile(
        &mut self,
        device: &mut Device,
        size: [u32; 2],
        format: Format,
        cells: Option<&[u8]>,
    ) -> &GlTexture {
        let (textures, used) = &mut self.fields;
        if *used == textures.len() {
            textures.push(device.create_texture(size, format));
        }
        let texture = &mut textures[*used];
        if texture.format != format {
            let other = device.create_texture(size, format);
            device.delete_texture(&std::mem::replace(texture, other));
        }
        *used += 1;
        device.reshape_texture(texture, size);
        device.write_texture(texture, 0, Some(cells.unwrap_or(&self.staging)));
        texture
    }
}

fn blank(device: &mut Device) -> GlTexture {
    let mut texture = device.create_texture([1, 1], Format::Rgba);
    device.write_texture(&mut texture, 0, Some(&[0; 4]));
    texture
}
