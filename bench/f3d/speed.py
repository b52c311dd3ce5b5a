"""Times `glisk render` and F3D as whole processes, in turn, on the same files.

Usage: speed.py GLISK WORK_FOLDER [ROW...]
"""

import statistics
import sys
from pathlib import Path

from process import Run, run, script

SIDE, TURN_FRAMES = "512", "30"
# Each row's input, and how many timed runs follow the warm-up.
ROWS = {
    "small": ("small.obj", 5),
    **{extension: (f"large.{extension}", 2) for extension in ("obj", "stl", "ply", "glb", "3mf")},
    "small-3mf": ("small.3mf", 5),
    "draco": ("draco.glb", 2),
    "folder": ("folder", 1),
    "turntable": ("small.obj", 1),
}


def both(glisk: str, source: Path, ours: Path, theirs: Path, film: bool) -> tuple[Run, Run]:
    render = [glisk, "render", str(source), "--up", "y", "--size", f"{SIDE}x{SIDE}", "-o"]
    if film:
        name = f"{source.name}.mp4"
        result = run(*render, ours / name, "--turntable", "--frames", TURN_FRAMES)
        return result, script("turntable.py", SIDE, TURN_FRAMES, theirs / name, source)
    files = sorted(source.iterdir()) if source.is_dir() else [source]
    result = run(*render, ours if source.is_dir() else ours / f"{source.name}.png")
    return result, script("peer.py", SIDE, theirs, *files)


def main(glisk: str, work: Path, rows: list[str]) -> None:
    if unknown := set(rows) - set(ROWS):
        sys.exit(f"no such row: {', '.join(unknown)}; choose from {', '.join(ROWS)}")
    models, ours, theirs = work / "models", work / "glisk", work / "f3d"
    needed = ["complete", *(name for name, _ in ROWS.values())]
    if not all((models / name).exists() for name in needed):
        script("shapes.py", models)
    for folder in (ours, theirs):
        folder.mkdir(exist_ok=True)
    print("| Row | Glisk | F3D | Ratio |\n|---|---|---|---|")
    for row in rows or ROWS:
        name, runs = ROWS[row]
        if row == "draco" and not (models / name).exists():
            run("gltf-pipeline", "-d", "-i", models / "large.glb", "-o", models / name)
        # A job that runs once is too long to need a warm-up.
        rounds = [
            both(glisk, models / name, ours, theirs, row == "turntable")
            for _ in range(runs + (runs > 1))
        ][-runs:]
        (ours_s, ours_mb), (theirs_s, theirs_mb) = (
            map(statistics.median, zip(*(sample[:2] for sample in samples), strict=True))
            for samples in zip(*rounds, strict=True)
        )
        print(
            f"| {row} | {ours_s:.3f} s, {ours_mb:.0f} MB | {theirs_s:.3f} s, {theirs_mb:.0f} MB "
            f"| {theirs_s / ours_s:.1f} |",
            flush=True,
        )
    print(f"The pictures are in {ours} and {theirs}.", file=sys.stderr)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), sys.argv[3:])
