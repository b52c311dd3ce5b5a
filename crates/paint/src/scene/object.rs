//! The options of a solid or a mesh, and how they become an object in the scene.

use super::instances::{InstanceStyle, Placements, Positions, SharedPlacement, Transforms};
use super::record::to_floats;
use super::source::Source;
use super::{SceneId, wireframe};
use crate::list::{
    Instance, MapSnapshot, MaterialParams, Prototype, ScaleSnapshot, SceneDraw, TextureSnapshot,
};
use crate::{
    Canvas, Color, ColorScale, Error, Material, Point, Quaternion, Result, Scalar, Size, Stroke,
    Texture, Transform3, xyz,
};
use glam::{Affine2, Affine3A, DAffine3, DMat3, DVec3, Mat3A};
use glisk_core::{check_length, check_memory};

/// The options that most objects do not use. They are copied, so that the caller can pass
/// temporaries.
#[derive(Default)]
struct Style {
    /// The material's index in the scene, its colour and its opacity.
    material: Option<(usize, Color, f32)>,
    texture: Option<TextureSnapshot>,
    color_scale: Option<ScaleSnapshot>,
    unlit: bool,
    wireframe: Option<Size>,
    /// One for each instance, or none.
    ids: Vec<u32>,
}

/// The options of a solid or a mesh. It draws when dropped.
///
/// The order of the options does not matter: the object is scaled, then rotated about its own
/// position (a mesh's origin, or a solid's centre or start), then moved by `position`, and finally
/// transformed by `transform`.
pub struct ObjectCall<'a> {
    canvas: &'a mut Canvas,
    scene: usize,
    to_view: DAffine3,
    source: Source<'a>,
    /// `to_view` with its origin moved to `position`. The inlined calls compute it from registers,
    /// because reading an `f64` matrix straight back from memory stalls the CPU.
    placement: Affine3A,
    position: DVec3,
    /// The scale and shear of the source, before `rotation`.
    shape: Mat3A,
    rotation: Option<Mat3A>,
    color: Option<Color>,
    opacity: f32,
    id: u32,
    style: Option<Style>,
    drawn: bool,
}

impl<'a> ObjectCall<'a> {
    #[inline(always)]
    pub(super) fn new(
        canvas: &'a mut Canvas,
        scene: SceneId,
        source: Source<'a>,
        shape: DAffine3,
    ) -> Self {
        let SceneId { index, to_view, .. } = scene;
        Self {
            canvas,
            scene: index,
            to_view,
            source,
            placement: placed(&to_view, shape.translation),
            position: shape.translation,
            shape: to_f32(shape.matrix3),
            rotation: None,
            color: None,
            opacity: 1.0,
            id: 0,
            style: None,
            drawn: false,
        }
    }

    /// Moves the object by `offset`.
    #[inline]
    pub fn position(&mut self, offset: impl Point<3>) -> &mut Self {
        self.position += xyz(offset);
        self.placement = placed(&self.to_view, self.position);
        self
    }

    /// Sets the object's rotation about its own position.
    #[inline]
    pub fn rotation(&mut self, rotation: impl Quaternion) -> &mut Self {
        self.rotation = Some(Mat3A::from_quat(rotation.to_quat().normalize().as_quat()));
        self
    }

    /// Scales the object uniformly.
    pub fn scale(&mut self, factor: impl Scalar) -> &mut Self {
        self.stretch(DVec3::splat(factor.to_f64()))
    }

    /// Scales the object by separate factors along x, y and z. A negative factor mirrors it.
    pub fn stretch(&mut self, factors: impl Point<3>) -> &mut Self {
        self.shape = Mat3A::from_diagonal(xyz(factors).as_vec3()) * self.shape;
        self
    }

    /// Applies an affine transform, after the scale, rotation and position.
    pub fn transform(&mut self, transform: impl Transform3) -> &mut Self {
        self.to_view *= transform.to_affine();
        self.placement = placed(&self.to_view, self.position);
        self
    }

    /// Sets the colour, in place of the material's. The default is white.
    #[inline]
    pub fn color(&mut self, color: Color) -> &mut Self {
        self.color = Some(color);
        self
    }

    /// Sets a factor of 0 to 1 that multiplies the object's alpha. The default is 1.
    pub fn opacity(&mut self, opacity: impl Scalar) -> &mut Self {
        self.opacity = opacity.to_f64() as f32;
        self
    }

    /// Sets the material, which decides how the object is coloured and lit.
    pub fn material(&mut self, material: &Material) -> &mut Self {
        let index = self.canvas.list.scenes[self.scene].add_material(MaterialParams::new(material));
        self.style.get_or_insert_default().material =
            Some((index, material.color, material.opacity));
        self
    }

    /// Sets the base colour texture, in place of the material's. It is an error if a mesh has no
    /// UVs.
    pub fn texture(&mut self, texture: &Texture) -> &mut Self {
        if let Source::Mesh(mesh) = self.source
            && let mesh = mesh.current()
            && !mesh.has_uvs()
            && mesh.vertex_count() > 0
        {
            self.canvas.fail(Error::argument("texture", "the mesh has no uvs to place it by"));
        }
        self.style.get_or_insert_default().texture = Some(texture.into());
        self
    }

    /// Colours a mesh by mapping its values through `scale`. Values are interpolated before they
    /// are coloured. It is an error if the mesh has no values.
    pub fn color_by(&mut self, scale: &ColorScale) -> &mut Self {
        let mesh = self.source.mesh().map(|mesh| mesh.current());
        let fitted = scale.validate().and_then(|()| match &mesh {
            Some(mesh) if mesh.values().0.len() == mesh.vertex_count() => mesh.fit_scale(scale),
            _ => Err(Error::argument("color_by", "the mesh has no values to colour")),
        });
        self.style.get_or_insert_default().color_scale = self.canvas.check(fitted);
        self
    }

    /// Ignores the lights, and shows the colours unshaded.
    pub fn unlit(&mut self) -> &mut Self {
        self.style.get_or_insert_default().unlit = true;
        self
    }

    /// Draws only the object's edges, as lines of `width`.
    pub fn wireframe(&mut self, width: impl Into<Size>) -> &mut Self {
        self.style.get_or_insert_default().wireframe = Some(width.into());
        self
    }

    /// Sets the number that stands for the object in an offscreen canvas's `ids`. The default is 0.
    #[inline]
    pub fn id(&mut self, id: u32) -> &mut Self {
        self.id = id;
        self
    }

    /// Gives its own id to each copy that [`instances`](Self::instances) or
    /// [`instances_at`](Self::instances_at) goes on to draw.
    pub fn ids(&mut self, ids: &[u32]) -> &mut Self {
        ids.clone_into(&mut self.style.get_or_insert_default().ids);
        self
    }

    /// Draws an instance of the object for each of `transforms`, with the options set so far.
    /// `colors` must be empty, or have one colour for each instance.
    pub fn instances<T: Transform3>(&mut self, transforms: &[T], colors: &[Color]) {
        self.draw_copies(Transforms(transforms), colors)
    }

    /// As [`instances`](Self::instances), for copies that are only moved: each by one of
    /// `positions`. That is a quarter of the data.
    pub fn instances_at<P: Point<3>>(&mut self, positions: &[P], colors: &[Color]) {
        self.draw_copies(Positions(positions), colors)
    }

    fn draw_copies(&mut self, own: impl Placements, colors: &[Color]) {
        if !std::mem::replace(&mut self.drawn, true) {
            self.add_origin();
        }
        let result = self.resolve_material().and_then(|it| self.record_copies(it, own, colors));
        self.canvas.check(result);
    }

    fn record_copies<A: Placements>(
        &mut self,
        material: usize,
        own: A,
        colors: &[Color],
    ) -> Result<()> {
        if !colors.is_empty() {
            check_length("instances: colors", colors.len(), own.count(), A::NAME)?;
        }
        let ids = self.style.as_ref().map_or(&[][..], |style| &style.ids);
        if !ids.is_empty() {
            check_length("instances: ids", ids.len(), own.count(), A::NAME)?;
        }
        check_memory("instances: transforms", own.count(), Instance::MAX_BYTES)?;
        let (to_view, local, position) = (self.to_view, self.local(), self.position);
        let is_wireframe = self.style.as_ref().is_some_and(|style| style.wireframe.is_some());
        let whole = |prototype| [Some((prototype, DAffine3::IDENTITY)), None];
        let parts = match &self.source {
            _ if is_wireframe || own.count() == 0 => [None, None],
            Source::Solid(solid) => whole(Prototype::Solid(*solid)),
            Source::Mesh(mesh) => whole(Prototype::Mesh(mesh.drawable()?)),
            Source::Owned(mesh) => whole(Prototype::Mesh(mesh.drawable()?)),
            Source::Arrow(head) => {
                head.parts().map(|(solid, part)| Some((Prototype::Solid(solid), part)))
            }
            Source::Deformed(_) => [None, None],
        };
        if parts[0].is_none() {
            // These cannot be arrays, so each copy is an object.
            return (0..own.count()).try_for_each(|i| {
                let id = self.style.as_ref().and_then(|style| style.ids.get(i));
                (self.to_view, self.id) = (to_view, id.copied().unwrap_or(self.id));
                self.transform(own.transform(i)).record(material, colors.get(i).copied())
            });
        }
        let (color, opacity) = self.resolve_color(colors.first().map(|_| Color::WHITE));
        let list = &mut self.canvas.list;
        let style = InstanceStyle::new(list, (colors, to_floats(color, opacity)), (ids, self.id))?;
        parts.into_iter().flatten().try_for_each(|(prototype, part)| {
            let shared = SharedPlacement {
                to_view,
                local_axes: local * to_f32(part.matrix3),
                local_origin: position + local.as_dmat3() * part.translation,
            };
            list.add_instances([self.scene, material], prototype, shared, &own, style.clone())
        })
    }

    /// The source's scale and rotation.
    #[inline(always)]
    fn local(&self) -> Mat3A {
        self.rotation.map_or(self.shape, |rotation| rotation * self.shape)
    }

    /// Adds a mesh's `origin` to the position, if it has one. Call it once, after all the options
    /// are set.
    #[inline(always)]
    fn add_origin(&mut self) {
        if let Some(origin) = self.source.origin() {
            self.position(self.local().as_dmat3() * origin);
        }
    }

    /// Returns the index of the object's material, with the other options applied to it.
    #[inline]
    fn resolve_material(&mut self) -> Result<usize> {
        if self.style.is_none() { Ok(SceneDraw::DEFAULT_MATERIAL) } else { self.styled_material() }
    }

    fn styled_material(&mut self) -> Result<usize> {
        let (scene, style) =
            (&mut self.canvas.list.scenes[self.scene], self.style.get_or_insert_default());
        let mut index = style.material.map_or(SceneDraw::DEFAULT_MATERIAL, |(index, ..)| index);
        if style.unlit || style.texture.is_some() || style.color_scale.is_some() {
            let mut material = MaterialParams {
                scale: style.color_scale.take(),
                ..scene.materials[index].clone()
            };
            material.unlit |= style.unlit;
            if let Some(texture) = style.texture.take() {
                material.maps[MaterialParams::BASE_COLOR_MAP] =
                    Some(MapSnapshot { texture, transform: Affine2::IDENTITY, second_uvs: false });
            }
            index = scene.add_material(material);
        }
        let (target, maps) = (self.canvas.state.layer_id(), &scene.materials[index].maps);
        if maps.iter().flatten().any(|map| Some(map.texture.data.id) == target) {
            return Err(Error::argument("texture", "a layer cannot be drawn into itself"));
        }
        Ok(index)
    }

    /// Returns the object's colour and opacity. An instance's own `color` takes precedence.
    #[inline(always)]
    fn resolve_color(&self, color: Option<Color>) -> (Color, f32) {
        let material = self.style.as_ref().and_then(|style| style.material);
        let color =
            color.or(self.color).or(material.map(|(_, color, _)| color)).unwrap_or(Color::WHITE);
        let opacity = self.opacity * material.map_or(1.0, |(.., opacity)| opacity);
        (color, if opacity >= 0.0 { opacity.min(1.0) } else { 0.0 })
    }

    #[inline(always)]
    fn record(&mut self, material: usize, color: Option<Color>) -> Result<()> {
        let (color, opacity) = self.resolve_color(color);
        let floats = to_floats(color, opacity);
        if let Some(width) = self.style.as_ref().and_then(|style| style.wireframe) {
            self.record_wireframe(material, Stroke::new(width, color.alpha(floats[3])));
            return Ok(());
        }
        let to_view = Affine3A { matrix3: self.placement.matrix3 * self.local(), ..self.placement };
        self.record_instance(to_view, material, floats)
    }

    #[inline(always)]
    fn record_instance(
        &mut self,
        to_view: Affine3A,
        material: usize,
        color: [f32; 4],
    ) -> Result<()> {
        let (scene, instance) =
            (&mut self.canvas.list.scenes[self.scene], Instance::new(to_view, color));
        let first = scene.instances.len();
        match &self.source {
            Source::Solid(solid) => scene.add_solid(*solid, material, instance),
            Source::Mesh(mesh) => scene.add_mesh(mesh, material, instance)?,
            Source::Owned(mesh) => scene.add_mesh(mesh, material, instance)?,
            Source::Deformed(pose) => scene.add_deformed(pose, material, instance)?,
            Source::Arrow(head) => {
                for (solid, transform) in head.parts() {
                    let instance = Instance::new(to_view * transform.as_affine3a(), color);
                    scene.add_solid(solid, material, instance);
                }
            }
        }
        if self.id != 0 {
            scene.ids.resize(first, 0);
            scene.ids.resize(scene.instances.len(), self.id);
        }
        Ok(())
    }

    #[cold]
    fn record_wireframe(&mut self, material: usize, stroke: Stroke) {
        let local = DAffine3::from_mat3_translation(self.local().as_dmat3(), self.position);
        let (list_number, index) = (self.canvas.list_number, self.scene);
        let scene = SceneId { list_number, index, to_view: self.to_view * local };
        let scale = self.canvas.list.scenes[index].materials[material].scale.clone();
        wireframe::record(self.canvas, scene, &self.source, stroke, scale.as_ref(), self.id);
    }
}

/// Returns `to_view` with its origin moved to `position`. Only the translation needs `f64`.
#[inline(always)]
fn placed(to_view: &DAffine3, position: DVec3) -> Affine3A {
    Affine3A {
        matrix3: to_f32(to_view.matrix3),
        translation: to_view.transform_point3(position).as_vec3a(),
    }
}

#[inline(always)]
pub(super) fn to_f32(matrix: DMat3) -> Mat3A {
    Mat3A::from_cols(matrix.x_axis.as_vec3a(), matrix.y_axis.as_vec3a(), matrix.z_axis.as_vec3a())
}

impl Drop for ObjectCall<'_> {
    fn drop(&mut self) {
        if self.drawn {
            return;
        }
        if self.style.as_ref().is_some_and(|style| !style.ids.is_empty()) {
            return self
                .canvas
                .fail(Error::argument("ids", "needs instances; one object takes an id"));
        }
        self.add_origin();
        if let Err(error) = self.resolve_material().and_then(|material| self.record(material, None))
        {
            self.canvas.fail(error);
        }
    }
}
