//! A canvas in a web page, for a program that is compiled to WebAssembly. `page.js` is its other half.

use crate::context::Context;
use crate::display::{Display, DisplayConfig, PollResult, PresentMode, PresentStats, Waker};
use glisk_core::{Error, Event, Image, Rect, Result, Rotation};
use std::time::Duration;
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

/// The longest side of the picture, in device pixels. A browser silently shrinks a canvas of over
/// about 33 million pixels.
const MAX_SIDE: f64 = 5760.0;

#[wasm_bindgen(module = "/src/dom/input.js")]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = watchPixels)]
    static WATCH_PIXELS: JsValue;
    #[wasm_bindgen(thread_local_v2, js_name = forwardInput)]
    static FORWARD_INPUT: JsValue;
}

#[wasm_bindgen(module = "/src/browser/page.js")]
extern "C" {
    fn wake();
    #[wasm_bindgen(js_name = animationFrame)]
    async fn animation_frame_after(ms: f64);
    /// Returns the value of a parameter in the page's address.
    pub fn parameter(name: &str) -> Option<String>;
    #[wasm_bindgen(catch, js_name = fetchBytes)]
    async fn fetch_bytes(url: &str) -> Result<JsValue, JsValue>;
    /// Shows `message` as text on the page, and in the console.
    #[wasm_bindgen(js_name = showError)]
    pub fn show_error(message: &str);
    #[wasm_bindgen(js_name = createCanvas)]
    pub(crate) fn create_canvas() -> JsValue;
    #[wasm_bindgen(js_name = createContext)]
    pub(crate) fn create_context(canvas: &JsValue) -> Option<WebGl2RenderingContext>;
    pub(crate) fn restorations(context: &WebGl2RenderingContext) -> u32;
    #[wasm_bindgen(js_name = releaseContext)]
    pub(crate) fn release_context(context: &WebGl2RenderingContext);

    type Surface;
    #[wasm_bindgen(constructor, catch)]
    fn new(
        width: u32,
        height: u32,
        is_fixed: bool,
        watch: JsValue,
        forward: JsValue,
    ) -> Result<Surface, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn canvas(this: &Surface) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Surface) -> f64;
    #[wasm_bindgen(method, getter)]
    fn height(this: &Surface) -> f64;
    #[wasm_bindgen(method, getter, js_name = pixelRatio)]
    fn pixel_ratio(this: &Surface) -> f64;
    #[wasm_bindgen(method, getter)]
    fn clipboard(this: &Surface) -> Option<String>;
    #[wasm_bindgen(method, js_name = takeMessages)]
    fn take_messages(this: &Surface) -> Vec<String>;
    #[wasm_bindgen(method)]
    fn take(this: &Surface, flag: &str) -> bool;
    #[wasm_bindgen(method, setter, js_name = isTyping)]
    fn set_typing(this: &Surface, is_typing: bool);
    #[wasm_bindgen(method)]
    fn resize(this: &Surface, width: u32, height: u32, logical_width: f64);
    #[wasm_bindgen(method, js_name = setTitle)]
    fn set_title(this: &Surface, title: &str);
    #[wasm_bindgen(method, js_name = setCursorVisible)]
    fn set_cursor_visible(this: &Surface, visible: bool);
    #[wasm_bindgen(method, js_name = setFullscreen)]
    fn set_fullscreen(this: &Surface, fullscreen: bool);
    #[wasm_bindgen(method)]
    fn copy(this: &Surface, text: &str);
    #[wasm_bindgen(method)]
    fn close(this: &Surface);
}

/// Waits for the first animation frame after `delay`. Input, or a [`Waker`], cuts the delay short.
pub async fn animation_frame(delay: Duration) {
    animation_frame_after(delay.as_secs_f64() * 1e3).await;
}

/// Downloads `url`, which may be relative to the page.
pub async fn fetch(url: &str) -> Result<Vec<u8>> {
    let failed = |cause: JsValue| {
        Error::format(url, cause.as_string().unwrap_or("the download broke off".into()))
    };
    Ok(fetch_bytes(url)
        .await
        .map_err(failed)?
        .unchecked_into::<web_sys::js_sys::Uint8Array>()
        .to_vec())
}

/// Runs `task` from the browser's event loop.
pub fn spawn(task: impl Future<Output = ()> + 'static) {
    wasm_bindgen_futures::spawn_local(task);
}

/// A display that fills the element whose id is `glisk`, or else the whole page.
pub struct Browser {
    context: Context,
    surface: Surface,
    size: [u32; 2],
    scale_factor: f64,
    fixed_scale_factor: Option<f64>,
}

impl Browser {
    /// Adds a canvas to the page.
    pub fn open(config: &DisplayConfig) -> Result<Self> {
        let [watch, forward] = [WATCH_PIXELS.with(Clone::clone), FORWARD_INPUT.with(Clone::clone)];
        let surface =
            Surface::new(config.size[0], config.size[1], config.mode.is_some(), watch, forward);
        let surface = surface.map_err(|cause| {
            Error::Display(cause.as_string().unwrap_or_else(|| format!("{cause:?}")))
        })?;
        surface.set_title(&config.title);
        let context =
            Context::new(&surface.canvas(), config.level).inspect_err(|_| surface.close())?;
        let fixed_scale_factor = config.scale_factor;
        let mut browser =
            Self { context, surface, size: [1, 1], scale_factor: 1.0, fixed_scale_factor };
        browser.measure();
        Ok(browser)
    }

    fn measure(&mut self) {
        let ratio = self.surface.pixel_ratio();
        let logical = [self.surface.width(), self.surface.height()].map(|side| side / ratio);
        self.scale_factor =
            self.fixed_scale_factor.unwrap_or(ratio).min(MAX_SIDE / logical[0].max(logical[1]));
        self.size = logical.map(|side| (side * self.scale_factor).round().max(1.0) as u32);
    }
}

impl Display for Browser {
    fn context(&self) -> &Context {
        &self.context
    }

    fn name(&self) -> String {
        "browser".into()
    }

    fn present_mode(&self) -> PresentMode {
        PresentMode::Swap
    }

    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn scale_factor(&self) -> f64 {
        self.scale_factor
    }

    fn rotation(&self) -> Rotation {
        Rotation::None
    }

    fn has_vsync(&self) -> bool {
        true
    }

    /// It never waits, since input arrives only while the program is not running.
    fn poll(&mut self, _timeout: Duration, events: &mut Vec<Event>) -> Result<PollResult> {
        let messages = self.surface.take_messages();
        events.extend(messages.iter().filter_map(|text| crate::dom::parse_event(text).flatten()));
        let is_stale = self.surface.take("isStale");
        is_stale.then(|| self.measure());
        Ok(if is_stale { PollResult::Redraw } else { PollResult::Idle })
    }

    /// Resizing clears the canvas, so it waits until a new picture is about to fill it.
    fn prepare(&mut self) {
        self.surface.resize(
            self.size[0],
            self.size[1],
            f64::from(self.size[0]) / self.scale_factor,
        );
    }

    /// The browser shows the canvas when the program next awaits.
    fn present(&mut self, _pixels: &Image, _vsync: bool) -> Result<PresentStats> {
        Ok(PresentStats::default())
    }

    fn waker(&self) -> Waker {
        Waker::new(wake)
    }

    fn set_title(&mut self, title: &str) {
        self.surface.set_title(title);
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        self.surface.set_fullscreen(fullscreen);
    }

    fn has_left_fullscreen(&self) -> bool {
        self.surface.take("leftFullscreen")
    }

    fn set_text_input(&mut self, caret: Option<Rect>) {
        self.surface.set_typing(caret.is_some());
    }

    fn set_cursor_visible(&mut self, visible: bool) {
        self.surface.set_cursor_visible(visible);
    }

    fn clipboard(&mut self) -> Option<String> {
        self.surface.clipboard()
    }

    fn set_clipboard(&mut self, text: &str) {
        self.surface.copy(text);
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.surface.close();
    }
}
