//! The transform, clip and blend mode, and the scopes that restore them.

use super::Canvas;
use crate::list::{BoundingBox, Clip, ClipBand, Target, TextureData, Version};
use crate::{Blend, Camera2D, Color, Error, Point, Rect, Scalar, Size, xy};
use glam::{DAffine2, DMat2, DVec2, UVec2, Vec4};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

/// The drawing state that [`Canvas::push`] saves.
#[derive(Clone, Default)]
pub(crate) struct State {
    /// The transform from the user's coordinates to device pixels.
    pub transform: DAffine2,
    /// Device pixels per [`Size::World`] unit: the geometric mean of the transform's scales.
    pub world_scale: f64,
    /// Device pixels per [`Size::Pixels`] unit.
    pub pixel_scale: f64,
    /// Whether the transform is a similarity, which keeps circles round.
    pub is_similarity: bool,
    /// -1 along an axis that a camera has reversed (usually y), and otherwise 1. Text and images
    /// cancel it, so that they are not mirrored.
    pub flip: DVec2,
    /// Whether the transform includes a 2D camera.
    pub has_camera: bool,
    /// Device pixels per logical pixel of the target.
    pub scale_factor: f64,
    pub target: Target,
    /// The target's size in device pixels.
    pub target_size: DVec2,
    /// The [`BoundingBox::sides`] of the clip rectangle.
    pub clip_sides: Vec4,
    pub blend: Blend,
    /// The colour of the last clear.
    pub background: Option<Color>,
    /// Whether that colour is light. It is cached because every text call needs it.
    pub light_background: bool,
}

impl State {
    pub fn new(size: [u32; 2], scale: f64, layer: Option<Arc<Version<TextureData>>>) -> Self {
        let target_size = UVec2::from(size).as_dvec2();
        let clip = Clip { rect: Rect { min: DVec2::ZERO, max: target_size }, ..Clip::default() };
        let (target, flip) = (Target { layer, clip, multiplies: false }, DVec2::ONE);
        let mut state = Self {
            pixel_scale: scale,
            scale_factor: scale,
            flip,
            target,
            target_size,
            ..Self::default()
        };
        state.intersect_clip(clip.rect);
        state.apply(DAffine2::from_scale(DVec2::splat(scale)));
        state
    }

    fn intersect_clip(&mut self, rect: Rect) {
        self.target.clip.rect = self.clip_rect().intersection(rect);
        self.clip_sides = BoundingBox::sides(self.clip_rect());
    }

    fn apply(&mut self, transform: DAffine2) {
        self.transform *= transform;
        let DMat2 { x_axis, y_axis } = self.transform.matrix2;
        self.world_scale = self.transform.matrix2.determinant().abs().sqrt();
        let tolerance = 1e-9 * self.world_scale * self.world_scale;
        self.is_similarity = x_axis.dot(y_axis).abs() <= tolerance
            && (x_axis.length_squared() - y_axis.length_squared()).abs() <= tolerance;
    }

    /// Transforms a point to device pixels.
    #[inline]
    pub fn to_pixels(&self, point: impl Point<2>) -> DVec2 {
        self.transform.transform_point2(xy(point))
    }

    /// Returns the device pixels per unit of `size`.
    #[inline]
    pub fn scale_of(&self, size: Size) -> f64 {
        match size {
            Size::Pixels(_) => self.pixel_scale,
            Size::World(_) => self.world_scale,
        }
    }

    /// Converts `size` to device pixels.
    #[inline]
    pub fn size_in_pixels(&self, size: Size) -> f64 {
        let (Size::Pixels(amount) | Size::World(amount)) = size;
        self.scale_of(size) * amount
    }

    /// Returns the x (rightward) and y (downward) axes of text. A camera does not mirror or stretch
    /// them.
    #[inline]
    pub fn text_axes(&self) -> DMat2 {
        let matrix = self.transform.matrix2;
        if !self.has_camera {
            // Skipping the division where it changes nothing is measurably faster for short text.
            return if self.world_scale == 1.0 {
                matrix
            } else {
                matrix * self.world_scale.recip()
            };
        }
        let (right, down) = (matrix.x_axis * self.flip.x, matrix.y_axis * self.flip.y);
        match self.is_similarity {
            true => DMat2::from_cols(right, down) / self.world_scale,
            false => DMat2::from_cols(right.normalize(), down.normalize()),
        }
    }

    /// The axis-aligned part of the clip, in device pixels.
    #[inline]
    pub fn clip_rect(&self) -> Rect {
        self.target.clip.rect
    }

    /// Whether `bounds` overlaps the clip rectangle. False for NaN.
    #[inline(always)]
    pub fn is_visible(&self, bounds: BoundingBox) -> bool {
        bounds.overlaps(self.clip_sides)
    }

    /// The id of the layer that is being drawn into.
    #[inline]
    pub fn layer_id(&self) -> Option<usize> {
        self.target.layer.as_ref().map(|layer| layer.id)
    }
}

/// A guard that dereferences to the [`Canvas`]. Dropping it restores the transform, clip, layer and
/// blend mode.
#[must_use = "draw through the scope: it ends when dropped"]
pub struct Scope<'a> {
    canvas: &'a mut Canvas,
    depth: usize,
}

impl Deref for Scope<'_> {
    type Target = Canvas;

    fn deref(&self) -> &Canvas {
        self.canvas
    }
}

impl DerefMut for Scope<'_> {
    fn deref_mut(&mut self) -> &mut Canvas {
        self.canvas
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        self.canvas.saved.truncate(self.depth + 1);
        self.canvas.pop();
    }
}

impl Canvas {
    /// Starts a scope. Changes to the transform, clip and blend mode are undone when it is dropped.
    ///
    /// ```
    /// # use glisk_paint::*;
    /// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
    /// canvas.scope().translate([160, 120]).rotate(0.5).rect([-40, -10, 80, 20], Color::RED);
    /// ```
    pub fn scope(&mut self) -> Scope<'_> {
        let depth = self.saved.len();
        self.push();
        Scope { canvas: self, depth }
    }

    /// Starts a scope in `camera`'s world coordinates, clipped to its viewport.
    pub fn view(&mut self, camera: &Camera2D) -> Scope<'_> {
        let mut scope = self.scope();
        scope.look_through(camera);
        scope
    }

    /// Saves the transform, clip, blend mode and layer, for [`pop`](Self::pop) to restore. Use it
    /// where a [`scope`](Self::scope) would be awkward to keep borrowed.
    pub fn push(&mut self) {
        self.saved.push(self.state.clone());
    }

    /// Restores the state saved by the last [`push`](Self::push). It does nothing if there is none.
    pub fn pop(&mut self) {
        let Some(state) = self.saved.last() else { return };
        if state.target != self.state.target {
            self.leave_target();
        }
        if let Some(state) = self.saved.pop() {
            self.state = state;
        }
    }

    /// Like [`view`](Self::view), but lasts for the rest of the current scope.
    pub fn look_through(&mut self, camera: &Camera2D) -> &mut Self {
        self.check(camera.validate());
        self.clip(camera.viewport);
        self.state.apply(camera.transform());
        self.state.flip *= camera.axes().signum();
        self.state.has_camera = true;
        self
    }

    /// Moves the origin by `offset`, in the current coordinates.
    pub fn translate(&mut self, offset: impl Point<2>) -> &mut Self {
        self.state.transform.translation = self.state.to_pixels(offset);
        self
    }

    /// Rotates later drawing about the origin by `angle` radians from +x towards +y, which is
    /// clockwise in pixel coordinates.
    pub fn rotate(&mut self, angle: impl Scalar) -> &mut Self {
        self.transform(DAffine2::from_angle(angle.to_f64()))
    }

    /// Scales later drawing about the origin, including stroke widths and text.
    pub fn scale(&mut self, factor: impl Scalar) -> &mut Self {
        self.transform(DAffine2::from_scale(DVec2::splat(factor.to_f64())))
    }

    /// Applies an affine transform to later drawing. Strokes keep a uniform width, which is
    /// multiplied by the transform's mean scale.
    pub fn transform(&mut self, transform: DAffine2) -> &mut Self {
        self.state.pixel_scale *= transform.matrix2.determinant().abs().sqrt();
        self.state.apply(transform);
        self
    }

    /// Returns the transform from the current coordinates to logical pixels.
    pub fn current_transform(&self) -> DAffine2 {
        DAffine2::from_scale(DVec2::splat(1.0 / self.state.scale_factor)) * self.state.transform
    }

    /// Returns the bounding rectangle of the clip region, in the current coordinates.
    pub fn visible_area(&self) -> Rect {
        self.state.clip_rect().transformed(self.state.transform.inverse())
    }

    /// Sets how later drawing is blended with what is already there.
    pub fn blend(&mut self, blend: Blend) -> &mut Self {
        if self.state.target.multiplies != (blend == Blend::Multiply) {
            self.leave_target();
            self.state.target.multiplies = blend == Blend::Multiply;
        }
        self.state.blend = blend;
        self
    }

    /// Returns the current blend mode.
    pub fn current_blend(&self) -> Blend {
        self.state.blend
    }

    /// Restricts later drawing to the intersection of `rect` and the current clip. An axis-aligned
    /// clip is rounded to whole pixels. Nesting more than four rotated clips is an error.
    pub fn clip(&mut self, rect: impl Into<Rect>) -> &mut Self {
        let (rect, transform) = (rect.into(), self.state.transform);
        let DMat2 { x_axis, y_axis } = transform.matrix2;
        let valid = rect.size().is_finite() && !rect.is_empty();
        let outer = if valid { rect.transformed(transform) } else { Rect::default() };
        self.leave_target();
        if outer.is_empty() || crate::snap::is_axis_aligned(transform.matrix2) {
            self.state.intersect_clip(Rect { min: outer.min.round(), max: outer.max.round() });
            return self;
        }
        self.state.intersect_clip(Rect { min: outer.min.floor(), max: outer.max.ceil() });
        let clip = &mut self.state.target.clip;
        if clip.rotated == Clip::MAX_ROTATED {
            let problem = format!("at most {} rotated clips can nest", Clip::MAX_ROTATED);
            self.fail(Error::argument("clip", problem));
            return self;
        }
        let (center, half) = (transform.transform_point2(rect.center()), rect.size() / 2.0);
        let band = |edge: DVec2, across: DVec2| {
            let normal = edge.perp().normalize();
            let (offset, half_width) = (-normal.dot(center), normal.dot(across).abs());
            ClipBand {
                normal: normal.as_vec2(),
                offset: offset as f32,
                half_width: half_width as f32,
            }
        };
        clip.bands[clip.rotated] = [band(y_axis, x_axis * half.x), band(x_axis, y_axis * half.y)];
        clip.rotated += 1;
        self
    }
}
