//! Finds a native driver's functions.

use super::{Device, host_attributes};
use crate::tuning::Tuning;
use glisk_paint::{Error, GlLevel, Result};
use std::ffi::{CStr, c_void};

impl Device {
    /// # Safety
    /// The context whose functions `loader` finds must be current now, and during every later call.
    pub unsafe fn from_loader(
        mut loader: impl FnMut(&CStr) -> *const c_void,
        level: GlLevel,
        tuning: Tuning,
    ) -> Result<Self> {
        // glow panics if there is no context, so check first.
        let get_string = loader(c"glGetString");
        // SAFETY: the loader gives GL's functions, and this is the type of glGetString.
        let is_current = !get_string.is_null()
            && unsafe {
                let get_string: unsafe extern "system" fn(u32) -> *const u8 =
                    std::mem::transmute(get_string);
                !get_string(glow::VERSION).is_null()
            };
        if !is_current {
            return Err(Error::Gl(
                "no GL context is current; make one current before making a renderer".into(),
            ));
        }
        // SAFETY: the loader gives GL's functions, and the caller keeps their context current.
        unsafe {
            let pointer_functions = host_attributes::PointerFunctions::load(&mut loader);
            let gl = glow::Context::from_loader_function_cstr(loader);
            Ok(Self { pointer_functions, ..Self::new(gl, level, tuning)? })
        }
    }
}
