"""SVG icons and path strings."""

import base64
import gzip
import io
from pathlib import Path

import glisk
import numpy as np
import pytest
from glisk import Icon, Offscreen
from PIL import Image
from support import BLACK, BLUE, RED, WHITE, at, covered_area, picture


def svg(body: str) -> bytes:
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10">{body}</svg>'.encode()


DISC = Icon.from_bytes(svg('<circle cx="5" cy="5" r="4" fill="currentColor"/>'))


@pytest.mark.parametrize("scale_factor", [1, 2.5])
@pytest.mark.parametrize("side", [6, 45.3, 30_000])
def test_an_icon_is_sharp_at_any_size(side: float, scale_factor: float) -> None:
    with Offscreen((64, 48), scale_factor=scale_factor) as canvas:
        # The disc's left edge is at (20, 24).
        canvas.icon(DISC, (20 - side / 10, 24 - side / 2, side, side))
        coverage = canvas.pixels()[..., 0] / 255
    y, x = (np.indices(coverage.shape) + 0.5) / scale_factor
    outside = (np.hypot(x - 20 - 0.4 * side, y - 24) - 0.4 * side) * scale_factor
    assert (coverage[outside < -1.2] == 1).all()
    assert (coverage[outside > 1.2] == 0).all()


def test_an_icon_keeps_its_colours_unless_given_one(canvas: Offscreen) -> None:
    body = '<rect width="10" height="5" fill="red"/><rect y="5" width="10" height="5" {}/>'
    icon = Icon.from_bytes(svg(body.format('fill="currentColor"')))

    def halves(background: str, *color: str):
        pixels = picture(canvas, lambda c: (c.clear(background), c.icon(icon, (0, 0), *color)))
        return at(pixels, 5, 2), at(pixels, 5, 7)

    assert [halves("navy"), halves("pink")] == [(RED, WHITE), (RED, BLACK)]
    assert halves("pink", "blue") == (BLUE, BLUE)

    # It is fitted, stays upright under a camera, and turns with the canvas.
    with canvas.view(glisk.Camera2D.fit((0, 0, 4, 3), (0, 0, 64, 48))):
        canvas.clear("black")
        canvas.icon(icon, (0, 0, 4, 3))
    assert [at(canvas.pixels(), x, 5) for x in (7, 8, 55, 56)] == [BLACK, RED, RED, BLACK]
    turned = picture(canvas, lambda c: (c.rotate(np.pi / 2), c.icon(icon, (0, -20, 20, 20))))
    assert [at(turned, x, 10) for x in (5, 15)] == [WHITE, RED]


def test_an_svg_reads_no_other_file(canvas: Offscreen, tmp_path: Path, monkeypatch) -> None:
    monkeypatch.chdir(tmp_path)
    Image.new("RGB", (2, 2), "red").save("red.png")
    Path("red.svg").write_bytes(svg('<rect id="a" width="10" height="10" fill="red"/>'))

    def embedded(kind: str, data: bytes) -> str:
        return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"

    def image(href: object) -> str:
        return f'<image width="10" height="10" href="{href}"/>'

    def shown(body: str):
        Path("icon.svg").write_bytes(svg(body))
        return at(picture(canvas, lambda c: c.icon(Icon.load("icon.svg"), (0, 0))), 5, 5)

    assert shown(image(embedded("png", Path("red.png").read_bytes()))) == RED
    nested = embedded("svg+xml", svg(image(tmp_path / "red.png")))
    for href in [
        "red.png",
        "red.svg",
        tmp_path / "red.png",
        (tmp_path / "red.png").as_uri(),
        nested,
    ]:
        assert shown(image(href)) == BLACK
    assert shown('<use href="red.svg#a"/>') == BLACK
    Image.new("1", (5000, 5000), 1).save(huge := io.BytesIO(), "PNG")
    assert shown(image(embedded("png", huge.getvalue()))) == BLACK


def test_an_svg_reads_the_same_however_it_is_saved(canvas: Offscreen) -> None:
    text = (
        '<?xml version="1.0"?>\n' + svg('\n<text y="8" font-size="9" fill="red">é</text>').decode()
    )
    variants = [text.encode(), f"\n{text}\n\n".replace("\n", "\r\n").encode("utf-8-sig")]
    icons = map(Icon.from_bytes, [*variants, text.encode("utf-16")])
    first, *others = (picture(canvas, lambda c, it=it: c.icon(it, (0, 0, 40, 40))) for it in icons)
    assert covered_area(first) > 50
    assert all((other == first).all() for other in others)


def test_a_bad_svg_names_its_file_and_cause(tmp_path: Path) -> None:
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    uses = "".join(f'<g id="g{n}">' + f'<use href="#g{n - 1}"/>' * 10 + "</g>" for n in range(1, 9))
    for contents in [
        b"",
        b"<html/>",
        svg("<g>"),
        f'<!DOCTYPE svg [<!ENTITY e0 "a">{entities}]>'.encode() + svg("<text>&e9;</text>"),
        svg(f'<path id="g0" d="M0 0h1v1z"/>{uses}'),
    ]:
        (tmp_path / "a.svg").write_bytes(contents)
        with pytest.raises(ValueError, match=r"a\.svg.*not a valid SVG: \w+"):
            Icon.load(tmp_path / "a.svg")
    with pytest.raises(ValueError, match="compressed"):
        Icon.from_bytes(gzip.compress(svg("")))


def test_a_path_string_has_arcs_curves_and_relative_steps(canvas: Offscreen) -> None:
    for data, area in [
        ("m4 4h20v10H4z", 200),
        ("M12 24a20 20 0 1 0 40 0 20,20 0 1 0-40 0", 400 * np.pi),
        ("M0 40Q15-20 30 40Z", 600),
        ("M0 0h20v20H0zM5 5h10v10H5z", 400),
    ]:
        canvas.clear("black")
        canvas.path(glisk.Path.from_svg(data), "white")
        assert covered_area(canvas.pixels()) == pytest.approx(area, rel=0.01)
    with pytest.raises(ValueError, match="SVG path.*position"):
        glisk.Path.from_svg("M0 0L5 x")
