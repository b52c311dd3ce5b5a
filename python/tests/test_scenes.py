"""3D drawing, models and shaders."""

import base64
import json
import math
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import glisk
import numpy as np
import pytest
from glisk import Offscreen
from support import AREA, BLACK, BLUE, RED, ROOT, WHITE, at, covered_area, picture

# Eight pixels to a unit, with the origin at (32, 24).
FRONT = glisk.Camera.orthographic((0, 0, 10), (0, 0, 0), 6)
TRIANGLE = np.array([[-1, -1, 0], [1, -1, 0], [0, 1, 0]], np.float32)
UNLIT = glisk.Material(unlit=True)
RIGHT = np.array([[1, 0, 0, 2], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])


@pytest.mark.parametrize(
    ("draw", "area"),
    [
        (lambda s: s.cube((0, 0, 0), 2, unlit=True), 4),
        (lambda s: s.cuboid((0, 0, 0), (3, 2, 1), unlit=True), 6),
        (lambda s: s.sphere((0, 0, 0), 2, unlit=True), 4 * math.pi),
        (lambda s: s.spheres([(0, 0, 0)], radius=2, material=UNLIT), 12.57),
        (lambda s: s.cylinder((0, -2, 0), (0, 2, 0), 1, unlit=True), 8),
        (lambda s: s.cylinders([(0, -2, 0)], [(0, 2, 0)], material=UNLIT), 8),
        (
            lambda s: s.marks(
                glisk.Marks.cylinders([(0, -2, 0)], [(0, 2, 0)], sizes=[0.5]), material=UNLIT
            ),
            4,
        ),
        (lambda s: s.cone((0, -2, 0), (0, 2, 0), 1, unlit=True), 4),
        (
            lambda s: s.plane((0, 0, 0), (2, 3), unlit=True, rotation=glisk.rotation((1, 0, 0), 1)),
            5.05,
        ),
        (lambda s: s.polygon(TRIANGLE[:, :2], 1, unlit=True, scale=2), 8),
        (lambda s: s.mesh(glisk.Mesh(TRIANGLE, [[0, 1, 2]]), unlit=True, stretch=(3, 1, 1)), 6),
        (lambda s: s.cube((0, 0, 0), 1, unlit=True, instances=[(-2, 0, 0), (2, 0, 0)]), 2),
        (lambda s: s.line((-2, 0, 0), (2, 0, 0), width=4), 2 + math.pi / 16),  # Round ends.
    ],
)
def test_a_solid_has_its_silhouette(
    canvas: Offscreen, draw: Callable[[Any], None], area: float
) -> None:
    draw(canvas.scene(FRONT))
    assert covered_area(canvas.pixels()) / 64 == pytest.approx(area, rel=0.04)


@pytest.mark.parametrize(
    "options",
    [
        {"position": (2, 0, 0)},
        {"transform": RIGHT},
        {"instances": [RIGHT]},
    ],
)
def test_matrices_are_read_row_by_row(canvas: Offscreen, options: Any) -> None:
    canvas.scene(FRONT).cube((0, 0, 0), 1, "red", unlit=True, **options)
    assert at(canvas.pixels(), 48, 24) == RED


@pytest.mark.parametrize(
    "turn", [glisk.rotation((0, 0, 5), math.pi / 2), [[0, -1, 0], [1, 0, 0], [0, 0, 1]]]
)
def test_a_scene_scope_ends_its_transforms(canvas: Offscreen, turn: Any) -> None:
    scene = canvas.scene(FRONT)
    with scene.scope():
        scene.rotate(turn)
        assert scene.project((2, 0, 0)) == pytest.approx((32, 8))
    assert scene.project((2, 0, 0)) == pytest.approx((48, 24))


def test_light_follows_the_cosine_law(canvas: Offscreen) -> None:
    scene = canvas.scene(FRONT)
    scene.ambient(0)
    scene.light(direction=(math.sqrt(3), 0, -1))
    scene.cube((0, 0, 0), 2, material=glisk.Material("white", specular="black"))
    assert at(canvas.pixels(), 32, 24)[0] == pytest.approx(188, abs=2)  # Half the light, in sRGB.


def test_picking_finds_what_is_under_the_pointer(canvas: Offscreen) -> None:
    scene, centers = canvas.scene(FRONT), [(0, 0, 0), (2, 0, 0)]
    assert scene.pick_point((47, 24), centers, 3) == 1
    assert scene.pick_sphere((40, 24), centers, [1.5, 0.5]) == 0
    assert scene.pick_sphere((40, 24), centers, 0.5) is None
    hit = scene.pick_mesh((32, 20), glisk.Mesh(TRIANGLE))
    assert hit is not None
    assert hit.point == pytest.approx((0, 0.5, 0))


def test_a_mesh_shows_each_version_where_it_was_drawn(canvas: Offscreen) -> None:
    mesh, scene = glisk.Mesh(TRIANGLE, colors=["red"] * 3), canvas.scene(FRONT)
    scene.mesh(mesh, unlit=True)
    mesh.update(positions=TRIANGLE + (2, 0, 0), colors=["blue"] * 3)
    scene.mesh(mesh, unlit=True)
    scene.triangles(TRIANGLE - (2, 0, 0), colors=["lime"] * 3)
    pixels = canvas.pixels()
    assert (at(pixels, 32, 26), at(pixels, 48, 26)) == (RED, BLUE)
    assert np.argmax(at(pixels, 16, 26)[:3]) == 1


def test_an_orbit_follows_its_attributes() -> None:
    orbit = glisk.Orbit((0, 0, 0), 5, yaw=0, pitch=0)
    orbit.yaw += math.pi / 2
    orbit.target = (0, 1, 0)
    assert orbit.camera().eye == pytest.approx((5, 1, 0))


def sliding_triangle() -> bytes:
    """A glTF triangle whose clip "slide" takes it 4 units along x in 2 seconds."""
    data = np.concatenate([TRIANGLE.ravel(), [0, 2], [0, 0, 0, 4, 0, 0]]).astype("<f4").tobytes()
    accessor = {"bufferView": 0, "componentType": 5126}
    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "sail", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [
            {"name": "slide", "channels": [channel], "samplers": [{"input": 1, "output": 2}]}
        ],
        "buffers": [{"byteLength": len(data), "uri": uri}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [
            {**accessor, "count": 3, "type": "VEC3"},
            {**accessor, "count": 2, "type": "SCALAR", "byteOffset": 36},
            {**accessor, "count": 2, "type": "VEC3", "byteOffset": 44},
        ],
    }
    return json.dumps(document).encode()


def test_a_model_is_drawn_where_its_clip_or_pose_puts_it(canvas: Offscreen, tmp_path: Path) -> None:
    (tmp_path / "sail.gltf").write_bytes(sliding_triangle())
    model = glisk.Model.load(tmp_path / "sail.gltf")
    assert (model.clips, model.duration(0), model.bounds) == (
        ["slide"],
        2,
        ((-1, -1, 0), (1, 1, 0)),
    )
    blended, placed, flat = model.pose(), model.pose(), glisk.Material("red", unlit=True)
    blended.blend("slide", 1.5, 2 / 3)
    placed.set_node("sail", translation=(2, 0, 0))
    assert np.allclose(blended.transform("sail"), RIGHT)
    choices: list[Any] = [{"animate": "slide", "time": 1}, {"pose": blended}, {"pose": placed}]
    for options in choices:
        canvas.clear()
        canvas.scene(FRONT).model(model, material=flat, **options)
        pixels = canvas.pixels()
        assert (at(pixels, 32, 26), at(pixels, 48, 26)) == (BLACK, RED)


@pytest.mark.parametrize(
    ("declaration", "expression", "value"),
    [
        ("float u", "vec3(u, 0, 0)", 1),
        ("float u", "vec3(u, 0, 0)", np.float32(1)),
        ("bool u", "vec3(u, 0, 0)", True),
        ("vec3 u", "u", (1, 0, 0)),
        ("vec3 u", "u", "red"),
        ("mat2 u", "vec3(u * vec2(0, 1), 0)", [[0, 1], [0, 0]]),
        ("vec3 u[2]", "u[1]", [(0, 0, 1), (1, 0, 0)]),
        ("vec2 u[2]", "vec3(u[1], 0)", [[(0, 0)], [(1, 0)]]),
        ("float u[2]", "vec3(u[1], 0, 0)", [[0], [1]]),
        ("sampler2D u", "texture2D(u, uv).rgb", glisk.Texture([[RED]])),
    ],
)
def test_uniforms_reach_the_shader(
    canvas: Offscreen, declaration: str, expression: str, value: Any
) -> None:
    source = f"uniform {declaration}; vec4 effect(vec2 uv) {{ return vec4({expression}, 1); }}"
    canvas.effect(glisk.Shader.effect(source), AREA, uniforms={"u": value})
    assert at(canvas.pixels(), 9, 9) == RED


def test_a_shader_reads_the_meshs_own_attributes(canvas: Offscreen) -> None:
    shader = glisk.Shader(
        "attribute vec2 spot; void main() { gl_Position = vec4(spot, 0, 1); }",
        "void main() { gl_FragColor = vec4(1); }",
    )
    mesh = glisk.Mesh(np.zeros((3, 3)), attributes={"spot": TRIANGLE[:, :2]})
    assert at(picture(canvas, lambda c: c.shaded(shader, mesh)), 32, 30) == WHITE
    assert covered_area(picture(canvas, lambda c: c.shaded(shader, mesh, cull="front"))) == 0


def test_a_model_is_made_from_a_path_and_knows_its_up_axis(tmp_path: Path) -> None:
    (tmp_path / "a.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    model = glisk.Model.load(tmp_path / "a.obj")
    assert (model.triangle_count, model.z_up) == (1, False)
    assert glisk.Model.load(ROOT / "crates/formats/tests/dialects/ascii-name-crlf.stl").z_up


def test_fog_is_half_way_to_its_colour_half_way_through(canvas: Offscreen) -> None:
    scene = canvas.scene(FRONT)
    scene.fog("blue", 8, 12)
    scene.mesh(glisk.Mesh(TRIANGLE), "red", unlit=True)
    assert at(canvas.pixels(), 32, 24) == pytest.approx((128, 0, 128, 255), abs=1)


def test_a_mirror_shows_an_environment_from_an_array_or_a_file(
    canvas: Offscreen, tmp_path: Path
) -> None:
    radiance = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x00\x00\x80"
    (tmp_path / "red.hdr").write_bytes(radiance)
    for environment in [
        glisk.Environment([[[0.5, 0, 0]]]),
        glisk.Environment(np.array([[[188, 0, 0]]], np.uint8)),
        glisk.Environment.load(tmp_path / "red.hdr"),
        glisk.Environment.from_bytes(radiance),
    ]:
        canvas.clear("black")
        scene = canvas.scene(FRONT)
        scene.environment(environment)
        scene.sphere((0, 0, 0), 2, material=glisk.Material(metallic=1, roughness=0))
        assert at(canvas.pixels(), 32, 24) == pytest.approx((188, 0, 0, 255), abs=1)
    with pytest.raises(ValueError, match=r"pixels.*\(height, width, 3\)"):
        glisk.Environment(np.ones((4, 8)))


def test_a_3mf_model_is_read_with_its_unit(tmp_path: Path) -> None:
    corners = "".join(f'<vertex x="{x}" y="{y}" z="0"/>' for x, y in [(0, 0), (1, 0), (0, 1)])
    with zipfile.ZipFile(tmp_path / "a.3mf", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "3D/3dmodel.model",
            f'<model unit="inch"><resources><object id="1"><mesh><vertices>{corners}</vertices>'
            '<triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>'
            '<build><item objectid="1"/></build></model>',
        )
    model = glisk.Model.load(tmp_path / "a.3mf")
    assert (model.triangle_count, model.z_up, model.meters_per_unit) == (1, True, 0.0254)


def test_a_cameras_matrices_project_as_its_scene_does(canvas: Offscreen) -> None:
    camera = glisk.Camera.perspective((1, 2, 5), (0, 0, 0), depth=(1, 9))
    x, y, _, w = camera.projection_matrix(canvas.size) @ camera.view_matrix() @ (0.5, 0.2, 1, 1)
    expected = canvas.scene(camera).project((0.5, 0.2, 1))
    assert (32 + 32 * x / w, 24 - 24 * y / w) == pytest.approx(expected)
    _, _, z, w = camera.projection_matrix(canvas.size) @ (0, 0, -9, 1)
    assert z / w == pytest.approx(1)
