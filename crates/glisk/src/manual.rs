//! Compiles the Rust samples of the README and the manual as doctests.

macro_rules! pages {
    ($($(#[$when:meta])? $name:ident = $path:literal),* $(,)?) => {$(
        $(#[$when])?
        #[doc = include_str!(concat!("../../../", $path))]
        struct $name;
    )*};
}

pages!(
    Readme = "README.md",
    Browser = "docs/browser.md",
    Canvas = "docs/canvas.md",
    DepthAndIds = "docs/depth-and-ids.md",
    Figures = "docs/figures.md",
    #[cfg(feature = "cuda")]
    GpuArrays = "docs/gpu-arrays.md",
    Models = "docs/models.md",
    Plots = "docs/plots.md",
    RaspberryPi = "docs/raspberry-pi.md",
    Recording = "docs/recording.md",
    Remote = "docs/remote.md",
    Scenes = "docs/3d.md",
    Shaders = "docs/shaders.md",
    Text = "docs/text.md",
    Tutorial = "docs/tutorial.md",
    Volumes = "docs/volumes.md",
    Windows = "docs/windows.md",
);
