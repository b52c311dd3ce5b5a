//! Pictures on the canvas.

use super::PyCanvas;
use crate::convert::{
    Colors, Convert, Keywords, Object, Rows, Values, apply, args, either, options, parse,
};
use glisk::{Color, Filter, Rect, Texture, glam::DVec2};
use pyo3::prelude::*;

options! {
    struct Picture { source: Rect, tint: Color, interpolation: Filter }
}
options! {
    struct Placing { rotation: f64, flip_x: bool, flip_y: bool }
}
options! {
    struct Each<'py> { size: DVec2, scales: Values<'py>, rotations: Values<'py>, tints: Colors<'py> }
}

#[pymethods]
impl PyCanvas {
    /// Draws a Texture, Layer, Offscreen or array of pixels over `rect`. Given only a corner
    /// (x, y), it keeps its own size. Arrays upload at each call: keep a Texture if one does not
    /// change.
    ///
    /// Options: source (a rectangle of its pixels), tint, interpolation ("linear", "nearest"),
    /// rotation (radians about its middle), flip_x and flip_y.
    #[pyo3(signature = (texture, rect, **options))]
    fn image(&self, texture: &Object, rect: &Object, options: Option<&Keywords>) -> PyResult<()> {
        let (picture, placing): (Picture, Placing) = parse("image", options)?;
        args!(texture: Texture);
        let rect = if rect.len().is_ok_and(|length| length == 2) {
            let size = picture.source.map_or(glisk::xy(texture.size()), Rect::size);
            let corner = DVec2::convert(rect, "rect")?;
            Rect::between(corner, corner + size)
        } else {
            Rect::convert(rect, "rect")?
        };
        self.draw(|canvas| {
            let mut call = canvas.image(&texture, rect);
            apply!(call, picture; source, tint);
            apply!(call, placing; rotation);
            picture.interpolation.map(|filter| call.filter(filter));
            call.flip(placing.flip_x == Some(true), placing.flip_y == Some(true));
        })
    }

    /// Draws `texture` centred on each of `centers`, of shape (n, 2).
    ///
    /// Options: size (of one sprite), source, tint and interpolation; and scales, rotations and
    /// tints, which have an entry for each sprite.
    #[pyo3(signature = (texture, centers, **options))]
    fn sprites(
        &self,
        texture: &Object,
        centers: &Object,
        options: Option<&Keywords>,
    ) -> PyResult<()> {
        let (picture, each): (Picture, Each) = parse("sprites", options)?;
        args!(texture: Texture, centers: Rows<2>);
        self.draw(|canvas| {
            either!(centers.get(), centers => {
                let mut call = canvas.sprites(&texture, centers);
                apply!(call, picture; source, tint);
                apply!(call, each; size);
                picture.interpolation.map(|filter| call.filter(filter));
                each.scales.as_ref().map(|all| either!(all.get(), all => call.scales(all)));
                each.rotations.as_ref().map(|all| either!(all.get(), all => call.rotations(all)));
                each.tints.as_ref().map(|tints| call.tints(tints.get()));
            })
        })
    }
}
