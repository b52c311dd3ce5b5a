//! Render targets: creating them, and resolving their samples.

use super::{Device, Format, GpuTexture, PixelRect, TextureDescriptor, TextureKind};
use crate::samples;
use glisk_paint::{Error, GlLevel, Result};
use glow::HasContext;

/// A framebuffer that can be drawn into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framebuffer(pub(super) Option<glow::Framebuffer>);

impl Framebuffer {
    /// The context's default framebuffer: that of its window or screen.
    pub const WINDOW: Self = Self(None);
}

#[cfg(not(target_family = "wasm"))]
impl From<glow::NativeFramebuffer> for Framebuffer {
    fn from(name: glow::NativeFramebuffer) -> Self {
        Self(Some(name))
    }
}

/// What to create. The default is one pixel, with an RGBA8 texture and a depth buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TargetDescriptor {
    /// Width and height, in pixels.
    pub size: [u32; 2],
    /// The colour attachments, in the order of the fragment shader's outputs. There may be none.
    pub colors: &'static [Format],
    pub depth: DepthBuffer,
    pub multisampling: Multisampling,
}

impl Default for TargetDescriptor {
    fn default() -> Self {
        Self {
            size: [1, 1],
            colors: &[Format::Rgba8],
            depth: DepthBuffer::Renderbuffer,
            multisampling: Multisampling::Off,
        }
    }
}

impl TargetDescriptor {
    pub fn with_size(size: [u32; 2]) -> Self {
        Self { size, ..Self::default() }
    }

    fn texture(self, format: Format) -> TextureDescriptor {
        let kind = match self.multisampling {
            Multisampling::Textures => TextureKind::Multisample,
            Multisampling::Off | Multisampling::Renderbuffers => TextureKind::D2,
        };
        TextureDescriptor { kind, ..TextureDescriptor::new(self.size, format) }
    }
}

/// Where a target keeps its depth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DepthBuffer {
    Renderbuffer,
    /// Shaders can sample it.
    Texture,
    /// Nowhere, until it is given another target's by [`Device::share_depth`].
    None,
}

/// Whether a target has several samples in each pixel, and where it keeps their colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Multisampling {
    Off,
    /// Only [`Device::resolve`] can read them.
    Renderbuffers,
    /// A shader can read each sample.
    Textures,
}

/// A framebuffer and its attachments.
#[derive(Debug)]
pub struct RenderTarget {
    pub framebuffer: Framebuffer,
    pub size: [u32; 2],
    /// One for each colour attachment, unless those are renderbuffers.
    pub colors: Vec<GpuTexture>,
    /// Present for [`DepthBuffer::Texture`].
    pub depth: Option<GpuTexture>,
    pub multisampling: Multisampling,
    /// That for depth, if there is one, is the last.
    renderbuffers: Vec<glow::Renderbuffer>,
}

impl Device {
    /// The samples in each pixel of the bound framebuffer.
    pub fn samples_per_pixel(&self) -> usize {
        // SAFETY: glow gives room for the one number.
        unsafe { self.gl.get_parameter_i32(glow::SAMPLES) }.max(1) as usize
    }

    /// Whether multisampled targets use textures, which a shader then averages.
    pub fn resolves_in_shader(&self) -> bool {
        self.workarounds.resolve_in_shader && self.capabilities.multisample_textures
    }

    /// Creates a target and leaves it bound. Its contents are undefined.
    pub fn create_target(&mut self, descriptor: TargetDescriptor) -> Result<RenderTarget> {
        self.validate_target(descriptor)?;
        let TargetDescriptor { size, colors, depth, multisampling } = descriptor;
        // SAFETY: no memory is passed.
        let name = unsafe { self.gl.create_framebuffer() };
        let framebuffer = Framebuffer(self.track(name));
        self.bind_framebuffer(framebuffer, size);
        let mut target = RenderTarget {
            framebuffer,
            size,
            colors: Vec::new(),
            depth: None,
            multisampling,
            renderbuffers: Vec::new(),
        };
        for (attachment, &format) in (glow::COLOR_ATTACHMENT0..).zip(colors) {
            if multisampling == Multisampling::Renderbuffers {
                let format = self.gl_format(format).internal;
                target
                    .renderbuffers
                    .extend(self.attach_renderbuffer(attachment, format, descriptor));
            } else {
                target.colors.push(self.attach_texture(attachment, descriptor.texture(format)));
            }
        }
        let attachment = glow::DEPTH_ATTACHMENT;
        if depth == DepthBuffer::Texture {
            target.depth = Some(self.attach_texture(attachment, descriptor.texture(Format::Depth)));
        } else if depth == DepthBuffer::Renderbuffer {
            let format = match self.limits.depth_bits {
                24 => glow::DEPTH_COMPONENT24,
                _ => glow::DEPTH_COMPONENT16,
            };
            target.renderbuffers.extend(self.attach_renderbuffer(attachment, format, descriptor));
        }
        self.select_draw_buffers(colors.len() as u32);
        // SAFETY: no memory is passed.
        let status = unsafe { self.gl.check_framebuffer_status(glow::FRAMEBUFFER) };
        if status != glow::FRAMEBUFFER_COMPLETE {
            self.delete_target(&target);
            let ([width, height], renderer) = (size, &self.info.renderer);
            return Err(Error::Gl(format!(
                "the GL driver ({renderer}) failed: it cannot draw into {width}x{height} pixels \
                 (status {status:#06x})"
            )));
        }
        Ok(target)
    }

    fn validate_target(&self, descriptor: TargetDescriptor) -> Result<()> {
        let TargetDescriptor { colors, depth, multisampling, .. } = descriptor;
        let sampled_depth = depth == DepthBuffer::Texture;
        let (count, limit) = (colors.len(), self.limits.color_attachments);
        let unsupported_format =
            colors.iter().find(|&&format| !self.can_be_color_attachment(format));
        let missing = if let Some(format) = unsupported_format {
            format!("{format:?} colour attachments")
        } else if count > limit {
            format!("{count} colour attachments; the limit is {limit}")
        } else if multisampling != Multisampling::Off && !self.capabilities.multisampling {
            "multisampling".into()
        } else if sampled_depth && multisampling == Multisampling::Renderbuffers {
            "sampled depth with multisampled renderbuffers".into()
        } else {
            // Every attachment has the same size and kind, so one of them stands for all.
            let format = if sampled_depth { Format::Depth } else { Format::Rgba8 };
            return self.validate_texture(descriptor.texture(format));
        };
        Err(self.unsupported(&missing))
    }

    fn attach_texture(&mut self, attachment: u32, descriptor: TextureDescriptor) -> GpuTexture {
        let (texture, binding) = (self.create_valid_texture(descriptor), descriptor.kind.binding());
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.framebuffer_texture_2d(glow::FRAMEBUFFER, attachment, binding, texture.name, 0)
        }
        texture
    }

    fn attach_renderbuffer(
        &mut self,
        attachment: u32,
        format: u32,
        target: TargetDescriptor,
    ) -> Option<glow::Renderbuffer> {
        let (binding, [width, height]) = (glow::RENDERBUFFER, target.size.map(|side| side as i32));
        // SAFETY: no memory is passed.
        unsafe {
            let name = self.gl.create_renderbuffer();
            let (name, gl, samples) = (self.track(name), &self.gl, samples::COUNT as i32);
            gl.bind_renderbuffer(binding, name);
            match target.multisampling {
                Multisampling::Off => gl.renderbuffer_storage(binding, format, width, height),
                _ => gl.renderbuffer_storage_multisample(binding, samples, format, width, height),
            }
            gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, binding, name);
            name
        }
    }

    /// Sends the shader's outputs to the first `count` colour attachments. GL's default is one.
    fn select_draw_buffers(&self, count: u32) {
        // SAFETY: glow passes the slice with its length.
        unsafe {
            if count > 1 {
                self.gl
                    .draw_buffers(&Vec::from_iter((0..count).map(|i| glow::COLOR_ATTACHMENT0 + i)));
            } else if count == 0 && self.info.level == GlLevel::Gl3 {
                self.gl.draw_buffer(glow::NONE);
                self.gl.read_buffer(glow::NONE);
            }
        }
    }

    /// Binds a framebuffer, and sets the viewport to its size.
    pub fn bind_framebuffer(&mut self, framebuffer: Framebuffer, [width, height]: [u32; 2]) {
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.bind_framebuffer(glow::FRAMEBUFFER, framebuffer.0);
            self.gl.viewport(0, 0, width as i32, height as i32);
        }
        self.state.framebuffer = Some((framebuffer, [width, height]));
        let is_window = framebuffer == Framebuffer::WINDOW;
        let switched = std::mem::replace(&mut self.window_was_bound, is_window) != is_window;
        if switched && self.workarounds.stale_flip_after_framebuffer_switch {
            // A query about the framebuffer makes the driver update its state.
            self.samples_per_pixel();
        }
    }

    /// Has the bound target use the depth renderbuffer of `owner`, which has the same size and
    /// multisampling.
    pub fn share_depth(&mut self, owner: &RenderTarget) {
        let (attachment, name) = (glow::DEPTH_ATTACHMENT, owner.renderbuffers.last().copied());
        // SAFETY: no memory is passed.
        unsafe {
            self.gl.framebuffer_renderbuffer(
                glow::FRAMEBUFFER,
                attachment,
                glow::RENDERBUFFER,
                name,
            )
        }
    }

    /// Says that the bound target's depth is no longer needed. Call it before a
    /// [`resolve`](Self::resolve), at which a tile-based GPU stores its attachments.
    pub fn discard_depth(&self) {
        self.invalidate(glow::FRAMEBUFFER, glow::DEPTH_ATTACHMENT);
    }

    /// Averages the samples of the bound target's first colour attachment into `output`, which is
    /// then bound for drawing. The samples are discarded.
    pub fn resolve(&mut self, output: &RenderTarget, rect: PixelRect) {
        let (x0, y0, x1, y1) = (rect.x, rect.y, rect.x + rect.width, rect.y + rect.height);
        let (gl, mask) = (&self.gl, glow::COLOR_BUFFER_BIT);
        // SAFETY: no memory is passed.
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, output.framebuffer.0);
            gl.blit_framebuffer(x0, y0, x1, y1, x0, y0, x1, y1, mask, glow::NEAREST);
        }
        self.state.framebuffer = Some((output.framebuffer, output.size));
        self.invalidate(glow::READ_FRAMEBUFFER, glow::COLOR_ATTACHMENT0);
    }

    /// Spares a tile-based GPU from storing an attachment to memory.
    fn invalidate(&self, binding: u32, attachment: u32) {
        if self.capabilities.invalidation {
            // SAFETY: glow passes the slice with its length.
            unsafe { self.gl.invalidate_framebuffer(binding, &[attachment]) }
        }
    }

    pub fn delete_target(&mut self, target: &RenderTarget) {
        target.colors.iter().chain(&target.depth).for_each(|texture| self.delete_texture(texture));
        self.counts.live_objects -=
            target.renderbuffers.len() as u64 + u64::from(target.framebuffer.0.is_some());
        // SAFETY: no memory is passed.
        unsafe {
            target.framebuffer.0.into_iter().for_each(|name| self.gl.delete_framebuffer(name));
            target.renderbuffers.iter().for_each(|&name| self.gl.delete_renderbuffer(name));
        }
    }
}
