//! The user's own shaders.

use crate::assets::{PyLayer, PyTexture};
use crate::canvas::PyCanvas;
use crate::class::getters;
use crate::convert::{
    Convert, Floats, Keywords, Named, Object, Text, apply, args, options, parse, wrapped,
};
use crate::error::unlocked;
use crate::scene::PyScene;
use glisk::{
    Blend, Color, Cull, Mesh, Rect, ShadedCall, Shader, Texture, UniformValue, list::Uniform,
};
use pyo3::prelude::*;
use pyo3::types::PyString;
use std::path::PathBuf;

/// A vertex and a fragment shader. Source in the style of GLSL ES 1.00 runs at every GL level. It
/// compiles when its frame is shown, and errors name the user's own line.
#[pyclass(name = "Shader", module = "glisk", frozen)]
pub struct PyShader(Shader);
wrapped!(PyShader: Shader);

getters!(PyShader, |shader| {
    /// Why the newest source did not compile, or None.
    error: Option<String> = shader.error(),
});

#[pymethods]
impl PyShader {
    #[new]
    fn new(vertex: &Object, fragment: &Object) -> PyResult<Self> {
        args!(vertex: Text, fragment: Text);
        Ok(Self(Shader::new(&vertex, &fragment)))
    }

    /// A 2D effect: `vec4 effect(vec2 uv)` gives the colour at `uv`, which runs from 0 at the top
    /// left of its rectangle to 1.
    #[staticmethod]
    fn effect(source: &Object) -> PyResult<Self> {
        args!(source: Text);
        Ok(Self(Shader::effect(&source)))
    }

    /// A shader from two files, which reload when saved.
    #[staticmethod]
    fn load(py: Python, vertex: &Object, fragment: &Object) -> PyResult<Self> {
        args!(vertex: PathBuf, fragment: PathBuf);
        unlocked(py, || Shader::load(vertex, fragment)).map(Self)
    }

    /// An effect from a file, which reloads when saved.
    #[staticmethod]
    fn load_effect(py: Python, path: &Object) -> PyResult<Self> {
        args!(path: PathBuf);
        unlocked(py, || Shader::load_effect(path)).map(Self)
    }
}

enum Value {
    Ready(Uniform),
    /// The numbers as GL wants them, and how many make one element.
    Numbers(Vec<f64>, usize),
}

impl Convert<'_> for Value {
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
                numbers.expect(shape.len() < 2, name, expected).map(|()| 1)?
            }
        };
        Ok(Self::Numbers(all, components))
    }
}

impl UniformValue for &Value {
    fn store(self, floats: &mut Vec<f32>) -> Uniform {
        match self {
            Value::Ready(uniform) => uniform.clone(),
            Value::Numbers(numbers, components) => {
                let start = floats.len();
                floats.extend(numbers.iter().map(|&number| number as f32));
                Uniform::Numbers { floats: start..floats.len(), components: *components }
            }
        }
    }
}

options! {
    struct Pass { uniforms: Named<Value>, cull: Cull, depth_test: bool, blend: Option<Blend> }
}

impl Pass {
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
    /// and Textures), cull ("none", "back", "front"), depth_test and blend ("off", "normal", "add").
    #[pyo3(signature = (shader, mesh, **options))]
    fn shaded(&self, shader: &Object, mesh: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let pass: Pass = parse("shaded", options)?;
        args!(shader: Shader, mesh: Mesh);
        self.draw(|canvas| pass.apply(canvas.shaded(&shader, &mesh)))
    }

    /// Fills `rect` with a `Shader.effect`. The options are those of `shaded`.
    #[pyo3(signature = (shader, rect, **options))]
    fn effect(&self, shader: &Object, rect: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let pass: Pass = parse("effect", options)?;
        args!(shader: Shader, rect: Rect);
        self.draw(|canvas| pass.apply(canvas.effect(&shader, rect)))
    }
}

#[pymethods]
impl PyScene {
    /// As `Canvas.shaded`, among the scene's other objects. The uniforms u_model, u_view,
    /// u_model_view, u_projection and u_normal_matrix are set if declared.
    #[pyo3(signature = (shader, mesh, **options))]
    fn shaded(&self, shader: &Object, mesh: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let pass: Pass = parse("shaded", options)?;
        args!(shader: Shader, mesh: Mesh);
        self.draw(|scene| pass.apply(scene.shaded(&shader, &mesh)))
    }
}
