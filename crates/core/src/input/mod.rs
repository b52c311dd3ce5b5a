//! The state of the keyboard, pointer, touch screen and clock, built from a display's events.

mod event;
mod key;
mod keyboard_claim;
#[cfg(test)]
mod tests;
mod update;

pub use event::{Drag, Event, Touch};
pub use key::{Button, Key, Switch};
pub use keyboard_claim::KeyboardClaim;

use crate::{Point, Rect, xy};
use glam::DVec2;
use std::{
    cell::{Cell, RefCell},
    path::PathBuf,
};

/// The state of the input devices and the clock, and what has changed since the last frame.
///
/// ```
/// # use glisk_core::{Event, Input, Key};
/// let mut input = Input::new([640.0, 480.0]);
/// input.begin_frame(0.0);
/// input.push(Event::KeyDown(Key::Space));
/// assert!(input.pressed(Key::Space));
/// input.begin_frame(0.02);
/// assert!(input.down(Key::Space) && !input.pressed(Key::Space));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Input {
    // Bit sets, with one `Switch::bit` for each key or button.
    down: u128,
    pressed: u128,
    released: u128,
    /// `None` until the first position is reported, so that it does not count as a movement.
    pointer: Option<DVec2>,
    pointer_delta: DVec2,
    /// The latest press of each button.
    presses: [ButtonPress; 3],
    /// The start and end position of each click or touch that ended in this frame.
    taps: Vec<[DVec2; 2]>,
    wheel: DVec2,
    touches: Vec<Touch>,
    /// The position at which each of `touches` began.
    touch_starts: Vec<DVec2>,
    /// The id of the touch that acts as the pointer.
    primary_touch: Option<u64>,
    /// Whether the current touch gesture began in a claimed area.
    touches_claimed: Cell<bool>,
    pinch: Option<Pinch>,
    text: String,
    dropped_files: Vec<PathBuf>,
    events: Vec<Event>,
    /// The rectangles claimed in this frame.
    claims: RefCell<Vec<Rect>>,
    /// The rectangles claimed in the previous frame.
    previous_claims: Vec<Rect>,
    keyboard_claim: Cell<Option<KeyboardClaim>>,
    previous_keyboard_claim: Option<KeyboardClaim>,
    /// What a text field has copied, until the window takes it.
    copied: RefCell<Option<String>>,
    /// Whether any key has ever been pressed.
    has_keyboard: bool,
    size: DVec2,
    time: f64,
    dt: f64,
    frames_begun: u64,
}

/// The drag that began with a button's press, and whether it began in a claimed area.
#[derive(Clone, Debug, Default)]
struct ButtonPress {
    drag: Drag,
    claimed: Cell<bool>,
}

#[derive(Clone, Copy, Debug)]
struct Pinch {
    zoom: f64,
    pan: DVec2,
}

impl Input {
    /// Creates the state for a window of `size` logical pixels, with nothing pressed.
    pub fn new(size: impl Point<2>) -> Self {
        Self { size: xy(size), ..Self::default() }
    }

    /// Returns true while a key or button is held down.
    pub fn down(&self, switch: impl Into<Switch>) -> bool {
        self.down & self.unclaimed_bit(switch.into()) != 0
    }

    /// Returns true if a key or button was pressed since the last frame. Auto-repeats do not count.
    pub fn pressed(&self, switch: impl Into<Switch>) -> bool {
        self.pressed & self.unclaimed_bit(switch.into()) != 0
    }

    /// Returns true if a key or button was released since the last frame. A tap shorter than a
    /// frame is both pressed and released.
    pub fn released(&self, switch: impl Into<Switch>) -> bool {
        self.released & self.unclaimed_bit(switch.into()) != 0
    }

    /// Returns the latest position of the mouse or the first finger, in logical pixels.
    pub fn pointer(&self) -> DVec2 {
        self.pointer.unwrap_or_default()
    }

    /// Returns how far the pointer has moved since the last frame, in logical pixels.
    pub fn pointer_delta(&self) -> DVec2 {
        self.pointer_delta
    }

    /// Returns the drag in progress with `button`, from the frame of its press to the frame of its
    /// release. Returns `None` if the drag began in a [claimed](Self::claim) area. Its `delta` is
    /// zero during a pinch.
    pub fn drag(&self, button: Button) -> Option<Drag> {
        let press = &self.presses[button as usize];
        ((self.down(button) || self.released(button)) && !press.claimed.get()).then_some(press.drag)
    }

    /// Returns true if `rect` was clicked or tapped since the last frame. Use it to make your own
    /// buttons.
    ///
    /// The press and the release must both be inside `rect`, so sliding off cancels a tap. Any
    /// finger can tap. `rect` is in logical pixels: under a transform, pass
    /// `canvas.on_screen(rect)`.
    pub fn tapped(&self, rect: impl Into<Rect>) -> bool {
        self.any_within(rect.into(), self.taps.iter().copied())
    }

    /// Returns true while a press that began inside `rect` is held down inside it. Releasing now
    /// would be a [tap](Self::tapped), so a button there should be drawn as pressed.
    pub fn holding(&self, rect: impl Into<Rect>) -> bool {
        let fingers =
            self.touch_starts.iter().zip(&self.touches).map(|(&at, now)| [at, now.position]);
        self.any_within(
            rect.into(),
            fingers.chain(self.down(Button::Left).then(|| self.left_press_endpoints())),
        )
    }

    /// Where the left button was pressed, and where the pointer is now.
    fn left_press_endpoints(&self) -> [DVec2; 2] {
        [self.presses[Button::Left as usize].drag.start, self.pointer()]
    }

    /// Returns the notches that the wheel was scrolled since the last frame. Positive y is away
    /// from the user. It is zero while the pointer is over a [claimed](Self::claim) area.
    pub fn wheel(&self) -> DVec2 {
        if self.is_claimed(self.pointer()) { DVec2::ZERO } else { self.wheel }
    }

    /// Returns the fingers on the screen, in the order in which they touched it.
    pub fn touches(&self) -> &[Touch] {
        &self.touches
    }

    /// Returns the zoom factor of a pinch since the last frame, which is above 1 if the fingers
    /// moved apart. It is 1 if there is no pinch, or if it began in a [claimed](Self::claim) area.
    pub fn pinch(&self) -> f64 {
        self.unclaimed_pinch().map_or(1.0, |pinch| pinch.zoom)
    }

    /// Returns the midpoint of the first two fingers, or the pointer's position if there are fewer.
    pub fn pinch_center(&self) -> DVec2 {
        self.first_two_touches().map_or(self.pointer(), |[a, b]| a.midpoint(b))
    }

    /// Returns how far the midpoint of two fingers has moved since the last frame, in logical
    /// pixels.
    pub fn pinch_pan(&self) -> DVec2 {
        self.unclaimed_pinch().map_or(DVec2::ZERO, |pinch| pinch.pan)
    }

    /// Returns the characters typed since the last frame.
    pub fn text(&self) -> &str {
        if self.is_typing() { "" } else { &self.text }
    }

    /// Returns the files dropped on the window since the last frame.
    pub fn dropped_files(&self) -> &[PathBuf] {
        &self.dropped_files
    }

    /// Returns every event since the last frame, in order. [Claims](Self::claim) do not affect it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// Returns the time of this frame, in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// Returns the seconds since the last frame, or zero in the first frame.
    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// Returns the index of this frame, counted from 0.
    pub fn frame(&self) -> u64 {
        self.frames_begun.saturating_sub(1)
    }

    /// Returns the size of the window, in logical pixels.
    pub fn size(&self) -> DVec2 {
        self.size
    }

    /// Reserves `rect` for a user interface, for this frame and the next. Drags, scrolling and
    /// pinches in it are then not reported, so they do not move a camera.
    ///
    /// A panel should call this in every frame, before or after the cameras update. It can read its
    /// own input from [`events`](Self::events), [`pointer`](Self::pointer) and
    /// [`down`](Self::down), which claims do not affect.
    pub fn claim(&self, rect: impl Into<Rect>) {
        let area = rect.into();
        self.claims.borrow_mut().push(area);
        for button in [Button::Left, Button::Right, Button::Middle] {
            let press = &self.presses[button as usize];
            if self.pressed(button) && contains(area, press.drag.start) {
                press.claimed.set(true);
                if button == Button::Left && !self.touches.is_empty() {
                    self.touches_claimed.set(true);
                }
            }
        }
    }

    /// Returns true if `point` is in an area [claimed](Self::claim) in this frame or the last.
    pub fn is_claimed(&self, point: impl Point<2>) -> bool {
        let point = xy(point);
        self.claims.borrow().iter().chain(&self.previous_claims).any(|&area| contains(area, point))
    }

    fn first_two_touches(&self) -> Option<[DVec2; 2]> {
        self.touches.first_chunk::<2>().map(|pair| pair.map(|touch| touch.position))
    }

    fn unclaimed_pinch(&self) -> Option<Pinch> {
        let by_trackpad = self.events.iter().any(|event| matches!(event, Event::Zoom(_)));
        let claimed =
            if by_trackpad { self.is_claimed(self.pointer()) } else { self.touches_claimed.get() };
        self.pinch.filter(|_| !claimed)
    }

    /// Whether any of `presses` both starts and ends inside `rect`.
    fn any_within(&self, rect: Rect, mut presses: impl Iterator<Item = [DVec2; 2]>) -> bool {
        presses
            .any(|ends| ends.iter().all(|&end| contains(rect, end) && !self.is_under_keyboard(end)))
    }
}

/// Unlike [`Rect::contains`] this excludes the `max` edges, so adjacent areas share no point.
fn contains(area: Rect, point: DVec2) -> bool {
    (point.cmpge(area.min) & point.cmplt(area.max)).all()
}
