//! Values for a user's uniforms.

use crate::list::Uniform;
use crate::{Color, Layer, Scalar, Texture};
use glam::{DAffine3, DMat3, DMat4, DVec2, DVec3, DVec4, Mat2, Mat3, Mat4, Vec2, Vec3, Vec4};

/// A value for [`uniform`](crate::ShadedCall::uniform): a number, `bool`, glam vector or matrix,
/// array of two to four numbers, [`Color`] or `&`[`Texture`]. A slice of floats, vectors, matrices
/// or arrays sets a uniform array.
pub trait UniformValue {
    /// Converts the value to a [`Uniform`], appending any numeric data to `floats`.
    #[doc(hidden)]
    fn store(self, floats: &mut Vec<f32>) -> Uniform;
}

macro_rules! numbers {
    ($($value:ty: $to_array:expr),* $(,)?) => {$(
        impl UniformValue for $value {
            fn store(self, floats: &mut Vec<f32>) -> Uniform {
                (&[self][..]).store(floats)
            }
        }

        impl UniformValue for &[$value] {
            fn store(self, floats: &mut Vec<f32>) -> Uniform {
                let start = floats.len();
                floats.extend(self.iter().flat_map($to_array).map(|number| number.to_f64() as f32));
                let components = (floats.len() - start) / self.len().max(1);
                Uniform::Numbers { floats: start..floats.len(), components }
            }
        }
    )*};
}
numbers!(
    f32: |number| [*number], f64: |number| [*number],
    [f32; 2]: |array| *array, [f32; 3]: |array| *array, [f32; 4]: |array| *array,
    [f64; 2]: |array| *array, [f64; 3]: |array| *array, [f64; 4]: |array| *array,
    [i32; 2]: |array| *array, [i32; 3]: |array| *array, [i32; 4]: |array| *array,
    Vec2: Vec2::to_array, Vec3: Vec3::to_array, Vec4: Vec4::to_array,
    DVec2: DVec2::to_array, DVec3: DVec3::to_array, DVec4: DVec4::to_array,
    Mat2: Mat2::to_cols_array, Mat3: Mat3::to_cols_array, Mat4: Mat4::to_cols_array,
    DMat3: DMat3::to_cols_array, DMat4: DMat4::to_cols_array,
    DAffine3: |affine| DMat4::from(*affine).to_cols_array(),
);

macro_rules! others {
    ($($value:ty: $convert:expr),* $(,)?) => {$(
        impl UniformValue for $value {
            fn store(self, _: &mut Vec<f32>) -> Uniform {
                $convert(self)
            }
        }
    )*};
}
others!(
    i32: Uniform::Integer,
    bool: |truth: bool| Uniform::Integer(truth.into()),
    Color: Uniform::Color,
    &Texture: |texture: &Texture| Uniform::Texture(texture.into()),
    &Layer: |layer: &Texture| Uniform::Texture(layer.into()),
);
