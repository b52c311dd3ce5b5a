//! Writes a page as SVG.

use crate::font::{Subset, outline};
use crate::page::{Gradient, Item, Page, Paint, round};
use crate::shapes::affine;
use crate::text::{Run, TextLine};
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DAffine2, DMat2};
use glisk_paint::list::{PathStyle, Scaler, StrokeStyle};
use glisk_paint::{Cap, Color, FillRule, Join};
use kurbo::{Affine, BezPath, PathEl, Point};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::fmt::Write;
use std::hash::BuildHasher;

/// Appends a line to a string, which cannot fail.
macro_rules! put {
    ($text:expr, $($format:tt)*) => {{ _ = writeln!($text, $($format)*) }};
}

impl Page {
    /// Returns the page as an SVG file.
    pub fn to_svg(&self) -> String {
        let mut writer = Writer::default();
        // The fonts' names depend on all their glyphs, so those are gathered first.
        for item in self.groups.iter().flat_map(|group| &group.items) {
            let Item::Text(line) = item else { continue };
            for (run, letters) in line.runs.iter().zip(as_letters(line).unwrap_or_default()) {
                let subset = Subset::find(&mut writer.subsets, &run.face);
                letters.iter().for_each(|it| {
                    _ = writer.subsets[subset].add(it.glyph, &it.character.to_string())
                });
            }
        }
        writer.families = writer.subsets.iter().map(Subset::name).collect();
        for group in &self.groups {
            for clip in &group.clips {
                let id = writer.define("clipPath", &format!(r#"><path d="{}"/>"#, path_data(clip)));
                put!(writer.body, r#"<g clip-path="url(#{id})">"#);
            }
            group.items.iter().for_each(|item| writer.add_item(item));
            writer.body.push_str(&"</g>\n".repeat(group.clips.len()));
        }
        let [width, height] = (self.inches * 25.4).to_array().map(|it| it as f32);
        let (mut file, [right, bottom]) = (String::new(), self.pixels.to_array());
        put!(file, r#"<?xml version="1.0" encoding="UTF-8"?>"#);
        put!(
            file,
            r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" width="{width}mm" height="{height}mm" viewBox="0 0 {right} {bottom}" preserveAspectRatio="none" text-rendering="geometricPrecision">"#
        );
        put!(file, "<defs>\n<style>");
        for (subset, name) in writer.subsets.iter().zip(&writer.families) {
            let ((weight, style), data) =
                (font_style(subset), BASE64_STANDARD.encode(subset.to_truetype().0));
            put!(
                file,
                "@font-face {{ font-family: '{name}'; font-weight: {weight}; font-style: {style}; src: url(data:font/ttf;base64,{data}); }}"
            );
        }
        put!(file, "</style>\n{}</defs>\n{}</svg>", writer.definitions, writer.body);
        file
    }
}

#[derive(Default)]
struct Writer {
    body: String,
    definitions: String,
    defined: FxHashSet<u64>,
    subsets: Vec<Subset>,
    /// The name of each subset.
    families: Vec<String>,
}

impl Writer {
    /// `rest` follows the element's id. That comes from its contents, so that the pictures in one web
    /// page cannot clash.
    fn define(&mut self, element: &str, rest: &str) -> String {
        let hash = FxBuildHasher.hash_one(rest);
        if self.defined.insert(hash) {
            put!(self.definitions, r#"<{element} id="g{hash:x}"{rest}</{element}>"#);
        }
        format!("g{hash:x}")
    }

    /// The attributes for `property`, which is `fill` or `stroke`.
    fn paint(&mut self, property: &str, paint: &Paint) -> String {
        let value = match paint.gradient.as_deref() {
            None => hex(paint.color),
            Some(Gradient { ends, stops }) => {
                let [[x1, y1], [x2, y2]] = ends.map(|end| end.to_array().map(round));
                let stop = |&(offset, color): &(f32, Color)| {
                    format!(r#"<stop offset="{offset}" stop-color="{}"/>"#, hex(color))
                };
                let stops = String::from_iter(stops.iter().map(stop));
                let rest = format!(
                    r#" gradientUnits="userSpaceOnUse" x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}">{stops}"#
                );
                format!("url(#{})", self.define("linearGradient", &rest))
            }
        };
        match paint.color.a {
            255 => format!(r#"{property}="{value}""#),
            alpha => format!(
                r#"{property}="{value}" {property}-opacity="{:.3}""#,
                f32::from(alpha) / 255.0
            ),
        }
    }

    fn add_item(&mut self, item: &Item) {
        match item {
            Item::Path(path, style, paint) => self.add_path(path, *style, paint),
            &Item::Circle { center, radius, color } => {
                let ([x, y, radius], fill) =
                    ([center.x, center.y, radius].map(round), self.paint("fill", &color.into()));
                put!(self.body, r#"<circle cx="{x}" cy="{y}" r="{radius}" {fill}/>"#);
            }
            Item::Text(line) => self.add_text(line),
            Item::Image(raster, rect) => {
                let [x, y, width, height] =
                    [rect.min.x, rect.min.y, rect.width(), rect.height()].map(round);
                let data = BASE64_STANDARD.encode(raster.to_png());
                put!(
                    self.body,
                    r#"<image x="{x}" y="{y}" width="{width}" height="{height}" preserveAspectRatio="none" xlink:href="data:image/png;base64,{data}"/>"#
                );
            }
        }
    }

    fn add_path(&mut self, path: &BezPath, style: PathStyle, paint: &Paint) {
        let attributes = match style {
            PathStyle::Fill(FillRule::NonZero) => self.paint("fill", paint),
            PathStyle::Fill(FillRule::EvenOdd) => {
                self.paint("fill", paint) + r#" fill-rule="evenodd""#
            }
            PathStyle::Stroke(StrokeStyle { width, join, cap, dash }) => {
                let join = match join {
                    Join::Miter => "miter",
                    Join::Round => "round",
                    Join::Bevel => "bevel",
                };
                let cap = match cap {
                    Cap::Butt => "butt",
                    Cap::Round => "round",
                    Cap::Square => "square",
                };
                let dash =
                    dash.filter(|[_, gap]| *gap > 0.0).map(|it| it.map(|length| length as f32));
                let dash = dash.map_or(String::new(), |[dash, gap]| {
                    format!(r#" stroke-dasharray="{dash} {gap}""#)
                });
                let (stroke, width) = (self.paint("stroke", paint), width as f32);
                format!(
                    r#"fill="none" {stroke} stroke-width="{width}" stroke-linejoin="{join}" stroke-linecap="{cap}"{dash}"#
                )
            }
        };
        put!(self.body, r#"<path d="{}" {attributes}/>"#, path_data(path));
    }

    fn add_text(&mut self, line: &TextLine) {
        let Some(runs) = as_letters(line) else { return self.add_outlined_text(line) };
        for (run, letters) in line.runs.iter().zip(runs) {
            let index = Subset::find(&mut self.subsets, &run.face);
            let (name, family) = (&self.families[index], self.subsets[index].family());
            let (weight, style) = font_style(&self.subsets[index]);
            let font = format!(
                r#"font-family="'{name}', '{family}', sans-serif" font-weight="{weight}" font-style="{style}""#
            );
            let xs = Vec::from_iter(
                letters.iter().map(|it| round(f64::from(it.x) * line.size).to_string()),
            )
            .join(" ");
            let attributes =
                format!(r#"x="{xs}" {font} {}"#, self.paint("fill", &line.color.into()));
            self.add_text_element(line, run, &attributes, letters.iter().map(|it| it.character));
        }
    }

    /// A viewer would shape such text again, and the embedded fonts have no rules for that. So its
    /// glyphs are paths, under invisible text that can be selected and searched.
    fn add_outlined_text(&mut self, line: &TextLine) {
        let (mut path, mut width) = (BezPath::new(), 0f32);
        for run in &line.runs {
            let scaler = Scaler::new(&run.face, line.size as f32, false);
            for (glyph, _) in &run.glyphs {
                let along = Affine::translate((f64::from(glyph.x) * line.size, 0.0));
                path.extend(
                    affine(run.placement) * along * Affine::FLIP_Y * outline(&scaler, glyph.id),
                );
                width = width.max(glyph.x + run.face.advance(glyph.id));
            }
        }
        self.add_path(&path, PathStyle::Fill(FillRule::NonZero), &line.color.into());
        let width = round(f64::from(width) * line.size);
        let attributes = format!(
            r#"textLength="{width}" lengthAdjust="spacingAndGlyphs" font-family="sans-serif" fill-opacity="0""#
        );
        self.add_text_element(line, &line.runs[0], &attributes, line.text.chars());
    }

    fn add_text_element(
        &mut self,
        line: &TextLine,
        run: &Run,
        attributes: &str,
        text: impl Iterator<Item = char>,
    ) {
        let DAffine2 { matrix2, translation } = run.placement;
        let ([x, y], [a, b, c, d]) = (
            translation.to_array().map(round),
            matrix2.to_cols_array().map(|it| (it * 1e5).round() / 1e5),
        );
        let transform = match matrix2 == DMat2::IDENTITY {
            true => format!("translate({x} {y})"),
            false => format!("matrix({a} {b} {c} {d} {x} {y})"),
        };
        let mut escaped = String::new();
        for character in text {
            match character {
                '&' => escaped.push_str("&amp;"),
                '<' => escaped.push_str("&lt;"),
                '>' => escaped.push_str("&gt;"),
                // XML has no way to write these.
                '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
                _ => escaped.push(character),
            }
        }
        let size = round(line.size);
        put!(
            self.body,
            r#"<text transform="{transform}" font-size="{size}" {attributes} xml:space="preserve">{escaped}</text>"#
        );
    }
}

struct Letter {
    character: char,
    glyph: u16,
    /// In ems.
    x: f32,
}

/// Returns each run's characters, if drawing them one by one gives the line. A Latin ligature is
/// taken apart.
fn as_letters(line: &TextLine) -> Option<Vec<Vec<Letter>>> {
    let letters = |run: &Run| {
        let mut letters = Vec::new();
        for (glyph, text) in &run.glyphs {
            let (is_ligature, mut x) = (text.chars().nth(1).is_some(), glyph.x);
            let is_latin = text.bytes().all(|byte| byte.is_ascii_alphabetic());
            (!text.is_empty() && (is_latin || !is_ligature)).then_some(())?;
            for character in text.chars() {
                let stands_alone = matches!(character, ' '..='\u{2ff}' | '\u{370}'..='\u{58f}' | '\u{1d00}'..='\u{faff}');
                let own = run
                    .face
                    .glyph(character)
                    .filter(|&own| stands_alone && (is_ligature || own == glyph.id))?;
                letters.push(Letter { character, glyph: own, x });
                x += run.face.advance(own);
            }
        }
        Some(letters)
    };
    line.runs.iter().map(letters).collect()
}

fn font_style(subset: &Subset) -> (u16, &'static str) {
    let (weight, italic) = subset.face.style();
    (weight, if italic { "italic" } else { "normal" })
}

fn hex(Color { r, g, b, .. }: Color) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

fn path_data(path: &BezPath) -> String {
    let mut data = String::new();
    for step in path {
        let (verb, points): (char, &[Point]) = match step {
            PathEl::MoveTo(to) => ('M', &[to]),
            PathEl::LineTo(to) => ('L', &[to]),
            PathEl::QuadTo(control, to) => ('Q', &[control, to]),
            PathEl::CurveTo(first, second, to) => ('C', &[first, second, to]),
            PathEl::ClosePath => ('Z', &[]),
        };
        data.push(verb);
        points.iter().for_each(|at| _ = write!(data, "{} {} ", round(at.x), round(at.y)));
        data.truncate(data.trim_end().len());
    }
    data
}
