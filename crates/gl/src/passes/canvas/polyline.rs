//! Long polylines. Each segment is a quad, which reads four consecutive vertices from one array.

use crate::device::{Attribute, Component, Depth, PipelineState, PrimitiveMode, Source, Stream};
use crate::passes::Painter;
use crate::shaders::{Family, Feature, Uniform, Variant, location};
use glam::Vec2;
use glisk_paint::list::StrokeStyle;
use glisk_paint::{Cap, Join, Result};
use glisk_prepare::{PATH_TOLERANCE, PreparedPolyline};

const VERTEX: usize = size_of::<Vec2>();
const ATTRIBUTES: [Attribute; 4] = [
    Attribute::new(location::PREVIOUS_VERTEX, 2, Component::Float, 0),
    Attribute::new(location::MARK_START, 2, Component::Float, VERTEX),
    Attribute::new(location::MARK_END, 2, Component::Float, 2 * VERTEX),
    Attribute::new(location::NEXT_VERTEX, 2, Component::Float, 3 * VERTEX),
];

impl Painter<'_> {
    /// `inline` is what the polyline's array refers to, if it is a small one.
    pub(in crate::passes) fn draw_polyline(
        &mut self,
        line: &PreparedPolyline,
        inline: &[f32],
    ) -> Result<()> {
        let (StrokeStyle { width, join, cap, .. }, floats) =
            (line.style, line.vertices.floats(inline));
        let union = line.union && self.device.capabilities.fragment_depth;
        self.use_variant(
            Variant::new(Family::Polyline)
                .with(Feature::RoundEnds, cap == Cap::Round)
                .with(Feature::SquareEnds, cap == Cap::Square)
                .with(Feature::RoundJoins, join == Join::Round)
                .with(Feature::Unions, union),
        )?;
        // Any join is drawn as a mitre if the difference would be within the tolerance.
        let miter_limit = match join {
            Join::Miter => StrokeStyle::MITER_LIMIT,
            _ => (1.0 + 2.0 * PATH_TOLERANCE / width) as f32,
        };
        self.device.set_uniform(Uniform::Stroke, &[width as f32 / 2.0, miter_limit]);
        let first_depth = union.then(|| self.reserve_union_depths(1));
        let depth = if union { Depth::TestAndWrite } else { Depth::Off };
        self.device.set_pipeline(PipelineState { depth, ..PipelineState::for_2d(self.blending()) });

        let mut source =
            self.resources.array_source(self.device, &line.vertices, &floats, VERTEX, true)?;
        let segments = floats.len() / 2 - (ATTRIBUTES.len() - 1);
        if let Some(first_depth) = first_depth {
            if self.device.capabilities.instancing {
                source = self.resources.shared_uploads.share(self.device, source, &floats);
            }
            self.device.set_uniform(Uniform::UnionDepth, &[first_depth + 1.0]);
            self.draw_segments(source, segments, [0.0; 4]);
            self.device.set_uniform(Uniform::UnionDepth, &[first_depth + 2.0]);
        }
        self.draw_segments(source, segments, line.color.to_premultiplied());
        Ok(())
    }

    fn draw_segments(&mut self, source: Source, count: usize, color: [f32; 4]) {
        self.device.set_uniform(Uniform::Color, &color);
        let stream = Stream { source, stride: VERTEX, attributes: &ATTRIBUTES };
        self.device.draw_primitives(&[Some(stream)], count, PrimitiveMode::Quad);
    }
}
