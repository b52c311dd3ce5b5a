//! MTL material libraries. Every problem in one is only a warning, so the geometry is still drawn.

use super::maps::{LoadedMap, MtlMap, OpacityBaker};
use super::statements::{Statement, statements, unquoted};
use crate::ParseResult;
use crate::model::Builder;
use crate::model::companion::MAX_FILE_BYTES;
use crate::model::text::{self, Tokens, at_line, printable};
use glisk_paint::{Color, Material};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};

/// Statements that are skipped without a warning. Nearly every file has them, and they matter only
/// to a ray tracer.
const IGNORED: [&str; 4] = ["ni", "tf", "kt", "sharpness"];

// The kinds of map, as indices into `MtlMaterial::maps`.
const DIFFUSE: usize = 0;
const EMISSION: usize = 1;
const OPACITY: usize = 2;
const NORMAL: usize = 3;
/// By the specification a height map, but Blender and others put a normal map there.
const BUMP: usize = 4;

/// One `newmtl` block.
#[derive(Default)]
struct MtlMaterial {
    name: String,
    /// The folder of the MTL file, which texture names are relative to.
    folder: PathBuf,
    ambient: Option<Color>,
    diffuse: Option<Color>,
    specular: Option<Color>,
    emission: Option<Color>,
    shininess: Option<f32>,
    /// `d`: 1 is opaque.
    dissolve: Option<f32>,
    /// `Tr`: 0 is opaque. It is used only if there is no `d`.
    transparency: Option<f32>,
    /// Set by `illum 0` and `illum 1`, which have no specular highlight.
    matte: bool,
    maps: [Option<MtlMap>; 5],
    /// The keywords of the statements that are not supported.
    unsupported: Vec<String>,
}

/// Adds the materials called `names` to the model. Returns the index of each in the model, or
/// `None` if no library defines it. A name with no exact match is matched ignoring case.
pub fn load(libraries: &[String], names: &[&str], builder: &mut Builder) -> Vec<Option<usize>> {
    let (materials, complete) = read_libraries(libraries, builder);
    let (mut exact, mut lowercase) = (FxHashMap::default(), FxHashMap::default());
    for material in &materials {
        exact.entry(material.name.as_str()).or_insert(material);
        lowercase.entry(material.name.to_lowercase()).or_insert(material);
    }
    let mut used = Vec::new();
    let indices = names.iter().map(|&name| {
        let found = exact.get(name).or_else(|| lowercase.get(&name.to_lowercase()));
        if found.is_none()
            && complete
            && !matches!(name.to_lowercase().as_str(), "" | "(null)" | "none" | "default")
        {
            builder.warn(format!("material \"{name}\" is in no material library"));
        }
        used.push(*found?);
        Some(used.len() - 1)
    });
    let indices = indices.collect();
    add_materials(&used, builder);
    indices
}

/// Parses the libraries that the `mtllib` statements name. Returns their materials, and whether
/// every library was read.
fn read_libraries(libraries: &[String], builder: &mut Builder) -> (Vec<MtlMaterial>, bool) {
    let (mut materials, mut complete) = (Vec::new(), true);
    let (mut lines, mut files) = (FxHashSet::default(), FxHashSet::default());
    for line in libraries.iter().filter(|&line| lines.insert(line)) {
        let whole = builder.find_companion(None, unquoted(line)).is_ok();
        for name in if whole { vec![unquoted(line)] } else { split_names(line) } {
            let read = builder.find_companion(None, name).and_then(|path| {
                if files.insert(path.clone()) {
                    let bytes = builder.read_companion(path.clone(), MAX_FILE_BYTES)?;
                    parse(text::decode(&bytes).as_bytes(), &path, &mut materials, builder);
                }
                Ok(())
            });
            if let Err(why) = read {
                builder.warn(format!("material library \"{name}\" is not used: {why}"));
                complete = false;
            }
        }
    }
    (materials, complete)
}

/// Splits the arguments of `mtllib` into file names. Spaces both separate names and occur inside
/// them, so an unquoted name runs to its `.mtl`.
fn split_names(line: &str) -> Vec<&str> {
    if line.contains('"') {
        return line.split('"').map(str::trim).filter(|name| !name.is_empty()).collect();
    }
    let (lowercase, mut start) = (line.to_ascii_lowercase().replace('\t', " ") + " ", 0);
    let mut names = Vec::new();
    for (offset, _) in lowercase.match_indices(".mtl ") {
        names.push(line[start..offset + 4].trim());
        start = offset + 4;
    }
    names.extend(
        Some(line[start..].trim()).filter(|last| !last.is_empty() && !last.starts_with('#')),
    );
    names
}

fn parse(text: &[u8], path: &Path, materials: &mut Vec<MtlMaterial>, builder: &mut Builder) {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let (first, mut names, mut problems) = (materials.len(), FxHashSet::default(), 0);
    for statement in statements(text, 0..text.len()) {
        let keyword = String::from_utf8_lossy(statement.keyword).to_lowercase();
        let outcome = if keyword == "newmtl" {
            let name = unquoted(&statement.name()).to_owned();
            let duplicate = format!("material \"{name}\" is defined again, and the first is used");
            let is_new = names.insert(name.clone());
            let folder = path.parent().unwrap_or(path).into();
            materials.push(MtlMaterial { name, folder, ..MtlMaterial::default() });
            if is_new { Ok(()) } else { Err(duplicate) }
        } else {
            materials[first..].last_mut().map_or(Ok(()), |last| last.apply(keyword, &statement))
        };
        // Finding a line number takes a pass over the text, so only five problems are reported.
        if let (Err(problem), ..5) = (outcome, problems) {
            builder.warn(format!("{file}: {}", at_line(text, statement.offset, problem)));
            problems += 1;
        }
    }
}

impl MtlMaterial {
    fn apply(&mut self, keyword: String, statement: &Statement) -> ParseResult<()> {
        let map = || MtlMap::parse(&statement.name());
        match keyword.as_str() {
            "ka" => self.ambient = Some(statement.read(color)?),
            "kd" => self.diffuse = Some(statement.read(color)?),
            "ks" => self.specular = Some(statement.read(color)?),
            "ke" => self.emission = Some(statement.read(color)?),
            "ns" => self.shininess = Some(statement.read(number)?),
            "d" => self.dissolve = Some(statement.read(number)?),
            "tr" => self.transparency = Some(statement.read(number)?),
            "illum" => self.matte = statement.read(number)? < 2.0,
            "map_kd" => self.maps[DIFFUSE] = map(),
            "map_ke" | "map_emissive" => self.maps[EMISSION] = map(),
            "map_d" | "map_opacity" => self.maps[OPACITY] = map(),
            "norm" | "map_kn" | "map_norm" | "map_normal" => self.maps[NORMAL] = map(),
            "bump" | "map_bump" => self.maps[BUMP] = map(),
            ignored if IGNORED.contains(&ignored) => {}
            _ => self.unsupported.push(String::from_utf8_lossy(statement.keyword).into()),
        }
        Ok(())
    }

    fn to_material(
        &self,
        [diffuse, emission, opacity, normal, bump]: [Option<LoadedMap>; 5],
        baker: &mut OpacityBaker,
        builder: &mut Builder,
    ) -> Material {
        let normal = normal.or_else(|| {
            let bump = bump?;
            if diffuse.is_none_or(|diffuse| diffuse.slot != bump.slot) && bump.is_normal_map() {
                return Some(bump);
            }
            let file = &bump.map.file;
            builder.warn(format!("bump map \"{file}\" is not drawn: it is not a normal map"));
            None
        });
        // Beside an opacity map, a "d" of 0 means that the map alone decides.
        let dissolve = self.dissolve.map(|d| if d == 0.0 && opacity.is_some() { 1.0 } else { d });
        // With a texture map, several exporters write black to mean "no tint".
        let tint = |color: Option<Color>| {
            color.filter(|&color| color != Color::BLACK).unwrap_or(Color::WHITE)
        };
        let color = match self.maps[DIFFUSE] {
            Some(_) => tint(self.diffuse),
            None => self.diffuse.unwrap_or(Color::gray(0.8)),
        };
        // MeshLab writes "Tr 1" for opaque.
        let from_transparency = self.transparency.filter(|&tr| tr < 1.0).map(|tr| 1.0 - tr);
        // A low Ns gives a highlight so wide that it would wash out the surface, so it is dimmed.
        let shininess = self.shininess.unwrap_or(32.0).clamp(1.0, 1000.0);
        let specular_scale = if self.matte { 0.0 } else { (shininess / 50.0).min(1.0).sqrt() };
        Material {
            // Most exporters write a Ka of 0 or 0.2 for every material, so Ka only dims the ambient
            // light and cannot turn it off.
            ambient: Color::WHITE.mix(self.ambient.unwrap_or(Color::WHITE), 0.25),
            specular: Color::BLACK.mix(self.specular.unwrap_or(Color::BLACK), specular_scale),
            shininess,
            emission: match emission {
                Some(_) => tint(self.emission),
                None => self.emission.unwrap_or(Color::BLACK),
            },
            opacity: dissolve.or(from_transparency).unwrap_or(1.0).clamp(0.0, 1.0),
            texture: baker.combine(diffuse, opacity, builder),
            emission_map: emission.map(LoadedMap::to_texture_map),
            normal_map: normal.map(LoadedMap::to_texture_map),
            normal_scale: normal.map_or(1.0, |normal| normal.map.strength),
            ..Material::new(color)
        }
    }
}

/// Adds the materials to the model. An image file that several maps use is decoded once.
fn add_materials(used: &[&MtlMaterial], builder: &mut Builder) {
    let (mut images, mut indices) = (Vec::new(), FxHashMap::default());
    let mut slots = Vec::new();
    for material in used {
        slots.push(material.maps.each_ref().map(|map| {
            let file = &map.as_ref()?.file;
            let found = builder.find_companion(Some(&material.folder), file);
            let key = found.clone().unwrap_or_else(|_| file.into());
            Some(*indices.entry(key).or_insert_with(|| {
                images.push(builder.read_image(file, found));
                images.len() - 1
            }))
        }));
        for keyword in &material.unsupported {
            builder.warn(format!("the material setting \"{keyword}\" is not drawn"));
        }
    }
    let textures = builder.decode_textures(images);
    let mut baker = OpacityBaker::default();
    for (material, slots) in used.iter().zip(slots) {
        let maps = std::array::from_fn(|kind| {
            let (map, slot) = (material.maps[kind].as_ref()?, slots[kind]?);
            Some(LoadedMap { map, slot, texture: textures[slot].as_ref()? })
        });
        let converted = material.to_material(maps, &mut baker, builder);
        builder.data.materials.push((printable(&material.name), converted));
    }
    let materials = &mut builder.data.materials;
    if !materials.is_empty() && materials.iter().all(|(_, material)| material.opacity == 0.0) {
        materials.iter_mut().for_each(|(_, material)| material.opacity = 1.0);
        builder
            .warn("every material has \"d 0\", which would hide the model; they are drawn opaque");
    }
}

fn number(tokens: &mut Tokens) -> ParseResult<f32> {
    let number = { *tokens }.number().filter(|number| number.is_finite());
    let number = number.ok_or_else(|| tokens.expected("a number"))?;
    tokens.token();
    Ok(number as f32)
}

/// Parses `r g b`, or a single value for a grey.
fn color(tokens: &mut Tokens) -> ParseResult<Color> {
    let red = number(tokens)?;
    if !tokens.skip_space() {
        return Ok(Color::gray(red));
    }
    Ok(Color::from_floats(red, number(tokens)?, number(tokens)?, 1.0))
}
