//! Draws with a user's shader, and checks its uniforms and attributes against what it was given.

use super::fill::rows;
use super::scene::View;
use super::{Painter, Setup, affine, matrix};
use crate::device::{ActiveUniform, Blending, Depth, Raster, UniformType};
use crate::resources::{Column, Needs};
use crate::shaders::{Uniform, user::Usage};
use glam::{DAffine2, DAffine3, DMat4, DVec3};
use glisk_paint::list::{self, ShadedDraw};
use glisk_paint::{Blend, Error, MeshData, Rect, Result};

const STANDARD_ATTRIBUTES: [(&str, Column); 5] = [
    ("position", Column::Position),
    ("normal", Column::Normal),
    ("color", Column::Color),
    ("uv", Column::Uv),
    ("value", Column::Value),
];

const MATRICES: [Uniform; 5] =
    [Uniform::Model, Uniform::View, Uniform::ModelView, Uniform::Projection, Uniform::NormalMatrix];

impl Painter<'_> {
    pub(super) fn effect(&mut self, draw: &ShadedDraw, placement: DAffine2) -> Result<()> {
        let unit = Rect::new(0, 0, 1, 1);
        let (hard, around) = (list::snapped(unit, placement), unit.transformed(placement));
        let around = hard.unwrap_or(Rect { min: around.min.floor(), max: around.max.ceil() });
        let (to_uv, shown) = (placement.inverse(), self.clip.rect.intersection(around));
        let size = padded(&draw.size.as_vec2().to_array());
        // A mistake in the shader is reported even while the effect is out of view.
        self.use_shader(draw, &[Uniform::Size], |_| size)?;
        if shown.is_empty() {
            return Ok(());
        }
        self.set_common_uniforms();
        let [across, down] = rows(to_uv).map(|[x, y, _]| 1.0 / x.hypot(y));
        let edges = if hard.is_some() { [0.0, 0.0, 1.0] } else { [across, down, 0.5] };
        self.device.set(Uniform::Effect, &edges);
        self.device.set_raster(Raster::flat(Blending::Over));
        let [a, b, c, d] = shown.corners().map(|pixel| {
            let uv = to_uv.transform_point2(pixel);
            padded(&[pixel.x, pixel.y, uv.x, uv.y].map(|number| number as f32))
        });
        self.device.draw_quad(&[a, b, d, c]);
        Ok(())
    }

    pub(super) fn shaded(
        &mut self,
        view: &View,
        draw: &ShadedDraw,
        to_view: DAffine3,
    ) -> Result<()> {
        let Some(mesh) = &draw.mesh else { return Ok(()) };
        let setup = Some(Setup::Shaded(draw.shader.revision, draw.blend));
        let fresh = self.setup != setup;
        if view.scene.flat {
            // With no camera, a shader written for a scene still draws.
            self.use_shader(draw, &MATRICES[..4], |_| matrix(DMat4::IDENTITY))?;
            // The shader's own depth passes through.
            let flat = view.lens.projection([1.0, -1.0]) * DMat4::from(to_view);
            self.set_viewport(view, DMat4 { z_axis: DVec3::Z.extend(0.0), ..flat });
        } else {
            self.use_shader(draw, &MATRICES, |uniform| match uniform {
                Uniform::Model => affine(view.scene.view.inverse() * to_view),
                Uniform::View => affine(view.scene.view),
                Uniform::ModelView => affine(to_view),
                Uniform::Projection => matrix(view.lens.projection(view.depth)),
                _ => padded(&to_view.matrix3.inverse().transpose().as_mat3().to_cols_array()),
            })?;
            if fresh {
                self.set_viewport(view, DMat4::IDENTITY);
            }
        }
        self.setup = setup;
        let depth = match (draw.depth_test, draw.blend) {
            (false, _) => Depth::Off,
            (true, Some(_)) => Depth::Test,
            (true, None) => Depth::TestAndWrite,
        };
        let mirrored = !view.scene.flat && to_view.matrix3.determinant() < 0.0;
        let solid = draw.blend.is_none() && self.clip.turned == 0;
        self.device.set_raster(Raster {
            blending: if solid { Blending::Replace } else { Blending::Over },
            depth,
            cull: draw.cull,
            mirrored,
        });

        let (mut columns, mut needs) = ([None; 16], Needs::default());
        for ((name, location), slot) in self.device.program().attributes.iter().zip(&mut columns) {
            let column = column_named(name, &mesh.data)
                .ok_or_else(|| missing_attribute(draw, name, &mesh.data))?;
            needs.normals |= column == Column::Normal;
            *slot = Some((column, *location));
        }
        let gpu = self.resources.mesh(self.device, mesh, needs);
        for &part in &gpu.parts {
            columns.iter().flatten().for_each(|&(column, location)| {
                _ = gpu.attach(self.device, part, column, location)
            });
            self.device.draw_triangles(gpu.indices(part, 1), None);
        }
        Ok(())
    }

    /// `to_clip` takes what the user's vertex stage gives to the view's clip space.
    fn set_viewport(&mut self, view: &View, to_clip: DMat4) {
        self.set_common_uniforms();
        self.device.set(Uniform::Viewport, &matrix(view.fit_viewport(self.surface) * to_clip));
    }

    /// Uses the draw's program, and sets every uniform: to the user's value, else by `give` if it
    /// is one of `given`, else to zero.
    fn use_shader(
        &mut self,
        draw: &ShadedDraw,
        given: &[Uniform],
        give: impl Fn(Uniform) -> [f32; 16],
    ) -> Result<()> {
        self.setup = None;
        let list = self.list;
        let values = list.uniforms[draw.uniforms.clone()]
            .iter()
            .map(|(name, value)| (&list.names[name.clone()], value));
        for (_, value) in values.clone() {
            if let list::Uniform::Texture(used) = value {
                self.straighten(used)?;
            }
        }
        let (opaque, additive) = (draw.blend.is_none(), draw.blend == Some(Blend::Add));
        let usage = Usage { clip_bands: 2 * self.clip.turned, opaque, additive };
        let declared = self.resources.use_shader(self.device, &draw.shader, usage)?;
        let active = &self.device.program().uniforms;
        if let Some((name, _)) = values.clone().find(|(name, _)| !is_known(name, declared, active))
        {
            return Err(unknown_uniform(draw, name, declared, active));
        }
        for index in 0..self.device.program().uniforms.len() {
            let uniform = &self.device.program().uniforms[index];
            if uniform.hidden {
                continue;
            }
            let value = values.clone().rfind(|(name, _)| *name == uniform.name);
            let automatic = given.iter().find(|&&given| uniform.known == Some(given as usize));
            match (value, automatic, uniform.kind) {
                (Some((_, value)), ..) => self
                    .set_user_uniform(index, value)
                    .map_err(|got| self.wrong_type(draw, index, &got))?,
                (None, Some(&given), _) => self.device.set_at(index, &give(given)),
                (None, None, UniformType::Sampler { .. }) => {
                    let blank = self.resources.blank(self.device);
                    self.device.set_texture_at(index, blank, crate::device::GlTexture::NEAREST);
                }
                (None, None, _) => self.device.set_at(index, &[0.0; 1024]),
            }
        }
        Ok(())
    }

    /// Sets a uniform, or says what `value` is if it does not suit.
    fn set_user_uniform(&mut self, index: usize, value: &list::Uniform) -> Result<(), String> {
        use UniformType::{Float, Integer, Sampler};
        let uniform = &self.device.program().uniforms[index];
        match (value, uniform.kind) {
            (list::Uniform::Integer(number), Float(1) | Integer(1)) => {
                self.device.set_at(index, &[*number as f32])
            }
            (list::Uniform::Color(color), Float(count @ 3..)) => {
                self.device.set_at(index, &color.to_floats()[..count])
            }
            (list::Uniform::Texture(used), Sampler { .. }) => {
                let (texture, sampler) = self.resources.straight_texture(self.device, used);
                self.device.set_texture_at(index, texture, sampler);
            }
            (list::Uniform::Numbers { floats, components }, kind) => {
                let numbers = &self.list.floats[floats.clone()];
                let whole = !matches!(kind, Integer(_))
                    || numbers.iter().all(|number| number.fract() == 0.0);
                if !numbers.is_empty() && (*components != kind.components() || !whole) {
                    return Err(match components {
                        9 | 16 => type_name(UniformType::Matrix(components.isqrt())),
                        _ => type_name(Float(*components)),
                    });
                }
                self.device.set_at(index, numbers);
            }
            (list::Uniform::Integer(_), _) => return Err("int".into()),
            (list::Uniform::Color(_), _) => return Err("colour".into()),
            (list::Uniform::Texture(_), _) => return Err("texture".into()),
        }
        Ok(())
    }

    fn wrong_type(&self, draw: &ShadedDraw, index: usize, got: &str) -> Error {
        let uniforms = &self.device.program().uniforms;
        let own = uniforms.iter().filter(|uniform| !uniform.hidden);
        let all = own
            .map(|uniform| format!("{} {}", type_name(uniform.kind), uniform.name))
            .collect::<Vec<_>>()
            .join(", ");
        let (name, kind) = (&uniforms[index].name, type_name(uniforms[index].kind));
        Error::Shader(format!(
            "{}: the uniform `{name}` is of type {kind}, and was given a value of type {got}; it has {all}",
            title(draw)
        ))
    }
}

/// `numbers`, and zeros after them.
fn padded<const N: usize>(numbers: &[f32]) -> [f32; N] {
    std::array::from_fn(|i| numbers.get(i).copied().unwrap_or_default())
}

/// `lamp` of `lamp.power` or `lamp[1]`.
fn root(name: &str) -> &str {
    name.split(['.', '[']).next().unwrap_or(name)
}

/// Whether `name` can be set, or is declared and so unused that the driver has dropped it.
fn is_known(name: &str, declared: &[String], active: &[ActiveUniform]) -> bool {
    active.iter().any(|uniform| uniform.name == name)
        || (declared.iter().any(|other| other == root(name))
            && active.iter().all(|uniform| root(&uniform.name) != root(name)))
}

fn unknown_uniform(
    draw: &ShadedDraw,
    name: &str,
    declared: &[String],
    active: &[ActiveUniform],
) -> Error {
    let settable = active.iter().map(|uniform| &*uniform.name);
    let unused =
        declared.iter().map(String::as_str).filter(|name| is_known(name, declared, active));
    let mut names: Vec<_> =
        settable.chain(unused).filter(|name| !name.starts_with("glisk_")).collect();
    names.sort();
    names.dedup();
    let has = if names.is_empty() { "none".into() } else { names.join(", ") };
    let advice = if name.ends_with(']') { ". Set a whole array at once, from a slice" } else { "" };
    Error::Shader(format!("{}: there is no uniform `{name}`; it has {has}{advice}", title(draw)))
}

fn type_name(kind: UniformType) -> String {
    match kind {
        UniformType::Float(1) => "float".into(),
        UniformType::Float(count) => format!("vec{count}"),
        UniformType::Integer(1) => "int".into(),
        UniformType::Integer(count) => format!("ivec{count}"),
        UniformType::Matrix(columns) => format!("mat{columns}"),
        UniformType::Sampler { .. } => "sampler2D".into(),
        UniformType::Unsupported => "(one that Glisk cannot set)".into(),
    }
}

fn title(draw: &ShadedDraw) -> String {
    draw.shader.files.iter().map(|file| &*file.name).collect::<Vec<_>>().join(" and ")
}

fn column_named(name: &str, data: &MeshData) -> Option<Column> {
    let own = data.attributes.iter().position(|attribute| attribute.name == name).map(Column::Own);
    let present = |column: &Column| match column {
        Column::Color => data.colors.len() == data.positions.len(),
        Column::Uv => data.uvs.len() == data.positions.len(),
        Column::Value => data.values.len() == data.positions.len(),
        _ => true,
    };
    own.or(STANDARD_ATTRIBUTES
        .into_iter()
        .find(|(standard, _)| *standard == name)
        .map(|(_, column)| column)
        .filter(present))
}

fn missing_attribute(draw: &ShadedDraw, name: &str, data: &MeshData) -> Error {
    let standard = STANDARD_ATTRIBUTES
        .into_iter()
        .map(|(name, _)| name)
        .filter(|name| column_named(name, data).is_some());
    let has = standard
        .chain(data.attributes.iter().map(|attribute| &*attribute.name))
        .collect::<Vec<_>>()
        .join(", ");
    Error::Shader(format!(
        "{}: the mesh has no attribute `{name}`; it has {has}",
        draw.shader.files[0].name
    ))
}
