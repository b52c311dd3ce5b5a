use super::*;
use glisk_paint::glam::{DVec2, dvec2};
use glisk_paint::{Button, Camera2D, Event, Touch};

/// A test panel at (100, 50), 216 pixels wide, whose slider runs from x = 115 to 301.
struct Fixture {
    controls: Controls,
    canvas: Canvas,
    input: Input,
    camera: Camera2D,
    height: f64,
    level: f64,
    checked: bool,
    clicks: u32,
    chosen: usize,
    changes: u32,
}

const SLIDER_Y: f64 = 80.0;
const CHECKBOX: DVec2 = dvec2(118.0, 113.0);
const BUTTON: DVec2 = dvec2(215.0, 113.0);
const SECOND_OPTION: DVec2 = dvec2(230.0, 149.0);
const OUTSIDE: DVec2 = dvec2(400.0, 250.0);

impl Fixture {
    fn new(height: f64) -> Self {
        let canvas = Canvas::new([480.0, 320.0], 1.0);
        let (controls, input) = (Controls::new(), Input::new([480.0, 320.0]));
        let camera = Camera2D::fit(canvas.area(), canvas.area());
        let (level, checked, clicks, chosen, changes) = (0.0, false, 0, 0, 0);
        let mut fixture = Self {
            controls,
            canvas,
            input,
            camera,
            height,
            level,
            checked,
            clicks,
            chosen,
            changes,
        };
        fixture.frame(&[]);
        fixture
    }

    fn frame(&mut self, events: &[Event]) {
        self.input.begin_frame(self.input.time() + 0.02);
        events.iter().for_each(|event| self.input.push(event.clone()));
        self.camera.update(&self.input);
        self.canvas.discard_drawing();
        let mut panel =
            self.controls.panel(&mut self.canvas, &self.input, [100.0, 50.0, 216.0, self.height]);
        self.changes += u32::from(panel.slider("Level", &mut self.level, 0.0..=10.0));
        self.changes += u32::from(panel.checkbox("Ticked", &mut self.checked));
        self.clicks += u32::from(panel.button("Press me"));
        self.changes += u32::from(panel.choice("", &mut self.chosen, &["First option", "Second"]));
        drop(panel);
        assert!(self.canvas.take_error().is_none());
    }

    /// Plays `events`, `per_frame` of them in each frame.
    fn play(&mut self, events: &[Event], per_frame: usize) {
        events.chunks(per_frame).for_each(|events| self.frame(events));
    }

    fn camera_moved(&self) -> bool {
        self.camera != Camera2D::fit(self.canvas.area(), self.canvas.area())
    }
}

fn mouse_gesture(path: &[DVec2]) -> Vec<Event> {
    let mut events: Vec<_> = path.iter().copied().map(Event::PointerMoved).collect();
    events.insert(1, Event::ButtonDown(Button::Left));
    events.push(Event::ButtonUp(Button::Left));
    events
}

fn touch_gesture(path: &[DVec2]) -> Vec<Event> {
    let touch = |index: usize| Touch { id: 7, position: path[index] };
    let moves = (1..path.len()).map(|index| Event::TouchMoved(touch(index)));
    [Event::TouchDown(touch(0))]
        .into_iter()
        .chain(moves)
        .chain([Event::TouchUp(touch(path.len() - 1))])
        .collect()
}

#[test]
fn every_control_responds_to_slow_and_single_frame_taps() {
    for (gesture, per_frame) in
        [mouse_gesture, touch_gesture].into_iter().flat_map(|gesture| [(gesture, 1), (gesture, 9)])
    {
        let mut fixture = Fixture::new(250.0);
        for position in [dvec2(208.0, SLIDER_Y), CHECKBOX, BUTTON, SECOND_OPTION] {
            fixture.play(&gesture(&[position]), per_frame);
        }
        fixture.frame(&[]);
        assert_eq!(
            (fixture.level, fixture.checked, fixture.clicks, fixture.chosen, fixture.changes),
            (5.0, true, 1, 1, 3)
        );
    }
}

#[test]
fn a_drag_is_captured_where_it_began() {
    for gesture in [mouse_gesture, touch_gesture] {
        let mut fixture = Fixture::new(250.0);
        fixture.play(&gesture(&[dvec2(150.0, SLIDER_Y), dvec2(250.0, 200.0), OUTSIDE]), 1);
        assert_eq!((fixture.level, fixture.camera_moved()), (10.0, false));
        fixture.play(&gesture(&[OUTSIDE, dvec2(150.0, SLIDER_Y), BUTTON]), 1);
        assert_eq!((fixture.level, fixture.clicks, fixture.camera_moved()), (10.0, 0, true));
    }
}

#[test]
fn a_flick_within_one_frame_reaches_the_control_it_began_on() {
    for (gesture, per_frame) in
        [mouse_gesture, touch_gesture].into_iter().flat_map(|gesture| [(gesture, 3), (gesture, 9)])
    {
        let mut fixture = Fixture::new(250.0);
        let mut events = gesture(&[dvec2(150.0, SLIDER_Y), dvec2(208.0, BUTTON.y)]);
        events.push(Event::PointerMoved(OUTSIDE));
        fixture.play(&events, per_frame);
        let ends_with_the_move_alone = events.len() % per_frame == 1;
        assert_eq!(fixture.controls.is_changing(), !ends_with_the_move_alone);
        (0..3).for_each(|_| fixture.frame(&[]));
        assert_eq!((fixture.level, fixture.clicks, fixture.camera_moved()), (5.0, 0, false));
    }
}

#[test]
fn input_below_the_last_row_reaches_the_camera() {
    let mut fixture = Fixture::new(250.0);
    fixture.frame(&[]);
    fixture.play(&mouse_gesture(&[dvec2(200.0, 250.0), OUTSIDE]), 1);
    assert!(fixture.camera_moved());
}

#[test]
fn a_second_finger_can_press_a_button() {
    let mut fixture = Fixture::new(250.0);
    fixture.frame(&[Event::TouchDown(Touch { id: 1, position: OUTSIDE })]);
    fixture.play(&touch_gesture(&[BUTTON]), 1);
    assert_eq!(fixture.clicks, 1);
}

#[test]
fn losing_focus_releases_the_pointer() {
    let mut fixture = Fixture::new(250.0);
    fixture.play(&mouse_gesture(&[dvec2(208.0, SLIDER_Y)])[..2], 1);
    fixture.play(&[Event::FocusLost, Event::PointerMoved(dvec2(290.0, SLIDER_Y))], 1);
    fixture.play(&mouse_gesture(&[BUTTON]), 1);
    assert_eq!((fixture.level, fixture.clicks), (5.0, 1));
}

#[test]
fn a_short_panel_scrolls_by_finger_and_wheel() {
    let wheel = vec![Event::PointerMoved(CHECKBOX), Event::Wheel(dvec2(0.0, -3.0))];
    for scroll in
        [touch_gesture(&[BUTTON, BUTTON - dvec2(0.0, 20.0), BUTTON - dvec2(0.0, 60.0)]), wheel]
    {
        let mut fixture = Fixture::new(86.0);
        fixture.play(&scroll, 1);
        fixture.play(&touch_gesture(&[SECOND_OPTION - dvec2(0.0, 36.0)]), 1);
        assert_eq!((fixture.chosen, fixture.clicks, fixture.camera_moved()), (1, 0, false));
    }
}

#[test]
fn an_untouched_panel_stops_repainting_and_leaves_values_unchanged() {
    let mut fixture = Fixture::new(250.0);
    fixture.level = 123.456;
    (0..30).for_each(|_| fixture.frame(&[]));
    assert!(!fixture.controls.is_changing() && fixture.level == 123.456);
    fixture.play(&touch_gesture(&[SECOND_OPTION]), 9);
    assert!(fixture.controls.is_changing());
}

#[test]
fn integer_and_log_sliders_work_with_begin_and_end() {
    let Fixture { mut controls, mut canvas, mut input, .. } = Fixture::new(250.0);
    let (mut integer, mut ratio) = (0u8, 1.0f32);
    for y in [0.0, SLIDER_Y, SLIDER_Y + 40.0] {
        input.begin_frame(input.time() + 1.0);
        touch_gesture(&[dvec2(208.0, y)]).into_iter().for_each(|event| input.push(event));
        controls.begin(&canvas, &input, [100, 50, 216, 250]);
        controls.slider("Whole", &mut integer, 2..=12);
        controls.log_slider("Ratio", &mut ratio, 1.0..=1e4);
        controls.end(&mut canvas);
    }
    assert_eq!((integer, ratio), (7, 100.0));
}

#[test]
fn misuse_is_an_error_that_names_the_control() {
    let Fixture { mut controls, mut canvas, input, .. } = Fixture::new(250.0);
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
fn a_scaled_panel_responds_where_it_is_drawn() {
    let (mut canvas, mut input) = (Canvas::new([480.0, 320.0], 1.0), Input::new([480.0, 320.0]));
    // At scale 1, the button's centre is at (40, 23).
    for (scale, position, hits) in [(2, [80.0, 70.0], true), (1, [80.0, 70.0], false)] {
        let (mut controls, touch) =
            (Controls::with_scale(scale), Touch { id: 1, position: position.into() });
        let mut clicked = false;
        for event in [None, Some(Event::TouchDown(touch)), Some(Event::TouchUp(touch)), None] {
            input.begin_frame(input.time() + 0.02);
            event.into_iter().for_each(|event| input.push(event));
            clicked |= controls.panel(&mut canvas, &input, [0, 0, 400, 300]).button("Press me");
        }
        assert_eq!((clicked, input.is_claimed(position)), (hits, hits));
    }
    drop(Controls::with_scale(0).panel(&mut canvas, &input, [0, 0, 400, 300]));
    assert!(canvas.take_error().unwrap().to_string().contains("scale"));
}

/// Two text fields. The first's text starts at (16, 23), and the second is 36 lower.
struct Form {
    controls: Controls,
    canvas: Canvas,
    input: Input,
    texts: [String; 2],
    entered: u32,
    copied: Option<String>,
}

impl Form {
    fn new(text: &str) -> Self {
        let (canvas, input) = (Canvas::new([400.0, 400.0], 1.0), Input::new([400.0, 400.0]));
        let texts = [text.into(), String::new()];
        let mut form =
            Self { controls: Controls::new(), canvas, input, texts, entered: 0, copied: None };
        form.frame(&[]);
        form
    }

    fn frame(&mut self, events: &[Event]) -> &str {
        self.input.begin_frame(self.input.time() + 0.1);
        events.iter().for_each(|event| self.input.push(event.clone()));
        self.canvas.discard_drawing();
        let mut panel = self.controls.panel(&mut self.canvas, &self.input, [0, 0, 200, 100]);
        for text in &mut self.texts {
            let before = text.clone();
            assert_eq!(panel.text_field("", text), *text != before);
            self.entered += u32::from(panel.entered());
        }
        drop(panel);
        self.copied = self.input.take_copied().or(self.copied.take());
        assert!(self.canvas.take_error().is_none());
        &self.texts[0]
    }

    /// The point in the first field that is after `prefix`.
    fn after(prefix: &str) -> DVec2 {
        dvec2(16.0 + Font::default().measure(prefix, 13).x, 23.0)
    }
}

/// Types words such as `control+a`, and `'text`.
fn keys(words: &str) -> Vec<Event> {
    let word = |word: &str| match word.strip_prefix('\'') {
        Some(text) => text.chars().map(Event::Text).collect(),
        None => {
            let keys = word.split('+').map(|name| name.parse().unwrap());
            Vec::from_iter(keys.clone().map(Event::KeyDown).chain(keys.map(Event::KeyUp)))
        }
    };
    words.split(' ').flat_map(word).collect()
}

#[test]
fn keys_edit_by_graphemes_and_words() {
    for (text, typed, expected) in [
        ("ab", "'cd left left '-", "ab-cd"),
        ("e\u{301}👨\u{200d}👩x", "left backspace home delete", "x"),
        ("אבָ", "backspace", "אב"),
        ("fit", "left left '.", "f.it"),
        ("one two  six", "control+backspace control+left 'X", "one Xtwo  "),
        ("one two", "home control+shift+right 'X end '!", "X two!"),
        ("one", "shift+left shift+left left 'X shift+end right 'Y", "oXneY"),
        ("one", "control+a 'X", "X"),
        ("אבג", "home left 'ד", "אדבג"),
        ("", "backspace delete left right control+backspace", ""),
    ] {
        let mut form = Form::new(text);
        form.frame(&mouse_gesture(&[dvec2(190.0, 23.0)]));
        form.frame(&keys("end"));
        assert_eq!(form.frame(&keys(typed)), expected, "{typed}");
    }
}

#[test]
fn a_click_places_the_caret_and_a_drag_or_a_double_click_selects() {
    let [one, two] = ["one ", "one two"].map(Form::after);
    let click = mouse_gesture(&[one + DVec2::X]);
    for (gestures, expected) in [
        (vec![click.clone()], "one Xtwo six"),
        (vec![mouse_gesture(&[two, one])], "one X six"),
        (vec![click.clone(), click], "one X six"),
    ] {
        let mut form = Form::new("one two six");
        gestures.concat().chunks(1).for_each(|event| _ = form.frame(event));
        assert_eq!(form.frame(&keys("'X")), expected);
    }
    // From right to left, the text starts at the right edge.
    let mut form = Form::new("אבג");
    form.frame(&mouse_gesture(&[dvec2(184.0 - Font::default().measure("א", 13).x, 23.0)]));
    assert_eq!(form.frame(&keys("'ד")), "אדבג");
}

#[test]
fn a_slow_program_gets_clicks_and_typing_in_their_order() {
    let [first, second, outside] = [23.0, 59.0, 300.0].map(|y| mouse_gesture(&[dvec2(150.0, y)]));
    let mut form = Form::new("");
    form.frame(&[second, keys("'b"), first, keys("'a"), outside, keys("'c")].concat());
    form.frame(&keys("'d"));
    assert_eq!(form.texts, ["a", "b"]);
}

#[test]
fn tab_enter_the_clipboard_and_an_input_method() {
    let mut form = Form::new("one");
    form.frame(&mouse_gesture(&[Form::after("one")]));
    form.frame(&[keys("control+a control+c q"), vec![Event::Composing("ni".into())]].concat());
    assert!(form.input.is_typing() && !form.input.pressed(glisk_paint::Key::Q));
    assert_eq!(form.frame(&keys("backspace")), "one", "the input method has the keys");
    form.frame(&[vec![Event::Composing("".into())], keys("'你 tab")].concat());
    form.frame(&[vec![Event::Pasted("a\r\nb\n".into())], keys("enter 'lost")].concat());
    assert_eq!((form.texts.join("|"), form.entered), ("你|a b".into(), 1));
    assert_eq!(form.copied.as_deref(), Some("one"));
    (0..2).for_each(|_| _ = form.frame(&keys("q")));
    assert!(!form.input.is_typing() && form.input.pressed(glisk_paint::Key::Q));
}

#[test]
fn a_field_survives_any_keys_and_a_text_that_the_program_changes() {
    let (mut form, mut rng) = (Form::new(""), fastrand::Rng::with_seed(1));
    let words = "'é 'א 'e\u{301} '. left right shift+left control+right control+backspace delete \
        home shift+end control+x tab space";
    let words = Vec::from_iter(words.split(' '));
    for _ in 0..3000 {
        match rng.u8(..20) {
            0 => form.texts[0] = "ω\nω".repeat(rng.usize(..9)),
            1 => _ = form.frame(&mouse_gesture(&[(); 2].map(|()| dvec2(200.0 * rng.f64(), 23.0)))),
            _ => _ = form.frame(&keys(rng.choice(&words).unwrap())),
        }
    }
    form.frame(&mouse_gesture(&[Form::after("")]));
    assert!((16_380..=16_384).contains(&form.frame(&[Event::Pasted("ω".repeat(99_999))]).len()));
}

#[test]
fn a_finger_with_no_keyboard_gets_one_on_screen() {
    // Below the row that shows the text, each row of keys is about 39 high, and each key 39 wide.
    let tap = |column: f64, row: f64| {
        touch_gesture(&[dvec2(3.0, 242.0) + dvec2(column + 0.5, row + 0.5) * 39.0])
    };
    let mut form = Form::new("");
    form.frame(&touch_gesture(&[Form::after("")]));
    assert!(form.controls.is_changing());
    let [shift, page, done] = [tap(0.0, 2.0), tap(0.0, 3.0), tap(9.0, 3.0)];
    assert_eq!(
        form.frame(&[shift, tap(0.0, 0.0), tap(1.0, 0.0), page, tap(2.0, 0.0)].concat()),
        "Qw3"
    );
    assert!(!form.input.tapped([0, 200, 400, 200]), "what it covers is not tapped");

    let backspace = tap(9.0, 2.0);
    assert_eq!(form.frame(&backspace[..1]), "Qw");
    assert_eq!(Vec::from_iter((0..5).map(|_| form.frame(&[]).len())), [2, 2, 2, 2, 1]);
    form.frame(&[&backspace[1..], &done].concat());
    form.frame(&[]);
    assert_eq!((form.entered, form.controls.keyboard.area), (1, None));

    form.controls = Controls::new().keyboard(&["йцукенгшщз", "фыв", "ячс"]);
    form.frame(&touch_gesture(&[Form::after("Q")]));
    assert_eq!(form.frame(&tap(0.0, 0.0)), "Qй");
    form.frame(&keys("left"));
    assert_eq!(form.controls.keyboard.area, None, "a real key was pressed");
}
