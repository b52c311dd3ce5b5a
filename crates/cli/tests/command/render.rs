use crate::*;
use glisk::Save;

#[track_caller]
fn assert_extent(image: &Image, expected: [u32; 4]) {
    let actual = extent(image);
    assert!(
        actual.iter().zip(expected).all(|(actual, expected)| actual.abs_diff(expected) <= 1),
        "{actual:?}"
    );
}

#[test]
fn the_default_picture_is_centred_filled_lit_and_antialiased() {
    let image = Sandbox::new().render("box.obj --transparent");
    let [left, top, right, bottom] = extent(&image);
    assert!(left.abs_diff(12) <= 1 && right.abs_diff(188) <= 1 && top.abs_diff(200 - bottom) < 8);
    assert_eq!(count(&image, |color| color.a == 255 && color.r < 80), 0);
    assert!(count(&image, |color| (1..255).contains(&color.a)) > 200);
}

#[test]
fn named_views_show_the_box_at_its_proportions() {
    let sandbox = Sandbox::new();
    for (flags, expected, red) in [
        ("--view front", [12, 56, 188, 144], true),
        ("--view back", [12, 56, 188, 144], false),
        ("--view left", [12, 78, 188, 122], false),
        ("--view top", [56, 12, 144, 188], false),
        ("--view top --up z", [12, 56, 188, 144], true),
        ("--view -90,0 --up -z", [78, 12, 122, 188], false),
    ] {
        let image = sandbox.render(&format!("box.obj --orthographic {flags}"));
        assert_extent(&image, expected);
        assert_eq!(is_red(image.pixel(100, 100)), red, "{flags}");
    }
}

#[test]
fn a_given_camera_projects_as_a_pinhole_does() {
    // At 90 degrees and 2 units away, a unit is 50 pixels.
    let image = Sandbox::new().render("box.obj --eye 0.5,0.5,6 --target 0.5,0.5,0 --fov 90");
    assert_extent(&image, [75, 75, 175, 125]);
}

#[test]
fn background_wireframe_and_grid_change_the_picture() {
    let sandbox = Sandbox::new();
    let covered = |flags| {
        count(&sandbox.render(&format!("box.obj --transparent {flags}")), |color| color.a > 0)
    };
    assert!(covered("--wireframe") * 2 < covered("") && covered("") + 500 < covered("--grid"));
    assert_eq!(sandbox.render("box.obj --background teal").pixel(0, 0), Color::TEAL);
}

#[test]
fn clip_and_time_choose_the_pose_at_every_gl_level() {
    let sandbox = Sandbox::new();
    let render = |flags: &str| sandbox.render(&format!("astronaut.glb --eye 0,0.9,4.5 {flags}"));
    assert!(
        render("--time 0.3") == render("--clip walk --time 0.3")
            && render("") != render("--time 0.3")
    );
    let (rest, waving) = (extent(&render("--clip none")), extent(&render("--clip 1 --gl gl3")));
    assert!(waving[0] + 20 < rest[0]);
    for level in ["es3", "es2"] {
        assert_extent(&render(&format!("--clip wave --gl {level}")), waving);
    }
}

#[test]
fn a_texture_can_be_given_and_is_never_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "card.obj",
        "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n",
    );
    let flag = Image::from_fn([16, 16], |_, y| if y < 8 { Color::RED } else { Color::BLUE });
    flag.save(sandbox.path("card.png")).unwrap();
    let image = sandbox.render("card.obj --view front --texture card.png");
    assert!(is_red(image.pixel(100, 50)) && image.pixel(100, 150).b > 150);

    sandbox.fail(
        "render card.obj --texture card.png -o card.png",
        1,
        &["card.png", "not replaced"],
    );
    sandbox.fail("view card.obj --texture card.png -o ./card.png", 1, &["not replaced"]);
    assert_eq!(sandbox.image("card.png"), flag);
}

#[test]
fn an_array_is_points_or_a_field() {
    let sandbox = Sandbox::new();
    sandbox.write("a.npy", npy("(2, 3)", &[0, 0, 0, 9, 9, 9]));
    let dots =
        count(&sandbox.render("a.npy --transparent --point-radius 5"), |color| color.a > 127);
    assert!((140..175).contains(&dots), "{dots}");

    let field = |flags| sandbox.render(&format!("a.npy --as field --size 600x400 {flags}"));
    let [dark, light] = [Color::hex(0x440154), Color::hex(0xfde725)];
    let image = field("");
    assert_eq!([image.pixel(250, 120), image.pixel(250, 260)], [dark, light]);
    assert!(field("--cmap grey --range 0,18").pixel(250, 260).g.abs_diff(128) <= 1);

    sandbox.write("b.npy", npy("(2, 2, 2, 2)", &[0; 16]));
    sandbox.fail("render b.npy", 1, &["b.npy", "[2, 2, 2, 2]"]);
    sandbox.fail("render a.npy --isosurface 1", 1, &["a.npy", "only a 3D array"]);
}

#[test]
fn a_3d_array_is_a_volume_or_an_isosurface() {
    let sandbox = Sandbox::new();
    let radius = |i: usize| (glisk::xyz([i % 40, i / 40 % 40, i / 1600]) - 19.5).length();
    let ball = Vec::from_iter((0..64_000).map(|i| (200.0 - 10.0 * radius(i)) as u8));
    sandbox.write("ball.npy", npy("(40, 40, 40)", &ball));
    let size = |flags: &str| {
        let image = sandbox.render(&format!("ball.npy --view front --orthographic {flags}"));
        let [left, top, right, bottom] = extent(&image);
        [f64::from(right - left), f64::from(bottom - top)]
    };
    let ([wide, high], [half, _]) = (size("--isosurface 40"), size("--isosurface 120"));
    assert!((wide / high - 1.0).abs() < 0.03 && (wide / half - 2.0).abs() < 0.06, "{wide} {half}");
    let [wide, high] = size("--isosurface 40 --spacing 1,1,2");
    assert!((high / wide - 2.0).abs() < 0.06, "z is up");

    let center = |flags: &str| {
        sandbox
            .render(&format!("ball.npy --cmap gray --view front --orthographic {flags}"))
            .pixel(100, 100)
            .r
    };
    assert!(center("--maximum") > 250 && (100..230).contains(&center("")));
    assert!(center("--maximum --range 0,382").abs_diff(128) < 4);
    assert!(sandbox.succeed("info ball.npy --json").contains(r#""shape":[40,40,40]"#));
    sandbox.fail("render ball.npy --isosurface 300", 1, &["ball.npy", "300", "0 to 191"]);
    sandbox.fail("render ball.npy --spacing 1,0,1", 2, &["--spacing"]);
}

#[test]
fn a_large_field_keeps_its_thin_lines_and_a_small_one_its_classes() {
    let sandbox = Sandbox::new();
    let lines = Vec::from_iter((0..2000 * 2000).map(|i| u8::from(i % 100 == 50)));
    sandbox.write("lines.npy", npy("(2000, 2000)", &lines));
    sandbox.write("classes.npy", npy("(2, 2)", &[0, 9, 9, 0]));
    let row = |name: &str, y: u32| {
        let image = sandbox.render(&format!("{name} --as field --cmap hot --size 600x400"));
        Vec::from_iter((124..448).map(|x| image.pixel(x, y)))
    };
    let (lines, mut classes) = (row("lines.npy", 200), row("classes.npy", 120));
    // White in one cell of six. A line comes every hundred cells.
    let peaks = Vec::from_iter((0..lines.len()).filter(|&x| lines[x].b > 15));
    assert!(peaks.len() == 20 && peaks.windows(2).all(|pair| pair[1] - pair[0] <= 17), "{peaks:?}");
    assert!(lines.iter().all(|color| color.b < 50));
    classes.retain(|color| color.r > 100 && color.b < 50);
    assert_eq!(classes, []);
}

#[test]
fn a_texture_outside_a_models_folder_is_read_only_when_asked_for() {
    let sandbox = Sandbox::new();
    let red = Image::from_fn([4, 4], |_, _| Color::RED).to_png().unwrap();
    sandbox.write("private/red.png", red);
    sandbox.write("a/b/leaf.mtl", "newmtl leaf\nKd 1 1 1\nmap_Kd ../../private/red.png\n");
    let leaf = "mtllib leaf.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl leaf\nf 1/1 2/1 3/1\n";
    sandbox.write("a/b/leaf.obj", leaf);
    let outcome = sandbox.run("render a/b/leaf.obj -o out.png");
    assert!(outcome.stderr.contains("--search"), "{}", outcome.stderr);
    assert_eq!(count(&sandbox.image("out.png"), is_red), 0);
    assert!(count(&sandbox.render("a/b/leaf.obj --search private"), is_red) > 1000);
}

#[test]
fn a_picture_may_be_larger_than_the_gl_limit() {
    let image =
        Sandbox::new().render("box.obj --gl es2 --size 2500x700 --view left --orthographic");
    assert_extent(&image, [150, 75, 2350, 625]);
}

#[test]
fn a_default_name_is_printed_and_neither_replaces_a_file_nor_numbers_frames() {
    let sandbox = Sandbox::new();
    sandbox.write("box.png", "mine");
    sandbox.write("100%d.obj", BOX);
    for (input, output) in
        [("box.obj", "box-2.png"), ("box.obj", "box-3.png"), ("100%d.obj", "100%d.png")]
    {
        let printed = sandbox.run(&format!("render {input} --size 50x50")).stderr;
        assert!(printed.contains(output), "{printed}");
        assert!(count(&sandbox.image(output), is_red) > 50);
    }
    assert_eq!(std::fs::read(sandbox.path("box.png")).unwrap(), b"mine");
    assert!(!sandbox.path("1000.png").exists());
}
