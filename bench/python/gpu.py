"""Large arrays that change in every frame, at 1920x1080, beside pygfx and VisPy."""

import importlib
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import gpu_jobs as j
from gpu_jobs import Drawing, Job
from isolated import compare, measure, report
from timing import Row, Wanted

PEERS = ("pygfx", "VisPy")
# Each route from the arrays to the picture: its jobs, their names' suffix, and what is read back.
ROUTES = {
    "numpy": (j.WITH_PEERS, "", "to numpy"),
    "wait": (j.ALONE, "", "no"),
    "cuda": (j.ON_CUDA, ", from a CUDA tensor", "to CUDA"),
    "cpu": (j.ON_CUDA, ", through tensor.cpu()", "to CUDA, through numpy"),
}


def run(folder: Path, seed: int, wanted: Wanted) -> Iterator[Row]:
    for route, (jobs, suffix, read_back) in ROUTES.items():
        chosen = [job for job in jobs if wanted(job.name + suffix)]
        if chosen and jobs is j.ON_CUDA and not _has_cuda():
            continue
        for job in chosen:
            libraries = ("Glisk", *PEERS) if route == "numpy" else ("Glisk",)
            results = {name: _measure(name, route, job, folder, seed) for name in libraries}
            yield {"Job": job.name + suffix, "Read back": read_back} | compare(results, PEERS)


def _has_cuda() -> bool:
    command = [sys.executable, "-c", "import torch; assert torch.cuda.is_available()"]
    return bool(find_spec("torch")) and not subprocess.run(command, capture_output=True).returncode


def _measure(library: str, route: str, job: Job, folder: Path, seed: int) -> Row:
    arguments = [library, route, job.name, str(seed)]
    return measure(__file__, arguments, folder, f"gpu {job.name} {route} {library}")


def _drawing(library: str, route: str, name: str, seed: int) -> Drawing:
    module: Any = importlib.import_module(f"gpu_{library.lower()}")
    [job] = [job for job in ROUTES[route][0] if job.name == name]
    if route == "numpy":
        drawing: Drawing = module.drawing(job.kind, job.frames(seed))
    elif route == "wait":
        drawing = module.drawing(job.kind, job.frames(seed), read_back=False)
    else:
        drawing = module.cuda_drawing(job.kind, job.frames(seed), direct=route == "cuda")
    return drawing


if __name__ == "__main__":
    report(_drawing(sys.argv[1], sys.argv[2], sys.argv[3], int(sys.argv[4])))
