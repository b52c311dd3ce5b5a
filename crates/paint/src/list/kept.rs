//! What is asked of a list that is kept once it has been rendered: whether it erases the picture, and
//! a list that draws its depth and ids.

use super::{Action, Command, DrawList, Instance, Object, Prototype, SceneDraw, Target};
use crate::{Blend, Color, Rect, Result};
use glisk_core::reserve;
use std::mem::take;

impl DrawList {
    /// The commands that change the picture's depth and ids.
    fn depth_commands(&self) -> impl Iterator<Item = &Command> {
        self.commands.iter().filter(|command| {
            let changes_depth = match command.action {
                Action::Clear(_) => true,
                // Light that is added hides nothing.
                Action::Scene(index) => !self.scenes[index].is_2d && command.blend != Blend::Add,
                _ => false,
            };
            changes_depth && self.targets[command.target].layer.is_none()
        })
    }

    /// Whether it draws a 3D scene on the picture, or clears any of that.
    pub fn changes_depth(&self) -> bool {
        self.depth_commands().next().is_some()
    }

    /// Whether any of its commands draws a 3D scene on the picture.
    pub fn has_depth(&self) -> bool {
        self.scenes.iter().any(|scene| !scene.materials.is_empty())
            && self.depth_commands().any(|command| matches!(command.action, Action::Scene(_)))
    }

    /// Whether a command's target and clip are the whole picture.
    pub fn covers_picture(&self, command: &Command) -> bool {
        let Target { layer, clip, .. } = &self.targets[command.target];
        layer.is_none() && clip.rect == Rect::between([0, 0], self.size) && clip.rotated == 0
    }

    /// Whether nothing that was in the picture before it shows afterwards.
    pub fn erases_picture(&self) -> bool {
        let whole = Rect::between([0, 0], self.size);
        self.depth_commands().filter(|it| self.covers_picture(it)).any(|it| match it.action {
            Action::Scene(index) => {
                self.scenes[index].has_background
                    && self.scenes[index].viewport.intersection(whole) == whole
            }
            _ => true,
        })
    }

    /// An estimate of the memory that it keeps in use.
    pub fn bytes(&self) -> usize {
        self.array_bytes() + self.resource_bytes()
    }

    /// Empties it, and keeps its memory.
    pub fn recycle(&mut self) {
        self.clear(self.scenes.iter().filter(|scene| !scene.materials.is_empty()).count());
    }

    /// Returns a list of its scenes that shows their ids. The red and green of each instance and line
    /// become the two halves of its id, as from [`id_halves`]. Marks keep their own ids.
    pub fn showing_ids(&self) -> Result<Self> {
        let Self { size, scale_factor, .. } = *self;
        let mut list = Self {
            targets: self.targets.clone(),
            scenes: self.scenes.clone(),
            floats: self.floats.clone(),
            shaders: self.shaders.clone(),
            uniforms: self.uniforms.clone(),
            uniform_names: self.uniform_names.clone(),
            size,
            scale_factor,
            ..Self::default()
        };
        list.targets.iter_mut().for_each(|target| target.multiplies = false);
        list.commands.extend(self.depth_commands().map(|command| {
            let action = match &command.action {
                Action::Clear(_) => Action::Clear(Color::TRANSPARENT),
                other => other.clone(),
            };
            Command { action, blend: Blend::Normal, ..*command }
        }));
        list.scenes.iter_mut().try_for_each(|scene| scene.encode_ids(&self.floats))?;
        Ok(list)
    }
}

/// The low and the high 16 bits of an id, which floats hold exactly.
pub fn id_halves(id: u32) -> [f32; 2] {
    [f32::from(id as u16), f32::from((id >> 16) as u16)]
}

fn with_id(color: [f32; 4], id: u32) -> [f32; 4] {
    let [low, high] = id_halves(id);
    [low, high, 0.0, color[3]]
}

impl SceneDraw {
    fn encode_ids(&mut self, floats: &[f32]) -> Result<()> {
        (self.shows_ids, self.has_shadows) = (true, false);
        (self.fog, self.ambient_occlusion) = (None, None);
        self.volumes.clear();
        let ids = take(&mut self.ids).into_iter().chain(std::iter::repeat(0));
        self.instances.iter_mut().zip(ids).for_each(|(it, id)| it.color = with_id(it.color, id));
        self.lines.iter_mut().for_each(|line| line.color = with_id(line.color, 0));
        for object in &mut self.objects {
            let Object::Instances { index, material } = *object else { continue };
            let array = &mut self.instance_arrays[index];
            array.shared.color = with_id(array.shared.color, array.id);
            if array.ids.is_none() && array.colors.is_none() {
                continue;
            }
            let (first, ids) =
                (self.instances.len(), array.ids.as_ref().map(|it| it.floats(floats)));
            let mut ids = ids.iter().flat_map(|ids| ids.iter()).map(|id| id.to_bits());
            reserve("ids", &mut self.instances, array.count)?;
            array.read(floats).for_each(0..array.count, |to_view, color| {
                let id = ids.next().unwrap_or(array.id);
                self.instances.push(Instance::new(to_view, with_id(color, id)))
            });
            let instances = first..self.instances.len();
            *object = match array.prototype.clone() {
                Prototype::Solid(solid) => Object::Solid { solid, material, instances },
                Prototype::Mesh(mesh) => Object::Mesh { mesh, material, instances },
            };
        }
        Ok(())
    }
}
