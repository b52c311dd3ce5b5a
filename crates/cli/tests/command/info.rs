use crate::*;
use serde_json::{Value, json};

#[test]
fn info_gives_counts_bounds_names_and_warnings() {
    let sandbox = Sandbox::new();
    let info = |file| {
        serde_json::from_str::<Value>(&sandbox.succeed(&format!("info --json {file}"))).unwrap()
    };
    let facts = info("box.obj");
    let values = ["triangles", "points", "min", "max", "materials", "animations", "warnings"]
        .map(|key| &facts[key]);
    assert_eq!(json!(values), json!([12, 0, [0.0, 0.0, 0.0], [2.0, 1.0, 4.0], ["front"], [], []]));
    assert_eq!(info("astronaut.glb")["animations"], json!(["walk", "wave", "dance"]));

    sandbox.write("a.npy", npy("(2, 3)", &[1, 2, 3, 4, 5, 6]));
    assert_eq!(
        (&info("a.npy")["points"], &info("a.npy --as field")["max"]),
        (&json!(2), &json!(6.0))
    );

    std::fs::remove_file(sandbox.path("box.mtl")).unwrap();
    let text = sandbox.succeed("info box.obj");
    assert!(text.contains("max         2, 1, 4\n") && text.contains("box.mtl"), "{text}");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(Sandbox::new().command("info box.obj").stdout(writer).status().unwrap().success());
}
