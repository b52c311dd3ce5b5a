//! The benchmark scenes in Glisk, on its defaults.

use bench_scenes::{
    AMBIENT, BACKGROUND, CAMERA, CIRCLE_RADIUS, CUBE_SIZE, Data, FIELD_SIZE, HEIGHT, ICON_SIZE,
    Items, Job, LINE_WIDTH, Label, Mixed, PARTICLE_RADIUS, Picture, RECT_SIZE, Result,
    SPHERE_RADIUS, TEXT_SIZE, TO_LIGHT, WIDTH,
};
use glisk::prelude::*;
use glisk::{Settings, Vsync, Window};

fn main() -> Result<()> {
    let job = Job::from_args();
    let camera =
        Camera::perspective(CAMERA.eye, CAMERA.target).fov(CAMERA.fov_degrees.to_radians());
    match job.scene.data() {
        Data::Circles(circles) => each(&job, &circles, |canvas, &center, color| {
            canvas.circle(center, CIRCLE_RADIUS, color)
        }),
        Data::Rects(rects) => each(&job, &rects, |canvas, &[x, y], color| {
            canvas.rect([x, y, RECT_SIZE, RECT_SIZE], color)
        }),
        Data::Lines(lines) => each(&job, &lines, |canvas, &[start, end], color| {
            canvas.line(start, end, Stroke::new(LINE_WIDTH, color))
        }),
        Data::Text(labels) => each(&job, &labels, draw_label),
        Data::Mixed(calls) => {
            let icon = Texture::new(Image::new(
                [ICON_SIZE.into(); 2],
                Picture::icon().pixels.into_flattened(),
            )?);
            each(&job, &calls, |canvas, call, color| match *call {
                Mixed::Circle(center) => canvas.circle(center, CIRCLE_RADIUS, color),
                Mixed::Rect([x, y]) => canvas.rect([x, y, RECT_SIZE, RECT_SIZE], color),
                Mixed::Line([start, end]) => {
                    canvas.line(start, end, Stroke::new(LINE_WIDTH, color))
                }
                Mixed::Image([x, y]) => _ = canvas.image(&icon, (x, y, ICON_SIZE, ICON_SIZE)),
                Mixed::Word(ref label) => draw_label(canvas, label, color),
            })
        }
        Data::Particles(particles) => {
            let colors: Vec<Color> = particles.colors.iter().map(|&color| color.into()).collect();
            run(&job, |canvas, frame| {
                _ = canvas
                    .points(particles.frames.at(frame))
                    .radius(PARTICLE_RADIUS)
                    .colors(&colors)
            })
        }
        Data::Field(field) => {
            let scale = ColorScale::new(Colormap::Viridis, 0.0..=1.0);
            run(&job, |canvas, frame| {
                canvas.field(
                    Grid::new(field.values.at(frame), [FIELD_SIZE.into(); 2]),
                    canvas.area(),
                    &scale,
                );
            })
        }
        Data::Cubes(cubes) => run(&job, |canvas, frame| {
            let mut scene = canvas.scene(camera);
            for (&center, color) in cubes.at(frame) {
                scene.cube(center, CUBE_SIZE).color(color.into());
            }
        }),
        Data::Spheres(balls) => run(&job, |canvas, frame| {
            let mut scene = canvas.scene(camera);
            for (&center, color) in balls.at(frame) {
                scene.sphere(center, SPHERE_RADIUS).color(color.into());
            }
        }),
        Data::Model(model) => {
            let mesh = MeshData::new(&model.mesh.positions)
                .normals(&model.mesh.normals)
                .indices(&model.mesh.indices)
                .build()?;
            // As the peers draw it: matt, with back faces culled.
            let material = Material { two_sided: false, ..Material::matte(model.color.into()) };
            run(&job, |canvas, frame| {
                let mut scene = canvas.scene(camera);
                scene.ambient_level(AMBIENT);
                scene.light(Light::directional(-Vec3::from(TO_LIGHT)).intensity(1.0 - AMBIENT));
                scene.rotate_y(*model.angle.at(frame)).mesh(&mesh).material(&material);
            })
        }
        Data::Empty => run(&job, |_, _| {}),
    }
}

fn run(job: &Job, mut draw: impl FnMut(&mut Canvas, usize)) -> Result<()> {
    let settings = Settings::default().vsync(Vsync::Off);
    let mut window = Window::with_settings("glisk", [WIDTH, HEIGHT], settings)?;
    let mut timer = job.timer();
    while let Some(frame) = window.next_frame()? {
        let Some(number) = timer.next_frame() else { break };
        frame.canvas.clear(BACKGROUND.into());
        draw(frame.canvas, number);
    }
    Ok(())
}

fn each<T>(job: &Job, items: &Items<T>, draw: impl Fn(&mut Canvas, &T, Color)) -> Result<()> {
    run(job, |canvas, frame| {
        items.at(frame).for_each(|(item, color)| draw(canvas, item, color.into()))
    })
}

fn draw_label(canvas: &mut Canvas, label: &Label, color: Color) {
    canvas.text(&label.text, label.at).size(TEXT_SIZE).color(color);
}
