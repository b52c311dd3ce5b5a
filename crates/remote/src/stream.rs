//! [`Stream`], which decides what to send to one viewer, and when.

use crate::Viewer;
use crate::encode::{Area, Quality};
use crate::hub::Frame;
use std::sync::{Arc, LazyLock, PoisonError};
use std::time::{Duration, Instant};

/// Pictures that a viewer may be sent before it has shown them. With two, one is encoded while the
/// other travels.
pub(crate) const MAX_IN_FLIGHT: u32 = 2;
/// A lossy picture that has not been replaced for this long is sent again, exactly.
const REFINE_AFTER: Duration = Duration::from_millis(250);
/// A change of at most this many pixels is cheap to send exactly at once.
const MAX_EXACT_PIXELS: u32 = 256 * 256;

/// What a viewer is to be sent next.
#[derive(Debug, PartialEq)]
pub enum Update {
    /// A picture, or the part of one that changed, as `viewer.js` takes it.
    Picture(Arc<[u8]>),
    /// The window's title.
    Title(String),
    /// Nothing came up in the time allowed.
    Timeout,
    /// The window has closed and its last picture has been sent, or the viewer has left.
    End,
}

/// The updates for one viewer. Frames that come while it is busy are dropped.
pub struct Stream {
    viewer: Arc<Viewer>,
    /// Whether every picture covers the whole frame, so that it can be shown on its own.
    sends_whole: bool,
    title: Option<String>,
    /// The frame that the viewer will show once its pictures have arrived.
    sent: Option<Arc<Frame>>,
    /// The part of that which is not exact, and when to refine it.
    lossy: Option<(Area, Instant)>,
}

impl Stream {
    /// Creates a stream whose pictures cover only what changed, or with `sends_whole` all of a frame.
    pub fn new(viewer: Arc<Viewer>, sends_whole: bool) -> Self {
        Self { viewer, sends_whole, title: None, sent: None, lossy: None }
    }

    /// Waits up to `timeout` for the next update, and encodes it.
    pub fn next(&mut self, timeout: Duration) -> Update {
        let (hub, deadline) = (self.viewer.hub.clone(), Instant::now() + timeout);
        loop {
            let (state, now) = (hub.state(), Instant::now());
            let Some(own) = state.viewers.get(&self.viewer.id) else { return Update::End };
            if self.title.as_ref() != Some(&state.title) {
                return Update::Title(self.title.insert(state.title.clone()).clone());
            }
            let sent_number = self.sent.as_ref().map(|frame| frame.number);
            let is_new = state.frame.as_ref().map(|frame| frame.number) != sent_number;
            let refine_at = self.lossy.map(|(_, time)| time);
            let due = if is_new { state.next_encode.or(Some(now)) } else { refine_at };
            let due = match state.is_closed {
                true if due.is_none() => return Update::End,
                true => Some(now),
                false => due.filter(|_| own.in_flight < MAX_IN_FLIGHT),
            };
            if let Some(frame) = state.frame.clone().filter(|_| due.is_some_and(|due| due <= now)) {
                let is_last = state.is_closed;
                drop(state);
                if let Some(picture) = self.encode(frame, is_last) {
                    return Update::Picture(picture);
                }
            } else if now < deadline {
                let wait = due.map_or(deadline, |due| due.min(deadline)) - now;
                let waited = hub.viewers_have_work.wait_timeout(state, wait);
                drop(waited.unwrap_or_else(PoisonError::into_inner));
            }
            if now >= deadline {
                return Update::Timeout;
            }
        }
    }

    /// Returns the picture that brings the viewer up to `frame`, if it needs one.
    fn encode(&mut self, frame: Arc<Frame>, is_last: bool) -> Option<Arc<[u8]>> {
        let (area, quality) = self.choose_picture(&frame, is_last)?;
        let hub = &self.viewer.hub;
        let mut encoder = crate::lock(&hub.encoder);
        let start = Instant::now();
        let picture = encoder.encode(&frame, area, quality);
        let mut state = hub.state();
        state.next_encode = state.next_encode.max(Some(start + interval(start.elapsed())));
        state.viewers.entry(self.viewer.id).and_modify(|own| own.in_flight += 1);
        Some(picture)
    }

    /// Decides which part of `frame` to send and how well, and counts it as sent.
    fn choose_picture(&mut self, frame: &Arc<Frame>, is_last: bool) -> Option<(Area, Quality)> {
        let (whole, now) = (Area::whole(&frame.image), Instant::now());
        let shape = |frame: &Frame| (frame.image.size(), frame.scale_factor, frame.hides_cursor);
        let changed = match self.sent.replace(frame.clone()) {
            Some(sent) if sent.number == frame.number => None,
            Some(sent) if shape(&sent) == shape(frame) => Area::changed(&sent.image, &frame.image),
            _ => {
                self.lossy = None;
                Some(whole)
            }
        };
        let changed = changed.map(|area| if self.sends_whole { whole } else { area });
        let is_large = |area: &Area| area.size().iter().product::<u32>() > MAX_EXACT_PIXELS;
        if let Some(area) = changed.filter(|area| is_large(area) && !is_last) {
            let lossy = self.lossy.map_or(area, |(earlier, _)| earlier.union(area));
            self.lossy = Some((lossy, now + REFINE_AFTER));
            return Some((area, Quality::Lossy));
        }
        let refined = self.lossy.take_if(|(_, time)| is_last || *time <= now).map(|(area, _)| area);
        changed.into_iter().chain(refined).reduce(Area::union).map(|area| (area, Quality::Exact))
    }
}

/// The time from one picture to the next, if encoding one takes `cost`. It aims to use a tenth of
/// the machine. It uses more to keep above 30 pictures a second, but never over a quarter.
fn interval(cost: Duration) -> Duration {
    static CORES: LazyLock<u32> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, |it| it.get() as u32));
    let [fastest, slowest] = [62, 33].map(|rate| Duration::from_secs(1) / rate);
    (cost * 10 / *CORES).clamp(fastest, slowest).max(cost * 4 / *CORES)
}
