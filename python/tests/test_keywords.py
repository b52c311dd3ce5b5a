"""Each keyword is in the stubs, and changes the picture."""

import ast
import inspect
from collections.abc import Callable
from typing import Any

import glisk
import numpy as np
import pytest
from glisk import Offscreen
from public_api import classes, group_of, keywords


def test_the_stubs_list_exactly_the_keywords_that_calls_take(canvas: Offscreen) -> None:
    model = glisk.Model.from_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    scene = canvas.scene(glisk.Orbit((0, 0, 0), 1))
    owners = {"Canvas": canvas, "Scene": scene, "Mesh": glisk.Mesh.cube(), "Pose": model.pose()}
    checked = 0
    for name, node in classes("_glisk.pyi").items():
        if name.startswith("_"):
            continue
        owner: Any = owners.get(name, getattr(glisk, name))
        for stub in node.body:
            if not isinstance(stub, ast.FunctionDef) or not stub.args.kwarg or "_repr" in stub.name:
                continue
            call = getattr(glisk, name) if stub.name == "__new__" else getattr(owner, stub.name)
            named = inspect.signature(call).parameters
            positional = [p for p in named.values() if p.kind <= p.POSITIONAL_OR_KEYWORD]
            with pytest.raises(TypeError, match="unexpected keyword argument 'wrong'") as error:
                call(*[None] * len(positional), wrong=1)
            taken = set(str(error.value).split("its options are ")[1].split(", "))
            assert set(keywords(group_of(stub.args))) == taken - set(named), f"{name}.{stub.name}"
            checked += 1
    assert checked > 70


def test_everything_public_has_a_docstring() -> None:
    for name in glisk.__all__:
        thing = getattr(glisk, name)
        members = {key: getattr(thing, key) for key in dir(thing) if not key.startswith("_")}
        assert [key for key, member in {name: thing, **members}.items() if not member.__doc__] == []


Y, X = np.mgrid[1:13, 1:17] / 4
BOX, XY = (60, 40, 150, 100), [(70, 50), (180, 120)]
PICTURE = glisk.Texture(np.random.default_rng(1).random((4, 4, 3)))
FINE = glisk.Texture(np.random.default_rng(1).random((512, 512)))
CAMERA, EYE = glisk.Camera2D.stretch((1, 1, 2, 2), BOX), glisk.Orbit((0, 0, 0), 4)
SCALE = {"cmap": "jet", "vmin": 1, "vmax": 2, "log": True, "symmetric": True}
INK = {"ink": "red", "text_size": 16, "font": glisk.Font().weight("bold")}
AXES = {"title": "t", "xlabel": "x", "ylabel": "y", "logx": True, "logy": True, **INK}
AXES |= {"grid": True, "xticks": [1.5], "yticks": {1.5: "a"}}
VECTORS = {
    "spacing": 9,
    "width": 3,
    "color": "red",
    "mask": X > 2,
    "origin": "lower",
    "cmap": "jet",
}
PLACED = {
    "position": (1, 0, 0),
    "rotation": (1, 1, 0, 1),
    "scale": 0.5,
    "stretch": (2, 1, 1),
    "unlit": True,
    "transform": np.diag([2, 1, 1, 1]),
    "opacity": 0.5,
    "material": glisk.Material("red"),
    "texture": PICTURE,
    "wireframe": 1,
    "color": "red",
}
SAIL = glisk.Model.from_bytes(b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n")


def lit(canvas: Any, /, **light: Any) -> Any:
    scene = canvas.scene(EYE)
    scene.light(**light)
    scene.cube((0, 0, 0), 1)
    scene.plane((0, -0.5, 0), (4, 4))


def steel(canvas: Any, /) -> Any:
    scene = canvas.scene(EYE)
    scene.cube((0, 0, 0), 1, material=glisk.Material(metallic=1, roughness=0.1))
    scene.plane((0, -0.5, 0), (4, 4))
    return scene


PANORAMA = glisk.Environment(np.random.default_rng(1).random((4, 8, 3)))
CUBE, LUMP = [(-1, -1, -1), (1, 1, 1)], np.random.default_rng(1).random((5, 6, 7)) * 3
FLOW = (LUMP + 3, LUMP[::-1], LUMP[:, ::-1])
FLOW_OPTIONS = {"spacing": 0.7, "width": 3, "color": "red", "cmap": "jet"}
CASES: dict[str, tuple[Callable[..., object], dict[str, Any]]] = {
    "text": (
        lambda c, **o: c.text("Ag", (90, 90), **o),
        {"size": 30, "color": "red", "align": "right", "valign": "bottom", "rotation": 1}
        | {"weight": "bold", "italic": True},
    ),
    "image": (
        lambda c, **o: c.image(PICTURE, BOX, **o),
        {"source": (0, 0, 2, 2), "tint": "red", "interpolation": "nearest", "rotation": 1}
        | {"flip_x": True, "flip_y": True},
    ),
    "sprites": (
        lambda c, **o: c.sprites(PICTURE, XY, **o),
        {"size": (9, 9), "scales": [2, 3], "rotations": [1, 2], "tints": ["red", "blue"]}
        | {
            "source": (0, 0, 2, 2),
            "sources": [glisk.Rect(0, 0, 2, 2), (1, 1, 3, 3)],
            "tint": "red",
        },
    ),
    "points": (
        lambda c, **o: c.points([*XY, (99, 99)], **{"values": [0.5, 3, 1.5], **o}),
        {"radius": 5, "color": "red", "values": [3, 1, 2], **SCALE},
    ),
    "arrows": (lambda c, **o: c.arrows(XY[:1], XY[1:], **o), {"width": [4], "colors": ["red"]}),
    "field": (
        lambda c, **o: c.field(X * Y, BOX, **{"mask": X > 3, **o}),
        {
            "interpolation": "nearest",
            "origin": "lower",
            "mask": X > 2,
            "mask_color": "red",
            **SCALE,
        },
    ),
    "contours": (
        lambda c, **o: c.contours(X * Y, BOX, **o),
        {"levels": 3, "color": "red", "width": 3, "dash": (4, 4), "mask": X > 2}
        | {"origin": "lower", "cmap": "jet", "filled": True},
    ),
    "mesh_field": (
        lambda c, **o: c.mesh_field(X * Y, x=X * 50, y=Y * 50, **o),
        {"edge_width": 2, "edge_color": "red", "mask": X > 2, "cmap": "jet"},
    ),
    "mesh_contours": (
        lambda c, **o: c.mesh_contours(X * Y, x=X * 50, y=Y * 50, **o),
        {"levels": [1]},
    ),
    "quiver": (lambda c, **o: c.quiver(X, Y, BOX, **o), {"reference": 9, **VECTORS}),
    "streamlines": (lambda c, **o: c.streamlines(X, Y, BOX, **o), {"arrowheads": False, **VECTORS}),
    "color_bar": (
        lambda c, **o: c.color_bar(glisk.ColorScale("hot", 0, 1), (20, 20, 12, 120), **o),
        {"label": "p", **INK},
    ),
    "axes": (lambda c, **o: c.axes(CAMERA, **o), AXES),
    "chart": (
        lambda c, **o: c.chart(c.area, glisk.Series([1, 2, 30], [1, 50, 4], label="a"), **o),
        {"xlim": (0, 9), "ylim": (0, 9), "span": 5, "legend": False, "camera": CAMERA, **AXES},
    ),
    "Series": (
        lambda c, **o: c.chart(c.area, glisk.Series([1, 2], [1, 5], **o)),
        {"label": "a", "color": "red", "width": 5, "dash": (3, 3), "dots": True}
        | {"bars": True, "band": (0, 3), "xerr": 0.1, "yerr": [1, 2]},
    ),
    "heatmap": (
        lambda c, **o: c.heatmap(X * Y, c.area, **{"x": X[0], "y": Y[:, 0], **o}),
        {
            "levels": 5,
            "x": (1, 9),
            "y": (1, 9),
            "xlim": (1, 2),
            "ylim": (1, 2),
            "color_bar": False,
            "label": "p",
            "aspect": "auto",
            "origin": "upper",
        }
        | {"interpolation": "nearest", **SCALE, **AXES},
    ),
    "density": (
        lambda c, **o: c.density(X.ravel() ** Y.ravel(), Y.ravel(), c.area, **o),
        {
            "xlim": (1, 9),
            "ylim": (1, 2),
            "bin_size": 9,
            "color_bar": False,
            "label": "n",
            "aspect": "equal",
            **AXES,
        }
        | {"cmap": "jet", "vmax": 9, "log": False},
    ),
    "cube": (
        lambda c, **o: c.scene(EYE).cube((0, 0, 0), 1, **{"instances": [(0, 0, 0)], **o}),
        {"instance_colors": ["red"], **PLACED},
    ),
    "surface": (
        lambda c, **o: c.scene(EYE).mesh(glisk.Mesh.surface(X / 9, (-1, -1, 2, 2)), **o),
        {"cmap": "jet", "vmax": 1},
    ),
    "model": (lambda c, **o: c.scene(EYE).model(SAIL, **o), PLACED),
    "light": (
        lit,
        {"direction": (1, -1, 0), "position": (0, 2, 0), "color": "red", "intensity": 0.3},
    ),
    "sun": (lambda c, **o: lit(c, direction=(1, -1, 0), **o), {"shadow": True}),
    "lamp": (lambda c, **o: lit(c, position=(0, 2, 0), **o), {"reach": 1}),
    "environment": (
        lambda c, **o: steel(c).environment(PANORAMA, **o),
        {"intensity": 2, "rotation": 1},
    ),
    "occlusion": (lambda c, **o: steel(c).ambient_occlusion(**o), {"radius": 0.1, "strength": 2}),
    "cylinders": (
        lambda c, **o: c.scene(EYE).cylinders([(0, 0, 0)], [(1, 0, 0)], **o),
        {"radius": [0.2], "color": "red", "values": [1], "material": glisk.Material("red")},
    ),
    "volume": (
        lambda c, **o: c.scene(EYE).volume(LUMP, CUBE, **o),
        {"mode": "max", "opacity": [(0, 0), (3, 0.1)], "thickness": 2, "step": 3, "lit": True}
        | {"clip": [(0, 0, 0), (1, 0, 0)], "interpolation": "nearest", **SCALE},
    ),
    "slice": (
        lambda c, **o: c.scene(EYE).slice(LUMP, CUBE, (0, 0, 0), (0, 1, 1), **o),
        {"opacity": 0.5, "interpolation": "nearest", **SCALE},
    ),
    "quiver in 3D": (
        lambda c, **o: c.scene(EYE).quiver(*FLOW, CUBE, **o),
        {"reference": 2, **FLOW_OPTIONS},
    ),
    "streamlines in 3D": (
        lambda c, **o: c.scene(EYE).streamlines(*FLOW, CUBE, **o),
        {"seeds": [(0, 0, 0)], "radius": 0.05, "arrowheads": False, **FLOW_OPTIONS},
    ),
    "box_axes": (
        lambda c, **o: c.scene(glisk.Orbit((0, 0, 0), 8)).box_axes(CUBE, **o),
        {"xlabel": "a", "ylabel": "b", "zlabel": "c", "grid": False, **INK},
    ),
    "Material": (
        lambda c, **o: c.scene(EYE).sphere((0, 0, 0), 1, material=glisk.Material("#a86c", **o)),
        {"ambient": "red", "specular": "red", "shininess": 2, "emission": "red", "opacity": 0.5}
        | {"alpha": "opaque", "unlit": True, "metallic": 1, "roughness": 0.1, "texture": PICTURE}
        | {"normal_map": PICTURE, "occlusion_map": PICTURE, "metallic_roughness_map": PICTURE}
        | {"transmission": 1, "transmission_map": PICTURE},
    ),
    "Texture": (
        lambda c, **o: c.scene(EYE).cube((0, 0, 0), 1, texture=glisk.Texture(FINE, **o)),
        {"mipmaps": False, "interpolation": "nearest"},
    ),
    "Camera": (
        lambda c, **o: c.scene(glisk.Camera.perspective((1, 2, 4), (0, 0, 0), **o)).axes(1),
        {"up": (1, 0, 0), "fov": 1.2, "span": "horizontal", "depth": (1, 4.5), "viewport": BOX},
    ),
    "Orbit": (
        lambda c, **o: c.scene(glisk.Orbit((0, 0, 0), 4, **o)).grid(2, 1),
        {"yaw": 1, "pitch": 1, "up": (0, 0, 1), "fov": 1.2, "orthographic": True, "viewport": BOX},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_each_keyword_changes_the_picture_and_none_does_not(canvas: Offscreen, case: str) -> None:
    draw, options = CASES[case]

    def picture(**given: Any) -> bytes:
        canvas.reset((240, 180))
        draw(canvas, **given)
        return canvas.pixels().tobytes()

    plain = picture()
    assert [name for name, value in options.items() if picture(**{name: value}) == plain] == []
    assert picture(**{next(iter(options)): None}) == plain
