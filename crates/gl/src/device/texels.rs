//! Draws that compute a texture's texels. They can run while another draw is being set up, since
//! that is when a texture is found to be out of date. They need ES 3.0.

use super::{Blending, Device, Framebuffer, GpuTexture, PipelineState, PixelRect, UniformType};
use glow::HasContext;

impl Device {
    /// Runs `draw`, and then restores the framebuffer, scissor, pipeline, program and attributes.
    pub fn preserving_state<R>(&mut self, draw: impl FnOnce(&mut Self) -> R) -> R {
        let (state, program) = (self.state, self.programs.current.map(|_| self.program().id));
        let attributes = std::mem::take(&mut self.vertices.bound);
        let result = draw(self);
        self.vertices.bound = attributes;
        state.framebuffer.into_iter().for_each(|(it, size)| self.bind_framebuffer(it, size));
        state.scissor.into_iter().for_each(|rect| self.set_scissor(rect));
        state.pipeline.into_iter().for_each(|pipeline| self.set_pipeline(pipeline));
        program.into_iter().for_each(|id| self.use_program(id));
        result
    }

    /// Runs the program in use on every texel of `target`. Its one sampler reads `source`. Each
    /// texture comes with a mipmap level, and they may be two levels of the same one.
    pub fn draw_texels(&mut self, source: (&GpuTexture, u32), target: (&GpuTexture, u32)) {
        if self.texel_framebuffer.is_none() {
            // SAFETY: no memory is passed.
            let name = unsafe { self.gl.create_framebuffer() };
            self.texel_framebuffer = self.track(name);
        }
        let Some(framebuffer) = self.texel_framebuffer else { return };
        let size = target.0.level_size(target.1);
        self.bind_framebuffer(Framebuffer(Some(framebuffer)), size);
        self.set_scissor(PixelRect { x: 0, y: 0, width: size[0] as i32, height: size[1] as i32 });
        self.set_pipeline(PipelineState::for_2d(Blending::Replace));
        self.enable_bound_attributes();
        let unit = self.upload_unit();
        self.bind_for_sampling(unit, source.0, GpuTexture::NEAREST);
        self.bind_on_unit(unit, source.0);
        self.counts.draw_calls += 1;
        let is_sampler = |kind| matches!(kind, UniformType::Sampler { .. });
        let sampler = self.program().uniforms.iter().find(|it| is_sampler(it.kind));
        let gl = &self.gl;
        // SAFETY: no memory is passed, and no attribute is enabled.
        unsafe {
            let attach = |name, level: u32| {
                let (color, kind) = (glow::COLOR_ATTACHMENT0, glow::TEXTURE_2D);
                gl.framebuffer_texture_2d(glow::FRAMEBUFFER, color, kind, name, level as i32)
            };
            // Only the base level can be sampled without mipmapping, so drawing another is legal.
            let set_base_level = |level: u32| {
                if source.1 > 0 {
                    gl.tex_parameter_i32(glow::TEXTURE_2D, glow::TEXTURE_BASE_LEVEL, level as i32)
                }
            };
            gl.uniform_1_i32(sampler.map(|it| &it.location), unit as i32);
            set_base_level(source.1);
            attach(target.0.name, target.1);
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
            attach(None, 0);
            set_base_level(0);
        }
    }

    pub(super) fn release_texel_framebuffer(&mut self) {
        if let Some(name) = self.texel_framebuffer.take() {
            self.counts.live_objects -= 1;
            // SAFETY: no memory is passed.
            unsafe { self.gl.delete_framebuffer(name) }
        }
    }
}
