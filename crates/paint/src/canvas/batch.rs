//! Adds shapes to the open batch, and starts a new one only when it must.

use super::Canvas;
use super::state::State;
use crate::list::{Action, Batch, Shape, ShapeKind, TextureUse};
use crate::{Color, Error, Gradient, Paint};
use glam::{DVec2, Vec2Swizzles, Vec4, Vec4Swizzles, dvec4, vec4};

/// Beyond this many pixels from its centre, `f32` cannot place a shape's edge.
pub(super) const HUGE: f64 = 16_384.0;

/// A parallelogram in device pixels, in vectors of four so that each test is one instruction.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    /// The centre, twice.
    center: Vec4,
    /// The two half axes.
    axes: Vec4,
    detail: u8,
}

impl Placement {
    #[inline(always)]
    pub fn new(center: DVec2, x: DVec2, y: DVec2) -> Self {
        Self {
            center: center.xyxy().as_vec4(),
            axes: dvec4(x.x, x.y, y.x, y.y).as_vec4(),
            detail: 0,
        }
    }

    /// The rectangle that a line of `width` covers. Not finite if the line has no width.
    #[inline(always)]
    pub fn bar(start: DVec2, end: DVec2, width: f64) -> Self {
        let (along, half) = ((end - start) * 0.5, if width > 0.0 { width * 0.5 } else { f64::NAN });
        Self { detail: Shape::BAR, ..Self::new(start + along, along, DVec2::splat(half)) }
    }

    /// Half the size of the upright rectangle round it, twice.
    #[inline(always)]
    fn reach(self) -> Vec4 {
        self.axes.abs() + self.axes.abs().zwxy()
    }

    /// Whether no point is `pixels` or more from the centre along x or y. False for NaN.
    #[inline(always)]
    pub fn is_within(self, pixels: f64) -> bool {
        self.reach().cmplt(Vec4::splat(pixels as f32)).all()
    }

    /// Whether any of it can show. False for NaN.
    #[inline(always)]
    pub fn shows(self, state: &State) -> bool {
        (self.center * vec4(1.0, 1.0, -1.0, -1.0) - self.reach()).cmplt(state.limits).all()
    }

    #[inline(always)]
    pub fn shape(self, kind: ShapeKind, color: Color) -> Shape {
        Shape {
            a: vec4(self.center.x, self.center.y, self.axes.x, self.axes.y).into(),
            b: vec4(self.axes.z, self.axes.w, 0.0, 0.0).into(),
            color,
            kind: kind as u8,
            detail: self.detail,
            tag: self.is_within(Shape::SPRITE_SIZE / 2.0).into(),
            ..Shape::default()
        }
    }
}

impl Canvas {
    /// Whether anything within `reach` of `center` can show. False for NaN.
    #[inline(always)]
    pub(crate) fn shows(&self, center: DVec2, reach: DVec2) -> bool {
        let visible = self.state.clip.rect;
        ((center + reach).cmpgt(visible.min) & (center - reach).cmplt(visible.max)).all()
    }

    #[inline(always)]
    pub(super) fn add_shape(&mut self, shape: Shape, gradient: Option<&Gradient>) {
        if !self.batch_open || gradient.is_some() {
            self.open_batch(gradient, false);
        }
        self.list.shapes.push(Shape { mode: self.state.blend as u8, ..shape });
    }

    /// Paints the shapes that `build` appends. If it returns true they may overlap, and each pixel
    /// is still painted only once.
    pub(super) fn add_pieces(&mut self, paint: Paint, build: impl FnOnce(&mut Self) -> bool) {
        let start = self.list.shapes.len();
        let union = build(self);
        let end = self.list.shapes.len();
        if start == end {
            return;
        }
        let batches = self.list.batches.len();
        if union || !self.batch_open || paint.gradient.is_some() {
            self.open_batch(paint.gradient, union);
        }
        if let Some(new) = self.list.batches.get_mut(batches) {
            new.start = start;
        }
        let mode = self.state.blend as u8;
        self.list.shapes[start..].iter_mut().for_each(|shape| shape.mode = mode);
        if union {
            let batch = self.last_batch();
            let tag = batch.unions as u8;
            batch.unions += 1;
            self.list.shapes[start..].iter_mut().for_each(|shape| shape.tag = tag);
            self.list.shapes.extend_from_within(start..);
            self.list.shapes[start..end].iter_mut().for_each(|shape| shape.mode = Shape::PROBE);
        }
    }

    /// Opens a batch whose glyphs come from `page`.
    #[inline]
    pub(crate) fn use_page(&mut self, page: usize, turned: bool) {
        if !self.batch_open {
            self.open_batch(None, false);
        }
        if self.last_batch().page.is_some_and(|other| other != page) {
            self.start_batch(None);
        }
        let batch = self.last_batch();
        batch.page = Some(page);
        batch.turned_glyphs |= turned;
    }

    /// Opens a batch that holds `texture`, and gives its slot. A `large` image shares with no other
    /// texture, since some drivers read every slot for every pixel.
    #[inline]
    pub(super) fn use_texture(
        &mut self,
        texture: &crate::Texture,
        sampler: crate::Sampler,
        large: bool,
    ) -> u8 {
        if !self.batch_open {
            self.open_batch(None, false);
        }
        let revision = texture.data.revision();
        let slots = &self.last_batch().textures;
        let holds = |slot: &TextureUse| slot.data.revision == revision && slot.sampler == sampler;
        if let Some(slot) = slots.iter().flatten().position(holds) {
            return slot as u8;
        }
        let data = texture.current();
        let mut slot = slots.iter().flatten().count();
        // The renderer has one copy of a texture, so two versions or samplers need two draws.
        let clashes = slots.iter().flatten().any(|other| other.data.id == data.id);
        if clashes || slot == Batch::TEXTURES || (large && slot > 0) {
            self.start_batch(None);
            slot = 0;
        }
        self.last_batch().textures[slot] = Some(TextureUse { data, sampler });
        slot as u8
    }

    #[cold]
    fn open_batch(&mut self, gradient: Option<&Gradient>, union: bool) {
        let gradient = gradient.map(|gradient| self.place_gradient(gradient));
        let fits = match self.last_op_here().map(|op| &op.action) {
            Some(&Action::Shapes(index)) if index + 1 == self.list.batches.len() => {
                let batch = &self.list.batches[index];
                batch.gradient == gradient
                    && (batch.unions > 0) == union
                    && batch.unions < Batch::UNIONS
            }
            _ => false,
        };
        if !fits {
            self.start_batch(gradient);
        }
        self.batch_open = gradient.is_none() && !union;
    }

    fn start_batch(&mut self, gradient: Option<Gradient>) {
        self.add_op(Action::Shapes(self.list.batches.len()));
        self.list.batches.push(Batch {
            start: self.list.shapes.len(),
            gradient,
            ..Batch::default()
        });
        self.batch_open = true;
    }

    #[inline]
    fn last_batch(&mut self) -> &mut Batch {
        self.list.batches.last_mut().expect("a batch was just opened")
    }

    fn place_gradient(&mut self, gradient: &Gradient) -> Gradient {
        if gradient.count > Gradient::MAX_STOPS {
            let problem =
                format!("has {} stops; the most is {}", gradient.count, Gradient::MAX_STOPS);
            self.check::<()>(Err(Error::argument("gradient", problem)));
        }
        // Lines of equal colour are what the transform carries, and shear tilts them off square.
        let along = gradient.to - gradient.from;
        let slope =
            self.state.transform.matrix2.inverse().transpose() * along / along.length_squared();
        let mut placed = *gradient;
        placed.from = self.state.place(gradient.from);
        placed.to = placed.from + slope / slope.length_squared();
        placed
    }
}
