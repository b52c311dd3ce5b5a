"""A page of the 3D prints in a folder, with their sizes: catalogue.py FOLDER PAGE.png

For thumbnails alone, `glisk render FOLDER -o thumbnails/` needs no program.
"""

import math
import sys
from pathlib import Path

import glisk
import numpy as np

COLUMNS, WIDTH, HEIGHT = 4, 260, 300


def card(canvas: glisk.Canvas, path: Path, area: glisk.Rect) -> None:
    view, caption = area.split_y(-52)
    try:
        model = glisk.Model.load(path)
    except (OSError, ValueError) as error:
        canvas.text(str(error), area.min, 13, "firebrick", wrap=area.width)
        return
    scene = canvas.scene(glisk.Camera.framing(model, viewport=view))
    scene.background("#f2f4f8", "#c8cedb")
    scene.model(model, color="darkorange")
    size = " × ".join(f"{side:.3g}" for side in np.ptp(model.bounds, axis=0))
    canvas.text(f"{path.name}\n{size}", caption.inset(4).min, 13, wrap=caption.width - 8)


if len(sys.argv) != 3:
    sys.exit(__doc__)
paths = sorted(p for p in Path(sys.argv[1]).rglob("*") if p.suffix.lower() in (".stl", ".obj"))
if not paths:
    sys.exit(f"{sys.argv[1]} holds no STL or OBJ files")
rows = math.ceil(len(paths) / COLUMNS)
with glisk.Offscreen((COLUMNS * WIDTH, rows * HEIGHT)) as page:
    page.clear("white")
    for path, tile in zip(paths, page.area.tiles(COLUMNS, rows), strict=False):
        card(page, path, tile.inset(6))
    page.save(sys.argv[2])
