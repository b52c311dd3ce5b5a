"""`Window.due` and `Window.draw`, for a program that has a loop of its own, and `async for`."""

import asyncio
import time
from pathlib import Path

import glisk
import pytest
from support import BLUE, RED, XVFB, at, film_frames, headless, needs_xvfb, read, run, script


def test_a_frame_is_shown_as_its_block_ends(tmp_path: Path) -> None:
    with headless() as window:
        with window.draw() as canvas:
            canvas.clear("red")
            window.screenshot(tmp_path / "a.png")
        assert at(read(tmp_path / "a.png"), 0, 0) == RED
        with pytest.raises(RuntimeError, match="no frame is being drawn"):
            canvas.clear("blue")


def test_due_follows_the_wall_clock_and_draw_never_waits() -> None:
    # Waiting for this cap would take 100 seconds a frame.
    with headless(fps=0.01) as window:
        assert window.due
        for _ in range(50):
            with window.draw():
                window.idle()
        assert (window.due, window.frame) == (False, 49)
        window.fps = 50
        with window.draw():
            pass
        time.sleep(0.5)
        assert window.due


def test_a_slow_frame_leaves_the_program_as_long_again() -> None:
    with headless() as window:
        with window.draw():
            time.sleep(0.9)
        assert not window.due


def test_each_draw_is_a_frame_of_a_film_with_no_default_limit(tmp_path: Path) -> None:
    times = []
    with headless(output=tmp_path / "a.mp4", fps=4) as window:
        for _ in range(30):
            with window.draw():
                times.append(window.time)
    assert film_frames(tmp_path / "a.mp4") == 30
    assert times == [frame / 4 for frame in range(30)]


def test_a_picture_has_the_last_whole_frame(tmp_path: Path) -> None:
    with headless(output=tmp_path / "a.png") as window:
        for color in ["red", "blue", "no colour"]:
            try:
                with window.draw() as canvas:
                    canvas.clear("lime")
                    canvas.clear(color)
            except ValueError:
                assert not window.closed
    assert at(read(tmp_path / "a.png"), 0, 0) == BLUE


@pytest.mark.parametrize("ending", ["frames", "quit"])
def test_drawing_on_a_closed_window_is_harmless(tmp_path: Path, ending: str) -> None:
    window = headless(output=tmp_path / "a.mp4", frames=3 if ending == "frames" else None)
    closed = []
    for step in range(6):
        with window.draw() as canvas:
            canvas.scene(glisk.Camera()).sphere((0, 0, 0), 1)
            assert canvas.size == (64, 48)
            if ending == "quit" and step == 2:
                window.quit()
        closed.append(window.closed)
    assert closed == [False] * 2 + [True] * 4
    assert film_frames(tmp_path / "a.mp4") == 3
    assert not window.due
    window.close()
    assert (window.due, window.closed) == (False, True)


def test_frames_do_not_nest_and_the_two_loops_may_alternate(tmp_path: Path) -> None:
    with headless(output=tmp_path / "%d.png", frames="unlimited") as window:
        next(window).clear("red")
        with window.draw() as canvas:
            for begin in [window.draw().__enter__, window.__next__]:
                with pytest.raises(RuntimeError, match="still being drawn"):
                    begin()
            canvas.clear("blue")
        next(window).clear("red")
    assert [at(read(path), 0, 0) for path in sorted(tmp_path.iterdir())] == [RED, BLUE, RED]


@needs_xvfb
def test_escape_closes_a_desktop_window_and_the_solver_goes_on(tmp_path: Path) -> None:
    source = """
        import subprocess, glisk
        window = glisk.Window("Solver", (64, 48), display="window")
        escape = "xdotool search --sync --name ^Solver$ windowfocus --sync key Escape"
        subprocess.Popen(escape.split())
        while not window.closed:
            if window.due:
                with window.draw() as canvas:
                    canvas.clear("red")
        print("still solving", window.due)
    """
    assert "still solving False" in run(XVFB + script(tmp_path, source), tmp_path)


def test_async_for_runs_other_tasks_between_frames_and_while_idle(tmp_path: Path) -> None:
    source = """
        import asyncio, glisk
        async def main():
            with glisk.Window("Async", (64, 48), display="web", port=0, frames=3) as window:
                async for canvas in window:
                    print("frame", window.frame, canvas.size)
                    asyncio.get_running_loop().call_later(0.05, window.wake)
                    window.idle()
        asyncio.run(main())
    """
    assert run(script(tmp_path, source), tmp_path).count("(64.0, 48.0)") == 3


def test_async_for_yields_even_when_no_frame_waits() -> None:
    order = []

    async def show(name: str) -> None:
        async for _ in headless(frames=3):
            order.append(name)

    async def both() -> None:
        await asyncio.gather(show("a"), show("b"))

    asyncio.run(both())
    assert "".join(order) == "ababab"


def test_a_scale_factor_sharpens_a_headless_window(tmp_path: Path) -> None:
    with headless(scale_factor=2, output=tmp_path / "a.png") as window, window.draw() as canvas:
        assert canvas.size == (64, 48)
        canvas.rect((0, 0, 10.5, 10), "red")
    pixels = read(tmp_path / "a.png")
    assert (pixels.shape, (pixels == RED).all(axis=2).sum()) == ((96, 128, 4), 21 * 20)
    with pytest.raises(ValueError, match="scale_factor.*32000x32000"):
        glisk.Window("Large", (2000, 2000), display="headless", scale_factor=16)
