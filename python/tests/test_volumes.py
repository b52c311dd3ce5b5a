"""3D arrays, depth and ids, as numpy gives and takes them."""

import glisk
import numpy as np
import pytest
from support import SIZE, picture

BOUNDS = ((-1, -1, -1), (1, 1, 1))
VALUES = np.random.default_rng(2).integers(0, 100, (5, 6, 7))
FORMS = {
    "float16": VALUES.astype(np.float16),
    "uint8": VALUES.astype(np.uint8),
    "big-endian": VALUES.astype(">i2"),
    "Fortran": np.asfortranarray(VALUES.astype(np.float32)),
    "rolled": np.ascontiguousarray(VALUES.transpose(1, 2, 0)).transpose(2, 0, 1),
    "strided": np.repeat(VALUES[::-1], 2, axis=2)[::-1, :, ::2],
    "list": VALUES.tolist(),
}


@pytest.mark.parametrize("form", FORMS)
def test_any_dtype_and_strides_give_one_result(canvas, form):
    def results(values):
        def draw(canvas):
            scene = canvas.scene(glisk.Camera())
            scene.volume(values, BOUNDS, opacity=[0, 0.3])
            scene.slice(values, BOUNDS, (0, 0, 0), (1, 1, 0), interpolation="linear")

        vertices = glisk.Mesh.isosurface(values, 50.5, BOUNDS).positions()
        return picture(canvas, draw).astype(int), np.sort(vertices, axis=0)

    (pixels, vertices), expected = results(FORMS[form]), results(VALUES.astype(float))
    assert np.abs(pixels - expected[0]).max() <= 3
    assert np.allclose(vertices, expected[1], atol=1e-5)


def test_the_axes_are_z_y_x_and_values_are_at_the_centres_of_cells():
    values = np.zeros((4, 5, 6))
    values[1, 2, 4] = 1
    vertices = glisk.Mesh.isosurface(values, 0.5, ((0, 0, 0), (6, 5, 4))).positions()
    assert vertices.mean(axis=0).tolist() == [4.5, 2.5, 1.5]


def test_masked_values_are_empty(canvas):
    hidden = np.ma.masked_array(VALUES, True)
    pixels = picture(canvas, lambda c: c.scene(glisk.Camera()).volume(hidden, BOUNDS, opacity=[1]))
    assert not pixels[..., :3].any()


def test_masking_the_background_leaves_the_least_value_showing(canvas):
    values = np.ma.masked_equal(np.pad(np.pad([[[9]]], 3, constant_values=1), 2), 0)
    pixels = picture(canvas, lambda c: c.scene(glisk.Camera()).volume(values, BOUNDS))
    assert pixels[..., :3].any(axis=2).sum() > 150


def test_a_volume_loads_and_draws_as_its_array_does(canvas, tmp_path):
    np.save(tmp_path / "a.npy", FORMS["Fortran"])
    volume = glisk.Volume.load(tmp_path / "a.npy")
    assert (volume.shape, volume.fit("gray").vmax) == (VALUES.shape, VALUES.max())
    loaded, direct = (
        picture(canvas, lambda c, it=it: c.scene(glisk.Camera()).volume(it, BOUNDS))
        for it in (volume, FORMS["Fortran"])
    )
    assert loaded[..., :3].any()
    assert (loaded == direct).all()


def test_depth_and_ids_give_back_the_points_that_were_drawn(canvas):
    matrix = np.array([[60, 0, 30.0], [0, 55, 25], [0, 0, 1]])
    camera = glisk.Camera.from_intrinsics(matrix, SIZE, eye=(1, 2, 5), target=(0, 0, 0))
    assert np.allclose(camera.intrinsics(SIZE), matrix)
    centers = np.array([[-1.0, 0, 0], [1, 0, 0]])
    picture(canvas, lambda c: c.scene(camera).spheres(centers, radius=0.8, id=np.arange(1, 3)))
    depth, ids = canvas.depth(), canvas.ids()
    assert (depth.dtype, ids.dtype, depth.shape, ids.shape) == ("f4", "u4", (48, 64), (48, 64))
    assert (np.isinf(depth) == (ids == 0)).all()
    v, u = np.nonzero(ids)
    local = np.c_[u, v, np.ones(len(u))] @ np.linalg.inv(matrix).T * depth[v, u, None]
    world = local @ camera.pose()[:3, :3].T + camera.pose()[:3, 3]
    assert len(world) > 200
    assert np.allclose(np.linalg.norm(world - centers[ids[v, u] - 1], axis=1), 0.8, atol=1e-3)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda s: s.volume(VALUES[0], BOUNDS), r"values: .*\(6, 7\)"),
        (lambda s: s.volume(VALUES[:0], BOUNDS), "no side of 0"),
        (lambda s: s.volume(VALUES, (0, 1)), "bounds"),
        (lambda s: s.volume(VALUES, BOUNDS, mode="sum"), "blend"),
        (lambda s: s.volume(VALUES * 1j, BOUNDS), "complex"),
        (lambda s: s.quiver(VALUES, VALUES, VALUES[1:], BOUNDS), "w"),
        (lambda s: glisk.Camera.from_intrinsics(np.eye(3), SIZE, pose=np.tri(4)), "pose"),
        (lambda s: s.sphere((0, 0, 0), 1, id=-1), "id"),
        (lambda s: s.points([(0, 0, 0)], id=[1, 2]), "id"),
    ],
)
def test_a_bad_argument_is_named(canvas, call, words):
    with pytest.raises((TypeError, ValueError), match=words):
        call(canvas.scene(glisk.Camera()))
