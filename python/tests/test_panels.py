"""A fixed size that is scaled to fit, the cursor, and typing on a desktop."""

import shutil
from pathlib import Path

import glisk
import numpy as np
import pytest
from support import BLACK, RED, XVFB, needs_xvfb, read, run, script

HAND = """
    import subprocess, glisk
    def do(*commands):
        subprocess.run("xdotool search --sync --name ^Panel$ windowfocus --sync".split())
        for command in commands:
            subprocess.run(["xdotool", *command.split()], check=True)
"""


@pytest.mark.parametrize("rotate", [0, 90])
@pytest.mark.parametrize("display", ["headless", pytest.param("window", marks=needs_xvfb)])
def test_a_scaled_picture_fits_between_bars_and_input_is_mapped(tmp_path, display, rotate) -> None:
    source = f"""{HAND}
    with glisk.Window("Panel", (30, 20), scaled=True) as window:
        for canvas in window:
            assert canvas.size == window.size == (30, 20)
            canvas.clear("navy")
            canvas.rect((0, 0, 10, 5), "red")
            if window.info.headless or window.input.pressed("mouse_left"):
                print("pointer", [round(number) for number in window.input.pointer])
                window.quit()
            elif window.frame == 5:
                grab = "-f x11grab -draw_mouse 0 -video_size 300x300 -i $DISPLAY -frames:v 1 a.png"
                subprocess.run(f"ffmpeg -v error {{grab}}", shell=True, check=True)
                do("mousemove 100 120", "click 1")
    """
    variables = {"GLISK_DISPLAY": display, "GLISK_SIZE": "300x300", "GLISK_ROTATE": str(rotate)}
    variables |= {"GLISK_OUTPUT": "a.png"} if display == "headless" else {}
    command = (XVFB if display == "window" else []) + script(tmp_path, source)
    output = run(command, tmp_path, 0, **variables)
    expected = np.full((300, 300, 4), BLACK)
    expected[50:250], expected[50:100, :100] = (0, 0, 128, 255), RED
    assert (read(tmp_path / "a.png") == np.rot90(expected, -rotate // 90)).all()
    assert display == "headless" or f"pointer {[12, 15] if rotate else [10, 7]}" in output


@needs_xvfb
def test_the_cursor_is_hidden_and_shown(tmp_path: Path) -> None:
    source = f"""{HAND}
    with glisk.Window("Panel", (64, 64), display="window", cursor=False) as window:
        do("mousemove 20 20")
        for canvas in window:
            if window.frame % 10 == 9:
                grab = f"-f x11grab -video_size 64x64 -i $DISPLAY -frames:v 1 {{window.cursor}}.png"
                subprocess.run(f"ffmpeg -v error {{grab}}", shell=True, check=True)
                window.cursor = True
            if window.frame == 19:
                window.quit()
    """
    run(XVFB + script(tmp_path, source), tmp_path)
    assert [read(tmp_path / f"{shows}.png")[..., :3].any() for shows in (False, True)] == [0, 1]


@needs_xvfb
@pytest.mark.skipif(not shutil.which("xclip"), reason="needs xclip")
def test_a_field_types_composes_copies_and_pastes_on_a_desktop(tmp_path: Path) -> None:
    source = f"""{HAND}
    window = glisk.Window("Panel", (300, 60), display="window")
    controls, text = glisk.Controls(), ""
    def wait_for(condition):
        global text
        for canvas in window:
            with controls.panel(canvas, (0, 0, 300, 60)) as panel:
                text = panel.text_field("", text)
            assert window.frame < 1500 and not window.input.pressed("q"), text
            if condition():
                return
        raise SystemExit("the window closed")
    def clipboard():
        return subprocess.run("xclip -o -sel clip".split(), capture_output=True, text=True).stdout

    subprocess.run("setxkbmap us intl".split(), check=True)
    do("mousemove 100 20", "click 1")
    wait_for(lambda: window.input.is_typing)
    wait_for(lambda: True)
    do("key q dead_acute e")
    wait_for(lambda: text == "qé")
    do("key ctrl+a ctrl+x")
    wait_for(lambda: text == "" and clipboard() == "qé")
    quiet = dict.fromkeys(["stdout", "stderr"], subprocess.DEVNULL)
    subprocess.run("xclip -sel clip".split(), input="泵\\n2\\n", text=True, **quiet)
    wait_for(lambda: clipboard() != "qé")
    do("key ctrl+v")
    wait_for(lambda: text == "泵 2")
    do("keydown BackSpace")
    wait_for(lambda: text == "")
    do("keyup BackSpace", "keydown Escape")
    wait_for(lambda: not window.input.is_typing)
    until = window.time + 1.2
    wait_for(lambda: window.time > until)
    """
    run(XVFB + script(tmp_path, source), tmp_path, 0, LC_ALL="C.UTF-8")


def test_a_bad_keyboard_is_named(canvas: glisk.Offscreen) -> None:
    controls = glisk.Controls(keyboard=["abc", ""])
    with pytest.raises(ValueError, match="keyboard"), controls.panel(canvas, (0, 0, 60, 40)):
        pass
