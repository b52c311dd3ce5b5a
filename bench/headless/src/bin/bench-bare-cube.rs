//! The first frame of `glisk demo cube` in bare EGL and GL: `bench-bare-cube SAMPLES [PICTURE]`.

use bench_headless::Bare;
use bench_scenes::Result;
use glow::HasContext;
use glutin::api::egl::{device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::context::{ContextApi, ContextAttributesBuilder, Version};
use glutin::prelude::*;

/// A view of 60 degrees at 800x480, from 5 units away.
const PROJECTION: &str = "float depth = 5.0 - corner.z;
    gl_Position = vec4(1.73205 * corner.xy * vec2(0.6, 1.0), 1.002 * depth - 0.2002, depth);";
const CORNERS: [([i8; 3], [u8; 3]); 8] = [
    ([-1, -1, -1], [255, 0, 0]),
    ([1, -1, -1], [0, 255, 0]),
    ([1, 1, -1], [0, 0, 255]),
    ([-1, 1, -1], [255, 255, 0]),
    ([-1, -1, 1], [255, 0, 255]),
    ([1, -1, 1], [0, 255, 255]),
    ([1, 1, 1], [255, 255, 255]),
    ([-1, 1, 1], [77, 77, 77]),
];
const FACES: [[usize; 4]; 6] =
    [[0, 1, 2, 3], [4, 5, 6, 7], [0, 4, 7, 3], [1, 5, 6, 2], [3, 2, 6, 7], [0, 1, 5, 4]];

fn main() -> Result<()> {
    let samples = std::env::args().nth(1).ok_or("give the samples for each pixel")?.parse()?;
    let software = |device: &Device| device.extensions().contains("EGL_MESA_device_software");
    let device = Device::query_devices()?.min_by_key(software).ok_or("EGL lists no device")?;
    let format = ConfigTemplateBuilder::new()
        .with_api(Api::OPENGL)
        .with_surface_type(ConfigSurfaceTypes::empty());
    let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
    let attributes = ContextAttributesBuilder::new().with_context_api(api).build(None);
    let vertices = FACES.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]).map(|i| CORNERS[i]);
    let (corners, colors): (Vec<_>, Vec<_>) =
        vertices.map(|(corner, color)| (corner.map(f32::from), color)).unzip();

    // SAFETY: no native handle is passed, the context stays current to the end, and the draw reads
    // only the vertices that were uploaded.
    unsafe {
        let display = Display::with_device(&device, None)?;
        let config = display.find_configs(format.build())?.next().ok_or("no pixel format")?;
        let _context = display.create_context(&config, &attributes)?.make_current_surfaceless()?;
        let gl = glow::Context::from_loader_function_cstr(|name| display.get_proc_address(name));
        let bare = Bare::new(gl, [800, 480], samples, PROJECTION)?;
        bare.upload(&mut None, 0, &colors)?;
        bare.upload(&mut None, 1, &corners)?;
        bare.gl.enable(glow::DEPTH_TEST);
        bare.gl.clear_color(0.12, 0.12, 0.14, 1.0);
        bare.gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        bare.gl.draw_arrays(glow::TRIANGLES, 0, corners.len() as i32);
        bare.finish()?;
        std::env::args_os().nth(2).map_or(Ok(()), |path| bare.save(path.as_ref()))
    }
}
