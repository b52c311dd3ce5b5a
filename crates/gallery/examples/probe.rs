//! The programs that `scripts/test-web` runs, for what the demos leave out. The address names one, as
//! in `?case=input`. They report to the console, and those that only draw also run natively.

use glisk::{prelude::*, warn};

fn main() -> glisk::Result<()> {
    #[cfg(target_family = "wasm")]
    let case = glisk_display::browser::parameter("case");
    #[cfg(not(target_family = "wasm"))]
    let case = std::env::args().nth(1);
    if case.as_deref() == Some("blocking") {
        return Window::open("", [9, 9])?.next_frame().map(drop);
    }
    glisk::run(async move {
        match case.as_deref().unwrap_or_default() {
            "input" => input().await,
            "twice" => input().await.and(input().await),
            "features" => features().await,
            "offscreen" => offscreen(),
            "missing" => glisk::fetch("<b>missing.glb").await.map(drop),
            "load" => Model::load("character.glb").map(drop),
            "save" => Offscreen::new([9, 9])?.save("a.png"),
            "record" => Recorder::create("a.gif", 10.0).map(drop),
            other => panic!("no case is called {other}"),
        }
    })
}

/// Sleeps between inputs, and reports each frame and event.
async fn input() -> glisk::Result<()> {
    let mut window = Window::open("<i>Probe", [400, 200])?;
    let (mut controls, mut name) = (Controls::new(), String::new());
    while let Some(Frame { canvas, input, control }) = window.next_frame_async().await? {
        warn(format_args!("frame {} at {}", canvas.size(), canvas.scale_factor()));
        input.events().iter().for_each(|event| warn(format_args!("{event:?}")));
        canvas.circle(input.pointer(), 20, Color::RED);
        canvas.rect([canvas.size().x - 10.0, canvas.size().y - 10.0, 10.0, 10.0], Color::BLUE);
        controls.panel(canvas, input, [200, 0, 200, 60]).text_field("", &mut name);
        warn(format_args!("name {name}"));
        warn(format_args!("fullscreen {}", control.fullscreen()));
        input.pressed(Key::F).then(|| control.set_fullscreen(true));
        input.pressed(Key::Q).then(|| control.quit());
        if !controls.is_changing() {
            control.idle(f64::INFINITY);
        }
    }
    Ok(())
}

/// One tile for each way of drawing that asks something unusual of GL.
async fn features() -> glisk::Result<()> {
    let model = Model::from_bytes(&glisk::fetch("character.glb").await?)?;
    let wave = |index: u32| f64::from(index % 600 / 20).sin() * f64::from(index / 600 / 20).cos();
    let values = Vec::from_iter((0..600 * 600).map(wave));
    let line = Vec::from_iter(
        (0..50_000).map(|it| [f64::from(it) / 250.0, 100.0 + 80.0 * (f64::from(it) / 2e3).sin()]),
    );
    let texture = Texture::new(Image::from_fn([300, 300], |x, y| Color::rgb(x as u8, y as u8, 99)));
    let (scale, floats, layer) =
        (ColorScale::auto(Colormap::Turbo), Layer::float([64, 64]), Layer::new());
    let shader = Shader::effect("vec4 effect(vec2 uv) { return vec4(uv, 0.5, 1.0); }");
    let places = Vec::from_iter(
        (0..400).map(|it| [f64::from(it % 20) / 8.0 - 1.2, f64::from(it / 20) / 8.0 - 1.2, 0.0]),
    );
    let surface = Mesh::surface(Grid::new(&values[..36_000], [600, 60]), [-1, -1, 2, 2])?;
    let bounds = [[-1, -1, -1], [1, 1, 1]];

    let mut window = Window::open("Features", [800, 600])?;
    while let Some(Frame { canvas, .. }) = window.next_frame_async().await? {
        let tiles = Vec::from_iter(canvas.area().tiles(4, 3));
        let camera = |tile: usize| Camera::perspective([1, 2, 4], [0, 0, 0]).viewport(tiles[tile]);
        canvas.field(Grid::new(&values, [600, 600]), tiles[0], &scale);
        canvas.polyline(&line, Stroke::new(4, Color::WHITE.alpha(0.6)));
        canvas
            .heatmap(Grid::new(&values[..72_000], [600, 120]), tiles[1], &scale)
            .levels(4)
            .label("$u^2$");
        canvas.layer(&floats).effect(&shader, [0, 0, 64, 64]);
        canvas.image(&floats, tiles[2]);
        canvas.image(&texture, tiles[3].inset(70));
        canvas.sprites(&texture, &[[630, 30], [770, 170]]).size([40, 40]).rotations(&[0.5, 1.0]);
        canvas.layer(&layer).circle(tiles[4].center(), 80, Color::GOLD);
        canvas.image(&layer, canvas.area());
        canvas.scope().clip(tiles[4].inset(50)).fade(0.5);
        canvas.scene(camera(5)).model(&model).animate("wave", 0.5);
        canvas
            .scene(camera(6))
            .cube([0, 0, 0], 0.08)
            .texture(&texture)
            .instances_at(&places, &[Color::WHITE; 400]);
        canvas.scene(camera(7)).mesh(&surface).color_by(&scale);
        let grid = Grid3::new(&values[..27_000], [30; 3]);
        canvas.scene(camera(8)).volume(grid, bounds, &scale).mode(VolumeMode::Max);
        canvas.scene(camera(9)).slice(grid, bounds, [0, 0, 0], [0, 0, 1], &scale);
        canvas.scene(camera(10)).torus([0, 0, 0], 1, 0.4).texture(&texture).opacity(0.5);
        canvas.scene(camera(11)).points(&places).radius(3).color(Color::LIME.alpha(0.5));
    }
    Ok(())
}

/// Makes more canvases than a browser allows at once, and reads each back.
fn offscreen() -> glisk::Result<()> {
    let mut first = Offscreen::new([32, 32])?;
    for _ in 0..20 {
        Offscreen::new([8, 8])?.pixels()?;
    }
    let camera = Camera::perspective([0, 0, 5], [0, 0, 0]);
    first.scene(camera).cube([0, 0, 0], 2).color(Color::RED).unlit().id(7);
    let (color, id, depth) =
        (first.pixels()?.pixel(16, 16), first.ids()?[528], first.depth()?[528]);
    warn(format_args!("read {:?} {id} {depth:.3}", color.to_array()));
    Ok(())
}
