//! Finds an element's properties by their conventional names, and decodes colours.

use super::header::Element;
use super::records::Record;
use crate::model::Builder;
use crate::scalar::ScalarType;
use glisk_paint::Color;

/// Looks up an element's properties, and tracks which ones are unused.
pub struct PropertyLookup<'a> {
    element: &'a Element,
    used: Vec<bool>,
}

impl<'a> PropertyLookup<'a> {
    pub fn new(element: &'a Element) -> Self {
        Self { element, used: vec![false; element.properties.len()] }
    }

    /// Returns the index of the first list property that has one of `names`.
    pub fn list(&mut self, names: &[&str]) -> Option<usize> {
        self.element.find(names, true).inspect(|&index| self.used[index] = true)
    }

    /// Returns the index of the unused list property, if there is exactly one.
    pub fn only_unused_list(&mut self) -> Option<usize> {
        let properties = self.element.properties.iter().zip(&mut self.used).enumerate();
        let mut lists = properties.filter(|(_, (it, used))| it.count_type.is_some() && !**used);
        let (index, (_, used)) = lists.next().filter(|_| lists.next().is_none())?;
        *used = true;
        Some(index)
    }

    /// Returns the indices of `N` scalar properties. `spellings` lists alternative sets of names,
    /// and the first set that the element has in full is used.
    pub fn scalars<const N: usize>(&mut self, spellings: &[[&str; N]]) -> Option<[usize; N]> {
        let mut found =
            spellings.iter().map(|names| names.map(|name| self.element.find(&[name], false)));
        let indices =
            found.find(|indices| !indices.contains(&None))?.map(Option::unwrap_or_default);
        indices.iter().for_each(|&index| self.used[index] = true);
        Some(indices)
    }

    /// Returns a reader for the element's colours, if it has any.
    pub fn colors(&mut self) -> Option<ColorReader> {
        let rgb_names = [
            ["red", "green", "blue"],
            ["diffuse_red", "diffuse_green", "diffuse_blue"],
            ["r", "g", "b"],
        ];
        let (rgb, is_splat) = match self.scalars(&rgb_names) {
            Some(rgb) => (rgb, false),
            None => (self.scalars(&[["f_dc_0", "f_dc_1", "f_dc_2"]])?, true),
        };
        let alpha = self.scalars(&[["alpha"], ["diffuse_alpha"], ["a"]]).map(|[alpha]| alpha);
        let scalar_type = self.element.properties[rgb[0]].scalar_type;
        Some(ColorReader {
            rgb,
            alpha,
            scalar_type,
            is_splat,
            unscaled: Vec::new(),
            scaled: Vec::new(),
            brightest: 0.0,
        })
    }

    pub fn warn_about_unused(self, builder: &mut Builder) {
        let unused = self.element.properties.iter().zip(self.used).filter(|(_, used)| !used);
        let mut names: Vec<_> =
            unused.map(|(property, _)| property.name.as_str()).take(9).collect();
        if let Some(ninth) = names.get_mut(8) {
            *ninth = "and more";
        }
        if !names.is_empty() && self.element.count > 0 {
            let (element, names) = (&self.element.name, names.join(", "));
            builder.warn(format!("these {element} properties are not drawn: {names}"));
        }
    }
}

/// Collects an element's colours. The range of the channels is known only once all are read, so
/// each colour is stored under both interpretations.
pub struct ColorReader {
    rgb: [usize; 3],
    alpha: Option<usize>,
    scalar_type: ScalarType,
    /// Whether the channels are a Gaussian splat's degree-0 spherical harmonic coefficients.
    is_splat: bool,
    /// The colours, assuming that channels range to 255. Byte channels always do.
    unscaled: Vec<Color>,
    /// The colours, assuming that float channels range to 1, and integer channels to 65535.
    scaled: Vec<Color>,
    brightest: f64,
}

impl ColorReader {
    #[inline]
    pub fn push(&mut self, record: &Record) {
        const SH_C0: f64 = 0.282_094_79;
        let mut rgb = self.rgb.map(|index| record.scalars[index]);
        if self.is_splat {
            rgb = rgb.map(|coefficient| (0.5 + coefficient * SH_C0).min(1.0));
        }
        let rgba = [rgb[0], rgb[1], rgb[2], self.alpha.map_or(0.0, |index| record.scalars[index])];
        self.unscaled.push(rgba.map(|channel| channel as u8).into());
        if self.scalar_type.size() > 1 {
            self.brightest = rgb.into_iter().fold(self.brightest, f64::max);
            let scale = if self.is_float() { 255.0 } else { 255.0 / 65535.0 };
            self.scaled.push(rgba.map(|channel| (channel * scale + 0.5) as u8).into());
        }
    }

    fn is_float(&self) -> bool {
        matches!(self.scalar_type, ScalarType::F16 | ScalarType::F32 | ScalarType::F64)
    }

    /// Returns the colours, in the range that the brightest channel implies.
    pub fn finish(self) -> Vec<Color> {
        let is_scaled =
            if self.is_float() { self.brightest <= 2.0 } else { self.brightest > 255.0 };
        let mut colors = if is_scaled { self.scaled } else { self.unscaled };
        // An alpha of zero on every record means that the exporter did not set it.
        if colors.iter().all(|color| color.a == 0) {
            colors.iter_mut().for_each(|color| color.a = 255);
        }
        colors
    }
}
