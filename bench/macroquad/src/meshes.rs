//! Lit meshes that stay on the GPU. macroquad's `draw_mesh` uploads its mesh in every frame, so
//! this goes through miniquad, as macroquad's own examples of raw drawing do.

use bench_scenes::{Mesh, Rgba, lit_fragment_shader};
use macroquad::camera::Camera;
use macroquad::math::Mat4;
use macroquad::miniquad::*;

const VERTEX_SHADER: &str = "#version 330
    in vec3 position;
    in vec3 facing;
    in vec3 center;
    in vec4 paint;
    uniform mat4 mvp;
    uniform mat4 model;
    out vec3 normal;
    out vec3 color;
    void main() {
        normal = mat3(model) * facing;
        color = paint.rgb;
        gl_Position = mvp * vec4(position + center, 1.0);
    }";

/// Each has a buffer of its own, in this order.
const ATTRIBUTES: [(&str, VertexFormat, VertexStep); 4] = [
    ("position", VertexFormat::Float3, VertexStep::PerVertex),
    ("facing", VertexFormat::Float3, VertexStep::PerVertex),
    ("center", VertexFormat::Float3, VertexStep::PerInstance),
    ("paint", VertexFormat::Float4, VertexStep::PerInstance),
];
const CENTER_BUFFER: usize = 2;

pub struct LitMesh {
    pipeline: Pipeline,
    bindings: Bindings,
    index_count: i32,
}

impl LitMesh {
    /// Uploads a mesh that will be drawn once for each colour.
    pub fn new(mesh: &Mesh, colors: &[Rgba]) -> Self {
        // SAFETY: macroquad is not called while the reference lives.
        let gl = unsafe { macroquad::window::get_internal_gl() }.quad_context;
        let colors: Vec<_> = colors.iter().map(|c| c.map(|x| f32::from(x) / 255.0)).collect();
        let buffers = [
            (BufferUsage::Dynamic, BufferSource::slice(&mesh.positions)),
            (BufferUsage::Dynamic, BufferSource::slice(&mesh.normals)),
            (BufferUsage::Stream, BufferSource::empty::<[f32; 3]>(colors.len())),
            (BufferUsage::Immutable, BufferSource::slice(&colors)),
        ];
        let indices = BufferSource::slice(&mesh.indices);
        let bindings = Bindings {
            vertex_buffers: buffers
                .map(|(usage, source)| gl.new_buffer(BufferType::VertexBuffer, usage, source))
                .into(),
            index_buffer: gl.new_buffer(BufferType::IndexBuffer, BufferUsage::Immutable, indices),
            images: Vec::new(),
        };
        Self { pipeline: pipeline(gl), bindings, index_count: mesh.indices.len() as i32 }
    }

    pub fn reshape(&self, positions: &[[f32; 3]], normals: &[[f32; 3]]) {
        // SAFETY: macroquad is not called while the reference lives.
        let gl = unsafe { macroquad::window::get_internal_gl() }.quad_context;
        for (&buffer, vectors) in self.bindings.vertex_buffers.iter().zip([positions, normals]) {
            gl.buffer_update(buffer, BufferSource::slice(vectors));
        }
    }

    pub fn draw(&self, camera: &impl Camera, model: Mat4, centers: &[[f32; 3]]) {
        let uniforms = [camera.matrix() * model, model].map(|matrix| matrix.to_cols_array());
        // SAFETY: macroquad is not called while the reference lives.
        let gl = unsafe { macroquad::window::get_internal_gl() }.quad_context;
        gl.buffer_update(self.bindings.vertex_buffers[CENTER_BUFFER], BufferSource::slice(centers));
        gl.begin_default_pass(PassAction::Nothing);
        gl.apply_pipeline(&self.pipeline);
        gl.apply_bindings(&self.bindings);
        gl.apply_uniforms(UniformsSource::table(&uniforms));
        gl.draw(0, self.index_count, centers.len() as i32);
        gl.end_render_pass();
    }
}

fn pipeline(gl: &mut dyn RenderingBackend) -> Pipeline {
    let uniforms = ["mvp", "model"].map(|name| UniformDesc::new(name, UniformType::Mat4)).into();
    let meta = ShaderMeta { images: Vec::new(), uniforms: UniformBlockLayout { uniforms } };
    let source = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: &lit_fragment_shader() };
    let shader = gl.new_shader(source, meta).expect("the shaders are valid GLSL 3.30");
    let layouts =
        ATTRIBUTES.map(|(_, _, step_func)| BufferLayout { step_func, ..Default::default() });
    let attributes: Vec<_> = (0..)
        .zip(ATTRIBUTES)
        .map(|(buffer, (name, format, _))| VertexAttribute::with_buffer(name, format, buffer))
        .collect();
    let params = PipelineParams {
        cull_face: CullFace::Back,
        depth_test: Comparison::LessOrEqual,
        depth_write: true,
        ..Default::default()
    };
    gl.new_pipeline(&layouts, &attributes, shader, params)
}
