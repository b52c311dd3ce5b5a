"""The loop, its outputs, input and controls."""

import sys
from pathlib import Path
from typing import Any

import glisk
import numpy as np
import pytest
from support import BLUE, RED, SIZE, XVFB, at, film_frames, headless, needs_xvfb, read, run, script


def test_a_headless_loop_steps_its_clock_and_saves_its_last_frame(tmp_path: Path) -> None:
    with headless(frames=3, fps=10, time=2, output=tmp_path / "last.png") as window:
        times = []
        for canvas in window:
            times.append(window.time)
            canvas.clear("red" if window.frame == 2 else "blue")
            if window.frame == 0:
                window.screenshot(tmp_path / "first.png")
    assert times == pytest.approx([2, 2.1, 2.2])
    assert [at(read(tmp_path / name), 5, 5) for name in ("first.png", "last.png")] == [BLUE, RED]
    assert window.statistics().frames == 3


def test_quit_and_close_end_the_loop_and_another_window_opens() -> None:
    for stop in ("quit", "close"):
        window, count = headless(), 0
        for _ in window:
            count += 1
            getattr(window, stop)()
        assert count == 1


def test_a_closed_window_or_picture_raises() -> None:
    with headless() as window, glisk.Offscreen(SIZE) as offscreen:
        canvas, keys = next(window), window.input
    window.close()
    offscreen.close()
    uses: list[Any] = [canvas.clear, window.__iter__, window.quit, keys.drag, offscreen.pixels]
    for use in uses:
        with pytest.raises(RuntimeError, match="closed"):
            use()


def test_a_frame_cut_short_by_an_exception_is_left_out(tmp_path: Path) -> None:
    def play() -> None:
        with headless(output=tmp_path / "film.mp4") as window:
            for canvas in window:
                canvas.clear("red")
                if window.frame == 4:
                    raise KeyError

    with pytest.raises(KeyError):
        play()
    assert film_frames(tmp_path / "film.mp4") == 4


def test_a_window_left_open_completes_its_film_at_exit(tmp_path: Path) -> None:
    source = """
        import glisk
        window = glisk.Window("Test", (64, 48), output="film.mp4")
        for _ in range(3):
            next(window).clear("red")
    """
    run(script(tmp_path, source), tmp_path)
    assert film_frames(tmp_path / "film.mp4") == 3


def test_settings_can_be_changed_and_read_back() -> None:
    with headless(vsync=False, rotate=270) as window:
        assert (window.info.rotation, window.info.size) == (270, SIZE)
        assert (window.vsync, window.fps, window.info.headless) == ("off", None, True)
        window.title, window.vsync, window.fps, window.overlay = "New", "adaptive", 30, True
        assert [window.title, window.vsync, window.fps, window.overlay] == [
            "New",
            "adaptive",
            30,
            True,
        ]
        with pytest.raises(ValueError, match="fps"):
            window.fps = -1
        with pytest.raises(AttributeError, match="titel"):
            window.titel = "x"  # type: ignore[attr-defined]


def test_a_recorder_takes_canvases_and_arrays(canvas: glisk.Offscreen, tmp_path: Path) -> None:
    with glisk.Recorder(tmp_path / "%d.png") as recorder:
        canvas.clear("red")
        recorder.push(canvas)
        recorder.push(np.full((48, 64, 3), (0.0, 0.0, 1.0)))
    assert [at(read(path), 5, 5) for path in sorted(tmp_path.iterdir())] == [RED, BLUE]
    with pytest.raises(RuntimeError, match="closed"):
        recorder.push(canvas)


def test_untouched_controls_return_their_values(canvas: glisk.Offscreen) -> None:
    canvas.reset((300, 300))
    with glisk.Controls().panel(canvas, canvas.area) as panel:
        whole, real = panel.slider("n", 3, (1, 9)), panel.slider("x", 0.5, (0, 1))
        assert (whole, type(whole), real) == (3, int, 0.5)
        assert (panel.checkbox("on", True), panel.button("go")) == (True, False)
        assert panel.choice("map", "b", ["a", "b"]) == "b"
    assert canvas.pixels()[..., :3].any()


@needs_xvfb
def test_real_keys_and_clicks_arrive_in_each_of_two_windows(tmp_path: Path) -> None:
    source = """
        import subprocess, glisk
        for title in ("first", "second"):
            controls, value, keys = glisk.Controls(), 0.0, []
            with glisk.Window(title, (300, 200), frames=3000) as window:
                for canvas in window:
                    canvas.clear()
                    with controls.panel(canvas, canvas.area) as panel:
                        value = panel.slider("x", value, (0, 1))
                    if window.frame == 3:
                        subprocess.run(
                            f"xdotool search --sync --name ^{title}$ windowfocus --sync "
                            "mousemove --window %1 250 30 click --window 0 1 "
                            "key --window 0 a".split(),
                            check=True,
                        )
                    keys += [event.key for event in window.input.events if event.type == "key_down"]
                    if keys and value:
                        print(window.info.display, keys, 0.7 < value < 1, window.input.pointer)
                        break
    """
    printed = run(XVFB + script(tmp_path, source), tmp_path, GLISK_DISPLAY="window")
    assert printed.count("X11 window ['a'] True (250.0, 30.0)") == 2, printed


def test_the_command_runs_from_python(tmp_path: Path) -> None:
    command = [sys.executable, "-m", "glisk"]
    assert "triangle" in run([*command, "demo", "--list"], tmp_path).split()
    assert "missing.obj" in run([*command, "info", "missing.obj"], tmp_path, status=1)
    assert "Usage: glisk" in run([*command, "--nonsense"], tmp_path, status=2)
