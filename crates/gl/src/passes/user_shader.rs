//! Selects a user's program and sets its uniforms, checking their names and types.

use super::Painter;
use crate::device::{ActiveUniform, GpuTexture, TextureKind, UniformType};
use crate::shaders::{INTERNAL_PREFIX, Uniform, user};
use glisk_paint::list::{self, ShaderParams, ShaderSource};
use glisk_paint::{Blend, Error, Result};

/// The value of a uniform that the user did not set.
const ZEROS: [f32; 1024] = [0.0; 1024];

impl Painter<'_> {
    /// Uses the draw's program, and sets every uniform. One that the user gave no value gets
    /// `automatic_value` if it is among `automatic`, and otherwise zero.
    pub(super) fn use_user_shader(
        &mut self,
        params: &ShaderParams,
        scene: user::SceneOutput,
        automatic: &[Uniform],
        automatic_value: impl Fn(Uniform) -> [f32; 16],
    ) -> Result<()> {
        self.bound_program = None;
        let (list, source) = (self.list, &self.list.shaders[params.shader]);
        let values = (list.uniforms[params.uniforms.clone()].iter())
            .map(|(name, value)| (&list.uniform_names[name.clone()], value));
        for (_, value) in values.clone() {
            if let list::Uniform::Texture(texture) = value {
                self.update_straight_copy(texture)?;
            }
        }
        let (opaque, additive) = (params.blend.is_none(), params.blend == Some(Blend::Add));
        let options = user::Options {
            clip_bands: self.clip_band_count(),
            opaque,
            additive,
            float_target: self.float_target,
            scene,
        };
        let declared = self.resources.use_user_program(self.device, source, options)?;
        let active = &self.device.program().uniforms;
        if let Some((name, _)) = values.clone().find(|(name, _)| !is_known(name, declared, active))
        {
            return Err(unknown_uniform(source, name, declared, active));
        }
        for index in 0..self.device.program().uniforms.len() {
            let uniform = &self.device.program().uniforms[index];
            if uniform.is_internal {
                continue;
            }
            let value = values.clone().rfind(|(name, _)| *name == uniform.name);
            let automatic = automatic.iter().find(|&&it| uniform.slot == Some(it.into()));
            match (value, automatic, uniform.kind) {
                (Some((_, value)), ..) => self.set_user_uniform(source, index, value)?,
                (None, Some(&automatic), _) => {
                    self.device.set_uniform_at(index, &automatic_value(automatic))
                }
                (None, None, UniformType::Sampler { .. }) => {
                    let placeholder = self.resources.placeholder(self.device)?;
                    self.device.set_texture_at(index, placeholder, GpuTexture::NEAREST);
                }
                (None, None, _) => self.device.set_uniform_at(index, &ZEROS),
            }
        }
        Ok(())
    }

    fn set_user_uniform(
        &mut self,
        source: &ShaderSource,
        index: usize,
        value: &list::Uniform,
    ) -> Result<()> {
        use UniformType::{Float, Integer, Matrix, Sampler};
        match (value, self.device.program().uniforms[index].kind) {
            (list::Uniform::Integer(number), Float(1) | Integer(1)) => {
                self.device.set_uniform_at(index, &[*number as f32])
            }
            (list::Uniform::Color(color), Float(count @ 3..)) => {
                self.device.set_uniform_at(index, &color.to_floats()[..count])
            }
            (list::Uniform::Texture(snapshot), Sampler { kind: TextureKind::D2, .. }) => {
                let (texture, sampler) = self.resources.straight_texture(self.device, snapshot)?;
                self.device.set_texture_at(index, texture, sampler);
            }
            (list::Uniform::Numbers { floats, components }, kind) => {
                let numbers = &self.list.floats[floats.clone()];
                let loses_fraction = matches!(kind, Integer(_))
                    && numbers.iter().any(|number| number.fract() != 0.0);
                if !numbers.is_empty() && (*components != kind.components() || loses_fraction) {
                    let given = match components {
                        9 | 16 => Matrix(components.isqrt()),
                        _ => Float(*components),
                    };
                    return Err(self.wrong_type(source, index, &type_name(given)));
                }
                self.device.set_uniform_at(index, numbers);
            }
            (list::Uniform::Integer(_), _) => return Err(self.wrong_type(source, index, "int")),
            (list::Uniform::Color(_), _) => return Err(self.wrong_type(source, index, "colour")),
            (list::Uniform::Texture(_), _) => return Err(self.wrong_type(source, index, "texture")),
        }
        Ok(())
    }

    fn wrong_type(&self, source: &ShaderSource, index: usize, given: &str) -> Error {
        let uniforms = &self.device.program().uniforms;
        let users = uniforms.iter().filter(|uniform| !uniform.is_internal);
        let all = users
            .map(|uniform| format!("{} {}", type_name(uniform.kind), uniform.name))
            .collect::<Vec<_>>()
            .join(", ");
        let (name, kind) = (&uniforms[index].name, type_name(uniforms[index].kind));
        Error::Shader(format!(
            "{}: the uniform `{name}` is of type {kind}, and was given a value of type {given}; it has {all}",
            shader_name(source)
        ))
    }
}

/// `numbers`, and zeros after them.
pub(super) fn zero_padded<const N: usize>(numbers: &[f32]) -> [f32; N] {
    std::array::from_fn(|i| numbers.get(i).copied().unwrap_or_default())
}

/// The variable that a name is part of: `lamp` for `lamp.power` and for `lamp[1]`.
fn root_name(name: &str) -> &str {
    name.split(['.', '[']).next().unwrap_or(name)
}

/// Whether `name` is active, or is declared but was optimised away.
fn is_known(name: &str, declared: &[String], active: &[ActiveUniform]) -> bool {
    active.iter().any(|uniform| uniform.name == name)
        || (declared.iter().any(|other| other == root_name(name))
            && active.iter().all(|uniform| root_name(&uniform.name) != root_name(name)))
}

fn unknown_uniform(
    source: &ShaderSource,
    name: &str,
    declared: &[String],
    active: &[ActiveUniform],
) -> Error {
    let settable = active.iter().map(|uniform| &*uniform.name);
    let unused =
        declared.iter().map(String::as_str).filter(|name| is_known(name, declared, active));
    let mut names: Vec<_> =
        settable.chain(unused).filter(|name| !name.starts_with(INTERNAL_PREFIX)).collect();
    names.sort();
    names.dedup();
    let has = if names.is_empty() { "none".into() } else { names.join(", ") };
    let advice = if name.ends_with(']') { ". Set a whole array at once, from a slice" } else { "" };
    Error::Shader(format!(
        "{}: there is no uniform `{name}`; it has {has}{advice}",
        shader_name(source)
    ))
}

fn type_name(kind: UniformType) -> String {
    match kind {
        UniformType::Float(1) => "float".into(),
        UniformType::Float(count) => format!("vec{count}"),
        UniformType::Integer(1) => "int".into(),
        UniformType::Integer(count) => format!("ivec{count}"),
        UniformType::Matrix(columns) => format!("mat{columns}"),
        UniformType::Sampler { kind: TextureKind::D2, .. } => "sampler2D".into(),
        UniformType::Sampler { .. } | UniformType::Unsupported => {
            "(one that Glisk cannot set)".into()
        }
    }
}

fn shader_name(source: &ShaderSource) -> String {
    source.files.iter().map(|file| &*file.name).collect::<Vec<_>>().join(" and ")
}
