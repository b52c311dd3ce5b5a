use super::*;
use glisk::{DisplayKind, Rotation, StatsMode, Tuning};

fn open(settings: Settings) -> Window {
    Window::with_settings("test", [64, 48], settings.display(DisplayKind::Headless)).unwrap()
}

#[test]
fn the_clock_starts_at_the_set_time_and_steps_evenly_for_the_set_frames() {
    let (mut window, mut seen) =
        (open(Settings::default().time(2.0).fps(128.0).frames(3)), Vec::new());
    assert!(window.frame().is_none());
    while let Some(Frame { input, control, .. }) = window.next_frame().unwrap() {
        seen.push((input.frame(), (input.time() - 2.0) * 128.0, input.dt() * 128.0));
        control.idle(f64::INFINITY);
    }
    assert_eq!(seen, [(0, 0.0, 0.0), (1, 1.0, 1.0), (2, 2.0, 1.0)]);
    assert!(window.next_frame().unwrap().is_none() && window.frame().is_none());
}

#[test]
fn a_frame_cap_makes_frames_wait() {
    let mut window = open(Settings::default().frames(6));
    window.control().set_fps(20);
    run_to_end(&mut window).unwrap();
    let statistics = window.control().statistics();
    assert!(statistics.frames == 6 && statistics.seconds >= 0.25, "{statistics:?}");
    let parts = statistics.cpu_ms.mean + statistics.wait_ms.mean;
    assert!((statistics.frame_ms.mean - parts).abs() < 1e-6);
}

#[test]
fn an_output_implies_headless_and_one_frame_or_five_seconds() {
    let folder = tempfile::tempdir().unwrap();
    let (still, film) = (folder.path().join("a.PNG"), folder.path().join("b.apng"));
    let run =
        |settings| run_to_end(&mut Window::with_settings("", [64, 48], settings).unwrap()).unwrap();
    assert_eq!(run(Settings::default().output(&still)), 1);
    assert_eq!(corners_of_file(&still), ([64, 48], QUARTERS));
    assert_eq!(run(Settings::default().output(&film).fps(4.0)), 20);
    assert_eq!(frames_in_apng(&film), 20);
}

#[test]
fn a_headless_output_is_rotated_as_a_screen_would_show_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("rotated.png");
    for (rotation, size, order) in [
        (Rotation::Clockwise90, [48.0, 64.0], [2, 0, 3, 1]),
        (Rotation::Clockwise180, [64.0, 48.0], [3, 2, 1, 0]),
        (Rotation::Clockwise270, [48.0, 64.0], [1, 3, 0, 2]),
    ] {
        let mut window = open(Settings::default().rotate(rotation).output(&path));
        run_to_end(&mut window).unwrap();
        assert_eq!(window.input().size().to_array(), size);
        assert_eq!(corners_of_file(&path), ([64, 48], order.map(|index| QUARTERS[index])));
    }
}

#[test]
fn breaking_out_keeps_a_drawn_frame_and_drops_an_empty_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("film.apng");
    for (empty_frame_follows, quits) in [(false, false), (true, false), (false, true)] {
        let mut window = open(Settings::default().output(&path));
        run_until(&mut window, |frame| frame.input.frame() == 2);
        if quits {
            window.frame().unwrap().control.quit();
        }
        if empty_frame_follows || quits {
            assert_eq!(window.next_frame().unwrap().is_none(), quits);
        }
        drop(window);
        assert_eq!(frames_in_apng(&path), 3);
        std::fs::remove_file(&path).unwrap();
    }
}

#[test]
fn a_window_that_shows_no_frame_leaves_an_earlier_file_alone() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["old.png", "old.gif"] {
        let path = folder.path().join(name);
        std::fs::write(&path, "earlier").unwrap();
        drop(open(Settings::default().output(&path)));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "earlier");
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn an_output_that_cannot_be_written_is_refused_before_any_drawing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("file"), "").unwrap();
    for name in ["picture.tiff", "file/picture.png", "file/film.gif"] {
        let settings = Settings::default().output(folder.path().join(name));
        let message = Window::with_settings("", [8, 8], settings).unwrap_err().to_string();
        assert!(message.contains(name), "{message}");
    }
    assert!(Window::open("", [0, 480]).unwrap_err().to_string().contains("0x480"));
}

#[test]
fn a_bad_argument_comes_back_from_the_next_frame_and_the_loop_can_go_on() {
    let mut window = open(Settings::default());
    let Frame { canvas, .. } = window.next_frame().unwrap().unwrap();
    canvas.points(&[[1.0, 1.0], [2.0, 2.0]]).colors(&[Color::RED]);
    assert!(window.next_frame().err().unwrap().to_string().contains("colors"));
    window.next_frame().unwrap().unwrap().control.set_fps(-1);
    assert!(window.next_frame().err().unwrap().to_string().contains("fps"));
    run_until(&mut window, |frame| frame.input.frame() == 3);
}

#[test]
fn screenshots_show_the_frame_with_its_overlay_or_black_when_blank() {
    let folder = tempfile::tempdir().unwrap();
    let settings = Settings::default().size([640, 480]).stats(StatsMode::Overlay);
    let (mut window, path) = (open(settings), folder.path().join("shot.png"));
    let mut shoot = |change: fn(&mut glisk::Control)| {
        run_until(&mut window, |frame| {
            // The overlay ignores whatever state the program left behind.
            frame.canvas.translate([500, 500]).clip([0, 0, 1, 1]);
            change(frame.control);
            frame.control.screenshot(&path);
            true
        });
        run_until(&mut window, |_| true);
        Image::load(&path).unwrap().pixel(10, 16)
    };
    assert!(shoot(|_| {}).r < 100);
    assert_eq!(shoot(|control| control.set_overlay(false)), Color::RED);
    assert_eq!(shoot(|control| control.set_blank(true)), Color::BLACK);
    assert_eq!(shoot(|control| control.set_blank(false)), Color::RED);
}

#[test]
#[cfg_attr(windows, ignore = "needs OpenGL ES")]
fn variables_override_the_program_and_flags_override_variables() {
    if !is_child() {
        let variables = [
            ("GLISK_FRAMES", "4"),
            ("GLISK_SIZE", "bad"),
            ("GLISK_STATS", "1"),
            ("GLISK_GL", "es2"),
        ];
        let printed = passes(child().envs(variables).env("GLISK_TIME", ""));
        return assert!(printed.contains("fps") && printed.contains("draw calls"), "{printed}");
    }
    assert!(Settings::from_env().unwrap_err().to_string().starts_with("GLISK_SIZE: expected"));
    Settings::set_variable("size", "20x10").unwrap();
    let mut window = open(Settings::default().frames(9).time(3.0).gl(glisk::GlLevel::Gl3));
    assert_eq!(run_to_end(&mut window).unwrap(), 4);
    assert_eq!((window.control().info().size, window.settings().time), ([20, 10], 3.0));
    assert_eq!(window.control().info().gl.level, glisk::GlLevel::Es2);
}

#[test]
fn the_tuning_variable_reaches_windows_and_offscreens() {
    if !is_child() {
        return drop(passes(child().env("GLISK_TUNING", "gpu")));
    }
    // Tuned for software, these take four draw calls.
    let points = vec![[4.0f32, 4.0]; 10_000];
    let mut canvas = Offscreen::new([8, 8]).unwrap();
    canvas.points(&points).radius(1);
    canvas.flush().unwrap();
    assert_eq!(canvas.take_counts().draw_calls, 1);
    let mut window = open(Settings::default().frames(2).tuning(glisk::Tuning::Software));
    while let Some(frame) = window.next_frame().unwrap() {
        frame.canvas.points(&points).radius(1);
    }
    assert_eq!(window.control().last_frame().draw_calls, 1);
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_error_says_what_was_tried() {
    if !is_child() {
        return drop(passes(&mut child()));
    }
    let open = |settings| Window::with_settings("", [8, 8], settings).unwrap_err().to_string();
    assert!(open(Settings::default().device("/dev/null")).contains("/dev/null is not a card"));
    let fbdev = Settings::default().display(DisplayKind::Fbdev).device("/dev/null");
    assert!(open(fbdev).contains("/dev/null is not a framebuffer"));
    // On a machine with a screen of its own, this would take it over.
    if !Path::new("/dev/dri").exists() && !Path::new("/dev/fb0").exists() {
        let message = open(Settings::default());
        assert!(["window:", "kms:", "fbdev:", "GLISK_OUTPUT"].iter().all(|p| message.contains(p)));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_gl_driver_the_error_names_the_packages() {
    if !is_child() {
        return drop(passes(child().env("__EGL_VENDOR_LIBRARY_FILENAMES", "")));
    }
    let error =
        Window::with_settings("", [8, 8], Settings::default().display(DisplayKind::Headless));
    assert!(error.unwrap_err().to_string().contains("apt install libegl1 libgl1-mesa-dri"));
}

#[test]
fn a_steady_frame_makes_no_gl_object_and_allocates_nothing() {
    let mut window = open(Settings::default());
    run_until(&mut window, |frame| frame.input.frame() == 10);
    let heap = allocation_counter::measure(|| {
        run_until(&mut window, |frame| {
            frame.control.set_title("test");
            frame.input.frame() == 30
        });
    });
    let last = window.control().last_frame();
    assert_eq!((heap.count_total, last.objects_created, last.uniform_lookups), (0, 0, 0));
    assert!(last.draw_calls > 0 && last.bytes_uploaded > 0, "{last:?}");
}

#[test]
fn an_error_in_a_rerun_leaves_the_earlier_output() {
    let folder = tempfile::tempdir().unwrap();
    for extension in ["apng", "png"] {
        let path = folder.path().join("a").with_extension(extension);
        let run = |bad_frame: u64| -> glisk::Result<()> {
            let settings = Settings::default().output(&path).frames(5);
            let mut window = Window::with_settings("", [32, 32], settings)?;
            while let Some(Frame { canvas, input, .. }) = window.next_frame()? {
                canvas.circle([input.frame(), 9], 5, Color::RED);
                if input.frame() == bad_frame {
                    canvas.lines(&[[0, 0]], &[]);
                }
            }
            Ok(())
        };
        run(9).unwrap();
        let whole = std::fs::read(&path).unwrap();
        assert!(run(1).is_err());
        assert!(std::fs::read(&path).unwrap() == whole);
        let partial = path.with_extension(format!("partial.{extension}"));
        assert!(std::fs::read(partial).unwrap() != whole);
    }
}

#[test]
fn a_film_has_each_frame_in_order_whether_or_not_it_is_read_at_once() {
    for tuning in [Tuning::Gpu, Tuning::Software] {
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let mut window = open(Settings::default().tuning(tuning).output(path("%d.png")).frames(7));
        let top = |frame: u64| Color::rgb(frame as u8 * 30, 0, 0);
        while let Some(Frame { canvas, input, control }) = window.next_frame().unwrap() {
            canvas.clear(Color::BLUE.alpha(0.2));
            canvas.rect([0, 0, 64, 10], top(input.frame()));
            if input.frame() == 3 {
                control.screenshot(path("shot.png"));
            }
        }
        for (name, frame) in (0..7).map(|it| (it.to_string(), it)).chain([("shot".into(), 3)]) {
            let image = Image::load(path(&format!("{name}.png"))).unwrap();
            let found = [image.pixel(63, 9), image.pixel(0, 10)];
            assert_eq!(found, [top(frame), Color::BLUE.alpha(0.2)], "{tuning:?} {name}");
        }
    }
}
