"""The large-array jobs in VisPy. It keeps its visuals, and takes its arrays in a layout made
beforehand. Its line is the fast kind, with hard edges and no joins."""

import math
import os
from collections.abc import Callable
from typing import Any

import gpu_jobs as j
import numpy as np
from gpu_jobs import Drawing, Frames
from vispy import app, gloo, scene
from vispy.ext import egl

Update = Callable[[int], object]


def points(canvas: Any, frames: Frames) -> Update:
    markers, colors = scene.Markers(parent=canvas.scene), frames[0][1] / np.float32(255)
    markers.set_gl_state("translucent", depth_test=False)
    style = {"face_color": colors, "size": 2 * j.RADIUS, "edge_width": 0}
    return lambda phase: markers.set_data(frames[phase][0], **style)


def polyline(canvas: Any, frames: Frames) -> Update:
    line = scene.Line(frames[0][0], "white", j.LINE_WIDTH, parent=canvas.scene)
    return lambda phase: line.set_data(frames[phase][0])


def field(canvas: Any, frames: Frames) -> Update:
    # With a texture format, the values are scaled on the GPU.
    style = {"cmap": "viridis", "clim": (0, 1), "interpolation": "linear", "texture_format": "auto"}
    image, side = scene.Image(frames[0][0], parent=canvas.scene, **style), len(frames[0][0])
    image.transform = scene.STTransform(scale=(j.WIDTH / side, j.HEIGHT / side))
    return lambda phase: image.set_data(frames[phase][0])


def view_from(canvas: Any, eye: tuple[float, float, float]) -> Any:
    """`eye` is given with y up."""
    x, up, z = eye
    view = canvas.central_widget.add_view()
    view.camera = scene.TurntableCamera(
        fov=j.FOV_DEGREES,
        elevation=math.degrees(math.atan2(up, math.hypot(x, z))),
        azimuth=math.degrees(math.atan2(x, z)),
        distance=math.hypot(*eye),
        center=(0, 0, 0),
    )
    return view


def surface(canvas: Any, frames: Frames) -> Update:
    """Here z is up, and the first index of the heights runs along x."""
    view, heights = view_from(canvas, j.EYE), [y.T.copy() for (y,) in frames]
    axis = np.linspace(-0.5, 0.5, len(heights[0])) * j.SURFACE_SIDE
    plot = scene.SurfacePlot(axis, -axis, heights[0], color=j.SURFACE_COLOR, parent=view.scene)
    return lambda phase: plot.set_data(z=heights[phase])


KINDS = {"colored points": points, "polyline": polyline, "field": field, "surface": surface}


def open_canvas(size: tuple[int, int]) -> tuple[Any, str]:
    """Returns a canvas, and the name of its driver."""
    # VisPy opens EGL's default display. NVIDIA's works anywhere, and Mesa's needs an X server.
    os.environ.pop("DISPLAY", None)
    try:
        egl.eglInitialize(egl.eglGetDisplay())
    except RuntimeError:
        os.environ["EGL_PLATFORM"] = "surfaceless"
    app.use_app("egl")
    canvas = scene.SceneCanvas(size=size, bgcolor="black")
    canvas.set_current()
    names = (gloo.gl.GL_RENDERER, gloo.gl.GL_VERSION)
    return canvas, ", ".join(map(gloo.gl.glGetParameter, names))


def drawing(kind: str, frames: Frames) -> Drawing:
    canvas, driver = open_canvas(j.SIZE)
    return Drawing(driver, KINDS[kind](canvas, frames), canvas.render, canvas.render)
