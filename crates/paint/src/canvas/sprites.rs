//! Draws many copies of a texture.

use super::Canvas;
use super::image::{ImageStyle, image_options, layout};
use crate::list::{Array, Copies, SpriteArray, SpriteLayout, SpriteOptions};
use crate::min_max::min_max;
use crate::{Color, Filter, Point, Rect, Result, Scalar, Texture, convert, xy};
use glam::{DAffine2, DVec2};
use glisk_core::{check_length, parallel, reserve};

/// From this many sprites on, a call's arrays are stored as they are. Fewer are placed and culled
/// one by one, so that they can share a draw call with other shapes.
const MIN_ARRAY_SPRITES: usize = 1 << 14;

/// A number for each sprite.
struct Numbers {
    array: Array,
    length: usize,
    /// The least and the greatest magnitude.
    magnitudes: [f32; 2],
}

/// The options of [`Canvas::sprites`]. It draws when dropped.
pub struct SpritesCall<'a, P: Point<2>> {
    canvas: &'a mut Canvas,
    style: ImageStyle,
    centers: &'a [P],
    size: Option<DVec2>,
    scales: Option<Numbers>,
    rotations: Option<Numbers>,
    tints: Option<&'a [Color]>,
    /// Each sprite's own source is in the canvas's `sprite_sources`.
    has_sources: bool,
}

impl<'a, P: Point<2>> SpritesCall<'a, P> {
    image_options!();

    /// Sets the width and height of every sprite, in the current coordinates. By default one pixel
    /// of the source covers one logical pixel.
    pub fn size(&mut self, size: impl Point<2>) -> &mut Self {
        self.size = Some(xy(size));
        self
    }

    /// Multiplies each sprite's size by its own factor. There must be one for each sprite.
    pub fn scales<T: Scalar>(&mut self, scales: &[T]) -> &mut Self {
        self.scales = self.store(scales);
        self
    }

    /// Rotates each sprite about its centre by its own angle, in radians. There must be one for
    /// each sprite.
    pub fn rotations<T: Scalar>(&mut self, angles: &[T]) -> &mut Self {
        self.rotations = self.store(angles);
        self
    }

    /// Gives each sprite its own tint, in place of [`tint`](Self::tint). There must be one for each
    /// sprite.
    pub fn tints(&mut self, colors: &'a [Color]) -> &mut Self {
        self.tints = Some(colors);
        self
    }

    /// Gives each sprite its own part of the texture, in place of [`source`](Self::source), as from
    /// a sprite sheet. There must be one for each sprite.
    pub fn sources<R: Copy + Into<Rect>>(&mut self, sources: &[R]) -> &mut Self {
        let stored = &mut self.canvas.sprite_sources;
        stored.clear();
        let reserved = reserve("sprites: sources", stored, sources.len());
        self.has_sources = reserved.is_ok();
        match self.canvas.check(reserved) {
            Some(()) => self.canvas.sprite_sources.extend(sources.iter().map(|&it| it.into())),
            None => self.centers = &[],
        }
        self
    }

    /// Draws nothing if there is no memory for `numbers`.
    fn store<T: Scalar>(&mut self, numbers: &[T]) -> Option<Numbers> {
        let convert = |(numbers, floats): (&[T], &mut [f32])| {
            convert::relative(numbers, 0.0, floats);
            min_max::<1, _, _>(floats, f32::abs).map(|[end]| end)
        };
        let merge = |a: [f32; 2], b: [f32; 2]| [a[0].min(b[0]), a[1].max(b[1])];
        let stored = self.canvas.list.add_array("sprites", numbers.len(), |floats| {
            parallel::fold(convert::parts(numbers, floats), convert, [f32::INFINITY, 0.0], merge)
        });
        if stored.is_err() {
            self.centers = &[];
        }
        let (array, magnitudes) = self.canvas.check(stored)?;
        Some(Numbers { array, length: numbers.len(), magnitudes })
    }

    fn record(&mut self) -> Result<()> {
        let count = self.centers.len();
        for (name, length) in [
            ("sprites: scales", self.scales.as_ref().map(|it| it.length)),
            ("sprites: rotations", self.rotations.as_ref().map(|it| it.length)),
            ("sprites: tints", self.tints.map(<[_]>::len)),
            ("sprites: sources", self.has_sources.then_some(self.canvas.sprite_sources.len())),
        ] {
            check_length(name, length.unwrap_or(count), count, "positions")?;
        }
        if !self.style.check(self.canvas) {
            return Ok(());
        }
        if self.has_sources {
            return self.record_each_source();
        }
        let state = &self.canvas.state;
        let default_size = self.style.source.size() * state.pixel_scale / state.world_scale;
        let layout = layout(state, self.size.unwrap_or(default_size));
        let min_scale = self.scales.as_ref().map_or(1.0, |it| it.magnitudes[0].min(1.0));
        let min_extent = layout.half_size.abs() * state.world_scale * f64::from(min_scale);
        let copies = match count < MIN_ARRAY_SPRITES || self.are_f64_tiles(&layout) {
            true => self.place_each(&layout)?,
            false => self.store_arrays(layout)?,
        };
        if !matches!(&copies, Copies::Sprites(range) if range.is_empty()) {
            self.style.record(self.canvas, copies, min_extent);
        }
        Ok(())
    }

    /// Records each sprite as an image of its own. They still share a draw call.
    fn record_each_source(&mut self) -> Result<()> {
        let (canvas, count) = (&mut *self.canvas, self.centers.len());
        reserve("sprites: centers", &mut canvas.list.sprites, count)?;
        reserve("sprites: centers", &mut canvas.list.images, count)?;
        reserve("sprites: centers", &mut canvas.list.commands, count)?;
        let floats = std::mem::take(&mut canvas.list.floats);
        let numbers = [&self.scales, &self.rotations]
            .map(|it| it.as_ref().map(|it| it.array.floats(&floats)));
        let [scales, rotations] = numbers.each_ref().map(|it| it.as_deref().unwrap_or(&[]));
        let (mut style, unit) = (self.style, canvas.state.pixel_scale / canvas.state.world_scale);
        for (index, &center) in self.centers.iter().enumerate() {
            style.source = canvas.sprite_sources[index];
            let layout = layout(&canvas.state, self.size.unwrap_or(style.source.size() * unit));
            let [scale, angle] =
                [scales.get(index).unwrap_or(&1.0), rotations.get(index).unwrap_or(&0.0)];
            style.tint = self.tints.map_or(style.tint, |tints| tints[index]);
            if !style.source.is_empty() {
                style.record_one(canvas, &layout, xy(center), (*scale).into(), (*angle).into());
            }
        }
        drop(numbers);
        canvas.list.floats = floats;
        Ok(())
    }

    /// Whether any of the first few sprites abuts the next, at centres that `f32` may not hold.
    /// Rounding them could open a seam.
    fn are_f64_tiles(&self, layout: &SpriteLayout) -> bool {
        let size = 2.0 * layout.half_size.abs();
        let abut = |pair: &[P]| {
            let step = (xy(pair[1]) - xy(pair[0])).abs() / size;
            step.abs_diff_eq(DVec2::X, 1e-6) || step.abs_diff_eq(DVec2::Y, 1e-6)
        };
        !P::SINGLE && self.centers.windows(2).take(256).any(abut)
    }

    fn place_each(&mut self, layout: &SpriteLayout) -> Result<Copies> {
        let Canvas { list, state, .. } = self.canvas;
        reserve("sprites: centers", &mut list.sprites, self.centers.len())?;
        let numbers = [&self.scales, &self.rotations];
        let numbers = numbers.map(|it| it.as_ref().map(|it| it.array.floats(&list.floats)));
        let [scales, rotations] = numbers.each_ref().map(|it| it.as_deref().unwrap_or(&[]));
        let (tints, tint, first) = (self.tints.unwrap_or(&[]), self.style.tint, list.sprites.len());
        SpriteOptions { scales, rotations, tints, tint }.for_each(layout, self.centers, |sprite| {
            if sprite.placement.shows_within(state.clip_sides) {
                list.sprites.push(sprite);
            }
        });
        Ok(Copies::Sprites(first..list.sprites.len()))
    }

    fn store_arrays(&mut self, mut layout: SpriteLayout) -> Result<Copies> {
        let focus = layout.origin_near(self.canvas.state.clip_rect().center());
        let origin = convert::origin::<2, P>(focus.extend(0.0));
        let (list, centers, count) = (&mut self.canvas.list, self.centers, self.centers.len());
        layout.to_pixels *= DAffine2::from_translation(origin.truncate());
        let fill = |floats: &mut [f32]| convert::points(centers, origin, false, floats);
        let (centers, _) = list.add_array("sprites: centers", 2 * count, fill)?;
        let tints = self.tints.map(|tints| {
            list.add_array("sprites: tints", count, |floats| convert::colors(tints, floats))
        });
        let tints = tints.transpose()?.map(|(array, _)| array);
        let max_scale = self.scales.as_ref().map_or(1.0, |it| it.magnitudes[1]);
        let [scales, rotations] =
            [self.scales.take(), self.rotations.take()].map(|it| it.map(|it| it.array));
        let tint = self.style.tint;
        let array =
            SpriteArray { count, layout, centers, scales, max_scale, rotations, tints, tint };
        list.sprite_arrays.push(array);
        Ok(Copies::Array(list.sprite_arrays.len() - 1))
    }
}

impl<P: Point<2>> Drop for SpritesCall<'_, P> {
    fn drop(&mut self) {
        let result = self.record();
        self.canvas.check(result);
    }
}

impl Canvas {
    /// Draws a copy of `texture` centred on each of `centers`.
    pub fn sprites<'a, P: Point<2>>(
        &'a mut self,
        texture: &Texture,
        centers: &'a [P],
    ) -> SpritesCall<'a, P> {
        let style = ImageStyle::new(self.checkpoint(), texture);
        SpritesCall {
            canvas: self,
            style,
            centers,
            size: None,
            scales: None,
            rotations: None,
            tints: None,
            has_sources: false,
        }
    }
}
