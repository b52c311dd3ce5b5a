//! A live vortex street behind a cylinder. Drag to pan; scroll or pinch to zoom.

mod solver;
mod wake;

use glisk::prelude::*;
use solver::WORLD;
use wake::{PROBE, Wake};

const BACKGROUND: Color = Color::hex(0x0b0e16);
const STEPS_PER_SECOND: f64 = 480.0;
/// The initial view as (x, y, width, height), in cylinder diameters.
const VIEW: [f64; 4] = [-2.4, -3.1, 16.8, 6.2];

pub fn main() -> glisk::Result<()> {
    glisk::run(demo())
}

async fn demo() -> glisk::Result<()> {
    let mut window = Window::open("Glisk: flow", [1120, 650])?;
    let stops =
        [0xd8fbff, 0x38c6f4, 0x1760c4, 0x14285a, 0x0b0e16, 0x58182e, 0xc8372d, 0xfb9a2c, 0xfff3c4];
    let vorticity_scale =
        ColorScale::new(Colormap::from_colors(&stops.map(Color::hex))?, -3.5..=3.5);
    let speed_scale = ColorScale::new(Colormap::Magma, 0.0..=1.6);
    let (mut controls, mut reynolds, mut shown) = (Controls::new(), 200.0f32, 0);
    let (mut smoke, mut arrows, mut streamlines) = (true, true, false);
    let mut camera = Camera2D::fit(VIEW, VIEW);
    let (mut wake, mut pending_steps) = (Wake::new(reynolds), 0.0);

    while let Some(Frame { canvas, input, .. }) = window.next_frame_async().await? {
        // Limit the time step, so that a slow machine gets slow motion and not ever longer frames.
        pending_steps += input.dt().min(0.07) * STEPS_PER_SECOND;
        wake.advance(pending_steps as usize, reynolds);
        pending_steps = pending_steps.fract();

        let is_large = canvas.size().cmpge(dvec2(720.0, 480.0)).all();
        let Layout { heading, figure, chart, panel } = Layout::new(canvas.area(), is_large);
        camera.set_viewport(figure.plot);
        camera.update(input);
        canvas.clear(BACKGROUND);

        let (values, scale, label) = match shown {
            0 => (&wake.fluid.vorticity, &vorticity_scale, "vorticity  ωD / U"),
            _ => (&wake.fluid.speed, &speed_scale, "speed / U"),
        };
        let vectors = VectorGrid::from_pairs(&wake.fluid.velocity, wake.fluid.size);
        let mut view = canvas.view(&camera);
        view.field(Grid::new(values, wake.fluid.size), WORLD, scale);
        if arrows {
            view.quiver(vectors, WORLD).spacing(38).reference(2.2).color(Color::WHITE.alpha(0.2));
        }
        if streamlines {
            view.streamlines(vectors, WORLD).color(Color::hex(0xc4ccda));
        }
        if smoke {
            let opacity = (figure.plot.width() / 2200.0).clamp(0.15, 0.6) as f32;
            view.points(&wake.smoke).radius(0.8).color(Color::WHITE.alpha(opacity));
        }
        let shine = Gradient::new([-0.4, 0.4], [0.4, -0.4], Color::WHITE, Color::hex(0x7d8799));
        view.circle([0, 0], 0.53, &shine);
        view.circle(PROBE, 0.12, Stroke::new(2, Color::WHITE));
        drop(view);

        let if_large = |text| if is_large { text } else { "" };
        let size = if is_large { 12 } else { 10 };
        let title_size = if is_large { 22 } else { 14 };
        canvas
            .text("Kármán vortex street", heading)
            .size(title_size)
            .align(Align::Left, VAlign::Baseline);
        canvas
            .text(if_large("lattice Boltzmann · drag and zoom"), [figure.plot.max.x, heading.y])
            .size(12)
            .color(Color::hex(0x8a94a6))
            .align(Align::Right, VAlign::Baseline);
        canvas.axes(&camera).x_label(if_large("x / D")).y_label(if_large("y / D")).text_size(size);
        canvas.color_bar(scale, figure.bar).label(if_large(label)).text_size(size);
        canvas
            .chart(chart)
            .grid(true)
            .title(if_large("Velocity at the ring"))
            .history("u", &wake.readings[0])
            .history("v", &wake.readings[1])
            .x_label(if_large("time  tU / D"))
            .span(25)
            .y_range(-1.0..=2.0)
            .text_size(size);

        let mut panel = controls.panel(canvas, input, panel);
        panel.log_slider("Reynolds number", &mut reynolds, 20.0..=1000.0);
        panel.checkbox("Smoke", &mut smoke);
        panel.checkbox("Arrows", &mut arrows);
        panel.checkbox("Streamlines", &mut streamlines);
        panel.choice("", &mut shown, &["Vorticity", "Speed"]);
        if panel.button("Reset view") {
            camera = Camera2D::fit(VIEW, figure.plot);
        }
    }
    Ok(())
}

struct Layout {
    heading: DVec2,
    figure: Figure,
    chart: Rect,
    panel: Rect,
}

impl Layout {
    /// Fits the plot into `area` with its aspect ratio kept, and places the other parts around it.
    fn new(area: Rect, is_large: bool) -> Self {
        let [left, top, right, gap, footer] = if is_large {
            [64.0, 58.0, 92.0, 52.0, 170.0]
        } else {
            [32.0, 26.0, 52.0, 22.0, 130.0]
        };
        let available =
            Rect::between(area.min + dvec2(left, top), area.max - dvec2(right, gap + footer));
        let plot = available.fit([VIEW[2], VIEW[3]]);
        let plot = Rect::between(plot.min.round(), plot.max.round());
        let bar = Rect::new(plot.max.x + right / 7.0, plot.min.y, right / 7.0, plot.height());
        let below = Rect::between(
            [plot.min.x - left * 0.82, plot.max.y + gap],
            plot.max + dvec2(right, gap + footer),
        );
        let (chart, panel) = below.inset(if is_large { 12 } else { 4 }).split_x(-300);
        Self {
            heading: plot.min - dvec2(0.0, top * 0.3),
            figure: Figure { plot, bar },
            chart,
            panel,
        }
    }
}
