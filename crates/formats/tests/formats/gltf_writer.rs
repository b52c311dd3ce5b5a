//! Writes small GLB files.

use serde_json::{Value, json};

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    /// Creates a document of one node with one mesh, whose positions are accessor 0.
    pub fn new(positions: &[f32]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": "root", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [], "bufferViews": [],
        });
        let mut gltf = Self { json, binary: Vec::new() };
        gltf.floats("VEC3", positions);
        gltf
    }

    #[cfg(feature = "codecs")]
    pub fn from_glb(glb: &[u8]) -> Self {
        let length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
        let (json, rest) = glb[20..].split_at(length as usize);
        Self { json: serde_json::from_slice(json).unwrap(), binary: rest[8..].into() }
    }

    pub fn triangle() -> Self {
        Self::new(&[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0])
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views
            .push(json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()}));
        self.binary.extend(bytes);
        views.len() - 1
    }

    fn accessor(
        &mut self,
        element_type: &str,
        component_type: u32,
        values: usize,
        bytes: &[u8],
    ) -> usize {
        let components = match element_type {
            "SCALAR" => 1,
            "MAT4" => 16,
            vector => vector[3..].parse().unwrap(),
        };
        let view = self.view(bytes);
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(json!({"bufferView": view, "componentType": component_type, "count": values / components, "type": element_type}));
        accessors.len() - 1
    }

    pub fn floats(&mut self, element_type: &str, values: &[f32]) -> usize {
        let bytes: Vec<u8> = values.iter().flat_map(|number| number.to_le_bytes()).collect();
        self.accessor(element_type, 5126, values.len(), &bytes)
    }

    pub fn bytes(&mut self, element_type: &str, values: &[u8]) -> usize {
        self.accessor(element_type, 5121, values.len(), values)
    }

    /// Replaces the animations with one called "clip", which has keyframes at 0 and 2 seconds.
    pub fn animate(
        &mut self,
        node: usize,
        path: &str,
        interpolation: &str,
        element_type: &str,
        values: &[f32],
    ) {
        let (input, output) =
            (self.floats("SCALAR", &[0.0, 2.0]), self.floats(element_type, values));
        self.json["animations"] = json!([{
            "name": "clip",
            "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
        }]);
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() {
            json["buffers"] = json!([{"byteLength": self.binary.len()}]);
        }
        let json = json.to_string().into_bytes();
        let word = |number: usize| (number as u32).to_le_bytes();
        let total = word(28 + json.len() + self.binary.len());
        [
            &b"glTF"[..],
            &word(2),
            &total,
            &word(json.len()),
            b"JSON",
            &json,
            &word(self.binary.len()),
            b"BIN\0",
            &self.binary,
        ]
        .concat()
    }
}
