//! The facts about an output on which displays and the renderer must agree.

/// The flavour of OpenGL in use. All three draw the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GlLevel {
    /// OpenGL 3.3 core.
    Gl3,
    /// OpenGL ES 3.0.
    Es3,
    /// OpenGL ES 2.0, held to a Raspberry Pi 3's limits on any driver.
    Es2,
}

impl GlLevel {
    /// Every level, best first.
    pub const ALL: [Self; 3] = [Self::Gl3, Self::Es3, Self::Es2];

    /// The level's name in `GLISK_GL` and `--gl`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gl3 => "gl3",
            Self::Es3 => "es3",
            Self::Es2 => "es2",
        }
    }
}

/// Whether a `GL_RENDERER` string names a renderer that runs on the CPU.
///
/// ```
/// # use glisk_paint::is_software_renderer;
/// assert!(is_software_renderer("llvmpipe (LLVM 15.0.6, 256 bits)"));
/// assert!(is_software_renderer("ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device))"));
/// assert!(!is_software_renderer("V3D 4.2"));
/// ```
pub fn is_software_renderer(renderer: &str) -> bool {
    let renderer = renderer.to_lowercase();
    let names = ["llvmpipe", "softpipe", "swrast", "software", "swiftshader", "basic render"];
    names.iter().any(|name| renderer.contains(name))
}
