//! The fonts that are installed on this machine. They are listed when first needed.

use super::face::{Face, FaceFile};
use super::weight::{Style, Weight};
use fontdb::{Database, FaceInfo, ID, Stretch};
use glisk_core::lock;
use rustc_hash::FxHashMap;
use skrifa::font::{Blob, FontRef};
use skrifa::{MetadataProvider, Tag};
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex};

static FONTS: LazyLock<Mutex<SystemFonts>> = LazyLock::new(|| SystemFonts::scan().into());

/// `None` in a browser, which shows a page no fonts.
fn fonts() -> Option<std::sync::MutexGuard<'static, SystemFonts>> {
    (!cfg!(target_family = "wasm")).then(|| lock(&FONTS))
}

/// Returns the face of a family that suits `style` best.
pub(super) fn family(name: &str, style: Style) -> Option<FaceFile> {
    let fonts = &mut *fonts()?;
    let name = name.trim().to_lowercase();
    let is_named = |it: &&FaceInfo| it.families.iter().any(|(own, _)| own.to_lowercase() == name);
    let is_of_kind = |it: &&FaceInfo| match name.as_str() {
        "monospace" => it.monospaced,
        "serif" => {
            !it.monospaced && ["Serif", "Times"].iter().any(|word| family_of(it).contains(word))
        }
        _ => false,
    };
    let of_kind = || {
        let preferred = fonts.families.iter().filter_map(|it| fonts.database.face(it.regular));
        let mut of_kind = Vec::from_iter(preferred.filter(is_of_kind).map(|it| it.id));
        of_kind.retain(|&id| Coverage::read(&fonts.database, id).has('a'));
        of_kind.first().copied()
    };
    let member = fonts.database.faces().find(is_named).map(|it| it.id).or_else(of_kind)?;
    fonts.open(fonts.best_in_family(member, style)?)
}

pub(super) fn describe_missing_family(name: &str) -> String {
    let fonts = lock(&FONTS);
    let words = name.to_lowercase();
    let names =
        fonts.families.iter().filter_map(|it| fonts.database.face(it.regular)).map(family_of);
    let mut names = Vec::from_iter(names);
    let missing = |own: &&str| {
        Vec::from_iter(words.split_whitespace().map(|word| !own.to_lowercase().contains(word)))
    };
    names.sort_by_cached_key(missing);
    match &names[..names.len().min(8)] {
        [] => format!("{name:?} is not installed, nor is any other font"),
        some => format!(
            "{name:?} is not an installed family; some that are: {}. There are also serif, sans-serif and monospace",
            some.join(", ")
        ),
    }
}

/// Returns a face that has all of `characters`: one with colours if `color`, and otherwise without.
pub(super) fn face_with(characters: &[char], style: Style, color: bool) -> Option<Arc<Face>> {
    const MAX_FACES: usize = 256;
    let fonts = &mut *fonts()?;
    for index in 0..fonts.families.len() {
        let Family { regular, ref mut coverage } = fonts.families[index];
        let coverage = coverage.get_or_insert_with(|| Coverage::read(&fonts.database, regular));
        if coverage.has_color != color || !characters.iter().all(|&it| coverage.has(it)) {
            continue;
        }
        // A family's bold or italic may have fewer characters than its regular.
        for id in [fonts.best_in_family(regular, style).unwrap_or(regular), regular] {
            if !fonts.faces.contains_key(&(id, style)) {
                let face = fonts.open(id).map(|file| Face::new(file, style, &[]));
                if fonts.faces.len() == MAX_FACES {
                    fonts.faces.clear();
                }
                fonts.faces.insert((id, style), face);
            }
            let face = fonts.faces[&(id, style)].as_ref();
            if let Some(face) = face.filter(|face| characters.iter().all(|&it| face.has(it))) {
                return Some(face.clone());
            }
        }
    }
    None
}

struct SystemFonts {
    database: Database,
    /// In the order in which they are tried.
    families: Vec<Family>,
    files: FxHashMap<PathBuf, Option<Blob>>,
    faces: FxHashMap<(ID, Style), Option<Arc<Face>>>,
}

struct Family {
    regular: ID,
    coverage: Option<Coverage>,
}

fn family_of(face: &FaceInfo) -> &str {
    face.families.first().map_or("", |(name, _)| name)
}

fn distance(face: &FaceInfo, style: Style) -> (bool, u32) {
    let is_italic = face.style != fontdb::Style::Normal;
    (face.stretch != Stretch::Normal, style.distance(Weight(face.weight.0), is_italic))
}

impl SystemFonts {
    fn scan() -> Self {
        let mut database = Database::new();
        database.load_system_fonts();
        let (mut faces, region) = (Vec::from_iter(database.faces()), han_region());
        // The order does not depend on the file system's, so that each run picks the same fonts.
        faces.sort_by_cached_key(|face| {
            let name = family_of(face);
            let is_last_resort =
                name.starts_with('.') || name.contains("Unifont") || name.contains("LastResort");
            let is_for_another_region = [" SC", " TC", " HK", " JP", " KR"]
                .iter()
                .any(|suffix| name.ends_with(suffix) && !name.ends_with(region));
            let misfits =
                [is_last_resort, !name.contains("Sans"), face.monospaced, is_for_another_region];
            (
                misfits,
                !name.starts_with("Noto"),
                name,
                distance(face, Style::default()),
                &face.post_script_name,
            )
        });
        faces.dedup_by_key(|face| family_of(face));
        let families =
            faces.iter().map(|face| Family { regular: face.id, coverage: None }).collect();
        Self { database, families, files: Default::default(), faces: Default::default() }
    }

    fn best_in_family(&self, member: ID, style: Style) -> Option<ID> {
        let name = family_of(self.database.face(member)?);
        let members = self.database.faces().filter(|face| family_of(face) == name);
        members.min_by_key(|face| distance(face, style)).map(|face| face.id)
    }

    /// The file is read rather than mapped, so that upgrading the font cannot crash the program.
    fn open(&mut self, id: ID) -> Option<FaceFile> {
        let (fontdb::Source::File(path), index) = self.database.face_source(id)? else {
            return None;
        };
        let read = |path: &PathBuf| glisk_core::read_file(path, crate::MAX_FILE_BYTES).ok();
        let bytes = self.files.entry(path).or_insert_with_key(|path| read(path).map(Blob::from));
        FaceFile::open(bytes.clone()?, index)
    }
}

/// Han characters have regional forms. Returns how the names of the locale's fonts end.
fn han_region() -> &'static str {
    let variables = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().flat_map(std::env::var);
    let locale = variables.into_iter().find(|value| !value.is_empty()).unwrap_or_default();
    let regions = [("ja", " JP"), ("ko", " KR"), ("zh_TW", " TC"), ("zh_HK", " HK")];
    regions
        .iter()
        .find(|(prefix, _)| locale.starts_with(prefix))
        .map_or(" SC", |(_, suffix)| suffix)
}

#[derive(Default)]
struct Coverage {
    characters: skrifa::raw::collections::IntSet<u32>,
    has_color: bool,
}

impl Coverage {
    fn read(database: &Database, id: ID) -> Self {
        let read = |bytes: &[u8], index| {
            let font = FontRef::from_index(bytes, index).ok()?;
            let has_table = |tag| font.table_data(Tag::new(tag)).is_some();
            Some(Self {
                characters: font.charmap().mappings().map(|(character, _)| character).collect(),
                has_color: [b"COLR", b"CBDT", b"sbix"].into_iter().any(has_table),
            })
        };
        database.with_face_data(id, read).flatten().unwrap_or_default()
    }

    fn has(&self, character: char) -> bool {
        self.characters.contains(character.into())
    }
}
