"""Compares the pictures that another platform drew with those that Linux drew.

Usage: compare.py EXPECTED_FOLDER ACTUAL_FOLDER
"""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

# GL leaves the places of samples, and the rounding of edges, to each driver. So a few pixels may
# differ by much, and the rest by little.
MAX_MEAN = 1.0
LARGE, MAX_LARGE_SHARE = 48, 0.002


def over_black(path: Path) -> NDArray[np.int_]:
    """Returns a picture as a screen shows it."""
    image = Image.open(path).convert("RGBA")
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "black"), image), int)


def compare(expected: Path, actual: Path) -> tuple[bool, str]:
    """Returns whether two pictures are alike, and by how much they differ."""
    first, second = over_black(expected), over_black(actual)
    if first.shape != second.shape:
        return False, f"its shape is {second.shape}, not {first.shape}"
    error = np.abs(first - second).max(axis=2)
    mean, share = float(error.mean()), float((error > LARGE).mean())
    summary = f"mean difference {mean:.3f} in 255; {share:.3%} of pixels over {LARGE}"
    return mean <= MAX_MEAN and share <= MAX_LARGE_SHARE, summary


def main(expected: Path, actual: Path) -> int:
    results = {it.stem: compare(it, actual / it.name) for it in sorted(expected.glob("*.png"))}
    for name, (is_alike, summary) in results.items():
        print(f"{'ok' if is_alike else 'DIFFERS':8}{name:15}{summary}")
    return 0 if results and all(is_alike for is_alike, _ in results.values()) else 1


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
