"""The scenes in pygame-ce. Its calls draw at once, so their times include the drawing."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pygame
import scenes as s


def run(folder: Path) -> dict[str, float]:
    pygame.display.init()
    screen = pygame.display.set_mode(s.SIZE)
    rgba = np.load(folder / "viridis.npy")
    rgb, table = rgba[:, :3].copy(), rgba.view(np.uint32)[:, 0]

    def circle_calls(_: int) -> None:
        for point, color in zip(s.points, s.color_tuples, strict=True):
            pygame.draw.circle(screen, color, point, s.RADIUS)

    def rect_calls(_: int) -> None:
        for rect, color in zip(s.rects, s.color_tuples, strict=True):
            pygame.draw.rect(screen, color, rect)

    def line_calls(_: int) -> None:
        for start, end, color in zip(s.points, s.ends, s.color_tuples, strict=True):
            pygame.draw.line(screen, color, start, end, 2)

    def circles(circle: Callable[..., object], frame: int) -> None:
        screen.fill("black")
        for point, color in zip(s.positions[frame].tolist(), s.color_tuples, strict=True):
            circle(screen, color, point, s.RADIUS)
        pygame.display.flip()

    def field(frame: int) -> None:
        surface = pygame.surfarray.make_surface(rgb[s.indices(s.fields[frame]).T])
        screen.blit(pygame.transform.smoothscale(surface, s.SIZE), (0, 0))
        pygame.display.flip()

    def packed_field(frame: int) -> None:
        pixels = table.take(s.indices(s.fields[frame]))
        surface = pygame.image.frombuffer(pixels, (s.SIDE, s.SIDE), "RGBX")
        screen.blit(pygame.transform.smoothscale(surface, s.SIZE), (0, 0))
        pygame.display.flip()

    figures = {
        s.CIRCLE_CALL: s.call_us(circle_calls),
        s.RECT_CALL: s.call_us(rect_calls),
        s.LINE_CALL: s.call_us(line_calls),
    }
    jobs: list[tuple[str, str, Callable[[int], None]]] = [
        (s.SMOOTH, "circles", partial(circles, pygame.draw.aacircle)),
        (s.HARD, "hard-circles", partial(circles, pygame.draw.circle)),
        (s.FIELD, "field", field),
        (s.PACKED_FIELD, "packed-field", packed_field),
    ]
    for job, name, draw in jobs:
        figures[job] = s.median_ms(draw)
        draw(0)
        pygame.image.save(screen, folder / f"{name}-pygame.png")
    return figures
