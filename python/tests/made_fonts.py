"""Small fonts whose glyphs are rectangles, built with fontTools. An em is 1000 units."""

import io

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import TTCollection, newTable
from fontTools.ttLib.tables import sbixGlyph, sbixStrike
from fontTools.ttLib.tables.TupleVariation import TupleVariation
from PIL import Image

SQUARE = "\U0001f7e5"


def rectangle(width, height=700):
    pen = TTGlyphPen(None)
    pen.moveTo((100, 0))
    for corner in [(100, height), (100 + width, height), (100 + width, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    return pen.glyph()


def builder(characters, stem, family="Made", weight=400):
    """Each of `characters` is the glyph "bar", which is `stem` wide and 700 high."""
    font = FontBuilder(1000)
    glyphs = {".notdef": rectangle(10), "bar": rectangle(stem), "half": rectangle(stem, 350)}
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(dict.fromkeys(map(ord, characters), "bar"))
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (stem + 200, 100)))
    font.setupHorizontalHeader(ascent=800, descent=-200)
    font.setupNameTable({"familyName": family, "styleName": str(weight), "psName": f"M{weight}"})
    font.setupOS2(usWeightClass=weight)
    font.setupPost()
    return font


def saved(font) -> bytes:
    font.save(file := io.BytesIO())
    return file.getvalue()


def plain(*arguments, **options) -> bytes:
    return saved(builder(*arguments, **options))


def collection(*fonts) -> bytes:
    all_fonts = TTCollection()
    all_fonts.fonts = [font.font for font in fonts]
    return saved(all_fonts)


def variable() -> bytes:
    """Its "I" is 20 wide at its default weight of 100, and 30 wider for each 100 more."""
    font = builder("I", 20, weight=100)
    font.setupFvar([("wght", 100, 100, 900, "Weight"), ("HIGH", 0, 0, 1, "Height")], [])
    wider = [(0, 0), (0, 0), (240, 0), (240, 0), (0, 0), (240, 0), (0, 0), (0, 0)]
    lower = [(0, 0), (0, -200), (0, -200), *[(0, 0)] * 5]
    axes = {"wght": wider, "HIGH": lower}
    font.setupGvar({"bar": [TupleVariation({tag: (0, 1, 1)}, axes[tag]) for tag in axes]})
    return saved(font)


def colr(paint) -> bytes:
    """Its palette is red and blue."""
    font = builder(SQUARE, 700)
    font.setupCOLR({"bar": paint})
    font.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)]])
    return saved(font)


def sbix() -> bytes:
    """A red square that is 35 pixels at an em of 50, on the baseline."""
    font = builder(SQUARE, 700)
    Image.new("RGB", (35, 35), "red").save(png := io.BytesIO(), "PNG")
    strike = sbixStrike.Strike(ppem=50)
    strike.glyphs["bar"] = sbixGlyph.Glyph("bar", graphicType="png ", imageData=png.getvalue())
    font.font["sbix"] = newTable("sbix")
    font.font["sbix"].strikes[50] = strike
    return saved(font)
