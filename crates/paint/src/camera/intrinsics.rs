//! Cameras as computer vision describes them, in OpenCV's conventions: the centre of the top left
//! pixel is (0, 0), and the camera looks along its own +z, with x to the right and y down.

use super::{Camera, Projection};
use crate::{Error, Point, Rect, Result, Transform3, xy, xyz};
use glam::{DAffine3, DVec2, DVec3, dvec2, dvec3};

impl Camera {
    /// Creates a camera from its intrinsic matrix, `[[fx, 0, cx], [0, fy, cy], [0, 0, 1]]`, for
    /// pictures of `size` pixels. It is at the origin and looks along +z, with y down, until
    /// [`look_at`](Self::look_at) or [`with_pose`](Self::with_pose) places it.
    ///
    /// Returns an error if the matrix is of another form.
    ///
    /// ```
    /// # use glisk_paint::*;
    /// let matrix = [[512.0, 0.0, 319.5], [0.0, 512.0, 255.5], [0.0, 0.0, 1.0]];
    /// let camera = Camera::from_intrinsics(matrix, [640, 512])?.look_at([0, 1, 3], [0, 0, 0]);
    /// assert_eq!(camera.intrinsics([640, 512])?, matrix);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn from_intrinsics(matrix: [[f64; 3]; 3], size: impl Point<2>) -> Result<Self> {
        let [[fx, 0.0, cx], [0.0, fy, cy], [0.0, 0.0, 1.0]] = matrix else {
            let expected = "expected [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]";
            return Err(Error::argument("intrinsics", format!("{expected}, got {matrix:?}")));
        };
        let (focal, center) = (dvec2(fx, fy) / xy(size), (dvec2(cx, cy) + 0.5) / xy(size));
        let camera = Self { projection: Projection::Pinhole { focal, center }, ..Self::default() };
        camera.validate().map(|()| camera.with_pose(DAffine3::IDENTITY))
    }

    /// Returns the intrinsic matrix for a canvas of `canvas_size` pixels, as
    /// [`from_intrinsics`](Self::from_intrinsics) takes it. An orthographic camera has none, and
    /// gives an error.
    pub fn intrinsics(&self, canvas_size: impl Point<2>) -> Result<[[f64; 3]; 3]> {
        let viewport = self.viewport.unwrap_or(Rect::between([0, 0], canvas_size));
        let frustum = self.frustum(viewport.size());
        let center = frustum.project(DVec3::NEG_Z, viewport).filter(|_| frustum.perspective);
        let problem = "only a perspective camera on a canvas of some size has any";
        let center = center.ok_or_else(|| Error::argument("intrinsics", problem))? - 0.5;
        let DVec2 { x: fx, y: fy } = viewport.size() / (2.0 * frustum.half_size);
        Ok([[fx, 0.0, center.x], [0.0, fy, center.y], [0.0, 0.0, 1.0]])
    }

    /// Moves the camera to `eye` and turns it to `target`, with y up.
    pub fn look_at(self, eye: impl Point<3>, target: impl Point<3>) -> Self {
        Self { eye: xyz(eye), target: xyz(target), up: Self::perspective(eye, target).up, ..self }
    }

    /// Places the camera by the transform from its own coordinates to the world. In those it looks
    /// along +z, with x to the right and y down.
    pub fn with_pose(self, pose: impl Transform3) -> Self {
        let DAffine3 { matrix3, translation: eye } = pose.to_affine();
        Self { eye, target: eye + matrix3.z_axis, up: -matrix3.y_axis, ..self }
    }

    /// Returns the transform that [`with_pose`](Self::with_pose) takes. Its inverse is the extrinsic
    /// matrix.
    pub fn pose(&self) -> DAffine3 {
        self.view().inverse() * DAffine3::from_scale(dvec3(1.0, -1.0, -1.0))
    }
}
