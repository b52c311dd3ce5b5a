"""A figure for print beside matplotlib's, and a density view beside Datashader's."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from timing import Row, Wanted, clock_ms, median_ms

DATA = """
import sys
import numpy as np
y, x = np.mgrid[0:1:200j, 0:1:200j]
field = np.sin(9 * x + {seed} % 7) * np.cos(7 * y * x) + x * y
t = np.linspace(0, 10, 500)
wave, samples = np.sin(t) * np.exp(-t / 5), np.random.default_rng({seed}).normal(size=5000)
"""
FIGURES = {
    "Glisk": """
import glisk
page = glisk.Offscreen((170, 130), units="mm")
a, b, c, d = page.area.tiles(2, 2)
box = dict(x=(0, 1), y=(0, 1), xlabel="$x$", ylabel="$y$")
page.heatmap(field, a, "RdBu_r", label=r"$\\omega_z$", **box)
page.heatmap(field, b, levels=10, label=r"$\\psi$", **box)
page.chart(c, glisk.Series(t, wave, band=(wave - 0.1, wave + 0.1), label="u"), xlabel="$t$")
page.chart(d, glisk.Series(samples, bins=30), ylabel="count")
page.save(sys.argv[1])
""",
    "matplotlib": """
import matplotlib
matplotlib.use("pdf")
import matplotlib.pyplot as plt
inches = (170 / 25.4, 130 / 25.4)
figure, ((a, b), (c, d)) = plt.subplots(2, 2, figsize=inches, layout="constrained")
image = a.imshow(field, "RdBu_r", extent=(0, 1, 0, 1), origin="lower", interpolation="bilinear")
figure.colorbar(image, label=r"$\\omega_z$")
figure.colorbar(b.contourf(x, y, field, 10), label=r"$\\psi$")
for axes in (a, b):
    axes.set(xlabel="$x$", ylabel="$y$", aspect="equal")
c.plot(t, wave, label="u")
c.fill_between(t, wave - 0.1, wave + 0.1, alpha=0.25)
c.set(xlabel="$t$")
c.legend()
d.hist(samples, 30)
d.set(ylabel="count")
figure.savefig(sys.argv[1], dpi=300)
""",
}


def figure(folder: Path, seed: int, kind: str) -> Row:
    """From the start of the process to the file. Both put their images in at 300 dpi."""
    times, sizes = {}, {}
    for library, source in FIGURES.items():
        path = folder / f"figure-{library}.{kind}"
        command = [sys.executable, "-c", DATA.format(seed=seed) + source, str(path)]
        runs = [clock_ms(lambda it=command: subprocess.run(it, check=True)) for _ in range(6)]  # type: ignore[misc]
        times[library], sizes[library] = float(np.median(runs[1:])), path.stat().st_size
    ratio, size = times["matplotlib"] / times["Glisk"], sizes["Glisk"] / sizes["matplotlib"]
    missed = ["Ratio"] * (ratio < 5) + ["Size over the peer's"] * (size > 2)
    row = {"Job": f"2x2 figure as {kind}", "Glisk": times["Glisk"], "Peer": times["matplotlib"]}
    return row | {"Ratio": ratio, "Size over the peer's": size, "missed": missed}


def density(folder: Path, seed: int, count: int, dtype: str) -> Row:
    """From points to coloured pixels, with the range found from the data. Datashader gets the
    faster of a pandas table and a Dask one that has a part for each core."""
    import os

    import dask.dataframe
    import datashader
    import glisk
    import pandas as pd

    x, y = np.random.default_rng(seed).standard_normal((2, count), np.dtype(dtype))
    y += np.sin(2 * x)
    canvas = glisk.Offscreen((1000, 700))
    _, _, width, height = canvas.density(x, y, canvas.area).viewport
    canvas.save(folder / "density.png")

    def ours() -> None:
        canvas.clear("black")
        canvas.density(x, y, canvas.area)
        canvas.pixels()

    def theirs(table: object) -> None:
        counts = datashader.Canvas(int(width), int(height)).points(table, "x", "y")
        datashader.transfer_functions.shade(counts, how="log")

    table = pd.DataFrame({"x": x, "y": y}, copy=False)
    tables = [table, dask.dataframe.from_pandas(table, npartitions=os.cpu_count()).persist()]
    own, peer = median_ms(ours), min(median_ms(lambda it=it: theirs(it)) for it in tables)  # type: ignore[misc]
    row = {"Job": f"density of {count:,} {dtype}", "Glisk": own, "Peer": peer, "Ratio": peer / own}
    return row | {"Size over the peer's": None, "missed": ["Ratio"] * (peer / own < 2)}


def run(folder: Path, seed: int, wanted: Wanted) -> Iterator[Row]:
    yield from (
        figure(folder, seed, kind) for kind in ("pdf", "svg") if wanted(f"figure as {kind}")
    )
    for count, dtype in [(10**6, "float64"), (10**8, "float32"), (10**8, "float64")]:
        if wanted(f"density of {count:,} {dtype}"):
            yield density(folder, seed, count, dtype)
