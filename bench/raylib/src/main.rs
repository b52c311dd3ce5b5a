//! The benchmark scenes in raylib.

mod calls;
mod meshes;

use bench_scenes::{
    BACKGROUND, CAMERA, CIRCLE_RADIUS, CUBE_SIZE, Data, HEIGHT, Items, Job, LINE_WIDTH, Label,
    Mixed, PARTICLE_RADIUS, Picture, RECT_SIZE, Result, Rgba, SPHERE_RADIUS, Style, TEXT_SIZE,
    WIDTH,
};
use raylib::prelude::*;

use meshes::{Instances, Solids};

struct App {
    window: RaylibHandle,
    thread: RaylibThread,
    job: Job,
}

fn main() -> Result<()> {
    let job = Job::from_args();
    let data = job.data();
    let (window, thread) = raylib::init()
        .size(WIDTH as i32, HEIGHT as i32)
        .log_level(TraceLogLevel::LOG_WARNING)
        .build();
    let expert = job.style == Style::Expert;
    let mut app = App { window, thread, job };

    match data {
        Data::Circles(circles) if expert => app.textured_discs(&circles, CIRCLE_RADIUS)?,
        Data::Circles(circles) => {
            app.each(&circles, |d, &center, color| d.draw_circle_v(center, CIRCLE_RADIUS, color));
        }
        Data::Rects(rects) => {
            app.each(&rects, |d, &corner, color| d.draw_rectangle_v(corner, [RECT_SIZE; 2], color));
        }
        Data::Lines(lines) => {
            app.each(&lines, |d, &[start, end], color| {
                d.draw_line_ex(start, end, LINE_WIDTH, color);
            });
        }
        Data::Text(labels) => app.each(&labels, draw_label),
        Data::Mixed(calls) => {
            let icon = Picture::icon();
            let icon = app.texture(icon.size, &icon.pixels)?;
            app.each(&calls, |d, call, color| match *call {
                Mixed::Circle(center) => d.draw_circle_v(center, CIRCLE_RADIUS, color),
                Mixed::Rect(corner) => d.draw_rectangle_v(corner, [RECT_SIZE; 2], color),
                Mixed::Line([start, end]) => d.draw_line_ex(start, end, LINE_WIDTH, color),
                Mixed::Image(corner) => d.draw_texture_v(&icon, corner, Color::WHITE),
                Mixed::Word(ref label) => draw_label(d, label, color),
            });
        }
        Data::Particles(particles) => app.textured_discs(&particles, PARTICLE_RADIUS)?,
        Data::Field(field) => {
            let mut pixels = Vec::new();
            field.colorize(0, &mut pixels);
            let mut texture = app.texture(field.size, &pixels)?;
            texture.set_texture_filter(&app.thread, TextureFilter::TEXTURE_FILTER_BILINEAR);
            let window = Rectangle::new(0.0, 0.0, WIDTH as f32, HEIGHT as f32);
            app.run(|d, frame| {
                field.colorize(frame, &mut pixels);
                texture.update_texture(pixels.as_flattened()).expect("the size never changes");
                draw_stretched(d, &texture, window, Color::WHITE);
            });
        }
        Data::Cubes(cubes) if expert => app.instanced(&bench_scenes::Mesh::cube(), &cubes)?,
        Data::Cubes(cubes) => app.run_3d(|d, frame| {
            for (&center, rgba) in cubes.at(frame) {
                d.draw_cube(center, CUBE_SIZE, CUBE_SIZE, CUBE_SIZE, color(rgba));
            }
        }),
        Data::Spheres(balls) if expert => app.instanced(&bench_scenes::Mesh::sphere(), &balls)?,
        Data::Spheres(balls) => app.run_3d(|d, frame| {
            for (&center, rgba) in balls.at(frame) {
                d.draw_sphere(center, SPHERE_RADIUS, color(rgba));
            }
        }),
        Data::Model(model) => {
            let mut solids = Solids::new(&mut app, [model.mesh])?;
            let turn = |frame| Matrix::rotate_y(*model.angle.at(frame));
            app.run_3d(|d, frame| solids.draw(d, 0, turn(frame), model.color));
        }
        Data::Empty => app.run(|_, _| {}),
        Data::Call(inputs) => calls::run(&mut app, &inputs)?,
    }
    Ok(())
}

impl App {
    fn run(&mut self, mut draw: impl FnMut(&mut RaylibDrawHandle, usize)) {
        let mut timer = self.job.timer();
        while let Some(frame) = timer.next_frame() {
            // Dropping the handle presents the frame.
            let mut d = self.window.begin_drawing(&self.thread);
            d.clear_background(color(BACKGROUND));
            draw(&mut d, frame);
        }
    }

    fn run_3d(&mut self, mut draw: impl FnMut(&mut RaylibMode3D<RaylibDrawHandle>, usize)) {
        self.run(|d, frame| draw(&mut d.begin_mode3D(camera()), frame));
    }

    fn each<T>(&mut self, items: &Items<T>, draw: impl Fn(&mut RaylibDrawHandle, &T, Color)) {
        self.run(|d, frame| items.at(frame).for_each(|(item, rgba)| draw(d, item, color(rgba))));
    }

    fn textured_discs(&mut self, centers: &Items<[f32; 2]>, radius: f32) -> Result<()> {
        let disc = Picture::disc();
        let disc = self.texture(disc.size, &disc.pixels)?;
        self.each(centers, |d, &[x, y], color| {
            let square = Rectangle::new(x - radius, y - radius, 2.0 * radius, 2.0 * radius);
            draw_stretched(d, &disc, square, color);
        });
        Ok(())
    }

    fn instanced(&mut self, mesh: &bench_scenes::Mesh, centers: &Items<[f32; 3]>) -> Result<()> {
        let mut instances = Instances::new(self, mesh)?;
        self.run_3d(|d, frame| instances.draw(d, centers.at(frame)));
        Ok(())
    }

    fn texture(&mut self, size: u16, pixels: &[Rgba]) -> Result<Texture2D> {
        let blank = Image::gen_image_color(size.into(), size.into(), Color::BLANK);
        let mut texture = self.window.load_texture_from_image(&self.thread, &blank)?;
        texture.update_texture(pixels.as_flattened())?;
        Ok(texture)
    }
}

fn camera() -> Camera3D {
    let (eye, target, up) = (CAMERA.eye.into(), CAMERA.target.into(), [0.0, 1.0, 0.0].into());
    Camera3D::perspective(eye, target, up, CAMERA.fov_degrees)
}

fn color([r, g, b, a]: Rgba) -> Color {
    Color::new(r, g, b, a)
}

fn draw_label(d: &mut RaylibDrawHandle, label: &Label, color: Color) {
    d.draw_text(&label.text, label.at[0] as i32, label.at[1] as i32, TEXT_SIZE as i32, color);
}

fn draw_stretched(d: &mut impl RaylibDraw, texture: &Texture2D, place: Rectangle, tint: Color) {
    let whole = Rectangle::new(0.0, 0.0, texture.width() as f32, texture.height() as f32);
    d.draw_texture_pro(texture, whole, place, [0.0; 2], 0.0, tint);
}
