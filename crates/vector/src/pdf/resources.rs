//! The fonts, images, gradients and alphas that a page's content refers to by name.

use super::compressed;
use crate::font::Subset;
use crate::page::Gradient;
use crate::raster::{Plane, Raster};
use crate::truetype::UNITS_PER_EM;
use glisk_core::parallel;
use pdf_writer::types::{
    CidFontType, FontFlags, FunctionShadingType, Predictor, SystemInfo, UnicodeCmap,
};
use pdf_writer::writers::{self, ImageXObject};
use pdf_writer::{Chunk, Filter, Finish, Name, Rect, Ref, Str};
use std::collections::BTreeSet;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Font,
    Image,
    Gradient,
    Alpha,
}

impl Kind {
    pub fn name(self, number: usize) -> String {
        format!("{}{number}", ['F', 'I', 'G', 'A'][self as usize])
    }
}

#[derive(Default)]
pub(super) struct Resources<'a> {
    pub fonts: Vec<Subset>,
    pub images: Vec<&'a Raster>,
    pub gradients: Vec<&'a Gradient>,
    pub alphas: BTreeSet<u8>,
}

/// Each resource's kind, number and object.
pub(super) struct Names(Vec<(Kind, usize, Ref)>);

impl Names {
    pub fn list(&self, resources: &mut writers::Resources) {
        for kind in [Kind::Font, Kind::Image, Kind::Gradient, Kind::Alpha] {
            let mut names = match kind {
                Kind::Font => resources.fonts(),
                Kind::Image => resources.x_objects(),
                Kind::Gradient => resources.patterns(),
                Kind::Alpha => resources.ext_g_states(),
            };
            for &(_, number, id) in self.0.iter().filter(|it| it.0 == kind) {
                names.pair(Name(kind.name(number).as_bytes()), id);
            }
        }
    }
}

impl Resources<'_> {
    /// `next` is the next free object number.
    pub fn write(&self, pdf: &mut Chunk, next: &mut Ref, to_points: [f32; 6]) -> Names {
        let mut names = Vec::new();
        for (number, font) in self.fonts.iter().enumerate() {
            names.push((Kind::Font, number, write_font(pdf, next, font)));
        }
        let planes = parallel::map(self.images.iter(), |image| image.to_planes());
        for (number, (image, planes)) in self.images.iter().zip(planes).enumerate() {
            names.push((Kind::Image, number, write_image(pdf, next, image, planes)));
        }
        for (number, gradient) in self.gradients.iter().enumerate() {
            names.push((Kind::Gradient, number, write_gradient(pdf, next, gradient, to_points)));
        }
        for &alpha in &self.alphas {
            let (id, share) = (next.bump(), f32::from(alpha) / 255.0);
            pdf.ext_graphics(id).non_stroking_alpha(share).stroking_alpha(share);
            names.push((Kind::Alpha, alpha.into(), id));
        }
        Names(names)
    }
}

fn write_font(pdf: &mut Chunk, next: &mut Ref, subset: &Subset) -> Ref {
    const IDENTITY: SystemInfo =
        SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };
    let [font, descendant, descriptor, file, unicode] = [(); 5].map(|()| next.bump());
    let (name, (bytes, bounds)) = (subset.name(), subset.to_truetype());
    let (name, thousandths) =
        (Name(name.as_bytes()), |units: i32| 1000.0 * units as f32 / UNITS_PER_EM as f32);
    pdf.type0_font(font)
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(descendant)
        .to_unicode(unicode);
    pdf.cid_font(descendant)
        .subtype(CidFontType::Type2)
        .base_font(name)
        .system_info(IDENTITY)
        .font_descriptor(descriptor)
        .cid_to_gid_map_predefined(Name(b"Identity"))
        .widths()
        .consecutive(0, (0..subset.glyphs.len()).map(|index| thousandths(subset.advance(index))));
    let ([left, bottom, right, top], [ascent, descent]) =
        (bounds.map(thousandths), subset.face.extent());
    pdf.font_descriptor(descriptor)
        .name(name)
        .flags(FontFlags::SYMBOLIC)
        .bbox(Rect::new(left, bottom, right, top))
        .italic_angle(if subset.face.style().1 { -11.0 } else { 0.0 })
        .ascent(1000.0 * ascent)
        .descent(-1000.0 * descent)
        .cap_height(720.0)
        .stem_v(80.0)
        .font_file2(file);
    compressed(pdf, file, &bytes, |stream| _ = stream.pair(Name(b"Length1"), bytes.len() as i32));
    let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
    for ((_, text), id) in subset.glyphs.iter().zip(0u16..).skip(1) {
        // A mapping has at most 512 bytes.
        map.pair_with_multiple(id, text.chars().take(128));
    }
    compressed(pdf, unicode, &map.finish(), |_| {});
    font
}

fn write_image(
    pdf: &mut Chunk,
    next: &mut Ref,
    raster: &Raster,
    (colors, alphas): (Plane, Option<Plane>),
) -> Ref {
    fn begin<'a>(
        pdf: &'a mut Chunk,
        id: Ref,
        size: [u32; 2],
        plane: &'a Plane,
    ) -> ImageXObject<'a> {
        let ([width, height], mut image) =
            (size.map(|side| side as i32), pdf.image_xobject(id, &plane.data));
        image.width(width).height(height).bits_per_component(8).filter(Filter::FlateDecode);
        image.decode_parms().predictor(Predictor::PngOptimum).colors(plane.channels).columns(width);
        image
    }
    let mask = alphas.map(|alphas| {
        let id = next.bump();
        begin(pdf, id, raster.size, &alphas).color_space().device_gray();
        id
    });
    let id = next.bump();
    let mut image = begin(pdf, id, raster.size, &colors);
    match raster.palette() {
        Some(palette) => {
            image.color_space().indexed(Name(b"DeviceRGB"), palette.len() as i32 / 3 - 1, &palette)
        }
        None => image.color_space().device_rgb(),
    }
    mask.map(|mask| image.s_mask(mask));
    id
}

fn write_gradient(
    pdf: &mut Chunk,
    next: &mut Ref,
    gradient: &Gradient,
    to_points: [f32; 6],
) -> Ref {
    let Gradient { ends, stops } = gradient;
    let parts = Vec::from_iter(stops.windows(2).map(|pair| {
        let (id, [from, to]) =
            (next.bump(), [pair[0].1, pair[1].1].map(|it| it.to_floats().into_iter().take(3)));
        pdf.exponential_function(id).domain([0.0, 1.0]).c0(from).c1(to).n(1.0);
        id
    }));
    let [function, id] = [(); 2].map(|()| next.bump());
    pdf.stitching_function(function)
        .domain([0.0, 1.0])
        .bounds(stops[1..parts.len()].iter().map(|stop| stop.0))
        .encode(parts.iter().flat_map(|_| [0.0, 1.0]))
        .functions(parts);
    let mut pattern = pdf.shading_pattern(id);
    let mut shading = pattern.matrix(to_points).function_shading();
    shading.color_space().device_rgb();
    shading.shading_type(FunctionShadingType::Axial).function(function).extend([true, true]);
    shading.coords(ends.iter().flat_map(|end| end.as_vec2().to_array()));
    shading.finish();
    id
}
