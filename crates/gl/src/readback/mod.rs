//! Copies the picture from its tiles to the CPU's memory: top row first, with straight alpha.

mod ids;
mod pending;

pub use ids::DepthAndIds;
pub use pending::{PendingPicture, PendingReads};

use crate::destination::Tile;
use crate::device::Device;
use glisk_core::parallel;
use glisk_paint::Color;

/// Sets `pixels` to a picture that is `width` wide. `staging` is scratch memory.
pub fn read(
    device: &mut Device,
    tiles: &[Tile],
    width: usize,
    is_opaque: bool,
    staging: &mut Vec<u8>,
    pixels: &mut [Color],
) {
    for Tile { destination: tile, .. } in tiles {
        device.bind_framebuffer(tile.framebuffer, tile.size);
        let [left, top] = tile.area.min.to_array().map(|edge| edge as usize);
        let [tile_width, tile_height] = tile.size.map(|side| side as usize);
        // The tile's first rows are below the picture if it overhangs.
        let rows = tile_height.min(pixels.len() / width - top);
        let (first, band) = (tile_height - rows, &mut pixels[top * width..][..rows * width]);
        if tile_width == width {
            read_rows(device, width, first, is_opaque, band);
            continue;
        }
        staging.resize(rows * tile_width * size_of::<Color>(), 0);
        let staged = bytemuck::cast_slice_mut(staging);
        read_rows(device, tile_width, first, is_opaque, staged);
        let columns = tile_width.min(width - left);
        for (row, staged) in band.chunks_mut(width).zip(staged.chunks(tile_width)) {
            row[left..][..columns].copy_from_slice(&staged[..columns]);
        }
    }
}

/// Fills `pixels` from the bound framebuffer, whose row `first` becomes the last.
fn read_rows(
    device: &mut Device,
    width: usize,
    first: usize,
    is_opaque: bool,
    pixels: &mut [Color],
) {
    let is_flipped =
        device.read_rows_reversed(width as u32, first, bytemuck::cast_slice_mut(pixels));
    if is_flipped && is_opaque {
        return;
    }
    let length = parallel::band_length(pixels, width);
    if is_flipped {
        return parallel::for_each(pixels.chunks_mut(length), straighten);
    }
    let half = pixels.len() / width / 2 * width;
    let (top, rest) = pixels.split_at_mut(half);
    let (middle, bottom) = rest.split_at_mut(rest.len() - half);
    straighten(middle);
    parallel::for_each(top.chunks_mut(length).zip(bottom.rchunks_mut(length)), |(top, bottom)| {
        for (upper, lower) in top.chunks_mut(width).zip(bottom.rchunks_mut(width)) {
            upper.swap_with_slice(lower);
            straighten(upper);
            straighten(lower);
        }
    });
}

/// Converts premultiplied alpha to straight.
fn straighten(pixels: &mut [Color]) {
    if !Color::are_opaque(pixels) {
        pixels.iter_mut().for_each(|pixel| *pixel = unpremultiply(*pixel));
    }
}

/// Additive drawing can leave more colour than alpha. Alpha is raised just enough to keep it.
fn unpremultiply(pixel: Color) -> Color {
    let alpha = pixel.a.max(pixel.r).max(pixel.g).max(pixel.b);
    if alpha == 0 || alpha == 255 {
        return Color { a: alpha, ..pixel };
    }
    let divide =
        |channel: u8| ((u32::from(channel) * 255 + u32::from(alpha) / 2) / u32::from(alpha)) as u8;
    Color::rgba(divide(pixel.r), divide(pixel.g), divide(pixel.b), alpha)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::{PixelRect, TargetDescriptor, tests::at_every_level};

    #[test]
    fn rows_come_top_first_and_straight_with_or_without_the_drivers_help() {
        at_every_level(|device| {
            let [width, height] = [600, 1001];
            device.create_target(TargetDescriptor::with_size([width, height])).unwrap();
            let alpha = |y: u32| (y * 7 % 255 + 1) as u8;
            for y in 0..height {
                device.set_scissor(PixelRect { x: 0, y: y as i32, width: width as i32, height: 1 });
                let alpha = f32::from(alpha(y)) / 255.0;
                device.clear(Some([alpha, 0.0, 0.0, alpha]), false);
            }
            for (reverse_rows, first) in
                [(device.capabilities.reverse_rows, 0), (None, 0), (None, 1)]
            {
                device.capabilities.reverse_rows = reverse_rows;
                let mut pixels = vec![Color::WHITE; (width * (height - first)) as usize];
                read_rows(device, width as usize, first as usize, false, &mut pixels);
                for (row, y) in pixels.chunks(width as usize).zip((0..height).rev()) {
                    assert!(row.iter().all(|&it| it == Color::rgba(255, 0, 0, alpha(y))), "{y}");
                }
            }
        });
    }
}
