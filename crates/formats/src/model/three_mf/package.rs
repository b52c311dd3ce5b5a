//! The zip archive. Its files are called parts, as in the Open Packaging Conventions.

use super::xml::{self, Tag, Xml};
use crate::ParseResult;
use percent_encoding::percent_decode_str;
use rustc_hash::FxHashMap;
use std::io::{Cursor, Read};
use std::sync::atomic::{AtomicU64, Ordering};
use zip::ZipArchive;

/// The parts that are read may inflate to this many bytes, plus `MAX_RATIO` times the archive's
/// size. A mesh deflates to between a fifth and a twentieth, and a zip bomb to a thousandth.
const BASE_INFLATED_BYTES: u64 = 64 << 20;
const MAX_RATIO: u64 = 100;
/// The memory that one inflated byte may need, with what is decoded and parsed from it.
const MEMORY_PER_BYTE: usize = 4;

/// A part's index in the archive.
pub type PartId = usize;

pub struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The parts, by [`normalised`] name.
    parts: FxHashMap<String, PartId>,
    inflated_bytes: AtomicU64,
    max_inflated_bytes: u64,
}

/// Part names are URIs that match in any letter case. Archives differ in whether they escape them.
fn normalised(name: &str) -> String {
    let name = percent_decode_str(name).decode_utf8_lossy().replace('\\', "/").to_lowercase();
    name.trim_start_matches("./").trim_start_matches('/').into()
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> ParseResult<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| "a 3MF file is a zip archive, and this is none, or is truncated")?;
        let names = archive.file_names_raw().map(|name| normalised(&String::from_utf8_lossy(name)));
        Ok(Self {
            parts: names.zip(0..).collect(),
            archive,
            inflated_bytes: AtomicU64::new(0),
            max_inflated_bytes: BASE_INFLATED_BYTES + MAX_RATIO * bytes.len() as u64,
        })
    }

    pub fn find(&self, name: &str) -> ParseResult<PartId> {
        let found = self.parts.get(&normalised(name)).copied();
        found.ok_or_else(|| format!("the archive has no part \"{name}\""))
    }

    /// Returns a part's name, for messages.
    pub fn name(&self, part: PartId) -> String {
        self.archive.name_for_index(part).and_then(Result::ok).unwrap_or_default().into()
    }

    /// Returns the part that holds the build, which the package's relationships name.
    pub fn root_model(&self) -> ParseResult<PartId> {
        let mut target = None;
        if let Ok(relationships) = self.find("_rels/.rels") {
            self.parse(relationships, |xml, root| {
                xml.children(root, |_, relationship| {
                    if relationship.text("Type")?.is_some_and(|kind| kind.ends_with("/3dmodel")) {
                        target = relationship.text("Target")?.map(String::from);
                    }
                    Ok(())
                })
            })?;
        }
        match target {
            Some(target) => self.find(&target),
            None => self.find("3D/3dmodel.model").map_err(|_| {
                "is a zip archive with no 3MF model; unpack it if it holds other models".into()
            }),
        }
    }

    /// Inflates a part, and verifies its checksum.
    pub fn read(&self, part: PartId) -> ParseResult<Vec<u8>> {
        let mut archive = self.archive.clone();
        let mut file = archive.by_index(part).map_err(|error| error.to_string())?;
        let size = file.size();
        self.reserve(size)?;
        let mut bytes = vec![0; size as usize];
        // The checksum is verified by the read that reaches the end.
        match file.read_exact(&mut bytes).and_then(|()| file.read(&mut [0])) {
            Ok(0) => Ok(bytes),
            Ok(_) => Err(format!("is damaged: it holds more than the {size} bytes declared")),
            Err(error) => Err(format!("is damaged: {error}")),
        }
    }

    /// Reads an XML part, and calls `read` with its root element. Errors name the part.
    pub fn parse<T>(
        &self,
        part: PartId,
        read: impl FnOnce(&mut Xml, &Tag) -> ParseResult<T>,
    ) -> ParseResult<T> {
        let parsed = self.read(part).and_then(|bytes| xml::parse(&bytes, read));
        parsed.map_err(|problem| format!("{}: {problem}", self.name(part)))
    }

    /// Counts `size` more inflated bytes against the limit, and against the available memory.
    fn reserve(&self, size: u64) -> ParseResult<()> {
        let add = |total: u64| total.checked_add(size).filter(|&n| n <= self.max_inflated_bytes);
        let before = self.inflated_bytes.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
        let total = size
            + before.map_err(|before| {
                format!(
                    "the archive inflates to {} MiB, over the limit of {} MiB plus {MAX_RATIO} \
                     times its size",
                    before.saturating_add(size) >> 20,
                    BASE_INFLATED_BYTES >> 20
                )
            })?;
        glisk_core::check_memory("3MF", total.try_into().unwrap_or(usize::MAX), MEMORY_PER_BYTE)
            .map_err(|_| format!("there is not enough memory to read {} MiB", total >> 20))
    }
}
