//! Adaptive ray casting. A software renderer's time goes in samples, and a volume's picture is
//! mostly smooth. So one ray is first cast for every four pixels. A pixel then interpolates those,
//! unless they curve or change too much around it: see `coarse_color` in `volume.glsl`.

use glisk_paint::Filter;
use glisk_paint::list::{SceneDraw, TransferFunction, VolumeDraw};

/// The pixels along each side of a coarse ray's square.
pub const SPACING: f64 = 2.0;
/// The most entries of the transfer function by which a feature between rays may differ from them.
const MAX_HIDDEN_ENTRIES: f64 = 24.0;

/// Whether coarse rays would meet every feature of `volume`, whose voxels have that
/// [`prominence`](glisk_prepare::volume::prominence).
pub fn miss_nothing(scene: &SceneDraw, volume: &VolumeDraw, prominence: f32) -> bool {
    let axes = volume.placement.matrix3;
    let side = axes.x_axis.length().min(axes.y_axis.length()).min(axes.z_axis.length());
    let cell_pixels = side / scene.pixel_size(volume.depth()[1] as f32);
    let share = match volume.mapping.log {
        true => 1.0,
        false => (f64::from(prominence) * volume.mapping.gain.abs()).min(1.0),
    };
    // A smooth peak falls with the square of the distance from it.
    let hidden = share * TransferFunction::ENTRIES as f64 / (cell_pixels * cell_pixels);
    volume.filter == Filter::Linear && cell_pixels >= 1.0 && hidden <= MAX_HIDDEN_ENTRIES
}
