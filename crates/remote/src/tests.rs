use crate::encode::Area;
use crate::hub::{Frame, MAX_EVENTS};
use crate::message::Message;
use crate::stream::MAX_IN_FLIGHT;
use crate::viewer::MAX_VIEWERS;
use crate::{Hub, Stream, Update, Viewer, lock};
use fastrand::Rng;
use glisk_core::{Color, Event, Image, Key};
use image::{ImageFormat, RgbaImage};
use std::sync::Arc;
use std::time::Duration;

/// Longer than a stream waits before it refines a picture.
const QUIET: Duration = Duration::from_millis(500);

fn noise(rng: &mut Rng, size: [u32; 2]) -> Image {
    Image::from_fn(size, |_, _| Color::hex(rng.u32(..1 << 24)))
}

/// Returns a copy with a random rectangle painted over, and that rectangle.
fn edited(rng: &mut Rng, image: &Image) -> (Image, Area) {
    let min = image.size().map(|side| rng.u32(..side));
    let max = [0, 1].map(|axis| rng.u32(min[axis] + 1..=image.size()[axis]));
    let copy = Image::from_fn(image.size(), |x, y| {
        let is_inside = (min[0]..max[0]).contains(&x) && (min[1]..max[1]).contains(&y);
        let color = image.pixel(x, y);
        Color { g: color.g.wrapping_add(is_inside.into()), ..color }
    });
    (copy, Area { min, max })
}

fn publish(hub: &Hub, image: &Image) {
    let number = hub.frame_count() + 1;
    hub.publish(Arc::new(Frame {
        image: image.clone(),
        scale_factor: 1.0,
        hides_cursor: false,
        number,
    }));
}

/// Does what `viewer.js` does.
struct Screen {
    viewer: Arc<Viewer>,
    stream: Stream,
    pixels: RgbaImage,
}

impl Screen {
    fn new(hub: &Arc<Hub>, sends_whole: bool) -> Self {
        let viewer = Viewer::join(hub).unwrap();
        let mut stream = Stream::new(viewer.clone(), sends_whole);
        assert_eq!(stream.next(QUIET), Update::Title("".into()));
        Self { viewer, stream, pixels: RgbaImage::default() }
    }

    /// Shows the next picture, and returns its format and size.
    fn show(&mut self, timeout: Duration) -> Option<(ImageFormat, (u32, u32))> {
        let Update::Picture(bytes) = self.stream.next(timeout) else { return None };
        let [width, height, left, top] =
            std::array::from_fn(|at| u32::from_le_bytes(bytes.as_chunks().0[at]));
        if self.pixels.dimensions() != (width, height) {
            self.pixels = RgbaImage::new(width, height);
        }
        let part = image::load_from_memory(&bytes[24..]).unwrap().into_rgba8();
        image::imageops::replace(&mut self.pixels, &part, left.into(), top.into());
        self.viewer.receive("shown").unwrap();
        Some((image::guess_format(&bytes[24..]).unwrap(), part.dimensions()))
    }
}

#[test]
fn the_changed_area_is_the_edit_rounded_out_to_blocks() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..300 {
        let size = [rng.u32(1..70), rng.u32(1..70)];
        let old = noise(&mut rng, size);
        let (new, Area { min, max }) = edited(&mut rng, &old);
        let max = [0, 1].map(|axis| max[axis].next_multiple_of(16).min(size[axis]));
        assert_eq!(Area::changed(&old, &new), Some(Area { min: min.map(|it| it / 16 * 16), max }));
        assert_eq!(Area::changed(&old, &old), None);
    }
}

#[test]
fn after_any_edits_and_dropped_frames_a_still_picture_is_exact() {
    let (mut rng, hub) = (Rng::with_seed(2), Arc::<Hub>::default());
    let mut screens = [false, true].map(|sends_whole| Screen::new(&hub, sends_whole));
    for size in [[500, 400], [333, 611], [9, 9]] {
        let mut image = noise(&mut rng, size);
        for _ in 0..12 {
            image = edited(&mut rng, &image).0;
            publish(&hub, &image);
            screens.iter_mut().filter(|_| rng.bool()).for_each(|screen| _ = screen.show(QUIET));
        }
        for screen in &mut screens {
            while screen.show(QUIET).is_some() {}
            assert!(screen.pixels.as_raw() == image.bytes(), "{size:?}");
        }
    }
}

#[test]
fn a_large_change_is_lossy_at_first_a_small_one_is_exact_and_no_change_is_not_sent() {
    let hub = Arc::default();
    let (mut screen, mut image) =
        (Screen::new(&hub, false), noise(&mut Rng::with_seed(3), [400; 2]));
    let mut show = |image: &Image| {
        publish(&hub, image);
        Vec::from_iter(std::iter::from_fn(|| screen.show(QUIET)))
    };
    assert_eq!(show(&image), [(ImageFormat::Jpeg, (400, 400)), (ImageFormat::Png, (400, 400))]);
    assert_eq!(show(&image), []);
    image.pixels_mut()[12_345] = Color::RED;
    assert_eq!(show(&image), [(ImageFormat::Png, (16, 16))]);
}

#[test]
fn nothing_is_encoded_for_an_absent_or_stalled_viewer_and_others_share_one_picture() {
    let (mut rng, hub) = (Rng::with_seed(4), Arc::<Hub>::default());
    let count = || lock(&hub.encoder).count;
    publish(&hub, &noise(&mut rng, [64; 2]));
    assert_eq!(count(), 0);

    let mut stalled = Screen::new(&hub, false);
    for _ in 0..6 {
        publish(&hub, &noise(&mut rng, [64; 2]));
        stalled.stream.next(QUIET / 2);
    }
    assert_eq!(count(), u64::from(MAX_IN_FLIGHT));

    let newest = noise(&mut rng, [64; 2]);
    publish(&hub, &newest);
    stalled.viewer.receive("shown").unwrap();
    for mut screen in [stalled, Screen::new(&hub, false), Screen::new(&hub, false)] {
        screen.show(QUIET);
        assert!(screen.pixels.as_raw() == newest.bytes());
    }
    assert_eq!(count(), u64::from(MAX_IN_FLIGHT) + 1);
}

#[test]
fn the_last_picture_is_exact_and_ends_the_stream() {
    let hub = Arc::default();
    let (mut screen, image) = (Screen::new(&hub, false), noise(&mut Rng::with_seed(5), [400; 2]));
    publish(&hub, &image);
    hub.close(Duration::ZERO);
    assert_eq!(screen.show(QUIET), Some((ImageFormat::Png, (400, 400))));
    assert_eq!(screen.stream.next(QUIET), Update::End);
}

#[test]
fn a_busy_program_keeps_a_bounded_queue_that_leaves_nothing_held() {
    let hub = Arc::default();
    let viewer = Viewer::join(&hub).unwrap();
    let send = |text, count| (0..count).for_each(|_| viewer.receive(text).unwrap());
    send("move 1 2", 10_000);
    assert!(hub.state().events.len() < 300);
    send("keydown KeyA 97", 10_000);
    let state = hub.state();
    assert_eq!((state.events.len(), state.events.last()), (MAX_EVENTS, Some(&Event::FocusLost)));
}

#[test]
fn viewers_are_limited_and_the_size_follows_the_one_in_use() {
    let hub = Arc::default();
    let mut viewers = Vec::from_iter(std::iter::from_fn(|| Viewer::join(&hub)));
    assert_eq!(viewers.len(), MAX_VIEWERS);
    let width_after = |viewer: &Viewer, text| {
        viewer.receive(text).unwrap();
        hub.state().viewport().unwrap().size[0]
    };
    assert_eq!(width_after(&viewers[0], "viewport 100 50 1"), 100);
    assert_eq!(width_after(&viewers[1], "viewport 200 50 2"), 200);
    assert_eq!(width_after(&viewers[0], "move 3 4"), 200);
    assert_eq!(width_after(&viewers[0], "down left"), 100);
    viewers.remove(0);
    assert_eq!(width_after(&viewers[5], "shown"), 200);
    assert_eq!(hub.state().events.last(), Some(&Event::FocusLost));
}

#[test]
fn every_key_has_a_code_and_letters_follow_the_layout() {
    let key =
        |code: &str, label: char| match Message::parse(&format!("keyup {code} {}", label as u32)) {
            Some(Message::Input(Event::KeyUp(key))) => Some(key),
            other => other.map(|_| None).unwrap(),
        };
    let named = "Escape Enter Space Tab Backspace Insert Delete Home End PageUp PageDown ArrowLeft \
        ArrowRight ArrowUp ArrowDown ShiftRight ControlLeft AltLeft MetaRight CapsLock Minus Equal \
        BracketLeft BracketRight Backslash Semicolon Quote Backquote Comma Period Slash NumpadAdd \
        NumpadMultiply";
    let codes = (('A'..='Z').map(|letter| format!("Key{letter}")))
        .chain((0..10).map(|digit| format!("Digit{digit}")))
        .chain((1..13).map(|number| format!("F{number}")))
        .chain(named.split(' ').map(String::from));
    assert_eq!(Vec::from_iter(codes.map(|code| key(&code, '\0').unwrap())), Key::ALL);
    assert_eq!(key("KeyQ", 'A'), Some(Key::A));
    assert_eq!(key("KeyQ", 'й'), Some(Key::Q));
    assert_eq!(key("Digit1", '!'), Some(Key::Digit1));
    assert_eq!([key("AudioVolumeUp", '\0'), key("", '\0')], [None; 2]);
}

#[test]
fn a_malformed_message_is_refused() {
    let long = format!("move 1 {}", "0".repeat(300));
    let texts = "|jump|move 1|move 1 2 3|move nan 0|move inf 0|wheel 1e300 0|zoom 0|zoom -1|down back|\
        viewport 0 5 1|viewport 5 5 0|viewport 5 -5 1|viewport 5 5 nan|touchdown 32 1 1|text 10|\
        text 55296|text a|keydown KeyA|shown 1";
    for text in texts.split('|').chain([&*long]) {
        assert_eq!(Message::parse(text), None, "{text}");
    }
}
