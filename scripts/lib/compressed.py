"""Compresses each model in several ways, and compares its pictures with the original's, at rest and
within each clip. Exits with 1 if any differs.

Usage: compressed.py GLISK WORK_FOLDER PATH...
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

# Clips keep their own keys and fine rotations, so that poses barely change.
GLTFPACK = "gltfpack -af 0 -ac -ar 16"
# Positions are as fine as gltfpack's. The default of 11 bits moves edges visibly.
PIPELINE = "gltf-pipeline -d --draco.quantizePositionBits 14"
COMPRESSORS = {
    "meshopt": f"{GLTFPACK} -cc",
    "meshopt-khr": f"{GLTFPACK} -cz -ce khr -vpf -vi",
    "instanced": f"{GLTFPACK} -c -mi",
    "draco": PIPELINE,
    "draco-sequential": f"{PIPELINE} --draco.compressionLevel 0",
    "draco-smallest": f"{PIPELINE} --draco.compressionLevel 10",
}
# Quantisation moves edges, so this share of the covered pixels may differ by more than `LEVELS`.
TOLERANCE, LEVELS = 0.01, 32

Pictures = list[np.ndarray]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, check=True, text=True).stdout


def pictures(glisk: str, model: Path, original: dict[str, Any], prefix: Path) -> Pictures:
    """Draws `model` from a camera, and at times, that depend only on the original."""
    low, high = np.array(original["min"]), np.array(original["max"])
    target = (low + high) / 2
    eye = target + np.array([0.5, 0.4, 0.77]) * np.linalg.norm(high - low) * 2.2
    flags = ["--size", "400x400", "--transparent"]
    flags += ["--eye=" + ",".join(map(str, eye)), "--target=" + ",".join(map(str, target))]
    poses = [["--clip", "none"]] + [
        ["--clip", str(clip), "--time", str(0.37 * duration)]
        for clip, duration in enumerate(original["durations"])
    ]
    images = []
    for number, pose in enumerate(poses):
        path = f"{prefix}-{number}.png"
        output_of(glisk, "render", model, "-o", path, *flags, *pose)
        images.append(np.asarray(Image.open(path).convert("RGBA").convert("RGBa"), int))
    return images


def difference(a: np.ndarray, b: np.ndarray) -> float:
    covered = np.count_nonzero(a[..., 3] | b[..., 3])
    return float(np.count_nonzero(abs(a - b).max(axis=2) > LEVELS) / covered) if covered else 1.0


def check(glisk: str, model: Path, work: Path) -> list[bool]:
    original = json.loads(output_of(glisk, "info", model, "--json"))
    name = f"{model.parent.name}-{model.stem}"
    expected, results = pictures(glisk, model, original, work / name), []
    for kind, command in COMPRESSORS.items():
        compressed = work / f"{name}-{kind}.glb"
        try:
            output_of(*command.split(), "-i", model, "-o", compressed)
        except subprocess.CalledProcessError:
            print(f"skipped, as the compressor fails: {compressed.name}")
            continue
        try:
            warnings = json.loads(output_of(glisk, "info", compressed, "--json"))["warnings"]
            problems = sorted(set(warnings) - set(original["warnings"]))
            actual = pictures(glisk, compressed, original, compressed.with_suffix(""))
            share = max(map(difference, expected, actual))
        except subprocess.CalledProcessError as error:
            share, problems = 1.0, [error.stderr.strip()]
        if any("sparse values of a Draco mesh" in problem for problem in problems):
            print(f"skipped, as the compressor drops sparse accessors: {compressed.name}")
            continue
        results.append(share <= TOLERANCE and not problems)
        verdict = "agrees " if results[-1] else "DIFFERS"
        print(f"{verdict} {share:7.2%} ", compressed.name, *problems, flush=True)
    return results


def main(glisk: str, work: Path, paths: list[Path]) -> None:
    work.mkdir(exist_ok=True)
    files = [
        file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
    ]
    models = [file for file in files if file.suffix.lower() in (".gltf", ".glb")]
    results = [result for model in models for result in check(glisk, model, work)]
    print(f"{sum(results)} of {len(results)} agree. The models and pictures are in {work}.")
    sys.exit(0 if results and all(results) else 1)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), [Path(path) for path in sys.argv[3:]])
