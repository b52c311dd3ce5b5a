"""Volumes beside VisPy, pygfx and PyVista, and isosurfaces beside scikit-image.

Every library has the same view, opacity curve and step, and reads its picture back. The step is
pygfx's, which cannot be set. pygfx has no blended mode.
"""

import itertools
import math
import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from gpu_jobs import FOV_DEGREES, PHASES, Drawing
from isolated import compare, measure, report
from timing import SIZE, Row, Wanted, median_ms

BOUNDS, EYE = ((-1, -1, -1), (1, 1, 1)), (2.2, -3.2, 2.0)
# The opacity of a layer of that thickness, for values from 0 to 1. It is Glisk's default.
THICKNESS = 0.2
OPACITY = 0.95 * np.clip((np.linspace(0, 1, 256) - 0.05) / 0.95, 0, 1) ** 1.5


def plumes(side: int, rng: np.random.Generator) -> np.ndarray:
    """Structure in empty space, as in a scan or around a source."""
    axis, values = np.linspace(-1, 1, side, dtype=np.float32), np.zeros((side,) * 3, np.float32)
    for center, width in zip(
        rng.uniform(-0.7, 0.7, (24, 3)), rng.uniform(0.06, 0.2, 24), strict=True
    ):
        z, y, x = (np.exp(-(((axis - at) / width) ** 2)).astype(np.float32) for at in center)
        values += z[:, None, None] * y[:, None] * x
    return values.clip(0, 1)


def turbulence(side: int, rng: np.random.Generator) -> np.ndarray:
    """Structure in every cell, so that nothing can be skipped."""
    spectrum = np.zeros((side, side, side // 2 + 1), np.complex64)
    waves = np.ix_(*[np.arange(-8, 9)] * 2, np.arange(9))
    spectrum[waves] = rng.normal(size=(17, 17, 9)) + 1j * rng.normal(size=(17, 17, 9))
    values = np.fft.irfftn(spectrum).astype(np.float32)
    return np.asarray((0.35 + 0.15 * values / values.std()).clip(0, 1))


FIELDS = {"plumes": plumes, "turbulence": turbulence}


@dataclass
class Job:
    frames: list[np.ndarray]
    """One array for each phase, or only one if it never changes."""
    mode: str

    @property
    def side(self) -> int:
        return len(self.frames[0])

    @property
    def step(self) -> float:
        return min(math.sqrt(self.side) / 20, 0.8)

    def updater(self, update: Callable[[np.ndarray], object]) -> Callable[[int], object]:
        return lambda phase: update(self.frames[phase]) if len(self.frames) > 1 else None


def with_glisk(job: Job) -> Drawing:
    import glisk

    canvas, camera = glisk.Offscreen(SIZE), glisk.Camera.perspective(EYE, (0, 0, 0), up=(0, 0, 1))
    fixed = glisk.Volume(job.frames[0]) if len(job.frames) == 1 else None
    opacity = OPACITY if job.mode == "blend" else [1]

    def calls(phase: int) -> None:
        canvas.clear("black")
        canvas.scene(camera).volume(
            fixed or job.frames[phase],
            BOUNDS,
            vmin=0,
            vmax=1,
            mode="max" if job.mode == "max" else "blend",
            opacity=opacity,
            step=job.step,
        )

    return Drawing(canvas.gl.renderer, calls, canvas.pixels, canvas.pixels)


def with_vispy(job: Job) -> Drawing:
    from gpu_vispy import open_canvas, view_from
    from vispy import color, scene

    (canvas, driver), cell = open_canvas(SIZE), 2 / job.side
    colors = color.get_colormap("viridis").map(np.linspace(0, 1, 256)[:, None])
    if job.mode == "blend":
        # Its opacity is that of one step.
        colors[:, 3] = 1 - (1 - OPACITY) ** (job.step * cell / THICKNESS)
    volume = scene.Volume(
        job.frames[0],
        clim=(0, 1),
        cmap=color.Colormap(colors),
        method="mip" if job.mode == "max" else "translucent",
        relative_step_size=job.step,
        texture_format="auto",
        parent=view_from(canvas, (EYE[0], EYE[2], -EYE[1])).scene,
    )
    volume.transform = scene.STTransform(scale=(cell,) * 3, translate=(cell / 2 - 1,) * 3)
    update = job.updater(lambda values: volume.set_data(values, clim=(0, 1), copy=False))
    return Drawing(driver, update, canvas.render, canvas.render)


def with_pygfx(job: Job) -> Drawing:
    import pygfx as gfx
    from gpu_pygfx import mean_fov, render

    texture, cell = gfx.Texture(job.frames[0], dim=3), 2 / job.side
    material = gfx.VolumeMipMaterial(clim=(0, 1), map=gfx.cm.viridis, interpolation="linear")
    volume = gfx.Volume(gfx.Geometry(grid=texture), material)
    volume.local.scale, volume.local.position = cell, (cell / 2 - 1,) * 3
    camera = gfx.PerspectiveCamera(mean_fov(), SIZE[0] / SIZE[1])
    camera.local.position, camera.world.reference_up = EYE, (0, 0, 1)
    camera.look_at((0, 0, 0))
    return render(SIZE, gfx.Scene().add(volume), camera, job.updater(texture.set_data))


def with_pyvista(job: Job) -> Drawing:
    os.environ["VTK_DEFAULT_OPENGL_WINDOW"] = "vtkEGLRenderWindow"
    import pyvista

    cell, plotter = 2 / job.side, pyvista.Plotter(off_screen=True, window_size=SIZE)
    grid = pyvista.ImageData(
        dimensions=(job.side,) * 3, spacing=(cell,) * 3, origin=(cell / 2 - 1,) * 3
    )
    grid["values"] = job.frames[0].ravel().copy()
    volume = plotter.add_volume(
        grid,
        clim=(0, 1),
        cmap="viridis",
        mapper="gpu",
        show_scalar_bar=False,
        opacity=255 * (OPACITY if job.mode == "blend" else np.ones(256)),
        opacity_unit_distance=THICKNESS,
        blending="maximum" if job.mode == "max" else "composite",
    )
    volume.prop.interpolation_type, mapper = "linear", volume.mapper
    mapper.SetAutoAdjustSampleDistances(False)
    mapper.SetSampleDistance(job.step * cell)
    plotter.disable_anti_aliasing()
    plotter.background_color, plotter.camera_position = "black", [EYE, (0, 0, 0), (0, 0, 1)]
    plotter.camera.view_angle = FOV_DEGREES
    plotter.show(auto_close=False)

    def update(values: np.ndarray) -> None:
        mapper.dataset["values"][:] = values.ravel()

    def finish() -> np.ndarray:
        plotter.render()
        return np.asarray(plotter.image)

    return Drawing(pyvista.GPUInfo().renderer, job.updater(update), finish, finish)


LIBRARIES = {"Glisk": with_glisk, "VisPy": with_vispy, "pygfx": with_pygfx, "PyVista": with_pyvista}


def run(folder: Path, seed: int, wanted: Wanted) -> Iterator[Row]:
    for parts in itertools.product(FIELDS, ("blend", "max"), ("128", "256"), ("changing", "fixed")):
        if wanted(name := ", ".join(parts)):
            results = {
                library: measure(
                    __file__, [library, *parts, str(seed)], folder, f"{name} {library}"
                )
                for library in LIBRARIES
                if (library, parts[1]) != ("pygfx", "blend")
            }
            yield {"Job": name} | compare(results, tuple(LIBRARIES)[1:])


def run_isosurfaces(seed: int, wanted: Wanted) -> Iterator[Row]:
    import glisk
    from skimage.measure import marching_cubes

    def row(name: str, values: np.ndarray) -> Row:
        ours = median_ms(lambda: glisk.Mesh.isosurface(values, 0.5, BOUNDS))
        theirs = median_ms(lambda: marching_cubes(values, 0.5))
        triangles = glisk.Mesh.isosurface(values, 0.5, BOUNDS).triangle_count
        times = {"Glisk": ours, "scikit-image": theirs, "Ratio": theirs / ours}
        return {"Job": name, "Triangles": triangles, **times, "missed": theirs / ours < 5}

    for field, side in itertools.product(FIELDS, (32, 200, 400)):
        if wanted(name := f"{field}, {side}"):
            yield row(name, FIELDS[field](side, np.random.default_rng(seed)))


if __name__ == "__main__":
    library, field, mode, side, motion, seed = sys.argv[1:-1]
    rng, count = np.random.default_rng(int(seed)), len(PHASES) if motion == "changing" else 1
    report(LIBRARIES[library](Job([FIELDS[field](int(side), rng) for _ in range(count)], mode)))
