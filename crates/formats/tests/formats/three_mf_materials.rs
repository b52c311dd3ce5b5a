//! 3MF colours, textures and layers.

use crate::three_mf_writer::*;
use crate::*;
use glisk_paint::glam::Vec2;
use glisk_paint::{AlphaMode, Filter, Wrap};

/// Group 2 has base materials, 3 colours and 4 their composites. Groups 6 and 8 map `logo.png`, and
/// 8 does so as a decal.
pub const GROUPS: &str = r##"
<basematerials id="2"><base name="red" displaycolor="#FF000000"/><base name="glass" displaycolor="#0000ff80"/></basematerials>
<m:colorgroup id="3"><m:color color="#00FF0080"/><m:color color="#FFFFFF"/><m:color color="#808080FF"/></m:colorgroup>
<m:compositematerials id="4" matid="2" matindices="0 1"><m:composite values="0.3 0.1"/><m:composite values="0 0"/></m:compositematerials>
<m:texture2d id="5" path="/3D/logo.png" contenttype="image/png" tilestylev="mirror" filter="nearest"/>
<m:texture2dgroup id="6" texid="5"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0"/><m:tex2coord u="0" v="0.75"/></m:texture2dgroup>
<m:texture2d id="7" path="/3D/logo.png" contenttype="image/png" tilestyleu="none" tilestylev="none"/>
<m:texture2dgroup id="8" texid="7"><m:tex2coord u="0" v="0"/><m:tex2coord u="1" v="0"/><m:tex2coord u="0" v="0.75"/></m:texture2dgroup>"##;

/// From left to right: white, half-transparent white, and clear.
pub fn logo() -> Vec<u8> {
    Image::from_fn([3, 1], |x, _| Color::rgba(255, 255, 255, [255, 128, 0][x as usize]))
        .to_png()
        .unwrap()
}

/// Loads an object with a triangle for each of `properties`.
fn with_properties(more_groups: &str, default: &str, properties: &[&str]) -> Model {
    let triangles = properties.iter().map(|it| TRIANGLE.replace("/>", &format!(" {it}/>")));
    let object = object(&format!("id='1' {default}"), &String::from_iter(triangles));
    let text = document(&[GROUPS, more_groups, &object].concat(), ITEM);
    load(package(&text, &[("3D/logo.png", &logo())]))
}

/// Loads a triangle whose corners have these multi-properties.
fn with_layers(groups: &str, methods: &str, corners: [&str; 3]) -> Model {
    let rows = corners.map(|row| format!("<m:multi pindices='{row}'/>")).concat();
    let group = format!(
        "<m:multiproperties id='9' pids='{groups}' blendmethods='{methods}'>{rows}</m:multiproperties>"
    );
    with_properties(&group, "", &["pid='9' p1='0' p2='1' p3='2'"])
}

/// The pixel of the first part's texture at `u`, half way down, with the coordinates clamped.
fn texel(model: &Model, u: f32) -> Color {
    let map = material(model, 0).texture.as_ref().unwrap();
    let (data, at) = (map.texture.current(), map.transform.transform_point2(Vec2::new(u, 0.5)));
    let [x, y] = [0, 1]
        .map(|axis| ((at[axis] * data.size()[axis] as f32) as u32).min(data.size()[axis] - 1));
    data.image().unwrap().pixel(x, y)
}

#[test]
fn triangles_override_the_objects_base_material() {
    let model =
        with_properties("", "pid='2' pindex='1'", &["", "p1='0'", "pid='3'", "pid='2' p1='1'"]);
    let materials = model.data().materials.iter().map(|(name, it)| (name.as_str(), it.color));
    let glass = Color::rgba(0, 0, 255, 128);
    assert_eq!(Vec::from_iter(materials), [("glass", glass), ("red", Color::RED)]);
    assert_eq!([0, 1].map(|part| mesh(&model, part).triangle_count()), [3, 1]);
    assert_eq!(material(&model, 1).color, Color::RED);
}

#[test]
fn colour_groups_are_opaque_and_may_vary_across_a_triangle() {
    let model = with_properties("", "", &["pid='3' p1='0' p2='1' p3='2'", "pid='3' p1='2' p2='0'"]);
    let mesh = mesh(&model, 0);
    let corners = Vec::from_iter(mesh.indices.iter().map(|&index| mesh.colors[index as usize]));
    assert_eq!(corners[..3], [Color::LIME, Color::WHITE, Color::GRAY]);
    assert_eq!(corners[3..], [Color::GRAY; 3]);
    let uniform = with_properties("", "pid='3' pindex='0'", &[""]);
    assert_eq!(crate::mesh(&uniform, 0).colors, [Color::LIME; 3]);
}

#[test]
fn composites_mix_their_base_materials_by_their_shares() {
    for (index, expected) in [(0, [191, 0, 64]), (1, [128, 0, 128])] {
        let model = with_properties("", &format!("pid='4' pindex='{index}'"), &[""]);
        assert_eq!(mesh(&model, 0).colors[0].to_array()[..3], expected);
    }
}

#[test]
fn a_palette_of_base_materials_is_one_part() {
    let bases = (0..300).map(|blue| format!("<base name='' displaycolor='#{blue:06x}'/>"));
    let group = format!("<basematerials id='9'>{}</basematerials>", String::from_iter(bases));
    let model = with_properties(&group, "", &["pid='9' p1='0'", "pid='9' p1='255'"]);
    assert_eq!(mesh(&model, 0).colors, [[Color::BLACK; 3], [Color::BLUE; 3]].concat());
}

#[test]
fn a_texture_is_opaque_with_v_counted_from_the_bottom() {
    let model = with_properties("", "", &["pid='6' p1='0' p2='1' p3='2'"]);
    assert_eq!(mesh(&model, 0).uvs, [Vec2::Y, Vec2::ONE, Vec2::new(0.0, 0.25)]);
    let Material { texture, alpha, .. } = material(&model, 0);
    let sampler = texture.as_ref().unwrap().texture.sampler;
    assert_eq!((sampler.wrap, sampler.filter), ([Wrap::Repeat, Wrap::Mirror], Filter::Nearest));
    assert_eq!((*alpha, model.warnings().len()), (AlphaMode::Opaque, 0));
}

// In sRGB, 128/255 of full light is 188, and 127/255 is 187.
#[test]
fn layers_of_colour_blend_in_linear_light() {
    let model = with_layers("2 3", "", ["0 0", "0 1", "0"]);
    let mixed = Color::rgb(187, 188, 0);
    assert_eq!(mesh(&model, 0).colors, [mixed, Color::WHITE, mixed]);
}

#[test]
fn a_texture_covers_the_layer_below_by_its_alpha() {
    let model = with_layers("2 6", "mix", ["0 0", "0 1", "0 2"]);
    let expected = [Color::WHITE, Color::rgb(255, 188, 188), Color::RED];
    assert_eq!([0.1, 0.5, 0.9].map(|u| texel(&model, u)), expected);
    assert_eq!((mesh(&model, 0).uvs[1], model.warnings().len()), (Vec2::ONE, 0));

    let decal = with_layers("2 8", "mix", ["0 0", "0 1", "0 2"]);
    assert_eq!([0.1, 0.5, 0.9].map(|u| texel(&decal, u)), expected);
    assert_eq!(texel(&decal, -0.5), Color::RED);
}

#[test]
fn colours_multiply_a_texture_at_each_corner() {
    let model = with_layers("6 3", "multiply", ["0 0", "1 1", "2 2"]);
    assert_eq!(mesh(&model, 0).colors, [Color::LIME, Color::WHITE, Color::GRAY]);
    assert!(material(&model, 0).texture.is_some() && model.warnings().is_empty());
}

#[test]
fn two_textures_blend_if_they_share_coordinates() {
    // Two coats of half cover three quarters, which is 225 in sRGB.
    let model = with_layers("2 6 6", "mix mix", ["0 0 0", "0 1 1", "0 2 2"]);
    assert_eq!((texel(&model, 0.5), model.warnings().len()), (Color::rgb(255, 225, 225), 0));
    let apart = with_layers("2 6 6", "mix mix", ["0 0 1", "0 1 2", "0 2 0"]);
    assert!(texel(&apart, 0.5) == Color::rgb(255, 188, 188) && warns(&apart, "left out"));
}

#[test]
fn an_undefined_property_or_a_missing_texture_never_hides_the_geometry() {
    let gone = "<m:texture2d id='9' path='/gone.png'/>\
        <m:texture2dgroup id='10' texid='9'><m:tex2coord u='0' v='0'/></m:texture2dgroup>";
    for (more, property, words) in [
        ("", "pid='99' p1='0'", "group 99"),
        ("", "pid='3' p1='3'", "group 3"),
        (gone, "pid='10' p1='0'", "gone.png"),
    ] {
        let model = with_properties(more, "", &[property]);
        assert!(model.triangle_count() == 1 && warns(&model, words), "{:?}", model.warnings());
    }
}
