//! The ten scenes that have targets.

use bench_scenes::{
    AMBIENT, CIRCLE_RADIUS, CUBE_SIZE, Data, ICON_SIZE, Items, LINE_WIDTH, Label, Mixed,
    PARTICLE_RADIUS, Picture, RECT_SIZE, Result, SPHERE_RADIUS, TEXT_SIZE, TO_LIGHT,
};
use glisk::prelude::*;

use crate::{Painter, camera};

pub fn painter(data: &Data) -> Result<Painter<'_>> {
    let camera = camera();
    Ok(match data {
        Data::Circles(circles) => {
            each(circles, |canvas, &center, color| canvas.circle(center, CIRCLE_RADIUS, color))
        }
        Data::Rects(rects) => {
            each(rects, |canvas, &[x, y], color| canvas.rect([x, y, RECT_SIZE, RECT_SIZE], color))
        }
        Data::Lines(lines) => each(lines, |canvas, &[start, end], color| {
            canvas.line(start, end, Stroke::new(LINE_WIDTH, color))
        }),
        Data::Text(labels) => each(labels, draw_label),
        Data::Mixed(calls) => {
            let icon = crate::texture(Picture::icon())?;
            each(calls, move |canvas, call, color| match *call {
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
            let colors = crate::colors(&particles.colors);
            Box::new(move |canvas, frame| {
                canvas.points(particles.frames.at(frame)).radius(PARTICLE_RADIUS).colors(colors);
            })
        }
        Data::Field(field) => {
            let scale = ColorScale::new(Colormap::Viridis, 0.0..=1.0);
            Box::new(move |canvas, frame| {
                let grid = Grid::new(field.values.at(frame), [field.size.into(); 2]);
                canvas.field(grid, canvas.area(), &scale);
            })
        }
        Data::Cubes(cubes) => Box::new(move |canvas, frame| {
            let mut scene = canvas.scene(camera);
            for (&center, color) in cubes.at(frame) {
                scene.cube(center, CUBE_SIZE).color(color.into());
            }
        }),
        Data::Spheres(balls) => Box::new(move |canvas, frame| {
            let mut scene = canvas.scene(camera);
            for (&center, color) in balls.at(frame) {
                scene.sphere(center, SPHERE_RADIUS).color(color.into());
            }
        }),
        Data::Model(model) => {
            let mesh = crate::mesh(&model.mesh)?;
            // As the peers draw it: matt, with back faces culled.
            let material = Material { two_sided: false, ..Material::matte(model.color.into()) };
            Box::new(move |canvas, frame| {
                let mut scene = canvas.scene(camera);
                scene.ambient_level(AMBIENT);
                scene.light(Light::directional(-Vec3::from(TO_LIGHT)).intensity(1.0 - AMBIENT));
                scene.rotate_y(*model.angle.at(frame)).mesh(&mesh).material(&material);
            })
        }
        Data::Empty | Data::Call(_) => Box::new(|_, _| {}),
    })
}

fn each<'a, T>(items: &'a Items<T>, draw: impl Fn(&mut Canvas, &T, Color) + 'a) -> Painter<'a> {
    Box::new(move |canvas, frame| {
        items.at(frame).for_each(|(item, color)| draw(canvas, item, color.into()))
    })
}

fn draw_label(canvas: &mut Canvas, label: &Label, color: Color) {
    canvas.text(&label.text, label.at).size(TEXT_SIZE).color(color);
}
