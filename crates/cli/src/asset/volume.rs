//! A 3D array as a volume or as isosurfaces, with axes that count its cells.

use super::options::ViewOptions;
use glisk::model::{Geometry, MarkData, ModelData, Node, Part};
use glisk::prelude::*;
use glisk::{Error, Result, xyz};

/// A picture with a shorter side than this, in pixels, has no room for axes and a colour bar.
const MIN_LABELED_SIDE: f64 = 300.0;
/// The box that is framed is this much larger than the array's, to leave room for the labels.
const LABEL_ROOM: f64 = 1.2;

pub struct VolumeView {
    volume: Volume,
    bounds: Bounds,
    /// Each level that `--isosurface` gave, and its surface. They are shown in place of the volume.
    surfaces: Vec<(f64, Mesh)>,
}

impl VolumeView {
    pub fn new(volume: Volume, options: &ViewOptions) -> Result<Self> {
        let cell = options.spacing.map_or(DVec3::ONE, DVec3::from);
        let bounds = Bounds { min: -0.5 * cell, max: (xyz(volume.size()) - 0.5) * cell };
        let surface = |&level: &f64| match volume.range() {
            Some([min, max]) if (min..max).contains(&level) => {
                Ok((level, volume.isosurface(level, bounds)?))
            }
            range => {
                let range = range.map_or("none".into(), |[min, max]| format!("{min} to {max}"));
                let problem =
                    format!("the isosurface's level, {level}, is not among its values: {range}");
                Err(Error::argument("isosurface", problem))
            }
        };
        let surfaces = options.isosurface.iter().map(surface).collect::<Result<_>>()?;
        Ok(Self { volume, bounds, surfaces })
    }

    /// A model of the corners that the camera is to keep in view.
    pub fn outline(&self) -> Result<Model> {
        let center = self.bounds.center();
        let corners =
            self.bounds.corners().map(|it| (center + (it - center) * LABEL_ROOM).as_vec3());
        let points = MarkData { positions: corners.into(), colors: vec![Color::WHITE; 8] };
        let parts = vec![Part { geometry: Geometry::Points(points.into()), material: None }];
        let nodes = vec![Node { parts: vec![0], ..Node::default() }];
        Model::new(ModelData { parts, nodes, z_up: true, ..ModelData::default() })
    }

    pub fn draw(&self, scene: &mut Scene, options: &ViewOptions) {
        let scale = self.volume.fit(&options.scale());
        if self.surfaces.is_empty() {
            let mode = if options.maximum { VolumeMode::Max } else { VolumeMode::Blend };
            scene.volume(&self.volume, self.bounds, &options.scale()).mode(mode);
        }
        for (level, mesh) in &self.surfaces {
            let mut call = scene.mesh(mesh);
            // With several levels, the outer surfaces must not hide the inner.
            call.color(scale.color(*level)).opacity(if self.surfaces.len() > 1 {
                0.5
            } else {
                1.0
            });
            options.wireframe.then(|| call.wireframe(1));
        }
        let size = scene.canvas().size();
        if size.min_element() >= MIN_LABELED_SIDE {
            scene.box_axes(self.bounds).ink(options.ink());
            let bar = Rect::new(size.x - 66.0, 32.0, 10.0, size.y / 4.0);
            scene.canvas().color_bar(&scale, bar).ink(options.ink());
        }
    }

    pub fn describe(&self) -> String {
        let [x, y, z] = self.volume.size();
        format!("{x} × {y} × {z} cells")
    }
}
