use crate::*;
use glisk_formats::Array;

pub fn file(dtype: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data]
        .concat()
}

#[test]
fn every_real_dtype_and_byte_order_is_read() {
    for (dtype, data, value) in [
        ("|b1", vec![1], 1.0),
        ("|i1", vec![254], -2.0),
        (">u2", vec![1, 2], 258.0),
        ("<f2", vec![0, 0x3e], 1.5),
        (">f4", 2.5f32.to_be_bytes().into(), 2.5),
        ("<i8", (-7i64).to_le_bytes().into(), -7.0),
        ("<f8", 0.1f64.to_le_bytes().into(), 0.1),
    ] {
        assert_eq!(
            Array::from_bytes(&file(dtype, false, "(1,)", &data)).unwrap().values,
            [value],
            "{dtype}"
        );
    }
}

#[test]
fn fortran_order_is_converted_to_c_order() {
    let array = Array::from_bytes(&file("|u1", true, "(2, 3)", &[1, 4, 2, 5, 3, 6])).unwrap();
    assert_eq!(array, Array { shape: vec![2, 3], values: vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0] });
    let stored: Vec<_> = (0..24).map(|i| i % 2 * 12 + i / 2 % 3 * 4 + i / 6).collect();
    let array = Array::from_bytes(&file("|u1", true, "(2, 3, 4)", &stored)).unwrap();
    assert!(array.values.into_iter().eq((0..24).map(f64::from)));
    assert!(Array::from_bytes(&file("<f4", true, "(3, 0)", &[])).unwrap().values.is_empty());
}

#[test]
fn three_axes_are_a_volume_in_either_order() {
    use glisk_paint::Volume;
    let bounds = [[0, 0, 0], [4, 3, 2]];
    // The value is x, which is the last axis.
    for (fortran, x) in [(false, (|i| i % 4) as fn(u8) -> u8), (true, |i| i / 6)] {
        let data = Vec::from_iter((0..24).flat_map(|i| [0, x(i)]));
        let volume = Volume::from_bytes(&file(">i2", fortran, "(2, 3, 4)", &data)).unwrap();
        assert_eq!((volume.size(), volume.range()), ([4, 3, 2], Some([0.0, 3.0])));
        assert_near(volume.isosurface(0.5, bounds).unwrap().bounds().min, [1.0, 0.5, 0.5]);
    }
    for (shape, words) in [("(4, 6)", "[4, 6]"), ("(4000, 4000, 4)", "truncated")] {
        let error = Volume::from_bytes(&file("|u1", false, shape, &[0; 24])).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn three_columns_are_a_point_cloud() {
    let model = load(file("|u1", false, "(2, 3)", &[1, 2, 3, 4, 5, 6]));
    assert_eq!(model.point_count(), 2);
    assert_near(model.bounds().max, [4.0, 5.0, 6.0]);
}

#[test]
fn headers_from_python_2_and_from_other_writers_are_read() {
    let array = Array::from_bytes(&file("=u2", false, "(1L, 2L)", &[1, 1, 2, 0])).unwrap();
    assert_eq!(array, Array { shape: vec![1, 2], values: vec![257.0, 2.0] });
}

#[test]
fn a_header_may_have_any_version_quotes_spacing_and_key_order() {
    let header = r#"{"shape" : [ 1,2 ],"fortran_order":False ,"descr":"|u1"}"#;
    let version = |major: u8| {
        let length = (header.len() as u32).to_le_bytes();
        [&b"\x93NUMPY"[..], &[major, 0], &length, header.as_bytes(), &[7, 8]].concat()
    };
    for major in [2, 3] {
        let array = Array::from_bytes(&version(major)).unwrap();
        assert_eq!(array, Array { shape: vec![1, 2], values: vec![7.0, 8.0] });
    }
    assert_refused("a.npy", version(4), &["version 4.0"]);
    let scalar = Array::from_bytes(&file("|u1", false, "()", &[7])).unwrap();
    assert_eq!(scalar, Array { shape: vec![], values: vec![7.0] });
}

#[test]
fn other_arrays_are_refused() {
    assert_refused("a.npy", file("|u1", false, "(1, 2)", &[1, 2]), &["N x 3", "[1, 2]"]);
    assert_refused("a.npz", b"PK\x03\x04", &["archive", "numpy.save"]);
    assert_refused("a.npy", file("<c8", false, "(1,)", &[0; 8]), &["<c8"]);
    assert_refused("a.npy", file("<f8", false, "(4000000000, 3)", &[0; 8]), &["truncated"]);
    assert_refused("a.npy", file("<f8", false, "(99999999999, 99999999999)", &[]), &["shape"]);
    assert_refused("a.npy", file("<f8", false, &"(".repeat(5000), &[]), &["header"]);
}
