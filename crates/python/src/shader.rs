//! Custom shaders.

use crate::assets::{PyLayer, PyTexture};
use crate::canvas::PyCanvas;
use crate::class::getters;
use crate::convert::{
    Convert, Floats, Keywords, Named, Object, Text, apply, args, options, parse, wrapped,
};
use crate::error::without_gil;
use crate::scene::PyScene;
use glisk::{Blend, Color, Cull, Mesh, Rect, ShadedCall, Shader, Texture, UniformValue};
use glisk_paint::list::Uniform;
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::path::PathBuf;

/// A vertex and a fragment shader. Source in the style of GLSL ES 1.00 runs at every GL level. It
/// is compiled when a frame that uses it is shown, and errors give line numbers in your source.
#[pyclass(name = "Shader", module = "glisk", frozen)]
pub struct PyShader(Shader);
wrapped!(PyShader: Shader);

getters!(PyShader, |shader| {
    /// The compiler's error for the latest source, or None.
    error: Option<String> = shader.error(),
});

#[pymethods]
impl PyShader {
    #[new]
    fn new(vertex: &Object, fragment: &Object) -> PyResult<Self> {
        args!(vertex: Text, fragment: Text);
        Ok(Self(Shader::new(&vertex, &fragment)))
    }

    /// Creates a 2D effect. `source` defines `vec4 effect(vec2 uv)`, which returns the colour at
    /// `uv`. That runs from (0, 0) at the top left of the effect's rectangle to (1, 1). Or it
    /// defines Shadertoy's `mainImage`.
    #[staticmethod]
    fn effect(source: &Object) -> PyResult<Self> {
        args!(source: Text);
        Ok(Self(Shader::effect(&source)))
    }

    /// Reads a shader from two files, and reloads it when either changes.
    #[staticmethod]
    fn load(py: Python, vertex: &Object, fragment: &Object) -> PyResult<Self> {
        args!(vertex: PathBuf, fragment: PathBuf);
        without_gil(py, || Shader::load(vertex, fragment)).map(Self)
    }

    /// Reads an effect from a file, and reloads it when the file changes.
    #[staticmethod]
    fn load_effect(py: Python, path: &Object) -> PyResult<Self> {
        args!(path: PathBuf);
        without_gil(py, || Shader::load_effect(path)).map(Self)
    }
}

enum UniformArgument {
    Ready(Uniform),
    /// The numbers, with matrices in column-major order, and the component count of one element.
    Numbers(Vec<f64>, usize),
}

impl Convert<'_> for UniformArgument {
    fn convert(value: &Object, name: &str) -> PyResult<Self> {
        if value.is_instance_of::<PyString>() {
            return Ok(Self::Ready(Uniform::Color(Color::convert(value, name)?)));
        } else if value.is_instance_of::<PyTexture>() || value.is_instance_of::<PyLayer>() {
            return Ok(Self::Ready((&Texture::convert(value, name)?).store(&mut Vec::new())));
        } else if let Ok(integer) = value.extract() {
            return Ok(Self::Ready(Uniform::Integer(integer)));
        }
        let numbers = Floats::convert(value, name)?;
        let mut all = numbers.to_vec(name)?;
        let components = match *numbers.shape() {
            [rows @ 2..=4, side] | [_, rows @ 2..=4, side] if rows == side => {
                for matrix in all.chunks_mut(side * side) {
                    let cells = (0..side).flat_map(|row| (0..row).map(move |column| (row, column)));
                    cells.for_each(|(row, column)| {
                        matrix.swap(row * side + column, column * side + row)
                    });
                }
                side * side
            }
            [length @ 1..=4] | [_, length @ 1..=4] | [_, 1, length @ 1..=4] => length,
            ref shape => {
                let expected = "(), (n,), (n, 1 to 4), or that of square matrices";
                numbers.check_shape(shape.len() < 2, name, expected).map(|()| 1)?
            }
        };
        Ok(Self::Numbers(all, components))
    }
}

impl UniformValue for &UniformArgument {
    fn store(self, floats: &mut Vec<f32>) -> Uniform {
        match self {
            UniformArgument::Ready(uniform) => uniform.clone(),
            UniformArgument::Numbers(numbers, components) => {
                let start = floats.len();
                floats.extend(numbers.iter().map(|&number| number as f32));
                Uniform::Numbers { floats: start..floats.len(), components: *components }
            }
        }
    }
}

options! {
    struct ShaderOptions {
        uniforms: Named<UniformArgument>,
        cull: Cull,
        depth_test: bool,
        blend: Option<Blend>,
    }
}

impl ShaderOptions {
    fn apply(&self, mut call: ShadedCall) {
        apply!(call, self; cull, depth_test, blend);
        for (name, value) in self.uniforms.iter().flat_map(|named| &named.0) {
            call.uniform(name, value);
        }
    }
}

#[pymethods]
impl PyCanvas {
    /// Draws `mesh` with `shader`, whose clip space fills the canvas.
    ///
    /// Options: uniforms (a dict of numbers, vectors, matrices, arrays of those, colour strings
    /// and Textures), cull ("none", "back", "front"), depth_test and blend ("off", "normal", "add";
    /// for an effect, also "multiply").
    #[pyo3(signature = (shader, mesh, **options))]
    fn shaded(&self, shader: &Object, mesh: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let options: ShaderOptions = parse("shaded", options)?;
        args!(shader: Shader, mesh: Mesh);
        self.draw(|canvas| options.apply(canvas.shaded(&shader, &mesh)))
    }

    /// Fills `rect` with a shader from `Shader.effect`. The options are those of `shaded`.
    #[pyo3(signature = (shader, rect, **options))]
    fn effect(&self, shader: &Object, rect: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let options: ShaderOptions = parse("effect", options)?;
        args!(shader: Shader, rect: Rect);
        self.draw(|canvas| options.apply(canvas.effect(&shader, rect)))
    }
}

#[pymethods]
impl PyScene {
    /// Like `Canvas.shaded`, but draws among the scene's other objects. The uniforms u_model,
    /// u_view, u_model_view, u_projection and u_normal_matrix are set if the shader declares them.
    #[pyo3(signature = (shader, mesh, **options))]
    fn shaded(&self, shader: &Object, mesh: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let options: ShaderOptions = parse("shaded", options)?;
        args!(shader: Shader, mesh: Mesh);
        self.draw(|scene| options.apply(scene.shaded(&shader, &mesh)))
    }
}
