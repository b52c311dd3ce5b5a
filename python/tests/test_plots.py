"""Contours, vector fields, meshes of values and charts."""

import glisk
import numpy as np
import pytest
from glisk import Offscreen
from support import AREA, BLUE, RED, at, picture

Y, X = np.mgrid[:48, :64] + 0.5


def test_contours_of_distance_are_circles(canvas: Offscreen) -> None:
    lines = canvas.trace_contours(np.hypot(X - 32, Y - 24), AREA, levels=[10, 20])
    assert sorted(level for level, _ in lines) == [10, 20]
    for level, points in lines:
        assert np.hypot(*(points - (32, 24)).T) == pytest.approx(level, abs=0.05)


def test_u_runs_along_columns_and_v_along_rows(canvas: Offscreen) -> None:
    lines = canvas.trace_streamlines(np.full(X.shape, 2), np.ones(X.shape), AREA)
    assert lines
    for line in lines:
        dx, dy = line[-1] - line[0]
        assert dx > 0
        assert dx == pytest.approx(2 * dy)


def test_every_kind_of_mesh_puts_its_cells_in_place(canvas: Offscreen) -> None:
    xs, ys, cmap = [0, 16, 64], [0, 48], ["red", "blue"]
    x, y = np.meshgrid(xs, ys)
    triangles = [[0, 1, 4], [0, 4, 3], [1, 2, 5], [1, 5, 4]]
    for draw in [
        lambda c: c.mesh_field([[0, 1]], cmap, x=xs, y=ys),
        lambda c: c.mesh_field([[0, 1]], cmap, x=x, y=y),
        lambda c: c.mesh_field([[0, 1]], cmap, points=np.dstack([x, y])),
        lambda c: c.mesh_field([0, 0, 1, 1], cmap, x=x.ravel(), y=y.ravel(), triangles=triangles),
    ]:
        pixels = picture(canvas, draw)
        assert (at(pixels, 14, 20), at(pixels, 18, 20)) == (RED, BLUE)


def test_a_chart_draws_each_kind_of_series_at_its_value(canvas: Offscreen) -> None:
    history = glisk.History(3)
    history.extend([-5, 0, 5], [0, 8, 8])
    history.push(10, 8)
    assert history.samples().tolist() == [[0, 8], [5, 8], [10, 8]]
    canvas.reset((300, 200))
    camera = glisk.Camera2D.stretch((0, 0, 10, 10), glisk.Figure(canvas.area).plot)
    series = [
        glisk.Series(history, color="red", width=4),
        glisk.Series([0, 10], [2, 2], color="blue", width=4),
        glisk.Series([5] * 11, color="red", width=4),
    ]
    canvas.chart(canvas.area, *series, camera=camera)
    colors = [at(canvas.pixels(), *camera.to_screen((5, y))) for y in (8, 2, 5)]
    assert colors == [RED, BLUE, RED]
