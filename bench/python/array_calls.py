"""The time to record an array call from Python, and the same call on the same data from Rust."""

import statistics
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import glisk
import numpy as np

COUNT, SIDE, SIZE, ROUNDS = 1_000_000, 1024, (1280, 720), 60


def run(folder: Path, rust_program: str) -> dict[str, dict[str, float]]:
    rng = np.random.default_rng(1)
    doubles = rng.random((COUNT, 2)) * SIZE
    xy, ends = doubles.astype(np.float32), (doubles + 10).astype(np.float32)
    values, grid = rng.random(COUNT, np.float32), rng.random((SIDE, SIDE), np.float32)
    arrays: dict[str, np.ndarray] = {"xy": doubles, "ends": ends, "values": values, "grid": grid}
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array)
    canvas = glisk.Offscreen(SIZE)
    calls: dict[str, Callable[[], object]] = {
        "points, float32": lambda: canvas.points(xy, radius=1.5),
        "points, float64": lambda: canvas.points(doubles, radius=1.5),
        "points by value": lambda: canvas.points(xy, radius=1.5, values=values, vmin=0, vmax=1),
        "lines": lambda: canvas.lines(xy, ends),
        "field": lambda: canvas.field(grid, (0, 0, *SIZE), cmap="viridis", vmin=0, vmax=1),
    }
    figures = {}
    pipe = subprocess.PIPE
    with subprocess.Popen([rust_program, str(folder)], stdin=pipe, stdout=pipe, text=True) as rust:
        assert rust.stdout is not None
        for name, call in calls.items():
            times: dict[str, list[float]] = {"Python": [], "Rust": []}
            # The two take turns, so that both meet the same caches and the same noise.
            for _ in range(ROUNDS):
                canvas.reset(SIZE)
                start = time.perf_counter()
                call()
                times["Python"].append((time.perf_counter() - start) * 1e3)
                print(name, file=rust.stdin, flush=True)
                times["Rust"].append(float(rust.stdout.readline()))
            figures[f"{name}, ms"] = {side: statistics.median(ms) for side, ms in times.items()}
    return figures
