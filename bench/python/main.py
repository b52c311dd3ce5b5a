"""Times Glisk from Python beside its peers, and prints Markdown tables.

Times are in milliseconds. A ratio is the peer's time over Glisk's, and is bold if under its goal.
For uploads, effects and web it is Glisk's time over a baseline's, and is bold if over its limit.
"""

import argparse
import importlib
import json
import os
import random
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import cases
from timing import Row, print_table

LIBRARIES = {"Glisk": "with_glisk", "pygame-ce": "with_pygame", "raylib": "with_raylib"}
TITLES = {
    "window": "In a window",
    "start": "From the start of the process",
    "flat": "2D calls, against pygame-ce",
    "fills": "Filled paths, against Blend2D",
    "plots": "Plots, against matplotlib",
    "figures": "Figures for print, against matplotlib; density, against Datashader",
    "solids": "3D calls, against raylib's binding",
    "effects": "Translucency, cylinders and occlusion, against plainer scenes",
    "arrays": "Array calls, against Rust",
    "files": "Pictures, read back and saved",
    "films": "Recording 24 frames",
    "web": "The flow demo at 1280x720, served to a browser",
    "gpu": "Large arrays at 1920x1080, against pygfx and VisPy",
    "volumes": "Volumes at 1280x720, against VisPy, pygfx and PyVista",
    "isosurfaces": "Isosurfaces, against scikit-image",
    "robot": "Colour, depth and ids, against MuJoCo",
    "uploads": "Uploads and reading back, as tuned for a GPU",
}
HEADLESS = ["gpu", "volumes", "uploads"]


def window(seed: int) -> Iterator[Row]:
    """Each library runs in a process of its own, in turn, and saves a frame of each scene."""
    rows: dict[str, Row] = {}
    for library in LIBRARIES:
        command = [sys.executable, *sys.argv, "--seed", str(seed), "--library", library]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        for job, figure in json.loads(output.splitlines()[-1]).items():
            rows.setdefault(job, {"Job": job, **dict.fromkeys(LIBRARIES)})[library] = figure
    yield from rows.values()


def table(name: str, options: argparse.Namespace) -> Iterable[Row]:
    """Imports a table only to run it, so that the other tables' peers need not be installed."""

    def wanted(row: str) -> bool:
        return bool(re.search(options.rows, row))

    common, load = (options.folder, options.seed, wanted), importlib.import_module
    tables: dict[str, Callable[[], Iterable[Row]]] = {
        "window": lambda: window(options.seed),
        "start": lambda: load("start").run(*common),
        "flat": lambda: cases.run(load("two_d").CASES, load("two_d").Pygame, *common),
        "fills": lambda: cases.run(load("fills").CASES, load("fills").Blend2D, *common),
        "plots": lambda: cases.run(load("plots").CASES, load("plots").Matplotlib, *common),
        "figures": lambda: load("figures").run(*common),
        "solids": lambda: cases.run(load("three_d").CASES, load("three_d").Raylib, *common),
        "effects": lambda: load("effects").run(*common),
        "arrays": lambda: load("array_calls").run(*common, options.rust),
        "files": lambda: load("files").run(*common),
        "films": lambda: load("films").run(*common),
        "web": lambda: load("web").run(wanted),
        "gpu": lambda: load("gpu").run(*common),
        "volumes": lambda: load("volumes").run(*common),
        "isosurfaces": lambda: load("volumes").run_isosurfaces(options.seed, wanted),
        "robot": lambda: load("robot").run(*common),
        "uploads": lambda: load("uploads").run(options.seed, wanted),
    }
    return tables[name]()


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bench-python", description=__doc__)
    parser.add_argument("tables", nargs="*", help=f"any of {', '.join(TITLES)}; all by default")
    parser.add_argument("--rows", default="", metavar="REGEX", help="only the rows that match")
    parser.add_argument("--gl", choices=["gl3", "es3", "es2"], help="Glisk's GL level")
    parser.add_argument(
        "--seed", type=int, default=random.randrange(10**6), help="fresh by default"
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--folder", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--rust", help=argparse.SUPPRESS)
    parser.add_argument("--headless", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--library", choices=LIBRARIES, help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()
    known = HEADLESS if options.headless else list(TITLES)
    if unknown := set(options.tables) - set(known):
        parser.error(f"no such table: {', '.join(unknown)}")
    os.environ |= {"GLISK_GL": options.gl or "auto", "BENCH_SEED": str(options.seed)}
    if options.library:
        print(json.dumps(importlib.import_module(LIBRARIES[options.library]).run(options.folder)))
        return

    print(f"Seed {options.seed}; the pictures are in {options.folder}.", file=sys.stderr)
    chosen = options.tables or known
    if options.json:
        print(json.dumps({name: list(table(name, options)) for name in chosen}, indent=1))
        return
    for name in chosen:
        print_table(TITLES[name], table(name, options))


if __name__ == "__main__":
    main()
