//! Compiles programs, and sets their uniforms.

use super::{Device, GlTexture};
use crate::shaders::{Uniform, Variant, location, user::RENAMED};
use glisk_paint::{Error, Result, Sampler};
use glow::HasContext;
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ProgramId(glow::Program);

pub struct BuildError {
    /// 0 for the vertex stage, 1 for the fragment stage, and `None` for linking.
    pub stage: Option<usize>,
    pub log: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UniformType {
    Float(usize),
    /// `int` and `bool`, and their vectors.
    Integer(usize),
    /// Of this many columns.
    Matrix(usize),
    Sampler {
        unit: u32,
    },
    Unsupported,
}

pub struct ActiveUniform {
    pub name: String,
    pub kind: UniformType,
    /// More than 1 for an array.
    pub length: usize,
    location: glow::UniformLocation,
    /// What it was last set to.
    bits: Vec<u32>,
    /// The [`Uniform`] of its name, by number.
    pub known: Option<usize>,
    /// Whether it is one of those that Glisk joins to a user's source.
    pub hidden: bool,
}

pub struct Program {
    pub uniforms: Vec<ActiveUniform>,
    /// Names and locations.
    pub attributes: Vec<(String, u32)>,
    /// For each [`Uniform`], its place in `uniforms`.
    known: Vec<Option<usize>>,
}

#[derive(Default)]
pub(super) struct Programs {
    all: Vec<(ProgramId, Program)>,
    numbers: FxHashMap<ProgramId, usize>,
    variants: FxHashMap<Variant, ProgramId>,
    pub current: Option<usize>,
}

impl UniformType {
    /// Numbers in one element.
    pub fn components(self) -> usize {
        match self {
            Self::Float(count) | Self::Integer(count) => count,
            Self::Matrix(columns) => columns * columns,
            Self::Sampler { .. } | Self::Unsupported => 0,
        }
    }

    fn of(kind: u32, next_unit: &mut u32) -> Self {
        match kind {
            glow::FLOAT => Self::Float(1),
            glow::INT | glow::BOOL => Self::Integer(1),
            glow::FLOAT_VEC2..=glow::FLOAT_VEC4 => {
                Self::Float((kind - glow::FLOAT_VEC2) as usize + 2)
            }
            glow::INT_VEC2..=glow::INT_VEC4 => Self::Integer((kind - glow::INT_VEC2) as usize + 2),
            glow::BOOL_VEC2..=glow::BOOL_VEC4 => {
                Self::Integer((kind - glow::BOOL_VEC2) as usize + 2)
            }
            glow::FLOAT_MAT2..=glow::FLOAT_MAT4 => {
                Self::Matrix((kind - glow::FLOAT_MAT2) as usize + 2)
            }
            glow::SAMPLER_2D => {
                Self::Sampler { unit: std::mem::replace(next_unit, *next_unit + 1) }
            }
            _ => Self::Unsupported,
        }
    }
}

impl Device {
    /// Uses a built-in program, which is compiled the first time.
    pub fn use_variant(&mut self, variant: Variant) -> Result<()> {
        let id = match self.programs.variants.get(&variant) {
            Some(&id) => id,
            None => {
                let id = self
                    .build_program(&variant.source(&self.capabilities), location::NAMES)
                    .map_err(|BuildError { log, .. }| {
                    Error::Gl(format!(
                        "the GL driver ({}) refused the built-in shader ({variant}): {log}",
                        self.info.renderer
                    ))
                })?;
                self.programs.variants.insert(variant, id);
                id
            }
        };
        self.use_program(id);
        Ok(())
    }

    pub fn use_program(&mut self, id: ProgramId) {
        let number = self.programs.numbers[&id];
        if self.programs.current.replace(number) != Some(number) {
            // SAFETY: no memory is passed.
            unsafe { self.gl.use_program(Some(id.0)) }
        }
    }

    /// Attributes that are not in `attributes` get the places that their source or the driver gives.
    pub fn build_program(
        &mut self,
        sources: &[String; 2],
        attributes: &[(u32, &str)],
    ) -> Result<ProgramId, BuildError> {
        let refused = |log| BuildError { stage: None, log };
        // SAFETY: no memory is passed.
        let program = unsafe { self.gl.create_program() }.map_err(refused)?;
        let id = ProgramId(program);
        self.created(Ok(id));
        match self
            .link(program, sources, attributes)
            .and_then(|()| self.reflect(program).map_err(refused))
        {
            Ok(reflected) => {
                self.programs.numbers.insert(id, self.programs.all.len());
                self.programs.all.push((id, reflected));
                Ok(id)
            }
            Err(error) => {
                self.delete_program(id);
                Err(error)
            }
        }
    }

    fn link(
        &self,
        program: glow::Program,
        sources: &[String; 2],
        attributes: &[(u32, &str)],
    ) -> Result<(), BuildError> {
        let gl = &self.gl;
        // SAFETY: glow passes each string with its length.
        unsafe {
            for (stage, (kind, source)) in
                [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER].into_iter().zip(sources).enumerate()
            {
                let failed = |log| BuildError { stage: Some(stage), log };
                let shader = gl.create_shader(kind).map_err(failed)?;
                gl.shader_source(shader, source);
                gl.compile_shader(shader);
                let log =
                    (!gl.get_shader_compile_status(shader)).then(|| gl.get_shader_info_log(shader));
                // Once attached, it lives as long as the program does.
                gl.attach_shader(program, shader);
                gl.delete_shader(shader);
                log.map_or(Ok(()), |log| Err(failed(log)))?;
            }
            let limit = if self.capabilities.instancing { u32::MAX } else { location::REPEAT };
            for &(place, name) in attributes.iter().filter(|(place, _)| *place <= limit) {
                gl.bind_attrib_location(program, place, name);
            }
            gl.link_program(program);
            if gl.get_program_link_status(program) {
                return Ok(());
            }
            Err(BuildError { stage: None, log: gl.get_program_info_log(program) })
        }
    }

    fn reflect(&mut self, program: glow::Program) -> Result<Program, String> {
        let (gl, mut uniforms, mut units) = (&self.gl, Vec::new(), 0);
        self.programs.current = None;
        // SAFETY: glow sizes the buffers for names from the driver's own lengths.
        let attributes = unsafe {
            gl.use_program(Some(program));
            for active in (0..gl.get_active_uniforms(program))
                .filter_map(|index| gl.get_active_uniform(program, index))
            {
                self.counts.uniform_lookups += 1;
                let Some(location) = gl.get_uniform_location(program, &active.name) else {
                    continue;
                };
                let kind = UniformType::of(active.utype, &mut units);
                if let UniformType::Sampler { unit } = kind {
                    gl.uniform_1_i32(Some(&location), unit as i32);
                }
                let name = active.name.trim_end_matches("[0]").replace(RENAMED, "");
                uniforms.push(ActiveUniform {
                    known: Uniform::NAMES.iter().position(|known| *known == name),
                    hidden: name.starts_with("glisk_"),
                    name,
                    kind,
                    length: active.size as usize,
                    location,
                    bits: Vec::new(),
                });
            }
            let actives = (0..gl.get_active_attributes(program))
                .filter_map(|index| gl.get_active_attribute(program, index));
            actives
                .filter_map(|active| {
                    gl.get_attrib_location(program, &active.name)
                        .map(|place| (active.name.replace(RENAMED, ""), place))
                })
                .collect()
        };
        if units > self.upload_unit() {
            return Err(format!(
                "it reads {units} textures, and the most at this GL level is {}",
                self.upload_unit()
            ));
        }
        let known = Uniform::NAMES
            .iter()
            .map(|name| uniforms.iter().position(|uniform| uniform.name == *name))
            .collect();
        Ok(Program { uniforms, attributes, known })
    }

    pub fn delete_program(&mut self, id: ProgramId) {
        let programs = &mut self.programs;
        if let Some(number) = programs.numbers.remove(&id) {
            programs.all.swap_remove(number);
            programs.numbers.extend(programs.all.get(number).map(|(moved, _)| (*moved, number)));
        }
        programs.current = None;
        self.counts.live_objects -= 1;
        // SAFETY: no memory is passed.
        unsafe { self.gl.delete_program(id.0) }
    }

    pub(super) fn release_programs(&mut self) {
        self.programs.variants.clear();
        while let Some(&(id, _)) = self.programs.all.last() {
            self.delete_program(id);
        }
    }

    /// The program in use.
    pub fn program(&self) -> &Program {
        &self.programs.all[self.programs.current.expect("a program is in use")].1
    }

    /// The place of `uniform` among the program's own, if it has it.
    fn find(&self, uniform: Uniform) -> Option<usize> {
        self.program().known[uniform as usize]
    }

    /// Sets a uniform of the program in use, if it has it.
    #[inline]
    pub fn set(&mut self, uniform: Uniform, value: &[f32]) {
        if let Some(index) = self.find(uniform) {
            self.set_at(index, value);
        }
    }

    /// Gives a sampler of the program in use its texture, if it has that sampler.
    pub fn set_texture(&mut self, uniform: Uniform, texture: &GlTexture, sampler: Sampler) {
        if let Some(index) = self.find(uniform) {
            self.set_texture_at(index, texture, sampler);
        }
    }

    pub fn set_texture_at(&mut self, index: usize, texture: &GlTexture, sampler: Sampler) {
        if let UniformType::Sampler { unit } = self.program().uniforms[index].kind {
            self.bind_texture(unit, texture, sampler);
        }
    }

    /// Sets as many whole elements as `value` holds and the uniform has room for.
    pub fn set_at(&mut self, index: usize, value: &[f32]) {
        let Some(number) = self.programs.current else { return };
        let (gl, uniform) = (&self.gl, &mut self.programs.all[number].1.uniforms[index]);
        let components = uniform.kind.components();
        let room = uniform.length * components;
        let value =
            value.get(..room).unwrap_or_else(|| &value[..value.len() / components * components]);
        // Compared as bits, which is one call, and takes NaN to be unchanged.
        let bits: &[u32] = bytemuck::cast_slice(value);
        if value.is_empty() || uniform.bits == bits {
            return;
        }
        uniform.bits.clear();
        uniform.bits.extend_from_slice(bits);
        let location = Some(&uniform.location);
        // SAFETY: glow takes the count from the slice, which holds whole elements.
        unsafe {
            match uniform.kind {
                UniformType::Float(1) => gl.uniform_1_f32_slice(location, value),
                UniformType::Float(2) => gl.uniform_2_f32_slice(location, value),
                UniformType::Float(3) => gl.uniform_3_f32_slice(location, value),
                UniformType::Float(_) => gl.uniform_4_f32_slice(location, value),
                UniformType::Matrix(2) => gl.uniform_matrix_2_f32_slice(location, false, value),
                UniformType::Matrix(3) => gl.uniform_matrix_3_f32_slice(location, false, value),
                UniformType::Matrix(_) => gl.uniform_matrix_4_f32_slice(location, false, value),
                UniformType::Integer(count) => {
                    let whole: Vec<i32> = value.iter().map(|&number| number as i32).collect();
                    let set = [
                        glow::Context::uniform_1_i32_slice,
                        glow::Context::uniform_2_i32_slice,
                        glow::Context::uniform_3_i32_slice,
                        glow::Context::uniform_4_i32_slice,
                    ];
                    set[count - 1](gl, location, &whole);
                }
                UniformType::Sampler { .. } | UniformType::Unsupported => {}
            }
        }
    }
}
