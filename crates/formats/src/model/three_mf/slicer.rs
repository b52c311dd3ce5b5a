//! Finds the meshes of a slicer's project that are never printed: modifiers, negative volumes, and
//! support blockers and enforcers. In the model they look like any other, and they would often hide
//! the print. Only the slicer's own settings tell them apart.

use super::package::Package;
use super::xml::{Tag, Xml, index};
use crate::ParseResult;
use crate::model::Builder;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::RangeInclusive;

/// PrusaSlicer's settings, and those of Bambu Studio and OrcaSlicer.
const SETTINGS: [&str; 2] = ["Metadata/Slic3r_PE_model.config", "Metadata/model_settings.config"];

/// What to leave out. Objects are those of the root model.
#[derive(Default)]
pub struct Modifiers {
    /// An object's ID, with the ID of one of its components.
    components: FxHashSet<(u32, u32)>,
    /// For an object's ID, ranges of its triangles, sorted by their start.
    triangles: FxHashMap<u32, Vec<RangeInclusive<u32>>>,
}

impl Modifiers {
    pub fn read(package: &Package, builder: &mut Builder) -> Self {
        let mut modifiers = Self::default();
        for part in SETTINGS.iter().filter_map(|name| package.find(name).ok()) {
            let read = package.parse(part, |xml, config| {
                xml.children(config, |xml, child| match child.name() {
                    "object" => modifiers.read_object(xml, child),
                    _ => Ok(()),
                })
            });
            if let Err(why) = read {
                builder.warn(format!("the slicer's modifiers may be drawn as solids: {why}"));
            }
        }
        if !modifiers.components.is_empty() || !modifiers.triangles.is_empty() {
            builder.warn("the slicer's modifiers and negative volumes are not drawn");
        }
        modifiers.triangles.values_mut().for_each(|ranges| ranges.sort_by_key(|it| *it.start()));
        modifiers
    }

    fn read_object(&mut self, xml: &mut Xml, object: &Tag) -> ParseResult<()> {
        let id = object.required("id", index)?;
        xml.children(object, |xml, child| match child.name() {
            "part" if child.text("subtype")?.is_some_and(|kind| kind != "normal_part") => {
                self.components.insert((id, child.required("id", index)?));
                Ok(())
            }
            "volume" if is_modifier_volume(xml, child)? => {
                let range = child.required("firstid", index)?..=child.required("lastid", index)?;
                self.triangles.entry(id).or_default().push(range);
                Ok(())
            }
            _ => Ok(()),
        })
    }

    pub fn has_component(&self, object: u32, component: u32) -> bool {
        self.components.contains(&(object, component))
    }

    /// Returns the numbers of those of an object's `count` triangles that are printed.
    pub fn printed_triangles(&self, object: u32, count: u32) -> Vec<u32> {
        let (mut printed, mut next) = (Vec::new(), 0);
        for range in self.triangles.get(&object).into_iter().flatten() {
            printed.extend(next..count.min(*range.start()));
            next = range.end().saturating_add(1).max(*range.start()).max(next);
        }
        printed.extend(next..count);
        printed
    }
}

fn is_modifier_volume(xml: &mut Xml, volume: &Tag) -> ParseResult<bool> {
    let mut is_modifier = false;
    xml.children(volume, |_, setting| {
        is_modifier |= match (setting.text("key")?.as_deref(), setting.text("value")?) {
            (Some("volume_type"), Some(kind)) => kind != "ModelPart",
            (Some("modifier"), Some(flag)) => flag == "1",
            _ => false,
        };
        Ok(())
    })?;
    Ok(is_modifier)
}
