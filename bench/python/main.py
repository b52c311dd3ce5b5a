"""Times Glisk from Python beside pygame-ce and raylib's binding; run it with scripts/bench-python.

Each library runs in a process of its own, in turn, and saves a frame of each scene.
"""

import argparse
import importlib
import json
import subprocess
import sys
from pathlib import Path

import array_calls

LIBRARIES = {"Glisk": "with_glisk", "pygame-ce": "with_pygame", "raylib": "with_raylib"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument("--folder", type=Path, required=True, help="where pictures and data go")
    parser.add_argument("--rust", required=True, help="the built array_calls example")
    parser.add_argument("--only", choices=LIBRARIES, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.only:
        print(json.dumps(importlib.import_module(LIBRARIES[options.only]).run(options.folder)))
        return

    rows: dict[str, dict[str, float]] = {}
    for library in LIBRARIES:
        command = [sys.executable, *sys.argv, "--only", library]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        for job, figure in json.loads(output.splitlines()[-1]).items():
            rows.setdefault(job, {})[library] = figure
    calls = array_calls.run(options.folder, options.rust)
    if options.json:
        print(json.dumps(rows | calls, indent=1))
        return
    for table, columns in [(rows, list(LIBRARIES)), (calls, ["Python", "Rust"])]:
        print(f"{'':44}" + "".join(f"{column:>11}" for column in columns))
        for job, figures in table.items():
            cells = (f"{figures[column]:.3g}" if column in figures else "-" for column in columns)
            print(f"{job:44}" + "".join(f"{cell:>11}" for cell in cells))
        print()


if __name__ == "__main__":
    main()
