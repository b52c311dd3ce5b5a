//! Shapes a line: splits it by direction, script and face, and has HarfRust place each part's glyphs.

use super::fallback::FaceChooser;
use super::{Face, Font};
use crate::list::Glyph;
use harfrust::{Buffer, BufferFlags, Direction, Script, ShapeOptions, ShapePlan, ShaperFont};
use std::ops::Range;
use std::sync::Arc;
use unicode_bidi::ParagraphBidiInfo;
use unicode_segmentation::UnicodeSegmentation;

/// No character before this one, where Hebrew starts, runs from right to left.
pub(super) const FIRST_RIGHT_TO_LEFT: char = '\u{590}';

/// A shaped line, from left to right. Its lengths are in ems.
#[derive(Default)]
pub(super) struct Line {
    pub glyphs: Vec<Glyph>,
    pub runs: Vec<Run>,
    pub clusters: Vec<Cluster>,
    pub width: f32,
}

/// Glyphs that share a face and a baseline.
pub(super) struct Run {
    pub face: Arc<Face>,
    /// A range of [`Line::glyphs`].
    pub glyphs: Range<usize>,
    /// How far it is below the line's baseline. Marks are moved up or down to fit their letters.
    pub y: f32,
}

/// Characters that were shaped into glyphs as one, such as those of a ligature.
#[derive(Clone, Copy)]
pub(super) struct Cluster {
    /// Where it starts in the text, in bytes.
    pub start: usize,
    /// Its left and right edges.
    pub x: [f32; 2],
    pub is_right_to_left: bool,
}

/// Text of one direction, script and face.
struct Segment {
    bytes: Range<usize>,
    /// An index into [`FaceChooser::faces`].
    face: usize,
    /// `None` if it has only digits, punctuation and the like.
    script: Option<Script>,
}

pub(super) struct Shaper {
    chooser: FaceChooser,
    /// Each with the index of its face.
    plans: Vec<(usize, ShapePlan)>,
    buffer: Buffer,
    segments: Vec<Segment>,
}

impl Shaper {
    pub fn new(font: &Font) -> Self {
        Self {
            chooser: FaceChooser::new(font),
            plans: vec![],
            buffer: Buffer::new(),
            segments: vec![],
        }
    }

    /// Replaces `line` with `text`, whose first letter decides which way it runs as a whole.
    pub fn shape_line(&mut self, text: &str, line: &mut Line) {
        line.glyphs.clear();
        line.runs.clear();
        line.clusters.clear();
        let mut pen = 0.0;
        if text.chars().all(|character| character < FIRST_RIGHT_TO_LEFT) {
            self.add_run(text, 0..text.len(), Direction::LeftToRight, &mut pen, line);
        } else {
            let (levels, runs) = ParagraphBidiInfo::new(text, None).visual_runs(0..text.len());
            for run in runs {
                let direction = match levels[run.start].is_rtl() {
                    true => Direction::RightToLeft,
                    false => Direction::LeftToRight,
                };
                self.add_run(text, run, direction, &mut pen, line);
            }
        }
        line.width = pen as f32;
    }

    fn add_run(
        &mut self,
        text: &str,
        run: Range<usize>,
        direction: Direction,
        pen: &mut f64,
        line: &mut Line,
    ) {
        let mut segments = std::mem::take(&mut self.segments);
        for (offset, grapheme) in text[run.clone()].grapheme_indices(true) {
            let (start, face) = (run.start + offset, self.chooser.choose(grapheme));
            let mut scripts = grapheme.chars().map(|it| harfrust::unicode::script(it.into()));
            let script = scripts
                .find(|it| ![Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(it));
            let bytes = start..start + grapheme.len();
            match segments.last_mut() {
                Some(last)
                    if last.face == face && last.script.zip(script).is_none_or(|(a, b)| a == b) =>
                {
                    (last.bytes.end, last.script) = (bytes.end, last.script.or(script));
                }
                _ => segments.push(Segment { bytes, face, script }),
            }
        }
        if direction == Direction::RightToLeft {
            segments.reverse();
        }
        segments
            .drain(..)
            .for_each(|segment| self.add_segment(text, segment, direction, pen, line));
        self.segments = segments;
    }

    fn add_segment(
        &mut self,
        text: &str,
        segment: Segment,
        direction: Direction,
        pen: &mut f64,
        line: &mut Line,
    ) {
        let face = self.chooser.faces[segment.face].clone();
        let (buffer, start, mut units) = (self.shape(text, &segment, direction), *pen, 0i64);
        let at = |units: i64| start + f64::from(units as f32 * face.unit);
        for (info, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            let byte = segment.bytes.start + info.cluster as usize;
            let y = -position.y_offset as f32 * face.unit;
            let index = line.glyphs.len();
            line.glyphs.push(Glyph {
                id: info.glyph_id as u16,
                cluster: byte as u16,
                character: text[byte..].chars().next().unwrap_or_default(),
                x: at(units + i64::from(position.x_offset)) as f32,
            });
            match line.runs.last_mut() {
                Some(run) if Arc::ptr_eq(&run.face, &face) && run.y == y => run.glyphs.end += 1,
                _ => line.runs.push(Run { face: face.clone(), glyphs: index..index + 1, y }),
            }
            let x = [units, units + i64::from(position.x_advance)].map(|units| at(units) as f32);
            let is_right_to_left = direction == Direction::RightToLeft;
            match line.clusters.last_mut() {
                Some(cluster) if cluster.start == byte => cluster.x[1] = x[1],
                _ => line.clusters.push(Cluster { start: byte, x, is_right_to_left }),
            }
            units += i64::from(position.x_advance);
        }
        *pen = at(units);
    }

    /// Shapes all of `text` in the font's own face, from left to right.
    pub fn shape_plainly(&mut self, text: &str, script: Option<Script>) -> &Buffer {
        self.shape(text, &Segment { bytes: 0..text.len(), face: 0, script }, Direction::LeftToRight)
    }

    /// Returns glyphs in font units. Their clusters count from the segment's start.
    fn shape(&mut self, text: &str, segment: &Segment, direction: Direction) -> &Buffer {
        let Segment { ref bytes, face, script } = *segment;
        let (buffer, font) = (&mut self.buffer, &self.chooser.faces[face].instance);
        buffer.clear();
        // A tab is four spaces wide, and other control characters have no width.
        for (offset, character) in text[bytes.clone()].char_indices() {
            match character {
                '\t' => (0..4).for_each(|_| buffer.push(' '.into(), offset as u32)),
                _ if character.is_control() => {}
                _ => buffer.push(character.into(), offset as u32),
            }
        }
        // Arabic letters join even across a change of font.
        buffer.set_pre_context(&text[..bytes.start]);
        buffer.set_post_context(&text[bytes.end..]);
        buffer.set_flags(BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        buffer.set_direction(direction);
        buffer.set_script(script);
        let fits = |(index, plan): &(usize, ShapePlan)| {
            (*index, plan.direction(), plan.script()) == (face, direction, script)
        };
        let plan = self.plans.iter().position(fits).unwrap_or_else(|| {
            self.plans.push((face, ShapePlan::new(font, direction, script, None, &[])));
            self.plans.len() - 1
        });
        let options = ShapeOptions::new().plan(Some(&self.plans[plan].1));
        if harfrust::shape(&ShaperFont::new(font), buffer, options).is_err() {
            buffer.clear();
        }
        buffer
    }
}
