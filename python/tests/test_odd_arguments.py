"""A good call with odd arguments or options in it raises or draws. It never panics or hangs."""

import math
import random

import glisk
import numpy as np
import pytest
from public_api import keywords
from support import covered_area

SIZE, AREA, BOUNDS = (160, 120), (0, 0, 160, 120), [(-1, -1, -1), (1, 1, 1)]
X = np.arange(9.0)
GRID = np.random.default_rng(0).random((9, 7))
CELLS = np.random.default_rng(0).random((5, 6, 7))
NUMBERS = [math.nan, math.inf, -1e308, -1, 0, 5e-324, 0.5, 1, 10, 10**6, 1e30, 1e308]
WORDS = ["", "red", "max", "equal", "2024-01-31", "$x^{$", "\0\n<&", list("abcdefghi")]
ARRAYS = [
    odd
    for it in (X, GRID, CELLS)
    for odd in (it, it[:0], it[:1], it[::-1], it * 0, it * 1e307, it * 1e-320, it * math.nan)
]
TIMES = [(X * 1e18).astype(int).astype("M8[s]"), X.astype(int).astype("m8[ns]")]
VALUES = [None, True, {1: "a"}, *NUMBERS * 3, *WORDS, *ARRAYS, *TIMES]


def series(canvas, *columns, **options):
    canvas.chart(AREA, glisk.Series(*columns, **options))


def isosurface(canvas, *arguments):
    canvas.scene(glisk.Camera()).mesh(glisk.Mesh.isosurface(*arguments))


def in_scene(name):
    def call(canvas, *arguments, **options):
        getattr(canvas.scene(glisk.Orbit((0, 0, 0), 30)), name)(*arguments, **options)

    return call


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("group", "call", "good"),
    [
        ("Heatmap", glisk.Canvas.heatmap, (GRID, AREA)),
        ("Density", glisk.Canvas.density, (X, X, AREA)),
        ("Chart", glisk.Canvas.chart, (AREA, X, X)),
        ("Contours", glisk.Canvas.contours, (GRID, AREA)),
        ("Series", series, (X, X)),
        ("Series", series, (X,)),
        ("Volume", in_scene("volume"), (CELLS, BOUNDS)),
        ("Slice", in_scene("slice"), (CELLS, BOUNDS, (0, 0, 0), (1, 1, 0))),
        ("BoxAxes", in_scene("box_axes"), (BOUNDS,)),
        (None, in_scene("streamlines"), (CELLS, CELLS, CELLS, BOUNDS)),
        (None, isosurface, (CELLS, 0.5, BOUNDS)),
    ],
)
def test_a_call_raises_or_draws_and_the_next_picture_is_right(canvas, group, call, good):
    chance, accepted, drawn = random.Random(1), [], 0
    places = [*range(len(good)), *(keywords(group) if group else [])]
    for _ in range(1500):
        numbers = chance.choices(NUMBERS, k=chance.randint(2, 4))
        change = (chance.choice(places), chance.choice([chance.choice(VALUES), sorted(numbers)]))
        # Most faults need two odd values, so changes that were accepted are used again.
        changes = dict([*chance.sample(accepted, min(len(accepted), 2)), change])
        arguments = [changes.pop(index, it) for index, it in enumerate(good)]
        canvas.reset(SIZE)
        try:
            call(canvas, *arguments, **changes)
            canvas.flush()
        except (TypeError, ValueError):
            continue
        accepted.append(change)
        drawn += 1
    assert drawn > 20
    canvas.reset(SIZE)
    canvas.rect((0, 0, 10, 10))
    assert covered_area(canvas.pixels()) == 100
