//! Writes small 3MF packages.

use std::io::{Cursor, Write};
use zip::write::{SimpleFileOptions, ZipWriter};

pub const ROOT: &str = "3D/3dmodel.model";
pub const ITEM: &str = r#"<item objectid="1"/>"#;
pub const TRIANGLE: &str = r#"<triangle v1="0" v2="1" v3="2"/>"#;

pub fn archive(parts: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in parts {
        writer.start_file(name, SimpleFileOptions::default().compression_level(Some(2))).unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

/// The relationships that make `target` the root model.
pub fn relationships(target: &str) -> String {
    format!(
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="a" Target="{target}" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
<Relationship Id="b" Target="/a.png" Type="http://schemas.openxmlformats.org/package/2006/relationships/metadata/thumbnail"/>
</Relationships>"#
    )
}

pub fn package(model: &str, more: &[(&str, &[u8])]) -> Vec<u8> {
    let relationships = relationships(&format!("/{ROOT}"));
    archive(
        &[&[("_rels/.rels", relationships.as_bytes()), (ROOT, model.as_bytes())], more].concat(),
    )
}

/// A model part. The resources begin on line 3.
pub fn document(resources: &str, items: &str) -> String {
    let schemas = "http://schemas.microsoft.com/3dmanufacturing";
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<model xmlns="{schemas}/core/2015/02" xmlns:m="{schemas}/material/2015/02" xmlns:p="{schemas}/production/2015/06" unit="millimeter">
<resources>{resources}</resources>
<build>{items}</build>
</model>"#
    )
}

/// An object whose vertices are the origin, and 2 along x, 3 along y and 4 along z.
pub fn object(attributes: &str, triangles: &str) -> String {
    format!(
        r#"<object {attributes}><mesh><vertices>
<vertex x="0" y="0" z="0"/><vertex x="2" y="0" z="0"/><vertex x="0" y="3" z="0"/><vertex x="0" y="0" z="4"/>
</vertices><triangles>
{triangles}
</triangles></mesh></object>"#
    )
}

/// An object made of other objects.
pub fn assembly(id: usize, components: &[usize]) -> String {
    let components = components.iter().map(|id| format!(r#"<component objectid="{id}"/>"#));
    format!(
        r#"<object id="{id}"><components>{}</components></object>"#,
        String::from_iter(components)
    )
}
