//! `glisk demo`.

use crate::{Sandbox, count, wait_for};
use glisk::{Color, GlLevel, Image};

fn color_distance(a: Color, b: Color) -> u8 {
    a.to_array().into_iter().zip(b.to_array()).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

impl Sandbox {
    /// Renders a demo as an installed command would: outside the source tree, with an empty home
    /// folder.
    #[track_caller]
    fn demo(&self, line: &str) -> Image {
        let mut command = self.command(&format!("demo {line} -o out.png"));
        let output = command
            .env("HOME", self.path(""))
            .env("MESA_SHADER_CACHE_DIR", env!("CARGO_TARGET_TMPDIR"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        self.image("out.png")
    }
}

/// "Alike" means that 98% of the pixels differ by at most 24 of 255.
#[test]
fn every_demo_draws_alike_at_every_level_and_is_in_the_gallery() {
    let (sandbox, gallery) = (Sandbox::new(), include_str!("../../../../docs/gallery.md"));
    for name in sandbox.succeed("demo --list").lines() {
        assert!(gallery.contains(&format!("images/{name}.jpg")), "{name} is not in the gallery");
        let [first, others @ ..] = GlLevel::ALL.map(|level| {
            sandbox.demo(&format!("{name} --size 320x200 --time 0.8 --gl {}", level.name()))
        });
        assert!(
            count(&first, |pixel| color_distance(pixel, first.pixel(0, 0)) > 40) > 1000,
            "{name} is blank"
        );
        // ES 2.0 has no volumes, so there the coral is an isosurface.
        let same_scene = GlLevel::ALL[1..].iter().map(|&it| (name, it) != ("coral", GlLevel::Es2));
        for (other, _) in others.iter().zip(same_scene).filter(|(_, is_same)| *is_same) {
            let differing = first
                .pixels()
                .iter()
                .zip(other.pixels())
                .filter(|(a, b)| color_distance(**a, **b) > 24)
                .count();
            assert!(
                differing <= 320 * 200 / 50,
                "{name}: {differing} pixels differ between levels"
            );
        }
    }
}

#[test]
fn the_shader_demos_put_their_colours_at_their_corners() {
    let sandbox = Sandbox::new();
    let [red, green, blue, yellow] = [Color::RED, Color::LIME, Color::BLUE, Color::YELLOW];
    let background = Color::rgb(31, 31, 36);
    for (line, expected) in [
        (
            "triangle",
            [(400, 128, red), (210, 356, green), (590, 356, blue), (210, 128, background)],
        ),
        ("square", [(203, 123, red), (596, 123, green), (596, 356, blue), (203, 356, yellow)]),
        // A window twice as wide shows the same picture in its middle.
        (
            "square --size 1600x480",
            [(603, 123, red), (996, 356, blue), (596, 123, background), (1003, 356, background)],
        ),
        // A rotation of 120 degrees shows the back, at half the width.
        (
            "spin --time 2.0944",
            [(497, 123, red), (302, 123, green), (302, 356, blue), (296, 356, background)],
        ),
        (
            "immediate",
            [(400, 132, red), (292, 352, green), (508, 352, blue), (9, 9, Color::gray(0.2))],
        ),
    ] {
        let image = sandbox.demo(line);
        for (x, y, color) in expected {
            assert!(
                color_distance(image.pixel(x, y), color) <= 14,
                "{line}: ({x}, {y}) is {:?}",
                image.pixel(x, y)
            );
        }
    }
}

#[cfg(unix)]
#[test]
fn with_no_checkout_the_octahedron_has_shader_files_that_reload() {
    let (sandbox, fragment) = (Sandbox::new(), ".cache/glisk/octahedron.frag");
    let mut command =
        sandbox.command("demo octahedron --size 80x60 --frames 20000 -o frame-%05d.png");
    let mut child = command.env("HOME", sandbox.path("")).spawn().unwrap();
    let frame = |number: usize| sandbox.path(&format!("frame-{number:05}.png"));
    wait_for(|| frame(2).exists().then_some(()));
    sandbox.write(fragment, "uniform vec3 tint; uniform float time;\nvoid main() { gl_FragColor = vec4(1.0, 0.0, 1.0, 1.0); }");
    let is_edited = |image: &Image| count(image, |pixel| pixel == Color::MAGENTA) > 100;
    wait_for(|| {
        let newest = (2..).take_while(|number| frame(*number).exists()).last()?;
        <Image as glisk::Load>::load(frame(newest - 1)).ok().filter(is_edited)
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(is_edited(&sandbox.demo("octahedron")), "the edit should outlast the run");
}
