"""The large-array jobs in pygfx. It keeps its objects, and takes only the arrays that change, in a
layout made beforehand. Its supersampling and its antialiasing pass are off."""

from collections.abc import Callable
from typing import Any

import gpu_jobs as j
import numpy as np
import pygfx as gfx
from data import grid_triangles
from gpu_jobs import Drawing, Frames
from rendercanvas.offscreen import RenderCanvas

Built = tuple[Any, Callable[[int], object]]
"""The object to draw, and a function that gives it a phase's data."""


def _moving(positions: list[np.ndarray], **fixed: np.ndarray) -> Built:
    geometry = gfx.Geometry(positions=positions[0], **fixed)
    return geometry, lambda phase: geometry.positions.set_data(positions[phase])


def _with_z(frames: Frames) -> list[np.ndarray]:
    return [np.pad(arrays[0], ((0, 0), (0, 1))) for arrays in frames]


def points(frames: Frames) -> Built:
    # RGBA for ten million points would pass llvmpipe's limit of 128 MiB for a buffer.
    geometry, update = _moving(_with_z(frames), colors=frames[0][1][:, :3] / np.float32(255))
    material = gfx.PointsMaterial(size=2 * j.RADIUS, color_mode="vertex", aa=True, depth_test=False)
    return gfx.Points(geometry, material), update


def polyline(frames: Frames) -> Built:
    geometry, update = _moving(_with_z(frames))
    material = gfx.LineMaterial(thickness=j.LINE_WIDTH, color="white", aa=True, depth_test=False)
    return gfx.Line(geometry, material), update


def field(frames: Frames) -> Built:
    texture, side = gfx.Texture(frames[0][0], dim=2), len(frames[0][0])
    material = gfx.ImageBasicMaterial(clim=(0, 1), map=gfx.cm.viridis, interpolation="linear")
    image = gfx.Image(gfx.Geometry(grid=texture), material)
    image.local.scale = (j.WIDTH / side, j.HEIGHT / side, 1)
    # An image's origin is the centre of its first cell.
    image.local.position = (j.WIDTH / side / 2, j.HEIGHT / side / 2, 0)
    return image, lambda phase: texture.set_data(frames[phase][0])


def surface(frames: Frames) -> Built:
    """Flat shading finds the normals on the GPU, and looks smooth with cells this small."""
    side = len(frames[0][0])
    x, z = np.meshgrid(*[np.linspace(-0.5, 0.5, side, dtype=np.float32) * j.SURFACE_SIDE] * 2)
    positions = [np.stack([x, y, z], axis=2).reshape(-1, 3) for (y,) in frames]
    geometry, update = _moving(positions, indices=grid_triangles(side))
    material = gfx.MeshPhongMaterial(color=j.SURFACE_COLOR, flat_shading=True)
    return gfx.Mesh(geometry, material), update


KINDS = {"colored points": points, "polyline": polyline, "field": field, "surface": surface}


def drawing(kind: str, frames: Frames) -> Drawing:
    (subject, update), scene = KINDS[kind](frames), gfx.Scene()
    scene.add(subject)
    if kind == "surface":
        camera, sun = gfx.PerspectiveCamera(mean_fov(), j.WIDTH / j.HEIGHT), gfx.DirectionalLight()
        camera.local.position, sun.local.position = j.EYE, (1, 4, 3)
        camera.look_at((0, 0, 0))
        scene.add(sun, gfx.AmbientLight())
    else:
        camera = gfx.OrthographicCamera(*j.SIZE)
        camera.local.position, camera.local.scale_y = (j.WIDTH / 2, j.HEIGHT / 2, 0), -1
    return render(j.SIZE, scene, camera, update)


def render(
    size: tuple[int, int], scene: Any, camera: Any, update: Callable[[int], object]
) -> Drawing:
    canvas = RenderCanvas(size=size, pixel_ratio=1)
    renderer = gfx.WgpuRenderer(canvas, pixel_ratio=1, ppaa="none")
    canvas.request_draw(lambda: renderer.render(scene, camera))

    def finish() -> np.ndarray:
        return np.asarray(canvas.draw())

    adapter = renderer.device.adapter.info
    return Drawing(f"{adapter['device']}, {adapter['backend_type']}", update, finish, finish)


def mean_fov() -> float:
    """pygfx's field of view spans the mean of the width and the height, and Glisk's the height."""
    half_height = np.tan(np.radians(j.FOV_DEGREES / 2))
    return float(2 * np.degrees(np.arctan(half_height * (1 + j.WIDTH / j.HEIGHT) / 2)))
