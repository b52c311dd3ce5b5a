//! Draws a mesh with a user's shader, and matches the shader's attributes to the mesh's by name.

use super::layers::Layering;
use super::view::{Pass, View};
use crate::device::{Blending, Depth, PipelineState};
use crate::passes::uniforms::mat4;
use crate::passes::user_shader::zero_padded;
use crate::passes::{BoundProgram, Painter};
use crate::resources::{MeshAttribute, Requirements};
use crate::shaders::{Uniform, user};
use glam::{DAffine3, DMat4, DVec3};
use glisk_paint::list::{ShadedDraw, ShaderSource};
use glisk_paint::{Error, MeshData, Result};

const STANDARD_ATTRIBUTES: [(&str, MeshAttribute); 5] = [
    ("position", MeshAttribute::Position),
    ("normal", MeshAttribute::Normal),
    ("color", MeshAttribute::Color),
    ("uv", MeshAttribute::Uv),
    ("value", MeshAttribute::Value),
];

/// The most attributes that are bound for one shader: GL 3.3's guaranteed limit.
const MAX_ATTRIBUTES: usize = 16;

impl Painter<'_> {
    pub(super) fn draw_user_mesh(
        &mut self,
        view: &View,
        draw: &ShadedDraw,
        to_view: DAffine3,
        pass: Pass,
    ) -> Result<()> {
        let (mesh, source) = (&draw.mesh, &self.list.shaders[draw.params.shader]);
        // Without a depth test, nothing is in front of it.
        let view = &match draw.depth_test {
            true => *view,
            false => View { layering: None, volume_fog: None, ..*view },
        };
        self.use_user_mesh_shader(view, draw, to_view, pass)?;
        let opaque = draw.params.blend.is_none() && !self.has_rotated_clip();
        let blending = if opaque { Blending::Replace } else { Blending::Over };
        let (blending, depth) = match (view.layering, draw.params.blend) {
            _ if pass == Pass::Ids => (Blending::Replace, Depth::TestAndWrite),
            _ if !draw.depth_test => (blending, Depth::Off),
            (Some(layering), _) => layering.blending_and_depth(),
            (None, Some(_)) => (blending, Depth::Test),
            (None, None) => (blending, Depth::TestAndWrite),
        };
        let clockwise_front = !view.is_2d() && to_view.matrix3.determinant() < 0.0;
        self.device.set_pipeline(PipelineState {
            blending,
            depth,
            cull: draw.cull,
            clockwise_front,
        });

        let mut bindings = [None; MAX_ATTRIBUTES];
        let mut required = Requirements { full_arrays: true, ..Requirements::default() };
        for (active, binding) in self.device.program().attributes.iter().zip(&mut bindings) {
            let is_first = || {
                active.location == 0
                    && user::first_input(&source.files[0].text) == Some(&active.name)
            };
            let attribute = find_attribute(&active.name, mesh.data())
                .or_else(|| is_first().then_some(MeshAttribute::Position))
                .ok_or_else(|| missing_attribute(source, &active.name, mesh.data()))?;
            required.normals |= attribute == MeshAttribute::Normal;
            *binding = Some((attribute, active.location));
        }
        let gpu_mesh = self.resources.mesh(self.device, mesh, required);
        for &submesh in &gpu_mesh.indices.submeshes {
            for &(attribute, location) in bindings.iter().flatten() {
                gpu_mesh.bind(self.device, submesh, attribute, location);
            }
            self.device.draw_triangles(gpu_mesh.indices.range(submesh, 1), None);
        }
        Ok(())
    }

    /// Uses the draw's program, and gives it the standard matrices.
    fn use_user_mesh_shader(
        &mut self,
        view: &View,
        draw: &ShadedDraw,
        to_view: DAffine3,
        pass: Pass,
    ) -> Result<()> {
        use Uniform::{Model, ModelView, NormalMatrix, Projection};
        let scene = user::SceneOutput {
            layering: view.layering.map(Layering::variant),
            fog_layers: view.fog_layers(pass),
            ids: pass == Pass::Ids,
        };
        let bound = Some(BoundProgram::User {
            revision: self.list.shaders[draw.params.shader].revision,
            blend: draw.params.blend,
            scene,
        });
        let was_bound = self.bound_program == bound;
        if view.is_2d() {
            // There is no camera. Identity matrices let a shader written for a scene still draw.
            let matrices = [Model, Uniform::View, ModelView, Projection];
            self.use_user_shader(&draw.params, scene, &matrices, |_| mat4(DMat4::IDENTITY))?;
            // The depth that the shader outputs passes through unchanged.
            let to_clip = view.frustum.projection([1.0, -1.0]) * DMat4::from(to_view);
            self.set_user_viewport(view, DMat4 { z_axis: DVec3::Z.extend(0.0), ..to_clip });
        } else {
            let matrices = [Model, Uniform::View, ModelView, Projection, NormalMatrix];
            self.use_user_shader(&draw.params, scene, &matrices, |uniform| match uniform {
                Model => mat4(view.scene.view.inverse() * to_view),
                Uniform::View => mat4(view.scene.view),
                ModelView => mat4(to_view),
                Projection => mat4(view.projection_matrix()),
                _ => zero_padded(&to_view.matrix3.inverse().transpose().as_mat3().to_cols_array()),
            })?;
            self.set_view_uniforms(view)?;
            if !was_bound {
                self.set_user_viewport(view, DMat4::IDENTITY);
            }
        }
        self.bound_program = bound;
        Ok(())
    }

    /// `to_clip` takes the output of the user's vertex stage to the view's clip space.
    fn set_user_viewport(&mut self, view: &View, to_clip: DMat4) {
        self.set_common_uniforms();
        self.device.set_uniform(
            Uniform::Viewport,
            &mat4(view.viewport_matrix(self.destination) * to_clip),
        );
    }
}

/// A custom attribute takes precedence over a standard one of the same name.
fn find_attribute(name: &str, data: &MeshData) -> Option<MeshAttribute> {
    let custom = data
        .attributes
        .iter()
        .position(|attribute| attribute.name == name)
        .map(MeshAttribute::Custom);
    let present = |attribute: &MeshAttribute| match attribute {
        MeshAttribute::Color => data.colors.len() == data.positions.len(),
        MeshAttribute::Uv => data.uvs.len() == data.positions.len(),
        MeshAttribute::Value => data.values.len() == data.positions.len(),
        _ => true,
    };
    custom.or_else(|| standard_attribute(name).filter(present))
}

/// Also takes the names that tutorials use, such as `aPos`, `a_normal` and `vertexTexCoord`.
fn standard_attribute(name: &str) -> Option<MeshAttribute> {
    const OTHER_NAMES: [(&str, MeshAttribute); 5] = [
        ("pos", MeshAttribute::Position),
        ("colour", MeshAttribute::Color),
        ("col", MeshAttribute::Color),
        ("texcoord", MeshAttribute::Uv),
        ("texcoords", MeshAttribute::Uv),
    ];
    let stems =
        ["", "a", "in", "v", "vertex"].into_iter().filter_map(|prefix| name.strip_prefix(prefix));
    stems.map(|stem| stem.trim_start_matches('_')).find_map(|stem| {
        let mut known = STANDARD_ATTRIBUTES.into_iter().chain(OTHER_NAMES);
        known.find(|(known, _)| known.eq_ignore_ascii_case(stem)).map(|(_, attribute)| attribute)
    })
}

fn missing_attribute(source: &ShaderSource, name: &str, data: &MeshData) -> Error {
    let standard = STANDARD_ATTRIBUTES
        .into_iter()
        .map(|(name, _)| name)
        .filter(|name| find_attribute(name, data).is_some());
    let has = standard
        .chain(data.attributes.iter().map(|attribute| &*attribute.name))
        .collect::<Vec<_>>()
        .join(", ");
    Error::Shader(format!(
        "{}: the mesh has no attribute `{name}`; it has {has}",
        source.files[0].name
    ))
}
