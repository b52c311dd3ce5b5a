use super::*;
use glisk::DisplayKind;
use std::os::unix::process::ExitStatusExt;

#[test]
fn a_signal_ends_the_loop_and_finishes_the_film_and_the_next_window_is_unaffected() {
    if !is_child() {
        return drop(passes(&mut child()));
    }
    let folder = tempfile::tempdir().unwrap();
    for name in ["INT", "TERM"] {
        let path = folder.path().join(format!("{name}.apng"));
        let settings = Settings::default().output(&path).frames(u64::MAX);
        let mut window = Window::with_settings("", [32, 32], settings).unwrap();
        run_until(&mut window, |frame| frame.input.frame() == 4);
        signal(name, std::process::id());
        let more = run_out(&mut window).unwrap();
        assert_eq!(u64::from(frames_in_apng(&path)), 5 + more);
    }
}

#[test]
fn a_program_that_ignores_one_signal_is_ended_by_a_later_one() {
    if !is_child() {
        let output = child().output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains("still here"));
        return assert_eq!(output.status.signal(), Some(15));
    }
    let settings = Settings::default().display(DisplayKind::Headless);
    let _window = Window::with_settings("", [32, 32], settings).unwrap();
    signal("TERM", std::process::id());
    std::thread::sleep(Duration::from_millis(1500));
    println!("still here");
    signal("TERM", std::process::id());
    std::thread::sleep(Duration::from_secs(10));
}
