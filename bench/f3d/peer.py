"""Renders models with one F3D engine at its defaults, and prints the milliseconds to load each.

Usage: peer.py SIDE OUTPUT_FOLDER MODEL...
"""

import os
import sys
import time

import f3d

side, output, *models = sys.argv[1:]
f3d.Log.set_verbose_level(f3d.Log.QUIET)
engine = f3d.Engine.create(True)
engine.window.size = int(side), int(side)
for model in models:
    engine.scene.clear()
    start = time.perf_counter()
    engine.scene.add(model)
    print((time.perf_counter() - start) * 1e3)
    engine.window.render_to_image().save(os.path.join(output, os.path.basename(model) + ".png"))
