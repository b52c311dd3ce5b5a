//! Where each grapheme of a line is, for editing it.

use super::Font;
use std::ops::Range;
use unicode_segmentation::UnicodeSegmentation;

/// What a reader takes for one character.
#[derive(Clone, Debug, PartialEq)]
pub struct Grapheme {
    /// Its place in the text.
    pub bytes: Range<usize>,
    /// Where a caret goes before it and after it, in ems. From right to left the first is greater.
    pub edges: [f32; 2],
}

/// Returns whether the first letter of `text` runs from right to left, and so the whole of it does.
pub fn is_right_to_left(text: &str) -> bool {
    unicode_bidi::get_base_direction(text) == unicode_bidi::Direction::Rtl
}

impl Font {
    /// Returns the graphemes of one line, in the order of the text.
    #[doc(hidden)]
    pub fn graphemes(&self, line: &str) -> Vec<Grapheme> {
        let mut clusters = self.layouter().shaped(line).clusters.clone();
        clusters.sort_by_key(|cluster| cluster.start);
        let mut graphemes =
            Vec::from_iter(line.grapheme_indices(true).map(|(start, text)| Grapheme {
                bytes: start..start + text.len(),
                edges: [0.0; 2],
            }));
        let cluster_of = |it: &Grapheme| clusters.partition_point(|of| of.start < it.bytes.end);
        // The letters of a ligature share its width evenly.
        for shared in graphemes.chunk_by_mut(|a, b| cluster_of(a) == cluster_of(b)) {
            let Some(cluster) = clusters.get(cluster_of(&shared[0]).saturating_sub(1)) else {
                break;
            };
            let [from, to] =
                if cluster.is_right_to_left { [1, 0] } else { [0, 1] }.map(|at| cluster.x[at]);
            let step = (to - from) / shared.len() as f32;
            for (index, grapheme) in shared.iter_mut().enumerate() {
                grapheme.edges = [index, index + 1].map(|edge| from + step * edge as f32);
            }
        }
        graphemes
    }
}
