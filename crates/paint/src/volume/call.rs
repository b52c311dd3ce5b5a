//! The call that draws a volume, and its options.

use super::{Extent3, Opacity, Volume, VolumeData, VolumeMode, placement, plane};
use crate::list::{Mapping, TransferFunction, VolumeDraw};
use crate::{ColorScale, Error, Filter, Point, Result, Scalar, Scene, xyz};
use glam::DVec3;
use std::ops::RangeInclusive;

/// In cells. A ray of shorter steps could keep a GPU busy until the system resets it.
const STEPS: RangeInclusive<f64> = 0.1..=64.0;

/// The options of [`Scene::volume`]. It draws when dropped.
pub struct VolumeCall<'a> {
    scene: Scene<'a>,
    /// The values, and `scale` fitted to them. `None` after a bad argument.
    data: Option<(Volume, ColorScale)>,
    scale: ColorScale,
    extent: Extent3,
    opacity: Opacity,
    thickness: f64,
    clip_planes: Vec<[DVec3; 2]>,
    mode: VolumeMode,
    step: f64,
    filter: Filter,
    lit: bool,
}

impl Scene<'_> {
    /// Draws a 3D array that fills `bounds`, as glowing smoke in the colours of `scale`. NaN is
    /// empty. An array whose values are the same as in the last frame is not uploaded again.
    ///
    /// ```
    /// # use glisk_paint::*;
    /// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
    /// let heat = vec![0.5f32; 16 * 16 * 8];
    /// let (grid, bounds) = (Grid3::new(&heat, [16, 16, 8]), [[0, 0, 0], [2, 2, 1]]);
    /// let scale = ColorScale::new(Colormap::Magma, 0..=1);
    /// canvas.scene(Camera::default()).volume(grid, bounds, &scale).opacity([0.0, 0.2, 0.9]);
    /// # assert!(canvas.take_error().is_none());
    /// ```
    pub fn volume(
        &mut self,
        data: impl VolumeData,
        bounds: impl Into<Extent3>,
        scale: &ColorScale,
    ) -> VolumeCall<'_> {
        let extent: Extent3 = bounds.into();
        let checked = extent.validate("volume").and_then(|()| scale.validate());
        let recorded = checked.and_then(|()| data.record(&mut self.canvas.list, scale));
        VolumeCall {
            data: self.canvas.check(recorded),
            scene: self.scope(),
            scale: scale.clone(),
            extent,
            opacity: 1.0.into(),
            thickness: extent.bounds().size().max_element() / 10.0,
            clip_planes: Vec::new(),
            mode: VolumeMode::Blend,
            step: 1.0,
            filter: Filter::Linear,
            lit: false,
        }
    }
}

impl VolumeCall<'_> {
    /// Sets how the values along a ray are combined. The default is to blend them.
    pub fn mode(&mut self, mode: VolumeMode) -> &mut Self {
        self.mode = mode;
        self
    }

    /// Sets how opaque each value is. By default the background is clear, and values are more
    /// opaque the more they differ from it.
    pub fn opacity(&mut self, opacity: impl Into<Opacity>) -> &mut Self {
        self.opacity = opacity.into();
        self
    }

    /// Sets how thick a layer must be to have its value's opacity, in the units of the bounds. The
    /// default is a tenth of their longest side.
    pub fn thickness(&mut self, thickness: impl Scalar) -> &mut Self {
        self.thickness = thickness.to_f64();
        self
    }

    /// Cuts away what lies beyond the plane through `point`, on the side that `normal` points to.
    /// It can be called up to six times.
    pub fn clip(&mut self, point: impl Point<3>, normal: impl Point<3>) -> &mut Self {
        match self.scene.canvas.check(plane("volume: clip", point, normal)) {
            Some(plane) => self.clip_planes.push(plane),
            None => self.data = None,
        }
        self
    }

    /// Sets the distance between samples along a ray, from 0.1 to 64 cells. The default is 1. It
    /// trades detail for speed, and does not change the opacity.
    pub fn step(&mut self, cells: impl Scalar) -> &mut Self {
        self.step = cells.to_f64();
        self
    }

    /// Sets how values are read between cell centres. The default is linear. Use
    /// [`Filter::Nearest`] for labels.
    pub fn filter(&mut self, filter: Filter) -> &mut Self {
        self.filter = filter;
        self
    }

    /// Shades a blended volume where its values change quickly, so that boundaries look like lit
    /// surfaces.
    pub fn lit(&mut self, lit: bool) -> &mut Self {
        self.lit = lit;
        self
    }

    fn validate(&self) -> Result<()> {
        let (step, thickness, planes) = (self.step, self.thickness, self.clip_planes.len());
        let (name, problem) = if !STEPS.contains(&step) {
            ("step", format!("expected {} to {} cells, got {step}", STEPS.start(), STEPS.end()))
        } else if !(thickness > 0.0 && thickness.is_finite()) {
            ("thickness", format!("expected a finite number above zero, got {thickness}"))
        } else if planes > VolumeDraw::MAX_CLIP_PLANES {
            ("clip", format!("got {planes} planes; the most is {}", VolumeDraw::MAX_CLIP_PLANES))
        } else {
            return Ok(());
        };
        Err(Error::argument(format!("volume: {name}"), problem))
    }

    fn describe(&self, volume: Volume, fitted: &ColorScale) -> Result<VolumeDraw> {
        const ENTRIES: usize = TransferFunction::ENTRIES;
        self.validate()?;
        let (Volume { voxels, order, background, .. }, mapping) = (volume, fitted.mapping());
        let [low, high] = self.opacity.span(mapping);
        let (start, gain) = (mapping.start + low / mapping.gain, mapping.gain / (high - low));
        let mapping = Mapping { start, gain, ..mapping };
        let curve =
            self.opacity.table(mapping, self.mode, background.position(&self.scale, fitted))?;
        let position = |entry: usize| low + (high - low) * (entry as f64 + 0.5) / ENTRIES as f64;
        let colors = std::array::from_fn(|entry| fitted.map.color(position(entry)));
        let opacities = std::array::from_fn(|i| curve[i] as f32 * f32::from(colors[i].a) / 255.0);
        let from_cells = placement(voxels.size, order, self.extent);
        let to_cells = |&[point, normal]: &[DVec3; 2]| {
            let plane = (from_cells.matrix3.transpose() * normal)
                .extend(normal.dot(from_cells.translation - point));
            plane / plane.truncate().length()
        };
        let (mapping, bias) = voxels.adapt(mapping);
        let sides = xyz(order.map(|axis| self.extent.bounds().size()[axis]));
        Ok(VolumeDraw {
            placement: self.scene.id.to_view * from_cells,
            mapping,
            bias,
            transfer: Box::new(TransferFunction { colors, opacities }),
            cell_thickness: sides / xyz(voxels.size) / self.thickness,
            clip_planes: self.clip_planes.iter().map(to_cells).collect(),
            mode: self.mode,
            step: self.step,
            filter: self.filter,
            lit: self.lit && self.mode == VolumeMode::Blend,
            voxels,
        })
    }
}

impl Drop for VolumeCall<'_> {
    fn drop(&mut self) {
        let Some((volume, fitted)) = self.data.take() else { return };
        let draw = self.describe(volume, &fitted);
        // A transform that flattens it leaves nothing to see.
        let draw = self.scene.canvas.check(draw).filter(|it| it.placement.inverse().is_finite());
        self.scene.data_mut().volumes.extend(draw);
    }
}
