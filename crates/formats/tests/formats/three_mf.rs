//! 3MF geometry: the package, the build, and errors.

use crate::three_mf_writer::*;
use crate::*;

fn plain() -> String {
    document(&object(r#"id="1""#, TRIANGLE), ITEM)
}

#[test]
fn a_model_is_z_up_in_its_own_unit_and_bounds_exclude_unused_vertices() {
    for (unit, meters) in [("micron", 1e-6), ("millimeter", 1e-3), ("inch", 0.0254), ("", 1e-3)] {
        let model = load(package(&plain().replace("millimeter", unit), &[]));
        assert_eq!(areas(&mesh(&model, 0)), [Vec3::Z * 3.0]);
        assert_near(model.bounds().max, [2.0, 3.0, 0.0]);
        assert_eq!((model.data().z_up, model.data().meters_per_unit), (true, Some(meters)));
        assert!(model.warnings().is_empty());
    }
}

#[test]
fn items_and_components_compose_their_transforms_and_share_meshes() {
    // A quarter turn that takes x to y, then a move along x; inside a scale and a move along z.
    let turned = r#"<object id="2" name="a &amp; b"><components>
        <component objectid="1" transform="0 1 0 -1 0 0 0 0 1 10 0 0"/></components></object>"#;
    let resources = object(r#"id="1""#, TRIANGLE) + turned + &object(r#"id="3""#, TRIANGLE);
    let items = format!(r#"<item objectid="2" transform="2 0 0 0 2 0 0 0 2 0 0 5"/>{ITEM}"#);
    let model = load(package(&document(&resources, &items), &[]));
    let expected = [[20, 0, 5], [20, 4, 5], [14, 0, 5], [0, 0, 0], [2, 0, 0], [0, 3, 0]];
    assert_eq!(vertices(&model.pose()), expected.map(|at| DVec3::from(at.map(f64::from))));
    assert_eq!((model.data().parts.len(), model.data().nodes[0].name.as_str()), (1, "a & b"));
}

#[test]
fn objects_in_other_parts_have_their_own_ids_materials_and_units() {
    let red =
        r##"<basematerials id="5"><base name="PLA" displaycolor="#FF0000"/></basematerials>"##;
    let other = document(&(object(r#"id="1" pid="5" pindex="0""#, TRIANGLE) + red), ITEM);
    let other = other.replace("millimeter", "centimeter");
    let path = r#"p:path="/3D/Objects/W%C3%BCrfel%201.model" objectid="1""#;
    let component = format!(
        r#"<object id="1"><components><component {path} transform="1 0 0 0 1 0 0 0 1 0 0 7"/></components></object>"#
    );
    let root = document(&component, &format!("{ITEM}<item {path}/>"));
    let root = root.replace("<model ", r#"<model requiredextensions="p m" "#);
    let model = load(package(&root, &[("3d/objects/Würfel 1.model", other.as_bytes())]));
    assert_eq!((model.triangle_count(), material(&model, 0).color), (2, Color::RED));
    assert_near(model.bounds().max, [20.0, 30.0, 7.0]);
}

#[test]
fn the_relationships_name_the_root_model() {
    let (rels, plain) = (relationships("parts/a.xml"), plain());
    let named = [("_rels/.rels", rels.as_bytes()), ("parts/a.xml", plain.as_bytes()), (ROOT, b"")];
    assert_eq!(load(archive(&named)).triangle_count(), 1);
    assert_eq!(load(archive(&[(ROOT, plain.as_bytes())])).triangle_count(), 1);
}

#[test]
fn any_spelling_of_the_same_xml_gives_the_same_model() {
    let clean = vertices(&load(package(&plain(), &[])).pose());
    let utf16 = format!("\u{feff}{}", plain()).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        plain().replace('"', "'").replace('\n', "\r\n"),
        plain().replace(r#"x="2" y="0""#, "y = \"-0\"\n\tx=\" +.2E1 \""),
        plain().replace(r#"x="2""#, r#"x="2,0""#),
        plain().replace(r#"z="0"/>"#, r#"z="0"></vertex>"#),
        plain().replace(r#"y="3" z="0"/>"#, r#"y="3" z="0"><p:a/><p:b/></vertex>"#),
        plain().replace("/><vertex", r#"/><!-- <vertex x="9"/></vertices> --><?a <b?><vertex"#),
        plain().replace("<resources>", "<metadata>a & <![CDATA[<b>]]></metadata><resources>"),
        plain().replace("<triangle ", "<c:triangle "),
        format!("\u{feff}{}", plain()),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        let model = load(archive(&[(ROOT, &bytes)]));
        assert_eq!(vertices(&model.pose()), clean, "{}", bytes.escape_ascii());
    }
}

#[test]
fn a_mesh_of_many_chunks_keeps_its_order_properties_and_line_numbers() {
    let count = 60_000;
    let vertex = |x| format!("<vertex x='{}' y='{}' z='{}'/>\n", x / 3, x % 3 % 2, x % 3 / 2);
    let triangle = |first: usize| {
        let color = if first == 50_000 * 3 { "pid='2' p1='0'" } else { "" };
        format!("<triangle v1='{first}' v2='{}' v3='{}' {color}/>\n", first + 1, first + 2)
    };
    let resources = format!(
        "<m:colorgroup id='2'><m:color color='#0000FF'/></m:colorgroup><object id='1'><mesh>\
         <vertices>{}</vertices><triangles>{}</triangles></mesh></object>",
        String::from_iter((0..count * 3).map(vertex)),
        String::from_iter((0..count * 3).step_by(3).map(triangle)),
    );
    let text = document(&resources, ITEM);
    let model = load(package(&text, &[]));
    assert_eq!(areas(&mesh(&model, 0)), vec![Vec3::X / 2.0; count - 1]);
    assert_eq!(mesh(&model, 1).positions[0].x, 50_000.0);
    let damaged = package(&text.replace("v1='150000'", "v1='x'"), &[]);
    assert_refused("a.3mf", damaged, &["line 230003", "v1"]);
}

#[test]
fn survey_coordinates_keep_millimetre_precision() {
    let far = plain().replace(r#"x="0""#, r#"x="5400000.001""#);
    let model = load(package(&far.replace(r#"x="2""#, r#"x="5400000.004""#), &[]));
    assert_near(model.bounds().size(), [0.003, 3.0, 0.0]);
    assert_near(model.bounds().min, [5_400_000.001, 0.0, 0.0]);
}

#[test]
fn the_modifiers_of_slicers_are_left_out() {
    let tall = r#"<triangle v1="0" v2="1" v3="3"/>"#;
    let volume = |first, last, kind| {
        format!(
            r#"<volume firstid="{first}" lastid="{last}"><metadata key="volume_type" value="{kind}"/></volume>"#
        )
    };
    let volumes =
        [volume(3, 3, "NegativeVolume"), volume(2, 2, "ModelPart"), volume(0, 1, "SupportBlocker")];
    let prusa = (
        object(r#"id="1""#, &[tall, tall, TRIANGLE, tall].concat()),
        "Metadata/Slic3r_PE_model.config",
        volumes.concat(),
    );
    let bambu = (
        object(r#"id="2""#, TRIANGLE) + &object(r#"id="3""#, tall) + &assembly(1, &[2, 3]),
        "Metadata/model_settings.config",
        r#"<part id="2" subtype="normal_part"/><part id="3" subtype="modifier_part"/>"#.into(),
    );
    for (resources, name, settings) in [prusa, bambu] {
        let with =
            |text: &str| load(package(&document(&resources, ITEM), &[(name, text.as_bytes())]));
        let model = with(&format!(r#"<config><object id="1">{settings}</object></config>"#));
        assert!(model.triangle_count() == 1 && warns(&model, "modifiers and negative volumes"));
        assert_near(model.bounds().max, [2.0, 3.0, 0.0]);
        let damaged = with("<config>");
        assert!(damaged.bounds().max.z == 4.0 && warns(&damaged, name));
    }
}

#[test]
fn what_is_not_drawn_is_listed_and_a_required_extension_is_refused() {
    let lattice = plain().replace("</mesh>", "<b:beamlattice><b:beams/></b:beamlattice></mesh>");
    let lattice = lattice.replace("<model ", r#"<model xmlns:b="http://a/beamlattice/2017/02" "#);
    assert!(warns(&load(package(&lattice, &[])), "beamlattice"));
    let required = lattice.replace("<model ", r#"<model requiredextensions="p b" "#);
    assert_refused("a.3mf", package(&required, &[]), &["requires", "beamlattice"]);
    let painted = plain().replace("<triangle ", r#"<triangle paint_color="8" "#);
    assert!(warns(&load(package(&painted, &[])), "painted"));
}

#[test]
fn errors_in_a_model_name_the_part_the_line_and_the_cause() {
    for (from, to, words) in [
        (r#"v3="2""#, r#"v3="4""#, ["line 6", "no vertex 4"]),
        (r#"v3="2""#, r#"v3="-1""#, ["line 6", "\"-1\""]),
        (r#" v3="2""#, "", ["line 6", "no \"v3\""]),
        (r#"x="2""#, r#"x="2,5.0""#, ["line 4", "\"2,5.0\""]),
        ("millimeter", "furlong", ["line 2", "furlong"]),
        ("</mesh>", "", ["line 7", "mesh"]),
        ("</model>", "", ["line 9", "ends inside"]),
        ("<item ", r#"<item transform="1 0 0" "#, ["line 8", "12 finite numbers"]),
        ("<item ", r#"<item p:path="/gone.model" "#, ["line 8", "gone.model"]),
        ("</resources>", r#"<object id="1"/></resources>"#, ["line 7", "two objects 1"]),
        (r#"objectid="1""#, r#"objectid="8""#, ["object 8", "not defined"]),
    ] {
        let damaged = package(&plain().replace(from, to), &[]);
        assert_refused("a.3mf", damaged, &[ROOT, words[0], words[1]]);
    }
    assert_refused("a.3mf", package(&plain().replace(ITEM, ""), &[]), &["no items"]);
}

#[test]
fn a_damaged_archive_is_refused_with_the_cause() {
    let valid = archive(&[(ROOT, plain().as_bytes())]);
    assert_refused("a.3mf", &valid[..valid.len() - 30], &["zip", "truncated"]);
    assert_refused("a.3mf", plain(), &["zip"]);
    assert_refused("a.zip", archive(&[("a.stl", b"solid")]), &["no 3MF model"]);
    let mut wrong_checksum = valid.clone();
    let directory = valid.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    wrong_checksum[14] ^= 1;
    wrong_checksum[directory + 16] ^= 1;
    assert_refused("a.3mf", wrong_checksum, &[ROOT, "damaged", "checksum"]);
}
