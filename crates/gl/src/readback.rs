//! Reads a picture back from its surfaces.

use crate::device::Device;
use crate::surface::Surface;
use glisk_paint::{Color, Image, Result};

/// Rows are read a band at a time, so that turning them over finds them in the cache.
const BAND_BYTES: usize = 1 << 20;

pub fn read(
    device: &mut Device,
    surfaces: impl Iterator<Item = Surface>,
    size: [u32; 2],
    band: &mut Vec<u8>,
    image: &mut Image,
) -> Result<()> {
    let [width, height] = size.map(|side| side as usize);
    if image.size() != size {
        *image = Image::new(size, vec![0; width * height * 4])?;
    }
    for surface in surfaces {
        device.bind_target(surface.framebuffer, surface.size);
        let ([left, bottom], row_bytes) = (
            [surface.area.min.x, surface.area.max.y].map(|edge| edge as usize),
            surface.size[0] as usize * 4,
        );
        let (rows, columns) =
            (surface.size[1] as usize, (surface.size[0] as usize).min(width - left));
        // Each read makes a GPU stop and wait, which costs more than the cache saves.
        let band_rows = if device.info.software { (BAND_BYTES / row_bytes).max(1) } else { rows };
        for first in (bottom.saturating_sub(height)..rows).step_by(band_rows) {
            band.resize(band_rows.min(rows - first) * row_bytes, 0);
            device.read_rows(surface.size[0], first, band);
            for (number, row) in band.chunks_exact(row_bytes).enumerate() {
                let into = &mut image.pixels_mut()[(bottom - 1 - first - number) * width + left..]
                    [..columns];
                into.copy_from_slice(&bytemuck::cast_slice(row)[..columns]);
                if bytemuck::cast_slice::<_, [u8; 4]>(into)
                    .iter()
                    .fold(!0, |all, pixel| all & u32::from_le_bytes(*pixel))
                    >> 24
                    != 255
                {
                    into.iter_mut().for_each(|pixel| *pixel = straight(*pixel));
                }
            }
        }
    }
    Ok(())
}

/// Light that was added where nothing covered gets just enough alpha to be kept.
fn straight(pixel: Color) -> Color {
    let alpha = pixel.a.max(pixel.r).max(pixel.g).max(pixel.b);
    if alpha == 0 || alpha == 255 {
        return Color { a: alpha, ..pixel };
    }
    let divide =
        |channel: u8| ((u32::from(channel) * 255 + u32::from(alpha) / 2) / u32::from(alpha)) as u8;
    Color::rgba(divide(pixel.r), divide(pixel.g), divide(pixel.b), alpha)
}
