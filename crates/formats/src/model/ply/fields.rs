//! What the properties' names mean.

use super::header::Element;
use super::records::Record;
use crate::model::Builder;
use crate::number::Number;
use glisk_paint::Color;

/// Finds an element's properties, and remembers which were never asked for.
pub struct Fields<'a> {
    element: &'a Element,
    used: Vec<bool>,
}

impl<'a> Fields<'a> {
    pub fn new(element: &'a Element) -> Self {
        Self { element, used: vec![false; element.properties.len()] }
    }

    pub fn list(&mut self, names: &[&str]) -> Option<usize> {
        self.element.find(names, true).inspect(|&place| self.used[place] = true)
    }

    /// The places of the first of `spellings` that is all there.
    pub fn numbers<const N: usize>(&mut self, spellings: &[[&str; N]]) -> Option<[usize; N]> {
        let mut found =
            spellings.iter().map(|names| names.map(|name| self.element.find(&[name], false)));
        let places = found.find(|places| !places.contains(&None))?.map(Option::unwrap_or_default);
        places.iter().for_each(|&place| self.used[place] = true);
        Some(places)
    }

    pub fn colors(&mut self) -> Option<Colors> {
        let plain = [
            ["red", "green", "blue"],
            ["diffuse_red", "diffuse_green", "diffuse_blue"],
            ["r", "g", "b"],
        ];
        let (rgb, is_splat) = match self.numbers(&plain) {
            Some(rgb) => (rgb, false),
            None => (self.numbers(&[["f_dc_0", "f_dc_1", "f_dc_2"]])?, true),
        };
        let alpha = self.numbers(&[["alpha"], ["diffuse_alpha"], ["a"]]).map(|[alpha]| alpha);
        let number = self.element.properties[rgb[0]].number;
        Some(Colors {
            rgb,
            alpha,
            number,
            is_splat,
            bytes: Vec::new(),
            scaled: Vec::new(),
            brightest: 0.0,
        })
    }

    pub fn warn_of_the_rest(self, builder: &mut Builder) {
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

/// Gathers colours.
pub struct Colors {
    rgb: [usize; 3],
    alpha: Option<usize>,
    number: Number,
    /// Gaussian splats store the constant term of spherical harmonics.
    is_splat: bool,
    /// The colours if the channels run to 255, as they always do in bytes.
    bytes: Vec<Color>,
    /// The colours if they run to the type's own limit: 1 for floats, and 65535 for the rest.
    scaled: Vec<Color>,
    brightest: f64,
}

impl Colors {
    #[inline]
    pub fn push(&mut self, record: &Record) {
        const FIRST_HARMONIC: f64 = 0.282_094_79;
        let mut rgb = self.rgb.map(|place| record.numbers[place]);
        if self.is_splat {
            rgb = rgb.map(|term| (0.5 + term * FIRST_HARMONIC).min(1.0));
        }
        let rgba = [rgb[0], rgb[1], rgb[2], self.alpha.map_or(0.0, |place| record.numbers[place])];
        self.bytes.push(rgba.map(|channel| channel as u8).into());
        if self.number.size() > 1 {
            self.brightest = rgb.into_iter().fold(self.brightest, f64::max);
            let scale = if self.is_float() { 255.0 } else { 255.0 / 65535.0 };
            self.scaled.push(rgba.map(|channel| (channel * scale + 0.5) as u8).into());
        }
    }

    fn is_float(&self) -> bool {
        matches!(self.number, Number::F16 | Number::F32 | Number::F64)
    }

    pub fn finish(self) -> Vec<Color> {
        let is_scaled =
            if self.is_float() { self.brightest <= 2.0 } else { self.brightest > 255.0 };
        let mut colors = if is_scaled { self.scaled } else { self.bytes };
        // An alpha that is zero throughout was never set.
        if colors.iter().all(|color| color.a == 0) {
            colors.iter_mut().for_each(|color| color.a = 255);
        }
        colors
    }
}
