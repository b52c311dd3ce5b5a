//! Numbers that GLSL shares with Rust. Built-in programs get them as `#define`s.

use crate::compat::{fixed_point, pseudo_instancing};
use crate::samples;
use glisk_paint::list::{
    EnvironmentMap, FieldDraw, NAN_VALUE, SNAP_CLEARANCE, TransferFunction, VolumeDraw,
};
use glisk_prepare::{AtlasPage, Kind, Patch, PreparedPolyline, RecordBlend, limits};

/// The depth range is divided into this many steps for unions. A 16-bit buffer tells them apart.
const UNION_DEPTH_STEPS: usize = 1 << 14;
/// Each union has its own range of steps: two for each level of coverage.
pub const DEPTH_STEPS_PER_UNION: usize = 128;
const _: () = assert!((limits::UNIONS_PER_BATCH + 1) * DEPTH_STEPS_PER_UNION < UNION_DEPTH_STEPS);

/// Added to each pixel's alpha, from 0 to 255, when pixels are averaged by it. This keeps the colour
/// of fully transparent regions.
pub const TRANSPARENT_WEIGHT: f32 = 0.01;

/// The index of each of a material's texture maps.
pub mod map_slot {
    pub const BASE_COLOR: usize = glisk_paint::list::MaterialParams::BASE_COLOR_MAP;
    pub const EMISSION: usize = 1;
    pub const NORMAL: usize = 2;
    pub const OCCLUSION: usize = 3;
    pub const METALLIC_ROUGHNESS: usize = 4;
    pub const TRANSMISSION: usize = 5;
    pub const COUNT: usize = 6;
}

/// A `#define` line for each constant.
pub(super) fn defines() -> String {
    let integers = [
        ("JOINTS", limits::JOINTS_PER_PARTITION),
        ("COPIES", pseudo_instancing::COPIES),
        ("SAMPLES", samples::COUNT),
        ("BRICK_SIDE", glisk_prepare::volume::BRICK_SIDE),
        ("TRANSFER_ENTRIES", TransferFunction::ENTRIES),
        ("MAX_CLIP_PLANES", VolumeDraw::MAX_CLIP_PLANES),
        ("MAPS", map_slot::COUNT),
        ("BASE_COLOR_SLOT", map_slot::BASE_COLOR),
        ("EMISSION_SLOT", map_slot::EMISSION),
        ("NORMAL_SLOT", map_slot::NORMAL),
        ("OCCLUSION_SLOT", map_slot::OCCLUSION),
        ("METALLIC_ROUGHNESS_SLOT", map_slot::METALLIC_ROUGHNESS),
        ("TRANSMISSION_SLOT", map_slot::TRANSMISSION),
    ];
    let floats = [
        ("ATLAS_SIZE", AtlasPage::SIZE as f32),
        ("FIXED_POINT_ONE", fixed_point::ONE as f32),
        ("TRANSPARENT_WEIGHT", TRANSPARENT_WEIGHT / 255.0),
        ("ENVIRONMENT_TILE", EnvironmentMap::TILE as f32),
        ("ENVIRONMENT_LEVELS", EnvironmentMap::LEVELS as f32),
        ("ENVIRONMENT_MIN_EXPONENT", EnvironmentMap::EXPONENTS[0]),
        ("ENVIRONMENT_MAX_EXPONENT", EnvironmentMap::EXPONENTS[1]),
        ("SNAP_CLEARANCE", SNAP_CLEARANCE as f32),
        ("UNION_DEPTH_STEPS", UNION_DEPTH_STEPS as f32),
        ("DEPTH_STEPS_PER_UNION", DEPTH_STEPS_PER_UNION as f32),
        ("MAX_UNION_COVERAGE", (DEPTH_STEPS_PER_UNION / 2 - 1) as f32),
        // Each threshold lies midway between a sentinel and the values above it.
        ("GAP_THRESHOLD", (FieldDraw::NAN - FieldDraw::LIMIT) / 2.0),
        ("MASK_THRESHOLD", (FieldDraw::NAN + FieldDraw::MASKED) / 2.0),
        ("NAN_THRESHOLD", NAN_VALUE / 2.0),
        ("POLYLINE_BREAK", PreparedPolyline::GAP.x / 2.0),
    ];
    // Attributes are floats, so these are too.
    let variants = [
        ("KIND_DISC", Kind::Disc as u8),
        ("KIND_PARALLELOGRAM", Kind::Parallelogram as u8),
        ("KIND_LINE", Kind::Line as u8),
        ("KIND_ROUNDED_RECT", Kind::RoundedRect as u8),
        ("KIND_ELLIPSE", Kind::Ellipse as u8),
        ("KIND_TRIANGLE", Kind::Triangle as u8),
        ("KIND_SECTOR", Kind::Sector as u8),
        ("KIND_GLYPH", Kind::Glyph as u8),
        ("KIND_IMAGE", Kind::Image as u8),
        ("KIND_PATCH", Kind::Patch as u8),
        ("KIND_MASK", Kind::Mask as u8),
        ("PATCH_END", Patch::End as u8),
        ("PATCH_WEDGE", Patch::Wedge as u8),
        ("PATCH_SOLID", Patch::Solid as u8),
        ("PATCH_FRINGE", Patch::Fringe as u8),
        ("PATCH_NOTCH", Patch::Notch as u8),
        ("BLEND_ADD", RecordBlend::Add as u8),
        ("BLEND_DEPTH_ONLY", RecordBlend::DepthOnly as u8),
    ];
    let variants = variants.map(|(name, value)| format!("#define {name} {value}.0\n"));
    let integers = integers.map(|(name, value)| format!("#define {name} {value}\n"));
    let floats = floats.map(|(name, value)| format!("#define {name} ({value:e})\n"));
    integers.concat() + &floats.concat() + &variants.concat()
}
