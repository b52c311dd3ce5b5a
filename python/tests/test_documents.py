"""PDF and SVG, as Poppler, librsvg and Chromium draw them, against Glisk's own pixels."""

import base64
import io
import re
import xml.etree.ElementTree as ET

import glisk
import numpy as np
import pytest
from browser import needs_chromium, screenshot
from fontTools.ttLib import TTFont
from glisk import Series
from PIL import Image
from support import run, script

SIZE = (240, 160)
Y, X = np.mgrid[-1:1:40j, -1.5:1.5:60j]
WAVES = np.sin(3 * X) * np.exp(-2 * Y**2)
RANDOM = np.random.default_rng(1)
DOTS = RANDOM.random((30_000, 2)) * SIZE
PHOTO = glisk.Texture(RANDOM.random((6, 8, 4)))
GLOW = glisk.Shader.effect("vec4 effect(vec2 uv) { return vec4(uv, 0.0, uv.x); }")


def shapes(c):
    c.circle((30, 30), 20, "tomato")
    c.circle((50, 40), 20, "#00f8", 6)
    c.ellipse((110, 30), (30, 14), "teal")
    c.rounded_rect((150, 10, 70, 40), 10, glisk.Gradient((150, 0), (220, 0), "red", "blue"))
    c.rect((10, 70, 40, 30), "green", 4)
    c.ring_sector((90, 85), (8, 22), (0.5, 5), "purple")
    c.triangle((120, 100), (150, 60), (170, 105), "#0808")
    c.arrow((180, 100), (230, 65), "#0008", 4)
    c.path(glisk.Path(fill_rule="evenodd").circle((30, 132), 20).circle((30, 132), 10), "navy")
    c.polyline([(60, 150), (80, 115), (100, 150), (np.nan, 0), (110, 115), (1e9, 1e8)], "red", 5)
    c.line((110, 150), (230, 150), "black", 4, dash=(10, 8), cap="round")


def marks(c):
    c.points(DOTS[:40], radius=6, values=DOTS[:40, 0], cmap="viridis")
    c.lines(DOTS[40:50], DOTS[50:60], width=3, colors=["red", "#00f8"] * 5)
    c.arrows(DOTS[60:65], DOTS[65:70], width=3)
    c.polyline(np.c_[np.linspace(0, 240, 9000), 80 + 60 * np.sin(np.linspace(0, 9, 9000))], width=3)


def clips(c):
    with c.scope():
        c.translate((120, 80))
        c.rotate(0.5)
        c.clip((-60, -30, 120, 60))
        c.circle((0, 0), 50, "gold")
        c.field(WAVES, (20, -50, 100, 100))
    c.clip((0, 0, 40, 40))
    c.clear("blue")


def text(c):
    c.text("Office Åw", (10, 5), 30)
    c.text("Bold", (10, 45), 24, "red", weight="bold")
    c.text("مرحبا", (100, 45), 26)
    c.text(r"$\sqrt{\frac{1^2}{\Omega_3}}$", (10, 95), 30)
    c.text("Up", (200, 140), 30, "#00f8", rotation=-1)


def fonts(c):
    """librsvg would draw these in installed fonts."""
    text(c)
    c.text("Serif", (100, 85), 24, font=glisk.Font.family("Noto Serif"))
    c.text(r"$\omega_z$", (100, 120), 24)


def images(c):
    c.field(WAVES, (5, 5, 110, 70), "RdBu_r")
    c.image(PHOTO, (120, 5, 64, 48), interpolation="nearest")
    c.effect(GLOW, (190, 5, 45, 70))
    c.circle((110, 70), 20, "black")
    scene = c.scene(glisk.Camera.perspective((1, 2, 3), (0, 0, 0), viewport=(0, 80, 120, 80)))
    scene.cube((0, 0, 0), 1, "gold", opacity=0.7)
    scene.line((-2, 0, 0), (2, 0, 0), "red", 4)
    scene.points([(0, 1, 0)], radius=5)


def blending(c):
    c.circle((90, 80), 60, "#404080")
    with c.scope():
        c.blend("add")
        c.circle((130, 80), 50, "#804000")
        c.text("Add", (40, 60), 30, "green")
        c.polyline([(40, 120), (120, 100), (130, 40)], "maroon", 8, dash=(12, 4))
    c.text("Over", (130, 100), 30)


def layers(c):
    layer = glisk.Layer()
    for x, color in [(60, "red"), (120, "blue")]:
        with c.layer(layer):
            c.clear("#0000")
            c.circle((x, 80), 40, color)
        c.image(layer, c.area)


def transparency(c):
    c.clear("#0000")
    c.rect((20, 20, 100, 100), glisk.Gradient((20, 0), (120, 0), "red", "#00f0"))


def contours(c):
    c.contours(WAVES, (0, 0, 240, 160), filled=True, cmap="PuOr")


def crowd(c):
    c.points(DOTS[DOTS[:, 0] < 200] * (0.5, 1), radius=2.5, color="blue")


# With how many images each may have.
DRAWINGS = {shapes: 0, marks: 0, clips: 1, text: 0, images: 4, blending: 1, layers: 1}
DRAWINGS |= {transparency: 1, contours: 0, crowd: 1}


def saved(folder, draw, kind, size=SIZE):
    """Returns the document's path, and the picture over white."""
    # Documents are not hinted, so text is compared at a size where hinting moves nothing.
    scale = 4 if draw in (text, blending, fonts) else 1
    with glisk.Offscreen(size, scale_factor=scale) as canvas:
        canvas.clear("white")
        draw(canvas)
        canvas.save(folder / "first.png")
        canvas.save(folder / f"a.{kind}")
        assert (canvas.pixels() == np.asarray(Image.open(folder / "first.png"))).all()
    return folder / f"a.{kind}", over_white(folder / "first.png")


def over_white(path):
    image = Image.open(path).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def rendered(path, zoom=4):
    if path.suffix == ".pdf":
        command = ["pdftoppm", "-r", str(96 * zoom), "-png", "-singlefile", path.name, "out"]
    else:
        command = ["rsvg-convert", "-z", str(zoom), "-o", "out.png", path.name]
    assert run(command, path.parent) == ""
    return over_white(path.parent / "out.png")


def assert_alike(actual, expected):
    """Compares blocks of 2x2 pixels, since each program antialiases and hints in its own way."""
    half = (SIZE[0] // 2, SIZE[1] // 2)
    a, b = (np.asarray(it.resize(half, Image.Resampling.BOX), int) for it in (actual, expected))
    error = np.abs(a - b).max(axis=2)
    assert error.mean() < 2.5
    assert (error > 64).mean() < 0.002


@pytest.mark.parametrize("kind", ["pdf", "svg"])
@pytest.mark.parametrize("draw", DRAWINGS)
def test_a_document_looks_like_the_pixels(tmp_path, draw, kind):
    path, expected = saved(tmp_path, draw, kind)
    assert_alike(rendered(path), expected)
    if kind == "svg":
        assert path.read_text().count("<image") <= DRAWINGS[draw]


def test_a_pdf_has_its_fonts(tmp_path):
    path, expected = saved(tmp_path, fonts, "pdf")
    assert_alike(rendered(path), expected)


@needs_chromium
def test_a_browser_uses_the_fonts_in_an_svg(tmp_path, new_page):
    path, expected = saved(tmp_path, fonts, "svg")
    # With no installed font to fall back on, only the embedded ones can give the picture.
    path.write_text(re.sub(r"', '[\w ]+', sans-serif", "', monospace", path.read_text()))
    page = new_page(*SIZE, device_scale_factor=4)
    page.goto(path.as_uri())
    statuses = page.evaluate("document.fonts.ready.then(all => [...all].map(it => it.status))")
    assert statuses == ["loaded"] * 4
    assert_alike(Image.fromarray(screenshot(page)).convert("RGB"), expected)


@pytest.mark.parametrize(
    "words",
    ["efficient flow", "</text><script>a && b</script>", r"(a) \) ]]> $5 to $9", "مرحبا", "नमस्ते"],
)
def test_text_stays_text(tmp_path, words):
    def draw(c):
        c.text(words, (2, 2), 12)

    root = ET.parse(saved(tmp_path, draw, "svg")[0]).getroot()
    assert "".join(it.text for it in root.iter("{http://www.w3.org/2000/svg}text")) == words
    saved(tmp_path, draw, "pdf")
    assert words in run(["pdftotext", "a.pdf", "-"], tmp_path)
    fonts = run(["pdffonts", "a.pdf"], tmp_path).splitlines()[2:]
    assert fonts
    assert all(re.search("CID TrueType .* yes yes yes", font) for font in fonts)


def test_an_embedded_font_is_a_valid_file(tmp_path):
    source = saved(tmp_path, text, "svg")[0].read_text()
    for data in re.findall(r"font/ttf;base64,([^)]+)", source):
        font = TTFont(io.BytesIO(base64.b64decode(data)), checkChecksums=2)
        font.ensureDecompiled()
        assert font.getBestCmap()


def test_a_fine_field_has_print_resolution(tmp_path):
    stripes = np.arange(480)[None] % 2
    path, pixels = saved(tmp_path, lambda c: c.field(stripes, c.area, "gray"), "pdf")
    assert np.ptp(np.asarray(pixels)) <= 1
    assert run(["pdfimages", "-list", "a.pdf"], tmp_path).split()[-4:-2] == ["300", "300"]
    row = np.asarray(rendered(path, 8))[400, :, 0]
    assert (np.diff(row > 127)).sum() == 479


@pytest.mark.parametrize("kind", ["pdf", "svg"])
def test_filled_contours_have_no_seams_in_a_viewer(tmp_path, kind):
    def draw(c):
        c.contours(WAVES, c.area, filled=True, cmap=["red", "black"], levels=30)

    assert not np.asarray(rendered(saved(tmp_path, draw, kind)[0], 1))[2:-2, 2:-2, 1].any()


def test_drawing_older_than_the_budget_is_one_image(tmp_path):
    def draw(c):
        for x, y in DOTS[:300]:
            c.circle((x, y), 5, "teal")
            c.flush()

    path, expected = saved(tmp_path, draw, "svg")
    assert path.read_text().count("<image") == 1
    assert 0 < path.read_text().count("<circle") < 300
    assert_alike(rendered(path), expected)


@pytest.mark.parametrize(("size", "units"), [((88.9, 50.8), "mm"), ((3.5, 2), "in")])
def test_a_size_on_paper_is_in_every_format(tmp_path, size, units):
    with glisk.Offscreen(size, units=units, dpi=200) as canvas:
        assert (canvas.size, canvas.pixels().shape) == ((336, 192), (400, 700, 4))
        assert (canvas.pixels() == 255).all()
        for kind in ["png", "jpg", "pdf", "SVG"]:
            canvas.save(tmp_path / f"a.{kind}")
        canvas.save(tmp_path / "b.png", dpi=600)
    for name, dpi in [("a.png", 200), ("a.jpg", 200), ("b.png", 600)]:
        with Image.open(tmp_path / name) as image:
            assert image.info["dpi"] == pytest.approx((dpi, dpi), abs=0.02)
    assert "252 x 144 pts" in run(["pdfinfo", "a.pdf"], tmp_path)
    assert 'width="88.9mm" height="50.8mm"' in (tmp_path / "a.SVG").read_text()


@pytest.mark.parametrize(
    ("options", "word"),
    [({"units": "cm"}, "units"), ({"dpi": 0}, "dpi"), ({"dpi": 9, "scale_factor": 2}, "dpi")],
)
def test_a_bad_paper_is_named(options, word):
    with pytest.raises(ValueError, match=word):
        glisk.Offscreen((10, 10), **options)


def test_a_window_saves_its_last_frame_and_its_screenshots(tmp_path):
    source = """
        import glisk
        with glisk.Window("A", (200, 100)) as window:
            for canvas in window:
                canvas.field([[0, 1]], (0, 50, 200, 50))
                canvas.text(f"frame {window.frame}", (5, 5))
                if window.frame == 1:
                    window.screenshot("shot.svg")
    """
    run(script(tmp_path, source), tmp_path, GLISK_OUTPUT="a.pdf", GLISK_FRAMES="3")
    assert run(["pdftotext", "a.pdf", "-"], tmp_path).split() == ["frame", "2"]
    assert ">frame 1<" in (tmp_path / "shot.svg").read_text()
    assert rendered(tmp_path / "a.pdf", 1).getpixel((150, 75)) == pytest.approx(
        (253, 231, 37), abs=1
    )


def test_a_chart_is_all_vectors(tmp_path):
    def draw(c):
        c.chart(c.area, Series(["a", "b"], [1, 2], bars=True, yerr=0.2), Series([1, 2], label="x"))

    assert "<image" not in saved(tmp_path, draw, "svg")[0].read_text()
