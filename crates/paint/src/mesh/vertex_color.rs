//! The forms in which a mesh takes its vertices' colours.

use crate::Color;
use glam::{Vec3, Vec4};

/// An item of a mesh's array of colours: a [`Color`], an sRGB colour of three or four floats from 0
/// to 1, or one float of a flat array of those.
pub trait VertexColor: Sized {
    /// Returns `None` for a flat array that does not have three or four numbers for each vertex.
    #[doc(hidden)]
    fn to_colors(items: &[Self], vertices: usize) -> Option<Vec<Color>>;
}

impl VertexColor for Color {
    fn to_colors(items: &[Self], _: usize) -> Option<Vec<Color>> {
        Some(items.to_vec())
    }
}

fn from_channels<T: crate::Scalar>(channels: &[T]) -> Color {
    let [r, g, b, a] =
        std::array::from_fn(|at| channels.get(at).map_or(1.0, |it| it.to_f64() as f32));
    Color::from_floats(r, g, b, a)
}

macro_rules! floats {
    ($($whole:ty),*; $($flat:ty),*) => {
        $(impl VertexColor for $whole {
            fn to_colors(items: &[Self], _: usize) -> Option<Vec<Color>> {
                Some(items.iter().map(|color| from_channels(&color.as_ref()[..])).collect())
            }
        })*
        $(impl VertexColor for $flat {
            fn to_colors(items: &[Self], vertices: usize) -> Option<Vec<Color>> {
                let channels = [3, 4].into_iter().find(|count| count * vertices == items.len())?;
                Some(items.chunks(channels).map(from_channels).collect())
            }
        })*
    };
}
floats!([f32; 3], [f32; 4], [f64; 3], [f64; 4], Vec3, Vec4; f32, f64);
