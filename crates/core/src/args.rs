//! Traits that let calls accept numbers, points, rotations and transforms of many types.

use glam::{DQuat, DVec2, DVec3, IVec2, Quat, UVec2, Vec2, Vec3, Vec3A};

/// A primitive number, such as `2`, `2.0` or `2.0f32`, or a reference to one.
pub trait Scalar: Copy + Send + Sync {
    /// Whether `f32` represents every value of this type exactly.
    const SINGLE: bool;
    /// Whether this is an integer type. A grid of integers is treated as categorical data.
    #[doc(hidden)]
    const INTEGER: bool = false;

    /// Converts the number to `f64`.
    fn to_f64(self) -> f64;
}

macro_rules! scalars {
    ($($number:ty: $single:literal),*) => {$(
        impl Scalar for $number {
            const SINGLE: bool = $single;
            const INTEGER: bool = 0.5 as $number == 0 as $number;

            #[inline]
            fn to_f64(self) -> f64 {
                self as f64
            }
        }
    )*};
}
scalars!(f32: true, i8: true, u8: true, i16: true, u16: true);
scalars!(f64: false, i32: false, u32: false, i64: false, u64: false, isize: false, usize: false);

impl<T: Scalar> Scalar for &T {
    const INTEGER: bool = T::INTEGER;
    const SINGLE: bool = T::SINGLE;

    #[inline]
    fn to_f64(self) -> f64 {
        T::to_f64(*self)
    }
}

/// A position or a vector in `N` dimensions: an array, a tuple or a glam vector, or a reference
/// to one.
pub trait Point<const N: usize>: Copy + Send + Sync {
    /// Whether `f32` represents every coordinate of this type exactly.
    const SINGLE: bool;

    /// Returns the coordinates as `f64`.
    fn coordinates(self) -> [f64; N];
}

impl<P: Point<N>, const N: usize> Point<N> for &P {
    const SINGLE: bool = P::SINGLE;

    #[inline]
    fn coordinates(self) -> [f64; N] {
        P::coordinates(*self)
    }
}

impl<T: Scalar, const N: usize> Point<N> for [T; N] {
    const SINGLE: bool = T::SINGLE;

    #[inline]
    fn coordinates(self) -> [f64; N] {
        std::array::from_fn(|axis| self[axis].to_f64())
    }
}

impl<X: Scalar, Y: Scalar> Point<2> for (X, Y) {
    const SINGLE: bool = X::SINGLE && Y::SINGLE;

    #[inline]
    fn coordinates(self) -> [f64; 2] {
        [self.0.to_f64(), self.1.to_f64()]
    }
}

impl<X: Scalar, Y: Scalar, Z: Scalar> Point<3> for (X, Y, Z) {
    const SINGLE: bool = X::SINGLE && Y::SINGLE && Z::SINGLE;

    #[inline]
    fn coordinates(self) -> [f64; 3] {
        [self.0.to_f64(), self.1.to_f64(), self.2.to_f64()]
    }
}

macro_rules! vectors {
    ($($vector:ty: [$number:ty; $n:literal]),*) => {$(
        impl Point<$n> for $vector {
            const SINGLE: bool = <$number as Scalar>::SINGLE;

            #[inline]
            fn coordinates(self) -> [f64; $n] {
                self.to_array().coordinates()
            }
        }
    )*};
}
vectors!(Vec2: [f32; 2], DVec2: [f64; 2], IVec2: [i32; 2], UVec2: [u32; 2]);
vectors!(Vec3: [f32; 3], Vec3A: [f32; 3], DVec3: [f64; 3]);

/// Converts any 2D [`Point`] to a vector.
#[inline]
pub fn xy(point: impl Point<2>) -> DVec2 {
    point.coordinates().into()
}

/// Converts any 3D [`Point`] to a vector.
#[inline]
pub fn xyz(point: impl Point<3>) -> DVec3 {
    point.coordinates().into()
}

/// Converts a 2D or 3D [`Point`] to a 3D vector. A 2D point gets z = 0.
#[inline]
pub fn extend_to_3d<const N: usize>(point: impl Point<N>) -> DVec3 {
    let coordinates = point.coordinates();
    DVec3::from_array(std::array::from_fn(|axis| coordinates.get(axis).copied().unwrap_or(0.0)))
}

/// A 3D rotation: a glam quaternion, or `[x, y, z, w]`. It need not be of unit length.
pub trait Quaternion: Copy {
    /// Converts the rotation to a quaternion, without normalising it.
    fn to_quat(self) -> DQuat;
}

impl Quaternion for DQuat {
    #[inline]
    fn to_quat(self) -> DQuat {
        self
    }
}

impl Quaternion for Quat {
    #[inline]
    fn to_quat(self) -> DQuat {
        self.as_dquat()
    }
}

impl<T: Scalar> Quaternion for [T; 4] {
    #[inline]
    fn to_quat(self) -> DQuat {
        DQuat::from_array(self.coordinates())
    }
}

/// A 3D transform: one of glam's affine or 4x4 matrices.
pub trait Transform3: Copy + Send + Sync {
    /// Converts the transform to an `f64` affine matrix.
    fn to_affine(self) -> glam::DAffine3;
}

macro_rules! transforms {
    ($($matrix:ty: $convert:expr),*) => {$(
        impl Transform3 for $matrix {
            #[inline]
            fn to_affine(self) -> glam::DAffine3 {
                $convert(self)
            }
        }
    )*};
}
transforms!(
    glam::DAffine3: std::convert::identity,
    glam::DMat4: glam::DAffine3::from_mat4,
    glam::Mat4: |matrix: Self| matrix.as_dmat4().to_affine(),
    glam::Affine3A: |matrix| glam::Mat4::from(matrix).to_affine()
);

/// A length, such as a width or a radius, with its unit. A plain number converts to pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// Logical pixels. A camera's zoom does not affect the length, but `Canvas::scale` does.
    Pixels(f64),
    /// The same units as the coordinates, so the length grows as the camera zooms in.
    World(f64),
}

impl<T: Scalar> From<T> for Size {
    #[inline]
    fn from(pixels: T) -> Self {
        Self::Pixels(pixels.to_f64())
    }
}

/// An item of a mesh's array of points: a whole [`Point`], or one float of a flat array.
pub trait Coordinates<const N: usize>: Sized {
    #[doc(hidden)]
    type Point: Point<N>;

    /// Returns the points, and how many numbers are left over.
    #[doc(hidden)]
    fn points(items: &[Self]) -> (&[Self::Point], usize);
}

impl<P: Point<N>, const N: usize> Coordinates<N> for P {
    type Point = P;

    fn points(items: &[P]) -> (&[P], usize) {
        (items, 0)
    }
}

macro_rules! flat {
    ($($float:ty)*) => {$(
        impl<const N: usize> Coordinates<N> for $float {
            type Point = [$float; N];

            fn points(items: &[Self]) -> (&[[Self; N]], usize) {
                (items.as_chunks().0, items.len() % N)
            }
        }
    )*};
}
flat!(f32 f64);
