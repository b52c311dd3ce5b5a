//! Lit meshes that stay on the GPU.

use bench_scenes::{Result, Rgba, lit_fragment_shader};
use raylib::prelude::*;

use crate::App;

const STATIC_SHADER: &str = "#version 330
    in vec3 vertexPosition;
    in vec3 vertexNormal;
    uniform mat4 mvp;
    uniform mat4 matModel;
    uniform vec3 paint;
    out vec3 normal;
    out vec3 color;
    void main() {
        normal = mat3(matModel) * vertexNormal;
        color = paint;
        gl_Position = mvp * vec4(vertexPosition, 1.0);
    }";

/// raylib gives an instance nothing but a matrix, so its colour rides in the first column.
const INSTANCE_SHADER: &str = "#version 330
    in vec3 vertexPosition;
    in vec3 vertexNormal;
    in mat4 instanceTransform;
    uniform mat4 mvp;
    out vec3 normal;
    out vec3 color;
    void main() {
        normal = vertexNormal;
        color = instanceTransform[0].rgb / 255.0;
        gl_Position = mvp * vec4(vertexPosition + instanceTransform[3].xyz, 1.0);
    }";

/// A mesh in parts small enough for raylib's 16-bit indices, with its lit material.
struct LitParts {
    parts: Vec<Mesh>,
    material: WeakMaterial,
    shader: Shader,
}

impl LitParts {
    fn new(app: &mut App, mesh: &bench_scenes::Mesh, vertex_shader: &str) -> Result<Self> {
        // The scenes' meshes are grids in row order, so this many triangles in a row use one run of
        // about half as many vertices.
        const PART_TRIANGLES: usize = 120_000;
        let parts = mesh.indices.chunks(3 * PART_TRIANGLES);
        let parts = parts.map(|indices| upload(app, mesh, indices)).collect::<Result<_>>()?;
        let fragment_shader = lit_fragment_shader();
        let shader = app.window.load_shader_from_memory(
            &app.thread,
            Some(vertex_shader),
            Some(&fragment_shader),
        );
        let mut material = app.window.load_material_default(&app.thread);
        material.set_shader(&shader);
        Ok(Self { parts, material, shader })
    }
}

fn upload(app: &App, mesh: &bench_scenes::Mesh, indices: &[u32]) -> Result<Mesh> {
    let (first, last) = indices.iter().fold((u32::MAX, 0), |(lo, hi), &i| (lo.min(i), hi.max(i)));
    let run = |vectors: &[[f32; 3]]| -> Vec<Vector3> {
        vectors[first as usize..=last as usize].iter().map(|&vector| vector.into()).collect()
    };
    let (positions, normals) = (run(&mesh.positions), run(&mesh.normals));
    let indices = indices.iter().map(|index| u16::try_from(index - first));
    let indices = indices.collect::<std::result::Result<Vec<_>, _>>()?;
    let texcoords = vec![Vector2::default(); positions.len()];
    let mut builder = Mesh::gen_mesh(&positions, &texcoords);
    Ok(builder.normals(&normals).indices(&indices).build(&app.thread)?)
}

pub struct StaticMesh(LitParts);

impl StaticMesh {
    pub fn new(app: &mut App, model: &bench_scenes::Model) -> Result<Self> {
        let mut lit = LitParts::new(app, &model.mesh, STATIC_SHADER)?;
        let [r, g, b, _] = model.color.map(|channel| f32::from(channel) / 255.0);
        let paint = lit.shader.get_shader_location("paint");
        lit.shader.set_shader_value(paint, Vector3::new(r, g, b));
        Ok(Self(lit))
    }

    pub fn draw(&self, d: &mut impl RaylibDraw3D, transform: Matrix) {
        for part in &self.0.parts {
            d.draw_mesh(part, self.0.material.clone(), transform);
        }
    }
}

pub struct Instances {
    lit: LitParts,
    matrices: Vec<Matrix>,
}

impl Instances {
    pub fn new(app: &mut App, mesh: &bench_scenes::Mesh) -> Result<Self> {
        Ok(Self { lit: LitParts::new(app, mesh, INSTANCE_SHADER)?, matrices: Vec::new() })
    }

    pub fn draw<'a>(
        &mut self,
        d: &mut impl RaylibDraw3D,
        instances: impl Iterator<Item = (&'a [f32; 3], Rgba)>,
    ) {
        self.matrices.clear();
        self.matrices.extend(instances.map(|(&[m12, m13, m14], rgba)| {
            let [m0, m1, m2, _] = rgba.map(f32::from);
            Matrix { m0, m1, m2, m12, m13, m14, ..Matrix::default() }
        }));
        for part in &self.lit.parts {
            d.draw_mesh_instanced(part, self.lit.material.clone(), &self.matrices);
        }
    }
}
