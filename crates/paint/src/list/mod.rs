//! The draw list: a description of everything drawn in a frame, as plain data.
//!
//! It says what to draw and never how. A consumer, such as the stage that prepares it for a GPU,
//! only reads it: it walks [`DrawList::commands`] in order, and looks up each command's data in the
//! list's arrays. Transforms have been applied, so 2D positions are device pixels from the top left
//! of the target.
//!
//! - Colours are sRGB with straight alpha. They are blended, and gradients are interpolated, in sRGB
//!   with premultiplied alpha.
//! - The list paints over the picture's earlier contents. In a window those are black.
//! - Two things are recorded at the resolution of the target: a [`Primitive`] narrower than a pixel
//!   (see [`hairline`]), and a field whose cells are smaller than pixels (see
//!   [`ConsumerLimits::fine_field`]).
//! - `Canvas::finish` returns the list. An offscreen canvas hands over a very long one in parts.
//!
//! ```
//! # use glisk_paint::{*, list::*};
//! let mut canvas = Canvas::new([320.0, 240.0], 1.0);
//! canvas.polyline(&[[0, 0], [40, 30], [80, 0]], Stroke::new(2, Color::RED));
//! canvas.text("Hi", [20, 20]);
//! let list = canvas.finish();
//! for command in &list.commands {
//!     match command.action {
//!         Action::Path(index) => {
//!             let first = list.path_data.segments(&list.paths[index].range).next();
//!             assert!(matches!(first, Some(Segment::Lines([_, _, _]))));
//!         }
//!         Action::Text(index) => {
//!             let glyphs = &list.glyphs[list.glyph_runs[index].glyphs.clone()];
//!             assert_eq!(String::from_iter(glyphs.iter().map(|glyph| glyph.character)), "Hi");
//!         }
//!         _ => unreachable!(),
//!     }
//! }
//! ```

mod array;
mod field;
mod gpu;
mod image;
mod instances;
mod kept;
mod light;
mod magnify;
mod marks;
mod path;
mod polyline;
mod primitive;
mod scene;
mod shader;
mod size;
mod text;
mod volume;

pub use crate::mesh::{
    ArrayRevisions, CheckedMesh, Detail, HeightMap, MeshPool, Normals, Solid, SolidMeshes,
};
pub use crate::scale::Mapping;
pub use crate::snap::{CLEARANCE as SNAP_CLEARANCE, is_axis_aligned, snapped};
pub use crate::text::{Face, Grapheme, Outline, OutlineVerb, Scaler, is_right_to_left};
pub use crate::texture::TextureData;
pub use crate::volume::{VoxelFormat, Voxels};
pub use array::*;
pub use field::*;
pub use glisk_core::Version;
pub use gpu::*;
pub use image::*;
pub use instances::*;
pub use kept::id_halves;
pub use light::*;
pub use marks::*;
pub use path::*;
pub use polyline::*;
pub use primitive::*;
pub use scene::*;
pub use shader::*;
pub use text::*;
pub use volume::*;

use crate::{Blend, Color, Rect};
use glam::{DAffine3, Vec2};
use glisk_core::{ArrayPool, recycle};
use std::{ops::Range, sync::Arc};

/// How a list's consumer wants large arrays recorded.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConsumerLimits {
    /// A field with cells smaller than pixels is recorded whole if it has at most this many along
    /// each side, for the consumer to average. Any other is averaged as it is recorded.
    pub fine_field: usize,
    /// An array that is on a GPU stays there if it has at most this many bytes, and the consumer must
    /// call `Canvas::measure_gpu_arrays`. Any other is copied as it is recorded.
    pub gpu_array_bytes: usize,
    /// A polyline with fewer points is recorded as a path, even if it has
    /// [`PolylineDraw::MIN_POINTS`].
    pub min_polyline_points: usize,
    /// If this is above 1, a field that is averaged is also recorded at that many times the
    /// resolution. See [`DrawList::print_fields`].
    pub print_scale: f64,
}

/// What has been drawn since the canvas was last rendered.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    /// The picture's width and height in device pixels.
    pub size: [u32; 2],
    /// The device pixels in a logical pixel.
    pub scale_factor: f64,
    /// What may be left for the consumer to do.
    pub limits: ConsumerLimits,
    /// What to draw, in paint order. The other fields hold the data that the commands refer to.
    pub commands: Vec<Command>,
    /// See [`Command::target`].
    pub targets: Vec<Target>,

    /// See [`Action::Primitives`] and [`Action::Compound`].
    pub primitives: Vec<Primitive>,
    /// See [`Action::Path`].
    pub paths: Vec<PathDraw>,
    /// The segments of all the paths.
    pub path_data: PathData,
    /// See [`Action::Polyline`].
    pub polylines: Vec<PolylineDraw>,
    /// The gradients that paths and compound shapes are painted with.
    pub gradients: Vec<GradientPaint>,
    /// The position (0 to 1) and colour of every gradient's stops.
    pub gradient_stops: Vec<(f32, Color)>,

    /// See [`Action::Text`].
    pub glyph_runs: Vec<GlyphRun>,
    /// The glyphs of all the runs.
    pub glyphs: Vec<Glyph>,
    /// The lines that needed shaping, one after another.
    pub text: String,
    /// The faces of all the runs.
    pub faces: Vec<Arc<Face>>,

    /// See [`Action::Image`].
    pub images: Vec<ImageDraw>,
    /// Where the images go.
    pub sprites: Vec<Sprite>,
    /// See [`Copies::Array`].
    pub sprite_arrays: Vec<SpriteArray>,
    /// The images' textures, as they were when drawn.
    pub textures: Vec<Arc<Version<TextureData>>>,

    /// See [`Action::Marks`]. Each comes with the transform from its stored positions to pixels.
    pub marks: Vec<(MarksDraw, DAffine3)>,
    /// See [`Action::Field`].
    pub fields: Vec<FieldDraw>,
    /// What [`magnified`](Self::magnified) draws in place of the field with each index.
    pub print_fields: Vec<(usize, FieldDraw)>,
    /// Small [`Array`]s, and the values of uniforms.
    pub floats: Vec<f32>,
    /// The memory of large [`Array`]s. A consumer may take arrays of its own from it, and may give
    /// it better memory for later lists.
    pub pool: ArrayPool,
    /// How many floats this list has taken from the pool.
    pub(crate) pooled_floats: usize,
    /// Every [`Array::Gpu`] and [`TextureData::Gpu`] in the list.
    pub(crate) gpu_arrays: Vec<Arc<GpuFloats>>,

    /// See [`Action::Scene`]. Those that no command refers to are empty, and kept for their memory.
    pub scenes: Vec<SceneDraw>,

    /// See [`Action::Effect`].
    pub effects: Vec<EffectDraw>,
    /// The source of each user shader that was drawn with.
    pub shaders: Vec<Arc<Version<ShaderSource>>>,
    /// The uniforms of user shaders, each with the range of its name in `uniform_names`.
    pub uniforms: Vec<(Range<usize>, Uniform)>,
    /// The uniforms' names, concatenated.
    pub uniform_names: String,
}

impl DrawList {
    /// Releases the frame's resources, and keeps the memory of the first `scenes` scenes and of
    /// the arrays.
    pub(crate) fn clear(&mut self, scenes: usize) {
        recycle(&mut self.commands);
        recycle(&mut self.targets);
        recycle(&mut self.primitives);
        recycle(&mut self.paths);
        self.path_data.clear();
        recycle(&mut self.polylines);
        recycle(&mut self.gradients);
        recycle(&mut self.gradient_stops);
        recycle(&mut self.glyph_runs);
        recycle(&mut self.glyphs);
        self.text.clear();
        recycle(&mut self.faces);
        recycle(&mut self.images);
        recycle(&mut self.sprites);
        recycle(&mut self.sprite_arrays);
        recycle(&mut self.textures);
        recycle(&mut self.marks);
        recycle(&mut self.fields);
        recycle(&mut self.print_fields);
        recycle(&mut self.floats);
        self.pool.end_frame();
        self.pooled_floats = 0;
        self.gpu_arrays.clear();
        self.scenes.truncate(scenes);
        self.scenes.iter_mut().for_each(SceneDraw::clear);
        recycle(&mut self.effects);
        recycle(&mut self.shaders);
        recycle(&mut self.uniforms);
        self.uniform_names.clear();
    }
}

/// One step of a frame.
#[derive(Clone, Debug)]
pub struct Command {
    /// Where it draws: an index into [`DrawList::targets`].
    pub target: usize,
    /// How it combines with what is already there. Each [`Primitive`] has its own instead.
    pub blend: Blend,
    /// What it draws.
    pub action: Action,
}

/// What a [`Command`] draws.
#[derive(Clone, Debug)]
pub enum Action {
    /// Replaces every pixel with this colour.
    Clear(Color),
    /// Takes this fraction off every pixel's colour and alpha.
    Fade(f32),
    /// Simple shapes, each painted over the one before.
    Primitives(PrimitiveRun),
    /// Simple shapes that make up one shape, as an arrow's shaft and head do. Where they overlap,
    /// a pixel is painted only once.
    Compound {
        /// A range of [`DrawList::primitives`], all of one colour. With a gradient only that
        /// colour's alpha is used.
        primitives: Range<usize>,
        /// An index into [`DrawList::gradients`].
        gradient: Option<usize>,
    },
    /// A filled or stroked path: an index into [`DrawList::paths`].
    Path(usize),
    /// A stroke through very many points: an index into [`DrawList::polylines`].
    Polyline(usize),
    /// A line of text: an index into [`DrawList::glyph_runs`].
    Text(usize),
    /// One or more copies of a texture: an index into [`DrawList::images`].
    Image(usize),
    /// Points, lines or arrows in bulk: an index into [`DrawList::marks`].
    Marks(usize),
    /// A scalar field: an index into [`DrawList::fields`].
    Field(usize),
    /// A rectangle filled by a user's shader: an index into [`DrawList::effects`].
    Effect(usize),
    /// A 3D scene: an index into [`DrawList::scenes`].
    Scene(usize),
}

/// The surface that commands draw on, and the part of it that they may change.
#[derive(Clone, Debug, Default)]
pub struct Target {
    /// The layer to draw into, or `None` for the picture itself. A layer keeps its pixels from list
    /// to list, and is transparent whenever its revision is new. A texture with its id shows it.
    pub layer: Option<Arc<Version<TextureData>>>,
    /// The clip region.
    pub clip: Clip,
    /// Whether what is drawn on it has [`Blend::Multiply`](crate::Blend::Multiply). Unlike the other
    /// modes, that cannot share a draw call with them.
    pub multiplies: bool,
}

impl Target {
    /// Identifies the layer, or is `None` for the picture itself.
    #[inline]
    pub fn layer_revision(&self) -> Option<usize> {
        self.layer.as_ref().map(|layer| layer.revision)
    }
}

impl PartialEq for Target {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.layer_revision() == other.layer_revision()
            && self.clip == other.clip
            && self.multiplies == other.multiplies
    }
}

/// A clip region: the intersection of an axis-aligned rectangle and any rotated ones.
#[derive(Clone, Copy, Debug, Default)]
pub struct Clip {
    /// The axis-aligned rectangle, in whole pixels.
    pub rect: Rect,
    /// Each rotated rectangle, as the two bands whose intersection it is. The rest are unused.
    pub bands: [[ClipBand; 2]; Self::MAX_ROTATED],
    /// How many rotated rectangles there are.
    pub rotated: usize,
}

impl Clip {
    /// How many rotated clip rectangles may nest.
    pub const MAX_ROTATED: usize = 4;
}

impl PartialEq for Clip {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (self.rect, self.rotated) == (other.rect, other.rotated)
            && (self.rotated == 0 || self.bands == other.bands)
    }
}

/// The region between two parallel lines, where `|dot(pixel, normal) + offset| < half_width`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[allow(missing_docs, reason = "the formula names them")]
pub struct ClipBand {
    pub normal: Vec2,
    pub offset: f32,
    pub half_width: f32,
}

/// A linear gradient. The position along it at a pixel is `dot(pixel, slope) + offset`, clamped
/// to 0 to 1.
#[derive(Clone, Debug)]
pub struct GradientPaint {
    /// The change in position for each pixel along x and y.
    pub slope: Vec2,
    /// The position at the origin.
    pub offset: f32,
    /// A range of [`DrawList::gradient_stops`], from position 0 to position 1.
    pub stops: Range<usize>,
}
