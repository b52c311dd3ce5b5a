"""What translucency, cylinders and ambient occlusion cost, each beside a plainer Glisk scene."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import glisk
import numpy as np
from timing import SIZE, Row, Wanted, median_ms

Draw = Callable[[glisk.Scene], object]
Job = tuple[str, Draw, str, Draw, int | None]
"""Its name and scene, those of its baseline, and the most that their ratio should be."""

CAMERA = glisk.Camera.perspective((2.2, 1.6, 3.6), (0, 0, 0))
COLORS = ["red", "lime", "blue"]
COUNT = 100_000


def sheets(count: int, scene: glisk.Scene, opacity: float) -> None:
    """Triangles that cut through each other."""
    for i in range(count):
        corners = (-2, -1, 0.1 * i), (2, -1, -0.1 * i), (0, 2, 0.05 * i)
        scene.triangle(*corners, COLORS[i % 3], opacity=opacity)


def shells(count: int, scene: glisk.Scene, opacity: float) -> None:
    for i in range(count):
        scene.sphere((0, 0, 0), 1.5 - i / count, COLORS[i % 3], opacity=opacity)


def translucent(name: str, layers: int, draw: Callable[[glisk.Scene, float], object]) -> Job:
    return name, lambda s: draw(s, 0.5), "opaque", lambda s: draw(s, 1), layers + 2


def occluded(draw: Draw, scene: glisk.Scene) -> None:
    scene.ambient_occlusion()
    draw(scene)


def jobs(seed: int) -> Iterator[Job]:
    for count in 2, 3, 4, 12:
        yield translucent(f"{count} crossing sheets", count, partial(sheets, count))
        yield translucent(f"{count} nested spheres", count, partial(shells, count))
    yield translucent("a cube", 2, lambda s, a: s.cube((0, 0, 0), 2, opacity=a))
    yield translucent("a torus", 4, lambda s, a: s.torus((0, 0, 0), 1, 0.4, opacity=a))

    rng = np.random.default_rng(seed)
    atoms, steps = rng.uniform(-1, 1, (COUNT, 3)), rng.normal(size=(COUNT, 3))
    # A bond is as long as an atom is wide, and a third as thick.
    ends = atoms + 0.024 * steps / np.linalg.norm(steps, axis=1, keepdims=True)

    def spheres(scene: glisk.Scene) -> None:
        scene.spheres(atoms, radius=0.012)

    yield "100,000 bonds", lambda s: s.cylinders(atoms, ends, radius=0.004), "atoms", spheres, 2
    yield "100,000 atoms, occluded", partial(occluded, spheres), "plain", spheres, None


def frame(canvas: glisk.Offscreen, draw: Draw) -> None:
    canvas.clear("black")
    draw(canvas.scene(CAMERA))
    canvas.wait()


def run(folder: Path, seed: int, wanted: Wanted) -> Iterator[Row]:
    with glisk.Offscreen(SIZE, smooth=False) as live, glisk.Offscreen(SIZE) as smooth:
        for name, draw, baseline, plain, limit in jobs(seed):
            if not wanted(name):
                continue
            row: Row = {"Scene": name, "Against": baseline, "Limit": limit, "missed": []}
            for mode, canvas in ("Live", live), ("Antialiased", smooth):
                theirs, ours = (median_ms(partial(frame, canvas, it)) for it in (plain, draw))
                row |= {mode: ours, f"{mode} ratio": ours / theirs}
                row["missed"] += [f"{mode} ratio"] if limit and ours / theirs > limit else []
            smooth.save(folder / f"{name}.png")
            yield row
