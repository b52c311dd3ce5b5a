//! What the arrows and the streamlines of a 3D vector field share.

use crate::numbers::parallel_min_max;
use glam::DVec3;
use glisk_paint::{
    Color, ColorScale, Error, Extent3, Filter, Grid3, MarksCall, Result, Scalar, Size, xyz,
};

/// The most gaps along the longest side of the bounds.
const MAX_DIVISIONS: f64 = 200.0;

/// A vector field, and the options for drawing it.
pub(super) struct VectorField<'a, T> {
    pub components: [Grid3<'a, T>; 3],
    pub extent: Extent3,
    /// In the units of the bounds.
    pub spacing: f64,
    pub width: Size,
    pub color: Option<Color>,
    pub scale: Option<ColorScale>,
}

impl<'a, T: Scalar> VectorField<'a, T> {
    /// `divisions` is the default number of gaps along the longest side.
    pub fn new(components: [Grid3<'a, T>; 3], extent: Extent3, divisions: f64) -> Self {
        let spacing = extent.bounds().size().max_element() / divisions;
        Self { components, extent, spacing, width: 1.5.into(), color: None, scale: None }
    }

    pub fn validate(&self, call: &str) -> Result<()> {
        self.extent.validate(call)?;
        for (grid, name) in self.components.iter().zip(["u", "v", "w"]) {
            let (name, expected) = (format!("{call}: {name}"), self.components[0].size);
            grid.validate(&name)?;
            if grid.size != expected {
                let problem = format!("expected the size of u, {expected:?}, got {:?}", grid.size);
                return Err(Error::argument(&name, problem));
            }
        }
        let (spacing, min) =
            (self.spacing, self.extent.bounds().size().max_element() / MAX_DIVISIONS);
        if !(spacing >= min && spacing.is_finite()) {
            let problem = format!("expected {min} or more for these bounds, got {spacing}");
            return Err(Error::argument(format!("{call}: spacing"), problem));
        }
        self.scale.iter().try_for_each(ColorScale::validate)
    }

    /// The number of cells along x, y and z.
    pub fn size(&self) -> DVec3 {
        xyz(self.components[0].size)
    }

    /// A cell's sides, which are negative along an axis that runs backwards.
    pub fn cell(&self) -> DVec3 {
        (self.extent.end - self.extent.start) / self.size()
    }

    /// The vector at a position in cells.
    #[inline]
    pub fn vector(&self, cell: DVec3, filter: Filter) -> DVec3 {
        DVec3::from(self.components.each_ref().map(|grid| grid.sample(cell, filter)))
    }

    /// The least and greatest length of the vectors.
    pub fn speed_range(&self, log: bool) -> [f64; 2] {
        let ([u, v, w], [columns, rows, _]) = (self.components, self.components[0].size);
        let squared = |i: usize| match u.order == v.order && u.order == w.order {
            true => xyz([u.values[i], v.values[i], w.values[i]]).length_squared(),
            false => {
                let cell = xyz([i % columns, i / columns % rows, i / columns / rows]) + 0.5;
                self.vector(cell, Filter::Nearest).length_squared()
            }
        };
        parallel_min_max(u.values.len(), |part| part.map(squared), log).map(f64::sqrt)
    }

    /// The colour scale, with its unset limits taken from the whole field.
    pub fn fitted_scale(&self) -> Option<ColorScale> {
        self.scale.as_ref().map(|scale| match scale.min.and(scale.max) {
            Some(_) => scale.clone(),
            None => scale.fit(&self.speed_range(scale.log)),
        })
    }

    /// Colours marks that have those `speeds`. `scale` is the [fitted](Self::fitted_scale) one.
    pub fn paint(&self, call: &mut MarksCall, speeds: &[f64], scale: Option<&ColorScale>) {
        match (scale, self.color) {
            (Some(scale), _) => _ = call.color_by(speeds, scale),
            (None, Some(color)) => _ = call.color(color),
            (None, None) => {}
        }
    }
}

/// Defines the options that set the [`VectorField`] in `self.field`.
macro_rules! field_options {
    () => {
        /// Sets the width of the lines. The default is 1.5 pixels.
        pub fn width(&mut self, width: impl Into<glisk_paint::Size>) -> &mut Self {
            self.field.width = width.into();
            self
        }

        /// Sets one colour for all. The default contrasts with the background.
        pub fn color(&mut self, color: glisk_paint::Color) -> &mut Self {
            self.field.color = Some(color);
            self
        }

        /// Colours by the vectors' length.
        pub fn color_by(&mut self, scale: &glisk_paint::ColorScale) -> &mut Self {
            self.field.scale = Some(scale.clone());
            self
        }

        /// Sets about how far apart neighbours are, in the units of the bounds.
        pub fn spacing(&mut self, spacing: impl Scalar) -> &mut Self {
            self.field.spacing = spacing.to_f64();
            self
        }
    };
}
pub(super) use field_options;
