//! Writes a [`Subset`] as a TrueType file, with only the tables that a browser insists on.

use crate::font::{Subset, outline};
use glisk_paint::list::Scaler;
use kurbo::{BezPath, CubicBez, PathEl, Point};
use std::collections::BTreeMap;

pub(crate) const UNITS_PER_EM: i32 = 2048;

/// Big-endian 16-bit numbers, signed or not.
fn shorts(numbers: impl IntoIterator<Item = i32>) -> Vec<u8> {
    numbers.into_iter().flat_map(|number| (number as u16).to_be_bytes()).collect()
}

fn longs(numbers: impl IntoIterator<Item = u32>) -> Vec<u8> {
    numbers.into_iter().flat_map(u32::to_be_bytes).collect()
}

fn checksum(bytes: &[u8]) -> u32 {
    bytes.as_chunks().0.iter().fold(0, |sum: u32, word| sum.wrapping_add(u32::from_be_bytes(*word)))
}

/// Returns the x, y and whether it is on the curve of each point, and where each contour ends.
fn contours(path: &BezPath) -> (Vec<[i32; 3]>, Vec<i32>) {
    let (mut points, mut ends, mut pen) = (Vec::new(), Vec::new(), Point::ZERO);
    for step in path {
        if matches!(step, PathEl::MoveTo(_)) && !points.is_empty() {
            ends.push(points.len() as i32 - 1);
        }
        let unit = |it: f64| it.round().clamp(-16_000.0, 16_000.0) as i32;
        let mut add = |at: Point, is_on| points.push([unit(at.x), unit(at.y), is_on]);
        match step {
            PathEl::MoveTo(to) | PathEl::LineTo(to) => add(to, 1),
            PathEl::QuadTo(control, to) => {
                [(control, 0), (to, 1)].into_iter().for_each(|it| add(it.0, it.1))
            }
            PathEl::CurveTo(first, second, to) => {
                for (_, _, quad) in CubicBez::new(pen, first, second, to).to_quads(1.0) {
                    add(quad.p1, 0);
                    add(quad.p2, 1);
                }
            }
            PathEl::ClosePath => {}
        }
        pen = step.end_point().unwrap_or(pen);
    }
    ends.extend(points.len().checked_sub(1).map(|last| last as i32));
    if points.len() < 30_000 { (points, ends) } else { Default::default() }
}

impl Subset {
    pub fn advance(&self, index: usize) -> i32 {
        ((self.face.advance(self.glyphs[index].0) * UNITS_PER_EM as f32).round() as i32)
            .clamp(0, 32_000)
    }

    /// Returns the file, and the left, bottom, right and top of all its glyphs.
    pub fn to_truetype(&self) -> (Vec<u8>, [i32; 4]) {
        let scaler = Scaler::new(&self.face, UNITS_PER_EM as f32, false);
        let (mut glyf, mut offsets, mut metrics) = (Vec::new(), vec![0], Vec::new());
        let (mut all, mut max_points, mut max_contours) = ([0; 4], 0, 0);
        for (index, &(glyph, _)) in self.glyphs.iter().enumerate() {
            let (points, ends) = contours(&outline(&scaler, glyph));
            let axis = |axis: usize| points.iter().map(move |point| point[axis]);
            let bounds = [axis(0).min(), axis(1).min(), axis(0).max(), axis(1).max()]
                .map(|it| it.unwrap_or(0));
            all = std::array::from_fn(|i| {
                if i < 2 { all[i].min(bounds[i]) } else { all[i].max(bounds[i]) }
            });
            (max_points, max_contours) =
                (max_points.max(points.len() as i32), max_contours.max(ends.len() as i32));
            if !points.is_empty() {
                glyf.extend(shorts([&[ends.len() as i32][..], &bounds, &ends, &[0]].concat()));
                glyf.extend(axis(2).map(|is_on| is_on as u8));
                for values in [axis(0), axis(1)] {
                    glyf.extend(shorts(
                        values.scan(0, |last, next| Some(next - std::mem::replace(last, next))),
                    ));
                }
                glyf.resize(glyf.len().next_multiple_of(4), 0);
            }
            offsets.push(glyf.len() as u32);
            metrics.extend([self.advance(index), bounds[0]]);
        }
        let (count, (weight, _)) = (self.glyphs.len() as i32, self.face.style());
        let [ascent, descent] = self.face.extent().map(|ems| (ems * UNITS_PER_EM as f32) as i32);
        let widest = metrics.iter().step_by(2).copied().max().unwrap_or(0);
        let head = [
            &[1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 3, UNITS_PER_EM][..],
            &[0; 8],
            &all,
            &[0, 8, 2, 1, 0],
        ];
        let hhea =
            [&[1, 0, ascent, -descent, 0, widest, all[0], 0, all[2], 1][..], &[0; 7], &[count]];
        let maxp = [&[1, 0, count, max_points, max_contours, 0, 0, 1][..], &[0; 8]];
        let os2 = [
            &[1, UNITS_PER_EM / 2, weight.into(), 5][..],
            &[0; 27],
            &[0x40, 0, 0xffff, ascent, -descent, 0, ascent, descent, 0, 1, 0, 0],
        ];
        let name = Vec::from_iter(self.name().replace('+', "-").bytes().map(i32::from));
        let records = [1, 4, 6].map(|id| [3, 1, 0x409, id, 2 * name.len() as i32, 0]);
        let tables = [
            (b"OS/2", shorts(os2.concat())),
            (b"cmap", self.cmap()),
            (b"glyf", [glyf, vec![0; 4]].concat()),
            (b"head", shorts(head.concat())),
            (b"hhea", shorts(hhea.concat())),
            (b"hmtx", shorts(metrics)),
            (b"loca", longs(offsets)),
            (b"maxp", shorts(maxp.concat())),
            (b"name", shorts([&[0, 3, 42], records.as_flattened(), &name].concat())),
            (b"post", shorts([&[3][..], &[0; 15]].concat())),
        ];
        (assemble(tables), all)
    }

    /// One subtable of format 12, for the glyphs that stand for one character.
    fn cmap(&self) -> Vec<u8> {
        let singles = self
            .glyphs
            .iter()
            .zip(0..)
            .filter_map(|((_, text), id)| Some((text.parse::<char>().ok()?, id)));
        let groups = BTreeMap::from_iter(singles)
            .into_iter()
            .map(|(code, id)| [code.into(), code.into(), id]);
        let count = groups.len() as u32;
        [
            shorts([0, 1, 3, 10, 0, 12, 12, 0]),
            longs([16 + 12 * count, 0, count]),
            longs(groups.flatten()),
        ]
        .concat()
    }
}

/// `tables` must be in order of their tags.
fn assemble(tables: [(&[u8; 4], Vec<u8>); 10]) -> Vec<u8> {
    let (mut file, mut data, mut head) = (shorts([1, 0, 10, 128, 3, 32]), Vec::new(), 0);
    for (tag, table) in tables {
        let (start, offset) = (data.len(), 12 + 16 * 10 + data.len());
        head = if tag == b"head" { offset } else { head };
        data.extend(&table);
        data.resize(data.len().next_multiple_of(4), 0);
        file.extend(tag);
        file.extend(longs([checksum(&data[start..]), offset as u32, table.len() as u32]));
    }
    file.append(&mut data);
    let adjustment = 0xb1b0_afba_u32.wrapping_sub(checksum(&file));
    file[head + 8..][..4].copy_from_slice(&adjustment.to_be_bytes());
    file
}
