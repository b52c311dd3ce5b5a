//! Places a text's lines, and records them as runs of glyphs.

use super::weight::Style;
use super::{Align, Face, Font, VAlign};
use crate::list::{Action, GlyphRun};
use crate::{Canvas, Color, Rect, Size};
use glam::{DMat2, DVec2, dvec2};
use std::cell::Cell;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) struct TextOptions<'a> {
    /// In device pixels.
    pub position: DVec2,
    pub font: &'a Font,
    pub style: Style,
    pub size: Size,
    pub color: Color,
    pub align: (Align, VAlign),
    pub angle: f64,
    pub wrap: Option<Size>,
    pub math: bool,
}

impl TextOptions<'_> {
    /// The distance from the text's position down to its first baseline, in ems.
    fn first_baseline(&self, text: &str) -> f32 {
        let face = &self.font.0.face;
        let lines = || text.bytes().filter(|&byte| byte == b'\n').count() + 1;
        match self.align.1 {
            VAlign::Top => face.ascent,
            VAlign::Middle => (face.cap_height - face.line_height * (lines() - 1) as f32) / 2.0,
            VAlign::Baseline => 0.0,
            VAlign::Bottom => face.ascent - face.height(lines()),
        }
    }
}

/// Where a text goes. Its lengths are in device pixels.
struct Placement {
    position: DVec2,
    axes: DMat2,
    size: f64,
    /// The share of a line's width that is left of the position.
    align: f32,
    clip: Rect,
}

impl Placement {
    /// Returns where a line's baseline starts, unless the line is out of view. Both arguments are in
    /// ems.
    #[inline(always)]
    fn origin(&self, width: f32, baseline: f32) -> Option<DVec2> {
        let Self { position, axes, size, align, clip } = *self;
        let origin = position + axes * dvec2((-width * align).into(), baseline.into()) * size;
        let half_line = axes.x_axis * f64::from(width) * size * 0.5;
        // Assume that glyphs stay within two ems of the baseline.
        let extent = half_line.abs() + (axes.x_axis.abs() + axes.y_axis.abs()) * 2.0 * size;
        let bounds = Rect { min: origin + half_line - extent, max: origin + half_line + extent };
        bounds.overlaps(clip).then_some(origin)
    }
}

impl Canvas {
    pub(super) fn record_text(&mut self, text: &str, options: &TextOptions) {
        if options.wrap.is_some() || options.style != Style::default() {
            return self.record_styled_or_wrapped(text, options);
        }
        let TextOptions { position, font, color, angle, .. } = *options;
        let (size, mut axes) = (self.state.size_in_pixels(options.size), self.state.text_axes());
        if angle != 0.0 {
            axes *= DMat2::from_angle(angle * self.state.flip.element_product());
        }
        // The sum is finite only if all its terms are, and is quicker to test.
        let sum = position.abs() + axes.x_axis.abs() + axes.y_axis.abs() + size;
        if !(size >= 0.25 && sum.cmplt(DVec2::INFINITY).all()) {
            return;
        }
        if options.math && super::math::has_formula(text) {
            return self.record_math(text, options, axes, size);
        }
        let (align, clip) = (0.5 * f32::from(options.align.0 as u8), self.state.clip_rect());
        let placement = Placement { position, axes, size, align, clip };
        let (mut baseline, mut rest) = (options.first_baseline(text), Some(text));
        while let Some(text) = rest {
            let first = self.list.glyphs.len();
            match self.layouters.get(font).append_plain_line(text, &mut self.list.glyphs) {
                Some((width, after)) => {
                    let glyphs = first..self.list.glyphs.len();
                    match placement.origin(width, baseline) {
                        Some(origin) => {
                            let run =
                                GlyphRun { face: 0, glyphs, origin, axes, size, color, text: 0..0 };
                            self.add_glyph_run(&font.0.face, run);
                        }
                        None => self.list.glyphs.truncate(first),
                    }
                    rest = after;
                }
                None => rest = self.record_shaped_line(text, options, &placement, baseline),
            }
            baseline += font.0.face.line_height;
        }
    }

    #[inline(never)]
    fn record_styled_or_wrapped(&mut self, text: &str, options: &TextOptions) {
        thread_local!(static SCRATCH: Cell<String> = Cell::default());
        let font = &options.font.styled(options.style);
        let plain = TextOptions { font, style: Style::default(), wrap: None, ..*options };
        let Some(width) = options.wrap else { return self.record_text(text, &plain) };
        let mut lines = SCRATCH.take();
        let ems = self.state.size_in_pixels(width) / self.state.size_in_pixels(options.size);
        lines.clear();
        match options.math && super::math::has_formula(text) {
            true => font.wrap_math(text, ems, &mut lines),
            false => self.layouters.get(font).wrap(text, ems, &mut lines),
        }
        self.record_text(&lines, &plain);
        SCRATCH.set(lines);
    }

    /// Records the first line of `text`, and returns the text after its line break.
    #[inline(never)]
    fn record_shaped_line<'t>(
        &mut self,
        text: &'t str,
        options: &TextOptions,
        placement: &Placement,
        baseline: f32,
    ) -> Option<&'t str> {
        let (text, rest) =
            text.split_once('\n').map_or((text, None), |(line, rest)| (line, Some(rest)));
        let (mut layouters, &Placement { axes, size, .. }) =
            (std::mem::take(&mut self.layouters), placement);
        let line = layouters.get(options.font).shaped(text);
        if let Some(start) = placement.origin(line.width, baseline) {
            let source = self.list.text.len() as u32;
            self.list.text.push_str(if text.len() <= u16::MAX.into() { text } else { "" });
            for part in &line.runs {
                let first = self.list.glyphs.len();
                self.list.glyphs.extend_from_slice(&line.glyphs[part.glyphs.clone()]);
                let (glyphs, color) = (first..self.list.glyphs.len(), options.color);
                // A mark keeps its distance from the baseline when that is snapped to a pixel.
                let offset = (f64::from(part.y) * size).round();
                let origin = start + axes.y_axis * offset;
                let text = source..self.list.text.len() as u32;
                let mut run = GlyphRun { face: 0, glyphs, origin, axes, size, color, text };
                if let Some(draw) = part.face.file.draw_color_glyphs.filter(|_| part.face.has_color)
                {
                    draw(self, &part.face, &mut run);
                }
                self.add_glyph_run(&part.face, run);
            }
        }
        self.layouters = layouters;
        rest
    }

    /// Sets the run's face, and records it unless it is empty.
    #[inline(always)]
    fn add_glyph_run(&mut self, face: &Arc<Face>, run: GlyphRun) {
        const RECENT: usize = 8;
        if run.glyphs.is_empty() {
            return;
        }
        let faces = &mut self.list.faces;
        let mut recent = faces.iter().enumerate().rev().take(RECENT);
        let known = recent.find(|(_, other)| Arc::ptr_eq(other, face)).map(|(index, _)| index);
        let face = known.unwrap_or_else(|| {
            faces.push(face.clone());
            faces.len() - 1
        });
        self.list.glyph_runs.push(GlyphRun { face, ..run });
        self.add_command(Action::Text(self.list.glyph_runs.len() - 1));
    }
}
