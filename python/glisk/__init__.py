"""Easy, fast 2D and 3D graphics.

    import glisk

    with glisk.Window("Hello", (800, 480)) as window:
        for canvas in window:
            canvas.clear("black")
            canvas.circle(window.input.pointer, 40, color="tomato")

`Offscreen` draws with no window. `Canvas` has the 2D calls, and `Scene` the 3D ones.
"""

from ._glisk import VERSION as _VERSION
from ._glisk import (
    Camera,
    Camera2D,
    Canvas,
    ColorScale,
    Controls,
    DisplayInfo,
    Event,
    Figure,
    Font,
    FrameStats,
    GlInfo,
    Gradient,
    History,
    Hit,
    Input,
    Layer,
    Marks,
    Material,
    Mesh,
    Model,
    Offscreen,
    Orbit,
    Panel,
    Path,
    Pose,
    Ray,
    Recorder,
    Rect,
    Scene,
    SceneScope,
    Scope,
    Series,
    Shader,
    Statistics,
    Texture,
    Timing,
    Window,
    World,
    rotation,
)

__version__: str = _VERSION
__all__ = [
    "Camera",
    "Camera2D",
    "Canvas",
    "ColorScale",
    "Controls",
    "DisplayInfo",
    "Event",
    "Figure",
    "Font",
    "FrameStats",
    "GlInfo",
    "Gradient",
    "History",
    "Hit",
    "Input",
    "Layer",
    "Marks",
    "Material",
    "Mesh",
    "Model",
    "Offscreen",
    "Orbit",
    "Panel",
    "Path",
    "Pose",
    "Ray",
    "Recorder",
    "Rect",
    "Scene",
    "SceneScope",
    "Scope",
    "Series",
    "Shader",
    "Statistics",
    "Texture",
    "Timing",
    "Window",
    "World",
    "rotation",
]
