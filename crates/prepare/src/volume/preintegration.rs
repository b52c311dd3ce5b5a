//! Pre-integrated transfer functions. A step of a ray passes through all the values between those
//! at its ends, so a narrow peak of opacity is neither missed nor turned into rings.

use glam::{DVec3, DVec4, Vec4};
use glisk_paint::list::TransferFunction;

const ENTRIES: usize = TransferFunction::ENTRIES;
/// An opacity of 1 would be infinitely dense.
const MIN_TRANSMITTANCE: f64 = 1e-6;

/// Returns a square table. For a step from one entry to another, it holds the mean colour and the
/// mean extinction: how often light is halved in the thickness that the opacities are for.
pub fn preintegrate(transfer: &TransferFunction) -> Vec<[f32; 4]> {
    let color = |entry: usize| Vec4::from(transfer.colors[entry].to_floats()).truncate().as_dvec3();
    let mut sums = [DVec4::ZERO; ENTRIES + 1];
    for (entry, &opacity) in transfer.opacities.iter().enumerate() {
        let extinction = -(1.0 - f64::from(opacity)).max(MIN_TRANSMITTANCE).log2();
        sums[entry + 1] = sums[entry] + color(entry).extend(1.0) * extinction;
    }
    let step = |index: usize| {
        let (from, to) = (index / ENTRIES, index % ENTRIES);
        let sum = sums[from.max(to) + 1] - sums[from.min(to)];
        let mean: DVec3 = if sum.w > 0.0 { sum.truncate() / sum.w } else { color(to) };
        mean.extend(sum.w / (from.abs_diff(to) + 1) as f64).as_vec4().to_array()
    };
    (0..ENTRIES * ENTRIES).map(step).collect()
}
