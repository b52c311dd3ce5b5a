"""Image files that Pillow writes, compared with what Pillow and its Little CMS read from them."""

import io
import struct

import glisk
import numpy as np
import pytest
from PIL import Image, ImageCms, ImageOps
from support import ROOT

SAMPLES = ROOT / "crates/formats/tests/codecs"


def gradient(mode: str) -> Image.Image:
    """Its odd width leaves spare bits at the end of a packed row."""
    y, x = np.mgrid[:21, :37]
    rgba = np.stack([x * 7, y * 12, 255 - x * 3 - y * 5, 255 - y * 6], axis=2).astype(np.uint8)
    image = Image.fromarray(rgba)
    return (image if "A" in mode else image.convert("RGB")).convert(mode)


def encode(image: Image.Image, kind: str, **options) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def difference(data: bytes, expected: Image.Image, **options) -> int:
    pixels = glisk.Texture.from_bytes(data, **options).pixels().astype(int)
    return int(abs(pixels - np.asarray(expected.convert("RGBA"))).max())


def gray_profile(gamma: float) -> bytes:
    header = struct.pack(">I4xI4s4s4s12x4s28x", 160, 0x02100000, b"mntr", b"GRAY", b"XYZ ", b"acsp")
    white = struct.pack(">3I48x", 0xF6D6, 0x10000, 0xD32D)
    curve = struct.pack(">I4sII4s4xIH2x", 1, b"kTRC", 144, 14, b"curv", 1, round(gamma * 256))
    return header + white + curve


@pytest.mark.parametrize("compression", [None, "tiff_lzw", "tiff_adobe_deflate", "packbits"])
@pytest.mark.parametrize("mode", ["1", "L", "LA", "P", "RGB", "RGBA", "CMYK"])
def test_a_tiff_is_exact(mode: str, compression: str | None) -> None:
    data = encode(gradient(mode), "TIFF", compression=compression)
    assert difference(data, gradient(mode)) <= (mode == "CMYK")


@pytest.mark.parametrize(
    ("kind", "mode", "options", "tolerance"),
    [
        ("TIFF", "1", {"compression": "group4"}, 0),
        ("TIFF", "RGB", {"compression": "jpeg"}, 2),
        ("TIFF", "YCbCr", {"compression": "jpeg"}, 3),
        ("TIFF", "P", {"big_tiff": True}, 0),
        ("WEBP", "RGB", {"lossless": True}, 0),
        ("WEBP", "RGBA", {"lossless": True}, 0),
        ("WEBP", "RGB", {}, 1),
        ("WEBP", "RGBA", {}, 1),
        ("WEBP", "RGB", {"lossless": True, "save_all": True, "append_images": [gradient("L")]}, 0),
    ],
)
def test_other_kinds_match_pillow(kind: str, mode: str, options: dict, tolerance: int) -> None:
    data = encode(gradient(mode), kind, **options)
    assert difference(data, Image.open(io.BytesIO(data))) <= tolerance


def test_a_tiff_of_16_bits_or_of_floats_has_its_grey() -> None:
    for mode, value, expected in [("I;16", 0x8080, 128), ("I;16B", 0x40FF, 65), ("F", 0.5, 188)]:
        data = encode(Image.new(mode, (3, 2), value), "TIFF")
        assert difference(data, Image.new("L", (3, 2), expected)) == 0


@pytest.mark.parametrize("kind", ["TIFF", "WEBP"])
def test_a_photograph_is_turned_upright(kind: str) -> None:
    exif = Image.Exif()
    exif[0x0112] = 6
    data = encode(gradient("RGB"), kind, exif=exif, lossless=True)
    assert difference(data, ImageOps.exif_transpose(Image.open(io.BytesIO(data)))) == 0


@pytest.mark.parametrize("kind", ["PNG", "TIFF", "WEBP"])
def test_an_rgb_profile_is_applied_unless_declined(kind: str) -> None:
    with Image.open(SAMPLES / "adobe-rgb.jpg") as sample:
        profile = sample.info["icc_profile"]
    stored = gradient("RGBA")
    data = encode(stored, kind, icc_profile=profile, lossless=True)
    srgb = ImageCms.profileToProfile(stored, io.BytesIO(profile), ImageCms.createProfile("sRGB"))
    assert difference(data, srgb) <= 2 < difference(data, stored)
    assert difference(data, stored, icc=False) == 0


def test_an_srgb_profile_changes_nothing() -> None:
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    assert difference(encode(gradient("RGB"), "PNG", icc_profile=profile), gradient("RGB")) == 0


@pytest.mark.parametrize(("mode", "value", "expected"), [("L", 128, 188), ("I;16", 100, 5)])
def test_a_linear_grey_profile_is_applied_at_full_depth(mode: str, value: int, expected: int):
    data = encode(Image.new(mode, (3, 2), value), "PNG", icc_profile=gray_profile(1))
    assert difference(data, Image.new("L", (3, 2), expected)) <= 1


@pytest.mark.parametrize("mode", Image.MODES)
def test_a_pillow_image_of_any_mode_is_drawn(mode: str) -> None:
    if mode.startswith("I;16"):
        image = Image.frombytes(mode, (3, 2), b"\x80\x80" * 6)
    elif mode == "La":
        image = Image.new(mode, (3, 2), (128, 255))
    elif mode in ("P", "PA"):
        image = Image.new("L", (3, 2), 128).convert(mode)
    else:
        start = "RGBA" if mode == "RGBa" else "RGB"
        image = Image.new(start, (3, 2), "white" if mode == "1" else "#808080").convert(mode)
    gray = 255 if mode == "1" else 128
    assert abs(glisk.Texture(image).pixels() - np.array([gray] * 3 + [255])).max() <= 1


def test_wide_pillow_modes_take_their_range_from_their_values(canvas: glisk.Offscreen) -> None:
    for mode, value in [("I", 0x8080), ("F", 128 / 255), ("F", 0x8080)]:
        assert glisk.Texture(Image.new(mode, (1, 1), value)).pixels()[0, 0, 0] == 128
    with Image.open(SAMPLES / "grey16.png") as image:
        canvas.image(image, (0, 0, 8, 8))
    assert canvas.pixels()[4, 4].tolist() == [128, 128, 128, 255]
