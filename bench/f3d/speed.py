"""Times `glisk render` and F3D as whole processes, in turn, on the same files.

Usage: speed.py GLISK WORK_FOLDER [ROW...]
"""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).parent
# Each row's input, its picture's side in pixels, and how many timed runs follow the warm-up.
ROWS = {
    "small": ("small.obj", 512, 5),
    **{extension: (f"large.{extension}", 512, 3) for extension in ("obj", "stl", "ply", "glb")},
    "folder": ("folder", 512, 1),
}


def run(command: list[str | Path]) -> tuple[float, float]:
    """Seconds and peak megabytes. A child inherits its parent's peak, so this one stays small."""
    headless = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY")
    }
    start = time.perf_counter()
    child = subprocess.Popen(command, env=headless, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command[:4]}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main(glisk: str, work: Path, rows: list[str]) -> None:
    if unknown := set(rows) - set(ROWS):
        sys.exit(f"no such row: {', '.join(unknown)}; choose from {', '.join(ROWS)}")
    models, ours, theirs = work / "models", work / "glisk", work / "f3d"
    if not (models / "complete").exists():
        subprocess.run([sys.executable, HERE / "shapes.py", models], check=True)
    for folder in (ours, theirs):
        folder.mkdir(exist_ok=True)
    print("| Row | Glisk | F3D | Ratio |\n|---|---|---|---|")
    for row in rows or ROWS:
        name, side, runs = ROWS[row]
        source = models / name
        files = sorted(source.iterdir()) if source.is_dir() else [source]
        output = ours if source.is_dir() else ours / f"{name}.png"
        commands: list[list[str | Path]] = [
            [glisk, "render", source, "--up", "y", "--size", f"{side}x{side}", "-o", output],
            [sys.executable, HERE / "peer.py", str(side), theirs, *files],
        ]
        rounds = [[run(command) for command in commands] for _ in range(runs + 1)][1:]
        (ours_s, ours_mb), (theirs_s, theirs_mb) = (
            map(statistics.median, zip(*samples, strict=True))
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
