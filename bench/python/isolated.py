"""Runs each measurement in a process of its own, so that no library shares a driver's state with
another, and a crash costs one cell."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from gpu_jobs import PHASES, Drawing
from timing import Row, clock_ms, steady_medians

TIME_LIMIT_SECONDS = 300


def measure(script: str, arguments: list[str], folder: Path, name: str) -> Row:
    """Runs `script`, which must call `report`. Returns its figures and saves its picture as `name`,
    or says why there are none."""
    import glisk

    array = folder / (name.lower().replace(",", "").replace(" ", "-") + ".npy")
    command = [sys.executable, script, *arguments, str(array)]
    try:
        child = subprocess.run(command, capture_output=True, text=True, timeout=TIME_LIMIT_SECONDS)
    except subprocess.TimeoutExpired:
        print(f"{name}: stopped after {TIME_LIMIT_SECONDS} s", file=sys.stderr)
        return {}
    if child.returncode:
        log = array.with_suffix(".log")
        log.write_text(child.stderr)
        cause = [f"exit status {child.returncode}", *child.stderr.strip().splitlines()][-1]
        print(f"{name}: {cause.strip()} (see {log})", file=sys.stderr)
        return {}
    picture = np.load(array)
    with glisk.Offscreen(picture.shape[1::-1]) as canvas:
        canvas.image(picture, (0, 0))
        canvas.save(array.with_suffix(".png"))
    array.unlink()
    figures: Row = json.loads(child.stdout.splitlines()[-1])
    return figures


def report(drawing: Drawing) -> None:
    """Times `drawing`, in the process that `measure` started."""

    def frame(number: int) -> tuple[float, float]:
        calls = clock_ms(lambda: drawing.calls(number % len(PHASES)))
        return calls, calls + clock_ms(drawing.finish)

    calls, whole = steady_medians(frame)
    # A library is set up with the first phase, so only the second shows that it takes new data.
    drawing.calls(1)
    np.save(sys.argv[-1], drawing.picture())
    print(json.dumps({"driver": drawing.driver, "calls": calls, "frame": whole}))


def compare(results: dict[str, Row], peers: tuple[str, ...], goal: float = 2) -> Row:
    """The cells of one row: each library's frame, and the fastest peer's over Glisk's."""
    times = {name: results.get(name, {}).get("frame") for name in ("Glisk", *peers)}
    ours, best = times["Glisk"], min(filter(None, map(times.get, peers)), default=None)
    ratio = best / ours if best and ours else None
    drivers = {name: result["driver"] for name, result in results.items() if result}
    return {
        "In the calls": results["Glisk"].get("calls"),
        **times,
        "Ratio": ratio,
        "missed": ratio is not None and ratio < goal,
        "notes": [f"{name} drew on {driver}." for name, driver in drivers.items()],
    }
