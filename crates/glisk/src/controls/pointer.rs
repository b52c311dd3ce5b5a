//! Follows each press of the mouse or of a finger, from where it began until it is released.

use super::theme::GAP;
use glisk_paint::glam::DVec2;
use glisk_paint::{Button, Event, Input, Rect};

/// A finger drifts, so a press must move this far, in panel units, before it scrolls.
const SCROLL_THRESHOLD: f64 = 14.0;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Mouse,
    Finger(u64),
}

/// What a press began on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Elsewhere,
    /// The panel, and no control so far.
    Panel,
    /// The control with this number, which counts from 0 in each frame.
    Control(usize),
    /// The same, for a control that follows a drag, so that the panel does not scroll.
    Dragged(usize),
    /// The panel, which it is scrolling.
    Scroll,
    Keyboard,
}

/// Its positions are in panel units.
#[derive(Clone, Copy)]
pub(super) struct Press {
    source: Source,
    pub start: DVec2,
    pub position: DVec2,
    /// How far down it has scrolled the panel's contents.
    scrolled: f64,
    pub target: Target,
    /// Whether it began in this frame.
    pub is_new: bool,
    /// Whether it ended in this frame.
    pub is_released: bool,
}

impl Press {
    pub fn is_touch(&self) -> bool {
        self.source != Source::Mouse
    }

    pub fn is_on(&self, control: usize) -> bool {
        [Target::Control(control), Target::Dragged(control)].contains(&self.target)
    }
}

/// What the pointers have done to one control in this frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Response {
    /// The control's number.
    pub control: usize,
    pub clicks: usize,
    /// Where its latest press is now, or was released.
    pub position: Option<DVec2>,
    pub is_hovered: bool,
    pub is_held: bool,
}

#[derive(Default)]
pub(super) struct Pointers {
    /// In the order in which they began.
    pub presses: Vec<Press>,
    /// Where the mouse is, unless a finger was used since it last moved.
    hover: Option<DVec2>,
    mouse: DVec2,
    controls: usize,
}

impl Pointers {
    pub fn begin_frame(&mut self, input: &Input, scale: f64) {
        self.presses.retain(|press| !press.is_released);
        self.presses.iter_mut().for_each(|press| press.is_new = false);
        (self.mouse, self.controls) = ((input.pointer() - input.pointer_delta()) / scale, 0);
    }

    /// Applies an event. If that begins a press, it returns the press, whose target is to be set.
    pub fn apply(&mut self, event: &Event, scale: f64) -> Option<&mut Press> {
        let (source, position, is_down) = match *event {
            Event::PointerMoved(point) => {
                self.mouse = point / scale;
                (Source::Mouse, self.mouse, None)
            }
            Event::ButtonDown(Button::Left) => (Source::Mouse, self.mouse, Some(true)),
            Event::ButtonUp(Button::Left) => (Source::Mouse, self.mouse, Some(false)),
            Event::TouchDown(it) => (Source::Finger(it.id), it.position / scale, Some(true)),
            Event::TouchMoved(it) => (Source::Finger(it.id), it.position / scale, None),
            Event::TouchUp(it) => (Source::Finger(it.id), it.position / scale, Some(false)),
            _ => return None,
        };
        self.hover = (source == Source::Mouse).then_some(position);
        let held = self.presses.iter_mut().find(|it| it.source == source && !it.is_released);
        if let Some(press) = held {
            (press.position, press.is_released) = (position, is_down.is_some());
        }
        if is_down != Some(true) {
            return None;
        }
        let (start, target) = (position, Target::Elsewhere);
        self.presses.push(Press {
            source,
            start,
            position,
            scrolled: 0.0,
            target,
            is_new: true,
            is_released: false,
        });
        self.presses.last_mut()
    }

    /// Cancels the presses whose release was missed: the window lost the focus, or the panel was
    /// hidden.
    pub fn cancel_lost(&mut self, input: &Input) {
        for press in self.presses.iter_mut().filter(|press| !press.is_released) {
            let is_down = match press.source {
                Source::Mouse => input.down(Button::Left),
                Source::Finger(id) => input.touches().iter().any(|touch| touch.id == id),
            };
            if !is_down {
                (press.target, press.is_released) = (Target::Elsewhere, true);
            }
        }
    }

    /// Gives the next control the presses that began on `rect`.
    pub fn respond(&mut self, rect: Rect, follows_drags: bool) -> Response {
        let (control, reach) = (self.controls, rect.inset(-GAP / 2.0));
        self.controls += 1;
        let is_hovered = self.presses.is_empty() && self.hover.is_some_and(|at| reach.contains(at));
        let mut response = Response { control, is_hovered, ..Response::default() };
        for press in &mut self.presses {
            if press.is_new && press.target == Target::Panel && reach.contains(press.start) {
                press.target =
                    if follows_drags { Target::Dragged(control) } else { Target::Control(control) };
            }
            if press.is_on(control) {
                let is_near = reach.contains(press.position)
                    || press.position.distance(press.start) < SCROLL_THRESHOLD;
                response.clicks += usize::from(press.is_released && is_near);
                response.is_held |= !press.is_released && (is_near || follows_drags);
                response.position = Some(press.position);
            }
        }
        response
    }

    /// Returns how far drags have moved the panel's contents down since this was last called.
    pub fn take_scroll(&mut self) -> f64 {
        let scroll = |press: &mut Press| {
            let moved = press.position.y - press.start.y;
            if matches!(press.target, Target::Panel | Target::Control(_))
                && moved.abs() > SCROLL_THRESHOLD
            {
                press.target = Target::Scroll;
            }
            if press.target == Target::Scroll {
                moved - std::mem::replace(&mut press.scrolled, moved)
            } else {
                0.0
            }
        };
        self.presses.iter_mut().map(scroll).sum()
    }
}
