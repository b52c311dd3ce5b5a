//! Cures, worded once for start-up errors and for `glisk doctor`.

/// For a machine on which no GL context can be made.
pub(crate) const INSTALL_GL: &str = if cfg!(target_os = "linux") {
    "install Mesa, which also works with no GPU (Debian, Ubuntu and Raspberry Pi OS: `sudo apt \
     install libegl1 libgl1-mesa-dri`; Fedora: `sudo dnf install mesa-libEGL mesa-dri-drivers`)"
} else {
    "install the graphics card's driver; Glisk needs OpenGL 3.3 or OpenGL ES 2.0"
};

/// Checks that a system library loads, and otherwise names the Debian package that has it.
#[cfg(target_os = "linux")]
pub(crate) fn load_library(name: &str, package: &str) -> Result<libloading::Library, String> {
    // SAFETY: callers name ordinary system libraries, whose initialisers have no preconditions.
    unsafe { libloading::Library::new(name) }
        .map_err(|_| format!("{name} is missing; install it (`sudo apt install {package}`)"))
}
