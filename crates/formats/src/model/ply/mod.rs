//! PLY meshes and point clouds, in ASCII or in binary of either byte order.

mod faces;
mod header;
mod properties;
mod records;
mod splats;

use super::text::{self, printable};
use super::vertices::{add_normals, drop_unused};
use super::{Builder, decimal_comma};
use crate::ParseResult;
use faces::Faces;
use glisk_paint::glam::{DVec3, Vec2};
use glisk_paint::model::Geometry;
use glisk_paint::{Color, Material, MeshData};
use header::{Element, Format};
use properties::PropertyLookup;
use records::RecordReader;
use std::collections::BTreeMap;

pub fn read(bytes: &[u8], builder: &mut Builder) -> ParseResult<()> {
    // Anything but a binary file is decoded as text first, because it may be UTF-16.
    let text;
    let (bytes, header) = match header::parse(bytes) {
        Ok(header) if header.format != Format::Ascii => (bytes, header),
        _ => {
            text = text::decode(bytes);
            (text.as_bytes(), header::parse(text.as_bytes())?)
        }
    };
    if header.format == Format::Ascii {
        decimal_comma::check(bytes, builder)?;
    }
    let mut records = RecordReader { bytes, offset: header.end, format: header.format };
    let elements: Vec<_> = header.elements.iter().filter(|element| element.count > 0).collect();
    if splats::are_splats(&elements) {
        return splats::read(records, &elements, builder);
    }
    let Some(vertex_element) = elements.iter().position(|element| element.name == "vertex") else {
        return Ok(());
    };

    // Triangulating faces needs the vertices, which may come later in the file. So the elements
    // before the vertices are skipped now, and read afterwards with a second reader.
    let mut earlier_records = records;
    elements[..vertex_element]
        .iter()
        .try_for_each(|element| records.for_each(element, |_| Ok(())))?;
    let vertices = read_vertices(&mut records, elements[vertex_element], builder)?;
    let (mut faces, mut edges) = (Faces::default(), Vec::new());
    for (index, element) in
        elements.iter().enumerate().filter(|(index, _)| *index != vertex_element)
    {
        let records = if index < vertex_element { &mut earlier_records } else { &mut records };
        let (count, has_no_faces) = (vertices.positions.len(), faces.indices.is_empty());
        match element.name.as_str() {
            "face" if has_no_faces => {
                faces = faces::read_faces(records, element, &vertices.positions, builder)?
            }
            "tristrips" if has_no_faces => faces = faces::read_strips(records, element, count)?,
            "edge" => read_edges(records, element, count, &mut edges, builder)?,
            name => {
                builder.warn(format!("\"{name}\" elements are not drawn"));
                records.for_each(element, |_| Ok(()))?;
            }
        }
    }

    if faces.indices.is_empty() && edges.is_empty() {
        builder.add_point_cloud(vertices.positions, vertices.colors);
        return Ok(());
    }
    builder.add_indexed(Geometry::Lines, &vertices.positions, &vertices.colors, &edges, None);
    let textures =
        if faces.has_uvs() || !vertices.uvs.is_empty() { &header.textures[..] } else { &[] };
    let materials = add_materials(textures, builder);
    add_meshes(faces, vertices, &materials, builder)
}

/// Flips a texture coordinate. In PLY, v = 0 is the bottom of the image. In a mesh it is the top.
fn uv([u, v]: [f64; 2]) -> Vec2 {
    Vec2::new(u as f32, 1.0 - v as f32)
}

/// Checks that `index` is an integer below `count`, and converts it.
#[inline]
fn vertex_index(index: f64, count: usize) -> ParseResult<u32> {
    let integer = index as u32;
    if f64::from(integer) == index && (integer as usize) < count {
        return Ok(integer);
    }
    Err(format!("there is no vertex {index}: they are numbered from 0, and there are {count}"))
}

fn read_vertices(
    records: &mut RecordReader,
    element: &Element,
    builder: &mut Builder,
) -> ParseResult<MeshData> {
    let mut properties = PropertyLookup::new(element);
    let xyz =
        properties.scalars(&[["x", "y", "z"]]).ok_or("the vertices lack an x, y or z property")?;
    let normal = properties.scalars(&[["nx", "ny", "nz"], ["normal_x", "normal_y", "normal_z"]]);
    let texcoord = properties.scalars(&[
        ["s", "t"],
        ["u", "v"],
        ["texture_u", "texture_v"],
        ["texture_s", "texture_t"],
    ]);
    let mut colors = properties.colors();
    properties.warn_about_unused(builder);

    let mut mesh = MeshData::default();
    let count = records.count(element)?;
    super::check_primitives(count)?;
    mesh.positions.reserve(count);
    let mut origin = None;
    records.for_each(element, |record| {
        let vec3 = |indices: [usize; 3]| DVec3::from(indices.map(|index| record.scalars[index]));
        let position = vec3(xyz);
        if origin.is_none() && position.is_finite() {
            origin = Some(builder.choose_origin(Some(position)));
        }
        mesh.positions.push((position - origin.unwrap_or_default()).as_vec3());
        mesh.normals.extend(normal.map(|indices| vec3(indices).as_vec3()));
        mesh.uvs.extend(texcoord.map(|indices| uv(indices.map(|index| record.scalars[index]))));
        colors.iter_mut().for_each(|colors| colors.push(record));
        Ok(())
    })?;
    mesh.colors = colors.map_or_else(Vec::new, |colors| colors.finish());
    Ok(mesh)
}

fn read_edges(
    records: &mut RecordReader,
    element: &Element,
    count: usize,
    ends: &mut Vec<u32>,
    builder: &mut Builder,
) -> ParseResult<()> {
    let mut properties = PropertyLookup::new(element);
    let indices =
        properties.scalars(&[["vertex1", "vertex2"], ["vertex_1", "vertex_2"], ["v0", "v1"]]);
    properties.warn_about_unused(builder);
    records.for_each(element, |record| {
        for &index in indices.iter().flatten() {
            ends.push(vertex_index(record.scalars[index], count)?);
        }
        Ok(())
    })
}

/// Adds a material for each `TextureFile`. Returns its index, or `None` if the image cannot be
/// read.
fn add_materials(files: &[String], builder: &mut Builder) -> Vec<Option<usize>> {
    let images = files
        .iter()
        .map(|file| builder.read_image(file, builder.find_companion(None, file)))
        .collect();
    let textures = builder.decode_textures(images);
    let materials = &mut builder.data.materials;
    let added = files.iter().zip(textures).map(|(file, texture)| {
        let material = Material { specular: Color::BLACK, ..Material::textured(&texture?) };
        materials.push((printable(file), material));
        Some(materials.len() - 1)
    });
    added.collect()
}

/// Adds one mesh for each material that the faces use.
fn add_meshes(
    mut faces: Faces,
    mut vertices: MeshData,
    materials: &[Option<usize>],
    builder: &mut Builder,
) -> ParseResult<()> {
    let mut add = |mut mesh: MeshData, material: Option<usize>| {
        // A scan's colours duplicate its texture, so multiplying the two would darken it.
        if material.is_some() {
            mesh.colors = Vec::new();
        }
        builder.add_mesh(mesh, material)
    };
    let material = |texture: u32| materials.get(texture as usize).copied().flatten();
    faces.choose_colors(&vertices.colors);
    vertices.indices = std::mem::take(&mut faces.indices);
    if !faces.splits_vertices() {
        return add(drop_unused(vertices), material(0));
    }
    if vertices.normals.is_empty() && !vertices.indices.is_empty() {
        add_normals(&mut vertices);
    }
    let mut by_material = BTreeMap::<_, Vec<usize>>::new();
    for triangle in 0..vertices.indices.len() / 3 {
        let texture = faces.textures.get(triangle).copied().unwrap_or(0);
        by_material.entry(material(texture)).or_default().push(triangle);
    }
    by_material.into_iter().try_for_each(|(material, triangles)| {
        add(faces.split_mesh(&triangles, &vertices), material)
    })
}
