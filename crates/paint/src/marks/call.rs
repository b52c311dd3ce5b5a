//! The canvas and scene calls that draw arrays of marks, and their options.

use super::{Marks, Storage};
use crate::list::{Action, MarkKind, MarksDraw, Object, SceneDraw};
use crate::scene::SceneId;
use crate::{
    Canvas, Color, ColorScale, Error, Material, Point, Result, Scalar, Scene, Size, convert,
};
use glam::{DAffine3, Vec4};

/// The options of a call that draws many points, lines, arrows, spheres or cylinders. It draws when
/// dropped.
///
/// An option that takes a slice needs one entry for each mark. Any other length is an error.
///
/// ```
/// # use glisk_paint::*;
/// # let mut canvas = Canvas::new([320.0, 240.0], 1.0);
/// let (positions, speeds) = ([[40.0, 60.0], [90.0, 20.0]], [0.3, 1.7]);
/// canvas.points(&positions).radius(3).color_by(&speeds, &ColorScale::auto(Colormap::Magma));
/// ```
pub struct MarksCall<'a> {
    canvas: &'a mut Canvas,
    scene: Option<&'a SceneId>,
    /// `None` after a bad argument.
    draw: Option<MarksDraw>,
    color: Option<Color>,
    /// The material's index in its scene, and its colour.
    material: Option<(usize, [f32; 4])>,
}

impl<'a> MarksCall<'a> {
    pub(super) fn new<const N: usize, P: Point<N>>(
        canvas: &'a mut Canvas,
        scene: Option<&'a SceneId>,
        kind: MarkKind,
        starts: &[P],
        ends: Option<&[P]>,
    ) -> Self {
        let focus = match scene {
            Some(scene) => scene.to_view.inverse().translation,
            None => canvas.checkpoint().visible_area().center().extend(0.0),
        };
        let origin = convert::origin::<N, P>(focus);
        let fill = |floats: &mut [f32]| convert::points(starts, origin, N == 3, floats);
        let stored = canvas.list.add_array("positions", N * starts.len(), fill);
        let draw =
            canvas.check(stored.map(|it| MarksDraw::new(kind, [starts.len(), N], origin, it)));
        let mut call = Self::with_draw(canvas, scene, draw);
        if let Some(ends) = ends {
            call.edit(|draw, storage| draw.set_ends(storage, ends));
        }
        call
    }

    pub(crate) fn retained(
        canvas: &'a mut Canvas,
        scene: Option<&'a SceneId>,
        marks: &Marks,
    ) -> Self {
        Self::with_draw(canvas, scene, Some(marks.0.clone()))
    }

    pub(super) fn with_draw(
        canvas: &'a mut Canvas,
        scene: Option<&'a SceneId>,
        draw: Option<MarksDraw>,
    ) -> Self {
        Self { canvas, scene, draw, color: None, material: None }
    }

    fn edit(&mut self, edit: impl FnOnce(&mut MarksDraw, &mut Storage) -> Result<()>) -> &mut Self {
        self.edit_with_canvas(|draw, canvas| edit(draw, &mut Storage::Frame(&mut canvas.list)))
    }

    /// After an error, the call draws nothing.
    pub(super) fn edit_with_canvas(
        &mut self,
        edit: impl FnOnce(&mut MarksDraw, &mut Canvas) -> Result<()>,
    ) -> &mut Self {
        if let Some(draw) = &mut self.draw {
            let result = edit(draw, self.canvas);
            if self.canvas.check(result).is_none() {
                self.draw = None;
            }
        }
        self
    }

    /// Sets the radius of every point, sphere or cylinder. For points the default is 2 pixels. For
    /// the others it is 1, and a plain number is in world units.
    ///
    /// With [`radii`](Self::radii), this multiplies each radius and gives its unit, and the default
    /// is 1.
    pub fn radius(&mut self, radius: impl Into<Size>) -> &mut Self {
        self.draw.iter_mut().zip([radius.into()]).for_each(|(draw, size)| draw.size = Some(size));
        self
    }

    /// Gives each point, sphere or cylinder its own radius.
    pub fn radii<T: Scalar>(&mut self, radii: &[T]) -> &mut Self {
        self.edit(|draw, storage| draw.set_sizes(storage, radii))
    }

    /// Sets the width of every line or arrow. The default is 1 pixel. With
    /// [`widths`](Self::widths), this multiplies each width and gives its unit.
    pub fn width(&mut self, width: impl Into<Size>) -> &mut Self {
        self.radius(width)
    }

    /// Gives each line or arrow its own width.
    pub fn widths<T: Scalar>(&mut self, widths: &[T]) -> &mut Self {
        self.radii(widths)
    }

    /// Sets the colour of every mark. It multiplies any colours from [`colors`](Self::colors) or
    /// [`color_by`](Self::color_by). If none of the three is set, spheres and cylinders are white
    /// and other marks use [`Canvas::ink`].
    pub fn color(&mut self, color: Color) -> &mut Self {
        self.color = Some(color);
        self
    }

    /// Gives each mark its own colour.
    pub fn colors(&mut self, colors: &[Color]) -> &mut Self {
        self.edit(|draw, storage| draw.set_colors(storage, colors))
    }

    /// Colours each mark by mapping its value through `scale`.
    pub fn color_by<T: Scalar>(&mut self, values: &[T], scale: &ColorScale) -> &mut Self {
        self.edit(|draw, storage| draw.set_values(storage, values, scale))
    }

    /// Sets the number that stands for every mark in an offscreen canvas's `ids`. The default is 0.
    pub fn id(&mut self, id: u32) -> &mut Self {
        self.draw.iter_mut().for_each(|draw| draw.id = id);
        self
    }

    /// Gives each mark its own id.
    pub fn ids(&mut self, ids: &[u32]) -> &mut Self {
        self.edit(|draw, storage| draw.set_ids(storage, ids))
    }

    /// Sets the material of spheres or cylinders. The material's textures are ignored.
    pub fn material(&mut self, material: &Material) -> &mut Self {
        self.material = self
            .scene
            .map(|scene| self.canvas.list.scenes[scene.index].add_marks_material(material));
        self
    }
}

impl Drop for MarksCall<'_> {
    fn drop(&mut self) {
        let Some(mut draw) = self.draw.take().filter(|draw| draw.count > 0) else { return };
        let uses_ink = draw.colors.is_none() && draw.values.is_none() && !draw.kind.is_solid();
        draw.color = self.color.unwrap_or(if uses_ink { self.canvas.ink() } else { Color::WHITE });
        let state = &self.canvas.state;
        let default = if draw.kind == MarkKind::Point && draw.sizes.is_none() { 2.0 } else { 1.0 };
        let (size, world) = match draw.size.unwrap_or(Size::Pixels(default)) {
            Size::Pixels(size) => (size, draw.kind.is_solid()),
            Size::World(size) => (size, true),
        };
        if !(size > 0.0 && size.is_finite()) {
            return;
        }
        let from_stored = DAffine3::from_translation(draw.origin);
        match self.scene {
            Some(scene) => {
                let unit = scene.to_view.matrix3.determinant().abs().cbrt();
                draw.size = Some(if world {
                    Size::World(size * unit)
                } else {
                    Size::Pixels(size * state.pixel_scale)
                });
                if let Some((_, tint)) = self.material {
                    let [r, g, b, a] =
                        (Vec4::from(tint) * Vec4::from(draw.color.to_floats())).into();
                    draw.color = Color::from_floats(r, g, b, a);
                }
                let material =
                    self.material.map_or(SceneDraw::DEFAULT_MATERIAL, |(index, _)| index);
                let to_view = scene.to_view * from_stored;
                let scene = &mut self.canvas.list.scenes[scene.index];
                scene.objects.push(Object::Marks { index: scene.marks.len(), material });
                scene.marks.push((draw, to_view));
            }
            None if draw.kind.is_solid() => {
                let problem = format!("{} need a 3D scene", draw.kind.plural());
                self.canvas.fail(Error::argument("marks", problem));
            }
            None => {
                draw.size = Some(Size::Pixels(
                    size * if world { state.world_scale } else { state.pixel_scale },
                ));
                let to_pixels = crate::scene::affine_to_3d(state.transform) * from_stored;
                self.canvas.list.marks.push((draw, to_pixels));
                self.canvas.add_command(Action::Marks(self.canvas.list.marks.len() - 1));
            }
        }
    }
}

impl Canvas {
    /// Draws a disc at each position.
    pub fn points<P: Point<2>>(&mut self, positions: &[P]) -> MarksCall<'_> {
        MarksCall::new(self, None, MarkKind::Point, positions, None)
    }

    /// Draws a line from each of `starts` to the matching entry of `ends`.
    pub fn lines<P: Point<2>>(&mut self, starts: &[P], ends: &[P]) -> MarksCall<'_> {
        MarksCall::new(self, None, MarkKind::Line, starts, Some(ends))
    }

    /// Draws an arrow from each of `starts` to the matching entry of `ends`.
    pub fn arrows<P: Point<2>>(&mut self, starts: &[P], ends: &[P]) -> MarksCall<'_> {
        MarksCall::new(self, None, MarkKind::Arrow, starts, Some(ends))
    }

    /// Draws retained [`Marks`], without copying their arrays. Spheres and cylinders are an error
    /// on a 2D canvas.
    pub fn marks(&mut self, marks: &Marks) -> MarksCall<'_> {
        MarksCall::retained(self.checkpoint(), None, marks)
    }
}

impl Scene<'_> {
    fn marks_call<P: Point<3>>(
        &mut self,
        kind: MarkKind,
        starts: &[P],
        ends: Option<&[P]>,
    ) -> MarksCall<'_> {
        MarksCall::new(self.canvas, Some(&self.id), kind, starts, ends)
    }

    /// Draws an unlit disc at each position, facing the camera.
    pub fn points<P: Point<3>>(&mut self, positions: &[P]) -> MarksCall<'_> {
        self.marks_call(MarkKind::Point, positions, None)
    }

    /// Draws a lit sphere at each position.
    pub fn spheres<P: Point<3>>(&mut self, centers: &[P]) -> MarksCall<'_> {
        self.marks_call(MarkKind::Sphere, centers, None)
    }

    /// Draws a lit cylinder with flat ends from each of `starts` to the matching entry of `ends`.
    pub fn cylinders<P: Point<3>>(&mut self, starts: &[P], ends: &[P]) -> MarksCall<'_> {
        self.marks_call(MarkKind::Cylinder, starts, Some(ends))
    }

    /// Draws a line from each of `starts` to the matching entry of `ends`.
    pub fn lines<P: Point<3>>(&mut self, starts: &[P], ends: &[P]) -> MarksCall<'_> {
        self.marks_call(MarkKind::Line, starts, Some(ends))
    }

    /// Draws an arrow from each of `starts` to the matching entry of `ends`. The arrows are 2D
    /// shapes that face the camera.
    pub fn arrows<P: Point<3>>(&mut self, starts: &[P], ends: &[P]) -> MarksCall<'_> {
        self.marks_call(MarkKind::Arrow, starts, Some(ends))
    }

    /// Draws connected lines through `points`. Options that take a slice need one entry per
    /// segment.
    pub fn polyline<P: Point<3>>(&mut self, points: &[P]) -> MarksCall<'_> {
        let mut call = self.marks_call(MarkKind::Line, points, None);
        if let Some(draw) = &mut call.draw
            && draw.count > 0
        {
            draw.ends = draw.starts.skip(3);
            draw.count -= 1;
        }
        call
    }

    /// Draws retained [`Marks`], without copying their arrays.
    pub fn marks(&mut self, marks: &Marks) -> MarksCall<'_> {
        MarksCall::retained(self.canvas, Some(&self.id), marks)
    }
}
