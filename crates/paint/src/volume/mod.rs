//! 3D arrays in a scene: as volumes, and as slices.

mod call;
mod grid;
mod opacity;
mod slice;
mod voxels;

pub use call::VolumeCall;
pub(crate) use grid::placement;
pub use grid::{Extent3, Grid3};
pub use opacity::Opacity;
pub use slice::SliceCall;
pub use voxels::{VoxelFormat, Voxels};

use crate::list::DrawList;
use crate::scale::finite_range;
use crate::{ColorScale, Error, Point, Result, Scalar, xyz};
use glam::DVec3;
use opacity::Background;

/// How a volume combines the values along each ray.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VolumeMode {
    /// As glowing smoke does: each value adds its colour, and hides some of what is behind it.
    #[default]
    Blend,
    /// Shows only the value that is farthest along the colour scale.
    Max,
}

/// A 3D array that never changes, and so is not read again in each frame. Clones share the data.
///
/// ```
/// # use glisk_paint::*;
/// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
/// let scan = Volume::new(Grid3::new(&[0u16; 64], [4, 4, 4]))?;
/// canvas.scene(Camera::default()).volume(&scan, [[0, 0, 0], [1, 1, 1]], &ColorScale::default());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Volume {
    pub(crate) voxels: Voxels,
    pub(crate) order: [usize; 3],
    background: Background,
    /// The least, the greatest and the least positive value. Only [`Volume::new`] finds them.
    ends: [f64; 3],
}

impl Volume {
    /// Copies `grid`. Returns an error if it is not valid.
    pub fn new<T: Scalar>(grid: Grid3<T>) -> Result<Self> {
        let volume = Self::copy(grid, || Voxels::retained(grid))?;
        let [low, high] = finite_range(grid.values, f64::NEG_INFINITY);
        let positive = if low > 0.0 { low } else { finite_range(grid.values, 0.0)[0] };
        Ok(Self { ends: [low, high, positive], ..volume })
    }

    fn copy<T: Scalar>(grid: Grid3<T>, voxels: impl FnOnce() -> Result<Voxels>) -> Result<Self> {
        grid.validate("volume")?;
        Self::check_cell_count(grid.values.len())?;
        let (order, background) = (grid.order, Background::of(grid));
        Ok(Self { voxels: voxels()?, order, background, ends: [f64::NAN; 3] })
    }

    /// Returns an error if a volume cannot have that many cells.
    #[doc(hidden)]
    pub fn check_cell_count(count: usize) -> Result<()> {
        const MAX: usize = Voxels::MAX_CELLS;
        let problem = || format!("has {count} cells, and the most is {MAX}");
        (count <= MAX).then_some(()).ok_or_else(|| Error::argument("volume", problem()))
    }

    /// Returns the number of cells along x, y and z.
    pub fn size(&self) -> [usize; 3] {
        let mut size = [0; 3];
        (0..3).for_each(|i| size[self.order[i]] = self.voxels.size[i]);
        size
    }

    /// Returns the least and the greatest finite value, if there are any.
    pub fn range(&self) -> Option<[f64; 2]> {
        let [low, high, _] = self.ends;
        (low <= high).then_some([low, high])
    }

    /// Returns `scale` with its unset limits taken from the values, for a colour bar.
    pub fn fit(&self, scale: &ColorScale) -> ColorScale {
        scale.fit(&self.ends)
    }
}

/// What [`Scene::volume`](crate::Scene::volume) draws: a [`Grid3`] or a `&`[`Volume`].
pub trait VolumeData {
    /// Returns the values in a form that lasts as long as `list`, and `scale` fitted to them.
    #[doc(hidden)]
    fn record(self, list: &mut DrawList, scale: &ColorScale) -> Result<(Volume, ColorScale)>;
}

impl<T: Scalar> VolumeData for Grid3<'_, T> {
    fn record(self, list: &mut DrawList, scale: &ColorScale) -> Result<(Volume, ColorScale)> {
        let voxels = || Voxels::new(self, |length, fill| list.add_array("volume", length, fill));
        Ok((Volume::copy(self, voxels)?, scale.fit(self.values)))
    }
}

impl VolumeData for &Volume {
    fn record(self, _: &mut DrawList, scale: &ColorScale) -> Result<(Volume, ColorScale)> {
        Ok((self.clone(), self.fit(scale)))
    }
}

/// Returns a point of a plane and its unit normal, or an error for the argument `name`.
fn plane(name: &str, point: impl Point<3>, normal: impl Point<3>) -> Result<[DVec3; 2]> {
    let (point, normal) = (xyz(point), xyz(normal));
    let unit = normal.try_normalize().filter(|_| point.is_finite());
    unit.map(|unit| [point, unit]).ok_or_else(|| {
        let expected = "expected a finite point and a normal that is not zero";
        Error::argument(name, format!("{expected}, got {point} and {normal}"))
    })
}
