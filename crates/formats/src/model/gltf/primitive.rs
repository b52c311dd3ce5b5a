//! Converts glTF mesh primitives to model parts.

use super::accessor::{Accessor, Buffers, DracoMesh};
use super::lookup;
use super::schema::{Attributes, Document, Draco, Integer, Mesh, Primitive};
use crate::ParseResult;
use crate::model::Builder;
use crate::model::vertices::{Compactor, uses_all};
use glisk_paint::glam::{Vec2, Vec3, Vec4};
use glisk_paint::model::{Deform, Geometry, JointInfluence, MarkData, MorphTarget, Part};
use glisk_paint::{Color, MeshData};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

const POINTS: u32 = 0;
const LINES: u32 = 1;
const LINE_LOOP: u32 = 2;
const LINE_STRIP: u32 = 3;
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// The attribute semantics that are read, apart from `JOINTS_n` and `WEIGHTS_n`.
const SUPPORTED_ATTRIBUTES: [&str; 6] =
    ["POSITION", "NORMAL", "TANGENT", "COLOR_0", "TEXCOORD_0", "TEXCOORD_1"];

impl Mesh {
    /// The number of morph targets.
    pub fn morph_target_count(&self) -> usize {
        self.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
    }

    /// Returns two counts to check against the limits: the mesh's triangles, lines and points, and
    /// its parts plus morph weights. No buffer is read.
    pub fn counts(&self, document: &Document) -> (usize, usize) {
        let counts = self.primitives.iter().filter_map(|primitive| {
            let positions = primitive.attributes.get("POSITION").map(|&Integer(index)| index);
            let accessor = primitive.indices.or(positions)?;
            let count = document.accessors.get(accessor)?.count;
            Some(if primitive.mode.unwrap_or(TRIANGLES) == TRIANGLES { count / 3 } else { count })
        });
        (counts.fold(0, usize::saturating_add), self.primitives.len() + self.morph_target_count())
    }
}

/// The fields that determine a primitive's geometry: `attributes`, `indices`, `mode`, `targets`
/// and the Draco extension.
type GeometryKey<'a> =
    (&'a Attributes, Option<usize>, Option<u32>, &'a [Attributes], Option<&'a Draco>);

/// Reads meshes, and caches them. Primitives that differ only in material share their geometry.
pub struct MeshCache<'a> {
    buffers: &'a Buffers<'a>,
    parts: FxHashMap<usize, Range<usize>>,
    geometries: FxHashMap<GeometryKey<'a>, Option<Geometry>>,
    compactor: Compactor,
}

impl<'a> MeshCache<'a> {
    pub fn new(buffers: &'a Buffers<'a>) -> Self {
        let (parts, geometries, compactor) = Default::default();
        Self { buffers, parts, geometries, compactor }
    }

    /// Returns the range of the model's parts that belongs to `mesh`, adding them on first use.
    /// `mesh` must be a valid index.
    pub fn parts(&mut self, mesh: usize, builder: &mut Builder) -> ParseResult<Range<usize>> {
        if let Some(parts) = self.parts.get(&mesh) {
            return Ok(parts.clone());
        }
        let (document, first) = (self.buffers.document, builder.data.parts.len());
        for (index, primitive) in document.meshes[mesh].primitives.iter().enumerate() {
            let with_context = |why| format!("mesh {mesh}, primitive {index}: {why}");
            let Primitive { attributes, indices, mode, targets, material, extensions } = primitive;
            material
                .map(|material| lookup("material", &document.materials, material))
                .transpose()
                .map_err(with_context)?;
            let key = (attributes, *indices, *mode, &targets[..], extensions.draco.as_deref());
            if !self.geometries.contains_key(&key) {
                let geometry = self.read(primitive, builder).map_err(with_context)?;
                self.geometries.insert(key, geometry);
            }
            let geometry = self.geometries[&key].clone();
            builder
                .data
                .parts
                .extend(geometry.map(|geometry| Part { geometry, material: *material }));
        }
        Ok(self.parts.entry(mesh).or_insert(first..builder.data.parts.len()).clone())
    }

    fn read(
        &mut self,
        primitive: &Primitive,
        builder: &mut Builder,
    ) -> ParseResult<Option<Geometry>> {
        let Primitive { attributes, targets, .. } = primitive;
        let Some(&Integer(positions)) = attributes.get("POSITION") else {
            builder.warn("a primitive with no positions is not drawn");
            return Ok(None);
        };
        for name in attributes.keys().filter(|name| !SUPPORTED_ATTRIBUTES.contains(&name.as_str()))
        {
            if !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_") {
                builder.warn(format!("the attribute {name} is not drawn"));
            }
        }
        let draco = primitive.extensions.draco.as_deref().and_then(|draco| {
            Some((self.buffers.draco_meshes.get(&draco.buffer_view)?, &draco.attributes))
        });
        let is_sparse = |name: &String| {
            let accessor = |&Integer(index)| self.buffers.document.accessors.get(index);
            attributes.get(name).and_then(accessor).is_some_and(|it| it.sparse.is_some())
        };
        // Draco reorders the vertices that they refer to, and gltf-pipeline drops their data.
        if draco.is_some_and(|(_, compressed)| compressed.keys().any(is_sparse)) {
            builder.warn("the sparse values of a Draco mesh are not applied");
        }
        let count = match draco {
            Some((mesh, _)) => mesh.vertex_count,
            None => self.buffers.accessor(positions, &[3])?.count,
        };
        let mode = match primitive.mode.unwrap_or(TRIANGLES) {
            // Draco gives a list of triangles, whatever was compressed.
            TRIANGLE_STRIP | TRIANGLE_FAN if draco.is_some() => TRIANGLES,
            mode => mode,
        };
        let mut indices = self.indices(primitive, draco.map(|(mesh, _)| mesh), mode, count)?;
        if indices.is_empty() {
            return Ok(None);
        }
        let deforms = !targets.is_empty() || attributes.contains_key("JOINTS_0");
        if mode < TRIANGLES {
            if deforms {
                builder.warn("skins and morph targets do not move points and lines");
            }
            let reader =
                AttributeReader { buffers: self.buffers, draco, count, subset: Some(&indices) };
            let positions = reader.read(attributes, "POSITION", Vec3::from)?;
            let vertices = Arc::new(MarkData { positions, colors: reader.colors(attributes)? });
            return Ok(Some(if mode == POINTS {
                Geometry::Points(vertices)
            } else {
                Geometry::Lines(vertices)
            }));
        }

        let used = if deforms && !attributes.contains_key("NORMAL") {
            // Without normals the mesh is flat-shaded. If it also deforms, triangles cannot share
            // vertices.
            Some(std::mem::take(&mut indices))
        } else {
            // Primitives often share one large accessor, so keep only the vertices that this one
            // uses.
            (!uses_all(&indices, count)).then(|| self.compactor.compact(&mut indices, count))
        };
        let reader =
            AttributeReader { buffers: self.buffers, draco, count, subset: used.as_deref() };
        let mesh = MeshData {
            positions: reader.read(attributes, "POSITION", Vec3::from)?,
            normals: reader.read(attributes, "NORMAL", Vec3::from)?,
            // The specification says to ignore tangents if there are no normals.
            tangents: match attributes.contains_key("NORMAL") {
                true => reader.read(attributes, "TANGENT", Vec4::from)?,
                false => Vec::new(),
            },
            uvs: reader.read(attributes, "TEXCOORD_0", Vec2::from)?,
            second_uvs: reader.read(attributes, "TEXCOORD_1", Vec2::from)?,
            colors: reader.colors(attributes)?,
            indices,
            // The specification asks for flat shading where there are no normals.
            crease_angle: 0.0,
            ..MeshData::default()
        };
        // Morph targets are never compressed by Draco.
        let target_reader = AttributeReader { draco: None, ..reader };
        let targets = targets.iter().map(|target| {
            let [positions, normals, tangents] = ["POSITION", "NORMAL", "TANGENT"]
                .map(|name| target_reader.read(target, name, Vec3::from));
            Ok(MorphTarget { positions: positions?, normals: normals?, tangents: tangents? })
        });
        let deform = Deform {
            influences: reader.influences(attributes)?,
            targets: targets.collect::<ParseResult<_>>()?,
        };
        let material =
            primitive.material.map(|material| &self.buffers.document.materials[material]);
        let two_sided = !deforms && material.is_none_or(|material| material.double_sided);
        Ok(Some(Geometry::Triangles(
            builder.make_mesh(mesh, two_sided)?,
            deforms.then(|| deform.into()),
        )))
    }

    /// Returns the indices as a plain list of points, lines or triangles. Strips, loops and fans
    /// are expanded. `count` is the number of vertices.
    fn indices(
        &self,
        primitive: &Primitive,
        draco: Option<&DracoMesh>,
        mode: u32,
        count: usize,
    ) -> ParseResult<Vec<u32>> {
        let mut list = match (draco, primitive.indices) {
            (Some(DracoMesh { indices, .. }), _) if mode != POINTS => {
                self.buffers.charge(indices.len(), 4).map(|()| indices.clone())?
            }
            (None, Some(accessor)) => self.buffers.accessor(accessor, &[1])?.indices()?,
            _ => self.buffers.charge(count, 4).map(|()| (0..count as u32).collect())?,
        };
        if let Some(index) = list.iter().copied().max().filter(|&index| index as usize >= count) {
            return Err(format!("there is no vertex {index}, only {count}"));
        }
        if !matches!(mode, POINTS | LINES | TRIANGLES) {
            // Expanding a strip, loop or fan gives up to three `u32` for each index.
            self.buffers.charge(list.len(), 12)?;
        }
        Ok(match mode {
            POINTS | LINES | TRIANGLES => {
                // Indices per point, line or triangle, by mode. An incomplete last one is dropped.
                let per_primitive = [1, 2, 0, 0, 3][mode as usize];
                list.truncate(list.len() - list.len() % per_primitive);
                list
            }
            LINE_LOOP | LINE_STRIP => {
                list.extend(list.first().copied().filter(|_| mode == LINE_LOOP));
                list.windows(2).flatten().copied().collect()
            }
            TRIANGLE_STRIP => {
                let triangle = |(position, corners): (usize, &[u32])| {
                    [0, 1 + position % 2, 2 - position % 2].map(|corner| corners[corner])
                };
                list.windows(3).enumerate().flat_map(triangle).collect()
            }
            TRIANGLE_FAN => {
                list.windows(2).skip(1).flat_map(|edge| [edge[0], edge[1], list[0]]).collect()
            }
            _ => return Err(format!("{mode} is no primitive mode")),
        })
    }
}

/// Reads a primitive's vertex attributes. An absent attribute gives an empty list.
struct AttributeReader<'a> {
    buffers: &'a Buffers<'a>,
    /// The primitive's Draco mesh, and the IDs of the attributes that it holds.
    draco: Option<(&'a DracoMesh, &'a Attributes)>,
    /// The number of vertices, which every attribute must match.
    count: usize,
    /// The vertices to read, or `None` for all of them.
    subset: Option<&'a [u32]>,
}

impl AttributeReader<'_> {
    fn accessor(
        &self,
        attributes: &Attributes,
        name: &str,
        allowed_components: &[usize],
    ) -> ParseResult<Option<Accessor<'_>>> {
        let Some(&Integer(index)) = attributes.get(name) else { return Ok(None) };
        let accessor = match self.draco.and_then(|(mesh, ids)| Some((mesh, ids.get(name)?.0))) {
            Some(attribute) => self.buffers.draco_accessor(index, attribute, allowed_components),
            None => self.buffers.accessor(index, allowed_components),
        };
        let accessor = accessor.map_err(|why| format!("{name}: {why}"))?;
        if accessor.count != self.count {
            let (count, expected) = (accessor.count, self.count);
            return Err(format!(
                "{name}: accessor {index} has {count} elements for {expected} vertices"
            ));
        }
        Ok(Some(accessor))
    }

    fn read<const N: usize, T: Copy>(
        &self,
        attributes: &Attributes,
        name: &str,
        convert: impl Fn([f32; N]) -> T,
    ) -> ParseResult<Vec<T>> {
        self.accessor(attributes, name, &[N])?
            .map_or(Ok(Vec::new()), |accessor| accessor.read(self.subset, convert))
    }

    fn colors(&self, attributes: &Attributes) -> ParseResult<Vec<Color>> {
        let accessor = self.accessor(attributes, "COLOR_0", &[3, 4])?;
        accessor.map_or(Ok(Vec::new()), |colors| {
            colors.normalized().read(self.subset, Color::from_linear)
        })
    }

    /// Reads every `JOINTS_n` and `WEIGHTS_n` pair. Returns four joint influences per pair for each
    /// vertex, with the weights of a vertex normalised to a sum of 1.
    fn influences(&self, attributes: &Attributes) -> ParseResult<Vec<JointInfluence>> {
        let mut sets = Vec::new();
        loop {
            let [joints, weights] =
                ["JOINTS", "WEIGHTS"].map(|name| format!("{name}_{}", sets.len()));
            let joints = self
                .read(attributes, &joints, |joints: [f32; 4]| joints.map(|joint| joint as u32))?;
            let weights = self.read(attributes, &weights, |weights: [f32; 4]| weights)?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((joints, weights));
        }
        let mut influences = Vec::new();
        for vertex in 0..sets.first().map_or(0, |set| set.0.len()) {
            let pairs = sets
                .iter()
                .flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
            let total: f32 = pairs.clone().map(|(_, weight)| weight.max(0.0)).sum();
            let first = influences.len();
            // A joint of zero weight may have an invalid index, so it is replaced by joint 0.
            influences.extend(pairs.map(|(joint, weight)| match weight > 0.0 {
                true => JointInfluence { joint, weight: weight / total },
                false => JointInfluence::default(),
            }));
            if total == 0.0 {
                influences[first].weight = 1.0;
            }
        }
        Ok(influences)
    }
}
