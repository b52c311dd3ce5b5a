//! The options of a solid or a mesh, and its way into the scene.

use super::SceneId;
use super::look::tint;
use super::record::GroupKey;
use crate::error::check_length;
use crate::list::{Look, MapUse, ScaleUse, SceneData, TextureUse};
use crate::mesh::Solid;
use crate::{
    Canvas, Color, ColorScale, Error, MarksCall, Material, Mesh, Point, Quaternion, Result, Scalar,
    Size, Stroke, Texture, Transform3, xyz,
};
use glam::{Affine2, DAffine3, DMat3, DVec3};

/// Wireframes with no more edges than this are batched as lines; larger ones stay on the GPU.
const FEW_EDGES: usize = 64;

pub(super) enum Source<'a> {
    Solid(Solid),
    Mesh(&'a Mesh),
    Owned(Mesh),
    /// A cylinder and a cone along y from 0 to 1. It holds the head's length and radius.
    Arrow([f64; 2]),
}

/// What most objects leave alone. It borrows nothing, so that options can be given temporaries.
#[derive(Default)]
struct Style {
    /// The number of its look, its colour and its opacity.
    material: Option<(usize, Color, f32)>,
    texture: Option<TextureUse>,
    scale: Option<ScaleUse>,
    unlit: bool,
    wireframe: Option<Size>,
}

/// The options of a solid or a mesh. It draws when dropped.
///
/// Whatever the order of the calls, the object is scaled, then rotated about its own position (a
/// mesh's origin, or a solid's centre or start), then moved, and last given `transform`.
pub struct ObjectCall<'a> {
    canvas: &'a mut Canvas,
    scene: usize,
    to_view: DAffine3,
    source: Source<'a>,
    /// From the source's coordinates, with the position as its translation.
    shape: DAffine3,
    rotation: Option<DMat3>,
    color: Option<Color>,
    opacity: f32,
    style: Option<Style>,
    drawn: bool,
}

impl<'a> ObjectCall<'a> {
    #[inline]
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
            shape,
            rotation: None,
            color: None,
            opacity: 1.0,
            style: None,
            drawn: false,
        }
    }

    /// Moves it by `offset`.
    #[inline]
    pub fn position(&mut self, offset: impl Point<3>) -> &mut Self {
        self.shape.translation += xyz(offset);
        self
    }

    /// Turns it.
    #[inline]
    pub fn rotation(&mut self, rotation: impl Quaternion) -> &mut Self {
        self.rotation = Some(DMat3::from_quat(rotation.to_quat().normalize()));
        self
    }

    /// Magnifies it.
    pub fn scale(&mut self, factor: impl Scalar) -> &mut Self {
        self.stretch(DVec3::splat(factor.to_f64()))
    }

    /// Magnifies it along x, y and z. A negative factor mirrors it.
    pub fn stretch(&mut self, factors: impl Point<3>) -> &mut Self {
        self.shape.matrix3 = DMat3::from_diagonal(xyz(factors)) * self.shape.matrix3;
        self
    }

    /// Applies any affine transform.
    pub fn transform(&mut self, transform: impl Transform3) -> &mut Self {
        self.to_view *= transform.to_affine();
        self
    }

    /// Its colour, in place of the material's. The default is white.
    #[inline]
    pub fn color(&mut self, color: Color) -> &mut Self {
        self.color = Some(color);
        self
    }

    /// Multiplies its alpha.
    pub fn opacity(&mut self, opacity: impl Scalar) -> &mut Self {
        self.opacity = opacity.to_f64() as f32;
        self
    }

    /// How it answers light.
    pub fn material(&mut self, material: &Material) -> &mut Self {
        let look = self.canvas.list.scenes[self.scene].look_number(Look::new(material));
        self.style.get_or_insert_default().material =
            Some((look, material.color, material.opacity));
        self
    }

    /// Shows a texture, in place of the material's.
    pub fn texture(&mut self, texture: &Texture) -> &mut Self {
        self.style.get_or_insert_default().texture = Some(texture.into());
        self
    }

    /// Colours a mesh by its values, which are interpolated first and coloured after.
    pub fn color_scale(&mut self, scale: &ColorScale) -> &mut Self {
        let mesh = self.source.mesh().current();
        let fitted = scale.validate().and_then(|()| {
            if mesh.data.values.len() != mesh.data.positions.len() {
                return Err(Error::argument("color_scale", "the mesh has no values to colour"));
            }
            Ok(ScaleUse::new(scale, scale.fit(&mesh.data.values).mapping()))
        });
        self.style.get_or_insert_default().scale = self.canvas.check(fitted);
        self
    }

    /// Shows its colours as they are, whatever the lights.
    pub fn unlit(&mut self) -> &mut Self {
        self.style.get_or_insert_default().unlit = true;
        self
    }

    /// Draws only its edges, as lines of `width`.
    pub fn wireframe(&mut self, width: impl Into<Size>) -> &mut Self {
        self.style.get_or_insert_default().wireframe = Some(width.into());
        self
    }

    /// Draws a copy for each of `transforms`, with the options given so far. `colors` is empty or
    /// has one for each.
    pub fn instances<T: Transform3>(&mut self, transforms: &[T], colors: &[Color]) {
        self.drawn = true;
        let result = self.look().and_then(|look| {
            if !colors.is_empty() {
                check_length("instances: colors", colors.len(), transforms.len(), "transforms")?;
            }
            let local = self.local();
            transforms.iter().enumerate().try_for_each(|(i, transform)| {
                self.add(self.to_view * transform.to_affine() * local, look, colors.get(i).copied())
            })
        });
        self.canvas.check(result);
    }

    #[inline]
    fn local(&self) -> DAffine3 {
        match self.rotation {
            Some(rotation) => DAffine3 { matrix3: rotation * self.shape.matrix3, ..self.shape },
            None => self.shape,
        }
    }

    #[inline]
    fn look(&mut self) -> Result<usize> {
        if self.style.is_none() { Ok(SceneData::PLAIN) } else { self.styled_look() }
    }

    fn styled_look(&mut self) -> Result<usize> {
        let (scene, style) =
            (&mut self.canvas.list.scenes[self.scene], self.style.get_or_insert_default());
        let mut number = style.material.map_or(SceneData::PLAIN, |(look, ..)| look);
        if style.unlit || style.texture.is_some() || style.scale.is_some() {
            let mut look = Look { scale: style.scale.take(), ..scene.looks[number].clone() };
            look.unlit |= style.unlit;
            if let Some(texture) = style.texture.take() {
                look.maps[0] =
                    Some(MapUse { texture, transform: Affine2::IDENTITY, second_uvs: false });
            }
            number = scene.look_number(look);
        }
        let target = self.canvas.state.layer.as_ref().map(|layer| layer.id);
        if scene.looks[number].maps.iter().flatten().any(|map| Some(map.texture.data.id) == target)
        {
            return Err(Error::argument("texture", "a layer cannot be drawn into itself"));
        }
        Ok(number)
    }

    #[inline(always)]
    fn add(&mut self, to_view: DAffine3, look: usize, color: Option<Color>) -> Result<()> {
        let material = self.style.as_ref().and_then(|style| style.material);
        let color =
            color.or(self.color).or(material.map(|(_, color, _)| color)).unwrap_or(Color::WHITE);
        let opacity = self.opacity * material.map_or(1.0, |(.., opacity)| opacity);
        let opacity = if opacity >= 0.0 { opacity.min(1.0) } else { 0.0 };
        if let Some(width) = self.style.as_ref().and_then(|style| style.wireframe) {
            self.add_wireframe(to_view, Stroke::new(width, color.alpha(tint(color, opacity)[3])));
            return Ok(());
        }
        let scene = &mut self.canvas.list.scenes[self.scene];
        let translucent_color = color.a < 255 || opacity < 1.0;
        let key = GroupKey { subject: GroupKey::SPHERES, look, mirrored: false, translucent_color };
        let color = tint(color, opacity);
        match self.source {
            Source::Solid(Solid::Sphere)
                if is_uniform(to_view.matrix3)
                    && scene.looks[look].maps.iter().all(Option::is_none) =>
            {
                let member = scene.member(key, None)?;
                scene.add_sphere(
                    member,
                    to_view.translation.as_vec3a(),
                    to_view.matrix3.x_axis.length() as f32,
                    color,
                );
                Ok(())
            }
            Source::Arrow(head) => arrow_parts(head).into_iter().try_for_each(|(solid, part)| {
                add_mesh(scene, solid.mesh(), to_view * part, key, color)
            }),
            _ => add_mesh(scene, self.source.mesh(), to_view, key, color),
        }
    }

    #[cold]
    fn add_wireframe(&mut self, to_view: DAffine3, stroke: Stroke) {
        let (canvas, index) = (&mut *self.canvas, self.scene);
        let mut add = |mesh: &Mesh, to_view: DAffine3| {
            let Some(mesh) = canvas.check(mesh.drawable()) else { return };
            let edges = mesh.edges();
            if edges.len() > FEW_EDGES {
                let id = SceneId { frame: canvas.frame, index, to_view };
                let width = match stroke.width {
                    Size::World(width) => {
                        Size::World(width / to_view.matrix3.determinant().abs().cbrt())
                    }
                    pixels => pixels,
                };
                MarksCall::kept(canvas, Some(&id), edges).width(width).color(stroke.color);
                return;
            }
            let columns = [&edges.0.starts, edges.0.ends.as_ref().unwrap_or(&edges.0.starts)];
            for edge in 0..edges.len() {
                let ends = columns.map(|column| {
                    to_view.transform_point3(edges.0.position(column.floats(&[]), edge))
                });
                canvas.list.scenes[index].add_line(ends, stroke, canvas.state.pixel);
            }
        };
        match self.source {
            Source::Arrow(head) => arrow_parts(head)
                .into_iter()
                .for_each(|(solid, part)| add(solid.mesh(), to_view * part)),
            _ => add(self.source.mesh(), to_view),
        }
    }
}

impl Source<'_> {
    #[inline]
    fn mesh(&self) -> &Mesh {
        match self {
            Self::Solid(solid) => solid.mesh(),
            Self::Mesh(mesh) => mesh,
            Self::Owned(mesh) => mesh,
            Self::Arrow(_) => Solid::Cylinder.mesh(),
        }
    }
}

#[inline(always)]
fn add_mesh(
    scene: &mut SceneData,
    mesh: &Mesh,
    to_view: DAffine3,
    key: GroupKey,
    color: [f32; 4],
) -> Result<()> {
    let DMat3 { x_axis, y_axis, z_axis } = to_view.matrix3;
    let key = GroupKey {
        subject: mesh.0.revision(),
        mirrored: to_view.matrix3.determinant() < 0.0,
        ..key
    };
    let member = scene.member(key, Some(mesh))?;
    scene.add_copy(
        member,
        to_view.translation.as_vec3a(),
        [x_axis.as_vec3a(), y_axis.as_vec3a(), z_axis.as_vec3a()],
        color,
    );
    Ok(())
}

fn arrow_parts([length, radius]: [f64; 2]) -> [(Solid, DAffine3); 2] {
    let head = DAffine3::from_translation(DVec3::Y * (1.0 - length))
        * DAffine3::from_scale(DVec3::new(radius, length, radius));
    [
        (Solid::Cylinder, DAffine3::from_scale(DVec3::new(1.0, 1.0 - length, 1.0))),
        (Solid::Cone, head),
    ]
}

/// Whether a transform keeps spheres round.
#[inline]
fn is_uniform(axes: DMat3) -> bool {
    let products = axes.transpose() * axes;
    products.abs_diff_eq(
        DMat3::from_diagonal(DVec3::splat(products.x_axis.x)),
        1e-4 * products.x_axis.x,
    )
}

impl Drop for ObjectCall<'_> {
    #[inline]
    fn drop(&mut self) {
        if !self.drawn
            && let Err(error) =
                self.look().and_then(|look| self.add(self.to_view * self.local(), look, None))
        {
            self.canvas.check::<()>(Err(error));
        }
    }
}
