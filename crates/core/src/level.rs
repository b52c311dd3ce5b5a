//! OpenGL versions and renderer names, which both the displays and the renderer need.

/// The version of OpenGL in use. All three draw the same picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GlLevel {
    /// OpenGL 3.3 core.
    Gl3,
    /// OpenGL ES 3.0.
    Es3,
    /// OpenGL ES 2.0, restricted to a Raspberry Pi 3's limits whatever the driver.
    Es2,
}

impl GlLevel {
    /// Returns true if a context whose `GL_VERSION` is `version` can draw at this level.
    ///
    /// ```
    /// # use glisk_core::GlLevel;
    /// let levels = |version| GlLevel::ALL.map(|level| level.runs_on(version));
    /// assert_eq!(levels("1.1.0"), [false; 3]);
    /// assert_eq!(levels("3.1.0 - Build 9.17.10.4459"), [false; 3]);
    /// assert_eq!(levels("4.6.0 NVIDIA 580.65"), [true, false, false]);
    /// assert_eq!(levels("OpenGL ES 2.0 Mesa 22.3.6"), [false, false, true]);
    /// assert_eq!(levels("OpenGL ES 3.0.0 (ANGLE 2.1)"), [false, true, true]);
    /// assert_eq!(levels("WebGL 2.0 (OpenGL ES 3.0 Chromium)"), [false, true, false]);
    /// ```
    #[doc(hidden)]
    pub fn runs_on(self, version: &str) -> bool {
        if version.starts_with("WebGL 2") {
            return self == Self::Es3;
        }
        let embedded = version.strip_prefix("OpenGL ES ");
        let mut numbers = embedded.unwrap_or(version).split(['.', ' ']).map(str::parse::<u32>);
        let found = [(); 2].map(|()| numbers.next().and_then(Result::ok).unwrap_or(0));
        match self {
            Self::Gl3 => embedded.is_none() && found >= [3, 3],
            Self::Es3 => embedded.is_some() && found >= [3, 0],
            Self::Es2 => embedded.is_some() && found >= [2, 0],
        }
    }

    /// Every level, best first.
    pub const ALL: [Self; 3] = [Self::Gl3, Self::Es3, Self::Es2];

    /// Returns the level's name in `GLISK_GL` and `--gl`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Gl3 => "gl3",
            Self::Es3 => "es3",
            Self::Es2 => "es2",
        }
    }
}

/// Returns true if a `GL_RENDERER` string names a renderer that runs on the CPU.
///
/// ```
/// # use glisk_core::is_software_renderer;
/// assert!(is_software_renderer("llvmpipe (LLVM 15.0.6, 256 bits)"));
/// assert!(is_software_renderer("ANGLE (Google, Vulkan 1.3.0 (SwiftShader Device))"));
/// assert!(!is_software_renderer("V3D 4.2"));
/// ```
pub fn is_software_renderer(renderer: &str) -> bool {
    let renderer = renderer.to_lowercase();
    let names = ["llvmpipe", "softpipe", "swrast", "software", "swiftshader", "basic render"];
    names.iter().any(|name| renderer.contains(name))
}
