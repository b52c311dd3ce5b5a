"""Films one turn of a model with F3D at its defaults, piping raw frames to ffmpeg.

Usage: turntable.py SIDE FRAMES OUTPUT MODEL
"""

import subprocess
import sys

import f3d

side, frames, output, model = sys.argv[1:]
f3d.Log.set_verbose_level(f3d.Log.QUIET)
engine = f3d.Engine.create(True)
engine.window.size = int(side), int(side)
engine.scene.add(model)
options = f"-loglevel error -y -f rawvideo -pix_fmt rgb24 -s {side}x{side} -r 30 -i - -crf 18"
command = ["ffmpeg", *options.split(), "-vf", "vflip,format=yuv420p", f"file:{output}"]
with subprocess.Popen(command, stdin=subprocess.PIPE) as ffmpeg:
    assert ffmpeg.stdin is not None
    for _ in range(int(frames)):
        ffmpeg.stdin.write(engine.window.render_to_image().content)
        engine.window.camera.azimuth(360 / int(frames))
sys.exit(ffmpeg.returncode)
