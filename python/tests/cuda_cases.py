"""The tests that `test_cuda.py` runs in a process that has the stand-in CUDA driver."""

import ctypes
import os

import glisk
import numpy as np
import pytest
from stand_in_arrays import STREAM, Array, CuPy, Torch, calls, driver, from_dlpack, live

SIZE, AREA = (96, 64), (0, 0, 96, 64)
SHARES = "STAND_IN_REFUSES_TO_SHARE" not in os.environ
sharing = pytest.mark.skipif(not SHARES, reason="it is about shared buffers")

rng = np.random.default_rng(3)
XY = (rng.random((300, 2)) * SIZE).astype("f4")
XYZ = rng.normal(size=(300, 3)).astype("f4")
VALUES = (rng.normal(size=300) + 1000).astype("f4")
GRID = rng.random((20, 30)).astype("f4")
RGBA = rng.integers(0, 256, (41, 53, 4)).astype("u1")
CAMERA = glisk.Camera.perspective((0, -6, 2), (0, 0, 0))

# Each is given a canvas and a function that puts an array where it should be.
ON_GPU = {
    "points": lambda canvas, on: canvas.points(on(XY), radius=on(XYZ[:, 0] + 2), values=on(VALUES)),
    "colors": lambda canvas, on: canvas.points(XY, colors=on(GRID.reshape(-1, 4).repeat(2, 0))),
    "3D points": lambda canvas, on: canvas.scene(CAMERA).points(on(XYZ), color="gold"),
    "spheres": lambda canvas, on: canvas.scene(CAMERA).spheres(
        on(XYZ), radius=0.2, values=on(VALUES), cmap="magma"
    ),
    "field": lambda canvas, on: canvas.field(on(GRID), AREA, "plasma", origin="lower"),
    "transposed field": lambda canvas, on: canvas.field(on(GRID.T), AREA),
    "half floats": lambda canvas, on: canvas.field(on(GRID.astype("f2").T), AREA),
    "booleans": lambda canvas, on: canvas.field(on(GRID > 0.5), AREA),
    "image": lambda canvas, on: canvas.image(on(RGBA), (5, 3)),
    "channels first": lambda canvas, on: canvas.image(
        on((RGBA[..., :3] / np.float32(255)).transpose(2, 0, 1).copy().transpose(1, 2, 0)), AREA
    ),
}
THROUGH_CPU = {
    "doubles": lambda canvas, on: canvas.field(on(GRID.astype("f8") + 1e9), AREA),
    "wide integers": lambda canvas, on: canvas.image(on(RGBA.astype("i2")), AREA),
    "mask": lambda canvas, on: canvas.field(on(GRID), AREA, mask=on(GRID > 0.7)),
    "polyline": lambda canvas, on: canvas.polyline(on(XY[:20])),
    "texture": lambda canvas, on: canvas.image(glisk.Texture(on(RGBA)), AREA),
}


@pytest.fixture
def canvas():
    with glisk.Offscreen(SIZE, tuning="gpu") as canvas:
        calls()
        Array.copies_to_cpu = 0
        yield canvas
    assert live() == (0, 0, 0)


def assert_same_picture(canvas, draw, library):
    pictures = []
    for on in (library, np.asarray):
        canvas.clear("navy")
        draw(canvas, on)
        pictures.append(canvas.pixels().astype(int))
    assert np.abs(pictures[0] - pictures[1]).max() <= 3
    assert len(np.unique(pictures[0].reshape(-1, 4), axis=0)) > 1


@pytest.mark.parametrize("library", [Torch, CuPy])
@pytest.mark.parametrize("name", ON_GPU)
def test_an_array_stays_on_the_gpu_and_draws_as_numpys_does(canvas, name, library):
    assert_same_picture(canvas, ON_GPU[name], library)
    assert Array.copies_to_cpu == 0
    assert ("MemcpyDtoH" in calls()) != SHARES


@pytest.mark.parametrize("library", [Torch, CuPy])
@pytest.mark.parametrize("name", THROUGH_CPU)
def test_any_other_is_copied_by_its_library(canvas, name, library):
    assert_same_picture(canvas, THROUGH_CPU[name], library)
    assert Array.copies_to_cpu > 0
    assert calls() == []


@pytest.mark.parametrize("library", [Torch, CuPy])
def test_an_array_may_be_on_another_gpu(canvas, library):
    assert_same_picture(canvas, ON_GPU["points"], lambda array: library(array, device=1))


@pytest.mark.parametrize("level", ["es3", "es2"])
def test_other_gl_levels_copy(level):
    calls()
    with glisk.Offscreen(SIZE, gl=level) as canvas:
        for draw in ON_GPU.values():
            assert_same_picture(canvas, draw, CuPy)
        assert (from_dlpack(canvas.pixels(device="cuda")) == canvas.pixels()).all()
        assert "Register" not in calls()


@sharing
def test_a_steady_frame_makes_two_copies_and_nothing_else(canvas):
    for _ in range(3):
        canvas.clear("black")
        calls()
        canvas.take_counts()
        canvas.field(Torch(GRID), AREA)
        recorded = calls()
        canvas.flush()
    copy = ["MemcpyDtoD", "StreamSynchronize"]
    assert (recorded, calls()) == (copy, ["Map", *copy, "Unmap"])
    counts = canvas.take_counts()
    assert counts["objects_created"] == 0
    assert counts["bytes_uploaded"] < 200


def test_an_array_may_change_as_soon_as_the_call_returns(canvas):
    def draw(canvas, on):
        positions = on(XY)
        canvas.points(positions)
        if isinstance(positions, Array):
            positions.overwrite(XY * 0)
            driver.finish_stream(ctypes.c_size_t(STREAM))

    assert_same_picture(canvas, draw, CuPy)


def test_memory_stays_bounded_while_arrays_grow(canvas):
    for rows in range(10, 400, 5):
        canvas.clear("black")
        canvas.points(CuPy(np.resize(XY, (rows**2, 2)) - 500))
        canvas.flush()
        allocations, buffers, _ = live()
        assert allocations <= 17
        assert buffers <= 10


@pytest.mark.parametrize(("device", "number"), [("cuda", 1), ("cuda:0", 0)])
def test_a_picture_is_handed_back_on_the_gpu(canvas, device, number):
    canvas.clear((0, 0, 0, 0))
    canvas.image(RGBA, (5, 3))
    picture, expected = canvas.pixels(device=device), canvas.pixels()
    assert ("MemcpyHtoD" in calls()) != SHARES
    canvas.clear("red")
    later = canvas.pixels(device=device)
    assert (picture.shape, picture.__dlpack_device__()) == ((64, 96, 4), (2, number))
    assert (from_dlpack(picture) == expected).all()
    assert (np.asarray(picture) == expected).all()
    assert (from_dlpack(later) == (255, 0, 0, 255)).all()
    canvas.clear("black")
    canvas.image(later, (0, 0))
    assert (canvas.pixels() == (255, 0, 0, 255)).all()


def test_a_pictures_memory_is_reused_only_after_its_consumers_kernels(canvas):
    capsule = canvas.pixels(device="cuda").__dlpack__()
    canvas.pixels(device="cuda")
    assert calls().count("MemAlloc") == 2
    del capsule
    held = [canvas.pixels(device="cuda") for _ in range(2)]
    made = calls()
    assert (made[0], made.count("CtxSynchronize"), "MemAlloc" in made) == (
        "CtxSynchronize",
        2,
        False,
    )
    del held


def test_bad_arguments_are_named(canvas):
    with pytest.raises(ValueError, match=r"positions: expected shape \(n, 2\), got shape \(300, 3"):
        canvas.points(CuPy(XYZ))
    with pytest.raises(ValueError, match="values: has 20 entries for 300"):
        canvas.points(CuPy(XY), values=CuPy(VALUES[:20]))
    with pytest.raises(ValueError, match='device: expected "cpu", "cuda"'):
        canvas.pixels(device="gpu")
    with pytest.raises(RuntimeError, match="CUDA: cuDeviceGet failed"):
        canvas.pixels(device="cuda:5")
    canvas.points(CuPy(XY[:0]))
    canvas.image(CuPy(RGBA.astype("f4")), AREA)
    with pytest.raises(ValueError, match=r"floats of 0 to 1, got 255\.0"):
        canvas.flush()
