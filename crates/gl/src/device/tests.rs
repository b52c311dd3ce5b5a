//! Creates each kind of texture and target on a real context, and reads it back through a shader.
//!
//! Every GL level must be available, unless `GLISK_TEST_LEVELS` lists fewer, as in `es3,es2`.

use super::*;
use glisk_display::Headless;

/// Runs `test` at each GL level, on a device that is made from a ready `glow::Context`.
pub fn at_every_level(mut test: impl FnMut(&mut Device)) {
    let listed = std::env::var("GLISK_TEST_LEVELS").ok();
    let is_listed =
        |level: &GlLevel| listed.as_ref().is_none_or(|list| list.contains(level.name()));
    let levels = Vec::from_iter(GlLevel::ALL.into_iter().filter(is_listed));
    assert!(!levels.is_empty(), "GLISK_TEST_LEVELS names no level");
    for level in levels {
        let context = Headless::context(Some(level)).unwrap();
        // SAFETY: the context is current until the next one is made.
        let mut device = unsafe {
            let gl = glow::Context::from_loader_function_cstr(|name| context.proc_address(name));
            Device::new(gl, level, Tuning::Auto).unwrap()
        };
        device.begin_frame();
        test(&mut device);
        device.check_errors().unwrap();
    }
}

/// Fills the bound target at a depth of 0.25. `fragment` is GLSL ES 3.00, or on ES 2.0 1.00, with
/// `OUT` as its first output. Its `u_texture` is `texture`.
fn fill(device: &mut Device, fragment: &str, texture: Option<&GpuTexture>) {
    let modern = ("in", "layout(location = 0) out vec4 OUT;");
    let (version, (input, output)) = match device.info.level {
        GlLevel::Gl3 => ("330 core", modern),
        GlLevel::Es3 => ("300 es", modern),
        GlLevel::Es2 => {
            ("100", ("attribute", "#define OUT gl_FragColor\n#define texture texture2D"))
        }
    };
    let source = ProgramSource {
        vertex: format!(
            "#version {version}\n{input} vec2 xy; void main() {{ gl_Position = vec4(xy, -0.5, 1.0); }}"
        ),
        fragment: format!("#version {version}\nprecision highp float;\n{output}\n{fragment}"),
    };
    let interface = ProgramInterface {
        attributes: &[(0, "xy")],
        uniforms: &["u_texture"],
        ..Default::default()
    };
    let program = device.create_program(&source, interface).unwrap();
    device.use_program(program);
    if let Some(texture) = texture {
        device.set_texture(UniformSlot(0), texture, GpuTexture::NEAREST);
    }
    device.set_scissor(PixelRect { x: 0, y: 0, width: 1, height: 1 });
    device.clear(None, true);
    let depth = Depth::TestAndWrite;
    device.set_pipeline(PipelineState { depth, ..PipelineState::for_2d(Blending::Replace) });
    let corners = [[-1.0f32, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]];
    device.draw_quad(&corners, &[Attribute::new(0, 2, Component::Float, 0)]);
}

/// The bytes of the GLSL `expression`, in which `u_texture` is a `sampler` of `texture`.
fn evaluate(device: &mut Device, sampler: &str, texture: &GpuTexture, expression: &str) -> [u8; 4] {
    device.create_target(TargetDescriptor::default()).unwrap();
    let shader =
        format!("uniform highp {sampler} u_texture; void main() {{ OUT = {expression}; }}");
    fill(device, &shader, Some(texture));
    let mut pixel = [0; 4];
    device.read_rows(1, 0, &mut pixel);
    pixel
}

const TEXEL: &str = "texture(u_texture, vec2(0.5))";

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains("does not support") && message.contains(words), "{message}");
}

#[test]
fn the_default_texture_and_target_work() {
    at_every_level(|device| {
        let mut texture = device.create_texture(TextureDescriptor::default()).unwrap();
        device.write_texture(&mut texture, 0, &[10, 20, 30, 40]);
        assert_eq!(evaluate(device, "sampler2D", &texture, TEXEL), [10, 20, 30, 40]);
    });
}

#[test]
fn a_float_target_keeps_values_outside_0_to_1() {
    at_every_level(|device| {
        let Capabilities { half_float_targets, float_targets, .. } = device.capabilities;
        for (colors, supported) in
            [(&[Format::Rgba16Float], half_float_targets), (&[Format::Rgba32Float], float_targets)]
        {
            let target = device.create_target(TargetDescriptor { colors, ..Default::default() });
            if !supported {
                assert_refused(target, "Float colour attachments");
                continue;
            }
            fill(device, "void main() { OUT = vec4(200.0, -7.0, 3.0, 90.0); }", None);
            let scaled = format!("{TEXEL} * vec4(1.0, -1.0, 1.0, 1.0) / 255.0");
            let pixel = evaluate(device, "sampler2D", &target.unwrap().colors[0], &scaled);
            assert_eq!(pixel, [200, 7, 3, 90]);
        }
    });
}

#[test]
fn depth_can_be_sampled_with_or_without_colour() {
    at_every_level(|device| {
        let descriptor = TargetDescriptor { depth: DepthBuffer::Texture, ..Default::default() };
        for colors in [&[][..], &[Format::Rgba8]] {
            let target = device.create_target(TargetDescriptor { colors, ..descriptor }).unwrap();
            fill(device, "void main() { OUT = vec4(1.0); }", None);
            assert_eq!(evaluate(device, "sampler2D", &target.depth.unwrap(), TEXEL)[0], 64);
        }
        device.capabilities.depth_textures = false;
        assert_refused(device.create_target(descriptor), "Depth textures");
    });
}

#[test]
fn each_colour_attachment_gets_its_own_output() {
    at_every_level(|device| {
        let colors = &[Format::Rgba8, Format::Rgba8];
        let target = device.create_target(TargetDescriptor { colors, ..Default::default() });
        if device.info.level == GlLevel::Es2 {
            return assert_refused(target, "2 colour attachments; the limit is 1");
        }
        let shader = "layout(location = 1) out vec4 second;
            void main() { OUT = vec4(0.2); second = vec4(0.8); }";
        fill(device, shader, None);
        for (texture, expected) in target.unwrap().colors.iter().zip([51, 204]) {
            assert_eq!(evaluate(device, "sampler2D", texture, TEXEL), [expected; 4]);
        }
    });
}

#[test]
fn a_3d_texture_is_stored_by_rows_and_then_slices() {
    at_every_level(|device| {
        let descriptor = TextureDescriptor::new([2, 2], Format::R8);
        let texture = device.create_texture(TextureDescriptor {
            slices: 3,
            kind: TextureKind::D3,
            ..descriptor
        });
        if device.info.level == GlLevel::Es2 {
            return assert_refused(texture, "3D textures");
        }
        let mut texture = texture.unwrap();
        device.write_texture(&mut texture, 0, &Vec::from_iter(0..12));
        for (uvw, expected) in [("0.75, 0.25, 0.5", 5), ("0.25, 0.75, 1.2", 10)] {
            let texel = format!("texture(u_texture, vec3({uvw}))");
            assert_eq!(evaluate(device, "sampler3D", &texture, &texel)[0], expected);
        }
    });
}

#[test]
fn a_refused_descriptor_creates_nothing() {
    at_every_level(|device| {
        let (before, limit) = (device.counts, device.limits.texture_size);
        for size in [[0, 1], [1, limit + 1]] {
            let words = format!("{limit}x{limit}");
            assert_refused(device.create_texture(TextureDescriptor::new(size, Format::R8)), &words);
            assert_refused(device.create_target(TargetDescriptor::with_size(size)), &words);
        }
        if device.info.level == GlLevel::Es2 {
            let float = TextureDescriptor::new([1, 1], Format::R32Float);
            assert_refused(device.create_texture(float), "R32Float textures");
            let multisampling = Multisampling::Renderbuffers;
            let multisampled = TargetDescriptor { multisampling, ..Default::default() };
            assert_refused(device.create_target(multisampled), "multisampling");
        }
        assert_eq!(device.counts, before);
    });
}

#[test]
fn a_tuning_changes_strategies_and_keeps_the_workarounds_for_faults() {
    let driver = |renderer: &str, software| GlInfo {
        renderer: renderer.into(),
        version: "4.5 Mesa 22.3".into(),
        vendor: String::new(),
        level: GlLevel::Gl3,
        software,
        max_texture_size: 4096,
    };
    let tunings = [Tuning::Auto, Tuning::Gpu, Tuning::Software];
    let llvmpipe = tunings.map(|tuning| Workarounds::new(&driver("llvmpipe", true), tuning));
    assert_eq!(llvmpipe.map(|it| it.cull_triangles_on_cpu), [true, false, true]);
    assert!(llvmpipe.iter().all(|it| it.timer_misses_work && it.queues_unbounded_work));
    let gpu = tunings.map(|tuning| Workarounds::new(&driver("V3D 4.2", false), tuning));
    assert_eq!(gpu.map(|it| it.trace_small_cubes), [false, false, true]);
    assert!(gpu.iter().all(|it| !it.cull_triangles_on_cpu && !it.multisampling_is_slow));
}
