//! Writes a page as PDF. `content.rs` has the drawing, and `resources.rs` what that refers to.

mod content;
mod resources;

use crate::Page;
use content::Painter;
use pdf_writer::{Chunk, Filter, Finish, Pdf, Rect, Ref, Stream, TextStr};
use std::io::Write;

impl Page {
    /// Returns the page as a PDF file.
    pub fn to_pdf(&self) -> Vec<u8> {
        let (points, scale) =
            ((self.inches * 72.0).as_vec2(), (self.inches * 72.0 / self.pixels).as_vec2());
        let to_points = [scale.x, 0.0, 0.0, -scale.y, 0.0, points.y];
        let mut painter = Painter::new(to_points);
        self.groups.iter().for_each(|group| painter.add_group(group));

        let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
        let [catalog, pages, page, content, info] = [(); 5].map(|()| next.bump());
        pdf.set_version(1, 5);
        pdf.catalog(catalog).pages(pages);
        pdf.pages(pages).kids([page]).count(1);
        pdf.document_info(info).producer(TextStr("Glisk"));
        compressed(&mut pdf, content, &painter.content.finish(), |_| {});
        let names = painter.resources.write(&mut pdf, &mut next, to_points);
        let mut writer = pdf.page(page);
        writer.parent(pages).media_box(Rect::new(0.0, 0.0, points.x, points.y)).contents(content);
        names.list(&mut writer.resources());
        writer.finish();
        pdf.finish()
    }
}

/// Writes a stream. `describe` may add to its dictionary.
fn compressed(pdf: &mut Chunk, id: Ref, bytes: &[u8], describe: impl FnOnce(&mut Stream)) {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    let data =
        encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory takes any write");
    describe(pdf.stream(id, &data).filter(Filter::FlateDecode));
}
