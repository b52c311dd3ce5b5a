//! A model with what is needed to show it: the clips to play, the up axis and a ground grid.

use super::options::ViewOptions;
use super::volume::VolumeView;
use glisk::glam::{DAffine3, DQuat, DVec3};
use glisk::model::{Geometry, MarkData};
use glisk::prelude::*;
use glisk::{Pose, Result};

/// Which of a model's clips play.
#[derive(Clone, Copy, PartialEq)]
pub enum ClipSelection {
    None,
    One(usize),
    /// Every clip at once, for files that have a separate clip for each moving object.
    All,
}

pub struct ModelView {
    pub model: Model,
    /// A 3D array, to draw in place of the model. That is then only what the camera frames.
    pub volume: Option<Box<VolumeView>>,
    pub selection: ClipSelection,
    pub up: DVec3,
    texture: Option<Texture>,
    environment: Option<Environment>,
    has_occlusion: bool,
}

impl ModelView {
    pub fn new(model: Model, options: &ViewOptions) -> Result<Self> {
        let clips = model.clips();
        let selection = match options.clip.as_deref().map(|name| (name, model.clip(name))) {
            None if clips.is_empty() => ClipSelection::None,
            None => ClipSelection::One(0),
            Some((_, Ok(clip))) => ClipSelection::One(
                clips.iter().take_while(|&other| !std::ptr::eq(other, clip)).count(),
            ),
            Some(("none", _)) => ClipSelection::None,
            Some(("all", _)) => ClipSelection::All,
            Some((_, Err(error))) => return Err(error),
        };
        let up = options.up.unwrap_or(if model.data().z_up { DVec3::Z } else { DVec3::Y });
        let texture = options.texture.as_ref().map(Texture::load).transpose()?;
        let environment = options.load_environment()?;
        let cloud = uncolored_cloud(&model);
        let has_occlusion = options.occlusion.unwrap_or(cloud.is_some());
        let colored = cloud.map(|cloud| color_by_height(&model, cloud, up, &options.cmap));
        let model = colored.transpose()?.unwrap_or(model);
        let model = match environment {
            Some(_) => physically_based(&model, texture.is_some())?,
            None => model,
        };
        Ok(Self { model, volume: None, selection, up, texture, environment, has_occlusion })
    }

    pub fn of_volume(volume: Volume, options: &ViewOptions) -> Result<Self> {
        let volume = Box::new(VolumeView::new(volume, options)?);
        Self::new(volume.outline()?, options).map(|view| Self { volume: Some(volume), ..view })
    }

    fn clips(&self) -> std::ops::Range<usize> {
        match self.selection {
            ClipSelection::None => 0..0,
            ClipSelection::One(clip) => clip..clip + 1,
            ClipSelection::All => 0..self.model.clips().len(),
        }
    }

    /// The duration of the longest selected clip, in seconds.
    pub fn duration(&self) -> f64 {
        self.model.clips()[self.clips()].iter().map(|clip| clip.duration()).fold(0.0, f64::max)
    }

    pub fn pose(&self, time: f64) -> Result<Pose> {
        let mut pose = self.model.pose();
        self.clips().try_for_each(|clip| pose.animate(clip, time))?;
        Ok(pose)
    }

    /// Draws the model `time` seconds into its clips, rotated by `spin` radians about the up axis
    /// through its centre.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        camera: Camera,
        options: &ViewOptions,
        time: f64,
        spin: f64,
    ) {
        let mut scene = canvas.scene(camera);
        if let Some(environment) = &self.environment {
            scene.environment(environment);
        }
        if self.has_occlusion {
            scene.ambient_occlusion();
        }
        let center = self.model.bounds().center();
        scene.translate(center).rotate_about(self.up, spin).translate(-center);
        if let Some(volume) = &self.volume {
            return volume.draw(&mut scene, options);
        }
        if options.grid {
            self.draw_grid(&mut scene.scope());
        }
        let mut call = scene.model(&self.model);
        self.clips().for_each(|clip| _ = call.animate(clip, time));
        if let Some(texture) = &self.texture {
            call.texture(texture);
        }
        if let Some(radius) = options.point_radius {
            call.point_radius(radius);
        }
        if options.wireframe {
            call.wireframe(1).color(options.ink());
        }
    }

    fn draw_grid(&self, scene: &mut Scene) {
        let bounds = self.model.bounds();
        let width = if bounds.radius() > 0.0 { bounds.radius() * 3.0 } else { 1.0 };
        // Choose a step of 1, 2 or 5 times a power of ten, which gives 8 to 20 squares across.
        let decade = 10f64.powf((width / 8.0).log10().floor());
        let step = decade
            * [5.0, 2.0, 1.0]
                .into_iter()
                .find(|factor| factor * decade * 8.0 <= width)
                .unwrap_or(1.0);
        // Put the grid just below the model, to avoid z-fighting with a flat base.
        let depth = bounds.size().dot(self.up.abs()) / 2.0 + width * 1e-3;
        let from_y_up = DQuat::from_rotation_arc(DVec3::Y, self.up);
        scene.transform(DAffine3::from_rotation_translation(
            from_y_up,
            bounds.center() - self.up * depth,
        ));
        scene.grid((width / step / 2.0).ceil() * 2.0 * step, step);
    }
}

/// Turns Blinn-Phong materials, which reflect no environment, into plastic as glossy as they are.
fn physically_based(model: &Model, has_texture: bool) -> Result<Model> {
    let mut data = model.data().clone();
    let [gray, white] = [0, 1].map(|offset| data.materials.len() + offset);
    let defaults = [Color::gray(0.8), Color::WHITE].map(Material::new);
    data.materials.extend(defaults.map(|material| (String::new(), material)));
    for part in &mut data.parts {
        if let Geometry::Triangles(mesh, _) = &part.geometry {
            let is_colored = has_texture || mesh.current().has_colors();
            part.material.get_or_insert(if is_colored { white } else { gray });
        }
    }
    for (_, material) in data.materials.iter_mut().filter(|(_, it)| it.transmission == 0.0) {
        // The GGX lobe that is as wide as Blinn-Phong's has an alpha of sqrt(2 / (shininess + 2)).
        let roughness = (2.0 / (material.shininess + 2.0)).powf(0.25);
        material.pbr.get_or_insert(glisk::Pbr { metallic: 0.0, roughness, map: None });
    }
    Model::new(data)
}

/// The model's points, if it has nothing else and they have no colours.
fn uncolored_cloud(model: &Model) -> Option<&MarkData> {
    let [part] = &model.data().parts[..] else { return None };
    let Geometry::Points(points) = &part.geometry else { return None };
    (part.material.is_none() && points.colors.is_empty()).then_some(points)
}

/// Colours the model's `points` by height. Unlit points of one colour show no shape.
fn color_by_height(model: &Model, points: &MarkData, up: DVec3, map: &Colormap) -> Result<Model> {
    let heights: Vec<f32> = points.positions.iter().map(|point| point.dot(up.as_vec3())).collect();
    let scale = ColorScale::auto(map.clone()).fit(&heights);
    // Skip the darkest fifth of the map, which is hard to see against the background.
    let colors =
        heights.iter().map(|&height| map.color(0.2 + 0.8 * scale.fraction(height))).collect();
    let mut data = model.data().clone();
    data.parts[0].geometry =
        Geometry::Points(MarkData { positions: points.positions.clone(), colors }.into());
    Model::new(data)
}
