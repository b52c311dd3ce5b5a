"""The scenes in raylib's Python binding, through its C-style module, which is the faster one."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import raylib as rl
import scenes as s


def run(folder: Path) -> dict[str, float]:
    rl.SetTraceLogLevel(rl.LOG_ERROR)
    rl.InitWindow(*s.SIZE, b"raylib")
    table = np.load(folder / "viridis.npy").view(np.uint32)[:, 0]
    texture = rl.LoadTextureFromImage(rl.GenImageColor(s.SIDE, s.SIDE, rl.BLACK))
    rl.SetTextureFilter(texture, rl.TEXTURE_FILTER_BILINEAR)

    def show() -> None:
        rl.EndDrawing()
        rl.BeginDrawing()

    def draw_and_show(draw: Callable[[int], None], frame: int) -> None:
        draw(frame)
        show()

    def circle_calls(_: int) -> None:
        for point, color in zip(s.points, s.color_tuples, strict=True):
            rl.DrawCircleV(point, s.RADIUS, color)

    def rect_calls(_: int) -> None:
        for rect, color in zip(s.rects, s.color_tuples, strict=True):
            rl.DrawRectangleRec(rect, color)

    def line_calls(_: int) -> None:
        for start, end, color in zip(s.points, s.ends, s.color_tuples, strict=True):
            rl.DrawLineEx(start, end, 2, color)

    def circles(frame: int) -> None:
        rl.ClearBackground(rl.BLACK)
        for point, color in zip(s.positions[frame].tolist(), s.color_tuples, strict=True):
            rl.DrawCircleV(point, s.RADIUS, color)

    def field(frame: int) -> None:
        pixels = table.take(s.indices(s.fields[frame]))
        rl.UpdateTexture(texture, rl.ffi.from_buffer(pixels))
        rl.DrawTexturePro(texture, (0, 0, s.SIDE, s.SIDE), (0, 0, *s.SIZE), (0, 0), 0, rl.WHITE)

    rl.BeginDrawing()
    figures = {
        s.CIRCLE_CALL: s.call_us(circle_calls, show),
        s.RECT_CALL: s.call_us(rect_calls, show),
        s.LINE_CALL: s.call_us(line_calls, show),
    }
    for job, name, draw in [
        (s.HARD, "hard-circles", circles),
        (s.PACKED_FIELD, "packed-field", field),
    ]:
        figures[job] = s.median_ms(partial(draw_and_show, draw))
        draw(0)
        rl.rlDrawRenderBatchActive()
        rl.ExportImage(rl.LoadImageFromScreen(), os.fsencode(folder / f"{name}-raylib.png"))
    rl.CloseWindow()
    return figures
