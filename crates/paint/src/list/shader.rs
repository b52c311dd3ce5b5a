//! Draws with the user's own shaders.

use super::{CheckedMesh, TextureSnapshot, Version};
use crate::{Blend, Color, Cull};
use glam::{DAffine2, DVec2};
use std::{ops::Range, sync::Arc};

/// The source of one shader stage.
#[derive(Clone, Debug, PartialEq)]
pub struct ShaderFile {
    /// The name to use in error messages.
    pub name: String,
    /// The GLSL.
    pub text: String,
}

/// The source of a [`Shader`](crate::Shader).
#[derive(Debug)]
pub struct ShaderSource {
    /// The vertex and fragment stages, or an effect's one function.
    pub files: Vec<ShaderFile>,
    /// Whether it is an effect that defines Shadertoy's `mainImage` in place of `effect`.
    pub is_shadertoy: bool,
}

impl ShaderSource {
    pub(crate) fn new(files: Vec<ShaderFile>) -> Self {
        let words = tokens(&files[0].text);
        let (defined, called): (Vec<&[&str]>, _) = (words.windows(3))
            .filter(|it| matches!(it, [_, "mainImage" | "effect", "("]))
            .partition(|it| matches!(it[0], "void" | "vec4" | "define"));
        let has = |uses: &[&[&str]], name| uses.iter().any(|it| it[1] == name);
        // With both, the one that the other does not call is the entry point.
        let is_wrapped = has(&defined, "effect") && has(&called, "mainImage");
        Self { is_shadertoy: files.len() == 1 && has(&defined, "mainImage") && !is_wrapped, files }
    }
}

/// The words and punctuation of GLSL source, without its comments.
pub fn tokens(source: &str) -> Vec<&str> {
    let (mut rest, mut tokens) = (source.trim_start(), Vec::new());
    while let Some(first) = rest.chars().next() {
        let comment_end =
            [("//", "\n"), ("/*", "*/")].into_iter().find(|(start, _)| rest.starts_with(start));
        let length = match comment_end {
            Some((_, end)) => rest.find(end).map_or(rest.len(), |at| at + end.len()),
            None => rest
                .find(|c: char| !(c.is_alphanumeric() || c == '_'))
                .unwrap_or(rest.len())
                .max(first.len_utf8()),
        };
        tokens.extend(comment_end.is_none().then(|| &rest[..length]));
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The outcome of compiling a [`ShaderSource`], which a renderer returns for
/// [`Canvas::report_compiled`](crate::Canvas::report_compiled).
#[derive(Clone, Debug, PartialEq)]
pub struct CompileResult {
    /// The [`Version::id`] of the source.
    pub shader_id: usize,
    /// The compiler's message, if it failed.
    pub error: Option<String>,
}

/// A user's shader, with its uniforms and state for one draw.
#[derive(Clone, Debug)]
pub struct ShaderParams {
    /// An index into [`DrawList::shaders`](super::DrawList::shaders).
    pub shader: usize,
    /// A range of [`DrawList::uniforms`](super::DrawList::uniforms).
    pub uniforms: Range<usize>,
    /// The blend mode, or `None` to replace what is there.
    pub blend: Option<Blend>,
}

/// A rectangle filled by an effect shader. Its edges are hard if [`snapped`](super::snapped) says so.
#[derive(Clone, Debug)]
pub struct EffectDraw {
    /// The shader.
    pub params: ShaderParams,
    /// From the unit square to pixels.
    pub placement: DAffine2,
    /// The rectangle's size, in the coordinates that it was given in.
    pub size: DVec2,
}

/// A mesh drawn with a user's vertex and fragment shader.
#[derive(Clone, Debug)]
pub struct ShadedDraw {
    /// The shader.
    pub params: ShaderParams,
    /// The mesh.
    pub mesh: Arc<Version<CheckedMesh>>,
    /// Which faces to cull.
    pub cull: Cull,
    /// Whether nearer surfaces hide it.
    pub depth_test: bool,
}

/// A uniform's value in a draw list.
#[derive(Clone, Debug)]
pub enum Uniform {
    /// Numbers, vectors or matrices.
    Numbers {
        /// A range of [`DrawList::floats`](super::DrawList::floats).
        floats: Range<usize>,
        /// The number of floats in each element.
        components: usize,
    },
    /// An integer or a boolean, for an `int`, a `bool` or a `float`.
    Integer(i32),
    /// For a `vec3` or a `vec4`.
    Color(Color),
    /// For a `sampler2D`.
    Texture(TextureSnapshot),
}
