//! A 3D vector field as arrows.

use super::vectors::{VectorField, field_options};
use crate::numbers::check_at_least;
use glam::DVec3;
use glisk_core::check_memory;
use glisk_paint::{Extent3, Filter, Grid3, Result, Scalar, Scene, xyz};

/// The options of [`ScenePlot::quiver`](super::ScenePlot::quiver). It draws when dropped.
pub struct Quiver3Call<'a, T: Scalar> {
    scene: Scene<'a>,
    field: VectorField<'a, T>,
    reference: Option<f64>,
}

impl<'a, T: Scalar> Quiver3Call<'a, T> {
    pub(super) fn new(scene: Scene<'a>, vectors: [Grid3<'a, T>; 3], extent: Extent3) -> Self {
        Self { scene, field: VectorField::new(vectors, extent, 10.0), reference: None }
    }

    field_options!();

    /// Sets the vector length whose arrow just fills the gap between neighbouring arrows. The
    /// default is the longest that is drawn. Set it to compare one frame with another.
    pub fn reference(&mut self, length: impl Scalar) -> &mut Self {
        self.reference = Some(length.to_f64());
        self
    }

    fn draw(&mut self) -> Result<()> {
        let field = &self.field;
        field.validate("quiver")?;
        check_at_least("quiver: reference", self.reference.unwrap_or(1.0), 1e-300)?;
        // Arrows sit on every nth cell, so that each shows a stored value.
        let (size, cell) = (field.size(), field.cell());
        let stride = (field.spacing / cell.abs()).round().clamp(DVec3::ONE, size);
        let first = (((size - 1.0) % stride) / 2.0).floor() + 0.5;
        let [columns, rows, layers] = (size / stride).ceil().to_array().map(|count| count as usize);
        check_memory("quiver: spacing", columns * rows * layers, 4 * size_of::<DVec3>())?;
        let arrow = |i: usize| {
            let at = first + stride * xyz([i % columns, i / columns % rows, i / columns / rows]);
            (field.extent.start + at * cell, field.vector(at, Filter::Nearest))
        };
        let arrows = (0..columns * rows * layers).map(arrow).filter(|it| it.1.length().is_normal());
        let speeds = Vec::from_iter(arrows.clone().map(|(_, vector)| vector.length()));
        let reference = self.reference.unwrap_or(speeds.iter().copied().fold(0.0, f64::max));
        // An axis with only one arrow has no gap.
        let gaps = DVec3::select(stride.cmplt(size), stride * cell.abs(), DVec3::INFINITY);
        let gap = Some(gaps.min_element()).filter(|gap| gap.is_finite()).unwrap_or(field.spacing);
        let half = 0.45 * gap / reference;
        let (tails, tips): (Vec<_>, Vec<_>) =
            arrows.map(|(middle, vector)| (middle - vector * half, middle + vector * half)).unzip();
        let scale = field.fitted_scale();
        field.paint(self.scene.arrows(&tails, &tips).width(field.width), &speeds, scale.as_ref());
        Ok(())
    }
}

impl<T: Scalar> Drop for Quiver3Call<'_, T> {
    fn drop(&mut self) {
        let result = self.draw();
        self.scene.canvas().check(result);
    }
}
