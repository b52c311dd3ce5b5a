//! The fonts that a document embeds. Each is made from the outlines that the canvas draws, so a
//! variable font and a slanted or thickened one need nothing special.

use glisk_paint::list::{Face, OutlineVerb, Scaler};
use kurbo::{BezPath, Point};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;
use std::sync::Arc;

/// The glyphs of one face that a document uses.
pub(crate) struct Subset {
    pub face: Arc<Face>,
    /// Each glyph's id in the face, and the text that it stands for. The first is the missing glyph.
    pub glyphs: Vec<(u16, String)>,
    indices: FxHashMap<(u16, String), u16>,
}

impl Subset {
    /// Returns the index of the subset of `face`, which is added if it is new.
    pub fn find(subsets: &mut Vec<Self>, face: &Arc<Face>) -> usize {
        subsets.iter().position(|it| it.face.id() == face.id()).unwrap_or_else(|| {
            let glyphs = vec![(0, String::new())];
            subsets.push(Self { face: face.clone(), glyphs, indices: Default::default() });
            subsets.len() - 1
        })
    }

    /// Returns the glyph's id in the subset.
    pub fn add(&mut self, glyph: u16, text: &str) -> u16 {
        let Some(next) = u16::try_from(self.glyphs.len()).ok().filter(|&it| it < u16::MAX) else {
            return 0;
        };
        *self.indices.entry((glyph, text.into())).or_insert_with_key(|key| {
            self.glyphs.push(key.clone());
            next
        })
    }

    /// The face's family, without anything that a document would have to escape.
    pub fn family(&self) -> String {
        let is_safe = |it: &char| it.is_ascii_alphanumeric() || *it == ' ';
        self.face.family().chars().filter(is_safe).take(40).collect()
    }

    /// A PostScript name whose six-letter prefix tells this subset from any other.
    pub fn name(&self) -> String {
        let (family, (weight, italic)) = (self.family().replace(' ', ""), self.face.style());
        let advances =
            Vec::from_iter(self.glyphs.iter().map(|it| self.face.advance(it.0).to_bits()));
        let hash = FxBuildHasher.hash_one((&family, weight, italic, &self.glyphs, advances));
        let tag = String::from_iter(
            hash.to_le_bytes()[..6].iter().map(|byte| char::from(b'A' + byte % 26)),
        );
        let bold = if weight >= 600 { "-Bold" } else { "" };
        format!("{tag}+{family}{bold}{}", if italic { "-Italic" } else { "" })
    }
}

/// A glyph's outline, with y up. It is empty if the glyph is damaged.
pub(crate) fn outline(scaler: &Scaler, glyph: u16) -> BezPath {
    let (mut path, outline) = (BezPath::new(), scaler.outline(glyph).unwrap_or_default());
    for (verb, points) in outline.steps() {
        let at = |index: usize| Point::new(points[index].x.into(), points[index].y.into());
        match verb {
            OutlineVerb::Move => path.move_to(at(0)),
            _ if path.elements().is_empty() => {}
            OutlineVerb::Line => path.line_to(at(0)),
            OutlineVerb::Quad => path.quad_to(at(0), at(1)),
            OutlineVerb::Cubic => path.curve_to(at(0), at(1), at(2)),
            OutlineVerb::Close => path.close_path(),
        }
    }
    path
}
