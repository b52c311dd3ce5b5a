"""Shaping, fallback, styles and colour fonts, against HarfBuzz and fonts of known shapes."""

import random
from collections.abc import Iterator
from pathlib import Path

import glisk
import made_fonts as made
import matplotlib
import numpy as np
import pytest
import uharfbuzz as hb
from fontTools.pens.boundsPen import BoundsPen
from glisk import Font, Offscreen
from support import BLACK, BLUE, RED, WHITE, at, covered_area, run, script

DEJAVU = Path(matplotlib.get_data_path(), "fonts/ttf")
NOTO = Path("/usr/share/fonts/truetype/noto")
CJK = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
needs_noto = pytest.mark.skipif(not (NOTO.exists() and CJK.exists()), reason="needs Noto's fonts")


@pytest.fixture(scope="module")
def page() -> Iterator[Offscreen]:
    with Offscreen((640, 240)) as canvas:
        yield canvas


def drawn(page: Offscreen, text: str, size: float = 100, **options):
    """The baseline starts at (20, 160)."""
    page.reset((640, 240))
    page.text(text, (20, 160), size, **{"valign": "baseline", **options})
    return page.pixels()


def ink(pixels) -> tuple[int, ...]:
    """Left, top, right and bottom."""
    rows, columns = np.nonzero(pixels[..., :3].max(axis=2) > 60)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def harfbuzz(path: Path, text: str, index: int = 0):
    """Returns the width in ems, and the bounds of each glyph that has any, with y up."""
    font, buffer = hb.Font(hb.Face(hb.Blob.from_file_path(path), index)), hb.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    x, boxes = 0, []
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        font.draw_glyph_with_pen(info.codepoint, pen := BoundsPen(None))
        if pen.bounds:
            boxes.append(np.add(pen.bounds, [x + place.x_offset, place.y_offset] * 2))
        x += place.x_advance
    return x / font.face.upem, np.array(boxes) / font.face.upem


@needs_noto
@pytest.mark.parametrize(
    ("path", "text"),
    [
        (DEJAVU / "DejaVuSans.ttf", "office AVATAR"),
        (DEJAVU / "DejaVuSans.ttf", "E\u0301Q\u0307x\u0323"),
        (DEJAVU / "DejaVuSans.ttf", "السَّلَامُ عَلَيْكُمْ"),
        (DEJAVU / "DejaVuSans.ttf", "שָׁלוֹם עולם"),
        (DEJAVU / "DejaVuSans.ttf", "Wasser\xaddruck"),
        (NOTO / "NotoNaskhArabic-Regular.ttf", "لا إله مرحبا"),
        (NOTO / "NotoSansDevanagari-Regular.ttf", "क्षत्रिय हिन्दी"),
        (NOTO / "NotoSansThai-Regular.ttf", "น้ำที่ปั๊ม"),
        (CJK, "泵站温度"),
    ],
)
def test_widths_and_glyphs_agree_with_harfbuzz(page: Offscreen, path: Path, text: str) -> None:
    font, (width, boxes) = Font.load(path), harfbuzz(path, text)
    assert font.measure(text, 1)[0] == pytest.approx(width, abs=1e-5)
    pixels, allowed = drawn(page, text, 64, font=font)[..., 0], np.zeros((240, 640), bool)
    for left, bottom, right, top in np.rint(boxes * (64, -64, 64, -64) + (20, 160) * 2).astype(int):
        assert pixels[top:bottom, left:right].max() > 200
        allowed[top - 2 : bottom + 2, left - 1 : right + 1] = True
    assert not pixels[~allowed].any()


@needs_noto
@pytest.mark.parametrize("path", [DEJAVU / "DejaVuSans.ttf", NOTO / "NotoSerif-Italic.ttf", CJK])
def test_random_ascii_is_as_wide_as_in_harfbuzz(path: Path) -> None:
    font, rng = Font.load(path), random.Random(1)
    for _ in range(200):
        text = "".join(rng.choices("ffiljAVTWYor.,17 -/", k=rng.randint(1, 12))) + "x"
        assert font.measure(text, 1)[0] == pytest.approx(harfbuzz(path, text)[0], abs=1e-5), text


def test_mixed_directions_are_ordered_by_the_first_letter_on_every_line(page: Offscreen) -> None:
    def in_order(*pieces: str):
        """Overrides lay these out from left to right, letter by letter."""
        return drawn(page, "\n".join(f"\u202d{piece}\u202c" for piece in pieces), 30)

    assert (drawn(page, "ab אבג 12 דה!", 30) == in_order("ab הד 12 גבא!")).all()
    assert (drawn(page, "אבג (ab) דה!", 30) == in_order("!הד (ab) גבא")).all()
    assert (drawn(page, "אבגדהוז ab דה!", 30, wrap=110) == in_order("זוהדגבא", "!הד ab")).all()


@pytest.mark.parametrize("word", ["الصيانةالصيانة", "תחזוקהתחזוקה"])
def test_a_date_keeps_its_order_when_it_wraps(page: Offscreen, word: str) -> None:
    font, line = Font(), Font().measure("a", 20)[1]
    text, width = f"{word} 2027-01-04", font.measure("2027-01-04", 20)[0]
    assert font.wrap(text, 20, width + 40).count("\n") == 1

    def date(y: float, **options):
        page.clear("black")
        page.text(text, (0, y), size=20, **options)
        return page.pixels()[: round(line), : int(width), 0].astype(int)

    assert np.abs(date(0) - date(-line, wrap=width + 40))[3:].mean() < 1


def test_marks_sit_above_capitals_and_a_soft_hyphen_shows_only_at_a_break(page: Offscreen) -> None:
    for letter, mark in ["E\u0301", "Q\u0307"]:
        plain, marked = drawn(page, letter), drawn(page, letter + mark)
        top = ink(plain)[1]
        assert (marked[top - 1 :] == plain[top - 1 :]).all()
        assert ink(marked)[1] < top - 8
    assert (drawn(page, "Wasser\xaddruck", 40) == drawn(page, "Wasserdruck", 40)).all()
    assert (drawn(page, "Wasser\xaddruck", 40, wrap=200) == drawn(page, "Wasser-\ndruck", 40)).all()


def test_the_built_in_bold_is_dejavus_own(page: Offscreen) -> None:
    real = drawn(page, "Pump ω", font=Font.load(DEJAVU / "DejaVuSans-Bold.ttf"))
    for options in [{"weight": "bold"}, {"weight": 800}, {"font": Font().weight("Semi-Bold")}]:
        assert (drawn(page, "Pump ω", **options) == real).all()
    assert (drawn(page, "a", font=Font().weight(700), weight=400) == drawn(page, "a")).all()


@pytest.mark.parametrize("size", [100, 200])
def test_a_font_with_no_bold_or_italic_is_thickened_or_slanted(page: Offscreen, size: int) -> None:
    font, unit = Font.from_bytes(made.plain("I", 100)), size / 100
    thickened = (10 + 100 / 28) * (70 + 100 / 28) * unit**2
    bold = drawn(page, "I", size, font=font, weight="bold")
    assert covered_area(bold) == pytest.approx(thickened, rel=0.02)
    slanted = drawn(page, "I", size, font=font, italic=True)
    assert covered_area(slanted) == pytest.approx(700 * unit**2, rel=0.02)
    assert ink(slanted)[2] - 20 == pytest.approx((20 + 70 * np.tan(np.radians(11))) * unit, abs=1)


def test_a_variable_font_starts_regular_and_follows_its_axes(page: Offscreen) -> None:
    font = Font.from_bytes(made.variable())
    for options, stem in [({}, 11), ({"weight": "thin"}, 2), ({"weight": 700}, 20)]:
        assert covered_area(drawn(page, "I", font=font, **options)) == pytest.approx(
            stem * 70, 0.02
        )
    assert font.weight(900).measure("I", 1000)[0] == pytest.approx(460)
    assert covered_area(drawn(page, "I", font=font.variation("HIGH", 1))) == pytest.approx(
        550, 0.02
    )
    with pytest.raises(ValueError, match='no axis "wdth"; it has wght, HIGH'):
        font.variation("wdth", 75)


def test_any_face_of_a_collection_is_used_and_weight_stays_in_its_family() -> None:
    faces = [("A", 400, 100), ("B", 700, 300), ("B", 400, 200), ("A", 700, 400)]
    fonts = [made.builder("I", stem, family, weight) for family, weight, stem in faces]
    font = Font.from_bytes(made.collection(*fonts))
    chosen = [font, font.face(2), font.weight("bold"), font.face(2).weight("bold"), font.face(1)]
    assert [round(it.measure("I", 1000)[0]) - 200 for it in chosen] == [100, 200, 400, 300, 300]
    with pytest.raises(ValueError, match=r"0 \(A\), 1 \(B\).*got 4"):
        font.face(4)


def test_fallbacks_come_in_order_and_then_the_built_in_font() -> None:
    first, second, third = (
        Font.from_bytes(made.plain(characters, stem))
        for characters, stem in [("a", 100), ("ab", 200), ("abc", 300)]
    )
    font = first.fallback(second).fallback(third)
    assert [round(font.measure(letter, 1000)[0]) for letter in "abc"] == [300, 400, 500]
    assert font.measure("ad", 1000)[0] == pytest.approx(300 + Font().measure("d", 1000)[0])


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="needs fontconfig's files")
def test_system_fonts_are_found_when_first_needed_or_one_message_names_a_package(tmp_path) -> None:
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><dir>{tmp_path}/late</dir></fontconfig>")
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts/a.ttf").write_bytes(made.plain("泵", 100, "Late Sans"))
    (tmp_path / "fonts/b.ttf").write_bytes(made.plain("泵", 300, "Late Sans", 700))
    (tmp_path / "fonts/broken.ttf").write_bytes(b"\0\1\0\0" + b"\xff" * 99)
    source = """
        import os, glisk
        canvas, font = glisk.Offscreen((200, 60)), glisk.Font()
        canvas.text("Größe ω مرحبا\\t\\u200d\\r\\n", (0, 0), weight="bold")
        canvas.flush()
        os.rename("fonts", "late")
        fonts = [font, font.weight(700), glisk.Font.family("late sans").weight(700)]
        print([round(it.measure("泵", 1000)[0]) for it in fonts])
        canvas.text("温度 温 あ नम", (0, 0))
        print("boxes", canvas.pixels()[..., 0].any())
        glisk.Font.family("Late")
    """
    output = run(
        script(tmp_path, source), tmp_path, 1, FONTCONFIG_FILE=str(tmp_path / "fonts.conf")
    )
    assert "[300, 500, 500]\nboxes True" in output
    assert [output.count(word) for word in ["no font has", "noto-cjk", "noto-core"]] == [2, 1, 1]
    assert '"Late" is not an installed family; some that are: Late Sans' in output


@needs_noto
def test_the_default_font_shows_chinese_and_emoji_from_the_system(page: Offscreen) -> None:
    assert (drawn(page, "泵站") == drawn(page, "泵站", font=Font.family("Noto Sans CJK SC"))).all()
    red, green, blue, _ = at(drawn(page, "😀"), 82, 85)
    assert red > 220 > green > 150 > blue
    family = "👨\u200d👩\u200d👧"
    assert Font().measure(family, 1)[0] == Font().measure("🇯🇵", 1)[0] == Font().measure("😀", 1)[0]
    plain = drawn(page, "😀\ufe0e❤")
    assert (plain[..., 0] == plain[..., 2]).all()


def solid(glyph: str, index: int):
    return {"Format": 10, "Glyph": glyph, "Paint": {"Format": 2, "PaletteIndex": index}}


@pytest.mark.parametrize("size", [100, 200])
@pytest.mark.parametrize("font", [made.colr([("bar", 0)]), made.colr(solid("bar", 0)), made.sbix()])
def test_a_colour_glyph_is_a_red_square(page: Offscreen, font: bytes, size: int) -> None:
    pixels = drawn(page, made.SQUARE, size, font=Font.from_bytes(font), color="lime")
    assert (pixels == RED).all(axis=2).sum() == (0.7 * size) ** 2
    assert ink(pixels)[1::2] == (160 - 0.7 * size, 160)
    faint = drawn(page, made.SQUARE, size, font=Font.from_bytes(font), color="#fff8")
    assert at(faint, 60, 150) == pytest.approx((136, 0, 0, 255), abs=1)


def test_colr_layers_gradients_transforms_and_compositing(page: Offscreen) -> None:
    def painted(paint):
        return drawn(page, made.SQUARE, font=Font.from_bytes(made.colr(paint)))

    def halves(paint):
        return [at(painted(paint), 65, y) for y in (100, 150)]

    assert halves([("bar", 1), ("half", 0xFFFF)]) == [BLUE, WHITE]
    assert halves({"Format": 14, "dx": 0, "dy": 350, "Paint": solid("half", 0)}) == [RED, BLACK]
    layers = {"SourcePaint": solid("half", 0), "BackdropPaint": solid("bar", 1)}
    assert halves({"Format": 32, "CompositeMode": "xor", **layers}) == [BLUE, BLACK]

    # From the middle of the square, in font units with y up.
    y, x = np.mgrid[345:-350:-10, -345:350:10]
    line = {"ColorStop": [{"StopOffset": end, "PaletteIndex": end} for end in (0, 1)]}
    for numbers, fraction in [
        (dict(Format=4, x0=100, y0=0, x1=800, y1=0, x2=100, y2=700), x / 700 + 0.5),
        (dict(Format=6, x0=450, y0=350, r0=0, x1=450, y1=350, r1=500), np.hypot(x, y) / 500),
        (
            dict(Format=8, centerX=450, centerY=350, startAngle=0, endAngle=180),
            np.minimum(np.arctan2(y, x) % (2 * np.pi) / np.pi, 1),
        ),
    ]:
        pixels = painted({"Format": 10, "Glyph": "bar", "Paint": {"ColorLine": line, **numbers}})
        assert np.abs(pixels[90:160, 30:100, 2] - 255 * fraction).max() < 3, numbers


def test_plots_and_panels_take_a_font_and_draw_each_label_once(page: Offscreen) -> None:
    def panel(**options):
        page.reset((640, 240))
        with glisk.Controls(**options).panel(page, (0, 0, 300, 60)) as panel:
            panel.label("مرحبا")
        return page.pixels()[3:27, 200:297, 0] > 140

    for font in [None, Font().weight("bold")]:
        page.reset((640, 240))
        page.text("مرحبا", (292, 8), 13, "#dde2ea", align="right", font=font)
        alone = page.pixels()[3:27, 200:297, 0] > 135
        assert (panel(font=font) != alone).sum() < alone.sum() / 8
    assert panel(font=Font().weight("bold")).sum() > panel().sum()


def test_bad_fonts_and_weights_are_named(page: Offscreen) -> None:
    with pytest.raises(ValueError, match="WOFF"):
        Font.from_bytes(b"wOF2" + bytes(99))
    with pytest.raises(ValueError, match="cut short"):
        Font.from_bytes((DEJAVU / "DejaVuSans.ttf").read_bytes()[:300_000])
    with pytest.raises(ValueError, match="are: Noto Sans CJK"):
        Font.family("Noto Sans CJK")
    for weight in ["fat", 0, float("nan")]:
        with pytest.raises(ValueError, match="weight"):
            page.text("a", (0, 0), weight=weight)
