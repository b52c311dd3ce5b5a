//! Draws a model in a scene.

use super::pose::{NodeStates, PosedPart, Workspace};
use super::{ClipId, Geometry, MarkData, MeshPose, Model, Part, Placement, Pose};
use crate::{
    Canvas, Color, Error, Marks, Material, Mesh, ObjectCall, Point, Quaternion, Result, Scalar,
    Scene, SceneId, Size, Texture, Transform3, xyz,
};
use glam::DVec3;
use std::cell::Cell;

/// The material of a part that has no material, vertex colours or texture.
static GRAY_MATERIAL: Material = Material::new(Color::hex(0xc9ced6));
/// The material of a part that has none, but has vertex colours or a texture to show.
static WHITE_MATERIAL: Material = {
    let mut material = Material::new(Color::WHITE);
    material.specular = Color::gray(0.15);
    material
};

thread_local! {
    /// Buffers that each call borrows in turn, so that drawing does not allocate.
    static SCRATCH: Cell<(NodeStates, Workspace)> = Cell::default();
}

/// The options of [`Scene::model`]. It draws when dropped.
///
/// The order of the options does not matter: the model is scaled, then rotated about its own
/// origin, then moved by `position`, and finally transformed by `transform`.
pub struct ModelCall<'a> {
    canvas: &'a mut Canvas,
    scene: SceneId,
    model: &'a Model,
    nodes: NodeStates,
    workspace: Workspace,
    placement: Placement,
    style: Style,
}

/// The options that override the model's own materials.
struct Style {
    material: Option<Material>,
    texture: Option<Texture>,
    color: Option<Color>,
    opacity: f64,
    unlit: bool,
    id: u32,
    wireframe: Option<Size>,
    point_radius: Option<Size>,
}

impl Scene<'_> {
    /// Draws a model. It is in its rest pose, unless it is animated or posed.
    ///
    /// ```
    /// # use glisk_paint::*;
    /// # fn draw(scene: &mut Scene, robot: &Model, time: f64) {
    /// scene.model(robot).position([2, 0, 0]).animate("walk", time);
    /// # }
    /// ```
    pub fn model<'a>(&'a mut self, model: &'a Model) -> ModelCall<'a> {
        let (mut nodes, workspace) = SCRATCH.take();
        nodes.reset(model.data());
        let (material, texture, color, wireframe, point_radius) = Default::default();
        let style = Style {
            material,
            texture,
            color,
            opacity: 1.0,
            unlit: false,
            id: 0,
            wireframe,
            point_radius,
        };
        let placement = Placement::default();
        ModelCall { canvas: self.canvas, scene: self.id, model, nodes, workspace, placement, style }
    }
}

impl<'a> ModelCall<'a> {
    /// Poses the model as `clip` has it after `time` seconds. The clip loops. It is an error if the
    /// model has no such clip.
    pub fn animate<'c>(&mut self, clip: impl Into<ClipId<'c>>, time: impl Scalar) -> &mut Self {
        self.blend(clip, time, 1)
    }

    /// Like [`animate`](Self::animate), but blends the clip with the pose set so far. `share` is
    /// the clip's weight, from 0 to 1.
    pub fn blend<'c>(
        &mut self,
        clip: impl Into<ClipId<'c>>,
        time: impl Scalar,
        share: impl Scalar,
    ) -> &mut Self {
        self.canvas.check(self.nodes.blend(self.model, clip.into(), time.to_f64(), share.to_f64()));
        self
    }

    /// Draws the model in `pose`. It is an error if the pose was made from another model.
    pub fn pose(&mut self, pose: &Pose) -> &mut Self {
        if std::sync::Arc::ptr_eq(&pose.model.0, &self.model.0) {
            self.nodes.copy(&pose.nodes);
        } else {
            self.canvas.fail(Error::argument("pose", "was made from another model"));
        }
        self
    }

    /// Moves the model by `offset`.
    pub fn position(&mut self, offset: impl Point<3>) -> &mut Self {
        self.placement.translation += xyz(offset);
        self
    }

    /// Sets the model's rotation about its own origin.
    pub fn rotation(&mut self, rotation: impl Quaternion) -> &mut Self {
        self.placement.rotation = rotation.to_quat().normalize();
        self
    }

    /// Scales the model uniformly.
    pub fn scale(&mut self, factor: impl Scalar) -> &mut Self {
        self.stretch(DVec3::splat(factor.to_f64()))
    }

    /// Scales the model by separate factors along x, y and z. A negative factor mirrors it.
    pub fn stretch(&mut self, factors: impl Point<3>) -> &mut Self {
        self.placement.scale *= xyz(factors);
        self
    }

    /// Applies an affine transform, after the scale, rotation and position.
    pub fn transform(&mut self, transform: impl Transform3) -> &mut Self {
        self.scene.to_view *= transform.to_affine();
        self
    }

    /// Replaces all of the model's materials with `material`.
    pub fn material(&mut self, material: &Material) -> &mut Self {
        self.style.material = Some(material.clone());
        self
    }

    /// Replaces the base colour texture of every part that has UVs. It is an error if no part has
    /// them.
    pub fn texture(&mut self, texture: &Texture) -> &mut Self {
        let is_uv_mapped =
            |part: &Part| matches!(&part.geometry, Geometry::Triangles(mesh, _) if has_uvs(mesh));
        if !self.model.data().parts.iter().any(is_uv_mapped) {
            let problem = "the model has no uvs to place it by";
            self.canvas.fail(Error::argument("texture", problem));
        }
        self.style.texture = Some(texture.clone());
        self
    }

    /// Replaces the colour of every material.
    pub fn color(&mut self, color: Color) -> &mut Self {
        self.style.color = Some(color);
        self
    }

    /// Sets a factor of 0 to 1 that multiplies the model's alpha. The default is 1.
    pub fn opacity(&mut self, opacity: impl Scalar) -> &mut Self {
        self.style.opacity = opacity.to_f64();
        self
    }

    /// Ignores the lights, and shows the colours unshaded.
    pub fn unlit(&mut self) -> &mut Self {
        self.style.unlit = true;
        self
    }

    /// Draws only the triangles' edges, as lines of `width`.
    pub fn wireframe(&mut self, width: impl Into<Size>) -> &mut Self {
        self.style.wireframe = Some(width.into());
        self
    }

    /// Sets the number that stands for the model in an offscreen canvas's `ids`. The default is 0.
    pub fn id(&mut self, id: u32) -> &mut Self {
        self.style.id = id;
        self
    }

    /// Sets the radius of the model's points. The default is smaller the more points there are.
    pub fn point_radius(&mut self, radius: impl Into<Size>) -> &mut Self {
        self.style.point_radius = Some(radius.into());
        self
    }
}

impl Drop for ModelCall<'_> {
    fn drop(&mut self) {
        let Self { canvas, model, nodes, workspace, style, .. } = self;
        let mut scene = Scene { canvas, id: self.scene };
        scene.transform(self.placement.matrix());
        nodes.walk(model.data(), workspace, |posed| style.draw(&mut scene, model, &posed));
        SCRATCH.set((std::mem::take(nodes), std::mem::take(workspace)));
    }
}

impl Style {
    fn draw(&self, scene: &mut Scene, model: &Model, posed: &PosedPart) {
        let part = &model.data().parts[posed.part];
        let part_material = part.material.map(|material| &model.data().materials[material].1);
        let choose_material = |has_colors: bool| {
            let fallback =
                if has_colors || self.texture.is_some() { &WHITE_MATERIAL } else { &GRAY_MATERIAL };
            self.material.as_ref().or(part_material).unwrap_or(fallback)
        };
        let mut scene = scene.scope();
        scene.transform(posed.transform);
        match &part.geometry {
            Geometry::Triangles(mesh, deform) => {
                let (material, has_uvs) =
                    (choose_material(mesh.current().has_colors()), has_uvs(mesh));
                let Some(deform) = deform.as_ref().filter(|_| posed.is_deformed()) else {
                    return self.apply_to(scene.mesh(mesh), material, has_uvs);
                };
                let morph_weights = if posed.is_morphed() { posed.weights } else { &[] };
                let pose = MeshPose { rest: mesh, deform, joints: posed.joints, morph_weights };
                self.apply_to(scene.deformed(&pose), material, has_uvs);
            }
            Geometry::Points(data) | Geometry::Lines(data) => {
                let is_lines = matches!(part.geometry, Geometry::Lines(_));
                let marks =
                    model.0.marks[posed.part].get_or_init(|| retained_marks(data, is_lines).ok());
                let Some(marks) = marks else { return };
                let material = choose_material(!data.colors.is_empty());
                let color = self.color.unwrap_or(material.color);
                let opacity = f32::from(color.a) / 255.0 * material.opacity * self.opacity as f32;
                // This radius leaves few gaps in a scanned surface that fills the view.
                let side = scene.canvas.size().min_element();
                let default_radius =
                    (0.5 * side / (marks.len() as f64).sqrt()).clamp(0.8, (side / 200.0).max(1.0));
                let mut call = scene.marks(marks);
                call.color(color.alpha(opacity)).id(self.id);
                if is_lines {
                    call.width(1.5)
                } else {
                    call.radius(self.point_radius.unwrap_or(default_radius.into()))
                };
            }
        }
    }

    /// Applies `material` and the overriding options to the call that draws one part.
    fn apply_to(&self, mut call: ObjectCall, material: &Material, has_uvs: bool) {
        // `AlphaMode::Opaque` would ignore the opacity, so switch to blending.
        let faded = (self.opacity < 1.0 && material.alpha == crate::AlphaMode::Opaque)
            .then(|| Material { alpha: crate::AlphaMode::Blend, opacity: 1.0, ..material.clone() });
        call.material(faded.as_ref().unwrap_or(material)).opacity(self.opacity).id(self.id);
        if let Some(texture) = self.texture.as_ref().filter(|_| has_uvs) {
            call.texture(texture);
        }
        if let Some(color) = self.color {
            call.color(color);
        }
        if self.unlit {
            call.unlit();
        }
        if let Some(width) = self.wireframe {
            call.wireframe(width);
        }
    }
}

fn has_uvs(mesh: &Mesh) -> bool {
    mesh.current().has_uvs()
}

/// Converts points or lines to retained marks. Each line gets the mean colour of its two ends.
fn retained_marks(data: &MarkData, is_lines: bool) -> Result<Marks> {
    let colored = |marks: Marks, colors: &[Color]| {
        if colors.is_empty() { Ok(marks) } else { marks.colors(colors) }
    };
    if !is_lines {
        return colored(Marks::points(&data.positions), &data.colors);
    }
    let (starts, ends): (Vec<_>, Vec<_>) =
        data.positions.as_chunks().0.iter().map(|&[a, b]| (a, b)).unzip();
    let colors: Vec<_> = data.colors.as_chunks().0.iter().map(|&[a, b]| a.mix(b, 0.5)).collect();
    colored(Marks::lines(&starts, &ends)?, &colors)
}
