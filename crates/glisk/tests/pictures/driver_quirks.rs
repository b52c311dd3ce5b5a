//! Emulates the quirks of other drivers, by intercepting the renderer's GL calls.
#![allow(unsafe_code)]

use crate::support::*;
use glisk::GlLevel;
use glisk::prelude::*;
use glisk_display::{Context, Headless};
use glisk_gl::{Framebuffer, Output, Renderer};
use glow::HasContext;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{CStr, c_char, c_void};

const SIZE: [u32; 2] = [192, 64];

/// The emulated driver's quirks, and a log of the calls that it intercepted.
#[derive(Default)]
struct Quirks {
    /// Text replacements applied to every shader's source.
    edits: Vec<(&'static str, &'static str)>,
    /// The framebuffer that is bound in place of framebuffer 0, the window's.
    window: u32,
    no_high_precision: bool,
    /// Makes blending leave every pixel unchanged, which is the worst that rounding could do.
    inert_blending: bool,
    calls: Vec<String>,
    real: HashMap<&'static str, *const c_void>,
}

thread_local!(static QUIRKS: RefCell<Quirks> = RefCell::default());

/// Defines wrappers for GL functions, and a loader that returns them. `$real` is the driver's own
/// function.
macro_rules! wrappers {
    ($($name:ident($($argument:ident: $type:ty),*) |$quirks:ident, $real:ident| $body:block)*) => {
        fn load(context: &Context, name: &CStr) -> *const c_void {
            let address = context.proc_address(name);
            $(if name.to_str() == Ok(stringify!($name)) {
                extern "system" fn wrapper($($argument: $type),*) {
                    QUIRKS.with_borrow_mut(|$quirks| {
                        // SAFETY: this is the function's type, and its caller's promises are passed on.
                        unsafe {
                            let $real: unsafe extern "system" fn($($type),*) =
                                std::mem::transmute($quirks.real[stringify!($name)]);
                            $body
                        }
                    })
                }
                QUIRKS.with_borrow_mut(|quirks| quirks.real.insert(stringify!($name), address));
                return wrapper as *const c_void;
            })*
            address
        }
    };
}

wrappers! {
    glShaderSource(shader: u32, count: i32, texts: *const *const c_char, lengths: *const i32)
    |quirks, real| {
        let bytes = std::slice::from_raw_parts((*texts).cast(), *lengths as usize);
        let source = String::from_utf8_lossy(bytes).into_owned();
        let source =
            quirks.edits.iter().fold(source, |source, (old, new)| source.replace(old, new));
        real(shader, count, &source.as_ptr().cast(), &(source.len() as i32))
    }
    glBindFramebuffer(binding: u32, name: u32) |quirks, real| {
        real(binding, if name == 0 { quirks.window } else { name })
    }
    glGetShaderPrecisionFormat(stage: u32, kind: u32, range: *mut [i32; 2], bits: *mut i32)
    |quirks, real| {
        real(stage, kind, range, bits);
        if quirks.no_high_precision && (stage, kind) == (glow::FRAGMENT_SHADER, glow::HIGH_FLOAT) {
            (*range, *bits) = ([0; 2], 0);
        }
    }
    glBlendFunc(new: u32, old: u32) |quirks, real| {
        if quirks.inert_blending { real(glow::ZERO, glow::ONE) } else { real(new, old) }
    }
    glBlendFuncSeparate(a: u32, b: u32, c: u32, d: u32) |quirks, real| {
        if quirks.inert_blending { real(0, glow::ONE, 0, glow::ONE) } else { real(a, b, c, d) }
    }
    glInvalidateFramebuffer(binding: u32, count: i32, attachments: *const u32) |quirks, real| {
        quirks.calls.push(format!("invalidate {:x}", *attachments));
        real(binding, count, attachments)
    }
    glBlitFramebuffer(a: i32, b: i32, c: i32, d: i32, e: i32, f: i32, g: i32, h: i32, mask: u32, filter: u32)
    |quirks, real| {
        quirks.calls.push("blit".into());
        real(a, b, c, d, e, f, g, h, mask, filter)
    }
}

struct Driver {
    renderer: Renderer,
    context: Context,
}

impl Driver {
    fn new(level: GlLevel, quirks: Quirks) -> glisk::Result<Self> {
        QUIRKS.set(quirks);
        let context = Headless::context(Some(level))?;
        let tuning = Settings::from_env()?.tuning;
        // SAFETY: the context is current, and `render` makes it so again.
        let renderer = unsafe { Renderer::new(|name| load(&context, name), level, tuning) }?;
        Ok(Self { renderer, context })
    }

    fn render(&mut self, output: Output, draw: impl FnOnce(&mut Canvas)) {
        let mut canvas = Canvas::new(SIZE.map(f64::from), 1.0);
        draw(&mut canvas);
        self.context.make_current().unwrap();
        self.renderer.render(canvas.finish(), Output { smooth: true, ..output }).unwrap();
    }

    fn picture(&mut self, draw: impl FnOnce(&mut Canvas)) -> Image {
        self.render(Output::default(), draw);
        let mut image = Image::default();
        self.renderer.read_pixels(&mut image).unwrap();
        image
    }

    /// Renders `draw` into framebuffer 0, and returns the picture.
    fn window_picture(&mut self, draw: impl FnOnce(&mut Canvas)) -> Image {
        let ([width, height], mut rgba) = (SIZE.map(|side| side as i32), vec![0; 192 * 64 * 4]);
        // SAFETY: the context is current, and the slice holds the whole framebuffer.
        unsafe {
            let gl =
                glow::Context::from_loader_function_cstr(|name| self.context.proc_address(name));
            let window = gl.create_framebuffer().unwrap();
            QUIRKS.with_borrow_mut(|quirks| quirks.window = window.0.get());
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(window));
            for (format, place) in [
                (glow::RGBA8, glow::COLOR_ATTACHMENT0),
                (glow::DEPTH_COMPONENT24, glow::DEPTH_ATTACHMENT),
            ] {
                let buffer = gl.create_renderbuffer().ok();
                gl.bind_renderbuffer(glow::RENDERBUFFER, buffer);
                gl.renderbuffer_storage(glow::RENDERBUFFER, format, width, height);
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, place, glow::RENDERBUFFER, buffer);
            }
            self.render(
                Output { framebuffer: Some(Framebuffer::WINDOW), ..Output::default() },
                draw,
            );
            let pixels = glow::PixelPackData::Slice(Some(&mut rgba));
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
        }
        let upside_down = Image::new(SIZE, rgba).unwrap();
        Image::from_fn(SIZE, |x, y| upside_down.pixel(x, SIZE[1] - 1 - y))
    }
}

/// Draws the 2D content that depends on `gl_FragCoord` and needs no intermediate render target.
fn draw_2d_content(canvas: &mut Canvas) {
    crate::transforms::draw_2d_sample(canvas);
    canvas.line([70.0, 2.5], [120.0, 2.5], Color::WHITE);
    canvas.scope().rotate(0.1).clip([70, 0, 50, 24]).clear(Color::TEAL);
    let own = "vec4 effect(vec2 uv) { return vec4(fract(gl_FragCoord.xy / 4.0), 0.0, 1.0); }";
    canvas.effect(&Shader::effect(own), [64, 40, 64, 24]);
    canvas.points(&[[140, 20], [160, 40]]).radius(6);
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn a_pi_3s_integer_frag_coord_moves_nothing() {
    let draw = |canvas: &mut Canvas| {
        let layer = Layer::new();
        draw_2d_content(&mut canvas.layer(&layer));
        canvas.layer(&layer).fade(0.2);
        canvas.image(&layer, canvas.area());
        let mut scene = canvas.scene(Camera::default().viewport([128, 0, 64, 64]));
        scene.cube([0.6, 0.0, 0.0], 1);
        scene.sphere([-0.8, 0.0, 0.0], 0.6);
    };
    let edits = vec![
        ("gl_FragCoord", "floor(gl_FragCoord)"),
        (
            "#define floor(gl_FragCoord) (floor(gl_FragCoord)",
            "#define gl_FragCoord (floor(gl_FragCoord)",
        ),
        ("fract(floor(gl_FragCoord).xy / 4.0)", "fract(gl_FragCoord.xy / 4.0)"),
    ];
    let mut vc4 = Driver::new(GlLevel::Es2, Quirks { edits, ..Default::default() }).unwrap();
    assert_alike("vc4", &vc4.picture(draw), &picture(GlLevel::Es2, SIZE, draw), 1, 0);

    // In a window, Mesa computes y as the height minus the integer row, which rounds it up.
    let edits = vec![("gl_FragCoord", "floor(gl_FragCoord)")];
    let mut vc4 = Driver::new(GlLevel::Es2, Quirks { edits, ..Default::default() }).unwrap();
    vc4.picture(|_| {});
    QUIRKS.with_borrow_mut(|quirks| {
        quirks.edits = vec![
            ("gl_FragCoord.xy *", "(floor(gl_FragCoord.xy) + vec2(0.0, 1.0)) *"),
            ("(gl_FragCoord +", "(floor(gl_FragCoord) + vec4(0.0, 1.0, 0.0, 0.0) +"),
        ]
    });
    let window = vc4.window_picture(draw_2d_content);
    assert_alike("vc4 window", &window, &picture(GlLevel::Es2, SIZE, draw_2d_content), 1, 0);
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn nan_keeps_its_colour_where_shaders_take_it_for_a_large_number() {
    let edits = vec![(
        "attribute float a_value;",
        "attribute float a_value;\n#define a_value (a_value < 0.0 ? a_value : a_value < 1e38 ? a_value : 1e38)\n",
    )];
    let mut vc4 = Driver::new(GlLevel::Es2, Quirks { edits, ..Default::default() }).unwrap();
    let values = [f32::NAN, f32::NEG_INFINITY, f32::INFINITY];
    for scale in
        [ColorScale::new(Colormap::Gray, 1..=2), ColorScale::new(Colormap::Gray, 1..=2).log()]
    {
        let image = vc4.picture(|canvas| {
            canvas.points(&[[10, 10], [30, 10], [50, 10]]).radius(5).color_by(&values, &scale);
            for (x, value) in [10, 30, 50].into_iter().zip(values) {
                let corners = [[x - 9, 30, 0], [x + 9, 30, 0], [x, 60, 0]];
                let mesh = MeshData::new(&corners).values(&[value; 3]).build().unwrap();
                canvas.mesh(&mesh).color_by(&scale);
            }
        });
        let lowest = if scale.log { Color::MAGENTA } else { Color::BLACK };
        for y in [10, 35] {
            assert_eq!(
                [10, 30, 50].map(|x| image.pixel(x, y)),
                [Color::MAGENTA, lowest, Color::WHITE]
            );
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn a_driver_without_high_precision_is_refused_at_the_start() {
    let mali = Driver::new(GlLevel::Es2, Quirks { no_high_precision: true, ..Default::default() });
    assert!(mali.err().unwrap().to_string().contains("no high precision"));
}

#[test]
fn fading_follows_its_formula_whatever_blending_does() {
    for level in crate::support::LEVELS {
        let quirks = Quirks { inert_blending: true, ..Default::default() };
        let mut driver = Driver::new(level, quirks).unwrap();
        let mut expected = [255u8, 100, 10, 255];
        driver.render(Output::default(), |canvas| canvas.clear(expected.into()));
        for _ in 0..60 {
            driver.render(Output { keep: true, ..Output::default() }, |canvas| canvas.fade(0.0612));
            expected = expected.map(|step| ((f64::from(step) * 0.9388).round() - 1.0) as u8);
            let mut image = Image::default();
            driver.renderer.read_pixels(&mut image).unwrap();
            assert_eq!(image.pixel(5, 5).a, expected[3], "{level:?}");
        }
        assert_eq!(expected, [0; 4]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn a_tiled_gpu_is_told_not_to_store_samples() {
    let mut v3d = Driver::new(GlLevel::Es3, Quirks::default()).unwrap();
    let image = v3d.picture(|canvas| _ = canvas.scene(Camera::default()).cube([0, 0, 0], 1));
    let [depth, color] = [glow::DEPTH_ATTACHMENT, glow::COLOR_ATTACHMENT0]
        .map(|name| format!("invalidate {name:x}"));
    assert_eq!(QUIRKS.take().calls, [depth, "blit".into(), color]);
    assert!(covered_area(&image) > 100.0);
}
