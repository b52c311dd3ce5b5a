//! Random calls with extreme arguments, threads, and resources that outlive their renderer.

use crate::fixture::*;
use crate::support::*;
use crate::transforms::draw_2d_sample;
use fastrand::Rng;
use glisk::prelude::*;
use glisk::{Error, Pbr};

const SIZE: [u32; 2] = [64, 64];
const EXTREME_VALUES: [f64; 16] = {
    let (nan, infinity) = (f64::NAN, f64::INFINITY);
    [
        nan,
        infinity,
        -infinity,
        0.0,
        -0.0,
        -1.0,
        1e-320,
        1e-30,
        1e-6,
        1e5,
        -1e9,
        1e19,
        -3e38,
        1e100,
        1e300,
        f64::MAX,
    ]
};

/// Makes random drawing calls.
struct Fuzzer {
    rng: Rng,
    /// The probability that a number comes from [`EXTREME_VALUES`].
    extreme_probability: f64,
    /// The upper bound of the other numbers.
    extent: f64,
    texture: Texture,
    layer: Layer,
    effect: Shader,
}

impl Fuzzer {
    fn number(&mut self) -> f64 {
        match self.rng.f64() < self.extreme_probability {
            true => EXTREME_VALUES[self.rng.usize(..EXTREME_VALUES.len())],
            false => between(&mut self.rng, -0.2, 1.0) * self.extent,
        }
    }

    fn array<const N: usize>(&mut self) -> [f64; N] {
        std::array::from_fn(|_| self.number())
    }

    /// Returns a list that usually has six entries, so that the lengths of a call's arrays mostly
    /// match.
    fn list<T>(&mut self, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.pick([6, 6, 6, 6, 6, 0, 1, 2, 30])).map(|_| make(self)).collect()
    }

    fn pick<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.rng.usize(..N)]
    }

    fn color(&mut self) -> Color {
        Color { a: self.pick([0, 99, 255]), ..Color::hex(self.rng.u32(..)) }
    }

    fn size(&mut self) -> Size {
        let amount = self.number() / 4.0;
        self.pick([Size::Pixels(amount), Size::World(amount)])
    }

    fn pen(&mut self) -> Stroke {
        let join = self.pick([Join::Miter, Join::Round, Join::Bevel]);
        let (cap, dash) = (self.pick([Cap::Butt, Cap::Round, Cap::Square]), Some(self.array()));
        Stroke {
            join,
            cap,
            dash: self.pick([None, dash]),
            ..Stroke::new(self.size(), self.color())
        }
    }

    fn scale(&mut self) -> ColorScale {
        let [min, max] = self.array().map(|end| self.rng.bool().then_some(end));
        ColorScale {
            min,
            max,
            log: self.rng.bool(),
            symmetric: self.rng.bool(),
            ..Default::default()
        }
    }

    fn shape(&mut self, canvas: &mut Canvas) {
        let ([a, b, c], [radius, from, to]) = ([(); 3].map(|()| self.array::<2>()), self.array());
        let gradient = Gradient::new(b, c, WHITE, self.color()).stop(from, WHITE);
        let paints: [glisk::Paint; 4] =
            [self.color().into(), self.color().into(), self.pen().into(), (&gradient).into()];
        let (paint, pen, many) = (self.pick(paints), self.pen(), self.list(Self::array::<2>));
        match self.rng.u8(..13) {
            0 => canvas.circle(a, radius, paint),
            1 => canvas.ellipse(a, b, paint),
            2 => canvas.rect(self.array(), paint),
            3 => canvas.rounded_rect(self.array(), radius, paint),
            4 => canvas.line(a, b, pen),
            5 => canvas.polyline(&many, pen),
            6 => canvas.polygon(&many, paint),
            7 => canvas.triangle(a, b, c, paint),
            8 => canvas.path(&Path::new().polygon(&many).cubic_to(a, b, c).quad_to(b, a), paint),
            9 => canvas.arc(a, radius, from..to, pen),
            10 => canvas.ring(a, from..to, paint),
            11 => canvas.ring_sector(a, b[0]..b[1], from..to, paint),
            _ => canvas.arrow(a, b, pen),
        }
    }

    fn call_2d(&mut self, canvas: &mut Canvas) {
        let (at, rect, [x, y]) = (self.array::<2>(), self.array::<4>(), self.array());
        let ([starts, ends], values) =
            ([(); 2].map(|()| self.list(Self::array::<2>)), self.list(Self::number));
        let (size, scale, floats) = (self.size(), self.scale(), self.list(|m| m.number() as f32));
        let texture = if self.rng.bool() { self.texture.clone() } else { (*self.layer).clone() };
        match self.rng.u8(..40) {
            0 => _ = canvas.translate(at),
            1 => _ = canvas.rotate(x),
            2 => _ = canvas.scale(x / 32.0),
            3 => _ = canvas.transform(DAffine2::from_cols_array(&self.array().map(|n| n / 32.0))),
            4 => _ = canvas.clip(rect),
            5 => _ = canvas.look_through(&Camera2D::stretch(rect, self.array())),
            6 => _ = canvas.draw_into(&self.layer),
            7 => _ = canvas.blend(self.pick([Blend::Add, Blend::Normal])),
            8 => canvas.fade(x),
            9 => canvas.clear(self.color()),
            10 | 11 => {
                let text = self.pick(["", "\n", "a\0\tb\r\nω\u{301}", "\u{10ffff}😀", "Ag"]);
                canvas.text(text, at).size(size).rotation(y).centered();
            }
            12 => _ = canvas.image(&texture, rect).source(self.array()).rotation(x),
            13 => _ = canvas.sprites(&texture, &starts).size(at).scales(&floats),
            14 => _ = canvas.points(&starts).radius(size).radii(&values),
            15 => _ = canvas.lines(&starts, &ends).width(size).color_by(&values, &scale),
            16 => _ = canvas.arrows(&starts, &ends).widths(&values),
            17 | 18 => {
                let cells = self.pick([[3, 2], [1, 6], [1, 1], [0, 0], [usize::MAX; 2]]);
                canvas.field(Grid::new(&values, cells), rect, &scale);
            }
            19 => _ = canvas.effect(&self.effect, rect).uniform("t", x),
            20 => self.texture.set(Image::from_fn([self.rng.u32(..9), 3], |_, _| WHITE)),
            21 => self.layer = Layer::with_size(at),
            22 => _ = canvas.marks(&Marks::points(&starts)).radius(size),
            23..27 => self.scene(canvas),
            _ => self.shape(canvas),
        }
    }

    fn scene(&mut self, canvas: &mut Canvas) {
        let (viewport, extent) = (self.array(), std::mem::replace(&mut self.extent, 2.0));
        let ([x, y], eye) = (self.array(), DVec3::from(self.array()) + 2.0);
        let cameras = [
            Camera::default(),
            Camera::default().viewport(viewport),
            Camera::default().depth(x, y + 4.0),
            Camera::perspective(eye, self.array::<3>()).fov(x).up(self.array::<3>()),
            Camera::orthographic(eye, [0, 0, 0], y),
            Camera::framing(Bounds { min: self.array().into(), max: eye }),
        ];
        let mut scene = canvas.scene(self.pick(cameras));
        (0..self.rng.u8(..8)).for_each(|_| self.call_3d(&mut scene));
        self.extent = extent;
    }

    fn call_3d(&mut self, scene: &mut Scene) {
        let ([a, b, c], [x, y]) = ([(); 3].map(|()| self.array::<3>()), self.array());
        let ([starts, ends], values) =
            ([(); 2].map(|()| self.list(Self::array::<3>)), self.list(Self::number));
        let mesh = MeshData::new(&starts)
            .values(&values)
            .crease_angle(x)
            .build()
            .unwrap_or_else(|_| Mesh::cube());
        let pbr = Pbr { metallic: x as f32, roughness: y as f32, map: None };
        let material =
            Material { pbr: Some(pbr), opacity: self.number() as f32, ..Material::new(WHITE) };
        match self.rng.u8(..24) {
            0 => _ = scene.translate(a).rotate(self.array::<4>()),
            1 => _ = scene.scale(x).rotate_about(a, y),
            2 => scene.light(Light::directional(a).intensity(x).shadow()),
            3 => scene.light(Light::point(a).reach(x)),
            4 => _ = scene.cuboid(a, b).color(self.color()),
            5 => _ = scene.sphere(a, x).opacity(y),
            6 => _ = scene.cylinder(a, b, x).material(&material),
            7 => _ = scene.arrow(a, b, x),
            8 => _ = scene.torus(a, x, y),
            9 => _ = scene.ring(a, x..y).texture(&self.texture),
            10 => _ = scene.triangle(a, b, c),
            11 => _ = scene.polygon(&self.list(Self::array::<2>), x),
            12 => scene.line(a, b, self.pen()),
            13 => scene.grid(x, y),
            14 => _ = scene.mesh(&mesh).color_by(&self.scale()).stretch(b),
            15 => _ = scene.mesh(&mesh).wireframe(self.size()),
            16 => scene
                .mesh(&mesh)
                .instances(&self.list(|m| DAffine3::from_cols_array(&m.array())), &[]),
            17 => _ = scene.points(&starts).radius(self.size()).color(self.color()),
            18 => _ = scene.spheres(&starts).radii(&values).color(self.color()),
            19 => _ = scene.arrows(&starts, &ends).width(self.size()),
            20 => _ = scene.polyline(&starts).color(self.color()),
            21 => _ = scene.label("label", a),
            22 => scene.background_image(&self.texture),
            _ => _ = (scene.pick_mesh([x, y], &mesh), scene.ray([x, y])),
        }
    }
}

fn good_frame(canvas: &mut Canvas) {
    draw_2d_sample(canvas);
    canvas.scene(Camera::default()).cube([0, 0, 0], 1);
}

#[test]
fn after_arbitrary_calls_the_next_frame_is_right() {
    for mut fixture in Fixture::each(SIZE) {
        let expected = fixture.draw(good_frame);
        let effect = Shader::effect("uniform float t; vec4 effect(vec2 uv) { return vec4(t); }");
        for (seed, mut rng) in seeds(12) {
            println!("seed {seed}");
            (0..fixture.level as u8).for_each(|_| rng = rng.fork());
            let (texture, extreme_probability) =
                (Image::from_fn([4, 4], |_, _| WHITE).into(), 0.4 * rng.f64());
            let mut fuzzer = Fuzzer {
                rng,
                extreme_probability,
                extent: 64.0,
                texture,
                layer: Layer::new(),
                effect: effect.clone(),
            };
            for _ in 0..40 {
                // An invalid transform hides everything after it, so keep each scope short.
                let mut scope = fixture.canvas.scope();
                (0..3).for_each(|_| fuzzer.call_2d(&mut scope));
                let error = scope.take_error();
                assert!(matches!(error, None | Some(Error::Argument { .. })), "{error:?}");
            }
            let result = fixture.canvas.pixels();
            assert!(matches!(result, Ok(_) | Err(Error::Argument { .. })), "{:?}", result.err());
            assert_alike(&format!("after seed {seed}"), &fixture.draw(good_frame), &expected, 0, 0);
        }
    }
}

#[test]
fn arbitrary_calls_are_recorded_without_panic_or_unbounded_work() {
    let (mut canvas, effect) = (Canvas::new([64.0; 2], 1.0), Shader::effect(""));
    for (seed, mut rng) in seeds(1500) {
        println!("seed {seed}");
        let (texture, extreme_probability) =
            (Image::from_fn([4, 4], |_, _| WHITE).into(), 0.6 * rng.f64());
        let mut fuzzer = Fuzzer {
            rng,
            extreme_probability,
            extent: 64.0,
            texture,
            layer: Layer::new(),
            effect: effect.clone(),
        };
        canvas.begin_frame(SIZE, 1.0);
        (0..4).for_each(|_| fuzzer.call_2d(&mut canvas));
        (0..4).for_each(|_| fuzzer.shape(&mut canvas));
        assert!(crate::support::batch_lengths(&mut canvas).iter().sum::<usize>() < 1_000_000);
    }
}

#[test]
fn depth_planes_endlessly_far_apart_take_few_draw_calls() {
    for mut fixture in Fixture::each(SIZE) {
        fixture.draw(|c| _ = c.scene(Camera::default().depth(1e-320, 9)).cube([0, 0, 0], 1));
        assert!(fixture.canvas.take_counts().draw_calls < 200);
    }
}

#[test]
fn offscreens_take_turns_on_one_thread() {
    let mut canvases = [crate::support::LEVELS; 2]
        .concat()
        .into_iter()
        .map(|level| offscreen(level, [8, 8]))
        .collect::<Vec<_>>();
    let texture = Texture::new(Image::from_fn([1, 1], |_, _| WHITE));
    while let Some(last) = canvases.pop() {
        drop(last);
        let color = Color::rgb(canvases.len() as u8, 99, 0);
        texture.update(|pixels| pixels.fill(color));
        for canvas in &mut canvases {
            canvas.image(&texture, [0, 0, 8, 8]);
            canvas.flush().unwrap();
        }
        canvases
            .iter_mut()
            .for_each(|canvas| assert_pixel(canvas.pixels().unwrap(), [4, 4], color, 0));
    }
}

#[test]
fn resources_are_shared_between_threads_and_outlive_their_renderers() {
    let (texture, mesh) =
        (Texture::new(Image::from_fn([4, 4], |x, _| Color::gray(x as f32 / 3.0))), Mesh::cube());
    let (marks, layer, font) = (Marks::points(&[[9, 50]]), Layer::new(), Font::default());
    let effect = Shader::effect("vec4 effect(vec2 uv) { return vec4(uv, 0.0, 1.0); }");
    let draw = |canvas: &mut Canvas| {
        canvas.effect(&effect, [0, 0, 64, 64]);
        canvas.layer(&layer).image(&texture, [0, 0, 20, 20]);
        canvas.image(&layer, [0, 0, 64, 64]);
        canvas.marks(&marks);
        canvas.text("threads", [0, 20]).font(&font);
        canvas.scene(Camera::default()).mesh(&mesh).texture(&texture);
    };
    let expected = pictures(SIZE, draw);
    std::thread::scope(|threads| {
        for (level, expected) in expected.iter().cycle().take(6) {
            threads.spawn(|| {
                (0..2).for_each(|_| {
                    assert_alike("threads", &picture(*level, SIZE, draw), expected, 0, 0)
                });
            });
        }
    });
}
