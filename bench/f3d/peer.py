"""Renders models with F3D at its defaults, reusing one engine.

Usage: peer.py SIDE OUTPUT_FOLDER MODEL...
"""

import os
import sys

import f3d

side, output, *models = sys.argv[1:]
f3d.Log.set_verbose_level(f3d.Log.QUIET)
engine = f3d.Engine.create(True)
engine.window.size = int(side), int(side)
for model in models:
    engine.scene.clear()
    engine.scene.add(model)
    engine.window.render_to_image().save(os.path.join(output, os.path.basename(model) + ".png"))
