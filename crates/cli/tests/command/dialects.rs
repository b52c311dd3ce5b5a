//! Pictures of files whose colours and maps follow an exporter's own convention.

use crate::*;

fn front(name: &str) -> Image {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("render --size 200x200 --view front --transparent -o a.png");
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../formats/tests/dialects").join(name);
    assert!(command.arg(file).output().unwrap().status.success());
    sandbox.image("a.png")
}

#[test]
fn an_opacity_map_leaves_a_disc_of_half_the_square() {
    let covered = |name| count(&front(name), |color| color.a > 127) as f64;
    assert!((covered("leaf.obj") / covered("bump-norm.obj") - 0.5).abs() < 0.02);
}

#[test]
fn a_normal_map_in_map_bump_shades_as_one_in_norm_does() {
    let image = front("bump-blender.obj");
    assert!(image.bytes() == front("bump-norm.obj").bytes());
    let greens = || (30..170).map(|at| image.pixel(at, at).g);
    assert!(greens().max().unwrap() - greens().min().unwrap() > 20);
}

#[test]
fn an_stl_shows_its_facets_and_its_headers_colours() {
    let image = front("colour-magics.stl");
    let Color { r, g, b, a } = image.pixel(150, 100);
    assert!(is_red(image.pixel(50, 100)) && is_red(Color { r: b, g, b: r, a }));
}
