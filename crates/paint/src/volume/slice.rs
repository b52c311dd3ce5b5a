//! Slices through a 3D array. A slice is a polygon with a texture that has a texel for each pixel,
//! so it needs no 3D texture, and costs little however large the array is.

use super::{Extent3, Grid3, plane};
use crate::{Color, ColorScale, Filter, Image, Point, Rect, Result, Scalar, Scene, Texture};
use crate::{Sampler, Wrap, xyz};
use glam::{DAffine3, DVec2, DVec3, DVec4, dvec2, dvec3};
use glisk_core::{check_memory, parallel};

/// The longest side of a slice's texture.
const MAX_TEXELS: f64 = 4096.0;

/// The options of [`Scene::slice`]. It draws when dropped.
pub struct SliceCall<'a, T: Scalar> {
    scene: Scene<'a>,
    grid: Grid3<'a, T>,
    extent: Extent3,
    plane: [DVec3; 2],
    scale: ColorScale,
    filter: Filter,
    opacity: f64,
    id: u32,
}

impl Scene<'_> {
    /// Draws the values of a 3D array that fills `bounds`, on the plane through `point` with
    /// `normal`. It is unlit, so its colours are those of a colour bar for `scale`.
    ///
    /// ```
    /// # use glisk_paint::*;
    /// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
    /// let (grid, bounds) = (Grid3::new(&[1.0, 2.0], [2, 1, 1]), [[0, 0, 0], [2, 1, 1]]);
    /// let mut scene = canvas.scene(Camera::default());
    /// scene.slice(grid, bounds, [1.0, 0.5, 0.5], [0, 1, 1], &ColorScale::default());
    /// ```
    pub fn slice<'a, T: Scalar>(
        &'a mut self,
        grid: Grid3<'a, T>,
        bounds: impl Into<Extent3>,
        point: impl Point<3>,
        normal: impl Point<3>,
        scale: &ColorScale,
    ) -> SliceCall<'a, T> {
        SliceCall {
            scene: self.scope(),
            grid,
            extent: bounds.into(),
            plane: [xyz(point), xyz(normal)],
            scale: scale.clone(),
            filter: Filter::for_grid_of::<T>(),
            opacity: 1.0,
            id: 0,
        }
    }
}

impl<T: Scalar> SliceCall<'_, T> {
    /// Sets how values are read between cell centres. The default is nearest for integers, and
    /// otherwise linear.
    pub fn filter(&mut self, filter: Filter) -> &mut Self {
        self.filter = filter;
        self
    }

    /// Sets a factor of 0 to 1 that multiplies the slice's alpha. The default is 1.
    pub fn opacity(&mut self, opacity: impl Scalar) -> &mut Self {
        self.opacity = opacity.to_f64();
        self
    }

    /// Sets the number that stands for the slice in an offscreen canvas's `ids`. The default is 0.
    pub fn id(&mut self, id: u32) -> &mut Self {
        self.id = id;
        self
    }

    fn draw(&mut self) -> Result<()> {
        self.grid.validate("slice")?;
        self.extent.validate("slice")?;
        self.scale.validate()?;
        let [point, normal] = plane("slice", self.plane[0], self.plane[1])?;
        let Some(section) = Section::new(&self.scene, self.extent, self.grid.size, point, normal)
        else {
            return Ok(());
        };
        let (scale, grid, filter) = (self.scale.fit(self.grid.values), self.grid, self.filter);
        let mapping = scale.mapping();
        let colors: [Color; 256] = std::array::from_fn(|i| scale.map.color(i as f64 / 255.0));
        let image = section.image(&|first, step, row| {
            for (column, pixel) in row.iter_mut().enumerate() {
                *pixel = match mapping.fraction(grid.sample(first + step * column as f64, filter)) {
                    fraction if fraction.is_nan() => scale.nan_color,
                    fraction => colors[usize::from((fraction * 256.0) as u8)],
                };
            }
        })?;
        let texture = Texture::new(image).with_sampler(Sampler {
            filter: Filter::Nearest,
            wrap: [Wrap::Clamp; 2],
            mipmaps: section.is_minified,
        });
        let mut scene = self.scene.scope();
        scene.transform(section.to_world);
        let mut call = scene.triangles(|vertices| {
            for pair in section.outline[1..].windows(2) {
                for corner in [section.outline[0], pair[0], pair[1]] {
                    vertices.uv(corner).vertex(corner.extend(0.0));
                }
            }
        });
        call.texture(&texture).unlit().opacity(self.opacity).id(self.id);
        Ok(())
    }
}

impl<T: Scalar> Drop for SliceCall<'_, T> {
    fn drop(&mut self) {
        let result = self.draw();
        self.scene.canvas.check(result);
    }
}

/// Colours a row of texels, given the first one's position in cells and the step to the next.
type FillRow<'a> = &'a (dyn Fn(DVec3, DVec3, &mut [Color]) + Sync);

/// The visible part of a plane inside a box. Its own coordinates are its texture's, 0 to 1.
struct Section {
    outline: Vec<DVec2>,
    to_world: DAffine3,
    to_cells: DAffine3,
    texels: [u32; 2],
    /// Whether the cells are smaller than pixels.
    is_minified: bool,
}

impl Section {
    fn new(
        scene: &Scene,
        extent: Extent3,
        size: [usize; 3],
        point: DVec3,
        normal: DVec3,
    ) -> Option<Self> {
        let (bounds, draw) = (extent.bounds(), &scene.canvas.list.scenes[scene.id.index]);
        // Axes that follow the array's keep the edges of its cells straight.
        let right = DVec3::AXES[normal.abs().min_position()].reject_from(normal).normalize();
        let center = bounds.center() - normal * normal.dot(bounds.center() - point);
        let [x, y, z] = [right, normal.cross(right), normal].map(|axis| axis * bounds.radius());
        let square = DAffine3::from_cols(x, y, z, center);
        let cell = (extent.end - extent.start) / xyz(size);
        let world_to_cells =
            DAffine3::from_scale(cell.recip()) * DAffine3::from_translation(-extent.start);

        let mut outline = Rect::new(-1, -1, 2, 2).corners().to_vec();
        for (axis, cells) in DVec3::AXES.into_iter().zip(size) {
            // The margin keeps a slice that lies in a face of the box.
            for face in [(-axis).extend(-1e-6), axis.extend(-(cells as f64) - 1e-6)] {
                clip(&mut outline, world_to_cells * square, face);
            }
        }
        for side in draw.frustum.sides() {
            clip(&mut outline, scene.id.to_view * square, side);
        }
        let area = Rect::around(outline.iter().copied());
        if outline.len() < 3 || area.is_empty() {
            return None;
        }
        outline.iter_mut().for_each(|corner| *corner = (*corner - area.min) / area.size());
        let to_world = square
            * DAffine3::from_translation(area.min.extend(0.0))
            * DAffine3::from_scale(dvec3(area.width(), area.height(), area.width()));
        let (to_view, to_cells) = (scene.id.to_view * to_world, world_to_cells * to_world);

        let distances = outline.iter().map(|it| -to_view.transform_point3(it.extend(0.0)).z);
        let pixel = draw.pixel_size(distances.fold(f64::INFINITY, f64::min).max(0.0) as f32);
        let sides = |it: DAffine3| dvec2(it.matrix3.x_axis.length(), it.matrix3.y_axis.length());
        let pixels =
            (sides(to_view) / pixel).min(DVec2::splat(1.5 * draw.viewport.size().length()));
        let cells = sides(to_cells);
        // Rounding up lets the renderer reuse the texture while the camera moves.
        let texels = ((pixels.max(cells) / 64.0).ceil() * 64.0).min(DVec2::splat(MAX_TEXELS));
        let (texels, is_minified) = (texels.as_uvec2().to_array(), cells.cmpgt(pixels).any());
        Some(Self { outline, to_world, to_cells, texels, is_minified })
    }

    fn image(&self, fill_row: FillRow) -> Result<Image> {
        let [width, height] = self.texels.map(|side| side as usize);
        check_memory("slice", width * height, size_of::<Color>())?;
        let mut image = Image::default();
        image.resize(self.texels);
        let step = self.to_cells.matrix3.x_axis / width as f64;
        parallel::for_each(image.pixels_mut().chunks_mut(width).enumerate(), |(index, row)| {
            let first = dvec3(0.5 / width as f64, (index as f64 + 0.5) / height as f64, 0.0);
            fill_row(self.to_cells.transform_point3(first), step, row)
        });
        Ok(image)
    }
}

/// Removes the part of a convex polygon that `transform` takes to the positive side of `plane`.
fn clip(polygon: &mut Vec<DVec2>, transform: DAffine3, plane: DVec4) {
    let height =
        |corner: DVec2| plane.dot(transform.transform_point3(corner.extend(0.0)).extend(1.0));
    let corners = std::mem::take(polygon);
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (start, end) = (height(from), height(to));
        polygon.extend((start <= 0.0).then_some(from));
        polygon.extend((start * end < 0.0).then(|| from.lerp(to, start / (start - end))));
    }
}
