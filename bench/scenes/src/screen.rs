//! Reads the picture from the X server, which shows what was presented and not merely drawn.

use std::ffi::{c_char, c_int, c_uint, c_ulong, c_void};
use std::{fs::File, io::BufWriter, path::Path, ptr};

use crate::gl::system_function;
use crate::{HEIGHT, Result, WIDTH};

const XLIB: &str = "libX11.so.6";
const Z_PIXMAP: c_int = 2;

type Handle = *mut c_void;
type Measure = unsafe extern "C" fn(Handle, c_int) -> c_int;
type Release = unsafe extern "C" fn(Handle) -> c_int;
type GetImage =
    unsafe extern "C" fn(Handle, c_ulong, c_int, c_int, c_uint, c_uint, c_ulong, c_int) -> Handle;

/// The whole screen as RGB rows, from the top.
#[derive(PartialEq)]
pub(crate) struct Screenshot(Vec<u8>);

impl Screenshot {
    pub fn take() -> Result<Self> {
        // SAFETY: the signatures are those of Xlib.h and Xutil.h. Both handles are checked for null
        // and released after their last use, and every pixel read lies inside the image.
        unsafe {
            let open: unsafe extern "C" fn(*const c_char) -> Handle =
                system_function(XLIB, "XOpenDisplay")?;
            let root: unsafe extern "C" fn(Handle) -> c_ulong =
                system_function(XLIB, "XDefaultRootWindow")?;
            let get_image: GetImage = system_function(XLIB, "XGetImage")?;
            let get_pixel: unsafe extern "C" fn(Handle, c_int, c_int) -> c_ulong =
                system_function(XLIB, "XGetPixel")?;

            let display = open(ptr::null());
            if display.is_null() {
                return Err("cannot open the X display".into());
            }
            let measure = |name| system_function::<Measure>(XLIB, name).map(|f| f(display, 0));
            let (width, height) = (measure("XDisplayWidth")?, measure("XDisplayHeight")?);
            if [width, height, measure("XDefaultDepth")?] != [WIDTH as c_int, HEIGHT as c_int, 24] {
                return Err(format!("the X screen must be {WIDTH}x{HEIGHT}x24").into());
            }
            let image = get_image(display, root(display), 0, 0, WIDTH, HEIGHT, !0, Z_PIXMAP);
            if image.is_null() {
                return Err("cannot read the X screen".into());
            }
            let pixels = (0..width * height).map(|i| get_pixel(image, i % width, i / width));
            let rgb = pixels.flat_map(|pixel| [16, 8, 0].map(|bit| (pixel >> bit) as u8)).collect();
            system_function::<Release>(XLIB, "XDestroyImage")?(image);
            system_function::<Release>(XLIB, "XCloseDisplay")?(display);
            Ok(Self(rgb))
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let mut encoder = png::Encoder::new(BufWriter::new(File::create(path)?), WIDTH, HEIGHT);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&self.0)?;
        Ok(writer.finish()?)
    }
}
