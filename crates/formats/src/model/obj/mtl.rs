//! Material libraries. Nothing in them is fatal: the geometry still shows.

use super::lines::{Statement, statements, unquoted};
use crate::Parsed;
use crate::model::Builder;
use crate::model::companion::MAX_FILE_BYTES;
use crate::model::text::{self, Words, at_line, printable};
use glisk_paint::glam::{Affine2, Vec2};
use glisk_paint::{Color, Material, TextureMap, Wrap};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// Settings that nearly every file carries, and that say nothing without ray tracing.
const HARMLESS: [&str; 4] = ["ni", "tf", "kt", "sharpness"];

/// One `newmtl` block.
#[derive(Default)]
struct Definition {
    name: String,
    /// The folder of its library.
    folder: PathBuf,
    ambient: Option<Color>,
    diffuse: Option<Color>,
    specular: Option<Color>,
    emission: Option<Color>,
    shininess: Option<f32>,
    opacity: Option<f32>,
    transparency: Option<f32>,
    matte: bool,
    /// The diffuse, emission and normal maps.
    maps: [Option<Map>; 3],
    not_drawn: Vec<String>,
}

struct Map {
    file: String,
    transform: Affine2,
    clamp: bool,
}

/// Adds the materials called `names` to the model, and returns where each one is.
pub fn load(libraries: &[String], names: &[&str], builder: &mut Builder) -> Vec<Option<usize>> {
    let (definitions, complete) = read_libraries(libraries, builder);
    let (mut exact, mut folded) = (FxHashMap::default(), FxHashMap::default());
    for definition in &definitions {
        exact.entry(definition.name.as_str()).or_insert(definition);
        folded.entry(definition.name.to_lowercase()).or_insert(definition);
    }
    let mut used = Vec::new();
    let numbers = names.iter().map(|&name| {
        let found = exact.get(name).or_else(|| folded.get(&name.to_lowercase()));
        if found.is_none()
            && complete
            && !matches!(name.to_lowercase().as_str(), "" | "(null)" | "none" | "default")
        {
            builder.warn(format!("material \"{name}\" is in no material library"));
        }
        used.push(*found?);
        Some(used.len() - 1)
    });
    let numbers = numbers.collect();
    add_materials(&used, builder);
    numbers
}

/// Also says whether every library was found.
fn read_libraries(libraries: &[String], builder: &mut Builder) -> (Vec<Definition>, bool) {
    let (mut definitions, mut complete) = (Vec::new(), true);
    let (mut lines, mut files) = (FxHashSet::default(), FxHashSet::default());
    for line in libraries.iter().filter(|&line| lines.insert(line)) {
        let whole = builder.find(None, unquoted(line)).is_ok();
        for name in if whole { vec![unquoted(line)] } else { split_names(line) } {
            let read = builder.find(None, name).and_then(|path| {
                if files.insert(path.clone()) {
                    let bytes = builder.read(path.clone(), MAX_FILE_BYTES)?;
                    parse(text::decode(&bytes).as_bytes(), &path, &mut definitions, builder);
                }
                Ok(())
            });
            if let Err(why) = read {
                builder.warn(format!("material library \"{name}\" is not used: {why}"));
                complete = false;
            }
        }
    }
    (definitions, complete)
}

/// Names are parted by spaces and may hold them too, so a name runs to its `.mtl`.
fn split_names(line: &str) -> Vec<&str> {
    if line.contains('"') {
        return line.split('"').map(str::trim).filter(|name| !name.is_empty()).collect();
    }
    let (folded, mut start) = (line.to_ascii_lowercase().replace('\t', " ") + " ", 0);
    let mut names = Vec::new();
    for (at, _) in folded.match_indices(".mtl ") {
        names.push(line[start..at + 4].trim());
        start = at + 4;
    }
    names.extend(
        Some(line[start..].trim()).filter(|last| !last.is_empty() && !last.starts_with('#')),
    );
    names
}

fn parse(text: &[u8], path: &Path, definitions: &mut Vec<Definition>, builder: &mut Builder) {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let (first, mut names, mut problems) = (definitions.len(), FxHashSet::default(), 0);
    for statement in statements(text, 0..text.len()) {
        let keyword = String::from_utf8_lossy(statement.keyword).to_lowercase();
        let outcome = if keyword == "newmtl" {
            let name = unquoted(&statement.name()).to_owned();
            let again = format!("material \"{name}\" is defined again, and the first is used");
            let is_new = names.insert(name.clone());
            let folder = path.parent().unwrap_or(path).into();
            definitions.push(Definition { name, folder, ..Definition::default() });
            if is_new { Ok(()) } else { Err(again) }
        } else {
            definitions[first..].last_mut().map_or(Ok(()), |last| last.set(keyword, &statement))
        };
        // Finding a line's number takes a pass over the text, so only a few are reported.
        if let (Err(problem), ..5) = (outcome, problems) {
            builder.warn(format!("{file}: {}", at_line(text, statement.offset, problem)));
            problems += 1;
        }
    }
}

impl Definition {
    fn set(&mut self, keyword: String, statement: &Statement) -> Parsed<()> {
        match keyword.as_str() {
            "ka" => self.ambient = Some(statement.read(color)?),
            "kd" => self.diffuse = Some(statement.read(color)?),
            "ks" => self.specular = Some(statement.read(color)?),
            "ke" => self.emission = Some(statement.read(color)?),
            "ns" => self.shininess = Some(statement.read(number)?),
            "d" => self.opacity = Some(statement.read(number)?),
            "tr" => self.transparency = Some(statement.read(number)?),
            "illum" => self.matte = statement.read(number)? < 2.0,
            "map_kd" => self.maps[0] = map(&statement.name()),
            "map_ke" => self.maps[1] = map(&statement.name()),
            "norm" => self.maps[2] = map(&statement.name()),
            harmless if HARMLESS.contains(&harmless) => {}
            _ => self.not_drawn.push(String::from_utf8_lossy(statement.keyword).into()),
        }
        Ok(())
    }

    fn material(&self, [texture, emission_map, normal_map]: [Option<TextureMap>; 3]) -> Material {
        // Beside a map, several exporters write black for "no tint".
        let tint = |color: Option<Color>| {
            color.filter(|&color| color != Color::BLACK).unwrap_or(Color::WHITE)
        };
        let color = match self.maps[0] {
            Some(_) => tint(self.diffuse),
            None => self.diffuse.unwrap_or(Color::gray(0.8)),
        };
        // MeshLab writes "Tr 1" for opaque.
        let from_transparency = self.transparency.filter(|&tr| tr < 1.0).map(|tr| 1.0 - tr);
        // At full strength, a highlight as wide as "Ns 0" would bleach the whole surface.
        let shininess = self.shininess.unwrap_or(32.0).clamp(1.0, 1000.0);
        let gloss = if self.matte { 0.0 } else { (shininess / 50.0).min(1.0).sqrt() };
        Material {
            // Most exporters write a Ka of 0 or 0.2 whatever the surface, so it dims the ambient
            // light and cannot put it out.
            ambient: Color::WHITE.mix(self.ambient.unwrap_or(Color::WHITE), 0.25),
            specular: Color::BLACK.mix(self.specular.unwrap_or(Color::BLACK), gloss),
            shininess,
            emission: match emission_map {
                Some(_) => tint(self.emission),
                None => self.emission.unwrap_or(Color::BLACK),
            },
            opacity: self.opacity.or(from_transparency).unwrap_or(1.0).clamp(0.0, 1.0),
            texture,
            emission_map,
            normal_map,
            ..Material::new(color)
        }
    }
}

fn add_materials(used: &[&Definition], builder: &mut Builder) {
    let (mut pictures, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut slots = Vec::new();
    for definition in used {
        slots.push(definition.maps.each_ref().map(|map| {
            let file = &map.as_ref()?.file;
            let found = builder.find(Some(&definition.folder), file);
            let key = found.clone().unwrap_or_else(|_| file.into());
            Some(*numbers.entry(key).or_insert_with(|| {
                pictures.push(builder.picture(file, found));
                pictures.len() - 1
            }))
        }));
        for keyword in &definition.not_drawn {
            builder.warn(format!("the material setting \"{keyword}\" is not drawn"));
        }
    }
    let textures = builder.textures(pictures);
    for (definition, slots) in used.iter().zip(slots) {
        let maps = std::array::from_fn(|kind| {
            let (map, texture) =
                (definition.maps[kind].as_ref()?, textures[slots[kind]?].as_ref()?);
            let texture = texture.with_wrap(if map.clamp { Wrap::Clamp } else { Wrap::Repeat });
            Some(TextureMap { transform: map.transform, ..texture.into() })
        });
        builder.data.materials.push((printable(&definition.name), definition.material(maps)));
    }
    let materials = &mut builder.data.materials;
    if !materials.is_empty() && materials.iter().all(|(_, material)| material.opacity == 0.0) {
        materials.iter_mut().for_each(|(_, material)| material.opacity = 1.0);
        builder
            .warn("every material has \"d 0\", which would hide the model; they are drawn opaque");
    }
}

fn number(words: &mut Words) -> Parsed<f32> {
    let number = { *words }.number().filter(|number| number.is_finite());
    let number = number.ok_or_else(|| words.expected("a number"))?;
    words.word();
    Ok(number as f32)
}

fn color(words: &mut Words) -> Parsed<Color> {
    let red = number(words)?;
    if !words.skip_space() {
        return Ok(Color::gray(red));
    }
    Ok(Color::from_floats(red, number(words)?, number(words)?, 1.0))
}

/// Reads options, and then a file name that may hold spaces.
fn map(line: &str) -> Option<Map> {
    let mut words = Words(line.as_bytes());
    let (mut scale, mut offset, mut clamp) = (Vec2::ONE, Vec2::ZERO, false);
    let vector = |words: &mut Words, default: Vec2| {
        let [u, v, _] = [(); 3].map(|()| words.number().map(|number| number as f32));
        Vec2::new(u.unwrap_or(default.x), v.unwrap_or(default.y))
    };
    loop {
        let mut after = words;
        match &after.word().to_ascii_lowercase()[..] {
            b"-s" => scale = vector(&mut after, Vec2::ONE),
            b"-o" => offset = vector(&mut after, Vec2::ZERO),
            b"-t" | b"-mm" => _ = vector(&mut after, Vec2::ZERO),
            b"-clamp" => clamp = after.word().eq_ignore_ascii_case(b"on"),
            b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-colorspace"
            | b"-imfchan" | b"-texres" | b"-type" => _ = after.word(),
            _ => break,
        }
        words = after;
    }
    // The options count v from the bottom, and the mesh counts it from the top.
    let offset = Vec2::new(offset.x, 1.0 - scale.y - offset.y);
    let transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
    let file = unquoted(&words.rest()).to_owned();
    (!file.is_empty()).then_some(Map { file, transform, clamp })
}
