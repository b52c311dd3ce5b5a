//! Cameras for 2D and 3D.

mod camera_2d;
mod intrinsics;
mod orbit;
mod ray;
mod subject;

pub use camera_2d::Camera2D;
pub use orbit::Orbit;
pub use ray::{Hit, Ray};
pub use subject::Subject;

use crate::list::Frustum;
use crate::{Button, Error, Input, Point, Rect, Result, Scalar, xyz};
use glam::{DAffine3, DMat3, DVec2, DVec3};
use std::f64::consts::{FRAC_PI_4, PI};

/// How a [`Camera`] projects the world onto the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// A perspective projection with this field of view, in radians.
    Perspective(f64),
    /// An orthographic projection that shows this many world units.
    Orthographic(f64),
    /// A real camera's projection: see [`Camera::from_intrinsics`]. Both fields are shares of the
    /// viewport's width and height.
    Pinhole {
        /// The focal lengths.
        focal: DVec2,
        /// Where the line of sight meets the picture, from its top left corner.
        center: DVec2,
    },
}

/// The side of the viewport along which a [`Projection`]'s angle or size is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Span {
    /// The viewport's height.
    #[default]
    Vertical,
    /// The viewport's width.
    Horizontal,
    /// Whichever is shorter, so that a framed object fits any window.
    Shorter,
}

/// A 3D camera. Its near and far planes are fitted to the scene, unless `depth` sets them.
///
/// ```
/// # use glisk_paint::*;
/// let camera = Camera::perspective([3, 2, 5], [0, 0, 0]).fov(60f64.to_radians());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The camera's position.
    pub eye: DVec3,
    /// The point that it looks at, which appears at the centre of the view.
    pub target: DVec3,
    /// The world direction that appears upwards on the screen.
    pub up: DVec3,
    /// Perspective or orthographic, with the field of view or the size of the view.
    pub projection: Projection,
    /// The side of the viewport that `projection` measures.
    pub span: Span,
    /// The distances to the near and far planes, or `None` to fit them to the scene.
    pub depth: Option<[f64; 2]>,
    /// The part of the canvas to draw in, or `None` for all of it.
    pub viewport: Option<Rect>,
}

impl Default for Camera {
    /// Looks at the origin from a little above, with a few units in view.
    fn default() -> Self {
        Self::perspective([2.4, 1.8, 4.0], DVec3::ZERO)
    }
}

impl Camera {
    /// Creates a perspective camera with a vertical field of view of 45 degrees, and y up.
    pub fn perspective(eye: impl Point<3>, target: impl Point<3>) -> Self {
        let (eye, target) = (xyz(eye), xyz(target));
        // Looking along y, up cannot be y. Put -z at the top, as north is on a map.
        let overhead = eye.x == target.x && eye.z == target.z;
        let up = if overhead { DVec3::NEG_Z } else { DVec3::Y };
        let projection = Projection::Perspective(FRAC_PI_4);
        Self { eye, target, up, projection, span: Span::Vertical, depth: None, viewport: None }
    }

    /// Creates an orthographic camera whose view is `height` world units high.
    pub fn orthographic(eye: impl Point<3>, target: impl Point<3>, height: impl Scalar) -> Self {
        Self {
            projection: Projection::Orthographic(height.to_f64()),
            ..Self::perspective(eye, target)
        }
    }

    /// Creates a camera that shows all of `subject` from a little above and to one side, using the
    /// subject's up direction.
    pub fn framing(subject: impl Into<Subject>) -> Self {
        Orbit::framing(subject).camera()
    }

    /// Sets a perspective projection with this vertical field of view, in radians.
    pub fn fov(self, angle: impl Scalar) -> Self {
        Self { projection: Projection::Perspective(angle.to_f64()), span: Span::Vertical, ..self }
    }

    /// Sets a perspective projection with this horizontal field of view, in radians.
    pub fn horizontal_fov(self, angle: impl Scalar) -> Self {
        Self { span: Span::Horizontal, ..self.fov(angle) }
    }

    /// Sets the up direction.
    pub fn up(self, up: impl Point<3>) -> Self {
        Self { up: xyz(up), ..self }
    }

    /// Sets the distances to the near and far planes. Nothing outside them is drawn.
    pub fn depth(self, near: impl Scalar, far: impl Scalar) -> Self {
        Self { depth: Some([near.to_f64(), far.to_f64()]), ..self }
    }

    /// Sets the part of the canvas to draw in.
    pub fn viewport(self, viewport: impl Into<Rect>) -> Self {
        Self { viewport: Some(viewport.into()), ..self }
    }

    /// Returns an error if the camera defines no view: for example, if the eye is at the target,
    /// `up` is along the line of sight, or the field of view or the depth range is invalid.
    pub fn validate(&self) -> Result<()> {
        let Self { eye, target, up, .. } = *self;
        let perspective = !matches!(self.projection, Projection::Orthographic(_));
        let problem = match (self.projection, self.depth) {
            // Checked first, because framing with a bad angle also puts an orbit's eye at infinity.
            (Projection::Perspective(angle), _) if !(angle > 0.0 && angle < PI) => {
                format!("the angle of view must be between 0 and π radians, got {angle}")
            }
            _ if !(eye.is_finite() && target.is_finite() && up.is_finite()) => {
                format!("eye {eye}, target {target} and up {up} must be finite")
            }
            _ if (target - eye).try_normalize().is_none() => {
                format!("eye and target must differ, got {eye} and {target}")
            }
            _ if !self.view().is_finite() => {
                format!("up {up} must not be zero or lie along the line of sight")
            }
            (Projection::Orthographic(extent), _) if !(extent > 0.0 && extent.is_finite()) => {
                format!("the height of an orthographic view must be above zero, got {extent}")
            }
            (Projection::Pinhole { focal, center }, _)
                if !(focal.min_element() > 0.0 && (focal + center).is_finite()) =>
            {
                "the intrinsics must be finite, with focal lengths and a size above zero".into()
            }
            (_, Some([near, far]))
                if !(near < far && (far - near).is_finite() && (near > 0.0 || !perspective)) =>
            {
                format!("near and far must be finite, with 0 < near < far, got {near} and {far}")
            }
            _ => return Ok(()),
        };
        Err(Error::argument("camera", problem))
    }

    /// Returns the transform from world space to view space, where the eye is at the origin and
    /// looks along -z.
    pub fn view(&self) -> DAffine3 {
        let back = (self.eye - self.target).normalize();
        let right = self.up.normalize().cross(back);
        let right = if right.length() > 1e-12 { right.normalize() } else { DVec3::NAN };
        let rotation = DMat3::from_cols(right, back.cross(right), back).transpose();
        DAffine3::from_mat3_translation(rotation, -(rotation * self.eye))
    }

    pub(crate) fn frustum(&self, size: DVec2) -> Frustum {
        let (half, perspective) = match self.projection {
            Projection::Perspective(angle) => ((angle / 2.0).tan(), true),
            Projection::Orthographic(extent) => (extent / 2.0, false),
            Projection::Pinhole { focal, center } => {
                let center = (0.5 - center) / focal * DVec2::new(1.0, -1.0);
                return Frustum { half_size: 0.5 / focal, center, perspective: true };
            }
        };
        let side = match self.span {
            Span::Vertical => size.y,
            Span::Horizontal => size.x,
            Span::Shorter => size.min_element(),
        };
        Frustum { half_size: size / side * half, center: DVec2::ZERO, perspective }
    }

    /// Returns the matrix from view space to GL's clip space, on a canvas of `canvas_size`. With no
    /// [`depth`](Self::depth) set, it reaches from a hundredth of the target's distance to a hundred
    /// times that.
    pub fn projection_matrix(&self, canvas_size: impl Point<2>) -> glam::DMat4 {
        let frustum = self.frustum(self.viewport.map_or(crate::xy(canvas_size), Rect::size));
        let distance = self.eye.distance(self.target);
        let near = if frustum.perspective { distance / 100.0 } else { -100.0 * distance };
        frustum.projection(self.depth.unwrap_or([near, 100.0 * distance]))
    }

    /// Returns the world-space ray through `point` on a canvas of `canvas_size`. Both are in
    /// logical pixels.
    pub fn ray(&self, point: impl Point<2>, canvas_size: impl Point<2>) -> Ray {
        let viewport = self.viewport.unwrap_or(Rect::between([0, 0], canvas_size));
        Ray::through(crate::xy(point), viewport, self.frustum(viewport.size()))
            .transformed(self.view().inverse())
    }
}

/// This frame's camera input within one viewport.
struct Gesture {
    /// The movement with the left button or one finger, in logical pixels.
    drag: DVec2,
    /// The movement with another button or two fingers, in logical pixels.
    pan: DVec2,
    /// The zoom factor. Above 1 zooms in.
    zoom: f64,
    /// The point to zoom about.
    center: DVec2,
}

impl Gesture {
    fn read(input: &Input, viewport: Rect) -> Self {
        const ZOOM_PER_NOTCH: f64 = 1.15;
        let drag = |button| {
            input
                .drag(button)
                .filter(|drag| viewport.contains(drag.start))
                .map_or(DVec2::ZERO, |drag| drag.delta)
        };
        let (center, pan) = (input.pinch_center(), drag(Button::Right) + drag(Button::Middle));
        let (zoom, pinch_pan) = match viewport.contains(center) {
            true => (input.pinch() * ZOOM_PER_NOTCH.powf(input.wheel().y), input.pinch_pan()),
            false => (1.0, DVec2::ZERO),
        };
        Self { drag: drag(Button::Left), pan: pan + pinch_pan, zoom, center }
    }
}
