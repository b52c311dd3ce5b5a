//! A camera that circles a point, steered by mouse or touch.

use super::{Camera, Gesture, Projection, Span, Subject};
use crate::{Input, Key, Point, Rect, Scalar, xyz};
use glam::{DQuat, DVec2, DVec3};
use std::f64::consts::{FRAC_PI_2, PI};

/// Circles a target. Dragging turns it; the wheel or a pinch zooms; and the right or middle button,
/// Shift with a drag, or two fingers pan.
///
/// ```
/// # use glisk_paint::*;
/// # let (mut canvas, input) = (Canvas::new([320.0, 240.0], 1.0), Input::default());
/// let mut orbit = Orbit::new([0, 0, 0], 5);
/// // Each frame:
/// orbit.update(&input);
/// canvas.scene(orbit.camera()).sphere([0, 0, 0], 1).color(Color::TOMATO);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The point in the middle of the view.
    pub target: DVec3,
    /// From the eye to the target.
    pub distance: f64,
    /// Radians round `up`. At 0 the eye is on +z, or on -y if z is up.
    pub yaw: f64,
    /// Radians above the horizon.
    pub pitch: f64,
    /// The world's up.
    pub up: DVec3,
    /// The angle of view across the viewport's shorter side, in radians.
    pub fov: f64,
    /// Shows the target's surroundings at the same size, with no perspective.
    pub orthographic: bool,
    /// The part of the canvas that it draws in and takes input from; all of it if `None`.
    pub viewport: Option<Rect>,
}

impl Orbit {
    /// A three-quarter view of `target`.
    pub fn new(target: impl Point<3>, distance: impl Scalar) -> Self {
        Self {
            target: xyz(target),
            distance: distance.to_f64(),
            yaw: 30f64.to_radians(),
            pitch: 20f64.to_radians(),
            up: DVec3::Y,
            fov: 35f64.to_radians(),
            orthographic: false,
            viewport: None,
        }
    }

    /// Sees all of `subject` from whichever side, standing upright.
    pub fn framing(subject: impl Into<Subject>) -> Self {
        let subject = subject.into();
        let mut orbit = Self { up: subject.up, ..Self::new(DVec3::ZERO, 1.0) };
        orbit.frame(subject);
        orbit
    }

    /// Moves to see all of `subject`, and keeps its direction and its up.
    pub fn frame(&mut self, subject: impl Into<Subject>) {
        let Subject { center, radius, .. } = subject.into();
        let radius = if radius > 0.0 { radius } else { 1.0 };
        (self.target, self.distance) = (center, radius / (self.fov / 2.0).sin());
    }

    /// Follows this frame's dragging, wheel and pinch.
    pub fn update(&mut self, input: &Input) {
        let viewport = self.viewport.unwrap_or(Rect { min: DVec2::ZERO, max: input.size() });
        let Gesture { mut drag, mut pan, zoom, .. } = Gesture::read(input, viewport);
        if input.down(Key::Shift) {
            pan += std::mem::take(&mut drag);
        }
        let side = viewport.size().min_element().max(1.0);
        self.yaw -= drag.x / side * PI;
        self.pitch = (self.pitch + drag.y / side * PI).clamp(-FRAC_PI_2, FRAC_PI_2);
        let shift = pan / side * self.extent();
        self.target += self.orientation() * DVec3::new(-shift.x, shift.y, 0.0);
        let least = (self.target.length() * 1e-13).max(1e-15);
        self.distance = (self.distance / zoom).max(least).min(1e18);
    }

    /// The camera for this frame.
    pub fn camera(&self) -> Camera {
        // Exactly overhead, up would lie along the line of sight.
        let pitch = self.pitch.clamp(1e-6 - FRAC_PI_2, FRAC_PI_2 - 1e-6);
        let eye = self.target + Self { pitch, ..*self }.orientation() * DVec3::Z * self.distance;
        let projection = match self.orthographic {
            true => Projection::Orthographic(self.extent()),
            false => Projection::Perspective(self.fov),
        };
        let Self { target, up, viewport, .. } = *self;
        Camera { eye, target, up, projection, span: Span::Shorter, depth: None, viewport }
    }

    /// The world units across the shorter side, at the target.
    fn extent(&self) -> f64 {
        2.0 * self.distance * (self.fov / 2.0).tan()
    }

    fn orientation(&self) -> DQuat {
        DQuat::from_rotation_arc(DVec3::Y, self.up.normalize_or(DVec3::Y))
            * DQuat::from_rotation_y(self.yaw)
            * DQuat::from_rotation_x(-self.pitch)
    }
}
