//! Keeps a list's 3D scenes once it has been rendered, so that their depth and ids can be drawn if
//! the program asks for them.

use super::{Action, Command, DrawList, Instance, Object, Prototype, SceneDraw};
use crate::{Blend, Color, Rect, Result};
use glisk_core::reserve;
use std::mem::{swap, take};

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

    /// Whether it erases the depth of the whole picture.
    pub fn erases_depth(&self) -> bool {
        let whole = Rect::between([0, 0], self.size);
        self.depth_commands().any(|command| {
            let clip = &self.targets[command.target].clip;
            let erased = match command.action {
                Action::Scene(index) if !self.scenes[index].has_background => return false,
                Action::Scene(index) => clip.rect.intersection(self.scenes[index].viewport),
                _ => clip.rect,
            };
            erased == whole && clip.rotated == 0
        })
    }

    /// Moves all that decides the depth and ids to `kept`, which must be empty. This list gets that
    /// one's memory in exchange, and must be cleared next.
    pub(crate) fn move_scenes_to(&mut self, kept: &mut Self) {
        for command in self.depth_commands() {
            let (target, action) = (kept.targets.len(), command.action.clone());
            let clip = self.targets[command.target].clip;
            kept.targets.push(super::Target { clip, ..Default::default() });
            kept.commands.push(Command { target, blend: Blend::Normal, action });
        }
        (kept.size, kept.scale_factor) = (self.size, self.scale_factor);
        kept.pooled_floats = self.pooled_floats;
        swap(&mut kept.scenes, &mut self.scenes);
        swap(&mut kept.floats, &mut self.floats);
        swap(&mut kept.shaders, &mut self.shaders);
        swap(&mut kept.uniforms, &mut self.uniforms);
        swap(&mut kept.uniform_names, &mut self.uniform_names);
        kept.scenes.iter_mut().for_each(|scene| scene.volumes.clear());
    }

    /// An estimate of the memory that it keeps in use.
    pub fn bytes(&self) -> usize {
        self.array_bytes() + self.resource_bytes()
    }

    /// Empties it, and keeps its memory.
    pub fn recycle(&mut self) {
        self.clear(self.scenes.iter().filter(|scene| !scene.materials.is_empty()).count());
    }

    /// Turns kept scenes into a list that shows their ids. The red and green of each instance and
    /// line become the two halves of its id, as from [`id_halves`]. Marks keep their own ids.
    pub fn encode_ids(&mut self) -> Result<()> {
        for command in &mut self.commands {
            if let Action::Clear(color) = &mut command.action {
                *color = Color::TRANSPARENT;
            }
        }
        self.scenes.iter_mut().try_for_each(|scene| scene.encode_ids(&self.floats))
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
