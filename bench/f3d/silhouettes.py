"""Draws each model with Glisk and F3D from one camera, at rest and within each clip, and compares
which pixels they cover. Exits with 1 if any pair differs.

Usage: silhouettes.py GLISK WORK_FOLDER PATH...
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import cache
from pathlib import Path

import f3d
import numpy as np
from PIL import Image, ImageFilter

SIDE = 400
EXTENSIONS = {".obj", ".gltf", ".glb", ".stl", ".ply", ".3mf"}
# The share of covered pixels that may lie more than one pixel from the other's.
TOLERANCE = 0.005


def covered(path: Path) -> Image.Image:
    """Returns a coverage mask. F3D does not antialias, and translucent surfaces count as
    covered."""
    return Image.open(path).convert("RGBA").getchannel("A").point(lambda alpha: 255 * (alpha > 16))


def disagreement(a: Image.Image, b: Image.Image) -> float:
    stray = sum(
        np.count_nonzero(np.array(one) > np.array(other.filter(ImageFilter.MaxFilter(3))))
        for one, other in ((a, b), (b, a))
    )
    total = np.count_nonzero(np.array(a) | np.array(b))
    return stray / total if total else 1.0


@cache
def shared_engine() -> f3d.Engine:
    f3d.Log.set_verbose_level(f3d.Log.QUIET)
    engine = f3d.Engine.create(True)
    engine.window.size = SIDE, SIDE
    return engine


def poses(engine: f3d.Engine, model: Path, clips: int) -> Iterator[list[str]]:
    """Loads each pose into F3D, and yields Glisk's flags for it."""
    for clip in range(max(clips, 1)):
        engine.options["scene.animation.indices"] = [clip]
        engine.scene.clear()
        engine.scene.add(model)
        if not clips:
            yield []
            return
        start, end = engine.scene.animation.get_time_range()
        for share in (0.3, 0.65):
            time = start + (end - start) * share
            engine.scene.animation.load_time(time)
            yield ["--clip", str(clip), "--time", str(time)]


def compare(glisk: str, model: Path, output: Path) -> list[tuple[str, float]]:
    engine, results = shared_engine(), []
    answer = subprocess.run([glisk, "info", model, "--json"], capture_output=True, check=True)
    info = json.loads(answer.stdout)
    if not info["triangles"]:
        return []
    low, high = np.array(info["min"]), np.array(info["max"])
    target = (low + high) / 2
    eye = target + np.array([0.5, 0.4, 0.77]) * np.linalg.norm(high - low) * 2.2
    for number, flags in enumerate(poses(engine, model, len(info["animations"]))):
        ours, theirs = (output / f"{model.name}-{number}-{who}.png" for who in ("glisk", "f3d"))
        camera = engine.window.camera
        camera.position, camera.focal_point = tuple(eye), tuple(target)
        camera.view_up, camera.view_angle = (0, 1, 0), 30
        engine.window.render_to_image(True).save(theirs)
        render = [glisk, "render", str(model), "-o", str(ours)]
        look = ["--size", f"{SIDE}x{SIDE}", "--transparent", "--up", "y", "--fov", "30"]
        aim = ["--eye=" + ",".join(map(str, eye)), "--target=" + ",".join(map(str, target))]
        subprocess.run([*render, *look, *aim, *flags], capture_output=True, check=True)
        results.append(
            (" ".join([model.name, *flags]), disagreement(covered(ours), covered(theirs)))
        )
    return results


def main(glisk: str, work: Path, paths: list[Path]) -> None:
    output = work / "silhouettes"
    output.mkdir(exist_ok=True)
    # F3D crashes on some files, so it runs in a process that can be replaced.
    worker = ProcessPoolExecutor(1)
    files = [
        file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
    ]
    results = []
    for model in (file for file in files if file.suffix.lower() in EXTENSIONS):
        try:
            for name, share in worker.submit(compare, glisk, model, output).result():
                results.append(share <= TOLERANCE)
                print(f"{'agrees ' if results[-1] else 'DIFFERS'} {share:7.2%}  {name}", flush=True)
        except RuntimeError as error:
            worker = ProcessPoolExecutor(1) if isinstance(error, BrokenExecutor) else worker
            print(f"skipped, as F3D cannot read it: {model.name}")
    print(f"{sum(results)} of {len(results)} agree. The pictures are in {output}.")
    sys.exit(0 if results and all(results) else 1)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), [Path(path) for path in sys.argv[3:]])
