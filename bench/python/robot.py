"""A robot's camera: colour, depth and ids of things on a table, beside MuJoCo's renderer.

Both antialias the colour, and neither draws shadows or reflections. No physics is timed.
"""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from gpu_jobs import Drawing
from isolated import compare, measure, report
from timing import Row, Wanted

EYE, KINDS, RADIUS = (0, -1.1, 0.9), ("box", "sphere", "cylinder"), 0.05
# Each job's picture side, and its number of things.
JOBS = {
    "84x84, 12 things": (84, 12),
    "84x84, 120 things": (84, 120),
    "480x480, 24 things": (480, 24),
}


def things(count: int, seed: int) -> list[tuple[str, list[float], list[float]]]:
    """The kind, centre and colour of each."""
    rng = np.random.default_rng(seed)
    centers = rng.uniform((-0.4, -0.4, RADIUS), (0.4, 0.4, 0.3), (count, 3)).tolist()
    return [
        (KINDS[i % 3], center, rng.uniform(0.2, 1, 3).tolist()) for i, center in enumerate(centers)
    ]


def with_glisk(side: int, count: int, seed: int, color_only: bool) -> Drawing:
    import glisk

    canvas, camera = (
        glisk.Offscreen((side, side)),
        glisk.Camera.perspective(EYE, (0, 0, 0), up=(0, 0, 1)),
    )
    drawn = things(count, seed)

    def calls(_phase: int) -> None:
        canvas.clear("black")
        scene = canvas.scene(camera)
        scene.cuboid((0, 0, -0.01), (2, 2, 0.02), "gray", id=1)
        for number, (kind, (x, y, z), color) in enumerate(drawn, 2):
            if kind == "box":
                scene.cube((x, y, z), 2 * RADIUS, color, id=number)
            elif kind == "sphere":
                scene.sphere((x, y, z), RADIUS, color, id=number)
            else:
                scene.cylinder((x, y, z - RADIUS), (x, y, z + RADIUS), RADIUS, color, id=number)

    def finish() -> object:
        return canvas.pixels() if color_only else (canvas.pixels(), canvas.depth(), canvas.ids())

    return Drawing(canvas.gl.renderer, calls, finish, canvas.pixels)


def with_mujoco(side: int, count: int, seed: int) -> Drawing:
    os.environ["MUJOCO_GL"] = "egl"
    import mujoco
    from OpenGL import GL

    def words(numbers: object) -> str:
        return " ".join(map(str, np.ravel(np.asarray(numbers))))

    geoms = "".join(
        f'<geom type="{kind}" size="{words([RADIUS] * 3)}" pos="{words(at)}" '
        f'rgba="{words(color)} 1"/>'
        for kind, at, color in things(count, seed)
    )
    model = mujoco.MjModel.from_xml_string(f"""<mujoco>
        <visual><global offwidth="{side}" offheight="{side}"/><quality shadowsize="0"/></visual>
        <worldbody>
            <camera pos="{words(EYE)}" xyaxes="1 0 0 0 {EYE[2]} {-EYE[1]}"/>
            <geom type="box" size="1 1 0.01" pos="0 0 -0.01"/>{geoms}
        </worldbody></mujoco>""")
    data, renderer = mujoco.MjData(model), mujoco.Renderer(model, side, side)
    mujoco.mj_forward(model, data)

    def finish() -> object:
        color = renderer.render()
        renderer.enable_depth_rendering()
        depth = renderer.render()
        renderer.enable_segmentation_rendering()
        ids = renderer.render()
        renderer.disable_segmentation_rendering()
        return color, depth, ids

    driver = GL.glGetString(GL.GL_RENDERER).decode()
    return Drawing(driver, lambda _: renderer.update_scene(data, 0), finish, renderer.render)


def run(folder: Path, seed: int, wanted: Wanted) -> Iterator[Row]:
    for name in filter(wanted, JOBS):
        results = {
            library: measure(
                __file__, [library, name, str(seed)], folder, f"robot {name} {library}"
            )
            for library in ("Glisk", "MuJoCo", "colour")
        }
        alone, row = results.pop("colour")["frame"], compare(results, ("MuJoCo",))
        cost = row["Glisk"] / alone
        missed = ["Ratio"] * row["missed"] + ["Over colour alone"] * (cost > 1.5)
        yield {"Job": name} | row | {"Over colour alone": cost, "missed": missed}


if __name__ == "__main__":
    library, job = sys.argv[1], (*JOBS[sys.argv[2]], int(sys.argv[3]))
    report(with_mujoco(*job) if library == "MuJoCo" else with_glisk(*job, library == "colour"))
