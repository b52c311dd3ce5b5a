use super::*;
use glisk::{DisplayKind, Recorder};
use std::os::unix::process::ExitStatusExt;

const FOLDER: &str = "WINDOW_TEST_FOLDER";

/// Opens a window that records until it is stopped, into the parent test's folder.
fn recording(name: &str) -> Window {
    let path = Path::new(&std::env::var_os(FOLDER).unwrap()).join(name);
    let settings = Settings::default().output(path).frames(Settings::UNLIMITED);
    Window::with_settings("", [32, 32], settings).unwrap()
}

/// Under `nohup`, or in a script's background, a child would inherit an ignored SIGHUP or SIGINT.
fn child_with_default_signals() -> Command {
    let (mut command, plain) = (Command::new("env"), child());
    command.arg("--default-signal=HUP,INT").arg(plain.get_program()).args(plain.get_args());
    command.env(CHILD, "1");
    command
}

#[test]
fn ctrl_c_ends_the_loop_and_finishes_the_film_and_the_next_window_is_unaffected() {
    if !is_child() {
        let folder = tempfile::tempdir().unwrap();
        return drop(passes(child().env(FOLDER, folder.path())));
    }
    for name in ["a.apng", "b.apng"] {
        let mut window = recording(name);
        run_until(&mut window, |frame| frame.input.frame() == 4);
        signal("INT", std::process::id());
        let more = run_to_end(&mut window).unwrap();
        assert_eq!(u64::from(frames_in_apng(window.settings().output.as_ref().unwrap())), 5 + more);
    }
}

#[test]
fn sigterm_finishes_the_film_and_ends_the_process_before_its_next_one() {
    if !is_child() {
        let folder = tempfile::tempdir().unwrap();
        let output = child().env(FOLDER, folder.path()).output().unwrap();
        assert_eq!(output.status.signal(), Some(15));
        assert!(frames_in_apng(&folder.path().join("a.apng")) >= 5);
        return assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
    for name in ["a.apng", "b.apng"] {
        let mut window = recording(name);
        run_until(&mut window, |frame| frame.input.frame() == 4);
        signal("TERM", std::process::id());
        run_to_end(&mut window).unwrap();
    }
}

#[test]
fn sighup_finishes_every_film_of_a_busy_program_and_ends_it() {
    if !is_child() {
        let folder = tempfile::tempdir().unwrap();
        let output = child_with_default_signals().env(FOLDER, folder.path()).output().unwrap();
        assert_eq!(output.status.signal(), Some(1));
        let frames = ["a.apng", "b.apng"].map(|name| frames_in_apng(&folder.path().join(name)));
        return assert_eq!(frames, [4, 1]);
    }
    let mut window = recording("a.apng");
    run_until(&mut window, |frame| frame.input.frame() == 4);
    let other = window.settings().output.as_ref().unwrap().with_file_name("b.apng");
    let mut film = Recorder::create(other, 10).unwrap();
    film.push(&Image::from_fn([8, 8], |_, _| Color::RED)).unwrap();
    signal("HUP", std::process::id());
    std::thread::sleep(Duration::from_secs(20));
}

#[test]
fn an_exit_that_drops_nothing_still_finishes_the_film() {
    if !is_child() {
        let folder = tempfile::tempdir().unwrap();
        let output = child().env(FOLDER, folder.path()).output().unwrap();
        assert_eq!(output.status.code(), Some(3));
        return assert_eq!(frames_in_apng(&folder.path().join("a.apng")), 4);
    }
    let mut window = recording("a.apng");
    run_until(&mut window, |frame| frame.input.frame() == 4);
    std::process::exit(3);
}

#[test]
fn a_program_that_ignores_one_ctrl_c_is_ended_by_a_later_one() {
    if !is_child() {
        let output = child().output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("still here"));
        return assert_eq!(output.status.signal(), Some(2));
    }
    let settings = Settings::default().display(DisplayKind::Headless);
    let _window = Window::with_settings("", [32, 32], settings).unwrap();
    signal("INT", std::process::id());
    std::thread::sleep(Duration::from_millis(1500));
    println!("still here");
    signal("INT", std::process::id());
    std::thread::sleep(Duration::from_secs(10));
}

#[test]
fn ctrl_c_finishes_the_film_of_a_program_with_its_own_loop_and_ends_it() {
    if !is_child() {
        let folder = tempfile::tempdir().unwrap();
        let output = child_with_default_signals().env(FOLDER, folder.path()).output().unwrap();
        assert_eq!(output.status.signal(), Some(2));
        return assert!(frames_in_apng(&folder.path().join("a.apng")) >= 3);
    }
    let mut window = recording("a.apng");
    for step in 0..2000 {
        assert_eq!(window.draw(|frame| frame.input.frame()).unwrap(), step);
        if step == 2 {
            signal("INT", std::process::id());
        }
    }
}
