//! The `glisk._glisk` extension module. It converts arguments and holds no drawing logic.
//!
//! Doc comments on classes and methods are Python's docstrings, so they are written for Python's
//! users. The types are in `python/glisk/_glisk.pyi`, and the tests in `python/tests`.
#![deny(unsafe_code)]
// A test binary would have to link libpython.
#![cfg(not(test))]

mod assets;
mod camera;
mod canvas;
mod class;
mod color;
mod convert;
mod dlpack;
mod error;
mod geometry;
mod gpu_picture;
mod marks;
mod offscreen;
mod outcome;
mod path;
mod recorder;
mod registry;
mod scale;
mod scene;
mod shader;
mod shutdown;
mod window;

/// Easy, fast 2D and 3D graphics.
#[pyo3::pymodule(gil_used = true)]
mod _glisk {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        assets::{
            PyEnvironment, PyFont, PyIcon, PyLayer, PyMaterial, PyMesh, PyModel, PyPose, PyTexture,
            PyTextureMap,
        },
        camera::{PyCamera, PyCamera2D, PyOrbit},
        canvas::{PyCanvas, PyFigure, PyGradient, PyHistory, PyTicks, Scope, Series},
        color::{hsv, mix, rgba},
        convert::{World, rotation},
        geometry::PyRect,
        gpu_picture::PyGpuPicture,
        marks::PyMarks,
        offscreen::PyOffscreen,
        path::PyPath,
        recorder::PyRecorder,
        scale::PyColorScale,
        scene::{PyHit, PyRay, PyScene, PyVolume, SceneScope},
        shader::PyShader,
        window::{
            Drawing, Notebook, Panel, PyControls, PyDisplayInfo, PyEvent, PyFrameStats, PyGlInfo,
            PyInput, PyStatistics, PyTiming, PyWindow,
        },
    };

    /// Runs the `glisk` command, and returns its exit status. `arguments` begins with its name.
    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| glisk_cli::run(arguments))
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.setattr("VERSION", env!("CARGO_PKG_VERSION"))?;
        crate::registry::install_hooks(module.py())
    }
}
