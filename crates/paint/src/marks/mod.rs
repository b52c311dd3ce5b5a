//! Marks: points, lines, arrows, spheres and cylinders drawn in bulk. Each array is copied once,
//! and no geometry is built for the individual marks.

mod call;
mod gpu;

pub use call::MarksCall;

use crate::list::{Array, DrawList, Mapping, MarkKind, MarksDraw, ScaleSnapshot, sanitize_value};
use crate::min_max::measure_bounds;
use crate::{Bounds, Color, ColorScale, Point, Result, Scalar, convert};
use glam::{DAffine3, DVec3};
use glisk_core::{check_length, check_memory, extend_to_3d, parallel};

/// Where arrays are stored: in this frame's list, or each in its own retained buffer.
enum Storage<'a> {
    Frame(&'a mut DrawList),
    Retained,
}

impl Storage<'_> {
    /// As [`DrawList::add_array`].
    fn add<R>(
        &mut self,
        name: &str,
        length: usize,
        fill: impl FnOnce(&mut [f32]) -> R,
    ) -> Result<(Array, R)> {
        match self {
            Self::Frame(list) => list.add_array(name, length, fill),
            Self::Retained => check_memory(name, length, 4).map(|()| Array::retained(length, fill)),
        }
    }
}

impl MarkKind {
    fn plural(self) -> &'static str {
        ["points", "lines", "arrows", "spheres", "cylinders"][self as usize]
    }

    /// Returns an argument's name for an error message, such as `points: colors`.
    fn argument(self, name: &str) -> String {
        format!("{}: {name}", self.plural())
    }
}

impl MarksDraw {
    /// Marks at `count` positions of that many `dimensions`, with no other arrays yet.
    fn new(
        kind: MarkKind,
        [count, dimensions]: [usize; 2],
        origin: DVec3,
        (starts, bounds): (Array, Bounds),
    ) -> Self {
        Self {
            kind,
            count,
            dimensions,
            origin,
            bounds,
            starts,
            ends: None,
            sizes: None,
            max_size: 1.0,
            size: None,
            colors: None,
            translucent_colors: false,
            values: None,
            scale: None,
            color: Color::WHITE,
            id: 0,
            ids: None,
        }
    }

    fn check_count(&self, name: &str, length: usize) -> Result<()> {
        if length == self.count {
            return Ok(());
        }
        check_length(&self.kind.argument(name), length, self.count, "positions")
    }

    fn set_ends<const N: usize, P: Point<N>>(
        &mut self,
        storage: &mut Storage,
        ends: &[P],
    ) -> Result<()> {
        self.check_count("ends", ends.len())?;
        let (origin, with_bounds) = (self.origin, !self.bounds.is_empty());
        let fill = |floats: &mut [f32]| convert::points(ends, origin, with_bounds, floats);
        let (array, bounds) = storage.add("ends", N * self.count, fill)?;
        (self.ends, self.bounds) = (Some(array), self.bounds.union(bounds));
        Ok(())
    }

    fn set_sizes<T: Scalar>(&mut self, storage: &mut Storage, sizes: &[T]) -> Result<()> {
        let is_stroke = matches!(self.kind, MarkKind::Line | MarkKind::Arrow);
        self.check_count(if is_stroke { "widths" } else { "radii" }, sizes.len())?;
        let convert = |(sizes, floats): (&[T], &mut [f32])| {
            floats.iter_mut().zip(sizes).for_each(|(to, size)| *to = size.to_f64() as f32);
            measure_bounds::<1>(floats).max.x as f32
        };
        let (array, max_size) = storage.add("sizes", self.count, |floats| {
            parallel::fold(convert::parts(sizes, floats), convert, 0.0, f32::max)
        })?;
        (self.sizes, self.max_size) = (Some(array), max_size);
        Ok(())
    }

    fn set_colors(&mut self, storage: &mut Storage, colors: &[Color]) -> Result<()> {
        self.check_count("colors", colors.len())?;
        let (array, opaque) =
            storage.add("colors", self.count, |floats| convert::colors(colors, floats))?;
        (self.colors, self.translucent_colors) = (Some(array), !opaque);
        Ok(())
    }

    fn set_ids(&mut self, storage: &mut Storage, ids: &[u32]) -> Result<()> {
        self.check_count("ids", ids.len())?;
        let copy = |floats: &mut [f32]| floats.copy_from_slice(bytemuck::cast_slice(ids));
        storage.add("ids", self.count, copy).map(|(array, ())| self.ids = Some(array))
    }

    fn set_values<T: Scalar>(
        &mut self,
        storage: &mut Storage,
        values: &[T],
        scale: &ColorScale,
    ) -> Result<()> {
        self.check_count("values", values.len())?;
        scale.validate()?;
        let mapping = scale.fit(values).mapping();
        let (array, ()) = storage.add("values", self.count, |floats| {
            let parts = convert::parts(values, floats);
            parallel::for_each(parts, |(from, to)| mapping.write(to, from, sanitize_value))
        })?;
        self.values = Some(array);
        self.scale = Some(ScaleSnapshot::new(scale, Mapping::IDENTITY));
        Ok(())
    }
}

/// Retained points, lines, arrows, spheres or cylinders. Their arrays never change, so they are not
/// copied or uploaded again in each frame. Clones share the data.
///
/// Draw them with `canvas.marks` or `scene.marks`, which take the options of [`MarksCall`]. A
/// method that takes a second slice returns an error unless it has one entry for each mark.
///
/// ```
/// # use glisk_paint::*;
/// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
/// let stars = Marks::points(&[[10.0, 20.0], [30.0, 40.0]]).colors(&[Color::RED, Color::GOLD])?;
/// canvas.marks(&stars).radius(1.5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Marks(pub(crate) MarksDraw);

impl Marks {
    fn new<const N: usize, P: Point<N>>(kind: MarkKind, starts: &[P]) -> Self {
        let first = starts.iter().map(|&point| extend_to_3d(point)).find(|point| point.is_finite());
        let origin = convert::origin::<N, P>(first.unwrap_or_default());
        let stored = Array::retained(N * starts.len(), |floats| {
            convert::points(starts, origin, true, floats)
        });
        Self(MarksDraw::new(kind, [starts.len(), N], origin, stored))
    }

    fn with(
        mut self,
        set: impl FnOnce(&mut MarksDraw, &mut Storage) -> Result<()>,
    ) -> Result<Self> {
        set(&mut self.0, &mut Storage::Retained).map(|()| self)
    }

    /// Creates a disc at each 2D or 3D position.
    pub fn points<const N: usize, P: Point<N>>(positions: &[P]) -> Self {
        Self::new(MarkKind::Point, positions)
    }

    /// Creates a lit sphere at each centre. Spheres can be drawn only in a 3D scene.
    pub fn spheres<P: Point<3>>(centers: &[P]) -> Self {
        Self::new(MarkKind::Sphere, centers)
    }

    /// Creates a lit cylinder from each of `starts` to the matching entry of `ends`. Cylinders can
    /// be drawn only in a 3D scene.
    pub fn cylinders<P: Point<3>>(starts: &[P], ends: &[P]) -> Result<Self> {
        Self::new(MarkKind::Cylinder, starts).with(|draw, store| draw.set_ends(store, ends))
    }

    /// Creates a line from each of `starts` to the matching entry of `ends`.
    pub fn lines<const N: usize, P: Point<N>>(starts: &[P], ends: &[P]) -> Result<Self> {
        Self::new(MarkKind::Line, starts).with(|draw, store| draw.set_ends(store, ends))
    }

    /// Creates an arrow from each of `starts` to the matching entry of `ends`.
    pub fn arrows<const N: usize, P: Point<N>>(starts: &[P], ends: &[P]) -> Result<Self> {
        Self::new(MarkKind::Arrow, starts).with(|draw, store| draw.set_ends(store, ends))
    }

    /// Gives each mark its own radius or width.
    pub fn sizes<T: Scalar>(self, sizes: &[T]) -> Result<Self> {
        self.with(|draw, store| draw.set_sizes(store, sizes))
    }

    /// Gives each mark its own colour.
    pub fn colors(self, colors: &[Color]) -> Result<Self> {
        self.with(|draw, store| draw.set_colors(store, colors))
    }

    /// Colours each mark by mapping its value through `scale`.
    pub fn color_by<T: Scalar>(self, values: &[T], scale: &ColorScale) -> Result<Self> {
        self.with(|draw, store| draw.set_values(store, values, scale))
    }

    /// Returns the number of marks.
    pub fn len(&self) -> usize {
        self.0.count
    }

    /// Returns true if there are no marks.
    pub fn is_empty(&self) -> bool {
        self.0.count == 0
    }

    /// Returns the bounding box of the positions. It does not include radii or widths.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds.transformed(DAffine3::from_translation(self.0.origin))
    }
}
