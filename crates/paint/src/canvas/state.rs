//! Transforms, clips and blend modes, and the scopes that undo them.

use super::Canvas;
use crate::list::{Clip, TextureData, Version};
use crate::{Blend, Camera2D, Color, Error, Point, Rect, Scalar, Size, xy};
use glam::{DAffine2, DMat2, DVec2, UVec2, Vec4, dvec4};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

#[derive(Clone, Default)]
pub(crate) struct State {
    /// From the user's coordinates to device pixels.
    pub transform: DAffine2,
    /// Device pixels in one of the user's units, on average.
    pub unit: f64,
    /// Device pixels in one of [`Size::Pixels`].
    pub pixel: f64,
    /// Whether the transform keeps circles round.
    pub similar: bool,
    /// -1 along an axis that cameras have reversed, as they usually do y, and otherwise 1. Text and
    /// images undo it.
    pub flip: DVec2,
    /// Whether the coordinates are a camera's.
    pub in_view: bool,
    pub clip: Clip,
    /// The clip's greatest corner and the negative of its least, for testing shapes against.
    pub limits: Vec4,
    pub blend: Blend,
    pub layer: Option<Arc<Version<TextureData>>>,
    pub target_size: DVec2,
    /// The colour of the last clear.
    pub background: Option<Color>,
    /// Whether that is light, which every piece of text asks.
    pub on_light: bool,
}

impl State {
    pub fn new(size: [u32; 2], scale: f64, layer: Option<Arc<Version<TextureData>>>) -> Self {
        let target_size = UVec2::from(size).as_dvec2();
        let clip = Clip { rect: Rect { min: DVec2::ZERO, max: target_size }, ..Clip::default() };
        let mut state = Self { pixel: scale, clip, layer, target_size, ..Self::default() };
        state.flip = DVec2::ONE;
        state.confine(clip.rect);
        state.apply(DAffine2::from_scale(DVec2::splat(scale)));
        state
    }

    fn confine(&mut self, rect: Rect) {
        self.clip.rect = self.clip.rect.intersection(rect);
        let Rect { min, max } = self.clip.rect;
        self.limits = dvec4(max.x, max.y, -min.x, -min.y).as_vec4();
    }

    fn apply(&mut self, transform: DAffine2) {
        self.transform *= transform;
        let DMat2 { x_axis, y_axis } = self.transform.matrix2;
        self.unit = self.transform.matrix2.determinant().abs().sqrt();
        let tolerance = 1e-9 * self.unit * self.unit;
        self.similar = x_axis.dot(y_axis).abs() <= tolerance
            && (x_axis.length_squared() - y_axis.length_squared()).abs() <= tolerance;
    }

    #[inline]
    pub fn place(&self, point: impl Point<2>) -> DVec2 {
        self.transform.transform_point2(xy(point))
    }

    /// Device pixels in one of the unit that `size` is in, and how many of them it is.
    #[inline]
    pub fn measure(&self, size: Size) -> (f64, f64) {
        match size {
            Size::Pixels(amount) => (self.pixel, amount),
            Size::World(amount) => (self.unit, amount),
        }
    }

    #[inline]
    pub fn pixels(&self, size: Size) -> f64 {
        let (unit, amount) = self.measure(size);
        unit * amount
    }

    /// The directions of right and down for things that stay upright under a camera.
    #[inline]
    pub fn upright(&self) -> DMat2 {
        let matrix = self.transform.matrix2;
        if !self.in_view {
            return matrix * self.unit.recip();
        }
        let (right, down) = (matrix.x_axis * self.flip.x, matrix.y_axis * self.flip.y);
        match self.similar {
            true => DMat2::from_cols(right, down) / self.unit,
            false => DMat2::from_cols(right.normalize(), down.normalize()),
        }
    }

    /// The clip's rectangle, larger by `margin` device pixels.
    #[inline]
    pub fn visible(&self, margin: f64) -> Rect {
        Rect { min: self.clip.rect.min - margin, max: self.clip.rect.max + margin }
    }
}

/// The canvas, until this is dropped and its transforms, clips and blend mode are put back.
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
    /// Starts a scope, whose transforms, clips and blend mode end with it.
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

    /// Remembers the transform, clip, blend mode and layer, where a [`scope`](Self::scope) cannot
    /// be held.
    pub fn push(&mut self) {
        self.saved.push(self.state.clone());
    }

    /// Goes back to the last [`push`](Self::push), if there was one.
    pub fn pop(&mut self) {
        let Some(state) = self.saved.last() else { return };
        if state.layer.is_some() || self.state.layer.is_some() || state.clip != self.state.clip {
            self.close_batch();
        }
        if let Some(state) = self.saved.pop() {
            self.state = state;
        }
    }

    /// As [`view`](Self::view), for the rest of the current scope.
    pub fn look_through(&mut self, camera: &Camera2D) -> &mut Self {
        self.check(camera.validate());
        self.clip(camera.viewport);
        self.state.apply(camera.transform());
        self.state.flip *= camera.axes().signum();
        self.state.in_view = true;
        self
    }

    /// Moves the origin.
    pub fn translate(&mut self, offset: impl Point<2>) -> &mut Self {
        self.state.transform.translation = self.state.place(offset);
        self
    }

    /// Turns about the origin by `angle` radians, from x towards y: clockwise, in pixels.
    pub fn rotate(&mut self, angle: impl Scalar) -> &mut Self {
        self.transform(DAffine2::from_angle(angle.to_f64()))
    }

    /// Magnifies about the origin, strokes and text too.
    pub fn scale(&mut self, factor: impl Scalar) -> &mut Self {
        self.transform(DAffine2::from_scale(DVec2::splat(factor.to_f64())))
    }

    /// Applies any affine transform. Strokes stay of even width, scaled by its average.
    pub fn transform(&mut self, transform: DAffine2) -> &mut Self {
        self.state.pixel *= transform.matrix2.determinant().abs().sqrt();
        self.state.apply(transform);
        self
    }

    /// The transform from the current coordinates to logical pixels.
    pub fn current_transform(&self) -> DAffine2 {
        DAffine2::from_scale(DVec2::splat(1.0 / self.scale_factor)) * self.state.transform
    }

    /// The rectangle, in the current coordinates, round everything that the clip lets show.
    pub fn visible_area(&self) -> Rect {
        self.state.clip.rect.transformed(self.state.transform.inverse())
    }

    /// Sets how drawing combines with what is there.
    pub fn blend(&mut self, blend: Blend) -> &mut Self {
        self.state.blend = blend;
        self
    }

    /// The blend mode in force.
    pub fn current_blend(&self) -> Blend {
        self.state.blend
    }

    /// Confines drawing to `rect`, within any clip already set. An upright clip is rounded to whole
    /// pixels.
    pub fn clip(&mut self, rect: impl Into<Rect>) -> &mut Self {
        let (rect, transform) = (rect.into(), self.state.transform);
        let DMat2 { x_axis, y_axis } = transform.matrix2;
        let valid = rect.size().is_finite() && !rect.is_empty();
        let outer = if valid { rect.transformed(transform) } else { Rect::default() };
        self.close_batch();
        if outer.is_empty() || crate::snap::is_axis_aligned(transform.matrix2) {
            self.state.confine(Rect { min: outer.min.round(), max: outer.max.round() });
            return self;
        }
        self.state.confine(Rect { min: outer.min.floor(), max: outer.max.ceil() });
        let clip = &mut self.state.clip;
        if clip.turned == Clip::MAX_TURNED {
            let problem = format!("at most {} rotated clips can nest", Clip::MAX_TURNED);
            self.check::<()>(Err(Error::argument("clip", problem)));
            return self;
        }
        let (center, half) = (transform.transform_point2(rect.center()), rect.size() / 2.0);
        for (i, (edge, across)) in
            [(y_axis, x_axis * half.x), (x_axis, y_axis * half.y)].into_iter().enumerate()
        {
            let normal = edge.perp().normalize();
            clip.bands[clip.turned * 2 + i] =
                [normal.x, normal.y, -normal.dot(center), normal.dot(across).abs()]
                    .map(|term| term as f32);
        }
        clip.turned += 1;
        self
    }
}
