use super::*;
use glisk_paint::glam::{DVec2, dvec2};
use glisk_paint::{Button, Camera2D, Event, Touch};

/// A panel at (100, 50), 216 wide, whose slider runs from x = 115 to 301.
struct Rig {
    controls: Controls,
    canvas: Canvas,
    input: Input,
    camera: Camera2D,
    height: f64,
    level: f64,
    ticked: bool,
    clicks: u32,
    chosen: usize,
    changes: u32,
}

const SLIDER_Y: f64 = 80.0;
const CHECKBOX: DVec2 = dvec2(118.0, 113.0);
const BUTTON: DVec2 = dvec2(215.0, 113.0);
const SECOND_OPTION: DVec2 = dvec2(230.0, 149.0);
const OUTSIDE: DVec2 = dvec2(400.0, 250.0);

impl Rig {
    fn new(height: f64) -> Self {
        let canvas = Canvas::new([480.0, 320.0], 1.0);
        let (controls, input) = (Controls::new(), Input::new([480.0, 320.0]));
        let camera = Camera2D::fit(canvas.area(), canvas.area());
        let (level, ticked, clicks, chosen, changes) = (0.0, false, 0, 0, 0);
        let mut rig = Self {
            controls,
            canvas,
            input,
            camera,
            height,
            level,
            ticked,
            clicks,
            chosen,
            changes,
        };
        rig.frame(&[]);
        rig
    }

    fn frame(&mut self, events: &[Event]) {
        self.input.begin_frame(self.input.time() + 0.02);
        events.iter().for_each(|event| self.input.push(event.clone()));
        self.camera.update(&self.input);
        self.canvas.discard_drawing();
        let mut panel =
            self.controls.panel(&mut self.canvas, &self.input, [100.0, 50.0, 216.0, self.height]);
        self.changes += u32::from(panel.slider("Level", &mut self.level, 0.0..=10.0));
        self.changes += u32::from(panel.checkbox("Ticked", &mut self.ticked));
        self.clicks += u32::from(panel.button("Press me"));
        self.changes += u32::from(panel.choice("", &mut self.chosen, &["First option", "Second"]));
        drop(panel);
        assert!(self.canvas.take_error().is_none());
    }

    /// Plays `events`, so many to a frame.
    fn play(&mut self, events: &[Event], per_frame: usize) {
        events.chunks(per_frame).for_each(|events| self.frame(events));
    }

    fn camera_moved(&self) -> bool {
        self.camera != Camera2D::fit(self.canvas.area(), self.canvas.area())
    }
}

fn by_mouse(path: &[DVec2]) -> Vec<Event> {
    let mut events: Vec<_> = path.iter().copied().map(Event::PointerMoved).collect();
    events.insert(1, Event::ButtonDown(Button::Left));
    events.push(Event::ButtonUp(Button::Left));
    events
}

fn by_finger(path: &[DVec2]) -> Vec<Event> {
    let touch = |index: usize| Touch { id: 7, position: path[index] };
    let moves = (1..path.len()).map(|index| Event::TouchMoved(touch(index)));
    [Event::TouchDown(touch(0))]
        .into_iter()
        .chain(moves)
        .chain([Event::TouchUp(touch(path.len() - 1))])
        .collect()
}

#[test]
fn every_control_answers_slow_and_instant_taps() {
    for (gesture, per_frame) in [by_mouse, by_finger].into_iter().flat_map(|by| [(by, 1), (by, 9)])
    {
        let mut rig = Rig::new(250.0);
        for at in [dvec2(208.0, SLIDER_Y), CHECKBOX, BUTTON, SECOND_OPTION] {
            rig.play(&gesture(&[at]), per_frame);
        }
        rig.frame(&[]);
        assert_eq!(
            (rig.level, rig.ticked, rig.clicks, rig.chosen, rig.changes),
            (5.0, true, 1, 1, 3)
        );
    }
}

#[test]
fn a_drag_belongs_to_where_it_began() {
    for gesture in [by_mouse, by_finger] {
        let mut rig = Rig::new(250.0);
        rig.play(&gesture(&[dvec2(150.0, SLIDER_Y), dvec2(250.0, 200.0), OUTSIDE]), 1);
        assert_eq!((rig.level, rig.camera_moved()), (10.0, false));
        rig.play(&gesture(&[OUTSIDE, dvec2(150.0, SLIDER_Y), BUTTON]), 1);
        assert_eq!((rig.level, rig.clicks, rig.camera_moved()), (10.0, 0, true));
    }
}

#[test]
fn a_flick_within_one_frame_reaches_the_control_it_began_on() {
    for (gesture, per_frame) in [by_mouse, by_finger].into_iter().flat_map(|by| [(by, 3), (by, 9)])
    {
        let mut rig = Rig::new(250.0);
        let mut events = gesture(&[dvec2(150.0, SLIDER_Y), dvec2(208.0, BUTTON.y)]);
        events.push(Event::PointerMoved(OUTSIDE));
        rig.play(&events, per_frame);
        assert!(rig.controls.is_changing());
        (0..3).for_each(|_| rig.frame(&[]));
        assert_eq!((rig.level, rig.clicks, rig.camera_moved()), (5.0, 0, false));
    }
}

#[test]
fn the_empty_part_of_the_area_is_not_the_panels() {
    let mut rig = Rig::new(250.0);
    rig.frame(&[]);
    rig.play(&by_mouse(&[dvec2(200.0, 250.0), OUTSIDE]), 1);
    assert!(rig.camera_moved());
}

#[test]
fn a_second_finger_can_press_a_button() {
    let mut rig = Rig::new(250.0);
    rig.frame(&[Event::TouchDown(Touch { id: 1, position: OUTSIDE })]);
    rig.play(&by_finger(&[BUTTON]), 1);
    assert_eq!(rig.clicks, 1);
}

#[test]
fn losing_focus_lets_go() {
    let mut rig = Rig::new(250.0);
    rig.play(&by_mouse(&[dvec2(208.0, SLIDER_Y)])[..2], 1);
    rig.play(&[Event::FocusLost, Event::PointerMoved(dvec2(290.0, SLIDER_Y))], 1);
    rig.play(&by_mouse(&[BUTTON]), 1);
    assert_eq!((rig.level, rig.clicks), (5.0, 1));
}

#[test]
fn a_short_panel_scrolls_by_finger_and_wheel() {
    let wheel = vec![Event::PointerMoved(CHECKBOX), Event::Wheel(dvec2(0.0, -3.0))];
    for scroll in
        [by_finger(&[BUTTON, BUTTON - dvec2(0.0, 20.0), BUTTON - dvec2(0.0, 60.0)]), wheel]
    {
        let mut rig = Rig::new(86.0);
        rig.play(&scroll, 1);
        rig.play(&by_finger(&[SECOND_OPTION - dvec2(0.0, 36.0)]), 1);
        assert_eq!((rig.chosen, rig.clicks, rig.camera_moved()), (1, 0, false));
    }
}

#[test]
fn an_untouched_panel_comes_to_rest_and_leaves_values_alone() {
    let mut rig = Rig::new(250.0);
    rig.level = 123.456;
    (0..30).for_each(|_| rig.frame(&[]));
    assert!(!rig.controls.is_changing() && rig.level == 123.456);
    rig.play(&by_finger(&[SECOND_OPTION]), 9);
    assert!(rig.controls.is_changing());
}

#[test]
fn whole_and_log_sliders_work_without_a_borrow() {
    let Rig { mut controls, mut canvas, mut input, .. } = Rig::new(250.0);
    let (mut whole, mut ratio) = (0u8, 1.0f32);
    for y in [0.0, SLIDER_Y, SLIDER_Y + 40.0] {
        input.begin_frame(input.time() + 1.0);
        by_finger(&[dvec2(208.0, y)]).into_iter().for_each(|event| input.push(event));
        controls.begin(&canvas, &input, [100, 50, 216, 250]);
        controls.slider("Whole", &mut whole, 2..=12);
        controls.log_slider("Ratio", &mut ratio, 1.0..=1e4);
        controls.end(&mut canvas);
    }
    assert_eq!((whole, ratio), (7, 100.0));
}

#[test]
fn misuse_is_an_error_that_names_the_control() {
    let Rig { mut controls, mut canvas, input, .. } = Rig::new(250.0);
    let mut message = |add: fn(&mut Controls) -> bool| {
        add(&mut controls.panel(&mut canvas, &input, [0, 0, 200, 200]));
        canvas.take_error().expect("an error").to_string()
    };
    assert!(
        message(|c| c.log_slider("Re", &mut 1.0, 0.0..=9.0))
            .starts_with("slider \"Re\": needs ends above")
    );
    assert!(
        message(|c| c.choice("Map", &mut 2, &["a", "b"])).starts_with("choice \"Map\": option 2")
    );
    controls.button("Early");
    controls.end(&mut canvas);
    assert!(
        canvas.take_error().expect("an error").to_string().contains("before `panel` or `begin`")
    );
    for area in [[0.0; 4], [0.0, 0.0, 3.0, 3.0], [-50.0, 900.0, 1e9, 1e9]] {
        let mut panel = controls.panel(&mut canvas, &input, area);
        assert!(
            !panel.slider("", &mut f64::NAN.clone(), 1.0..=1.0)
                && !panel.button("x")
                && !panel.checkbox("", &mut true)
        );
        panel.label("");
    }
}

#[test]
fn a_scaled_panel_answers_where_it_shows() {
    let (mut canvas, mut input) = (Canvas::new([480.0, 320.0], 1.0), Input::new([480.0, 320.0]));
    // The button's middle is at (40, 23) at scale 1.
    for (scale, at, hits) in [(2, [80.0, 70.0], true), (1, [80.0, 70.0], false)] {
        let (mut controls, touch) =
            (Controls::with_scale(scale), Touch { id: 1, position: at.into() });
        let mut clicked = false;
        for event in [None, Some(Event::TouchDown(touch)), Some(Event::TouchUp(touch)), None] {
            input.begin_frame(input.time() + 0.02);
            event.into_iter().for_each(|event| input.push(event));
            clicked |= controls.panel(&mut canvas, &input, [0, 0, 400, 300]).button("Press me");
        }
        assert_eq!((clicked, input.is_claimed(at)), (hits, hits));
    }
    drop(Controls::with_scale(0).panel(&mut canvas, &input, [0, 0, 400, 300]));
    assert!(canvas.take_error().unwrap().to_string().contains("scale"));
}
