//! A survey of what works on this machine, with the cure for what does not.

use crate::{Headless, advice};
use glisk_paint::{GlLevel, is_software_renderer};

const GET_A_DISPLAY: &str = "For a window, run from a desktop session, log in with `ssh -X`, \
    or connect a screen (in a container, pass in /dev/dri). For a picture or a film with no \
    display, use -o FILE or GLISK_OUTPUT=FILE.";

/// One thing that [`diagnose`] found.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Its heading: `System`, `OpenGL`, `Desktop`, `KMS`, `Framebuffers`, `Input` or `Display`.
    pub topic: &'static str,
    /// What was found, with the cure if it is a problem.
    pub text: String,
    /// Whether it stands in the way of something.
    pub problem: bool,
}

#[derive(Default)]
struct Report {
    findings: Vec<Finding>,
    has_display: bool,
}

impl Report {
    fn add(&mut self, topic: &'static str, finding: Result<String, String>) {
        let problem = finding.is_err();
        self.findings.push(Finding { topic, text: finding.unwrap_or_else(|text| text), problem });
    }
}

/// Lists the GL driver, displays, modes and input devices, by topic. It changes no screen.
pub fn diagnose() -> Vec<Finding> {
    let mut report = Report::default();
    report.add("System", Ok(format!("{} on {}", std::env::consts::OS, std::env::consts::ARCH)));
    #[cfg(target_os = "linux")]
    advice::board().into_iter().for_each(|board| report.add("System", Ok(board)));
    let draws = opengl(&mut report);
    #[cfg(feature = "desktop")]
    {
        let (finding, running) = crate::desktop::describe();
        report.add("Desktop", finding);
        report.has_display |= running;
    }
    #[cfg(target_os = "linux")]
    linux::survey(&mut report);
    if !report.has_display {
        let so = if draws { ", so only headless drawing works" } else { "" };
        report.add("Display", Err(format!("there is no display{so}. {GET_A_DISPLAY}")));
    }
    report.findings
}

/// Returns whether there is a driver.
fn opengl(report: &mut Report) -> bool {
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

/// What to tell someone whose frames come from a software renderer, if their machine should have
/// had a GPU for them.
pub fn software_warning() -> Option<String> {
    advice::unused_gpu().map(|cure| format!("a software renderer is drawing, not the GPU: {cure}"))
}

#[cfg(target_os = "linux")]
mod linux {
    use super::Report;
    use crate::advice;
    use crate::direct::{
        fbdev::Framebuffer,
        input,
        kms::{Card, GBM_LIBRARY, card, mode},
        numbered,
    };
    use drm::control::connector;

    pub fn survey(report: &mut Report) {
        cards(report);
        let framebuffers = numbered("/dev", "fb").into_iter().map(|path| {
            let Framebuffer { driver, size: [width, height], format, .. } =
                Framebuffer::open(&path)?.check_visible()?;
            let bits = 8 * format.bytes;
            Ok(format!("{} ({driver}): {width}x{height}, {bits} bits a pixel", path.display()))
        });
        let framebuffers: Vec<_> = framebuffers.collect();
        report.has_display |= framebuffers.iter().any(Result::is_ok);
        add_all(report, "Framebuffers", framebuffers.into_iter());

        // A desktop passes input on, and its users need no rights to the devices.
        let on_desktop =
            ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|v| std::env::var_os(v).is_some());
        let mut refused = false;
        let devices =
            numbered(input::FOLDER, "event").into_iter().filter_map(
                |path| match input::Device::open(&path) {
                    Ok(device) => Some(Ok(format!("{}: {}", path.display(), device?.describe()))),
                    Err(_) if std::mem::replace(&mut refused, true) => None,
                    Err(cause) if on_desktop => Some(Ok(format!("without the desktop: {cause}"))),
                    Err(cause) => Some(Err(cause)),
                },
            );
        add_all(report, "Input", devices);
        if let Some(names) = input::Names::of_system().filter(|_| !on_desktop) {
            let found = format!("keyboard layout {:?}", names.layout);
            report.add("Input", input::Layout::load(&names).map(|_| found));
        }
    }

    fn add_all(
        report: &mut Report,
        topic: &'static str,
        findings: impl Iterator<Item = Result<String, String>>,
    ) {
        let before = report.findings.len();
        findings.for_each(|finding| report.add(topic, finding));
        if report.findings.len() == before {
            report.add(topic, Ok("none".into()));
        }
    }

    fn cards(report: &mut Report) {
        let paths = numbered("/dev/dri", "card");
        if paths.is_empty() {
            return report.add("KMS", Ok(advice::no_card()));
        }
        if let Err(cause) = advice::load_library(GBM_LIBRARY.0, GBM_LIBRARY.1) {
            report.add("KMS", Err(cause));
        }
        for path in paths {
            match Card::open(&path) {
                Err(cause) if cause.ends_with(card::ONLY_RENDERS) => report.add("KMS", Ok(cause)),
                Err(cause) => report.add("KMS", Err(cause)),
                Ok(card) => {
                    for connector in card.connectors() {
                        report.has_display |= card::has_screen(&connector);
                        let (path, driver, screen) =
                            (path.display(), &card.driver, modes(&connector));
                        report.add("KMS", Ok(format!("{path} ({driver}) {connector}: {screen}")));
                    }
                    if let Err(cause) = card.check_free() {
                        report.add("KMS", Err(cause));
                    }
                }
            }
        }
    }

    fn modes(connector: &connector::Info) -> String {
        let best = mode::choose(connector.modes(), None).filter(|_| card::has_screen(connector));
        let Some(best) = best else { return "no screen".into() };
        let [width, height] = mode::size(&best);
        let rate =
            mode::refresh_rate(&best).map(|hz| format!(" at {hz:.2} Hz")).unwrap_or_default();
        format!("{width}x{height}{rate}; modes: {}", mode::list_sizes(connector.modes()))
    }
}
