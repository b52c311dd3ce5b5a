//! What a build without the feature `codecs` says.
#![cfg(not(feature = "codecs"))]

use crate::*;

#[test]
fn errors_name_the_feature() {
    for name in ["draco.glb", "meshopt.glb", "ktx2.glb", "webp.glb"] {
        assert_refused(name, sample(name), &["feature `codecs`"]);
    }
    for name in ["quarters.tif", "quarters.webp", "alpha-etc1s.ktx2", "ramp.exr"] {
        let message = Image::from_bytes(&sample(name)).unwrap_err().to_string();
        assert!(message.contains("feature `codecs`"), "{name}: {message}");
    }
}

#[test]
fn an_optional_extension_gives_way_to_its_fallback() {
    let mut gltf = gltf::textured();
    gltf.json["extensionsUsed"] = serde_json::json!(["EXT_texture_webp"]);
    gltf.json["textures"][0]["extensions"] = serde_json::json!({"EXT_texture_webp": {"source": 9}});
    let model = load(gltf.glb());
    assert!(material(&model, 0).texture.is_some() && warns(&model, "feature `codecs`"));
}
