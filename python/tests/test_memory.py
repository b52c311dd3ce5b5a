"""Memory stays bounded in a loop, and running out of it raises an exception."""

import sys

import glisk
import numpy as np
import pytest
from support import BLUE, RED, at, run, script

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and sets rlimits")

LOOP = """
    import glisk, numpy as np, re
    def megabytes():
        return int(re.search(r"RssAnon:\\s+(\\d+)", open("/proc/self/status").read())[1]) >> 10
    c = glisk.Offscreen((512, 512))
    a = np.random.default_rng(0).random((512, 512))
    pixels = np.zeros((512, 512, 4), np.uint8)
    most = []
    for step in range(400):
        {step}
        most.append(megabytes())
    print(max(most[150:]) - max(most[:150]))
"""


@pytest.mark.parametrize(
    "step",
    [
        "c.clear('black'); c.field(a, c.area)",
        "c.field(a, c.area)",
        "c.image(glisk.Texture(pixels), (0, 0, 4, 4))",
        "s = c.scene(glisk.Camera()); s.mesh(glisk.Mesh.surface(a[:150, :150], (9, 9, 1, 1)))",
    ],
)
def test_a_loop_with_no_flush_has_bounded_memory(tmp_path, step):
    assert int(run(script(tmp_path, LOOP.format(step=step)), tmp_path)) < 60


def test_a_scene_stays_open_while_the_canvas_renders_automatically():
    with glisk.Offscreen((512, 512)) as canvas:
        scene = canvas.scene(glisk.Camera.orthographic((0, 0, 5), (0, 0, 0), 2))
        for _ in range(80):
            canvas.field(np.zeros((512, 256)), (256, 0, 256, 512), ["blue"] * 2)
        scene.cube((0, 0, 0), 1, "red", unlit=True)
        scene.label("\N{FULL BLOCK}", (0.8, 0, 0), size=40, color="red")
        assert [at(canvas.pixels(), x, 256) for x in (200, 300, 461)] == [RED, BLUE, RED]


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32", "float64"])
def test_a_changing_volume_takes_under_three_times_its_size(tmp_path, dtype):
    source = f"""
        import glisk, numpy as np, re
        def peak():
            return int(re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())[1]) << 10
        c = glisk.Offscreen((64, 64))
        def draw(a):
            for step in range(1, 6):
                a[len(a) // 2] = step
                c.clear("black")
                c.scene(glisk.Camera()).volume(a, [(-1, -1, -1), (1, 1, 1)])
                assert c.pixels()[..., :3].any()
        draw(np.zeros((8, 8, 8), "{dtype}"))
        a = np.full((300, 300, 300), 0, "{dtype}")
        before = peak()
        draw(a)
        print((peak() - before) / a.nbytes)
    """
    assert float(run(script(tmp_path, source), tmp_path)) < 3


def test_what_does_not_fit_raises_memory_error(tmp_path):
    source = """
        import glisk, numpy as np, resource
        c = glisk.Offscreen((300, 300))
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        def many(*shape):
            return np.broadcast_to(np.float32(1), shape)
        rough = np.random.default_rng(0).random((1000, 1000), np.float32)
        long = many(20_000_000)
        calls = [
            lambda: glisk.Mesh.surface(np.zeros((10_000, 10_000), np.uint8), (0, 0, 1, 1)),
            lambda: glisk.Mesh(np.zeros((50_000_000, 3), np.float32)),
            lambda: c.points(np.zeros((60_000_000, 2), np.float32)),
            lambda: c.points(many(250_000_000, 2)),
            lambda: glisk.Marks.points(np.zeros((60_000_000, 2), np.float32)),
            lambda: c.polyline(np.zeros((60_000_000, 2), np.float32), "red"),
            lambda: c.field(many(100_000, 100_000), c.area),
            lambda: c.contours(rough, c.area, levels=many(10**11)),
            lambda: c.contours(rough, c.area, levels=np.linspace(0, 1, 500)),
            lambda: c.scene(glisk.Camera()).volume(many(1200, 1200, 1200), [(0, 0, 0), (1, 1, 1)]),
            lambda: glisk.Volume(many(1200, 1200, 1200)),
            lambda: glisk.Mesh.isosurface(many(1200, 1200, 1200), 0, [(0, 0, 0), (1, 1, 1)]),
            lambda: c.heatmap(many(100_000, 100_000), c.area),
            lambda: c.chart(c.area, glisk.Series(long, band=(0, long))),
            lambda: c.chart(c.area, glisk.Series(long[:9_000_000], yerr=1)),
            lambda: c.scene(glisk.Camera()).streamlines(
                *[many(2, 2, 2)] * 3, [(0, 0, 0), (1, 1, 1)], spacing=0.005
            ),
            lambda: glisk.Texture(many(16_000, 16_000, 4)),
        ]
        for number, call in enumerate(calls):
            try:
                call()
                print(number, "was accepted")
            except MemoryError:
                pass
            except ValueError as error:
                assert "at most" in str(error), error
        c.clear("red")
        assert c.pixels()[0, 0, 0] == 255
    """
    assert run(script(tmp_path, source), tmp_path) == ""
