//! Puts a list's glyph runs back together into lines, with the text that each glyph stands for.

use crate::page::Item;
use glam::DAffine2;
use glisk_paint::Color;
use glisk_paint::list::{DrawList, Face, Glyph, GlyphRun};
use std::sync::Arc;

pub(crate) struct TextLine {
    /// In the order in which it is read.
    pub text: String,
    /// From left to right.
    pub runs: Vec<Run>,
    pub color: Color,
    /// The size of an em.
    pub size: f64,
}

pub(crate) struct Run {
    pub face: Arc<Face>,
    /// From pixels along and below the run's baseline to the page.
    pub placement: DAffine2,
    /// Each with its characters: several for a ligature, and none for a cluster's later glyphs.
    pub glyphs: Vec<(Glyph, String)>,
}

/// Appends the line that starts with run `first`. It does nothing for a line's later runs.
pub(crate) fn add_run(list: &DrawList, first: usize, items: &mut Vec<Item>) {
    let (all, start) = (&list.glyph_runs, &list.glyph_runs[first]);
    let is_same_line = |other: &GlyphRun| !start.text.is_empty() && other.text == start.text;
    if all[..first].last().is_some_and(is_same_line) {
        return;
    }
    let runs =
        &all[first..=first + all[first + 1..].iter().take_while(|it| is_same_line(it)).count()];
    let glyphs = |run: &GlyphRun| list.glyphs[run.glyphs.clone()].iter().copied();
    let source = &list.text[start.text.start as usize..start.text.end as usize];
    let mut clusters =
        Vec::from_iter(runs.iter().flat_map(glyphs).map(|it| usize::from(it.cluster)));
    clusters.sort_unstable();
    let mut previous = None;
    let mut characters = |glyph: Glyph| {
        if source.is_empty() {
            return glyph.character.to_string();
        }
        let start = usize::from(glyph.cluster);
        let end = clusters.get(clusters.partition_point(|&it| it <= start));
        let is_first = previous.replace(start) != Some(start);
        source.get(start..*end.unwrap_or(&source.len())).filter(|_| is_first).unwrap_or("").into()
    };
    let runs = Vec::from_iter(runs.iter().map(|run| Run {
        face: list.faces[run.face].clone(),
        placement: DAffine2::from_mat2_translation(run.axes, run.snapped_origin()),
        glyphs: glyphs(run).map(|glyph| (glyph, characters(glyph))).collect(),
    }));
    let text = match source {
        "" => runs[0].glyphs.iter().map(|(glyph, _)| glyph.character).collect(),
        _ => source.into(),
    };
    items.push(Item::Text(TextLine { text, runs, color: start.color, size: start.size }));
}
