//! Adds shapes to the open batch, and starts a new one only when it must.

use super::Canvas;
use crate::list::{Action, Batch, Shape, ShapeKind, TextureUse};
use crate::{Color, Error, Gradient, Paint};
use glam::DVec2;

/// Beyond this many pixels from its centre, `f32` cannot place a shape's edge.
pub(super) const HUGE: f64 = 16_384.0;

/// A parallelogram in device pixels: its centre and two half axes.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub center: DVec2,
    pub x: DVec2,
    pub y: DVec2,
}

impl Placement {
    /// Half the size of the upright rectangle round it.
    #[inline(always)]
    pub fn reach(self) -> DVec2 {
        self.x.abs() + self.y.abs()
    }

    #[inline(always)]
    pub fn shape(self, kind: ShapeKind, color: Color) -> Shape {
        let Self { center, x, y } = self;
        Shape {
            a: [center.x as f32, center.y as f32, x.x as f32, x.y as f32],
            b: [y.x as f32, y.y as f32, 0.0, 0.0],
            color,
            kind: kind as u8,
            tag: fits_sprite(self.reach()),
            ..Shape::default()
        }
    }
}

#[inline(always)]
pub(crate) fn fits_sprite(reach: DVec2) -> u8 {
    u8::from(reach.x <= Shape::SPRITE_SIZE / 2.0) & u8::from(reach.y <= Shape::SPRITE_SIZE / 2.0)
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
