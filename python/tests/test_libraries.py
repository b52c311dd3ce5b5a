"""Objects and conventions from Pillow, pygame and matplotlib."""

import glisk
import matplotlib
import numpy as np
import pytest
from glisk import Offscreen
from PIL import Image
from support import AREA, BLUE, RED, at, picture, run, script


@pytest.mark.parametrize(
    ("mode", "color", "expected"),
    [("P", (255, 0, 0), RED), ("CMYK", (255, 255, 0, 0), BLUE), ("LA", (9, 99), (9, 9, 9, 99))],
)
def test_a_pillow_image_keeps_its_colours(
    mode: str, color: tuple[int, ...], expected: tuple[int, ...]
) -> None:
    assert at(glisk.Texture(Image.new(mode, (3, 2), color)).pixels(), 2, 1) == expected


def test_a_colormap_gives_its_bad_colour_unless_told_another(canvas: Offscreen) -> None:
    cmap, grid = matplotlib.colormaps["Greys"].with_extremes(bad="red"), [[np.nan, 0, 1]]
    assert at(picture(canvas, lambda c: c.field(grid, AREA, cmap)), 2, 2) == RED
    assert at(picture(canvas, lambda c: c.field(grid, AREA, cmap, nan_color="b")), 2, 2) == BLUE


def test_no_interpolation_is_nearest(canvas: Offscreen) -> None:
    pixels = picture(canvas, lambda c: c.field([[0, 1]], AREA, ["r", "b"], interpolation="none"))
    assert (at(pixels, 31, 9), at(pixels, 32, 9)) == (RED, BLUE)


def test_a_pygame_surface_is_a_picture(tmp_path) -> None:
    source = """
        import glisk, numpy as np, pygame
        canvas = glisk.Offscreen((6, 4))
        for depth, flags in [(8, 0), (16, 0), (24, 0), (32, 0), (32, pygame.SRCALPHA)]:
            surface = pygame.Surface((8, 6), flags, depth)
            surface.fill("blue")
            surface.fill("red", (1, 1, 3, 2))
            surface.fill("lime", (4, 1, 1, 4))
            surface = surface.subsurface((1, 1, 6, 4))
            surface.set_colorkey("lime")
            surface.set_alpha(128 if depth == 32 else 255)
            screen = pygame.Surface((6, 4), 0, 32)
            screen.fill("white")
            screen.blit(surface, (0, 0))
            expected = pygame.surfarray.array3d(screen).swapaxes(0, 1).astype(int)
            for picture in [surface, glisk.Texture(surface)]:
                canvas.clear("white")
                canvas.image(picture, (0, 0))
                assert np.abs(canvas.pixels()[..., :3] - expected).max() <= 2, (depth, flags)
    """
    run(script(tmp_path, source), tmp_path)
