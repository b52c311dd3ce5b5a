//! The checks behind `glisk doctor`: what works on this machine, and how to fix what does not.

#[cfg(target_os = "linux")]
mod linux;
mod report;

pub use report::Finding;

use crate::advice;
use crate::headless::Headless;
use glisk_core::{GlLevel, is_software_renderer};
use report::Report;

const NO_DISPLAY_ADVICE: &str = "To watch in a browser, use --display web or GLISK_DISPLAY=web. \
    For a picture or a film, use -o FILE or GLISK_OUTPUT=FILE. For a window, run from a desktop \
    session, or connect a screen (in a container, pass in /dev/dri).";

/// Reports the GL driver, displays, modes and input devices, grouped by topic. It changes nothing
/// on any screen.
pub fn diagnose() -> Vec<Finding> {
    let mut report = Report::default();
    report.add("System", Ok(format!("{} on {}", std::env::consts::OS, std::env::consts::ARCH)));
    #[cfg(target_os = "linux")]
    advice::board().into_iter().for_each(|board| report.add("System", Ok(board)));
    let has_gl = check_opengl(&mut report);
    #[cfg(feature = "desktop")]
    {
        let (finding, running) = crate::desktop::describe();
        report.add("Desktop", finding);
        report.has_display |= running;
    }
    #[cfg(target_os = "linux")]
    linux::check_devices(&mut report);
    if !report.has_display {
        let consequence = if has_gl { ", but drawing works without one" } else { "" };
        report
            .add("Display", Err(format!("there is no display{consequence}. {NO_DISPLAY_ADVICE}")));
    }
    report.findings
}

/// Reports the GL driver, and returns whether one works.
fn check_opengl(report: &mut Report) -> bool {
    match Headless::context(None).and_then(|context| context.renderer()) {
        Err(error) => {
            report.add("OpenGL", Err(error.to_string()));
            false
        }
        Ok(renderer) => {
            let levels = GlLevel::ALL.into_iter().filter(|&l| Headless::context(Some(l)).is_ok());
            let levels: Vec<_> = levels.map(GlLevel::name).collect();
            report.add("OpenGL", Ok(format!("{renderer}, at levels {}", levels.join(", "))));
            if is_software_renderer(&renderer) {
                let normal = || "this is a software renderer, which draws on the CPU".into();
                report.add("OpenGL", software_warning().map_or_else(|| Ok(normal()), Err));
            }
            true
        }
    }
}

/// Returns a warning, with the fix, for a program that finds itself on a software renderer. Returns
/// `None` if software rendering is expected on this machine.
pub fn software_warning() -> Option<String> {
    advice::software_rendering_fix()
        .map(|fix| format!("a software renderer is drawing, not the GPU: {fix}"))
}
