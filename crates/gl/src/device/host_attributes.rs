//! Saves and restores a host's vertex attributes on ES 2.0, which has no vertex arrays to hold them.

use super::Device;
use glow::HasContext;
use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;

type GetPointer = unsafe extern "system" fn(u32, u32, *mut *const c_void);
type SetPointer = unsafe extern "system" fn(u32, i32, u32, u8, i32, *const c_void);

/// glow cannot read an attribute's pointer, nor set one that points into the host's own memory.
pub(super) struct PointerCalls(Option<GetPointer>, Option<SetPointer>);

impl PointerCalls {
    /// # Safety
    /// `loader` must give GL's functions, or null.
    pub unsafe fn load(mut loader: impl FnMut(&CStr) -> *const c_void) -> Self {
        use std::mem::transmute;
        // SAFETY: these are the two functions' types, and null becomes `None`.
        unsafe {
            Self(
                transmute::<*const c_void, Option<GetPointer>>(loader(
                    c"glGetVertexAttribPointerv",
                )),
                transmute::<*const c_void, Option<SetPointer>>(loader(c"glVertexAttribPointer")),
            )
        }
    }
}

const PROPERTIES: [u32; 6] = [
    glow::VERTEX_ATTRIB_ARRAY_ENABLED,
    glow::VERTEX_ATTRIB_ARRAY_BUFFER_BINDING,
    glow::VERTEX_ATTRIB_ARRAY_SIZE,
    glow::VERTEX_ATTRIB_ARRAY_TYPE,
    glow::VERTEX_ATTRIB_ARRAY_NORMALIZED,
    glow::VERTEX_ATTRIB_ARRAY_STRIDE,
];

/// For each location, its `PROPERTIES` and its pointer.
pub(super) type HostAttributes = [Option<([u32; 6], *const c_void)>; 16];

impl Device {
    /// Saves the attributes and switches them off.
    pub(super) fn save_host_attributes(&self) -> HostAttributes {
        let (gl, PointerCalls(Some(get_pointer), _)) = (&self.gl, &self.pointer_calls) else {
            return HostAttributes::default();
        };
        // SAFETY: each name is read into room for the one value that it has.
        unsafe {
            let count = gl.get_parameter_i32(glow::MAX_VERTEX_ATTRIBS) as u32;
            std::array::from_fn(|location| {
                let location = Some(location as u32).filter(|location| *location < count)?;
                let properties = PROPERTIES.map(|name| {
                    let mut value = [0.0];
                    gl.get_vertex_attrib_parameter_f32_slice(location, name, &mut value);
                    value[0] as u32
                });
                let mut pointer = std::ptr::null();
                get_pointer(location, glow::VERTEX_ATTRIB_ARRAY_POINTER, &mut pointer);
                gl.disable_vertex_attrib_array(location);
                Some((properties, pointer))
            })
        }
    }

    /// It changes the bound vertex buffer.
    pub(super) fn restore_host_attributes(&self, attributes: &HostAttributes) {
        for (location, saved) in (0..).zip(attributes) {
            let (Some(([on, buffer, size, kind, normalized, stride], pointer)), Some(set_pointer)) =
                (*saved, self.pointer_calls.1)
            else {
                continue;
            };
            // SAFETY: GL reads through the pointer only in the host's own draws, as it did before.
            unsafe {
                self.gl.bind_buffer(
                    glow::ARRAY_BUFFER,
                    NonZeroU32::new(buffer).map(glow::NativeBuffer),
                );
                set_pointer(location, size as i32, kind, normalized as u8, stride as i32, pointer);
                if on != 0 {
                    self.gl.enable_vertex_attrib_array(location);
                }
            }
        }
    }
}
