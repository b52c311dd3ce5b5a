//! A WebGL 2 context, with the methods of a native one.

use crate::browser;
use glisk_core::{Error, GlLevel, Result};
use wasm_bindgen::JsValue;
use web_sys::WebGl2RenderingContext;

/// A GL context.
pub struct Context(WebGl2RenderingContext);

impl Context {
    pub(crate) fn new(canvas: &JsValue, level: Option<GlLevel>) -> Result<Self> {
        if let Some(level) = level.filter(|&level| level != GlLevel::Es3) {
            return Err(Error::Gl(format!("a browser offers es3, and not {}", level.name())));
        }
        let missing = || Error::Gl("this browser has no WebGL 2, or has it turned off".into());
        browser::create_context(canvas).map(Self).ok_or_else(missing)
    }

    /// Returns the browser's own object.
    pub fn webgl(&self) -> WebGl2RenderingContext {
        self.0.clone()
    }

    /// Fails while the context is lost. It is otherwise always current.
    pub fn make_current(&self) -> Result<()> {
        self.generation().map(drop).ok_or_else(|| Error::Gl("the GL context is lost".into()))
    }

    /// Returns how often the context has been lost and restored, or `None` while it is lost.
    pub fn generation(&self) -> Option<u32> {
        (!self.0.is_context_lost()).then(|| browser::restorations(&self.0))
    }

    /// Returns false: a page cannot fork.
    pub fn is_forked(&self) -> bool {
        false
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        browser::release_context(&self.0);
    }
}
