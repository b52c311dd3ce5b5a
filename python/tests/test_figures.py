"""Panels, fills, formulas and tables, against geometry, numpy and matplotlib."""

import datetime as dt
import re

import glisk
import matplotlib as mpl
import matplotlib.tri
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from glisk import Series
from support import BLUE, RED, WHITE, at, covered_area

SIZE = (400, 300)
Y, X = (np.mgrid[0:60, 0:80] + 0.5) * 5
RADIUS = np.hypot(X - 200, Y - 150)
CAMERA = glisk.Camera2D.stretch((0, 0, 10, 10), (50, 50, 200, 200))
RANDOM = np.random.default_rng(1)


@pytest.fixture
def canvas(canvas):
    canvas.reset(SIZE)
    return canvas


@pytest.fixture
def words(canvas, tmp_path):
    """Returns the text that has been drawn."""

    def words():
        canvas.save(tmp_path / "a.svg")
        return re.findall(r">([^<]*)</text>", (tmp_path / "a.svg").read_text())

    return words


def chart(canvas, *series, **options):
    canvas.reset(SIZE)
    canvas.chart(canvas.area, *series, **options)
    return canvas.pixels()


def red_area(canvas, series):
    """In the units of CAMERA."""
    return covered_area(chart(canvas, series, camera=CAMERA, ink="black")) / 400


def test_a_filled_band_has_the_area_of_its_ring(canvas):
    canvas.contours(RADIUS, canvas.area, levels=[40, 120], filled=True, color="red")
    assert covered_area(canvas.pixels()) == pytest.approx(np.pi * (120**2 - 40**2), rel=0.003)


@pytest.mark.parametrize("alpha", [255, 128])
def test_bands_have_their_middles_colours_or_with_no_range_even_ones(canvas, alpha):
    levels, scale = [0, 50, 100, 300], [(0, 0, 0, alpha), (255, 0, 0, alpha)]
    for vmax, middles in [(300, [25, 75, 200]), (None, [50, 150, 250])]:
        canvas.clear("black")
        canvas.contours(RADIUS, canvas.area, levels=levels, filled=True, cmap=scale, vmax=vmax)
        reds = [at(canvas.pixels(), x, 150)[0] for x in (220, 280, 399)]
        assert reds == pytest.approx(alpha * np.array(middles) / 300, abs=1.5)


@pytest.mark.parametrize("mesh", ["grid", "triangles"])
def test_filled_noise_covers_everything_but_its_gaps(canvas, mesh):
    values = RANDOM.integers(0, 4, X.shape).astype(float)
    values[20:30, 30:50] = np.nan
    options = {"levels": [0, 1, 2, 3], "filled": True, "cmap": ["red", "yellow"]}
    if mesh == "grid":
        canvas.contours(values, canvas.area, **options)
    else:
        cells = mpl.tri.Triangulation(X.ravel(), Y.ravel()).triangles
        canvas.mesh_contours(values.ravel(), x=X.ravel(), y=Y.ravel(), triangles=cells, **options)
    red = canvas.pixels()[..., 0]
    assert not red[100:150, 150:250].any()
    red[96:154, 146:254] = 255
    assert (red[3:-3, 3:-3] == 255).all()
    assert mesh != "grid" or (red == 255).all()


def test_bars_bands_and_histograms_have_their_areas(canvas):
    assert red_area(canvas, Series([2, 4, 6], [3, 5, 1], bars=True, color="red")) == pytest.approx(
        14.4
    )
    values = RANDOM.normal(5, 2, 40)
    counts, edges = np.histogram(values, 11)
    inside = np.diff(edges.clip(0, 10)) @ counts.clip(0, 10)
    assert red_area(canvas, Series(values, bins=11, color="red")) == pytest.approx(inside, rel=0.01)
    edges = Series([1, 2, 2, 5, 5, 7], bins=[1, 2, 5], color="red")
    assert red_area(canvas, edges) == pytest.approx(1 + 3 * 4)
    for count in (11, 100_001):
        x = np.linspace(0, 10, count)
        band = Series(x, x * np.nan, band=(x / 2, x), color="red")
        assert red_area(canvas, band) == pytest.approx(25 / 4, rel=0.02)


def test_dense_bars_leave_no_seams(canvas):
    bars = Series(np.linspace(0, 10, 77), np.full(77, 9), bars=True, color="red")
    assert (chart(canvas, bars, camera=CAMERA)[100:240, 52:248] == RED).all()


def test_bars_that_share_pixels_are_drawn_once_and_as_far_as_they_reach(canvas):
    heights = np.where(np.arange(100_000) % 100, 1, 4)
    bars = Series(np.linspace(0.01, 9.99, 100_000), heights, bars=True, color="red")
    canvas.take_counts()
    assert red_area(canvas, bars) == pytest.approx(40, rel=0.02)
    assert canvas.take_counts()["bytes_uploaded"] < 500_000


def test_a_histogram_of_far_more_bins_than_pixels_has_its_area(canvas):
    edges = np.linspace(0, 10, 500_001)
    middles = (edges[1:] + edges[:-1]) / 2
    values = np.r_[middles, middles[:250_000], middles[:250_000]]
    assert red_area(canvas, Series(values, bins=edges, color="red")) == pytest.approx(20, rel=0.01)


def test_error_bars_reach_below_and_above(canvas):
    point = Series([5], [5], dots=True, yerr=[[1], [3]], xerr=2, color="red")
    rows, columns = np.nonzero(chart(canvas, point, camera=CAMERA, ink="black")[..., 0])
    assert [rows.min(), rows.max(), columns.min(), columns.max()] == [89, 170, 109, 190]


def test_a_heatmap_places_cells_by_their_coordinates(canvas):
    for y in ([10, 20], [5, 15, 25], [20, 10], [5, 7, 25]):
        rows = [[0, 0, 0], [0, 0, 1]][:: 1 if y[0] < y[1] else -1]
        camera = canvas.heatmap(rows, canvas.area, ["blue", "red"], x=(0, 30), y=y)
        assert list(camera.visible) == pytest.approx([0, 5, 30, 20])
        places = [(25, 20), (15, 20), (25, 6)]
        assert [at(canvas.pixels(), *camera.to_screen(it)) for it in places] == [RED, BLUE, BLUE]
        assert camera.to_screen((0, 25))[1] < camera.to_screen((0, 5))[1]


def test_at_a_columns_width_each_field_has_a_quarter_of_it():
    with glisk.Offscreen((85, 70), units="mm") as page:
        for tile in page.area.tiles(2, 2):
            field = np.sin(X / 40)[:, :60]
            camera = page.heatmap(
                field, tile, x=(0, 1), y=(0, 1), xlabel="x", ylabel="y", label="u"
            )
            assert camera.viewport.width > page.size[0] / 4


@pytest.mark.parametrize("size", [(160, 130), (380, 280)])
@pytest.mark.parametrize("factor", [1, 1e-9, 123456])
def test_labels_stay_inside_the_rectangle(canvas, size, factor):
    rect, labels = (10, 10, *size), {"xlabel": "x", "ylabel": r"$\frac{a}{b}$", "title": "T"}
    for draw in [
        lambda: canvas.heatmap(
            X * factor, rect, x=(0, factor), y=(-factor, 0), label="p", **labels
        ),
        lambda: canvas.chart(rect, Series(X[0] * factor, -X[0] * factor, label="a"), **labels),
        lambda: canvas.heatmap(
            X, rect, **dict.fromkeys(["label", *labels], "many long words " * 3)
        ),
        lambda: canvas.chart(rect, Series(["first of all", "b", "c"], [factor] * 3, bars=True)),
    ]:
        canvas.clear("white")
        draw()
        pixels = canvas.pixels()
        assert (pixels != WHITE).any()
        pixels[10 : 10 + size[1], 10 : 10 + size[0]] = WHITE
        assert (pixels == WHITE).all()


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_density_is_numpys_histogram(canvas, dtype):
    x, y = RANDOM.normal(size=(2, 700_000)).astype(dtype)
    x[::1000] = np.nan
    camera = canvas.density(x, y, canvas.area, "gray", xlim=(-3, 2), ylim=(-2, 4), vmin=0, vmax=256)
    left, top, width, height = map(int, camera.viewport)
    counts = np.histogram2d(y, x, (height, width), [(-2, 4), (-3, 2)])[0][::-1]
    shown = canvas.pixels()[top : top + height, left : left + width, 0]
    assert counts.max() > 40
    assert np.abs(shown - counts).mean() < 0.01


@pytest.mark.parametrize(
    "name", ["RdBu_r", "twilight", "tab10", "tab20", "seismic", "Spectral", "Greys", "hsv", "Set1"]
)
def test_a_colour_map_is_matplotlibs(name):
    places = (np.arange(0, 256, 5) + 0.5) / 256
    ours = [glisk.ColorScale(name, 0, 1).color(place) for place in places]
    assert np.abs(ours - mpl.colormaps[name](places) * 255).max() <= 2


def test_a_formula_is_set_and_a_price_is_not(canvas, words):
    canvas.chart(
        canvas.area,
        [1],
        xlabel=r"$\omega_z$",
        ylabel="$5 to $9",
        title=r"$\wrong$",
        xticks=[],
        yticks=[],
    )
    canvas.text("$x^2$", (0, 0), math=False)
    assert sorted(words()) == sorted(["ω", "z", "$5 to $9", r"$\wrong$", "$x^2$"])


def test_scripts_and_fractions_lie_where_they_should(canvas):
    def ink(tex):
        canvas.clear("black")
        canvas.text(f"${tex}$", (20, 150), 60, valign="baseline")
        rows, columns = np.nonzero(canvas.pixels()[..., 0])
        assert columns.max() <= 24 + glisk.Font().measure(f"${tex}$", 60)[0]
        return rows.min(), rows.max(), columns.max()

    top, bottom, right = ink("x")
    assert ink("x^2")[0] < top - 10
    assert ink("x_2")[1] > bottom + 5
    assert ink(r"\hat{x}")[0] < top - 8
    assert ink(r"\sqrt{x}")[2] > right + 25
    high, low, wide = ink(r"\frac{x}{x}")
    assert (high < top, low > bottom, wide < right + 10) == (True, True, True)


def test_two_arrays_are_x_and_y(canvas):
    x, y = [1, 5, 6], [3, 1, 2]
    assert (chart(canvas, x, y) == chart(canvas, Series(x, y))).all()
    with pytest.raises(TypeError, match=r"glisk.Series\(x, y\)"):
        chart(canvas, x, y, y)


def test_a_pandas_series_brings_its_index_and_name(canvas):
    column = pd.Series([3, 1, 2], pd.Index([1, 5, 6], name="t"), name="flow")
    plain = chart(canvas, Series([1, 5, 6], [3, 1, 2], label="flow"), xlabel="t", ylabel="flow")
    assert (chart(canvas, column) == plain).all()
    assert (chart(canvas, column.to_frame()) == plain).all()


@pytest.mark.parametrize("dtype", [None, "Int64", "Float32", object])
def test_missing_values_leave_gaps(canvas, dtype):
    values = [1, 2, None, 4, 3]
    column = pd.Series(values, dtype=dtype) if dtype else values
    assert (chart(canvas, column) == chart(canvas, np.array(values, float))).all()


def test_dates_of_every_kind_give_one_picture(canvas, words):
    days = [dt.datetime(2024, 2, day) for day in (26, 27, 28, 29)] + [dt.datetime(2024, 3, 1)]
    days[2] = None
    index, y = pd.DatetimeIndex(days), [1, 2, 3, 4, 2]
    expected = chart(canvas, np.array(days, "M8[D]"), y)
    assert {"29 Feb", "1 Mar", "2024"} <= set(words())
    zoned = index.tz_localize("Asia/Tokyo")
    assert (chart(canvas, days, y, xlim=("2024-02-26", None)) == expected).all()
    for x in (days, [it and it.date() for it in days], index, zoned, pd.Series(zoned), list(index)):
        assert (chart(canvas, Series(x, y)) == expected).all()
    chart(canvas, days, y, xlim=(days[0], days[1]))
    assert "12:00" in words()


def test_durations_categories_and_own_ticks_are_labelled(canvas, words):
    chart(canvas, pd.to_timedelta([0, 6], "h"), [1, 2])
    assert "4 h" in words()
    chart(canvas, Series(["oak", "tin"], [1, 2], bars=True), Series(["tin", "ash"], [1, 2]))
    assert words()[:3] == ["oak", "tin", "ash"]
    chart(canvas, [0, 1], xticks={0: "low", 1: "high", 2: "out"}, yticks=[0.1 * 3])
    assert words() == ["low", "high", "0.3"]


def test_a_data_array_brings_coordinates_in_either_direction(canvas, words):
    coordinates = {"lat": ("lat", np.linspace(-60, 60, 60), {"units": "°N"}), "lon": X[0]}
    field = xr.DataArray(Y, coordinates, name="t", attrs={"long_name": "Heat", "units": "K"})
    pictures = []
    for given in (field, field[::-1, ::-1]):
        canvas.clear("black")
        canvas.heatmap(given, canvas.area)
        pictures.append(canvas.pixels().astype(int))
    assert np.abs(pictures[0] - pictures[1]).max() <= 3
    assert {"lon", "lat (°N)", "Heat (K)"} <= set(words())


def test_zoned_dates_are_instants_shown_by_the_first_ones_clock(canvas, words):
    # Berlin's clocks go back within this hour.
    times = pd.date_range("2024-10-27 01:00", periods=20, freq="10min", tz="Europe/Berlin")
    flow = pd.Series(range(20), times)
    expected = chart(canvas, Series(flow, color="red"))
    assert {"01:00", "04:00", "2024-10-27 UTC+2"} <= set(words())
    twice = chart(canvas, Series(flow, color="red"), Series(flow.tz_convert("UTC"), color="blue"))
    assert (expected == RED).all(axis=2).any()
    assert not (twice == RED).all(axis=2).any()
    camera = canvas.chart(canvas.area, flow, xlim=("2024-10-27 01:00", None))
    assert camera.visible.x == pytest.approx(times[0].timestamp(), abs=0.01)


def test_errors_and_categories_follow_sorted_rows(canvas):
    means, errors = pd.Series([3, 1, 2], list("abc")), pd.Series([1, 0.1, 0.5], list("abc"))
    expected = chart(canvas, Series(list("bca"), [1, 2, 3], bars=True, yerr=[0.1, 0.5, 1]))
    for column in (means, means.set_axis(pd.CategoricalIndex(list("abc")))):
        assert (
            chart(canvas, Series(column.sort_values(), bars=True, yerr=errors)) == expected
        ).all()


def test_grouped_tables_give_bars_at_whole_years(canvas, words):
    sums = pd.Series([1, 2, 3, 4], pd.MultiIndex.from_product([[2020, 2021], ["N", "S"]]))
    chart(canvas, Series(sums, bars=True), yticks=[])
    assert words() == ["2020, N", "2020, S", "2021, N", "2021, S"]
    chart(canvas, Series(sums.unstack(), bars=True), yticks=[])
    assert words() == ["N", "S", "2020", "2021"]


def test_a_table_has_crisp_cells(canvas):
    camera = canvas.heatmap(pd.DataFrame([[0.0, 1.0]]), canvas.area, ["blue", "red"])
    assert [at(canvas.pixels(), *camera.to_screen((x, 0))) for x in (0.45, 0.55)] == [BLUE, RED]


@pytest.mark.parametrize("levels", [None, [0, 50, 100]])
def test_uneven_coordinates_are_interpolated_out_to_the_edges(canvas, levels):
    y = np.array([0.0, 10, 100])
    camera = canvas.heatmap(np.c_[y, y], canvas.area, ["black", "red"], y=y, levels=levels)
    reds = [at(canvas.pixels(), *camera.to_screen((0.5, y)))[0] for y in (48, 52, 140)]
    assert reds == pytest.approx([64, 191, 191] if levels else [122, 133, 255], abs=2)


def test_filled_contours_show_their_gaps_and_their_levels(canvas, words):
    values = np.where(RADIUS < 30, np.nan, RADIUS)
    options = {"levels": [1, 2, 50, 100.5, 200], "nan_color": "blue", "xticks": [], "yticks": []}
    camera = canvas.heatmap(values, canvas.area, **options)
    assert [at(canvas.pixels(), *camera.to_screen(it))[:3] for it in [(40, 30), (1, 1)]] == [
        BLUE[:3],
        (0, 0, 0),
    ]
    assert words() == ["1", "2", "50", "100.5", "200"]


def test_uneven_levels_may_include_zero(canvas, words):
    canvas.heatmap(RADIUS, canvas.area, levels=[-1, 0, 10, 100], xticks=[], yticks=[])
    assert words() == ["\N{MINUS SIGN}1", "0", "10", "100"]


def test_contours_keep_a_data_arrays_north_on_top(canvas):
    latitudes = np.linspace(90, -90, 19)
    field = xr.DataArray(np.c_[latitudes, latitudes], {"lat": latitudes, "lon": [0, 1]})
    with canvas.view(canvas.heatmap(field, canvas.area)):
        [(_, line)] = canvas.trace_contours(field, (-0.5, -95, 2, 190), levels=[55])
    assert line[:, 1] == pytest.approx(55)


def test_a_panel_with_no_room_for_labels_shows_its_data(canvas):
    canvas.heatmap([[1, 0]], (0, 0, 40, 20), ["blue", "red"], label="x")
    canvas.chart((50, 0, 30, 12), Series([1], bars=True, color="red"), xlabel="x")
    assert [at(canvas.pixels(), x, 9) for x in (5, 35, 65)] == [RED, BLUE, RED]


def test_a_very_short_chart_overprints_no_labels(canvas, words):
    canvas.chart((0, 0, 205, 30), [0, 1], xticks=[], text_size=16)
    assert len(words()) == 1


def test_a_histogram_on_a_log_axis_has_even_bins_there(canvas):
    values = [1, 5, 50, 60, 70, 1000]
    expected = chart(canvas, Series(values, bins=[1, 10, 100, 1000]), logx=True)
    assert (chart(canvas, Series(values, bins=3), logx=True) == expected).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: c.chart(c.area, pd.Series([1j, 2])), "complex128"),
        (lambda c: c.field(pd.DataFrame({"a": pd.to_datetime([0])}), c.area), "datetime64"),
        (lambda c: c.chart(c.area, [1, "a", None]), "object"),
        (lambda c: c.chart(c.area, Series(["a"], [1]), Series([1], [1])), "already has categories"),
        (lambda c: c.chart(c.area, Series([1, 2], band=([1], [2]))), "band"),
        (lambda c: c.chart(c.area, Series([1, 2], yerr=-1)), "negative"),
        (lambda c: c.chart(c.area, Series([1, 2], bins=[2, 1])), "bins"),
        (lambda c: c.chart(c.area, Series([1, 2], bins=10**9)), "bins"),
        (lambda c: c.heatmap(X, c.area, x=[1, 2, 3]), "80 centres"),
        (lambda c: c.heatmap(X[:3], c.area, y=[1, 3, 2]), "only rise"),
        (lambda c: c.contours(X, c.area, levels=[1], filled=True), "levels"),
        (lambda c: c.density([1], [1, 2], c.area), "y"),
        (lambda c: c.density([1], [1], c.area, xlim=(1, np.nan)), "numbers for its ends"),
        (lambda c: c.chart(c.area, [1], [1], xlim=("a", "b")), "holds categories"),
        (lambda c: c.chart(c.area, [dt.date(2024, 1, 1)], [1], xticks=["soon"]), "xticks"),
        (lambda c: c.chart(c.area, pd.DataFrame({"a": ["x"], "b": [1]})), 'y of "b"'),
    ],
)
def test_a_bad_argument_is_named(canvas, call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call(canvas)
