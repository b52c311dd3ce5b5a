//! The uniforms that an effect written for Shadertoy expects.

use super::ShadedCall;
use crate::{Button, Canvas, Input, Rect};
use glam::{DVec2, dvec2};

/// What those uniforms take from a window's input.
#[derive(Clone, Copy, Default)]
pub(crate) struct ShadertoyInput {
    time: f64,
    dt: f64,
    frame: u64,
    /// Where the left button was last pressed, and last held, in logical pixels.
    drag: Option<[DVec2; 2]>,
    is_down: bool,
    is_pressed: bool,
}

impl Canvas {
    /// Gives effects this frame's clock and pointer.
    #[doc(hidden)]
    pub fn set_shader_input(&mut self, input: &Input) {
        let drag = input.drag(Button::Left).map(|drag| [drag.start, input.pointer()]);
        self.shadertoy = ShadertoyInput {
            time: input.time(),
            dt: input.dt(),
            frame: input.frame(),
            drag: drag.or(self.shadertoy.drag),
            is_down: drag.is_some(),
            is_pressed: input.pressed(Button::Left),
        };
    }
}

impl ShadedCall<'_> {
    /// If `name` is a channel, which is being given a texture of `size`, sets `iChannelResolution`.
    pub(super) fn set_channel_size(&mut self, name: &str, size: [u32; 2]) {
        let index = name.strip_prefix("iChannel").and_then(|digit| digit.parse::<usize>().ok());
        if let (Some(index @ ..4), Some(sizes)) = (index, &mut self.channel_sizes) {
            sizes[index] = [size[0] as f32, size[1] as f32, 1.0];
            let sizes = *sizes;
            self.uniform("iChannelResolution", &sizes[..]);
        }
    }

    /// Sets them for an effect that fills `rect`. The user's own values, set later, replace these.
    pub(super) fn set_shadertoy_uniforms(&mut self, rect: Rect) {
        self.channel_sizes = Some(Default::default());
        let canvas = &*self.canvas;
        let ShadertoyInput { time, dt, frame, drag, is_down, is_pressed } = canvas.shadertoy;
        let axes = canvas.state.transform.matrix2;
        let size = (rect.size() * dvec2(axes.x_axis.length(), axes.y_axis.length())).round();
        // The pointer counts as being on the same part of a layer as it is of the window.
        let to_target = canvas.size() / canvas.window_size();
        let to_fragment = |point: DVec2| {
            let from_middle = (canvas.to_local(point * to_target) - rect.center()) / rect.size();
            (from_middle * canvas.state.flip * dvec2(1.0, -1.0) + 0.5) * size
        };
        let [start, now] = drag.map_or([DVec2::ZERO; 2], |points| points.map(to_fragment));
        let sign = |is_set: bool| if is_set { 1.0 } else { -1.0 };
        self.uniform("iResolution", size.extend(1.0))
            .uniform("iTime", time)
            .uniform("iTimeDelta", dt)
            .uniform("iFrameRate", if dt > 0.0 { 1.0 / dt } else { 60.0 })
            .uniform("iFrame", frame as i32)
            .uniform(
                "iMouse",
                [now.x, now.y, start.x.abs() * sign(is_down), start.y.abs() * sign(is_pressed)],
            )
            .blend(None);
    }
}
