//! Framebuffers: making them, resolving them and reading them back.

use super::{Device, Format, GlTexture, PixelRect};
use glisk_paint::GlLevel;
use glow::HasContext;
use std::num::NonZeroU32;

const SAMPLES: i32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TargetKind {
    /// A colour texture and a depth buffer.
    Color,
    /// Colour and depth with four samples a pixel.
    Multisampled,
    /// A depth texture alone.
    Depth,
}

#[derive(Debug)]
pub struct Target {
    /// GL's name for it.
    pub framebuffer: u32,
    pub size: [u32; 2],
    /// Has no storage if the target is multisampled, unless the device reads samples.
    pub texture: GlTexture,
    renderbuffers: Vec<glow::Renderbuffer>,
}

fn named(framebuffer: u32) -> Option<glow::Framebuffer> {
    NonZeroU32::new(framebuffer).map(glow::NativeFramebuffer)
}

impl Device {
    /// The samples in each pixel of the bound framebuffer.
    pub fn samples(&self) -> u32 {
        // SAFETY: glow gives room for the one number.
        unsafe { self.gl.get_parameter_i32(glow::SAMPLES) }.max(1) as u32
    }

    /// Makes a target and leaves it bound. Its contents are undefined.
    pub fn create_target(&mut self, size: [u32; 2], kind: TargetKind) -> Target {
        // SAFETY: no memory is passed.
        let framebuffer = unsafe { self.gl.create_framebuffer() };
        let framebuffer = self.created(framebuffer).map_or(0, |name| name.0.get());
        let texture = self.create_texture(
            size,
            if kind == TargetKind::Depth { Format::Depth } else { Format::Rgba },
        );
        let mut target = Target { framebuffer, size, texture, renderbuffers: Vec::new() };
        self.bind_target(framebuffer, size);
        let depth = if self.capabilities.depth_24 {
            glow::DEPTH_COMPONENT24
        } else {
            glow::DEPTH_COMPONENT16
        };
        match kind {
            TargetKind::Color => {
                self.attach_texture(&mut target, glow::COLOR_ATTACHMENT0);
                self.attach_renderbuffer(&mut target, glow::DEPTH_ATTACHMENT, depth, false);
            }
            TargetKind::Multisampled => {
                if self.capabilities.reads_samples {
                    self.attach_samples(&target);
                } else {
                    self.attach_renderbuffer(
                        &mut target,
                        glow::COLOR_ATTACHMENT0,
                        glow::RGBA8,
                        true,
                    );
                }
                self.attach_renderbuffer(&mut target, glow::DEPTH_ATTACHMENT, depth, true);
            }
            TargetKind::Depth => self.attach_texture(&mut target, glow::DEPTH_ATTACHMENT),
        }
        // SAFETY: no memory is passed.
        let status = unsafe {
            if kind == TargetKind::Depth && self.capabilities.level == GlLevel::Gl3 {
                self.gl.draw_buffer(glow::NONE);
                self.gl.read_buffer(glow::NONE);
            }
            self.gl.check_framebuffer_status(glow::FRAMEBUFFER)
        };
        if status != glow::FRAMEBUFFER_COMPLETE {
            self.failure = Some(format!(
                "it cannot draw into {}x{} pixels (status {status:#06x})",
                size[0], size[1]
            ));
        }
        target
    }

    fn attach_texture(&mut self, target: &mut Target, attachment: u32) {
        self.write_texture(&mut target.texture, 0, None);
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                attachment,
                glow::TEXTURE_2D,
                target.texture.name,
                0,
            )
        }
    }

    fn attach_samples(&mut self, target: &Target) {
        let (gl, [width, height]) = (&self.gl, target.size.map(|side| side as i32));
        let (kind, point) = (glow::TEXTURE_2D_MULTISAMPLE, glow::COLOR_ATTACHMENT0);
        self.bind_samples(target);
        // SAFETY: no memory is passed.
        unsafe {
            gl.tex_image_2d_multisample(kind, SAMPLES, glow::RGBA8 as i32, width, height, true);
            gl.framebuffer_texture_2d(glow::FRAMEBUFFER, point, kind, target.texture.name, 0);
        }
    }

    /// Gives a multisampled target's colours to a `sampler2DMS`, which is left on unit 0.
    pub fn bind_samples(&self, target: &Target) {
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.active_texture(glow::TEXTURE0);
            self.gl.bind_texture(glow::TEXTURE_2D_MULTISAMPLE, target.texture.name);
        }
    }

    fn attach_renderbuffer(
        &mut self,
        target: &mut Target,
        attachment: u32,
        format: u32,
        multisampled: bool,
    ) {
        let [width, height] = target.size.map(|side| side as i32);
        // SAFETY: no memory is passed.
        unsafe {
            let name = self.gl.create_renderbuffer();
            let name = self.created(name);
            target.renderbuffers.extend(name);
            self.gl.bind_renderbuffer(glow::RENDERBUFFER, name);
            if multisampled {
                self.gl.renderbuffer_storage_multisample(
                    glow::RENDERBUFFER,
                    SAMPLES,
                    format,
                    width,
                    height,
                );
            } else {
                self.gl.renderbuffer_storage(glow::RENDERBUFFER, format, width, height);
            }
            self.gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                attachment,
                glow::RENDERBUFFER,
                name,
            );
        }
    }

    pub fn bind_target(&mut self, framebuffer: u32, [width, height]: [u32; 2]) {
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, named(framebuffer));
            self.gl.viewport(0, 0, width as i32, height as i32);
        }
        // In Mesa 22, a clear straight after this leaves the program's `gl_FragCoord` flipped as
        // for the last framebuffer. A query makes the driver take note of the change first.
        let is_window = framebuffer == 0;
        if std::mem::replace(&mut self.was_window, is_window) != is_window
            && self.info.version.contains("Mesa")
        {
            self.samples();
        }
    }

    /// Averages the samples of the bound target into `into`, which is then bound for drawing. The
    /// samples are discarded.
    pub fn resolve(&mut self, into: &Target, [x, y, width, height]: PixelRect) {
        let (right, top) = (x + width, y + height);
        // The blit ends a tiled GPU's job, so depth must be given up before it.
        self.invalidate(glow::FRAMEBUFFER, glow::DEPTH_ATTACHMENT);
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, named(into.framebuffer));
            self.gl.blit_framebuffer(
                x,
                y,
                right,
                top,
                x,
                y,
                right,
                top,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
        }
        self.invalidate(glow::READ_FRAMEBUFFER, glow::COLOR_ATTACHMENT0);
    }

    /// Spares a tiled GPU from storing an attachment to memory.
    fn invalidate(&self, binding: u32, attachment: u32) {
        if self.capabilities.invalidation {
            // SAFETY: glow passes the slice with its length.
            unsafe { self.gl.invalidate_framebuffer(binding, &[attachment]) }
        }
    }

    /// Reads rows of the bound target from row `first` upwards: as many as `rgba` has room for.
    pub fn read_rows(&mut self, width: u32, first: usize, rgba: &mut [u8]) {
        let rows = rgba.len() / (width as usize * 4);
        let data = glow::PixelPackData::Slice(Some(rgba));
        // SAFETY: the number of rows comes from the slice, and rows are packed tightly.
        unsafe {
            self.gl.read_pixels(
                0,
                first as i32,
                width as i32,
                rows as i32,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                data,
            )
        }
    }

    pub fn delete_target(&mut self, target: &Target) {
        self.delete_texture(&target.texture);
        self.counts.live_objects -=
            target.renderbuffers.len() as u64 + u64::from(target.framebuffer != 0);
        // SAFETY: no memory is passed.
        unsafe {
            named(target.framebuffer).into_iter().for_each(|name| self.gl.delete_framebuffer(name));
            target.renderbuffers.iter().for_each(|&name| self.gl.delete_renderbuffer(name));
        }
    }
}
